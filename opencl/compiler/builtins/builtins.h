/* OpenCL C: what the builtins' files share. Where we define a builtin, libclc's is not used. */
#pragma once

#define OVERLOAD __attribute__((overloadable))

/* After a declaration: it is libclc's function of this mangled name, even if we define that too. */
#define LIBCLC(mangled) __asm__("libclc." mangled)

/* Applies a macro to the suffix of each vector type, or of the scalar too. */
#define EACH_VECTOR(macro, ...)                                                             \
    macro(2, __VA_ARGS__) macro(3, __VA_ARGS__) macro(4, __VA_ARGS__) macro(8, __VA_ARGS__) \
        macro(16, __VA_ARGS__)
#define EACH_WIDTH(macro, ...) macro(, __VA_ARGS__) EACH_VECTOR(macro, __VA_ARGS__)

#define EACH_INTEGER(macro)                                                                \
    macro(char) macro(uchar) macro(short) macro(ushort) macro(int) macro(uint) macro(long) \
        macro(ulong)

/* The vector forms of a scalar function of one, two or three arguments. */
#define BY_LANE(n, result, signature, call) \
    OVERLOAD result##n signature            \
    {                                       \
        result##n lanes = 0;                \
        for (int i = 0; i < n; i++)         \
            lanes[i] = call;                \
        return lanes;                       \
    }
#define BY_LANE_1(n, result, name, type) BY_LANE(n, result, name(type##n x), name(x[i]))
#define BY_LANE_2(n, type, name) BY_LANE(n, type, name(type##n x, type##n y), name(x[i], y[i]))
#define BY_LANE_3(n, type, name) \
    BY_LANE(n, type, name(type##n x, type##n y, type##n z), name(x[i], y[i], z[i]))
#define BY_LANE_WITH_INTS(n, real, name) \
    BY_LANE(n, real, name(real##n x, int##n k), name(x[i], k[i]))
#define VECTORS_1(result, name, type) EACH_VECTOR(BY_LANE_1, result, name, type)
#define VECTORS_2(type, name) EACH_VECTOR(BY_LANE_2, type, name)
#define VECTORS_3(type, name) EACH_VECTOR(BY_LANE_3, type, name)
