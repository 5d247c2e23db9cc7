/* Works out how a dump is laid out, from its pixels alone. docs/guess.md gives the method. */
#pragma once

#include "dump.h"
#include "input.h"

struct guess {
    enum tg_tiling tiling;
    enum tg_swizzle swizzle;
    struct tg_grid grid;
    uint64_t row_pitch_B; /* as --pitch takes it */
    double bits;          /* to code the picture that this layout gives */
    double score;         /* the share of bits saved over pixels in no order */
};

enum verdict {
    VERDICT_CLEAR,
    VERDICT_BLANK,
    VERDICT_NOISE,
    VERDICT_TIE,
};

struct ranking {
    struct guess guesses[4 * TG_TILING_COUNT * TG_SWIZZLE_COUNT]; /* best first */
    size_t count; /* 0 if the dump is too small for any layout */
    enum verdict verdict;
    size_t rival; /* in a tie, the best guess that gives another picture */
};

/* The format is the first plane's. Later planes hold chroma_share times as many bytes. */
bool guess_layouts(enum tg_format format, double chroma_share, struct bytes dump,
                   struct ranking *ranking);

struct guessed_size {
    uint32_t width_px, height_px;
    uint32_t first_plane_rows; /* padding included */
    uint64_t frame_B, frames;
};

/* Finds the picture among the padding, the later planes and the later frames. */
bool guess_size(const struct guess *guess, enum tg_format format, double chroma_share,
                struct bytes dump, struct guessed_size *size);

/* How much the end of a frame changes between rows of tiles, if its rows are row_B long. */
double guess_chroma_bits(const struct guess *guess, struct bytes frame, uint64_t row_B);
