/* The OpenCL engine's life, and its choice of route. */
#include <stdlib.h>

#include "blit/opencl/device.h"

enum tg_status tg_opencl_memory(cl_mem buffer, struct tg_memory *memory)
{
    if (!buffer || !memory)
        return TG_ERROR_NULL;
    cl_mem_object_type type;
    cl_mem parent;
    size_t offset_B, size_B;
    cl_int error;
    if ((error = clGetMemObjectInfo(buffer, CL_MEM_TYPE, sizeof type, &type, nullptr)) ||
        (error = clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size_B, &size_B, nullptr)) ||
        (error = clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof offset_B, &offset_B, nullptr)) ||
        (error = clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent,
                                    nullptr)))
        return tg_cl_status(error);
    if (type != CL_MEM_OBJECT_BUFFER)
        return TG_ERROR_MEMORY_KIND;
    /* By way of the parent, so that overlapping sub-buffers are seen to overlap. */
    *memory = (struct tg_memory){ TG_MEMORY_OPENCL, parent ? parent : buffer, offset_B, size_B };
    return TG_OK;
}

/* Notes which of the kernel and the host the buffer's flags keep from this side's access. */
static enum tg_status check_side(const struct tg_cl_device *device, struct tg_memory memory,
                                 bool is_written, bool *kernel_may, bool *host_may)
{
    if (tg_memory_is_host(memory))
        return TG_OK;
    if (memory.kind != TG_MEMORY_OPENCL)
        return TG_ERROR_MEMORY_KIND;
    cl_context context;
    cl_mem_flags flags;
    size_t size_B;
    cl_int error;
    if ((error = clGetMemObjectInfo(memory.handle, CL_MEM_CONTEXT, sizeof(cl_context), &context,
                                    nullptr)) ||
        (error = clGetMemObjectInfo(memory.handle, CL_MEM_FLAGS, sizeof flags, &flags, nullptr)) ||
        (error = clGetMemObjectInfo(memory.handle, CL_MEM_SIZE, sizeof size_B, &size_B, nullptr)))
        return tg_cl_status(error);
    *kernel_may &= !(flags & (is_written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY));
    *host_may &= !(flags & (CL_MEM_HOST_NO_ACCESS |
                            (is_written ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY)));
    if (context != device->context)
        return tg_cl_status(CL_INVALID_CONTEXT);
    return tg_range_fits(memory.offset_B, memory.size_B, size_B) ? TG_OK
                                                                 : TG_ERROR_IMAGE_MEMORY_TOO_SMALL;
}

/* Whether the bus can take the host's side as it lies. */
static bool needs_no_ring(const struct tg_cl_device *device, const struct tg_job *job)
{
    const struct tg_side *host = tg_job_device_side(job) == &job->to ? &job->from : &job->to;
    const struct tg_grid *grid = &host->grid;
    return (host->memory.kind == TG_MEMORY_PINNED || device->shares_memory) && !grid->pattern.x &&
           (job->extent.slices == 1 ||
            (!grid->group_log2 && !grid->group_rows && grid->group_B % grid->band_pitch_B == 0));
}

static enum tg_status plan_job(void *data, const struct tg_job *job, enum tg_route route,
                               struct tg_plan *plan)
{
    const struct tg_cl_device *device = data;
    bool touches_host = tg_job_has_host_side(job), kernel_may = true, host_may = touches_host;
    enum tg_status status = check_side(device, job->to.memory, true, &kernel_may, &host_may);
    if (status == TG_OK)
        status = check_side(device, job->from.memory, false, &kernel_may, &host_may);
    if (status != TG_OK)
        return status;
    if (!kernel_may && !host_may)
        return TG_ERROR_MEMORY_ACCESS;

    /* Mapping a discrete device's buffer is slow, and only for one that no kernel may touch. */
    host_may = host_may && (device->shares_memory || !kernel_may || tg_cl_moves_as_tiles(job));
    if (route == TG_ROUTE_AUTO)
        route = host_may ? TG_ROUTE_CPU : TG_ROUTE_KERNEL;
    /* One way only: a caller should hear of a failure, and not just see transfers slow down. */
    plan->ways[0].route = route;
    plan->ways[0].staged = route == TG_ROUTE_KERNEL && touches_host && !needs_no_ring(device, job);
    plan->count = route == TG_ROUTE_CPU ? host_may : route == TG_ROUTE_KERNEL && kernel_may;
    return TG_OK;
}

