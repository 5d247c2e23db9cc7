/* Pixel formats. Everything here is a pure function of its arguments. */
#pragma once

#include <tegula/status.h>

TG_BEGIN_DECLS

/*
 * Channels are named from the lowest bit of the first byte upwards, as in Intel's manuals. DRM
 * names run the other way: XRGB8888 is B8G8R8X8. New formats are added at the end.
 */
enum tg_format {
    TG_FORMAT_NONE,

    /* One channel */
    TG_FORMAT_R8_UNORM,
    TG_FORMAT_R8_SNORM,
    TG_FORMAT_R8_UINT,
    TG_FORMAT_R8_SINT,
    TG_FORMAT_R16_UNORM,
    TG_FORMAT_R16_SNORM,
    TG_FORMAT_R16_UINT,
    TG_FORMAT_R16_SINT,
    TG_FORMAT_R16_FLOAT,
    TG_FORMAT_R32_UNORM,
    TG_FORMAT_R32_SNORM,
    TG_FORMAT_R32_UINT,
    TG_FORMAT_R32_SINT,
    TG_FORMAT_R32_FLOAT,
    TG_FORMAT_A8_UNORM,
    TG_FORMAT_A8_SNORM,
    TG_FORMAT_A8_UINT,
    TG_FORMAT_A8_SINT,
    TG_FORMAT_A16_UNORM,
    TG_FORMAT_A16_SNORM,
    TG_FORMAT_A16_UINT,
    TG_FORMAT_A16_SINT,
    TG_FORMAT_A16_FLOAT,
    TG_FORMAT_A32_UNORM,
    TG_FORMAT_A32_UINT,
    TG_FORMAT_A32_SINT,
    TG_FORMAT_A32_FLOAT,
    TG_FORMAT_L8_UNORM,
    TG_FORMAT_L8_SNORM,
    TG_FORMAT_L8_UINT,
    TG_FORMAT_L8_SINT,
    TG_FORMAT_L16_UNORM,
    TG_FORMAT_L16_SNORM,
    TG_FORMAT_L16_FLOAT,
    TG_FORMAT_L32_UNORM,
    TG_FORMAT_L32_FLOAT,
    TG_FORMAT_I8_UNORM,
    TG_FORMAT_I8_SNORM,
    TG_FORMAT_I8_UINT,
    TG_FORMAT_I8_SINT,
    TG_FORMAT_I16_UNORM,
    TG_FORMAT_I16_SNORM,
    TG_FORMAT_I16_FLOAT,
    TG_FORMAT_I32_FLOAT,

    /* Two channels */
    TG_FORMAT_R8G8_UNORM,
    TG_FORMAT_R8G8_SNORM,
    TG_FORMAT_R8G8_UINT,
    TG_FORMAT_R8G8_SINT,
    TG_FORMAT_R16G16_UNORM,
    TG_FORMAT_R16G16_SNORM,
    TG_FORMAT_R16G16_UINT,
    TG_FORMAT_R16G16_SINT,
    TG_FORMAT_R16G16_FLOAT,
    TG_FORMAT_R32G32_UNORM,
    TG_FORMAT_R32G32_SNORM,
    TG_FORMAT_R32G32_UINT,
    TG_FORMAT_R32G32_SINT,
    TG_FORMAT_R32G32_FLOAT,
    TG_FORMAT_R8A8_UNORM,
    TG_FORMAT_R8A8_SNORM,
    TG_FORMAT_R8A8_UINT,
    TG_FORMAT_R8A8_SINT,
    TG_FORMAT_R16A16_UNORM,
    TG_FORMAT_R16A16_SNORM,
    TG_FORMAT_R16A16_UINT,
    TG_FORMAT_R16A16_SINT,
    TG_FORMAT_R16A16_FLOAT,
    TG_FORMAT_R32A32_UINT,
    TG_FORMAT_R32A32_SINT,
    TG_FORMAT_R32A32_FLOAT,
    TG_FORMAT_G8R8_UNORM,
    TG_FORMAT_G16R16_UNORM,

    /* Three channels */
    TG_FORMAT_R8G8B8_UNORM,
    TG_FORMAT_B8G8R8_UNORM,
    TG_FORMAT_R16G16B16_UNORM,
    TG_FORMAT_R32G32B32_FLOAT,

