/*
 * Texels to colours and back, on the CPU. This interprets a struct tg_image_form, which is a
 * constant by the time it is optimised, so that only the code for one format remains.
 */
#include "element.h"

typedef _Float16 halves __attribute__((ext_vector_type(4)));

static uint4 lanes(const global uint *values)
{
    return *(const global loose_uint4 *)values;
}

int2 __tg_image_format(image_handle image)
{
    form_pointer form = image;
    return (int2)(form->channel_order, form->channel_type);
}

static uint4 split(form_pointer form, uint4 words)
{
    uint4 start = lanes(form->start_bit), word = start / 32;
    words = (uint4)(words[word.x], words[word.y], words[word.z], words[word.w]);
    return words >> start % 32 & lanes(form->max_code);
}

static uint4 join(form_pointer form, uint4 codes)
{
    uint4 words = 0;
    codes = (codes & lanes(form->max_code)) << lanes(form->start_bit) % 32;
#pragma unroll
    for (int i = 0; i < 4; i++)
        words[form->start_bit[i] / 32] |= form->is_written[i] ? codes[i] : 0;
    return words;
}

/*
 * By the reciprocal, which is within the 1.5 ulp that OpenCL allows and exact at 1. It is faster
 * than dividing, and other drivers do it, so that averages that tie round as theirs do.
 */
static float4 fraction(int4 codes, uint4 max)
{
    return CONVERT(codes, float4) * (1 / CONVERT(max, float4));
}

static uint4 decode(form_pointer form, descriptor_pointer descriptor, uint4 codes)
{
    uint4 max = lanes(form->max_code), sign = max / 2 + 1;
    int4 signed_codes = as_int4((codes ^ sign) - sign);
    float4 unorm = fraction(as_int4(codes), max);
    switch (form->type) {
    case TG_TEXEL_UNORM:
        return as_uint4(unorm);
    case TG_TEXEL_SRGB: {
        const global float *linear = descriptor->srgb->linear;
        return as_uint4((float4)(linear[codes.x], linear[codes.y], linear[codes.z], unorm.w));
    }
    case TG_TEXEL_SNORM:
        return as_uint4(MAX(fraction(signed_codes, max / 2), (float4)-1));
    case TG_TEXEL_SINT:
        return as_uint4(signed_codes);
    case TG_TEXEL_HALF:
        return as_uint4(CONVERT(__builtin_astype(CONVERT(codes, ushort4), halves), float4));
    default:
        return codes;
    }
}

static uint4 normalize_to(float4 value, float low, uint4 max)
{
    value = value == value ? CLAMP(value, (float4)low, (float4)1) : 0;
    return as_uint4(CONVERT(RINT(value * CONVERT(max, float4)), int4));
}

static uint3 encode_srgb(const global float *least, float3 linear)
{
    uint3 codes = 0;
    for (uint step = TG_SRGB_CODES / 2; step; step /= 2) {
        uint3 next = codes + step;
        codes = linear >= (float3)(least[next.x], least[next.y], least[next.z]) ? next : codes;
    }
    return codes;
}

static uint4 encode(form_pointer form, descriptor_pointer descriptor, uint4 color)
{
    uint4 max = lanes(form->max_code);
    float4 real = as_float4(color);
    switch (form->type) {
    case TG_TEXEL_UNORM:
        return normalize_to(real, 0, max);
    case TG_TEXEL_SRGB:
        return (uint4)(encode_srgb(descriptor->srgb->least, real.xyz),
                       normalize_to(real, 0, max).w);
    case TG_TEXEL_SNORM:
        return normalize_to(real, -1, max / 2);
    case TG_TEXEL_UINT:
        return MIN(color, max);
    case TG_TEXEL_SINT:
        return as_uint4(CLAMP(as_int4(color), as_int4(~(max / 2)), as_int4(max / 2)));
    case TG_TEXEL_HALF:
        return CONVERT(__builtin_astype(CONVERT(real, halves), ushort4), uint4);
    default:
        return color;
    }
}

static uint4 color_of(form_pointer form, uint4 words)
{
    bool is_integer = form->type == TG_TEXEL_UINT || form->type == TG_TEXEL_SINT;
    uint4 missing = (uint4)(0, 0, 0, is_integer ? 1 : as_uint(1.0f));
    return lanes(form->max_code) != 0 ? decode(form, descriptor_of(form), split(form, words))
                                      : missing;
}

uint4 __tg_texel_read(image_handle image, int4 at)
{
    return color_of(image, tg_read_element(image, as_uint4(at)));
}

uint8 __tg_texel_pair(image_handle image, int4 at, int next_x)
{
    uint8 words = tg_read_elements(image, as_uint4(at), next_x);
    return (uint8)(color_of(image, words.lo), color_of(image, words.hi));
}

void __tg_texel_write(image_handle image, int4 at, uint4 color)
{
    form_pointer form = image;
    tg_write_element(form, as_uint4(at), join(form, encode(form, descriptor_of(form), color)));
}
