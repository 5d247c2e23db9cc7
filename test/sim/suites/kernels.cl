/* Each kernel runs on 256 work-items in groups of 64. intel-kernels.c computes the same results. */
#define KERNEL(name) kernel void name(global uint *out, global const uint *in)
#define I ((uint)get_global_id(0))
#define L ((uint)get_local_id(0))

/* From -8 to 8, exactly. */
float number(uint bits)
{
    return (float)(bits >> 12) / 65536 - 8;
}

KERNEL(arithmetic)
{
    uint a = in[I], b = in[I + 256];
    out[I] = (a * b + (a >> 3)) ^ (uint)((int)b >> (a & 31)) ^ (a - ~b) ^ mul_hi(a, b);
}

KERNEL(division)
{
    uint a = in[I], b = in[I + 256] >> (I & 31) | 2;
    out[I] = a / b + a % b * 3 + (uint)((int)a / (int)b * 5 + (int)a % (int)b * 7);
}

KERNEL(bit_counts)
{
    uint a = in[I] >> (I & 31);
    out[I] = clz(a) + popcount(a) * 64 + rotate(in[I], I) * 4096;
}

KERNEL(saturation)
{
    int a = (int)in[I], b = (int)in[I + 256];
    out[I] = add_sat(a, b) ^ sub_sat((uint)a, (uint)b) ^ convert_uchar_sat(a >> 22) ^ abs(b) ^
             hadd((uint)a, (uint)b) ^ clamp(a, -1000000000, 5);
}

KERNEL(divergence)
{
    uint a = in[I];
    if (a & 1) {
        if (a & 2)
            return;
        a = in[a >> 24] / (I + 1);
    } else if (a & 4) {
        a = in[a >> 25] + in[a >> 26];
    }
    out[I] = a;
}

KERNEL(collatz)
{
    uint n = in[I] % 1000 + 1, steps = 0;
    for (; n != 1; steps++)
        n = n & 1 ? 3 * n + 1 : n / 2;
    out[I] = steps;
}

KERNEL(nested_loops)
{
    uint sum = 0;
    for (uint i = 0; i < in[I] % 7; i++)
        for (uint j = 0; j < 9; j++) {
            uint a = in[I + i * 9 + j];
            if (a % 3 == 0)
                continue;
            if (a % 11 == 1)
                break;
            if (a % 37 == 2)
                goto done;
            sum = sum * 3 + a;
        }
done:
    out[I] = sum;
}

constant uint primes[] = { 2, 3, 5, 7, 11, 13, 17, 19 };

KERNEL(switch_and_constants)
{
    uint a = in[I];
    switch (a % 5) {
    case 0:
        a = primes[a >> 29];
        break;
    case 1:
        a = in[a >> 24];
    case 3:
        a *= primes[I % 8];
        break;
    default:
        a = ~a;
    }
    out[I] = a;
}

KERNEL(prefix_sum)
{
    local uint sums[64];
    sums[L] = in[I];
    for (uint step = 1; step < 64; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint before = L >= step ? sums[L - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[L] += before;
    }
    out[I] = sums[L];
}

KERNEL(local_histogram)
{
    local uint bins[64];
    bins[L] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&bins[in[I] % 64]);
    atomic_add(&bins[in[I] >> 26], 256);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[I] = bins[L];
}

KERNEL(global_atomics)
{
    uint a = in[I];
    global uint *slot = &out[I % 8];
    atomic_sub(slot, a);
    atomic_max(slot + 8, a);
    atomic_min((global int *)slot + 16, (int)a);
    atomic_xor(slot + 24, a);
    atomic_or(slot + 32, 1U << a % 32);
    atomic_and(slot + 40, a);
    atomic_dec(slot + 48);
    for (uint seen = 0, old; (old = atomic_cmpxchg(slot + 56, seen, seen + a)) != seen;)
        seen = old;
    if (I >= 64)
        atomic_add(&out[I], atomic_xchg(&out[I], a) + 1);
}

#define PRIVATE_ARRAY(length)                      \
    uint values[length];                           \
    for (uint i = 0; i < length; i++)              \
        values[i] = in[I + i];                     \
    for (uint i = 0; i < 5; i++)                   \
        values[in[I + 256 + i] % length] += i + 1; \
    out[I] = values[in[I] % length] ^ values[in[I + 256] % length]

KERNEL(small_private_array)
{
    PRIVATE_ARRAY(8);
}

