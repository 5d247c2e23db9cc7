/* Remainders of floats. libclc's take denormals for zeros. */
#include "builtins.h"
#include "real.h"

/* A finite magnitude is its significand times 2 to the power of its exponent. */
static int exponent_of(float magnitude)
{
    return max(as_int(magnitude) >> 23, 1) - 150;
}

static uint significand_of(float magnitude)
{
    return as_uint(magnitude) - ((exponent_of(magnitude) + 149) << 23);
}

/* Long division of magnitudes, 32 bits at a time. *quotient gets the low bits. */
static float divide_slowly(float x, float y, uint *quotient)
{
    *quotient = 0;
    if (!(x < INFINITY && y > 0))
        return NAN;
    if (x < y)
        return x;
    ulong rest = significand_of(x), divisor = significand_of(y), bits = 0;
    int left = exponent_of(x) - exponent_of(y);
    do {
        int step = min(left, 32);
        bits = (bits << step) + (rest << step) / divisor;
        rest = (rest << step) % divisor;
        left -= step;
    } while (left);
    *quotient = bits;
    return times_power_of_two((float)(uint)rest, exponent_of(y));
}

/* A small quotient is guessed, at most one too high. A remainder is a float, so fma finds it. */
static float divide(float x, float y, uint *quotient)
{
    float guess = trunc(x / y + 0.5f);
    if (RARELY(!(guess < 0x1p19f && y < INFINITY)))
        return divide_slowly(x, y, quotient);
    guess -= fma(-guess, y, x) < 0 ? 1.f : 0.f;
    *quotient = (int)guess;
    return fma(-guess, y, x);
}

OVERLOAD float fmod(float x, float y)
{
    uint quotient;
    return copysign(divide(fabs(x), fabs(y), &quotient), x);
}

static float nearest_remainder(float x, float y, int *signed_quotient)
{
    uint quotient;
    float divisor = fabs(y), rest = divide(fabs(x), divisor, &quotient);
    if (2 * rest > divisor || (2 * rest == divisor && quotient % 2)) {
        rest -= divisor;
        quotient++;
    }
    *signed_quotient = (signbit(x) == signbit(y) ? 1 : -1) * (int)(quotient % 128);
    return signbit(x) ? -rest : rest;
}

OVERLOAD float remainder(float x, float y)
{
    int quotient;
    return nearest_remainder(x, y, &quotient);
}

#define REMQUO(n, space)                                                     \
    OVERLOAD float##n remquo(float##n x, float##n y, space int##n *quotient) \
    {                                                                        \
        float##n rests = 0;                                                  \
        int##n quotients = 0;                                                \
        for (int i = 0, lane; i < n; i++) {                                  \
            rests[i] = nearest_remainder(x[i], y[i], &lane);                 \
            quotients[i] = lane;                                             \
        }                                                                    \
        *quotient = quotients;                                               \
        return rests;                                                        \
    }

#define REMQUOS(space)                                           \
    OVERLOAD float remquo(float x, float y, space int *quotient) \
    {                                                            \
        int own;                                                 \
        float rest = nearest_remainder(x, y, &own);              \
        *quotient = own;                                         \
        return rest;                                             \
    }                                                            \
    EACH_VECTOR(REMQUO, space)

VECTORS_2(float, fmod)
VECTORS_2(float, remainder)
REMQUOS(global)
REMQUOS(local)
REMQUOS(private)
