/* Small functions that libclc builds from branches, or from integer steps that the hardware has. */
#include "builtins.h"

/* Unlike libclc's, this takes a NaN to `low`, as fmin(fmax(x, low), high) does. */
#define CLAMP(n, real, bound)                                \
    OVERLOAD real##n clamp(real##n x, bound low, bound high) \
    {                                                        \
        x = x > low ? x : (real##n)low;                      \
        return x < high ? x : (real##n)high;                 \
    }
#define CLAMP_BY_LANE(n, real) CLAMP(n, real, real##n)

EACH_WIDTH(CLAMP_BY_LANE, float)
EACH_WIDTH(CLAMP_BY_LANE, double)
EACH_VECTOR(CLAMP, float, float)
EACH_VECTOR(CLAMP, double, double)

OVERLOAD float sign(float x)
{
    float one = copysign(1.f, x), zero = x == 0 ? x : 0;
    return fabs(x) > 0 ? one : zero;
}

VECTORS_1(float, sign, float)

/* To nearest is how the plain forms round. */
#define STORE_HALF(n, name, space)                                         \
    OVERLOAD void name##n##_rte(float##n x, size_t offset, space half *to) \
    {                                                                      \
        name##n(x, offset, to);                                            \
    }
#define STORES_HALF(space)                     \
    EACH_WIDTH(STORE_HALF, vstore_half, space) \
    EACH_VECTOR(STORE_HALF, vstorea_half, space)

STORES_HALF(global)
STORES_HALF(local)
STORES_HALF(private)
