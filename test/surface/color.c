/* Packing and unpacking, against arithmetic in wider types and libm. */
#include <math.h>

#include "common.h"

static uint64_t pack(enum tg_format format, union tg_color color)
{
    uint64_t element = 0;
    REQUIRE(tg_format_pack(format, &color, &element) == TG_OK, "cannot pack");
    return element;
}

static union tg_color unpack(enum tg_format format, uint64_t element)
{
    union tg_color color;
    REQUIRE(tg_format_unpack(format, &element, &color) == TG_OK, "cannot unpack");
    return color;
}

static uint64_t pack_red(enum tg_format format, float red)
{
    return pack(format, (union tg_color){ .f = { red } });
}

static const struct {
    enum tg_format format;
    union tg_color color;
    uint64_t element;
} examples[] = {
    { TG_FORMAT_R8_UNORM, { .f = { 0.5F } }, 128 },
    { TG_FORMAT_R8_SNORM, { .f = { 0.5F } }, 64 },
    { TG_FORMAT_R8G8B8A8_UNORM, { .f = { -1, 2, NAN, INFINITY } }, 0xff00ff00 },
    { TG_FORMAT_R8G8B8A8_SNORM, { .f = { -INFINITY, 2, NAN, -0.0F } }, 0x00007f81 },
    { TG_FORMAT_R8G8B8A8_UNORM_SRGB, { .f = { 0.5F, NAN, 9, 0.5F } }, 0x80ff00bc },
    { TG_FORMAT_R8G8B8A8_UINT, { .u = { 1, 255, 256, UINT32_MAX } }, 0xffffff01 },
    { TG_FORMAT_R8G8B8A8_SINT, { .i = { -1, -129, 128, INT32_MIN } }, 0x807f80ff },
    { TG_FORMAT_R32G32_SINT, { .i = { INT32_MIN, INT32_MAX } }, 0x7fffffff80000000 },
    { TG_FORMAT_R32G32_UNORM, { .f = { 1, 0.5F } }, 0x80000000ffffffff },
    { TG_FORMAT_B8G8R8X8_UNORM, { .f = { 1, 0, 0, 1 } }, 0x00ff0000 },
    { TG_FORMAT_B5G6R5_UNORM, { .f = { 1, 0.5F, 0 } }, 0xfc00 },
    { TG_FORMAT_B5G5R5A1_UNORM, { .f = { 0, 0, 1, 0.5F } }, 0x001f },
    { TG_FORMAT_A2B10G10R10_UNORM, { .f = { 1, 0, 0, 1 } }, 0xffc00003 },
    { TG_FORMAT_L8_UNORM, { .f = { 1, 0, 0, 0 } }, 0xff },
    { TG_FORMAT_A8_UNORM, { .f = { 0, 0, 0, 1 } }, 0xff },
    { TG_FORMAT_R16G16B16A16_FLOAT, { .f = { 1, 65519.99F, 65520, -1e30F } }, 0xfc007c007bff3c00 },
    { TG_FORMAT_R16G16_FLOAT, { .f = { 1e-40F, -0.0F } }, 0x80000000 },
};

START_TEST(examples_pack)
{
    ck_assert_uint_eq(pack(examples[_i].format, examples[_i].color), examples[_i].element);
}
END_TEST

START_TEST(missing_channels_are_filled_in)
{
    static const struct {
        enum tg_format format;
        union tg_color color;
    } all_ones[] = {
        { TG_FORMAT_R8_UNORM, { .f = { 1, 0, 0, 1 } } },
        { TG_FORMAT_R8_UINT, { .u = { 255, 0, 0, 1 } } },
        { TG_FORMAT_R8A8_SINT, { .i = { -1, 0, 0, -1 } } },
        { TG_FORMAT_A8_UINT, { .u = { 0, 0, 0, 255 } } },
        { TG_FORMAT_L8_UINT, { .u = { 255, 255, 255, 1 } } },
        { TG_FORMAT_I8_UINT, { .u = { 255, 255, 255, 255 } } },
        { TG_FORMAT_R24_UNORM_X8_TYPELESS, { .f = { 1, 0, 0, 1 } } },
    };
    for (size_t i = 0; i < COUNT(all_ones); i++) {
        union tg_color got = unpack(all_ones[i].format, UINT64_MAX);
        ck_assert_mem_eq(got.bytes, all_ones[i].color.bytes, sizeof got);
    }
}
END_TEST

