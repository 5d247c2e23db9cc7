/* Contexts, and the two kinds of object in them that are no more than their properties. */
#pragma once

#include "runtime/device.h"

/* No name may come twice, so the longest valid list is short. */
#define RT_MAX_PROPERTIES 16

/* A list of properties as it was given, with its final 0, or empty for NULL. */
struct rt_properties {
    cl_properties list[RT_MAX_PROPERTIES];
    size_t count;
};

struct _cl_context { /* NOLINT(bugprone-reserved-identifier) */
    struct rt_object object;
    cl_device_id device;
    struct rt_gl *gl; /* or NULL */
    struct rt_properties properties;
    void(CL_CALLBACK *notify)(const char *text, const void *detail, size_t detail_B, void *data);
    void *notify_data;
    /* Of the last mappings, since faulting in a new one takes ten times as long as filling it. */
    struct rt_staging *_Atomic spare_stagings[2];
};

#define RT_QUEUE_FLAGS (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)

struct _cl_command_queue { /* NOLINT(bugprone-reserved-identifier) */
    struct rt_object object;
    cl_context context;
    cl_command_queue_properties flags;
    struct rt_properties properties;

    /* Under the scheduler's lock. */
    cl_event oldest, newest; /* the unfinished commands */
    cl_event barrier;        /* the unfinished command that every new one must follow */
    uint64_t enqueued;
    cl_int failure; /* of a command that ran, until a call that waits has reported it */
};

struct rt_sampling {
    cl_bool is_normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter, mip_filter;
    cl_float lod_min, lod_max;
};

struct _cl_sampler { /* NOLINT(bugprone-reserved-identifier) */
    struct rt_object object;
    cl_context context;
    struct rt_sampling sampling;
    struct rt_properties properties;
};
