/* Reading, writing, copying and filling buffers. A range is a rectangle of one row. */
#include <stdlib.h>

#include "api/memory.h"

/* One end of a transfer, as the application gave it. */
struct end {
    cl_mem buffer;    /* or NULL, for */
    const void *data; /* an array of the host's */
    const size_t *origin;
    size_t row_pitch_B, slice_pitch_B;
};

static const size_t zero[3];

static bool locate(struct end end, struct tg_extent extent, struct tg_side *side)
{
    if (!end.origin)
        return false;
    struct tg_rows rows = {
        end.buffer ? end.buffer->storage.memory : rt_host_memory(end.data),
        end.origin[0],
        end.origin[1],
        end.origin[2],
        end.row_pitch_B,
        end.slice_pitch_B,
    };
    return tg_side_in_rows(&rows, extent, side) == TG_OK &&
           side->grid.group_B % side->grid.band_pitch_B == 0;
}

static cl_int make_job(struct end from, struct end to, const size_t *region, struct tg_job *job)
{
    if (!region || region[1] > UINT32_MAX || region[2] > UINT32_MAX)
        return CL_INVALID_VALUE;
    job->extent = (struct tg_extent){ region[0], region[1], region[2] };
    job->element_B = 1;
    if (!locate(from, job->extent, &job->from) || !locate(to, job->extent, &job->to))
        return CL_INVALID_VALUE;
    if (!from.buffer || !to.buffer)
        return CL_SUCCESS;
    if (from.buffer == to.buffer && job->from.grid.band_pitch_B != job->to.grid.band_pitch_B &&
        job->from.grid.group_B != job->to.grid.group_B)
        return CL_INVALID_VALUE;
    return tg_job_rows_overlap(job) ? CL_MEM_COPY_OVERLAP : CL_SUCCESS;
}

/* A range, unlike a rectangle, may be empty. */
static bool starts_inside(struct end end)
{
    return end.buffer ? end.origin[0] <= end.buffer->size_B : end.data != nullptr;
}

static cl_int transfer(cl_command_queue queue, cl_command_type type, struct end from, struct end to,
                       const size_t *region, struct rt_order order)
{
    bool reads = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT;
    bool writes = type == CL_COMMAND_WRITE_BUFFER || type == CL_COMMAND_WRITE_BUFFER_RECT;
    cl_int error = CL_SUCCESS;
    if (!writes)
        error = rt_check_use(queue, from.buffer, RT_USE_BUFFER | (reads ? RT_USE_HOST_READ : 0));
    if (!reads && !error)
        error = rt_check_use(queue, to.buffer, RT_USE_BUFFER | (writes ? RT_USE_HOST_WRITE : 0));
    struct rt_command command = { .type = type, .memories = { from.buffer, to.buffer } };
    if (error)
        return error;
    bool is_range = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_WRITE_BUFFER ||
                    type == CL_COMMAND_COPY_BUFFER;
    if (is_range && !region[0])
        error = starts_inside(from) && starts_inside(to) ? CL_SUCCESS : CL_INVALID_VALUE;
    else
        error = make_job(from, to, region, &command.job);
    return error ? error : rt_enqueue(queue, &command, order);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event)
{
    struct end from = { buffer, nullptr, (size_t[3]){ offset } }, to = { nullptr, ptr, zero };
    return transfer(command_queue, CL_COMMAND_READ_BUFFER, from, to, (size_t[]){ size, 1, 1 },
                    RT_ORDER(blocking_read));
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event)
{
    struct end from = { nullptr, ptr, zero }, to = { buffer, nullptr, (size_t[3]){ offset } };
    return transfer(command_queue, CL_COMMAND_WRITE_BUFFER, from, to, (size_t[]){ size, 1, 1 },
                    RT_ORDER(blocking_write));
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    struct end from = { src_buffer, nullptr, (size_t[3]){ src_offset } };
    struct end to = { dst_buffer, nullptr, (size_t[3]){ dst_offset } };
    return transfer(command_queue, CL_COMMAND_COPY_BUFFER, from, to, (size_t[]){ size, 1, 1 },
                    RT_ORDER(CL_FALSE));
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event)
{
    struct end from = { buffer, nullptr, buffer_origin, buffer_row_pitch, buffer_slice_pitch };
    struct end to = { nullptr, ptr, host_origin, host_row_pitch, host_slice_pitch };
    return transfer(command_queue, CL_COMMAND_READ_BUFFER_RECT, from, to, region,
                    RT_ORDER(blocking_read));
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer,
                                cl_bool blocking_write, const size_t *buffer_origin,
                                const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *ptr,
                                cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                cl_event *event)
{
    struct end from = { nullptr, ptr, host_origin, host_row_pitch, host_slice_pitch };
    struct end to = { buffer, nullptr, buffer_origin, buffer_row_pitch, buffer_slice_pitch };
    return transfer(command_queue, CL_COMMAND_WRITE_BUFFER_RECT, from, to, region,
                    RT_ORDER(blocking_write));
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event)
{
    struct end from = { src_buffer, nullptr, src_origin, src_row_pitch, src_slice_pitch };
    struct end to = { dst_buffer, nullptr, dst_origin, dst_row_pitch, dst_slice_pitch };
    return transfer(command_queue, CL_COMMAND_COPY_BUFFER_RECT, from, to, region,
                    RT_ORDER(CL_FALSE));
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    cl_int error = rt_check_use(command_queue, buffer, RT_USE_BUFFER);
    if (error)
        return error;
    if (!pattern || __builtin_popcountll(pattern_size) != 1 || pattern_size > sizeof(cl_long16) ||
        offset % pattern_size || offset > buffer->size_B)
        return CL_INVALID_VALUE;

    struct rt_command command = { CL_COMMAND_FILL_BUFFER, .memories = { buffer } };
    if (!size)
        return rt_enqueue(command_queue, &command, RT_ORDER(CL_FALSE));
    struct tg_side side;
    struct tg_extent extent;
    if (rt_memory_side(buffer, &(struct rt_region){ { offset }, { size } }, &side, &extent) !=
        TG_OK)
        return CL_INVALID_VALUE;
    void *kept = malloc(pattern_size);
    if (!kept)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(kept, pattern, pattern_size);
    if (tg_job_init_pattern(&command.job, side.memory, kept, pattern_size) != TG_OK) {
        free(kept);
        return CL_INVALID_VALUE;
    }
    command.data = kept;
    command.dispose = free;
    return rt_enqueue(command_queue, &command, RT_ORDER(CL_FALSE));
}
