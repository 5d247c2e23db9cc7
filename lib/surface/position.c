/* Where a surface's pixels and images lie in its memory. */
#include <tegula/surface.h>

#include "tiling/pattern.h"

static enum tg_status locate(const struct tg_surface *surface, struct tg_point point,
                             uint64_t *offset_B)
{
    if (point.level >= surface->levels)
        return TG_ERROR_LEVEL;
    const struct tg_level *level = &surface->level[point.level];
    if (point.x_px >= level->width_px || point.y_px >= level->height_px || point.z >= level->slices)
        return TG_ERROR_POINT_OUTSIDE;
    uint64_t x_el = point.x_px / surface->block_width_px;
    *offset_B = tg_grid_offset_B(&level->grid, x_el * surface->element_B,
                                 point.y_px / surface->block_height_px, point.z);
    return TG_OK;
}

enum tg_status tg_surface_offset_B(const struct tg_surface *surface, struct tg_point point,
                                   uint64_t *offset_B)
{
    if (!surface || !offset_B)
        return TG_ERROR_NULL;
    if (!tg_tile_order_known(surface->tiling, surface->dim == TG_DIM_3D))
        return TG_ERROR_TILE_ORDER_UNKNOWN;
    return locate(surface, point, offset_B);
}

enum tg_status tg_surface_origin(const struct tg_surface *surface, uint32_t level, uint32_t slice,
                                 struct tg_origin *origin)
{
    if (!surface || !origin)
        return TG_ERROR_NULL;
    uint64_t offset_B;
    enum tg_status status =
        locate(surface, (struct tg_point){ .z = slice, .level = level }, &offset_B);
    if (status != TG_OK)
        return status;

    /* The order within the tile cancels out, so this holds for 3D Yf and Ys too. */
    struct tg_pattern pattern = surface->level[level].grid.pattern;
    offset_B = tg_swizzled(offset_B, pattern.swizzle);
    *origin = (struct tg_origin){
        .offset_B = offset_B - offset_B % tg_pattern_size_B(pattern),
        .x_B = tg_extract(offset_B, pattern.x),
        .y_el = tg_extract(offset_B, pattern.y),
        .z = tg_extract(offset_B, pattern.z),
    };
    return TG_OK;
}
