/*
 * Copies from write-combined memory. It is not cached, so every load is a trip to memory unless
 * streaming loads take a whole line together. Each line is therefore fetched once, in address
 * order, into a cached page, and the usual loops copy from there.
 */
#include <string.h>

#include "tiling/copy.h"

/* The lines of a page that a rectangle within it touches. */
static uint64_t lines_touched(const struct tg_rect_copy *part, struct tg_extent page)
{
    if (part->width_B * part->rows == TG_PAGE_B)
        return UINT64_MAX;
    const struct tg_plane *plane = &part->from;
    uint64_t x_B = plane->x_B % page.width_B, y = plane->y % page.rows;
    uint64_t x_mask = plane->pattern.x & -TG_LINE_B, y_mask = plane->pattern.y & -TG_LINE_B;
    uint64_t left = tg_deposit(x_B, plane->pattern.x) & x_mask;
    uint64_t right = tg_deposit(x_B + part->width_B - 1, plane->pattern.x) & x_mask;
    uint64_t bottom = tg_deposit(y + part->rows - 1, plane->pattern.y) & y_mask;
    uint64_t slice = tg_deposit(plane->z, plane->pattern.z);

    uint64_t lines = 0;
    for (uint64_t row = tg_deposit(y, plane->pattern.y) & y_mask;; row = tg_next(row, y_mask)) {
        for (uint64_t column = left;; column = tg_next(column, x_mask)) {
            lines |= UINT64_C(1) << tg_swizzled(column | row | slice, plane->pattern.swizzle) /
                                        TG_LINE_B;
            if (column == right)
                break;
        }
        if (row == bottom)
            return lines;
    }
}

static void fetch_tiled(const struct tg_rect_copy *copy)
{
    alignas(TG_LINE_B) uint8_t cached[TG_PAGE_B];
    const struct tg_plane *from = &copy->from;
    struct tg_pattern pattern = tg_page_pattern(from->pattern);
    struct tg_extent page = tg_pattern_tile(pattern);

    for (uint64_t y = 0, rows; y < copy->rows; y += rows) {
        rows = tg_step_end(from->y, y, page.rows, copy->rows) - y;
        const uint8_t *band = tg_plane_band(from, from->y + y);
        uint64_t row = tg_plane_row(from, from->y + y);
        for (uint64_t x_B = 0, width_B; x_B < copy->width_B; x_B += width_B) {
            width_B = tg_step_end(from->x_B, x_B, page.width_B, copy->width_B) - x_B;
            struct tg_rect_copy part = tg_rect_part(copy, x_B, y, width_B, rows);
            uint64_t page_B = (tg_plane_column(from, part.from.x_B) | row) & -TG_PAGE_B;
            part.from = (struct tg_plane){ .base = cached,
                                           .pattern = pattern,
                                           .x_B = part.from.x_B % page.width_B,
                                           .y = part.from.y % page.rows,
                                           .z = from->z };
            copy->walker->fetch(cached, band + page_B, lines_touched(&part, page));
            tg_rect_copy(&part);
        }
    }
}

/* The partial lines at a row's ends may reach outside the memory, so they take ordinary loads. */
static void fetch_span(const struct tg_walker *walker, uint8_t *to, const uint8_t *from,
                       uint64_t size_B)
{
    uint64_t head_B = tg_min(-(uintptr_t)from % TG_LINE_B, size_B);
    uint64_t lines = (size_B - head_B) / TG_LINE_B, tail_B = head_B + lines * TG_LINE_B;
    memcpy(to, from, head_B);
    walker->fetch(to + head_B, from + head_B, (UINT64_C(1) << lines) - 1);
    memcpy(to + tail_B, from + tail_B, size_B - tail_B);
}

static void fetch_linear(const struct tg_rect_copy *copy)
{
    enum {
        BLOCK_B = 2048,
        BLOCK_ROWS = 8
    };
    alignas(TG_LINE_B) uint8_t cached[BLOCK_ROWS][BLOCK_B];
    for (uint64_t y = 0, rows; y < copy->rows; y += rows) {
        rows = tg_step_end(copy->to.y, y, BLOCK_ROWS, copy->rows) - y;
        for (uint64_t x_B = 0, width_B; x_B < copy->width_B; x_B += width_B) {
            struct tg_rect_copy part = tg_rect_part(copy, x_B, y, 0, rows);
            const uint8_t *from = tg_linear_corner(&part.from);
            width_B = tg_min(BLOCK_B - (uintptr_t)from % TG_LINE_B, copy->width_B - x_B);
            for (int64_t i = 0; i < (int64_t)rows; i++)
                fetch_span(copy->walker, cached[i], from + i * part.from.band_pitch_B, width_B);
            part.width_B = width_B;
            part.from = tg_linear_plane(cached[0], BLOCK_B);
            tg_rect_copy(&part);
        }
    }
}

void tg_rect_fetch(const struct tg_rect_copy *given)
{
    struct tg_rect_copy from_cache = *given, *copy = &from_cache;
    from_cache.from_is_combined = false;
    if (tg_pattern_is_linear(copy->from.pattern))
        fetch_linear(copy);
    else if ((uintptr_t)copy->from.base % TG_LINE_B == 0)
        fetch_tiled(copy);
    else
        tg_rect_copy(copy); /* a GPU's tiles are aligned, so these are not in its memory */
}
