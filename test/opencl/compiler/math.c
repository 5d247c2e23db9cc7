/* The builtins that we supply or correct, against the C library at higher precision. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "rig.h"

static long double scaled(long double x, long double y)
{
    return ldexpl(x, isnan(y) ? 0 : (int)fminl(fmaxl(y, -5000), 5000));
}

static long double to_int(long double x)
{
    return isnan(x) ? 0 : (int)fminl(fmaxl(rintl(x), INT32_MIN), INT32_MAX) / 256.0L;
}

static long double power_of_ten(long double x)
{
    return powl(10, x);
}

static long double power_by_logarithm(long double x, long double y)
{
    return isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

static long double whole_power(long double x, long double y)
{
    return powl(x, isnan(y) ? 0 : truncl(fminl(fmaxl(y, INT32_MIN), INT32_MAX)));
}

/* The limits are those of OpenCL C 3.0, section 7.4. */
static const struct function {
    const char *expression;
    long double (*one)(long double);
    long double (*two)(long double, long double);
    double max_ulps;
} functions[] = {
    { "exp(x)", expl, nullptr, 3 },
    { "exp2(x)", exp2l, nullptr, 3 },
    { "exp10(x)", power_of_ten, nullptr, 3 },
    { "expm1(x)", expm1l, nullptr, 3 },
    { "log(x)", logl, nullptr, 3 },
    { "log1p(x)", log1pl, nullptr, 2 },
    { "log2(x)", log2l, nullptr, 3 },
    { "log10(x)", log10l, nullptr, 3 },
    { "pow(x, y)", nullptr, powl, 16 },
    { "powr(x, y)", nullptr, power_by_logarithm, 16 },
    { "pown(x, convert_int_sat(y))", nullptr, whole_power, 16 },
    { "sin(x)", sinl, nullptr, 4 },
    { "cos(x)", cosl, nullptr, 4 },
    { "sincos(x, &y)", sinl, nullptr, 4 },
    { "(sincos(x, &y), y)", cosl, nullptr, 4 },
    { "tan(x)", tanl, nullptr, 5 },
    { "asin(x)", asinl, nullptr, 4 },
    { "acos(x)", acosl, nullptr, 4 },
    { "atan(x)", atanl, nullptr, 5 },
    { "atan2(x, y)", nullptr, atan2l, 6 },
    { "sinh(x)", sinhl, nullptr, 4 },
    { "tanh(x)", tanhl, nullptr, 5 },
    { "cbrt(x)", cbrtl, nullptr, 2 },
    { "hypot(x, y)", nullptr, hypotl, 4 },
    { "erf(x)", erfl, nullptr, 16 },
    { "erfc(x)", erfcl, nullptr, 16 },
    { "tgamma(x)", tgammal, nullptr, 16 },
    { "fmod(x, y)", nullptr, fmodl, 0 },
    { "remainder(x, y)", nullptr, remainderl, 0 },
    { "remquo(x, y, &n)", nullptr, remainderl, 0 },
    { "convert_int_sat_rte(x) / 256.0", to_int, nullptr, 0.501 },
    { "cosh(x)", coshl, nullptr, 4 },
    { "ldexp(x, convert_int_sat(y))", nullptr, scaled, 0.501 },
};

static const struct precision {
    const char *type;
    int digits, min_exponent, max_exponent;
} precisions[] = {
    { "float", FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP },
    { "double", DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP },
};

enum {
    SAMPLES = 50000
};

static double narrow(long double value, const struct precision *precision)
{
    return precision->digits == FLT_MANT_DIG ? (float)value : (double)value;
}

/* Edge cases, any magnitude down to the denormals, where results underflow, and next to 1. */
static double sample(uint64_t *state, const struct precision *precision)
{
    static const double edges[] = { 0, 0.5, 1, 2, 3, 0x1p31, 0x1p32, INFINITY, NAN };
    double sign = test_random(state) % 2 ? 1 : -1;
    double fraction = (double)(test_random(state) >> 11) * 0x1p-53;
    int lowest = precision->min_exponent - precision->digits;
    int exponent = lowest + (int)test_between(state, 0, precision->max_exponent - lowest);
    const double choices[] = {
        edges[test_random(state) % COUNT(edges)],
        ldexp(fraction, exponent),
        ldexp(fraction, precision->min_exponent + (int)test_between(state, 0, 8)),
        ldexp(fraction, (int)test_between(state, 0, 5)),
        fraction * -1.1 * lowest,
        ldexp(fraction, (int)test_between(state, 0, 32)),
        1 + ldexp(fraction - 0.5, -(int)test_between(state, 0, 24)),
    };
    return narrow(sign * choices[test_random(state) % COUNT(choices)], precision);
}

static long double error_ulps(double got, long double want, const struct precision *precision)
{
    double rounded = narrow(want, precision);
    if (isnan(want) || isnan(got))
        return isnan(want) && isnan(got) ? 0 : INFINITY;
    if (isinf(got) || want == 0)
        return got == rounded && !signbit(got) == !signbit(rounded) ? 0 : INFINITY;
    int exponent = want == 0 || isinf(want) ? 0 : ilogbl(want) + 1;
    if (exponent < precision->min_exponent)
        exponent = precision->min_exponent;
    return ldexpl(fabsl(got - want), precision->digits - exponent);
}

