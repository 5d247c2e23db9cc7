#include "blit/buffers.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "blit/engine.h"

static bool is_the_devices(const struct tg_buffer *buffer)
{
    return buffer->memory.kind != TG_MEMORY_HOST;
}

static enum tg_status allocate(struct tg_engine *engine, uint64_t size_B, bool for_device,
                               struct tg_buffer *buffer)
{
    if (for_device)
        return engine && engine->ops ? engine->ops->alloc(engine->device, size_B, buffer)
                                     : TG_ERROR_MEMORY_KIND;
    const uint64_t huge_page_B = 2 << 20;
    uint64_t align_B = size_B < huge_page_B ? TG_LINE_B : huge_page_B;
    size_B = tg_round_up(size_B, align_B);
    void *data = size_B <= PTRDIFF_MAX ? aligned_alloc(align_B, size_B) : nullptr;
    if (!data)
        return TG_ERROR_OUT_OF_MEMORY;
    if (align_B == huge_page_B)
        madvise(data, size_B, MADV_HUGEPAGE); /* only a hint, which saves most page faults */
    *buffer = (struct tg_buffer){ data, tg_host_memory(data, size_B) };
    return TG_OK;
}

static void discard(struct tg_engine *engine, struct tg_buffer *buffer)
{
    if (is_the_devices(buffer))
        engine->ops->free(engine->device, buffer);
    else
        free(buffer->data);
}

void tg_spares_init(struct tg_spares *spares)
{
    *spares = (struct tg_spares){};
    pthread_mutex_init(&spares->lock, nullptr);
}

void tg_spares_finish(struct tg_engine *engine)
{
    for (int i = 0; i < TG_SPARES; i++)
        discard(engine, &engine->spares.buffers[i]);
    pthread_mutex_destroy(&engine->spares.lock);
}

/* The smallest that is large enough or, failing that, one that a larger will make useless. */
static struct tg_buffer take_spare(struct tg_spares *spares, uint64_t size_B, bool for_device)
{
    struct tg_buffer *best = nullptr, taken = {};
    pthread_mutex_lock(&spares->lock);
    for (struct tg_buffer *each = spares->buffers; each < spares->buffers + TG_SPARES; each++)
        if (each->data && is_the_devices(each) == for_device &&
            (!best || each->memory.size_B - size_B < best->memory.size_B - size_B)) /* may wrap */
            best = each;
    if (best) {
        taken = *best;
        *best = (struct tg_buffer){};
    }
    pthread_mutex_unlock(&spares->lock);
    return taken;
}

enum tg_status tg_buffer_take(struct tg_engine *engine, uint64_t size_B, bool for_device,
                              struct tg_buffer *buffer)
{
    for (struct tg_buffer spare;
         engine && (spare = take_spare(&engine->spares, size_B, for_device)).data;) {
        if (spare.memory.size_B >= size_B) {
            *buffer = spare;
            return TG_OK;
        }
        discard(engine, &spare);
    }
    return allocate(engine, size_B, for_device, buffer);
}

void tg_buffer_return(struct tg_engine *engine, struct tg_buffer *buffer)
{
    struct tg_buffer oldest = *buffer;
    if (engine) {
        pthread_mutex_lock(&engine->spares.lock);
        for (int i = 0; i < TG_SPARES && oldest.data; i++) {
            struct tg_buffer newer = oldest;
            oldest = engine->spares.buffers[i];
            engine->spares.buffers[i] = newer;
        }
        pthread_mutex_unlock(&engine->spares.lock);
    }
    if (engine && oldest.data)
        discard(engine, &oldest);
    else
        free(oldest.data);
}
