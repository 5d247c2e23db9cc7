/*
 * What the runtime asks of a device. Each device has a platform to itself, so that a context has
 * one device, and a memory object one home.
 */
#pragma once

#include <tegula/job.h>

#include "compiler/compiler.h"
#include "runtime/object.h"
#include "runtime/scheduler.h"

enum {
    RT_BUFFER_ALIGN_B = sizeof(cl_long16),
    RT_MAX_EXTENSIONS = 48,
};

/* Memory that a device's kernels and its engine can reach. */
struct rt_storage {
    struct tg_memory memory;
    void *data; /* the same bytes for the host, or NULL if it has no coherent view of them */
};

struct rt_launch;

/* Any thread may call these, several at once. */
struct rt_device_ops {
    /* Called for each new context, never twice at once, for as long as there is no engine. */
    cl_int (*start)(cl_device_id device);
    /* surface is NULL for a buffer. */
    bool (*alloc)(cl_device_id device, uint64_t size_B, const struct tg_surface *surface,
                  struct rt_storage *storage);
    void (*free)(cl_device_id device, const struct rt_storage *storage);
    /* Returns when the kernel is done. */
    cl_int (*launch)(cl_device_id device, const struct rt_launch *launch);
    /* Optional: the last step of making an executable. Errors and the log are as tg_build's. */
    cl_int (*load)(cl_device_id device, struct tg_module *executable, char **log);
};

struct rt_image_limits {
    size_t side_px, side_3d_px, layers, buffer_px;
    cl_uint read_args, write_args, read_write_args, samplers;
    cl_uint pitch_align_px, base_align_px; /* of an image over a buffer */
};

/* What differs between devices. The rest of clGetDeviceInfo's table is the driver's. */
struct rt_device_info {
    const char *platform_name;
    char name[128];
    cl_device_type type;
    cl_uint vendor_id, compute_units, clock_MHz;
    cl_uint vector_B; /* the width of the registers */
    cl_uint cache_line_B;
    cl_ulong memory_B, max_alloc_B, cache_B, local_memory_B, constant_memory_B;
    cl_device_local_mem_type local_memory_type;
    size_t max_group_size, group_multiple, max_parameter_B, printf_B;
    const struct tg_language *language;
    struct rt_image_limits images;
    enum tg_gen gen;           /* whose rules lay out images, and decide their formats */
    enum tg_tiling tiling;     /* of the images that may be tiled */
    enum tg_route route;       /* of every transfer that touches the device's own memory */
    bool works_in_host_memory; /* else CL_MEM_USE_HOST_PTR gives a mirror, except of a frame */
};

struct _cl_platform_id { /* NOLINT(bugprone-reserved-identifier) */
    struct rt_object object;
    cl_device_id device;
};

struct _cl_device_id { /* NOLINT(bugprone-reserved-identifier) */
    struct rt_object object;
    struct _cl_platform_id platform;
    struct rt_device_info info;
    cl_name_version extensions[RT_MAX_EXTENSIONS]; /* the host API's and the language's */
    size_t extension_count;
    char extension_names[RT_MAX_EXTENSIONS * CL_NAME_VERSION_MAX_NAME_SIZE];
    const struct rt_device_ops *ops;
    struct tg_engine *engine;
    struct rt_scheduler scheduler;
};

/* Each fills in info and ops, and may make the engine. False if there is no such device. */
bool rt_cpu_probe(cl_device_id device);
bool rt_gen_probe(cl_device_id device);

/* The devices, which last as long as the process. NULL past the last. */
cl_device_id rt_device_at(cl_uint index);

bool rt_device_has(cl_device_id device, const char *extension);

/* Readies a device for a context. */
cl_int rt_device_start(cl_device_id device);

/* The OpenCL error for a failure of the library to carry out a valid request. */
cl_int rt_error_of(enum tg_status status);

/* Returns when the transfer is done. */
cl_int rt_device_transfer(cl_device_id device, const struct tg_job *job);

static inline bool rt_kernels_address(enum tg_tiling tiling)
{
    return tiling == TG_TILING_LINEAR || tiling == TG_TILING_X || tiling == TG_TILING_Y ||
           tiling == TG_TILING_4;
}
