/* Logarithms and powers of floats. */
#include "exponential.h"

/* The factor between sqrt(1/2) and sqrt(2) that 2^*exponent leaves of a positive, finite x. */
static float split(float x, float *exponent)
{
    /* A denormal's bits are an integer, 2^149 times as large. */
    bool is_denormal = x < FLT_MIN;
    uint bits = as_uint(is_denormal ? (float)as_int(x) : x);
    int power = as_int(bits - as_uint(M_SQRT1_2_F)) >> 23;
    *exponent = is_denormal ? power - 149 : power;
    return as_float(bits - ((uint)power << 23));
}

static bool has_logarithm(float x)
{
    return as_uint(x) - 1 < as_uint(FLT_MAX);
}

static float special_logarithm(float x)
{
    return x == 0 ? -INFINITY : x > 0 ? x : NAN;
}

/* ln(1 + f) - f + addend, where 1 + f comes from split. */
static float log_less_line(float f, float addend)
{
    const float fit[] = { 0.0873477831f, -0.143074736f, 0.149179801f, -0.165705159f,
                          0.199620724f,  -0.250017554f, 0.333339512f, -0.499999911f };
    return fma(POLYNOMIAL(fit, f), f * f, addend);
}

/* In the base where 2 and e have these logarithms. */
static float logarithm(float x, float of_two, float of_e)
{
    float exponent, f = split(x, &exponent) - 1;
    float result = fma(exponent, of_two, log_less_line(f, f) * of_e);
    return RARELY(!has_logarithm(x)) ? special_logarithm(x) : result;
}

OVERLOAD float log1p(float x)
{
    float sum = 1 + x, lost = (x - (sum - 1)) / sum, exponent, f = split(sum, &exponent) - 1;
    float result = fma(exponent, M_LN2_F, f + log_less_line(f, lost));
    return RARELY(!has_logarithm(sum)) ? special_logarithm(sum) : copysign(result, x);
}

OVERLOAD float log(float x)
{
    return logarithm(x, M_LN2_F, 1);
}

OVERLOAD float log2(float x)
{
    return logarithm(x, 1, M_LOG2E_F);
}

OVERLOAD float log10(float x)
{
    return logarithm(x, 0.301029996f, M_LOG10E_F);
}

/* high + low is good to 29 bits, since a power magnifies its error. `rough` is ready sooner. */
struct long_log2 {
    float high, low, rough;
};

/* ln(m) is 2 atanh(s), where s = (m - 1) / (m + 1). */
static struct long_log2 long_log2(float x)
{
    const float slope = 2 * M_LOG2E_F;
    const float fit[] = { 0.431917608f, 0.576705694f, 0.961798966f, 3.61270764e-08f };
    float exponent, m = split(x, &exponent), f = m - 1, reciprocal = 1 / (m + 1);
    float s = f * reciprocal, square = s * s, residue = fma(-s, f, fma(s, -2, f));
    float high = fma(s, slope, exponent);
    float low = fma(s, POLYNOMIAL(fit, square), fma(s, slope, exponent - high));
    low = fma(residue, fma(square, slope, slope) * reciprocal, low);
    return (struct long_log2){ high, low, fma(square, s * 0.975f, high) };
}

struct power {
    float value, log2;
    bool is_valid;
};

/* x^y, valid if x is positive and the result not far outside the floats. */
static struct power usual_power(float x, float y)
{
    struct long_log2 parts = long_log2(x);
    float rounded = fma(y, parts.rough, EXPONENT_ROUNDER);
    float r = fma(y, parts.low, fma(y, parts.high, EXPONENT_ROUNDER - rounded));
    bool is_valid = has_logarithm(x) && fabs(rounded - EXPONENT_ROUNDER) < 250;
    return (struct power){ scale(exp2_near_zero(r), is_valid ? rounded : 0), parts.rough,
                           is_valid };
}

/* The same for any magnitude. Where its logarithm times y is NaN, so is the result. */
static float any_power(struct power usual, float magnitude, float y)
{
    float exponent = y * (has_logarithm(magnitude) ? usual.log2 : special_logarithm(magnitude));
    return usual.is_valid ? usual.value : exponent > 0 ? INFINITY : exponent < 0 ? 0 : NAN;
}

OVERLOAD float powr(float x, float y)
{
    struct power usual = usual_power(x, y);
    return RARELY(!usual.is_valid) ? any_power(usual, x, y) : usual.value;
}

OVERLOAD float pow(float x, float y)
{
    if (y == 2) /* as a rule a constant, and then this is all that remains */
        return x * x;
    float magnitude = fabs(x);
    struct power usual = usual_power(magnitude, y);
    if (!RARELY(!usual.is_valid || x < 0))
        return usual.value;
    bool is_whole = y == trunc(y), is_odd = is_whole && y / 2 != trunc(y / 2);
    float result = any_power(usual, magnitude, y);
    result = y == 0 || x == 1 || (x == -1 && is_whole) ? 1 : result;
    result = is_odd ? copysign(result, x) : result;
    return x < 0 && x > -INFINITY && !is_whole ? NAN : result;
}

OVERLOAD float pown(float x, int k)
{
    /* A float holds only 24 bits of k, and the others matter where x is next to 1. */
    int low = k > 1 << 24 || k < -(1 << 24) ? k % 256 : 0;
    float result = k == 2 ? x * x : powr(fabs(x), (float)(k - low));
    if (RARELY(low != 0))
        result *= exp(low * limit(fabs(x) - 1, -0x1p-10f, 0x1p-10f));
    return k == 0 ? 1 : flip(result, as_uint(x) & (uint)k << 31);
}

VECTORS_1(float, log, float)
VECTORS_1(float, log1p, float)
VECTORS_1(float, log2, float)
VECTORS_1(float, log10, float)
VECTORS_2(float, pow)
VECTORS_2(float, powr)
EACH_VECTOR(BY_LANE_WITH_INTS, float, pown)
