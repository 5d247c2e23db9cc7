/* The format table. */
#include <tegula/format.h>

#include "surface/opencl_numbers.h"

// clang-format off
#define CHANNEL(type, name, start_bit, bits) \
    { TG_CHANNEL_##name, TG_CHANNEL_##name == TG_CHANNEL_X ? TG_TYPE_VOID : (type), start_bit, bits }
#define FOUR_CHANNELS(kind, n0, b0, n1, b1, n2, b2, n3, b3, ...) \
    .element_B = ((b0) + (b1) + (b2) + (b3)) / 8, .block_width_px = 1, .block_height_px = 1, \
    .type = (kind), .channel_count = !!(b0) + !!(b1) + !!(b2) + !!(b3), \
    .channels = { CHANNEL(kind, n0, 0, b0), CHANNEL(kind, n1, b0, b1), \
                  CHANNEL(kind, n2, (b0) + (b1), b2), CHANNEL(kind, n3, (b0) + (b1) + (b2), b3) }
#define PADDED(...) __VA_ARGS__, X,0, X,0, X,0, 0
#define CHANNELS(...) FOUR_CHANNELS(__VA_ARGS__)

#define FORMAT(id, space, ...) \
    [TG_FORMAT_##id] = { .name = #id, .color_space = TG_COLOR_SPACE_##space, __VA_ARGS__ }
#define ROW(id, type, list, ...) FORMAT(id, LINEAR, CHANNELS(TG_TYPE_##type, PADDED list), __VA_ARGS__)
#define SRGB(id, list, ...) FORMAT(id, SRGB, CHANNELS(TG_TYPE_UNORM, PADDED list), __VA_ARGS__)
#define BLOCK(id, space, size_B, width_px, height_px, ...) \
    FORMAT(id, space, .element_B = (size_B), .block_width_px = (width_px), \
           .block_height_px = (height_px), __VA_ARGS__)

/* The hardware's number, then the first generation to sample, filter, write and read it, or 0. */
#define HW(number, ...) .hw_number = (number), .first_gen = { __VA_ARGS__ }
#define NO_HW .hw_number = TG_NO_HW_NUMBER
#define CL(order, type) .opencl_order = CL_##order, .opencl_type = CL_##type
#define DRM(id, a, b, c, d) .drm_name = #id, .drm_fourcc = (a) | (b) << 8 | (c) << 16 | (d) << 24

static const struct tg_format_info formats[TG_FORMAT_COUNT] = {
    /* One channel */
    ROW(R8_UNORM,             UNORM, (R,8),                 HW(320, 70, 70, 70,110), CL(R, UNORM_INT8), DRM(R8, 'R','8',' ',' ')),
    ROW(R8_SNORM,             SNORM, (R,8),                 HW(321, 70, 70, 70,110), CL(R, SNORM_INT8)),
    ROW(R8_UINT,              UINT,  (R,8),                 HW(323, 70,  0, 70, 75), CL(R, UNSIGNED_INT8)),
    ROW(R8_SINT,              SINT,  (R,8),                 HW(322, 70,  0, 70, 90), CL(R, SIGNED_INT8)),
    ROW(R16_UNORM,            UNORM, (R,16),                HW(266, 70, 70, 70,110), CL(R, UNORM_INT16), DRM(R16, 'R','1','6',' ')),
    ROW(R16_SNORM,            SNORM, (R,16),                HW(267, 70, 70, 70,110), CL(R, SNORM_INT16)),
    ROW(R16_UINT,             UINT,  (R,16),                HW(269, 70,  0, 70, 75), CL(R, UNSIGNED_INT16)),
    ROW(R16_SINT,             SINT,  (R,16),                HW(268, 70,  0, 70, 90), CL(R, SIGNED_INT16)),
    ROW(R16_FLOAT,            FLOAT, (R,16),                HW(270, 70, 70, 70, 90), CL(R, HALF_FLOAT)),
    ROW(R32_UNORM,            UNORM, (R,32),                HW(241,  0,  0,  0,  0)),
    ROW(R32_SNORM,            SNORM, (R,32),                HW(242,  0,  0,  0,  0)),
    ROW(R32_UINT,             UINT,  (R,32),                HW(215, 70,  0, 70, 70), CL(R, UNSIGNED_INT32)),
    ROW(R32_SINT,             SINT,  (R,32),                HW(214, 70,  0, 70, 70), CL(R, SIGNED_INT32)),
    ROW(R32_FLOAT,            FLOAT, (R,32),                HW(216, 70, 70, 70, 70), CL(R, FLOAT)),
    ROW(A8_UNORM,             UNORM, (A,8),                 HW(324, 70, 70, 70,110), CL(A, UNORM_INT8)),
    ROW(A8_SNORM,             SNORM, (A,8),                 NO_HW,                   CL(A, SNORM_INT8)),
    ROW(A8_UINT,              UINT,  (A,8),                 NO_HW,                   CL(A, UNSIGNED_INT8)),
    ROW(A8_SINT,              SINT,  (A,8),                 NO_HW,                   CL(A, SIGNED_INT8)),
    ROW(A16_UNORM,            UNORM, (A,16),                HW(275, 70, 70,  0,  0), CL(A, UNORM_INT16)),
    ROW(A16_SNORM,            SNORM, (A,16),                NO_HW,                   CL(A, SNORM_INT16)),
    ROW(A16_UINT,             UINT,  (A,16),                NO_HW,                   CL(A, UNSIGNED_INT16)),
    ROW(A16_SINT,             SINT,  (A,16),                NO_HW,                   CL(A, SIGNED_INT16)),
    ROW(A16_FLOAT,            FLOAT, (A,16),                HW(279, 70, 70,  0,  0), CL(A, HALF_FLOAT)),
    ROW(A32_UNORM,            UNORM, (A,32),                HW(222,  0,  0,  0,  0)),
    ROW(A32_UINT,             UINT,  (A,32),                NO_HW,                   CL(A, UNSIGNED_INT32)),
    ROW(A32_SINT,             SINT,  (A,32),                NO_HW,                   CL(A, SIGNED_INT32)),
    ROW(A32_FLOAT,            FLOAT, (A,32),                HW(229, 70, 70,  0,  0), CL(A, FLOAT)),
    ROW(L8_UNORM,             UNORM, (L,8),                 HW(326, 70, 70,  0,  0), CL(LUMINANCE, UNORM_INT8)),
    ROW(L8_SNORM,             SNORM, (L,8),                 NO_HW,                   CL(LUMINANCE, SNORM_INT8)),
    ROW(L8_UINT,              UINT,  (L,8),                 HW(338, 90,  0,  0,  0)),
    ROW(L8_SINT,              SINT,  (L,8),                 HW(339, 90,  0,  0,  0)),
    ROW(L16_UNORM,            UNORM, (L,16),                HW(274, 70, 70,  0,  0), CL(LUMINANCE, UNORM_INT16)),
    ROW(L16_SNORM,            SNORM, (L,16),                NO_HW,                   CL(LUMINANCE, SNORM_INT16)),
    ROW(L16_FLOAT,            FLOAT, (L,16),                HW(278, 70, 70,  0,  0), CL(LUMINANCE, HALF_FLOAT)),
    ROW(L32_UNORM,            UNORM, (L,32),                HW(221,  0,  0,  0,  0)),
    ROW(L32_FLOAT,            FLOAT, (L,32),                HW(228, 70, 70,  0,  0), CL(LUMINANCE, FLOAT)),
    ROW(I8_UNORM,             UNORM, (I,8),                 HW(325, 70, 70,  0,  0), CL(INTENSITY, UNORM_INT8)),
    ROW(I8_SNORM,             SNORM, (I,8),                 NO_HW,                   CL(INTENSITY, SNORM_INT8)),
    ROW(I8_UINT,              UINT,  (I,8),                 HW(340, 90,  0,  0,  0)),
    ROW(I8_SINT,              SINT,  (I,8),                 HW(341, 90,  0,  0,  0)),
    ROW(I16_UNORM,            UNORM, (I,16),                HW(273, 70, 70,  0,  0), CL(INTENSITY, UNORM_INT16)),
    ROW(I16_SNORM,            SNORM, (I,16),                NO_HW,                   CL(INTENSITY, SNORM_INT16)),
    ROW(I16_FLOAT,            FLOAT, (I,16),                HW(277, 70, 70,  0,  0), CL(INTENSITY, HALF_FLOAT)),
    ROW(I32_FLOAT,            FLOAT, (I,32),                HW(227, 70, 70,  0,  0), CL(INTENSITY, FLOAT)),

    /* Two channels */
    ROW(R8G8_UNORM,           UNORM, (R,8,G,8),             HW(262, 70, 70, 70,110), CL(RG, UNORM_INT8), DRM(GR88, 'G','R','8','8')),
    ROW(R8G8_SNORM,           SNORM, (R,8,G,8),             HW(263, 70, 70, 70,110), CL(RG, SNORM_INT8)),
    ROW(R8G8_UINT,            UINT,  (R,8,G,8),             HW(265, 70,  0, 70, 75), CL(RG, UNSIGNED_INT8)),
    ROW(R8G8_SINT,            SINT,  (R,8,G,8),             HW(264, 70,  0, 70, 90), CL(RG, SIGNED_INT8)),
    ROW(R16G16_UNORM,         UNORM, (R,16,G,16),           HW(204, 70, 70, 70,110), CL(RG, UNORM_INT16), DRM(GR1616, 'G','R','3','2')),
    ROW(R16G16_SNORM,         SNORM, (R,16,G,16),           HW(205, 70, 70, 70,110), CL(RG, SNORM_INT16)),
    ROW(R16G16_UINT,          UINT,  (R,16,G,16),           HW(207, 70,  0, 70, 75), CL(RG, UNSIGNED_INT16)),
    ROW(R16G16_SINT,          SINT,  (R,16,G,16),           HW(206, 70,  0, 70, 90), CL(RG, SIGNED_INT16)),
    ROW(R16G16_FLOAT,         FLOAT, (R,16,G,16),           HW(208, 70, 70, 70, 90), CL(RG, HALF_FLOAT)),
    ROW(R32G32_UNORM,         UNORM, (R,32,G,32),           HW(139,  0,  0,  0,  0)),
    ROW(R32G32_SNORM,         SNORM, (R,32,G,32),           HW(140,  0,  0,  0,  0)),
    ROW(R32G32_UINT,          UINT,  (R,32,G,32),           HW(135, 70,  0, 70, 90), CL(RG, UNSIGNED_INT32)),
    ROW(R32G32_SINT,          SINT,  (R,32,G,32),           HW(134, 70,  0, 70, 90), CL(RG, SIGNED_INT32)),
    ROW(R32G32_FLOAT,         FLOAT, (R,32,G,32),           HW(133, 70, 70, 70, 90), CL(RG, FLOAT)),
    ROW(R8A8_UNORM,           UNORM, (R,8,A,8),             NO_HW,                   CL(RA, UNORM_INT8)),
    ROW(R8A8_SNORM,           SNORM, (R,8,A,8),             NO_HW,                   CL(RA, SNORM_INT8)),
    ROW(R8A8_UINT,            UINT,  (R,8,A,8),             NO_HW,                   CL(RA, UNSIGNED_INT8)),
    ROW(R8A8_SINT,            SINT,  (R,8,A,8),             NO_HW,                   CL(RA, SIGNED_INT8)),
    ROW(R16A16_UNORM,         UNORM, (R,16,A,16),           NO_HW,                   CL(RA, UNORM_INT16)),
    ROW(R16A16_SNORM,         SNORM, (R,16,A,16),           NO_HW,                   CL(RA, SNORM_INT16)),
    ROW(R16A16_UINT,          UINT,  (R,16,A,16),           NO_HW,                   CL(RA, UNSIGNED_INT16)),
    ROW(R16A16_SINT,          SINT,  (R,16,A,16),           NO_HW,                   CL(RA, SIGNED_INT16)),
    ROW(R16A16_FLOAT,         FLOAT, (R,16,A,16),           NO_HW,                   CL(RA, HALF_FLOAT)),
    ROW(R32A32_UINT,          UINT,  (R,32,A,32),           NO_HW,                   CL(RA, UNSIGNED_INT32)),
    ROW(R32A32_SINT,          SINT,  (R,32,A,32),           NO_HW,                   CL(RA, SIGNED_INT32)),
    ROW(R32A32_FLOAT,         FLOAT, (R,32,A,32),           NO_HW,                   CL(RA, FLOAT)),
    ROW(G8R8_UNORM,           UNORM, (G,8,R,8),             NO_HW,                   DRM(RG88, 'R','G','8','8')),
    ROW(G16R16_UNORM,         UNORM, (G,16,R,16),           NO_HW,                   DRM(RG1616, 'R','G','3','2')),

    /* Three channels */
    ROW(R8G8B8_UNORM,         UNORM, (R,8,G,8,B,8),         HW(403, 75, 75,  0,  0), DRM(BGR888, 'B','G','2','4')),
    ROW(B8G8R8_UNORM,         UNORM, (B,8,G,8,R,8),         NO_HW,                   DRM(RGB888, 'R','G','2','4')),
    ROW(R16G16B16_UNORM,      UNORM, (R,16,G,16,B,16),      HW(412, 75, 75,  0,  0)),
    ROW(R32G32B32_FLOAT,      FLOAT, (R,32,G,32,B,32),      HW( 64, 70, 70,  0,  0)),

    /* Four channels */
    ROW(R8G8B8A8_UNORM,       UNORM, (R,8,G,8,B,8,A,8),     HW(199, 70, 70, 70,110), CL(RGBA, UNORM_INT8), DRM(ABGR8888, 'A','B','2','4')),
    ROW(R8G8B8A8_SNORM,       SNORM, (R,8,G,8,B,8,A,8),     HW(201, 70, 70, 70,110), CL(RGBA, SNORM_INT8)),
    ROW(R8G8B8A8_UINT,        UINT,  (R,8,G,8,B,8,A,8),     HW(203, 70,  0, 70, 75), CL(RGBA, UNSIGNED_INT8)),
    ROW(R8G8B8A8_SINT,        SINT,  (R,8,G,8,B,8,A,8),     HW(202, 70,  0, 70, 90), CL(RGBA, SIGNED_INT8)),
    ROW(R16G16B16A16_UNORM,   UNORM, (R,16,G,16,B,16,A,16), HW(128, 70, 70, 70,110), CL(RGBA, UNORM_INT16), DRM(ABGR16161616, 'A','B','4','8')),
    ROW(R16G16B16A16_SNORM,   SNORM, (R,16,G,16,B,16,A,16), HW(129, 70, 70, 70,110), CL(RGBA, SNORM_INT16)),
    ROW(R16G16B16A16_UINT,    UINT,  (R,16,G,16,B,16,A,16), HW(131, 70,  0, 70, 75), CL(RGBA, UNSIGNED_INT16)),
    ROW(R16G16B16A16_SINT,    SINT,  (R,16,G,16,B,16,A,16), HW(130, 70,  0, 70, 90), CL(RGBA, SIGNED_INT16)),
    ROW(R16G16B16A16_FLOAT,   FLOAT, (R,16,G,16,B,16,A,16), HW(132, 70, 70, 70, 90), CL(RGBA, HALF_FLOAT), DRM(ABGR16161616F, 'A','B','4','H')),
    ROW(R32G32B32A32_UNORM,   UNORM, (R,32,G,32,B,32,A,32), HW(  3,  0,  0,  0,  0)),
    ROW(R32G32B32A32_SNORM,   SNORM, (R,32,G,32,B,32,A,32), HW(  4,  0,  0,  0,  0)),
    ROW(R32G32B32A32_UINT,    UINT,  (R,32,G,32,B,32,A,32), HW(  2, 70,  0, 70, 90), CL(RGBA, UNSIGNED_INT32)),
    ROW(R32G32B32A32_SINT,    SINT,  (R,32,G,32,B,32,A,32), HW(  1, 70,  0, 70, 90), CL(RGBA, SIGNED_INT32)),
    ROW(R32G32B32A32_FLOAT,   FLOAT, (R,32,G,32,B,32,A,32), HW(  0, 70, 70, 70, 90), CL(RGBA, FLOAT)),
    ROW(B8G8R8A8_UNORM,       UNORM, (B,8,G,8,R,8,A,8),     HW(192, 70, 70, 70,125), CL(BGRA, UNORM_INT8), DRM(ARGB8888, 'A','R','2','4')),
    ROW(B8G8R8A8_SNORM,       SNORM, (B,8,G,8,R,8,A,8),     NO_HW,                   CL(BGRA, SNORM_INT8)),
    ROW(B8G8R8A8_UINT,        UINT,  (B,8,G,8,R,8,A,8),     NO_HW,                   CL(BGRA, UNSIGNED_INT8)),
    ROW(B8G8R8A8_SINT,        SINT,  (B,8,G,8,R,8,A,8),     NO_HW,                   CL(BGRA, SIGNED_INT8)),
    ROW(A8R8G8B8_UNORM,       UNORM, (A,8,R,8,G,8,B,8),     NO_HW,                   CL(ARGB, UNORM_INT8), DRM(BGRA8888, 'B','A','2','4')),
    ROW(A8R8G8B8_SNORM,       SNORM, (A,8,R,8,G,8,B,8),     NO_HW,                   CL(ARGB, SNORM_INT8)),
    ROW(A8R8G8B8_UINT,        UINT,  (A,8,R,8,G,8,B,8),     NO_HW,                   CL(ARGB, UNSIGNED_INT8)),
    ROW(A8R8G8B8_SINT,        SINT,  (A,8,R,8,G,8,B,8),     NO_HW,                   CL(ARGB, SIGNED_INT8)),
    ROW(A8B8G8R8_UNORM,       UNORM, (A,8,B,8,G,8,R,8),     NO_HW,                   CL(ABGR, UNORM_INT8), DRM(RGBA8888, 'R','A','2','4')),
    ROW(A8B8G8R8_SNORM,       SNORM, (A,8,B,8,G,8,R,8),     NO_HW,                   CL(ABGR, SNORM_INT8)),
    ROW(A8B8G8R8_UINT,        UINT,  (A,8,B,8,G,8,R,8),     NO_HW,                   CL(ABGR, UNSIGNED_INT8)),
    ROW(A8B8G8R8_SINT,        SINT,  (A,8,B,8,G,8,R,8),     NO_HW,                   CL(ABGR, SIGNED_INT8)),
    ROW(B16G16R16A16_UNORM,   UNORM, (B,16,G,16,R,16,A,16), NO_HW,                   DRM(ARGB16161616, 'A','R','4','8')),
    ROW(B16G16R16A16_FLOAT,   FLOAT, (B,16,G,16,R,16,A,16), NO_HW,                   DRM(ARGB16161616F, 'A','R','4','H')),

    /* Three channels and padding */
    ROW(R8G8B8X8_UNORM,       UNORM, (R,8,G,8,B,8,X,8),     HW(235, 70, 70,  0,  0), DRM(XBGR8888, 'X','B','2','4')),
    ROW(B8G8R8X8_UNORM,       UNORM, (B,8,G,8,R,8,X,8),     HW(233, 70, 70,  0,  0), DRM(XRGB8888, 'X','R','2','4')),
    ROW(X8R8G8B8_UNORM,       UNORM, (X,8,R,8,G,8,B,8),     NO_HW,                   DRM(BGRX8888, 'B','X','2','4')),
    ROW(X8B8G8R8_UNORM,       UNORM, (X,8,B,8,G,8,R,8),     NO_HW,                   DRM(RGBX8888, 'R','X','2','4')),
    ROW(R16G16B16X16_UNORM,   UNORM, (R,16,G,16,B,16,X,16), HW(142, 70, 70,  0,  0), DRM(XBGR16161616, 'X','B','4','8')),
    ROW(R16G16B16X16_FLOAT,   FLOAT, (R,16,G,16,B,16,X,16), HW(143, 70, 70,  0,  0), DRM(XBGR16161616F, 'X','B','4','H')),
    ROW(B16G16R16X16_UNORM,   UNORM, (B,16,G,16,R,16,X,16), NO_HW,                   DRM(XRGB16161616, 'X','R','4','8')),
    ROW(B16G16R16X16_FLOAT,   FLOAT, (B,16,G,16,R,16,X,16), NO_HW,                   DRM(XRGB16161616F, 'X','R','4','H')),
    ROW(R32G32B32X32_FLOAT,   FLOAT, (R,32,G,32,B,32,X,32), HW(  6, 70, 70,  0,  0)),

    /* sRGB */
    SRGB(R8G8B8_UNORM_SRGB,          (R,8,G,8,B,8),         HW(424, 80, 80,  0,  0), CL(sRGB, UNORM_INT8)),
    SRGB(R8G8B8A8_UNORM_SRGB,        (R,8,G,8,B,8,A,8),     HW(200, 70, 70,  0,  0), CL(sRGBA, UNORM_INT8)),
    SRGB(R8G8B8X8_UNORM_SRGB,        (R,8,G,8,B,8,X,8),     HW(236, 70, 70,  0,  0), CL(sRGBx, UNORM_INT8)),
    SRGB(B8G8R8A8_UNORM_SRGB,        (B,8,G,8,R,8,A,8),     HW(193, 70, 70,  0,  0), CL(sBGRA, UNORM_INT8)),
    SRGB(B8G8R8X8_UNORM_SRGB,        (B,8,G,8,R,8,X,8),     HW(234, 70, 70,  0,  0)),

    /* Packed */
    ROW(B2G3R3_UNORM,         UNORM, (B,2,G,3,R,3),         NO_HW,                   DRM(RGB332, 'R','G','B','8')),
    ROW(R3G3B2_UNORM,         UNORM, (R,3,G,3,B,2),         NO_HW,                   DRM(BGR233, 'B','G','R','8')),
    ROW(B5G6R5_UNORM,         UNORM, (B,5,G,6,R,5),         HW(256, 70, 70, 70,  0), CL(RGB, UNORM_SHORT_565), DRM(RGB565, 'R','G','1','6')),
    ROW(R5G6B5_UNORM,         UNORM, (R,5,G,6,B,5),         NO_HW,                   DRM(BGR565, 'B','G','1','6')),
    ROW(B4G4R4A4_UNORM,       UNORM, (B,4,G,4,R,4,A,4),     HW(260, 70, 70, 70,  0), DRM(ARGB4444, 'A','R','1','2')),
    ROW(B4G4R4X4_UNORM,       UNORM, (B,4,G,4,R,4,X,4),     NO_HW,                   DRM(XRGB4444, 'X','R','1','2')),
    ROW(R4G4B4A4_UNORM,       UNORM, (R,4,G,4,B,4,A,4),     NO_HW,                   DRM(ABGR4444, 'A','B','1','2')),
    ROW(R4G4B4X4_UNORM,       UNORM, (R,4,G,4,B,4,X,4),     NO_HW,                   DRM(XBGR4444, 'X','B','1','2')),
    ROW(A4B4G4R4_UNORM,       UNORM, (A,4,B,4,G,4,R,4),     HW(293, 80, 80,  0,  0), DRM(RGBA4444, 'R','A','1','2')),
    ROW(X4B4G4R4_UNORM,       UNORM, (X,4,B,4,G,4,R,4),     NO_HW,                   DRM(RGBX4444, 'R','X','1','2')),
    ROW(A4R4G4B4_UNORM,       UNORM, (A,4,R,4,G,4,B,4),     NO_HW,                   DRM(BGRA4444, 'B','A','1','2')),
    ROW(X4R4G4B4_UNORM,       UNORM, (X,4,R,4,G,4,B,4),     NO_HW,                   DRM(BGRX4444, 'B','X','1','2')),
    ROW(B5G5R5A1_UNORM,       UNORM, (B,5,G,5,R,5,A,1),     HW(258, 70, 70, 70,  0), DRM(ARGB1555, 'A','R','1','5')),
    ROW(B5G5R5X1_UNORM,       UNORM, (B,5,G,5,R,5,X,1),     HW(282,  0,  0, 70,  0), CL(RGB, UNORM_SHORT_555), DRM(XRGB1555, 'X','R','1','5')),
    ROW(R5G5B5A1_UNORM,       UNORM, (R,5,G,5,B,5,A,1),     NO_HW,                   DRM(ABGR1555, 'A','B','1','5')),
    ROW(R5G5B5X1_UNORM,       UNORM, (R,5,G,5,B,5,X,1),     NO_HW,                   DRM(XBGR1555, 'X','B','1','5')),
    ROW(A1B5G5R5_UNORM,       UNORM, (A,1,B,5,G,5,R,5),     HW(292,120,120,  0,  0), DRM(RGBA5551, 'R','A','1','5')),
    ROW(X1B5G5R5_UNORM,       UNORM, (X,1,B,5,G,5,R,5),     NO_HW,                   DRM(RGBX5551, 'R','X','1','5')),
    ROW(A1R5G5B5_UNORM,       UNORM, (A,1,R,5,G,5,B,5),     NO_HW,                   DRM(BGRA5551, 'B','A','1','5')),
    ROW(X1R5G5B5_UNORM,       UNORM, (X,1,R,5,G,5,B,5),     NO_HW,                   DRM(BGRX5551, 'B','X','1','5')),
    ROW(B10G10R10A2_UNORM,    UNORM, (B,10,G,10,R,10,A,2),  HW(209, 70, 70, 70,125), DRM(ARGB2101010, 'A','R','3','0')),
    ROW(B10G10R10X2_UNORM,    UNORM, (B,10,G,10,R,10,X,2),  HW(238, 70, 70,  0,  0), CL(RGB, UNORM_INT_101010), DRM(XRGB2101010, 'X','R','3','0')),
    ROW(R10G10B10A2_UNORM,    UNORM, (R,10,G,10,B,10,A,2),  HW(194, 70, 70, 70,125), DRM(ABGR2101010, 'A','B','3','0')),
    ROW(R10G10B10X2_UNORM,    UNORM, (R,10,G,10,B,10,X,2),  NO_HW,                   DRM(XBGR2101010, 'X','B','3','0')),
    ROW(A2B10G10R10_UNORM,    UNORM, (A,2,B,10,G,10,R,10),  NO_HW,                   CL(RGBA, UNORM_INT_101010_2), DRM(RGBA1010102, 'R','A','3','0')),
    ROW(X2B10G10R10_UNORM,    UNORM, (X,2,B,10,G,10,R,10),  NO_HW,                   DRM(RGBX1010102, 'R','X','3','0')),
    ROW(A2R10G10B10_UNORM,    UNORM, (A,2,R,10,G,10,B,10),  NO_HW,                   DRM(BGRA1010102, 'B','A','3','0')),
    ROW(X2R10G10B10_UNORM,    UNORM, (X,2,R,10,G,10,B,10),  NO_HW,                   DRM(BGRX1010102, 'B','X','3','0')),
    ROW(R10X6_UNORM,          UNORM, (R,10,X,6),            NO_HW,                   DRM(R10, 'R','1','0',' ')),
    ROW(R12X4_UNORM,          UNORM, (R,12,X,4),            NO_HW,                   DRM(R12, 'R','1','2',' ')),

    /* Depth */
    ROW(R24_UNORM_X8_TYPELESS, UNORM, (R,24,X,8),           HW(217, 70, 70,  0,  0)),
    ROW(R32_FLOAT_X8X24_TYPELESS, FLOAT, (R,32,X,8,X,24),   HW(136, 70, 70,  0,  0)),

    /* Without channels: bytes, width and height of a block */
    BLOCK(YCRCB_NORMAL,            YUV,     2,  1,  1, HW(386, 70, 70,  0,  0)),
    BLOCK(YCRCB_SWAPUVY,           YUV,     2,  1,  1, HW(387, 70, 70,  0,  0)),
    BLOCK(YCRCB_SWAPUV,            YUV,     2,  1,  1, HW(399, 70, 70,  0,  0)),
    BLOCK(YCRCB_SWAPY,             YUV,     2,  1,  1, HW(400, 70, 70,  0,  0)),
    BLOCK(BC1_UNORM,               LINEAR,  8,  4,  4, HW(390, 70, 70,  0,  0)),
    BLOCK(BC3_UNORM,               LINEAR, 16,  4,  4, HW(392, 70, 70,  0,  0)),
    BLOCK(ASTC_LDR_2D_4X4_FLT16,   LINEAR, 16,  4,  4, HW(576, 90, 90,  0,  0), .dropped_in = 125),
    BLOCK(ASTC_LDR_2D_5X4_FLT16,   LINEAR, 16,  5,  4, HW(584, 90, 90,  0,  0), .dropped_in = 125),
    BLOCK(ASTC_LDR_2D_8X8_FLT16,   LINEAR, 16,  8,  8, HW(612, 90, 90,  0,  0), .dropped_in = 125),
    BLOCK(ASTC_LDR_2D_10X6_FLT16,  LINEAR, 16, 10,  6, HW(626, 90, 90,  0,  0), .dropped_in = 125),
    BLOCK(ASTC_LDR_2D_12X12_FLT16, LINEAR, 16, 12, 12, HW(639, 90, 90,  0,  0), .dropped_in = 125),
    BLOCK(RAW,                     NONE,    0,  0,  0, HW(511,  0,  0,  0,  0)),
};
// clang-format on

const struct tg_format_info *tg_format_info(enum tg_format format)
{
    return format != TG_FORMAT_NONE && (unsigned)format < TG_FORMAT_COUNT ? &formats[format]
                                                                          : nullptr;
}
