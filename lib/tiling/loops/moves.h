/* The steps that the loops are made of. */
#pragma once

#include <string.h>

#include "tiling/walker.h"

#ifndef HAS_MOVE_FEW
/* From 1 to limit_B bytes of each row, by two moves that may overlap. */
TG_INLINE void move_few(uint8_t *to, int64_t to_pitch_B, const uint8_t *from, int64_t from_pitch_B,
                        uint64_t size_B, unsigned rows, unsigned limit_B)
{
#pragma GCC unroll 6
    for (uint64_t move_B = TG_LINE_B / 2; move_B; move_B /= 2) {
        if (move_B >= limit_B || size_B < move_B)
            continue;
#pragma GCC unroll 4
        for (int64_t i = 0; i < rows; i++) {
            memcpy(to + i * to_pitch_B, from + i * from_pitch_B, move_B);
            memcpy(to + i * to_pitch_B + size_B - move_B, from + i * from_pitch_B + size_B - move_B,
                   move_B);
        }
        return;
    }
}
#endif

#ifndef HAS_TRANSPOSE
/* Four lines as a 4 x 4 matrix of pieces. It turns lines of a tile into rows, and back. */
TG_INLINE void transpose(uint8_t *const to[4], uint8_t *const from[4])
{
#pragma GCC unroll 4
    for (int at_B = 0; at_B < TG_LINE_B; at_B += TG_PIECE_B)
        line_store(to[at_B / TG_PIECE_B],
                   line_gather(from[0] + at_B, from[1] + at_B, from[2] + at_B, from[3] + at_B));
}
#endif

/* By number, since the address may lie outside the image, where a prefetch is harmless. */
TG_INLINE void prefetch(uintptr_t address)
{
    __builtin_prefetch((const void *)address);
}

/* Visits the offsets that mask's bits can make. */
struct lookahead {
    uintptr_t chunk;
    uint64_t offset, mask;
};

TG_INLINE void look_ahead(struct lookahead *ahead)
{
    prefetch(ahead->chunk + ahead->offset);
    ahead->offset = (ahead->offset - ahead->mask) & ahead->mask;
}

/* The mask for a chunk whose sides are powers of two, and that lies within one band. */
TG_INLINE uint64_t lines_of_chunk(const struct tg_plane *plane, uint64_t width_B, uint64_t rows)
{
    return (tg_plane_column(plane, width_B - 1) | tg_deposit(rows - 1, plane->pattern.y)) &
           -TG_LINE_B;
}

/* X keeps 64 bytes of a row in a line; the others keep 16 bytes of four rows. */
TG_INLINE bool has_flat_lines(struct tg_pattern pattern)
{
    return pattern.x & TG_PIECE_B;
}

/* Lists the swizzled columns of count steps from x_B, which is a multiple of step_B. */
TG_INLINE void list_columns(uint64_t *columns, const struct tg_plane *plane, uint64_t x_B,
                            uint64_t step_B, uint64_t count)
{
    uint64_t mask = tg_column_mask(plane->pattern, step_B);
    uint64_t column = tg_plane_column(plane, x_B);
    for (uint64_t i = 0; i < count; i++) {
        columns[i] = tg_swizzled(column, plane->pattern.swizzle);
        column = (column - mask) & mask;
    }
}

TG_INLINE uint64_t swizzled_row(const struct tg_plane *plane, uint64_t y)
{
    return tg_swizzled(tg_plane_row(plane, y), plane->pattern.swizzle);
}

/* A part of a walk, from the walk's corner. */
struct rect {
    uint64_t left_B, right_B, top, bottom;
};

TG_INLINE struct tg_walk walk_part(const struct tg_walk *walk, struct rect rect)
{
    struct tg_walk part = *walk;
    part.plane.x_B += rect.left_B;
    part.plane.y += rect.top;
    part.linear += (int64_t)rect.top * walk->pitch_B + (int64_t)rect.left_B;
    part.width_B = rect.right_B - rect.left_B;
    part.rows = rect.bottom - rect.top;
    return part;
}
