/* Widened kernels give the results that one lane gives. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random_kernel.h"
#include "rig.h"

enum {
    SEEDS = 24,
    IMAGE_WIDTH = 75,
    IMAGE_HEIGHT = 37,
};

static const char *const widened[] = { "", "no-avx512" };

/* A module keeps the code that it has, so each way takes its own copy. */
static void launch_as(const char *cpu, const char *source, struct tg_ndrange range,
                      const union tg_launch_arg *args)
{
    ck_assert_int_eq(setenv("TEGULA_CPU", cpu, true), 0);
    struct tg_module *module = rig_build(source, "-w");
    rig_launch(module, range, args);
    tg_module_release(module);
}

START_TEST(random_kernels_agree)
{
    uint64_t seed = _i;
    char *source = random_kernel(seed);
    struct tg_ndrange range = { 2, .local = { test_between(&seed, 3, 42),
                                              test_between(&seed, 1, 3) } };
    range.global[0] = range.local[0] * test_between(&seed, 1, 4);
    range.global[1] = range.local[1] * 2;
    size_t in_B = RANDOM_INPUT_WORDS * sizeof(uint32_t);
    size_t out_B = range.global[0] * range.global[1] * RANDOM_ITEM_WORDS * sizeof(uint32_t);
    uint32_t u = (uint32_t)test_random(&seed);
    uint8_t *in = test_guarded_alloc(in_B, true);
    uint8_t *want = test_guarded_alloc(out_B, true), *got = test_guarded_alloc(out_B, true);
    test_scramble(&seed, in, in_B);

    union tg_launch_arg args[] = { { .buffer = in }, { .buffer = want }, { .value = &u } };
    launch_as("one-lane", source, range, args);
    args[1].buffer = got;
    launch_as(widened[_i % 3 == 0], source, range, args);
    test_same_bytes(got, want, out_B, "the results");
    test_guarded_free(got, out_B);
    test_guarded_free(want, out_B);
    test_guarded_free(in, in_B);
    free(source);
}
END_TEST

static const struct {
    enum tg_format format;
    cl_image_format opencl;
} formats[] = {
    { TG_FORMAT_R8_UINT, { CL_R, CL_UNSIGNED_INT8 } },
    { TG_FORMAT_R8G8_UINT, { CL_RG, CL_UNSIGNED_INT8 } },
    { TG_FORMAT_R8G8B8A8_UINT, { CL_RGBA, CL_UNSIGNED_INT8 } },
    { TG_FORMAT_R16G16B16A16_UINT, { CL_RGBA, CL_UNSIGNED_INT16 } },
    { TG_FORMAT_R32G32B32A32_UINT, { CL_RGBA, CL_UNSIGNED_INT32 } },
};

static const enum tg_tiling tilings[] = { TG_TILING_LINEAR, TG_TILING_X, TG_TILING_Y, TG_TILING_4 };

/* Rows at every alignment and over both edges, rows that repeat elements, and no rows at all. */
static const char rows[] =
    "constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE, border = CLK_ADDRESS_CLAMP;"
    "kernel void k(read_only image2d_t in, write_only image2d_t out) {"
    "  int x = get_global_id(0), y = get_global_id(1);"
    "  uint4 sum = read_imageui(in, edge, (int2)(x + y - 20, y - 1));"
    "  sum ^= read_imageui(in, border, (int2)(x - y + 9, y + 2));"
    "  sum ^= read_imageui(in, edge, (float2)(x * 0.37f + y, y));"
    "  sum ^= read_imageui(in, border, (int2)(2 * x - y, y));"
    "  if (x % 29 != 28) sum ^= read_imageui(in, edge, (int2)(y, x));"
    "  if (y % 4 || x % 7) write_imageui(out, (int2)(x + y % 3 * 4 - y / 30, y), sum); }";

