/* Special values that libclc gets wrong: see OpenCL C 3.0, section 7.5.1. */
#include "builtins.h"

/* libclc leaves out the bit that makes a NaN quiet, so that its nan(0) is an infinity. */
#define QUIET_NAN(n, real, code_type, bits) \
    OVERLOAD real##n nan(code_type##n code) \
    {                                       \
        return as_##real##n(code | bits);   \
    }

EACH_WIDTH(QUIET_NAN, float, uint, 0x7fc00000u)
EACH_WIDTH(QUIET_NAN, double, ulong, 0x7ff8000000000000ul)

/* Keeps libclc's result unless it is a zero, whose sign it gets wrong. */
#define WITH_ZERO(real, name, mangled, zero)             \
    real libclc_##name##_##real(real x) LIBCLC(mangled); \
    OVERLOAD real name(real x)                           \
    {                                                    \
        real result = libclc_##name##_##real(x);         \
        return result == 0 ? zero : result;              \
    }                                                    \
    VECTORS_1(real, name, real)

#define ZEROS(real, letter)                                           \
    WITH_ZERO(real, cospi, "_Z5cospi" letter, 0)                      \
    WITH_ZERO(real, sinpi, "_Z5sinpi" letter, copysign((real)0, x))   \
    WITH_ZERO(real, atanpi, "_Z6atanpi" letter, copysign((real)0, x)) \
    WITH_ZERO(real, tanpi, "_Z5tanpi" letter, copysign((real)0, x / 2 == rint(x / 2) ? x : -x))

ZEROS(float, "f")
ZEROS(double, "d")

WITH_ZERO(double, asin, "_Z4asind", copysign(0., x))
WITH_ZERO(double, asinpi, "_Z6asinpid", copysign(0., x))
WITH_ZERO(double, atan, "_Z4atand", copysign(0., x))
WITH_ZERO(double, erf, "_Z3erfd", copysign(0., x))
WITH_ZERO(double, expm1, "_Z5expm1d", copysign(0., x))
WITH_ZERO(double, sin, "_Z3sind", copysign(0., x))
WITH_ZERO(double, tan, "_Z3tand", copysign(0., x))

#define SINCOS(n, space)                                            \
    OVERLOAD double##n sincos(double##n x, space double##n *cosine) \
    {                                                               \
        *cosine = cos(x);                                           \
        return sin(x);                                              \
    }

EACH_WIDTH(SINCOS, global)
EACH_WIDTH(SINCOS, local)
EACH_WIDTH(SINCOS, private)

/* libclc 22 goes wrong when y log x overflows. Every finite y past 2^70 gives the same power. */
#define WITH_TAME_EXPONENT(name, mangled)                                     \
    double libclc_##name(double x, double y) LIBCLC(mangled);                 \
    OVERLOAD double name(double x, double y)                                  \
    {                                                                         \
        return libclc_##name(x, isfinite(y) ? clamp(y, -0x1p70, 0x1p70) : y); \
    }                                                                         \
    VECTORS_2(double, name)

WITH_TAME_EXPONENT(pow, "_Z3powdd")
WITH_TAME_EXPONENT(powr, "_Z4powrdd")
