/* Between YUV and RGB, by libyuv, a strip of rows at a time. */
#pragma once

#include <tegula/frame.h>

#include "buffer.h"

enum {
    YUV_MAX_WIDTH_PX = 1 << 20, /* with YUV_STRIP_ROWS, keeps a strip's bytes within an int */
    YUV_STRIP_ROWS = 64,        /* two rows of tiles, so one of chroma */
};

struct yuv_encoding {
    enum {
        MATRIX_BT601,
        MATRIX_BT709,
        MATRIX_BT2020
    } matrix;
    enum {
        RANGE_LIMITED,
        RANGE_FULL
    } range;
};

/* Rows of each plane, and of RGB. */
struct yuv_strip {
    const struct tg_yuv_info *yuv;
    uint8_t *planes[3];
    int pitch_B[3];
    uint8_t *rgb;
    int rgb_pitch_B;
    int width_px, rows;
    bool flip; /* the RGB rows run from the bottom up */
    struct buffer *scratch;
};

/* Points a strip at a row of packed planes. */
void yuv_strip_place(struct yuv_strip *strip, uint8_t *packed, const struct tg_frame_parts *parts,
                     uint32_t first_row);

/* What libyuv gives and takes. Both have 4 bytes, and the deep one is for samples of over 8 bits.
 */
#define YUV_RGB TG_FORMAT_B8G8R8A8_UNORM
#define YUV_DEEP_RGB TG_FORMAT_B10G10R10A2_UNORM

/* May change the planes. */
bool yuv_to_rgb(const struct yuv_strip *strip, struct yuv_encoding encoding, enum tg_format rgb);

/* From YUV_RGB. libyuv has only BT.601's limited range for this. */
bool yuv_from_rgb(const struct yuv_strip *strip);

/* The rows from which a frame's PNG is written. */
static inline enum tg_format yuv_picture_format(const struct tg_yuv_info *yuv)
{
    return yuv->bits > 8 ? TG_FORMAT_R16G16B16X16_UNORM : TG_FORMAT_R8G8B8X8_UNORM;
}
