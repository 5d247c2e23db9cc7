/*
 * Kernels that give the same words on every device. NAME picks one. T is an integer type, and U its
 * unsigned one.
 */
#define JOIN(a, b) a##b
#define GLUE(a, b) JOIN(a, b)
#define KERNEL(name) \
    static void name(global const ulong *in, global ulong *out, uint u, local ulong16 *room)
#define ID get_global_id(0)
#define PUT(value) (*(out += get_global_size(0)) = (value))
#define BITS (8 * (int)sizeof(T))

static global ulong *integers(global ulong *out, T a, T b, T c)
{
    T divisor = b == 0 || b == (T)-1 ? 3 : b;
    PUT((T)(a + b)), PUT((T)(a - b)), PUT((T)(a * b)), PUT((T)-a), PUT((T)~a);
    PUT(a / divisor), PUT(a % divisor), PUT(a / 8), PUT(a % 16), PUT(a / 7), PUT(a / (T)-5);
    PUT(a & b), PUT(a | b), PUT(a ^ b), PUT(a & 255), PUT(a & 0xffff), PUT(a & 0xffffffffu);
    PUT((T)(a << b)), PUT(a >> b), PUT(a >> BITS / 2), PUT(a >> (BITS - 8)), PUT((T)(a << 5) >> 3);
    PUT(a < b), PUT(a <= c), PUT(a == b), PUT(a != (U)c), PUT((uint)a > (long)(int)b);
    PUT(a > b && b > c), PUT(a > 5 || b < 9), PUT((a > b) ^ (b > c)), PUT(a & 1 ? b > c : c < 7);
    PUT(min(a, b)), PUT(max(a, c)), PUT(abs(a)), PUT(abs_diff(a, b)), PUT(a > b ? a : c);
    PUT(add_sat(a, b)), PUT(sub_sat(a, b)), PUT(hadd(a, b)), PUT(rhadd(a, b));
    PUT(mul_hi(a, b)), PUT(mad_hi(a, b, c)), PUT(rotate(a, b)), PUT(rotate(a, (T)3));
    PUT(clz(a)), PUT(ctz(a)), PUT(popcount(a)), PUT(bitselect(a, b, c));
    PUT(mad_sat((T)(a >> BITS / 2), (T)(b >> (BITS / 2 - 1)), c));
    PUT((long)(int)a * (uint)b), PUT((long)(short)a * (int)b), PUT((ulong)(uint)a * (uchar)b);
    PUT((ulong)(uint)a - (ushort)b), PUT((ulong)(int)a >> (b & 63)), PUT((int)((long)a * b + c));
    PUT(convert_char_sat(a)), PUT(convert_ushort_sat(a)), PUT(convert_int_sat(a));
    PUT(as_uint((float)a)), PUT(as_uint(convert_float_rtz(a))), PUT((a > b) - (a < b));
    PUT(__builtin_bswap16(a)), PUT(__builtin_bswap32(a)), PUT(__builtin_bswap64(a));
    PUT(__builtin_bitreverse8(a)), PUT(__builtin_bitreverse32(a)), PUT(__builtin_bitreverse64(a));
    PUT(__builtin_add_overflow(a, b, &c)), PUT(c), PUT(__builtin_sub_overflow(a, b, &c)), PUT(c);
    PUT(__builtin_mul_overflow((U)a, (U)b, (U *)&c)), PUT(c);
    return out;
}

/* Each operand may vary, be uniform or be known. */
KERNEL(integer_arithmetic)
{
    T a = in[ID], b = in[ID + 301], c = in[ID + 602], x = in[u % 1024], y = in[u / 1024 % 1024];
    out = integers(out + ID, a, b, c);
    out = integers(out, x, b, y);
    out = integers(out, x, y, 100);
    out = integers(out, a, (T)0x8000000180018183, x);
    integers(out, (T)-77, a, b);
}

