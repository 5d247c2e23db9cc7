/*
 * Linear to tiled. Each whole line of the destination is gathered from the rows that it holds.
 *
 * Rows at a power-of-two pitch share cache sets, so only eight are read at once. That writes 128
 * bytes of each Y column, and memory takes such stores at full speed only if the next 128 follow
 * soon: hence strips of 16 rows, done in two passes over each chunk.
 */
#pragma once

#include "tiling/loops/common.h"

enum {
    TILE_STRIP_ROWS = 16,
    TILE_CHUNK_B = 1024,
};

/* Prefetches the rows of a pass in the next chunk, one after another. */
struct row_lookahead {
    uintptr_t row;
    uint64_t at_B, width_B;
};

TG_INLINE void look_along_rows(struct row_lookahead *ahead, int64_t pitch_B, unsigned lines)
{
    for (unsigned i = 0; i < lines; i++)
        prefetch(ahead->row + ahead->at_B + i * TG_LINE_B);
    ahead->at_B += lines * TG_LINE_B;
    if (ahead->at_B >= ahead->width_B) {
        ahead->at_B = 0;
        ahead->row += (uintptr_t)pitch_B;
    }
}

struct tile_chunk {
    struct rect rect;
    uint64_t columns[TILE_CHUNK_B / TG_PIECE_B], count;
    uintptr_t next; /* from a source byte of this chunk to its place in the next */
    uint64_t next_width_B;
};

/* Writes one or two rows of lines, from row y of the walk down. */
TG_INLINE void tile_pass(const struct tg_walk *walk, const struct tile_chunk *chunk, uint64_t y,
                         unsigned lines, bool flat, bool stream)
{
    const struct tg_plane *plane = &walk->plane;
    const int64_t pitch_B = walk->pitch_B;
    const uint8_t *from = walk->linear + (int64_t)y * pitch_B + chunk->rect.left_B;
    uint8_t *band = tg_plane_band(plane, plane->y + y);
    const uint64_t rows[] = { swizzled_row(plane, plane->y + y),
                              swizzled_row(plane, plane->y + y + 4) };
    struct row_lookahead ahead = { (uintptr_t)from + chunk->next, 0, chunk->next_width_B };

    for (uint64_t i = 0, count = chunk->count; i < count; i++) {
        uint64_t column = chunk->columns[i];
        look_along_rows(&ahead, pitch_B, lines);
#pragma GCC unroll 2
        for (unsigned j = 0; j < lines; j++) {
            const uint8_t *at = from + 4 * (int64_t)j * pitch_B;
            struct line line =
                flat ? line_load(at)
                     : line_gather(at, at + pitch_B, at + 2 * pitch_B, at + 3 * pitch_B);
            line_put(band + (column ^ rows[j]), line, stream);
        }
        from += flat ? TG_LINE_B : TG_PIECE_B;
    }
}

static void tile_edge(const struct tg_walk *walk, struct rect rect)
{
    move_rect(walk, rect, TILE);
}

TG_INLINE void tile_strip(const struct tg_walk *walk, struct rect strip, bool flat, bool stream)
{
    const struct tg_plane *plane = &walk->plane;
    const uint64_t line_width_B = flat ? TG_LINE_B : TG_PIECE_B;
    struct tile_chunk chunk;
    struct rect *rect = &chunk.rect;
    for (*rect = strip; rect->left_B < strip.right_B; rect->left_B = rect->right_B) {
        rect->right_B = tg_min(rect->left_B + TILE_CHUNK_B, strip.right_B);
        chunk.count = (rect->right_B - rect->left_B) / line_width_B;
        list_columns(chunk.columns, plane, plane->x_B + rect->left_B, line_width_B, chunk.count);

        bool wraps = rect->right_B == strip.right_B;
        uint64_t next_left_B = wraps ? strip.left_B : rect->right_B;
        uint64_t next_rows = wraps && strip.bottom < walk->rows ? strip.bottom - strip.top : 0;
        chunk.next = next_left_B - rect->left_B + next_rows * (uint64_t)walk->pitch_B;
        chunk.next_width_B = tg_min(TILE_CHUNK_B, strip.right_B - next_left_B);

        for (uint64_t y = strip.top; y < strip.bottom;) {
            if (!flat && (plane->y + y) % 8 == 0 && y + 8 <= strip.bottom) {
                tile_pass(walk, &chunk, y, 2, flat, stream);
                y += 8;
            } else {
                tile_pass(walk, &chunk, y, 1, flat, stream);
                y += flat ? 1 : 4;
            }
        }
    }
}

TG_INLINE void tile_strips(const struct tg_walk *given, bool flat, bool stream)
{
    const struct tg_walk walk = *given; /* a copy that stores cannot alias */
    const uint64_t line_width_B = flat ? TG_LINE_B : TG_PIECE_B, line_rows = flat ? 1 : 4;
    const uint64_t strip_rows = flat ? 8 : TILE_STRIP_ROWS;
    struct rect strip = { .left_B = -walk.plane.x_B % line_width_B,
                          .top = tg_min(-walk.plane.y % line_rows, walk.rows) };
    strip.right_B = walk.width_B - (walk.width_B - strip.left_B) % line_width_B;
    uint64_t bottom = walk.rows - (walk.rows - strip.top) % line_rows;

    if (strip.top)
        tile_edge(given, (struct rect){ 0, walk.width_B, 0, strip.top });
    for (; strip.top < bottom; strip.top = strip.bottom) {
        strip.bottom =
            strip.top + up_to_boundary(walk.plane.y + strip.top, strip_rows, bottom - strip.top);
        if (strip.left_B)
            tile_edge(given, (struct rect){ 0, strip.left_B, strip.top, strip.bottom });
        tile_strip(&walk, strip, flat, stream);
        if (strip.right_B < walk.width_B)
            tile_edge(given, (struct rect){ strip.right_B, walk.width_B, strip.top, strip.bottom });
    }
    if (bottom < walk.rows)
        tile_edge(given, (struct rect){ 0, walk.width_B, bottom, walk.rows });
}

__attribute__((noinline)) static void tile_lines(const struct tg_walk *walk)
{
    bool stream = walk->stream && (uintptr_t)walk->plane.base % TG_LINE_B == 0;
    if (has_flat_lines(walk->plane.pattern))
        stream ? tile_strips(walk, true, true) : tile_strips(walk, true, false);
    else
        stream ? tile_strips(walk, false, true) : tile_strips(walk, false, false);
}

static void tile(const struct tg_walk *walk)
{
    if (is_all_edge(walk))
        move_rect(walk, (struct rect){ 0, walk->width_B, 0, walk->rows }, TILE);
    else
        tile_lines(walk);
}
