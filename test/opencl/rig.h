/* The driver, through the real loader: a context and a queue for each test, and short cuts. */
#pragma once

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "support/test.h"

#define ASSERT_CL(call) ck_assert_int_eq(call, CL_SUCCESS)

extern struct rig {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order */
} rig;

/* Adds a case whose tests find the rig open. */
TCase *rig_case(Suite *suite, const char *name);

/* For a test of a plain test_case. tiling is a value for TEGULA_TILING, or NULL. */
void rig_open(const char *tiling);
void rig_close(void);

/* Every value of TEGULA_TILING, for a loop test. */
extern const char *const rig_tilings[4];
/* How many of them the device has. */
int rig_tiling_count(void);

/* Whether the suite runs on the Gen device, as it does with TEGULA_GEN=1. It opens nothing. */
bool rig_is_gen(void);

/* These fail the test on any error. What they return is released when the rig closes. */
cl_command_queue rig_queue(cl_command_queue_properties properties);
cl_event rig_user_event(void);
/* A copy of data, or undefined bytes if that is NULL. */
cl_mem rig_buffer(size_t size_B, const void *data);
cl_mem rig_image(cl_mem_flags flags, cl_image_format format, cl_image_desc desc, void *host_ptr);
/* A failed build shows its log. */
cl_program rig_program(const char *source, const char *options);
cl_kernel rig_kernel(cl_program program, const char *name);

/* Where a call may put an event that the rig will release. */
cl_event *rig_event(void);
/* Likewise, memory from calloc. */
void *rig_alloc(size_t size_B);

#define RIG_ARG(kernel, index, type, value) \
    ASSERT_CL(clSetKernelArg(kernel, index, sizeof(type), (typeof(type)[]){ value }))

/* Sets the first arguments to memory objects, runs over up to three sizes, and waits. */
void rig_run(cl_kernel kernel, const cl_mem *memories, cl_uint count, const size_t global[3]);

void rig_read(cl_mem buffer, void *data, size_t size_B);
cl_int rig_status(cl_event event);
