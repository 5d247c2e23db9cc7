/* What the entry points share. They keep OpenCL's names, and only the ICD's are exported. */
#pragma once

#include <string.h>

#include "runtime/context.h"

#define RT_EXPORT __attribute__((visibility("default")))

/* A row of a clGet*Info table. */
struct rt_answer {
    cl_uint name;
    const void *data;
    size_t size_B;
};

// clang-format off
#define RT_VALUE(name, type, value) { name, (typeof(type)[]){ value }, sizeof(type) }
#define RT_ARRAY(name, data, count) { name, data, (count) * sizeof *(data) }
#define RT_TEXT(name, text) { name, text, strlen(text) + 1 }
#define RT_EMPTY(name) { name, nullptr, 0 }
// clang-format on

/* The arguments that every clGet*Info ends with. */
struct rt_query {
    cl_uint name;
    size_t size_B;
    void *value;
    size_t *size_ret;
};

cl_int rt_look_up(const struct rt_answer *table, size_t count, struct rt_query query);

/* The same, in a function whose parameters have the specification's names. */
#define RT_QUERY \
    ((struct rt_query){ param_name, param_value_size, param_value, param_value_size_ret })
#define RT_ANSWER(table) rt_look_up(table, TG_COUNT(table), RT_QUERY)

/* Likewise, for a clEnqueue*. */
#define RT_ORDER(blocks) \
    ((struct rt_order){ num_events_in_wait_list, event_wait_list, event, blocks })

/* Ends a clCreate*. On an error it releases the object, if there is one, and returns NULL. */
void *rt_created(void *object, cl_int error, cl_int *errcode_ret);

static inline void *rt_refused(cl_int error, cl_int *errcode_ret)
{
    return rt_created(nullptr, error, errcode_ret);
}

/* Copies a list of names and values, or NULL. False if it repeats a name, or cannot be valid. */
bool rt_read_properties(const cl_properties *list, struct rt_properties *properties);

/* The devices that a call names, which may be none: CL_INVALID_VALUE or CL_INVALID_DEVICE. */
cl_int rt_check_devices(cl_context context, cl_uint count, const cl_device_id *devices);

/* The platform's device. NULL names the first platform; an invalid one gives NULL. */
cl_device_id rt_platform_device(cl_platform_id platform);

/* CL_INVALID_DEVICE_TYPE, or CL_DEVICE_NOT_FOUND. */
cl_int rt_match_device_type(cl_device_id device, cl_device_type type);
