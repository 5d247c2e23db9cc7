#include "cell.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

const union tg_color cell_color = { .f = { 0.2F, 0.4F, 0.6F, 1 } };

static uint32_t element_B(enum tg_format format)
{
    return tg_format_info(format)->element_B;
}

static enum tg_format rows_format(const struct cell *cell)
{
    return cell->shape->rows_format ? cell->shape->rows_format : cell->surface.format;
}

bool cell_init(struct cell *cell, const struct shape *shape, enum tg_tiling tiling)
{
    struct tg_surface_desc desc = shape->desc;
    desc.format = desc.format ? desc.format : TG_FORMAT_R8G8B8A8_UNORM;
    desc.gen = TG_GEN_NONE;
    desc.tiling = tiling;
    *cell = (struct cell){ .shape = shape, .box = shape->box };
    if (tg_surface_init(&cell->surface, &desc) != TG_OK ||
        tg_surface_offset_B(&cell->surface, (struct tg_point){}, &(uint64_t){}) != TG_OK)
        return false;
    desc.tiling = tiling == TG_TILING_Y ? TG_TILING_X : TG_TILING_Y;
    BENCH_OK(tg_surface_init(&cell->retiled, &desc));

    const struct tg_level *level = &cell->surface.level[0];
    struct tg_box *box = &cell->box;
    if (!box->width_px)
        *box = (struct tg_box){ 0, 0, level->width_px, level->height_px, 0, level->slices };
    box->slices = MAX(box->slices, 1);
    cell->rows = cell->extent = (struct tg_extent){ box->width_px, box->height_px, box->slices };
    cell->extent.width_B *= element_B(desc.format);
    cell->rows.width_B *= element_B(rows_format(cell));
    cell->size_B = MAX(MAX(cell->surface.size_B, cell->retiled.size_B), tg_extent_B(cell->rows));
    return true;
}

uint64_t cell_moved_B(const struct cell *cell)
{
    return (tg_extent_B(cell->extent) + tg_extent_B(cell->rows)) / 2;
}

static void convert(struct tg_engine *engine, struct end to, struct end from, uint64_t count)
{
    struct tg_surface row;
    BENCH_OK(tg_surface_init(&row, &(struct tg_surface_desc){ from.format, TG_TILING_LINEAR,
                                                              .gen = TG_GEN_NONE,
                                                              .width_px = (uint32_t)count }));
    struct tg_linear rows = { .data = to.data,
                              .size_B = count * element_B(to.format),
                              .format = to.format };
    BENCH_OK(tg_read(engine, &(struct tg_image){ &row, tg_host_memory(from.data, row.size_B) },
                     nullptr, &rows));
}

/* Random bits would make floats that are mostly huge or tiny. */
static void make_colors(struct end end, uint64_t size_B)
{
    enum {
        COUNT = 1 << 14
    };
    struct end noise = { bench_alloc(8 * COUNT), .format = TG_FORMAT_R16G16B16A16_UNORM };
    convert(nullptr, end, noise, COUNT);
    free(noise.data);
    for (uint64_t done_B = COUNT * element_B(end.format); done_B < size_B; done_B *= 2)
        memcpy(end.data + done_B, end.data, MIN(done_B, size_B - done_B));
}

void cell_begin(struct cell *cell, enum operation operation)
{
    struct end own = { nullptr, tg_grid_packed(cell->extent), cell->surface.format };
    struct end rows = { nullptr, tg_grid_packed(cell->rows), rows_format(cell) };
    struct end from = operation == WRITE ? rows : own, to = operation == READ ? rows : own;
    from.data = cell->from.data ? cell->from.data : bench_alloc(cell->size_B);
    to.data = cell->to.data ? cell->to.data : bench_alloc(cell->size_B);
    if (cell->shape->rows_format)
        make_colors(from, cell->size_B);
    memset(to.data, 0, cell->size_B);
    cell->operation = operation;
    cell->from = from;
    cell->to = to;
}

void cell_place(const struct cell *cell, struct end *end, const struct tg_surface *surface)
{
    end->grid = surface->level[cell->box.level].grid;
    end->grid.x_B += (uint64_t)cell->box.x_px * surface->element_B;
    end->grid.y += cell->box.y_px;
    end->grid.z += cell->box.z;
}

void cell_keep(const struct cell *cell, const struct tg_linear *mapped)
{
    const struct tg_extent extent = cell->extent;
    for (uint32_t z = 0; z < extent.slices; z++)
        for (uint32_t y = 0; y < extent.rows; y++)
            memcpy(cell->to.data + tg_grid_offset_B(&cell->to.grid, 0, y, z),
                   (uint8_t *)mapped->data + z * mapped->slice_pitch_B + y * mapped->row_pitch_B,
                   extent.width_B);
}

void cell_memcpy(const void *data)
{
    const struct cell *cell = data;
    const uint64_t width_B = cell->extent.width_B;
    const uint64_t pitch_B =
        (uint64_t)cell->surface.level[cell->box.level].width_px * cell->surface.element_B;
    if (width_B == pitch_B) {
        memcpy(cell->to.data, cell->from.data, cell_moved_B(cell));
        return;
    }
    for (uint64_t y = 0; y < cell->extent.rows; y++)
        memcpy(cell->to.data + y * width_B, cell->from.data + y * pitch_B, width_B);
}

static uint8_t *pixel_of(const struct end *end, struct tg_point at, uint32_t byte)
{
    uint64_t x_B = (uint64_t)at.x_px * element_B(end->format) + byte;
    return end->data + tg_grid_offset_B(&end->grid, x_B, at.y_px, at.z);
}

/* A conversion is checked against that of a single pixel, in portable C. */
static void expect(const struct cell *cell, struct tg_engine *portable, struct tg_point at,
                   uint8_t *want)
{
    uint8_t given[16];
    if (cell->shape->flip)
        at.y_px = cell->box.height_px - 1 - at.y_px;
    for (uint32_t i = 0; i < element_B(cell->from.format); i++)
        given[i] = *pixel_of(&cell->from, at, i);
    if (cell->operation == FILL)
        BENCH_OK(tg_format_pack(cell->to.format, &cell_color, want));
    else if (cell->shape->rows_format)
        convert(portable, (struct end){ want, .format = cell->to.format },
                (struct end){ given, .format = cell->from.format }, 1);
    else
        memcpy(want, given, element_B(cell->to.format));
}

void cell_verify(const struct cell *cell)
{
    const struct tg_box *box = &cell->box;
    const uint64_t count = (uint64_t)box->width_px * box->height_px * box->slices;
    struct tg_engine *portable;
    BENCH_OK(tg_host_engine_create(&(struct tg_host_desc){ 1, TG_ISA_PORTABLE }, &portable));
    /* The step is a prime, so that it visits a large box all over. */
    for (uint64_t i = 0; i < MIN(count, 8192); i++) {
        uint64_t index = count - 1 - i * 15485863 % count, row = index / box->width_px;
        struct tg_point at = { index % box->width_px, row % box->height_px, row / box->height_px };
        uint8_t want[16] = {};
        expect(cell, portable, at, want);
        for (uint32_t j = 0; j < element_B(cell->to.format); j++)
            bench_require(*pixel_of(&cell->to, at, j) == want[j], "a pixel is wrong");
    }
    tg_engine_destroy(portable);
}
