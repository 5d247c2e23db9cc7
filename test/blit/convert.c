/* Conversion and flipping, against long double arithmetic that shares only the format table. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "blit/rig.h"

static uint32_t code_at(const uint8_t *element, struct tg_channel channel)
{
    uint32_t code = 0;
    for (unsigned i = 0, bit = channel.start_bit; i < channel.bits; i++, bit++)
        code |= (uint32_t)(element[bit / 8] >> bit % 8 & 1) << i;
    return code;
}

static bool is_srgb(const struct tg_format_info *info, struct tg_channel channel)
{
    return info->color_space == TG_COLOR_SPACE_SRGB && channel.name != TG_CHANNEL_A;
}

static long double float_value(uint32_t code, unsigned bits)
{
    int fraction_bits = bits == 16 ? 10 : 23, bias = bits == 16 ? 15 : 127;
    uint32_t fraction = code & ((1U << fraction_bits) - 1);
    int exponent = (int)(code >> fraction_bits) & (2 * bias + 1);
    long double magnitude = exponent == 2 * bias + 1
                                ? (fraction ? NAN : INFINITY)
                                : ldexpl(fraction | (exponent != 0) << fraction_bits,
                                         (exponent ? exponent : 1) - bias - fraction_bits);
    return code >> (bits == 16 ? 15 : 31) ? -magnitude : magnitude;
}

static bool is_signed(struct tg_channel channel)
{
    return channel.type == TG_TYPE_SNORM || channel.type == TG_TYPE_SINT;
}

static long double highest(struct tg_channel channel)
{
    return ldexpl(1, channel.bits - is_signed(channel)) - 1;
}

static long double linear_light(long double value)
{
    return value <= 0.04045L ? value / 12.92L : powl((value + 0.055L) / 1.055L, 2.4L);
}

static long double value_of(const struct tg_format_info *info, struct tg_channel channel,
                            uint32_t code)
{
    if (channel.type == TG_TYPE_FLOAT)
        return float_value(code, channel.bits);
    long double value = code > highest(channel) ? code - ldexpl(1, channel.bits) : code;
    if (channel.type == TG_TYPE_UNORM || channel.type == TG_TYPE_SNORM)
        value = fmaxl(value / highest(channel), -1);
    return is_srgb(info, channel) ? linear_light(value) : value;
}

static long double wanted_value(const struct tg_format_info *info, const uint8_t *element,
                                enum tg_channel_name name)
{
    name = name > TG_CHANNEL_A ? TG_CHANNEL_R : name;
    for (uint32_t i = 0; i < info->channel_count; i++) {
        struct tg_channel channel = info->channels[i];
        if (channel.name == name || channel.name == TG_CHANNEL_I ||
            (channel.name == TG_CHANNEL_L && name != TG_CHANNEL_A))
            return value_of(info, channel, code_at(element, channel));
    }
    return name == TG_CHANNEL_A;
}

static bool is_nearest_float(uint32_t code, unsigned bits, long double value)
{
    long double got = float_value(code, bits);
    if (isnan(value) || isinf(got))
        return isnan(value) ? isnan(got) : fabsl(value) >= 65520 && (got < 0) == (value < 0);
    long double other = float_value(fabsl(got) < fabsl(value) ? code + 1 : code - 1, bits);
    long double error = fabsl(got - value), rival = fabsl(other - value);
    return !error || error < rival || (error == rival && code % 2 == 0);
}

static bool is_nearest(const struct tg_format_info *info, struct tg_channel channel, uint32_t code,
                       long double value)
{
    if (channel.type == TG_TYPE_FLOAT)
        return is_nearest_float(code, channel.bits, value);
    if (is_srgb(info, channel))
        value = value <= 0.0031308L ? value * 12.92L : 1.055L * powl(value, 1 / 2.4L) - 0.055L;
    long double high = highest(channel), low = is_signed(channel) ? -high - 1 : 0;
    if (channel.type == TG_TYPE_UNORM || channel.type == TG_TYPE_SNORM)
        value = isnan(value) ? 0 : fmaxl(value, -1) * high;
    long double want = isnan(value) ? 0 : nearbyintl(fminl(fmaxl(value, low), high));
    long double got = code > high ? code - ldexpl(1, channel.bits) : code;
    return got == want || (channel.type == TG_TYPE_SNORM && got == low && want == -high);
}

static void expect_converted(enum tg_format from_format, const uint8_t *in,
                             enum tg_format to_format, const uint8_t *out, size_t count)
{
    const struct tg_format_info *from = tg_format_info(from_format),
                                *to = tg_format_info(to_format);
    for (size_t i = 0; i < count; i++, in += from->element_B, out += to->element_B) {
        for (uint32_t c = 0; c < to->channel_count; c++) {
            struct tg_channel channel = to->channels[c];
            uint32_t code = code_at(out, channel);
            long double value = wanted_value(from, in, channel.name);
            if (channel.name == TG_CHANNEL_X ? code != 0 : !is_nearest(to, channel, code, value))
                ck_abort_msg("%s to %s: channel %u of pixel %zu is %#x for %.12Lg", from->name,
                             to->name, c, i, code, value);
        }
    }
}

static void convert_row(struct tg_engine *engine, enum tg_format from, const uint8_t *in,
                        enum tg_format to, uint8_t *out, uint32_t count)
{
    struct tg_surface surface;
    ASSERT_OK(tg_surface_init(
        &surface,
        &(struct tg_surface_desc){ .format = from, .gen = TG_GEN_NONE, .width_px = count }));
    struct tg_linear linear = { .data = out,
                                .size_B = count * tg_format_info(to)->element_B,
                                .format = to };
    ASSERT_OK(tg_read(engine, &(struct tg_image){ &surface, tg_host_memory(in, surface.size_B) },
                      nullptr, &linear));
}

static struct tg_engine *engine_with(enum tg_isa isa)
{
    struct tg_engine *engine = nullptr;
    enum tg_status status = tg_host_engine_create(&(struct tg_host_desc){ 3, isa }, &engine);
    ck_assert(status == TG_OK || status == TG_ERROR_ISA);
    return engine;
}

START_TEST(every_pair_of_formats_is_correctly_rounded)
{
    enum {
        COUNT_PX = 20
    };
    uint8_t in[16 * COUNT_PX], out[16 * COUNT_PX];
    uint64_t seed = 1;
    int pairs = 0;
    for (enum tg_format from = 1; from < TG_FORMAT_COUNT; from++) {
        const struct tg_format_info *info = tg_format_info(from);
        for (enum tg_format to = 1; to < TG_FORMAT_COUNT; to++) {
            if (from == to || !info->channel_count || !tg_format_info(to)->channel_count)
                continue;
            /* Random floats are nearly all huge or tiny, so half are made fractions. */
            test_scramble(&seed, in, sizeof in);
            for (size_t i = 0; i < COUNT_PX / 2 && info->type == TG_TYPE_FLOAT; i++) {
                union tg_color color;
                for (int c = 0; c < 4; c++)
                    color.f[c] = (float)test_between(&seed, 0, 3000000) / 2000000 - 0.25F;
                tg_format_pack(from, &color, in + i * info->element_B);
            }
            convert_row(nullptr, from, in, to, out, COUNT_PX);
            expect_converted(from, in, to, out, COUNT_PX);
            pairs++;
        }
    }
    ck_assert_int_gt(pairs, 20000);
}
END_TEST

