/* Cells through the C API. */
#include "cell.h"

static struct tg_image source, target;
static struct tg_linear rows;
static struct tg_point corner;

static bool takes(const struct cell *cell, enum operation operation)
{
    (void)cell, (void)operation;
    return true;
}

static void begin(struct cell *cell)
{
    enum operation operation = cell->operation;
    source = (struct tg_image){ &cell->surface, tg_host_memory(cell->from.data, cell->size_B) };
    target = (struct tg_image){ operation == RETILE ? &cell->retiled : &cell->surface,
                                tg_host_memory(cell->to.data, cell->size_B) };
    rows = (struct tg_linear){ .data = operation == READ ? cell->to.data : cell->from.data,
                               .size_B = cell->size_B,
                               .flip = cell->shape->flip,
                               .format = cell->shape->rows_format };
    corner = (struct tg_point){ cell->box.x_px + cell->shape->shift_px, cell->box.y_px, cell->box.z,
                                cell->box.level };
    if (operation != WRITE)
        cell_place(cell, &cell->from, source.surface);
    if (operation != READ && operation != MAP)
        cell_place(cell, &cell->to, target.surface);
    cell->to.grid.x_B += (uint64_t)cell->shape->shift_px * cell->surface.element_B;
}

static void map(const struct cell *cell, bool keeps)
{
    struct tg_mapping mapping;
    BENCH_OK(tg_map(cell->engine, &source, &cell->box, TG_MAP_READ, &mapping));
    if (keeps)
        cell_keep(cell, &mapping.pixels);
    BENCH_OK(tg_unmap(&mapping));
}

static void run(const void *data)
{
    const struct cell *cell = data;
    enum tg_status status = TG_OK;
    if (cell->operation == READ)
        status = tg_read(cell->engine, &source, &cell->box, &rows);
    else if (cell->operation == WRITE)
        status = tg_write(cell->engine, &target, &cell->box, &rows);
    else if (cell->operation == FILL)
        status = tg_fill(cell->engine, &target, &cell->box, &cell_color);
    else if (cell->operation == MAP)
        map(cell, false);
    else
        status = tg_copy(cell->engine, &source, &cell->box, &target, &corner);
    if (status != TG_OK)
        BENCH_OK(status);
}

static void end(const struct cell *cell)
{
    if (cell->operation == MAP)
        map(cell, true);
}

const struct interface api_interface = { "api", takes, begin, run, end };
