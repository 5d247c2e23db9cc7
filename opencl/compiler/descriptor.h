/*
 * Images and samplers, as kernels see them. What a kernel is specialised on (a form, a sampler's
 * mode) is apart from what may change between its launches. This file is both C and OpenCL C.
 */
#pragma once

#include "abi.h"

/* A sampler is a 64-bit value: its mode, and the limits of its level of detail in 8.8 bits. */
enum {
    /* The mode's bits are those of OpenCL C's CLK_ constants, and one more. */
    TG_SAMPLER_NORMALIZED = 0x01,
    TG_SAMPLER_ADDRESSING = 0x0e,
    TG_SAMPLER_LINEAR = 0x20,
    TG_SAMPLER_MIP_LINEAR = 0x40,
    TG_SAMPLER_MODE = 0xff,

    TG_SAMPLER_LOD_MIN_BIT = 32,
    TG_SAMPLER_LOD_MAX_BIT = 48,
    TG_SAMPLER_LOD_ONE = 0x100,
    TG_SAMPLER_LOD_MASK = 0xffff,
};

enum {
    TG_IMAGE_LEVELS = 16,
    TG_AXIS_RUNS = 4,
    TG_SRGB_CODES = 256,
};

enum tg_texel_type {
    TG_TEXEL_UNORM,
    TG_TEXEL_SRGB,
    TG_TEXEL_SNORM,
    TG_TEXEL_UINT,
    TG_TEXEL_SINT,
    TG_TEXEL_HALF,
    TG_TEXEL_FLOAT,
};

/*
 * One axis of an address pattern, as runs of adjacent bits: each is (coordinate << shift) & mask.
 * Those of x go on past its tile, along the whole row.
 */
struct tg_axis {
    uint64_t mask[TG_AXIS_RUNS];
    uint32_t shift[TG_AXIS_RUNS];
};

/* On the CPU, an image is a pointer to one of these, which is a constant of the kernel's code. */
struct tg_image_form {
    uint32_t arg;                         /* whose slot points to the tg_image_descriptor */
    uint32_t channel_order, channel_type; /* OpenCL's numbers */
    uint32_t type, element_B, has_levels;
    uint32_t is_small; /* under 2 GiB, so that offsets fit 32-bit lanes */
    /* Where red, green, blue and alpha lie in an element. One that is missing has no bits. */
    uint32_t start_bit[4], max_code[4];
    uint32_t is_written[4]; /* several may share a channel, which is written from the first */
    uint32_t band_log2;     /* a tile's rows: 0 if the image is linear */
    struct tg_axis x, y;
};

/*
 * A variant's key has one of these for the launch, and then one for each argument that is an image
 * or a sampler.
 */
union tg_constant_arg {
    uint32_t lanes; /* the most that are worth having */
    struct tg_image_form image;
    uint32_t sampler_mode;
};

struct tg_srgb_tables {
    float linear[TG_SRGB_CODES];
    float least[TG_SRGB_CODES]; /* the least linear value that has each code */
};

/* The rest is as in struct tg_grid. */
struct tg_image_level {
    uint32_t width_px, height_px, slices;
    uint64_t band_pitch_B, x_B, y, group_rows, group_B;
};

struct tg_image_descriptor {
    TG_GLOBAL uint8_t *data;
    const TG_GLOBAL struct tg_srgb_tables *srgb;
    uint32_t levels;
    struct tg_image_level level[TG_IMAGE_LEVELS];
};
