/* Functions of floats that are one instruction. A kernel that needs no more is spared libclc. */
#include "builtins.h"

#define UNARY(n, name)                          \
    OVERLOAD float##n name(float##n x)          \
    {                                           \
        return __builtin_elementwise_##name(x); \
    }

#define OTHERS(n, ...)                                        \
    OVERLOAD float##n fabs(float##n x)                        \
    {                                                         \
        return __builtin_elementwise_abs(x);                  \
    }                                                         \
    OVERLOAD float##n copysign(float##n x, float##n y)        \
    {                                                         \
        return __builtin_elementwise_copysign(x, y);          \
    }                                                         \
    OVERLOAD float##n fma(float##n x, float##n y, float##n z) \
    {                                                         \
        return __builtin_elementwise_fma(x, y, z);            \
    }

EACH_WIDTH(UNARY, sqrt)
EACH_WIDTH(UNARY, trunc)
EACH_WIDTH(OTHERS, )
