/*
 * The engine for images in OpenCL buffers, on any OpenCL 1.2 device. Link with tegula-opencl.
 *
 * A transfer that touches a cl_mem takes its turn in the caller's queue as a command would: after
 * and before its neighbours in an in-order queue, and after barriers in an out-of-order one. A
 * failed OpenCL call gives a status from which tg_status_opencl() takes the error, and the engine
 * stays usable.
 */
#pragma once

#include <tegula/transfer.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

TG_BEGIN_DECLS

struct tg_opencl_desc {
    cl_command_queue queue; /* which names the context and the device; the engine retains it */
    struct tg_host_desc host;
    bool as_discrete; /* ignore that the device shares the host's memory */
};

/* The kernel is built, and staging allocated, by the first transfers that need them. */
TG_API enum tg_status tg_opencl_engine_create(const struct tg_opencl_desc *desc,
                                              struct tg_engine **engine);

/* All of a buffer or sub-buffer, which the caller keeps owning. A parent's flags are what count. */
TG_API enum tg_status tg_opencl_memory(cl_mem buffer, struct tg_memory *memory);

/* A fence, for you to release, that is signalled when the event ends. It flushes the event's queue.
 */
TG_API enum tg_status tg_opencl_fence(struct tg_engine *engine, cl_event event,
                                      struct tg_fence **fence);

/* An event, for you to release, that ends when the fence is signalled, and fails if it does. */
TG_API enum tg_status tg_opencl_event(struct tg_engine *engine, struct tg_fence *fence,
                                      cl_event *event);

TG_END_DECLS
