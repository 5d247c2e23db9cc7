/* Read, write, copy and fill: check the arguments, make a job, and hand it on. */
#include "blit/check.h"
#include "blit/engine.h"
#include "blit/overlap.h"
#include "surface/convert.h"
#include "tiling/copy.h"

enum direction {
    READ,
    WRITE
};

/* Flipped rows count as a conversion, since no device takes their negative pitch. */
static enum tg_status find_conversion(const struct tg_surface *surface,
                                      const struct tg_linear *linear, enum direction way,
                                      struct tg_conversion *conversion)
{
    enum tg_format own = surface->format, theirs = linear->format ? linear->format : own;
    *conversion = (struct tg_conversion){ theirs != own || linear->flip, way == READ,
                                          way == READ ? own : theirs, way == READ ? theirs : own,
                                          surface->element_B };
    if (theirs == own)
        return linear->flip && surface->block_height_px > 1 ? TG_ERROR_NO_CONVERSION : TG_OK;
    if (!tg_format_info(theirs))
        return TG_ERROR_FORMAT;
    conversion->row_element_B = tg_format_info(theirs)->element_B;
    return tg_format_converts(own) && tg_format_converts(theirs) ? TG_OK : TG_ERROR_NO_CONVERSION;
}

[[gnu::noinline]] static enum tg_status move(struct tg_engine *engine, const struct tg_image *image,
                                             const struct tg_box *box,
                                             const struct tg_linear *linear,
                                             const struct tg_options *options, enum direction way)
{
    struct tg_region region;
    struct tg_conversion conversion;
    enum tg_status status = linear ? tg_check_region(image, box, &region) : TG_ERROR_NULL;
    if (status != TG_OK ||
        (status = find_conversion(image->surface, linear, way, &conversion)) != TG_OK)
        return status;

    uint32_t element_B = image->surface->element_B;
    struct tg_extent extent = region.extent;
    if (conversion.active)
        extent.width_B = extent.width_B / element_B * conversion.row_element_B;
    struct tg_side own = tg_region_side(image, &region), rows;
    if ((status = tg_check_linear(linear, extent, &rows)) != TG_OK)
        return status;
    if (tg_spans_meet(&own, region.extent, &rows, extent))
        return TG_ERROR_OVERLAP;
    if (linear->flip) {
        rows.memory.offset_B = (extent.rows - 1) * rows.grid.band_pitch_B;
        rows.grid.band_pitch_B = -rows.grid.band_pitch_B;
    }
    struct tg_job job = {
        .to = way == READ ? rows : own,
        .from = way == READ ? own : rows,
        .extent = region.extent,
        .element_B = element_B,
        .conversion = conversion,
    };
    return tg_engine_dispatch(engine, &job, options);
}

/*
 * Making a job takes longer than copying a few hundred bytes. So the commonest small transfer, a
 * box of one slice in ordinary memory, goes straight to the loop in which its job would end. False
 * leaves all others, bad ones included, to move(). With `is_plain` it takes only the first slice of
 * a tiled image, and needs so few registers that it is a fifth faster.
 */
TG_INLINE bool move_small(struct tg_engine *engine, const struct tg_image *image,
                          const struct tg_box *box, const struct tg_linear *linear,
                          enum direction way, bool is_plain)
{
    if (!image || !box || !linear || !image->surface ||
        (box->slices / 2 | image->memory.kind | linear->kind | linear->flip | linear->format))
        return false;
    const struct tg_surface *surface = image->surface;
    if (is_plain ? box->level | box->z : box->level >= surface->levels)
        return false;
    const struct tg_level *level = &surface->level[box->level];
    if (is_plain ? !tg_pattern_has_pieces(level->grid.pattern)
                 : tg_pattern_is_stencil(level->grid.pattern) || box->z >= level->slices)
        return false;
    if (level->grid.pattern.z || (surface->block_width_px | surface->block_height_px) != 1 ||
        (uint64_t)box->x_px + box->width_px > level->width_px ||
        (uint64_t)box->y_px + box->height_px > level->height_px ||
        image->memory.size_B < surface->min_size_B || !image->memory.handle || !linear->data)
        return false;

    uint64_t width_B = (uint64_t)box->width_px * surface->element_B, rows = box->height_px;
    uint64_t pitch_B = linear->row_pitch_B ? linear->row_pitch_B : width_B;
    uint64_t used_B = (rows - 1) * pitch_B + width_B;
    uintptr_t memory = (uintptr_t)image->memory.handle + image->memory.offset_B;
    if (pitch_B > INT32_MAX || pitch_B < width_B || width_B * rows - 1 >= TG_SMALL_JOB_B ||
        used_B > linear->size_B || (image->memory.offset_B | image->memory.size_B) > PTRDIFF_MAX ||
        tg_ranges_meet(memory, surface->min_size_B, (uintptr_t)linear->data, used_B))
        return false;

