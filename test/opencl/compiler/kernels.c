/* Running kernels: ranges, arguments, local memory, barriers and printf. */
#include <fenv.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rig.h"

START_TEST(every_item_runs_once_and_knows_its_place)
{
    struct tg_module *module =
        rig_build("kernel void k(global uint4 *out) {"
                  "    global uint *mine = (global uint *)&out[get_global_linear_id()];"
                  "    for (uint d = 0; d < 3; d++) mine[d] += get_global_id(d);"
                  "    mine[3] += get_work_dim() + get_local_size(3) + get_group_id(9); }",
                  "-cl-std=CL3.0");
    for (uint64_t seed = 0; seed < 50; seed++) {
        uint64_t state = seed;
        struct tg_ndrange range = { test_between(&state, 1, 3), .global = { 1, 1, 1 } };
        for (uint32_t d = 0; d < range.dimensions; d++) {
            size_t local = test_between(&state, 1, 7);
            range.offset[d] = test_between(&state, 0, 100);
            range.global[d] = local * test_between(&state, 1, 5);
            range.local[d] = seed % 2 ? local : 0;
        }
        size_t items = range.global[0] * range.global[1] * range.global[2];
        uint32_t (*out)[4] = calloc(items, sizeof *out);
        rig_launch(module, range, &(union tg_launch_arg){ .buffer = out });
        for (size_t i = 0; i < items; i++) {
            uint32_t want[4] = { [3] = range.dimensions + 1 };
            for (size_t d = 0, rest = i; d < 3; rest /= range.global[d++])
                want[d] = range.offset[d] + rest % range.global[d];
            if (memcmp(out[i], want, sizeof want) != 0)
                ck_abort_msg("seed %d, item %zu", (int)seed, i);
        }
        free(out);
    }
    tg_module_release(module);
}
END_TEST

START_TEST(arguments_arrive_and_structs_are_private)
{
    struct tg_module *module = rig_build(
        "typedef struct { char c; long a[3]; } record;"
        "kernel void k(global long *out, record r, char c, short3 v, local int *a, local int *b,"
        "              global int *none) {"
        "    local int own[3]; int i = get_local_id(0);"
        "    r.a[i] += 1000; a[i] = 10; b[i] = 20; own[i] = 40;"
        "    barrier(CLK_LOCAL_MEM_FENCE);"
        "    out[i] = r.a[0] + r.a[1] + r.a[2] + r.c + c + v.z + a[2 - i] + b[0] + own[1] + !none; "
        "}",
        nullptr);
    const struct {
        char c;
        int64_t a[3];
    } record = { 1, { 2, 3, 4 } };
    int64_t out[3] = {};
    rig_launch(module, (struct tg_ndrange){ 1, .global = { 3 }, .local = { 3 } },
               (union tg_launch_arg[]){ { .buffer = out },
                                        { .value = &record },
                                        { .value = &(int8_t){ -5 } },
                                        { .value = (int16_t[4]){ 0, 0, 200 } },
                                        { .local_B = 12 },
                                        { .local_B = 12 },
                                        { .buffer = nullptr } });
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(out[i], 1276);
    tg_module_release(module);
}
END_TEST

/* Each stores the sum of its group's numbers in every item's place. */
static const char *const reductions[] = {
    /* in a loop, in a callee, through restrict */
    "void step(local int *restrict t, int i, int n) {"
    "    int other = t[i ^ n]; barrier(CLK_LOCAL_MEM_FENCE);"
    "    t[i] += other; barrier(CLK_LOCAL_MEM_FENCE); }"
    "kernel void k(global int *p) { local int t[64]; int i = get_local_id(0);"
    "    t[i] = p[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE);"
    "    for (int n = 1; n < get_local_size(0); n *= 2) step(t, i, n);"
    "    p[get_global_id(0)] = t[i]; }",
    /* in a kernel that a kernel calls, with atomics */
    "kernel void inner(global int *p, local int *sum) {"
    "    atomic_add(sum, p[get_global_id(0)]); barrier(CLK_LOCAL_MEM_FENCE);"
    "    p[get_global_id(0)] = *sum; }"
    "kernel void k(global int *p) { local int sum[2]; sum[1] = 0;"
    "    barrier(CLK_LOCAL_MEM_FENCE); inner(p, &sum[1]); }",
    /* with asynchronous copies, and a private array that outlives barriers */
    "kernel void k(global int *p) { local int t[64]; int mine[64], sum = 0;"
    "    event_t e = async_work_group_copy(t, p + 64 * get_group_id(0), 64, 0);"
    "    wait_group_events(1, &e);"
    "    for (int n = 0; n < 64; n++) mine[(n + get_local_id(0)) % 64] = t[n];"
    "    for (int n = 0; n < 64; n++) { barrier(CLK_LOCAL_MEM_FENCE); sum += mine[n]; }"
    "    p[get_global_id(0)] = sum; }",
    /* with flags that are not constant */
    "kernel void k(global int *p) { local int t[64]; int sum = 0;"
    "    global int *mine = p + get_global_id(0); t[get_local_id(0)] = *mine;"
    "    barrier(get_work_dim());"
    "    for (int n = 0; n < 64; n++) sum += t[n];"
    "    *mine = sum; }",
    /* with items that leave before the others' barrier, which is wrong but common */
    "kernel void k(global int *p) { local int t[64]; int i = get_local_id(0), sum = 0;"
    "    t[i] = p[get_global_id(0)];"
    "    if (i) return;"
    "    barrier(CLK_LOCAL_MEM_FENCE);"
    "    for (int n = 0; n < 64; n++) sum += t[n];"
    "    for (int n = 0; n < 64; n++) p[get_global_id(0) + n] = sum; }",
};

