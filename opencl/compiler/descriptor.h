/*
 * On the CPU, an image argument is a global pointer to the first of these, and a sampler a constant
 * pointer to the second. This file is both C and OpenCL C.
 */
#pragma once

#include "abi.h"

struct tg_image_descriptor {
    TG_GLOBAL uint8_t *data;
    uint32_t width_px, height_px, slices, levels;
    uint32_t channel_order, channel_type; /* OpenCL's numbers */
};

struct tg_sampler_descriptor {
    uint32_t normalized, addressing, filter, mip_filter; /* as the host API numbers them */
    float lod_min, lod_max;
};
