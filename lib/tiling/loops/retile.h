/*
 * From tiles to tiles. A piece lies at the sum of a column's offset and a row's, on both sides, so
 * a chunk is two pairs of lists. Each line of the destination is four neighbours in one of them.
 */
#pragma once

#include "tiling/loops/cached.h"

enum {
    RETILE_CHUNK_B = 512,
    RETILE_ROWS = 32, /* as many as the chunk's pieces */
};

enum retile_stores {
    RETILE_NEAR, /* both sides are in a near cache */
    RETILE_FAR,
    RETILE_STREAM,
};

struct offsets {
    uint64_t to[RETILE_ROWS], from[RETILE_ROWS], count;
};

TG_INLINE void list_rows(uint64_t *rows, const struct tg_plane *plane, uint64_t y, uint64_t count)
{
    const uint64_t mask = plane->pattern.y;
    uint64_t row = tg_deposit(plane->y + y, mask);
    uintptr_t band = tg_plane_address(plane, 0, plane->y + y) - row;
    for (uint64_t i = 0; i < count; i++) {
        rows[i] = band + row;
        row = (row - mask) & mask;
        band += row ? 0 : (uint64_t)plane->band_pitch_B;
    }
}

struct retile_lookahead {
    struct lookahead from;
    uint64_t band_B; /* a chunk of X spans several bands */
    uintptr_t to_B;  /* from a line of the destination to its place in the next chunk */
};

/* The destination's lines run along the inner list, which starts skip pieces before one. */
TG_INLINE void retile_lines(const struct offsets *outer, const struct offsets *inner, uint64_t skip,
                            struct retile_lookahead ahead, enum retile_stores stores)
{
    const uint64_t count = inner->count, first = tg_min(skip, count);
    const uint64_t end = count - (count - first) % 4;
    for (uint64_t i = 0; i < outer->count; i++) {
        const uintptr_t to = outer->to[i], from = outer->from[i];
        for (uint64_t j = 0; j < first; j++)
            memcpy((void *)(to + inner->to[j]), (void *)(from + inner->from[j]), TG_PIECE_B);
        for (uint64_t j = first; j < end; j += 4) {
            const uint64_t *at = inner->from + j;
            struct line line = line_gather((uint8_t *)(from + at[0]), (uint8_t *)(from + at[1]),
                                           (uint8_t *)(from + at[2]), (uint8_t *)(from + at[3]));
            uint8_t *target = (uint8_t *)(to + inner->to[j]);
            if (stores != RETILE_NEAR) {
                look_ahead(&ahead.from);
                ahead.from.chunk += ahead.from.offset ? 0 : ahead.band_B;
            }
            if (stores == RETILE_FAR)
                prefetch((uintptr_t)target + ahead.to_B);
            stores == RETILE_STREAM ? line_stream(target, line) : line_store(target, line);
        }
        for (uint64_t j = end; j < count; j++)
            memcpy((void *)(to + inner->to[j]), (void *)(from + inner->from[j]), TG_PIECE_B);
    }
}

/* A column that lies within a piece. */
TG_INLINE void retile_column(const struct tg_retiling *job, const struct offsets *rows,
                             uint64_t x_B, uint64_t size_B)
{
    uint64_t to = tg_plane_column(&job->to, job->to.x_B + x_B);
    uint64_t from = tg_plane_column(&job->from, job->from.x_B + x_B);
    for (uint64_t i = 0, count = rows->count; i < count; i++)
        move_few((uint8_t *)(rows->to[i] + to), 0, (uint8_t *)(rows->from[i] + from), 0, size_B, 1,
                 TG_PIECE_B);
}

TG_INLINE struct retile_lookahead retile_look_at(const struct tg_retiling *job, struct rect chunk)
{
    bool wraps = chunk.right_B + TG_PIECE_B > job->width_B;
    uint64_t next_left_B = wraps ? 0 : chunk.right_B, next_top = wraps ? chunk.bottom : chunk.top;
    const struct tg_plane *to = &job->to, *from = &job->from;
    uint64_t rows = tg_min(RETILE_ROWS, 1U << __builtin_popcount(from->pattern.y));
    uint64_t x_B = (from->x_B + next_left_B + RETILE_CHUNK_B / 2) & -RETILE_CHUNK_B;
    uint64_t y = (from->y + next_top + rows / 2) & -rows;
    return (struct retile_lookahead){
        { tg_plane_address(from, x_B, y), 0, lines_of_chunk(from, RETILE_CHUNK_B, rows) },
        (uint64_t)from->band_pitch_B,
        tg_plane_address(to, (to->x_B + next_left_B) & -RETILE_CHUNK_B,
                         (to->y + next_top) & -RETILE_ROWS) -
            tg_plane_address(to, (to->x_B + chunk.left_B) & -RETILE_CHUNK_B,
                             (to->y + chunk.top) & -RETILE_ROWS),
    };
}

/* The chunk is made of whole pieces. */
TG_INLINE void retile_chunk(const struct tg_retiling *job, const struct offsets *rows,
                            struct rect chunk)
{
    const struct tg_plane *to = &job->to, *from = &job->from;
    struct offsets columns;
    columns.count = (chunk.right_B - chunk.left_B) / TG_PIECE_B;
    list_columns(columns.to, to, to->x_B + chunk.left_B, TG_PIECE_B, columns.count);
    list_columns(columns.from, from, from->x_B + chunk.left_B, TG_PIECE_B, columns.count);

    /* A box too low to fill a line goes a piece at a time, along its rows. */
    bool flat = has_flat_lines(to->pattern), along_rows = flat || rows->count < 4;
    const struct offsets *outer = along_rows ? rows : &columns,
                         *inner = along_rows ? &columns : rows;
    uint64_t skip = -(flat ? (to->x_B + chunk.left_B) / TG_PIECE_B : to->y + chunk.top) % 4;
    if (along_rows && !flat)
        skip = columns.count;
    if (job->stream && (uintptr_t)to->base % TG_LINE_B == 0)
        retile_lines(outer, inner, skip, retile_look_at(job, chunk), RETILE_STREAM);
    else if (job->stream || job->width_B * job->rows > SMALL_BOX_B)
        retile_lines(outer, inner, skip, retile_look_at(job, chunk), RETILE_FAR);
    else
        retile_lines(outer, inner, skip, (struct retile_lookahead){}, RETILE_NEAR);
}

static void retile(const struct tg_retiling *job)
{
    const uint64_t head_B = tg_min(-job->to.x_B % TG_PIECE_B, job->width_B);
    const uint64_t tail_B = (job->width_B - head_B) % TG_PIECE_B, end_B = job->width_B - tail_B;
    struct offsets rows;
    struct rect chunk = {};
    for (; chunk.top < job->rows; chunk.top = chunk.bottom) {
        chunk.bottom = tg_step_end(job->to.y, chunk.top, RETILE_ROWS, job->rows);
        rows.count = chunk.bottom - chunk.top;
        list_rows(rows.to, &job->to, chunk.top, rows.count);
        list_rows(rows.from, &job->from, chunk.top, rows.count);
        if (head_B)
            retile_column(job, &rows, 0, head_B);
        for (chunk.left_B = head_B; chunk.left_B < end_B; chunk.left_B = chunk.right_B) {
            chunk.right_B = tg_step_end(job->to.x_B, chunk.left_B, RETILE_CHUNK_B, end_B);
            retile_chunk(job, &rows, chunk);
        }
        if (tail_B)
            retile_column(job, &rows, end_B, tail_B);
    }
}