    struct tg_plane plane = {
        (uint8_t *)memory, level->grid.pattern, (int64_t)level->grid.band_pitch_B, 0, 0, 0
    };
    if (box->level | box->z)
        plane = tg_grid_plane(&level->grid, plane.base, box->z);
    plane.x_B += (uint64_t)box->x_px * surface->element_B;
    plane.y += box->y_px;
    struct tg_walk walk = {
        .plane = plane,
        .linear = linear->data,
        .pitch_B = (int64_t)pitch_B,
        .width_B = width_B,
        .rows = rows,
        .cold = false,
        .continues = false, /* every field is named, or gcc clears them all first */
    };
    const struct tg_walker *walker = tg_engine_walker(engine);
    if (is_plain || !tg_pattern_is_linear(plane.pattern)) {
        (way == READ ? walker->detile : walker->tile)(&walk);
        return true;
    }
    if (way == WRITE) {
        walk.plane = tg_linear_plane(walk.linear, walk.pitch_B);
        walk.linear = tg_linear_corner(&plane);
        walk.pitch_B = plane.band_pitch_B;
    }
    walker->copy_rows(&walk, false);
    return true;
}

[[gnu::noinline]] static enum tg_status move_any(struct tg_engine *engine,
                                                 const struct tg_image *image,
                                                 const struct tg_box *box,
                                                 const struct tg_linear *linear, enum direction way)
{
    return move_small(engine, image, box, linear, way, false)
               ? TG_OK
               : move(engine, image, box, linear, nullptr, way);
}

enum tg_status tg_read(struct tg_engine *engine, const struct tg_image *image,
                       const struct tg_box *box, const struct tg_linear *to)
{
    return move_small(engine, image, box, to, READ, true) ? TG_OK
                                                          : move_any(engine, image, box, to, READ);
}

enum tg_status tg_write(struct tg_engine *engine, const struct tg_image *image,
                        const struct tg_box *box, const struct tg_linear *from)
{
    return move_small(engine, image, box, from, WRITE, true)
               ? TG_OK
               : move_any(engine, image, box, from, WRITE);
}

enum tg_status tg_read_with(struct tg_engine *engine, const struct tg_image *image,
                            const struct tg_box *box, const struct tg_linear *to,
                            const struct tg_options *options)
{
    return move(engine, image, box, to, options, READ);
}

enum tg_status tg_write_with(struct tg_engine *engine, const struct tg_image *image,
                             const struct tg_box *box, const struct tg_linear *from,
                             const struct tg_options *options)
{
    return move(engine, image, box, from, options, WRITE);
}

enum tg_status tg_fill_with(struct tg_engine *engine, const struct tg_image *image,
                            const struct tg_box *box, const union tg_color *color,
                            const struct tg_options *options)
{
    struct tg_region region;
    enum tg_status status = tg_check_region(image, box, &region);
    if (status != TG_OK)
        return status;
    struct tg_job job = {
        .to = tg_region_side(image, &region),
        .extent = region.extent,
        .element_B = image->surface->element_B,
        .is_fill = true,
    };
    status = tg_format_pack(image->surface->format, color, job.element);
    return status != TG_OK ? status : tg_engine_dispatch(engine, &job, options);
}

enum tg_status tg_fill(struct tg_engine *engine, const struct tg_image *image,
                       const struct tg_box *box, const union tg_color *color)
{
    return tg_fill_with(engine, image, box, color, nullptr);
}

static bool regions_meet(const struct tg_region *a, const struct tg_region *b)
{
    return tg_ranges_meet(a->x_B, a->extent.width_B, b->x_B, b->extent.width_B) &&
           tg_ranges_meet(a->y, a->extent.rows, b->y, b->extent.rows) &&
           tg_ranges_meet(a->z, a->extent.slices, b->z, b->extent.slices);
}

enum tg_status tg_copy_with(struct tg_engine *engine, const struct tg_image *from,
                            const struct tg_box *box, const struct tg_image *to,
                            const struct tg_point *corner, const struct tg_options *options)
{
    struct tg_region source, target;
    enum tg_status status = tg_check_region(from, box, &source);
    if (status != TG_OK || (status = tg_check_image(to)) != TG_OK)
        return status;
    if (from->surface->format != to->surface->format)
        return TG_ERROR_FORMAT_MISMATCH;

    struct tg_point at = corner ? *corner : (struct tg_point){};
    struct tg_box taken = tg_box_or_all(from->surface, box);
    struct tg_box placed = { at.x_px, at.y_px,      taken.width_px, taken.height_px,
                             at.z,    taken.slices, at.level };
    if ((status = tg_check_region(to, &placed, &target)) != TG_OK)
        return status;

    struct tg_job job = {
        .to = tg_region_side(to, &target),
        .from = tg_region_side(from, &source),
        .extent = source.extent,
        .element_B = from->surface->element_B,
    };
    if (tg_spans_meet(&job.to, job.extent, &job.from, job.extent) &&
        (!tg_same_image(from, to) || (taken.level == at.level && regions_meet(&source, &target))))
        return TG_ERROR_OVERLAP;
    return tg_engine_dispatch(engine, &job, options);
}

enum tg_status tg_copy(struct tg_engine *engine, const struct tg_image *from,
                       const struct tg_box *box, const struct tg_image *to,
                       const struct tg_point *corner)
{
    return tg_copy_with(engine, from, box, to, corner, nullptr);
}
