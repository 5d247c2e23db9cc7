/* Options, logs, linking, binaries and what kernels say about themselves. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rig.h"

static const char store_x[] = "kernel void k(global int *out) { *out = X; }";

static int result_of(struct tg_module *module)
{
    int result = 0;
    rig_launch(module, (struct tg_ndrange){ 1, .global = { 1 } },
               &(union tg_launch_arg){ .buffer = &result });
    tg_module_release(module);
    return result;
}

static void expect_failure(const char *source, const char *options, cl_int error, const char *why)
{
    char *log = nullptr;
    struct tg_module *module = nullptr;
    ck_assert_int_eq(tg_build(&tg_cpu_language, source, options, &log, &module), error);
    ck_assert_ptr_null(module);
    rig_expect_text(log, why);
    free(log);
}

static const struct {
    const char *options;
    int result;
} good_options[] = {
    { "-DX", 1 },
    { "\t-D X=7\r\n", 7 },
    { "-D \"X=3 + 4\" -I \"no such\" -I@file", 7 },
    { "-DX=sizeof(\\\"$(a);`b`\\\")", 9 },
    { "-DX=__OPENCL_C_VERSION__", 120 },
    { "-DX=__OPENCL_C_VERSION__+__opencl_c_fp64 -cl-std=CL3.0", 301 },
    { "-DX=sizeof(1.0) -cl-single-precision-constant", 4 },
    { "-DX=__FAST_RELAXED_MATH__ -cl-fast-relaxed-math -cl-mad-enable -cl-no-signed-zeros -w -g "
      "-cl-denorms-are-zero -cl-opt-disable -cl-finite-math-only -cl-unsafe-math-optimizations "
      "-cl-fp32-correctly-rounded-divide-sqrt -cl-kernel-arg-info -cl-uniform-work-group-size "
      "-cl-no-subgroup-ifp -cl-strict-aliasing -Werror",
      1 },
};

START_TEST(options_take_effect)
{
    ck_assert_int_eq(result_of(rig_build(store_x, good_options[_i].options)),
                     good_options[_i].result);
}
END_TEST

static const char *const bad_options[][2] = {
    { "-O3", "'-O3'" },        { "-load x.so", "'-load'" },
    { "@file", "'@file'" },    { "-cl-std=CLC++", "'-cl-std=CLC++'" },
    { "-DX -I", "-I needs" },  { "-D\"X=1", "quotation" },
    { "-DX; true", "'true'" }, { "-create-library", "'-create-library'" },
};

START_TEST(other_options_are_refused)
{
    expect_failure(store_x, bad_options[_i][0], CL_INVALID_BUILD_OPTIONS, bad_options[_i][1]);
}
END_TEST

static const char *const bad_programs[][3] = {
    { "\nkernel void k() { oops; }", "", ":2:19: error: use of undeclared identifier 'oops'" },
    { "#warning careful", "-Werror", "careful" },
    { "", "-cl-std=CL2.0", "no OpenCL C 2.0" },
    { "int f(int); kernel void k(global int *p) { *p = f(1); }", "", "'f' is called but not" },
    { "extern constant int c; kernel void k(global int *p) { *p = c; }", "", "'c' is used but" },
    { "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }"
      "kernel void k(global int *p) { *p = f(*p); }",
      "", "'f' is recursive" },
    { "kernel void k() { __asm__(\"exit;\"); }", "", "assembly" },
    { "kernel void k(global int *p) { *p = __nvvm_read_ptx_sreg_tid_x(); }", "", "not defined" },
};

START_TEST(errors_reach_the_log)
{
    expect_failure(bad_programs[_i][0], bad_programs[_i][1], CL_BUILD_PROGRAM_FAILURE,
                   bad_programs[_i][2]);
}
END_TEST

START_TEST(a_kernel_that_doubles_at_each_call_is_refused)
{
    char source[4000] = "int f0(int x) { return x * x + 1; }", *end = strchr(source, 0);
    for (int i = 1; i <= 40; i++)
        end += sprintf(end, "int f%d(int x) { return f%d(f%d(x)); }", i, i - 1, i - 1);
    sprintf(end, "kernel void k(global int *p) { *p = f40(*p); }");
    expect_failure(source, nullptr, CL_BUILD_PROGRAM_FAILURE, "2^24 instructions");
}
END_TEST

static bool has_llvm(void)
{
    return dlopen(getenv("TEGULA_LLVM_MODULE"), RTLD_LAZY | RTLD_NOLOAD);
}

START_TEST(llvm_is_loaded_by_the_first_link)
{
    struct tg_module *object, *executable;
    char *log = nullptr;
    setenv("TEGULA_CACHE", "off", true);
    ck_assert(!tg_compile(&tg_cpu_language, &(struct tg_source){ store_x }, "-DX", &log, &object));
    ck_assert(!has_llvm());
    ck_assert(!tg_link(&object, 1, nullptr, &log, &executable));
    ck_assert(has_llvm());
    tg_module_release(executable);
    tg_module_release(object);
}
END_TEST

/* PoCL's, on Debian 12. */
#define OTHER_LLVM "libLLVM-15.so.1"

