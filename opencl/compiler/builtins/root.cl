/* Cube roots of floats, and roots of sums of squares. */
#include "real.h"

OVERLOAD float cbrt(float x)
{
    /* The last step's residue must not underflow. */
    bool is_tiny = fabs(x) < 0x1p-90f;
    float a = fabs(x) * (is_tiny ? 0x1p60f : 1);

    /* A float's bits are nearly its logarithm, which gives 1 / cbrt(a) to 4%. */
    float inverse = as_float(0x54a23000 - (int)(as_int(a) * (1 / 3.f)));
    const float series[] = { 14 / 81.f, 2 / 9.f, 1 / 3.f, 1 }; /* of 1 / cbrt(1 - e) */
    inverse *= POLYNOMIAL(series, fma(-a * inverse, inverse * inverse, 1));

    float root = a * inverse * inverse;
    root = fma(fma(-root, root * root, a), inverse * inverse * (1 / 3.f), root);
    return a < INFINITY ? copysign(root * (is_tiny ? 0x1p-20f : 1), x) : x;
}

static float power_of_two(int n)
{
    return as_float((127 + n) << 23);
}

/* A sum of squares that over- or underflows is made again at another scale. The other lanes go
 * along at their own, since an underflow is slow. */
#define LENGTH(n)                                                                   \
    static OVERLOAD float squares(float##n v)                                       \
    {                                                                               \
        float sum = v.x * v.x;                                                      \
        for (int i = 1; i < n; i++)                                                 \
            sum = fma(v[i], v[i], sum);                                             \
        return sum;                                                                 \
    }                                                                               \
    OVERLOAD float length(float##n v)                                               \
    {                                                                               \
        float sum = squares(v);                                                     \
        if (!RARELY(sum < 0x1p-100f || sum == INFINITY))                            \
            return sqrt(sum);                                                       \
        int exponent = sum < 0x1p-100f ? 100 : sum == INFINITY ? -100 : 0;          \
        return sqrt(squares(v * power_of_two(exponent))) * power_of_two(-exponent); \
    }                                                                               \
    OVERLOAD float distance(float##n from, float##n to)                             \
    {                                                                               \
        return length(from - to);                                                   \
    }

LENGTH(2)
LENGTH(3)
LENGTH(4)

OVERLOAD float hypot(float x, float y)
{
    float result = length((float2)(x, y));
    return fabs(x) == INFINITY || fabs(y) == INFINITY ? INFINITY : result;
}

VECTORS_1(float, cbrt, float)
VECTORS_2(float, hypot)