START_TEST(functions_are_accurate)
{
    static double rows[SAMPLES][3];
    const struct function *function = &functions[_i / 2];
    const struct precision *precision = &precisions[_i % 2];
    uint64_t state = _i;
    for (size_t i = 0; i < SAMPLES; i++) {
        rows[i][0] = sample(&state, precision);
        rows[i][1] = sample(&state, precision);
    }
    char options[100];
    snprintf(options, sizeof options, "-DT=%s -DF=\"%s\"", precision->type, function->expression);
    rig_run("kernel void k(global double *p) { p += 3 * get_global_id(0);"
            "    T x = p[0], y = p[1]; int n; p[2] = (T)(F); }",
            options, SAMPLES, 0, rows);
    for (size_t i = 0; i < SAMPLES; i++) {
        const double *row = rows[i];
        long double want = function->one ? function->one(row[0]) : function->two(row[0], row[1]);
        if (error_ulps(row[2], want, precision) > function->max_ulps)
            ck_abort_msg("%s %s: x = %a, y = %a give %a, not %La", precision->type,
                         function->expression, row[0], row[1], row[2], want);
    }
}
END_TEST

static const char *const facts[] = {
    "isnan(nan((uint)zero)) && isnan(nan((ulong3)zero).z)",
    "!signbit(cospi(zero + .5f)) && !signbit(sinpi(zero + 1.)) && signbit(tanpi(zero + 1.f))",
    "signbit(asinpi(-(double)zero)) && pow(zero - DBL_MAX, -DBL_MAX) == 0",
    "powr((double2)(zero + DBL_MAX), -DBL_MAX).y == 0 && isnan(powr(zero + 1., (double)INFINITY))",
    "any((char3)(1, zero, -1)) && !any((long16)zero)",
    "all((short8)(zero - 1)) && !all((int2)(-1, zero))",
    "rootn(0x1p-140f, zero + 1) == 0x1p-140f && rootn((float2)8, (int2)(zero + 3)).y == 2",
    "remquo((float2)(zero - 7), (float2)2, &pair).y == 1 && pair.y == -4",
    "ctz((char)zero) == 8 && ctz((ulong3)(zero + 8)).z == 3 && mad_hi(1 << 30, zero + 8, 1) == 3",
    "convert_uchar3_sat_rtp((float3)(zero + .1f)).z == 1",
    "convert_uint_sat(zero + 0x1p32f) == UINT_MAX",
    "convert_float_rtz(zero + UINT_MAX) == 0x1.fffffep31f",
    "convert_float2_rtp((int2)(zero + INT_MAX)).y == 0x1p31f",
    "signbit(convert_float_rtp(zero - 1e-60))",
    "clamp(zero + NAN, 1.f, 2.f) == 1 && clamp((double2)(zero + 3), 1., 2.).y == 2",
    "sign(zero + NAN) == 0 && signbit(sign(zero * -1.f)) && sign(zero - 0x1p-149f) == -1",
    "length((float3)(zero + 2, 3, 6) * 0x1p100f) == 0x7p100f",
    "distance((float4)(zero), (float4)0x1p-140f) == 0x1p-139f",
    "(vstore_half2_rte((float2)(zero + 2051), 0, (half *)&pair), pair.x == 0x68026802)",
    "pow(zero + 10.f, 2) == 100 && pow(zero + 2.f, -9) == 0x1p-9f && log2(zero + 8.f) == 3",
    "fabs(cos(zero + 0x1.b77c48p125f) + 0x1.210864p-18f) < 0x1p-39f", /* needs the last bits of pi
                                                                       */
    "smoothstep(0., 2., (double2)(zero + 1)).y == .5 && native_exp2(zero + 3.f) == 8",
};

START_TEST(other_builtins_give_known_values)
{
    char source[300];
    int result = 0;
    snprintf(source, sizeof source,
             "kernel void k(global int *p) { int zero = *p; int2 pair; *p = %s; }", facts[_i]);
    rig_run(source, "-cl-std=CL3.0", 1, 0, &result);
    ck_assert_msg(result, "%s", facts[_i]);
}
END_TEST

/* Reassociation would undo the steps that round, if it reached into the builtins. */
START_TEST(relaxed_math_leaves_the_builtins_whole)
{
    float values[] = { 7.3F, 7.3F, 7.3F };
    rig_run("kernel void k(global float *p) { p[0] = exp2(p[0]); p[1] = sin(p[1]);"
            "    p[2] = pow(p[2], 2.2f); }",
            "-cl-fast-relaxed-math", 1, 0, values);
    ck_assert_float_eq_tol(values[0], exp2f(7.3F), 1e-3);
    ck_assert_float_eq_tol(values[1], sinf(7.3F), 1e-5);
    ck_assert_float_eq_tol(values[2], powf(7.3F, 2.2F), 1e-3);
}
END_TEST

START_TEST(a_variable_may_have_the_name_of_a_table_of_libclcs)
{
    float values[] = { 0, 1.5F };
    rig_run("constant float LOG_INV_TBL_EP[] = { 7 };"
            "kernel void k(global float *p) { p[0] = LOG_INV_TBL_EP[(int)p[0]]; p[1] = rootn(p[1], "
            "2); }",
            nullptr, 1, 0, values);
    ck_assert_float_eq(values[0], 7);
    ck_assert_float_eq_tol(values[1], sqrtf(1.5F), 1e-5);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compiler-math");
    TCase *all = test_case(suite, "math");
    tcase_add_loop_test(all, functions_are_accurate, 0, 2 * COUNT(functions));
    tcase_add_loop_test(all, other_builtins_give_known_values, 0, COUNT(facts));
    tcase_add_test(all, relaxed_math_leaves_the_builtins_whole);
    tcase_add_test(all, a_variable_may_have_the_name_of_a_table_of_libclcs);
    return suite;
}
