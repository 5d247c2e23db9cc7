/* Which routes a job takes, and in what order. */
#include "blit/i915/route.h"

#include "blit/i915/blitter.h"
#include "blit/i915/gem.h"

enum {
    SMALL_JOB_B = 256 << 10 /* a guess at what the CPU copies while a batch goes round */
};

/* The caller's memory, or the buffer of a mapping. */
static bool is_for_the_cpu(struct tg_memory memory)
{
    return tg_memory_is_host(memory) || ((const struct tg_gem *)memory.handle)->is_staging;
}

/*
 * The routing rule; none of it has been measured. The CPU takes small jobs, and pixels that it is
 * going to touch anyway, unless it would have to read them uncached.
 */
static bool prefers_cpu(const struct tg_gpu *gpu, const struct tg_job *job)
{
    bool uploads = !job->is_fill && is_for_the_cpu(job->from.memory);
    bool downloads = is_for_the_cpu(job->to.memory);
    return tg_extent_B(job->extent) < SMALL_JOB_B || uploads || (downloads && gpu->info.has_llc);
}

/*
 * The GPU may read the caller's rows where they are. It writes them only if they are called pinned,
 * because a batch that outlasts its timeout would write them after the call has returned.
 */
static enum tg_blit_fit fit_in_place(const struct tg_gpu *gpu, const struct tg_job *job)
{
    struct tg_job lent = *job;
    struct tg_side *host = tg_job_host_side(&lent);
    if (host->grid.pattern.x || host->memory.kind == TG_MEMORY_WRITE_COMBINED ||
        (host == &lent.to && host->memory.kind != TG_MEMORY_PINNED))
        return TG_BLIT_NEVER;
    host->memory.offset_B += (uintptr_t)host->memory.handle;
    return tg_blit_fit(gpu, &lent);
}

/* Judged by the last column of parts, which is the least aligned. */
static enum tg_blit_fit fit_staged(const struct tg_gpu *gpu, const struct tg_job *job)
{
    struct tg_job part = *job;
    part.extent.width_B = (job->extent.width_B - 1) % TG_BLIT_WIDTH_B + 1;
    *tg_job_host_side(&part) = (struct tg_side){ .grid = tg_grid_packed(part.extent) };
    return tg_blit_fit(gpu, &part);
}

struct candidate {
    struct tg_way way;
    bool is_possible;
};

struct tg_plan tg_route_plan(const struct tg_gpu *gpu, const struct tg_job *job,
                             enum tg_route route)
{
    bool staged = tg_job_has_host_side(job);
    enum tg_blit_fit fit = staged ? fit_staged(gpu, job) : tg_blit_fit(gpu, job);
    bool cpu_first = prefers_cpu(gpu, job);
    const struct tg_way cpu = { TG_ROUTE_CPU }, blit_in_place = { TG_ROUTE_BLITTER };
    const struct tg_way blit = { TG_ROUTE_BLITTER, staged, TG_BLIT_WIDTH_B };
    const struct tg_way kernel = { TG_ROUTE_KERNEL, staged };
    const struct candidate candidates[] = {
        { cpu, cpu_first },
        { blit_in_place, staged && fit_in_place(gpu, job) == TG_BLIT_RECTANGLES },
        { blit, fit == TG_BLIT_RECTANGLES },
        { kernel, gpu->launcher.start && gpu->info.threads },
        { cpu, !cpu_first },
        { blit, fit == TG_BLIT_ROWS },
    };
    struct tg_plan plan = {};
    for (size_t i = 0; i < TG_COUNT(candidates); i++)
        if (candidates[i].is_possible &&
            (route == TG_ROUTE_AUTO || route == candidates[i].way.route))
            plan.ways[plan.count++] = candidates[i].way;
    return plan;
}
