/* OpenCL C: reads through a sampler. Coordinates are (x, y, depth or layer, 0). */
#pragma once

#include "../descriptor.h"
#include "builtins.h"
#include "texel.h"

/* The number of axes that a sampler addresses and filters, and whether layers follow. */
enum shape {
    SHAPE_1D = 1,
    SHAPE_2D = 2,
    SHAPE_3D = 3,
    SHAPE_AXES = 3,
    SHAPE_ARRAY = 4,
    SHAPE_1D_ARRAY = SHAPE_1D | SHAPE_ARRAY,
    SHAPE_2D_ARRAY = SHAPE_2D | SHAPE_ARRAY,
};

OVERLOAD uint4 tg_sample(image_handle image, enum shape shape, ulong sampler, int4 at);
OVERLOAD uint4 tg_sample(image_handle image, enum shape shape, ulong sampler, float4 at);
uint4 tg_sample_lod(image_handle image, enum shape shape, ulong sampler, float4 at, float lod);

/* The level of detail at which normalised coordinates change by these steps for each pixel. */
float tg_gradient_lod(image_handle image, enum shape shape, float4 step_x, float4 step_y);
