/* The OpenCL device that the suites run on: a GPU if there is one, else the first. */
#pragma once

#include <tegula/opencl.h>

#include "blit/rig.h"

#define ASSERT_CL(call) ck_assert_int_eq(call, CL_SUCCESS)

struct test_device {
    bool found, is_gpu, has_out_of_order;
    uint64_t max_buffer_B;
};

/* Asks in a child process, since a driver's threads would not survive the tests' forks. */
struct test_device test_probe_device(void);

/* The current test's, from test_open_engine until test_close_engine. */
extern cl_context test_context;
extern cl_command_queue test_queue;

struct tg_engine *test_open_engine(bool out_of_order, bool as_discrete);
void test_close_engine(struct tg_engine *engine);
cl_command_queue test_another_queue(void);

struct test_rig test_opencl_rig(const char *name, struct tg_engine *(*create)(void),
                                enum tg_route route);
