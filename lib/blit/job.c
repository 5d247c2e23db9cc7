/* The geometry of jobs: their spans, and their parts. */
#include "blit/job.h"

#include "tiling/walker.h"

struct tg_span tg_grid_span(const struct tg_grid *grid, struct tg_extent extent)
{
    /* Slices side by side wrap around, so any of those near the ends may lie outermost. */
    uint32_t candidates =
        grid->slice_step_B ? (uint32_t)tg_min(2U << grid->group_log2, extent.slices) : 1;
    uint64_t first_B = UINT64_MAX, last_B = 0;
    for (uint32_t i = 0; i < candidates; i++) {
        first_B = tg_min(first_B, tg_grid_offset_B(grid, 0, 0, i));
        last_B = tg_max(last_B, tg_grid_offset_B(grid, extent.width_B - 1, extent.rows - 1,
                                                 extent.slices - 1 - i));
    }
    uint64_t in_tile_B = tg_pattern_size_B(grid->pattern) - 1;
    return (struct tg_span){ first_B & ~in_tile_B, (last_B | in_tile_B) + 1 };
}

struct tg_grid tg_grid_packed(struct tg_extent extent)
{
    return (struct tg_grid){ .band_pitch_B = extent.width_B,
                             .group_B = extent.width_B * extent.rows };
}

static void move_corner(struct tg_grid *grid, uint64_t x_B, uint32_t y, uint32_t z)
{
    grid->x_B += x_B;
    grid->y += y;
    grid->z += z;
}

struct tg_job tg_job_part(const struct tg_job *job, uint64_t x_B, uint32_t y, uint32_t z,
                          struct tg_extent extent)
{
    struct tg_job part = *job;
    const struct tg_conversion *conversion = &job->conversion;
    uint64_t row_x_B = conversion->active ? x_B / job->element_B * conversion->row_element_B : x_B;
    move_corner(&part.to.grid, conversion->reads ? row_x_B : x_B, y, z);
    move_corner(&part.from.grid, conversion->reads ? x_B : row_x_B, y, z);
    part.extent = extent;
    return part;
}

struct tg_cut tg_job_cut(const struct tg_job *job, uint64_t max_B)
{
    /* Threads that shared a line of the destination would fight over it. */
    bool to_linear = tg_pattern_is_linear(job->to.grid.pattern);
    const struct tg_grid *tiled = to_linear ? &job->from.grid : &job->to.grid;
    uint64_t strip_rows = tg_min(tg_pattern_tile(tiled->pattern).rows, 32);

    struct tg_extent all = job->extent;
    struct tg_cut cut = { .step = { all.width_B, all.rows, 1 } };
    if (all.width_B * all.rows <= max_B) {
        cut.step.slices = (uint32_t)tg_min(max_B / (all.width_B * all.rows), all.slices);
    } else {
        uint64_t rows = tg_max(max_B / all.width_B / strip_rows, 1) * strip_rows;
        cut.step.rows = (uint32_t)tg_min(rows, all.rows);
        cut.lead_rows = rows < all.rows ? (uint32_t)(tiled->y % strip_rows) : 0;
        if (all.width_B * cut.step.rows > max_B) {
            uint64_t unit_B = job->element_B % 3 ? 512 : 3 * 512; /* whole elements and tiles */
            uint64_t widest_B = max_B / cut.step.rows / unit_B * unit_B;
            uint64_t even_B = tg_div_up(all.width_B, tg_div_up(all.width_B, widest_B));
            cut.step.width_B = tg_round_up(even_B, unit_B);
        }
    }
    cut.across = tg_div_up(all.width_B, cut.step.width_B);
    cut.down = tg_div_up((uint64_t)all.rows + cut.lead_rows, cut.step.rows);
    cut.count = cut.across * cut.down * tg_div_up(all.slices, cut.step.slices);
    return cut;
}

struct tg_job tg_cut_part(const struct tg_job *job, const struct tg_cut *cut, uint64_t index)
{
    uint64_t x_B = index % cut->across * cut->step.width_B;
    uint64_t strip = index / cut->across % cut->down;
    uint64_t top = strip ? strip * cut->step.rows - cut->lead_rows : 0;
    uint64_t bottom = tg_min((strip + 1) * cut->step.rows - cut->lead_rows, job->extent.rows);
    uint64_t z = index / cut->across / cut->down * cut->step.slices;
    struct tg_extent extent = { tg_min(cut->step.width_B, job->extent.width_B - x_B),
                                (uint32_t)(bottom - top),
                                (uint32_t)tg_min(cut->step.slices, job->extent.slices - z) };
    return tg_job_part(job, x_B, (uint32_t)top, (uint32_t)z, extent);
}
