/*
 * Each allocation and thread creation of the driver fails in turn. Its objects are linked in, and
 * its compiler is linked again, to wrap their calls. Leaks show under AddressSanitizer.
 */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "opencl/pictures.h"
#include "support/failing.h"

/* A job gives an error of scarcity, or does without and gives the answer. */
typedef cl_int job(uint32_t *answer);

static bool is_scarcity(cl_int error)
{
    return error == CL_OUT_OF_HOST_MEMORY || error == CL_OUT_OF_RESOURCES ||
           error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_MAP_FAILURE;
}

/* Returns how often the job failed. */
static int fail_each_call(job *run)
{
    int failures = 0;
    for (int call = -1, calls = 0; call <= calls; call++) {
        uint32_t answer = 0;
        test_fail_call(call);
        cl_int error = run(&answer);
        calls = test_calls();
        ck_assert_msg(error ? is_scarcity(error) && call >= 0 : answer == 42,
                      "call %d of %d gave error %d and answer %u", call, calls, error, answer);
        failures += error != CL_SUCCESS;
    }
    return failures;
}

static cl_int start_up(void)
{
    cl_int error;
    cl_device_id device = nullptr;
    clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_CPU, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
    cl_command_queue queue = error ? nullptr : clCreateCommandQueue(context, device, 0, &error);
    if (!error && !(error = clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr)))
        error = clFinish(queue);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return error;
}

/* A device starts once in a process, so each failure needs a process of its own. */
START_TEST(a_device_that_failed_to_start_starts_later)
{
    enum {
        RECOVERED = 10,
        UNREACHED
    };
    int call = 0;
    for (int status = 0; WEXITSTATUS(status) != UNREACHED; call++) {
        pid_t child = fork();
        if (child == 0) {
            test_fail_call(call);
            cl_int error = start_up();
            bool was_reached = test_calls() > call;
            ck_assert(!error || (was_reached && is_scarcity(error)));
            ASSERT_CL(start_up());
            exit(was_reached ? RECOVERED : UNREACHED);
        }
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert(WEXITSTATUS(status) == RECOVERED || WEXITSTATUS(status) == UNREACHED);
    }
    ck_assert_int_gt(call, 3);
}
END_TEST

static cl_program adder;

static void CL_CALLBACK ignore_event(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
}

static void CL_CALLBACK ignore_memory(cl_mem memory, void *data)
{
    (void)memory, (void)data;
}

struct objects {
    cl_command_queue queue;
    cl_sampler sampler;
    cl_event gate;
    cl_mem buffer, part, image;
    cl_kernel kernel;
};

static cl_int create(struct objects *made)
{
    cl_int error;
    cl_context context = rig.context;
    cl_image_desc desc = picture(4, 4, 0);
    cl_buffer_region half = { 0, 128 };
    bool has_all = (made->queue = clCreateCommandQueue(context, rig.device, 0, &error)) &&
                   (made->sampler = clCreateSamplerWithProperties(context, nullptr, &error)) &&
                   (made->gate = clCreateUserEvent(context, &error)) &&
                   (made->buffer = clCreateBuffer(context, 0, 256, nullptr, &error)) &&
                   (made->part = clCreateSubBuffer(made->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                   &half, &error)) &&
                   (made->image = clCreateImage(context, 0, &RGBA8, &desc, nullptr, &error)) &&
                   (made->kernel = clCreateKernel(adder, "add", &error));
    return has_all ? CL_SUCCESS : error;
}

static cl_int use(const struct objects *made, uint32_t *answer)
{
    cl_command_queue queue = made->queue;
    const cl_uint pattern[16] = { 41 };
    cl_int error;
    if (!(error = clSetEventCallback(made->gate, CL_COMPLETE, ignore_event, nullptr)) &&
        !(error = clSetMemObjectDestructorCallback(made->buffer, ignore_memory, nullptr)))
        error = clEnqueueFillBuffer(queue, made->part, pattern, sizeof pattern, 0, 128, 1,
                                    &made->gate, nullptr);
    clSetUserEventStatus(made->gate, CL_COMPLETE);
    if (error || (error = clSetKernelArg(made->kernel, 0, sizeof(cl_mem), &made->part)) ||
        (error = clEnqueueTask(queue, made->kernel, 0, nullptr, nullptr)) ||
        (error = clFinish(queue)) ||
        (error = clEnqueueCopyBufferToImage(queue, made->buffer, made->image, 0, AT(0), AT(4, 4, 1),
                                            0, nullptr, nullptr)))
        return error;
    size_t pitch_B;
    uint32_t *pixel =
        clEnqueueMapImage(queue, made->image, CL_TRUE, CL_MAP_WRITE, AT(0), AT(1, 1, 1), &pitch_B,
                          nullptr, 0, nullptr, nullptr, &error);
    if (error)
        return error;
    *answer = *pixel;
    return clEnqueueUnmapMemObject(queue, made->image, pixel, 0, nullptr, nullptr);
}

static cl_int run_commands(uint32_t *answer)
{
    struct objects made = {};
    cl_int error = create(&made);
    if (!error)
        error = use(&made, answer);
    clFinish(made.queue);
    clReleaseKernel(made.kernel);
    clReleaseMemObject(made.image);
    clReleaseMemObject(made.part);
    clReleaseMemObject(made.buffer);
    clReleaseEvent(made.gate);
    clReleaseSampler(made.sampler);
    clReleaseCommandQueue(made.queue);
    return error;
}

