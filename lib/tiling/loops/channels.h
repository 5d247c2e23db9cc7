/*
 * Recoding a channel at a time. Each step is a plain loop over a batch of fixed size, with no
 * branch, which the compiler turns into the vectors of the instruction set at hand.
 */
#pragma once

#include "floats.h"
#include "tiling/loops/moves.h"
#include "tiling/recode.h"

enum {
    BATCH = 64,
    LARGEST_ELEMENT_B = 16,
};

/* One 32-bit word of each element. */
struct codes {
    alignas(TG_LINE_B) uint32_t bits[BATCH];
};

/* The widest load or store that an element is made of. */
TG_INLINE size_t unit_of(size_t element_B)
{
    return element_B % 4 == 0 ? 4 : 2 - element_B % 2;
}

TG_INLINE void split_words(struct codes *restrict words, const uint8_t *restrict from,
                           size_t size_B)
{
    const size_t unit_B = unit_of(size_B);
    for (size_t i = 0; i < BATCH; i++) {
        uint32_t word = 0;
#pragma GCC unroll 4
        for (size_t at_B = 0; at_B < size_B; at_B += unit_B) {
            const uint8_t *at = from + i * size_B + at_B;
            uint32_t four;
            uint16_t two;
            memcpy(unit_B == 4 ? (void *)&four : &two, at, unit_B / 2 * 2);
            uint32_t unit = unit_B == 4 ? four : unit_B == 2 ? two : *at;
            word = (at_B % 4 ? word : 0) | unit << at_B % 4 * 8;
            words[at_B / 4].bits[i] = word;
        }
    }
}

TG_INLINE void join_words(uint8_t *restrict to, const struct codes *restrict words, size_t size_B)
{
    const size_t unit_B = unit_of(size_B);
    for (size_t i = 0; i < BATCH; i++) {
#pragma GCC unroll 4
        for (size_t at_B = 0; at_B < size_B; at_B += unit_B) {
            uint32_t four = words[at_B / 4].bits[i] >> at_B % 4 * 8;
            uint16_t two = (uint16_t)four;
            uint8_t one = (uint8_t)four;
            memcpy(to + i * size_B + at_B,
                   unit_B == 4   ? (void *)&four
                   : unit_B == 2 ? (void *)&two
                                 : &one,
                   unit_B);
        }
    }
}

/* Calls loop(to, from, size_B) with a constant for the size. */
#define WITH_SIZE(loop, to, from, size_B)      \
    do {                                       \
        switch (size_B) {                      \
        case 1:                                \
            loop(to, from, 1);                 \
            break;                             \
        case 2:                                \
            loop(to, from, 2);                 \
            break;                             \
        case 3:                                \
            loop(to, from, 3);                 \
            break;                             \
        case 4:                                \
            loop(to, from, 4);                 \
            break;                             \
        case 6:                                \
            loop(to, from, 6);                 \
            break;                             \
        case 8:                                \
            loop(to, from, 8);                 \
            break;                             \
        case 12:                               \
            loop(to, from, 12);                \
            break;                             \
        default:                               \
            loop(to, from, LARGEST_ELEMENT_B); \
        }                                      \
    } while (0)

/* A conditional would not do: the compiler keeps a branch around floating-point work. */
TG_INLINE uint32_t either(bool condition, uint32_t a, uint32_t b)
{
    return (a & -(uint32_t)condition) | (b & ~-(uint32_t)condition);
}

TG_INLINE uint32_t widened(uint32_t half)
{
    const uint32_t bias = 112 << 23, quiet = 1 << 22;
    int32_t magnitude = (int32_t)half & 0x7fff;
    uint32_t bits = ((uint32_t)magnitude << 13) + (magnitude >= TG_HALF_INFINITY ? 2 * bias : bias);
    bits = either(magnitude < 0x400, tg_float_bits((float)magnitude * 0x1p-24F), bits);
    return bits | (magnitude > TG_HALF_INFINITY ? quiet : 0) | half >> 15 << 31;
}

