/* Worked examples: frames that broke other implementations, defaults and limits. */
#include "common.h"

// clang-format off
#define F(name) .format = TG_FORMAT_##name
#define T(name) .tiling = TG_TILING_##name
#define G(name) .gen = TG_GEN_##name
#define D(name) .dim = TG_DIM_##name
#define U(name) .usage = TG_USAGE_##name
#define SIZE(width, height) .width_px = (width), .height_px = (height)
#define RGBA F(R8G8B8A8_UNORM)
#define FRAME RGBA, SIZE(1920, 1080)
#define SMALL RGBA, SIZE(32, 32)
#define BIT(n) (UINT64_C(1) << (n))

static const struct {
    struct tg_surface_desc desc;
    struct tg_point point;
    uint64_t offset_B;
} pixels[] = {
    { { FRAME, T(Y), .row_pitch_B = 7680 }, { 4, 0 }, 512 },
    { { FRAME, T(Y), .row_pitch_B = 7680 }, { 0, 1 }, 16 },
    { { FRAME, T(Y), .row_pitch_B = 7680 }, { 1919, 1079 }, 8355708 },
    { { FRAME, T(X) }, { 0, 1 }, 512 },
    { { FRAME, T(X) }, { 128, 0 }, 4096 },
    { { FRAME, T(X) }, { 0, 8 }, 61440 },
    { { FRAME, T(4) }, { 4, 0 }, 64 },
    { { FRAME, T(4) }, { 0, 4 }, 256 },
    { { FRAME, T(4) }, { 16, 0 }, 512 },
    { { FRAME, T(4) }, { 0, 8 }, 1024 },
    { { FRAME, T(64) }, { 0, 32 }, 16384 },
    { { FRAME, T(X), .swizzle = TG_SWIZZLE_9_10 }, { 0, 1 }, 576 },
    { { FRAME, T(X), .swizzle = TG_SWIZZLE_9_10 }, { 0, 2 }, 1088 },
    { { FRAME, T(X), .swizzle = TG_SWIZZLE_9_10 }, { 0, 3 }, 1536 },
    { { F(R32G32B32A32_FLOAT), SIZE(16384, 16384), T(Y) }, { 16383, 16383 }, 4294967280 },
    { { T(W), SIZE(100, 100) }, { 64, 64 }, 12288 },
    { { F(BC1_UNORM), SIZE(16, 16), T(LINEAR) }, { 7, 7 }, 40 },
    { { SMALL, G(NONE), .layers = 3, .row_pitch_B = 129, .slice_pitch_B = 5001 }, { 1, 1, 2 }, 10135 },
};

static const struct {
    struct tg_surface_desc desc;
    uint64_t row_pitch_B, slice_pitch_B, size_B, min_size_B;
} sizes[] = {
    { { FRAME, T(Y), .row_pitch_B = 7680 }, 7680, 8294400, 8355840, 8355840 },
    { { RGBA, SIZE(376, 2), T(LINEAR), .row_pitch_align_B = 256 }, 1536, 6144, 3072, 3040 },
    { { SMALL, T(Y), .row_pitch_align_B = 192 }, 384, 12288, 12288, 12288 },
    { { F(R32G32B32A32_FLOAT), SIZE(16384, 16384) }, 262144, BIT(32), BIT(32), BIT(32) },
    { { T(W), SIZE(100, 100) }, 256, 13312, 16384, 16384 },
    { { T(W), SIZE(100, 100), G(NONE), .row_pitch_B = 384 }, 384, 24576, 24576, 24576 },
    { { T(W), SIZE(64, 64), G(7), .layers = 2 }, 128, 12288, 16384, 16384 },
    { { SMALL, T(Y), .layers = 2, .slice_pitch_B = 4608 }, 128, 4608, 12288, 12288 },
    { { RGBA, D(1D), .width_px = 5, .layers = 2, .slice_pitch_B = 512 }, 512, 512, 1024, 532 },
    /* Without hardware, nothing is padded but tiles. */
    { { F(R8G8B8_UNORM), SIZE(5, 3), G(NONE) }, 15, 45, 45, 45 },
    { { F(R8G8B8_UNORM), SIZE(43, 33), G(NONE), T(Y) }, 256, 16384, 16384, 16384 },
    { { RGBA, SIZE(5, 3), G(NONE), D(3D), .depth_px = 7 }, 20, 60, 420, 420 },
    { { SMALL, G(NONE), .layers = 3, .row_pitch_B = 129, .slice_pitch_B = 5001 }, 129, 5001, 14130, 14129 },
    { { F(R8_UNORM), SIZE(UINT32_MAX, 1), G(NONE), T(X) }, BIT(32), BIT(35), BIT(35), BIT(35) },
};

