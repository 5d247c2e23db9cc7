/* What a program may do to its own process: fork after use, and cap its memory or files. */
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "opencl/pictures.h"

enum {
    ITEMS = 1 << 16 /* enough for every thread */
};

static const char source[] = "kernel void add(global uint *sum) { sum[get_global_id(0)] += STEP; }";

/* The read waits for another queue, which only the driver's own thread would serve. */
static cl_uint add_and_read(cl_kernel kernel, cl_mem sums, cl_command_queue other)
{
    cl_event added;
    cl_uint last;
    RIG_ARG(kernel, 0, cl_mem, sums);
    ASSERT_CL(
        clEnqueueNDRangeKernel(other, kernel, 1, nullptr, AT(ITEMS), nullptr, 0, nullptr, &added));
    ASSERT_CL(clEnqueueReadBuffer(rig.queue, sums, CL_TRUE, 4 * (ITEMS - 1), 4, &last, 1, &added,
                                  nullptr));
    ASSERT_CL(clReleaseEvent(added));
    return last;
}

START_TEST(parent_and_child_both_go_on_after_a_fork)
{
    cl_kernel kernel = rig_kernel(rig_program(source, "-DSTEP=1"), "add");
    cl_mem sums = rig_buffer(4 * ITEMS, rig_alloc(4 * ITEMS));
    cl_command_queue other = rig_queue(0);
    for (cl_uint round = 1; round <= 100; round++) {
        ck_assert_uint_eq(add_and_read(kernel, sums, other), round);
        pid_t child = fork();
        if (child == 0) {
            alarm(100);
            for (cl_uint i = 1; i <= 3; i++)
                ck_assert_uint_eq(add_and_read(kernel, sums, other), round + i);
            if (round == 1) {
                kernel = rig_kernel(rig_program(source, "-DSTEP=10"), "add");
                ck_assert_uint_eq(add_and_read(kernel, sums, other), 14);
            }
            rig_close();
            /* The leak checker would miss the parent's threads, and all that they hold. */
            (test_is_sanitized() ? _exit : exit)(EXIT_SUCCESS);
        }
        int status;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_int_eq(status, 0);
    }
}
END_TEST

static cl_int create_buffer(size_t size_B, cl_mem *buffer)
{
    cl_int error;
    *buffer = clCreateBuffer(rig.context, 0, size_B, nullptr, &error);
    return error;
}

START_TEST(a_memory_cap_refuses_what_would_pass_it)
{
    /* Each thread takes address space, for its stack and its heap. */
    cpu_set_t one = {};
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    const size_t cap_B = 1 << 30;
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){ cap_B, cap_B }), 0);
    rig_open("y");
    cl_ulong most_B;
    ASSERT_CL(clGetDeviceInfo(rig.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 8, &most_B, nullptr));
    ck_assert_uint_le(most_B, cap_B / 2);

    cl_int error;
    cl_mem first, second;
    ck_assert_int_eq(create_buffer(most_B + 1, &first), CL_INVALID_BUFFER_SIZE);
    ASSERT_CL(create_buffer(most_B, &first));
    ck_assert_int_eq(create_buffer(most_B, &second), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    ASSERT_CL(clReleaseMemObject(first));
    cl_image_desc desc = picture(16384, 16384, 0);
    ck_assert_ptr_null(clCreateImage(rig.context, 0, &RGBA8, &desc, nullptr, &error));
    ck_assert_int_eq(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);

    cl_program program = rig_program("kernel void k(global uint *at) {"
                                     "    volatile uint large[1 << 29];"
                                     "    large[*at] = 7;"
                                     "    *at = large[*at];"
                                     "}"
                                     "kernel void small(global uint *at) { *at += 5; }",
                                     nullptr);
    cl_uint value = 0;
    cl_mem at = rig_buffer(4, &value);
    cl_kernel large = rig_kernel(program, "k");
    RIG_ARG(large, 0, cl_mem, at);
    ASSERT_CL(clEnqueueTask(rig.queue, large, 0, nullptr, nullptr));
    ck_assert_int_eq(clFinish(rig.queue), CL_OUT_OF_RESOURCES);
    rig_run(rig_kernel(program, "small"), &at, 1, AT(1));
    rig_read(at, &value, 4);
    ck_assert_uint_eq(value, 5);

    /* A tiled image fits, but not the copy that a map of it needs. */
    cl_mem image = rig_image(0, RGBA8, picture(16384, 7680, 0), nullptr);
    size_t pitch_B;
    ck_assert_ptr_null(clEnqueueMapImage(rig.queue, image, CL_TRUE, CL_MAP_READ, AT(0),
                                         AT(16384, 7680, 1), &pitch_B, nullptr, 0, nullptr, nullptr,
                                         &error));
    ck_assert_int_eq(error, CL_MAP_FAILURE);
    rig_close();
}
END_TEST

START_TEST(a_cap_on_files_fails_a_build_and_not_the_process)
{
    setenv("TEGULA_CACHE", "off", true);
    cl_program program =
        clCreateProgramWithSource(rig.context, 1, (const char *[]){ source }, nullptr, nullptr);
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 10, limit.rlim_max });
    cl_int error = clBuildProgram(program, 0, nullptr, "-DSTEP=1", nullptr, nullptr);
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert_int_eq(error, CL_OUT_OF_RESOURCES);
    ASSERT_CL(clBuildProgram(program, 0, nullptr, "-DSTEP=1", nullptr, nullptr));
    ASSERT_CL(clReleaseProgram(program));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver process");
    TCase *tcase = rig_case(suite, "process");
    tcase_add_test(tcase, parent_and_child_both_go_on_after_a_fork);
    tcase_add_test(tcase, a_cap_on_files_fails_a_build_and_not_the_process);
    if (test_is_sanitized())
        test_skip("the memory cap", "a sanitizer needs terabytes of address space");
    else
        tcase_add_test(test_case(suite, "cap"), a_memory_cap_refuses_what_would_pass_it);
    return suite;
}
