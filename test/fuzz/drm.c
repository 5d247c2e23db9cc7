/* DRM descriptors and names. A frame that imports is read and written within its buffers. */
#include "requests.h"

static uint32_t take_fourcc(struct fuzz *in)
{
    uint32_t index = fuzz_byte(in);
    const struct tg_yuv_info *yuv = tg_yuv_info_at(index);
    if (yuv)
        return yuv->fourcc;
    const struct tg_format_info *format = tg_format_info(fuzz_byte(in));
    return format && format->drm_fourcc ? format->drm_fourcc : (uint32_t)fuzz_number(in);
}

static struct tg_drm_desc take_descriptor(struct fuzz *in)
{
    struct tg_drm_desc desc = { .fourcc = take_fourcc(in) };
    const struct tg_modifier_info *known = tg_modifier_info_at(fuzz_byte(in) % 32);
    desc.modifier = known ? known->modifier : fuzz_number(in);
    desc.width_px = (uint32_t)fuzz_number(in);
    desc.height_px = (uint32_t)fuzz_number(in);
    desc.plane_count = fuzz_enum(in, TG_MAX_PLANES + 1);
    for (uint32_t i = 0; i < tg_min(desc.plane_count, TG_MAX_PLANES); i++) {
        desc.planes[i].row_pitch_B = fuzz_number(in);
        desc.planes[i].offset_B = fuzz_number(in);
        desc.planes[i].buffer = fuzz_enum(in, TG_MAX_PLANES);
    }
    desc.swizzle = fuzz_enum(in, TG_SWIZZLE_COUNT);
    return desc;
}

static void check_frame(const struct tg_frame *frame)
{
    for (uint32_t i = 0; i < frame->plane_count; i++) {
        const struct tg_plane *plane = &frame->planes[i];
        REQUIRE(tg_range_fits(plane->offset_B, plane->surface.min_size_B,
                              frame->min_size_B[plane->buffer]));
    }
    struct tg_drm_desc desc;
    struct tg_frame again;
    REQUIRE(tg_frame_export(frame, &desc) == TG_OK);
    REQUIRE(tg_frame_import(&again, &desc) == TG_OK);
    REQUIRE(memcmp(again.min_size_B, frame->min_size_B, sizeof again.min_size_B) == 0);
}

static void transfer(struct fuzz *in, const struct tg_frame *frame)
{
    struct tg_box storage;
    const struct tg_box *box = fuzz_box(in, &storage);
    struct tg_frame_parts parts = {};
    tg_frame_parts(frame, box, &parts);
    struct tg_linear rows = fuzz_rows(in);
    rows.size_B = tg_min(parts.packed_size_B + fuzz_number(in), FUZZ_MAX_B);
    rows.data = fuzz_alloc(rows.size_B, FUZZ_FILLER);
    struct tg_frame_image image = { frame };
    for (uint32_t i = 0; i < TG_MAX_PLANES; i++) {
        uint64_t size_B = tg_min(frame->min_size_B[i] - fuzz_byte(in), FUZZ_MAX_B);
        image.buffers[i] = tg_host_memory(fuzz_alloc(size_B, 0), size_B);
    }

    bool was_read = tg_frame_read(nullptr, &image, box, &rows, 1) == TG_OK;
    REQUIRE(was_read || fuzz_is_filled(rows.data, rows.size_B, FUZZ_FILLER));
    REQUIRE((tg_frame_write(nullptr, &image, box, &rows, 1) == TG_OK) == was_read);
    for (uint32_t i = 0; i < TG_MAX_PLANES; i++) {
        REQUIRE(was_read || fuzz_is_filled(image.buffers[i].handle, image.buffers[i].size_B, 0));
        free(image.buffers[i].handle);
    }
    free(rows.data);
}

static void check_names(struct fuzz *in, uint64_t modifier)
{
    uint64_t named;
    bool is_read = tg_modifier_from_name(tg_modifier_label(modifier).text, &named) == TG_OK;
    REQUIRE(is_read ? named == modifier : !tg_modifier_info(modifier));
    char *text = fuzz_text(in);
    uint32_t fourcc;
    enum tg_format format;
    tg_modifier_from_name(text, &named);
    if (tg_fourcc_from_name(text, &fourcc) == TG_OK)
        REQUIRE(tg_yuv_info(fourcc) || tg_format_from_fourcc(fourcc, &format) == TG_OK);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_B)
{
    struct fuzz in = { data, size_B };
    struct tg_drm_desc desc = take_descriptor(&in);
    struct tg_frame frame;
    memset(&frame, FUZZ_FILLER, sizeof frame);
    if (tg_frame_import(&frame, &desc) == TG_OK) {
        check_frame(&frame);
        transfer(&in, &frame);
    } else {
        REQUIRE(fuzz_is_filled(&frame, sizeof frame, FUZZ_FILLER));
        check_names(&in, desc.modifier);
    }

    /* The same numbers as a request, in which zeros are defaults. */
    struct tg_frame_desc request = { desc.fourcc, .modifier = desc.modifier,
                                     .width_px = desc.width_px, .height_px = desc.height_px,
                                     .offset_count = desc.plane_count };
    for (uint32_t i = 0; i < TG_MAX_PLANES; i++) {
        request.row_pitch_B[i] = desc.planes[i].row_pitch_B;
        request.offset_B[i] = desc.planes[i].offset_B;
    }
    if (tg_frame_init(&frame, &request) == TG_OK)
        check_frame(&frame);
    return 0;
}
