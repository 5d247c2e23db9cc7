/* libclc leaves these to the C library, which a GPU lacks and which takes one lane at a time. */
#include "builtins.h"

#define NATIVE(n, name)                         \
    OVERLOAD float##n native_##name(float##n x) \
    {                                           \
        return name(x);                         \
    }

#define NATIVE_POWR(n, ...)                               \
    OVERLOAD float##n native_powr(float##n x, float##n y) \
    {                                                     \
        return exp2(y * log2(x));                         \
    }

EACH_WIDTH(NATIVE, cos)
EACH_WIDTH(NATIVE, sin)
EACH_WIDTH(NATIVE, tan)
EACH_WIDTH(NATIVE, exp)
EACH_WIDTH(NATIVE, exp2)
EACH_WIDTH(NATIVE, exp10)
EACH_WIDTH(NATIVE, log)
EACH_WIDTH(NATIVE, log2)
EACH_WIDTH(NATIVE, log10)
EACH_WIDTH(NATIVE_POWR, )
