/* Kernels and their launches: checking them, and gathering what a batch needs. */
#include <stdlib.h>
#include <string.h>

#include "blit/i915/gpgpu.h"

enum {
    MAX_CODE_B = 1 << 30,
    CODE_PREFETCH_B = 512, /* an execution unit reads this far past the last instruction */
    PAYLOAD_REGISTERS = 127,
};

static enum tg_status check_kernel(const struct tg_gpu *gpu, const struct tg_i915_kernel_desc *desc)
{
    if (!gpu->info.threads)
        return TG_ERROR_LAUNCH_GEN;
    if (!desc->code_B || desc->code_B > MAX_CODE_B || desc->code_B % 8)
        return TG_ERROR_LAUNCH_CODE;
    if ((desc->simd_width != 8 && desc->simd_width != 16 && desc->simd_width != 32) ||
        desc->local_id_axes > 3)
        return TG_ERROR_LAUNCH_SIMD;
    return desc->scratch_B > TG_I915_MAX_SCRATCH_B ? TG_ERROR_LAUNCH_SCRATCH : TG_OK;
}

enum tg_status tg_i915_kernel_create(struct tg_engine *engine,
                                     const struct tg_i915_kernel_desc *desc,
                                     struct tg_i915_kernel **kernel)
{
    struct tg_gpu *gpu;
    enum tg_status status = desc && desc->code && kernel ? tg_gpu_of(engine, &gpu) : TG_ERROR_NULL;
    if (status != TG_OK || (status = check_kernel(gpu, desc)) != TG_OK)
        return status;
    struct tg_i915_kernel *made = malloc(sizeof *made);
    if (!made)
        return TG_ERROR_OUT_OF_MEMORY;
    *made = (struct tg_i915_kernel){ nullptr, desc->simd_width, desc->local_id_axes,
                                     desc->scratch_B, desc->has_barrier };
    if ((status = tg_gem_create_staging(gpu, desc->code_B + CODE_PREFETCH_B, &made->code)) !=
        TG_OK) {
        free(made);
        return status;
    }
    memcpy(made->code->cached, desc->code, desc->code_B);
    *kernel = made;
    return TG_OK;
}

void tg_i915_kernel_destroy(struct tg_i915_kernel *kernel)
{
    if (kernel)
        tg_gem_release(kernel->code);
    free(kernel);
}

static enum tg_status check_lists(const struct tg_i915_launch *launch)
{
    if ((launch->arguments_B && !launch->arguments) ||
        (launch->binding_count && !launch->bindings) ||
        (launch->sampler_count && !launch->samplers) ||
        (launch->addressed_count && !launch->addressed))
        return TG_ERROR_NULL;
    if (launch->binding_count > TG_I915_MAX_BINDINGS ||
        launch->sampler_count > TG_I915_MAX_SAMPLERS ||
        launch->addressed_count > TG_I915_MAX_ADDRESSED)
        return TG_ERROR_LAUNCH_BINDINGS;
    for (uint32_t i = 0; i < launch->sampler_count; i++) {
        uint32_t mode = launch->samplers[i].addressing;
        if (mode > TG_I915_CLAMP_TO_EDGE && mode != TG_I915_CLAMP_TO_BORDER)
            return TG_ERROR_ENUM;
        if (launch->samplers[i].unnormalized && mode < TG_I915_CLAMP_TO_EDGE)
            return TG_ERROR_LAUNCH_SAMPLER;
    }
    enum tg_status status = TG_OK;
    for (uint32_t i = 0; i < launch->addressed_count && status == TG_OK; i++)
        status = tg_gem_check(launch->kernel->code->gpu, launch->addressed[i]);
    return status;
}

