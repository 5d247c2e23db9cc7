/*
 * The image primitives on the CPU. They interpret a struct tg_image_form, which is a constant by
 * the time they are optimised, so that only the code for one format and one tiling remains.
 */
#include "../builtins/texel.h"
#include "../descriptor.h"
#include "item.h"

typedef const global struct tg_image_form *form_pointer;
typedef const global struct tg_image_descriptor *descriptor_pointer;
typedef _Float16 halves __attribute__((ext_vector_type(4)));

/* An application's array may start at any address. */
typedef ushort loose_ushort __attribute__((aligned(1)));
typedef uint loose_uint __attribute__((aligned(1)));
typedef uint2 loose_uint2 __attribute__((aligned(1)));
typedef uint4 loose_uint4 __attribute__((aligned(1)));

static uint4 lanes(const global uint *values)
{
    return *(const global loose_uint4 *)values;
}

static descriptor_pointer descriptor_of(const struct item *item, form_pointer form)
{
    return (descriptor_pointer)item->group.args[form->arg];
}

int __tg_cpu_image_levels(const struct item *item, form_pointer form)
{
    return form->has_levels ? descriptor_of(item, form)->levels : 1;
}

int4 __tg_cpu_image_size(const struct item *item, form_pointer form, int index)
{
    const global struct tg_image_level *level =
        &descriptor_of(item, form)->level[form->has_levels ? index : 0];
    return (int4)(level->width_px, level->height_px, level->slices, 1);
}

int2 __tg_cpu_image_format(const struct item *item, form_pointer form)
{
    return (int2)(form->channel_order, form->channel_type);
}

static uint deposit(const global struct tg_axis *axis, uint value)
{
    uint bits = 0;
#pragma unroll
    for (int i = 0; i < TG_AXIS_RUNS; i++)
        bits |= value << axis->shift[i] & axis->mask[i];
    return bits;
}

/* The one guard of an image's memory: false for a place outside it. See tg_grid_offset_B. */
static bool locate(const struct item *item, form_pointer form, uint4 at, ulong *offset_B)
{
    bool has_level = at.w < __tg_cpu_image_levels(item, form);
    const global struct tg_image_level *level =
        &descriptor_of(item, form)->level[has_level ? at.w : 0];
    ulong x_B = level->x_B + (ulong)at.x * form->element_B;
    ulong y = level->y + at.y + at.z * level->group_rows;
    *offset_B = at.z * level->group_B + (y >> form->y.tile_log2) * level->band_pitch_B +
                (x_B >> form->x.tile_log2 << (form->x.tile_log2 + form->y.tile_log2)) +
                (deposit(&form->x, x_B) | deposit(&form->y, y));
    return has_level & (at.x < level->width_px) & (at.y < level->height_px) &
           (at.z < level->slices);
}

static uint4 load(const global uchar *element, uint size_B)
{
    switch (size_B) {
    case 1:
        return *element;
    case 2:
        return *(const global loose_ushort *)element;
    case 4:
        return *(const global loose_uint *)element;
    case 8:
        return (*(const global loose_uint2 *)element).xyxy;
    default:
        return *(const global loose_uint4 *)element;
    }
}

static void store(global uchar *element, uint size_B, uint4 words)
{
    if (size_B == 1)
        *element = words.x;
    else if (size_B == 2)
        *(global loose_ushort *)element = words.x;
    else if (size_B == 4)
        *(global loose_uint *)element = words.x;
    else if (size_B == 8)
        *(global loose_uint2 *)element = words.xy;
    else
        *(global loose_uint4 *)element = words;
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

/* The border colour is that of an element of zeros. */
uint4 __tg_cpu_texel_read(const struct item *item, form_pointer form, int4 at)
{
    descriptor_pointer descriptor = descriptor_of(item, form);
    ulong offset_B;
    uint4 words = 0;
    if (locate(item, form, as_uint4(at), &offset_B))
        words = load(descriptor->data + offset_B, form->element_B);
    bool is_integer = form->type == TG_TEXEL_UINT || form->type == TG_TEXEL_SINT;
    uint4 missing = (uint4)(0, 0, 0, is_integer ? 1 : as_uint(1.0f));
    return lanes(form->max_code) != 0 ? decode(form, descriptor, split(form, words)) : missing;
}

void __tg_cpu_texel_write(const struct item *item, form_pointer form, int4 at, uint4 color)
{
    descriptor_pointer descriptor = descriptor_of(item, form);
    ulong offset_B;
    if (locate(item, form, as_uint4(at), &offset_B))
        store(descriptor->data + offset_B, form->element_B,
              join(form, encode(form, descriptor, color)));
}
