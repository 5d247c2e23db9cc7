/* What every OpenCL handle starts with. */
#pragma once

#include <CL/cl_icd.h>
#include <stdatomic.h>

#include "util.h"

/* Each kind is numbered as the error for a handle that is not of it. */
enum rt_kind {
    RT_PLATFORM = CL_INVALID_PLATFORM,
    RT_DEVICE = CL_INVALID_DEVICE,
    RT_CONTEXT = CL_INVALID_CONTEXT,
    RT_QUEUE = CL_INVALID_COMMAND_QUEUE,
    RT_MEMORY = CL_INVALID_MEM_OBJECT,
    RT_SAMPLER = CL_INVALID_SAMPLER,
    RT_PROGRAM = CL_INVALID_PROGRAM,
    RT_KERNEL = CL_INVALID_KERNEL,
    RT_EVENT = CL_INVALID_EVENT,
};

struct rt_object {
    const cl_icd_dispatch *dispatch; /* first, where the loader looks for it */
    enum rt_kind kind;
    atomic_uint references; /* the application's */
    atomic_uint holds;      /* those and the driver's own: the last one destroys the object */
    void (*destroy)(void *object);
    struct rt_destructor *_Atomic destructors;
};

extern const cl_icd_dispatch rt_dispatch;

/* The object starts with one reference. destroy frees it. */
void rt_object_init(struct rt_object *object, enum rt_kind kind, void (*destroy)(void *object));

static inline bool rt_is(const void *handle, enum rt_kind kind)
{
    const struct rt_object *object = handle;
    return object && object->dispatch == &rt_dispatch && object->kind == kind;
}

/* clRetain* and clRelease*. */
cl_int rt_retain(void *handle, enum rt_kind kind);
cl_int rt_release(void *handle, enum rt_kind kind);

/* Keep an object alive without showing in its reference count. Both ignore NULL. */
void *rt_hold(void *handle);
void rt_drop(void *handle);

/* An application's callback for the end of a context or of a memory object. Set one of the two. */
struct rt_destructor {
    void(CL_CALLBACK *of_context)(cl_context context, void *data);
    void(CL_CALLBACK *of_memory)(cl_mem memory, void *data);
    void *data;
    struct rt_destructor *next;
};

/* They are called in the reverse order of their adding. */
cl_int rt_add_destructor(void *handle, enum rt_kind kind, struct rt_destructor destructor);
