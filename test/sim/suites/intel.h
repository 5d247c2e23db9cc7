/* Intel's own OpenCL driver, unmodified, running on the simulator. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120

#include "sim/control.h"
#include "support/test.h"

#include <CL/cl.h>

#define OK(call) ck_assert_int_eq(call, CL_SUCCESS)

extern struct intel {
    const struct sim_control *sim;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
} intel;

/* If the driver or the simulator is absent, it reports the suite as skipped and returns false. */
bool intel_available(const char *suite);

/* Compiles a file of this directory, once, for the case's tests. Each starts with it loaded. */
void intel_compile(const char *file, const char *options);
void intel_start(void);
void intel_stop(void);

cl_mem intel_buffer(const void *data, size_t size_B);
/* Arguments are buffers, images or samplers, and end with NULL. A group of 0 lets the driver
 * choose. */
void intel_run(const char *name, size_t items, size_t group, void *const *arguments);
/* Reads the buffer and releases it. */
void intel_take(cl_mem buffer, void *data, size_t size_B);
