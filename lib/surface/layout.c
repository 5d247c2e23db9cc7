/*
 * A surface is one plane of elements, cut into tiles. Its levels are placed on the plane first, and
 * the pitches and the size follow from the area that they cover.
 */
#include "surface/layout.h"

#include "surface/rules.h"
#include "tiling/pattern.h"

#include <assert.h>
#include <stdckdint.h>

/* With 32-bit dimensions, each side stays far below 2^64 until slices or pitches multiply it. */
struct area {
    uint64_t width_B, rows;
};

/* Sticks just past the largest size, where one comparison at the end finds it. */
static uint64_t capped_product(uint64_t a, uint64_t b)
{
    uint64_t product;
    return ckd_mul(&product, a, b) ? TG_MAX_SIZE_B + 1 : tg_min(product, TG_MAX_SIZE_B + 1);
}

/* Takes at most as many steps as the smaller number, and the hardware's alignments are small. */
static uint64_t least_common_multiple(uint64_t a, uint64_t b)
{
    uint64_t multiple = tg_max(a, b);
    while (multiple % a || multiple % b)
        multiple += tg_max(a, b);
    return multiple;
}

static uint32_t minify(uint32_t size, uint32_t level)
{
    return (uint32_t)tg_max(size >> level, 1);
}

static struct area image_area(const struct tg_surface *surface, uint32_t level)
{
    uint64_t width_el =
        tg_div_up(minify(surface->level[0].width_px, level), surface->block_width_px);
    uint64_t rows = tg_div_up(minify(surface->level[0].height_px, level), surface->block_height_px);
    return (struct area){ width_el * surface->element_B, rows };
}

static struct area padded_area(const struct tg_surface *surface, uint32_t level)
{
    struct area image = image_area(surface, level);
    return (struct area){ tg_round_up(image.width_B, surface->align_width_el * surface->element_B),
                          tg_round_up(image.rows, surface->align_height_el) };
}

/* Returns the area of one slice with all its levels or, in the 3D arrangement, of everything. */
static struct area place_levels(struct tg_surface *surface, enum tg_arrangement arrangement)
{
    if (arrangement == TG_ARRANGE_2D && surface->levels == 1)
        return image_area(surface, 0);

    struct area covered = {};
    uint64_t x_B = 0;
    uint64_t y = 0;
    for (uint32_t i = 0, abreast = 1; i < surface->levels; i++, abreast *= 2) {
        struct tg_level *level = &surface->level[i];
        struct area area = padded_area(surface, i);
        level->grid.x_B = x_B;
        level->grid.y = y;
        if (arrangement == TG_ARRANGE_1D) {
            area.rows = 1;
        } else if (arrangement == TG_ARRANGE_3D) {
            level->grid.group_log2 = i;
            level->grid.slice_step_B = i ? area.width_B : 0;
            level->grid.group_rows = area.rows;
            area.width_B *= tg_min(level->slices, abreast);
            area.rows *= tg_div_up(level->slices, abreast);
        }
        covered.width_B = tg_max(covered.width_B, x_B + area.width_B);
        covered.rows = tg_max(covered.rows, y + area.rows);

        if (arrangement == TG_ARRANGE_1D || (arrangement == TG_ARRANGE_2D && i == 1))
            x_B += area.width_B;
        else
            y += area.rows;
    }
    return covered;
}

static enum tg_status too_large(const struct tg_surface *surface, enum tg_status on_hardware)
{
    return surface->gen == TG_GEN_NONE ? TG_ERROR_OVERFLOW : on_hardware;
}

static enum tg_status set_row_pitch(struct tg_surface *surface, const struct tg_surface_desc *desc,
                                    const struct tg_rules *rules, uint64_t width_B)
{
    uint64_t align_B = least_common_multiple(rules->row_pitch_align_B, desc->row_pitch_align_B);
    uint64_t least_B = width_B * tg_pitch_factor(desc->tiling);
    uint64_t pitch_B = desc->row_pitch_B;
    if (!pitch_B && rules->arrangement == TG_ARRANGE_1D)
        pitch_B = desc->slice_pitch_B; /* a slice is a row */
    if (!pitch_B)
        pitch_B = tg_round_up(least_B, align_B);

    if (pitch_B < least_B)
        return TG_ERROR_PITCH_TOO_SMALL;
    if (pitch_B > rules->max_row_pitch_B)
        return too_large(surface, TG_ERROR_PITCH_TOO_LARGE);
    if (pitch_B % align_B)
        return TG_ERROR_PITCH_ALIGNMENT;
    surface->row_pitch_B = pitch_B;
    return TG_OK;
}

static uint64_t plane_pitch_B(const struct tg_surface *surface)
{
    return surface->row_pitch_B / tg_pitch_factor(surface->tiling);
}

static uint64_t least_array_pitch_rows(const struct tg_surface *surface,
                                       const struct tg_rules *rules, uint64_t covered_rows)
{
    if (rules->arrangement == TG_ARRANGE_3D)
        return padded_area(surface, 0).rows;
    if (rules->array_pitch_reserve) /* Ivy Bridge PRM vol. 1, "Surface Arrays": h0 + h1 + 12j */
        return padded_area(surface, 0).rows + padded_area(surface, 1).rows +
               12 * surface->align_height_el;
    return tg_round_up(covered_rows, rules->array_pitch_align_rows);
}

