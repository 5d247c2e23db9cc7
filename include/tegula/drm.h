/*
 * DRM's names for pixel formats (fourccs) and for layouts (modifiers). The numbers are those of
 * drm_fourcc.h, which is not needed. Everything here is a pure function of its arguments.
 */
#pragma once

#include <tegula/format.h>
#include <tegula/tiling.h>

TG_BEGIN_DECLS

#define TG_FOURCC(a, b, c, d) \
    ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

/* A YUV format. The fourccs of RGB formats are in the format table: see tg_format_from_fourcc. */
struct tg_yuv_info {
    const char *name; /* without DRM_FORMAT_ */
    uint32_t fourcc;
    uint32_t va_fourcc;                         /* VA-API's, which is accepted wherever DRM's is */
    uint32_t bits;                              /* of a sample; more than 8 lie at the top of 16 */
    uint32_t chroma_width_px, chroma_height_px; /* the pixels that share a Cb and a Cr */
    uint32_t plane_count;
    enum tg_format planes[3]; /* in a plane of chroma pairs, red is Cb and green is Cr */
};

/* Static descriptors. NULL for a fourcc that is not listed, or an index past the last. */
TG_API const struct tg_yuv_info *tg_yuv_info(uint32_t fourcc);
TG_API const struct tg_yuv_info *tg_yuv_info_at(uint32_t index);

/*
 * Takes "XRGB8888", "DRM_FORMAT_XRGB8888", "XR24", "0x34325258" or "875713112", RGB or YUV, in any
 * letter case. TG_ERROR_FOURCC if the format is not one that the library knows.
 */
TG_API enum tg_status tg_fourcc_from_name(const char *name, uint32_t *fourcc);

/*
 * The format of a frame that was exported as layers. One layer is the whole frame, R8 and GR88 are
 * NV12, and R16 and GR1616 are P016, which reads P010 and P012 rightly too. Three layers do not
 * say how the chroma is subsampled, and give TG_ERROR_LAYERS.
 */
TG_API enum tg_status tg_fourcc_from_layers(const uint32_t *layers, uint32_t count,
                                            uint32_t *fourcc);

#define TG_MODIFIER_LINEAR UINT64_C(0)
#define TG_MODIFIER_INVALID UINT64_C(0x00ffffffffffffff) /* the producer did not say */
#define TG_MODIFIER_INTEL(number) (UINT64_C(1) << 56 | (number))

/* Where a modifier keeps the state that says how each block of pixels is compressed. */
enum tg_compression {
    TG_COMPRESSION_NONE,
    TG_COMPRESSION_TILED_PLANE,  /* Gen9 to Gen11 */
    TG_COMPRESSION_LINEAR_PLANE, /* Gen12 and Meteor Lake: one for each plane of pixels */
    TG_COMPRESSION_FLAT,         /* outside the buffer, where only the GPU sees it */
};

struct tg_modifier_info {
    uint64_t modifier;
    const char *name; /* as in drm_fourcc.h */
    enum tg_tiling tiling;
    enum tg_compression compression;
    bool has_clear_color;       /* in a last plane */
    uint32_t row_pitch_align_B; /* of the pixels, if that is more than a tile's width; else 0 */
};

/* Static descriptors of linear and Intel's modifiers. NULL for any other, or past the last. */
TG_API const struct tg_modifier_info *tg_modifier_info(uint64_t modifier);
TG_API const struct tg_modifier_info *tg_modifier_info_at(uint32_t index);

/* The uncompressed modifier. W, Ys and Tile64 have none, and give TG_ERROR_NO_MODIFIER. */
TG_API enum tg_status tg_modifier_from_tiling(enum tg_tiling tiling, uint64_t *modifier);

/*
 * Takes what logs print: "I915_FORMAT_MOD_Y_TILED", "INTEL_Y_TILED" or "Y_TILED" in any letter
 * case, a number in decimal or in hexadecimal with or without "0x", or a name with its number in
 * brackets. Any number is taken, known or not. Other text gives TG_ERROR_MODIFIER_UNKNOWN.
 */
TG_API enum tg_status tg_modifier_from_name(const char *name, uint64_t *modifier);

struct tg_label {
    char text[64];
};

/* Names any modifier for a message: "I915_FORMAT_MOD_X_TILED (0x0100000000000001)". */
TG_API struct tg_label tg_modifier_label(uint64_t modifier);

#define TG_MAX_READABLE_MODIFIERS 8

struct tg_modifier_list {
    uint32_t count;
    uint64_t modifiers[TG_MAX_READABLE_MODIFIERS];
};

/* What to offer a producer for a format, tiled before linear. Empty if the format is unknown. */
TG_API struct tg_modifier_list tg_readable_modifiers(uint32_t fourcc);

TG_END_DECLS