static const struct norm {
    enum tg_format format;
    uint32_t max;
    bool is_signed;
} norms[] = {
    { TG_FORMAT_R3G3B2_UNORM, 7 },
    { TG_FORMAT_R8_UNORM, 0xff },
    { TG_FORMAT_R10X6_UNORM, 0x3ff },
    { TG_FORMAT_R16_UNORM, 0xffff },
    { TG_FORMAT_R24_UNORM_X8_TYPELESS, 0xffffff },
    { TG_FORMAT_R32_UNORM, 0xffffffff },
    { TG_FORMAT_R8_SNORM, 0x7f, true },
    { TG_FORMAT_R16_SNORM, 0x7fff, true },
    { TG_FORMAT_R32_SNORM, 0x7fffffff, true },
};

/* A long double holds a float times 32 bits exactly, on x86 and on AArch64. */
static void check_norm_code(const struct norm *norm, uint32_t code)
{
    uint64_t mask = norm->is_signed ? 2 * (uint64_t)norm->max + 1 : norm->max;
    float value = unpack(norm->format, code).f[0];
    long double error = fabsl((long double)value * norm->max - code);
    for (int side = -1; side <= 2; side += 3)
        REQUIRE(error <= fabsl((long double)nextafterf(value, (float)side) * norm->max - code),
                "%u of %u is not the nearest float", code, norm->max);
    if (norm->is_signed)
        REQUIRE(unpack(norm->format, -code & mask).f[0] == -value, "-%u of %u", code, norm->max);

    /* Rounding goes wrong, if at all, half way between two codes. */
    float tie = (float)((code - 0.5) / norm->max);
    float near[] = { nextafterf(tie, 0), tie, nextafterf(tie, 1) };
    for (size_t i = 0; code && i < COUNT(near); i++) {
        uint64_t want = (uint64_t)rintl((long double)near[i] * norm->max);
        REQUIRE(pack_red(norm->format, near[i]) == want, "%a to %u", near[i], norm->max);
        REQUIRE(pack_red(norm->format, -near[i]) == (norm->is_signed ? -want & mask : 0),
                "-%a to %u", near[i], norm->max);
    }
}

START_TEST(norms_round_correctly)
{
    const struct norm *norm = &norms[_i];
    uint64_t seed = _i;
    for (uint32_t i = 0; i <= norm->max && i < 40000; i++) {
        check_norm_code(norm, i);
        check_norm_code(norm, norm->max - i);
        check_norm_code(norm, test_between(&seed, 0, norm->max) >> i % 24);
    }
    if (norm->is_signed)
        ck_assert(unpack(norm->format, norm->max + UINT64_C(1)).f[0] == -1);
}
END_TEST

static float half_value(uint32_t code)
{
    int exponent = (int)(code >> 10);
    return exponent ? ldexpf((float)(1024 + code % 1024), exponent - 25) : ldexpf((float)code, -24);
}

START_TEST(every_half_and_every_tie_is_right)
{
    const enum tg_format half = TG_FORMAT_R16_FLOAT;
    for (uint32_t code = 0; code < 0x7c00; code++) {
        float value = half_value(code);
        float tie = (value + half_value(code + 1)) / 2;
        REQUIRE(unpack(half, code).f[0] == value && unpack(half, code | 0x8000).f[0] == -value,
                "%#x is not %a", code, value);
        REQUIRE(pack_red(half, value) == code && pack_red(half, -value) == (code | 0x8000),
                "%a is not %#x", value, code);
        REQUIRE(pack_red(half, nextafterf(tie, 0)) == code &&
                    pack_red(half, tie) == code + code % 2 &&
                    pack_red(half, nextafterf(tie, INFINITY)) == code + 1,
                "the tie above %#x", code);
    }
    ck_assert(unpack(half, 0xfc00).f[0] == -INFINITY);
    ck_assert(isnan(unpack(half, 0x7c01).f[0]));
    ck_assert_uint_gt(pack(half, (union tg_color){ .u = { 0x7f800001 } }), 0x7c00);
}
END_TEST