static const struct pair {
    enum tg_format from, to;
} pairs[] = {
    { TG_FORMAT_B8G8R8X8_UNORM, TG_FORMAT_R8G8B8A8_UNORM },
    { TG_FORMAT_R8G8B8A8_UNORM, TG_FORMAT_B8G8R8X8_UNORM },
    { TG_FORMAT_B10G10R10X2_UNORM, TG_FORMAT_R8G8B8A8_UNORM },
    { TG_FORMAT_R10G10B10A2_UNORM, TG_FORMAT_B8G8R8A8_UNORM },
    { TG_FORMAT_B8G8R8A8_UNORM, TG_FORMAT_R8G8B8_UNORM },
    { TG_FORMAT_R8G8B8_UNORM, TG_FORMAT_B8G8R8A8_UNORM },
    { TG_FORMAT_L8_UNORM, TG_FORMAT_R8G8B8A8_UNORM },
    { TG_FORMAT_B5G6R5_UNORM, TG_FORMAT_R8G8B8A8_UNORM },
    { TG_FORMAT_B5G5R5A1_UNORM, TG_FORMAT_R8G8B8A8_UNORM },
    { TG_FORMAT_B4G4R4A4_UNORM, TG_FORMAT_R8G8B8_UNORM },
    { TG_FORMAT_R16G16B16A16_FLOAT, TG_FORMAT_B8G8R8A8_UNORM },
    { TG_FORMAT_R16G16B16X16_FLOAT, TG_FORMAT_R8_UNORM },
    { TG_FORMAT_R8G8B8A8_UNORM, TG_FORMAT_B10G10R10A2_UNORM },
    { TG_FORMAT_R8G8B8A8_UNORM_SRGB, TG_FORMAT_R32G32B32_FLOAT },
    { TG_FORMAT_R16_UNORM, TG_FORMAT_R16_FLOAT },
    { TG_FORMAT_R16_FLOAT, TG_FORMAT_R8G8B8_UNORM_SRGB },
    { TG_FORMAT_R16_UNORM, TG_FORMAT_R8_UNORM },
    { TG_FORMAT_R16G16_UNORM, TG_FORMAT_R10G10B10A2_UNORM },
    { TG_FORMAT_R10G10B10A2_UNORM, TG_FORMAT_R16G16B16A16_UNORM },
    { TG_FORMAT_R8G8B8_UNORM, TG_FORMAT_B5G6R5_UNORM },
    { TG_FORMAT_R16_SNORM, TG_FORMAT_R32_FLOAT },
    { TG_FORMAT_R16_SINT, TG_FORMAT_R16_FLOAT },
    { TG_FORMAT_R16_FLOAT, TG_FORMAT_R32_FLOAT },
    { TG_FORMAT_R16_FLOAT, TG_FORMAT_R16_SNORM },
};

