/* Exponentials of floats, and what follows from them. */
#include "exponential.h"

/* (e^r - 1) / r, for r within ln(2) / 2 of 0. */
static float exp_slope(float r)
{
    const float fit[] = { 0.00138825201f, 0.00836658012f, 0.0416672006f,
                          0.166665435f,   0.49999997f,    1 };
    return POLYNOMIAL(fit, r);
}

/* What is left of x after a whole number of ln(2), which *rounded gets. */
static float reduce(float x, float *rounded)
{
    *rounded = fma(x, M_LOG2E_F, EXPONENT_ROUNDER);
    float n = *rounded - EXPONENT_ROUNDER;
    return fma(n, 0x1.05c61p-29f, fma(n, -M_LN2_F, x));
}

OVERLOAD float exp(float x)
{
    float rounded, r = reduce(limit(x, -105, 89), &rounded);
    return scale(fma(exp_slope(r), r, 1), rounded);
}

OVERLOAD float exp2(float x)
{
    x = limit(x, -152, 129);
    float rounded = x + EXPONENT_ROUNDER;
    return scale(exp2_near_zero(x - (rounded - EXPONENT_ROUNDER)), rounded);
}

OVERLOAD float exp10(float x)
{
    const float log2_10_high = 0x1.a934fp1f, log2_10_low = 0x1.2f346ep-24f;
    x = limit(x, -46, 39);
    float rounded = fma(x, log2_10_high, EXPONENT_ROUNDER);
    float r = fma(x, log2_10_low, fma(x, log2_10_high, EXPONENT_ROUNDER - rounded));
    return scale(exp2_near_zero(r), rounded);
}

OVERLOAD float tanh(float x)
{
    float rounded, r = reduce(2 * limit(fabs(x), 0, 10), &rounded);
    float power = as_float((as_uint(rounded) - 127) << 23);
    float less_one = fma(exp_slope(r), r * power, power - 1);
    return copysign(less_one / (less_one + 2), x);
}

/*
 * (1 + 2a) e^(a^2) erfc(a) is nearly flat in q = (a - 2) / (a + 2), as Shepherd and Laframboise
 * found. The coefficients are its Chebyshev interpolant for a from 0 to 10.1, where floats end.
 */
OVERLOAD float erfc(float x)
{
    const float fit[] = { 2.16677893e-05f, -0.000373059068f, -0.00125137481f, 0.0012824425f,
                          0.00863949147f,  -0.00804796596f,  -0.0542057217f,  0.164053647f,
                          -0.166031297f,   -0.0927639169f,   1.27697839f };
    float a = limit(fabs(x), 0, 11), square = a * a;
    float factor = POLYNOMIAL(fit, (a - 2) / (a + 2)) / (1 + 2 * a);
    float tail = (factor - factor * fma(a, a, -square)) * exp(-square);
    return x < 0 ? 2 - tail : tail;
}

VECTORS_1(float, exp, float)
VECTORS_1(float, exp2, float)
VECTORS_1(float, exp10, float)
VECTORS_1(float, tanh, float)
VECTORS_1(float, erfc, float)
