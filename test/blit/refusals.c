/* Bad input gets its own status, and no byte is written. */
#include <string.h>

#include "blit/rig.h"

static struct tg_surface surface;
static uint8_t tiled[32768], pixels[32768];
static struct tg_image image;
static struct tg_linear linear;

static void lay_out(struct tg_surface_desc desc)
{
    ASSERT_OK(tg_surface_init(&surface, &desc));
    image = (struct tg_image){ &surface, tg_host_memory(tiled, surface.size_B) };
}

static void set_up(void)
{
    lay_out((struct tg_surface_desc){ .format = TG_FORMAT_R8G8B8A8_UNORM,
                                      .tiling = TG_TILING_Y,
                                      .width_px = 40,
                                      .height_px = 20,
                                      .layers = 2 });
    memset(tiled, 1, sizeof tiled);
    memset(pixels, 2, sizeof pixels);
    linear = (struct tg_linear){ .data = pixels, .size_B = sizeof pixels };
}

static void expect_no_change(void)
{
    ck_assert(tiled[0] == 1 && memcmp(tiled, tiled + 1, sizeof tiled - 1) == 0);
    ck_assert(pixels[0] == 2 && memcmp(pixels, pixels + 1, sizeof pixels - 1) == 0);
}

static void refuse_rows(const struct tg_box *box, const struct tg_linear *rows, enum tg_status why)
{
    ASSERT_STATUS(tg_read(nullptr, &image, box, rows), why);
    ASSERT_STATUS(tg_write(nullptr, &image, box, rows), why);
    ck_assert_str_ne(tg_status_string(why), tg_status_string((enum tg_status)9999));
}

static void refuse_all(const struct tg_box *box, enum tg_status why)
{
    refuse_rows(box, &linear, why);
    ASSERT_STATUS(tg_fill(nullptr, &image, box, &(union tg_color){}), why);
    const struct tg_image other = { &surface, tg_host_memory(pixels, sizeof pixels) };
    ASSERT_STATUS(tg_copy(nullptr, &image, box, &other, nullptr), why);
    struct tg_mapping mapping = {};
    ASSERT_STATUS(tg_map(nullptr, &image, box, TG_MAP_DISCARD, &mapping), why);
    ck_assert_ptr_null(mapping.state);
}

START_TEST(bad_boxes)
{
    refuse_all(&(struct tg_box){ 0, 0, 0, 1 }, TG_ERROR_BOX_EMPTY);
    refuse_all(&(struct tg_box){ 0, 0, 1, 0 }, TG_ERROR_BOX_EMPTY);
    refuse_all(&(struct tg_box){ 1, 0, 40, 1 }, TG_ERROR_BOX_OUTSIDE);
    refuse_all(&(struct tg_box){ 0, 20, 1, 1 }, TG_ERROR_BOX_OUTSIDE);
    refuse_all(&(struct tg_box){ 0, 0, 1, 1, 2 }, TG_ERROR_BOX_OUTSIDE);
    refuse_all(&(struct tg_box){ UINT32_MAX, 0, 2, 1 }, TG_ERROR_BOX_OUTSIDE);
    refuse_all(&(struct tg_box){ 0, 0, 1, 1, 1, UINT32_MAX }, TG_ERROR_BOX_OUTSIDE);
    refuse_all(&(struct tg_box){ 0, 0, 1, 1, .level = 1 }, TG_ERROR_LEVEL);

    lay_out(
        (struct tg_surface_desc){ .format = TG_FORMAT_BC1_UNORM, .width_px = 18, .height_px = 18 });
    refuse_all(&(struct tg_box){ 2, 0, 4, 4 }, TG_ERROR_BOX_SPLITS_BLOCK);
    refuse_all(&(struct tg_box){ 0, 0, 4, 17 }, TG_ERROR_BOX_SPLITS_BLOCK);
    linear.flip = true;
    refuse_rows(nullptr, &linear, TG_ERROR_NO_CONVERSION);
}
END_TEST

START_TEST(bad_images)
{
    image.memory.size_B--;
    refuse_all(nullptr, TG_ERROR_IMAGE_MEMORY_TOO_SMALL);
    image.memory.size_B++;
    image.memory.kind = TG_MEMORY_OPENCL;
    refuse_all(nullptr, TG_ERROR_MEMORY_KIND);
    image.memory.kind = TG_MEMORY_KIND_COUNT;
    refuse_all(nullptr, TG_ERROR_ENUM);
    image.memory.handle = nullptr;
    refuse_all(nullptr, TG_ERROR_NULL);

    lay_out((struct tg_surface_desc){ .format = TG_FORMAT_R8G8B8A8_UNORM,
                                      .tiling = TG_TILING_YS,
                                      .dim = TG_DIM_3D,
                                      .width_px = 4 });
    refuse_all(nullptr, TG_ERROR_TILE_ORDER_UNKNOWN);
    surface = (struct tg_surface){};
    refuse_all(nullptr, TG_ERROR_FORMAT);
}
END_TEST

