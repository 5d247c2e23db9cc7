/* Functions that the hardware has. */
#include "primitives.h"

#define FUNCTION(name, value)    \
    OVERLOAD float name(float x) \
    {                            \
        return value;            \
    }                            \
    VECTORS_1(float, name, float)

FUNCTION(native_cos, __tg_gen_math(COS, x))
FUNCTION(native_sin, __tg_gen_math(SIN, x))
FUNCTION(native_tan, __tg_gen_math(SIN, x) / __tg_gen_math(COS, x))
FUNCTION(native_exp, __tg_gen_math(EXP2, x *M_LOG2E_F))
FUNCTION(native_exp2, __tg_gen_math(EXP2, x))
FUNCTION(native_exp10, __tg_gen_math(EXP2, x *(M_LN10_F / M_LN2_F)))
FUNCTION(native_log, __tg_gen_math(LOG2, x) * M_LN2_F)
FUNCTION(native_log2, __tg_gen_math(LOG2, x))
FUNCTION(native_log10, __tg_gen_math(LOG2, x) * (M_LN2_F / M_LN10_F))
FUNCTION(native_rsqrt, __tg_gen_math(RSQRT, x))

OVERLOAD float native_powr(float x, float y)
{
    return __tg_gen_math(EXP2, y * __tg_gen_math(LOG2, x));
}

VECTORS_2(float, native_powr)
