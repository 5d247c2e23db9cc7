/*
 * Frame layout. A request and an import take one path: the format and the modifier decide which
 * planes there are, each becomes a surface at an offset, and then the whole is checked.
 */
#include "surface/frame.h"

#include "surface/rules.h"
#include "util.h"

enum {
    PAGE_B = 4096,
    CLEAR_COLOR_B = 32,
    LINE_B = 64,
};

/* A byte of a control plane covers this many bytes by this many rows of pixels (drm_fourcc.h). */
static const struct control {
    enum tg_tiling tiling;
    uint32_t width_B, rows;
} controls[] = {
    [TG_COMPRESSION_TILED_PLANE] = { TG_TILING_Y, 32, 16 },
    [TG_COMPRESSION_LINEAR_PLANE] = { TG_TILING_LINEAR, 8, 32 },
    [TG_COMPRESSION_FLAT] = {},
};

struct builder {
    struct tg_frame frame;
    struct tg_frame_desc desc; /* with the format and the tiling filled in */
    struct tg_modifier_info modifier;
};

static enum tg_status choose_format(struct builder *builder)
{
    struct tg_frame *frame = &builder->frame;
    struct tg_frame_desc *desc = &builder->desc;
    frame->yuv = tg_yuv_info(desc->fourcc);
    if (!frame->yuv && desc->fourcc && tg_format_from_fourcc(desc->fourcc, &desc->format) != TG_OK)
        return TG_ERROR_FOURCC;
    if (!frame->yuv && !tg_format_info(desc->format))
        return TG_ERROR_FORMAT;
    frame->fourcc = frame->yuv ? frame->yuv->fourcc : tg_format_info(desc->format)->drm_fourcc;
    frame->pixel_plane_count = frame->yuv ? frame->yuv->plane_count : 1;
    return TG_OK;
}

static enum tg_status choose_modifier(struct builder *builder)
{
    uint64_t modifier = builder->desc.modifier;
    enum tg_tiling tiling = builder->desc.tiling;
    if (tiling != TG_TILING_AUTO && tg_modifier_from_tiling(tiling, &modifier) != TG_OK)
        builder->modifier = (struct tg_modifier_info){ TG_MODIFIER_INVALID, .tiling = tiling };
    else if (tg_modifier_info(modifier))
        builder->modifier = *tg_modifier_info(modifier);
    else if (modifier == TG_MODIFIER_INVALID)
        return TG_ERROR_MODIFIER_INVALID;
    else
        return modifier >> 56 > 1 ? TG_ERROR_MODIFIER_VENDOR : TG_ERROR_MODIFIER_UNKNOWN;

    struct tg_frame *frame = &builder->frame;
    frame->modifier = builder->modifier.modifier;
    frame->is_compressed = builder->modifier.compression != TG_COMPRESSION_NONE;
    bool has_controls = controls[builder->modifier.compression].rows;
    frame->plane_count =
        frame->pixel_plane_count * (has_controls ? 2 : 1) + builder->modifier.has_clear_color;
    return frame->plane_count <= TG_MAX_PLANES ? TG_OK : TG_ERROR_MODIFIER_FORMAT;
}

/* Decides how many planes there are. */
static enum tg_status start(struct builder *builder, const struct tg_frame_desc *desc)
{
    *builder = (struct builder){
        .frame = { .width_px = desc->width_px, .height_px = desc->height_px },
        .desc = *desc,
    };
    enum tg_status status = choose_format(builder);
    if (status != TG_OK || (status = choose_modifier(builder)) != TG_OK)
        return status;
    if (!desc->width_px || !desc->height_px)
        return TG_ERROR_FRAME_EMPTY;
    /* Packed YUV rounds the width up. */
    return builder->frame.yuv && desc->width_px == UINT32_MAX ? TG_ERROR_OVERFLOW : TG_OK;
}

uint64_t tg_following_pitch_B(const struct tg_frame *frame, uint32_t index, uint64_t first_B)
{
    /* Chroma pairs take as many bytes as the luma that they serve; a lone Cb or Cr may take half.
     */
    bool is_lone = index > 0 && frame->pixel_plane_count == 3;
    return is_lone ? tg_div_up(first_B, frame->yuv->chroma_width_px) : first_B;
}

/* A plane's surface, and the pitch that it should at least have if none is imposed. */
struct plan {
    enum tg_plane_kind kind;
    struct tg_surface_desc surface;
    uint64_t wanted_pitch_B;
};

