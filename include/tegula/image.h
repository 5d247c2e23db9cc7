/* Images: a surface, the memory that holds it, and the parts of it that a transfer names. */
#pragma once

#include <tegula/surface.h>

TG_BEGIN_DECLS

enum tg_memory_kind {
    TG_MEMORY_HOST,
    TG_MEMORY_WRITE_COMBINED, /* host memory that is slow to read, as GPU mappings often are */
    TG_MEMORY_PINNED,         /* host memory that the engine's device reaches without a copy */
    TG_MEMORY_OPENCL,         /* a cl_mem buffer */
    TG_MEMORY_GEM,            /* a GEM buffer */
    TG_MEMORY_KIND_COUNT,
};

/* size_B bytes that start offset_B into what handle names. The caller keeps owning them. */
struct tg_memory {
    enum tg_memory_kind kind;
    void *handle;
    uint64_t offset_B, size_B;
};

/* Host memory at any alignment. It may be read-only if nothing is transferred to it. */
static inline struct tg_memory tg_host_memory(const void *data, uint64_t size_B)
{
    struct tg_memory memory = { TG_MEMORY_HOST, (void *)(uintptr_t)data, 0, size_B };
    return memory;
}

/* The same, read with streaming loads, each cache line once. */
static inline struct tg_memory tg_write_combined_memory(const void *data, uint64_t size_B)
{
    struct tg_memory memory = tg_host_memory(data, size_B);
    memory.kind = TG_MEMORY_WRITE_COMBINED;
    return memory;
}

struct tg_image {
    const struct tg_surface *surface;
    struct tg_memory memory;
};

/*
 * Part of one level. Where a box is optional, NULL means every slice of level 0. In a compressed
 * format, each edge lies on a block's edge or on the level's.
 */
struct tg_box {
    uint32_t x_px, y_px;
    uint32_t width_px, height_px;
    uint32_t z, slices; /* layers, faces or depth; slices defaults to 1 */
    uint32_t level;
};

/* Rows of pixels in host memory, the box's first pixel first. Padding is never touched. */
struct tg_linear {
    union {
        void *data;
        const void *const_data; /* the same field, for a source that is const */
    };
    uint64_t size_B;                     /* may end at the box's last pixel */
    uint64_t row_pitch_B, slice_pitch_B; /* default: packed */
    enum tg_memory_kind kind;            /* one of the three host kinds */
    bool flip;                           /* each slice's rows run from the bottom up */
    /*
     * If it is not the image's, pixels are converted on the way: any format that has channels to
     * any other. A channel keeps its value (an sRGB one its linear value, an integer its number),
     * rounded to the nearest code and clamped. Missing colours become 0, and a missing alpha
     * opaque.
     */
    enum tg_format format;
};

TG_END_DECLS
