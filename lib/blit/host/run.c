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

void tg_host_run(const struct tg_walker *walker, const struct tg_job *job, bool stream)
{
    struct tg_rect_copy copy = {
        .walker = walker,
        .width_B = job->extent.width_B,
        .rows = job->extent.rows,
        .stream = stream,
    };
    for (uint32_t z = 0; z < job->extent.slices; z++) {
        copy.to = tg_grid_plane(&job->to.grid, tg_host_address(job->to.memory), z);
        if (job->is_fill) {
            tg_rect_fill(&copy, job->element, job->element_B);
            continue;
        }
        copy.from = tg_grid_plane(&job->from.grid, tg_host_address(job->from.memory), z);
        if (job->from.memory.kind == TG_MEMORY_WRITE_COMBINED)
            tg_rect_fetch(&copy);
        else
            tg_rect_copy(&copy);
    }
    /* Stores to write-combined memory linger in the core, streamed or not. */
    if (stream || job->to.memory.kind == TG_MEMORY_WRITE_COMBINED)
        walker->drain();
}

struct shared_job {
    const struct tg_walker *walker;
    const struct tg_job *job;
    struct tg_cut cut;
    bool stream;
};

static void run_part(void *data, uint64_t index)
{
    const struct shared_job *shared = data;
    struct tg_job part = tg_cut_part(shared->job, &shared->cut, index);
    tg_host_run(shared->walker, &part, shared->stream);
}

void tg_engine_run_on_host(struct tg_engine *engine, const struct tg_job *job)
{
    const struct tg_walker *walker = tg_engine_walker(engine);
    uint64_t size_B = tg_extent_B(job->extent);
    bool stream = size_B > TG_SMALL_JOB_B && should_stream(size_B);
    uint64_t threads = engine ? tg_min(engine->pool.threads, size_B / TG_SMALL_JOB_B) : 1;
    if (threads <= 1) {
        tg_host_run(walker, job, stream);
        return;
    }
    uint64_t task_B = tg_min(tg_max(size_B / threads / 16, TASK_B), 4 * TASK_B);
    struct shared_job shared = { walker, job, tg_job_cut(job, task_B), stream };
    tg_pool_run(&engine->pool, (uint32_t)threads, shared.cut.count, run_part, &shared);
}
