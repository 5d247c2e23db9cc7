/* What a launch's commands point at. One buffer serves as all of the hardware's heaps. */
#pragma once

#include <tegula/i915_launch.h>

#include "blit/i915/batch.h"

enum {
    TG_REGISTER_B = 32,
    TG_DESCRIPTOR_B = 32,
};

/* Entries 0 and 1 of the kernel's table: no caching, and L3 with whatever the page table says. */
enum {
    TG_MOCS_UNCACHED = 0 << 1,
    TG_MOCS_CACHED = 1 << 1,
};

/* Scratch and local memory come in powers of two from 1 KiB: this is the exponent for a size. */
static inline uint32_t tg_log2_kib(uint32_t size_B)
{
    return size_B <= 1024 ? 0 : 32 - (uint32_t)__builtin_clz((size_B - 1) / 1024);
}

struct tg_i915_kernel {
    struct tg_gem *code;
    uint32_t simd_width, local_id_axes, scratch_B;
    bool has_barrier;
};

/* A checked launch, and what follows from it. */
struct tg_dispatch {
    struct tg_i915_launch launch; /* with its defaults filled in */
    uint32_t items, threads;      /* in a work-group */
    uint32_t thread_registers, argument_registers;
    uint32_t mocs;
    /* Offsets in the heap, which tg_heap_lay_out sets. */
    uint32_t descriptor_B, borders_B, samplers_B, surfaces_B, table_B, payload_B, end_B;
};

void tg_heap_lay_out(struct tg_dispatch *dispatch);

/* Fills the batch's state, and has the batch use what is bound. A bad binding fails the batch. */
void tg_heap_write(const struct tg_dispatch *dispatch, struct tg_batch *batch);
