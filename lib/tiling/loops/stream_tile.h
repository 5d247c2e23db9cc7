/*
 * Tiling with streaming stores. Each whole line of the destination is gathered from its rows.
 *
 * Rows at a power-of-two pitch share cache sets, so only eight are read at once. That writes 128
 * bytes of each Y column, and memory takes such stores at full speed only if the next 128 follow
 * soon: hence strips of 16 rows, done in two passes over each chunk.
 */
#pragma once

#include "tiling/loops/cached.h"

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
    uint64_t left_B;
    uint64_t columns[TILE_CHUNK_B / TG_PIECE_B], count;
    uintptr_t next; /* from a source byte of this chunk to its place in the next */
    uint64_t next_width_B;
};

/* Writes one or two rows of lines, from row y of the walk down. */
TG_INLINE void tile_pass(const struct tg_walk *walk, const struct tile_chunk *chunk, uint64_t y,
                         unsigned lines, bool flat)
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
            line_stream(band + (column ^ rows[j]),
                        flat ? line_load(at)
                             : line_gather(at, at + pitch_B, at + 2 * pitch_B, at + 3 * pitch_B));
        }
        from += flat ? TG_LINE_B : TG_PIECE_B;
    }
}

TG_INLINE void tile_strip(const struct tg_walk *walk, struct rect strip, bool flat)
{
    const struct tg_plane *plane = &walk->plane;
    const uint64_t line_width_B = flat ? TG_LINE_B : TG_PIECE_B;
    struct tile_chunk chunk;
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
                tile_pass(walk, &chunk, y, 2, flat);
                y += 8;
            } else {
                tile_pass(walk, &chunk, y, 1, flat);
                y += flat ? 1 : 4;
            }
        }
    }
}

TG_INLINE void tile_strips(const struct tg_walk *given, bool flat)
{
    const struct tg_walk walk = *given; /* a copy that stores cannot alias */
    const uint64_t line_width_B = flat ? TG_LINE_B : TG_PIECE_B, line_rows = flat ? 1 : 4;
    const uint64_t strip_rows = flat ? 8 : TILE_STRIP_ROWS;
    struct rect strip = { .left_B = -walk.plane.x_B % line_width_B,
                          .top = tg_min(-walk.plane.y % line_rows, walk.rows) };
    strip.right_B = walk.width_B - (walk.width_B - strip.left_B) % line_width_B;
    uint64_t bottom = walk.rows - (walk.rows - strip.top) % line_rows;

    move_edge(given, (struct rect){ 0, walk.width_B, 0, strip.top }, true);
    for (; strip.top < bottom; strip.top = strip.bottom) {
        strip.bottom = tg_step_end(walk.plane.y, strip.top, strip_rows, bottom);
        move_edge(given, (struct rect){ 0, strip.left_B, strip.top, strip.bottom }, true);
        tile_strip(&walk, strip, flat);
        move_edge(given, (struct rect){ strip.right_B, walk.width_B, strip.top, strip.bottom },
                  true);
    }
    move_edge(given, (struct rect){ 0, walk.width_B, bottom, walk.rows }, true);
}

/* Where each piece of a page comes from, in the order of the page. */
TG_INLINE void list_page_sources(int64_t *sources, const struct tg_walk *walk,
                                 struct tg_extent page)
{
    for (uint64_t y = 0; y < page.rows; y++) {
        for (uint64_t x_B = 0; x_B < page.width_B; x_B += TG_PIECE_B) {
            struct tg_pattern pattern = walk->plane.pattern;
            uint64_t at_B = tg_deposit(x_B, pattern.x) | tg_deposit(y, pattern.y);
            sources[tg_swizzled(at_B, pattern.swizzle) / TG_PIECE_B] =
                (int64_t)y * walk->pitch_B + (int64_t)x_B;
        }
    }
}

/* Streams the 63 lines that lie wholly within a page that starts at a piece of a line. */
TG_INLINE void tile_page(uint8_t *to, const uint8_t *from, const int64_t *sources,
                         struct row_lookahead *ahead, int64_t pitch_B)
{
    uint64_t i = 0;
    for (; (uintptr_t)(to + i * TG_PIECE_B) % TG_LINE_B; i++)
        memcpy(to + i * TG_PIECE_B, from + sources[i], TG_PIECE_B);
    look_along_rows(ahead, pitch_B, 1);
    for (; i + 4 <= TG_PAGE_B / TG_PIECE_B; i += 4) {
        look_along_rows(ahead, pitch_B, 1);
        line_stream(to + i * TG_PIECE_B, line_gather(from + sources[i], from + sources[i + 1],
                                                     from + sources[i + 2], from + sources[i + 3]));
    }
    for (; i < TG_PAGE_B / TG_PIECE_B; i++)
        memcpy(to + i * TG_PIECE_B, from + sources[i], TG_PIECE_B);
}

/* Tiles in memory from malloc are out of step with the cache lines, and go a page at a time. */
static void tile_skewed(const struct tg_walk *given)
{
    const struct tg_walk walk = *given; /* a copy that stores cannot alias */
    const struct tg_plane *plane = &walk.plane;
    struct tg_extent page = tg_pattern_tile(tg_page_pattern(plane->pattern));
    struct rect in = { .left_B = -plane->x_B % page.width_B, .top = -plane->y % page.rows };
    if (page.slices > 1 || (uintptr_t)plane->base % TG_PIECE_B ||
        in.left_B + page.width_B > walk.width_B || in.top + page.rows > walk.rows) {
        tile(given);
        return;
    }
    in.right_B = walk.width_B - (walk.width_B - in.left_B) % page.width_B;
    in.bottom = walk.rows - (walk.rows - in.top) % page.rows;
    move_edge(given, (struct rect){ 0, walk.width_B, 0, in.top }, true);
    move_edge(given, (struct rect){ 0, in.left_B, in.top, in.bottom }, true);
    move_edge(given, (struct rect){ in.right_B, walk.width_B, in.top, in.bottom }, true);
    move_edge(given, (struct rect){ 0, walk.width_B, in.bottom, walk.rows }, true);

    int64_t sources[TG_PAGE_B / TG_PIECE_B];
    list_page_sources(sources, &walk, page);
    const uint64_t chunk_B = 4 * page.width_B;
    struct row_lookahead ahead = { 0 };
    for (uint64_t y = in.top; y < in.bottom; y += page.rows) {
        for (uint64_t x_B = in.left_B; x_B < in.right_B; x_B += page.width_B) {
            const uint8_t *from = walk.linear + (int64_t)y * walk.pitch_B + x_B;
            if ((x_B - in.left_B) % chunk_B == 0) {
                uintptr_t below = in.left_B - x_B + page.rows * (uint64_t)walk.pitch_B;
                ahead = (struct row_lookahead){
                    (uintptr_t)from + (x_B + chunk_B < in.right_B ? chunk_B : below), 0, chunk_B
                };
            }
            uintptr_t next = tg_plane_address(plane, plane->x_B + x_B + page.width_B, plane->y + y);
            prefetch(next);
            prefetch(next + TG_PAGE_B);
            tile_page((uint8_t *)tg_plane_address(plane, plane->x_B + x_B, plane->y + y), from,
                      sources, &ahead, walk.pitch_B);
        }
    }
}

static void stream_tile(const struct tg_walk *walk)
{
    if ((uintptr_t)walk->plane.base % TG_LINE_B)
        tile_skewed(walk);
    else if (has_flat_lines(walk->plane.pattern))
        tile_strips(walk, true);
    else
        tile_strips(walk, false);
}
