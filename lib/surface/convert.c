/*
 * A channel keeps its value, rounded once to the nearest code and clamped. An integer's value is
 * its number, and an sRGB code's is linear light. Missing colours are 0 and a missing alpha is 1.
 */
#include "surface/convert.h"

#include <stdlib.h>
#include <sys/param.h>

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

static uint32_t converted(const struct tg_recode *recode, uint32_t channel, uint32_t code)
{
    const struct tg_converter *converter = (const struct tg_converter *)recode;
    const struct tg_channel_source *source = &converter->channels[channel];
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

static struct tg_channel_source find_source(const struct tg_format_info *from,
                                            const struct tg_format_info *to,
                                            struct tg_channel channel)
{
    unsigned component = channel.name <= TG_CHANNEL_A ? channel.name : TG_CHANNEL_R;
    struct tg_channel found = {};
    for (uint32_t i = 0; i < from->channel_count && channel.name != TG_CHANNEL_X; i++)
        if (tg_channel_components(from->channels[i]) >> component & 1)
            found = from->channels[i];
    return (struct tg_channel_source){ found, channel, tg_channel_is_srgb(from, found),
                                       tg_channel_is_srgb(to, channel) };
}

static bool is_half(struct tg_channel channel)
{
    return channel.type == TG_TYPE_FLOAT && channel.bits == 16;
}

/* The code that stands for 1. */
static int64_t one_of(struct tg_channel channel)
{
    return is_norm(channel) ? highest(channel) : 1;
}

/* True if the product's error is too small to carry any code past a half. */
static bool plan_multiply(struct tg_channel_recode *how, int64_t from_one, int64_t to_one)
{
    int64_t denominator = from_one % to_one ? from_one : from_one / to_one;
    how->shift = (uint32_t)__builtin_clz((uint32_t)to_one);
    how->multiplier = (uint32_t)(((to_one << how->shift) + from_one / 2) / from_one);
    int64_t error = llabs(how->multiplier * from_one - (to_one << how->shift));
    return 2 * error * denominator < INT64_C(1) << how->shift;
}

/* Doubles are exact enough for floats, and for whole numbers of up to 16 bits. */
static enum tg_step plan_arithmetic(struct tg_channel_recode *how, struct tg_channel from,
                                    struct tg_channel to)
{
    bool from_float = from.type == TG_TYPE_FLOAT, to_float = to.type == TG_TYPE_FLOAT;
    if (from.type == to.type && from.bits == to.bits)
        return TG_STEP_KEEP;
    if (from_float && to_float)
        return is_half(to) ? TG_STEP_FLOAT_TO_HALF : TG_STEP_KEEP;
    if ((!from_float && from.bits > 16) || (!to_float && to.bits > 16))
        return TG_STEP_CALL;
    if (from.type == TG_TYPE_UNORM && to.type == TG_TYPE_UNORM &&
        plan_multiply(how, one_of(from), one_of(to)))
        return TG_STEP_MULTIPLY;

    int64_t low = from_float ? INT32_MIN : lowest(from),
            high = from_float ? INT32_MAX : highest(from);
    if (!to_float) {
        low = MAX(low, lowest(to) / one_of(to) * one_of(from));
        high = MIN(high, highest(to) / one_of(to) * one_of(from));
    }
    how->low = (int32_t)low;
    how->high = (int32_t)high;
    how->sign = is_signed(from) ? 1U << (from.bits - 1) : 0;
    how->scale = (double)one_of(to) / (double)one_of(from);
    if (from_float)
        return TG_STEP_FLOAT_TO_WHOLE;
    if (is_half(to))
        return TG_STEP_WHOLE_TO_HALF;
    return to_float ? TG_STEP_WHOLE_TO_FLOAT : TG_STEP_WHOLE_TO_WHOLE;
}

/* No two of sRGB's steps are so close as to share an entry. */
static void tabulate_srgb(struct tg_converter *converter)
{
    uint32_t entry = TG_CURVE_FIRST;
    for (uint32_t code = 1; code < 256; code++) {
        double step = converter->srgb_steps[code] = srgb_step(code);
        uint32_t least = tg_float_bits((float)step) + ((float)step < step);
        for (; entry <= least >> 16; entry++)
            converter->srgb_curve[entry - TG_CURVE_FIRST] =
                entry < least >> 16 ? (code - 1) << 16 : (code << 16) - (least & 0xffff);
    }
    for (; entry <= TG_CURVE_LAST; entry++)
        converter->srgb_curve[entry - TG_CURVE_FIRST] = 255 << 16;
}

static struct tg_field field_of(struct tg_channel channel)
{
    return (struct tg_field){ channel.start_bit / 32, channel.start_bit % 32,
                              tg_bit_mask(channel.bits) };
}

static void plan_channel(struct tg_converter *converter, uint32_t index, uint64_t pixels)
{
    const struct tg_channel_source *source = &converter->channels[index];
    struct tg_channel_recode *how = &converter->recode.channels[index];
    *how = (struct tg_channel_recode){ field_of(source->from), field_of(source->to), TG_STEP_CALL };
    if (source->from_srgb == source->to_srgb) {
        how->step = plan_arithmetic(how, source->from, source->to);
    } else if (source->from.type == TG_TYPE_FLOAT && converter->has_srgb_steps) {
        how->step = TG_STEP_CURVE;
        how->table = converter->srgb_curve;
    }
    if (is_half(source->from) && !is_half(source->to) && how->step != TG_STEP_CALL) {
        how->widens = true;
        how->half_shift = how->from.shift;
        how->from = (struct tg_field){ how->from.word, 0, UINT32_MAX };
    }

    if (how->step == TG_STEP_CALL && source->from.bits <= TG_LOOKUP_BITS &&
        pixels >> source->from.bits >= 2) {
        how->step = TG_STEP_LOOK_UP;
        how->table = converter->lookups[index];
        for (uint32_t code = 0; code <= how->from.mask; code++)
            converter->lookups[index][code] = converted(&converter->recode, index, code);
    }
}

void tg_converter_init(struct tg_converter *converter, enum tg_format from_format,
                       enum tg_format to_format, uint64_t pixels, uint32_t simd_kinds)
{
    const struct tg_format_info *from = tg_format_info(from_format),
                                *to = tg_format_info(to_format);
    struct tg_recode *recode = &converter->recode;
    *recode = (struct tg_recode){ from->element_B, to->element_B, .convert = converted };
    for (const struct tg_channel *each = to->channels; each < to->channels + to->channel_count;
         each++) {
        struct tg_channel_source source = find_source(from, to, *each);
        if (source.from.bits)
            converter->channels[recode->channel_count++] = source;
        else if (each->name == TG_CHANNEL_A)
            recode->constants[each->start_bit / 32] |= code_of(*each, 1) << each->start_bit % 32;
    }

    tg_converter_find_simd(converter);
    if (simd_kinds >> recode->kind & 1)
        return;
    recode->kind = TG_RECODE_CHANNELS;
    converter->has_srgb_steps = to->color_space == TG_COLOR_SPACE_SRGB && pixels > 10;
    if (converter->has_srgb_steps)
        tabulate_srgb(converter);
    for (uint32_t i = 0; i < recode->channel_count; i++)
        plan_channel(converter, i, pixels);
}
