/* Sines, cosines and tangents of floats. */
#include "real.h"

/* Some quarter turns, of which only the low bits are kept, and little more than pi / 4 besides. */
struct angle {
    uint quarters;
    float rest;
};

/* 32 bits of 1 / (2 pi), of which the first has the weight 2^(31 - start). */
static uint bits_of_turn(uint start)
{
    const uint words[] = { 0,          0x28be60db, 0x9391054a, 0x7f09d5f4,
                           0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea };
    uint high = 0, low = 0;
#pragma unroll
    for (uint i = 0; i < 7; i++) {
        high = start / 32 == i ? words[i] : high;
        low = start / 32 == i ? words[i + 1] : low;
    }
    return high << start % 32 | low >> 1 >> (31 - start % 32);
}

/* Payne and Hanek's way: bits of 1 / (2 pi) that could only add whole turns are left out. */
static struct angle reduce_huge(float x)
{
    uint significand = (as_uint(x) & 0x7fffff) | 0x800000, start = (as_uint(x) >> 23 & 255) - 118;
    ulong turn = (ulong)significand * bits_of_turn(start + 64) >> 32;
    turn += (ulong)significand * bits_of_turn(start + 32);
    turn += (ulong)(significand * bits_of_turn(start)) << 32;
    turn = x < 0 ? -turn : turn;

    /* Each of these pieces is exactly a float, and so is their sum where it cancels. */
    long rest = turn << 2;
    float high = (int)(rest >> 40) * 0x1p-24f, middle = (int)(rest >> 16 & 0xffffff) * 0x1p-48f;
    float sum = high + middle, low = fma((int)(rest & 0xffff), 0x1p-64f, high - sum + middle);
    float radians = fma(sum, M_PI_2_F, fma(sum, HALF_PI_ERROR, low * M_PI_2_F));
    return (struct angle){ (turn + (1ul << 61)) >> 62, fabs(x) < INFINITY ? radians : NAN };
}

static struct angle reduce(float x)
{
    /* The parts of pi / 2 are all positive, which keeps the sign of a zero. */
    float rounded = fma(x, M_2_PI_F, ROUNDER), n = rounded - ROUNDER;
    float rest = fma(n, -0x1.921fb4p0f, x);
    rest = fma(n, -0x1.84698ap-48f, fma(n, -0x1.4442dp-24f, rest));
    return RARELY(fabs(x) > 0x1p19f) ? reduce_huge(x) : (struct angle){ as_uint(rounded), rest };
}

static float sine(struct angle angle, uint more_quarters)
{
    const float sin_fit[] = { -0.000194729771f, 0.0083318362f, -0.166666493f, 1 };
    const float cos_fit[] = { 2.43769318e-05f, -0.00138867961f, 0.0416666344f, -0.5f, 1 };
    uint quarters = angle.quarters + more_quarters;
    float square = angle.rest * angle.rest;
    float odd = angle.rest * POLYNOMIAL(sin_fit, square), even = POLYNOMIAL(cos_fit, square);
    return flip(quarters % 2 ? even : odd, quarters << 30);
}

OVERLOAD float sin(float x)
{
    return sine(reduce(x), 0);
}

OVERLOAD float cos(float x)
{
    return sine(reduce(x), 1);
}

OVERLOAD float tan(float x)
{
    const float fit[] = { 0.00515763462f, -0.00155523315f, 0.012182341f, 0.0207434651f,
                          0.0541680008f,  0.13331677f,     0.33333379f };
    struct angle angle = reduce(x);
    float square = angle.rest * angle.rest;
    float tangent = fma(POLYNOMIAL(fit, square), square * angle.rest, angle.rest);
    return angle.quarters % 2 ? -1 / tangent : tangent;
}

#define SINCOS_VECTOR(n, space)                                  \
    OVERLOAD float##n sincos(float##n x, space float##n *cosine) \
    {                                                            \
        float##n sines = 0, cosines = 0;                         \
        for (int i = 0; i < n; i++) {                            \
            float lane;                                          \
            sines[i] = sincos(x[i], &lane);                      \
            cosines[i] = lane;                                   \
        }                                                        \
        *cosine = cosines;                                       \
        return sines;                                            \
    }

#define SINCOS(space)                                   \
    OVERLOAD float sincos(float x, space float *cosine) \
    {                                                   \
        struct angle angle = reduce(x);                 \
        *cosine = sine(angle, 1);                       \
        return sine(angle, 0);                          \
    }                                                   \
    EACH_VECTOR(SINCOS_VECTOR, space)

SINCOS(private)
SINCOS(global)
SINCOS(local)
VECTORS_1(float, sin, float)
VECTORS_1(float, cos, float)
VECTORS_1(float, tan, float)
