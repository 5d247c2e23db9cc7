/*
 * Tiling and detiling with ordinary stores: for boxes whose result should stay in the cache, and
 * for the edges of all others. The tiled side sets the order, and the rows may lie at any address.
 */
#pragma once

#include "tiling/loops/moves.h"

enum {
    TINY_BOX_B = 256,
    SMALL_BOX_B = 256 << 10, /* likely to be in a near cache already */
};

/* Constants, from which the compiler makes a loop for each use. */
struct manner {
    bool to_tiled, flat, prefetches;
    uint32_t swizzle;
};

/* How far from each access the next chunk's is. */
struct distance {
    uintptr_t tiled_B, linear_B;
};

/* A place in the rows that are being moved. */
struct cursor {
    uint8_t *band, *linear;
    int64_t pitch_B;
    uint64_t row, column, column_mask;
};

/* The tiled address at the cursor, which then moves on to the next line's column. */
TG_INLINE uint8_t *take_column(struct cursor *at, struct manner how)
{
    uint8_t *tiled = at->band + tg_swizzled(at->column | at->row, how.swizzle);
    at->column = (at->column - at->column_mask) & at->column_mask;
    return tiled;
}

TG_INLINE void move_part(uint8_t *tiled, struct cursor *at, uint64_t size_B, unsigned rows,
                         struct manner how)
{
    unsigned limit_B = how.flat ? TG_LINE_B : TG_PIECE_B;
    if (how.to_tiled)
        move_few(tiled, TG_PIECE_B, at->linear, at->pitch_B, size_B, rows, limit_B);
    else
        move_few(at->linear, at->pitch_B, tiled, TG_PIECE_B, size_B, rows, limit_B);
    at->linear += size_B;
}

TG_INLINE void move_pieces(struct cursor *at, unsigned rows, struct manner how)
{
    uint8_t *tiled = take_column(at, how);
#pragma GCC unroll 4
    for (int64_t i = 0; i < rows; i++) {
        uint8_t *piece = tiled + i * TG_PIECE_B, *linear = at->linear + i * at->pitch_B;
        memcpy(how.to_tiled ? piece : linear, how.to_tiled ? linear : piece, TG_PIECE_B);
    }
    at->linear += TG_PIECE_B;
}

/* 64 bytes of each row that a line holds. */
TG_INLINE void move_lines(struct cursor *at, struct manner how, struct distance ahead)
{
    const int64_t rows = how.flat ? 1 : 4;
    uint8_t *tiled[4], *linear[4];
#pragma GCC unroll 4
    for (int64_t i = 0; i < rows; i++) {
        tiled[i] = take_column(at, how);
        linear[i] = at->linear + i * at->pitch_B;
        if (how.prefetches) {
            prefetch((uintptr_t)tiled[i] + ahead.tiled_B);
            prefetch((uintptr_t)linear[i] + ahead.linear_B);
        }
    }
    uint8_t **to = how.to_tiled ? tiled : linear, **from = how.to_tiled ? linear : tiled;
    if (how.flat)
        line_store(to[0], line_load(from[0]));
    else
        transpose(to, from);
    at->linear += TG_LINE_B;
}

/* The same for every row of a walk. */
struct row_shape {
    uint64_t skip_B, head_B; /* of the first line's row, before the box and in it */
    uint64_t lines, pieces, tail_B;
};

TG_INLINE void move_rows(struct cursor at, struct row_shape shape, unsigned rows, struct manner how,
                         struct distance ahead)
{
    if (shape.head_B)
        move_part(take_column(&at, how) + shape.skip_B, &at, shape.head_B, rows, how);
    if (how.flat || rows == 4)
        for (uint64_t i = shape.lines; i; i--)
            move_lines(&at, how, ahead);
    else
        shape.pieces += 4 * shape.lines;
    for (uint64_t i = how.flat ? 0 : shape.pieces; i; i--)
        move_pieces(&at, rows, how);
    if (shape.tail_B)
        move_part(take_column(&at, how), &at, shape.tail_B, rows, how);
}

TG_INLINE void move_box(const struct tg_walk *walk, struct manner how, struct distance ahead)
{
    const struct tg_plane plane = walk->plane;
    const uint64_t step_B = how.flat ? TG_LINE_B : TG_PIECE_B;
    uint64_t head_B = tg_min(-plane.x_B % step_B, walk->width_B), rest_B = walk->width_B - head_B;
    struct row_shape shape = { plane.x_B % step_B, head_B, rest_B / TG_LINE_B,
                               rest_B % TG_LINE_B / TG_PIECE_B, rest_B % step_B };
    struct cursor at = {
        .band = tg_plane_band(&plane, plane.y),
        .linear = walk->linear,
        .pitch_B = walk->pitch_B,
        .row = tg_plane_row(&plane, plane.y),
        .column = tg_plane_column(&plane, plane.x_B) & -step_B,
        .column_mask = tg_column_mask(plane.pattern, step_B),
    };
    const uint64_t rows_in_line = 3 * TG_PIECE_B, row_mask = plane.pattern.y;
    for (uint64_t left = walk->rows;;) {
        int64_t rows = 1;
        uint64_t row = at.row;
        if (!how.flat && left >= 4 && !(row & rows_in_line)) {
            move_rows(at, shape, 4, how, ahead);
            rows = 4;
            row |= rows_in_line;
        } else {
            move_rows(at, shape, 1, how, ahead);
        }
        if ((left -= rows) == 0)
            return;
        at.linear += rows * at.pitch_B;
        row = tg_next(row, row_mask);
        at.row = row | (at.row & ~row_mask);
        if (row == 0)
            at.band += plane.band_pitch_B;
    }
}

