/* Both sides of each limit of the blitter, the routing rule, and large images. */
#include <string.h>
#include <unistd.h>

#include "blit/i915/rig.h"

static const uint16_t chips[] = { SIM_IVY_BRIDGE, SIM_SKYLAKE, SIM_ALDER_LAKE };

/* Bytes as pixels. The box is copied between two such images, as one blit or as several. */
static const struct limit {
    const char *what;
    enum tg_tiling tiling;
    uint32_t pitch_B, rows;
    struct tg_box box;
    uint32_t blits;
    bool is_fast; /* from Gen9 */
} limits[] = {
    { "the largest linear pitch", TG_TILING_LINEAR, 32764, 5, { 0, 0, 100, 5 }, 1 },
    { "the next", TG_TILING_LINEAR, 32768, 5, { 0, 0, 100, 5 }, 5, true },
    { "the largest that is fast", TG_TILING_LINEAR, 32752, 5, { 0, 0, 100, 5 }, 1, true },
    { "a pitch of whole dwords", TG_TILING_LINEAR, 104, 5, { 0, 0, 100, 5 }, 1 },
    { "a pitch of half dwords", TG_TILING_LINEAR, 102, 5, { 0, 0, 100, 5 }, 5 },
    { "the largest X pitch", TG_TILING_X, 130560, 16, { 130000, 7, 500, 9 }, 1 },
    { "the next", TG_TILING_X, 131072, 16, { 130000, 7, 500, 9 }, 2 },
    { "the largest Y pitch", TG_TILING_Y, 130944, 40, { 130000, 30, 500, 9 }, 1, true },
    { "the next", TG_TILING_Y, 131072, 40, { 130000, 30, 500, 9 }, 2, true },
    { "a pitch that the kernel refuses", TG_TILING_Y, 262272, 33, { 1, 30, 9, 3 }, 2 },
    { "the widest piece", TG_TILING_Y, 33024, 2, { 127, 0, 24576, 2 }, 1 },
    { "a byte more", TG_TILING_Y, 33024, 2, { 127, 0, 24577, 2 }, 2 },
    { "the longest line", TG_TILING_Y, 33024, 2, { 0, 0, 32768, 2 }, 2, true },
    { "a byte more", TG_TILING_Y, 33024, 2, { 0, 0, 32769, 2 }, 2, true },
    { "the last x", TG_TILING_X, 33280, 2, { 32766, 0, 1, 2 }, 1 },
    { "past it", TG_TILING_X, 33280, 2, { 32768, 0, 1, 2 }, 1 },
    { "the tallest piece", TG_TILING_Y, 128, 16500, { 0, 31, 4, 16384 }, 1, true },
    { "a row more", TG_TILING_Y, 128, 16500, { 0, 31, 4, 16385 }, 2, true },
    { "the last y", TG_TILING_LINEAR, 4, 32767, { 0, 0, 4, 32767 }, 2 },
    { "past it", TG_TILING_LINEAR, 4, 32769, { 0, 0, 4, 32769 }, 3 },
    { "x on 16 bytes", TG_TILING_Y, 128, 9, { 16, 1, 33, 8 }, 1, true },
    { "x on 8 bytes", TG_TILING_Y, 128, 9, { 8, 1, 33, 8 }, 1 },
    { "a start on 64 bytes", TG_TILING_LINEAR, 256, 9, { 64, 1, 33, 8 }, 1, true },
    { "a start just short", TG_TILING_LINEAR, 256, 9, { 63, 1, 33, 8 }, 1 },
};

