/* An engine's life, and its threads. */
#include "blit/engine.h"

#include <stdlib.h>

enum tg_status tg_engine_create(const struct tg_engine_ops *ops, void *device,
                                const struct tg_host_desc *host, struct tg_engine **engine)
{
    if (!engine)
        return TG_ERROR_NULL;
    struct tg_host_desc desc = host ? *host : (struct tg_host_desc){};
    const struct tg_walker *walker = tg_walker_for(desc.isa);
    if (!walker)
        return tg_isa_name(desc.isa) ? TG_ERROR_ISA : TG_ERROR_ENUM;
    struct tg_engine *made = calloc(1, sizeof *made);
    if (!made)
        return TG_ERROR_OUT_OF_MEMORY;
    enum tg_status status = tg_pool_init(&made->pool, desc.threads);
    if (status != TG_OK) {
        free(made);
        return status;
    }
    made->walker = walker;
    made->ops = ops;
    made->device = device;
    tg_runner_init(&made->runner);
    tg_ring_init(&made->ring);
    tg_spares_init(&made->spares);
    *engine = made;
    return TG_OK;
}

enum tg_status tg_host_engine_create(const struct tg_host_desc *desc, struct tg_engine **engine)
{
    return tg_engine_create(nullptr, nullptr, desc, engine);
}

void tg_engine_destroy(struct tg_engine *engine)
{
    if (!engine)
        return;
    tg_runner_finish(&engine->runner);
    tg_ring_finish(engine);
    tg_spares_finish(engine);
    tg_pool_finish(&engine->pool);
    if (engine->ops)
        engine->ops->destroy(engine->device);
    free(engine);
}

uint32_t tg_engine_threads(const struct tg_engine *engine)
{
    return engine ? engine->pool.threads : 1;
}

void tg_engine_for_each(struct tg_engine *engine, uint64_t count,
                        void (*task)(void *data, uint64_t index), void *data)
{
    uint32_t threads = (uint32_t)tg_min(tg_engine_threads(engine), count);
    if (threads > 1)
        tg_pool_run(&engine->pool, threads, count, task, data);
    else
        for (uint64_t index = 0; index < count; index++)
            task(data, index);
}

void *tg_engine_device(const struct tg_engine *engine, const struct tg_engine_ops *ops)
{
    return engine && engine->ops == ops ? engine->device : nullptr;
}