    /* Four channels */
    TG_FORMAT_R8G8B8A8_UNORM,
    TG_FORMAT_R8G8B8A8_SNORM,
    TG_FORMAT_R8G8B8A8_UINT,
    TG_FORMAT_R8G8B8A8_SINT,
    TG_FORMAT_R16G16B16A16_UNORM,
    TG_FORMAT_R16G16B16A16_SNORM,
    TG_FORMAT_R16G16B16A16_UINT,
    TG_FORMAT_R16G16B16A16_SINT,
    TG_FORMAT_R16G16B16A16_FLOAT,
    TG_FORMAT_R32G32B32A32_UNORM,
    TG_FORMAT_R32G32B32A32_SNORM,
    TG_FORMAT_R32G32B32A32_UINT,
    TG_FORMAT_R32G32B32A32_SINT,
    TG_FORMAT_R32G32B32A32_FLOAT,
    TG_FORMAT_B8G8R8A8_UNORM,
    TG_FORMAT_B8G8R8A8_SNORM,
    TG_FORMAT_B8G8R8A8_UINT,
    TG_FORMAT_B8G8R8A8_SINT,
    TG_FORMAT_A8R8G8B8_UNORM,
    TG_FORMAT_A8R8G8B8_SNORM,
    TG_FORMAT_A8R8G8B8_UINT,
    TG_FORMAT_A8R8G8B8_SINT,
    TG_FORMAT_A8B8G8R8_UNORM,
    TG_FORMAT_A8B8G8R8_SNORM,
    TG_FORMAT_A8B8G8R8_UINT,
    TG_FORMAT_A8B8G8R8_SINT,
    TG_FORMAT_B16G16R16A16_UNORM,
    TG_FORMAT_B16G16R16A16_FLOAT,

    /* Three channels and padding */
    TG_FORMAT_R8G8B8X8_UNORM,
    TG_FORMAT_B8G8R8X8_UNORM,
    TG_FORMAT_X8R8G8B8_UNORM,
    TG_FORMAT_X8B8G8R8_UNORM,
    TG_FORMAT_R16G16B16X16_UNORM,
    TG_FORMAT_R16G16B16X16_FLOAT,
    TG_FORMAT_B16G16R16X16_UNORM,
    TG_FORMAT_B16G16R16X16_FLOAT,
    TG_FORMAT_R32G32B32X32_FLOAT,

    /* sRGB */
    TG_FORMAT_R8G8B8_UNORM_SRGB,
    TG_FORMAT_R8G8B8A8_UNORM_SRGB,
    TG_FORMAT_R8G8B8X8_UNORM_SRGB,
    TG_FORMAT_B8G8R8A8_UNORM_SRGB,
    TG_FORMAT_B8G8R8X8_UNORM_SRGB,

    /* Packed */
    TG_FORMAT_B2G3R3_UNORM,
    TG_FORMAT_R3G3B2_UNORM,
    TG_FORMAT_B5G6R5_UNORM,
    TG_FORMAT_R5G6B5_UNORM,
    TG_FORMAT_B4G4R4A4_UNORM,
    TG_FORMAT_B4G4R4X4_UNORM,
    TG_FORMAT_R4G4B4A4_UNORM,
    TG_FORMAT_R4G4B4X4_UNORM,
    TG_FORMAT_A4B4G4R4_UNORM,
    TG_FORMAT_X4B4G4R4_UNORM,
    TG_FORMAT_A4R4G4B4_UNORM,
    TG_FORMAT_X4R4G4B4_UNORM,
    TG_FORMAT_B5G5R5A1_UNORM,
    TG_FORMAT_B5G5R5X1_UNORM,
    TG_FORMAT_R5G5B5A1_UNORM,
    TG_FORMAT_R5G5B5X1_UNORM,
    TG_FORMAT_A1B5G5R5_UNORM,
    TG_FORMAT_X1B5G5R5_UNORM,
    TG_FORMAT_A1R5G5B5_UNORM,
    TG_FORMAT_X1R5G5B5_UNORM,
    TG_FORMAT_B10G10R10A2_UNORM,
    TG_FORMAT_B10G10R10X2_UNORM,
    TG_FORMAT_R10G10B10A2_UNORM,
    TG_FORMAT_R10G10B10X2_UNORM,
    TG_FORMAT_A2B10G10R10_UNORM,
    TG_FORMAT_X2B10G10R10_UNORM,
    TG_FORMAT_A2R10G10B10_UNORM,
    TG_FORMAT_X2R10G10B10_UNORM,
    TG_FORMAT_R10X6_UNORM,
    TG_FORMAT_R12X4_UNORM,

    /* Depth */
    TG_FORMAT_R24_UNORM_X8_TYPELESS,
    TG_FORMAT_R32_FLOAT_X8X24_TYPELESS,

