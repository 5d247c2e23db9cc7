#include "api/image.h"

static cl_int check_map(cl_command_queue queue, cl_mem memory, unsigned use, cl_map_flags flags)
{
    if (flags & CL_MAP_READ)
        use |= RT_USE_HOST_READ;
    if (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
        use |= RT_USE_HOST_WRITE;
    cl_int error = rt_check_use(queue, memory, use);
    bool is_valid = flags == CL_MAP_WRITE_INVALIDATE_REGION ||
                    !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE));
    return error || is_valid ? error : CL_INVALID_VALUE;
}

static cl_int map(cl_command_queue queue, cl_mem memory, const struct rt_region *region,
                  cl_map_flags flags, struct rt_order order, struct tg_linear *view)
{
    struct rt_mapping *mapping;
    cl_int error = rt_mapping_create(memory, region, flags, &mapping);
    if (error)
        return error;
    if (!rt_mapping_attach(memory, mapping)) {
        rt_mapping_drop(mapping);
        return CL_INVALID_OPERATION;
    }
    struct tg_linear made = mapping->view;
    struct rt_command command = {
        .type = rt_is_buffer(memory) ? CL_COMMAND_MAP_BUFFER : CL_COMMAND_MAP_IMAGE,
        .job = mapping->fetch,
        .success = &mapping->is_live,
        .dispose = rt_mapping_drop,
        .data = mapping,
        .memories = { memory },
    };
    error = rt_enqueue(queue, &command, order);
    if (error)
        rt_mapping_drop(rt_mapping_detach(memory, made.data));
    else
        *view = made;
    return error;
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret)
{
    struct tg_linear view = {};
    struct rt_region region = { { offset }, { size, 1, 1 } };
    cl_int error = check_map(command_queue, buffer, RT_USE_BUFFER, map_flags);
    if (!error)
        error = map(command_queue, buffer, &region, map_flags, RT_ORDER(blocking_map), &view);
    return rt_created(view.data, error, errcode_ret);
}

void *clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t *origin, const size_t *region,
                        size_t *image_row_pitch, size_t *image_slice_pitch,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                        cl_event *event, cl_int *errcode_ret)
{
    struct rt_place place;
    cl_int error = check_map(command_queue, image, RT_USE_IMAGE, map_flags);
    if (error || (error = rt_locate_in_image(image, origin, region, &place)))
        return rt_refused(error, errcode_ret);
    bool has_slices = rt_has_slices(rt_shape_of(image->type));
    if (!image_row_pitch || (has_slices && !image_slice_pitch))
        return rt_refused(CL_INVALID_VALUE, errcode_ret);

    struct tg_linear view;
    error = map(command_queue, image, &place.region, map_flags, RT_ORDER(blocking_map), &view);
    if (error)
        return rt_refused(error, errcode_ret);
    *image_row_pitch = view.row_pitch_B;
    if (image_slice_pitch)
        *image_slice_pitch = has_slices ? view.slice_pitch_B : 0;
    return rt_created(view.data, CL_SUCCESS, errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event)
{
    cl_int error = rt_check_use(command_queue, memobj, RT_USE_BUFFER | RT_USE_IMAGE);
    if (error)
        return error;
    struct rt_mapping *mapping = rt_mapping_detach(memobj, mapped_ptr);
    if (!mapping)
        return CL_INVALID_VALUE;
    struct rt_command command = {
        .type = CL_COMMAND_UNMAP_MEM_OBJECT,
        .job = mapping->write_back,
        .only_if = &mapping->is_live,
        .dispose = rt_mapping_drop,
        .data = mapping,
        .memories = { memobj },
    };
    /* If the command is refused the mapping stays, and with it the edits. */
    mapping->holds++;
    error = rt_enqueue(command_queue, &command, RT_ORDER(CL_FALSE));
    if (error)
        rt_mapping_attach(memobj, mapping);
    rt_mapping_drop(mapping);
    return error;
}
