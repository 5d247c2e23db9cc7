/* Float functions whose results libclc flushes to zero where they are denormal. */
#include "builtins.h"
#include "real.h"

/* Adding this rounds a small float to an integer, which then lies in the low bits of the sum. */
#define ROUNDER 0x1.8p23f

/* e^r 2^n, for r within ln(2) / 2 of 0 and a `rounded` of n + ROUNDER. */
static float scaled_exp(float r, float rounded)
{
    const float taylor[] = { 1 / 5040.f, 1 / 720.f, 1 / 120.f, 1 / 24.f, 1 / 6.f, 0.5f, 1, 1 };
    return times_power_of_two(POLYNOMIAL(taylor, r), as_uint(rounded) - as_uint(ROUNDER));
}

OVERLOAD float exp(float x)
{
    /* The first part of ln(2) is short, so that its product with n is exact. */
    const float ln2_high = 0x1.62e4p-1f, ln2_low = 0x1.7f7d1cp-20f;
    x = limit(x, -105, 89);
    float rounded = x * M_LOG2E_F + ROUNDER, n = rounded - ROUNDER;
    return scaled_exp(x - n * ln2_high - n * ln2_low, rounded);
}

OVERLOAD float exp2(float x)
{
    x = limit(x, -152, 129);
    float rounded = x + ROUNDER;
    return scaled_exp((x - (rounded - ROUNDER)) * M_LN2_F, rounded);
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
VECTORS_1(float, erfc, float)
