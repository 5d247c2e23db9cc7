/* Copies that recode. One side is linear, and widths count the source's bytes. */

#include "tiling/copy.h"

enum {
    BLOCK_B = 1024,
    BLOCK_ROWS = 16,
};

/*
 * Prefetches one row's share of the source's next block. Spread over the rows like this, the loads
 * of one block overlap the work on the one before.
 */
static void look_ahead(const struct tg_rect_copy *next, uint64_t row)
{
    const struct tg_plane *from = &next->from;
    uint64_t line_rows = 1U << __builtin_popcount(from->pattern.y % TG_LINE_B);
    uint64_t step_B = TG_LINE_B / line_rows, share_B = next->width_B / line_rows;
    uint64_t x_B = from->x_B + row % line_rows * share_B;
    uintptr_t start = tg_plane_address(from, 0, from->y + row);
    uint64_t mask = tg_column_mask(from->pattern, TG_LINE_B), column = tg_plane_column(from, x_B);
    for (uint64_t at_B = 0; at_B < share_B; at_B += step_B, column = tg_next(column, mask))
        __builtin_prefetch((const void *)(start + (column & mask)));
}

/* Tiles are copied to and from rows that stay in the first-level cache, and those are recoded. */
static void recode_block(const struct tg_rect_copy *block, uint64_t count,
                         const struct tg_rect_copy *next)
{
    alignas(TG_LINE_B) uint8_t before[BLOCK_ROWS + 1][BLOCK_B], after[BLOCK_ROWS][BLOCK_B];
    const struct tg_recode *recode = block->recode;
    struct tg_rect_copy in = *block, out = *block;
    in.recode = out.recode = nullptr;
    in.stream = out.from_is_combined = false;
    out.width_B = count * recode->to_B;

    bool to_tiles = !tg_pattern_is_linear(block->to.pattern);
    struct tg_plane from = block->from, to = block->to;
    if (!tg_pattern_is_linear(from.pattern) || block->from_is_combined || recode->from_B < 4) {
        in.to = from = tg_linear_plane(before[0], BLOCK_B);
        tg_rect_copy(&in);
    }
    /* Only a shortcut that makes whole lines can stream them itself. */
    bool streams_after = block->stream && (recode->kind == TG_RECODE_CHANNELS || recode->to_B != 4);
    if (to_tiles || streams_after)
        out.from = to = tg_linear_plane(after[0], to_tiles ? BLOCK_B : 0);
    for (int64_t y = 0; y < (int64_t)block->rows; y++) {
        if (next)
            look_ahead(next, (uint64_t)y);
        block->walker->recode_row(recode, tg_linear_corner(&to) + y * to.band_pitch_B,
                                  tg_linear_corner(&from) + y * from.band_pitch_B, count,
                                  block->stream && !to_tiles && !streams_after);
        if (streams_after && !to_tiles) {
            struct tg_walk row = { to,   tg_linear_corner(&out.to) + y * out.to.band_pitch_B,
                                   0,    out.width_B,
                                   1,    false,
                                   false };
            block->walker->copy_rows(&row, true);
        }
    }
    if (to_tiles)
        tg_rect_copy(&out);
}

/* How many elements before the destination's first would start at a cache line, if any would. */
static uint64_t lead_of(const struct tg_rect_copy *copy)
{
    uint64_t to_B = copy->recode->to_B;
    if (!tg_pattern_is_linear(copy->to.pattern))
        return copy->to.x_B / to_B;
    uintptr_t start = (uintptr_t)tg_linear_corner(&copy->to);
    uint64_t lead = 0;
    while (copy->stream && lead < TG_LINE_B && (start - lead * to_B) % TG_LINE_B)
        lead++;
    return lead;
}

void tg_rect_recode(const struct tg_rect_copy *copy)
{
    const uint64_t from_B = copy->recode->from_B, to_B = copy->recode->to_B;
    const uint64_t width = copy->width_B / from_B;
    uint64_t step = BLOCK_B;
    while (step * tg_max(from_B, to_B) > BLOCK_B)
        step /= 2;
    /* Blocks follow the destination's cache lines, so that few are written in part. */
    bool detiles = tg_pattern_is_linear(copy->to.pattern);
    const uint64_t top = detiles ? copy->from.y : copy->to.y;
    const uint64_t left = lead_of(copy);

    for (uint64_t y = 0, rows; y < copy->rows; y += rows) {
        rows = tg_step_end(top, y, BLOCK_ROWS, copy->rows) - y;
        for (uint64_t x = 0, count; x < width; x += count) {
            count = tg_step_end(left, x, step, width) - x;
            struct tg_rect_copy block = tg_rect_part(copy, 0, y, count * from_B, rows);
            block.from.x_B += x * from_B;
            block.to.x_B += x * to_B;
            bool wraps = x + count == width;
            struct tg_rect_copy next = tg_rect_part(copy, wraps ? 0 : (x + count) * from_B,
                                                    wraps ? y + rows : y, step * from_B, rows);
            bool is_last = wraps && y + rows == copy->rows;
            recode_block(&block, count, is_last || copy->from_is_combined ? nullptr : &next);
        }
    }
}

void tg_walk_recode(const struct tg_walker *walker, const struct tg_walk *walk,
                    const struct tg_recode *recode, bool to_tiled)
{
    struct tg_plane linear = tg_linear_plane(walk->linear, walk->pitch_B);
    tg_rect_recode(&(struct tg_rect_copy){
        .walker = walker,
        .to = to_tiled ? walk->plane : linear,
        .from = to_tiled ? linear : walk->plane,
        .width_B = walk->width_B,
        .rows = walk->rows,
        .recode = recode,
    });
}
