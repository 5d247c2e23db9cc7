/* RENDER_SURFACE_STATE against Mesa's ISL, and its checks on input. */
#include <stdio.h>

#include <tegula/state.h>

#include "common.h"

static enum tg_status image_from(const struct test_vectors *row, struct tg_surface_state *state)
{
    struct tg_surface_desc request = vector_request(row);
    struct tg_surface surface;
    ck_assert_int_eq(tg_surface_init(&surface, &request), TG_OK);
    expect_column(row, "align_w", surface.align_width_el);
    expect_column(row, "align_h", surface.align_height_el);
    expect_column(row, "row_pitch", surface.row_pitch_B);
    expect_column(row, "array_pitch", surface.array_pitch_rows);

    struct tg_image_state_desc desc = {
        .surface = &surface,
        .view.usage =
            strcmp(test_text(row, "view"), "tex") == 0 ? TG_USAGE_TEXTURE : TG_USAGE_STORAGE,
        .view.base_level = test_number(row, "base_level"),
        .view.levels = test_number(row, "view_levels"),
        .view.base_slice = test_number(row, "base_layer"),
        .view.slices = test_number(row, "view_layers"),
        .address = test_hex(row, "address"),
        .mocs = test_number(row, "mocs"),
    };
    return tg_image_state_init(state, &desc);
}

static enum tg_status buffer_from(const struct test_vectors *row, struct tg_surface_state *state)
{
    struct tg_buffer_state_desc desc = {
        .gen = (enum tg_gen)test_number(row, "gen"),
        .format = vector_format(row),
        .size_B = test_number(row, "buf_size"),
        .stride_B = test_number(row, "buf_stride"),
        .address = test_hex(row, "address"),
        .mocs = test_number(row, "mocs"),
    };
    return tg_buffer_state_init(state, &desc);
}

START_TEST(every_row_matches)
{
    int rows = 0;
    struct test_vectors *row = test_vectors_open("surface-state.tsv");
    for (; test_vectors_next(row); rows++) {
        struct tg_surface_state state;
        memset(&state, 0xa5, sizeof state);
        bool is_buffer = strcmp(test_text(row, "dim"), "buffer") == 0;
        enum tg_status status = is_buffer ? buffer_from(row, &state) : image_from(row, &state);
        ck_assert_msg(status == TG_OK, "%s: %s", test_where(row), tg_status_string(status));
        for (unsigned i = 0; i < COUNT(state.dwords); i++) {
            char column[8];
            snprintf(column, sizeof column, "dw%u", i);
            ck_assert_msg(state.dwords[i] == test_hex(row, column), "%s: %s is %08x, not %s",
                          test_where(row), column, state.dwords[i], test_text(row, column));
        }
    }
    ck_assert_int_eq(rows, 428);
}
END_TEST

// clang-format off
#define RGBA .format = TG_FORMAT_R8G8B8A8_UNORM, .width_px = 64, .height_px = 64
#define ASTC .format = TG_FORMAT_ASTC_LDR_2D_4X4_FLT16, .width_px = 64
#define STORAGE .usage = TG_USAGE_STORAGE
#define TOP (UINT64_C(1) << 48)

