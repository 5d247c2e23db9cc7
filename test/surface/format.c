/* The format table against Mesa's ISL, OpenCL's headers and libdrm's. */
#include <ctype.h>
#include <stdio.h>

#ifdef HAVE_OPENCL_HEADERS
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#endif
#ifdef HAVE_DRM_HEADERS
#include <drm_fourcc.h>
#endif

#include "common.h"

static void check_channels(const struct test_vectors *row, const struct tg_format_info *info)
{
    static const char *const types[] = { "void", "unorm", "snorm", "uint", "sint", "sfloat" };
    const char *want = test_text(row, "channels");
    for (uint32_t i = 0; i < info->channel_count; i++) {
        struct tg_channel channel = info->channels[i];
        char got[32];
        /* The vectors give padding the name of a colour. */
        int length = snprintf(got, sizeof got, "%c:%s:%d:%d",
                              channel.name == TG_CHANNEL_X ? want[0] : "rgbali"[channel.name],
                              types[channel.type], channel.start_bit, channel.bits);
        ck_assert_msg(strncmp(got, want, length) == 0, "%s: %s", test_where(row), got);
        want += length + (want[length] == ',');
    }
    ck_assert_str_eq(want, info->channel_count ? "" : "-");
}

static void check_support(const struct test_vectors *row, enum tg_format format)
{
    static const char *const columns[] = { "sampling_from", "filtering_from", "typed_write_from",
                                           "typed_read_from" };
    uint64_t dropped_in = test_number(row, "dropped_in");
    for (enum tg_access access = 0; access < TG_ACCESS_COUNT; access++) {
        uint64_t from = test_number(row, columns[access]);
        for (size_t i = 0; i < COUNT(hardware_gens); i++) {
            enum tg_gen gen = hardware_gens[i];
            bool want = from && gen >= from && (!dropped_in || gen < dropped_in);
            ck_assert_msg(tg_format_supports(format, gen, access) == want, "%s: %s on %d",
                          test_where(row), columns[access], gen);
        }
        ck_assert(tg_format_supports(format, TG_GEN_NONE, access));
        ck_assert(tg_format_supports(format, TG_GEN_DEFAULT, access) ==
                  tg_format_supports(format, TG_GEN_9, access));
    }
}

START_TEST(every_row_matches)
{
    static const char *const spaces[] = { "-", "linear", "srgb", "yuv" };
    int rows = 0;
    for (struct test_vectors *row = test_vectors_open("formats.tsv"); test_vectors_next(row);
         rows++) {
        const struct tg_format_info *info = tg_format_info(vector_format(row));
        ck_assert_str_eq(info->name, test_text(row, "format"));
        expect_column(row, "hw_number", info->hw_number);
        expect_column(row, "bpb", info->element_B * 8);
        expect_column(row, "bw", info->block_width_px);
        expect_column(row, "bh", info->block_height_px);
        ck_assert_str_eq(spaces[info->color_space], test_text(row, "colorspace"));
        check_channels(row, info);
        check_support(row, vector_format(row));
        if (strcmp(test_text(row, "drm_fourcc"), "-") != 0)
            ck_assert_pstr_eq(info->drm_name, test_text(row, "drm_fourcc"));
    }
    ck_assert_int_eq(rows, 95);
}
END_TEST

static char letter(struct tg_channel channel)
{
    return "RGBALIX"[channel.name];
}

/* This ties the rows that the vectors lack to their names. */
START_TEST(names_spell_the_channels)
{
    static const char *const types[] = { "", "_UNORM", "_SNORM", "_UINT", "_SINT", "_FLOAT" };
    for (enum tg_format format = TG_FORMAT_NONE + 1; format < TG_FORMAT_COUNT; format++) {
        const struct tg_format_info *info = tg_format_info(format);
        if (!info->channel_count || strstr(info->name, "TYPELESS"))
            continue;
        char name[64];
        int length = 0;
        uint32_t bits = 0;
        for (uint32_t i = 0; i < info->channel_count; i++) {
            ck_assert_uint_eq(info->channels[i].start_bit, bits);
            bits += info->channels[i].bits;
            length +=
                sprintf(name + length, "%c%d", letter(info->channels[i]), info->channels[i].bits);
        }
        sprintf(name + length, "%s%s", types[info->type],
                info->color_space == TG_COLOR_SPACE_SRGB ? "_SRGB" : "");
        ck_assert_str_eq(info->name, name);
        ck_assert_uint_eq(bits, info->element_B * 8);
    }
}
END_TEST