KERNEL(large_private_array)
{
    PRIVATE_ARRAY(200);
}

KERNEL(bytes)
{
    global const uchar *from = (global const uchar *)in;
    char4 a = vload4(0, (global const char *)from + 3 * I);
    for (uint i = 0; i < 4; i++)
        ((global uchar *)out)[i * 256 + I] = from[I + i] * a.x + (a.y >> i) - max(a.z, a.w);
}

KERNEL(shorts)
{
    global const short *from = (global const short *)in;
    short a = from[I], b = from[3 * I + 1];
    ((global short *)out)[I] = a * b + (a >> 3);
    ((global ushort *)out)[I + 256] = add_sat((ushort)a, (ushort)b);
}

KERNEL(longs)
{
    ulong a = ((global const ulong *)in)[I], b = ((global const ulong *)in)[I + 1];
    ulong c = a * b + (a >> (b & 63)) + ((long)a < (long)b ? b << 7 : (ulong)((long)a >> 9));
    out[I] = (uint)(c >> 32) ^ (uint)c;
}

KERNEL(long_division)
{
    ulong a = ((global const ulong *)in)[I], b = ((global const ulong *)in)[I + 1] >> I % 64 | 1;
    out[I] = (uint)(a / b) + (uint)(a % b >> 5);
}

KERNEL(vectors)
{
    uint8 a = vload8(I, in);
    uint4 b = a.even + a.odd.wzyx;
    out[I] = b.x * 2 + b.y * 3 + b.z * 5 + b.w * 7;
}

KERNEL(pointers)
{
    global const uint *rows[2] = { in, out + 256 };
    out[I] = *(global const uint *)((ulong)rows[in[I] & 1] + 4 * I);
}

/* More live values than there are registers. */
KERNEL(spills)
{
    uint values[160];
#pragma unroll
    for (uint i = 0; i < 160; i++)
        values[i] = in[I + i];
    for (uint round = 0; round < in[0] % 2 + 2; round++) {
#pragma unroll
        for (uint i = 0; i < 160; i++)
            values[i] += values[(i + 37) % 160] >> 1;
    }
    out[I] = values[0];
}

__attribute__((noinline)) uint common_divisor(uint a, uint b)
{
    while (b) {
        uint rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

KERNEL(calls)
{
    uint a = common_divisor(in[I] % 720, 360);
    out[I] = a > 3 ? common_divisor(a + I, 60) : a;
}

KERNEL(conversions)
{
    float x = number(in[I]) * 16;
    out[I] = convert_int_rte(x) + convert_int_rtp(x) * 3 + convert_int_rtn(x) * 5 + (int)x * 7 +
             convert_uchar_sat(x * 4) * 11 + as_uint((float)in[I]) +
             as_uint(convert_float_rtz(in[I]));
}

KERNEL(sub_groups)
{
    uint a = intel_sub_group_block_read(in + (I - get_sub_group_local_id()));
    out[I] = intel_sub_group_shuffle(a, get_sub_group_local_id() ^ 5);
}

/* The rest give floats. */
KERNEL(algebra)
{
    float x = number(in[I]), y = number(in[I + 256]);
    out[I] = as_uint(fma(x, y, 3) / (fabs(y) + 1) + sqrt(fabs(x)) + fmin(x, y) + floor(y));
}

KERNEL(transcendentals)
{
    float x = number(in[I]), y = number(in[I + 256]);
    out[I] = as_uint(sin(x * 100) + cos(y) + exp(x / 4) + log(fabs(y) + 1) + atan2(x, y) +
                     pow(fabs(x), 0.3F));
}

KERNEL(native_functions)
{
    float x = number(in[I]), y = fabs(x) + 1;
    out[I] = as_uint(native_sin(x) + native_cos(x) + native_exp2(x / 4) + native_log2(y) +
                     native_rsqrt(y) + native_recip(y) + native_powr(y, 0.7F));
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
KERNEL(halves)
{
    half x = (half)(int)(in[I] % 32), y = (half)(int)(in[I + 256] % 32);
    out[I] = as_uint((float)(x * y + (half)0.5F * (x > y ? x : -y)));
}

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
KERNEL(doubles)
{
    double x = in[I], y = (int)in[I + 256];
    out[I] = as_uint((float)((x * y + 1e18) * 1e-18 - trunc(x * 1e-9)));
}
