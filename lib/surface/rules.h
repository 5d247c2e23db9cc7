/* What each generation allows and demands. Requests here have had their defaults filled in. */
#pragma once

#include <tegula/surface.h>

/* Past this, a size is refused even without hardware, so that sums of sizes cannot wrap. */
#define TG_MAX_SIZE_B (UINT64_C(1) << 62)

#define TG_CUBE_FACES 6

/* How levels and slices share the surface's plane (Skylake PRM vol. 5, "Surface Layout"). */
enum tg_arrangement {
    TG_ARRANGE_2D, /* each slice holds all its levels: 1 below 0, the rest in a column beside 1 */
    TG_ARRANGE_1D, /* linear 1D from Gen9: each slice is one row, with its levels end to end */
    TG_ARRANGE_3D, /* 3D before Gen9: each level holds all its slices, 2^level in a row */
};

struct tg_rules {
    enum tg_arrangement arrangement;
    uint32_t align_width_el, align_height_el, align_depth_el;
    uint32_t row_pitch_align_B;
    uint32_t array_pitch_align_rows;
    bool array_pitch_fixed;   /* the hardware computes it, so that a caller cannot choose it */
    bool array_pitch_reserve; /* and it leaves room for a full chain of levels */
    uint64_t max_row_pitch_B, max_qpitch, max_size_B;
};

/* Gen9 if it has the tiling, or else the first generation that does. */
enum tg_gen tg_default_gen(enum tg_tiling tiling);

/* The fastest tiling that suits a request, pitches aside. */
enum tg_tiling tg_preferred_tiling(const struct tg_surface_desc *desc);

/* Whether the generation can write the format, for storage, or else sample it. */
enum tg_status tg_check_access(enum tg_format format, enum tg_gen gen, enum tg_usage usage);

/* Whether the generation has the request's tiling, format and dimensions. */
enum tg_status tg_check_hardware(const struct tg_surface_desc *desc);

struct tg_rules tg_rules_for(const struct tg_surface_desc *desc, struct tg_pattern pattern);

static inline bool tg_format_is_compressed(const struct tg_format_info *format)
{
    return format->block_width_px > 1;
}

/* Tiles whose shape follows the element's size. Every image in them starts a tile. */
static inline bool tg_tiling_is_standard(enum tg_tiling tiling)
{
    return tiling == TG_TILING_YF || tiling == TG_TILING_YS || tiling == TG_TILING_64;
}

/* The hardware's pitch over the bytes in a row: it counts a W tile as 128 x 32, not 64 x 64. */
static inline uint32_t tg_pitch_factor(enum tg_tiling tiling)
{
    return tiling == TG_TILING_W ? 2 : 1;
}

static inline enum tg_arrangement tg_arrangement(enum tg_gen gen, enum tg_dim dim,
                                                 enum tg_tiling tiling)
{
    if (gen >= TG_GEN_9)
        return dim == TG_DIM_1D && tiling == TG_TILING_LINEAR ? TG_ARRANGE_1D : TG_ARRANGE_2D;
    return dim == TG_DIM_3D && gen != TG_GEN_NONE ? TG_ARRANGE_3D : TG_ARRANGE_2D;
}

/* The array pitch as surface state counts it: in elements for 1D, and pixel rows before Gen9. */
static inline uint64_t tg_qpitch(const struct tg_surface *surface)
{
    if (tg_arrangement(surface->gen, surface->dim, surface->tiling) == TG_ARRANGE_1D)
        return surface->slice_pitch_B / surface->element_B;
    return surface->array_pitch_rows * (surface->gen >= TG_GEN_9 ? 1 : surface->block_height_px);
}
