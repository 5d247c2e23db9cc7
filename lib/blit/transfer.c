/* Read, write, copy and fill: check the arguments, make a job, and hand it on. */
#include "blit/check.h"
#include "blit/engine.h"
#include "blit/overlap.h"
#include "tiling/walker.h"

enum direction {
    READ,
    WRITE
};

__attribute__((noinline)) static enum tg_status
move(struct tg_engine *engine, const struct tg_image *image, const struct tg_box *box,
     const struct tg_linear *linear, const struct tg_options *options, enum direction way)
{
    struct tg_region region;
    struct tg_rows rows;
    enum tg_status status = tg_check_region(image, box, &region);
    if (status != TG_OK || (status = tg_check_linear(linear, region.extent, &rows)) != TG_OK)
        return status;

    struct tg_side tiled = tg_region_side(image, &region);
    struct tg_side host = {
        .memory = { linear->kind, linear->data, 0, rows.used_B },
        .grid = { .band_pitch_B = rows.row_pitch_B, .group_B = rows.slice_pitch_B },
    };
    struct tg_job job = {
        .to = way == READ ? host : tiled,
        .from = way == READ ? tiled : host,
        .extent = region.extent,
        .element_B = image->surface->element_B,
    };
    return tg_spans_meet(&job) ? TG_ERROR_OVERLAP : tg_engine_dispatch(engine, &job, options);
}

/*
 * Making a job takes longer than copying a few hundred bytes. So a small, valid box of one slice
 * in ordinary memory goes straight to the loop in which its job would end. False leaves all other
 * transfers, bad ones included, to move().
 */
TG_INLINE bool move_small(struct tg_engine *engine, const struct tg_image *image,
                          const struct tg_box *box, const struct tg_linear *linear,
                          enum direction way)
{
    struct tg_region region;
    struct tg_rows rows;
    if (tg_check_region(image, box, &region) != TG_OK || region.extent.slices > 1 ||
        tg_check_linear(linear, region.extent, &rows) != TG_OK ||
        region.extent.width_B * region.extent.rows > TG_SMALL_JOB_B ||
        image->memory.kind != TG_MEMORY_HOST || linear->kind != TG_MEMORY_HOST ||
        !tg_pattern_has_pieces(region.grid->pattern))
        return false;
    uint8_t *memory = tg_host_address(image->memory);
    if (tg_ranges_meet((uintptr_t)memory, image->memory.size_B, (uintptr_t)linear->data,
                       rows.used_B))
        return false;

    struct tg_walk walk = {
        .plane = tg_grid_plane(region.grid, memory, region.z),
        .linear = linear->data,
        .pitch_B = (int64_t)rows.row_pitch_B,
        .width_B = region.extent.width_B,
        .rows = region.extent.rows,
    };
    walk.plane.x_B += region.x_B;
    walk.plane.y += region.y;
    const struct tg_walker *walker = tg_engine_walker(engine);
    (way == READ ? walker->detile : walker->tile)(&walk);
    return true;
}

enum tg_status tg_read(struct tg_engine *engine, const struct tg_image *image,
                       const struct tg_box *box, const struct tg_linear *to)
{
    return move_small(engine, image, box, to, READ) ? TG_OK
                                                    : move(engine, image, box, to, NULL, READ);
}

enum tg_status tg_write(struct tg_engine *engine, const struct tg_image *image,
                        const struct tg_box *box, const struct tg_linear *from)
{
    return move_small(engine, image, box, from, WRITE)
               ? TG_OK
               : move(engine, image, box, from, NULL, WRITE);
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
    return tg_fill_with(engine, image, box, color, NULL);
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

    struct tg_point at = corner ? *corner : (struct tg_point){ 0 };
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
    if (tg_spans_meet(&job) &&
        (!tg_same_image(from, to) || (taken.level == at.level && regions_meet(&source, &target))))
        return TG_ERROR_OVERLAP;
    return tg_engine_dispatch(engine, &job, options);
}

enum tg_status tg_copy(struct tg_engine *engine, const struct tg_image *from,
                       const struct tg_box *box, const struct tg_image *to,
                       const struct tg_point *corner)
{
    return tg_copy_with(engine, from, box, to, corner, NULL);
}
