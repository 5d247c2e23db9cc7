/* Runs kernels on the CPU. */
#pragma once

#include "../compiler/abi.h"
#include "../compiler/compiler.h"

#include <tegula/transfer.h>

/* What the device reports. */
enum {
    TG_CPU_MAX_GROUP_SIZE = 4096, /* in all, and along each dimension */
    TG_CPU_GROUP_MULTIPLE = TG_CPU_LANES,
    TG_CPU_LOCAL_MEMORY_B = 1 << 20,
    TG_CPU_MAX_PARAMETER_B = 4096,
    TG_CPU_PRINTF_BUFFER_B = 1 << 20,
    TG_CPU_ALIGN_B = 128, /* of the largest type, which buffers must honour */
};

struct tg_launch_image {
    struct tg_image image; /* in host memory */
    cl_mem_object_type type;
    cl_image_format format;
};

struct tg_launch_sampler {
    bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter, mip_filter; /* a mip_filter of 0 is CL_FILTER_NEAREST */
    float lod_min, lod_max;
};

/* The kernel's tg_arg_info says which member counts. */
union tg_launch_arg {
    const void *value; /* aligned as its type is, or else as max_align_t */
    void *buffer;      /* may be NULL */
    size_t local_B;
    struct tg_launch_image image;
    struct tg_launch_sampler sampler;
};

/* The caller has checked it against the kernel and the limits above. */
struct tg_ndrange {
    uint32_t dimensions; /* entries past these are ignored */
    size_t offset[3], global[3];
    size_t local[3]; /* divides global; zeros take the kernel's required size, or a good one */
};

/*
 * Runs a kernel, which is one of tg_module_kernels(executable), and returns when it is done and
 * its printf output is on stdout. It uses the engine's threads, and several may call at once.
 * The first launch of a kernel generates its machine code. An empty range runs nothing.
 * Fails with CL_OUT_OF_HOST_MEMORY or CL_OUT_OF_RESOURCES, and may say why in *log, as tg_build
 * does.
 */
cl_int tg_launch(struct tg_engine *engine, struct tg_module *executable,
                 const struct tg_kernel_info *kernel, const struct tg_ndrange *range,
                 const union tg_launch_arg *args, char **log);
