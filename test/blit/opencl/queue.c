#include "blit/opencl/queue.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

cl_context test_context;
cl_command_queue test_queue;
static cl_command_queue side_queue; /* for raw bytes, whatever holds test_queue up */

static cl_device_id find_device(void)
{
    static const cl_device_type types[] = { CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL };
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(COUNT(platforms), platforms, &count);
    cl_device_id device;
    for (size_t type = 0; type < COUNT(types); type++)
        for (cl_uint i = 0; i < count && i < COUNT(platforms); i++)
            if (clGetDeviceIDs(platforms[i], types[type], 1, &device, nullptr) == CL_SUCCESS)
                return device;
    return nullptr;
}

struct test_device test_probe_device(void)
{
    struct test_device *shared =
        mmap(nullptr, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = fork();
    if (child == 0) {
        cl_device_id id = find_device();
        cl_bool unified = CL_TRUE;
        cl_command_queue_properties properties = 0;
        char name[256];
        if (id && clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name, name, nullptr) == CL_SUCCESS)
            dprintf(STDOUT_FILENO, "OpenCL device: %s\n", name);
        clGetDeviceInfo(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, nullptr);
        clGetDeviceInfo(id, CL_DEVICE_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr);
        *shared = (struct test_device){ id != nullptr, !unified,
                                        properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE };
        clGetDeviceInfo(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong), &shared->max_buffer_B,
                        nullptr);
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (status != 0)
        abort(); /* a driver that crashes is not a missing one */
    struct test_device device = *shared;
    munmap(shared, sizeof *shared);
    return device;
}

static cl_command_queue make_queue(cl_command_queue_properties properties)
{
    cl_int error;
    cl_command_queue queue = clCreateCommandQueue(test_context, find_device(), properties, &error);
    ASSERT_CL(error);
    return queue;
}

cl_command_queue test_another_queue(void)
{
    return make_queue(0);
}

struct tg_engine *test_open_engine(bool out_of_order, bool as_discrete)
{
    cl_int error;
    cl_device_id device = find_device();
    test_context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
    ASSERT_CL(error);
    test_queue = make_queue(out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    side_queue = make_queue(0);
    struct tg_engine *engine = nullptr;
    ASSERT_OK(tg_opencl_engine_create(
        &(struct tg_opencl_desc){ test_queue, { .threads = 3 }, as_discrete }, &engine));
    return engine;
}

void test_close_engine(struct tg_engine *engine)
{
    tg_engine_destroy(engine);
    ASSERT_CL(clFinish(test_queue));
    ASSERT_CL(clReleaseCommandQueue(side_queue));
    ASSERT_CL(clReleaseCommandQueue(test_queue));
    ASSERT_CL(clReleaseContext(test_context));
}

/* The image ends with its buffer, and sometimes starts part of the way in. */
static struct tg_memory upload(struct tg_engine *engine, const struct tg_surface *surface,
                               const uint8_t *bytes)
{
    (void)engine;
    static const size_t offsets_B[] = { 0, 0, 0, 0, 0, 4096, 48, 7 };
    size_t offset_B = offsets_B[bytes[0] % COUNT(offsets_B)], size_B = surface->min_size_B;
    cl_int error;
    cl_mem buffer = clCreateBuffer(test_context, 0, offset_B + size_B, nullptr, &error);
    ASSERT_CL(error);
    ASSERT_CL(clEnqueueWriteBuffer(side_queue, buffer, CL_TRUE, offset_B, size_B, bytes, 0, nullptr,
                                   nullptr));
    ASSERT_CL(clFinish(side_queue));
    return (struct tg_memory){ TG_MEMORY_OPENCL, buffer, offset_B, size_B };
}

static void download(struct tg_engine *engine, struct tg_memory memory, uint8_t *bytes)
{
    (void)engine;
    ASSERT_CL(clEnqueueReadBuffer(side_queue, memory.handle, CL_TRUE, memory.offset_B,
                                  memory.size_B, bytes, 0, nullptr, nullptr));
}

static void release(struct tg_engine *engine, struct tg_memory memory)
{
    (void)engine;
    ASSERT_CL(clReleaseMemObject(memory.handle));
}

struct test_rig test_opencl_rig(const char *name, struct tg_engine *(*create)(void),
                                enum tg_route route)
{
    return (struct test_rig){ name,     create,  test_close_engine, upload,
                              download, release, .route = route,    .percent = 50 };
}