START_TEST(barriers_order_a_group)
{
    int data[64 * 40], sums[40] = {};
    uint64_t state = _i;
    for (size_t i = 0; i < COUNT(data); i++)
        sums[i / 64] += data[i] = (int)test_between(&state, 0, 9999);
    rig_run(reductions[_i], nullptr, COUNT(data), 64, data);
    for (size_t i = 0; i < COUNT(data); i++)
        if (data[i] != sums[i / 64])
            ck_abort_msg("item %zu has %d, not %d", i, data[i], sums[i / 64]);
}
END_TEST

START_TEST(private_arrays_may_exceed_any_stack)
{
    int data[4] = { 5, 6, 7, 8 };
    rig_run("kernel void k(global int *p) { int big[1 << 23], i = get_global_id(0);"
            "    for (int n = 0; n < 1 << 23; n += 1024) big[n] = n + i;"
            "    p[i] = big[p[i] << 19]; }",
            nullptr, 4, 2, data);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(data[i], ((5 + i) << 19) + i);
}
END_TEST

START_TEST(division_never_traps)
{
    alignas(16) int data[8] = { 0, -1, INT_MIN, 7 };
    rig_run("kernel void k(global int *p) { int4 v = vload4(0, p); int zero = 0;"
            "    p[4] = 5 / p[0] + 5u % p[0] + p[2] / p[1] + p[2] % p[1] + p[3] / zero + 1L / p[0];"
            "    int4 q = (int4)(1, INT_MIN, INT_MIN, -22) / v; p[5] = q.x + q.y;"
            "    p[6] = q.z; p[7] = q.w; }",
            nullptr, 1, 0, data);
    ck_assert_int_eq(data[6], 1);
    ck_assert_int_eq(data[7], -3);
}
END_TEST

START_TEST(the_callers_rounding_mode_is_neither_used_nor_lost)
{
    float data[2] = { 1, 0x1p-30F };
    struct tg_module *module =
        rig_build("kernel void k(global float *p) { p[0] += p[1]; }", nullptr);
    fesetround(FE_UPWARD);
    rig_launch(module, (struct tg_ndrange){ 1, .global = { 1 } },
               &(union tg_launch_arg){ .buffer = data });
    ck_assert_int_eq(fegetround(), FE_UPWARD);
    ck_assert(data[0] == 1);
    tg_module_release(module);
}
END_TEST

START_TEST(printf_formats_scalars_and_vectors)
{
    FILE *captured = tmpfile();
    int results[4], out = dup(STDOUT_FILENO);
    fflush(stdout);
    dup2(fileno(captured), STDOUT_FILENO);
    rig_run("kernel void k(global int *p) {"
            "    p[0] = printf(\"%-4d|%u %lx %hhd %c %s %.2f %%\\n\", -1, -1, -1L, 255, 'c', "
            "\"s\", .5f);"
            "    p[1] = printf(\"%#v3hhx %.1v2hlf\\n\", (uchar3)(1, 2, 255), (float2)(1, 2));"
            "    p[2] = printf(\"%s\", 1); p[3] = printf(\"%d %n\", 1, p); }",
            nullptr, 1, 0, results);
    dup2(out, STDOUT_FILENO);
    char text[200] = "";
    ck_assert_int_gt(pread(fileno(captured), text, sizeof text - 1, 0), 0);
    ck_assert_str_eq(text,
                     "-1  |4294967295 ffffffffffffffff -1 c s 0.50 %\n0x1,0x2,0xff 1.0,2.0\n");
    test_same_bytes(results, (int[]){ 0, 0, -1, -1 }, sizeof results, "results");
    fclose(captured);
}
END_TEST

struct shared {
    struct tg_engine *engine;
    struct tg_module *module;
    int count;
};

static void *count_up(void *argument)
{
    struct shared *shared = argument;
    tg_module_release(rig_build("kernel void k(global float *p) { *p = sin(*p); }", nullptr));
    for (int i = 0; i < 50; i++)
        ck_assert(!tg_launch(shared->engine, shared->module, rig_kernel(shared->module, "k"),
                             &(struct tg_ndrange){ 1, .global = { 1000 } },
                             &(union tg_launch_arg){ .buffer = &shared->count },
                             &(char *){ nullptr }));
    return nullptr;
}

START_TEST(threads_build_and_launch_at_once)
{
    struct shared shared = {
        nullptr,
        rig_build(
            "kernel void k(global atomic_int *p) {"
            "  atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_work_group); }",
            "-cl-std=CL3.0"),
    };
    ck_assert_int_eq(tg_host_engine_create(nullptr, &shared.engine), TG_OK);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_create(&threads[i], nullptr, count_up, &shared);
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], nullptr);
    ck_assert_int_eq(shared.count, 4 * 50 * 1000);
    tg_module_release(shared.module);
    tg_engine_destroy(shared.engine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compiler-kernels");
    TCase *all = test_case(suite, "kernels");
    tcase_add_test(all, every_item_runs_once_and_knows_its_place);
    tcase_add_test(all, arguments_arrive_and_structs_are_private);
    tcase_add_loop_test(all, barriers_order_a_group, 0, COUNT(reductions));
    tcase_add_test(all, private_arrays_may_exceed_any_stack);
    tcase_add_test(all, division_never_traps);
    tcase_add_test(all, the_callers_rounding_mode_is_neither_used_nor_lost);
    tcase_add_test(all, printf_formats_scalars_and_vectors);
    tcase_add_test(all, threads_build_and_launch_at_once);
    return suite;
}
