/* The inverse trigonometric functions of floats. */
#include "real.h"

/* The angle of a point in the first quadrant, given its lesser coordinate over the greater. */
static float first_quadrant(float ratio, bool is_steep)
{
    const float fit[] = { 0.00292159687f, -0.0163702387f, 0.0432133228f, -0.0755213648f,
                          0.106658794f,   -0.14211008f,   0.199937671f,  -0.333331525f };
    float square = ratio * ratio, angle = fma(POLYNOMIAL(fit, square), square * ratio, ratio);
    return is_steep ? M_PI_2_F - angle : angle;
}

OVERLOAD float atan(float x)
{
    float slope = fabs(x);
    return copysign(first_quadrant(slope > 1 ? 1 / slope : slope, slope > 1), x);
}

OVERLOAD float atan2(float y, float x)
{
    float across = fabs(x), up = fabs(y);
    bool is_steep = up > across;
    float ratio = (is_steep ? across : up) / (is_steep ? up : across);
    ratio = up != across ? ratio : up == 0 ? 0 : 1; /* two zeros, or two infinities */
    float angle = first_quadrant(ratio, is_steep);
    return copysign(as_int(x) < 0 ? M_PI_F - angle : angle, y);
}

/* asin(a) up to a half, and from there acos(a) / 2, whose sine is as small. */
static float small_arc(float a)
{
    const float fit[] = { 0.0421583056f, 0.0241847783f, 0.0454691499f, 0.0749530941f,
                          0.166667521f };
    float rest = fma(a, -0.5f, 0.5f), root = sqrt(rest);
    float square = a > 0.5f ? rest : a * a, sine = a > 0.5f ? root : a;
    return fma(POLYNOMIAL(fit, square), square * sine, sine);
}

OVERLOAD float asin(float x)
{
    float arc = small_arc(fabs(x));
    return copysign(fabs(x) > 0.5f ? fma(arc, -2, M_PI_2_F) + HALF_PI_ERROR : arc, x);
}

OVERLOAD float acos(float x)
{
    float arc = copysign(small_arc(fabs(x)), x);
    return fabs(x) > 0.5f ? fma(arc, 2, x < 0 ? M_PI_F : 0) : M_PI_2_F - arc;
}

VECTORS_1(float, acos, float)
VECTORS_1(float, asin, float)
VECTORS_1(float, atan, float)
VECTORS_2(float, atan2)
