/* One operation on one image, and the three interfaces that can run it. */
#pragma once

#include <tegula/engine.h>

#include "bench.h"

enum operation {
    READ,
    WRITE,
    COPY,
    RETILE,
    FILL,
    MAP,
    OPERATIONS
};

struct shape {
    const char *name;
    struct tg_surface_desc desc; /* RGBA8 by default */
    struct tg_box box;           /* by default, all of level 0 */
    enum tg_format rows_format;  /* of the linear rows, if they are converted */
    bool flip;
    uint32_t shift_px; /* how far to the right a copy lands */
    bool tenfold;      /* is ten times the shape before it */
};

/* The shapes end with one that has no name. */
extern const struct shape shapes[];

/* Where a cell's pixels come from, or land. */
struct end {
    uint8_t *data;
    struct tg_grid grid;
    enum tg_format format;
};

struct cell {
    const struct shape *shape;
    enum operation operation;
    struct tg_engine *engine;
    struct tg_surface surface, retiled;
    struct tg_box box;
    struct tg_extent extent, rows; /* of the box in the image, and in linear rows */
    uint64_t size_B;               /* of each end's data */
    struct end from, to;
};

extern const union tg_color cell_color;

/* False if there is no such image. */
bool cell_init(struct cell *cell, const struct shape *shape, enum tg_tiling tiling);
/* The bytes moved; in a conversion, the mean of both sides. */
uint64_t cell_moved_B(const struct cell *cell);
/* Clears the destination, and makes each end packed rows. */
void cell_begin(struct cell *cell, enum operation operation);
/* Makes an end the box of a surface. */
void cell_place(const struct cell *cell, struct end *end, const struct tg_surface *surface);
/* Copies a mapping into the destination. */
void cell_keep(const struct cell *cell, const struct tg_linear *mapped);
/* The baseline: the same box, out of a linear image. */
void cell_memcpy(const void *data);
/* Exits unless the destination is right. */
void cell_verify(const struct cell *cell);

struct interface {
    const char *name;
    bool (*takes)(const struct cell *cell, enum operation operation);
    void (*begin)(struct cell *cell);
    void (*run)(const void *cell);
    void (*end)(const struct cell *cell); /* brings the result to the destination */
};

extern const struct interface api_interface, command_interface, opencl_interface;
