#include "device.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <tegula/engine.h>
#include <tegula/opencl.h>

#include "report.h"

enum {
    MAX_DEVICES = 64
};

struct device {
    cl_context context;
    cl_command_queue queue;
    struct tg_memory memory; /* grown to the largest image so far */
};

/* The kernel, even where the CPU would be quicker: the user asked for the device. */
static const struct tg_options by_kernel = { .route = TG_ROUTE_KERNEL };

static bool cl_succeeded(cl_int error, const char *what)
{
    return error == CL_SUCCESS || fail("cannot %s: OpenCL error %d", what, error);
}

static cl_uint list_devices(cl_device_id ids[MAX_DEVICES])
{
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint platform_count = 0, count = 0;
    clGetPlatformIDs(MAX_DEVICES, platforms, &platform_count);
    for (cl_uint i = 0, found; i < MIN(platform_count, MAX_DEVICES); i++)
        if (!clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES - count, ids + count,
                            &found))
            count = MIN(count + found, MAX_DEVICES);
    return count;
}

static bool is_gpu(cl_device_id id)
{
    cl_device_type type = 0;
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, nullptr);
    return type & CL_DEVICE_TYPE_GPU;
}

static cl_uint default_number(const cl_device_id *ids, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        if (is_gpu(ids[i]))
            return i;
    return 0;
}

void device_print_all(void)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = list_devices(ids);
    for (cl_uint i = 0; i < count; i++) {
        char name[1024] = "unnamed";
        cl_ulong memory_B = 0;
        clGetDeviceInfo(ids[i], CL_DEVICE_NAME, sizeof name, name, nullptr);
        clGetDeviceInfo(ids[i], CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory_B, &memory_B, nullptr);
        printf("opencl:%-4u%s%s, %.1f GiB%s\n", i, name, is_gpu(ids[i]) ? ", a GPU" : "",
               (double)memory_B / (1 << 30),
               i == default_number(ids, count) ? " (what 'opencl' picks)" : "");
    }
}

bool device_open(struct engine *engine, int64_t number)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = list_devices(ids);
    if (!count)
        return fail("there is no OpenCL device: install a driver, or use --engine host");
    if (number >= count)
        return fail("there is no OpenCL device %" PRId64 ": 'tegula devices' lists them", number);
    cl_device_id id = ids[number < 0 ? default_number(ids, count) : number];

    struct device *device = engine->device = calloc(1, sizeof *device);
    if (!device)
        return succeeded(TG_ERROR_OUT_OF_MEMORY);
    cl_int error;
    device->context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, &error);
    if (!error)
        device->queue = clCreateCommandQueue(device->context, id, 0, &error);
    return cl_succeeded(error, "open the device") &&
           succeeded(tg_opencl_engine_create(&(struct tg_opencl_desc){ .queue = device->queue },
                                             &engine->library));
}

void device_close(struct device *device)
{
    if (!device)
        return;
    if (device->memory.handle)
        clReleaseMemObject(device->memory.handle);
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->context)
        clReleaseContext(device->context);
    free(device);
}

/* Gives the image's twin on the device, with the bytes of this span. */
static bool send(struct device *device, const struct tg_image *image, struct tg_span span,
                 struct tg_image *twin)
{
    uint64_t size_B = image->surface->min_size_B;
    if (device->memory.size_B < size_B) {
        cl_int error;
        cl_mem buffer = clCreateBuffer(device->context, 0, size_B, nullptr, &error);
        if (!cl_succeeded(error, "make room for the image on the device"))
            return false;
        if (device->memory.handle)
            clReleaseMemObject(device->memory.handle);
        device->memory = (struct tg_memory){ TG_MEMORY_OPENCL, buffer, 0, size_B };
    }
    *twin = (struct tg_image){ image->surface, device->memory };
    const char *bytes = (char *)image->memory.handle + image->memory.offset_B + span.start_B;
    return cl_succeeded(clEnqueueWriteBuffer(device->queue, device->memory.handle, CL_TRUE,
                                             span.start_B, span.end_B - span.start_B, bytes, 0,
                                             nullptr, nullptr),
                        "send the image to the device");
}

bool device_read(struct engine *engine, const struct tg_image *image, const struct tg_box *box,
                 const struct tg_linear *to)
{
    const struct tg_surface *surface = image->surface;
    const struct tg_level *level = &surface->level[0];
    struct tg_grid grid = level->grid;
    grid.y = box->y_px / surface->block_height_px;
    struct tg_extent rows = { howmany((uint64_t)level->width_px, surface->block_width_px) *
                                  surface->element_B,
                              howmany((uint64_t)box->height_px, surface->block_height_px), 1 };
    struct tg_image twin;
    return send(engine->device, image, tg_grid_span(&grid, rows), &twin) &&
           succeeded(tg_read_with(engine->library, &twin, box, to, &by_kernel));
}

bool device_write(struct engine *engine, const struct tg_image *image, const struct tg_linear *from)
{
    struct tg_span all = { 0, image->surface->min_size_B };
    struct tg_image twin;
    return send(engine->device, image, all, &twin) &&
           succeeded(tg_write_with(engine->library, &twin, nullptr, from, &by_kernel)) &&
           cl_succeeded(clEnqueueReadBuffer(engine->device->queue, twin.memory.handle, CL_TRUE, 0,
                                            all.end_B,
                                            (char *)image->memory.handle + image->memory.offset_B,
                                            0, nullptr, nullptr),
                        "fetch the image from the device");
}