START_TEST(another_llvm_may_be_in_the_process)
{
    setenv("TEGULA_CACHE", "off", true);
    ck_assert(dlopen(OTHER_LLVM, RTLD_NOW | RTLD_GLOBAL));
    ck_assert_int_eq(result_of(rig_build(store_x, "-DX=clz(4)")), 29);
}
END_TEST

static struct tg_module *kept;

static void release_kept(void)
{
    tg_module_release(kept);
}

/* As a C++ program's static objects are, after LLVM's own destructors. */
START_TEST(a_module_may_be_released_at_exit)
{
    ck_assert_int_eq(atexit(release_kept), 0);
    kept = rig_build(store_x, "-DX=6");
    ck_assert_int_eq(result_of(tg_module_retain(kept)), 6);
}
END_TEST

/* Pointers in constants, an alignment beyond a page, and a copy long enough to call memcpy. */
START_TEST(machine_code_finds_its_data_and_helpers)
{
    const char *source =
        "constant int a[] __attribute__((aligned(65536))) = { 5, 6 }, b[] = { 7, 8 };"
        "constant int *constant tables[] = { a, b + 1 };"
        "typedef struct { int words[4096]; } block;"
        "kernel void k(global block *p) { p[1] = p[0]; global int *w = p->words;"
        "w[0] = *tables[w[0]]; w[1] = (ulong)tables[w[1]] % 65536; }";
    static int blocks[2][4096] = { { 1, 0, [4095] = 9 } };
    rig_run(source, nullptr, 1, 1, blocks);
    ck_assert(blocks[0][0] == 8 && blocks[0][1] == 0 && blocks[1][4095] == 9);
}
END_TEST

START_TEST(missing_tools_are_named)
{
    setenv("TEGULA_LLVM_MODULE", "/no/such/module.so", true);
    expect_failure(store_x, "-DX", CL_BUILD_PROGRAM_FAILURE, "/no/such/module.so");
    setenv("TEGULA_CLANG", "/no/such/clang", true);
    expect_failure(store_x, "-DX", CL_BUILD_PROGRAM_FAILURE, "cannot run clang (/no/such/clang)");
}
END_TEST

START_TEST(a_program_may_ignore_its_children)
{
    setenv("TEGULA_CACHE", "off", true);
    signal(SIGCHLD, SIG_IGN);
    ck_assert_int_eq(result_of(rig_build(store_x, "-DX=5")), 5);
    expect_failure(store_x, nullptr, CL_BUILD_PROGRAM_FAILURE, "'X'");
}
END_TEST

START_TEST(sources_from_other_systems_and_drivers_build)
{
    const char *source = "\xef\xbb\xbf#define X 1 + \\\r\n 2\r\n"
                         "#if defined __NVPTX__ || defined __PTX__ || defined cl_khr_fp16\r\n"
                         "#error\r\n#endif\r\n"
                         "inline int f(void) { return X; }\r\n"
                         "kernel void k(global int *out) { *out = f(); }";
    ck_assert_int_eq(result_of(rig_build(source, nullptr)), 3);
}
END_TEST

