/* Jobs that the caller puts together from checked sides. */
#include <tegula/job.h>

#include <string.h>

#include "blit/check.h"
#include "blit/engine.h"
#include "blit/overlap.h"

enum tg_status tg_side_in_rows(const struct tg_rows *rows, struct tg_extent extent,
                               struct tg_side *side)
{
    if (!rows || !side || !rows->memory.handle)
        return TG_ERROR_NULL;
    if ((unsigned)rows->memory.kind >= TG_MEMORY_KIND_COUNT)
        return TG_ERROR_ENUM;
    if (!extent.width_B || !extent.rows || !extent.slices)
        return TG_ERROR_BOX_EMPTY;
    if (!tg_range_fits(rows->memory.offset_B, rows->memory.size_B, UINT64_MAX))
        return TG_ERROR_OVERFLOW;
    /* OpenCL gives a slice the padding of its last row. */
    if (rows->slice_pitch_B && rows->slice_pitch_B / extent.rows < rows->row_pitch_B)
        return TG_ERROR_SLICE_PITCH_TOO_SMALL;
    return tg_check_rows(rows, extent, side);
}

enum tg_status tg_side_in_image(const struct tg_image *image, const struct tg_box *box,
                                struct tg_side *side, struct tg_extent *extent)
{
    struct tg_region region;
    enum tg_status status = side && extent ? tg_check_region(image, box, &region) : TG_ERROR_NULL;
    if (status == TG_OK) {
        *side = tg_region_side(image, &region);
        *extent = region.extent;
    }
    return status;
}

struct tg_side tg_side_slices_as_rows(const struct tg_side *side)
{
    uint64_t start_B = tg_grid_offset_B(&side->grid, 0, 0, 0);
    struct tg_side rows = { side->memory,
                            { .band_pitch_B = tg_grid_offset_B(&side->grid, 0, 0, 1) - start_B } };
    rows.memory.offset_B += start_B;
    rows.memory.size_B -= start_B;
    return rows;
}

struct tg_linear tg_side_view(const struct tg_side *side, struct tg_extent extent)
{
    const struct tg_grid *grid = &side->grid;
    /* The slices of a group are unevenly spaced. */
    if (!tg_memory_is_host(side->memory) || !tg_pattern_is_linear(grid->pattern) ||
        (grid->group_log2 && extent.slices > 1))
        return (struct tg_linear){};
    struct tg_span span = tg_grid_span(grid, extent);
    return (struct tg_linear){
        .data = tg_host_address(side->memory) + span.start_B,
        .size_B = span.end_B - span.start_B,
        .row_pitch_B = grid->band_pitch_B,
        .slice_pitch_B = tg_max(grid->group_B + grid->group_rows * grid->band_pitch_B,
                                extent.slices > 1 ? 0 : extent.rows * grid->band_pitch_B),
        .kind = side->memory.kind,
    };
}

static uint64_t row_start_B(const struct tg_side *side, struct tg_extent extent, uint64_t row)
{
    return tg_memory_start(side->memory) +
           tg_grid_offset_B(&side->grid, 0, row % extent.rows, (uint32_t)(row / extent.rows));
}

bool tg_job_rows_overlap(const struct tg_job *job)
{
    if (!tg_spans_meet(&job->to, job->extent, &job->from, job->extent))
        return false;
    /* Both sides' rows ascend, so they are compared as in a merge. */
    uint64_t rows = (uint64_t)job->extent.rows * job->extent.slices;
    for (uint64_t to = 0, from = 0; to < rows && from < rows;) {
        uint64_t to_B = row_start_B(&job->to, job->extent, to);
        uint64_t from_B = row_start_B(&job->from, job->extent, from);
        if (tg_ranges_meet(to_B, job->extent.width_B, from_B, job->extent.width_B))
            return true;
        if (to_B < from_B)
            to++;
        else
            from++;
    }
    return false;
}

enum tg_status tg_job_init_pattern(struct tg_job *job, struct tg_memory memory, const void *pattern,
                                   uint32_t pattern_B)
{
    if (!job || !pattern)
        return TG_ERROR_NULL;
    if (!tg_is_power_of_two(pattern_B) || memory.size_B % pattern_B)
        return TG_ERROR_BOX_SPLITS_BLOCK;

    struct tg_job made = { .extent = { memory.size_B, 1, 1 }, .element_B = 1 };
    if (pattern_B <= sizeof made.element) {
        made.is_fill = true;
        made.element_B = pattern_B;
        memcpy(made.element, pattern, pattern_B);
    } else if (memory.size_B / pattern_B <= UINT32_MAX) {
        /* Rows that all come from the same place. */
        made.extent = (struct tg_extent){ pattern_B, (uint32_t)(memory.size_B / pattern_B), 1 };
        made.from.memory = tg_host_memory(pattern, pattern_B);
    } else {
        return TG_ERROR_OVERFLOW;
    }
    enum tg_status status =
        tg_side_in_rows(&(struct tg_rows){ .memory = memory }, made.extent, &made.to);
    if (status == TG_OK)
        *job = made;
    return status;
}

static bool copies_onto_itself(const struct tg_job *job)
{
    if (job->is_fill || !tg_spans_meet(&job->to, job->extent, &job->from, job->extent))
        return false;
    struct tg_linear to = tg_side_view(&job->to, job->extent);
    struct tg_linear from = tg_side_view(&job->from, job->extent);
    return to.data && to.data == from.data && to.size_B == from.size_B &&
           (job->extent.rows == 1 || to.row_pitch_B == from.row_pitch_B);
}

enum tg_status tg_job_run(struct tg_engine *engine, const struct tg_job *job,
                          const struct tg_options *options)
{
    static const struct tg_job nothing;
    if (!job)
        return TG_ERROR_NULL;
    return tg_engine_dispatch(engine, copies_onto_itself(job) ? &nothing : job, options);
}
