/*
 * Batches go to the kernel directly. libdrm_intel's way would pin the caller's buffers for all
 * their users, never marks a pinned one as written, and asserts on a count of relocations that the
 * caller may have chosen.
 */
#include "blit/i915/batch.h"

#include <stdlib.h>
#include <string.h>

#include "blit/i915/context.h"

enum {
    MI_NOOP = 0,
    MI_BATCH_BUFFER_END = 0x0a << 23,
    PREFETCH_B = 512,   /* the command streamer reads this far past the end */
    SMALLEST_B = 16384, /* of a batch's buffers */
    KEPT_B = 256 << 10, /* larger ones are not kept for the next batch */
};

struct list {
    void *items;
    size_t count, capacity;
};

struct tg_batch {
    struct tg_gpu *gpu;
    uint32_t ring;
    enum tg_status status;
    uint64_t context;
    struct tg_gem *commands, *state;
    struct list dwords, relocations;
    struct list gems, objects; /* in step: struct tg_gem *, struct drm_i915_gem_exec_object2 */
    struct tg_batch *next_idle;
};

void tg_batch_fail(struct tg_batch *batch, enum tg_status status)
{
    if (batch->status == TG_OK)
        batch->status = status;
}

static bool append(struct tg_batch *batch, struct list *list, const void *items, size_t count,
                   size_t item_B)
{
    if (batch->status != TG_OK)
        return false;
    if (count > list->capacity - list->count) {
        size_t capacity = 2 * (list->count + count);
        void *grown = reallocarray(list->items, capacity, item_B);
        if (!grown) {
            batch->status = TG_ERROR_OUT_OF_MEMORY;
            return false;
        }
        list->items = grown;
        list->capacity = capacity;
    }
    memcpy((uint8_t *)list->items + list->count * item_B, items, count * item_B);
    list->count += count;
    return true;
}

static enum tg_status reserve(struct tg_gpu *gpu, struct tg_gem **gem, uint64_t size_B)
{
    if (*gem && (*gem)->size_B >= size_B)
        return TG_OK;
    tg_gem_release(*gem);
    *gem = nullptr;
    return tg_gem_create_staging(gpu, tg_max(size_B, SMALLEST_B), gem);
}

static void release_uses(struct tg_batch *batch)
{
    struct tg_gem **gems = batch->gems.items;
    for (size_t i = 0; i < batch->gems.count; i++)
        tg_gem_release(gems[i]);
    batch->gems.count = batch->objects.count = batch->relocations.count = batch->dwords.count = 0;
}

static void destroy(struct tg_batch *batch)
{
    release_uses(batch);
    tg_gem_release(batch->commands);
    tg_gem_release(batch->state);
    free(batch->dwords.items);
    free(batch->relocations.items);
    free(batch->gems.items);
    free(batch->objects.items);
    free(batch);
}

static void recycle(struct tg_batch *batch)
{
    if (batch->dwords.count > KEPT_B / sizeof(uint32_t)) {
        destroy(batch);
        return;
    }
    struct tg_gpu *gpu = batch->gpu;
    release_uses(batch);
    pthread_mutex_lock(&gpu->lock);
    batch->next_idle = gpu->idle_batches;
    gpu->idle_batches = batch;
    pthread_mutex_unlock(&gpu->lock);
}

void tg_batches_finish(struct tg_gpu *gpu)
{
    for (struct tg_batch *batch = gpu->idle_batches, *next; batch; batch = next) {
        next = batch->next_idle;
        destroy(batch);
    }
    tg_context_retire(gpu, gpu->contexts_made);
}

enum tg_status tg_batch_begin(struct tg_gpu *gpu, uint32_t ring, uint64_t state_B,
                              struct tg_batch **batch)
{
    pthread_mutex_lock(&gpu->lock);
    struct tg_batch *taken = gpu->idle_batches;
    if (taken)
        gpu->idle_batches = taken->next_idle;
    pthread_mutex_unlock(&gpu->lock);
    if (!taken && !(taken = calloc(1, sizeof *taken)))
        return TG_ERROR_OUT_OF_MEMORY;
    taken->gpu = gpu;
    taken->ring = ring;
    enum tg_status status = taken->status = reserve(gpu, &taken->state, state_B);
    if (status != TG_OK) {
        destroy(taken);
        return status;
    }
    memset(taken->state->cached, 0, state_B);
    *batch = taken;
    return TG_OK;
}

struct tg_gem *tg_batch_state(const struct tg_batch *batch)
{
    return batch->state;
}

void tg_batch_emit(struct tg_batch *batch, const uint32_t *dwords, size_t count)
{
    append(batch, &batch->dwords, dwords, count, sizeof *dwords);
}

