/* Functions and overloads that libclc lacks, and that follow from those it has. */
#include <opencl-c.h> /* or the first overload defined here would hide the others */

#include "builtins.h"

#define MAD_HI(n, type)                                      \
    OVERLOAD type##n mad_hi(type##n x, type##n y, type##n z) \
    {                                                        \
        return mul_hi(x, y) + z;                             \
    }

#define INTEGER(type)                                \
    OVERLOAD type ctz(type x)                        \
    {                                                \
        return x ? __builtin_ctzl(x) : 8 * sizeof x; \
    }                                                \
    VECTORS_1(type, ctz, type)                       \
    EACH_WIDTH(MAD_HI, type)

EACH_INTEGER(INTEGER)

#define SMOOTHSTEP(n, type)                                     \
    OVERLOAD type##n smoothstep(type low, type high, type##n x) \
    {                                                           \
        return smoothstep((type##n)low, (type##n)high, x);      \
    }

EACH_VECTOR(SMOOTHSTEP, double)

/* Asynchronous copies move 3-vectors as 4-vectors. */
#define COPY_3(type, to_space, from_space)                                                         \
    OVERLOAD event_t async_work_group_strided_copy(to_space type##3 * to,                          \
                                                   const from_space type##3 * from, size_t count,  \
                                                   size_t stride, event_t event)                   \
    {                                                                                              \
        return async_work_group_strided_copy(                                                      \
            (to_space type##4 *)to, (const from_space type##4 *)from, count, stride, event);       \
    }                                                                                              \
    OVERLOAD event_t async_work_group_copy(to_space type##3 * to, const from_space type##3 * from, \
                                           size_t count, event_t event)                            \
    {                                                                                              \
        return async_work_group_strided_copy(to, from, count, 1, event);                           \
    }

#define COPIES_3(type)                                                \
    COPY_3(type, local, global)                                       \
    COPY_3(type, global, local)                                       \
    OVERLOAD void prefetch(const global type##3 * from, size_t count) \
    {                                                                 \
    }

EACH_INTEGER(COPIES_3)
COPIES_3(float)
COPIES_3(double)

/* libclc 22 makes these LLVM's reductions, which do not split into scalars. */
#define SIGN_TEST(n, type, name, fold)                                           \
    OVERLOAD int name(type##n x)                                                 \
    {                                                                            \
        type folded = x[0];                                                      \
        _Pragma("unroll") for (int i = 1; i < n; i++) folded = folded fold x[i]; \
        return folded < 0;                                                       \
    }
#define SIGN_TESTS(type) EACH_VECTOR(SIGN_TEST, type, any, |) EACH_VECTOR(SIGN_TEST, type, all, &)

SIGN_TESTS(char)
SIGN_TESTS(short)
SIGN_TESTS(int)
SIGN_TESTS(long)
