/* What the Gen compiler's code computes, against what the CPU device does. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/compiler/random_kernel.h"
#include "opencl/rig.h"

enum {
    SEEDS = 12,
    INPUT_WORDS = 1024,
    ITEMS = 90,
    GROUP = 30,
    OUTPUT_WORDS = 512 * ITEMS,
};

struct run {
    const char *source, *options;
    size_t global[2], local[2];
    const void *in;
    uint32_t u;
    uint64_t slack; /* by which words may differ */
};

static uint64_t *run_on(cl_device_type type, const struct run *run)
{
    const size_t out_B = OUTPUT_WORDS * sizeof(uint64_t);
    uint64_t *out = rig_alloc(out_B);
    struct rig gen = rig;
    cl_int error;
    rig.context = clCreateContextFromType(nullptr, type, nullptr, nullptr, &error);
    ASSERT_CL(error);
    ASSERT_CL(clGetContextInfo(rig.context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &rig.device,
                               nullptr));
    ck_assert_int_eq(rig.device == gen.device, type == CL_DEVICE_TYPE_GPU);
    rig.queue = rig_queue(0);

    cl_kernel kernel = rig_kernel(rig_program(run->source, run->options), "k");
    cl_mem result = rig_buffer(out_B, out);
    RIG_ARG(kernel, 0, cl_mem, rig_buffer(INPUT_WORDS * sizeof(uint64_t), run->in));
    RIG_ARG(kernel, 1, cl_mem, result);
    RIG_ARG(kernel, 2, cl_uint, run->u);
    ASSERT_CL(clEnqueueNDRangeKernel(rig.queue, kernel, 2, nullptr, run->global, run->local, 0,
                                     nullptr, nullptr));
    rig_read(result, out, out_B);
    ASSERT_CL(clReleaseContext(rig.context));
    rig = gen;
    return out;
}

static void expect_agreement(const struct run *run)
{
    const uint64_t *want = run_on(CL_DEVICE_TYPE_CPU, run), *got = run_on(CL_DEVICE_TYPE_GPU, run);
    for (size_t i = 0; i < OUTPUT_WORDS; i++)
        if (got[i] - want[i] + run->slack > 2 * run->slack)
            ck_abort_msg("%s: result %zu of item %zu is 0x%lx, not 0x%lx", run->options, i / ITEMS,
                         i % ITEMS, got[i], want[i]);
}

/* Any bits, small numbers, those next to a power of two, and floats of every class. */
static uint64_t *make_input(uint64_t *seed)
{
    static const float reals[] = {
        0, -0.0F, 0.5F, -2.5F, 0x1p-130F, 0x1p31F, 0x1p63F, INFINITY, NAN
    };
    uint64_t *in = rig_alloc(INPUT_WORDS * sizeof *in);
    for (size_t i = 0; i < INPUT_WORDS; i++) {
        uint64_t bits = test_random(seed);
        uint64_t edge =
            (UINT64_C(1) << (8 * test_between(seed, 1, 8) - 1)) * (bits % 3) - bits / 8 % 2;
        const uint64_t choices[] = { bits, bits >> bits % 64, edge, -edge, bits % 19 - 9 };
        in[i] = choices[test_random(seed) % COUNT(choices)];
        if (test_random(seed) % 8 == 0)
            memcpy(&in[i], &reals[bits % COUNT(reals)], sizeof *reals);
    }
    return in;
}

START_TEST(random_kernels_agree)
{
    uint64_t seed = _i;
    char *source = random_kernel(seed);
    struct run run = { source, "-w",
                       .local = { test_between(&seed, 3, 42), test_between(&seed, 1, 3) } };
    run.global[0] = run.local[0] * test_between(&seed, 1, 3);
    run.global[1] = run.local[1] * 2;
    run.u = (uint32_t)test_random(&seed);
    run.in = make_input(&seed);
    expect_agreement(&run);
    free(source);
}
END_TEST

