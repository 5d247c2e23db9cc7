/* The checks that buffers and images share. */
#pragma once

#include "api/api.h"
#include "runtime/memory.h"

/* CL_INVALID_VALUE if the flags are unknown, or exclude each other. */
cl_int rt_check_flags(cl_mem_flags flags);

/* Checks the flags and host pointer of a new object, and adds the flags of its parent, if any. */
cl_int rt_settle_flags(cl_mem_flags *flags, const void *host_ptr, cl_mem parent);

/* What a command needs of a memory object. */
enum rt_use {
    RT_USE_BUFFER = 1,
    RT_USE_IMAGE = 2,
    RT_USE_HOST_READ = 4,
    RT_USE_HOST_WRITE = 8,
};

/* Checks the queue too. */
cl_int rt_check_use(cl_command_queue queue, cl_mem memory, unsigned use);