    /* Without channels: packed YUV, compressed blocks, and the bytes of an untyped buffer */
    TG_FORMAT_YCRCB_NORMAL,
    TG_FORMAT_YCRCB_SWAPUVY,
    TG_FORMAT_YCRCB_SWAPUV,
    TG_FORMAT_YCRCB_SWAPY,
    TG_FORMAT_BC1_UNORM,
    TG_FORMAT_BC3_UNORM,
    TG_FORMAT_ASTC_LDR_2D_4X4_FLT16,
    TG_FORMAT_ASTC_LDR_2D_5X4_FLT16,
    TG_FORMAT_ASTC_LDR_2D_8X8_FLT16,
    TG_FORMAT_ASTC_LDR_2D_10X6_FLT16,
    TG_FORMAT_ASTC_LDR_2D_12X12_FLT16,
    TG_FORMAT_RAW,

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

/* A static name such as "7.5", "none" or "default"; NULL for a value outside the enum. */
TG_API const char *tg_gen_name(enum tg_gen gen);
/* The reverse, in any letter case. An unknown name gives TG_ERROR_ENUM. */
TG_API enum tg_status tg_gen_from_name(const char *name, enum tg_gen *gen);

/* The first four are also indices into a colour. */
enum tg_channel_name {
    TG_CHANNEL_R,
    TG_CHANNEL_G,
    TG_CHANNEL_B,
    TG_CHANNEL_A,
    TG_CHANNEL_L, /* luminance: read as red, green and blue, and written from red */
    TG_CHANNEL_I, /* intensity: read as all four, and written from red */
    TG_CHANNEL_X, /* padding */
};

enum tg_channel_type {
    TG_TYPE_VOID, /* padding */
    TG_TYPE_UNORM,
    TG_TYPE_SNORM,
    TG_TYPE_UINT,
    TG_TYPE_SINT,
    TG_TYPE_FLOAT,
};

struct tg_channel {
    enum tg_channel_name name;
    enum tg_channel_type type;
    uint8_t start_bit, bits;
};

enum tg_color_space {
    TG_COLOR_SPACE_NONE,
    TG_COLOR_SPACE_LINEAR,
    TG_COLOR_SPACE_SRGB, /* alpha stays linear */
    TG_COLOR_SPACE_YUV,
};

/* What a GPU may do with a format. */
enum tg_access {
    TG_ACCESS_SAMPLE,
    TG_ACCESS_FILTER,
    TG_ACCESS_TYPED_WRITE,
    TG_ACCESS_TYPED_READ,
    TG_ACCESS_COUNT,
};

#define TG_NO_HW_NUMBER 0xffff

struct tg_format_info {
    const char *name; /* the enum's, without TG_FORMAT_ */
    /* An element is one block. RAW has none, and all three are 0. */
    uint32_t element_B, block_width_px, block_height_px;
    enum tg_color_space color_space;
    enum tg_channel_type type; /* of every channel but padding; void if there are none */
    uint32_t channel_count;    /* padding included; 0 for compressed, YUV and RAW formats */
    struct tg_channel channels[4];

    uint16_t hw_number;                 /* in surface state, or TG_NO_HW_NUMBER */
    uint8_t first_gen[TG_ACCESS_COUNT]; /* an enum tg_gen, or 0: see tg_format_supports */
    uint8_t dropped_in;                 /* likewise */
    uint32_t opencl_order, opencl_type; /* cl_channel_order and cl_channel_type, or 0 */
    uint32_t drm_fourcc;                /* or 0 */
    const char *drm_name;               /* without DRM_FORMAT_, or NULL */
};

/* A static descriptor; NULL for TG_FORMAT_NONE and for a value outside the enum. */
TG_API const struct tg_format_info *tg_format_info(enum tg_format format);

/* TG_GEN_DEFAULT means Gen9. TG_GEN_NONE supports everything. */
TG_API bool tg_format_supports(enum tg_format format, enum tg_gen gen, enum tg_access access);

/* These give TG_ERROR_FORMAT if there is no match. A name may be DRM's, and in any letter case. */
TG_API enum tg_status tg_format_from_name(const char *name, enum tg_format *format);
TG_API enum tg_status tg_format_from_fourcc(uint32_t drm_fourcc, enum tg_format *format);
/* CL_Rx, CL_RGx, CL_RGBx and CL_DEPTH share the formats of CL_R, CL_RG, CL_RGB and CL_R. */
TG_API enum tg_status tg_format_from_opencl(uint32_t order, uint32_t type, enum tg_format *format);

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

/*
 * Writes one element, at any alignment. Values are rounded to nearest even, and clamped except in
 * float channels. NaN becomes 0 in a normalised channel, and padding is 0. Colours are linear: an
 * sRGB format encodes them.
 */
TG_API enum tg_status tg_format_pack(enum tg_format format, const union tg_color *color,
                                     void *element);
/* Reads one element. Missing colours are 0 and a missing alpha is 1. */
TG_API enum tg_status tg_format_unpack(enum tg_format format, const void *element,
                                       union tg_color *color);

TG_END_DECLS
