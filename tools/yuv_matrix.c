#include "yuv_matrix.h"

#include <math.h>

#include "report.h"

enum {
    SUM_BITS = 14, /* libyuv adds up each channel in these, and drops the lowest */
    NEUTRAL = 128,
};

/* Luma has 16 bits, and its gain 16 of fraction. Chroma has 8. Green's weights are subtracted. */
struct weights {
    int16_t luma_gain, luma_bias;
    uint8_t cb_blue, cb_green, cr_green, cr_red;
};

static struct weights weigh(struct yuv_encoding encoding, uint32_t yuv_bits, uint32_t rgb_bits)
{
    /* The shares of red and blue in luma, from ITU-R's recommendations. */
    static const struct {
        double red, blue;
    } shares[] = {
        [MATRIX_BT601] = { 0.299, 0.114 },
        [MATRIX_BT709] = { 0.2126, 0.0722 },
        [MATRIX_BT2020] = { 0.2627, 0.0593 },
    };
    double red = shares[encoding.matrix].red, blue = shares[encoding.matrix].blue;
    double green = 1 - red - blue;

    /* In steps of an 8-bit sample, which libyuv widens by repeating it. */
    bool is_full = encoding.range == RANGE_FULL;
    double full = 256 - ldexp(256, -(int)yuv_bits), step = yuv_bits == 8 ? 257 : 256;
    double black = is_full ? 0 : 16, luma_span = is_full ? full : 219;
    double chroma_span = is_full ? full : 224;

    double level = 1 << (SUM_BITS - rgb_bits), white = (1 << SUM_BITS) - level;
    double cb_blue = 2 * (1 - blue) * white / chroma_span;
    double cr_red = 2 * (1 - red) * white / chroma_span;
    return (struct weights){ .luma_gain = (int16_t)lround(white / luma_span / step * 65536),
                             .luma_bias = (int16_t)lround(level / 2 - black * white / luma_span),
                             .cb_blue = (uint8_t)lround(cb_blue),
                             .cb_green = (uint8_t)lround(cb_blue * blue / green),
                             .cr_green = (uint8_t)lround(cr_red * red / green),
                             .cr_red = (uint8_t)lround(cr_red) };
}

void yuv_matrix_init(struct YuvConstants *matrix, struct yuv_encoding encoding, uint32_t yuv_bits,
                     uint32_t rgb_bits)
{
    struct weights weights = weigh(encoding, yuv_bits, rgb_bits);
    *matrix = (struct YuvConstants){};
#ifdef KUVTOB /* libyuv's layout for x86 and portable C: a value, or a Cb and Cr pair, per lane */
    for (size_t i = 0; i < COUNT(matrix->kYToRgb); i++) {
        matrix->kYToRgb[i] = weights.luma_gain;
        matrix->kYBiasToRgb[i] = weights.luma_bias;
        matrix->kUVToB[2 * i] = weights.cb_blue;
        matrix->kUVToG[2 * i] = weights.cb_green;
        matrix->kUVToG[2 * i + 1] = weights.cr_green;
        matrix->kUVToR[2 * i + 1] = weights.cr_red;
    }
#else /* Arm's, where chroma stays unsigned and each channel has a bias */
    matrix->kUVCoeff[0] = weights.cb_blue;
    matrix->kUVCoeff[1] = weights.cr_red;
    matrix->kUVCoeff[2] = weights.cb_green;
    matrix->kUVCoeff[3] = weights.cr_green;
    matrix->kRGBCoeffBias[0] = weights.luma_gain;
    matrix->kRGBCoeffBias[1] = (int16_t)(NEUTRAL * weights.cb_blue - weights.luma_bias);
    matrix->kRGBCoeffBias[2] =
        (int16_t)(NEUTRAL * (weights.cb_green + weights.cr_green) + weights.luma_bias);
    matrix->kRGBCoeffBias[3] = (int16_t)(NEUTRAL * weights.cr_red - weights.luma_bias);
#endif
}
