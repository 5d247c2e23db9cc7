#include "blit/overlap.h"

#include <string.h>

static bool share_addresses(struct tg_memory a, struct tg_memory b)
{
    return (tg_memory_is_host(a) && tg_memory_is_host(b)) ||
           (a.kind == b.kind && a.handle == b.handle);
}

bool tg_spans_meet(const struct tg_side *a, struct tg_extent a_extent, const struct tg_side *b,
                   struct tg_extent b_extent)
{
    uint64_t a_B = tg_memory_start(a->memory), b_B = tg_memory_start(b->memory);
    if (!share_addresses(a->memory, b->memory) ||
        !tg_ranges_meet(a_B, a->memory.size_B, b_B, b->memory.size_B))
        return false;
    struct tg_span x = tg_grid_span(&a->grid, a_extent), y = tg_grid_span(&b->grid, b_extent);
    return tg_ranges_meet(a_B + x.start_B, x.end_B - x.start_B, b_B + y.start_B,
                          y.end_B - y.start_B);
}

static bool same_grid(const struct tg_grid *a, const struct tg_grid *b)
{
    return memcmp(&a->pattern, &b->pattern, sizeof a->pattern) == 0 &&
           a->band_pitch_B == b->band_pitch_B && a->x_B == b->x_B && a->y == b->y &&
           a->group_log2 == b->group_log2 && a->slice_step_B == b->slice_step_B &&
           a->group_rows == b->group_rows && a->group_B == b->group_B;
}

bool tg_same_image(const struct tg_image *a, const struct tg_image *b)
{
    if (!share_addresses(a->memory, b->memory) ||
        tg_memory_start(a->memory) != tg_memory_start(b->memory) ||
        a->surface->levels != b->surface->levels)
        return false;
    for (uint32_t i = 0; i < a->surface->levels; i++) {
        const struct tg_level *x = &a->surface->level[i], *y = &b->surface->level[i];
        if (x->width_px != y->width_px || x->height_px != y->height_px ||
            !same_grid(&x->grid, &y->grid))
            return false;
    }
    return true;
}
