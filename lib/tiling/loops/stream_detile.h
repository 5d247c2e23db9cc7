/*
 * Detiling with streaming stores. They must fill whole lines, so the destination sets the order,
 * and each of its lines is gathered from wherever the source has the pieces.
 *
 * The box is cut into strips as high as a page, and strips into chunks that fit the first-level
 * cache. While one chunk is gathered, the next is prefetched in the order of its addresses.
 */
#pragma once

#include "tiling/loops/stream.h"

enum {
    DETILE_CHUNK_PAGES = 4,
    DETILE_WIDEST_B = 1024, /* of a chunk: X's pages are only 8 rows high */
    /* A row's lines may start almost a line into the chunk, and a shift looks one line ahead. */
    DETILE_SPARE_PIECES = 9,
};

/* A run of destination lines. Piece i of its source is at from + pieces[i]. */
struct gather {
    uint8_t *to;
    uint64_t lines;
    const uint8_t *from;
    const uint64_t *pieces;
};

TG_INLINE struct line gather_line(const struct gather *run, uint64_t index)
{
    const int64_t *pieces = (const int64_t *)run->pieces + 4 * index;
    return line_gather(run->from + pieces[0], run->from + pieces[1], run->from + pieces[2],
                       run->from + pieces[3]);
}

/* The run starts shift_B bytes into its first piece. */
TG_INLINE void gather_run(struct gather run, unsigned shift_B, struct lookahead *ahead,
                          const struct outlet *out)
{
    if (!shift_B) {
        for (uint64_t i = 0; i < run.lines; i++) {
            look_ahead(ahead);
            put_line(run.to + i * TG_LINE_B, gather_line(&run, i), out, DETILE_WIDEST_B / 2);
        }
        return;
    }
    struct line line = gather_line(&run, 0);
    for (uint64_t i = 0; i < run.lines; i++) {
        look_ahead(ahead);
        struct line next = gather_line(&run, i + 1);
        put_line(run.to + i * TG_LINE_B, line_shift(line, next, shift_B), out, DETILE_WIDEST_B / 2);
        line = next;
    }
}