static void try_limit(const struct limit *limit)
{
    struct tg_surface_desc desc = test_frame(limit->tiling, limit->pitch_B, limit->rows);
    desc.format = TG_FORMAT_R8_UINT;
    desc.row_pitch_B = limit->pitch_B;
    struct test_image a, b;
    test_gem_image_at_start(&a, desc);
    test_gem_image_at_start(&b, desc);
    struct tg_box box = limit->box;

    gpu.sim->clear_counters();
    ASSERT_ROUTE(test_copy(&a, box, &b, (struct tg_point){ box.x_px, box.y_px }, TG_ROUTE_BLITTER),
                 TG_ROUTE_BLITTER);
    struct sim_counters ran = gpu.sim->counters();
    bool is_fast = limit->is_fast && gpu.info.chip.gen >= TG_GEN_9;
    ck_assert_msg(ran.blits == limit->blits && ran.fast_blits == (is_fast ? ran.blits : 0),
                  "limit %d, %s: %d blits, %d fast", (int)(limit - limits), limit->what,
                  (int)ran.blits, (int)ran.fast_blits);

    struct tg_linear rows = test_rows(&a, box);
    ASSERT_ROUTE(test_write(&a, box, &rows, TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    ASSERT_ROUTE(test_read(&b, box, &rows, TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    test_rows_free(&rows);
    test_image_finish(&a);
    test_image_finish(&b);
}

START_TEST(each_side_of_each_limit_gives_the_same_bytes)
{
    test_gpu_open(chips[_i]);
    for (size_t i = 0; i < COUNT(limits); i++)
        try_limit(&limits[i]);
    test_gpu_close(gpu.engine);
}
END_TEST

START_TEST(gen11_avoids_fast_copies_of_3_and_7_rows)
{
    test_gpu_open(SIM_ICE_LAKE);
    struct test_image image;
    test_gem_image(&image, test_frame(TG_TILING_Y, 32, 32));
    for (uint32_t rows = 1; rows <= 11; rows++) {
        gpu.sim->clear_counters();
        ASSERT_ROUTE(test_copy(&image, (struct tg_box){ 0, 0, 8, rows }, &image,
                               (struct tg_point){ 8, 1 }, TG_ROUTE_BLITTER),
                     TG_ROUTE_BLITTER);
        ck_assert_uint_eq(gpu.sim->counters().fast_blits, rows == 3 || rows == 7 ? 2 : 1);
    }
    test_image_finish(&image);
    test_gpu_close(gpu.engine);
}
END_TEST

static const struct {
    uint16_t chip;
    enum tg_tiling tiling;
    uint32_t width_px, height_px;
    enum tg_route read, copy;
} routes[] = {
    { SIM_SKYLAKE, TG_TILING_Y, 256, 255, TG_ROUTE_CPU, TG_ROUTE_CPU },
    { SIM_SKYLAKE, TG_TILING_Y, 256, 256, TG_ROUTE_CPU, TG_ROUTE_BLITTER },
    { SIM_APOLLO_LAKE, TG_TILING_Y, 256, 255, TG_ROUTE_CPU, TG_ROUTE_CPU },
    { SIM_APOLLO_LAKE, TG_TILING_Y, 256, 256, TG_ROUTE_BLITTER, TG_ROUTE_BLITTER },
    { SIM_APOLLO_LAKE, TG_TILING_Y, 8192, 8, TG_ROUTE_BLITTER, TG_ROUTE_BLITTER },
    { SIM_APOLLO_LAKE, TG_TILING_LINEAR, 8191, 9, TG_ROUTE_BLITTER, TG_ROUTE_BLITTER },
    { SIM_APOLLO_LAKE, TG_TILING_LINEAR, 8192, 9, TG_ROUTE_CPU, TG_ROUTE_CPU },
    { SIM_APOLLO_LAKE, TG_TILING_4, 256, 256, TG_ROUTE_CPU, TG_ROUTE_CPU },
    { SIM_SKYLAKE, TG_TILING_YF, 256, 256, TG_ROUTE_CPU, TG_ROUTE_BLITTER },
    { SIM_TIGER_LAKE, TG_TILING_YF, 256, 256, TG_ROUTE_CPU, TG_ROUTE_CPU },
};

START_TEST(the_routing_rule_is_as_documented)
{
    test_gpu_open(routes[_i].chip);
    struct tg_box box = { 0, 0, routes[_i].width_px, routes[_i].height_px };
    struct tg_surface_desc desc = test_frame(routes[_i].tiling, box.width_px, box.height_px);
    desc.row_pitch_B = 4 * box.width_px;
    struct test_image a, b;
    test_gem_image(&a, desc);
    test_gem_image(&b, desc);
    struct tg_linear rows = test_rows(&a, box);
    ASSERT_ROUTE(test_write(&a, box, &rows, TG_ROUTE_AUTO), TG_ROUTE_CPU);
    ASSERT_ROUTE(test_copy(&a, box, &b, (struct tg_point){}, TG_ROUTE_AUTO), routes[_i].copy);
    ASSERT_ROUTE(test_read(&b, box, &rows, TG_ROUTE_AUTO), routes[_i].read);
    ASSERT_STATUS(test_read(&b, box, &rows, TG_ROUTE_KERNEL).status, TG_ERROR_ROUTE);
    test_rows_free(&rows);
    test_image_finish(&a);
    test_image_finish(&b);
    test_gpu_close(gpu.engine);
}
END_TEST

START_TEST(wide_elements_are_filled_only_if_they_repeat)
{
    test_gpu_open(SIM_SKYLAKE);
    struct test_image image;
    struct tg_surface_desc desc = test_frame(TG_TILING_Y, 20, 20);
    desc.format = TG_FORMAT_R32G32B32A32_FLOAT;
    test_gem_image(&image, desc);
    const struct tg_box box = { 3, 3, 1, 9 };
    const struct tg_options blit = { .route = TG_ROUTE_BLITTER };
    union tg_color color = { { 0.3F, 0.3F, 0.3F, 1 } };
    ASSERT_STATUS(tg_fill_with(gpu.engine, &image.image, &box, &color, &blit), TG_ERROR_ROUTE);
    color.f[3] = color.f[0];
    ASSERT_OK(tg_fill_with(gpu.engine, &image.image, &box, &color, &blit));
    test_model_write(&image, &box, &(struct tg_linear){ .data = &color });
    test_image_finish(&image);
    test_gpu_close(gpu.engine);
}
END_TEST

enum {
    SIDE_PX = 8192
};

/* Each pixel holds its own number. */
static uint64_t count_misplaced(const uint32_t *tiled)
{
    uint64_t wrong = 0;
    for (uint32_t band = 0; band < SIDE_PX; band += 32)
        for (uint32_t x = 0; x < SIDE_PX; x += 4)
            for (uint32_t y = band; y < band + 32; y++)
                for (uint32_t i = 0; i < 4; i++)
                    wrong += *tiled++ != y * SIDE_PX + x + i;
    return wrong;
}

START_TEST(an_image_of_256_mib_needs_under_64_mib_of_staging)
{
    enum tg_route route = _i % 2 ? TG_ROUTE_BLITTER : TG_ROUTE_CPU;
    test_gpu_open_with(chips[_i / 2], I915_BIT_6_SWIZZLE_NONE,
                       &(struct tg_i915_desc){ .host.threads = 32 });
    struct tg_surface surface;
    struct tg_surface_desc desc = test_frame(TG_TILING_Y, SIDE_PX, SIDE_PX);
    ASSERT_OK(tg_i915_surface_init(gpu.engine, &surface, &desc));
    struct tg_image image = { &surface };
    ASSERT_OK(tg_i915_alloc_surface(gpu.engine, &surface, &image.memory));
    ck_assert_uint_eq(image.memory.size_B, 256 << 20);
    uint32_t *pixels = (uint32_t *)test_guarded_alloc(surface.size_B, true);
    for (uint32_t i = 0; i < SIDE_PX * SIDE_PX; i++)
        pixels[i] = i;

    const struct tg_linear rows = { .data = pixels, .size_B = surface.size_B };
    const struct tg_options options = { .route = route };
    ASSERT_OK(tg_write_with(gpu.engine, &image, nullptr, &rows, &options));
    uint8_t *raw = test_raw_map(image.memory);
    ck_assert_uint_eq(count_misplaced((uint32_t *)raw), 0);
    test_raw_unmap(image.memory, raw);
    memset(pixels, 0xff, surface.size_B);
    ASSERT_OK(tg_read_with(gpu.engine, &image, nullptr, &rows, &options));
    uint64_t wrong = 0;
    for (uint32_t i = 0; i < SIDE_PX * SIDE_PX; i++)
        wrong += pixels[i] != i;
    ck_assert_uint_eq(wrong, 0);

    struct sim_counters ran = gpu.sim->counters();
    ck_assert_uint_le(ran.peak_B - surface.size_B, route == TG_ROUTE_CPU ? 0 : 64 << 20);
    ck_assert_uint_lt(ran.blits, 1000); /* not one for each row */
    test_guarded_free(pixels, surface.size_B);
    tg_i915_release(image.memory);
    test_gpu_close(gpu.engine);
}
END_TEST

/* Only the last band is touched. A relocation cannot reach it, so then the CPU must. */
START_TEST(offsets_past_2_and_4_gib_are_not_cut_short)
{
    bool relocates = _i;
    test_gpu_open(relocates ? SIM_CHERRY_TRAIL : SIM_SKYLAKE);
    struct tg_surface surface;
    struct tg_surface_desc desc = test_frame(TG_TILING_Y, 16384, relocates ? 40000 : 80000);
    desc.gen = TG_GEN_NONE;
    ASSERT_OK(tg_surface_init(&surface, &desc));
    struct tg_memory exported;
    struct tg_image image = { &surface };
    int dma_buf;
    ASSERT_OK(tg_i915_alloc_surface(gpu.engine, &surface, &exported));
    ASSERT_OK(tg_i915_export(exported, &dma_buf));
    tg_i915_release(exported);
    ASSERT_OK(tg_i915_import(gpu.engine, dma_buf, &image.memory));
    close(dma_buf);
    ck_assert_uint_eq(image.memory.size_B, surface.size_B);

    const struct tg_box box = { 0, desc.height_px - 32, 16384, 32 };
    const union tg_color white = { { 1, 1, 1, 1 } };
    enum tg_route taken;
    ASSERT_STATUS(tg_fill_with(gpu.engine, &image, &box, &white,
                               &(struct tg_options){ .route = TG_ROUTE_BLITTER }),
                  relocates ? TG_ERROR_ADDRESS_RANGE : TG_OK);
    ASSERT_OK(tg_fill_with(gpu.engine, &image, &box, &white,
                           &(struct tg_options){ .route_taken = &taken }));
    ck_assert_int_eq(taken, relocates ? TG_ROUTE_CPU : TG_ROUTE_BLITTER);
    uint32_t corner[2] = { 1, 1 };
    ASSERT_OK(tg_read_with(gpu.engine, &image, &(struct tg_box){ 16383, box.y_px - 1, 1, 2 },
                           &(struct tg_linear){ .data = corner, .size_B = sizeof corner },
                           &(struct tg_options){ .route = TG_ROUTE_CPU }));
    ck_assert(corner[0] == 0 && corner[1] == UINT32_MAX);
    tg_i915_release(image.memory);
    test_gpu_close(gpu.engine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("i915 limits");
    TCase *tcase = test_case(suite, "limits");
    tcase_add_loop_test(tcase, each_side_of_each_limit_gives_the_same_bytes, 0, COUNT(chips));
    tcase_add_test(tcase, gen11_avoids_fast_copies_of_3_and_7_rows);
    tcase_add_loop_test(tcase, the_routing_rule_is_as_documented, 0, COUNT(routes));
    tcase_add_test(tcase, wide_elements_are_filled_only_if_they_repeat);
    tcase_add_loop_test(tcase, offsets_past_2_and_4_gib_are_not_cut_short, 0, 2);
    if (test_has_memory(600 << 20))
        tcase_add_loop_test(test_case(suite, "large"),
                            an_image_of_256_mib_needs_under_64_mib_of_staging, 0, 2 * COUNT(chips));
    else
        test_skip("the 256 MiB image", "it needs 600 MiB of free memory, and more under TSan");
    return suite;
}