static void expect_found(enum tg_status status, enum tg_format *found, enum tg_format want)
{
    ck_assert_int_eq(status, TG_OK);
    ck_assert_int_eq(*found, want);
    *found = TG_FORMAT_NONE;
}

START_TEST(every_key_finds_its_own_row)
{
    for (enum tg_format format = TG_FORMAT_NONE + 1; format < TG_FORMAT_COUNT; format++) {
        const struct tg_format_info *info = tg_format_info(format);
        char lower[64] = "";
        for (size_t i = 0; info->name[i]; i++)
            lower[i] = (char)tolower(info->name[i]);
        enum tg_format found;
        expect_found(tg_format_from_name(lower, &found), &found, format);
        if (info->drm_name) {
            expect_found(tg_format_from_name(info->drm_name, &found), &found, format);
            expect_found(tg_format_from_fourcc(info->drm_fourcc, &found), &found, format);
        }
        if (info->opencl_order)
            expect_found(tg_format_from_opencl(info->opencl_order, info->opencl_type, &found),
                         &found, format);
        if (info->hw_number == TG_NO_HW_NUMBER)
            for (enum tg_access access = 0; access < TG_ACCESS_COUNT; access++)
                ck_assert(!tg_format_supports(format, TG_GEN_12_5, access));
    }
}
END_TEST

START_TEST(unknown_keys_find_nothing)
{
    enum tg_format format = TG_FORMAT_RAW;
    ck_assert_int_eq(tg_format_from_name("", &format), TG_ERROR_FORMAT);
    ck_assert_int_eq(tg_format_from_name("R8G8B8A8", &format), TG_ERROR_FORMAT);
    ck_assert_int_eq(tg_format_from_name(nullptr, &format), TG_ERROR_NULL);
    ck_assert_int_eq(tg_format_from_name("RAW", nullptr), TG_ERROR_NULL);
    ck_assert_int_eq(tg_format_from_fourcc(0, &format), TG_ERROR_FORMAT);
    ck_assert_int_eq(tg_format_from_opencl(0, 0, &format), TG_ERROR_FORMAT);
    ck_assert_int_eq(format, TG_FORMAT_RAW);
    ck_assert_ptr_null(tg_format_info(TG_FORMAT_NONE));
    ck_assert_ptr_null(tg_format_info(TG_FORMAT_COUNT));
    ck_assert(!tg_format_supports(TG_FORMAT_COUNT, TG_GEN_NONE, TG_ACCESS_SAMPLE));
    ck_assert(!tg_format_supports(TG_FORMAT_R8_UNORM, TG_GEN_9, TG_ACCESS_COUNT));
}
END_TEST

#ifdef HAVE_OPENCL_HEADERS
/* Groups of types, by the orders that the specification lets them go with. */
enum {
    UNORM8 = 1,
    OTHER8 = 2,
    INTEGER8 = 4,
    DEPTH = 8,
    OTHER16 = 16,
    INTEGER = 32,
    PACKED = 64,
    PACKED_ALPHA = 128,
    BYTES = UNORM8 | OTHER8 | INTEGER8,
    REAL = UNORM8 | OTHER8 | DEPTH | OTHER16,
    PLAIN = BYTES | REAL | INTEGER
};

