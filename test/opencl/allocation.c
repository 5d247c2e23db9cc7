/* Each allocation of the driver fails in turn. Its objects are linked in, to wrap their calls. */
#include <errno.h>
#include <stdatomic.h>

#include "opencl/pictures.h"

static atomic_int calls, failing_call = -1;

static bool fails(void)
{
    return calls++ == failing_call;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the names
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
int __real_posix_memalign(void **data, size_t alignment, size_t size);
int __wrap_posix_memalign(void **data, size_t alignment, size_t size);

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : __real_calloc(count, size);
}

int __wrap_posix_memalign(void **data, size_t alignment, size_t size)
{
    return fails() ? ENOMEM : __real_posix_memalign(data, alignment, size);
}
// NOLINTEND(bugprone-reserved-identifier)

struct objects {
    cl_command_queue queue;
    cl_sampler sampler;
    cl_event gate;
    cl_mem buffer, part, image;
    cl_kernel kernel;
};

static cl_int create(cl_program program, struct objects *made)
{
    cl_int error;
    cl_context context = rig.context;
    cl_image_desc desc = picture(4, 4, 0);
    cl_buffer_region half = { 0, 128 };
    bool has_all = (made->queue = clCreateCommandQueue(context, rig.device, 0, &error)) &&
                   (made->sampler = clCreateSamplerWithProperties(context, NULL, &error)) &&
                   (made->gate = clCreateUserEvent(context, &error)) &&
                   (made->buffer = clCreateBuffer(context, 0, 256, NULL, &error)) &&
                   (made->part = clCreateSubBuffer(made->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                   &half, &error)) &&
                   (made->image = clCreateImage(context, 0, &RGBA8, &desc, NULL, &error)) &&
                   (made->kernel = clCreateKernel(program, "add", &error));
    return has_all ? CL_SUCCESS : error;
}

static cl_int use(const struct objects *made, uint32_t *result)
{
    cl_command_queue queue = made->queue;
    cl_int error =
        clEnqueueFillBuffer(queue, made->part, &(cl_uint){ 41 }, 4, 0, 128, 1, &made->gate, NULL);
    clSetUserEventStatus(made->gate, CL_COMPLETE);
    if (error || (error = clSetKernelArg(made->kernel, 0, sizeof(cl_mem), &made->part)) ||
        (error = clEnqueueTask(queue, made->kernel, 0, NULL, NULL)) || (error = clFinish(queue)) ||
        (error = clEnqueueCopyBufferToImage(queue, made->buffer, made->image, 0, AT(0), AT(4, 4, 1),
                                            0, NULL, NULL)))
        return error;
    size_t pitch_B;
    uint32_t *pixel = clEnqueueMapImage(queue, made->image, CL_TRUE, CL_MAP_WRITE, AT(0),
                                        AT(1, 1, 1), &pitch_B, NULL, 0, NULL, NULL, &error);
    if (error)
        return error;
    *result = *pixel;
    return clEnqueueUnmapMemObject(queue, made->image, pixel, 0, NULL, NULL);
}

static cl_int run_once(cl_program program, uint32_t *result)
{
    struct objects made = { 0 };
    cl_int error = create(program, &made);
    if (!error)
        error = use(&made, result);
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

START_TEST(a_failed_allocation_gives_its_error)
{
    rig_open("y");
    cl_program program = rig_program("kernel void add(global uint *value) { ++*value; }", NULL);
    uint32_t result = 0;
    ASSERT_CL(run_once(program, &result));
    int failures = 0;
    for (int call = 0;; call++) {
        result = 0;
        calls = 0;
        failing_call = call;
        cl_int error = run_once(program, &result);
        failing_call = -1;
        bool was_reached = calls > call;
        ck_assert_msg(error ? error == CL_OUT_OF_HOST_MEMORY || error == CL_MAP_FAILURE ||
                                  error == CL_MEM_OBJECT_ALLOCATION_FAILURE
                            : result == 42,
                      "call %d gave %d", call, error);
        failures += error != CL_SUCCESS;
        if (!was_reached)
            break;
    }
    ck_assert_int_ge(failures, 15);
    rig_close();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver allocation");
    tcase_add_test(test_case(suite, "allocation"), a_failed_allocation_gives_its_error);
    return suite;
}