static const struct {
    enum tg_status status;
    struct tg_surface_desc surface;
    struct tg_image_state_desc desc;
} images[] = {
    { TG_ERROR_STATE_GEN,         { RGBA, .gen = TG_GEN_7_5 } },
    { TG_ERROR_STATE_GEN,         { RGBA, .gen = TG_GEN_NONE } },
    { TG_OK,                      { RGBA }, { .address = TOP - 16384, .mocs = 127 } },
    { TG_OK,                      { RGBA }, { .address = -UINT64_C(16384) } },
    { TG_ERROR_ADDRESS_RANGE,     { RGBA }, { .address = TOP - 12288 } },
    { TG_ERROR_ADDRESS_RANGE,     { RGBA }, { .address = -UINT64_C(4096) } },
    { TG_ERROR_ADDRESS_RANGE,     { RGBA }, { .address = -TOP } },
    { TG_ERROR_ADDRESS_ALIGNMENT, { RGBA }, { .address = 2048 } },
    { TG_OK,                      { RGBA, STORAGE, .tiling = TG_TILING_LINEAR }, { .address = 2 } },
    { TG_ERROR_ADDRESS_ALIGNMENT, { RGBA, STORAGE, .tiling = TG_TILING_LINEAR },
                                  { .view = { STORAGE }, .address = 2 } },
    { TG_ERROR_MOCS,              { RGBA }, { .mocs = 128 } },
    { TG_OK,                      { RGBA, .levels = 3 }, { .view = { .base_level = 2, .levels = 1 } } },
    { TG_ERROR_VIEW_LEVELS,       { RGBA, .levels = 3 }, { .view.base_level = 3 } },
    { TG_ERROR_VIEW_LEVELS,       { RGBA, .levels = 3 }, { .view = { .base_level = 1, .levels = -1U } } },
    { TG_ERROR_VIEW_SLICES,       { RGBA, .layers = 3 }, { .view.base_slice = 3 } },
    { TG_ERROR_VIEW_SLICES,       { RGBA, .layers = 3 }, { .view = { .base_slice = 1, .slices = -1U } } },
    { TG_ERROR_VIEW_SLICES,       { RGBA, .dim = TG_DIM_3D, .depth_px = 4, .levels = 2 },
                                  { .view = { .base_level = 1, .slices = 3 } } },
    { TG_ERROR_CUBE_FACES,        { RGBA, .dim = TG_DIM_CUBE }, { .view.slices = 5 } },
    { TG_OK,                      { RGBA }, { .view.format = TG_FORMAT_R32_FLOAT } },
    { TG_ERROR_VIEW_FORMAT,       { RGBA }, { .view.format = TG_FORMAT_R16_FLOAT } },
    { TG_ERROR_VIEW_FORMAT,       { ASTC }, { .view.format = TG_FORMAT_R32G32B32A32_UINT } },
    { TG_ERROR_FORMAT,            { RGBA }, { .view.format = TG_FORMAT_COUNT } },
    { TG_ERROR_FORMAT_GEN,        { RGBA }, { .view.format = TG_FORMAT_A8R8G8B8_UNORM } },
    { TG_ERROR_FORMAT_STORAGE,    { RGBA, STORAGE }, { .view = { TG_FORMAT_R8G8B8A8_UNORM_SRGB, STORAGE } } },
    { TG_ERROR_VIEW_USAGE,        { RGBA }, { .view = { STORAGE } } },
    { TG_ERROR_VIEW_ASTC,         { ASTC, .tiling = TG_TILING_X } },
};

#define RAW .format = TG_FORMAT_RAW
#define R32 .format = TG_FORMAT_R32_FLOAT

static const struct {
    enum tg_status status;
    struct tg_buffer_state_desc desc;
} buffers[] = {
    { TG_ERROR_FORMAT,            { .size_B = 4 } },
    { TG_ERROR_FORMAT_BUFFER,     { .format = TG_FORMAT_BC1_UNORM, .size_B = 8 } },
    { TG_ERROR_FORMAT_GEN,        { .format = TG_FORMAT_R8A8_UNORM, .size_B = 8 } },
    { TG_ERROR_STATE_GEN,         { TG_GEN_7, RAW, .size_B = 4 } },
    { TG_ERROR_BUFFER_SIZE,       { RAW } },
    { TG_OK,                      { TG_GEN_8, RAW, .size_B = (1 << 30) - 1 } },
    { TG_ERROR_BUFFER_SIZE,       { TG_GEN_8, RAW, .size_B = (1 << 30) + 1 } },
    { TG_OK,                      { RAW, .size_B = UINT32_MAX } },
    { TG_ERROR_BUFFER_SIZE,       { RAW, .size_B = UINT64_C(1) << 32 | 1 } },
    { TG_ERROR_BUFFER_SIZE,       { R32, .size_B = 3 } },
    { TG_ERROR_BUFFER_SIZE,       { R32, .size_B = (4 << 27) + 4 } },
    { TG_OK,                      { R32, .size_B = 4096, .stride_B = 2048 } },
    { TG_ERROR_BUFFER_STRIDE,     { R32, .size_B = 4096, .stride_B = 2052 } },
    { TG_ERROR_BUFFER_STRIDE,     { R32, .size_B = 4096, .stride_B = 2 } },
    { TG_ERROR_BUFFER_STRIDE,     { RAW, .size_B = 4096, .stride_B = 4 } },
    { TG_ERROR_ADDRESS_ALIGNMENT, { RAW, .size_B = 4, .address = 2 } },
    { TG_ERROR_ADDRESS_RANGE,     { R32, .size_B = 8, .address = TOP - 4 } },
    { TG_ERROR_MOCS,              { R32, .size_B = 4, .mocs = 128 } },
};
// clang-format on

