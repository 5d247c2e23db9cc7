/* OpenCL C: the last steps of an exponential or a power. */
#pragma once

#include "real.h"

/* A ROUNDER that also adds the biases of two exponents. */
#define EXPONENT_ROUNDER (ROUNDER + 2 * 127)

/* x 2^n, for an x below 2, an n within 252 of 0 and a `rounded` of n + EXPONENT_ROUNDER. */
static inline float scale(float x, float rounded)
{
    uint first = as_uint(rounded) >> 1 << 23, second = (as_uint(rounded) << 23) - first;
    /* A product that underflows is slow, and the tail of a Gaussian is full of them. */
    return x * as_float(first) * (rounded < EXPONENT_ROUNDER - 150 ? 0 : as_float(second));
}

/* For r within about a half of 0. */
static inline float exp2_near_zero(float r)
{
    const float fit[] = {
        0.000153469591f, 0.0013406832f, 0.00961851887f, 0.0555031225f, 0.240226462f, 0.693147182f, 1
    };
    return POLYNOMIAL(fit, r);
}
