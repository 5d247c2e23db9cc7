/* The engine's side of the core's interface. A ticket is a batch, or NULL on the CPU route. */
#include "blit/i915/blitter.h"
#include "blit/i915/route.h"

static enum tg_status check_side(const struct tg_gpu *gpu, const struct tg_side *side)
{
    if (tg_memory_is_host(side->memory))
        return TG_OK;
    enum tg_status status = tg_gem_check(gpu, side->memory);
    return status == TG_OK ? tg_gem_check_tiling(side->memory, side->grid.pattern) : status;
}

static enum tg_status make_plan(void *device, const struct tg_job *job, enum tg_route route,
                                struct tg_plan *plan)
{
    enum tg_status status = check_side(device, &job->to);
    if (status == TG_OK && !job->is_fill)
        status = check_side(device, &job->from);
    if (status == TG_OK)
        *plan = tg_route_plan(device, job, route);
    return status;
}

static enum tg_status run_on_cpu(struct tg_gpu *gpu, struct tg_job *job)
{
    enum tg_status status = TG_OK;
    if (!job->is_fill && job->from.memory.kind == TG_MEMORY_GEM)
        status = tg_gem_expose(&job->from.memory, false);
    if (status == TG_OK && job->to.memory.kind == TG_MEMORY_GEM)
        status = tg_gem_expose(&job->to.memory, true);
    if (status == TG_OK)
        tg_engine_run_on_host(gpu->engine, job);
    return status;
}

/* Makes a buffer of the pages that hold the job's rows, and puts it in their place. */
static enum tg_status lend_rows(struct tg_gpu *gpu, struct tg_job *job, struct tg_gem **lent)
{
    struct tg_side *host = tg_job_host_side(job);
    uintptr_t base = (uintptr_t)host->memory.handle + host->memory.offset_B;
    struct tg_span span = tg_grid_span(&host->grid, job->extent);
    uintptr_t start = (base + span.start_B) / TG_PAGE_B * TG_PAGE_B;
    uint64_t size_B = tg_round_up(base + span.end_B - start, TG_PAGE_B);
    enum tg_status status = tg_gem_create_user(gpu, start, size_B, host == &job->to, lent);
    if (status == TG_OK) /* the offset wraps if the box starts pages in, and adds up all the same */
        host->memory = (struct tg_memory){ TG_MEMORY_GEM, *lent, (uint64_t)base - start, size_B };
    return status;
}

static enum tg_status start_blit(struct tg_gpu *gpu, struct tg_job *job, struct tg_batch **batch)
{
    bool writes_host = tg_memory_is_host(job->to.memory);
    struct tg_gem *lent = nullptr;
    enum tg_status status = tg_job_has_host_side(job) ? lend_rows(gpu, job, &lent) : TG_OK;
    if (status == TG_OK)
        status = tg_batch_begin(gpu, I915_EXEC_BLT, TG_MARK_B, batch);
    if (status == TG_OK) {
        /* Should this batch be given up, no other way can then succeed before it has ended. */
        if (writes_host)
            tg_batch_use(*batch, job->from.memory.handle, true);
        tg_blit_emit(gpu, *batch, job);
        status = tg_batch_submit(*batch);
    }
    tg_gem_release(lent);
    return status;
}

static enum tg_status start_kernel(const struct tg_gpu *gpu, const struct tg_job *job,
                                   struct tg_batch **batch)
{
    const uint32_t narrowest_simd = 8;
    struct tg_kernel_launch launch =
        tg_kernel_prepare(job, gpu->info.group_threads * narrowest_simd);
    struct tg_memory from = {};
    if (!job->is_fill)
        from = tg_gem_memory(job->from.memory.handle);
    struct tg_i915_work *work = nullptr;
    enum tg_status status = gpu->launcher.start(gpu->launcher.data, &launch,
                                                tg_gem_memory(job->to.memory.handle), from, &work);
    *batch = (struct tg_batch *)work;
    return status;
}

static enum tg_status submit(void *device, const struct tg_job *given, enum tg_route route,
                             void **ticket)
{
    struct tg_gpu *gpu = device;
    if (gpu->lost)
        return TG_ERROR_GPU_LOST;
    struct tg_job job = *given;
    struct tg_batch *batch = nullptr;
    enum tg_status status = route == TG_ROUTE_CPU       ? run_on_cpu(gpu, &job)
                            : route == TG_ROUTE_BLITTER ? start_blit(gpu, &job, &batch)
                                                        : start_kernel(gpu, &job, &batch);
    *ticket = batch;
    return status;
}

static enum tg_status wait_for(void *device, void *ticket)
{
    (void)device;
    return ticket ? tg_batch_wait(ticket, 0) : TG_OK;
}

static enum tg_status alloc_staging(void *device, uint64_t size_B, struct tg_buffer *buffer)
{
    struct tg_gem *gem;
    enum tg_status status = tg_gem_create_staging(device, size_B, &gem);
    if (status == TG_OK)
        *buffer = (struct tg_buffer){ gem->cached, tg_gem_memory(gem) };
    return status;
}

static void free_staging(void *device, struct tg_buffer *buffer)
{
    (void)device;
    tg_gem_release(buffer->memory.handle);
}

static void destroy(void *device)
{
    struct tg_gpu *gpu = device;
    gpu->engine = nullptr;
    tg_batches_finish(gpu);
    tg_gem_release(gpu->scratch);
    tg_gpu_release(gpu);
}

static const struct tg_engine_ops ops = {
    .plan = make_plan,
    .submit = submit,
    .wait = wait_for,
    .alloc = alloc_staging,
    .free = free_staging,
    .destroy = destroy,
};

enum tg_status tg_i915_engine_create(int fd, const struct tg_i915_desc *desc,
                                     struct tg_engine **engine)
{
    static const struct tg_i915_desc defaults;
    if (!desc)
        desc = &defaults;
    struct tg_gpu *gpu;
    enum tg_status status = engine ? tg_gpu_open(fd, desc, &gpu) : TG_ERROR_NULL;
    if (status != TG_OK)
        return status;
    if ((status = tg_engine_create(&ops, gpu, &desc->host, &gpu->engine)) == TG_OK)
        *engine = gpu->engine;
    else
        tg_gpu_release(gpu);
    return status;
}

enum tg_status tg_gpu_of(const struct tg_engine *engine, struct tg_gpu **gpu)
{
    *gpu = tg_engine_device(engine, &ops);
    return *gpu ? TG_OK : engine ? TG_ERROR_ENGINE_KIND : TG_ERROR_NULL;
}