static const struct tg_surface_state unset = { { 0xa5 } };

START_TEST(image_input_is_checked)
{
    struct tg_surface surface;
    ck_assert_int_eq(tg_surface_init(&surface, &images[_i].surface), TG_OK);
    struct tg_image_state_desc desc = images[_i].desc;
    struct tg_surface_state state = unset;
    ck_assert_int_eq(tg_image_state_init(&state, &desc), TG_ERROR_NULL);
    desc.surface = &surface;
    ck_assert_int_eq(tg_image_state_init(&state, &desc), images[_i].status);
    ck_assert((memcmp(&state, &unset, sizeof state) == 0) == (images[_i].status != TG_OK));
}
END_TEST

START_TEST(buffer_input_is_checked)
{
    struct tg_surface_state state = unset;
    ck_assert_int_eq(tg_buffer_state_init(nullptr, &buffers[_i].desc), TG_ERROR_NULL);
    ck_assert_int_eq(tg_buffer_state_init(&state, &buffers[_i].desc), buffers[_i].status);
    ck_assert((memcmp(&state, &unset, sizeof state) == 0) == (buffers[_i].status != TG_OK));
}
END_TEST

static struct tg_surface_state state_of(struct tg_surface_desc request, struct tg_view view)
{
    struct tg_surface surface;
    struct tg_surface_state state;
    ck_assert_int_eq(tg_surface_init(&surface, &request), TG_OK);
    ck_assert_int_eq(tg_image_state_init(&state, &(struct tg_image_state_desc){ &surface, view }),
                     TG_OK);
    return state;
}

START_TEST(a_view_defaults_to_the_rest)
{
    struct tg_surface_desc request = { RGBA, STORAGE, .levels = 5, .layers = 7 };
    for (enum tg_usage usage = TG_USAGE_TEXTURE; usage <= TG_USAGE_STORAGE; usage++) {
        struct tg_view view = { .usage = usage, .base_level = 1, .base_slice = 2 };
        struct tg_surface_state got = state_of(request, view);
        view.format = request.format;
        view.levels = usage == TG_USAGE_STORAGE ? 1 : 4;
        view.slices = 5;
        struct tg_surface_state want = state_of(request, view);
        ck_assert_mem_eq(&got, &want, sizeof got);
    }
}
END_TEST

/* The vectors have no stencil: these figures follow from the fields' positions. */
START_TEST(w_tiling_has_the_hardware_pitch)
{
    struct tg_surface_desc request = { .tiling = TG_TILING_W, .width_px = 100, .height_px = 50 };
    struct tg_surface_state state = state_of(request, (struct tg_view){});
    ck_assert_uint_eq(state.dwords[0],
                      1U << 29 | 1 << 28 | 323 << 18 | 2 << 16 | 2 << 14 | 1 << 12 | 0x3f);
    ck_assert_uint_eq(state.dwords[1], 56 / 4);
    ck_assert_uint_eq(state.dwords[3], 256 - 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("surface state");
    TCase *tcase = test_case(suite, "state");
    tcase_add_test(tcase, every_row_matches);
    tcase_add_loop_test(tcase, image_input_is_checked, 0, COUNT(images));
    tcase_add_loop_test(tcase, buffer_input_is_checked, 0, COUNT(buffers));
    tcase_add_test(tcase, a_view_defaults_to_the_rest);
    tcase_add_test(tcase, w_tiling_has_the_hardware_pitch);
    return suite;
}