/* Every code of every channel, in each instruction set. */
START_TEST(every_code_is_correctly_rounded)
{
    const struct pair pair = pairs[_i];
    const struct tg_format_info *info = tg_format_info(pair.from);
    const uint32_t count = info->channels[0].bits > 10 ? 65536 : 2051;
    size_t in_B = count * info->element_B, out_B = count * tg_format_info(pair.to)->element_B;
    uint8_t *in = test_guarded_alloc(in_B, true), *out = test_guarded_alloc(out_B, true);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t element = 0;
        for (uint32_t c = 0; c < info->channel_count; c++)
            element |= (uint64_t)((i + 77 * c) % (1U << info->channels[c].bits))
                       << info->channels[c].start_bit;
        memcpy(in + i * info->element_B, &element, info->element_B);
    }
    convert_row(nullptr, pair.from, in, pair.to, out, count);
    expect_converted(pair.from, in, pair.to, out, count);

    uint8_t *want = test_duplicate(out, out_B);
    for (enum tg_isa isa = TG_ISA_PORTABLE; isa < TG_ISA_COUNT; isa++) {
        struct tg_engine *engine = engine_with(isa);
        memset(out, 0xa5, out_B);
        convert_row(engine, pair.from, in, pair.to, out, count);
        test_same_bytes(out, want, out_B, tg_isa_name(isa));
        tg_engine_destroy(engine);
    }
    free(want);
    test_guarded_free(in, in_B);
    test_guarded_free(out, out_B);
}
END_TEST

/* The floats nearest to the middle of each two codes, and their neighbours. */
START_TEST(floats_round_correctly_between_all_codes)
{
    static const enum tg_format targets[] = { TG_FORMAT_R16_FLOAT, TG_FORMAT_R16_UNORM,
                                              TG_FORMAT_R8G8B8_UNORM_SRGB };
    const struct tg_format_info *info = tg_format_info(targets[_i]);
    const struct tg_channel channel = info->channels[0];
    const uint32_t count =
        3 * (channel.type == TG_TYPE_FLOAT ? 0x7bff : (uint32_t)highest(channel));
    float *in = malloc(count * sizeof *in);
    uint8_t *out = malloc((size_t)count * info->element_B);
    for (uint32_t code = 0; 3 * code < count; code++) {
        long double middle =
            (value_of(info, channel, code) + value_of(info, channel, code + 1)) / 2;
        if (is_srgb(info, channel))
            middle = linear_light((code + 0.5L) / 255);
        in[3 * code] = (float)middle;
        in[3 * code + 1] = nextafterf((float)middle, 0);
        in[3 * code + 2] = nextafterf((float)middle, INFINITY);
    }
    convert_row(nullptr, TG_FORMAT_R32_FLOAT, (uint8_t *)in, targets[_i], out, count);
    expect_converted(TG_FORMAT_R32_FLOAT, (uint8_t *)in, targets[_i], out, count);
    free(in);
    free(out);
}
END_TEST

