#include "runtime/event.h"

#include <stdlib.h>

static thread_local unsigned callback_depth;

static void destroy(void *object)
{
    cl_event event = object;
    rt_drop(event->queue);
    rt_drop(event->context);
    free(event);
}

cl_event rt_event_create(cl_context context, cl_command_queue queue,
                         const struct rt_command *command, size_t edge_count)
{
    cl_event event = malloc(sizeof *event + edge_count * sizeof event->edges[0]);
    if (!event)
        return nullptr;
    *event = (struct _cl_event){
        .context = rt_hold(context),
        .queue = rt_hold(queue),
        .command = *command,
        .status = CL_SUBMITTED,
    };
    rt_object_init(&event->object, RT_EVENT, destroy);
    return event;
}

struct rt_callback *rt_event_advance(cl_event event, cl_int status)
{
    event->status = status;
    struct rt_callback *due = nullptr;
    for (struct rt_callback **link = &event->callbacks; *link;) {
        struct rt_callback *callback = *link;
        if (callback->trigger < status) {
            link = &callback->next;
            continue;
        }
        *link = callback->next;
        callback->next = due;
        due = callback;
    }
    return due;
}

void rt_event_call(cl_event event, struct rt_callback *due, cl_int status)
{
    for (struct rt_callback *next; due; due = next) {
        callback_depth++;
        due->call(event, status < 0 ? status : due->trigger, due->data);
        callback_depth--;
        next = due->next;
        free(due);
    }
}

bool rt_is_in_callback(void)
{
    return callback_depth;
}

cl_int rt_event_add_callback(cl_event event, struct rt_callback callback)
{
    struct rt_callback *added = malloc(sizeof *added);
    if (!added)
        return CL_OUT_OF_HOST_MEMORY;
    *added = callback;

    struct rt_scheduler *scheduler = rt_scheduler_of(event->context);
    pthread_mutex_lock(&scheduler->lock);
    cl_int status = event->status;
    bool is_due = status <= callback.trigger;
    if (!is_due) {
        added->next = event->callbacks;
        event->callbacks = added;
    }
    pthread_mutex_unlock(&scheduler->lock);
    if (is_due)
        rt_event_call(event, added, status);
    return CL_SUCCESS;
}