static const struct {
    struct tg_surface_desc desc;
    enum tg_tiling tiling;
    enum tg_gen gen;
} defaults[] = {
    { { SMALL },                          TG_TILING_Y,      TG_GEN_9 },
    { { SMALL, G(7) },                    TG_TILING_Y,      TG_GEN_7 },
    { { SMALL, G(12_5) },                 TG_TILING_4,      TG_GEN_12_5 },
    { { SMALL, T(4) },                    TG_TILING_4,      TG_GEN_12_5 },
    { { SMALL, T(64) },                   TG_TILING_64,     TG_GEN_12_5 },
    { { SMALL, G(NONE) },                 TG_TILING_LINEAR, TG_GEN_NONE },
    { { SMALL, .row_pitch_B = 132 },      TG_TILING_LINEAR, TG_GEN_9 },
    { { RGBA, SIZE(9, 1), D(1D) },        TG_TILING_LINEAR, TG_GEN_9 },
    { { F(R8G8B8_UNORM), SIZE(9, 9) },    TG_TILING_LINEAR, TG_GEN_9 },
    { { SIZE(9, 9), U(STENCIL) },         TG_TILING_W,      TG_GEN_9 },
    { { SIZE(9, 9), U(STENCIL), G(12) },  TG_TILING_Y,      TG_GEN_12 },
};

