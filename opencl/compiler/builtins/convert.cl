/* Saturating conversions of reals to integers. libclc's go wrong at the limits, and on NaN. */
#include "builtins.h"

#define ROUND_(x) (x)
#define ROUND__rtz(x) (x)
#define ROUND__rte __builtin_elementwise_roundeven
#define ROUND__rtp __builtin_elementwise_ceil
#define ROUND__rtn __builtin_elementwise_floor

#define ROUNDED(type, real, mode)                            \
    OVERLOAD type convert_##type##_sat##mode(real x)         \
    {                                                        \
        return saturate_##real##_to_##type(ROUND_##mode(x)); \
    }                                                        \
    EACH_VECTOR(ROUNDED_VECTOR, type, real, mode)

#define ROUNDED_VECTOR(n, type, real, mode) \
    BY_LANE(n, type, convert_##type##n##_sat##mode(real##n x), convert_##type##_sat##mode(x[i]))

/* LLVM's intrinsic does just what OpenCL asks, and clang has no builtin for it. */
#define FROM_REAL(type, real, intrinsic)                         \
    type saturate_##real##_to_##type(real x) __asm__(intrinsic); \
    ROUNDED(type, real, )                                        \
    ROUNDED(type, real, _rtz)                                    \
    ROUNDED(type, real, _rte)                                    \
    ROUNDED(type, real, _rtp)                                    \
    ROUNDED(type, real, _rtn)

#define TO_INTEGER(type, sign, bits)                                 \
    FROM_REAL(type, float, "llvm.fpto" #sign "i.sat.i" #bits ".f32") \
    FROM_REAL(type, double, "llvm.fpto" #sign "i.sat.i" #bits ".f64")

TO_INTEGER(char, s, 8)
TO_INTEGER(uchar, u, 8)
TO_INTEGER(short, s, 16)
TO_INTEGER(ushort, u, 16)
TO_INTEGER(int, s, 32)
TO_INTEGER(uint, u, 32)
TO_INTEGER(long, s, 64)
TO_INTEGER(ulong, u, 64)