START_TEST(objects_and_commands_may_find_no_memory)
{
    rig_open("y");
    adder = rig_program("kernel void add(global uint *value) { ++*value; }", nullptr);
    ck_assert_int_ge(fail_each_call(run_commands), 15);
    rig_close();
}
END_TEST

/* Something for each pass of the compiler, and more arguments than a launch keeps on its stack. */
static const char *source =
    "#include \"answer.h\"\n"
    "constant uint table[] = { 0, ANSWER };\n"
    "__attribute__((reqd_work_group_size(2, 1, 1)))\n"
    "kernel void k(global uint *out, read_only image2d_t image, int a, int b, int c, int d,\n"
    "              int e, int f, int g) {\n"
    "    local uint shared[2];\n"
    "    uint id = get_local_id(0);\n"
    "    shared[id] = table[id] / a;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (id == 0) *out = shared[1] + read_imageui(image, (int2)(-1, 0)).x;\n"
    "    if (id == 1) printf(\"%s\", \"\");\n"
    "}";
static cl_program header;
static cl_mem memories[2];

static cl_int launch(cl_program program, uint32_t *answer)
{
    char names[8];
    cl_int error = clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, nullptr);
    cl_kernel kernel = error ? nullptr : clCreateKernel(program, "k", &error);
    for (cl_uint i = 0; i < 9 && !error; i++)
        error = i < COUNT(memories) ? clSetKernelArg(kernel, i, sizeof(cl_mem), &memories[i])
                                    : clSetKernelArg(kernel, i, sizeof(cl_int), &(cl_int){ 1 });
    cl_command_queue queue = rig.queue;
    if (!error)
        error =
            clEnqueueWriteBuffer(queue, memories[0], CL_TRUE, 0, 4, answer, 0, nullptr, nullptr);
    if (!error)
        error =
            clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, AT(2), AT(2), 0, nullptr, nullptr);
    if (!error && !(error = clFinish(queue)))
        error = clEnqueueReadBuffer(queue, memories[0], CL_TRUE, 0, 4, answer, 0, nullptr, nullptr);
    clReleaseKernel(kernel);
    return error;
}

static cl_program reload(cl_program program, cl_int *error)
{
    static unsigned char bytes[1 << 16], *binary = bytes;
    size_t size_B = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size_B, &size_B, nullptr);
    if (size_B <= sizeof bytes)
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, nullptr);
    return clCreateProgramWithBinary(rig.context, 1, &rig.device, &size_B,
                                     (const unsigned char *[]){ binary }, nullptr, error);
}

/* Each step of a build is a job of its own, so that none pays for those before it. */
static cl_program object, executable;

static cl_int keep_first(cl_program *kept, cl_program made, cl_int error, uint32_t *answer)
{
    if (*kept || error)
        clReleaseProgram(made);
    else
        *kept = made;
    *answer = 42;
    return error;
}

static cl_int run_compile(uint32_t *answer)
{
    cl_int error;
    cl_program made = clCreateProgramWithSource(rig.context, 1, &source, nullptr, &error);
    if (!error)
        error = clCompileProgram(made, 0, nullptr, "-D HALF=21", 1, &header,
                                 (const char *[]){ "answer.h" }, nullptr, nullptr);
    return keep_first(&object, made, error, answer);
}

static cl_int run_link(uint32_t *answer)
{
    cl_int error;
    cl_program made =
        clLinkProgram(rig.context, 0, nullptr, nullptr, 1, &object, nullptr, nullptr, &error);
    return keep_first(&executable, made, error, answer);
}

/* From a binary, which has no machine code yet. */
static cl_int run_kernel(uint32_t *answer)
{
    cl_int error;
    cl_program loaded = reload(executable, &error);
    if (!error && !(error = clBuildProgram(loaded, 0, nullptr, nullptr, nullptr, nullptr)))
        error = launch(loaded, answer);
    clReleaseProgram(loaded);
    return error;
}

START_TEST(a_build_may_find_no_memory)
{
    setenv("TEGULA_CACHE", _i ? "on" : "off", true);
    rig_open(nullptr);
    const char *text = "#warning for the log\n#define ANSWER (2 * HALF)\n";
    header = clCreateProgramWithSource(rig.context, 1, &text, nullptr, nullptr);
    memories[0] = rig_buffer(4, nullptr);
    memories[1] = rig_image(0, RGBA8, picture(4, 4, 0), nullptr);
    ck_assert_int_ge(fail_each_call(run_compile), 5);
    ck_assert_int_ge(fail_each_call(run_link), 3);
    ck_assert_int_ge(fail_each_call(run_kernel), 5);
    ASSERT_CL(clReleaseProgram(executable) | clReleaseProgram(object) | clReleaseProgram(header));
    rig_close();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver allocation");
    tcase_add_test(test_case(suite, "start"), a_device_that_failed_to_start_starts_later);
    TCase *tcase = test_case(suite, "use");
    tcase_add_test(tcase, objects_and_commands_may_find_no_memory);
    tcase_add_loop_test(tcase, a_build_may_find_no_memory, 0, 1);
    tcase_add_loop_test(test_case(suite, "cache"), a_build_may_find_no_memory, 1, 2);
    return suite;
}