/* Each limit comes with the last request that it allows. */
static const struct {
    enum tg_status status;
    struct tg_surface_desc desc;
} verdicts[] = {
    { TG_ERROR_ENUM,                  { SMALL, T(COUNT) } },
    { TG_ERROR_ENUM,                  { SMALL, .swizzle = TG_SWIZZLE_COUNT } },
    { TG_ERROR_SWIZZLE_BIT_17,        { SMALL, T(X), .swizzle = TG_SWIZZLE_9_17 } },
    { TG_ERROR_SWIZZLE_TILING,        { SMALL, T(4), .swizzle = TG_SWIZZLE_9 } },
    { TG_ERROR_FORMAT,                { SIZE(1, 1) } },
    { TG_ERROR_FORMAT_RAW,            { F(RAW), SIZE(1, 1), G(NONE) } },
    { TG_OK,                          { F(A8R8G8B8_UNORM), SIZE(1, 1), G(NONE), T(Y) } },
    { TG_ERROR_FORMAT_GEN,            { F(A8R8G8B8_UNORM), SIZE(1, 1) } },
    { TG_ERROR_FORMAT_GEN,            { F(ASTC_LDR_2D_4X4_FLT16), SIZE(1, 1), G(12_5) } },
    { TG_ERROR_FORMAT_STORAGE,        { F(B8G8R8X8_UNORM), SIZE(1, 1), U(STORAGE) } },
    { TG_ERROR_FORMAT_STENCIL,        { SMALL, U(STENCIL), G(12) } },
    { TG_ERROR_FORMAT_1D,             { F(BC1_UNORM), SIZE(4, 1), D(1D) } },
    { TG_ERROR_TILING_ELEMENT,        { SMALL, T(W), G(NONE) } },
    { TG_ERROR_TILING_ELEMENT,        { F(R8G8B8_UNORM), SIZE(1, 1), T(YS), G(NONE) } },
    { TG_ERROR_TILING_GEN,            { SIZE(1, 1), T(W), G(12) } },
    { TG_ERROR_TILING_DIM,            { SMALL, D(3D), T(YF) } },
    { TG_ERROR_TILING_USAGE,          { SIZE(1, 1), U(STENCIL), T(Y) } },
    { TG_ERROR_TILING_USAGE,          { F(R8_UINT), SIZE(1, 1), U(STORAGE), T(W) } },
    { TG_ERROR_TILING_FORMAT,         { F(R8G8B8_UNORM), SIZE(1, 1), T(Y) } },
    { TG_ERROR_TILING_FORMAT,         { F(YCRCB_NORMAL), SIZE(2, 1), T(64) } },
    { TG_ERROR_WIDTH_ZERO,            { RGBA } },
    { TG_ERROR_HEIGHT_1D,             { SMALL, D(1D) } },
    { TG_ERROR_DEPTH_NOT_3D,          { SMALL, .depth_px = 2 } },
    { TG_ERROR_LAYERS_3D,             { SMALL, D(3D), .layers = 2 } },
    { TG_ERROR_CUBE_NOT_SQUARE,       { FRAME, D(CUBE) } },
    { TG_ERROR_CUBE_FACES,            { SMALL, D(CUBE), .layers = 7 } },
    { TG_OK,                          { RGBA, SIZE(16384, 16384) } },
    { TG_ERROR_EXTENT_TOO_LARGE,      { RGBA, SIZE(16385, 1) } },
    { TG_ERROR_EXTENT_TOO_LARGE,      { RGBA, SIZE(1, 16385) } },
    { TG_OK,                          { RGBA, SIZE(2048, 2048), D(3D), .depth_px = 2048 } },
    { TG_ERROR_EXTENT_TOO_LARGE,      { RGBA, SIZE(2049, 1), D(3D) } },
    { TG_ERROR_EXTENT_TOO_LARGE,      { SMALL, D(3D), .depth_px = 2049 } },
    { TG_OK,                          { SMALL, .layers = 2048 } },
    { TG_ERROR_TOO_MANY_LAYERS,       { SMALL, .layers = 2049 } },
    { TG_OK,                          { SMALL, .levels = 6 } },
    { TG_ERROR_TOO_MANY_LEVELS,       { SMALL, .levels = 7 } },
    { TG_OK,                          { SMALL, G(NONE), .levels = 7 } },
    { TG_OK,                          { RGBA, SIZE(1 << 20, 1), G(NONE), .levels = 16 } },
    { TG_ERROR_TOO_MANY_LEVELS,       { RGBA, SIZE(1 << 20, 1), G(NONE), .levels = 17 } },
    { TG_OK,                          { RGBA, SIZE(16384, 16384), G(8), .layers = 2 } },
    { TG_ERROR_SURFACE_TOO_LARGE,     { RGBA, SIZE(16384, 16384), G(8), .layers = 3 } },
    { TG_OK,                          { RGBA, SIZE(16384, 16384), .layers = 256 } },
    { TG_ERROR_SURFACE_TOO_LARGE,     { RGBA, SIZE(16384, 16384), .layers = 257 } },
    { TG_OK,                          { SMALL, G(11), .row_pitch_B = BIT(18), .slice_pitch_B = BIT(34), .layers = 1024 } },
    { TG_ERROR_SURFACE_TOO_LARGE,     { SMALL, G(11), .row_pitch_B = BIT(18), .slice_pitch_B = BIT(34), .layers = 1025 } },
    { TG_OK,                          { SMALL, G(NONE), .row_pitch_B = BIT(57) } },
    { TG_ERROR_OVERFLOW,              { SMALL, G(NONE), .row_pitch_B = BIT(57) + 1 } },
    { TG_ERROR_OVERFLOW,              { SMALL, G(NONE), .row_pitch_B = UINT64_MAX } },
    { TG_ERROR_OVERFLOW,              { SMALL, G(NONE), .layers = 17, .slice_pitch_B = BIT(60) } },
    { TG_ERROR_OVERFLOW,              { RGBA, SIZE(UINT32_MAX, UINT32_MAX), G(NONE) } },
    { TG_OK,                          { SMALL, T(LINEAR), .row_pitch_B = 129 } },
    { TG_ERROR_PITCH_TOO_SMALL,       { SMALL, T(LINEAR), .row_pitch_B = 127 } },
    { TG_ERROR_PITCH_TOO_SMALL,       { SIZE(128, 1), T(W), .row_pitch_B = 128 } },
    { TG_ERROR_PITCH_ALIGNMENT,       { SMALL, T(LINEAR), U(STORAGE), .row_pitch_B = 129 } },
    { TG_ERROR_PITCH_ALIGNMENT,       { SMALL, T(X), G(NONE), .row_pitch_B = 640 } },
    { TG_ERROR_PITCH_ALIGNMENT,       { SMALL, .row_pitch_B = 128, .row_pitch_align_B = 256 } },
    { TG_OK,                          { SMALL, .row_pitch_B = BIT(18) } },
    { TG_ERROR_PITCH_TOO_LARGE,       { SMALL, .row_pitch_B = BIT(18) + 128 } },
    { TG_OK,                          { SIZE(1, 1), T(W), .row_pitch_B = BIT(17) } },
    { TG_ERROR_PITCH_TOO_LARGE,       { SIZE(1, 1), T(W), .row_pitch_B = BIT(17) + 128 } },
    { TG_ERROR_SLICE_PITCH_TOO_SMALL, { SMALL, G(NONE), .slice_pitch_B = 4095 } },
    { TG_ERROR_SLICE_PITCH_ALIGNMENT, { SMALL, .slice_pitch_B = 128 * 33 } },
    { TG_ERROR_SLICE_PITCH_ALIGNMENT, { SMALL, T(Y), G(NONE), .slice_pitch_B = 128 * 36 } },
    { TG_OK,                          { SMALL, .slice_pitch_B = 128 * 131068 } },
    { TG_ERROR_SLICE_PITCH_TOO_LARGE, { SMALL, .slice_pitch_B = 128 * 131072 } },
    { TG_OK,                          { SMALL, G(7), .slice_pitch_B = 4096 } },
    { TG_ERROR_SLICE_PITCH_FIXED,     { SMALL, G(7), .slice_pitch_B = 8192 } },
    { TG_ERROR_SLICE_PITCH_FIXED,     { SMALL, G(8), D(3D), .slice_pitch_B = 8192 } },
    { TG_ERROR_BASE_ALIGNMENT,        { SMALL, .base_align_B = 48 } },
};
// clang-format on