static struct plan plan_pixels(const struct builder *builder, uint32_t index)
{
    const struct tg_frame_desc *desc = &builder->desc;
    const struct tg_yuv_info *yuv = builder->frame.yuv;
    struct tg_surface_desc surface = { .format = yuv ? yuv->planes[index] : desc->format,
                                       .tiling = builder->modifier.tiling,
                                       .swizzle = desc->swizzle,
                                       .width_px = desc->width_px,
                                       .height_px = desc->height_px,
                                       .row_pitch_align_B = desc->row_pitch_align_B };
    if (yuv && yuv->plane_count == 1)
        surface.width_px = (uint32_t)tg_round_up(desc->width_px, yuv->chroma_width_px);
    if (yuv && index > 0) {
        surface.width_px = (uint32_t)tg_div_up(desc->width_px, yuv->chroma_width_px);
        surface.height_px = (uint32_t)tg_div_up(desc->height_px, yuv->chroma_height_px);
    }
    return (struct plan){ TG_PLANE_PIXELS, surface,
                          tg_following_pitch_B(&builder->frame, index, desc->row_pitch_B[0]) };
}

static struct plan plan_control(const struct builder *builder, const struct tg_surface *pixels)
{
    struct control control = controls[builder->modifier.compression];
    uint64_t row_B = (uint64_t)pixels->level[0].width_px * pixels->element_B;
    struct tg_surface_desc surface = {
        .format = TG_FORMAT_R8_UINT,
        .tiling = control.tiling,
        .width_px = (uint32_t)tg_min(tg_div_up(row_B, control.width_B), UINT32_MAX),
        .height_px = (uint32_t)tg_div_up(pixels->level[0].height_px, control.rows),
        .row_pitch_align_B = LINE_B,
    };
    return (struct plan){ TG_PLANE_CONTROL, surface, pixels->row_pitch_B / control.width_B };
}

static struct plan plan_plane(const struct builder *builder, uint32_t index)
{
    const struct tg_frame *frame = &builder->frame;
    if (index < frame->pixel_plane_count)
        return plan_pixels(builder, index);
    if (!builder->modifier.has_clear_color || index + 1 < frame->plane_count)
        return plan_control(builder, &frame->planes[index - frame->pixel_plane_count].surface);
    struct tg_surface_desc surface = { .format = TG_FORMAT_R8_UINT,
                                       .tiling = TG_TILING_LINEAR,
                                       .width_px = CLEAR_COLOR_B };
    return (struct plan){ TG_PLANE_CLEAR_COLOR, surface, LINE_B };
}

/* The least pitch from the wanted one on that the tiles, the consumer and the modifier allow. */
static enum tg_status choose_pitch(struct plan *plan, uint32_t modifier_align_B)
{
    struct tg_surface least;
    enum tg_status status = tg_surface_init(&least, &plan->surface);
    if (status != TG_OK)
        return status;
    uint64_t wanted_B = tg_max(plan->wanted_pitch_B, least.row_pitch_B);
    uint64_t tile_B =
        tg_pattern_tile(least.level[0].grid.pattern).width_B * tg_pitch_factor(least.tiling);
    /* These two are powers of two. */
    uint64_t hardware_B = tg_max(tile_B, modifier_align_B);
    uint64_t step_B = tg_max(plan->surface.row_pitch_align_B, 1);
    while (step_B & (hardware_B - 1))
        step_B *= 2;
    plan->surface.row_pitch_B = tg_round_up(wanted_B, step_B);
    return TG_OK;
}

static enum tg_status shape_plane(struct builder *builder, uint32_t index)
{
    struct tg_plane *plane = &builder->frame.planes[index];
    struct plan plan = plan_plane(builder, index);
    plane->kind = plan.kind;
    plan.surface.gen = TG_GEN_NONE;
    uint64_t imposed_B = builder->desc.row_pitch_B[index];
    /* A clear colour is one row, and producers leave anything in its pitch. */
    if (imposed_B && plan.kind != TG_PLANE_CLEAR_COLOR) {
        plan.surface.row_pitch_B = imposed_B;
    } else {
        uint32_t align_B = plan.kind == TG_PLANE_PIXELS ? builder->modifier.row_pitch_align_B : 0;
        enum tg_status status = choose_pitch(&plan, align_B);
        if (status != TG_OK)
            return status;
    }
    return tg_surface_init(&plane->surface, &plan.surface);
}

static bool planes_meet(const struct tg_plane *a, const struct tg_plane *b)
{
    return a->buffer == b->buffer && a->offset_B < b->offset_B + b->surface.min_size_B &&
           b->offset_B < a->offset_B + a->surface.min_size_B;
}