START_TEST(rows_of_images_agree)
{
    uint64_t seed = _i;
    struct tg_surface surface;
    ck_assert_int_eq(
        tg_surface_init(&surface,
                        &(struct tg_surface_desc){ .format = formats[_i % COUNT(formats)].format,
                                                   .tiling = tilings[_i % COUNT(tilings)],
                                                   .width_px = IMAGE_WIDTH,
                                                   .height_px = IMAGE_HEIGHT }),
        TG_OK);
    uint8_t *memory[3];
    union tg_launch_arg images[3];
    for (size_t i = 0; i < COUNT(memory); i++) {
        memory[i] = test_guarded_alloc(surface.size_B, _i % 2);
        images[i].image = (struct tg_launch_image){
            { &surface, tg_host_memory(memory[i], surface.size_B) },
            CL_MEM_OBJECT_IMAGE2D,
            formats[_i % COUNT(formats)].opencl,
        };
    }
    test_scramble(&seed, memory[0], surface.size_B);
    struct tg_ndrange range = { 2, .global = { IMAGE_WIDTH + 3, IMAGE_HEIGHT + 1 } };
    launch_as("one-lane", rows, range, images);
    for (size_t i = 0; i < COUNT(widened); i++) {
        memset(memory[2], 0, surface.size_B);
        launch_as(widened[i], rows, range, (union tg_launch_arg[]){ images[0], images[2] });
        test_same_bytes(memory[2], memory[1], surface.size_B, "the image");
    }
    for (size_t i = 0; i < COUNT(memory); i++)
        test_guarded_free(memory[i], surface.size_B);
}
END_TEST

static const char *const locks[] = {
    "while (atomic_cmpxchg(p, 0, 1)); p[1]++; atomic_xchg(p, 0);",
    "while (atomic_or(p, 1)); atomic_inc(p + 1); atomic_and(p, ~1);",
    "int turn = atomic_inc(p); while (atomic_max(p + 1, 0) != turn); atomic_inc(p + 1);",
    "if (get_global_id(0)) while (!atomic_or(p, 0)); else atomic_inc(p); atomic_inc(p + 1);",
};

START_TEST(a_wait_for_another_item_ends)
{
    int32_t words[2] = {};
    char source[300];
    snprintf(source, sizeof source, "kernel void k(global int *p) { %s }", locks[_i]);
    rig_run(source, "-w", 100, 0, words);
    ck_assert_int_eq(words[1], 100);
}
END_TEST

/* Each gives 1000 i + i % 8 for item i, from a struct whose words count up from 0. */
static const char *const struct_uses[] = {
    "out[i] = 1000 * i + s.w[i % 8];",
    "int t[8]; for (int j = 0; j < n; j++) t[j] = 1000 * i + s.w[j]; out[i] = t[i % 8];",
    "s.w[n] = 1000 * i; int t[8]; for (int j = 0; j < n; j++) t[j] = j; out[i] = s.w[8] + t[i%n];",
    "s.w[i % 8] += 1000 * i; out[i] = s.w[i % n];",
};

START_TEST(a_struct_argument_leaves_each_lane_its_own_arrays)
{
    int32_t out[50], words[40];
    for (int i = 0; i < (int)COUNT(words); i++)
        words[i] = i;
    char source[400];
    snprintf(source, sizeof source,
             "typedef struct { int w[40]; } S;"
             "kernel void k(global int *out, S s, int n) { int i = get_global_id(0); %s }",
             struct_uses[_i]);
    struct tg_module *module = rig_build(source, nullptr);
    rig_launch(module, (struct tg_ndrange){ 1, .global = { COUNT(out) } },
               (union tg_launch_arg[]){ { .buffer = out }, { words }, { &(int32_t){ 8 } } });
    for (int i = 0; i < (int)COUNT(out); i++)
        ck_assert_int_eq(out[i], 1000 * i + i % 8);
    tg_module_release(module);
}
END_TEST

static const char sorts[] =
    "kernel void k(global uint *p) { uint i = get_global_id(0), x = i * 2654435761u; T v[N];"
    "  for (int j = 0; j < N; j++) v[j] = (T)((x = x * 69069 + 1) >> 25);"
    "  for (int j = 1; j < N; j++) { T t = v[j]; int at = j;"
    "    for (; at && KEY(v[at - 1]) > KEY(t); at--) v[at] = v[at - 1];"
    "    v[at] = t; }"
    "  T *walk = i & 1 ? v + 1 : v + i % 3;"
    "  for (int j = 0; j < i % 3; j++) *walk++ += (T)(j + 1);"
    "  if (i % 5) v[i % N] = *walk;"
    "  for (int j = 0; j < N; j++) p[i] = p[i] * 31 + (uint)KEY(v[j]); }";
