/* Submitted batches. Each runs as late as it may: when something waits for it. */
#include "i915.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    /* Polling is a way to wait, but one look is not. */
    POLLS_TO_FINISH = 4
};

static TAILQ_HEAD(batches, batch) pending = TAILQ_HEAD_INITIALIZER(pending);

void batch_free(struct batch *batch)
{
    for (unsigned i = 0; i < batch->gpu.binding_count; i++)
        buffer_release(batch->uses[i].buffer);
    context_release(batch->context);
    free(batch->gpu.bindings);
    free(batch->uses);
    free(batch);
}

void queue_add(struct batch *batch)
{
    TAILQ_INSERT_TAIL(&pending, batch, link);
    counters.batches++;
    counters.pending_batches++;
}

/* Whether the batch must end before someone else accesses the buffer in this way. */
static bool blocks(const struct batch *batch, const struct buffer *buffer, enum access access)
{
    for (unsigned i = 0; i < batch->gpu.binding_count; i++)
        if (batch->uses[i].buffer == buffer && (access == WRITE || batch->uses[i].write))
            return true;
    return false;
}

static bool precedes(const struct batch *earlier, const struct batch *later)
{
    if (earlier->context == later->context && earlier->gpu.ring == later->gpu.ring)
        return true;
    for (unsigned i = 0; i < later->gpu.binding_count; i++)
        if (blocks(earlier, later->uses[i].buffer, later->uses[i].write ? WRITE : READ))
            return true;
    return false;
}

static void retire(struct batch *batch)
{
    TAILQ_REMOVE(&pending, batch, link);
    counters.pending_batches--;
    batch_free(batch);
}

static void reset(struct batch *batch)
{
    struct context *context = batch->context;
    context->guilty_batches++;
    context->banned = context->unrecoverable;
    context->state = (struct gpu_state){};
    counters.resets++;
}

static void run(struct batch *batch)
{
    if (settings.hang == SIM_HANG_RESET) {
        settings.hang = SIM_HANG_NONE;
        reset(batch);
    } else if (!batch->context->banned) {
        for (unsigned i = 0; i < batch->gpu.binding_count; i++) {
            const struct buffer *buffer = batch->uses[i].buffer;
            REQUIRE(!buffer->userptr || msync(buffer->memory, buffer->size_B, MS_ASYNC) == 0,
                    "userptr-unmapped", "user memory was unmapped while a batch still needed it");
        }
        gpu_run(&batch->gpu);
    }
    retire(batch);
}

/* Runs the batches marked due, and before them those that they follow. */
static void run_due(void)
{
    for (struct batch *batch = TAILQ_LAST(&pending, batches); batch;
         batch = TAILQ_PREV(batch, batches, link))
        for (const struct batch *later = TAILQ_NEXT(batch, link); later && !batch->due;
             later = TAILQ_NEXT(later, link))
            batch->due = later->due && precedes(batch, later);

    for (struct batch *batch = TAILQ_FIRST(&pending), *next; batch; batch = next) {
        next = TAILQ_NEXT(batch, link);
        if (batch->due)
            run(batch);
    }
}

/* The last batch that stands in the way of this access. */
static struct batch *blocker(const struct buffer *buffer, enum access access)
{
    struct batch *batch = TAILQ_LAST(&pending, batches);
    while (batch && !blocks(batch, buffer, access))
        batch = TAILQ_PREV(batch, batches, link);
    return batch;
}

void queue_wait(const struct buffer *buffer, enum access access, const char *waiter)
{
    REQUIRE(settings.hang != SIM_HANG_STUCK || !blocker(buffer, access), "endless-wait",
            "%s waits for a hung GPU with no time limit", waiter);
    for (struct batch *batch = TAILQ_FIRST(&pending); batch; batch = TAILQ_NEXT(batch, link))
        batch->due = blocks(batch, buffer, access);
    run_due();
}

/* Returns the batch that keeps the buffer busy, unless this poll has outlasted it. */
static const struct batch *poll_buffer(const struct buffer *buffer)
{
    struct batch *batch = blocker(buffer, WRITE);
    if (!batch || settings.hang == SIM_HANG_STUCK || ++batch->polls < POLLS_TO_FINISH)
        return batch;
    queue_wait(buffer, WRITE, "a poll");
    return nullptr;
}

int gem_busy(struct node *node, void *argument)
{
    struct drm_i915_gem_busy *busy = argument;
    const struct buffer *buffer = table_get(&node->buffers, busy->handle);
    if (!buffer)
        return ENOENT;
    const struct batch *batch = poll_buffer(buffer);
    busy->busy = 0;
    if (batch) {
        /* The high half has a bit for each reading engine class; the low is the writer's, plus 1.
         */
        uint32_t class = batch->gpu.ring == RING_BLITTER ? I915_ENGINE_CLASS_COPY : 0;
        busy->busy = 0x10000U << class | (blocker(buffer, READ) ? class + 1 : 0);
    }
    return 0;
}

int gem_wait(struct node *node, void *argument)
{
    struct drm_i915_gem_wait *wait = argument;
    const struct buffer *buffer = table_get(&node->buffers, wait->bo_handle);
    if (wait->flags)
        return EINVAL;
    if (!buffer)
        return ENOENT;
    if (wait->timeout_ns == 0 || (wait->timeout_ns > 0 && settings.hang == SIM_HANG_STUCK)) {
        if (!poll_buffer(buffer))
            return 0;
        wait->timeout_ns = 0; /* the time passes at once */
        return ETIME;
    }
    queue_wait(buffer, WRITE, "GEM_WAIT");
    return 0;
}

void queue_yield(void)
{
    if (settings.hang == SIM_HANG_STUCK)
        return;
    for (struct batch *batch = TAILQ_FIRST(&pending); batch; batch = TAILQ_NEXT(batch, link))
        batch->due = batch->polled_in_memory;
    run_due();
}

static bool writes_exported_buffer(const struct batch *batch)
{
    for (unsigned i = 0; i < batch->gpu.binding_count; i++)
        if (batch->uses[i].write && batch->uses[i].buffer->exported)
            return true;
    return false;
}

/* Only what it wrote to a dma-buf can still be seen, so the rest of a closed node's work is
 * dropped. */
void queue_close_node(const struct node *node)
{
    for (struct batch *batch = TAILQ_FIRST(&pending); batch; batch = TAILQ_NEXT(batch, link))
        batch->due =
            batch->node == node && settings.hang != SIM_HANG_STUCK && writes_exported_buffer(batch);
    run_due();
    for (struct batch *batch = TAILQ_FIRST(&pending), *next; batch; batch = next) {
        next = TAILQ_NEXT(batch, link);
        if (batch->node == node)
            retire(batch);
    }
}

void queue_set_hang(enum sim_hang hang)
{
    bool ends_stuck_work =
        hang == SIM_HANG_RESET && settings.hang == SIM_HANG_STUCK && !TAILQ_EMPTY(&pending);
    settings.hang = ends_stuck_work ? SIM_HANG_NONE : hang;
    for (struct batch *batch = TAILQ_FIRST(&pending), *next; ends_stuck_work && batch;
         batch = next) {
        next = TAILQ_NEXT(batch, link);
        reset(batch);
        retire(batch);
    }
}
