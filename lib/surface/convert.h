/* Conversion from any format that has channels to any other. */
#pragma once

#include <tegula/format.h>

#include "tiling/recode.h"

enum {
    TG_LOOKUP_BITS = 10
};

/* How one channel of the result is made. */
struct tg_channel_source {
    struct tg_channel from, to;
    bool from_srgb, to_srgb;
};

struct tg_converter {
    struct tg_recode recode;              /* points into the converter */
    struct tg_channel_source channels[4]; /* as in the recode: none for a constant */
    uint32_t lookups[4][1 << TG_LOOKUP_BITS];
    bool has_srgb_steps;
    double srgb_steps[256]; /* the least value of each code */
    uint32_t srgb_curve[TG_CURVE_LAST - TG_CURVE_FIRST + 1];
};

static inline bool tg_format_converts(enum tg_format format)
{
    return tg_format_info(format) && tg_format_info(format)->channel_count;
}

/* For a walker with these recode_kinds. Tables are built only if the pixels would repay them. */
void tg_converter_init(struct tg_converter *converter, enum tg_format from, enum tg_format to,
                       uint64_t pixels, uint32_t simd_kinds);

/* Describes the conversion as one of the SIMD loops' shortcuts, if one fits. */
void tg_converter_find_simd(struct tg_converter *converter);
