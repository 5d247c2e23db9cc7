/*
 * RENDER_SURFACE_STATE, through which a kernel reaches an image or a buffer on Gen8 to Gen12.5.
 * These are pure functions, and on failure they leave the state untouched.
 */
#pragma once

#include <tegula/surface.h>

TG_BEGIN_DECLS

/* The GPU wants it at a multiple of 64 bytes in the surface state heap. */
struct tg_surface_state {
    uint32_t dwords[16];
};

/* The part of a surface that a kernel sees, and how. An omitted field picks the default. */
struct tg_view {
    enum tg_format format; /* default: the surface's; another must have blocks of the same size */
    enum tg_usage usage;   /* a storage view sees a cube as a 2D array */
    uint32_t base_level, levels; /* default: all from the base, or one for storage */
    uint32_t base_slice, slices; /* layers, faces or depth; default: all from the base */
};

struct tg_image_state_desc {
    const struct tg_surface *surface; /* read only during the call; it gives the generation */
    struct tg_view view;
    uint64_t address; /* 48 bits, sign-extended or not */
    uint32_t mocs;    /* the whole 7-bit field; its meaning depends on the device and the kernel */
};

TG_API enum tg_status tg_image_state_init(struct tg_surface_state *state,
                                          const struct tg_image_state_desc *desc);

struct tg_buffer_state_desc {
    enum tg_gen gen;       /* default: Gen9 */
    enum tg_format format; /* TG_FORMAT_RAW for untyped access */
    uint64_t size_B;
    uint32_t stride_B; /* default: one element; always 1 for RAW */
    uint64_t address;
    uint32_t mocs;
};

/*
 * A RAW buffer's length is rounded up to a multiple of 4, and the bytes so added are added again,
 * so that a kernel can recover size_B from the two lowest bits. This is Mesa's convention.
 */
TG_API enum tg_status tg_buffer_state_init(struct tg_surface_state *state,
                                           const struct tg_buffer_state_desc *desc);

TG_END_DECLS