static enum tg_status set_slice_pitch(struct tg_surface *surface,
                                      const struct tg_surface_desc *desc,
                                      const struct tg_rules *rules, uint64_t covered_rows)
{
    uint64_t row_B = plane_pitch_B(surface);
    assert(row_B);
    uint64_t least_B = capped_product(least_array_pitch_rows(surface, rules, covered_rows), row_B);
    uint64_t pitch_B = desc->slice_pitch_B ? desc->slice_pitch_B : least_B;
    if (tg_max(pitch_B, least_B) > TG_MAX_SIZE_B)
        return TG_ERROR_OVERFLOW;
    if (pitch_B < least_B)
        return TG_ERROR_SLICE_PITCH_TOO_SMALL;
    if (pitch_B != least_B && rules->array_pitch_fixed)
        return TG_ERROR_SLICE_PITCH_FIXED;
    bool any_byte = desc->gen == TG_GEN_NONE && desc->tiling == TG_TILING_LINEAR;
    if (!any_byte && (pitch_B % row_B || pitch_B / row_B % rules->array_pitch_align_rows))
        return TG_ERROR_SLICE_PITCH_ALIGNMENT;

    surface->slice_pitch_B = pitch_B;
    surface->array_pitch_rows = pitch_B / row_B;
    return tg_qpitch(surface) > rules->max_qpitch ? TG_ERROR_SLICE_PITCH_TOO_LARGE : TG_OK;
}

/* Tiles that are several slices deep make the plane a stack of slabs, each that deep. */
static uint64_t size_B(const struct tg_surface *surface, enum tg_arrangement arrangement,
                       struct tg_extent tile, uint64_t covered_rows)
{
    uint64_t slabs_before_last =
        arrangement == TG_ARRANGE_3D ? 0 : (surface->level[0].slices - 1) / tile.slices;
    if (surface->tiling == TG_TILING_LINEAR)
        return capped_product(slabs_before_last, surface->slice_pitch_B) +
               capped_product(covered_rows, surface->row_pitch_B);
    uint64_t rows = capped_product(slabs_before_last, surface->array_pitch_rows) + covered_rows;
    return capped_product(tg_round_up(rows, tile.rows),
                          capped_product(plane_pitch_B(surface), tile.slices));
}

static void finish_grids(struct tg_surface *surface, enum tg_arrangement arrangement,
                         struct tg_extent tile)
{
    for (uint32_t i = 0; i < surface->levels; i++) {
        struct tg_grid *grid = &surface->level[i].grid;
        grid->band_pitch_B = plane_pitch_B(surface) * tile.rows * tile.slices;
        if (arrangement == TG_ARRANGE_3D)
            continue;
        grid->group_log2 = (uint32_t)__builtin_ctz(tile.slices);
        if (surface->tiling == TG_TILING_LINEAR)
            grid->group_B = surface->slice_pitch_B;
        else
            grid->group_rows = surface->array_pitch_rows;
    }
}

static uint64_t linear_end_B(const struct tg_surface *surface)
{
    uint64_t end_B = 0;
    for (uint32_t i = 0; i < surface->levels; i++) {
        const struct tg_level *level = &surface->level[i];
        struct area image = image_area(surface, i);
        end_B = tg_max(end_B, tg_grid_offset_B(&level->grid, image.width_B, image.rows - 1,
                                               level->slices - 1));
    }
    return end_B;
}

static void describe(struct tg_surface *surface, const struct tg_surface_desc *desc,
                     const struct tg_rules *rules, struct tg_pattern pattern)
{
    const struct tg_format_info *format = tg_format_info(desc->format);
    *surface = (struct tg_surface){
        .format = desc->format,
        .tiling = desc->tiling,
        .swizzle = desc->swizzle,
        .gen = desc->gen,
        .dim = desc->dim,
        .usage = desc->usage,
        .element_B = format->element_B,
        .block_width_px = format->block_width_px,
        .block_height_px = format->block_height_px,
        .align_width_el = rules->align_width_el,
        .align_height_el = rules->align_height_el,
        .align_depth_el = rules->align_depth_el,
        .base_align_B = (uint32_t)tg_max(desc->base_align_B, tg_pattern_size_B(pattern)),
        .levels = desc->levels,
    };
    for (uint32_t i = 0; i < desc->levels; i++) {
        surface->level[i] = (struct tg_level){
            .width_px = minify(desc->width_px, i),
            .height_px = minify(desc->height_px, i),
            .slices = minify(desc->depth_px, i) * desc->layers,
            .grid.pattern = pattern,
        };
    }
}

enum tg_status tg_lay_out(struct tg_surface *surface, const struct tg_surface_desc *desc,
                          struct tg_pattern pattern)
{
    struct tg_rules rules = tg_rules_for(desc, pattern);
    describe(surface, desc, &rules, pattern);
    struct area covered = place_levels(surface, rules.arrangement);

    enum tg_status status = set_row_pitch(surface, desc, &rules, covered.width_B);
    if (status == TG_OK)
        status = set_slice_pitch(surface, desc, &rules, covered.rows);
    if (status != TG_OK)
        return status;

    struct tg_extent tile = tg_pattern_tile(pattern);
    surface->size_B = size_B(surface, rules.arrangement, tile, covered.rows);
    if (surface->size_B > rules.max_size_B)
        return too_large(surface, TG_ERROR_SURFACE_TOO_LARGE);
    finish_grids(surface, rules.arrangement, tile);
    surface->min_size_B = tg_pattern_is_linear(pattern) ? linear_end_B(surface) : surface->size_B;
    return TG_OK;
}
