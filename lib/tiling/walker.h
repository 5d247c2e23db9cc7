/* The copy loops of one instruction set, and what they are given. */
#pragma once

#include <tegula/tiling.h>

#include "tiling/pattern.h"
#include "tiling/recode.h"

enum {
    TG_LINE_B = 64,   /* a cache line */
    TG_PIECE_B = 16,  /* what every tiling but W keeps together of a row */
    TG_PAGE_B = 4096, /* the smallest tile; larger ones are made of these */
};

/* One slice of a grid, bound to memory, from the corner of a box. */
struct tg_plane {
    uint8_t *base;
    struct tg_pattern pattern;
    int64_t band_pitch_B;
    uint64_t x_B, y;
    uint32_t z;
};

/* A rectangle to copy between a plane and linear rows. Which is the source depends on the loop. */
struct tg_walk {
    struct tg_plane plane;
    uint8_t *linear;
    int64_t pitch_B;
    uint64_t width_B, rows;
    bool cold;      /* not in the caches, however small */
    bool continues; /* the next walk starts at this one's right edge, so prefetch there */
};

struct tg_retiling {
    struct tg_plane to, from;
    uint64_t width_B, rows;
    bool stream;
};

/* A recode of 4-byte elements, aligned to their size, for the streaming loops to make in passing.
 */
struct tg_fusion {
    const struct tg_recode *recode;
    bool cached; /* take the same path with ordinary stores */
};

struct tg_walker {
    void (*tile)(const struct tg_walk *walk);
    void (*detile)(const struct tg_walk *walk);
    /* These store past the caches, need a width of a line or more, and are ended by drain(). */
    void (*stream_tile)(const struct tg_walk *walk, const struct tg_fusion *fusion);
    void (*stream_detile)(const struct tg_walk *walk, const struct tg_fusion *fusion);
    void (*copy_rows)(const struct tg_walk *walk, bool stream); /* from a linear plane */
    /* Between planes that tg_planes_in_step allows. */
    void (*retile)(const struct tg_retiling *retiling);
    /* W's, for any box. */
    void (*stencil)(const struct tg_walk *walk, bool to_tiled, bool stream);
    /* If the source's elements are under 4 bytes, it loads up to a piece past their end. */
    void (*recode_row)(const struct tg_recode *recode, uint8_t *to, const uint8_t *from,
                       uint64_t count, bool may_stream);
    uint32_t recode_kinds; /* a bit for each that recode_row has SIMD for */
    /* Copies line i of write-combined memory, which is aligned, for each bit i of lines. */
    void (*fetch)(uint8_t *to, const uint8_t *from, uint64_t lines);
    /* Stores whole aligned lines of one word, without reading them first. NULL if none can. */
    void (*repeat)(uint8_t *to, uint64_t word, uint64_t size_B);
    void (*drain)(void);
};

extern const struct tg_walker tg_walker_portable, tg_walker_sse2, tg_walker_sse41, tg_walker_avx2,
    tg_walker_avx512, tg_walker_neon;

/* NULL if this processor lacks the instruction set. */
const struct tg_walker *tg_walker_for(enum tg_isa isa);

/* Inline, because the smallest transfers take little longer than a call. */
static inline const struct tg_walker *tg_walker_best(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
        return avx512 ? &tg_walker_avx512 : &tg_walker_avx2;
    }
    return __builtin_cpu_supports("sse4.1") ? &tg_walker_sse41 : &tg_walker_sse2;
#elif defined(__aarch64__)
    return &tg_walker_neon;
#else
    return &tg_walker_portable;
#endif
}

/* W's cache lines are 8 x 8 bytes, and have loops of their own. */
static inline bool tg_pattern_is_stencil(struct tg_pattern pattern)
{
    return (pattern.x & 3) == 1;
}

/* Neither linear nor W: what a walker's tile and detile take. */
static inline bool tg_pattern_has_pieces(struct tg_pattern pattern)
{
    return pattern.x & 2;
}

/* Whether both have pieces, unswizzled, and each piece of one is a piece of the other. */
static inline bool tg_planes_in_step(const struct tg_plane *a, const struct tg_plane *b)
{
    return tg_pattern_has_pieces(a->pattern) && tg_pattern_has_pieces(b->pattern) &&
           !(a->pattern.swizzle | b->pattern.swizzle) && (a->x_B - b->x_B) % TG_PIECE_B == 0;
}

/* For the edges of a fused walk. */
void tg_walk_recode(const struct tg_walker *walker, const struct tg_walk *walk,
                    const struct tg_recode *recode, bool to_tiled);

/* W without SIMD. */
void tg_stencil_move(const struct tg_walk *walk, bool to_tiled);

static inline struct tg_plane tg_grid_plane(const struct tg_grid *grid, uint8_t *memory, uint32_t z)
{
    struct tg_slice slice = tg_grid_slice(grid, z);
    return (struct tg_plane){
        .base = memory + slice.group_B,
        .pattern = grid->pattern,
        .band_pitch_B = (int64_t)grid->band_pitch_B,
        .x_B = slice.x_B,
        .y = slice.y,
        .z = slice.z,
    };
}

/*
 * A byte is at band + (column ^ row), of which the column depends on x alone, and the others on y.
 * The swizzle is a parity, so it can be applied to the column and the row apart.
 */
static inline uint8_t *tg_plane_band(const struct tg_plane *plane, uint64_t y)
{
    return plane->base + (int64_t)(y >> __builtin_popcount(plane->pattern.y)) * plane->band_pitch_B;
}

/* Unswizzled. */
static inline uint64_t tg_plane_column(const struct tg_plane *plane, uint64_t x_B)
{
    return (x_B >> __builtin_popcount(plane->pattern.x)) * tg_pattern_size_B(plane->pattern) +
           tg_deposit(x_B, plane->pattern.x);
}

/* Unswizzled. */
static inline uint64_t tg_plane_row(const struct tg_plane *plane, uint64_t y)
{
    return tg_deposit(y, plane->pattern.y) | tg_deposit(plane->z, plane->pattern.z);
}

/* Unswizzled, and a number because it may lie past the image. */
static inline uintptr_t tg_plane_address(const struct tg_plane *plane, uint64_t x_B, uint64_t y)
{
    uint64_t band = y >> __builtin_popcount(plane->pattern.y);
    return (uintptr_t)plane->base + band * (uint64_t)plane->band_pitch_B +
           (tg_plane_column(plane, x_B) | tg_plane_row(plane, y));
}

/* The pattern of a tile's first page, which all its pages follow. */
static inline struct tg_pattern tg_page_pattern(struct tg_pattern pattern)
{
    return (struct tg_pattern){ pattern.x % TG_PAGE_B, pattern.y % TG_PAGE_B, pattern.z % TG_PAGE_B,
                                pattern.swizzle };
}

/* Where a step from at ends: when origin + at next reaches a multiple of a power of two, or at end.
 */
static inline uint64_t tg_step_end(uint64_t origin, uint64_t at, uint64_t step, uint64_t end)
{
    return tg_min(((origin + at) | (step - 1)) + 1 - origin, end);
}

/* The bits of a column that count steps of step_B bytes, on through the tiles of the band. */
static inline uint64_t tg_column_mask(struct tg_pattern pattern, uint64_t step_B)
{
    return (pattern.x | -(uint64_t)tg_pattern_size_B(pattern)) & -step_B;
}

/* Adds one to the number that is spread over the bits of mask, and clears all other bits. */
static inline uint64_t tg_next(uint64_t spread, uint64_t mask)
{
    return ((spread | ~mask) + 1) & mask;
}