#define NAMED(constant) #constant, constant
static const struct opencl_type {
    const char *name;
    uint32_t value;
    unsigned group;
    enum tg_channel_type type;
    int bits;
    enum tg_format packed;
} opencl_types[] = {
    { NAMED(CL_UNORM_INT8), UNORM8, TG_TYPE_UNORM, 8 },
    { NAMED(CL_SNORM_INT8), OTHER8, TG_TYPE_SNORM, 8 },
    { NAMED(CL_UNSIGNED_INT8), INTEGER8, TG_TYPE_UINT, 8 },
    { NAMED(CL_SIGNED_INT8), INTEGER8, TG_TYPE_SINT, 8 },
    { NAMED(CL_UNORM_INT16), DEPTH, TG_TYPE_UNORM, 16 },
    { NAMED(CL_SNORM_INT16), OTHER16, TG_TYPE_SNORM, 16 },
    { NAMED(CL_UNSIGNED_INT16), INTEGER, TG_TYPE_UINT, 16 },
    { NAMED(CL_SIGNED_INT16), INTEGER, TG_TYPE_SINT, 16 },
    { NAMED(CL_HALF_FLOAT), OTHER16, TG_TYPE_FLOAT, 16 },
    { NAMED(CL_UNSIGNED_INT32), INTEGER, TG_TYPE_UINT, 32 },
    { NAMED(CL_SIGNED_INT32), INTEGER, TG_TYPE_SINT, 32 },
    { NAMED(CL_FLOAT), DEPTH, TG_TYPE_FLOAT, 32 },
    { NAMED(CL_UNORM_SHORT_565), PACKED, .packed = TG_FORMAT_B5G6R5_UNORM },
    { NAMED(CL_UNORM_SHORT_555), PACKED, .packed = TG_FORMAT_B5G5R5X1_UNORM },
    { NAMED(CL_UNORM_INT_101010), PACKED, .packed = TG_FORMAT_B10G10R10X2_UNORM },
    { NAMED(CL_UNORM_INT_101010_2), PACKED_ALPHA, .packed = TG_FORMAT_A2B10G10R10_UNORM },
};

static const struct opencl_order {
    const char *name;
    uint32_t value;
    unsigned groups;
    const char *channels;
} opencl_orders[] = {
    { NAMED(CL_R), PLAIN, "R" },         { NAMED(CL_Rx), PLAIN, "R" },
    { NAMED(CL_A), PLAIN, "A" },         { NAMED(CL_DEPTH), DEPTH, "R" },
    { NAMED(CL_LUMINANCE), REAL, "L" },  { NAMED(CL_INTENSITY), REAL, "I" },
    { NAMED(CL_RG), PLAIN, "RG" },       { NAMED(CL_RGx), PLAIN, "RG" },
    { NAMED(CL_RA), PLAIN, "RA" },       { NAMED(CL_RGB), PACKED, "" },
    { NAMED(CL_RGBx), PACKED, "" },      { NAMED(CL_RGBA), PLAIN | PACKED_ALPHA, "RGBA" },
    { NAMED(CL_BGRA), BYTES, "BGRA" },   { NAMED(CL_ARGB), BYTES, "ARGB" },
    { NAMED(CL_ABGR), BYTES, "ABGR" },   { NAMED(CL_sRGB), UNORM8, "RGB" },
    { NAMED(CL_sRGBx), UNORM8, "RGBX" }, { NAMED(CL_sRGBA), UNORM8, "RGBA" },
    { NAMED(CL_sBGRA), UNORM8, "BGRA" },
};

static void check_pair(const struct opencl_order *order, const struct opencl_type *type)
{
    enum tg_format format;
    bool found = tg_format_from_opencl(order->value, type->value, &format) == TG_OK;
    ck_assert_msg(found == !!(order->groups & type->group), "%s/%s", order->name, type->name);
    if (found && type->packed) {
        ck_assert_int_eq(format, type->packed);
    } else if (found) {
        const struct tg_format_info *info = tg_format_info(format);
        ck_assert_int_eq(info->type, type->type);
        ck_assert_uint_eq(info->channel_count, strlen(order->channels));
        ck_assert((info->color_space == TG_COLOR_SPACE_SRGB) ==
                  (strstr(order->name, "CL_s") != nullptr));
        for (uint32_t i = 0; i < info->channel_count; i++)
            ck_assert(letter(info->channels[i]) == order->channels[i] &&
                      info->channels[i].bits == type->bits);
    }
}

START_TEST(exactly_the_valid_opencl_pairs_exist)
{
    for (size_t order = 0; order < COUNT(opencl_orders); order++)
        for (size_t type = 0; type < COUNT(opencl_types); type++)
            check_pair(&opencl_orders[order], &opencl_types[type]);
}
END_TEST

