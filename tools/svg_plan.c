#include "svg_plan.h"

#include <sys/param.h>

static struct patch patch_of(const struct tg_surface *surface, uint32_t index, uint32_t first,
                             uint32_t last)
{
    const struct tg_level *level = &surface->level[index];
    struct tg_extent tile = tg_pattern_tile(level->grid.pattern);
    struct tg_origin origin = {};
    tg_surface_origin(surface, index, first, &origin);
    uint64_t band_B = level->grid.band_pitch_B;
    uint64_t width_el = howmany((uint64_t)level->width_px, surface->block_width_px);
    return (struct patch){
        .level = index,
        .first_slice = first,
        .last_slice = last,
        .x_B = origin.offset_B % band_B / tg_extent_B(tile) * tile.width_B + origin.x_B,
        .y = origin.offset_B / band_B * tile.rows + origin.y_el,
        .width_B = (last - first) * level->grid.slice_step_B + width_el * surface->element_B,
        .rows = howmany((uint64_t)level->height_px, surface->block_height_px),
    };
}

static uint32_t group_count(const struct tg_level *level)
{
    return ((level->slices - 1) >> level->grid.group_log2) + 1;
}

static uint64_t group_y(const struct tg_surface *surface, uint32_t index, uint32_t group)
{
    uint32_t slice = group << surface->level[index].grid.group_log2;
    return patch_of(surface, index, slice, slice).y;
}

static void add_group(struct plan *plan, const struct tg_surface *surface, uint32_t index,
                      uint32_t group)
{
    const struct tg_level *level = &surface->level[index];
    uint32_t first = group << level->grid.group_log2;
    uint32_t count = MIN(1U << level->grid.group_log2, level->slices - first);
    uint32_t each = level->grid.slice_step_B && count <= MOST_ABREAST ? 1 : count;
    for (uint32_t i = 0; i < count; i += each)
        plan->patches[plan->patch_count++] =
            patch_of(surface, index, first + i, first + i + each - 1);
}

void plan_init(struct plan *plan, const struct tg_surface *surface)
{
    const struct tg_level *base = &surface->level[0];
    struct tg_extent tile = tg_pattern_tile(base->grid.pattern);
    plan->width_B = base->grid.band_pitch_B / tile.rows / tile.slices;
    plan->rows = howmany(surface->size_B, base->grid.band_pitch_B) * tile.rows;
    plan->patch_count = plan->cut_count = 0;

    /* Where each slice holds all its levels, they share level 0's cut. */
    uint64_t last_y = group_y(surface, 0, group_count(base) - 1);
    for (uint32_t i = 0; i < surface->levels; i++) {
        bool shares = i && group_y(surface, i, 0) <= last_y;
        uint32_t own = group_count(&surface->level[i]), groups = shares ? group_count(base) : own;
        uint32_t before_last = groups > MOST_SHOWN ? SHOWN_FIRST : groups - 1;
        for (uint32_t group = 0; group < MIN(before_last, own); group++)
            add_group(plan, surface, i, group);
        if (own == groups)
            add_group(plan, surface, i, groups - 1);
        if (groups > MOST_SHOWN && !shares) {
            uint64_t y = group_y(surface, i, SHOWN_FIRST);
            plan->cuts[plan->cut_count++] = (struct cut){ y, group_y(surface, i, groups - 1) - y };
        }
    }
}
