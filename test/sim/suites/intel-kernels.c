/* The kernels of kernels.cl, compiled and run by Intel's driver, against the same work in C. */
#include "intel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ITEMS = 256,
    GROUP = 64,
};

/* The kernels' input. Their output starts as zeroes. */
static union {
    uint8_t bytes[8 * ITEMS * 4];
    int16_t shorts[8 * ITEMS * 2];
    uint32_t dwords[8 * ITEMS];
    uint64_t qwords[4 * ITEMS];
} input;
static const uint32_t *const in = input.dwords;

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

static double number(uint32_t bits)
{
    return (bits >> 12) / 65536.0 - 8;
}

static uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint32_t arithmetic(uint32_t i)
{
    uint32_t a = in[i], b = in[i + 256];
    return (a * b + (a >> 3)) ^ (uint32_t)((int32_t)b >> (a & 31)) ^ (a - ~b) ^
           (uint32_t)((uint64_t)a * b >> 32);
}

static uint32_t division(uint32_t i)
{
    uint32_t a = in[i], b = in[i + 256] >> (i & 31) | 2;
    return a / b + a % b * 3 + (uint32_t)((int32_t)a / (int32_t)b) * 5 +
           (uint32_t)((int32_t)a % (int32_t)b) * 7;
}

static uint32_t bit_counts(uint32_t i)
{
    uint32_t a = in[i] >> (i & 31), rotated = in[i] << (i & 31) | in[i] >> (-i & 31);
    return (a ? __builtin_clz(a) : 32) + __builtin_popcount(a) * 64 + rotated * 4096;
}

static uint32_t saturation(uint32_t i)
{
    int64_t a = (int32_t)in[i], b = (int32_t)in[i + 256], ua = in[i], ub = in[i + 256];
    return (uint32_t)(clamp(a + b, INT32_MIN, INT32_MAX) ^ clamp(ua - ub, 0, UINT32_MAX) ^
                      clamp(a >> 22, 0, 255) ^ llabs(b) ^ (ua + ub) / 2 ^ clamp(a, -1000000000, 5));
}

static uint32_t divergence(uint32_t i)
{
    uint32_t a = in[i];
    if (a & 1)
        return a & 2 ? 0 : in[a >> 24] / (i + 1);
    return a & 4 ? in[a >> 25] + in[a >> 26] : a;
}

static uint32_t collatz(uint32_t i)
{
    uint32_t steps = 0;
    for (uint32_t n = in[i] % 1000 + 1; n > 1; n = n % 2 ? 3 * n + 1 : n / 2)
        steps++;
    return steps;
}

static uint32_t nested_loops(uint32_t i)
{
    uint32_t sum = 0;
    for (uint32_t step = 0; step < in[i] % 7 * 9; step++) {
        uint32_t a = in[i + step];
        if (a % 3 && a % 11 == 1)
            step += 8 - step % 9;
        else if (a % 3 && a % 37 == 2)
            break;
        else if (a % 3)
            sum = sum * 3 + a;
    }
    return sum;
}

static uint32_t switch_and_constants(uint32_t i)
{
    static const uint32_t primes[] = { 2, 3, 5, 7, 11, 13, 17, 19 };
    uint32_t a = in[i];
    const uint32_t cases[] = { primes[a >> 29], in[a >> 24] * primes[i % 8], ~a, a * primes[i % 8],
                               ~a };
    return cases[a % 5];
}

static uint32_t prefix_sum(uint32_t i)
{
    return in[i] + (i % GROUP ? prefix_sum(i - 1) : 0);
}

static uint32_t local_histogram(uint32_t i)
{
    uint32_t bin = i % GROUP, count = 0;
    for (const uint32_t *a = &in [i - bin]; a < &in[i - bin + GROUP]; a++)
        count += (*a % 64 == bin) + 256 * (*a >> 26 == bin);
    return count;
}

static uint32_t global_atomics(uint32_t i)
{
    if (i >= 64)
        return in[i] + 1;
    uint32_t value = 0;
    for (uint32_t item = i % 8; item < ITEMS; item += 8) {
        uint32_t a = in[item];
        const uint32_t slots[] = { value - a,
                                   a > value ? a : value,
                                   (int32_t)a < (int32_t)value ? a : value,
                                   value ^ a,
                                   value | 1U << a % 32,
                                   value & a,
                                   value - 1,
                                   value + a };
        value = slots[i / 8];
    }
    return value;
}

