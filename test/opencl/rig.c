#include "opencl/rig.h"

#include <stdlib.h>
#include <string.h>

struct rig rig;

const char *const rig_tilings[4] = { "linear", "x", "y", "tile4" };

/* One member is set. */
static struct kept {
    cl_command_queue queue;
    cl_event event;
    cl_mem memory;
    cl_program program;
    cl_kernel kernel;
    void *data;
} kept[4096];
static size_t kept_count;

static struct kept *keep(void)
{
    ck_assert_uint_lt(kept_count, COUNT(kept));
    kept[kept_count] = (struct kept){};
    return &kept[kept_count++];
}

bool rig_is_gen(void)
{
    const char *value = getenv("TEGULA_GEN");
    return value && strcmp(value, "1") == 0;
}

int rig_tiling_count(void)
{
    return rig_is_gen() ? 3 : 4;
}

void rig_open(const char *tiling)
{
    if (tiling)
        setenv("TEGULA_TILING", tiling, 1);
    char name[64];
    ASSERT_CL(clGetPlatformIDs(1, &rig.platform, nullptr));
    ASSERT_CL(clGetPlatformInfo(rig.platform, CL_PLATFORM_VENDOR, sizeof name, name, nullptr));
    ck_assert_str_eq(name, "Tegula");
    cl_device_type type = rig_is_gen() ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    ASSERT_CL(clGetDeviceIDs(rig.platform, type, 1, &rig.device, nullptr));
    cl_int error;
    rig.context = clCreateContext(nullptr, 1, &rig.device, nullptr, nullptr, &error);
    ASSERT_CL(error);
    rig.queue = rig_queue(0);
}

void rig_close(void)
{
    for (size_t i = 0; i < kept_count; i++)
        if (kept[i].queue)
            ASSERT_CL(clFinish(kept[i].queue));
    while (kept_count) {
        const struct kept *last = &kept[--kept_count];
        ASSERT_CL(last->queue     ? clReleaseCommandQueue(last->queue)
                  : last->event   ? clReleaseEvent(last->event)
                  : last->memory  ? clReleaseMemObject(last->memory)
                  : last->program ? clReleaseProgram(last->program)
                  : last->kernel  ? clReleaseKernel(last->kernel)
                                  : CL_SUCCESS);
        free(last->data);
        kept[kept_count] = (struct kept){}; /* or it would hide a leak */
    }
    ASSERT_CL(clReleaseContext(rig.context));
    rig = (struct rig){};
}

static void open_as_set(void)
{
    rig_open(nullptr);
}

TCase *rig_case(Suite *suite, const char *name)
{
    TCase *tcase = test_case(suite, name);
    tcase_add_checked_fixture(tcase, open_as_set, rig_close);
    return tcase;
}

cl_command_queue rig_queue(cl_command_queue_properties properties)
{
    cl_int error;
    cl_command_queue queue = clCreateCommandQueue(rig.context, rig.device, properties, &error);
    ASSERT_CL(error);
    return keep()->queue = queue;
}

cl_event rig_user_event(void)
{
    cl_int error;
    cl_event event = clCreateUserEvent(rig.context, &error);
    ASSERT_CL(error);
    return keep()->event = event;
}

cl_mem rig_buffer(size_t size_B, const void *data)
{
    cl_int error;
    cl_mem_flags flags = data ? CL_MEM_COPY_HOST_PTR : 0;
    cl_mem buffer = clCreateBuffer(rig.context, flags, size_B, (void *)data, &error);
    ASSERT_CL(error);
    return keep()->memory = buffer;
}

cl_mem rig_image(cl_mem_flags flags, cl_image_format format, cl_image_desc desc, void *host_ptr)
{
    cl_int error;
    cl_mem image = clCreateImage(rig.context, flags, &format, &desc, host_ptr, &error);
    ASSERT_CL(error);
    return keep()->memory = image;
}

cl_program rig_program(const char *source, const char *options)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(rig.context, 1, &source, nullptr, &error);
    ASSERT_CL(error);
    keep()->program = program;
    error = clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
    size_t size_B;
    ASSERT_CL(
        clGetProgramBuildInfo(program, rig.device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size_B));
    char *log = rig_alloc(size_B);
    ASSERT_CL(
        clGetProgramBuildInfo(program, rig.device, CL_PROGRAM_BUILD_LOG, size_B, log, nullptr));
    ck_assert_msg(!error, "build error %d: %.1500s", error, log);
    return program;
}

cl_kernel rig_kernel(cl_program program, const char *name)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    ASSERT_CL(error);
    return keep()->kernel = kernel;
}

cl_event *rig_event(void)
{
    return &keep()->event;
}

void *rig_alloc(size_t size_B)
{
    void *data = calloc(1, size_B);
    ck_assert_ptr_nonnull(data);
    return keep()->data = data;
}

void rig_run(cl_kernel kernel, const cl_mem *memories, cl_uint count, const size_t global[3])
{
    for (cl_uint i = 0; i < count; i++)
        RIG_ARG(kernel, i, cl_mem, memories[i]);
    cl_uint dimensions = global[2] ? 3 : global[1] ? 2 : 1;
    ASSERT_CL(clEnqueueNDRangeKernel(rig.queue, kernel, dimensions, nullptr, global, nullptr, 0,
                                     nullptr, nullptr));
    ASSERT_CL(clFinish(rig.queue));
}

void rig_read(cl_mem buffer, void *data, size_t size_B)
{
    ASSERT_CL(
        clEnqueueReadBuffer(rig.queue, buffer, CL_TRUE, 0, size_B, data, 0, nullptr, nullptr));
}

cl_int rig_status(cl_event event)
{
    cl_int status;
    ASSERT_CL(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
    return status;
}
