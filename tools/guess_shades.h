/* A dump as one number per pixel, in memory order, and what it costs to predict those numbers. */
#pragma once

#include <tegula/tegula.h>

#include "input.h"

enum {
    BLOCK_B = 1 << 16, /* a pattern's masks have 16 bits, so this holds whole tiles of any tiling */
    MAX_STEP = 3,
    PROBE = 16, /* shades that are predicted at once */
};

/*
 * A shade is a weighted sum of channels, in steps near the format's own, modulo 2^16. Pixels of 3,
 * 6 or 12 bytes straddle tiles and pitches, so there each channel has a shade to itself.
 */
struct shades {
    const int16_t *values; /* zeros lie before them, and after them to the end of a block */
    uint64_t count;
    uint32_t unit_B;   /* of the dump, for each shade */
    uint32_t step;     /* from a shade to that of the next pixel */
    double noise_bits; /* between the shades of random bytes */
    struct buffer memory;
};

/* Of a long dump, takes only the start: more than an 8K frame. */
bool shades_init(struct shades *shades, enum tg_format format, struct bytes dump);

/* About log2(1 + |a - b|). */
double difference_bits(int16_t a, int16_t b);

/* The mean of that, from each of PROBE shades to the one a step before. */
double roughness_bits(const int16_t *row, uint32_t step);

/*
 * The mean bits that a lossless coder would spend on PROBE shades, knowing the row next to them.
 * Both rows are also read a step before their start.
 */
double prediction_bits(const int16_t *row, const int16_t *next_to, uint32_t step);

/*
 * The total for count shades, a multiple of PROBE, with plain differences mixed in: a gradient is
 * easy to predict even in a wrong layout, but is smooth only in the right one.
 */
double row_bits(const struct shades *shades, const int16_t *row, const int16_t *above,
                uint64_t count);

/* Spreads indices evenly over [0, range), however many are taken, and in step with no picture. */
static inline uint64_t scatter(uint64_t index, uint64_t range)
{
    return (index * 0x9e3779b97f4a7c15 >> 32) * range >> 32;
}
