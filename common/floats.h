/* Floating-point numbers as bits. */
#pragma once

#include <stdint.h>
#include <string.h>

enum {
    TG_FLOAT_ONE = 0x3f800000,
    TG_FLOAT_INFINITY = 0x7f800000,
    TG_FLOAT_MAGNITUDE = 0x7fffffff,
    TG_HALF_INFINITY = 0x7c00,
};

static inline uint32_t tg_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float tg_bits_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t tg_double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double tg_bits_double(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
