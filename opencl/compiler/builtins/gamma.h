/* OpenCL C: tgamma for the type REAL, in which Gamma(x) has under- or overflowed by x = GAMMA_END.
 */

/* Steps to within a half of 1, where the Taylor series of 1 / Gamma(1 + z) is short. */
static OVERLOAD REAL gamma_by_recurrence(REAL x)
{
    const REAL taylor[] = { 5.100370287454476e-13,   -3.696805618642206e-12,
                            7.782263439905071e-12,   1.0434267116911005e-10,
                            -1.18127457048702e-09,   5.002007644469223e-09,
                            6.116095104481416e-09,   -2.056338416977607e-07,
                            1.133027231981696e-06,   -1.2504934821426706e-06,
                            -2.013485478078824e-05,  0.0001280502823881162,
                            -0.00021524167411495098, -0.0011651675918590652,
                            0.0072189432466631,      -0.009621971527876973,
                            -0.04219773455554433,    0.16653861138229148,
                            -0.04200263503409524,    -0.6558780715202539,
                            0.5772156649015329,      1.0 };
    REAL above = 1, below = 1, z = x - rint(x);
    for (REAL factor = x - 1; factor > z; factor--)
        above *= factor;
    for (REAL factor = x; factor <= z; factor++)
        below *= factor;
    return above / POLYNOMIAL(taylor, z) / below;
}

/* Stirling's series, reflected for a negative x. a^(a - 1/2) overflows early, so it has two halves.
 */
static OVERLOAD REAL gamma_by_series(REAL x)
{
    const REAL stirling[] = { 1 / 156.,  -691 / 360360., 1 / 1188., -1 / 1680.,
                              1 / 1260., -1 / 360.,      1 / 12. };
    const REAL root_of_two_pi = 2.5066282746310005, pi = M_PI;
    REAL a = fmin(fabs(x), GAMMA_END), root = pow(a, (2 * a - 1) / 4);
    REAL correction = expm1(POLYNOMIAL(stirling, 1 / (a * a)) / a);
    REAL rest = root * exp(-a) * mad(correction, root_of_two_pi, root_of_two_pi);
    return x > 0 ? rest * root : pi / (a * sinpi(x) * rest) / root;
}

OVERLOAD REAL tgamma(REAL x)
{
    if (isnan(x) || (x < 0 && x == rint(x)))
        return NAN;
    if (x == 0)
        return 1 / x;
    return fabs(x) < 12 ? gamma_by_recurrence(x) : gamma_by_series(x);
}

VECTORS_1(REAL, tgamma, REAL)