static enum tg_status check_shape(struct tg_dispatch *dispatch)
{
    struct tg_i915_launch *launch = &dispatch->launch;
    const struct tg_i915_kernel *kernel = launch->kernel;
    uint64_t items = 1, max_items = kernel->code->gpu->info.group_threads * kernel->simd_width;
    if (!launch->group_size[0] || !launch->groups[0])
        return TG_ERROR_LAUNCH_EMPTY;
    for (int axis = 0; axis < 3; axis++) {
        launch->group_size[axis] += !launch->group_size[axis];
        launch->groups[axis] += !launch->groups[axis];
        if ((items *= launch->group_size[axis]) > max_items)
            return TG_ERROR_LAUNCH_GROUP;
    }
    dispatch->items = (uint32_t)items;
    dispatch->threads = (uint32_t)tg_div_up(items, kernel->simd_width);

    uint32_t axis_registers = kernel->simd_width == 32 ? 2 : 1;
    dispatch->thread_registers = (uint32_t)tg_max(kernel->local_id_axes * axis_registers, 1);
    if (launch->arguments_B > (PAYLOAD_REGISTERS - dispatch->thread_registers) * TG_REGISTER_B)
        return TG_ERROR_LAUNCH_PAYLOAD;
    dispatch->argument_registers = (uint32_t)tg_div_up(launch->arguments_B, TG_REGISTER_B);
    return launch->local_memory_B > TG_I915_MAX_LOCAL_B ? TG_ERROR_LAUNCH_LOCAL_MEMORY : TG_OK;
}

/* Launches run one at a time, so they share the largest scratch buffer that any has needed. */
static enum tg_status take_scratch(struct tg_gpu *gpu, uint32_t thread_B, struct tg_gem **scratch)
{
    uint64_t size_B = (uint64_t)gpu->scratch_slots << (10 + tg_log2_kib(thread_B));
    enum tg_status status = TG_OK;
    pthread_mutex_lock(&gpu->scratch_lock);
    if (!gpu->scratch || gpu->scratch->size_B < size_B) {
        tg_gem_release(gpu->scratch);
        gpu->scratch = nullptr;
        status = tg_gem_create(gpu, size_B, &gpu->scratch);
    }
    if (status == TG_OK)
        tg_gem_retain(*scratch = gpu->scratch);
    pthread_mutex_unlock(&gpu->scratch_lock);
    return status;
}

static enum tg_status start(const struct tg_dispatch *dispatch, struct tg_batch **batch)
{
    const struct tg_i915_launch *launch = &dispatch->launch;
    struct tg_gpu *gpu = launch->kernel->code->gpu;
    struct tg_gem *scratch = nullptr;
    uint32_t scratch_B = launch->kernel->scratch_B;
    enum tg_status status = scratch_B ? take_scratch(gpu, scratch_B, &scratch) : TG_OK;
    if (status == TG_OK)
        status = tg_batch_begin(gpu, I915_EXEC_RENDER, dispatch->end_B, batch);
    if (status == TG_OK) {
        for (uint32_t i = 0; i < launch->addressed_count; i++)
            tg_batch_use(*batch, launch->addressed[i].handle, true);
        tg_heap_write(dispatch, *batch);
        tg_gpgpu_emit(dispatch, *batch, scratch);
        status = tg_batch_submit(*batch);
    }
    tg_gem_release(scratch);
    return status;
}

enum tg_status tg_i915_launch(const struct tg_i915_launch *launch, struct tg_i915_work **work)
{
    if (!launch || !launch->kernel)
        return TG_ERROR_NULL;
    if (!launch->kernel->code->gpu->engine)
        return TG_ERROR_NO_ENGINE;
    struct tg_dispatch dispatch = { *launch,
                                    .mocs = launch->uncached ? TG_MOCS_UNCACHED : TG_MOCS_CACHED };
    enum tg_status status = check_lists(launch);
    if (status != TG_OK || (status = check_shape(&dispatch)) != TG_OK)
        return status;
    tg_heap_lay_out(&dispatch);
    struct tg_batch *batch;
    if ((status = start(&dispatch, &batch)) != TG_OK)
        return status;
    if (!work)
        return tg_batch_wait(batch, 0);
    *work = (struct tg_i915_work *)batch;
    return TG_OK;
}

enum tg_status tg_i915_wait(struct tg_i915_work *work, uint64_t timeout_ns)
{
    return work ? tg_batch_wait((struct tg_batch *)work, timeout_ns) : TG_ERROR_NULL;
}
