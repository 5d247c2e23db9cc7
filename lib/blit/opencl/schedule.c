/*
 * A transfer's place in the caller's queue. One that is a single kernel, or small and blocking, is
 * simply enqueued there. Any other needs the CPU on the way, and runs in the engine's own queues:
 * a marker in the caller's tells when its turn has come, and a barrier holds the turn.
 */
#include <stdlib.h>

#include "blit/opencl/device.h"

static enum tg_status await_all(const struct tg_options *options)
{
    enum tg_status status = TG_OK;
    for (uint32_t i = 0; i < options->after_count && status == TG_OK; i++)
        status = tg_fence_wait(options->after[i], TG_FOREVER);
    return status;
}

/* What follows a user event's failure is up to the driver, so those are not left to it. */
static bool is_own_command(const struct tg_cl_device *device, cl_event event)
{
    cl_context context = NULL;
    cl_command_queue queue = NULL;
    return event && !clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(cl_context), &context, NULL) &&
           !clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL) &&
           context == device->context && queue;
}

enum {
    MAX_NATIVE = 16
};

/* Lists the unfinished dependencies as events. False if the host has to wait for one. */
static bool list_events(const struct tg_cl_device *device, const struct tg_options *options,
                        cl_event events[MAX_NATIVE], cl_uint *count)
{
    for (uint32_t i = 0; i < options->after_count; i++) {
        enum tg_status status = tg_fence_wait(options->after[i], 0);
        if (status == TG_OK)
            continue;
        cl_event event = tg_cl_bound_event(options->after[i]);
        if (status != TG_ERROR_TIMEOUT || *count == MAX_NATIVE || !is_own_command(device, event))
            return false;
        events[(*count)++] = event;
    }
    return true;
}

static enum tg_status launch(struct tg_cl_device *device, const struct tg_job *job,
                             struct tg_cl_after after, struct tg_fence *fence)
{
    cl_event event;
    cl_int error = tg_cl_launch(device, device->callers.queue, job, after, &event);
    if (error || !fence)
        return tg_cl_status(error ? error : tg_cl_finish(event));
    return tg_cl_bind(device, fence, event);
}

/* With no wait list, a marker would wait for every command, even out of order. */
static cl_int mark_turn(struct tg_cl_device *device, cl_event *turn)
{
    return clEnqueueMarkerWithWaitList(device->callers.queue, !device->in_order,
                                       device->in_order ? NULL : &device->done, turn);
}

static enum tg_status run_now(struct tg_cl_device *device, const struct tg_job *job,
                              const struct tg_plan *plan, const struct tg_options *options)
{
    enum tg_status status = await_all(options);
    if (status != TG_OK || !plan->count)
        return status;
    if (!tg_cl_touches_host(job))
        return launch(device, job, (struct tg_cl_after){ 0 }, NULL);

    struct tg_way way = plan->ways[0];
    bool is_small = way.route == TG_ROUTE_CPU ? !device->shares_memory && tg_cl_moves_as_tiles(job)
                                              : tg_extent_B(job->extent) <= TG_CL_SMALL_B;
    if (is_small && pthread_mutex_trylock(&device->callers.lock) == 0) {
        status = tg_cl_run_small(device, &device->callers, job, way.route);
        pthread_mutex_unlock(&device->callers.lock);
        return status;
    }
    cl_event turn;
    cl_int error = mark_turn(device, &turn);
    if (error || (error = tg_cl_finish(turn)))
        return tg_cl_status(error);
    return tg_engine_schedule(device->engine, job, plan, options, NULL);
}

/* The barrier is lifted even by a failure, which would otherwise spoil the caller's queue. */
static enum tg_status hold_turn(struct tg_cl_device *device, struct tg_fence *fence)
{
    cl_event end;
    enum tg_status status = tg_cl_follow(device->context, fence, true, &end);
    if (status == TG_OK) {
        cl_command_queue queue = device->callers.queue;
        /* Out of order, a marker holds up only the barriers and clFinish that come after it. */
        status = tg_cl_status(device->in_order ? clEnqueueBarrierWithWaitList(queue, 1, &end, NULL)
                                               : clEnqueueMarkerWithWaitList(queue, 1, &end, NULL));
        clReleaseEvent(end);
    }
    return status;
}

static enum tg_status run_later(struct tg_cl_device *device, const struct tg_job *job,
                                const struct tg_plan *plan, const struct tg_options *options,
                                struct tg_fence *fence)
{
    struct tg_fence **after = calloc(options->after_count + (size_t)1, sizeof(struct tg_fence *));
    if (!after)
        return TG_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < options->after_count; i++)
        after[i + 1] = options->after[i];
    struct tg_options in_turn = *options;
    in_turn.after = after;
    in_turn.after_count++;

    cl_event turn;
    enum tg_status status = tg_fence_create(&after[0]);
    if (status == TG_OK && (status = tg_cl_status(mark_turn(device, &turn))) == TG_OK)
        status = tg_cl_bind(device, after[0], turn);
    if (status == TG_OK && (status = hold_turn(device, fence)) == TG_OK)
        status = tg_engine_schedule(device->engine, job, plan, &in_turn, fence);
    tg_fence_release(after[0]);
    free(after);
    return status;
}

enum tg_status tg_cl_schedule(void *data, const struct tg_job *job, const struct tg_plan *plan,
                              const struct tg_options *options, struct tg_fence *fence)
{
    struct tg_cl_device *device = data;
    if (!fence)
        return run_now(device, job, plan, options);
    cl_event events[MAX_NATIVE];
    struct tg_cl_after after = { 0, events };
    if (plan->count && !tg_cl_touches_host(job) &&
        list_events(device, options, events, &after.count))
        return launch(device, job, after, fence);
    return run_later(device, job, plan, options, fence);
}
