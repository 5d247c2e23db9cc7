#include "dump.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "report.h"

bool lay_out(struct tg_surface *surface, const struct tg_surface_desc *desc,
             const struct request *request)
{
    enum tg_status status = tg_surface_init(surface, desc);
    if (status == TG_OK)
        return true;

    char text[1024] = "";
    request_quote(request, LAYOUT_OPTIONS, text, sizeof text);
    append(text, sizeof text, ": %s", tg_status_string(status));

    /* Say so where one change is enough. */
    struct tg_surface_desc default_pitch = *desc, no_hardware = *desc;
    default_pitch.row_pitch_B = 0;
    no_hardware.gen = TG_GEN_NONE;
    struct tg_surface other;
    if (tg_surface_init(&other, &default_pitch) == TG_OK)
        append(text, sizeof text, " (the smallest --pitch is %" PRIu64 ")", other.row_pitch_B);
    else if (tg_surface_init(&other, &no_hardware) == TG_OK)
        append(text, sizeof text, " (--gen none lifts the hardware's limits)");
    return fail("cannot lay out%s", text);
}

static uint64_t header_size_B(const struct request *request)
{
    const uint64_t page_B = 4096;
    uint64_t first_B = request->offset_B[0];
    for (uint32_t i = 1; i < request->offset_count; i++)
        first_B = MIN(first_B, request->offset_B[i]);
    return request->desc.tiling == TG_TILING_LINEAR ? 0 : first_B % page_B;
}

static struct tg_frame_desc describe(const struct tg_surface_desc *surface,
                                     const struct request *request, uint64_t header_B)
{
    struct tg_frame_desc desc = {
        .fourcc = request->yuv ? request->yuv->fourcc : 0,
        .format = surface->format,
        .tiling = request->given[OPTION_MODIFIER] ? TG_TILING_AUTO : surface->tiling,
        .modifier = request->modifier,
        .swizzle = surface->swizzle,
        .width_px = surface->width_px,
        .height_px = surface->height_px,
        .offset_count = request->offset_count,
    };
    memcpy(desc.row_pitch_B, request->row_pitch_B, sizeof desc.row_pitch_B);
    desc.row_pitch_B[0] = surface->row_pitch_B;
    for (uint32_t i = 0; i < request->offset_count; i++)
        desc.offset_B[i] = request->offset_B[i] - header_B;
    return desc;
}

/* Says what would do, where leaving out the offsets or the pitches is enough. */
static void append_remedy(char *text, size_t size_B, struct tg_frame_desc desc)
{
    struct tg_frame frame;
    desc.offset_count = 0;
    bool offsets_at_fault = tg_frame_init(&frame, &desc) == TG_OK;
    memset(desc.row_pitch_B, 0, sizeof desc.row_pitch_B);
    if (!offsets_at_fault && tg_frame_init(&frame, &desc) != TG_OK)
        return;
    append(text, size_B,
           offsets_at_fault ? " (the default --offset is" : " (the smallest --pitch is");
    for (uint32_t i = 0; i < frame.plane_count; i++)
        append(text, size_B, "%s%" PRIu64, i ? "," : " ",
               offsets_at_fault ? frame.planes[i].offset_B : frame.planes[i].surface.row_pitch_B);
    append(text, size_B, ")");
}

static bool refuse(enum tg_status status, const struct tg_frame_desc *desc,
                   const struct request *request)
{
    if (!tg_modifier_info(desc->modifier))
        return fail("--modifier '%s' is %s: %s", request->given[OPTION_MODIFIER],
                    tg_modifier_label(desc->modifier).text, tg_status_string(status));
    char text[1024] = "";
    request_quote(request, LAYOUT_OPTIONS, text, sizeof text);
    append(text, sizeof text, ": %s", tg_status_string(status));
    append_remedy(text, sizeof text, *desc);
    return fail("cannot lay out%s", text);
}

/* A generation can refuse a plane, but never moves its pixels. */
static bool check_hardware(const struct tg_frame *frame, struct tg_surface_desc desc,
                           const struct request *request)
{
    desc.gen = request->given[OPTION_GEN] ? desc.gen : TG_GEN_NONE;
    desc.tiling = frame->planes[0].surface.tiling;
    desc.row_pitch_B = frame->planes[0].surface.row_pitch_B;
    struct tg_surface surface;
    return lay_out(&surface, &desc, request);
}

bool lay_out_dump(struct dump *dump, const struct tg_surface_desc *desc,
                  const struct request *request)
{
    dump->header_B = header_size_B(request);
    struct tg_frame_desc frame = describe(desc, request, dump->header_B);
    enum tg_status status = tg_frame_init(&dump->frame, &frame);
    if (status != TG_OK)
        return refuse(status, &frame, request);

    dump->min_size_B = dump->header_B + dump->frame.min_size_B[0];
    dump->size_B =
        request->frame_size_B ? request->frame_size_B : dump->header_B + dump->frame.size_B[0];
    if (dump->size_B < dump->min_size_B)
        return fail("--frame-size '%s' is less than the %" PRIu64 " bytes that %s needs",
                    request->given[OPTION_FRAME_SIZE], dump->min_size_B,
                    frame_label(&dump->frame).text);
    return check_hardware(&dump->frame, *desc, request);
}

struct tg_label frame_label(const struct tg_frame *frame)
{
    struct tg_label label = { "" };
    append(label.text, sizeof label.text, "%" PRIu32 "x%" PRIu32 " %s", frame->width_px,
           frame->height_px,
           frame->yuv ? frame->yuv->name : tg_format_info(frame->planes[0].surface.format)->name);
    return label;
}
