/* What holds for any request, on seeded random ones. */
#include <stdlib.h>

#include <tegula/state.h>

#include "common.h"

/* Up to 2^max_bits, as likely short as long, and often next to a power of two. */
static uint64_t random_size(uint64_t *seed, uint32_t max_bits)
{
    uint64_t limit = UINT64_MAX >> (64 - test_between(seed, 1, max_bits));
    return test_random(seed) % 2 ? limit - test_between(seed, 0, 1) * (limit / 2)
                                 : test_random(seed) & limit;
}

static bool one_in(uint64_t *seed, uint32_t n)
{
    return test_random(seed) % n == 0;
}

static struct tg_surface_desc random_request(uint64_t *seed, uint32_t side_bits,
                                             uint32_t slice_bits)
{
    struct tg_surface_desc desc = {};
    desc.gen =
        one_in(seed, 4) ? TG_GEN_NONE : hardware_gens[test_random(seed) % COUNT(hardware_gens)];
    desc.tiling = test_between(seed, 0, TG_TILING_COUNT - 1);
    desc.dim = test_between(seed, 0, TG_DIM_CUBE);
    desc.usage = one_in(seed, 4) ? test_between(seed, 0, TG_USAGE_STENCIL) : TG_USAGE_TEXTURE;
    if (desc.tiling != TG_TILING_W && desc.usage != TG_USAGE_STENCIL)
        desc.format = test_between(seed, 1, TG_FORMAT_COUNT - 1);
    if (one_in(seed, 8))
        desc.swizzle = test_between(seed, 0, TG_SWIZZLE_9_10_11);

    desc.width_px = random_size(seed, side_bits);
    if (desc.dim != TG_DIM_1D)
        desc.height_px = desc.dim == TG_DIM_CUBE ? desc.width_px : random_size(seed, side_bits);
    uint32_t slices = random_size(seed, slice_bits);
    if (desc.dim == TG_DIM_3D)
        desc.depth_px = slices;
    else
        desc.layers = desc.dim == TG_DIM_CUBE ? slices / 6 * 6 : slices;
    if (one_in(seed, 2))
        desc.levels = test_between(seed, 1, 32 - __builtin_clz(desc.width_px | desc.height_px | 1));
    return desc;
}

/* Pads the natural pitches by amounts that are allowed only sometimes. */
static void impose_pitches(uint64_t *seed, struct tg_surface_desc *desc)
{
    struct tg_surface natural;
    if (one_in(seed, 3) && tg_surface_init(&natural, desc) == TG_OK)
        desc->row_pitch_B = natural.row_pitch_B + (1U << test_between(seed, 0, 10));
    if (one_in(seed, 3) && tg_surface_init(&natural, desc) == TG_OK)
        desc->slice_pitch_B =
            natural.slice_pitch_B +
            (one_in(seed, 3) ? 1 : natural.row_pitch_B << test_between(seed, 0, 6));
}

static struct tg_extent level_extent(const struct tg_surface *surface, uint32_t index)
{
    const struct tg_level *level = &surface->level[index];
    uint64_t width_el = (level->width_px - UINT64_C(1)) / surface->block_width_px + 1;
    return (struct tg_extent){ width_el * surface->element_B,
                               (level->height_px - 1) / surface->block_height_px + 1,
                               level->slices };
}

/* Marks every byte of every image, and returns the end of the last. */
static uint64_t mark_images(const struct tg_surface *surface, uint8_t *used, int request)
{
    uint64_t end_B = 0;
    for (uint32_t level = 0; level < surface->levels; level++) {
        struct tg_extent extent = level_extent(surface, level);
        for (uint64_t i = 0; i < extent.width_B * extent.rows * extent.slices; i++) {
            uint64_t row = i / extent.width_B;
            uint64_t at_B = tg_grid_offset_B(&surface->level[level].grid, i % extent.width_B,
                                             row % extent.rows, row / extent.rows);
            REQUIRE(at_B < surface->min_size_B, "request %d: level %u is outside", request, level);
            REQUIRE(!used[at_B]++, "request %d: level %u overlaps", request, level);
            end_B = at_B >= end_B ? at_B + 1 : end_B;
        }
    }
    return end_B;
}

START_TEST(no_two_bytes_share_a_place)
{
    int accepted = 0;
    for (int request = 0; request < 12000; request++) {
        uint64_t seed = request;
        struct tg_surface_desc desc = random_request(&seed, 7, 6);
        impose_pitches(&seed, &desc);
        struct tg_surface surface;
        if (tg_surface_init(&surface, &desc) != TG_OK)
            continue;
        struct tg_extent extent = level_extent(&surface, 0);
        if (extent.width_B * extent.rows * extent.slices > 60000 || surface.size_B > 1 << 22)
            continue;
        uint8_t *used = calloc(surface.size_B, 1);
        ck_assert_ptr_nonnull(used);
        uint64_t end_B = mark_images(&surface, used, request);
        free(used);
        ck_assert_uint_eq(surface.min_size_B,
                          surface.tiling == TG_TILING_LINEAR ? end_B : surface.size_B);
        accepted++;
    }
    ck_assert_int_gt(accepted, 2500);
}
END_TEST

