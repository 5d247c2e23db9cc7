/* What lies between a checked job and a device. Wherever an engine is taken, it may be NULL. */
#pragma once

#include <tegula/engine.h>

#include "blit/buffers.h"
#include "blit/host/pool.h"
#include "blit/ring.h"
#include "blit/runner.h"
#include "tiling/walker.h"

/* Waking a thread takes about as long as copying this much. */
enum {
    TG_SMALL_JOB_B = 1 << 20
};

struct tg_engine {
    const struct tg_walker *walker;
    const struct tg_engine_ops *ops; /* NULL in the host engine */
    void *device;
    struct tg_pool pool;
    struct tg_runner runner;
    struct tg_ring ring;
    struct tg_spares spares;
};

static inline const struct tg_walker *tg_engine_walker(const struct tg_engine *engine)
{
    return engine ? engine->walker : tg_walker_best();
}

/* Plans a job and schedules it. One of no rows moves nothing, but still takes its turn. */
enum tg_status tg_engine_dispatch(struct tg_engine *engine, const struct tg_job *job,
                                  const struct tg_options *options);

/* Tries a plan's ways in turn, now. route_taken may be NULL. */
enum tg_status tg_engine_execute(struct tg_engine *engine, const struct tg_job *job,
                                 const struct tg_plan *plan, enum tg_route *route_taken);
