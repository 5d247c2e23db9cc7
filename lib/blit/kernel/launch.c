#include <tegula/kernel.h>

#include <assert.h>
#include <string.h>

#include "blit/kernel/arguments.h"
#include "blit/kernel_source.h"
#include "util.h"

static_assert(sizeof(struct arguments) == TG_KERNEL_ARGUMENTS_B, "kernel.h gives the size");

const char *tg_kernel_source(void)
{
    return TG_KERNEL_SOURCE;
}

const char *tg_kernel_name(enum tg_kernel_variant variant)
{
    return variant == TG_KERNEL_COPY ? "tg_copy" : variant == TG_KERNEL_FILL ? "tg_fill" : nullptr;
}

static struct side side_of(const struct tg_side *side)
{
    const struct tg_grid *grid = &side->grid;
    return (struct side){
        side->memory.offset_B, grid->band_pitch_B, grid->x_B,       grid->y,
        grid->slice_step_B,    grid->group_rows,   grid->group_B,   grid->z,
        grid->group_log2,      grid->pattern.x,    grid->pattern.y, grid->pattern.z,
        grid->pattern.swizzle,
    };
}

struct tg_kernel_launch tg_kernel_prepare(const struct tg_job *job, size_t max_group_size)
{
    uint32_t group_log2 = 63 - __builtin_clzll(tg_min(max_group_size, 256) | 1);
    /* Eight items across make a row of a Y tile. A box of few rows needs a flatter group. */
    uint32_t across_log2 = (uint32_t)tg_min(3, group_log2);
    while (across_log2 < group_log2 && 1U << (group_log2 - across_log2 - 1) >= job->extent.rows)
        across_log2++;

    struct arguments arguments = {
        .to = side_of(&job->to),
        .from = side_of(&job->from),
        .width_B = job->extent.width_B,
        .rows = job->extent.rows,
        .across_log2 = across_log2,
        .group_rows = 1U << (group_log2 - across_log2),
    };
    size_t fill_B = job->is_fill ? sizeof arguments.fill : 0;
    for (size_t at_B = 0; at_B < fill_B; at_B += job->element_B)
        memcpy((uint8_t *)arguments.fill + at_B, job->element, job->element_B);

    /* A row that starts within a piece may end in one more. */
    uint64_t groups = tg_div_up(job->extent.width_B + PIECE_B - 1,
                                (uint64_t)PIECES_A_ITEM * PIECE_B << across_log2);
    struct tg_kernel_launch launch = {
        .variant = job->is_fill ? TG_KERNEL_FILL : TG_KERNEL_COPY,
        .global_size = { groups << group_log2, tg_div_up(job->extent.rows, arguments.group_rows),
                         job->extent.slices },
        .local_size = { (size_t)1 << group_log2, 1, 1 },
    };
    memcpy(launch.arguments, &arguments, sizeof arguments);
    return launch;
}
