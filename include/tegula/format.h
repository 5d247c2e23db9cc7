/* Pixel formats. Everything here is a pure function of its arguments. */
#pragma once

#include <tegula/status.h>

TG_BEGIN_DECLS

/* Channels are named from the lowest bit of the first byte upwards. */
enum tg_format {
    TG_FORMAT_NONE,
    TG_FORMAT_R32G32B32A32_FLOAT,
    TG_FORMAT_R32G32B32A32_SINT,
    TG_FORMAT_R32G32B32A32_UINT,
    TG_FORMAT_R32G32B32A32_UNORM,
    TG_FORMAT_R32G32B32A32_SNORM,
    TG_FORMAT_R32G32B32X32_FLOAT,
    TG_FORMAT_R32G32B32_FLOAT,
    TG_FORMAT_R16G16B16A16_UNORM,
    TG_FORMAT_R16G16B16A16_SNORM,
    TG_FORMAT_R16G16B16A16_SINT,
    TG_FORMAT_R16G16B16A16_UINT,
    TG_FORMAT_R16G16B16A16_FLOAT,
    TG_FORMAT_R32G32_FLOAT,
    TG_FORMAT_R32G32_SINT,
    TG_FORMAT_R32G32_UINT,
    TG_FORMAT_R32_FLOAT_X8X24_TYPELESS,
    TG_FORMAT_R32G32_UNORM,
    TG_FORMAT_R32G32_SNORM,
    TG_FORMAT_R16G16B16X16_UNORM,
    TG_FORMAT_R16G16B16X16_FLOAT,
    TG_FORMAT_B8G8R8A8_UNORM,
    TG_FORMAT_B8G8R8A8_UNORM_SRGB,
    TG_FORMAT_R10G10B10A2_UNORM,
    TG_FORMAT_R8G8B8A8_UNORM,
    TG_FORMAT_R8G8B8A8_UNORM_SRGB,
    TG_FORMAT_R8G8B8A8_SNORM,
    TG_FORMAT_R8G8B8A8_SINT,
    TG_FORMAT_R8G8B8A8_UINT,
    TG_FORMAT_R16G16_UNORM,
    TG_FORMAT_R16G16_SNORM,
    TG_FORMAT_R16G16_SINT,
    TG_FORMAT_R16G16_UINT,
    TG_FORMAT_R16G16_FLOAT,
    TG_FORMAT_B10G10R10A2_UNORM,
    TG_FORMAT_R32_SINT,
    TG_FORMAT_R32_UINT,
    TG_FORMAT_R32_FLOAT,
    TG_FORMAT_R24_UNORM_X8_TYPELESS,
    TG_FORMAT_L32_UNORM,
    TG_FORMAT_A32_UNORM,
    TG_FORMAT_I32_FLOAT,
    TG_FORMAT_L32_FLOAT,
    TG_FORMAT_A32_FLOAT,
    TG_FORMAT_B8G8R8X8_UNORM,
    TG_FORMAT_B8G8R8X8_UNORM_SRGB,
    TG_FORMAT_R8G8B8X8_UNORM,
    TG_FORMAT_R8G8B8X8_UNORM_SRGB,
    TG_FORMAT_B10G10R10X2_UNORM,
    TG_FORMAT_R32_UNORM,
    TG_FORMAT_R32_SNORM,
    TG_FORMAT_B5G6R5_UNORM,
    TG_FORMAT_B5G5R5A1_UNORM,
    TG_FORMAT_B4G4R4A4_UNORM,
    TG_FORMAT_R8G8_UNORM,
    TG_FORMAT_R8G8_SNORM,
    TG_FORMAT_R8G8_SINT,
    TG_FORMAT_R8G8_UINT,
    TG_FORMAT_R16_UNORM,
    TG_FORMAT_R16_SNORM,
    TG_FORMAT_R16_SINT,
    TG_FORMAT_R16_UINT,
    TG_FORMAT_R16_FLOAT,
    TG_FORMAT_I16_UNORM,
    TG_FORMAT_L16_UNORM,
    TG_FORMAT_A16_UNORM,
    TG_FORMAT_I16_FLOAT,
    TG_FORMAT_L16_FLOAT,
    TG_FORMAT_A16_FLOAT,
    TG_FORMAT_B5G5R5X1_UNORM,
    TG_FORMAT_R8_UNORM,
    TG_FORMAT_R8_SNORM,
    TG_FORMAT_R8_SINT,
    TG_FORMAT_R8_UINT,
    TG_FORMAT_A8_UNORM,
    TG_FORMAT_I8_UNORM,
    TG_FORMAT_L8_UNORM,
    TG_FORMAT_L8_UINT,
    TG_FORMAT_L8_SINT,
    TG_FORMAT_I8_UINT,
    TG_FORMAT_I8_SINT,
    TG_FORMAT_YCRCB_NORMAL,
    TG_FORMAT_YCRCB_SWAPUVY,
    TG_FORMAT_BC1_UNORM,
    TG_FORMAT_BC3_UNORM,
    TG_FORMAT_YCRCB_SWAPUV,
    TG_FORMAT_YCRCB_SWAPY,
    TG_FORMAT_R8G8B8_UNORM,
    TG_FORMAT_R16G16B16_UNORM,
    TG_FORMAT_R8G8B8_UNORM_SRGB,
    TG_FORMAT_RAW,
    TG_FORMAT_ASTC_LDR_2D_4X4_FLT16,
    TG_FORMAT_ASTC_LDR_2D_5X4_FLT16,
    TG_FORMAT_ASTC_LDR_2D_8X8_FLT16,
    TG_FORMAT_ASTC_LDR_2D_10X6_FLT16,
    TG_FORMAT_ASTC_LDR_2D_12X12_FLT16,
    TG_FORMAT_COUNT,
};

/* Hardware generations, numbered at ten times their name so that they compare. */
enum tg_gen {
    TG_GEN_DEFAULT, /* in a request only: Gen9, or the first generation that has the tiling */
    TG_GEN_NONE,    /* no hardware: any format and pitch, with only tile geometry checked */
    TG_GEN_7 = 70,
    TG_GEN_7_5 = 75,
    TG_GEN_8 = 80,
    TG_GEN_9 = 90,
    TG_GEN_11 = 110,
    TG_GEN_12 = 120,
    TG_GEN_12_5 = 125,
};

/*
 * Red, green, blue and alpha: u for unsigned integer formats, i for signed ones, f for the rest.
 * A format without channels (compressed or YUV) takes and gives its element's bytes as they are.
 */
union tg_color {
    float f[4];
    uint32_t u[4];
    int32_t i[4];
    uint8_t bytes[16];
};

/* Writes one element. Values are clamped, and rounded to nearest even. */
TG_API enum tg_status tg_format_pack(enum tg_format format, const union tg_color *color,
                                     void *element);
/* Reads one element. Missing colours are 0 and a missing alpha is 1. */
TG_API enum tg_status tg_format_unpack(enum tg_format format, const void *element,
                                       union tg_color *color);

TG_END_DECLS
