/* Copies of less than a cache line at a time: the edges of large boxes, and all of small ones. */
#pragma once

#include <string.h>

#include "tiling/walker.h"

/* A part of a walk, from the walk's corner. */
struct rect {
    uint64_t left_B, right_B, top, bottom;
};

enum direction {
    DETILE,
    TILE
};

/* Up to 32 bytes, by two moves that may overlap. */
TG_INLINE void move_few(uint8_t *to, const uint8_t *from, uint64_t size_B)
{
#pragma GCC unroll 5
    for (uint64_t move_B = 16; move_B; move_B /= 2) {
        if (size_B >= move_B) {
            memcpy(to, from, move_B);
            memcpy(to + size_B - move_B, from + size_B - move_B, move_B);
            return;
        }
    }
}

TG_INLINE void move_piece(uint8_t *tiled, uint8_t *linear, uint64_t size_B, enum direction way)
{
    move_few(way == TILE ? tiled : linear, way == TILE ? linear : tiled, size_B);
}

TG_INLINE void move_swizzled(const struct tg_walk *walk, struct rect rect, enum direction way,
                             uint32_t swizzle)
{
    const struct tg_plane plane = walk->plane;
    const int64_t pitch_B = walk->pitch_B;
    uint64_t x_B = plane.x_B + rect.left_B, y = plane.y + rect.top;
    uint64_t width_B = rect.right_B - rect.left_B;
    uint64_t head_B = tg_min(-x_B % TG_PIECE_B, width_B);
    uint64_t column_mask = tg_column_mask(plane.pattern, TG_PIECE_B);
    uint64_t head_column = tg_plane_column(&plane, x_B);
    uint64_t first_column = head_B ? tg_next(head_column, column_mask) : head_column;

    uint8_t *band = tg_plane_band(&plane, y);
    uint64_t row = tg_deposit(y, plane.pattern.y), slice = tg_deposit(plane.z, plane.pattern.z);
    uint8_t *linear = walk->linear + (int64_t)rect.top * pitch_B + rect.left_B;
    for (uint64_t rows = rect.bottom - rect.top;; linear += pitch_B) {
        if (head_B)
            move_piece(band + tg_swizzled(head_column | row | slice, swizzle), linear, head_B, way);
        uint64_t column = first_column, at_B = head_B;
        for (; at_B + TG_PIECE_B <= width_B; at_B += TG_PIECE_B) {
            move_piece(band + tg_swizzled(column | row | slice, swizzle), linear + at_B, TG_PIECE_B,
                       way);
            column = (column - column_mask) & column_mask;
        }
        if (at_B < width_B)
            move_piece(band + tg_swizzled(column | row | slice, swizzle), linear + at_B,
                       (width_B - at_B) % TG_PIECE_B, way);
        if (--rows == 0)
            return;
        row = (row - plane.pattern.y) & plane.pattern.y;
        if (row == 0)
            band += plane.band_pitch_B;
    }
}

TG_INLINE void move_rect(const struct tg_walk *walk, struct rect rect, enum direction way)
{
    if (rect.left_B >= rect.right_B || rect.top >= rect.bottom)
        return;
    if (walk->plane.pattern.swizzle)
        move_swizzled(walk, rect, way, walk->plane.pattern.swizzle);
    else
        move_swizzled(walk, rect, way, 0);
}

/* Whether setting up the loops over whole lines would cost more than it saves. */
TG_INLINE bool is_all_edge(const struct tg_walk *walk)
{
    return walk->width_B < TG_LINE_B || walk->width_B * walk->rows < 1024;
}
