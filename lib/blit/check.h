/* The checks of a transfer's arguments. */
#pragma once

#include <tegula/job.h>

#include "tiling/pattern.h"

#include <stdckdint.h>

/* A box that has been checked against its image, in bytes and rows of elements. */
struct tg_region {
    const struct tg_grid *grid; /* the level's */
    uint64_t x_B;
    uint32_t y, z;
    struct tg_extent extent;
};

static inline enum tg_status tg_check_image(const struct tg_image *image)
{
    if (!image || !image->surface || !image->memory.handle)
        return TG_ERROR_NULL;
    const struct tg_surface *surface = image->surface;
    if ((unsigned)image->memory.kind >= TG_MEMORY_KIND_COUNT)
        return TG_ERROR_ENUM;
    if (!surface->element_B)
        return TG_ERROR_FORMAT;
    if (!tg_tile_order_known(surface->tiling, surface->dim == TG_DIM_3D))
        return TG_ERROR_TILE_ORDER_UNKNOWN;
    if (image->memory.size_B < surface->min_size_B)
        return TG_ERROR_IMAGE_MEMORY_TOO_SMALL;
    return tg_range_fits(image->memory.offset_B, image->memory.size_B, UINT64_MAX)
               ? TG_OK
               : TG_ERROR_OVERFLOW;
}

/* Turns one axis of a box from pixels into blocks. False if that would split a block. */
static inline bool tg_in_blocks(uint32_t *start, uint32_t *length, uint32_t block_px,
                                uint32_t level_px)
{
    if (block_px == 1)
        return true;
    bool whole =
        *start % block_px == 0 && (*length % block_px == 0 || *start + *length == level_px);
    *start /= block_px;
    *length = (uint32_t)tg_div_up(*length, block_px);
    return whole;
}

static inline struct tg_box tg_box_or_all(const struct tg_surface *surface,
                                          const struct tg_box *box)
{
    const struct tg_level *first = &surface->level[0];
    return box ? *box
               : (struct tg_box){ .width_px = first->width_px,
                                  .height_px = first->height_px,
                                  .slices = first->slices };
}

static inline enum tg_status tg_check_region(const struct tg_image *image,
                                             const struct tg_box *given, struct tg_region *region)
{
    enum tg_status status = tg_check_image(image);
    if (status != TG_OK)
        return status;
    const struct tg_surface *surface = image->surface;
    struct tg_box box = tg_box_or_all(surface, given);
    box.slices += !box.slices;

    if (box.level >= surface->levels)
        return TG_ERROR_LEVEL;
    const struct tg_level *level = &surface->level[box.level];
    if (!box.width_px || !box.height_px)
        return TG_ERROR_BOX_EMPTY;
    if ((uint64_t)box.x_px + box.width_px > level->width_px ||
        (uint64_t)box.y_px + box.height_px > level->height_px ||
        (uint64_t)box.z + box.slices > level->slices)
        return TG_ERROR_BOX_OUTSIDE;
    if (!tg_in_blocks(&box.x_px, &box.width_px, surface->block_width_px, level->width_px) ||
        !tg_in_blocks(&box.y_px, &box.height_px, surface->block_height_px, level->height_px))
        return TG_ERROR_BOX_SPLITS_BLOCK;

    uint64_t element_B = surface->element_B;
    *region = (struct tg_region){ &level->grid,
                                  box.x_px * element_B,
                                  box.y_px,
                                  box.z,
                                  { box.width_px * element_B, box.height_px, box.slices } };
    return TG_OK;
}

/* False if it overflows. */
static inline bool tg_add_product(uint64_t *sum, uint64_t a, uint64_t b)
{
    uint64_t product;
    return !ckd_mul(&product, a, b) && !ckd_add(sum, *sum, product);
}

/* A slice may start in the padding of the row before it. The side's memory is cut to the box. */
TG_INLINE enum tg_status tg_check_rows(const struct tg_rows *rows, struct tg_extent extent,
                                       struct tg_side *side)
{
    uint64_t pitch_B = rows->row_pitch_B ? rows->row_pitch_B : extent.width_B;
    uint64_t slice_B = rows->slice_pitch_B, start_B = rows->x_B, used_B = extent.width_B;
    if (pitch_B < extent.width_B)
        return TG_ERROR_PITCH_TOO_SMALL;
    if (pitch_B > PTRDIFF_MAX / 8 || !tg_add_product(&used_B, extent.rows - 1, pitch_B) ||
        (!slice_B && !tg_add_product(&slice_B, extent.rows, pitch_B)))
        return TG_ERROR_OVERFLOW;
    if (slice_B < used_B)
        return TG_ERROR_SLICE_PITCH_TOO_SMALL;
    if (!tg_add_product(&used_B, extent.slices - 1, slice_B) || used_B > PTRDIFF_MAX ||
        !tg_add_product(&start_B, rows->y, pitch_B) || !tg_add_product(&start_B, rows->z, slice_B))
        return TG_ERROR_OVERFLOW;
    if (!tg_range_fits(start_B, used_B, rows->memory.size_B))
        return TG_ERROR_LINEAR_MEMORY_TOO_SMALL;

    *side = (struct tg_side){ rows->memory, { .band_pitch_B = pitch_B, .group_B = slice_B } };
    side->memory.offset_B += start_B;
    side->memory.size_B = used_B;
    return TG_OK;
}

static inline enum tg_status tg_check_linear(const struct tg_linear *linear,
                                             struct tg_extent extent, struct tg_side *side)
{
    if (!linear->data)
        return TG_ERROR_NULL;
    if ((unsigned)linear->kind > TG_MEMORY_PINNED)
        return TG_ERROR_MEMORY_KIND;
    struct tg_rows rows = { { linear->kind, linear->data, 0, linear->size_B },
                            .row_pitch_B = linear->row_pitch_B,
                            .slice_pitch_B = extent.slices > 1 ? linear->slice_pitch_B : 0 };
    return tg_check_rows(&rows, extent, side);
}

static inline struct tg_side tg_region_side(const struct tg_image *image,
                                            const struct tg_region *region)
{
    struct tg_side side = { image->memory, *region->grid };
    side.grid.x_B += region->x_B;
    side.grid.y += region->y;
    side.grid.z += region->z;
    return side;
}

static inline uint8_t *tg_host_address(struct tg_memory memory)
{
    return (uint8_t *)memory.handle + memory.offset_B;
}
