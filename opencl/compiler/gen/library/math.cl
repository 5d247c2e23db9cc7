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

/* Intel's compiler relies on the hardware's accuracy for these too. */
FUNCTION(rsqrt, __tg_gen_math(RSQRT, x))
FUNCTION(exp2, __tg_gen_math(EXP2, x))

/* Corrected for what rounding the exponent lost. Where it is not finite, the limits remove a NaN.
 */
static float exponential(float x)
{
    float exponent = x * M_LOG2E_F, error = fma(exponent, -M_LN2_F, x);
    error = __builtin_fmaxf(fma(exponent, 0x1.05c61p-29f, error), -0x1p-10f);
    return __tg_gen_math(EXP2, exponent) * (1 + __builtin_fminf(error, 0x1p-10f));
}

FUNCTION(exp, exponential(x))

OVERLOAD float native_powr(float x, float y)
{
    return __tg_gen_math(EXP2, y * __tg_gen_math(LOG2, x));
}

VECTORS_2(float, native_powr)
