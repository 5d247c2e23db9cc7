/* Exponentials of floats, and what follows from them. */
#include "exponential.h"

/* e^x is 2^n (1 + r + r^2 curve), and `rounded` is n + EXPONENT_ROUNDER. */
struct terms {
    float rounded, r, curve;
};

static struct terms terms_of(float x)
{
    const float fit[] = { 0.00138825201f, 0.00836658012f, 0.0416672006f, 0.166665435f,
                          0.49999997f };
    const float ln2_excess = 0x1.05c61p-29f;
    float rounded = fma(x, M_LOG2E_F, EXPONENT_ROUNDER), n = rounded - EXPONENT_ROUNDER;
    float r = fma(n, ln2_excess, fma(n, -M_LN2_F, x));
    return (struct terms){ rounded, r, POLYNOMIAL(fit, r) };
}

/* e^x / 2^halvings */
static float exp_of(struct terms x, float halvings)
{
    return scale(fma(x.curve, x.r * x.r, x.r + 1), x.rounded - halvings);
}

/* e^x - 1, where 2^n is a normal float. */
static float expm1_of(struct terms x)
{
    float power = as_float((as_uint(x.rounded) - 127) << 23);
    return fma(x.curve, x.r * x.r * power, fma(x.r, power, power - 1));
}

OVERLOAD float exp(float x)
{
    return exp_of(terms_of(limit(x, -105, 89)), 0);
}

OVERLOAD float expm1(float x)
{
    struct terms terms = terms_of(limit(x, -20, 89));
    return copysign(x > 20 ? exp_of(terms, 0) : expm1_of(terms), x);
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

static float half_of_exp(float x)
{
    return exp_of(terms_of(limit(fabs(x), 0, 90)), 1);
}

OVERLOAD float cosh(float x)
{
    float rising = half_of_exp(x);
    return rising + 0.25f / rising;
}

OVERLOAD float sinh(float x)
{
    const float fit[] = { 0.000203733405f, 0.00833027065f, 0.166667163f };
    float rising = half_of_exp(x), small = fma(POLYNOMIAL(fit, x * x), x * x * x, x);
    return fabs(x) < 1 ? small : copysign(rising - 0.25f / rising, x);
}

OVERLOAD float tanh(float x)
{
    float less_one = expm1_of(terms_of(2 * limit(fabs(x), 0, 10)));
    return copysign(less_one / (less_one + 2), x);
}

OVERLOAD float erf(float x)
{
    const float small_fit[] = { -0.000563068374f, 0.00491734594f, -0.0267111026f,
                                0.112801708f,     -0.37612325f,   1.12837911f };
    const float tail_fit[] = { -0.00166947383f, 0.0213975012f, -0.128109947f,
                               -0.943870306f,   -1.61238563f,  -0.00377896614f };
    float small = x * POLYNOMIAL(small_fit, x * x);
    float tail = exp2(POLYNOMIAL(tail_fit, limit(fabs(x), 0, 4)));
    return fabs(x) < 1 ? small : copysign(1 - tail, x);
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
VECTORS_1(float, expm1, float)
VECTORS_1(float, cosh, float)
VECTORS_1(float, sinh, float)
VECTORS_1(float, tanh, float)
VECTORS_1(float, erf, float)
VECTORS_1(float, erfc, float)
