/* Surface layout. A request goes in and a value comes out; any thread may call. */
#pragma once

#include <tegula/format.h>
#include <tegula/tiling.h>

TG_BEGIN_DECLS

#define TG_MAX_LEVELS 16

enum tg_dim {
    TG_DIM_2D,
    TG_DIM_1D,
    TG_DIM_3D,
    TG_DIM_CUBE,
};

enum tg_usage {
    TG_USAGE_TEXTURE,
    TG_USAGE_STORAGE, /* a texture that kernels also write */
    TG_USAGE_STENCIL, /* implied by W tiling; the format then defaults to R8_UINT */
};

/* Static names as the command spells them ("2d", "storage"); NULL for a value outside the enum. */
TG_API const char *tg_dim_name(enum tg_dim dim);
TG_API const char *tg_usage_name(enum tg_usage usage);

/* The reverse, in any letter case. An unknown name gives TG_ERROR_ENUM. */
TG_API enum tg_status tg_dim_from_name(const char *name, enum tg_dim *dim);
TG_API enum tg_status tg_usage_from_name(const char *name, enum tg_usage *usage);

/* An omitted field picks the default. */
struct tg_surface_desc {
    enum tg_format format;
    enum tg_tiling tiling;
    enum tg_swizzle swizzle;
    enum tg_gen gen;
    enum tg_dim dim;
    enum tg_usage usage;
    uint32_t width_px;
    uint32_t height_px, depth_px, levels; /* default 1 */
    uint32_t layers;                      /* default 1; a cube counts faces, default 6 */
    uint64_t row_pitch_B, slice_pitch_B;  /* default: the smallest that is allowed */
    uint32_t row_pitch_align_B;           /* a consumer's demands, on top of the hardware's */
    uint32_t base_align_B;                /* likewise; a power of two */
};

struct tg_level {
    uint32_t width_px, height_px;
    uint32_t slices;     /* layers, faces, or depth at this level */
    struct tg_grid grid; /* from the level's first byte */
};

/* Read it and copy it freely, but let tg_surface_init alone write it. */
struct tg_surface {
    enum tg_format format;
    enum tg_tiling tiling;
    enum tg_swizzle swizzle;
    enum tg_gen gen;
    enum tg_dim dim;
    enum tg_usage usage;
    uint32_t element_B, block_width_px, block_height_px;
    uint32_t align_width_el, align_height_el, align_depth_el; /* of each level's image */
    uint32_t base_align_B;                                    /* of the surface's GPU address */
    uint64_t row_pitch_B; /* as the hardware counts it: for W, twice the bytes in a row */
    /*
     * From a slice of level 0 to the next, in rows of elements and in the bytes of those rows.
     * Where tiles are n slices deep, each n slices lie n times slice_pitch_B beyond those before.
     */
    uint64_t array_pitch_rows, slice_pitch_B;
    uint64_t size_B;     /* what to allocate */
    uint64_t min_size_B; /* what a transfer needs: linear memory may end at the last element */
    uint32_t levels;
    struct tg_level level[TG_MAX_LEVELS];
};

/* On failure *surface is untouched. */
TG_API enum tg_status tg_surface_init(struct tg_surface *surface,
                                      const struct tg_surface_desc *desc);

/* One pixel of a surface. z is the layer, the cube face or the depth. */
struct tg_point {
    uint32_t x_px, y_px, z, level;
};

/* The offset in memory of the element that holds a pixel. */
TG_API enum tg_status tg_surface_offset_B(const struct tg_surface *surface, struct tg_point point,
                                          uint64_t *offset_B);

/* Where an image starts: the tile that holds its first element, and that element's place in it. */
struct tg_origin {
    uint64_t offset_B;     /* in linear memory, of the element itself */
    uint32_t x_B, y_el, z; /* in linear memory, 0 */
};

/* An image is one slice of one level. */
TG_API enum tg_status tg_surface_origin(const struct tg_surface *surface, uint32_t level,
                                        uint32_t slice, struct tg_origin *origin);

TG_END_DECLS
