/* Rows between the host and the device: over the bus to a bounce buffer, and on by the kernel. */
#include "blit/opencl/device.h"

/* OpenCL has no call for pinned memory, but every driver pins a buffer like this one. */
enum tg_status tg_cl_alloc(void *data, uint64_t size_B, struct tg_buffer *buffer)
{
    struct tg_cl_device *device = data;
    cl_int error;
    cl_mem owner = clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, size_B, nullptr, &error);
    if (error)
        return tg_cl_status(error);
    void *pinned =
        clEnqueueMapBuffer(device->lanes[0].queue, owner, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION,
                           0, size_B, 0, nullptr, nullptr, &error);
    if (error)
        clReleaseMemObject(owner);
    else
        *buffer = (struct tg_buffer){ pinned, { TG_MEMORY_PINNED, pinned, 0, size_B }, owner };
    return tg_cl_status(error);
}

/* A buffer that stayed mapped could never be used or freed, so a failure gets a second try. */
cl_int tg_cl_unmap(struct tg_cl_device *device, cl_mem buffer, void *mapped)
{
    cl_event event;
    cl_command_queue queue = device->lanes[0].queue;
    cl_int error = clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, &event);
    if (!error)
        return tg_cl_finish(event);
    if (!clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, &event))
        tg_cl_finish(event);
    return error;
}

void tg_cl_free(void *device, struct tg_buffer *buffer)
{
    tg_cl_unmap(device, buffer->owner, buffer->data);
    clReleaseMemObject(buffer->owner);
}

/* The job's slices are evenly spaced, by a multiple of the row pitch. */
static cl_int cross_bus(struct tg_cl_lane *lane, const struct tg_job *job, bool uploads,
                        struct tg_cl_after after, cl_event *event)
{
    const struct tg_side *host = uploads ? &job->from : &job->to;
    struct tg_span span = tg_grid_span(&host->grid, job->extent);
    uint8_t *rows = (uint8_t *)host->memory.handle + host->memory.offset_B + span.start_B;
    size_t size_B = tg_extent_B(job->extent);
    if (span.end_B - span.start_B == size_B)
        return uploads ? clEnqueueWriteBuffer(lane->queue, lane->bounce, CL_FALSE, 0, size_B, rows,
                                              after.count, after.events, event)
                       : clEnqueueReadBuffer(lane->queue, lane->bounce, CL_FALSE, 0, size_B, rows,
                                             after.count, after.events, event);

    const size_t origin[3] = {};
    const size_t region[3] = { job->extent.width_B, job->extent.rows, job->extent.slices };
    size_t pitch_B = host->grid.band_pitch_B;
    size_t slice_pitch_B = job->extent.slices > 1 ? host->grid.group_B : 0;
    return uploads ? clEnqueueWriteBufferRect(lane->queue, lane->bounce, CL_FALSE, origin, origin,
                                              region, 0, 0, pitch_B, slice_pitch_B, rows,
                                              after.count, after.events, event)
                   : clEnqueueReadBufferRect(lane->queue, lane->bounce, CL_FALSE, origin, origin,
                                             region, 0, 0, pitch_B, slice_pitch_B, rows,
                                             after.count, after.events, event);
}

cl_int tg_cl_send_part(struct tg_cl_device *device, struct tg_cl_lane *lane,
                       const struct tg_job *job, cl_event previous, cl_event *event)
{
    cl_int error = CL_SUCCESS;
    if (!lane->bounce)
        lane->bounce = clCreateBuffer(device->context, 0, lane->bounce_B, nullptr, &error);
    if (error)
        return error;
    bool uploads = tg_memory_is_host(job->from.memory);
    struct tg_job on_device = *job;
    *(uploads ? &on_device.from : &on_device.to) =
        (struct tg_side){ { TG_MEMORY_OPENCL, lane->bounce, 0, lane->bounce_B },
                          tg_grid_packed(job->extent) };

    cl_event earlier[2] = { nullptr, previous };
    const struct tg_cl_after nothing = {}, after_first = { 1 + (uploads && previous), earlier };
    error = uploads ? cross_bus(lane, job, true, nothing, earlier)
                    : tg_cl_launch(device, lane->queue, &on_device, nothing, earlier);
    if (error)
        return error;
    error = uploads ? tg_cl_launch(device, lane->queue, &on_device, after_first, event)
                    : cross_bus(lane, job, false, after_first, event);
    if (error)
        tg_cl_finish(earlier[0]);
    else
        clReleaseEvent(earlier[0]);
    return error;
}

cl_int tg_cl_wait(struct tg_cl_ticket *ticket)
{
    cl_int error = CL_SUCCESS;
    for (int i = 0; i < TG_CL_LANES; i++) {
        cl_int outcome = ticket->last[i] ? tg_cl_finish(ticket->last[i]) : CL_SUCCESS;
        error = error ? error : outcome;
    }
    return error;
}

/* A command that has ended needs no waiting for, and one that failed must not fail the next. */
static cl_event if_running(cl_event event)
{
    cl_int state = CL_QUEUED;
    if (event)
        tg_cl_state(event, &state);
    return state > CL_COMPLETE ? event : nullptr;
}

/* Returns the error of the event that it replaces, if that has failed. */
static cl_int replace(cl_event *slot, cl_event event)
{
    cl_int state = CL_COMPLETE;
    if (*slot) {
        tg_cl_state(*slot, &state);
        clReleaseEvent(*slot);
    }
    *slot = event;
    return state < 0 ? state : CL_SUCCESS;
}

static cl_int send_in_turn(struct tg_cl_device *device, const struct tg_job *part,
                           struct tg_cl_ticket *ticket)
{
    unsigned turn = device->turn++ % TG_CL_LANES;
    struct tg_cl_lane *lane = &device->lanes[turn];
    bool uploads = tg_memory_is_host(part->from.memory);
    cl_event event, previous = uploads ? if_running(device->last_upload) : nullptr;
    pthread_mutex_lock(&lane->lock);
    cl_int error = tg_cl_send_part(device, lane, part, previous, &event);
    pthread_mutex_unlock(&lane->lock);
    if (error)
        return error;
    if (uploads) {
        clRetainEvent(event);
        replace(&device->last_upload, event);
    }
    error = replace(&ticket->last[turn], event);
    return error ? error : clFlush(lane->queue);
}

cl_int tg_cl_send(struct tg_cl_device *device, const struct tg_job *job,
                  struct tg_cl_ticket *ticket)
{
    cl_int error = CL_SUCCESS;
    struct tg_cut cut = tg_job_cut(job, TG_CL_BOUNCE_B);
    for (uint64_t i = 0; i < cut.count && !error; i++) {
        struct tg_job part = tg_cut_part(job, &cut, i);
        pthread_mutex_lock(&device->send_lock);
        error = send_in_turn(device, &part, ticket);
        pthread_mutex_unlock(&device->send_lock);
    }
    return error;
}
