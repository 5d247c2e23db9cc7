/*
 * One channel's code, to and from its value. A value is a word of union tg_color: a float's bits,
 * or an integer. Every result is the exact one, rounded once to nearest even.
 */
#pragma once

#include <tegula/format.h>

#include "floats.h"
#include "util.h"

static inline uint32_t tg_bit_mask(unsigned bits)
{
    return (uint32_t)((UINT64_C(1) << bits) - 1);
}

static inline int32_t tg_sign_extend(uint32_t code, unsigned bits)
{
    uint32_t sign = tg_bit_mask(bits) / 2 + 1;
    return (int32_t)((code ^ sign) - sign);
}

/* value / 2^shift, for a value under 2^62 and a shift of at least 1. */
static inline uint64_t tg_shift_to_even(uint64_t value, unsigned shift)
{
    if (shift > 62)
        return 0;
    return (value + (UINT64_C(1) << (shift - 1)) - 1 + (value >> shift & 1)) >> shift;
}

/* A float under 1 in magnitude, times scale. Integers, because the product has up to 56 bits. */
static inline uint32_t tg_scale_fraction(uint32_t magnitude, uint32_t scale)
{
    uint64_t significand = (magnitude & 0x7fffff) | 0x800000;
    return (uint32_t)tg_shift_to_even(significand * scale, 150 - (magnitude >> 23));
}

/* The code of a float's magnitude, where max stands for 1. */
static inline uint32_t tg_norm_encode(uint32_t value, uint32_t max)
{
    uint32_t magnitude = value & TG_FLOAT_MAGNITUDE;
    if (magnitude > TG_FLOAT_INFINITY)
        return 0;
    return magnitude >= TG_FLOAT_ONE ? max : tg_scale_fraction(magnitude, max);
}

static inline float tg_norm_decode(uint32_t code, uint32_t max)
{
    if (max < 1U << 24 || !code)
        return (float)code / (float)max;
    /* Dividing doubles would round twice. Here the lowest bit stands for the remainder. */
    int shift = __builtin_clzll(code);
    uint64_t scaled = (uint64_t)code << shift;
    return (float)(scaled / max | (scaled % max != 0)) / (float)(UINT64_C(1) << shift);
}

static inline uint32_t tg_half_encode(uint32_t value)
{
    const uint32_t smallest_normal = 113 << 23;
    const uint32_t bias_difference = 112 << 23;
    uint32_t sign = value >> 31 << 15;
    uint32_t magnitude = value & TG_FLOAT_MAGNITUDE;
    if (magnitude > TG_FLOAT_INFINITY)
        return sign | TG_HALF_INFINITY | 0x200 | (magnitude >> 13 & 0x3ff); /* a quiet NaN */
    if (magnitude < smallest_normal)
        return sign | tg_scale_fraction(magnitude, 1U << 24);
    return sign |
           (uint32_t)tg_min(tg_shift_to_even(magnitude - bias_difference, 13), TG_HALF_INFINITY);
}

static inline uint32_t tg_half_decode(uint32_t code)
{
    uint32_t sign = code >> 15 << 31;
    uint32_t magnitude = code & 0x7fff;
    if (magnitude >= TG_HALF_INFINITY)
        return sign | TG_FLOAT_INFINITY | magnitude << 13;
    if (magnitude < 0x400)
        return sign | tg_float_bits((float)magnitude * 0x1p-24F);
    return sign | ((magnitude << 13) + (112 << 23));
}

/* The sRGB curve, and the same for 8-bit codes. It is slow: bulk conversion builds tables. */
double tg_srgb_to_linear(double encoded);
uint32_t tg_srgb_encode(float linear);
float tg_srgb_decode(uint32_t code);

/* A bit for each of red, green, blue and alpha that reads as this channel. */
static inline unsigned tg_channel_components(struct tg_channel channel)
{
    static const uint8_t components[] = {
        [TG_CHANNEL_R] = 0x1, [TG_CHANNEL_G] = 0x2, [TG_CHANNEL_B] = 0x4, [TG_CHANNEL_A] = 0x8,
        [TG_CHANNEL_L] = 0x7, [TG_CHANNEL_I] = 0xf, [TG_CHANNEL_X] = 0,
    };
    return components[channel.name];
}

static inline bool tg_channel_is_srgb(const struct tg_format_info *info, struct tg_channel channel)
{
    return info->color_space == TG_COLOR_SPACE_SRGB && channel.name != TG_CHANNEL_A;
}

static inline uint32_t tg_channel_encode(struct tg_channel channel, bool is_srgb, uint32_t value)
{
    uint32_t mask = tg_bit_mask(channel.bits);
    bool negative = value >> 31;
    switch (channel.type) {
    case TG_TYPE_UNORM:
        if (negative)
            return 0;
        return is_srgb ? tg_srgb_encode(tg_bits_float(value)) : tg_norm_encode(value, mask);
    case TG_TYPE_SNORM: {
        uint32_t magnitude = tg_norm_encode(value, mask / 2);
        return (negative ? -magnitude : magnitude) & mask;
    }
    case TG_TYPE_UINT:
        return (uint32_t)tg_min(value, mask);
    case TG_TYPE_SINT:
        return (uint32_t)(negative ? tg_max(value, ~(mask / 2)) : tg_min(value, mask / 2)) & mask;
    case TG_TYPE_FLOAT:
        return channel.bits == 16 ? tg_half_encode(value) : value;
    default:
        return 0;
    }
}

static inline uint32_t tg_channel_decode(struct tg_channel channel, bool is_srgb, uint32_t code)
{
    uint32_t mask = tg_bit_mask(channel.bits);
    switch (channel.type) {
    case TG_TYPE_UNORM:
        return tg_float_bits(is_srgb ? tg_srgb_decode(code) : tg_norm_decode(code, mask));
    case TG_TYPE_SNORM:
        if (code <= mask / 2)
            return tg_float_bits(tg_norm_decode(code, mask / 2));
        /* The two lowest codes both mean -1. */
        return tg_float_bits(-tg_norm_decode((uint32_t)tg_min(-code & mask, mask / 2), mask / 2));
    case TG_TYPE_SINT:
        return (uint32_t)tg_sign_extend(code, channel.bits);
    case TG_TYPE_FLOAT:
        return channel.bits == 16 ? tg_half_decode(code) : code;
    default:
        return code;
    }
}

/* These touch only the bytes that hold the channel. */
static inline uint32_t tg_channel_load(struct tg_channel channel, const uint8_t *element)
{
    uint64_t window = 0;
    for (int i = (channel.start_bit + channel.bits - 1) / 8; i >= channel.start_bit / 8; i--)
        window = window << 8 | element[i];
    return (uint32_t)(window >> channel.start_bit % 8) & tg_bit_mask(channel.bits);
}

/* The channel's bits must be 0 before. */
static inline void tg_channel_store(struct tg_channel channel, uint32_t code, uint8_t *element)
{
    uint8_t *byte = element + channel.start_bit / 8;
    for (uint64_t window = (uint64_t)code << channel.start_bit % 8; window; window >>= 8)
        *byte++ |= (uint8_t)window;
}
