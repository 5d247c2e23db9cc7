/* Tiling with streaming stores, into tiles that are out of step with the cache lines. */
#pragma once

#include "tiling/loops/stream.h"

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

/* Memory from malloc is like this. A line then spans two columns, so go by whole pages. */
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
    move_edge(given, (struct rect){ 0, walk.width_B, 0, in.top }, nullptr, true);
    move_edge(given, (struct rect){ 0, in.left_B, in.top, in.bottom }, nullptr, true);
    move_edge(given, (struct rect){ in.right_B, walk.width_B, in.top, in.bottom }, nullptr, true);
    move_edge(given, (struct rect){ 0, walk.width_B, in.bottom, walk.rows }, nullptr, true);

    int64_t sources[TG_PAGE_B / TG_PIECE_B];
    list_page_sources(sources, &walk, page);
    const uint64_t chunk_B = 4 * page.width_B;
    struct row_lookahead ahead = {};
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
