/* GEM buffers, and the CPU's access to them. */
#pragma once

#include "blit/i915/device.h"

/* What the handle of TG_MEMORY_GEM points to. */
struct tg_gem {
    struct tg_gpu *gpu;
    drm_intel_bo *bo; /* NULL for user memory */
    uint32_t handle;
    uint64_t size_B;
    struct tg_range *range; /* NULL where the kernel relocates */
    uint32_t references;
    bool is_shared;  /* in the GPU's tree */
    bool is_staging; /* never tiled, and its cached mapping is there and always coherent */
    void *cached, *combined;
};

static inline struct tg_memory tg_gem_memory(struct tg_gem *gem)
{
    return (struct tg_memory){ TG_MEMORY_GEM, gem, 0, gem->size_B };
}

/* 0 where the kernel relocates. */
static inline uint64_t tg_gem_address(const struct tg_gem *gem)
{
    return gem->range ? gem->range->address : 0;
}

/* Each gives one reference. */
enum tg_status tg_gem_create(struct tg_gpu *gpu, uint64_t size_B, struct tg_gem **gem);
enum tg_status tg_gem_create_staging(struct tg_gpu *gpu, uint64_t size_B, struct tg_gem **gem);
/* Lends the GPU whole pages of the process. */
enum tg_status tg_gem_create_user(struct tg_gpu *gpu, uintptr_t start, uint64_t size_B,
                                  bool is_written, struct tg_gem **gem);

void tg_gem_retain(struct tg_gem *gem);
/* NULL is ignored. */
void tg_gem_release(struct tg_gem *gem);

/* Check memory that a caller gave: that it is a GEM buffer's, and that it lies in one of a GPU's.
 */
enum tg_status tg_gem_check_kind(struct tg_memory memory);
enum tg_status tg_gem_check(const struct tg_gpu *gpu, struct tg_memory memory);
/* Then that neither the kernel nor the GPU has another idea of how it is tiled. */
enum tg_status tg_gem_check_tiling(struct tg_memory memory, struct tg_pattern pattern);

/* Whether a pattern is this tiling's in two dimensions, whatever its swizzle. */
bool tg_pattern_is(struct tg_pattern pattern, enum tg_tiling tiling, uint32_t element_B);

/* Waits until no batch uses the buffer. */
enum tg_status tg_gem_wait(const struct tg_gem *gem, uint64_t timeout_ns);

/* Waits likewise, and turns GEM memory into host memory that shows the same bytes. */
enum tg_status tg_gem_expose(struct tg_memory *memory, bool is_written);

/* Moves a staging buffer to new pages under its mapping, leaving the old to whoever writes. */
enum tg_status tg_gem_replace_pages(struct tg_gem *gem);
