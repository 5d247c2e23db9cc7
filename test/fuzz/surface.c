/* Surface requests. What is accepted lies within its size; what is refused changes nothing. */
#include "requests.h"

static void check_point(const struct tg_surface *surface, struct tg_point point)
{
    const struct tg_level *level = &surface->level[point.level % TG_MAX_LEVELS];
    bool is_inside = point.level < surface->levels && point.x_px < level->width_px &&
                     point.y_px < level->height_px && point.z < level->slices;
    uint64_t offset_B;
    enum tg_status status = tg_surface_offset_B(surface, point, &offset_B);
    REQUIRE(status == TG_ERROR_TILE_ORDER_UNKNOWN || (status == TG_OK) == is_inside);
    if (status != TG_OK)
        return;
    struct tg_origin origin;
    REQUIRE(tg_range_fits(offset_B, 1, surface->min_size_B));
    REQUIRE(tg_surface_origin(surface, point.level, point.z, &origin) == TG_OK);
    REQUIRE(origin.offset_B <= offset_B);
}

static void check_states(struct fuzz *in, const struct tg_surface *surface)
{
    struct tg_image_state_desc image = { surface, .address = fuzz_number(in) };
    image.view.format = fuzz_enum(in, TG_FORMAT_COUNT);
    image.view.usage = fuzz_enum(in, TG_USAGE_STENCIL + 1);
    uint32_t *fields[] = { &image.view.base_level, &image.view.levels, &image.view.base_slice,
                           &image.view.slices, &image.mocs };
    for (size_t i = 0; i < TG_COUNT(fields); i++)
        *fields[i] = (uint32_t)fuzz_number(in);
    struct tg_buffer_state_desc buffer = { surface->gen, image.view.format, fuzz_number(in),
                                           .address = image.address, .mocs = image.mocs };
    buffer.stride_B = (uint32_t)fuzz_number(in);

    struct tg_surface_state states[2] = {};
    REQUIRE(tg_image_state_init(&states[0], &image) == TG_OK ||
            fuzz_is_filled(&states[0], sizeof states[0], 0));
    REQUIRE(tg_buffer_state_init(&states[1], &buffer) == TG_OK ||
            fuzz_is_filled(&states[1], sizeof states[1], 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_B)
{
    struct fuzz in = { data, size_B };
    struct tg_surface_desc desc = fuzz_surface_desc(&in);
    struct tg_surface surface;
    memset(&surface, FUZZ_FILLER, sizeof surface);
    if (tg_surface_init(&surface, &desc) != TG_OK) {
        REQUIRE(fuzz_is_filled(&surface, sizeof surface, FUZZ_FILLER));
        return 0;
    }
    REQUIRE(surface.min_size_B && surface.min_size_B <= surface.size_B);
    REQUIRE(!desc.row_pitch_B || surface.row_pitch_B == desc.row_pitch_B);
    for (uint32_t i = 0; i < surface.levels; i++) {
        const struct tg_level *level = &surface.level[i];
        check_point(&surface, (struct tg_point){ level->width_px - 1, level->height_px - 1,
                                                 level->slices - 1, i });
    }
    uint32_t at[4];
    for (size_t i = 0; i < TG_COUNT(at); i++)
        at[i] = (uint32_t)fuzz_number(&in);
    check_point(&surface, (struct tg_point){ at[0], at[1], at[2], at[3] });
    check_states(&in, &surface);
    return 0;
}