static struct tg_surface laid_out(struct tg_surface_desc desc)
{
    struct tg_surface surface;
    ck_assert_int_eq(tg_surface_init(&surface, &desc), TG_OK);
    return surface;
}

START_TEST(pixels_are_in_place)
{
    struct tg_surface surface = laid_out(pixels[_i].desc);
    uint64_t offset_B;
    ck_assert_int_eq(tg_surface_offset_B(&surface, pixels[_i].point, &offset_B), TG_OK);
    ck_assert_uint_eq(offset_B, pixels[_i].offset_B);
}
END_TEST

START_TEST(pitches_and_sizes_are_right)
{
    struct tg_surface surface = laid_out(sizes[_i].desc);
    ck_assert_uint_eq(surface.row_pitch_B, sizes[_i].row_pitch_B);
    ck_assert_uint_eq(surface.slice_pitch_B, sizes[_i].slice_pitch_B);
    ck_assert_uint_eq(surface.size_B, sizes[_i].size_B);
    ck_assert_uint_eq(surface.min_size_B, sizes[_i].min_size_B);
}
END_TEST

START_TEST(tiling_and_generation_are_chosen)
{
    struct tg_surface surface = laid_out(defaults[_i].desc);
    ck_assert_int_eq(surface.tiling, defaults[_i].tiling);
    ck_assert_int_eq(surface.gen, defaults[_i].gen);
}
END_TEST

START_TEST(other_defaults_are_filled_in)
{
    struct tg_surface stencil = laid_out((struct tg_surface_desc){ T(W), .width_px = 3 });
    ck_assert(stencil.format == TG_FORMAT_R8_UINT && stencil.usage == TG_USAGE_STENCIL);
    ck_assert(stencil.levels == 1 && stencil.level[0].height_px == 1 &&
              stencil.level[0].slices == 1);
    ck_assert_uint_eq(laid_out((struct tg_surface_desc){ SMALL, D(CUBE) }).level[0].slices, 6);
    ck_assert_uint_eq(laid_out((struct tg_surface_desc){ SMALL, .base_align_B = 64 }).base_align_B,
                      4096);
    ck_assert_uint_eq(
        laid_out((struct tg_surface_desc){ SMALL, .base_align_B = 8192 }).base_align_B, 8192);
}
END_TEST