static uint bits(float x)
{
    return isnan(x) ? 1 : as_uint(x);
}

static uint half_bits(float x)
{
    ushort result;
    vstore_half(x, 0, (half *)&result);
    return (result & 0x7fff) > 0x7c00 ? 1 : result;
}

static global ulong *reals(global ulong *out, float a, float b, float c)
{
    PUT(bits(a + b)), PUT(bits(a - b)), PUT(bits(-a * fabs(b))), PUT(bits(a / b));
    PUT(bits(fma(a, -b, c))), PUT(bits(sqrt(a))), PUT(bits(copysign(a, b)));
    PUT(bits(fmin(a, b) + 0)), PUT(bits(fmax(a, c) + 0)), PUT(as_uint(-a)), PUT(as_uint(-fabs(a)));
    PUT(bits(floor(a))), PUT(bits(ceil(a))), PUT(bits(rint(a))), PUT(bits(trunc(a)));
    PUT(bits(round(a))), PUT(bits(a < b ? c : -a)), PUT(bits(fmod(a, b))),
        PUT(bits(ldexp(a, (char)as_int(b))));
    PUT(a < b), PUT(a >= b), PUT(!(a > c)), PUT(a == b), PUT(a != b), PUT(islessgreater(a, b));
    PUT(isordered(a, b)), PUT(isinf(a)), PUT(isfinite(a)), PUT(isnormal(a)), PUT(signbit(a));
    PUT(__builtin_isfpclass(a, 0x2d2)), PUT(__builtin_isfpclass(a, 0x12d));
    PUT(GLUE(GLUE(convert_, T), _sat)(a)), PUT(GLUE(GLUE(convert_, T), _sat_rte)(a));
    PUT(a >= 0 && a < 127 ? (T)a : 0);
    ushort halves[2] = { as_uint(b) >> 9 };
    vstore_half(isnan(a) ? 0 : a, 1, (half *)halves);
    float x = vload_half(0, (half *)halves), y = vload_half(1, (half *)halves);
    PUT(halves[1]), PUT(bits(x)), PUT(x < y), PUT(isfinite(y)), PUT(fabs(y) < 99 ? (int)y : 0);
    PUT(half_bits(x + y)), PUT(half_bits(-x)), PUT(half_bits(floor(y))), PUT(half_bits(fabs(x)));
    return out;
}

KERNEL(real_arithmetic)
{
    global const float *from = (global const float *)in;
    float a = from[ID], b = from[ID + 700], x = from[u % 2048], y = (char)in[ID] * 0.25f;
    out = reals(out + ID, a, b, y);
    out = reals(out, y, x, a);
    out = reals(out, x, from[u % 777], 2.5f);
    reals(out, 1.5f, y, -x);
}

