/* Queues, and the commands that only order others. */
#include <stdlib.h>

#include "api/api.h"

static void destroy(void *object)
{
    cl_command_queue queue = object;
    rt_drop(queue->context);
    free(queue);
}

static cl_int check_flags(cl_command_queue_properties flags)
{
    const cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    const cl_command_queue_properties needed =
        CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if (flags & ~(RT_QUEUE_FLAGS | on_device) || (flags & on_device && (flags & needed) != needed))
        return CL_INVALID_VALUE;
    return flags & on_device ? CL_INVALID_QUEUE_PROPERTIES : CL_SUCCESS;
}

static cl_int read_properties(cl_command_queue queue, const cl_queue_properties *list)
{
    if (!rt_read_properties(list, &queue->properties))
        return CL_INVALID_VALUE;
    bool has_size = false;
    for (const cl_properties *pair = queue->properties.list; pair[0]; pair += 2) {
        if (pair[0] == CL_QUEUE_PROPERTIES)
            queue->flags = pair[1];
        else if (pair[0] == CL_QUEUE_SIZE)
            has_size = true;
        else
            return CL_INVALID_VALUE;
    }
    cl_int error = check_flags(queue->flags);
    return !error && has_size ? CL_INVALID_VALUE : error;
}

static cl_command_queue create(cl_context context, cl_device_id device,
                               cl_command_queue_properties flags, const cl_queue_properties *list,
                               cl_int *errcode_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);
    if (device != context->device)
        return rt_refused(CL_INVALID_DEVICE, errcode_ret);
    cl_command_queue queue = malloc(sizeof *queue);
    if (!queue)
        return rt_refused(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    *queue = (struct _cl_command_queue){ .context = rt_hold(context), .flags = flags };
    rt_object_init(&queue->object, RT_QUEUE, destroy);
    return rt_created(queue, read_properties(queue, list), errcode_ret);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret)
{
    return create(context, device, properties, nullptr, errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret)
{
    return create(context, device, 0, properties, errcode_ret);
}

cl_int clRetainCommandQueue(cl_command_queue command_queue)
{
    return rt_retain(command_queue, RT_QUEUE);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue)
{
    return rt_release(command_queue, RT_QUEUE);
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    cl_command_queue queue = command_queue;
    if (!rt_is(queue, RT_QUEUE) || param_name == CL_QUEUE_SIZE) /* of device queues only */
        return CL_INVALID_COMMAND_QUEUE;
    const struct rt_answer table[] = {
        RT_VALUE(CL_QUEUE_CONTEXT, cl_context, queue->context),
        RT_VALUE(CL_QUEUE_DEVICE, cl_device_id, queue->context->device),
        RT_VALUE(CL_QUEUE_REFERENCE_COUNT, cl_uint, queue->object.references),
        RT_VALUE(CL_QUEUE_PROPERTIES, cl_command_queue_properties, queue->flags),
        RT_ARRAY(CL_QUEUE_PROPERTIES_ARRAY, queue->properties.list, queue->properties.count),
        RT_VALUE(CL_QUEUE_DEVICE_DEFAULT, cl_command_queue, nullptr),
    };
    return RT_ANSWER(table);
}

/* A command is submitted as it is enqueued. */
cl_int clFlush(cl_command_queue command_queue)
{
    if (!rt_is(command_queue, RT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    rt_flush(command_queue);
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue command_queue)
{
    return rt_is(command_queue, RT_QUEUE) ? rt_finish(command_queue) : CL_INVALID_COMMAND_QUEUE;
}

static cl_int enqueue_empty(cl_command_queue queue, cl_command_type type, struct rt_order order)
{
    if (!rt_is(queue, RT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    return rt_enqueue(queue, &(struct rt_command){ .type = type }, order);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event *event_wait_list, cl_event *event)
{
    return enqueue_empty(command_queue, CL_COMMAND_MARKER, RT_ORDER(CL_FALSE));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event)
{
    return enqueue_empty(command_queue, CL_COMMAND_BARRIER, RT_ORDER(CL_FALSE));
}

cl_int clEnqueueMarker(cl_command_queue command_queue, cl_event *event)
{
    if (rt_is(command_queue, RT_QUEUE) && !event)
        return CL_INVALID_VALUE;
    return clEnqueueMarkerWithWaitList(command_queue, 0, nullptr, event);
}

cl_int clEnqueueBarrier(cl_command_queue command_queue)
{
    return clEnqueueBarrierWithWaitList(command_queue, 0, nullptr, nullptr);
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events,
                              const cl_event *event_list)
{
    if (rt_is(command_queue, RT_QUEUE) && (!num_events || !event_list))
        return CL_INVALID_VALUE;
    cl_int error = clEnqueueBarrierWithWaitList(command_queue, num_events, event_list, nullptr);
    return error == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : error;
}
