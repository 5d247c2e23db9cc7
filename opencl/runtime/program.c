#include "runtime/program.h"

#include <stdlib.h>
#include <string.h>

static void destroy_program(void *object)
{
    cl_program program = object;
    tg_module_release(program->module);
    tg_module_release(program->binary);
    free(program->source);
    free(program->options);
    free(program->log);
    rt_drop(program->context);
    pthread_mutex_destroy(&program->lock);
    free(program);
}

cl_program rt_program_create(cl_context context)
{
    cl_program program = malloc(sizeof *program);
    if (!program)
        return nullptr;
    *program = (struct _cl_program){ .context = rt_hold(context),
                                     .lock = PTHREAD_MUTEX_INITIALIZER,
                                     .status = CL_BUILD_NONE };
    rt_object_init(&program->object, RT_PROGRAM, destroy_program);
    return program;
}

struct tg_module *rt_program_executable(cl_program program)
{
    bool is_built = program->status == CL_BUILD_SUCCESS &&
                    tg_module_type(program->module) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return is_built ? program->module : nullptr;
}

cl_int rt_program_begin_build(cl_program program, const char *options)
{
    char *copy = strdup(options ? options : "");
    if (!copy)
        return CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_lock(&program->lock);
    bool is_busy = program->kernel_count || program->status == CL_BUILD_IN_PROGRESS;
    free(is_busy ? copy : program->options);
    if (!is_busy) {
        program->options = copy;
        program->status = CL_BUILD_IN_PROGRESS;
    }
    pthread_mutex_unlock(&program->lock);
    return is_busy ? CL_INVALID_OPERATION : CL_SUCCESS;
}

void rt_program_end_build(cl_program program, struct tg_module *module, char *log)
{
    pthread_mutex_lock(&program->lock);
    tg_module_release(program->module);
    free(program->log);
    program->module = module;
    program->log = log;
    program->status = module ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    pthread_mutex_unlock(&program->lock);
}

static void destroy_kernel(void *object)
{
    cl_kernel kernel = object;
    kernel->program->kernel_count--;
    rt_drop(kernel->program);
    pthread_mutex_destroy(&kernel->lock);
    free(kernel->next);
    free(kernel);
}

cl_kernel rt_kernel_create(cl_program program, const struct tg_kernel_info *info)
{
    cl_kernel kernel = malloc(sizeof *kernel);
    struct rt_launch *next = rt_launch_create(program->module, info);
    if (!kernel || !next) {
        free(kernel);
        free(next);
        return nullptr;
    }
    *kernel = (struct _cl_kernel){ .program = rt_hold(program),
                                   .lock = PTHREAD_MUTEX_INITIALIZER,
                                   .next = next };
    rt_object_init(&kernel->object, RT_KERNEL, destroy_kernel);
    program->kernel_count++;
    return kernel;
}
