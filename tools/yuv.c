#include "yuv.h"

#include <libyuv.h>
#include <sys/param.h>

#include "report.h"
#include "yuv_matrix.h"

#define NV12 TG_FOURCC('N', 'V', '1', '2')
#define NV21 TG_FOURCC('N', 'V', '2', '1')
#define YUV420 TG_FOURCC('Y', 'U', '1', '2')
#define YUV444 TG_FOURCC('Y', 'U', '2', '4')
#define YUYV TG_FOURCC('Y', 'U', 'Y', 'V')
#define UYVY TG_FOURCC('U', 'Y', 'V', 'Y')

/* libyuv takes each plane as a pointer and a pitch, and a negative height as a flip. */
#define PLANE(strip, index) (strip)->planes[index], (strip)->pitch_B[index]
#define TWO_PLANES(strip) PLANE(strip, 0), PLANE(strip, 1)
#define THREE_PLANES(strip) TWO_PLANES(strip), PLANE(strip, 2)
#define WIDE_PLANE(strip, index) (uint16_t *)(strip)->planes[index], (strip)->pitch_B[index] / 2
#define RGB(strip) (strip)->rgb, (strip)->rgb_pitch_B
#define SIZE(strip) (strip)->width_px, (strip)->flip ? -(strip)->rows : (strip)->rows

void yuv_strip_place(struct yuv_strip *strip, uint8_t *packed, const struct tg_frame_parts *parts,
                     uint32_t first_row)
{
    for (uint32_t i = 0; i < strip->yuv->plane_count; i++) {
        const struct tg_plane_part *part = &parts->planes[i];
        uint32_t row = first_row / (i ? strip->yuv->chroma_height_px : 1);
        strip->planes[i] = packed + part->packed_offset_B + row * part->row_B;
        strip->pitch_B[i] = (int)part->row_B;
    }
}

/* The same strip, with three planes of bytes in the scratch buffer, each large enough for any. */
static bool in_scratch(const struct yuv_strip *strip, struct yuv_strip *other)
{
    *other = *strip;
    int pitch_B = strip->width_px + strip->width_px % 2;
    uint64_t plane_B = (uint64_t)pitch_B * strip->rows;
    if (!buffer_grow(strip->scratch, COUNT(other->planes) * plane_B))
        return false;
    for (size_t i = 0; i < COUNT(other->planes); i++) {
        other->planes[i] = strip->scratch->data + i * plane_B;
        other->pitch_B[i] = pitch_B;
    }
    return true;
}

static bool check(int result)
{
    return result == 0 || fail("libyuv refused a conversion");
}

/* libyuv's direct way from packed YUV knows one matrix. */
static bool packed_to_rgb(const struct yuv_strip *strip, const struct YuvConstants *matrix)
{
    struct yuv_strip planar;
    return in_scratch(strip, &planar) &&
           check((strip->yuv->fourcc == YUYV ? YUY2ToI422 : UYVYToI422)(
               PLANE(strip, 0), THREE_PLANES(&planar), strip->width_px, strip->rows)) &&
           check(I422ToARGBMatrix(THREE_PLANES(&planar), RGB(strip), matrix, SIZE(strip)));
}

/* libyuv's loops look at the top byte of a chroma sample, so 511 of 1023 would tint a grey. */
static void round_chroma(const struct yuv_strip *strip)
{
    uint16_t *samples = (uint16_t *)strip->planes[1];
    size_t count = (size_t)strip->pitch_B[1] / 2 * ((strip->rows + 1) / 2);
    for (size_t i = 0; i < count; i++)
        samples[i] = (uint16_t)MIN(samples[i] + 0x80, UINT16_MAX);
}

bool yuv_to_rgb(const struct yuv_strip *strip, struct yuv_encoding encoding, enum tg_format rgb)
{
    alignas(64) struct YuvConstants constants; /* for libyuv's aligned loads */
    yuv_matrix_init(&constants, encoding, strip->yuv->bits, rgb == YUV_DEEP_RGB ? 10 : 8);
    const struct YuvConstants *matrix = &constants;
    switch (strip->yuv->fourcc) {
    case NV12:
        return check(NV12ToARGBMatrix(TWO_PLANES(strip), RGB(strip), matrix, SIZE(strip)));
    case NV21:
        return check(NV21ToARGBMatrix(TWO_PLANES(strip), RGB(strip), matrix, SIZE(strip)));
    case YUV420:
        return check(I420ToARGBMatrix(THREE_PLANES(strip), RGB(strip), matrix, SIZE(strip)));
    case YUV444:
        return check(I444ToARGBMatrix(THREE_PLANES(strip), RGB(strip), matrix, SIZE(strip)));
    case YUYV:
    case UYVY:
        return packed_to_rgb(strip, matrix);
    default: /* P010's functions read all 16 bits, and so serve P012 and P016 */
        round_chroma(strip);
        return check((rgb == YUV_DEEP_RGB ? P010ToAR30Matrix : P010ToARGBMatrix)(
            WIDE_PLANE(strip, 0), WIDE_PLANE(strip, 1), RGB(strip), matrix, SIZE(strip)));
    }
}

/* Video's levels scale by a shift: 235 becomes 940 in 10 bits. */
static void widen_plane(const struct yuv_strip *from, const struct yuv_strip *to, int plane,
                        int rows)
{
    for (int y = 0; y < rows; y++) {
        const uint8_t *in = from->planes[plane] + (size_t)y * from->pitch_B[plane];
        uint16_t *out = (uint16_t *)(to->planes[plane] + (size_t)y * to->pitch_B[plane]);
        for (int x = 0; x < to->pitch_B[plane] / 2; x++)
            out[x] = (uint16_t)(in[x] << 8);
    }
}

static bool wide_from_rgb(const struct yuv_strip *strip)
{
    struct yuv_strip narrow;
    if (!in_scratch(strip, &narrow) ||
        !check(ARGBToNV12(RGB(strip), TWO_PLANES(&narrow), SIZE(strip))))
        return false;
    widen_plane(&narrow, strip, 0, strip->rows);
    widen_plane(&narrow, strip, 1, (strip->rows + 1) / 2);
    return true;
}

bool yuv_from_rgb(const struct yuv_strip *strip)
{
    switch (strip->yuv->fourcc) {
    case NV12:
        return check(ARGBToNV12(RGB(strip), TWO_PLANES(strip), SIZE(strip)));
    case NV21:
        return check(ARGBToNV21(RGB(strip), TWO_PLANES(strip), SIZE(strip)));
    case YUV420:
        return check(ARGBToI420(RGB(strip), THREE_PLANES(strip), SIZE(strip)));
    case YUV444:
        return check(ARGBToI444(RGB(strip), THREE_PLANES(strip), SIZE(strip)));
    case YUYV:
        return check(ARGBToYUY2(RGB(strip), PLANE(strip, 0), SIZE(strip)));
    case UYVY:
        return check(ARGBToUYVY(RGB(strip), PLANE(strip, 0), SIZE(strip)));
    default:
        return wide_from_rgb(strip);
    }
}