/* None of these may need doubles. They are compared to within a few units in the last place. */
KERNEL(mathematics)
{
    float x = ID % 2 ? ((global const float *)in)[ID] : (short)in[ID] / 300.0f,
          y = (char)in[ID + 99] / 16.0f, z;
    float3 v = (float3)((char)in[ID], y, 1);
    int n = (char)in[ID + 7] / 9;
    out += ID;
#define ONE(name) PUT(bits(name(x)))
#define TWO(name) PUT(bits(name(x, y)))
    ONE(acos), ONE(acosh), ONE(acospi), ONE(asin), ONE(asinh), ONE(asinpi), ONE(atan), ONE(atanh);
    ONE(atanpi), ONE(cbrt), ONE(cos), ONE(cosh), ONE(cospi), ONE(erf), ONE(erfc), ONE(exp);
    ONE(exp2), ONE(exp10), ONE(expm1), ONE(lgamma), ONE(log), ONE(log2), ONE(log10), ONE(log1p);
    ONE(logb), ONE(rsqrt), ONE(sin), ONE(sinh), ONE(sinpi), ONE(tan), ONE(tanh), ONE(tanpi);
    ONE(tgamma), ONE(sign), ONE(degrees), ONE(half_exp), ONE(half_log), ONE(half_sqrt);
    TWO(atan2), TWO(atan2pi), TWO(fdim), TWO(hypot), TWO(maxmag), TWO(nextafter), TWO(pow);
    TWO(powr), TWO(remainder), TWO(step), TWO(half_divide);
    PUT(bits(pown(x, n))), PUT(bits(rootn(x, n))), PUT(ilogb(x)), PUT(bits(fract(x, &z)));
    PUT(bits(modf(x, &z))), PUT(bits(frexp(x, &n))), PUT(bits(remquo(x, y, &n))),
        PUT(bits(sincos(x, &z)));
    PUT(bits(length(v))), PUT(bits(normalize(v).y)), PUT(bits(distance(v, v.zxy))),
        PUT(bits(fast_length(v)));
    y = fabs(y) / 8 + 0.25f;
    PUT(bits(native_sin(y))), PUT(bits(native_cos(y))), PUT(bits(native_tan(y))),
        PUT(bits(native_exp(y)));
    PUT(bits(native_exp10(y))), PUT(bits(native_log(y))), PUT(bits(native_log10(y))),
        PUT(bits(native_powr(y, y)));
}

/* Each size of vector, aligned and not, in a place that varies and in one that does not. */
#define MOVE(n, to, from, at, place)                                           \
    vstore##n(vload##n(0, from + at + 1), 0, to + 1);                          \
    if (n != 3)                                                                \
        ((__typeof__(place))(to + 32))[0] = ((__typeof__(place))from)[at % 3]; \
    for (int i = 0; i < n; i++)                                                \
        sum = sum * 31 + to[1 + i] + (n != 3 ? to[32 + i] : 0);
#define MOVES(space, to, from, at)               \
    MOVE(2, to, from, at, (space GLUE(T, 2) *)0) \
    MOVE(3, to, from, at, (space GLUE(T, 4) *)0) \
    MOVE(4, to, from, at, (space GLUE(T, 4) *)0) \
    MOVE(8, to, from, at, (space GLUE(T, 8) *)0) MOVE(16, to, from, at, (space GLUE(T, 16) *)0)

KERNEL(memory)
{
    GLUE(T, 16) own[6];
    global T *far = (global T *)(out + 96 * ID + 1024);
    local T *near = (local T *)room + 96 * get_local_id(0);
    T *mine = (T *)own;
    for (int i = 0; i < 48; i++)
        far[48 + i] = near[48 + i] = mine[48 + i] = in[ID + i];
    ulong sum = 0;
    MOVES(global, far, (far + 48), ID % 20)
    MOVES(local, near, (near + 48), ID % 20)
    MOVES(private, mine, (mine + 48), ID % 20)
    MOVES(global, far, ((global T *)in), u % 20)
    barrier(CLK_LOCAL_MEM_FENCE);
    MOVES(local, near, ((local T *)room + 48), u % 20)
    out[ID] = sum;
    if (u == 0x12345 || ID == 0)
        vstore8(vload8(u % 9, (global const T *)in), 1, (global T *)(out + 512));
}

/* Accesses that may be merged or kept in registers, among some that only look so. */
KERNEL(neighbours)
{
    global const T *from = (global const T *)in;
    global T *to = (global T *)(out + 8192 + 16 * ID), *alias = to + u % 2;
    local T *near = (local T *)room + 8 * get_local_id(0);
    int i = ID * 3 + 1;
    uchar wraps = 254 + ID;
    out += ID;
    PUT(from[i + 2] - from[i - 1] + 3 * from[i] + (from[i + 1] ^ from[i + 3] * from[i + 5]));
    PUT(from[wraps] - from[(uchar)(wraps + 1)]), PUT(from[u % 9 + 1] - from[u % 9 + 2]);
    to[1] = from[i], to[0] = 1, alias[1] = 2, to[2] = 3, to[3] = to[1], to[5] = 5, to[4] = i;
    near[2] = to[0], near[1] = to[1], near[0] = to[2];
    barrier(CLK_LOCAL_MEM_FENCE);
    PUT(near[0] * 5 + near[1] - near[2]);

    global uint *words = (global uint *)in;
    uint sum = 0;
    for (uint turn = 0; turn < 2 + u % 2; turn++)
        for (uint j = 0; j < 40 + u % 8; j++)
            sum = sum * 3 + words[j + turn + 5] * i + words[900 - 7 * j] + words[words[j] % 2048];
    PUT(sum);
}

