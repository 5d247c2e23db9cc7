/* tegula-cc: its binaries, its listings and its errors. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "opencl/rig.h"
#include "tools/command.h"

static void save_text(const char *path, const char *text)
{
    save(path, (struct blob){ (char *)text, strlen(text) });
}

static struct outcome compile(const char *arguments)
{
    return run_with((struct setting){ TEGULA_CC }, arguments);
}

static cl_int load_binary(cl_context context, cl_device_id device, const char *path,
                          cl_program *program)
{
    struct blob binary = load(path);
    cl_int error;
    *program = clCreateProgramWithBinary(context, 1, &device, &binary.size_B,
                                         (const unsigned char **)&binary.data, nullptr, &error);
    return error ? error : clBuildProgram(*program, 0, nullptr, nullptr, nullptr, nullptr);
}

static void run_binary(const char *path, cl_mem in, cl_mem out)
{
    cl_program program;
    ASSERT_CL(load_binary(rig.context, rig.device, path, &program));
    cl_kernel kernel = rig_kernel(program, "k");
    RIG_ARG(kernel, 2, cl_uint, 7);
    rig_run(kernel, (cl_mem[]){ in, out }, 2, (size_t[3]){ 4 });
    ASSERT_CL(clReleaseProgram(program));
}

static const char scale[] = "\xef\xbb\xbf#include \"term.h\"\r\n"
                            "kernel void k(global int *in, global int *out, uint u)\r\n"
                            "{ out[get_global_id(0)] = in[get_global_id(0)] * u + TERM + MORE; }";

START_TEST(a_binary_runs)
{
    ck_assert_int_eq(mkdir("source", 0700), 0);
    save_text("source/term.h", "#define TERM 100\n");
    save_text("source/scale.cl", scale);
    struct outcome outcome = compile("source/scale.cl -D MORE=sizeof(\"ab\") -- -cl-std=CL3.0");
    ck_assert_msg(!outcome.status && !*outcome.err && !outcome.out.size_B, "%s", outcome.err);

    rig_open(nullptr);
    int32_t values[4] = { 0, 1, -2, 3 };
    cl_mem buffer = rig_buffer(sizeof values, values);
    setenv("TEGULA_CLANG", "/nonexistent", true);
    run_binary("scale.bin", buffer, buffer);
    rig_read(buffer, values, sizeof values);
    test_same_bytes(values, (int32_t[]){ 103, 110, 89, 124 }, sizeof values, "values");
    rig_close();
    ck_assert(!remove("source/term.h") && !remove("source/scale.cl") && !remove("source"));
}
END_TEST

START_TEST(a_binary_suits_only_its_own_device)
{
    save_text("k.cl", "kernel void k(global int *p) { *p = 1; }");
    ck_assert_int_eq(compile("k.cl").status, 0);
    cl_device_id cpu;
    cl_program program = nullptr;
    cl_context context =
        clCreateContextFromType(nullptr, CL_DEVICE_TYPE_CPU, nullptr, nullptr, nullptr);
    ASSERT_CL(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &cpu, nullptr));
    ck_assert_int_eq(load_binary(context, cpu, "k.bin", &program), CL_INVALID_BINARY);
    ck_assert_ptr_null(program);
    ASSERT_CL(clReleaseContext(context));
}
END_TEST

/* The simulator keeps the code that it runs. */
static bool has_run(struct blob code)
{
    const char *kept = getenv("TEGULA_SIM_KERNELS");
    DIR *directory = opendir(kept ? kept : "");
    ck_assert_ptr_nonnull(directory);
    bool is_found = false;
    for (struct dirent *entry; !is_found && (entry = readdir(directory));) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", kept, entry->d_name);
        struct blob ran = strstr(entry->d_name, ".bin") ? load(path) : (struct blob){};
        is_found =
            ran.data && ran.size_B == code.size_B && !memcmp(ran.data, code.data, code.size_B);
    }
    closedir(directory);
    return is_found;
}

