/* Reading, writing, copying and filling images. */
#include "api/image.h"

cl_int rt_locate_in_image(cl_mem image, const size_t *origin, const size_t *region,
                          struct rt_place *place)
{
    if (!origin || !region)
        return CL_INVALID_VALUE;
    /* The application's coordinates skip the axes that the type lacks, and end with the level. */
    const struct rt_shape *shape = rt_shape_of(image->type);
    const bool has_axis[] = { true, shape->dim != TG_DIM_1D, rt_has_slices(shape) };
    *place = (struct rt_place){};
    struct rt_region *box = &place->region;
    size_t used = 0;
    for (size_t axis = 0; axis < TG_COUNT(has_axis); axis++) {
        box->start[axis] = has_axis[axis] ? origin[used] : 0;
        box->size[axis] = has_axis[axis] ? region[used++] : 1;
    }
    bool has_levels = image->surface.levels > 1;
    box->level = has_levels ? origin[used] : 0;
    for (size_t i = used; i < TG_COUNT(has_axis); i++)
        if (region[i] != 1 || (origin[i] && !(has_levels && i == used)))
            return CL_INVALID_VALUE;
    if (box->level >= image->surface.levels)
        return CL_INVALID_MIP_LEVEL;
    enum tg_status status = rt_memory_side(image, box, &place->side, &place->extent);
    return status == TG_OK ? CL_SUCCESS : CL_INVALID_VALUE;
}

/* A command between an image and rows of bytes, which are a buffer's or the host's. */
struct exchange {
    cl_command_type type;
    cl_mem image, buffer;
    const size_t *origin, *region;
    struct tg_rows rows;
};

static cl_int exchange(cl_command_queue queue, struct exchange x, struct rt_order order)
{
    bool reads = x.type == CL_COMMAND_READ_IMAGE || x.type == CL_COMMAND_COPY_IMAGE_TO_BUFFER;
    bool with_host = x.type == CL_COMMAND_READ_IMAGE || x.type == CL_COMMAND_WRITE_IMAGE;
    unsigned host_use = !with_host ? 0 : reads ? RT_USE_HOST_READ : RT_USE_HOST_WRITE;
    cl_int error = rt_check_use(queue, x.image, RT_USE_IMAGE | host_use);
    if (error || (!with_host && (error = rt_check_use(queue, x.buffer, RT_USE_BUFFER))))
        return error;
    if (!with_host) {
        if (x.image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && x.image->parent == x.buffer)
            return CL_INVALID_MEM_OBJECT;
        x.rows.memory = x.buffer->storage.memory;
    }

    struct rt_place place;
    struct tg_side other;
    if ((error = rt_locate_in_image(x.image, x.origin, x.region, &place)))
        return error;
    if ((x.rows.slice_pitch_B && !rt_has_slices(rt_shape_of(x.image->type))) ||
        tg_side_in_rows(&x.rows, place.extent, &other) != TG_OK)
        return CL_INVALID_VALUE;
    struct rt_command command = {
        .type = x.type,
        .job = { reads ? other : place.side, reads ? place.side : other, place.extent,
                 rt_element_B(x.image) },
        .memories = { x.image, x.buffer },
    };
    return rt_enqueue(queue, &command, order);
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event)
{
    struct tg_rows rows = { rt_host_memory(ptr), 0, 0, 0, row_pitch, slice_pitch };
    struct exchange x = { CL_COMMAND_READ_IMAGE, image, nullptr, origin, region, rows };
    return exchange(command_queue, x, RT_ORDER(blocking_read));
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                           const size_t *origin, const size_t *region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    struct tg_rows rows = { rt_host_memory(ptr), 0, 0, 0, input_row_pitch, input_slice_pitch };
    struct exchange x = { CL_COMMAND_WRITE_IMAGE, image, nullptr, origin, region, rows };
    return exchange(command_queue, x, RT_ORDER(blocking_write));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image,
                                  cl_mem dst_buffer, const size_t *src_origin, const size_t *region,
                                  size_t dst_offset, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event)
{
    struct exchange x = { CL_COMMAND_COPY_IMAGE_TO_BUFFER,
                          src_image,
                          dst_buffer,
                          src_origin,
                          region,
                          { .x_B = dst_offset } };
    return exchange(command_queue, x, RT_ORDER(CL_FALSE));
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer,
                                  cl_mem dst_image, size_t src_offset, const size_t *dst_origin,
                                  const size_t *region, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event)
{
    struct exchange x = { CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                          dst_image,
                          src_buffer,
                          dst_origin,
                          region,
                          { .x_B = src_offset } };
    return exchange(command_queue, x, RT_ORDER(CL_FALSE));
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event)
{
    cl_int error = rt_check_use(command_queue, src_image, RT_USE_IMAGE);
    if (error || (error = rt_check_use(command_queue, dst_image, RT_USE_IMAGE)))
        return error;
    if (memcmp(&src_image->format, &dst_image->format, sizeof(cl_image_format)) != 0)
        return CL_IMAGE_FORMAT_MISMATCH;
    struct rt_place from, to;
    if ((error = rt_locate_in_image(src_image, src_origin, region, &from)) ||
        (error = rt_locate_in_image(dst_image, dst_origin, region, &to)))
        return error;
    if (src_image == dst_image && rt_regions_meet(&from.region, &to.region))
        return CL_MEM_COPY_OVERLAP;

    /* A 1D array's layers are another image's rows. */
    if (from.extent.rows < to.extent.rows) {
        from.side = tg_side_slices_as_rows(&from.side);
        from.extent = to.extent;
    } else if (to.extent.rows < from.extent.rows) {
        to.side = tg_side_slices_as_rows(&to.side);
    }
    struct rt_command command = {
        .type = CL_COMMAND_COPY_IMAGE,
        .job = { to.side, from.side, from.extent, rt_element_B(src_image) },
        .memories = { src_image, dst_image },
    };
    return rt_enqueue(command_queue, &command, RT_ORDER(CL_FALSE));
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event)
{
    struct rt_place place;
    cl_int error = rt_check_use(command_queue, image, RT_USE_IMAGE);
    if (error || (error = rt_locate_in_image(image, origin, region, &place)))
        return error;
    if (!fill_color)
        return CL_INVALID_VALUE;
    union tg_color color = {};
    bool is_depth = image->format.image_channel_order == CL_DEPTH;
    memcpy(&color, fill_color, is_depth ? sizeof(cl_float) : sizeof color);

    struct rt_command command = {
        .type = CL_COMMAND_FILL_IMAGE,
        .job = { place.side, .extent = place.extent, .element_B = rt_element_B(image),
                 .is_fill = true },
        .memories = { image },
    };
    tg_format_pack(image->surface.format, &color, command.job.element);
    return rt_enqueue(command_queue, &command, RT_ORDER(CL_FALSE));
}
