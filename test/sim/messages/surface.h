/* Surfaces, as RENDER_SURFACE_STATE describes them, and their texels. */
#pragma once

#include "eu/thread.h"
#include "gpu/tiling.h"

enum numbers {
    UNORM,
    SNORM,
    SRGB,
    FLOAT,
    UINT,
    SINT,
};

enum format_uses {
    SAMPLED = 1,
    WRITTEN = 2, /* by typed messages */
    READ_TYPED = 4,
};

struct format {
    const char *channels; /* lowest bits first: r, g, b, a, l(uminance), i(ntensity) or x */
    uint8_t widths[4];
    enum numbers numbers;
    unsigned number, uses;
};

/* Red, green, blue and alpha: the bits of floats, or integers. */
struct texel {
    uint32_t channels[4];
};

/* NULL if it is not simulated. */
const struct format *format_find(unsigned number);
unsigned format_size_B(const struct format *format);
/* A bit for each of red, green, blue and alpha that it stores. */
unsigned format_channels(const struct format *format);
uint32_t format_one(const struct format *format);
struct texel format_unpack(const struct format *format, const uint8_t *bytes);
/* Writes the channels whose bits are in mask. */
void format_pack(const struct format *format, struct texel texel, unsigned mask, uint8_t *bytes);
/* The texel as if it had been stored: channels that the format lacks take their defaults. */
struct texel format_restrict(const struct format *format, struct texel texel);

enum surface_type {
    SURFACE_1D,
    SURFACE_2D,
    SURFACE_3D,
    SURFACE_BUFFER = 4,
    SURFACE_NULL = 7,
};

enum {
    SELECT_ONE = 1,
    SELECT_RED = 4, /* then green, blue and alpha */
};

struct surface {
    enum surface_type type;
    bool array;
    unsigned format_number;
    const struct format *format; /* NULL for RAW */
    unsigned texel_B, dimensions;
    /* Texels along each dimension, then layers if it is an array, then 1. */
    uint32_t extent[3];
    uint64_t size_B; /* of a buffer */
    uint32_t first_layer, x_offset, y_offset, layer_pitch;
    unsigned selects[4];
    struct plane plane;
    uint64_t address;
    struct binding binding;
};

const struct surface *surface_at(struct dispatch *dispatch, unsigned binding_table_index);
/* The same, required to have a format that allows the use. */
const struct surface *image_at(struct dispatch *dispatch, unsigned binding_table_index,
                               enum format_uses use);

uint8_t *surface_bytes(const struct dispatch *dispatch, const struct surface *surface,
                       uint64_t offset_B, size_t size_B, enum access access);
/* NULL outside the extent. Coordinates beyond the surface's own are ignored. */
uint8_t *surface_texel(const struct dispatch *dispatch, const struct surface *surface,
                       const int32_t coordinates[3], enum access access);
/* Applies the shader channel selects. */
struct texel surface_select(const struct surface *surface, struct texel texel);
