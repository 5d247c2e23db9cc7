/*
 * Batches of commands. One thread builds, submits and waits for each. A failure while building is
 * kept, and reported by tg_batch_submit.
 */
#pragma once

#include "blit/i915/gem.h"

/* A batch's state starts with a mark, which its last command must set to TG_MARK_DONE. */
enum {
    TG_MARK_DONE = 1,
    TG_MARK_B = 64,
};

struct tg_batch;

/* ring is I915_EXEC_BLT or I915_EXEC_RENDER. state_B includes the mark. */
enum tg_status tg_batch_begin(struct tg_gpu *gpu, uint32_t ring, uint64_t state_B,
                              struct tg_batch **batch);

/* Staging memory for the commands to point at, with state_B bytes of it cleared. */
struct tg_gem *tg_batch_state(const struct tg_batch *batch);

void tg_batch_emit(struct tg_batch *batch, const uint32_t *dwords, size_t count);
#define TG_EMIT(batch, ...)                                   \
    tg_batch_emit((batch), (const uint32_t[]){ __VA_ARGS__ }, \
                  sizeof((const uint32_t[]){ __VA_ARGS__ }) / sizeof(uint32_t))

/* Dooms the batch. */
void tg_batch_fail(struct tg_batch *batch, enum tg_status status);

/* Keeps a buffer until the batch ends, and orders the batch among the buffer's other users. */
void tg_batch_use(struct tg_batch *batch, struct tg_gem *gem, bool is_written);

/* Uses a buffer, and emits an address in it: one dword on Gen7, and two from Gen8. */
void tg_batch_emit_address(struct tg_batch *batch, struct tg_gem *gem, uint64_t offset_B,
                           bool is_written);

/* Ends the commands and queues them. On failure the batch is gone, and nothing runs. */
enum tg_status tg_batch_submit(struct tg_batch *batch);

/* Waits for a submitted batch, which is then gone. A timeout of 0 means the engine's. */
enum tg_status tg_batch_wait(struct tg_batch *batch, uint64_t timeout_ns);

/* Frees what the GPU keeps between batches. */
void tg_batches_finish(struct tg_gpu *gpu);
