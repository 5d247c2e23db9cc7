/* A checked job's way to its end: planning, waiting its turn, and trying route after route. */
#include "blit/engine.h"
#include "blit/job.h"

/* Staging is packed, so a device that limits pitches gets a wide job a column at a time. */
static enum tg_status run_staged(struct tg_engine *engine, const struct tg_job *job,
                                 struct tg_way way)
{
    enum tg_status status = TG_OK;
    struct tg_extent column = job->extent;
    for (uint64_t x_B = 0; x_B < job->extent.width_B && status == TG_OK; x_B += column.width_B) {
        if (way.max_width_B)
            column.width_B = tg_min(job->extent.width_B - x_B, way.max_width_B);
        struct tg_job part = tg_job_part(job, x_B, 0, 0, column);
        status = tg_ring_run(engine, &part, way.route);
    }
    return status;
}

static enum tg_status run_way(struct tg_engine *engine, const struct tg_job *job, struct tg_way way)
{
    if (tg_job_is_on_host(job)) {
        tg_engine_run_on_host(engine, job);
        return TG_OK;
    }
    if (way.staged)
        return run_staged(engine, job, way);
    void *ticket = nullptr;
    enum tg_status status = engine->ops->submit(engine->device, job, way.route, &ticket);
    return status != TG_OK ? status : engine->ops->wait(engine->device, ticket);
}

/* A job's source is never its destination, so running it again after a failure is harmless. */
enum tg_status tg_engine_execute(struct tg_engine *engine, const struct tg_job *job,
                                 const struct tg_plan *plan, enum tg_route *route_taken)
{
    enum tg_status first_failure = TG_OK;
    for (uint32_t i = 0; i < plan->count; i++) {
        enum tg_status status = run_way(engine, job, plan->ways[i]);
        if (status == TG_OK) {
            if (route_taken)
                *route_taken = plan->ways[i].route;
            return TG_OK;
        }
        if (i == 0)
            first_failure = status;
    }
    return first_failure;
}

enum tg_status tg_engine_schedule(struct tg_engine *engine, const struct tg_job *job,
                                  const struct tg_plan *plan, const struct tg_options *options,
                                  struct tg_fence *fence)
{
    if (fence)
        return tg_runner_add(engine, job, plan, options, fence);
    for (uint32_t i = 0; i < options->after_count; i++) {
        enum tg_status status = tg_fence_wait(options->after[i], TG_FOREVER);
        if (status != TG_OK)
            return status;
    }
    return tg_engine_execute(engine, job, plan, options->route_taken);
}

static enum tg_status check_options(const struct tg_engine *engine,
                                    const struct tg_options *options)
{
    if ((unsigned)options->route >= TG_ROUTE_COUNT)
        return TG_ERROR_ENUM;
    for (uint32_t i = 0; i < options->after_count; i++)
        if (!options->after || !options->after[i])
            return TG_ERROR_NULL;
    return options->fence && !engine ? TG_ERROR_NO_ENGINE : TG_OK;
}

/* The CPU converts, so a device sees only plain rows in a staging buffer. */
static enum tg_status plan_conversion(struct tg_engine *engine, const struct tg_job *job,
                                      enum tg_route route, struct tg_plan *plan)
{
    struct tg_job plain = *job;
    struct tg_side *rows = job->conversion.reads ? &plain.to : &plain.from;
    *rows = (struct tg_side){ tg_host_memory(rows->memory.handle, tg_extent_B(job->extent)),
                              tg_grid_packed(job->extent) };
    plain.conversion = (struct tg_conversion){};
    enum tg_status status = engine->ops->plan(engine->device, &plain, route, plan);
    for (uint32_t i = 0; i < plan->count; i++)
        plan->ways[i].staged |= plan->ways[i].route != TG_ROUTE_CPU;
    return status;
}

static enum tg_status make_plan(struct tg_engine *engine, const struct tg_job *job,
                                enum tg_route route, struct tg_plan *plan)
{
    enum tg_status status = TG_OK;
    if (tg_job_is_on_host(job))
        *plan = (struct tg_plan){ { { TG_ROUTE_CPU } }, route <= TG_ROUTE_CPU };
    else if (!engine || !engine->ops)
        status = TG_ERROR_MEMORY_KIND;
    else if (job->conversion.active)
        status = plan_conversion(engine, job, route, plan);
    else
        status = engine->ops->plan(engine->device, job, route, plan);
    return status == TG_OK && !plan->count ? TG_ERROR_ROUTE : status;
}

enum tg_status tg_engine_dispatch(struct tg_engine *engine, const struct tg_job *job,
                                  const struct tg_options *options)
{
    static const struct tg_options defaults;
    if (!options)
        options = &defaults;
    struct tg_plan plan = {};
    enum tg_status status = check_options(engine, options);
    if (status == TG_OK && job->extent.rows)
        status = make_plan(engine, job, options->route, &plan);
    struct tg_fence *fence = nullptr;
    if (status != TG_OK || (options->fence && (status = tg_fence_create(&fence)) != TG_OK))
        return status;

    if (options->route_taken)
        *options->route_taken = plan.ways[0].route;
    if (!tg_job_is_on_host(job) && engine && engine->ops && engine->ops->schedule)
        status = engine->ops->schedule(engine->device, job, &plan, options, fence);
    else
        status = tg_engine_schedule(engine, job, &plan, options, fence);
    if (status == TG_OK && fence)
        *options->fence = fence;
    else
        tg_fence_release(fence);
    return status;
}
