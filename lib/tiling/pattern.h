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

static inline uint64_t tg_swizzled(uint64_t offset_B, uint32_t swizzle)
{
    if (!swizzle)
        return offset_B;
    return offset_B ^ (uint64_t)__builtin_parity((uint32_t)offset_B & swizzle) << 6;
}
