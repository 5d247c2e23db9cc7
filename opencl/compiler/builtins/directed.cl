/* Conversions to reals that round one way. libclc's go wrong at the limits, and lose a zero's sign.
 */
#include "builtins.h"

/* `nearest` is the exact value rounded to nearest, and `error` has the sign of what that added. */
#define ROUNDINGS(real, bits)                                                                  \
    static OVERLOAD real round_rtp(real nearest, int error)                                    \
    {                                                                                          \
        bits step = as_##bits(nearest) < 0 ? -1 : 1;                                           \
        return error < 0 ? as_##real(as_##bits(nearest) + step) : nearest;                     \
    }                                                                                          \
    static OVERLOAD real round_rtn(real nearest, int error)                                    \
    {                                                                                          \
        return -round_rtp(-nearest, -error);                                                   \
    }                                                                                          \
    static OVERLOAD real round_rtz(real nearest, int error)                                    \
    {                                                                                          \
        return as_##bits(nearest) < 0 ? round_rtp(nearest, error) : round_rtn(nearest, error); \
    }

ROUNDINGS(float, int)
ROUNDINGS(double, long)

#define DIRECTED_VECTOR(n, real, type, mode) \
    BY_LANE(n, real, convert_##real##n##mode(type##n x), convert_##real##mode(x[i]))

#define DIRECTED(real, type, mode)                         \
    OVERLOAD real convert_##real##mode(type x)             \
    {                                                      \
        return round##mode((real)x, error_of((real)x, x)); \
    }                                                      \
    EACH_VECTOR(DIRECTED_VECTOR, real, type, mode)

/* `end` is the first real that is too large to convert back. */
#define FROM(real, type, end)                                                  \
    static OVERLOAD int error_of(real nearest, type x)                         \
    {                                                                          \
        return nearest >= end ? 1 : ((type)nearest > x) - ((type)nearest < x); \
    }                                                                          \
    DIRECTED(real, type, _rtp)                                                 \
    DIRECTED(real, type, _rtn)                                                 \
    DIRECTED(real, type, _rtz)

FROM(float, int, 0x1p31f)
FROM(float, uint, 0x1p32f)
FROM(float, long, 0x1p63f)
FROM(float, ulong, 0x1p64f)
FROM(float, double, NAN) /* there is none */
FROM(double, long, 0x1p63)
FROM(double, ulong, 0x1p64)