/* With single rows proven above, the common suite's check of whole transfers can rely on them. */
START_TEST(converting_transfers_match_the_model)
{
    const struct test_rig rig = test_host_rig("host", nullptr);
    struct tg_engine *engine = engine_with(_i);
    for (uint64_t round = 0; round < 10 * COUNT(pairs); round++) {
        uint64_t seed = round;
        struct pair pair = pairs[round % COUNT(pairs)];
        bool writes = test_between(&seed, 0, 1);
        struct tg_surface_desc desc = test_random_desc(&seed, &rig, writes ? pair.to : pair.from,
                                                       round % COUNT(pairs) < 4 ? 400 : 90);
        struct test_image image;
        test_image_init(&image, &rig, engine, &desc, &seed);
        test_converting_transfer(&image, test_random_box(&seed, &image.surface),
                                 writes ? pair.from : pair.to, writes, &seed);
        test_image_finish(&image);
    }
    tg_engine_destroy(engine);
}
END_TEST

/* Large enough for streaming stores. */
START_TEST(large_conversions_match_the_model)
{
    static const struct {
        enum tg_tiling tiling;
        struct pair pair;
        bool writes;
    } cases[] = {
        { TG_TILING_Y, { TG_FORMAT_B8G8R8X8_UNORM, TG_FORMAT_R8G8B8A8_UNORM } },
        { TG_TILING_X, { TG_FORMAT_B10G10R10X2_UNORM, TG_FORMAT_R8G8B8A8_UNORM } },
        { TG_TILING_4, { TG_FORMAT_R8G8B8A8_UNORM, TG_FORMAT_B8G8R8X8_UNORM }, true },
        { TG_TILING_Y, { TG_FORMAT_B8G8R8X8_UNORM, TG_FORMAT_R8G8B8_UNORM } },
        { TG_TILING_Y, { TG_FORMAT_R16G16B16A16_UNORM, TG_FORMAT_R8G8B8A8_UNORM } },
    };
    const struct test_rig rig = test_host_rig("host", nullptr);
    struct tg_engine *engine = engine_with(TG_ISA_BEST);
    struct pair pair = cases[_i].pair;
    bool writes = cases[_i].writes;
    uint64_t seed = (uint64_t)_i;
    struct test_image image;
    test_image_init(&image, &rig, engine,
                    &(struct tg_surface_desc){ .format = writes ? pair.to : pair.from,
                                               .tiling = cases[_i].tiling,
                                               .width_px = 2300,
                                               .height_px = 1700 },
                    &seed);
    image.image.memory.kind = TG_MEMORY_HOST;
    test_converting_transfer(&image, (struct tg_box){ 3, 5, 2290, 1690 },
                             writes ? pair.from : pair.to, writes, &seed);
    test_image_finish(&image);
    tg_engine_destroy(engine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("convert");
    TCase *tcase = test_case(suite, "convert");
    tcase_add_test(tcase, every_pair_of_formats_is_correctly_rounded);
    tcase_add_loop_test(tcase, every_code_is_correctly_rounded, 0, COUNT(pairs));
    tcase_add_loop_test(tcase, floats_round_correctly_between_all_codes, 0, 3);
    for (int isa = TG_ISA_PORTABLE; isa < TG_ISA_COUNT; isa++) {
        struct tg_engine *engine = nullptr;
        if (tg_host_engine_create(&(struct tg_host_desc){ 1, isa }, &engine) == TG_OK)
            tcase_add_loop_test(tcase, converting_transfers_match_the_model, isa, isa + 1);
        tg_engine_destroy(engine);
    }
    tcase_add_loop_test(tcase, large_conversions_match_the_model, 0, 5);
    return suite;
}
