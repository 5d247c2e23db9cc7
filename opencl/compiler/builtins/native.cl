/*
 * The forms that may be less accurate. libclc leaves the native ones to the C library, which a GPU
 * lacks and which takes one lane at a time.
 */
#include "builtins.h"

#define UNARY(n, prefix, name)                 \
    OVERLOAD float##n prefix##name(float##n x) \
    {                                          \
        return name(x);                        \
    }

#define POWR(n, prefix)                                    \
    OVERLOAD float##n prefix##powr(float##n x, float##n y) \
    {                                                      \
        return powr(x, y);                                 \
    }

#define FORMS(prefix)                \
    EACH_WIDTH(UNARY, prefix, cos)   \
    EACH_WIDTH(UNARY, prefix, sin)   \
    EACH_WIDTH(UNARY, prefix, tan)   \
    EACH_WIDTH(UNARY, prefix, exp)   \
    EACH_WIDTH(UNARY, prefix, exp2)  \
    EACH_WIDTH(UNARY, prefix, exp10) \
    EACH_WIDTH(UNARY, prefix, log)   \
    EACH_WIDTH(UNARY, prefix, log2)  \
    EACH_WIDTH(UNARY, prefix, log10) \
    EACH_WIDTH(POWR, prefix)

FORMS(native_)
FORMS(half_)