static const struct {
    const char *type, *key;
    int length;
} arrays[] = {
    { "float", "", 9 },    { "uchar", "", 25 }, { "long", "", 5 },
    { "short4", ".z", 7 }, { "int3", ".y", 6 }, { "int", "", 40 },
};

START_TEST(lanes_sort_their_own_arrays)
{
    uint32_t want[75] = {}, got[COUNT(want)] = {};
    struct tg_ndrange range = { 1, .global = { COUNT(want) } };
    char source[sizeof sorts + 100];
    snprintf(source, sizeof source, "#define T %s\n#define KEY(a) (a)%s\n#define N %d\n%s",
             arrays[_i].type, arrays[_i].key, arrays[_i].length, sorts);
    launch_as("one-lane", source, range, &(union tg_launch_arg){ .buffer = want });
    launch_as(widened[_i % 2], source, range, &(union tg_launch_arg){ .buffer = got });
    test_same_bytes(got, want, sizeof want, "the results");
}
END_TEST

START_TEST(lanes_may_ask_about_different_dimensions)
{
    int32_t out[40];
    rig_run("kernel void k(global int *out) { uint i = get_global_id(0), d = i % 5;"
            "  out[i] = get_global_size(d) + 100 * get_num_groups(d) + 1000 * get_global_id(d) +"
            "           100000 * (i & 1 ? get_local_id(0) : get_local_id(1)); }",
            nullptr, COUNT(out), 20, out);
    for (int i = 0; i < (int)COUNT(out); i++)
        ck_assert_int_eq(out[i], (i % 5 ? 101 : 240 + 1000 * i) + 100000 * (i & 1) * (i % 20));
}
END_TEST

/* Only the first can wait for the launch's end. It has more bins than a thread keeps. */
static const char *const additions[] = {
    "atomic_inc(p + i * 7 % 3000); atomic_add(p + 3000, 2);",
    "if (i < 3000) { atomic_add(p + i, 1); p[i] *= 3; } atomic_add(p + 3000, 2);",
    "if (i < 3000) { atomic_add(p + i, 2); atomic_xor(p + i, 1); } atomic_add(p + 3000, 2);",
    ("if (i < 3000) for (int n = 0; n < 3 && !(p[i] & 4); n++) atomic_inc(p + i);"
     "else atomic_add(p + 3000, 3);"),
};

START_TEST(no_addition_is_lost_or_late)
{
    static uint32_t bins[3001];
    memset(bins, 0, sizeof bins);
    char source[300];
    snprintf(source, sizeof source,
             "kernel void k(global uint *p) { uint i = get_global_id(0); %s }", additions[_i]);
    rig_run(source, "-w", 9000, 0, bins);
    for (size_t i = 0; i < COUNT(bins); i++)
        ck_assert_uint_eq(bins[i], i < 3000 ? 3 : 18000);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compiler-widening");
    TCase *all = test_case(suite, "widening");
    const char *seeds = getenv("TEGULA_TEST_SEEDS");
    tcase_add_loop_test(all, random_kernels_agree, 0,
                        seeds ? (int)strtol(seeds, nullptr, 10) : SEEDS);
    TCase *others = test_case(suite, "rows");
    tcase_add_loop_test(others, rows_of_images_agree, 0, COUNT(formats) * COUNT(tilings));
    tcase_add_loop_test(others, a_wait_for_another_item_ends, 0, COUNT(locks));
    tcase_add_loop_test(others, a_struct_argument_leaves_each_lane_its_own_arrays, 0,
                        COUNT(struct_uses));
    tcase_add_loop_test(others, lanes_sort_their_own_arrays, 0, COUNT(arrays));
    tcase_add_test(others, lanes_may_ask_about_different_dimensions);
    tcase_add_loop_test(others, no_addition_is_lost_or_late, 0, COUNT(additions));
    return suite;
}