/* Goes chunk by chunk, so that each side's next lines can be prefetched. */
TG_INLINE void move_chunks(const struct tg_walk *walk, struct manner how)
{
    const struct tg_plane *plane = &walk->plane;
    const uint64_t chunk_B = how.flat ? 1024 : 512, strip_rows = how.flat ? 8 : 16;
    struct rect chunk = {};
    for (; chunk.top < walk->rows; chunk.top = chunk.bottom) {
        chunk.bottom = tg_step_end(plane->y, chunk.top, strip_rows, walk->rows);
        for (chunk.left_B = 0; chunk.left_B < walk->width_B; chunk.left_B = chunk.right_B) {
            chunk.right_B = tg_step_end(plane->x_B, chunk.left_B, chunk_B, walk->width_B);
            struct tg_walk part = walk_part(walk, chunk);
            bool wraps = chunk.right_B == walk->width_B && !walk->continues;
            uint64_t x_B = part.plane.x_B & -chunk_B, y = part.plane.y & -strip_rows;
            uint64_t next_x_B = wraps ? plane->x_B & -chunk_B : x_B + chunk_B;
            uint64_t next_y = wraps && chunk.bottom < walk->rows ? y + strip_rows : y;
            struct distance ahead = {
                tg_plane_address(plane, next_x_B, next_y) - tg_plane_address(plane, x_B, y),
                next_x_B - x_B + (next_y - y) * (uint64_t)walk->pitch_B,
            };
            move_box(&part, how, ahead);
        }
    }
}

TG_INLINE void move_in_manner(const struct tg_walk *walk, struct manner how)
{
    if (how.prefetches)
        move_chunks(walk, how);
    else
        move_box(walk, how, (struct distance){});
}

TG_INLINE void move(const struct tg_walk *walk, bool to_tiled, bool prefetches, uint32_t swizzle)
{
    if (has_flat_lines(walk->plane.pattern))
        move_in_manner(walk, (struct manner){ to_tiled, true, prefetches, swizzle });
    else
        move_in_manner(walk, (struct manner){ to_tiled, false, prefetches, swizzle });
}

/* A few lines' worth, for which the least set-up wins: one piece's column after another. */
TG_INLINE void move_tiny(const struct tg_walk *walk, bool to_tiled)
{
    const struct tg_plane plane = { walk->plane.base,
                                    { walk->plane.pattern.x, walk->plane.pattern.y },
                                    walk->plane.band_pitch_B };
    const uint64_t row_mask = plane.pattern.y, first_row = tg_deposit(walk->plane.y, row_mask);
    const int64_t pitch_B = walk->pitch_B;
    uint8_t *band = tg_plane_band(&plane, walk->plane.y), *top = walk->linear;
    uint64_t column = tg_plane_column(&plane, walk->plane.x_B), left_B = walk->width_B;
    for (;;) {
        uint64_t size_B = tg_min(TG_PIECE_B - column % TG_PIECE_B, left_B), row = first_row;
        uint8_t *tiled = band + column, *linear = top;
        for (uint64_t rows = walk->rows;; linear += pitch_B) {
            move_few(to_tiled ? tiled + row : linear, 0, to_tiled ? linear : tiled + row, 0, size_B,
                     1, TG_PIECE_B);
            if (--rows == 0)
                break;
            row = (row - row_mask) & row_mask;
            if (row == 0)
                tiled += walk->plane.band_pitch_B;
        }
        if ((left_B -= size_B) == 0)
            return;
        top += size_B;
        column = tg_next(column, tg_column_mask(plane.pattern, TG_PIECE_B));
    }
}

/* Each size is a function of its own, so that a small box saves and sets up nothing for a large. */
[[gnu::noinline]] static void move_small(const struct tg_walk *walk, bool to_tiled)
{
    to_tiled ? move(walk, true, false, 0) : move(walk, false, false, 0);
}

[[gnu::noinline]] static void move_large(const struct tg_walk *walk, bool to_tiled)
{
    uint32_t swizzle = walk->plane.pattern.swizzle;
    if (swizzle)
        to_tiled ? move(walk, true, true, swizzle) : move(walk, false, true, swizzle);
    else
        to_tiled ? move(walk, true, true, 0) : move(walk, false, true, 0);
}

TG_INLINE void move_any(const struct tg_walk *walk, bool to_tiled)
{
    const struct tg_pattern *pattern = &walk->plane.pattern;
    uint64_t size_B = walk->width_B * walk->rows;
    if (size_B <= TINY_BOX_B && !(pattern->z | pattern->swizzle))
        move_tiny(walk, to_tiled);
    else if (size_B <= SMALL_BOX_B && !pattern->swizzle && !walk->cold)
        move_small(walk, to_tiled);
    else
        move_large(walk, to_tiled);
}

static void tile(const struct tg_walk *walk)
{
    move_any(walk, true);
}

static void detile(const struct tg_walk *walk)
{
    move_any(walk, false);
}