/* Floating point cannot wrap, so it exposes a size that did. */
static void check_extremes(const struct tg_surface *surface, int request)
{
    REQUIRE(surface->min_size_B <= surface->size_B && surface->size_B <= UINT64_C(1) << 62,
            "request %d: size", request);
    double content_B = 0;
    for (uint32_t level = 0; level < surface->levels; level++) {
        const struct tg_grid *grid = &surface->level[level].grid;
        struct tg_extent extent = level_extent(surface, level);
        content_B += (double)extent.width_B * extent.rows * extent.slices;
        REQUIRE(tg_grid_offset_B(grid, extent.width_B - 1, extent.rows - 1, extent.slices - 1) <
                    surface->min_size_B,
                "request %d: level %u is outside", request, level);
    }
    double strides_B = (surface->level[0].slices - 1.0) * (double)surface->slice_pitch_B;
    bool deep = surface->level[0].grid.group_log2;
    double room_B = (double)surface->size_B * (1 + 1e-12);
    REQUIRE(content_B <= room_B && (deep || strides_B <= room_B), "request %d: wrapped", request);
    REQUIRE(tg_grid_offset_B(&surface->level[0].grid, 0, 0, 0) == 0, "request %d: start", request);
}

/* A value that overflows a field of the state trips an assertion in the library. */
static void check_state(const struct tg_surface *surface, int request)
{
    struct tg_surface_state state;
    struct tg_image_state_desc desc = { surface, { .usage = surface->usage } };
    enum tg_status status = tg_image_state_init(&state, &desc);
    REQUIRE(status == (surface->gen < TG_GEN_8 ? TG_ERROR_STATE_GEN : TG_OK) ||
                status == TG_ERROR_VIEW_ASTC,
            "request %d: %s", request, tg_status_string(status));
}

START_TEST(extreme_requests_fit_or_change_nothing)
{
    int accepted = 0;
    int overflowed = 0;
    for (int request = 0; request < 200000; request++) {
        uint64_t seed = request;
        struct tg_surface_desc desc =
            request % 2 ? random_request(&seed, 32, 32) : random_request(&seed, 15, 12);
        desc.row_pitch_B = one_in(&seed, 4) ? random_size(&seed, 64) : 0;
        desc.slice_pitch_B = one_in(&seed, 4) ? random_size(&seed, 64) : 0;
        desc.row_pitch_align_B = one_in(&seed, 4) ? random_size(&seed, 32) : 0;

        struct tg_surface surface;
        uint8_t before[sizeof surface];
        memset(&surface, 0xa5, sizeof surface);
        memset(before, 0xa5, sizeof before);
        enum tg_status status = tg_surface_init(&surface, &desc);
        overflowed += status == TG_ERROR_OVERFLOW;
        if (status != TG_OK) {
            REQUIRE(memcmp((uint8_t *)&surface, before, sizeof before) == 0, "request %d: changed",
                    request);
            continue;
        }
        check_extremes(&surface, request);
        check_state(&surface, request);
        accepted++;
    }
    ck_assert(accepted > 20000 && overflowed > 1000);
}
END_TEST

/* Gen7 derives the array pitch from two levels alone, and all the others must fit in it. */
START_TEST(gen7_layers_never_meet)
{
    const struct tg_surface_desc kinds[] = {
        { .format = TG_FORMAT_R8_UNORM },
        { .format = TG_FORMAT_BC1_UNORM },
        { .tiling = TG_TILING_W },
    };
    struct tg_surface_desc desc = kinds[_i];
    desc.gen = TG_GEN_7;
    desc.width_px = 16384;
    desc.levels = 15;
    desc.layers = 2;
    for (desc.height_px = 1; desc.height_px <= 16384; desc.height_px++) {
        struct tg_surface surface;
        REQUIRE(tg_surface_init(&surface, &desc) == TG_OK, "height %u", desc.height_px);
        REQUIRE(surface.level[14].grid.y + level_extent(&surface, 14).rows <=
                    surface.array_pitch_rows,
                "height %u", desc.height_px);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("layout properties");
    TCase *tcase = test_case(suite, "random");
    tcase_add_test(tcase, no_two_bytes_share_a_place);
    tcase_add_test(tcase, extreme_requests_fit_or_change_nothing);
    tcase_add_loop_test(tcase, gen7_layers_never_meet, 0, 3);
    return suite;
}
