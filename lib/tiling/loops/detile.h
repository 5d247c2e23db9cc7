/*
 * Tiled to linear. Streaming stores must fill whole lines of the destination, so the destination
 * sets the order, and each of its lines is gathered from wherever the source has the pieces.
 *
 * The box is cut into strips of rows, and strips into chunks that fit the first-level cache. While
 * one chunk is gathered, the next is prefetched in the order of its addresses.
 */
#pragma once

#include "tiling/loops/common.h"

enum {
    DETILE_STRIP_ROWS = 32,
    DETILE_CHUNK_B = 512,
    DETILE_FLAT_CHUNK_B = 1024, /* X's strips are only 8 rows */
    /* A row's lines may start almost a line into the chunk, and a shift looks one line ahead. */
    DETILE_SPARE_PIECES = 9,
};

struct lookahead {
    uintptr_t chunk;
    uint64_t offset, mask;
};

/* A run of destination lines, and the source pieces that they come from. */
struct gather {
    uint8_t *to;
    uint64_t lines;
    const uint8_t *band;
    const uint64_t *columns;
    uint64_t row;
};

TG_INLINE void look_ahead(struct lookahead *ahead)
{
    prefetch(ahead->chunk + ahead->offset);
    ahead->offset = (ahead->offset - ahead->mask) & ahead->mask;
}

TG_INLINE struct line gather_line(const struct gather *run, uint64_t index, bool whole)
{
    const uint64_t *columns = run->columns + 4 * index;
    if (whole)
        return line_load(run->band + (columns[0] ^ run->row));
    return line_gather(run->band + (columns[0] ^ run->row), run->band + (columns[1] ^ run->row),
                       run->band + (columns[2] ^ run->row), run->band + (columns[3] ^ run->row));
}

TG_INLINE void gather_run(struct gather run, struct lookahead *ahead, bool whole, bool stream)
{
    for (uint64_t i = 0; i < run.lines; i++) {
        look_ahead(ahead);
        line_put(run.to + i * TG_LINE_B, gather_line(&run, i, whole), stream);
    }
}

TG_INLINE void gather_shifted_run(struct gather run, struct lookahead *ahead, unsigned shift_B)
{
    struct line line = gather_line(&run, 0, false);
    for (uint64_t i = 0; i < run.lines; i++) {
        look_ahead(ahead);
        struct line next = gather_line(&run, i + 1, false);
        line_stream(run.to + i * TG_LINE_B, line_shift(line, next, shift_B));
        line = next;
    }
}

static void detile_edge(const struct tg_walk *walk, struct rect rect)
{
    move_rect(walk, rect, DETILE);
}

/* Where a row's whole lines start. Cached stores may straddle lines, so they follow the source. */
TG_INLINE uint64_t head_of_row_B(const struct tg_walk *walk, const uint8_t *row, bool stream)
{
    if (stream)
        return -(uintptr_t)row % TG_LINE_B;
    if (has_flat_lines(walk->plane.pattern))
        return -walk->plane.x_B % TG_LINE_B;
    uint64_t head_B = -walk->plane.x_B % TG_PIECE_B;
    return walk->width_B < DETILE_CHUNK_B
               ? head_B
               : head_B + (-(uintptr_t)(walk->linear + head_B) % TG_LINE_B & -TG_PIECE_B);
}

TG_INLINE uint64_t tail_of_row_B(const struct tg_walk *walk, uint64_t head_B)
{
    return walk->width_B - (walk->width_B - head_B) % TG_LINE_B;
}

/* Gathers the lines of each row that start in the chunk, given its head. */
TG_INLINE void detile_chunk(const struct tg_walk *walk, struct rect chunk, struct lookahead ahead,
                            bool stream)
{
    const struct tg_plane *plane = &walk->plane;
    uint64_t columns[DETILE_FLAT_CHUNK_B / TG_PIECE_B + DETILE_SPARE_PIECES];
    uint64_t x_B = plane->x_B + chunk.left_B, first_piece = x_B / TG_PIECE_B;
    uint64_t count = (chunk.right_B - chunk.left_B + TG_PIECE_B - 1) / TG_PIECE_B;
    uint64_t inside = (plane->x_B + walk->width_B - 1) / TG_PIECE_B - first_piece + 1;
    count += stream ? DETILE_SPARE_PIECES : 4;
    list_columns(columns, plane, first_piece * TG_PIECE_B, TG_PIECE_B, tg_min(count, inside));
    for (uint64_t i = inside; stream && i < count; i++)
        columns[i] = columns[0]; /* looked at by a shift, and not stored */

    struct gather run = { .band = tg_plane_band(plane, plane->y + chunk.top) };
    uint8_t *row = walk->linear + (int64_t)chunk.top * walk->pitch_B;
    for (int64_t i = 0; i < (int64_t)(chunk.bottom - chunk.top); i++) {
        uint8_t *to = row + i * walk->pitch_B;
        uint64_t skip_B = (head_of_row_B(walk, to, stream) - chunk.left_B) % TG_LINE_B;
        uint64_t start_B = chunk.left_B + skip_B;
        uint64_t end_B = tg_min(chunk.right_B + TG_LINE_B - 1, walk->width_B);
        if (start_B + TG_LINE_B > end_B)
            continue;
        run.to = to + start_B;
        run.lines = (end_B - start_B) / TG_LINE_B;
        run.columns = columns + (x_B % TG_PIECE_B + skip_B) / TG_PIECE_B;
        run.row = swizzled_row(plane, plane->y + chunk.top + i);

        unsigned phase_B = (x_B + skip_B) % TG_LINE_B;
        if (phase_B == 0 && has_flat_lines(plane->pattern))
            gather_run(run, &ahead, true, stream);
        else if (!stream || phase_B % TG_PIECE_B == 0)
            gather_run(run, &ahead, false, stream);
        else
            gather_shifted_run(run, &ahead, phase_B % TG_PIECE_B);
    }
}

