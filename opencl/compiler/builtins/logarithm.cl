/* Logarithms and powers of floats. */
#include "exponential.h"

/* The factor between sqrt(1/2) and sqrt(2) that 2^*exponent leaves of a positive, normal x. */
static float split_normal(float x, float *exponent)
{
    int power = as_int(as_uint(x) - as_uint(M_SQRT1_2_F)) >> 23;
    *exponent = power;
    return as_float(as_uint(x) - ((uint)power << 23));
}

/* A denormal's bits are an integer, 2^149 times as large. */
static float split(float x, float *exponent)
{
    float factor = split_normal(x < FLT_MIN ? (float)as_int(x) : x, exponent);
    *exponent = x < FLT_MIN ? *exponent - 149 : *exponent;
    return factor;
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

/*
 * A sum of two floats, good to 29 bits, since a power magnifies its error up to 128 times.
 * ln(m) is 2 atanh(s), where s = (m - 1) / (m + 1).
 */
static float2 long_log2(float x)
{
    const float slope = 2 * M_LOG2E_F;
    const float fit[] = { 0.431917608f, 0.576705694f, 0.961798966f, 3.61270764e-08f };
    float exponent, m = split(x, &exponent), f = m - 1, reciprocal = 1 / (m + 1);
    float s = f * reciprocal, square = s * s, residue = fma(-s, f, fma(s, -2, f));
    float high = fma(s, slope, exponent);
    float low = fma(s, POLYNOMIAL(fit, square), fma(s, slope, exponent - high));
    return (float2)(high, fma(residue, fma(square, slope, slope) * reciprocal, low));
}

/* 2^(y log2(x)), which is NaN where that product is. */
static float any_power(float x, float y)
{
    float2 parts = long_log2(x);
    float product = y * (has_logarithm(x) ? parts.x + parts.y : special_logarithm(x));
    float rounded = fabs(product) < 250 ? product + EXPONENT_ROUNDER : 0;
    float r = fma(y, parts.y, fma(y, parts.x, EXPONENT_ROUNDER - rounded));
    float result = scale(exp2_near_zero(r), rounded);
    return fabs(product) < 250 ? result : product > 0 ? INFINITY : product < 0 ? 0 : NAN;
}

/* The power that a tone curve takes, in fewer steps: a small y, and a normal result or black. */
static bool is_mild_power(float x, float y, float *result)
{
    const float fit[] = { -0.145743951f, 0.236889601f, -0.250068903f, 0.28670755f,
                          -0.360087246f, 0.480939448f, -0.721357167f, 1.44269478f };
    if (!(fabs(y) <= 4)) /* the error grows by about an ulp for each unit of y */
        return false;
    float exponent, f = split_normal(x, &exponent) - 1, slope = POLYNOMIAL(fit, f);
    float rounded = fma(y, fma(f, slope, exponent), ROUNDER), minus_n = ROUNDER - rounded;
    float factor = exp2_near_zero(fma(y * f, slope, fma(y, exponent, minus_n)));
    bool is_black = as_int(x) == 0 && y > 0;
    *result = is_black ? 0 : as_float(as_uint(factor) + (as_uint(rounded) << 23));
    bool is_normal = as_uint(x) - as_uint(FLT_MIN) <= as_uint(FLT_MAX) - as_uint(FLT_MIN);
    return is_black | (is_normal & (fabs(minus_n) < 126));
}

OVERLOAD float powr(float x, float y)
{
    float result;
    return RARELY(!is_mild_power(x, y, &result)) ? any_power(x, y) : result;
}

OVERLOAD float pow(float x, float y)
{
    if (y == 2) /* as a rule a constant, and then this is all that remains */
        return x * x;
    float result;
    if (!RARELY(!is_mild_power(x, y, &result)))
        return result;
    bool is_whole = y == trunc(y), is_odd = is_whole && y / 2 != trunc(y / 2);
    result = any_power(fabs(x), y);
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
