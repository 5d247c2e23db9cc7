/* Functions and overloads that libclc lacks, and that follow from those it has. */
#include <opencl-c.h> /* or the first overload defined here would hide the others */

#include "builtins.h"

#define MAD_HI(n, type)                                      \
    OVERLOAD type##n mad_hi(type##n x, type##n y, type##n z) \
    {                                                        \
        return mul_hi(x, y) + z;                             \
    }

#define INTEGER(type)                                \
    OVERLOAD type ctz(type x)                        \
    {                                                \
        return x ? __builtin_ctzl(x) : 8 * sizeof x; \
    }                                                \
    VECTORS_1(type, ctz, type)                       \
    EACH_WIDTH(MAD_HI, type)

EACH_INTEGER(INTEGER)

#define SMOOTHSTEP(n, type)                                     \
    OVERLOAD type##n smoothstep(type low, type high, type##n x) \
    {                                                           \
        return smoothstep((type##n)low, (type##n)high, x);      \
    }

EACH_VECTOR(SMOOTHSTEP, double)

/* libclc 22 makes these LLVM's reductions, which do not split into scalars. */
#define SIGN_TEST(n, type, name, fold)                                           \
    OVERLOAD int name(type##n x)                                                 \
    {                                                                            \
        type folded = x[0];                                                      \
        _Pragma("unroll") for (int i = 1; i < n; i++) folded = folded fold x[i]; \
        return folded < 0;                                                       \
    }
#define SIGN_TESTS(type) EACH_VECTOR(SIGN_TEST, type, any, |) EACH_VECTOR(SIGN_TEST, type, all, &)

SIGN_TESTS(char)
SIGN_TESTS(short)
SIGN_TESTS(int)
SIGN_TESTS(long)