static uint32_t private_array(uint32_t i, uint32_t length)
{
    uint32_t values[200];
    memcpy(values, &in[i], sizeof values);
    for (uint32_t n = 0; n < 5; n++)
        values[in[i + 256 + n] % length] += n + 1;
    return values[in[i] % length] ^ values[in[i + 256] % length];
}

static uint32_t small_private_array(uint32_t i)
{
    return private_array(i, 8);
}

static uint32_t large_private_array(uint32_t i)
{
    return private_array(i, 200);
}

static uint32_t bytes(uint32_t i)
{
    uint32_t packed = 0;
    for (uint32_t at = 4 * i + 4; at-- > 4 * i;) {
        uint32_t item = at % 256, n = at / 256;
        const int8_t *a = (const int8_t *)&input.bytes[3 * item];
        packed = packed << 8 | (uint8_t)(input.bytes[item + n] * a[0] + (a[1] >> n) -
                                         (a[2] > a[3] ? a[2] : a[3]));
    }
    return packed;
}

static uint32_t short_at(uint32_t at)
{
    int a = input.shorts[at % 256], b = input.shorts[3 * (at % 256) + 1];
    return (uint16_t)(at < 256 ? a * b + (a >> 3)
                               : clamp((uint16_t)a + (uint16_t)b, 0, UINT16_MAX));
}

static uint32_t shorts(uint32_t i)
{
    return short_at(2 * i) | short_at(2 * i + 1) << 16;
}

static uint32_t longs(uint32_t i)
{
    uint64_t a = input.qwords[i], b = input.qwords[i + 1];
    uint64_t c =
        a * b + (a >> (b & 63)) + ((int64_t)a < (int64_t)b ? b << 7 : (uint64_t)((int64_t)a >> 9));
    return (uint32_t)(c >> 32 ^ c);
}

static uint32_t long_division(uint32_t i)
{
    uint64_t a = input.qwords[i], b = input.qwords[i + 1] >> i % 64 | 1;
    return (uint32_t)(a / b + (a % b >> 5));
}

static uint32_t vectors(uint32_t i)
{
    const uint32_t *a = &in[8 * i];
    return (a[0] + a[7]) * 2 + (a[2] + a[5]) * 3 + (a[4] + a[3]) * 5 + (a[6] + a[1]) * 7;
}

static uint32_t pointers(uint32_t i)
{
    return in[i] & 1 ? 0 : in[i];
}

