/* The address arithmetic behind tiling.h, inline for the copy loops. */
#pragma once

#include <tegula/tiling.h>

#include "util.h"

#ifdef __BMI2__
#include <immintrin.h>
#endif

/* As tg_pattern_init, but 3D Yf and Ys get masks too, which are good for the tile's shape alone. */
enum tg_status tg_pattern_lookup(struct tg_pattern *pattern, enum tg_tiling tiling,
                                 enum tg_swizzle swizzle, uint32_t element_B, bool is_3d);

static inline bool tg_tile_order_known(enum tg_tiling tiling, bool is_3d)
{
    return !is_3d || (tiling != TG_TILING_YF && tiling != TG_TILING_YS);
}

static inline bool tg_pattern_is_linear(struct tg_pattern pattern)
{
    return pattern.x == 0;
}

static inline uint32_t tg_pattern_size_B(struct tg_pattern pattern)
{
    return (uint32_t)(pattern.x | pattern.y | pattern.z) + 1;
}

/* Spreads the low bits of value over the set bits of mask. */
static inline uint32_t tg_deposit(uint64_t value, uint32_t mask)
{
#ifdef __BMI2__
    return _pdep_u32((uint32_t)value, mask);
#else
    uint32_t bits = 0;
    for (; mask; mask &= mask - 1, value >>= 1)
        bits |= mask & -mask & -(uint32_t)(value & 1);
    return bits;
#endif
}

/* The reverse of tg_deposit. */
static inline uint32_t tg_extract(uint64_t bits, uint32_t mask)
{
    uint32_t value = 0;
    for (uint32_t place = 1; mask; mask &= mask - 1, place <<= 1)
        if (bits & mask & -mask)
            value |= place;
    return value;
}

static inline uint64_t tg_swizzled(uint64_t offset_B, uint32_t swizzle)
{
    if (!swizzle)
        return offset_B;
    return offset_B ^ (uint64_t)__builtin_parity((uint32_t)offset_B & swizzle) << 6;
}

/* Where one slice of a box starts: a corner in the plane that lies group_B into the memory. */
struct tg_slice {
    uint64_t group_B, x_B, y;
    uint32_t z;
};

static inline struct tg_slice tg_grid_slice(const struct tg_grid *grid, uint32_t z)
{
    z += grid->z;
    uint64_t group = z >> grid->group_log2;
    return (struct tg_slice){
        .group_B = group * grid->group_B,
        .x_B = grid->x_B + (z - (group << grid->group_log2)) * grid->slice_step_B,
        .y = grid->y + group * grid->group_rows,
        .z = z,
    };
}
