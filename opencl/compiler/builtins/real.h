/* OpenCL C: helpers of the mathematical functions. */
#pragma once

#include "builtins.h"

/* Horner's rule. The highest power's coefficient comes first. */
#define POLYNOMIAL(coefficients, x) \
    horner(coefficients, sizeof coefficients / sizeof *coefficients, x)
#define HORNER(real)                                                                          \
    static inline OVERLOAD real horner(const real *coefficients, int count, real x)           \
    {                                                                                         \
        real sum = coefficients[0];                                                           \
        _Pragma("unroll") for (int i = 1; i < count; i++) sum = mad(sum, x, coefficients[i]); \
        return sum;                                                                           \
    }
HORNER(float)
HORNER(double)

/* Unlike clamp, it keeps a NaN. */
static inline float limit(float x, float low, float high)
{
    return x < low ? low : x > high ? high : x;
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
