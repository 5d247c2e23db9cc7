/* The integer functions that libclc lacks. */
#include "builtins.h"

#define MAD_HI(n, type)                                      \
    OVERLOAD type##n mad_hi(type##n x, type##n y, type##n z) \
    {                                                        \
        return mul_hi(x, y) + z;                             \
    }

#define CTZ(type)                                    \
    OVERLOAD type ctz(type x)                        \
    {                                                \
        return x ? __builtin_ctzl(x) : 8 * sizeof x; \
    }                                                \
    VECTORS_1(type, ctz, type)

#define ALL_MAD_HI(type) EACH_WIDTH(MAD_HI, type)

EACH_INTEGER(ALL_MAD_HI)
EACH_INTEGER(CTZ)