START_TEST(a_listing_assembles_to_the_code_that_runs)
{
    static const char *const names[] = { "real_arithmetic", "atomics", "pressure", "neighbours" };
    char source[PATH_MAX];
    snprintf(source, sizeof source, "#define NAME %s\n#include \"%s/operations.cl\"\n", names[_i],
             SOURCE_DIRECTORY);
    save_text("k.cl", source);
    ck_assert_int_eq(
        compile("k.cl -DT=long -DU=ulong -DLIVE=60 -o k.bin -- -w -cl-std=CL3.0").status, 0);
    ck_assert_int_eq(
        compile("-S k.cl -DT=long -DU=ulong -DLIVE=60 -o k.s -- -w -cl-std=CL3.0").status, 0);
    assert_contains(load("k.s").data, _i == 2 ? "// k: SIMD8" : "// k: SIMD16");
    struct outcome outcome =
        run_with((struct setting){ IGA }, "-p 9 -a -Wall -Xforce-no-compact k.s -o k.code");
    ck_assert_msg(!outcome.status && !*outcome.err, "%.500s", outcome.err);

    rig_open(nullptr);
    const size_t size_B = 1 << 17; /* neighbours writes from 64 KiB on */
    run_binary("k.bin", rig_buffer(size_B, rig_alloc(size_B)),
               rig_buffer(size_B, rig_alloc(size_B)));
    rig_close();
    ck_assert(has_run(load("k.code")));
}
END_TEST

static const struct {
    const char *source, *arguments;
    int status;
    const char *words;
} refusals[] = {
    { "", "", 2, "usage: tegula-cc" },
    { "", "k.cl k.cl", 2, "usage: tegula-cc" },
    { "", "k.cl --fast", 2, "--fast" },
    { "", "k.cl", 1, "k.cl is empty" },
    { "", "missing.cl", 1, "missing.cl: No such file" },
    { "\n\nkernel void k() { x; }", "k.cl", 1, "k.cl:3:19: error" },
    { "kernel void k() {}", "k.cl -- -fast", 1, "-fast" },
    { "kernel void k() {}", "k.cl -o missing/k", 1, "missing/k" },
    { "kernel void k() {}", "k.cl -o ./k.cl", 1, "./k.cl is the source" },
    { "kernel void k(global double *p) {}", "k.cl", 1, "cl_khr_fp64" },
    { "kernel void k(global long *p) { *p = (__int128)p[1] * p[2] >> 64; }", "k.cl", 1,
      "'k' has an integer of 128 bits" },
    { "kernel void k(global float *p) { *p = __builtin_elementwise_sin(*p); }", "-S k.cl", 1,
      "'k' has a call of llvm.sin" },
    { "kernel void k(global long *p) { __sync_fetch_and_add(p, 1); }", "k.cl", 1,
      "'k' has an atomic operation" },
    { "kernel void k(global int *p) { int a[70000]; a[p[0]] = 1; p[1] = a[p[2]]; }", "k.cl", 1,
      "'k' has more than 256 KiB of private memory" },
    { "struct s { int a[999]; }; kernel void k(global int *p, struct s s) { *p = s.a[*p]; }",
      "k.cl", 1, "'k' has arguments of more than" },
};

START_TEST(errors_name_their_causes)
{
    save_text("k.cl", refusals[_i].source);
    struct outcome outcome = compile(refusals[_i].arguments);
    assert_contains(outcome.err, refusals[_i].words);
    ck_assert_int_eq(outcome.status, refusals[_i].status);
    ck_assert_uint_eq(outcome.out.size_B, 0);
    ck_assert_int_eq(count_files(), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gen-listing");
    TCase *all = command_case(suite, "tegula-cc");
    tcase_add_test(all, a_binary_runs);
    tcase_add_test(all, a_binary_suits_only_its_own_device);
    tcase_add_loop_test(all, errors_name_their_causes, 0, COUNT(refusals));
    if (*IGA)
        tcase_add_loop_test(all, a_listing_assembles_to_the_code_that_runs, 0, 4);
    else
        test_skip("the round trips through Intel's assembler", "iga64 is not installed");
    return suite;
}