static uint32_t spills(uint32_t i)
{
    uint32_t values[160];
    memcpy(values, &in[i], sizeof values);
    for (uint32_t step = 0; step < (in[0] % 2 + 2) * 160; step++)
        values[step % 160] += values[(step + 37) % 160] >> 1;
    return values[0];
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static uint32_t calls(uint32_t i)
{
    uint32_t a = common_divisor(in[i] % 720, 360);
    return a > 3 ? common_divisor(a + i, 60) : a;
}

static uint32_t conversions(uint32_t i)
{
    double x = number(in[i]) * 16, sum = rint(x) + ceil(x) * 3 + floor(x) * 5 + trunc(x) * 7;
    float nearest = (float)in[i];
    return (uint32_t)((int64_t)sum + clamp((int64_t)(x * 4), 0, 255) * 11) +
           2 * float_bits(nearest) - ((double)nearest > in[i]);
}

static uint32_t sub_groups(uint32_t i)
{
    return in[i ^ 5];
}

static double algebra(uint32_t i)
{
    double x = number(in[i]), y = number(in[i + 256]);
    return (x * y + 3) / (fabs(y) + 1) + sqrt(fabs(x)) + fmin(x, y) + floor(y);
}

static double transcendentals(uint32_t i)
{
    double x = number(in[i]), y = number(in[i + 256]);
    return sin((double)(float)(x * 100)) + cos(y) + exp(x / 4) + log(fabs(y) + 1) + atan2(x, y) +
           pow(fabs(x), 0.3);
}

static double native_functions(uint32_t i)
{
    double x = number(in[i]), y = fabs(x) + 1;
    return sin(x) + cos(x) + exp2(x / 4) + log2(y) + 1 / sqrt(y) + 1 / y + pow(y, 0.7);
}

static double halves(uint32_t i)
{
    double x = in[i] % 32, y = in[i + 256] % 32;
    return x * y + 0.5 * (x > y ? x : -y);
}

static double doubles(uint32_t i)
{
    double x = in[i], y = (int32_t)in[i + 256];
    return (x * y + 1e18) * 1e-18 - trunc(x * 1e-9);
}

#define EXACT(name) { #name, name }
#define CLOSE(name) { #name, nullptr, name }

static const struct {
    const char *name;
    uint32_t (*exact)(uint32_t item);
    double (*close)(uint32_t item);
} kernels[] = {
    EXACT(arithmetic),
    EXACT(division),
    EXACT(bit_counts),
    EXACT(saturation),
    EXACT(divergence),
    EXACT(collatz),
    EXACT(nested_loops),
    EXACT(switch_and_constants),
    EXACT(prefix_sum),
    EXACT(local_histogram),
    EXACT(global_atomics),
    EXACT(small_private_array),
    EXACT(large_private_array),
    EXACT(bytes),
    EXACT(shorts),
    EXACT(longs),
    EXACT(long_division),
    EXACT(vectors),
    EXACT(pointers),
    EXACT(spills),
    EXACT(conversions),
    EXACT(sub_groups),
    CLOSE(algebra),
    CLOSE(transcendentals),
    CLOSE(native_functions),
    CLOSE(halves),
    CLOSE(doubles),
    EXACT(calls),
};

START_TEST(a_kernel_gives_the_hosts_results)
{
    union {
        uint32_t dwords[2 * ITEMS];
        float floats[2 * ITEMS];
    } output = {};
    test_scramble(&(uint64_t){ _i }, &input, sizeof input);
    cl_mem to = intel_buffer(&output, sizeof output), from = intel_buffer(&input, sizeof input);
    intel_run(kernels[_i].name, ITEMS, GROUP, (void *[]){ to, from, nullptr });
    intel_take(to, &output, sizeof output);
    OK(clReleaseMemObject(from));

    for (uint32_t i = 0; i < ITEMS; i++)
        if (kernels[_i].exact)
            ck_assert_msg(output.dwords[i] == kernels[_i].exact(i),
                          "%s gives 0x%x for item %u, not 0x%x", kernels[_i].name, output.dwords[i],
                          i, kernels[_i].exact(i));
        else
            ck_assert_msg(fabs(output.floats[i] - kernels[_i].close(i)) < 1e-5,
                          "%s gives %.7f for item %u, not %.7f", kernels[_i].name, output.floats[i],
                          i, kernels[_i].close(i));
}
END_TEST

static void compile_plainly(void)
{
    intel_compile("kernels.cl", "");
}

/* Other messages: every access is stateless. */
static void compile_with_64_bit_addresses(void)
{
    intel_compile("kernels.cl", "-cl-intel-greater-than-4GB-buffer-required");
}

static void compile_unoptimized(void)
{
    intel_compile("kernels.cl", "-cl-opt-disable");
}

Suite *test_suite(void)
{
    static const struct {
        const char *name;
        void (*compile)(void);
        int kernels;
    } builds[] = {
        { "plain", compile_plainly, COUNT(kernels) },
        { "stateless", compile_with_64_bit_addresses, COUNT(kernels) },
        /* Not the last: an unoptimized call saves unwritten registers on a stack in memory. */
        { "unoptimized", compile_unoptimized, COUNT(kernels) - 1 },
    };
    Suite *suite = suite_create("sim-intel-kernels");
    if (!intel_available("Intel's kernels"))
        return suite;
    for (size_t i = 0; i < COUNT(builds); i++) {
        TCase *tcase = test_case(suite, builds[i].name);
        tcase_add_unchecked_fixture(tcase, builds[i].compile, nullptr);
        tcase_add_checked_fixture(tcase, intel_start, intel_stop);
        tcase_add_loop_test(tcase, a_kernel_gives_the_hosts_results, 0, builds[i].kernels);
    }
    return suite;
}
