#include "gen/copier.h"

#include <stdlib.h>

#include "gen/call.h"

/* NULL if the build failed, which leaves the transfer to the next route. */
static const struct tg_module *executable_of(struct rt_gen_copier *copier)
{
    char *log = nullptr;
    pthread_mutex_lock(&copier->lock);
    if (!copier->executable)
        rt_gen_build(copier->engine, tg_kernel_source(), &log, &copier->executable);
    const struct tg_module *executable = copier->executable;
    pthread_mutex_unlock(&copier->lock);
    free(log);
    return executable;
}

static enum tg_status start(void *copier, const struct tg_kernel_launch *copy, struct tg_memory to,
                            struct tg_memory from, struct tg_i915_work **work)
{
    const struct tg_module *executable = executable_of(copier);
    if (!executable)
        return TG_ERROR_ROUTE;
    struct rt_gen_range range = { .dimensions = 3 };
    for (int axis = 0; axis < 3; axis++) {
        range.global[axis] = copy->global_size[axis];
        range.local[axis] = copy->local_size[axis];
    }
    struct rt_gen_call call;
    rt_gen_call_init(&call, rt_gen_kernel_named(executable, tg_kernel_name(copy->variant)), &range);
    call.launch.uncached = true;
    rt_gen_set_buffer(&call, 0, to);
    rt_gen_set_value(&call, 1, copy->arguments);
    if (copy->variant == TG_KERNEL_COPY)
        rt_gen_set_buffer(&call, 2, from);
    return rt_gen_call_start(&call, work);
}

enum tg_status rt_gen_copier_open(struct rt_gen_copier *copier, int fd)
{
    *copier = (struct rt_gen_copier){ .lock = PTHREAD_MUTEX_INITIALIZER };
    const struct tg_i915_desc desc = { .launcher = { start, copier } };
    return tg_i915_engine_create(fd, &desc, &copier->engine);
}

void rt_gen_copier_close(struct rt_gen_copier *copier)
{
    tg_module_release(copier->executable);
    tg_engine_destroy(copier->engine);
    pthread_mutex_destroy(&copier->lock);
}
