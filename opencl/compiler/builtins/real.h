/*
 * OpenCL C: helpers of the mathematical functions. These use no tables, which would widen to
 * gathers, and no doubles for floats. A `fit` has the least greatest relative error in the result.
 */
#pragma once

#include "builtins.h"

/* Lanes run together, and skip what lies behind this unless one of them needs it. */
#define RARELY(condition) __builtin_expect(condition, false)

/* Adding this rounds a small float to an integer, which then lies in the low bits of the sum. */
#define ROUNDER 0x1.8p23f

/* What M_PI_2_F lacks. */
#define HALF_PI_ERROR -4.37113883e-08f

/* Horner's rule. The highest power's coefficient comes first. */
#define POLYNOMIAL(coefficients, x) \
    horner(coefficients, sizeof coefficients / sizeof *coefficients, x)
#define HORNER(real)                                                                          \
    static inline OVERLOAD real horner(const real *coefficients, int count, real x)           \
    {                                                                                         \
        real sum = coefficients[0];                                                           \
        _Pragma("unroll") for (int i = 1; i < count; i++) sum = fma(sum, x, coefficients[i]); \
        return sum;                                                                           \
    }
HORNER(float)
HORNER(double)

/* Unlike clamp, it keeps a NaN. */
static inline float limit(float x, float low, float high)
{
    x = x < low ? low : x;
    return x > high ? high : x;
}

/* x, negated if `sign` has its top bit set. */
static inline float flip(float x, uint sign)
{
    return as_float(as_uint(x) ^ (sign & 0x80000000));
}

/* For n within 252 of 0. In two steps, since 2^n itself may not be a float. */
static inline OVERLOAD float times_power_of_two(float x, int n)
{
    uint first = n >> 1, second = n - first;
    return x * as_float((first + 127) << 23) * as_float((second + 127) << 23);
}

/* For n within 2044 of 0. */
static inline OVERLOAD double times_power_of_two(double x, int n)
{
    ulong first = n >> 1, second = n - first;
    return x * as_double((first + 1023) << 52) * as_double((second + 1023) << 52);
}
