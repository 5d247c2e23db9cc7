/* Copies that recode. One side is linear, and widths count the source's bytes. */
#include <stdalign.h>

#include "tiling/copy.h"

enum {
    BLOCK_B = 1024,
    BLOCK_ROWS = 16,
};

/* Through rows that stay in the first-level cache: in as they are, recoded, and out. */
static void recode_block(const struct tg_rect_copy *block, uint64_t count)
{
    alignas(TG_LINE_B) uint8_t before[BLOCK_ROWS][BLOCK_B], after[BLOCK_ROWS][BLOCK_B];
    struct tg_rect_copy in = *block, out = *block;
    in.recode = out.recode = NULL;
    out.from_is_combined = out.continues = false;
    out.width_B = count * block->recode->to_B;

    struct tg_plane from = block->from, to = block->to;
    if (!tg_pattern_is_linear(from.pattern) || block->from_is_combined) {
        in.to = from = tg_linear_plane(before[0], BLOCK_B);
        in.stream = false;
        tg_rect_copy(&in);
    }
    bool direct = tg_pattern_is_linear(to.pattern) && !block->stream;
    if (!direct)
        out.from = to = tg_linear_plane(after[0], BLOCK_B);
    for (int64_t y = 0; y < (int64_t)block->rows; y++)
        block->walker->recode_row(block->recode, tg_linear_corner(&to) + y * to.band_pitch_B,
                                  tg_linear_corner(&from) + y * from.band_pitch_B, count);
    if (!direct)
        tg_rect_copy(&out);
}

void tg_rect_recode(const struct tg_rect_copy *copy)
{
    const uint64_t from_B = copy->recode->from_B, to_B = copy->recode->to_B;
    const uint64_t width = copy->width_B / from_B;
    uint64_t step = BLOCK_B;
    while (step * tg_max(from_B, to_B) > BLOCK_B)
        step /= 2;
    bool detiles = tg_pattern_is_linear(copy->to.pattern);
    const struct tg_plane *tiled = detiles ? &copy->from : &copy->to;
    const uint64_t origin = tiled->x_B / (detiles ? from_B : to_B);

    for (uint64_t y = 0, rows; y < copy->rows; y += rows) {
        rows = tg_step_end(tiled->y, y, BLOCK_ROWS, copy->rows) - y;
        for (uint64_t x = 0, count; x < width; x += count) {
            count = tg_step_end(origin, x, step, width) - x;
            struct tg_rect_copy block = tg_rect_part(copy, 0, y, count * from_B, rows);
            block.from.x_B += x * from_B;
            block.to.x_B += x * to_B;
            block.continues = x + count < width;
            recode_block(&block, count);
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
