#include "blit/host/fold.h"

#include <string.h>

#include "tiling/walker.h"

/* Sees a deep tile as a flat one with more rows, in another order. False if the box cuts one. */
static bool flatten(struct tg_grid *grid, struct tg_extent extent)
{
    struct tg_extent tile = tg_pattern_tile(grid->pattern);
    if ((grid->y | grid->group_rows | extent.rows) % tile.rows ||
        (grid->z | extent.slices) % tile.slices || 1U << grid->group_log2 != tile.slices)
        return false;
    grid->pattern.y |= grid->pattern.z;
    grid->pattern.z = 0;
    grid->y *= tile.slices;
    grid->group_rows *= tile.slices;
    grid->z /= tile.slices;
    grid->group_log2 = 0;
    return true;
}

/* The order of the rows does not matter to a fill, nor to a copy between like tiles. */
static void fold_deep_tiles(struct tg_job *job)
{
    struct tg_grid to = job->to.grid, from = job->from.grid;
    uint32_t depth = tg_pattern_tile(to.pattern).slices;
    if (depth == 1 || job->extent.rows > UINT32_MAX / depth)
        return;
    if (!job->is_fill && (memcmp(&to.pattern, &from.pattern, sizeof to.pattern) != 0 ||
                          !flatten(&from, job->extent)))
        return;
    if (!flatten(&to, job->extent))
        return;
    job->to.grid = to;
    job->from.grid = from;
    job->extent.rows *= depth;
    job->extent.slices /= depth;
}

/* Makes a grid run on from each slice's last row to the next one's first, if it can. */
static bool join_slices(struct tg_side *side, uint32_t rows)
{
    struct tg_grid *grid = &side->grid;
    if (grid->group_log2)
        return false;
    if (!tg_pattern_is_linear(grid->pattern))
        return !grid->group_B && grid->group_rows == rows;

    uint64_t slice_B = grid->group_B + grid->group_rows * grid->band_pitch_B;
    if (rows > 1)
        return slice_B == rows * grid->band_pitch_B;
    side->memory.offset_B += tg_grid_offset_B(grid, 0, 0, 0);
    *grid = (struct tg_grid){ .band_pitch_B = slice_B };
    return true;
}

struct tg_job tg_job_folded(const struct tg_job *job)
{
    struct tg_job flat = *job;
    fold_deep_tiles(&flat);
    struct tg_job joined = flat;
    struct tg_extent *extent = &joined.extent;
    if ((uint64_t)extent->rows * extent->slices > UINT32_MAX ||
        !join_slices(&joined.to, extent->rows) ||
        (!job->is_fill && !join_slices(&joined.from, extent->rows)))
        return flat;
    extent->rows *= extent->slices;
    extent->slices = 1;
    return joined;
}
