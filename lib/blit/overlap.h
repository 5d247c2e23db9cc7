/* Whether the two sides of a transfer share a byte. */
#pragma once

#include <tegula/engine.h>

static inline bool tg_ranges_meet(uint64_t a, uint64_t a_length, uint64_t b, uint64_t b_length)
{
    return b - a < a_length || a - b < b_length; /* the one that is negative wraps around */
}

/* Host addresses compare with each other, and so do offsets within one buffer of a device. */
static inline uint64_t tg_memory_start(struct tg_memory memory)
{
    return memory.offset_B + (tg_memory_is_host(memory) ? (uintptr_t)memory.handle : 0);
}

/* One layout over one memory, in which two boxes overlap only if their coordinates do. */
bool tg_same_image(const struct tg_image *a, const struct tg_image *b);

/* For all other pairs: whether the boxes interleave, which is refused even if no byte is shared. */
bool tg_spans_meet(const struct tg_side *a, struct tg_extent a_extent, const struct tg_side *b,
                   struct tg_extent b_extent);
