/*
 * Images, in place of builtins/image_sample.cl: the sampler addresses and filters. It is not
 * trusted with the border of a nearest texel, where it is said to get integer formats wrong, and
 * coordinates just below 0. Such a texel is loaded instead, which outside the image gives the
 * border too.
 */
#include "../../builtins/image_sample.h"
#include "primitives.h"

#define FIELD(name) (int)__tg_gen_argument_uint((ulong)image, OFFSET(struct tg_gen_image, name))

int4 __tg_image_size(image_handle image, int level)
{
    return (int4)(FIELD(width_px), FIELD(height_px), FIELD(slices), 0);
}

int2 __tg_image_format(image_handle image)
{
    return (int2)(FIELD(channel_order), FIELD(channel_type));
}

uint4 __tg_texel_read(image_handle image, int4 at)
{
    return __tg_gen_image_load((ulong)image, at.x, at.y, at.z);
}

void __tg_texel_write(image_handle image, int4 at, uint4 color)
{
    __tg_gen_image_write((ulong)image, at.x, at.y, at.z, color);
}

static bool has_border(ulong sampler)
{
    return (sampler & (TG_SAMPLER_ADDRESSING | TG_SAMPLER_LINEAR)) == CLK_ADDRESS_CLAMP;
}

OVERLOAD uint4 tg_sample(image_handle image, enum shape shape, ulong sampler, int4 at)
{
    sampler &= TG_SAMPLER_ADDRESSING;
    if (shape & SHAPE_ARRAY)
        at.z = CLAMP(at.z, 0, FIELD(slices) - 1);
    if (has_border(sampler))
        return __tg_texel_read(image, at);
    return __tg_gen_image_sample((ulong)image, sampler, at.x, at.y, at.z);
}

OVERLOAD uint4 tg_sample(image_handle image, enum shape shape, ulong sampler, float4 at)
{
    if (shape & SHAPE_ARRAY)
        at.z = CLAMP(RINT(at.z), 0.0f, (float)(FIELD(slices) - 1));
    if (!has_border(sampler))
        return __tg_gen_image_sample((ulong)image, sampler, at.x, at.y, at.z);
    if (sampler & TG_SAMPLER_NORMALIZED)
        at *= (float4)(FIELD(width_px), FIELD(height_px), shape == SHAPE_3D ? FIELD(slices) : 1, 0);
    at = FLOOR(at);
    return __tg_gen_image_load((ulong)image, convert_int_sat(at.x), convert_int_sat(at.y),
                               convert_int_sat(at.z));
}
