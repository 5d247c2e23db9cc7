/* YUV formats, and the spellings of every fourcc. */
#include <tegula/drm.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "util.h"

// clang-format off
#define YUV(id, drm, va, bits, width_px, height_px, count, ...) \
    { #id, TG_FOURCC drm, TG_FOURCC va, bits, width_px, height_px, count, { __VA_ARGS__ } }
#define F(name) TG_FORMAT_##name

static const struct tg_yuv_info yuv_formats[] = {
    YUV(NV12,   ('N','V','1','2'), ('N','V','1','2'),  8, 2, 2, 2, F(R8_UNORM), F(R8G8_UNORM)),
    YUV(NV21,   ('N','V','2','1'), ('N','V','2','1'),  8, 2, 2, 2, F(R8_UNORM), F(G8R8_UNORM)),
    YUV(P010,   ('P','0','1','0'), ('P','0','1','0'), 10, 2, 2, 2, F(R16_UNORM), F(R16G16_UNORM)),
    YUV(P012,   ('P','0','1','2'), ('P','0','1','2'), 12, 2, 2, 2, F(R16_UNORM), F(R16G16_UNORM)),
    YUV(P016,   ('P','0','1','6'), ('P','0','1','6'), 16, 2, 2, 2, F(R16_UNORM), F(R16G16_UNORM)),
    YUV(YUV420, ('Y','U','1','2'), ('I','4','2','0'),  8, 2, 2, 3, F(R8_UNORM), F(R8_UNORM), F(R8_UNORM)),
    YUV(YUV444, ('Y','U','2','4'), ('4','4','4','P'),  8, 1, 1, 3, F(R8_UNORM), F(R8_UNORM), F(R8_UNORM)),
    YUV(YUYV,   ('Y','U','Y','V'), ('Y','U','Y','2'),  8, 2, 1, 1, F(YCRCB_NORMAL)),
    YUV(UYVY,   ('U','Y','V','Y'), ('U','Y','V','Y'),  8, 2, 1, 1, F(YCRCB_SWAPY)),
};

/* Some VA drivers label NV12's and P010's chroma RG, although Cb still comes first. */
static const struct {
    uint32_t luma, chroma, whole;
} layer_pairs[] = {
    { TG_FOURCC('R','8',' ',' '), TG_FOURCC('G','R','8','8'), TG_FOURCC('N','V','1','2') },
    { TG_FOURCC('R','8',' ',' '), TG_FOURCC('R','G','8','8'), TG_FOURCC('N','V','1','2') },
    { TG_FOURCC('R','1','6',' '), TG_FOURCC('G','R','3','2'), TG_FOURCC('P','0','1','6') },
    { TG_FOURCC('R','1','6',' '), TG_FOURCC('R','G','3','2'), TG_FOURCC('P','0','1','6') },
};
// clang-format on

const struct tg_yuv_info *tg_yuv_info_at(uint32_t index)
{
    return index < TG_COUNT(yuv_formats) ? &yuv_formats[index] : nullptr;
}

const struct tg_yuv_info *tg_yuv_info(uint32_t fourcc)
{
    for (size_t i = 0; i < TG_COUNT(yuv_formats); i++)
        if (fourcc == yuv_formats[i].fourcc || fourcc == yuv_formats[i].va_fourcc)
            return &yuv_formats[i];
    return nullptr;
}

/* Four characters, or their number in hexadecimal or decimal. 0 for anything else. */
static uint32_t code_of(const char *text)
{
    if (text[0] >= '0' && text[0] <= '9' && strlen(text) > 4) {
        char *end;
        unsigned long long number = strtoull(text, &end, 0);
        return *end || number > UINT32_MAX ? 0 : (uint32_t)number;
    }
    if (strlen(text) != 4)
        return 0;
    uint8_t letters[4];
    for (size_t i = 0; i < sizeof letters; i++) /* toupper would follow the locale */
        letters[i] = text[i] >= 'a' && text[i] <= 'z' ? text[i] - 'a' + 'A' : text[i];
    return TG_FOURCC(letters[0], letters[1], letters[2], letters[3]);
}

static uint32_t fourcc_named(const char *name)
{
    uint32_t code = code_of(name);
    for (size_t i = 0; i < TG_COUNT(yuv_formats); i++)
        if (strcasecmp(name, yuv_formats[i].name) == 0 || tg_yuv_info(code) == &yuv_formats[i])
            return yuv_formats[i].fourcc;
    enum tg_format format;
    if (tg_format_from_name(name, &format) != TG_OK &&
        tg_format_from_fourcc(code, &format) != TG_OK)
        return 0;
    return tg_format_info(format)->drm_fourcc;
}

enum tg_status tg_fourcc_from_name(const char *name, uint32_t *fourcc)
{
    if (!name || !fourcc)
        return TG_ERROR_NULL;
    static const char prefix[] = "DRM_FORMAT_";
    if (strncasecmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    uint32_t found = fourcc_named(name);
    if (!found)
        return TG_ERROR_FOURCC;
    *fourcc = found;
    return TG_OK;
}

enum tg_status tg_fourcc_from_layers(const uint32_t *layers, uint32_t count, uint32_t *fourcc)
{
    if (!layers || !fourcc)
        return TG_ERROR_NULL;
    if (count == 1) {
        *fourcc = layers[0];
        return TG_OK;
    }
    for (size_t i = 0; count == 2 && i < TG_COUNT(layer_pairs); i++) {
        if (layers[0] == layer_pairs[i].luma && layers[1] == layer_pairs[i].chroma) {
            *fourcc = layer_pairs[i].whole;
            return TG_OK;
        }
    }
    return TG_ERROR_LAYERS;
}
