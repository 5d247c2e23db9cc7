/* Where the bytes of a two-dimensional surface lie in memory. */
#pragma once

#include "sim.h"

enum tiling {
    TILING_LINEAR,
    TILING_X,
    TILING_Y,
    TILING_YF,
    TILING_YS,
    TILING_COUNT,
};

/* A byte's offset in its tile is the sum of one part from its column and one from its row. */
struct tile {
    const char *name;
    unsigned width_log2, height_log2;
    uint16_t column_B[1024], row_B[256];
};

struct plane {
    const struct tile *tile; /* NULL when linear */
    uint64_t pitch_B;
    uintptr_t swizzle_bits; /* the address bits that flip bit 6 */
};

/* swizzle is the device's mode for X tiling, an I915_BIT_6_SWIZZLE_ value. */
struct plane plane_make(enum tiling tiling, unsigned element_B, uint64_t pitch_B, uint32_t swizzle);

/* Y tiling's mode on a device whose X tiling has this one. */
uint32_t swizzle_of_y(uint32_t swizzle);

/* Checks the pitch and base address of a tiled plane. */
void plane_check(const struct plane *plane, uint64_t address, const char *what);

/* It grows with both x and y, so a rectangle lies between the offsets of its corners. */
static inline uint64_t plane_offset_B(const struct plane *plane, uint64_t x_B, uint64_t y)
{
    const struct tile *tile = plane->tile;
    if (!tile)
        return y * plane->pitch_B + x_B;
    uint64_t down_tl = y >> tile->height_log2, across_tl = x_B >> tile->width_log2;
    return ((down_tl * plane->pitch_B + (across_tl << tile->width_log2)) << tile->height_log2) +
           tile->column_B[x_B - (across_tl << tile->width_log2)] +
           tile->row_B[y - (down_tl << tile->height_log2)];
}

/* Host pages stand for physical ones, so this works on the host's pointer. */
static inline uint8_t *plane_swizzle(const struct plane *plane, uint8_t *byte)
{
    if (!plane->swizzle_bits)
        return byte;
    uintptr_t flip = (uintptr_t)__builtin_parityl((uintptr_t)byte & plane->swizzle_bits) << 6;
    return (uint8_t *)((uintptr_t)byte ^ flip);
}
