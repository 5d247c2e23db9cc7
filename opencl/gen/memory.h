/* GEM buffers that the host sees too. Any thread may call. */
#pragma once

#include <tegula/i915.h>

struct rt_gen_buffer {
    struct tg_memory memory; /* for tg_i915_release */
    uint8_t *data;
    uint64_t address; /* as kernels see it */
};

/* The GPU must share the CPU's last-level cache, which keeps the two views coherent. */
enum tg_status rt_gen_buffer_init(struct rt_gen_buffer *buffer, struct tg_engine *engine,
                                  uint64_t size_B);
