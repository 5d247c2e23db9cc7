/* Creating kernels, and asking about them. */
#include "api/api.h"
#include "runtime/program.h"

static cl_int create_named(cl_program program, const char *name, cl_kernel *kernel)
{
    struct tg_module *executable = rt_program_executable(program);
    if (!executable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    if (!name)
        return CL_INVALID_VALUE;
    size_t count;
    const struct tg_kernel_info *infos = tg_module_kernels(executable, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(infos[i].name, name) == 0) {
            *kernel = rt_kernel_create(program, &infos[i]);
            return *kernel ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
        }
    return CL_INVALID_KERNEL_NAME;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    if (!rt_is(program, RT_PROGRAM))
        return rt_refused(CL_INVALID_PROGRAM, errcode_ret);
    cl_kernel kernel = nullptr;
    pthread_mutex_lock(&program->lock);
    cl_int error = create_named(program, kernel_name, &kernel);
    pthread_mutex_unlock(&program->lock);
    return rt_created(kernel, error, errcode_ret);
}

static cl_int create_all(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count_ret)
{
    struct tg_module *executable = rt_program_executable(program);
    if (!executable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    size_t count;
    const struct tg_kernel_info *infos = tg_module_kernels(executable, &count);
    if (kernels && room < count)
        return CL_INVALID_VALUE;
    for (size_t i = 0; kernels && i < count; i++) {
        if ((kernels[i] = rt_kernel_create(program, &infos[i])))
            continue;
        while (i--)
            rt_drop(kernels[i]);
        return CL_OUT_OF_HOST_MEMORY;
    }
    if (count_ret)
        *count_ret = count;
    return CL_SUCCESS;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret)
{
    if (!rt_is(program, RT_PROGRAM))
        return CL_INVALID_PROGRAM;
    pthread_mutex_lock(&program->lock);
    cl_int error = create_all(program, num_kernels, kernels, num_kernels_ret);
    pthread_mutex_unlock(&program->lock);
    return error;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    if (!rt_is(source_kernel, RT_KERNEL))
        return rt_refused(CL_INVALID_KERNEL, errcode_ret);
    const struct rt_launch *next = source_kernel->next;
    cl_kernel kernel = clCreateKernel(source_kernel->program, next->kernel->name, errcode_ret);
    if (kernel) {
        pthread_mutex_lock(&source_kernel->lock);
        memcpy(kernel->next, next, next->size_B);
        pthread_mutex_unlock(&source_kernel->lock);
    }
    return kernel;
}

cl_int clRetainKernel(cl_kernel kernel)
{
    return rt_retain(kernel, RT_KERNEL);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    return rt_release(kernel, RT_KERNEL);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is(kernel, RT_KERNEL))
        return CL_INVALID_KERNEL;
    const struct tg_kernel_info *info = kernel->next->kernel;
    const struct rt_answer table[] = {
        RT_TEXT(CL_KERNEL_FUNCTION_NAME, info->name),
        RT_VALUE(CL_KERNEL_NUM_ARGS, cl_uint, info->arg_count),
        RT_VALUE(CL_KERNEL_REFERENCE_COUNT, cl_uint, kernel->object.references),
        RT_VALUE(CL_KERNEL_CONTEXT, cl_context, kernel->program->context),
        RT_VALUE(CL_KERNEL_PROGRAM, cl_program, kernel->program),
        RT_TEXT(CL_KERNEL_ATTRIBUTES, info->attributes),
    };
    return RT_ANSWER(table);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name,
                          size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is(kernel, RT_KERNEL))
        return CL_INVALID_KERNEL;
    if (arg_indx >= kernel->next->kernel->arg_count)
        return CL_INVALID_ARG_INDEX;
    const struct tg_arg_info *arg = &kernel->next->kernel->args[arg_indx];
    const struct rt_answer table[] = {
        RT_VALUE(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_kernel_arg_address_qualifier, arg->address),
        RT_VALUE(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_kernel_arg_access_qualifier, arg->access),
        RT_VALUE(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier, arg->qualifiers),
        RT_TEXT(CL_KERNEL_ARG_TYPE_NAME, arg->type_name),
        RT_TEXT(CL_KERNEL_ARG_NAME, arg->name),
    };
    return RT_ANSWER(table);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is(kernel, RT_KERNEL))
        return CL_INVALID_KERNEL;
    if (device && device != kernel->program->context->device)
        return CL_INVALID_DEVICE;
    const struct rt_device_info *limits = &kernel->program->context->device->info;
    const struct tg_kernel_info *info = kernel->next->kernel;
    pthread_mutex_lock(&kernel->lock);
    uint64_t local_B = rt_launch_local_B(kernel->next);
    pthread_mutex_unlock(&kernel->lock);
    const struct rt_answer table[] = {
        RT_VALUE(CL_KERNEL_WORK_GROUP_SIZE, size_t, limits->max_group_size),
        RT_ARRAY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, info->required_size, 3),
        RT_VALUE(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, limits->group_multiple),
        RT_VALUE(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, local_B),
        RT_VALUE(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, info->private_B),
    };
    return RT_ANSWER(table);
}
