/* Creating programs, and asking about them. */
#include "runtime/program.h"

#include <stdlib.h>

#include "api/api.h"

static size_t part_length(const char **strings, const size_t *lengths, cl_uint index)
{
    return lengths && lengths[index] ? strnlen(strings[index], lengths[index])
                                     : strlen(strings[index]);
}

static cl_int join_source(cl_program program, cl_uint count, const char **strings,
                          const size_t *lengths)
{
    if (!count || !strings)
        return CL_INVALID_VALUE;
    size_t total = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return CL_INVALID_VALUE;
        total += part_length(strings, lengths, i);
    }
    char *end = program->source = malloc(total + 1);
    if (!end)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], part_length(strings, lengths, i));
    *end = '\0';
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);
    cl_program program = rt_program_create(context);
    cl_int error = program ? join_source(program, count, strings, lengths) : CL_OUT_OF_HOST_MEMORY;
    return rt_created(program, error, errcode_ret);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);
    if (!num_devices || !lengths || !binaries)
        return rt_refused(CL_INVALID_VALUE, errcode_ret);
    cl_int error = rt_check_devices(context, num_devices, device_list);
    cl_program program = error ? nullptr : rt_program_create(context);
    if (!program)
        return rt_refused(error ? error : CL_OUT_OF_HOST_MEMORY, errcode_ret);

    /* The list can only repeat the one device. */
    for (cl_uint i = 0; i < num_devices; i++) {
        struct tg_module *module = nullptr;
        cl_int status = lengths[i] && binaries[i] ? tg_module_load(binaries[i], lengths[i], &module)
                                                  : CL_INVALID_VALUE;
        if (!status && !tg_module_suits(module, context->device->info.language))
            status = CL_INVALID_BINARY;
        tg_module_release(program->binary);
        program->binary = module;
        if (binary_status)
            binary_status[i] = status;
        if (!error)
            error = status;
    }
    if (!error)
        program->module = tg_module_retain(program->binary);
    return rt_created(program, error, errcode_ret);
}

cl_int clRetainProgram(cl_program program)
{
    return rt_retain(program, RT_PROGRAM);
}

cl_int clReleaseProgram(cl_program program)
{
    return rt_release(program, RT_PROGRAM);
}

static cl_int answer_kernels(cl_program program, struct rt_query query)
{
    struct tg_module *executable = rt_program_executable(program);
    if (!executable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    size_t count, size_B = 1;
    const struct tg_kernel_info *kernels = tg_module_kernels(executable, &count);
    for (size_t i = 0; i < count; i++)
        size_B += strlen(kernels[i].name) + 1;
    char *names = calloc(1, size_B), *end = names;
    if (!names)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), kernels[i].name);
    const struct rt_answer table[] = {
        RT_VALUE(CL_PROGRAM_NUM_KERNELS, size_t, count),
        RT_TEXT(CL_PROGRAM_KERNEL_NAMES, names),
    };
    cl_int error = rt_look_up(table, TG_COUNT(table), query);
    free(names);
    return error;
}

static cl_int answer_binary(cl_program program, struct rt_query query)
{
    size_t size_B = 0;
    const void *binary = program->module ? tg_module_binary(program->module, &size_B) : nullptr;
    /* For the binaries the value is an input: where to put each. */
    unsigned char *target = nullptr;
    if (query.name == CL_PROGRAM_BINARIES && query.value && query.size_B >= sizeof target)
        memcpy(&target, query.value, sizeof target);
    if (target && binary)
        memcpy(target, binary, size_B);
    const struct rt_answer table[] = {
        RT_VALUE(CL_PROGRAM_BINARY_SIZES, size_t, size_B),
        RT_VALUE(CL_PROGRAM_BINARIES, unsigned char *, target),
    };
    return rt_look_up(table, TG_COUNT(table), query);
}

static cl_int answer_program(cl_program program, struct rt_query query)
{
    if (query.name == CL_PROGRAM_NUM_KERNELS || query.name == CL_PROGRAM_KERNEL_NAMES)
        return answer_kernels(program, query);
    if (query.name == CL_PROGRAM_BINARY_SIZES || query.name == CL_PROGRAM_BINARIES)
        return answer_binary(program, query);
    const char *source = program->source ? program->source : "";
    const struct rt_answer table[] = {
        RT_VALUE(CL_PROGRAM_REFERENCE_COUNT, cl_uint, program->object.references),
        RT_VALUE(CL_PROGRAM_CONTEXT, cl_context, program->context),
        RT_VALUE(CL_PROGRAM_NUM_DEVICES, cl_uint, 1),
        RT_VALUE(CL_PROGRAM_DEVICES, cl_device_id, program->context->device),
        RT_TEXT(CL_PROGRAM_SOURCE, source),
        RT_EMPTY(CL_PROGRAM_IL),
        RT_VALUE(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, CL_FALSE),
        RT_VALUE(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, CL_FALSE),
    };
    return rt_look_up(table, TG_COUNT(table), query);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is(program, RT_PROGRAM))
        return CL_INVALID_PROGRAM;
    pthread_mutex_lock(&program->lock);
    cl_int error = answer_program(program, RT_QUERY);
    pthread_mutex_unlock(&program->lock);
    return error;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is(program, RT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (device != program->context->device)
        return CL_INVALID_DEVICE;
    pthread_mutex_lock(&program->lock);
    const char *options = program->options ? program->options : "";
    const char *log = program->log ? program->log : "";
    const struct rt_answer table[] = {
        RT_VALUE(CL_PROGRAM_BUILD_STATUS, cl_build_status, program->status),
        RT_TEXT(CL_PROGRAM_BUILD_OPTIONS, options),
        RT_TEXT(CL_PROGRAM_BUILD_LOG, log),
        RT_VALUE(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type,
                 program->module ? tg_module_type(program->module) : CL_PROGRAM_BINARY_TYPE_NONE),
        RT_VALUE(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t, 0),
    };
    cl_int error = RT_ANSWER(table);
    pthread_mutex_unlock(&program->lock);
    return error;
}
