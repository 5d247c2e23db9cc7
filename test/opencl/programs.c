/* Programs and kernels as objects: building, binaries, arguments and ranges. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "opencl/rig.h"

static const char *const scale_source = "kernel void scale(global int *data, int factor)"
                                        "{ data[get_global_id(0)] *= factor; }";

static void assert_scales(cl_program program)
{
    cl_int data[] = { 1, 2, 3 };
    cl_mem buffer = rig_buffer(sizeof data, data);
    cl_kernel kernel = rig_kernel(program, "scale");
    RIG_ARG(kernel, 1, cl_int, 7);
    rig_run(kernel, &buffer, 1, (size_t[3]){ 3 });
    rig_read(buffer, data, sizeof data);
    test_same_bytes(data, (cl_int[]){ 7, 14, 21 }, sizeof data, "result");
}

static cl_program from_source(const char *source)
{
    cl_program program = clCreateProgramWithSource(rig.context, 1, &source, nullptr, nullptr);
    ck_assert_ptr_nonnull(program);
    return program;
}

static void assert_log_has(cl_program program, const char *words)
{
    char log[4096];
    ASSERT_CL(
        clGetProgramBuildInfo(program, rig.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, nullptr));
    ck_assert_msg(strstr(log, words), "no '%s' in: %s", words, log);
}

START_TEST(a_binary_runs_and_a_damaged_one_is_refused)
{
    cl_program built = rig_program(scale_source, nullptr);
    size_t size_B;
    ASSERT_CL(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size_B, &size_B, nullptr));
    unsigned char *binary = rig_alloc(size_B);
    ASSERT_CL(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, nullptr));

    cl_int error, status;
    const unsigned char *bytes = binary;
    cl_program loaded =
        clCreateProgramWithBinary(rig.context, 1, &rig.device, &size_B, &bytes, &status, &error);
    ASSERT_CL(error | status);
    ASSERT_CL(clBuildProgram(loaded, 0, nullptr, nullptr, nullptr, nullptr));
    assert_scales(loaded);
    ck_assert_int_eq(clBuildProgram(loaded, 0, nullptr, nullptr, nullptr, nullptr),
                     CL_INVALID_OPERATION);
    ASSERT_CL(clReleaseProgram(loaded));

    binary[size_B / 2] ^= 1;
    ck_assert_ptr_null(
        clCreateProgramWithBinary(rig.context, 1, &rig.device, &size_B, &bytes, &status, &error));
    ck_assert_int_eq(error, CL_INVALID_BINARY);
    ck_assert_int_eq(status, CL_INVALID_BINARY);
}
END_TEST

START_TEST(a_failed_build_has_a_log_and_no_kernels)
{
    cl_program program = from_source("kernel void k(void) { misspelt(); }");
    ck_assert_int_eq(clBuildProgram(program, 0, nullptr, "-fplugin=x", nullptr, nullptr),
                     CL_INVALID_BUILD_OPTIONS);
    ck_assert_int_eq(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr),
                     CL_BUILD_PROGRAM_FAILURE);
    assert_log_has(program, "misspelt");
    cl_int error;
    ck_assert_ptr_null(clCreateKernel(program, "k", &error));
    ck_assert_int_eq(error, CL_INVALID_PROGRAM_EXECUTABLE);
    ASSERT_CL(clReleaseProgram(program));
}
END_TEST

START_TEST(objects_link_with_their_headers)
{
    cl_program header = from_source("int times(int a, int b);");
    cl_program objects[] = {
        from_source("#include \"a/times.h\"\nkernel void scale(global int *data, int factor)"
                    "{ size_t i = get_global_id(0); data[i] = times(data[i], factor); }"),
        from_source("int times(int a, int b) { return a * b; }"),
    };
    const char *name = "a/times.h";
    cl_int error;
    ck_assert_ptr_null(
        clLinkProgram(rig.context, 0, nullptr, nullptr, 2, objects, nullptr, nullptr, &error));
    ck_assert_int_eq(error, CL_INVALID_OPERATION);
    for (size_t i = 0; i < COUNT(objects); i++)
        ASSERT_CL(
            clCompileProgram(objects[i], 0, nullptr, nullptr, 1, &header, &name, nullptr, nullptr));

    cl_program partial =
        clLinkProgram(rig.context, 0, nullptr, nullptr, 1, objects, nullptr, nullptr, &error);
    ck_assert_int_eq(error, CL_LINK_PROGRAM_FAILURE);
    assert_log_has(partial, "times");
    cl_program whole =
        clLinkProgram(rig.context, 0, nullptr, nullptr, 2, objects, nullptr, nullptr, &error);
    ASSERT_CL(error);
    assert_scales(whole);
    const cl_program all[] = { header, objects[0], objects[1], partial, whole };
    for (size_t i = 0; i < COUNT(all); i++)
        ASSERT_CL(clReleaseProgram(all[i]));
}
END_TEST

START_TEST(a_launch_keeps_its_arguments_as_they_were)
{
    cl_int value = 1;
    cl_mem buffer = rig_buffer(sizeof value, &value);
    cl_kernel kernel = clCreateKernel(rig_program(scale_source, nullptr), "scale", nullptr);
    cl_event gate = rig_user_event();
    RIG_ARG(kernel, 0, cl_mem, buffer);
    RIG_ARG(kernel, 1, cl_int, 3);
    cl_kernel clone = clCloneKernel(kernel, nullptr);
    ASSERT_CL(clEnqueueTask(rig.queue, kernel, 1, &gate, nullptr));
    RIG_ARG(kernel, 1, cl_int, 5);
    ASSERT_CL(clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueTask(rig.queue, clone, 0, nullptr, nullptr));
    ASSERT_CL(clReleaseKernel(kernel));
    ASSERT_CL(clReleaseKernel(clone));
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    rig_read(buffer, &value, sizeof value);
    ck_assert_int_eq(value, 3 * 5 * 3);
}
END_TEST

START_TEST(bad_arguments_and_ranges_are_refused)
{
    cl_kernel kernel =
        rig_kernel(rig_program("__attribute__((reqd_work_group_size(4, 1, 1)))"
                               "kernel void k(global int *a, local int *b, int c) {}",
                               nullptr),
                   "k");
    cl_mem buffer = rig_buffer(4, nullptr);
    const struct {
        cl_uint index;
        cl_int error;
        size_t size_B;
        const void *value;
    } args[] = {
        { 3, CL_INVALID_ARG_INDEX, 4, &buffer },
        { 0, CL_INVALID_ARG_SIZE, 1, &buffer },
        { 0, CL_INVALID_MEM_OBJECT, sizeof(cl_mem), &rig.queue },
        { 1, CL_INVALID_ARG_VALUE, 4, &buffer },
        { 1, CL_INVALID_ARG_SIZE, 0, nullptr },
        { 2, CL_INVALID_ARG_SIZE, 2, &buffer },
        { 2, CL_INVALID_ARG_VALUE, 4, nullptr },
        { 0, CL_SUCCESS, sizeof(cl_mem), nullptr },
        { 1, CL_SUCCESS, SIZE_MAX, nullptr },
    };
    for (size_t i = 0; i < COUNT(args); i++)
        ck_assert_int_eq(clSetKernelArg(kernel, args[i].index, args[i].size_B, args[i].value),
                         args[i].error);
    ck_assert_int_eq(clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr), CL_INVALID_KERNEL_ARGS);
    RIG_ARG(kernel, 2, cl_int, 0);
    ck_assert_int_eq(clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr), CL_OUT_OF_RESOURCES);
    ASSERT_CL(clSetKernelArg(kernel, 1, 16, nullptr));

    const struct {
        cl_uint dimensions;
        cl_int error;
        size_t offset, global, local;
    } ranges[] = {
        { 0, CL_INVALID_WORK_DIMENSION, 0, 4, 4 },
        { 1, CL_INVALID_GLOBAL_OFFSET, SIZE_MAX, 4, 4 },
        { 1, CL_INVALID_WORK_GROUP_SIZE, 0, 6, 4 },
        { 1, CL_INVALID_WORK_GROUP_SIZE, 0, 8, 2 },
        { 1, CL_INVALID_WORK_GROUP_SIZE, 0, 8, 0 },
        { 1, CL_INVALID_WORK_ITEM_SIZE, 0, 1 << 20, 1 << 20 },
        { 1, CL_SUCCESS, 0, 0, 4 },
        { 1, CL_SUCCESS, 5, 8, 4 },
    };
    for (size_t i = 0; i < COUNT(ranges); i++)
        ck_assert_int_eq(clEnqueueNDRangeKernel(rig.queue, kernel, ranges[i].dimensions,
                                                &ranges[i].offset, &ranges[i].global,
                                                &ranges[i].local, 0, nullptr, nullptr),
                         ranges[i].error);
}
END_TEST

static void CL_CALLBACK keep_text(const char *text, const void *detail, size_t detail_B, void *kept)
{
    (void)detail, (void)detail_B;
    *(char **)kept = strdup(text);
}

START_TEST(a_kernel_without_code_tells_the_context)
{
    /* The name passes for a primitive until the device looks for it. */
    const char *source = "void __tg_absent(void); kernel void lost(void) { __tg_absent(); }";
    char *text = nullptr;
    cl_context context = clCreateContext(nullptr, 1, &rig.device, keep_text, &text, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, rig.device, 0, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    ASSERT_CL(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "lost", nullptr);
    ASSERT_CL(clEnqueueTask(queue, kernel, 0, nullptr, nullptr));
    ck_assert_int_eq(clFinish(queue), CL_OUT_OF_RESOURCES);
    ck_assert(text && strstr(text, "lost") && strstr(text, "absent"));
    free(text);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
END_TEST

/* The last of the exit handlers: it gives a thread that is still in LLVM time to crash. */
static void linger(void)
{
    usleep(100 * 1000);
}

START_TEST(a_process_may_exit_while_its_kernel_is_compiled)
{
    atexit(linger);
    setenv("TEGULA_CACHE", "off", 1);
    rig_open(nullptr);
    cl_kernel kernel = rig_kernel(rig_program(scale_source, nullptr), "scale");
    RIG_ARG(kernel, 0, cl_mem, rig_buffer(4, nullptr));
    RIG_ARG(kernel, 1, cl_int, 7);
    ASSERT_CL(clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr));
    usleep(_i * 2000);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver programs");
    TCase *tcase = rig_case(suite, "programs");
    tcase_add_test(tcase, a_binary_runs_and_a_damaged_one_is_refused);
    tcase_add_test(tcase, a_failed_build_has_a_log_and_no_kernels);
    tcase_add_test(tcase, objects_link_with_their_headers);
    tcase_add_test(tcase, a_launch_keeps_its_arguments_as_they_were);
    tcase_add_test(tcase, bad_arguments_and_ranges_are_refused);
    if (!rig_is_gen()) /* which compiles ahead of time, and so refuses the build */
        tcase_add_test(tcase, a_kernel_without_code_tells_the_context);
    tcase_add_loop_test(test_case(suite, "exit"), a_process_may_exit_while_its_kernel_is_compiled,
                        0, 4);
    return suite;
}
