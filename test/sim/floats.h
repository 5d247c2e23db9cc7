/* Floats as bits. */
#pragma once

#include <fenv.h>
#include <math.h>
#include <stdint.h>

union float_bits {
    uint32_t bits;
    float value;
};

static inline float float_from_bits(uint32_t bits)
{
    return (union float_bits){ .bits = bits }.value;
}

static inline uint32_t float_to_bits(float value)
{
    return (union float_bits){ .value = value }.bits;
}

static inline float half_from_bits(uint32_t bits)
{
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? ldexpf((float)(1024 + fraction), exponent - 25)
                                : ldexpf((float)fraction, -24);
    return bits & 0x8000 ? -size : size;
}

/* Rounds in the host's current mode. */
static inline uint32_t half_to_bits(double value)
{
    const uint32_t infinity = 0x7c00;
    uint32_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value))
        return sign | infinity | (isnan(value) ? 0x200 : 0);
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    uint32_t size =
        ((uint32_t)(exponent + 14) << 10) + (uint32_t)fabs(nearbyint(ldexp(value, 10 - exponent)));
    int mode = fegetround();
    bool overflows = mode == FE_TONEAREST || mode == (sign ? FE_DOWNWARD : FE_UPWARD);
    return sign | (size < infinity ? size : infinity - !overflows);
}

/* NaN becomes zero. */
static inline double clamp_real(double value, double low, double high)
{
    return isnan(value) ? 0 : value < low ? low : value > high ? high : value;
}