struct __attribute__((packed)) odd {
    uchar bytes[3];
    T number;
    constant char *name;
};

constant char first[] = "first", second[] = "the second";
constant struct odd odds[] = { { { 1, 2, 3 }, -4, first },
                               { { 5, 6, 7 }, 8, second + 4 },
                               { { 9 } } };
constant float3 corners[] = { (float3)(1, 2, 3), (float3)(-4, 5.5f, 6) };

KERNEL(constants)
{
    struct odd copies[3] = { odds[ID % 3], odds[u % 3], odds[1] }, *odd = &copies[in[ID] % 3];
    T *pointers[2] = { 0, (T *)copies };
    out += ID;
    PUT(odd->bytes[u % 3]), PUT(odd->number), PUT(odd->name ? odd->name[ID % 5] : 0);
    PUT(as_uint(corners[ID % 2].y + corners[u % 2].z)), PUT(pointers[in[ID] & 1] == 0);
    PUT(get_global_id(in[ID] % 4) + get_local_size(u % 4) + get_local_id(u % 3) + get_work_dim());
}

#define ATOMICS(words, value)                                                                  \
    atomic_add(words, value), atomic_sub(words + 1, value), atomic_inc(words + 2 + ID % 2),    \
        atomic_dec(words + 4), atomic_or(words + 5, 1 << value), atomic_xor(words + 6, value), \
        atomic_and(words + 7, ~value), atomic_max(words + 8, value), atomic_min(words + 9, value)

KERNEL(atomics)
{
    local int *shared = (local int *)room;
    global int *words = (global int *)out;
    local int *own = shared + 32 + get_local_id(0);
    int value = in[ID];
    for (int i = get_local_id(0); i < 64; i += get_local_size(0))
        shared[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (value % 3) {
        ATOMICS(words, value), ATOMICS(((global uint *)words + 10), (uint)value);
        ATOMICS(shared, value), ATOMICS(((local uint *)shared + 10), (uint)value);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    words += 32 + ID;
    out += 256 + ID;
    PUT(shared[ID % 20]), PUT(atomic_xchg(own, value)), PUT(atomic_cmpxchg(own, value | 1, u));
    PUT(atomic_xchg(words, value)), PUT(atomic_cmpxchg(words, value | 1, u)), PUT(*own);
    PUT(as_uint(atomic_xchg((global float *)words, 1.5f)));
}

/* As many values and masks as LIVE says are carried round a loop. */
KERNEL(pressure)
{
    T values[LIVE], uniforms[LIVE];
    bool masks[8];
#pragma unroll
    for (int i = 0; i < LIVE; i++)
        values[i] = in[ID + i], uniforms[i] = in[i + u % 8], masks[i % 8] = values[i] & 1;
    for (uint turn = 0; turn < 2 + ID % 3; turn++) {
#pragma unroll
        for (int i = 0; i < LIVE; i++)
            values[i] += masks[i % 8] ? values[(i + 7) % LIVE] * uniforms[i] : in[(uchar)values[i]];
    }
    out += ID;
#pragma unroll
    for (int i = 0; i < LIVE; i++)
        PUT(values[i]);
}

kernel void k(global const ulong *in, global ulong *out, uint u)
{
    local ulong16 room[32 * 6];
    NAME(in, out, u, room);
}
