/* The library's request structs, read from a fuzzer's input. */
#pragma once

#include <tegula/tegula.h>

#include "fuzz.h"

enum {
    FUZZ_MAX_B = 1 << 18, /* larger memory would find nothing more, and slowly */
    FUZZ_FILLER = 0xa5,
};

static inline struct tg_surface_desc fuzz_surface_desc(struct fuzz *in)
{
    static const enum tg_gen gens[] = { TG_GEN_NONE, TG_GEN_DEFAULT, TG_GEN_7,
                                        TG_GEN_7_5,  TG_GEN_8,       TG_GEN_9,
                                        TG_GEN_11,   TG_GEN_12,      TG_GEN_12_5 };
    struct tg_surface_desc desc = { .format = fuzz_enum(in, TG_FORMAT_COUNT) };
    desc.tiling = fuzz_enum(in, TG_TILING_COUNT);
    desc.width_px = (uint32_t)fuzz_number(in);
    desc.height_px = (uint32_t)fuzz_number(in);
    uint32_t gen = fuzz_enum(in, TG_COUNT(gens));
    desc.gen = gen < TG_COUNT(gens) ? gens[gen] : gen;
    /* A bit for each field that is not left to its default. */
    uint8_t given = fuzz_byte(in);
    desc.swizzle = given & 1 ? fuzz_enum(in, TG_SWIZZLE_COUNT) : 0;
    desc.dim = given & 2 ? fuzz_enum(in, TG_DIM_CUBE + 1) : 0;
    desc.depth_px = given & 2 ? (uint32_t)fuzz_number(in) : 0;
    desc.usage = given & 4 ? fuzz_enum(in, TG_USAGE_STENCIL + 1) : 0;
    desc.levels = given & 8 ? fuzz_enum(in, TG_MAX_LEVELS + 1) : 0;
    desc.layers = given & 16 ? (uint32_t)fuzz_number(in) : 0;
    desc.row_pitch_B = given & 32 ? fuzz_number(in) : 0;
    desc.slice_pitch_B = given & 64 ? fuzz_number(in) : 0;
    desc.row_pitch_align_B = given & 128 ? (uint32_t)fuzz_number(in) : 0;
    desc.base_align_B = given & 128 ? (uint32_t)fuzz_number(in) : 0;
    return desc;
}

/* Gives box, or NULL for the whole image. */
static inline const struct tg_box *fuzz_box(struct fuzz *in, struct tg_box *box)
{
    uint32_t *fields[] = { &box->width_px, &box->height_px, &box->x_px, &box->y_px,
                           &box->slices,   &box->z,         &box->level };
    size_t count = fuzz_byte(in) % (TG_COUNT(fields) + 1);
    *box = (struct tg_box){};
    for (size_t i = 0; i < count; i++)
        *fields[i] = (uint32_t)fuzz_number(in);
    return count ? box : nullptr;
}

/* Everything but the memory. */
static inline struct tg_linear fuzz_rows(struct fuzz *in)
{
    uint8_t given = fuzz_byte(in);
    struct tg_linear rows = { .flip = given & 1 };
    rows.row_pitch_B = given & 2 ? fuzz_number(in) : 0;
    rows.slice_pitch_B = given & 4 ? fuzz_number(in) : 0;
    rows.format = given & 8 ? fuzz_enum(in, TG_FORMAT_COUNT) : 0;
    rows.kind = given & 16 ? fuzz_enum(in, TG_MEMORY_KIND_COUNT) : 0;
    return rows;
}
