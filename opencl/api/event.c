#include "runtime/event.h"
#include "api/api.h"

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);
    cl_event event =
        rt_event_create(context, nullptr, &(struct rt_command){ .type = CL_COMMAND_USER }, 0);
    return rt_created(event, event ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status)
{
    if (!rt_is(event, RT_EVENT) || event->queue)
        return CL_INVALID_EVENT;
    if (execution_status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    return rt_signal(event, execution_status) ? CL_SUCCESS : CL_INVALID_OPERATION;
}

cl_int clRetainEvent(cl_event event)
{
    return rt_retain(event, RT_EVENT);
}

cl_int clReleaseEvent(cl_event event)
{
    if (!rt_is(event, RT_EVENT) || event->queue)
        return rt_release(event, RT_EVENT);
    cl_int error = rt_release(rt_hold(event), RT_EVENT);
    /* Nobody could set it any more, and its dependants would wait for ever. */
    if (!event->object.references)
        rt_signal(event, CL_INVALID_EVENT);
    rt_drop(event);
    return error;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list)
{
    if (!num_events || !event_list)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_events; i++) {
        if (!rt_is(event_list[i], RT_EVENT))
            return CL_INVALID_EVENT;
        if (event_list[i]->context != event_list[0]->context)
            return CL_INVALID_CONTEXT;
    }
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < num_events; i++)
        if (rt_wait(event_list[i]) < 0)
            error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return error;
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void(CL_CALLBACK *pfn_notify)(cl_event, cl_int, void *), void *user_data)
{
    cl_int trigger = command_exec_callback_type;
    if (!rt_is(event, RT_EVENT))
        return CL_INVALID_EVENT;
    if (!pfn_notify || trigger < CL_COMPLETE || trigger > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    return rt_event_add_callback(event, (struct rt_callback){ pfn_notify, user_data, trigger });
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is(event, RT_EVENT))
        return CL_INVALID_EVENT;
    const struct rt_answer table[] = {
        RT_VALUE(CL_EVENT_COMMAND_QUEUE, cl_command_queue, event->queue),
        RT_VALUE(CL_EVENT_CONTEXT, cl_context, event->context),
        RT_VALUE(CL_EVENT_COMMAND_TYPE, cl_command_type, event->command.type),
        RT_VALUE(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, event->status),
        RT_VALUE(CL_EVENT_REFERENCE_COUNT, cl_uint, event->object.references),
    };
    return RT_ANSWER(table);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    if (!rt_is(event, RT_EVENT))
        return CL_INVALID_EVENT;
    if (!event->queue || !(event->queue->flags & CL_QUEUE_PROFILING_ENABLE) ||
        event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    const struct rt_answer table[] = {
        RT_VALUE(CL_PROFILING_COMMAND_QUEUED, cl_ulong, event->times.queued_ns),
        RT_VALUE(CL_PROFILING_COMMAND_SUBMIT, cl_ulong, event->times.queued_ns),
        RT_VALUE(CL_PROFILING_COMMAND_START, cl_ulong, event->times.started_ns),
        RT_VALUE(CL_PROFILING_COMMAND_END, cl_ulong, event->times.ended_ns),
        RT_VALUE(CL_PROFILING_COMMAND_COMPLETE, cl_ulong, event->times.ended_ns),
    };
    return RT_ANSWER(table);
}
