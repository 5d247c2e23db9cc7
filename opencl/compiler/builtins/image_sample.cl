/* Addressing and filtering, as in the OpenCL specification's "Image Addressing and Filtering". */
#include "image_sample.h"

/* -1 in the lanes that the sampler addresses. */
static int4 axes_of(enum shape shape)
{
    return (int4)(0, 1, 2, 3) < (int)(shape & SHAPE_AXES);
}

static int4 last_of(image_handle image, int level)
{
    return __tg_image_size(image, level) - 1;
}

/* Moves an index into the image, unless the sampler asks for the border. Layers always clamp. */
static int4 address(enum shape shape, ulong sampler, int4 index, int4 last)
{
    int4 at = CLAMP(index, (int4)0, last);
    if ((sampler & TG_SAMPLER_ADDRESSING) == CLK_ADDRESS_CLAMP)
        at = axes_of(shape) ? index : at;
    else if ((sampler & TG_SAMPLER_ADDRESSING) == CLK_ADDRESS_REPEAT)
        at = (axes_of(shape) & (index != at)) ? last - at : at;
    return (int4)(at.x, (shape & SHAPE_AXES) > 1 ? at.y : 0, shape >= SHAPE_3D ? at.z : 0, 0);
}

/* In texels, and near enough to the image to fit an int. */
static float4 unnormalize(enum shape shape, ulong sampler, float4 at, int4 last)
{
    float4 u = at;
    if ((sampler & TG_SAMPLER_ADDRESSING) == CLK_ADDRESS_REPEAT)
        u -= FLOOR(u);
    else if ((sampler & TG_SAMPLER_ADDRESSING) == CLK_ADDRESS_MIRRORED_REPEAT)
        u = __builtin_elementwise_abs(u - 2 * RINT(0.5f * u));
    if (sampler & TG_SAMPLER_NORMALIZED)
        u *= CONVERT(last + 1, float4);
    if (shape & SHAPE_ARRAY)
        u.z = RINT(at.z);
    return CLAMP(u, (float4)-2, (float4)0x1p30f);
}

static float4 blend(float4 low, float4 high, float weight)
{
#pragma OPENCL FP_CONTRACT ON
    return (1 - weight) * low + weight * high;
}

static float4 filter_row(image_handle image, int4 low, int4 high, float4 weight)
{
    float8 pair = as_float8(__tg_texel_pair(image, low, high.x));
    return blend(pair.lo, pair.hi, weight.x);
}

static float4 filter_slice(image_handle image, int4 low, int4 high, float4 weight)
{
    return blend(filter_row(image, low, high, weight),
                 filter_row(image, (int4)(low.x, high.y, low.zw), high, weight), weight.y);
}

static float4 filter(image_handle image, enum shape shape, int4 low, int4 high, float4 weight)
{
    if ((shape & SHAPE_AXES) == 1)
        return filter_row(image, low, high, weight);
    float4 front = filter_slice(image, low, high, weight);
    if (shape != SHAPE_3D)
        return front;
    return blend(front, filter_slice(image, (int4)(low.xy, high.zw), high, weight), weight.z);
}

static uint4 sample_level(image_handle image, enum shape shape, ulong sampler, float4 at, int level)
{
    int4 last = last_of(image, level);
    float4 u = unnormalize(shape, sampler, at, last);
    if (sampler & TG_SAMPLER_LINEAR)
        u = axes_of(shape) ? u - 0.5f : u;
    int4 index = CONVERT(FLOOR(u), int4);
    int4 low = (int4)(address(shape, sampler, index, last).xyz, level);
    if (!(sampler & TG_SAMPLER_LINEAR))
        return __tg_texel_read(image, low);
    int4 high = (int4)(address(shape, sampler, index + 1, last).xyz, level);
    return as_uint4(filter(image, shape, low, high, u - FLOOR(u)));
}

OVERLOAD uint4 tg_sample(image_handle image, enum shape shape, ulong sampler, int4 at)
{
    return __tg_texel_read(image, address(shape, sampler, at, last_of(image, 0)));
}

OVERLOAD uint4 tg_sample(image_handle image, enum shape shape, ulong sampler, float4 at)
{
    return sample_level(image, shape, sampler, at, 0);
}

static float lod_limit(ulong sampler, int bit)
{
    return (float)(sampler >> bit & TG_SAMPLER_LOD_MASK) / TG_SAMPLER_LOD_ONE;
}

uint4 tg_sample_lod(image_handle image, enum shape shape, ulong sampler, float4 at, float lod)
{
    lod = CLAMP(lod, lod_limit(sampler, TG_SAMPLER_LOD_MIN_BIT),
                lod_limit(sampler, TG_SAMPLER_LOD_MAX_BIT));
    lod = MIN(lod, (float)(__tg_image_levels(image) - 1));
    /* As in OpenGL, a tie goes to the larger level. */
    if (!(sampler & TG_SAMPLER_MIP_LINEAR))
        lod = __builtin_elementwise_ceil(lod - 0.5f);
    int level = (int)lod;
    uint4 color = sample_level(image, shape, sampler, at, level);
    if (!(sampler & TG_SAMPLER_MIP_LINEAR) || lod == level)
        return color;
    uint4 smaller = sample_level(image, shape, sampler, at, level + 1);
    return as_uint4(blend(as_float4(color), as_float4(smaller), lod - level));
}

float tg_gradient_lod(image_handle image, enum shape shape, float4 step_x, float4 step_y)
{
    float4 size = CONVERT(__tg_image_size(image, 0) & axes_of(shape), float4);
    return log2(MAX(length(step_x * size), length(step_y * size)));
}

/* clang calls this for each sampler that a program spells out. */
constant void *__translate_sampler_initializer(int mode)
{
    return (constant void *)((uint)mode | (ulong)TG_SAMPLER_LOD_MASK << TG_SAMPLER_LOD_MAX_BIT);
}
