/* libclc's ldexp overflows its exponent, and like its rootn it takes denormal floats for zeros. */
#include "builtins.h"
#include "real.h"

#define WITH_INT(n, real, name) BY_LANE(n, real, name(real##n x, int k), name(x[i], k))

/* A fraction times 2^end is infinite, and times 2^-end it is zero. */
#define LDEXP(real, end)                                                             \
    OVERLOAD real ldexp(real x, int k)                                               \
    {                                                                                \
        int exponent;                                                                \
        real fraction = frexp(x, &exponent);                                         \
        return times_power_of_two(fraction, clamp(add_sat(exponent, k), -end, end)); \
    }                                                                                \
    EACH_VECTOR(BY_LANE_WITH_INTS, real, ldexp)                                      \
    EACH_VECTOR(WITH_INT, real, ldexp)

LDEXP(float, 200)
LDEXP(double, 1200)

float libclc_rootn(float x, int k) LIBCLC("_Z5rootnfi");

/* No other root of a float can be denormal. */
OVERLOAD float rootn(float x, int k)
{
    return k == 1 ? x : k == -1 ? 1 / x : libclc_rootn(x, k);
}

EACH_VECTOR(BY_LANE_WITH_INTS, float, rootn)
