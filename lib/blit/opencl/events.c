/* Events as fences, and fences as events. */
#include <stdlib.h>

#include "blit/opencl/device.h"

cl_int tg_cl_finish(cl_event event)
{
    cl_int error = clWaitForEvents(1, &event), state = CL_COMPLETE;
    /* The command's own error says more, and NVIDIA's wait does not always report one. */
    tg_cl_state(event, &state);
    if (state < 0)
        error = state;
    else if (state != CL_COMPLETE)
        clWaitForEvents(1, &event); /* it may still be using the caller's rows */
    clReleaseEvent(event);
    return error;
}

static void release_event(void *event)
{
    clReleaseEvent(event);
}

void tg_cl_bind(struct tg_cl_device *device, struct tg_cl_watch *watch, struct tg_fence *fence,
                cl_event event, cl_command_queue queue)
{
    tg_fence_attach(fence, event, release_event);
    /* The command cannot be taken back, and until it is flushed it may never start. */
    if (queue && clFlush(queue) != CL_SUCCESS)
        clFlush(queue);
    tg_cl_watch_start(&device->watcher, watch, event, fence);
}

cl_event tg_cl_bound_event(const struct tg_fence *fence)
{
    return tg_fence_attachment(fence, release_event);
}

static void end_event(void *event, enum tg_status status)
{
    cl_int carried = tg_status_opencl(status);
    cl_int state = status == TG_OK ? CL_COMPLETE
                   : carried       ? carried
                                   : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    /* Whatever waits for the event would wait for ever, so a failure gets a second try. */
    if (clSetUserEventStatus(event, state) != CL_SUCCESS)
        clSetUserEventStatus(event, state);
    clReleaseEvent(event);
}

static void complete_event(void *event, enum tg_status status)
{
    (void)status;
    end_event(event, TG_OK);
}

enum tg_status tg_cl_follow(cl_context context, struct tg_fence *fence, bool forgiving,
                            cl_event *event)
{
    cl_int error;
    cl_event made = clCreateUserEvent(context, &error);
    if (error)
        return tg_cl_status(error);
    clRetainEvent(made);
    enum tg_status status = tg_fence_notify(fence, forgiving ? complete_event : end_event, made);
    if (status == TG_OK) {
        *event = made;
    } else {
        complete_event(made, status);
        clReleaseEvent(made);
    }
    return status;
}

enum tg_status tg_opencl_fence(struct tg_engine *engine, cl_event event, struct tg_fence **fence)
{
    struct tg_cl_device *device = tg_engine_device(engine, &tg_cl_ops);
    if (!device || !event || !fence)
        return device ? TG_ERROR_NULL : TG_ERROR_ENGINE_KIND;
    cl_command_queue queue; /* a user event has none */
    struct tg_cl_watch *watch = nullptr;
    enum tg_status status = tg_cl_status(
        clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, nullptr));
    if (status != TG_OK ||
        (status = tg_cl_watch_create(&device->watcher, false, &watch)) != TG_OK ||
        (status = tg_fence_create(fence)) != TG_OK) {
        free(watch);
        return status;
    }
    clRetainEvent(event);
    tg_cl_bind(device, watch, *fence, event, queue);
    return TG_OK;
}

enum tg_status tg_opencl_event(struct tg_engine *engine, struct tg_fence *fence, cl_event *event)
{
    const struct tg_cl_device *device = tg_engine_device(engine, &tg_cl_ops);
    if (!device || !fence || !event)
        return device ? TG_ERROR_NULL : TG_ERROR_ENGINE_KIND;
    cl_event bound = tg_cl_bound_event(fence);
    cl_context context = nullptr;
    if (bound)
        clGetEventInfo(bound, CL_EVENT_CONTEXT, sizeof(cl_context), &context, nullptr);
    if (context != device->context)
        return tg_cl_follow(device->context, fence, false, event);
    *event = bound;
    return tg_cl_status(clRetainEvent(bound));
}