START_TEST(bad_linear_memory)
{
    static const struct {
        uint64_t size_B, row_pitch_B, slice_pitch_B;
        enum tg_status why;
    } cases[] = {
        { 40 * 20 * 2 * 4 - 1, 0, 0, TG_ERROR_LINEAR_MEMORY_TOO_SMALL },
        { 0, 0, 0, TG_ERROR_LINEAR_MEMORY_TOO_SMALL },
        { 20000, 159, 0, TG_ERROR_PITCH_TOO_SMALL },
        { 20000, 160, 3199, TG_ERROR_SLICE_PITCH_TOO_SMALL },
        { UINT64_MAX, UINT64_MAX / 19 + 1, 0, TG_ERROR_OVERFLOW },
        { UINT64_MAX, 0, UINT64_MAX - 100, TG_ERROR_OVERFLOW },
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        refuse_rows(nullptr,
                    &(struct tg_linear){ .data = pixels,
                                         .size_B = cases[i].size_B,
                                         .row_pitch_B = cases[i].row_pitch_B,
                                         .slice_pitch_B = cases[i].slice_pitch_B },
                    cases[i].why);
    refuse_rows(nullptr, nullptr, TG_ERROR_NULL);
    linear.format = TG_FORMAT_BC1_UNORM;
    refuse_rows(nullptr, &linear, TG_ERROR_NO_CONVERSION);
    linear.format = TG_FORMAT_COUNT;
    refuse_rows(nullptr, &linear, TG_ERROR_FORMAT);
    linear.format = TG_FORMAT_R32G32B32A32_FLOAT;
    linear.size_B = 40 * 20 * 2 * 16 - 1;
    refuse_rows(nullptr, &linear, TG_ERROR_LINEAR_MEMORY_TOO_SMALL);
    refuse_rows(&(struct tg_box){ 0, 0, 4, 4 },
                &(struct tg_linear){ .data = tiled + 100, .size_B = 64 }, TG_ERROR_OVERLAP);
}
END_TEST

START_TEST(bad_copies)
{
    struct tg_surface other;
    struct tg_surface_desc desc = {
        .format = TG_FORMAT_B8G8R8A8_UNORM, .tiling = TG_TILING_X, .width_px = 40, .height_px = 20
    };
    const struct tg_box box = { 0, 0, 8, 8 };
    ASSERT_OK(tg_surface_init(&other, &desc));
    struct tg_image to = { &other, tg_host_memory(pixels, sizeof pixels) };
    ASSERT_STATUS(tg_copy(nullptr, &image, &box, &to, nullptr), TG_ERROR_FORMAT_MISMATCH);

    desc.format = surface.format;
    ASSERT_OK(tg_surface_init(&other, &desc));
    ASSERT_STATUS(tg_copy(nullptr, &image, &box, &to, &(struct tg_point){ 33 }),
                  TG_ERROR_BOX_OUTSIDE);
    /* Other coordinates, but in another tiling the same bytes. */
    to.memory.handle = tiled;
    ASSERT_STATUS(tg_copy(nullptr, &image, &box, &to, &(struct tg_point){ 16 }), TG_ERROR_OVERLAP);
}
END_TEST

START_TEST(bad_options)
{
    struct tg_fence *fence = nullptr;
    const struct {
        struct tg_options options;
        enum tg_status why;
    } cases[] = {
        { { .route = TG_ROUTE_BLITTER }, TG_ERROR_ROUTE },
        { { .route = TG_ROUTE_COUNT }, TG_ERROR_ENUM },
        { { .fence = &fence }, TG_ERROR_NO_ENGINE },
        { { .after_count = 1 }, TG_ERROR_NULL },
        { { &fence, 1 }, TG_ERROR_NULL },
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        ASSERT_STATUS(tg_write_with(nullptr, &image, nullptr, &linear, &cases[i].options),
                      cases[i].why);
    ASSERT_STATUS(tg_fill(nullptr, &image, nullptr, nullptr), TG_ERROR_NULL);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("refusals");
    TCase *tcase = test_case(suite, "refusals");
    tcase_add_checked_fixture(tcase, set_up, expect_no_change);
    tcase_add_test(tcase, bad_boxes);
    tcase_add_test(tcase, bad_images);
    tcase_add_test(tcase, bad_linear_memory);
    tcase_add_test(tcase, bad_copies);
    tcase_add_test(tcase, bad_options);
    return suite;
}
