/* A kernel's arguments, and its launch. */
#include "api/api.h"
#include "runtime/program.h"

#include <stdckdint.h>

static bool allows_access(const struct tg_arg_info *info, cl_mem image)
{
    cl_mem_flags bans = info->access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? CL_MEM_WRITE_ONLY
                        : info->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? CL_MEM_READ_ONLY
                                                                          : 0;
    return !(image->flags & bans);
}

static cl_int read_handle(cl_context context, const struct tg_arg_info *info, const void *value,
                          struct rt_arg *arg)
{
    void *handle = nullptr;
    if (value)
        memcpy(&handle, value, sizeof handle);
    if (info->kind == TG_ARG_SAMPLER) {
        cl_sampler sampler = handle;
        if (!rt_is(sampler, RT_SAMPLER) || sampler->context != context)
            return CL_INVALID_SAMPLER;
        arg->sampling = sampler->sampling;
        return CL_SUCCESS;
    }
    cl_mem memory = arg->memory = handle;
    if (info->kind == TG_ARG_BUFFER)
        return !memory || (rt_is_buffer(memory) && memory->context == context)
                   ? CL_SUCCESS
                   : CL_INVALID_MEM_OBJECT;
    if (!rt_is_image(memory) || memory->context != context || memory->type != info->image_type)
        return CL_INVALID_MEM_OBJECT;
    return allows_access(info, memory) ? CL_SUCCESS : CL_INVALID_ARG_VALUE;
}

static cl_int read_arg(cl_context context, const struct tg_arg_info *info, size_t size_B,
                       const void *value, struct rt_arg *arg)
{
    switch (info->kind) {
    case TG_ARG_VALUE:
        return !value                   ? CL_INVALID_ARG_VALUE
               : size_B != info->size_B ? CL_INVALID_ARG_SIZE
                                        : CL_SUCCESS;
    case TG_ARG_LOCAL:
        arg->local_B = size_B;
        return value ? CL_INVALID_ARG_VALUE : !size_B ? CL_INVALID_ARG_SIZE : CL_SUCCESS;
    default:
        return size_B == sizeof(void *) ? read_handle(context, info, value, arg)
                                        : CL_INVALID_ARG_SIZE;
    }
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    if (!rt_is(kernel, RT_KERNEL))
        return CL_INVALID_KERNEL;
    struct rt_launch *next = kernel->next;
    if (arg_index >= next->kernel->arg_count)
        return CL_INVALID_ARG_INDEX;
    const struct tg_arg_info *info = &next->kernel->args[arg_index];
    struct rt_arg arg = { .is_set = true };
    cl_int error = read_arg(kernel->program->context, info, arg_size, arg_value, &arg);
    if (error)
        return error;

    pthread_mutex_lock(&kernel->lock);
    arg.value_offset_B = next->args[arg_index].value_offset_B;
    next->args[arg_index] = arg;
    if (info->kind == TG_ARG_VALUE)
        memcpy(rt_launch_value(next, arg_index), arg_value, arg_size);
    pthread_mutex_unlock(&kernel->lock);
    return CL_SUCCESS;
}

/* An NDRange as the application gave it: any of the three may be NULL. */
struct range {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
};

static cl_int read_range(struct range range, size_t max_group_size, struct rt_launch *launch)
{
    const size_t *required = launch->kernel->required_size;
    size_t group_size = 1, item_count = 1;
    launch->dimensions = range.dimensions;
    for (cl_uint i = 0; i < TG_COUNT(launch->global); i++) {
        bool is_given = i < range.dimensions;
        size_t offset = is_given && range.offset ? range.offset[i] : 0;
        size_t global = !is_given ? 1 : range.global ? range.global[i] : 0;
        size_t local = !range.local ? required[i] : is_given ? range.local[i] : 1;
        if (ckd_mul(&item_count, item_count, global))
            return CL_INVALID_GLOBAL_WORK_SIZE;
        if (global > SIZE_MAX - offset)
            return CL_INVALID_GLOBAL_OFFSET;
        if (local > max_group_size)
            return CL_INVALID_WORK_ITEM_SIZE;
        if ((required[i] && local != required[i]) ||
            (local ? global % local != 0 : range.local != nullptr))
            return CL_INVALID_WORK_GROUP_SIZE;
        group_size *= local;
        launch->offset[i] = offset;
        launch->global[i] = global;
        launch->local[i] = local;
    }
    return group_size > max_group_size ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                     struct range range, struct rt_order order)
{
    if (!rt_is(queue, RT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!rt_is(kernel, RT_KERNEL))
        return CL_INVALID_KERNEL;
    if (kernel->program->context != queue->context)
        return CL_INVALID_CONTEXT;
    if (range.dimensions < 1 || range.dimensions > 3)
        return CL_INVALID_WORK_DIMENSION;
    struct rt_command command = { .type = type };
    cl_int error = rt_launch_capture(kernel, &command);
    if (error)
        return error;
    error = read_range(range, queue->context->device->info.max_group_size, command.data);
    if (!error)
        return rt_enqueue(queue, &command, order);
    command.dispose(command.data);
    return error;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    struct range range = { work_dim, global_work_offset, global_work_size, local_work_size };
    return launch(command_queue, CL_COMMAND_NDRANGE_KERNEL, kernel, range, RT_ORDER(CL_FALSE));
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel,
                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                     cl_event *event)
{
    const size_t one = 1;
    return launch(command_queue, CL_COMMAND_TASK, kernel, (struct range){ 1, nullptr, &one, &one },
                  RT_ORDER(CL_FALSE));
}
