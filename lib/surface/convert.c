/*
 * A channel keeps its value, rounded once to the nearest code and clamped. An integer's value is
 * its number, and an sRGB code's is linear light. Missing colours are 0 and a missing alpha is 1.
 */
#include "surface/convert.h"

#include "surface/channel.h"

static bool is_norm(struct tg_channel channel)
{
    return channel.type == TG_TYPE_UNORM || channel.type == TG_TYPE_SNORM;
}

static bool is_signed(struct tg_channel channel)
{
    return channel.type == TG_TYPE_SNORM || channel.type == TG_TYPE_SINT;
}

static int64_t highest(struct tg_channel channel)
{
    return tg_bit_mask(channel.bits - is_signed(channel));
}

/* The two lowest signed normalised codes both mean -1. */
static int64_t lowest(struct tg_channel channel)
{
    return is_signed(channel) ? -highest(channel) - !is_norm(channel) : 0;
}

static int64_t number_of(struct tg_channel channel, uint32_t code)
{
    int64_t number = is_signed(channel) ? tg_sign_extend(code, channel.bits) : (int64_t)code;
    return number < lowest(channel) ? lowest(channel) : number;
}

static double value_of(struct tg_channel channel, bool is_srgb, uint32_t code)
{
    if (channel.type == TG_TYPE_FLOAT)
        return tg_bits_float(tg_channel_decode(channel, false, code));
    if (is_srgb)
        return tg_srgb_to_linear(code / 255.0);
    return (double)number_of(channel, code) / (is_norm(channel) ? (double)highest(channel) : 1);
}

/* A float that is odd if it is inexact, so that rounding it to a half rounds the value once. */
static uint32_t float_bits_to_odd(double value)
{
    float near = (float)value;
    uint32_t bits = tg_float_bits(near);
    if (near == value || near != near)
        return bits;
    return (bits - (value < 0 ? near < value : near > value)) | 1;
}

static uint32_t code_of(struct tg_channel channel, double value)
{
    if (channel.type == TG_TYPE_FLOAT)
        return channel.bits == 16 ? tg_half_encode(float_bits_to_odd(value))
                                  : tg_float_bits((float)value);
    double low = (double)lowest(channel), high = (double)highest(channel);
    value *= is_norm(channel) ? high : 1;
    value = value >= high ? high : value > low ? value : value <= low ? low : 0; /* NaN gives 0 */
    /* A double of this size has no fraction, so the sum is rounded to nearest even. */
    const double whole = 0x1.8p52;
    return (uint32_t)(int64_t)(value + whole - whole) & tg_bit_mask(channel.bits);
}

/* In integers, as doubles are too short for the widest. Both scales are odd, so there is no tie. */
static uint32_t rescaled(struct tg_channel from, struct tg_channel to, uint32_t code)
{
    int64_t number = number_of(from, code);
    if (number < 0 && !is_signed(to))
        return 0;
    uint64_t product = (uint64_t)(number < 0 ? -number : number) * (uint64_t)highest(to);
    uint32_t magnitude = (uint32_t)((product + (uint64_t)highest(from) / 2) / highest(from));
    return (number < 0 ? -magnitude : magnitude) & tg_bit_mask(to.bits);
}

static double srgb_step(uint32_t code)
{
    return tg_srgb_to_linear((code - 0.5) / 255);
}

static uint32_t converted(const struct tg_converter *converter,
                          const struct tg_channel_source *source, uint32_t code)
{
    struct tg_channel from = source->from, to = source->to;
    if (from.type == to.type && from.bits == to.bits && source->from_srgb == source->to_srgb)
        return code;
    if (is_norm(to) && !source->to_srgb) {
        if (from.type == TG_TYPE_FLOAT)
            return tg_channel_encode(to, false, tg_channel_decode(from, false, code));
        if (is_norm(from) && !source->from_srgb)
            return rescaled(from, to, code);
    }
    double value = value_of(from, source->from_srgb, code);
    if (!source->to_srgb)
        return code_of(to, value);
    uint32_t result = 0;
    for (uint32_t bit = 0x80; bit; bit >>= 1)
        if (value >= (converter->has_srgb_steps ? converter->srgb_steps[result | bit]
                                                : srgb_step(result | bit)))
            result |= bit;
    return result;
}

enum {
    BATCH = 64,
    LARGEST_B = 16
};

