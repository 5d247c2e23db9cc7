/* Arithmetic that the libraries and the driver share. */
#pragma once

#include <stdint.h>

#define TG_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* For code whose speed depends on its caller's constants. */
#define TG_INLINE static inline __attribute__((always_inline))

static inline uint64_t tg_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t tg_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t tg_div_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t tg_round_up(uint64_t value, uint64_t multiple)
{
    return tg_div_up(value, multiple) * multiple;
}

static inline bool tg_is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

static inline bool tg_range_fits(uint64_t start, uint64_t length, uint64_t size)
{
    return start <= size && length <= size - start;
}