START_TEST(requests_get_their_verdict)
{
    struct tg_surface surface;
    ck_assert_int_eq(tg_surface_init(&surface, &verdicts[_i].desc), verdicts[_i].status);
}
END_TEST

START_TEST(bad_positions_are_refused)
{
    struct tg_surface surface =
        laid_out((struct tg_surface_desc){ SMALL, D(3D), .depth_px = 4, .levels = 2 });
    const struct tg_point outside[] = { { 16, 0, 0, 1 }, { 0, 16, 0, 1 }, { 0, 0, 2, 1 } };
    uint64_t offset_B = 7;
    struct tg_origin origin;
    for (size_t i = 0; i < COUNT(outside); i++)
        ck_assert_int_eq(tg_surface_offset_B(&surface, outside[i], &offset_B),
                         TG_ERROR_POINT_OUTSIDE);
    ck_assert_int_eq(tg_surface_origin(&surface, 1, 2, &origin), TG_ERROR_POINT_OUTSIDE);
    ck_assert_int_eq(tg_surface_origin(&surface, 2, 0, &origin), TG_ERROR_LEVEL);
    ck_assert_int_eq(tg_surface_origin(nullptr, 0, 0, &origin), TG_ERROR_NULL);
    ck_assert_int_eq(tg_surface_offset_B(&surface, outside[0], nullptr), TG_ERROR_NULL);
    ck_assert_int_eq(tg_surface_init(&surface, nullptr), TG_ERROR_NULL);

    surface = laid_out((struct tg_surface_desc){ SMALL, D(3D), T(YS) });
    ck_assert_int_eq(tg_surface_offset_B(&surface, (struct tg_point){}, &offset_B),
                     TG_ERROR_TILE_ORDER_UNKNOWN);
    ck_assert_uint_eq(offset_B, 7);
}
END_TEST

START_TEST(names_go_both_ways)
{
    enum tg_gen gen;
    enum tg_usage usage;
    for (size_t i = 0; i < COUNT(hardware_gens); i++) {
        ck_assert_int_eq(tg_gen_from_name(tg_gen_name(hardware_gens[i]), &gen), TG_OK);
        ck_assert_int_eq(gen, hardware_gens[i]);
    }
    ck_assert_str_eq(tg_gen_name(TG_GEN_7_5), "7.5");
    ck_assert_str_eq(tg_dim_name(TG_DIM_CUBE), "cube");
    ck_assert_str_eq(tg_usage_name(TG_USAGE_STORAGE), "storage");
    ck_assert(tg_gen_from_name("None", &gen) == TG_OK && gen == TG_GEN_NONE);
    ck_assert(tg_usage_from_name("STENCIL", &usage) == TG_OK && usage == TG_USAGE_STENCIL);
    ck_assert(tg_gen_from_name("10", &gen) == TG_ERROR_ENUM && gen == TG_GEN_NONE);
    ck_assert_int_eq(tg_gen_from_name(nullptr, &gen), TG_ERROR_NULL);
}
END_TEST

START_TEST(every_status_has_its_own_sentence)
{
    for (enum tg_status a = TG_ERROR_FORMAT; a <= TG_ERROR_BUFFER_SIZE; a++)
        for (enum tg_status b = a + 1; b <= TG_ERROR_BUFFER_SIZE + 1; b++)
            ck_assert_str_ne(tg_status_string(a), tg_status_string(b));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("layout");
    TCase *tcase = test_case(suite, "examples");
    tcase_add_loop_test(tcase, pixels_are_in_place, 0, COUNT(pixels));
    tcase_add_loop_test(tcase, pitches_and_sizes_are_right, 0, COUNT(sizes));
    tcase_add_loop_test(tcase, tiling_and_generation_are_chosen, 0, COUNT(defaults));
    tcase_add_test(tcase, other_defaults_are_filled_in);
    tcase_add_loop_test(tcase, requests_get_their_verdict, 0, COUNT(verdicts));
    tcase_add_test(tcase, bad_positions_are_refused);
    tcase_add_test(tcase, names_go_both_ways);
    tcase_add_test(tcase, every_status_has_its_own_sentence);
    return suite;
}