/* No channel crosses a 32-bit word of its element. */
static void convert_channel(const struct tg_converter *converter,
                            const struct tg_channel_source *source, uint32_t (*out)[4],
                            const uint8_t *in, uint64_t count)
{
    const uint32_t from_B = converter->recode.from_B, mask = tg_bit_mask(source->from.bits);
    const unsigned down = source->from.start_bit % 32, up = source->to.start_bit % 32;
    const unsigned word = source->to.start_bit / 32;
    in += source->from.start_bit / 32 * 4;
    uint32_t codes[BATCH];
    for (uint64_t i = 0; i < count; i++) {
        memcpy(&codes[i], in + i * from_B, sizeof codes[i]);
        codes[i] = codes[i] >> down & mask;
    }
    if (source->has_lookup)
        for (uint64_t i = 0; i < count; i++)
            out[i][word] |= source->lookup[codes[i]] << up;
    else
        for (uint64_t i = 0; i < count; i++)
            out[i][word] |= converted(converter, source, codes[i]) << up;
}

/* In batches with room to spare, so that every access can have a fixed size. */
static void run(const struct tg_recode *recode, uint8_t *to, const uint8_t *from, uint64_t count)
{
    const struct tg_converter *converter = (const struct tg_converter *)recode;
    uint8_t bytes[(BATCH + 1) * LARGEST_B];
    uint32_t words[BATCH][4];
    for (uint64_t done = 0, some; done < count; done += some) {
        some = tg_min(BATCH, count - done);
        memcpy(bytes, from + done * recode->from_B, some * recode->from_B);
        memset(bytes + some * recode->from_B, 0, LARGEST_B);
        memset(words, 0, some * sizeof words[0]);
        for (uint32_t i = 0; i < converter->channel_count; i++)
            convert_channel(converter, &converter->channels[i], words, bytes, some);
        for (uint64_t i = 0; i < some; i++)
            memcpy(bytes + i * recode->to_B, words[i], LARGEST_B);
        memcpy(to + done * recode->to_B, bytes, some * recode->to_B);
    }
}

static void find_source(struct tg_channel_source *source, const struct tg_format_info *from,
                        const struct tg_format_info *to, struct tg_channel channel)
{
    unsigned component = channel.name <= TG_CHANNEL_A ? channel.name : TG_CHANNEL_R;
    source->to = channel;
    source->from = (struct tg_channel){ 0 };
    for (uint32_t i = 0; i < from->channel_count && channel.name != TG_CHANNEL_X; i++)
        if (tg_channel_components(from->channels[i]) >> component & 1)
            source->from = from->channels[i];
    source->from_srgb = tg_channel_is_srgb(from, source->from);
    source->to_srgb = tg_channel_is_srgb(to, channel);
    source->has_lookup = !source->from.bits;
    source->lookup[0] = channel.name == TG_CHANNEL_A ? code_of(channel, 1) : 0;
}

void tg_converter_init(struct tg_converter *converter, enum tg_format from_format,
                       enum tg_format to_format, uint64_t pixels, uint32_t simd_kinds)
{
    const struct tg_format_info *from = tg_format_info(from_format),
                                *to = tg_format_info(to_format);
    converter->recode = (struct tg_recode){ from->element_B, to->element_B, run };
    converter->channel_count = to->channel_count;
    for (uint32_t i = 0; i < to->channel_count; i++)
        find_source(&converter->channels[i], from, to, to->channels[i]);

    tg_converter_find_simd(converter);
    if (simd_kinds >> converter->recode.kind & 1)
        return;
    converter->recode.kind = TG_RECODE_OTHER;

    converter->has_srgb_steps = to->color_space == TG_COLOR_SPACE_SRGB && pixels > 10;
    for (uint32_t code = 1; code < 256 && converter->has_srgb_steps; code++)
        converter->srgb_steps[code] = srgb_step(code);
    for (uint32_t i = 0; i < to->channel_count; i++) {
        struct tg_channel_source *source = &converter->channels[i];
        unsigned bits = source->from.bits;
        if (!bits || bits > TG_LOOKUP_BITS || pixels >> bits < 2)
            continue;
        source->has_lookup = true;
        for (uint32_t code = 0; code < 1U << bits; code++)
            source->lookup[code] = converted(converter, source, code);
    }
}