TG_INLINE uint32_t narrowed(uint32_t bits)
{
    int32_t magnitude = (int32_t)(bits & TG_FLOAT_MAGNITUDE);
    uint32_t half = ((uint32_t)magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    half = half < TG_HALF_INFINITY ? half : TG_HALF_INFINITY;
    /* The last place of 0.5 is that of a denormal half. */
    uint32_t denormal = tg_float_bits(tg_bits_float(magnitude) + 0.5F) - tg_float_bits(0.5F);
    half = either(magnitude < 113 << 23, denormal, half);
    half |= magnitude > TG_FLOAT_INFINITY ? 0x200 | (magnitude >> 13 & 0x3ff) : 0;
    return half | bits >> 31 << 15;
}

TG_INLINE int32_t clamped(int32_t value, int32_t low, int32_t high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

TG_INLINE double scaled_whole(uint32_t code, const struct tg_channel_recode *how)
{
    return clamped((int32_t)((code ^ how->sign) - how->sign), how->low, how->high) * how->scale;
}

/* The order of floats is that of their magnitudes' bits. NaN gives 0. */
TG_INLINE uint32_t limited_float(uint32_t bits, float low, float high)
{
    int32_t magnitude = (int32_t)(bits & TG_FLOAT_MAGNITUDE);
    int32_t most = (int32_t)either(bits >> 31, tg_float_bits(-low), tg_float_bits(high));
    most &= magnitude > TG_FLOAT_INFINITY ? 0 : TG_FLOAT_MAGNITUDE;
    return (magnitude < most ? magnitude : most) | bits >> 31 << 31;
}

TG_INLINE uint32_t rounded(double value)
{
    return (uint32_t)tg_double_bits(value + 0x1.8p52); /* a sum that has no fraction */
}

/* A float that is odd if it is inexact, so that its narrowing is the only rounding. */
TG_INLINE float rounded_to_odd(double value)
{
    const uint64_t lost = (1 << 29) - 1, bits = tg_double_bits(value);
    return (float)tg_bits_double((bits | ((bits & lost) + lost)) & ~lost);
}

TG_INLINE uint32_t on_curve(uint32_t bits, const uint32_t *table)
{
    int32_t top = (int32_t)bits > TG_FLOAT_INFINITY ? 0 : (int32_t)bits >> 16;
    return (table[clamped(top, TG_CURVE_FIRST, TG_CURVE_LAST) - TG_CURVE_FIRST] +
            (bits & 0xffff)) >>
           16;
}

TG_INLINE uint32_t stepped(uint32_t code, const struct tg_channel_recode *how, enum tg_step step)
{
    switch (step) {
    case TG_STEP_MULTIPLY:
        return (code * how->multiplier + (1U << how->shift) / 2) >> how->shift;
    case TG_STEP_WHOLE_TO_WHOLE:
        return rounded(scaled_whole(code, how)) & how->to.mask;
    case TG_STEP_WHOLE_TO_FLOAT:
        return tg_float_bits((float)scaled_whole(code, how));
    case TG_STEP_WHOLE_TO_HALF:
        return narrowed(tg_float_bits(rounded_to_odd(scaled_whole(code, how))));
    case TG_STEP_FLOAT_TO_WHOLE:
        code = limited_float(code, (float)how->low, (float)how->high);
        return rounded(tg_bits_float(code) * how->scale) & how->to.mask;
    case TG_STEP_FLOAT_TO_HALF:
        return narrowed(code);
    case TG_STEP_LOOK_UP:
        return how->table[code];
    case TG_STEP_CURVE:
        return on_curve(code, how->table);
    default:
        return code;
    }
}

TG_INLINE void take_step(struct codes *restrict out, const struct codes *restrict in,
                         const struct tg_channel_recode *given, enum tg_step step)
{
    const struct tg_channel_recode how = *given; /* a copy that stores cannot alias */
    for (int i = 0; i < BATCH; i++) {
        uint32_t code = in->bits[i] >> how.from.shift & how.from.mask;
        out->bits[i] |= stepped(code, &how, step) << how.to.shift;
    }
}

/* Moves a whole batch, of which the first count elements matter. */
static void recode_batch(const struct tg_recode *recode, uint8_t *restrict to,
                         const uint8_t *restrict from, uint64_t count)
{
    struct codes in[4], out[4], floats;
    WITH_SIZE(split_words, in, from, recode->from_B);
    for (uint32_t word = 0; 4 * word < recode->to_B; word++)
        for (int i = 0; i < BATCH; i++)
            out[word].bits[i] = recode->constants[word];

    for (uint32_t channel = 0; channel < recode->channel_count; channel++) {
        const struct tg_channel_recode *how = &recode->channels[channel];
        const struct codes *source = &in[how->from.word];
        struct codes *target = &out[how->to.word];
        if (how->widens) {
            for (int i = 0; i < BATCH; i++)
                floats.bits[i] = widened(source->bits[i] >> how->half_shift & 0xffff);
            source = &floats;
        }
#define CASE(step)                            \
    case step:                                \
        take_step(target, source, how, step); \
        break
        switch (how->step) {
            CASE(TG_STEP_KEEP);
            CASE(TG_STEP_MULTIPLY);
            CASE(TG_STEP_WHOLE_TO_WHOLE);
            CASE(TG_STEP_WHOLE_TO_FLOAT);
            CASE(TG_STEP_WHOLE_TO_HALF);
            CASE(TG_STEP_FLOAT_TO_WHOLE);
            CASE(TG_STEP_FLOAT_TO_HALF);
            CASE(TG_STEP_LOOK_UP);
            CASE(TG_STEP_CURVE);
        case TG_STEP_CALL:
            for (uint64_t i = 0; i < count; i++) {
                uint32_t code = source->bits[i] >> how->from.shift & how->from.mask;
                target->bits[i] |= recode->convert(recode, channel, code) << how->to.shift;
            }
        }
#undef CASE
    }
    WITH_SIZE(join_words, to, out, recode->to_B);
}

static void recode_channels(const struct tg_recode *recode, uint8_t *to, const uint8_t *from,
                            uint64_t count)
{
    const uint64_t from_B = recode->from_B, to_B = recode->to_B;
    for (; count >= BATCH; count -= BATCH, from += BATCH * from_B, to += BATCH * to_B)
        recode_batch(recode, to, from, BATCH);
    if (!count)
        return;
    uint8_t in[BATCH * LARGEST_ELEMENT_B], out[BATCH * LARGEST_ELEMENT_B];
    memcpy(in, from, count * from_B);
    memset(in + count * from_B, 0, (BATCH - count) * from_B);
    recode_batch(recode, out, in, count);
    memcpy(to, out, count * to_B);
}