static enum tg_status run_on_cpu(struct tg_cl_device *device, const struct tg_job *job)
{
    if (device->shares_memory || !tg_cl_moves_as_tiles(job))
        return tg_cl_run_mapped(device, job);
    pthread_mutex_lock(&device->lanes[0].lock);
    enum tg_status status = tg_cl_run_small(device, &device->lanes[0], job, TG_ROUTE_CPU);
    pthread_mutex_unlock(&device->lanes[0].lock);
    return status;
}

static enum tg_status await(void *data, void *ticket)
{
    (void)data;
    cl_int error = ticket ? tg_cl_wait(ticket) : CL_SUCCESS;
    free(ticket);
    return tg_cl_status(error);
}

static enum tg_status submit(void *data, const struct tg_job *job, enum tg_route route,
                             void **ticket)
{
    struct tg_cl_device *device = data;
    *ticket = nullptr;
    if (route == TG_ROUTE_CPU)
        return run_on_cpu(device, job);
    struct tg_cl_ticket *events = calloc(1, sizeof *events);
    if (!events)
        return TG_ERROR_OUT_OF_MEMORY;
    cl_int error = tg_job_has_host_side(job) ? tg_cl_send(device, job, events)
                                             : tg_cl_launch(device, device->lanes[0].queue, job,
                                                            (struct tg_cl_after){}, events->last);
    if (error)
        await(device, events);
    else
        *ticket = events;
    return tg_cl_status(error);
}

static void finish_lane(struct tg_cl_device *device, struct tg_cl_lane *lane)
{
    if (lane->small.data)
        tg_cl_free(device, &lane->small);
    if (lane->bounce)
        clReleaseMemObject(lane->bounce);
    if (lane->queue)
        clReleaseCommandQueue(lane->queue);
    pthread_mutex_destroy(&lane->lock);
}

static void destroy(void *data)
{
    struct tg_cl_device *device = data;
    tg_cl_watcher_finish(&device->watcher);
    tg_cl_release_kernels(device);
    if (device->last_upload)
        clReleaseEvent(device->last_upload);
    if (device->done)
        clReleaseEvent(device->done);
    finish_lane(device, &device->callers);
    for (int i = TG_CL_LANES - 1; i >= 0; i--) /* the first one's queue frees pinned memory */
        finish_lane(device, &device->lanes[i]);
    pthread_mutex_destroy(&device->send_lock);
    pthread_mutex_destroy(&device->map_lock);
    pthread_mutex_destroy(&device->kernel_lock);
    free(device);
}

const struct tg_engine_ops tg_cl_ops = {
    plan_job, submit, await, tg_cl_alloc, tg_cl_free, destroy, tg_cl_schedule,
};

static cl_int open_device(struct tg_cl_device *device, const struct tg_opencl_desc *desc)
{
    cl_command_queue queue = desc->queue;
    cl_command_queue_properties properties;
    cl_bool unified;
    cl_int error;
    if ((error = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                       &device->context, nullptr)) ||
        (error = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device->id,
                                       nullptr)) ||
        (error = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                       nullptr)) ||
        (error = clGetDeviceInfo(device->id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified,
                                 &unified, nullptr)) ||
        (error = clRetainCommandQueue(queue)))
        return error;
    device->callers.queue = queue;
    device->callers.bounce_B = TG_CL_SMALL_B;
    device->in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    device->shares_memory = unified && !desc->as_discrete;

    for (int i = 0; i < TG_CL_LANES && !error; i++) {
        device->lanes[i].queue = clCreateCommandQueue(device->context, device->id, 0, &error);
        device->lanes[i].bounce_B = TG_CL_BOUNCE_B;
    }
    if (!error)
        device->done = clCreateUserEvent(device->context, &error);
    return error ? error : clSetUserEventStatus(device->done, CL_COMPLETE);
}

enum tg_status tg_opencl_engine_create(const struct tg_opencl_desc *desc, struct tg_engine **engine)
{
    if (!desc || !desc->queue || !engine)
        return TG_ERROR_NULL;
    struct tg_cl_device *device = calloc(1, sizeof *device);
    if (!device)
        return TG_ERROR_OUT_OF_MEMORY;
    pthread_mutex_init(&device->callers.lock, nullptr);
    for (int i = 0; i < TG_CL_LANES; i++)
        pthread_mutex_init(&device->lanes[i].lock, nullptr);
    tg_cl_watcher_init(&device->watcher);
    pthread_mutex_init(&device->send_lock, nullptr);
    pthread_mutex_init(&device->map_lock, nullptr);
    pthread_mutex_init(&device->kernel_lock, nullptr);

    enum tg_status status = tg_cl_status(open_device(device, desc));
    if (status == TG_OK)
        status = tg_engine_create(&tg_cl_ops, device, &desc->host, &device->engine);
    if (status == TG_OK)
        *engine = device->engine;
    else
        destroy(device);
    return status;
}
