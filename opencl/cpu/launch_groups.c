#include "launch_groups.h"

#include "util.h"

#include <assert.h>
#include <stdckdint.h>

enum {
    /* Enough to hide the cost of starting a group. */
    GROUP_ITEMS = 256,
    BOX_ITEMS = 8192,
    BOX_HEIGHT = 32, /* a tile's */
    BOXES_PER_THREAD = 4,
    LEAST_LANES = 3,
};

/* Prefers one that fills its bundles. */
static uint64_t largest_divisor(uint64_t value, uint64_t limit, uint64_t multiple)
{
    if (value % multiple || limit < multiple)
        multiple = 1;
    uint64_t divisor = tg_min(value, limit) / multiple * multiple;
    while (value % divisor)
        divisor -= multiple;
    return divisor;
}

/* Long rows suit the caches, as long as every thread still gets a group. */
static void choose_groups(const struct tg_kernel_info *kernel, const struct tg_ndrange *range,
                          uint64_t room, struct tg_cpu_group *group)
{
    for (uint32_t d = 0; d < 3; d++) {
        uint64_t size = d < range->dimensions ? range->local[d] : 1;
        if (!size)
            size = kernel->required_size[d];
        if (!size) {
            size = largest_divisor(group->global_size[d], room, d ? 1 : TG_CPU_LANES);
            room /= size;
        }
        group->size[d] = size;
    }
}

static bool has_tiles(const struct tg_kernel_info *kernel, const union tg_launch_arg *args)
{
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (kernel->args[i].kind == TG_ARG_IMAGE &&
            args[i].image.image.surface->tiling != TG_TILING_LINEAR)
            return true;
    return false;
}

bool tg_shape_groups(const struct tg_kernel_info *kernel, const struct tg_ndrange *range,
                     uint32_t threads, struct tg_cpu_group *group)
{
    uint64_t items = 1;
    group->dimensions = range->dimensions;
    for (uint32_t d = 0; d < 3; d++) {
        group->size[d] = group->global_size[d] = d < range->dimensions ? range->global[d] : 1;
        group->global_offset[d] = d < range->dimensions ? range->offset[d] : 0;
        if (ckd_mul(&items, items, group->global_size[d]) || items > INT64_MAX)
            return false;
    }
    if (items && kernel->sees_groups)
        choose_groups(kernel, range, tg_min(GROUP_ITEMS, tg_div_up(items, threads)), group);
    for (uint32_t d = 0; items && d < 3; d++)
        group->count[d] = group->global_size[d] / group->size[d];
    return true;
}

uint32_t tg_lanes_for(const struct tg_cpu_group *group)
{
    return group->size[0] < LEAST_LANES ? 1 : TG_CPU_LANES;
}

void tg_cut_boxes(const struct tg_kernel_info *kernel, const union tg_launch_arg *args,
                  bool crosses_rows, uint32_t threads, struct tg_cpu_group *group)
{
    uint64_t *size = group->size;
    uint64_t room = tg_div_up(size[0] * size[1] * size[2], (uint64_t)threads * BOXES_PER_THREAD);
    room = tg_round_up(tg_min(room, BOX_ITEMS), TG_CPU_LANES);
    bool tiled = has_tiles(kernel, args);
    if (size[1] > 1 && (tiled || crosses_rows)) {
        size[0] = tg_min(size[0], tiled ? TG_CPU_BOX_WIDTH : BOX_ITEMS / BOX_HEIGHT);
        size[1] = tg_min(size[1], BOX_HEIGHT);
    }
    for (uint32_t d = 0; d < 3; d++) {
        size[d] = tg_min(size[d], room);
        assert(size[d]);
        room /= size[d];
        group->count[d] = tg_div_up(group->global_size[d], size[d]);
    }
}