static enum tg_status place_plane(struct builder *builder, uint32_t index)
{
    struct tg_frame *frame = &builder->frame;
    struct tg_plane *plane = &frame->planes[index];
    const struct tg_surface *surface = &plane->surface;
    uint64_t *size_B = &frame->size_B[plane->buffer];
    uint64_t *min_size_B = &frame->min_size_B[plane->buffer];
    if (index < builder->desc.offset_count)
        plane->offset_B = builder->desc.offset_B[index];
    else
        plane->offset_B = tg_round_up(*size_B, plane->kind == TG_PLANE_PIXELS ? 1 : PAGE_B);

    if (!tg_range_fits(plane->offset_B, surface->size_B, TG_MAX_SIZE_B))
        return TG_ERROR_OVERFLOW;
    for (uint32_t i = 0; i < index; i++)
        if (planes_meet(plane, &frame->planes[i]))
            return TG_ERROR_PLANES_OVERLAP;
    /* The kernel's rule. Within a tile, an offset could mean either an address or a row. */
    if (surface->tiling != TG_TILING_LINEAR && plane->offset_B % PAGE_B)
        return TG_ERROR_PLANE_ALIGNMENT;
    *size_B = tg_max(*size_B, plane->offset_B + surface->size_B);
    *min_size_B = tg_max(*min_size_B, plane->offset_B + surface->min_size_B);
    return TG_OK;
}

static enum tg_status finish(struct builder *builder, struct tg_frame *frame)
{
    for (uint32_t i = 0; i < builder->frame.plane_count; i++) {
        enum tg_status status = shape_plane(builder, i);
        if (status != TG_OK || (status = place_plane(builder, i)) != TG_OK)
            return status;
    }
    *frame = builder->frame;
    return TG_OK;
}

enum tg_status tg_frame_init(struct tg_frame *frame, const struct tg_frame_desc *desc)
{
    if (!frame || !desc)
        return TG_ERROR_NULL;
    struct builder builder;
    enum tg_status status = start(&builder, desc);
    if (status != TG_OK)
        return status;
    for (uint32_t i = builder.frame.plane_count; i < TG_MAX_PLANES; i++)
        if (desc->row_pitch_B[i])
            return TG_ERROR_PLANE_COUNT;
    return desc->offset_count > builder.frame.plane_count ? TG_ERROR_PLANE_COUNT
                                                          : finish(&builder, frame);
}

enum tg_status tg_frame_import(struct tg_frame *frame, const struct tg_drm_desc *desc)
{
    if (!frame || !desc)
        return TG_ERROR_NULL;
    struct tg_frame_desc request = { .fourcc = desc->fourcc,
                                     .modifier = desc->modifier,
                                     .swizzle = desc->swizzle,
                                     .width_px = desc->width_px,
                                     .height_px = desc->height_px,
                                     .offset_count = desc->plane_count };
    struct builder builder;
    enum tg_status status = desc->fourcc ? start(&builder, &request) : TG_ERROR_FOURCC;
    if (status != TG_OK)
        return status;
    if (desc->plane_count != builder.frame.plane_count)
        return TG_ERROR_PLANE_COUNT;

    for (uint32_t i = 0; i < desc->plane_count; i++) {
        struct tg_drm_plane plane = desc->planes[i];
        if (plane.buffer >= TG_MAX_PLANES)
            return TG_ERROR_PLANE_BUFFER;
        if (!plane.row_pitch_B && i + builder.modifier.has_clear_color < desc->plane_count)
            return TG_ERROR_PITCH_TOO_SMALL;
        builder.frame.planes[i].buffer = plane.buffer;
        builder.desc.offset_B[i] = plane.offset_B;
        builder.desc.row_pitch_B[i] = plane.row_pitch_B;
    }
    return finish(&builder, frame);
}

enum tg_status tg_frame_export(const struct tg_frame *frame, struct tg_drm_desc *desc)
{
    if (!frame || !desc)
        return TG_ERROR_NULL;
    if (!frame->fourcc)
        return TG_ERROR_FOURCC;
    if (frame->modifier == TG_MODIFIER_INVALID)
        return TG_ERROR_NO_MODIFIER;
    *desc = (struct tg_drm_desc){ .fourcc = frame->fourcc,
                                  .modifier = frame->modifier,
                                  .swizzle = frame->planes[0].surface.swizzle,
                                  .width_px = frame->width_px,
                                  .height_px = frame->height_px,
                                  .plane_count = frame->plane_count };
    for (uint32_t i = 0; i < frame->plane_count; i++) {
        const struct tg_plane *plane = &frame->planes[i];
        desc->planes[i] =
            (struct tg_drm_plane){ plane->buffer, plane->offset_B, plane->surface.row_pitch_B };
    }
    return TG_OK;
}
