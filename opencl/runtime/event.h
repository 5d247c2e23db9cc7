/* Events. One that comes from a queue is also its command. */
#pragma once

#include "runtime/context.h"

/* That event waits for the one in whose list the edge is. */
struct rt_edge {
    cl_event event;
    struct rt_edge *next;
};

struct rt_callback {
    void(CL_CALLBACK *call)(cl_event event, cl_int status, void *data);
    void *data;
    cl_int trigger;
    struct rt_callback *next;
};

struct rt_times {
    cl_ulong queued_ns, started_ns, ended_ns;
};

struct _cl_event { /* NOLINT(bugprone-reserved-identifier) */
    struct rt_object object;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event */
    struct rt_command command;
    struct rt_times times; /* final once the status is */
    atomic_int status;     /* written under the lock */

    /* Under the scheduler's lock. */
    uint64_t number; /* its place in the queue */
    size_t blockers; /* the dependencies that have not ended */
    bool is_doomed;  /* one of them failed */
    bool is_ready;   /* it is in the scheduler's list */
    bool follows_all;
    cl_event older, newer, previous_ready, next_ready;
    struct rt_edge *dependants;
    struct rt_callback *callbacks;
    struct rt_edge edges[]; /* one for each dependency */
};

/* A submitted event with room for its dependencies, or NULL. */
cl_event rt_event_create(cl_context context, cl_command_queue queue,
                         const struct rt_command *command, size_t edge_count);

cl_int rt_event_add_callback(cl_event event, struct rt_callback callback);

/* Under the lock: sets the status, and detaches the callbacks that are now due. */
struct rt_callback *rt_event_advance(cl_event event, cl_int status);
/* Outside it: calls and frees them. */
void rt_event_call(cl_event event, struct rt_callback *due, cl_int status);
bool rt_is_in_callback(void);

static inline struct rt_scheduler *rt_scheduler_of(cl_context context)
{
    return &context->device->scheduler;
}