/* Gathers those whole lines of each row that start in the chunk. */
TG_INLINE void detile_chunk(const struct tg_walk *walk, struct rect chunk, struct lookahead ahead,
                            const struct outlet *out)
{
    const struct tg_plane *plane = &walk->plane;
    uint64_t x_B = plane->x_B + chunk.left_B, first_B = x_B & -TG_PIECE_B;
    uint64_t count = (chunk.right_B - chunk.left_B) / TG_PIECE_B + DETILE_SPARE_PIECES + 1;
    uint64_t inside = (plane->x_B + walk->width_B - 1 - first_B) / TG_PIECE_B + 1;

    /* A swizzle may flip bit 6 of both a row and a column, so those rows have a list of their own.
     */
    const uint64_t flip = plane->pattern.swizzle ? TG_LINE_B : 0;
    uint64_t columns[2][DETILE_WIDEST_B / TG_PIECE_B + DETILE_SPARE_PIECES + 1];
    list_columns(columns[0], plane, first_B, TG_PIECE_B, tg_min(count, inside));
    for (uint64_t i = inside; i < count; i++)
        columns[0][i] = columns[0][0]; /* a shift may load these, and stores none of them */
    for (uint64_t i = 0; flip && i < count; i++)
        columns[1][i] = columns[0][i] ^ flip;

    const uint8_t *band = tg_plane_band(plane, plane->y + chunk.top);
    uint64_t reach_B = tg_min(chunk.right_B + TG_LINE_B - 1, walk->width_B) - chunk.left_B;
    for (uint64_t y = chunk.top; y < chunk.bottom; y++) {
        uint8_t *to = walk->linear + (int64_t)y * walk->pitch_B + chunk.left_B;
        uint64_t skip_B = -(uintptr_t)to % TG_LINE_B;
        if (skip_B + TG_LINE_B > reach_B)
            continue;
        uint64_t row = swizzled_row(plane, plane->y + y), start_B = x_B - first_B + skip_B;
        struct gather run = { to + skip_B, (reach_B - skip_B) / TG_LINE_B, band + (row & ~flip),
                              columns[(row & flip) != 0] + start_B / TG_PIECE_B };
        gather_run(run, start_B % TG_PIECE_B, &ahead, out);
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

/* Less than a line of row y. Inline, since a call's own stores would queue behind the streamed. */
TG_INLINE void detile_end(const struct tg_walk *walk, uint64_t y, uint64_t left_B, uint64_t right_B)
{
    const struct tg_plane *plane = &walk->plane;
    const uint8_t *band = tg_plane_band(plane, plane->y + y);
    uint64_t row = tg_plane_row(plane, plane->y + y);
    uint64_t column = tg_plane_column(plane, plane->x_B + left_B);
    for (uint64_t size_B; left_B < right_B; left_B += size_B) {
        size_B = tg_min(TG_PIECE_B - column % TG_PIECE_B, right_B - left_B);
        move_few(walk->linear + (int64_t)y * walk->pitch_B + left_B, 0,
                 band + tg_swizzled(column | row, plane->pattern.swizzle), 0, size_B, 1,
                 TG_PIECE_B);
        column = tg_next(column, tg_column_mask(plane->pattern, TG_PIECE_B));
    }
}

TG_INLINE void detile_row_ends(const struct tg_walk *walk, uint64_t top, uint64_t bottom,
                               const struct tg_recode *recode)
{
    /* Rows whose lines are in step have the same ends. */
    bool together = walk->pitch_B % TG_LINE_B == 0;
    for (uint64_t y = top; y < bottom; y++) {
        uintptr_t row = (uintptr_t)(walk->linear + (int64_t)y * walk->pitch_B);
        uint64_t head_B = -row % TG_LINE_B,
                 tail_B = walk->width_B - (row + walk->width_B) % TG_LINE_B;
        if (together || recode) {
            uint64_t end = together ? bottom : y + 1;
            move_edge(walk, (struct rect){ 0, head_B, y, end }, recode, false);
            move_edge(walk, (struct rect){ tail_B, walk->width_B, y, end }, recode, false);
            y = end - 1;
        } else {
            detile_end(walk, y, 0, head_B);
            detile_end(walk, y, tail_B, walk->width_B);
        }
    }
}

TG_INLINE void detile_strips(const struct tg_walk *given, const struct outlet out)
{
    const struct tg_walk walk = *given; /* a copy that stores cannot alias */
    const struct tg_plane *plane = &walk.plane;
    uint64_t strip_rows = 1U << __builtin_popcount(tg_page_pattern(plane->pattern).y);
    uint64_t chunk_B = tg_min(DETILE_WIDEST_B, DETILE_CHUNK_PAGES * TG_PAGE_B / strip_rows);
    uint64_t chunk_lines = lines_of_chunk(plane, chunk_B, strip_rows);

    struct rect chunk = {};
    for (; chunk.top < walk.rows; chunk.top = chunk.bottom) {
        chunk.bottom = tg_step_end(plane->y, chunk.top, strip_rows, walk.rows);
        prefetch_row_ends(&walk, chunk.top, chunk.bottom);
        for (chunk.left_B = 0; chunk.left_B < walk.width_B; chunk.left_B = chunk.right_B) {
            chunk.right_B = tg_step_end(plane->x_B, chunk.left_B, chunk_B, walk.width_B);
            bool wraps = chunk.right_B == walk.width_B && !walk.continues;
            uint64_t next_x_B = plane->x_B + (wraps ? 0 : chunk.right_B + chunk_B / 2);
            uint64_t next_y = plane->y + (wraps ? chunk.bottom : chunk.top);
            struct lookahead ahead = {
                .chunk = tg_plane_address(plane, next_x_B & -chunk_B, next_y & -strip_rows),
                .mask = wraps && chunk.bottom == walk.rows ? 0 : chunk_lines,
            };
            detile_chunk(&walk, chunk, ahead, &out);
        }
        detile_row_ends(given, chunk.top, chunk.bottom, out.recode);
    }
}

static void stream_detile(const struct tg_walk *walk, const struct tg_fusion *fusion)
{
    WITH_OUTLET(detile_strips, walk, fusion);
}