TG_INLINE void detile_row_ends(const struct tg_walk *walk, uint64_t top, uint64_t bottom,
                               bool stream)
{
    /* Rows whose lines are in step have the same ends. */
    uint64_t step = stream && walk->pitch_B % TG_LINE_B ? 1 : bottom - top;
    for (uint64_t y = top; y < bottom; y += step) {
        uint64_t head_B = head_of_row_B(walk, walk->linear + (int64_t)y * walk->pitch_B, stream);
        uint64_t tail_B = tail_of_row_B(walk, head_B);
        if (head_B)
            detile_edge(walk, (struct rect){ 0, head_B, y, y + step });
        if (tail_B < walk->width_B)
            detile_edge(walk, (struct rect){ tail_B, walk->width_B, y, y + step });
    }
}

/* The ends of rows take cached stores, and one that missed would hold up all that follow it. */
TG_INLINE void prefetch_row_ends(const struct tg_walk *walk, uint64_t top, uint64_t bottom)
{
    for (uint64_t y = top; y < bottom; y++) {
        uintptr_t row = (uintptr_t)(walk->linear + (int64_t)y * walk->pitch_B);
        if (row % TG_LINE_B)
            prefetch(row);
        if ((row + walk->width_B) % TG_LINE_B)
            prefetch(row + walk->width_B);
    }
}

TG_INLINE void detile_strips(const struct tg_walk *given, bool stream)
{
    const struct tg_walk walk = *given; /* a copy that stores cannot alias */
    const struct tg_plane *plane = &walk.plane;
    uint64_t strip_rows = tg_min(DETILE_STRIP_ROWS, 1U << __builtin_popcount(plane->pattern.y));
    uint64_t chunk_B = has_flat_lines(plane->pattern) ? DETILE_FLAT_CHUNK_B : DETILE_CHUNK_B;
    uint64_t lines_mask =
        (tg_plane_column(plane, chunk_B - 1) | tg_deposit(strip_rows - 1, plane->pattern.y)) &
        -TG_LINE_B;

    struct rect chunk = { 0 };
    for (; chunk.top < walk.rows; chunk.top = chunk.bottom) {
        chunk.bottom =
            chunk.top + up_to_boundary(plane->y + chunk.top, strip_rows, walk.rows - chunk.top);
        if (stream)
            prefetch_row_ends(&walk, chunk.top, chunk.bottom);
        for (chunk.left_B = 0; chunk.left_B < walk.width_B; chunk.left_B = chunk.right_B) {
            chunk.right_B = chunk.left_B + up_to_boundary(plane->x_B + chunk.left_B, chunk_B,
                                                          walk.width_B - chunk.left_B);
            bool wraps = chunk.right_B == walk.width_B && !walk.continues;
            uint64_t next_x_B = (plane->x_B + (wraps ? 0 : chunk.right_B + chunk_B / 2)) & -chunk_B;
            uint64_t next_y = (plane->y + (wraps ? chunk.bottom : chunk.top)) & -strip_rows;
            struct lookahead ahead = {
                .chunk = (uintptr_t)tg_plane_band(plane, next_y) +
                         (tg_plane_column(plane, next_x_B) | tg_plane_row(plane, next_y)),
                /* After the last chunk, look at one line over and over. */
                .mask = wraps && chunk.bottom == walk.rows ? 0 : lines_mask,
            };
            detile_chunk(&walk, chunk, ahead, stream);
        }
        detile_row_ends(&walk, chunk.top, chunk.bottom, stream);
    }
}

__attribute__((noinline)) static void detile_lines(const struct tg_walk *walk)
{
    if (walk->stream)
        detile_strips(walk, true);
    else
        detile_strips(walk, false);
}

static void detile(const struct tg_walk *walk)
{
    if (is_all_edge(walk))
        move_rect(walk, (struct rect){ 0, walk->width_B, 0, walk->rows }, DETILE);
    else
        detile_lines(walk);
}
