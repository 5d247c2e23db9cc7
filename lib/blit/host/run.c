/* The CPU route: a job within host memory, on one thread or on the pool. */
#include <unistd.h>

#include "blit/check.h"
#include "blit/engine.h"
#include "tiling/copy.h"

enum {
    TASK_B = 256 << 10
};

/*
 * Cached stores read each line first and push out the source, but leave the result near whoever
 * reads it next. They win while both sides fit in the last cache with room to spare. A server's
 * huge one is shared among many, and hardly faster than its memory.
 */
static bool should_stream(uint64_t size_B)
{
    long cache_B = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
    cache_B = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
    return size_B > (cache_B > 0 ? tg_min((uint64_t)cache_B / 3, 12 << 20) : 4 << 20);
}

/* The mean of the two sides, which differ in a conversion. */
static uint64_t size_of_B(const struct tg_job *job)
{
    uint64_t size_B = tg_extent_B(job->extent);
    if (!job->conversion.active)
        return size_B;
    return size_B / 2 + size_B / job->element_B * job->conversion.row_element_B / 2;
}

struct tg_host_work tg_host_prepare(const struct tg_engine *engine, const struct tg_job *job,
                                    struct tg_converter *converter)
{
    uint64_t size_B = size_of_B(job);
    struct tg_host_work work = { tg_engine_walker(engine), NULL,
                                 size_B > TG_SMALL_JOB_B && should_stream(size_B) };
    if (job->conversion.from != job->conversion.to) {
        tg_converter_init(converter, job->conversion.from, job->conversion.to,
                          tg_extent_B(job->extent) / job->element_B, work.walker->recode_kinds);
        work.recode = &converter->recode;
    }
    return work;
}

void tg_host_run(const struct tg_host_work *work, const struct tg_job *job)
{
    struct tg_rect_copy copy = {
        .walker = work->walker,
        .width_B = job->extent.width_B,
        .rows = job->extent.rows,
        .recode = work->recode,
        .from_is_combined = job->from.memory.kind == TG_MEMORY_WRITE_COMBINED,
        .stream = work->stream,
    };
    if (copy.recode)
        copy.width_B = copy.width_B / job->element_B * copy.recode->from_B;
    for (uint32_t z = 0; z < job->extent.slices; z++) {
        copy.to = tg_grid_plane(&job->to.grid, tg_host_address(job->to.memory), z);
        if (job->is_fill) {
            tg_rect_fill(&copy, job->element, job->element_B);
            continue;
        }
        copy.from = tg_grid_plane(&job->from.grid, tg_host_address(job->from.memory), z);
        tg_rect_copy(&copy);
    }
    /* Stores to write-combined memory linger in the core, streamed or not. */
    if (copy.stream || job->to.memory.kind == TG_MEMORY_WRITE_COMBINED)
        copy.walker->drain();
}

struct shared_job {
    const struct tg_job *job;
    struct tg_cut cut;
    struct tg_host_work work;
};

static void run_part(void *data, uint64_t index)
{
    const struct shared_job *shared = data;
    struct tg_job part = tg_cut_part(shared->job, &shared->cut, index);
    tg_host_run(&shared->work, &part);
}

void tg_engine_run_on_host(struct tg_engine *engine, const struct tg_job *job)
{
    struct tg_converter converter;
    struct tg_host_work work = tg_host_prepare(engine, job, &converter);
    /* Without SIMD, a conversion takes many times as long as a copy. */
    uint64_t effort_B = size_of_B(job) * (work.recode && !work.recode->kind ? 8 : 1);
    uint64_t threads = engine ? tg_min(engine->pool.threads, effort_B / TG_SMALL_JOB_B) : 1;
    if (threads <= 1) {
        tg_host_run(&work, job);
        return;
    }
    uint64_t share_B = tg_extent_B(job->extent) / threads;
    uint64_t task_B = tg_min(tg_max(share_B / 16, tg_min(share_B, TASK_B)), 4 * TASK_B);
    struct shared_job shared = { job, tg_job_cut(job, tg_max(task_B, TASK_B / 4)), work };
    tg_pool_run(&engine->pool, (uint32_t)threads, shared.cut.count, run_part, &shared);
}