static struct tg_module *compile(struct tg_source source)
{
    char *log = nullptr;
    struct tg_module *object;
    ck_assert_msg(!tg_compile(&tg_cpu_language, &source, nullptr, &log, &object), "%s", log);
    ck_assert_int_eq(tg_module_type(object), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    free(log);
    return object;
}

static struct tg_module *reload(struct tg_module *module)
{
    size_t size_B;
    const void *binary = tg_module_binary(module, &size_B);
    struct tg_module *loaded;
    ck_assert_int_eq(tg_module_load(binary, size_B, &loaded), CL_SUCCESS);
    ck_assert_int_eq(tg_module_type(loaded), tg_module_type(module));
    tg_module_release(module);
    return loaded;
}

START_TEST(objects_and_libraries_link_through_binaries)
{
    const struct tg_header headers[] = {
        { "a/one.h", "#include \"two.h\"\nint f(void);" },
        { "a/two.h", "#define X 40" },
        { "a/two.h", "#error" },
    };
    struct tg_module *helper = compile((struct tg_source){ "int f(void) { return 2; }" });
    struct tg_module *inputs[2], *linked = nullptr, *rebuilt;
    inputs[0] = reload(compile((struct tg_source){
        "#include <a/one.h>\nkernel void k(global int *p) { *p = X + f(); }", headers, 3 }));
    char *log = nullptr;
    ck_assert_int_eq(tg_link(&helper, 1, "-create-library", &log, &inputs[1]), CL_SUCCESS);
    inputs[1] = reload(inputs[1]);
    ck_assert_int_eq(tg_module_type(inputs[1]), CL_PROGRAM_BINARY_TYPE_LIBRARY);

    ck_assert_int_eq(tg_link(inputs, 2, "-DX", &log, &linked), CL_INVALID_LINKER_OPTIONS);
    ck_assert_int_eq(tg_link(inputs, 1, nullptr, &log, &linked), CL_LINK_PROGRAM_FAILURE);
    ck_assert_int_eq(
        tg_link((struct tg_module *[]){ helper, inputs[1] }, 2, nullptr, &log, &linked),
        CL_LINK_PROGRAM_FAILURE);
    rig_expect_text(log, "multiply defined");
    ck_assert_int_eq(tg_link(inputs, 2, "-cl-fast-relaxed-math", &log, &linked), CL_SUCCESS);
    linked = reload(linked);
    ck_assert_int_eq(tg_build_binary(linked, nullptr, &log, &rebuilt), CL_SUCCESS);
    ck_assert_int_eq(result_of(rebuilt), 42);

    tg_module_release(linked);
    tg_module_release(inputs[1]);
    tg_module_release(inputs[0]);
    tg_module_release(helper);
    free(log);
}
END_TEST

START_TEST(any_damage_to_a_binary_is_noticed)
{
    struct tg_module *module = rig_build(store_x, "-DX"), *loaded = nullptr;
    size_t size_B;
    const void *original = tg_module_binary(module, &size_B);
    uint8_t *binary = test_duplicate(original, size_B);
    for (size_t i = 0; i < size_B; i++) {
        ck_assert_int_eq(tg_module_load(binary, i, &loaded), CL_INVALID_BINARY);
        binary[i] ^= 1 << i % 8;
        ck_assert_int_eq(tg_module_load(binary, size_B, &loaded), CL_INVALID_BINARY);
        binary[i] ^= 1 << i % 8;
    }
    ck_assert_ptr_null(loaded);
    free(binary);
    tg_module_release(module);
}
END_TEST

START_TEST(kernels_describe_themselves)
{
    struct tg_module *module = rig_build(
        "typedef struct { char c; double d; } pair; typedef sampler_t how;"
        "kernel void bare() {}"
        "__attribute__((reqd_work_group_size(2, 3, 4), vec_type_hint(uint4)))"
        "kernel void k(const global float *restrict in, local int *tile, pair p, float3 v,"
        "              write_only image2d_array_depth_t image, how sampler)"
        "{ local short own[50]; own[*tile] = 1; tile[1] = own[tile[2]]; }",
        nullptr);
    const struct tg_kernel_info *bare = rig_kernel(module, "bare"), *k = rig_kernel(module, "k");
    ck_assert_str_eq(bare->attributes, "");
    ck_assert_uint_eq(bare->local_B + bare->arg_count + bare->required_size[0], 0);
    ck_assert_str_eq(k->attributes, "reqd_work_group_size(2,3,4) vec_type_hint(uint4)");
    ck_assert_uint_eq(k->required_size[2], 4);
    ck_assert_uint_eq(k->local_B, 100);

    const enum tg_arg_kind kinds[] = { TG_ARG_BUFFER, TG_ARG_LOCAL, TG_ARG_VALUE,
                                       TG_ARG_VALUE,  TG_ARG_IMAGE, TG_ARG_SAMPLER };
    ck_assert_uint_eq(k->arg_count, COUNT(kinds));
    for (size_t i = 0; i < COUNT(kinds); i++)
        ck_assert_int_eq(k->args[i].kind, kinds[i]);
    ck_assert_str_eq(k->args[0].name, "in");
    ck_assert_str_eq(k->args[0].type_name, "float*");
    ck_assert_uint_eq(k->args[0].qualifiers,
                      CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    ck_assert_uint_eq(k->args[2].size_B, 16);
    ck_assert_uint_eq(k->args[3].size_B, 16);
    ck_assert_uint_eq(k->args[4].image_type, CL_MEM_OBJECT_IMAGE2D_ARRAY);
    ck_assert_uint_eq(k->args[4].access, CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
    ck_assert(k->args[4].is_depth);
    tg_module_release(module);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compiler-build");
    TCase *all = test_case(suite, "build");
    tcase_add_loop_test(all, options_take_effect, 0, COUNT(good_options));
    tcase_add_loop_test(all, other_options_are_refused, 0, COUNT(bad_options));
    tcase_add_loop_test(all, errors_reach_the_log, 0, COUNT(bad_programs));
    tcase_add_test(all, a_kernel_that_doubles_at_each_call_is_refused);
    tcase_add_test(all, llvm_is_loaded_by_the_first_link);
    if (dlopen(OTHER_LLVM, RTLD_LAZY))
        tcase_add_test(all, another_llvm_may_be_in_the_process);
    else
        test_skip("another LLVM in the process", "LLVM 15 is not installed");
    tcase_add_test(all, a_module_may_be_released_at_exit);
    tcase_add_test(all, machine_code_finds_its_data_and_helpers);
    tcase_add_test(all, missing_tools_are_named);
    tcase_add_test(all, a_program_may_ignore_its_children);
    tcase_add_test(all, sources_from_other_systems_and_drivers_build);
    tcase_add_test(all, objects_and_libraries_link_through_binaries);
    tcase_add_test(all, any_damage_to_a_binary_is_noticed);
    tcase_add_test(all, kernels_describe_themselves);
    return suite;
}
