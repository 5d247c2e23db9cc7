#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/program.h"
#include "util.h"

/* Values are aligned, so that a kernel can read a struct in place. */
static size_t value_size_B(const struct tg_arg_info *arg)
{
    return arg->kind == TG_ARG_VALUE ? tg_round_up(arg->size_B, alignof(max_align_t)) : 0;
}

struct rt_launch *rt_launch_create(struct tg_module *executable,
                                   const struct tg_kernel_info *kernel)
{
    size_t head_B = sizeof(struct rt_launch) + kernel->arg_count * sizeof(struct rt_arg);
    head_B = tg_round_up(head_B, alignof(max_align_t));
    size_t size_B = head_B;
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        size_B += value_size_B(&kernel->args[i]);
    struct rt_launch *launch = calloc(1, size_B);
    if (!launch)
        return nullptr;
    *launch = (struct rt_launch){ .size_B = head_B, .executable = executable, .kernel = kernel };
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        launch->args[i].value_offset_B = launch->size_B;
        launch->size_B += value_size_B(&kernel->args[i]);
    }
    return launch;
}

uint64_t rt_launch_local_B(const struct rt_launch *launch)
{
    uint64_t total_B = launch->kernel->local_B;
    for (uint32_t i = 0; i < launch->kernel->arg_count; i++)
        if (ckd_add(&total_B, total_B, launch->args[i].local_B))
            return UINT64_MAX;
    return total_B;
}

void rt_launch_report(const struct rt_launch *launch, const char *reason)
{
    cl_context context = launch->context;
    char *text;
    if (!context->notify ||
        asprintf(&text, "cannot run the kernel %s: %s", launch->kernel->name, reason) < 0)
        return;
    context->notify(text, nullptr, 0, context->notify_data);
    free(text);
}

static cl_int run(cl_device_id device, void *launch)
{
    return device->ops->launch(device, launch);
}

static void dispose(void *data)
{
    struct rt_launch *launch = data;
    for (uint32_t i = 0; i < launch->kernel->arg_count; i++)
        rt_drop(launch->args[i].memory);
    tg_module_release(launch->executable);
    free(launch);
}

static cl_int check_args(cl_device_id device, const struct rt_launch *launch)
{
    for (uint32_t i = 0; i < launch->kernel->arg_count; i++)
        if (!launch->args[i].is_set)
            return CL_INVALID_KERNEL_ARGS;
    return rt_launch_local_B(launch) > device->info.local_memory_B ? CL_OUT_OF_RESOURCES
                                                                   : CL_SUCCESS;
}

cl_int rt_launch_capture(cl_kernel kernel, struct rt_command *command)
{
    struct rt_launch *launch = malloc(kernel->next->size_B);
    if (!launch)
        return CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_lock(&kernel->lock);
    memcpy(launch, kernel->next, kernel->next->size_B);
    pthread_mutex_unlock(&kernel->lock);
    launch->context = kernel->program->context;
    cl_int error = check_args(launch->context->device, launch);
    if (error) {
        free(launch);
        return error;
    }
    tg_module_retain(launch->executable);
    for (uint32_t i = 0; i < launch->kernel->arg_count; i++)
        rt_hold(launch->args[i].memory);
    command->run = run;
    command->dispose = dispose;
    command->data = launch;
    return CL_SUCCESS;
}