void tg_batch_use(struct tg_batch *batch, struct tg_gem *gem, bool is_written)
{
    struct drm_i915_gem_exec_object2 object = { .handle = gem->handle };
    object.flags = is_written ? EXEC_OBJECT_WRITE : 0;
    struct drm_i915_gem_exec_object2 *objects = batch->objects.items;
    for (size_t i = 0; i < batch->objects.count; i++) {
        if (objects[i].handle == gem->handle) {
            objects[i].flags |= object.flags;
            return;
        }
    }
    if (gem->range) {
        object.offset = tg_gem_address(gem);
        object.flags |= EXEC_OBJECT_PINNED | EXEC_OBJECT_SUPPORTS_48B_ADDRESS;
    }
    if (append(batch, &batch->objects, &object, 1, sizeof object) &&
        append(batch, &batch->gems, &gem, 1, sizeof(struct tg_gem *)))
        tg_gem_retain(gem);
}

void tg_batch_emit_address(struct tg_batch *batch, struct tg_gem *gem, uint64_t offset_B,
                           bool is_written)
{
    tg_batch_use(batch, gem, is_written);
    if (!gem->range) {
        struct drm_i915_gem_relocation_entry relocation = {
            .target_handle = gem->handle,
            .delta = (uint32_t)offset_B,
            .offset = batch->dwords.count * sizeof(uint32_t),
            .presumed_offset = UINT64_MAX, /* never right, so that the kernel always writes it */
            .read_domains = I915_GEM_DOMAIN_RENDER,
            .write_domain = is_written ? I915_GEM_DOMAIN_RENDER : 0,
        };
        if (offset_B > INT32_MAX) /* the kernel reads the delta as signed */
            tg_batch_fail(batch, TG_ERROR_ADDRESS_RANGE);
        append(batch, &batch->relocations, &relocation, 1, sizeof relocation);
    }
    uint64_t address = tg_gem_address(gem) + offset_B;
    uint32_t halves[] = { (uint32_t)address, (uint32_t)(address >> 32) };
    tg_batch_emit(batch, halves, batch->gpu->info.chip.gen >= TG_GEN_8 ? 2 : 1);
}

static enum tg_status execute(struct tg_batch *batch)
{
    TG_EMIT(batch, MI_BATCH_BUFFER_END);
    if (batch->dwords.count % 2)
        TG_EMIT(batch, MI_NOOP);
    uint64_t length_B = batch->dwords.count * sizeof(uint32_t);
    if (batch->status == TG_OK)
        batch->status = length_B > INT32_MAX
                            ? TG_ERROR_OUT_OF_MEMORY
                            : reserve(batch->gpu, &batch->commands, length_B + PREFETCH_B);
    if (batch->status == TG_OK)
        tg_batch_use(batch, batch->commands, false); /* the kernel runs the last buffer */
    if (batch->status != TG_OK)
        return batch->status;
    memcpy(batch->commands->cached, batch->dwords.items, length_B);

    struct drm_i915_gem_exec_object2 *objects = batch->objects.items;
    objects[batch->objects.count - 1].relocation_count = (uint32_t)batch->relocations.count;
    objects[batch->objects.count - 1].relocs_ptr = (uintptr_t)batch->relocations.items;
    struct drm_i915_gem_execbuffer2 request = {
        .buffers_ptr = (uintptr_t)objects,
        .buffer_count = (uint32_t)batch->objects.count,
        .batch_len = (uint32_t)length_B,
        .flags = batch->ring,
    };
    return tg_context_execute(batch->gpu, &request, &batch->context);
}

enum tg_status tg_batch_submit(struct tg_batch *batch)
{
    enum tg_status status = execute(batch);
    if (status != TG_OK)
        recycle(batch);
    return status;
}

/*
 * The batch may yet run. Later users of the caller's buffers wait for it, but libdrm_intel, which
 * never saw it, would recycle them as idle. The core likewise hands staging out again unasked, so
 * what the batch writes must no longer be that.
 */
static void abandon(struct tg_batch *batch)
{
    struct tg_gem **gems = batch->gems.items;
    const struct drm_i915_gem_exec_object2 *objects = batch->objects.items;
    for (size_t i = 0; i < batch->gems.count; i++) {
        if (gems[i]->is_shared)
            drm_intel_bo_disable_reuse(gems[i]->bo);
        if (gems[i]->is_staging && gems[i] != batch->state &&
            objects[i].flags & EXEC_OBJECT_WRITE && tg_gem_replace_pages(gems[i]) != TG_OK)
            batch->gpu->lost = true;
    }
    destroy(batch);
}

enum tg_status tg_batch_wait(struct tg_batch *batch, uint64_t timeout_ns)
{
    enum tg_status status =
        tg_gem_wait(batch->state, timeout_ns ? timeout_ns : batch->gpu->timeout_ns);
    if (status != TG_OK) {
        tg_context_retire(batch->gpu, batch->context);
        abandon(batch);
        return status;
    }
    /* A wait also succeeds for a batch that was cut short by a reset, or never started. */
    const uint32_t *mark = batch->state->cached;
    if (*mark != TG_MARK_DONE) {
        tg_context_retire(batch->gpu, batch->context);
        status = TG_ERROR_GPU_RESET;
    }
    recycle(batch);
    return status;
}
