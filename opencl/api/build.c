/* Building, compiling and linking. Each is done when its call returns, with or without a callback.
 */
#include <stdlib.h>

#include "api/api.h"
#include "runtime/program.h"

struct build {
    void(CL_CALLBACK *notify)(cl_program program, void *data);
    void *data;
    struct tg_module *module;
    char *log;
};

static cl_int check_call(cl_context context, cl_uint count, const cl_device_id *devices,
                         const struct build *build)
{
    return !build->notify && build->data ? CL_INVALID_VALUE
                                         : rt_check_devices(context, count, devices);
}

/* Hands an executable to a device that compiles ahead of time. A refusal gives that failure. */
static cl_int load(cl_context context, struct build *build, cl_int failure)
{
    cl_device_id device = context->device;
    if (!device->ops->load || tg_module_type(build->module) != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return CL_SUCCESS;
    cl_int error = device->ops->load(device, build->module, &build->log);
    if (error) {
        tg_module_release(build->module);
        build->module = nullptr;
    }
    return error == CL_BUILD_PROGRAM_FAILURE ? failure : error;
}

static void conclude(cl_program program, const struct build *build)
{
    rt_program_end_build(program, build->module, build->log);
    if (build->notify)
        build->notify(program, build->data);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data)
{
    if (!rt_is(program, RT_PROGRAM))
        return CL_INVALID_PROGRAM;
    struct build build = { pfn_notify, user_data };
    cl_int error = check_call(program->context, num_devices, device_list, &build);
    if (!error && !program->source && !program->binary)
        error = CL_INVALID_OPERATION;
    if (error || (error = rt_program_begin_build(program, options)))
        return error;

    const struct tg_language *language = program->context->device->info.language;
    if (program->source)
        error = tg_build(language, program->source, options, &build.log, &build.module);
    else
        error = tg_build_binary(program->binary, options, &build.log, &build.module);
    if (!error)
        error = load(program->context, &build, CL_BUILD_PROGRAM_FAILURE);
    conclude(program, &build);
    return error;
}

static cl_int gather_headers(cl_uint count, const cl_program *programs, const char **names,
                             struct tg_header *headers)
{
    if (!count != !programs || !count != !names)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!rt_is(programs[i], RT_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (!names[i])
            return CL_INVALID_VALUE;
        if (!programs[i]->source)
            return CL_INVALID_OPERATION;
        headers[i] = (struct tg_header){ names[i], programs[i]->source };
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data)
{
    if (!rt_is(program, RT_PROGRAM))
        return CL_INVALID_PROGRAM;
    struct build build = { pfn_notify, user_data };
    cl_int error = check_call(program->context, num_devices, device_list, &build);
    if (error || !program->source)
        return error ? error : CL_INVALID_OPERATION;
    struct tg_header *headers = calloc((size_t)num_input_headers + 1, sizeof *headers);
    if (!headers)
        return CL_OUT_OF_HOST_MEMORY;

    error = gather_headers(num_input_headers, input_headers, header_include_names, headers);
    if (!error && !(error = rt_program_begin_build(program, options))) {
        struct tg_source source = { program->source, headers, num_input_headers };
        error = tg_compile(program->context->device->info.language, &source, options, &build.log,
                           &build.module);
        conclude(program, &build);
    }
    free(headers);
    return error;
}

/* Retains the modules, since another thread may build their programs again. */
static cl_int gather_modules(cl_uint count, const cl_program *programs, struct tg_module **modules)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_program program = programs[i];
        if (!rt_is(program, RT_PROGRAM))
            return CL_INVALID_PROGRAM;
        pthread_mutex_lock(&program->lock);
        if (program->module && program->status != CL_BUILD_IN_PROGRESS)
            modules[i] = tg_module_retain(program->module);
        pthread_mutex_unlock(&program->lock);
        if (!modules[i] || tg_module_type(modules[i]) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
            return CL_INVALID_OPERATION;
    }
    return CL_SUCCESS;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs,
                         void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data,
                         cl_int *errcode_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);
    struct build build = { pfn_notify, user_data };
    cl_int error = check_call(context, num_devices, device_list, &build);
    if (error || !num_input_programs || !input_programs)
        return rt_refused(error ? error : CL_INVALID_VALUE, errcode_ret);

    cl_program program = rt_program_create(context);
    struct tg_module **modules = calloc(num_input_programs, sizeof(struct tg_module *));
    error = program && modules ? gather_modules(num_input_programs, input_programs, modules)
                               : CL_OUT_OF_HOST_MEMORY;
    if (!error && !(error = rt_program_begin_build(program, options)))
        error = tg_link(modules, num_input_programs, options, &build.log, &build.module);
    if (!error)
        error = load(context, &build, CL_LINK_PROGRAM_FAILURE);
    for (cl_uint i = 0; modules && i < num_input_programs; i++)
        tg_module_release(modules[i]);
    free(modules);
    if (error && error != CL_LINK_PROGRAM_FAILURE) {
        free(build.log);
        return rt_created(program, error, errcode_ret);
    }

    /* A link that failed still gives its program, for the sake of the log. */
    conclude(program, &build);
    if (errcode_ret)
        *errcode_ret = error;
    return program;
}
