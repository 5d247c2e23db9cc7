/*
 * Tiling with streaming stores. Each whole line of the destination is gathered from its rows.
 *
 * Rows at a power-of-two pitch share cache sets, so only eight are read at once. That writes 128
 * bytes of each Y column, and memory takes such stores at full speed only if the next 128 follow
 * soon: hence its strips of 16 rows, done in two passes over each chunk.
 */
#pragma once

#include "tiling/loops/stream.h"
#include "tiling/loops/stream_skewed.h"

enum {
    TILE_CHUNK_B = 1024,
};

struct tile_chunk {
    uint64_t left_B;
    uint64_t columns[TILE_CHUNK_B / TG_PIECE_B], count;
    uintptr_t next; /* from a source byte of this chunk to its place in the next */
    uint64_t next_width_B, next_tiled_B;
};

/* Writes one or two rows of lines, from row y of the walk down. */
TG_INLINE void tile_pass(const struct tg_walk *walk, const struct tile_chunk *chunk, uint64_t y,
                         unsigned lines, bool flat, const struct outlet *out)
{
    const struct tg_plane *plane = &walk->plane;
    const int64_t pitch_B = walk->pitch_B;
    const uint8_t *from = walk->linear + (int64_t)y * pitch_B + chunk->left_B;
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
            put_line(band + (column ^ rows[j]),
                     flat ? line_load(at)
                          : line_gather(at, at + pitch_B, at + 2 * pitch_B, at + 3 * pitch_B),
                     out, chunk->next_tiled_B);
        }
        from += flat ? TG_LINE_B : TG_PIECE_B;
    }
}

TG_INLINE void tile_strip(const struct tg_walk *walk, struct rect strip, bool flat,
                          const struct outlet *out)
{
    const struct tg_plane *plane = &walk->plane;
    const uint64_t line_width_B = flat ? TG_LINE_B : TG_PIECE_B;
    struct tile_chunk chunk;
    chunk.next_tiled_B = tg_plane_column(plane, TILE_CHUNK_B);
    uint64_t right_B;
    for (chunk.left_B = strip.left_B; chunk.left_B < strip.right_B; chunk.left_B = right_B) {
        right_B = tg_min(chunk.left_B + TILE_CHUNK_B, strip.right_B);
        chunk.count = (right_B - chunk.left_B) / line_width_B;
        list_columns(chunk.columns, plane, plane->x_B + chunk.left_B, line_width_B, chunk.count);

        bool wraps = right_B == strip.right_B;
        uint64_t next_left_B = wraps ? strip.left_B : right_B;
        uint64_t next_rows = wraps && strip.bottom < walk->rows ? strip.bottom - strip.top : 0;
        chunk.next = next_left_B - chunk.left_B + next_rows * (uint64_t)walk->pitch_B;
        chunk.next_width_B = tg_min(TILE_CHUNK_B, strip.right_B - next_left_B);

        for (uint64_t y = strip.top; y < strip.bottom;) {
            if (!flat && (plane->y + y) % 8 == 0 && y + 8 <= strip.bottom) {
                tile_pass(walk, &chunk, y, 2, flat, out);
                y += 8;
            } else {
                tile_pass(walk, &chunk, y, 1, flat, out);
                y += flat ? 1 : 4;
            }
        }
    }
}

TG_INLINE uint64_t strip_rows_of(const struct tg_walk *walk)
{
    if (has_flat_lines(walk->plane.pattern))
        return walk->pitch_B % TG_PAGE_B ? 8 : 4;
    bool has_tall_columns = walk->plane.pattern.y & 2 * TG_LINE_B;
    return has_tall_columns ? 16 : 8;
}

TG_INLINE void tile_strips(const struct tg_walk *given, bool flat, const struct outlet *out)
{
    const struct tg_walk walk = *given; /* a copy that stores cannot alias */
    const uint64_t line_width_B = flat ? TG_LINE_B : TG_PIECE_B, line_rows = flat ? 1 : 4;
    const uint64_t strip_rows = strip_rows_of(&walk);
    struct rect strip = { .left_B = -walk.plane.x_B % line_width_B,
                          .top = tg_min(-walk.plane.y % line_rows, walk.rows) };
    strip.right_B = walk.width_B - (walk.width_B - strip.left_B) % line_width_B;
    uint64_t bottom = walk.rows - (walk.rows - strip.top) % line_rows;

    move_edge(given, (struct rect){ 0, walk.width_B, 0, strip.top }, out->recode, true);
    for (; strip.top < bottom; strip.top = strip.bottom) {
        strip.bottom = tg_step_end(walk.plane.y, strip.top, strip_rows, bottom);
        move_edge(given, (struct rect){ 0, strip.left_B, strip.top, strip.bottom }, out->recode,
                  true);
        tile_strip(&walk, strip, flat, out);
        move_edge(given, (struct rect){ strip.right_B, walk.width_B, strip.top, strip.bottom },
                  out->recode, true);
    }
    move_edge(given, (struct rect){ 0, walk.width_B, bottom, walk.rows }, out->recode, true);
}

TG_INLINE void tile_lines(const struct tg_walk *walk, const struct outlet out)
{
    if (has_flat_lines(walk->plane.pattern))
        tile_strips(walk, true, &out);
    else
        tile_strips(walk, false, &out);
}

static void stream_tile(const struct tg_walk *walk, const struct tg_fusion *fusion)
{
    if ((uintptr_t)walk->plane.base % TG_LINE_B && !fusion)
        tile_skewed(walk);
    else
        WITH_OUTLET(tile_lines, walk, fusion);
}