START_TEST(opencl_pairs_match_the_vectors)
{
    int pairs = 0;
    for (struct test_vectors *row = test_vectors_open("formats.tsv"); test_vectors_next(row);) {
        if (strcmp(test_text(row, "opencl"), "-") == 0)
            continue;
        const struct tg_format_info *info = tg_format_info(vector_format(row));
        char pair[64] = "";
        for (size_t order = 0; order < COUNT(opencl_orders); order++)
            for (size_t type = 0; type < COUNT(opencl_types); type++)
                if (opencl_orders[order].value == info->opencl_order &&
                    opencl_types[type].value == info->opencl_type)
                    snprintf(pair, sizeof pair, "%s/%s", opencl_orders[order].name,
                             opencl_types[type].name);
        ck_assert_str_eq(pair, test_text(row, "opencl"));
        pairs++;
    }
    ck_assert_int_eq(pairs, 27);
}
END_TEST
#endif

#ifdef HAVE_DRM_HEADERS
#define DRM(name) { #name, DRM_FORMAT_##name }
#define FOUR_ORDERS(extra, before, after) \
    DRM(extra##RGB##before), DRM(extra##BGR##before), DRM(RGB##extra##after), DRM(BGR##extra##after)
#define EIGHT_ORDERS(before, after) FOUR_ORDERS(A, before, after), FOUR_ORDERS(X, before, after)

static const struct {
    const char *name;
    uint32_t fourcc;
} drm_formats[] = {
    // clang-format off
    DRM(R8), DRM(R10), DRM(R12), DRM(R16), DRM(RG88), DRM(GR88), DRM(RG1616), DRM(GR1616),
    DRM(RGB332), DRM(BGR233), DRM(RGB565), DRM(BGR565), DRM(RGB888), DRM(BGR888),
    EIGHT_ORDERS(4444, 4444), EIGHT_ORDERS(1555, 5551),
    EIGHT_ORDERS(8888, 8888), EIGHT_ORDERS(2101010, 1010102),
    DRM(ARGB16161616), DRM(ABGR16161616), DRM(XRGB16161616), DRM(XBGR16161616),
    DRM(ARGB16161616F), DRM(ABGR16161616F), DRM(XRGB16161616F), DRM(XBGR16161616F),
    // clang-format on
};

START_TEST(fourccs_match_libdrm)
{
    for (size_t i = 0; i < COUNT(drm_formats); i++) {
        enum tg_format format;
        ck_assert_int_eq(tg_format_from_fourcc(drm_formats[i].fourcc, &format), TG_OK);
        const struct tg_format_info *info = tg_format_info(format);
        ck_assert_str_eq(info->drm_name, drm_formats[i].name);

        /* DRM names channels from the highest bit down, and leaves out the padding of R10 and R12.
         */
        const char *name = info->drm_name;
        size_t letters = strcspn(name, "0123456789");
        for (size_t k = 0; k < letters; k++)
            ck_assert_int_eq(letter(info->channels[k]), name[letters - 1 - k]);
        ck_assert((info->type == TG_TYPE_FLOAT) == (name[strlen(name) - 1] == 'F'));
    }
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("formats");
    TCase *tcase = test_case(suite, "table");
    tcase_add_test(tcase, every_row_matches);
    tcase_add_test(tcase, names_spell_the_channels);
    tcase_add_test(tcase, every_key_finds_its_own_row);
    tcase_add_test(tcase, unknown_keys_find_nothing);
#ifdef HAVE_OPENCL_HEADERS
    tcase_add_test(tcase, exactly_the_valid_opencl_pairs_exist);
    tcase_add_test(tcase, opencl_pairs_match_the_vectors);
#else
    test_skip("OpenCL format numbers", "the OpenCL headers are not installed");
#endif
#ifdef HAVE_DRM_HEADERS
    tcase_add_test(tcase, fourccs_match_libdrm);
#else
    test_skip("DRM fourccs", "libdrm's headers are not installed");
#endif
    return suite;
}