static const char *const corners[] = {
    /* Lanes take turns at a lock. The total that the last one leaves is the same in any order. */
    ("volatile global int *p = (global int *)out;"
     "for (bool done = false; !done;)"
     "    if (!atomic_cmpxchg(p, 0, 1)) { p[2] += i; done = true; atomic_xchg(p, 0); }"),
    ("volatile global int *p = (global int *)out; int done = 0;"
     "do { if (!atomic_xchg(p, 1)) { p[2] += i; atomic_xchg(p, 0); done = 1; } } while (!done);"),
    ("local int all[30]; all[i % 30] = i; local int *p = in[i] & 1 ? all + i % 30 : 0;"
     "for (int j = 0; j < u % 3; j++) p = p ? p : in[j] & 2 ? all + i % 30 : 0;"
     "out[i] = p ? *p : -1;"),
};

START_TEST(locks_and_null_pointers_agree)
{
    uint64_t seed = _i;
    char source[500];
    snprintf(source, sizeof source,
             "kernel void k(global ulong *in, global ulong *out, uint u)"
             "{ int i = get_global_id(0); %s }",
             corners[_i]);
    expect_agreement(
        &(struct run){ source, "-w", { ITEMS, 1 }, { GROUP, 1 }, make_input(&seed), 5 });
}
END_TEST

static void check_operations(const char *name, const char *type, int live, uint64_t seed)
{
    char options[256];
    snprintf(options, sizeof options,
             "-w -cl-std=CL3.0 -I \"%s\" -DT=%s -DU=u%s -DLIVE=%d -DNAME=%s", SOURCE_DIRECTORY,
             type, type + (*type == 'u'), live, name);
    struct run run = { "#include \"operations.cl\"", options, { ITEMS, 1 }, { GROUP, 1 } };
    run.in = make_input(&seed);
    run.u = (uint32_t)test_random(&seed);
    run.slack = strcmp(name, "mathematics") == 0 ? 6 : 0;
    expect_agreement(&run);
}

static const char *const types[] = { "uchar", "short",  "uint", "long",
                                     "char",  "ushort", "int",  "ulong" };

START_TEST(integer_arithmetic_agrees)
{
    check_operations("integer_arithmetic", types[_i], 1, _i);
}
END_TEST

START_TEST(real_arithmetic_agrees)
{
    check_operations("real_arithmetic", types[_i], 1, _i);
}
END_TEST

START_TEST(mathematical_functions_agree)
{
    check_operations("mathematics", "int", 1, 0);
}
END_TEST

START_TEST(vectors_move_through_every_memory)
{
    check_operations("memory", types[_i], 1, _i);
}
END_TEST

START_TEST(neighbouring_accesses_keep_their_order)
{
    check_operations("neighbours", types[_i], 1, _i);
}
END_TEST

START_TEST(constants_hold_structs_and_pointers)
{
    check_operations("constants", types[_i], 1, _i);
}
END_TEST

START_TEST(atomics_agree)
{
    check_operations("atomics", "int", 1, 0);
}
END_TEST

/* These need eight lanes, and then spills. */
START_TEST(registers_run_out)
{
    check_operations("pressure", types[_i % 4], _i < 4 ? 150 : 40, _i);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gen-code");
    const char *seeds = getenv("TEGULA_TEST_SEEDS");
    tcase_add_loop_test(rig_case(suite, "random"), random_kernels_agree, 0,
                        seeds ? (int)strtol(seeds, nullptr, 10) : SEEDS);
    TCase *operations = rig_case(suite, "operations");
    tcase_add_loop_test(operations, integer_arithmetic_agrees, 0, COUNT(types));
    tcase_add_loop_test(operations, real_arithmetic_agrees, 0, 4);
    tcase_add_loop_test(operations, vectors_move_through_every_memory, 0, 4);
    tcase_add_loop_test(operations, constants_hold_structs_and_pointers, 2, 4);
    tcase_add_loop_test(operations, neighbouring_accesses_keep_their_order, 0, 4);
    tcase_add_test(operations, mathematical_functions_agree);
    tcase_add_test(operations, atomics_agree);
    tcase_add_loop_test(operations, locks_and_null_pointers_agree, 0, COUNT(corners));
    tcase_add_loop_test(operations, registers_run_out, 2, 7);
    return suite;
}
