/*
 * A transfer's place in the caller's queue. One that is a single kernel, or small and blocking, is
 * simply enqueued there. Any other needs the CPU on the way, and runs in the engine's own queues:
 * a marker in the caller's tells when its turn has come, and a barrier holds the turn.
 */
#include <stdlib.h>

#include "blit/opencl/device.h"
#include "blit/options.h"

/* What follows a user event's failure is up to the driver, so those are not left to it. */
static bool is_own_command(const struct tg_cl_device *device, cl_event event)
{
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
    return event &&
           !clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(cl_context), &context, nullptr) &&
           !clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue,
                           nullptr) &&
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

/* What can be put in the caller's queue. */
struct command {
    enum {
        LAUNCH,
        MARKER,
        BARRIER
    } kind;
    const struct tg_job *job;
    struct tg_cl_after after;
};

static cl_int put(struct tg_cl_device *device, struct command command, cl_event *event)
{
    cl_command_queue queue = device->callers.queue;
    if (command.kind == LAUNCH)
        return tg_cl_launch(device, queue, command.job, command.after, event);
    return (command.kind == MARKER ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(
        queue, command.after.count, command.after.count ? command.after.events : nullptr, event);
}

static enum tg_status put_and_wait(struct tg_cl_device *device, struct command command)
{
    cl_event event;
    cl_int error = put(device, command, &event);
    return tg_cl_status(error ? error : tg_cl_finish(event));
}

static enum tg_status put_and_watch(struct tg_cl_device *device, struct command command,
                                    struct tg_fence *fence)
{
    cl_event event;
    struct tg_cl_watch *watch = nullptr;
    enum tg_status status = tg_cl_watch_create(&device->watcher, true, &watch);
    if (status == TG_OK && (status = tg_cl_status(put(device, command, &event))) == TG_OK)
        tg_cl_bind(device, watch, fence, event, device->callers.queue);
    else
        free(watch);
    return status;
}

/* With no wait list, a marker would wait for every command, even out of order. */
static struct command turn_marker(const struct tg_cl_device *device)
{
    return (struct command){ MARKER, .after = { !device->in_order, &device->done } };
}

static enum tg_status run_now(struct tg_cl_device *device, const struct tg_job *job,
                              const struct tg_plan *plan, const struct tg_options *options)
{
    const struct tg_plan only_wait = {};
    enum tg_status status = tg_engine_schedule(device->engine, job, &only_wait, options, nullptr);
    if (status != TG_OK || !plan->count)
        return status;
    if (!tg_job_has_host_side(job))
        return put_and_wait(device, (struct command){ LAUNCH, job });

    struct tg_way way = plan->ways[0];
    bool is_small = way.route == TG_ROUTE_CPU ? !device->shares_memory && tg_cl_moves_as_tiles(job)
                                              : tg_extent_B(job->extent) <= TG_CL_SMALL_B;
    if (is_small && pthread_mutex_trylock(&device->callers.lock) == 0) {
        status = tg_cl_run_small(device, &device->callers, job, way.route);
        pthread_mutex_unlock(&device->callers.lock);
        return status;
    }
    status = put_and_wait(device, turn_marker(device));
    return status != TG_OK ? status
                           : tg_engine_schedule(device->engine, job, plan, options, nullptr);
}

static void release_fence(void *fence, enum tg_status status)
{
    (void)status;
    tg_fence_release(fence);
}

/*
 * The barrier is lifted even by a failure, which would otherwise spoil the caller's queue. Out of
 * order it is a marker, which holds up only later barriers and clFinish. If it fails, PoCL 3.1
 * uses its event without holding it, so a fence keeps that until it has ended and been lifted.
 */
static enum tg_status hold_turn(struct tg_cl_device *device, struct tg_fence *fence)
{
    struct tg_fence *keeper = nullptr;
    enum tg_status status = tg_fence_create(&keeper);
    if (status != TG_OK || (status = tg_fence_notify(fence, release_fence, keeper)) != TG_OK) {
        tg_fence_release(keeper);
        return status;
    }
    cl_event end;
    if ((status = tg_cl_follow(device->context, fence, true, &end)) == TG_OK) {
        struct command hold = { device->in_order ? BARRIER : MARKER, .after = { 1, &end } };
        status = put_and_watch(device, hold, keeper);
        clReleaseEvent(end);
    }
    return status;
}

static enum tg_status run_later(struct tg_cl_device *device, const struct tg_job *job,
                                const struct tg_plan *plan, const struct tg_options *options,
                                struct tg_fence *fence)
{
    struct tg_fence *turn = nullptr;
    struct tg_options in_turn = {};
    enum tg_status status = tg_fence_create(&turn);
    if (status == TG_OK && (status = tg_options_also_after(options, turn, &in_turn)) == TG_OK &&
        (status = put_and_watch(device, turn_marker(device), turn)) == TG_OK &&
        (status = hold_turn(device, fence)) == TG_OK)
        status = tg_engine_schedule(device->engine, job, plan, &in_turn, fence);
    tg_fence_release(turn);
    free((void *)in_turn.after);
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
    if (plan->count && !tg_job_has_host_side(job) &&
        list_events(device, options, events, &after.count))
        return put_and_watch(device, (struct command){ LAUNCH, job, after }, fence);
    return run_later(device, job, plan, options, fence);
}
