/*
 * A dump read as one endless band of tiles. That needs no pitch: a pitch only says where the band
 * is cut, and so which bottom row lies above each top row. Linear memory is a band of one row.
 */
#pragma once

#include "guess_shades.h"

struct band {
    const struct shades *shades;
    uint32_t tile_width, block_width, rows; /* widths and x count shades */
    uint64_t tiles, blocks; /* whole tiles; the last block may be filled out with zeros */
    const int16_t *top, *bottom;
    uint16_t order[BLOCK_B]; /* where each shade of a block lies, row after row */
    struct buffer memory;
};

bool band_init(struct band *band, const struct shades *shades, struct tg_pattern pattern);

int16_t band_at(const struct band *band, uint64_t x, uint32_t y);

/* The cost of a block of the picture that a pitch gives. */
double band_block_bits(const struct band *band, uint64_t block, uint64_t pitch_tl);

struct pitch {
    uint64_t tiles;
    double bits; /* more than the best pitch costs */
};

enum {
    MAX_PITCHES = 3
};

/* The best pitches, best first. There may be none. */
bool band_find_pitches(const struct band *band, uint64_t dump_B, struct pitch best[MAX_PITCHES],
                       size_t *count);
