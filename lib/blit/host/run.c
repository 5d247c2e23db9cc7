/* The CPU route: a job within host memory, on one thread or on the pool. */
#include "blit/host/run.h"

#include "blit/check.h"
#include "blit/engine.h"
#include "blit/host/cpus.h"
#include "blit/host/fold.h"
#include "tiling/copy.h"

/* A device has just written such memory or is about to read it, so it is not in our caches. */
static bool is_pinned(const struct tg_job *job)
{
    return job->to.memory.kind == TG_MEMORY_PINNED || job->from.memory.kind == TG_MEMORY_PINNED;
}

/*
 * Cached stores read each line first and push out the source, but leave the result near whoever
 * reads it next. They win while both sides fit in the last cache with room to spare. A server's
 * huge one is shared among many, and hardly faster than its memory.
 */
static bool should_stream(const struct tg_job *job, uint64_t size_B)
{
    if (job->to.memory.kind == TG_MEMORY_PINNED)
        return size_B >= 32 << 10;
    if (job->is_fill) /* has one side, and seldom reads its lines */
        size_B /= 4;
    return size_B > TG_SMALL_JOB_B && size_B > tg_min(tg_last_cache_B() / 3, 12 << 20);
}

/* The mean of the two sides, which differ in a conversion. */
static uint64_t size_of_B(const struct tg_job *job)
{
    uint64_t size_B = tg_extent_B(job->extent);
    if (!job->conversion.active)
        return size_B;
    return size_B / 2 + size_B / job->element_B * job->conversion.row_element_B / 2;
}

void tg_host_prepare(struct tg_host_work *work, const struct tg_engine *engine,
                     const struct tg_job *job)
{
    work->walker = tg_engine_walker(engine);
    work->stream = should_stream(job, size_of_B(job));
    work->converts = job->conversion.from != job->conversion.to;
    if (work->converts)
        tg_converter_init(&work->converter, job->conversion.from, job->conversion.to,
                          tg_extent_B(job->extent) / job->element_B, work->walker->recode_kinds);
}

void tg_host_run(const struct tg_host_work *work, const struct tg_job *job)
{
    struct tg_rect_copy copy = {
        .walker = work->walker,
        .width_B = job->extent.width_B,
        .rows = job->extent.rows,
        .recode = work->converts ? &work->converter.recode : nullptr,
        .from_is_combined = job->from.memory.kind == TG_MEMORY_WRITE_COMBINED,
        .stream = work->stream,
        .cold = is_pinned(job),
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
    const struct tg_host_work *work;
    const struct tg_job *job;
    struct tg_cut cut;
};

static void run_part(void *data, uint64_t index)
{
    const struct shared_job *shared = data;
    struct tg_job part = tg_cut_part(shared->job, &shared->cut, index);
    tg_host_run(shared->work, &part);
}

/* Many tasks for each thread even out their late starts. A fill gathers speed as it goes. */
static uint64_t task_size_B(const struct tg_job *job, uint64_t threads)
{
    uint64_t share_B = tg_extent_B(job->extent) / threads;
    uint64_t size_B = tg_min(tg_max(share_B / (job->is_fill ? 4 : 16), 128 << 10), 1 << 20);
    /* But a cut through rows that are out of step with the cache lines leaves two threads a line.
     */
    const struct tg_grid *to = &job->to.grid;
    uint64_t starts = (uintptr_t)tg_host_address(job->to.memory) | to->x_B | to->band_pitch_B;
    if (tg_pattern_is_linear(to->pattern) && starts % TG_LINE_B)
        size_B = tg_max(size_B, tg_min(32 * job->extent.width_B, share_B / 3));
    return size_B;
}

void tg_engine_run_on_host(struct tg_engine *engine, const struct tg_job *job)
{
    const uint64_t least_share_B = 256 << 10;
    struct tg_job folded;
    if (job->extent.slices > 1) {
        folded = tg_job_folded(job);
        job = &folded;
    }
    struct tg_host_work work;
    tg_host_prepare(&work, engine, job);

    /* Without a shortcut, a conversion takes a few times as long as a copy. */
    uint64_t effort_B = size_of_B(job) * (work.converts && !work.converter.recode.kind ? 4 : 1);
    if (!engine || engine->pool.threads == 1 || effort_B < 2 * TG_SMALL_JOB_B) {
        tg_host_run(&work, job);
        return;
    }
    uint64_t threads = tg_min(engine->pool.threads, effort_B / least_share_B);
    struct shared_job shared = { &work, job, tg_job_cut(job, task_size_B(job, threads)) };
    tg_pool_run(&engine->pool, (uint32_t)threads, shared.cut.count, run_part, &shared);
}