static long double srgb_to_linear(long double code)
{
    long double encoded = code / 255;
    return encoded <= 0.04045L ? encoded / 12.92L : powl((encoded + 0.055L) / 1.055L, 2.4L);
}

START_TEST(every_srgb_code_and_boundary_is_right)
{
    const enum tg_format srgb = TG_FORMAT_R8G8B8_UNORM_SRGB;
    for (uint32_t code = 0; code < 256; code++)
        ck_assert_msg(unpack(srgb, code).f[0] == (float)srgb_to_linear(code), "code %u", code);
    for (uint32_t code = 1; code < 256; code++) {
        long double boundary = srgb_to_linear(code - 0.5L);
        float above = (float)boundary;
        if (above < boundary)
            above = nextafterf(above, 1);
        ck_assert_uint_eq(pack_red(srgb, above), code);
        ck_assert_uint_eq(pack_red(srgb, nextafterf(above, 0)), code - 1);
    }
}
END_TEST

/* The element ends at a guard page. */
START_TEST(every_format_survives_a_round_trip)
{
    uint64_t seed = 1;
    uint8_t *page = test_guarded_alloc(16, true);
    for (enum tg_format format = TG_FORMAT_NONE + 1; format < TG_FORMAT_COUNT; format++) {
        const struct tg_format_info *info = tg_format_info(format);
        uint8_t *element = page + 16 - info->element_B;
        for (int i = 0; i < 200 && format != TG_FORMAT_RAW; i++) {
            union tg_color color;
            uint8_t want[16];
            test_scramble(&seed, &color, sizeof color);
            REQUIRE(tg_format_pack(format, &color, want) == TG_OK, "%s", info->name);
            memcpy(element, want, info->element_B);
            tg_format_unpack(format, element, &color);
            test_scramble(&seed, element, info->element_B);
            tg_format_pack(format, &color, element);
            bool outgrows_float = info->channels[0].bits == 32 && info->type <= TG_TYPE_SNORM;
            REQUIRE(outgrows_float || memcmp(element, want, info->element_B) == 0, "%s",
                    info->name);
        }
    }
    test_guarded_free(page, 16);
}
END_TEST

START_TEST(blocks_pass_through_and_bad_input_is_refused)
{
    union tg_color color = { .u = { 1, 2, 3, 4 } };
    ck_assert_uint_eq(pack(TG_FORMAT_BC1_UNORM, color), 0x200000001);
    ck_assert_uint_eq(unpack(TG_FORMAT_YCRCB_NORMAL, 0x123456).u[0], 0x3456);

    uint32_t element = 7;
    ck_assert_int_eq(tg_format_pack(TG_FORMAT_NONE, &color, &element), TG_ERROR_FORMAT);
    ck_assert_int_eq(tg_format_pack(TG_FORMAT_RAW, &color, &element), TG_ERROR_FORMAT_RAW);
    ck_assert_int_eq(tg_format_pack(TG_FORMAT_R8_UINT, nullptr, &element), TG_ERROR_NULL);
    ck_assert_int_eq(tg_format_unpack(TG_FORMAT_COUNT, &element, &color), TG_ERROR_FORMAT);
    ck_assert_int_eq(tg_format_unpack(TG_FORMAT_R8_UINT, &element, nullptr), TG_ERROR_NULL);
    ck_assert(element == 7 && color.u[0] == 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("colours");
    TCase *tcase = test_case(suite, "pack");
    tcase_add_loop_test(tcase, examples_pack, 0, COUNT(examples));
    tcase_add_test(tcase, missing_channels_are_filled_in);
    tcase_add_loop_test(tcase, norms_round_correctly, 0, COUNT(norms));
    tcase_add_test(tcase, every_half_and_every_tie_is_right);
    tcase_add_test(tcase, every_srgb_code_and_boundary_is_right);
    tcase_add_test(tcase, every_format_survives_a_round_trip);
    tcase_add_test(tcase, blocks_pass_through_and_bad_input_is_refused);
    return suite;
}
