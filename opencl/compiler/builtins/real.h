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

/*
 * The highest power's coefficient comes first. This is Horner's rule on pairs of terms, since a
 * long chain of dependent steps costs more than their number.
 */
#define POLYNOMIAL(coefficients, x) \
    horner(coefficients, sizeof coefficients / sizeof *coefficients, x)
#define HORNER(real)                                                     \
    static inline OVERLOAD real horner(const real *c, int count, real x) \
    {                                                                    \
        real sum = fma(c[0], x, c[1]);                                   \
        _Pragma("unroll") for (int i = 2; i + 1 < count; i += 2) sum =   \
            fma(sum, x * x, fma(c[i], x, c[i + 1]));                     \
        return count % 2 ? fma(sum, x, c[count - 1]) : sum;              \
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
