/* The life of buffers: making them, taking the caller's, and sharing them. */
#include "blit/i915/gem.h"

#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_FENCE_PITCH_B = 256 << 10 /* the most that SET_TILING takes */
};

static int by_handle(const void *a, const void *b)
{
    uint32_t x = ((const struct tg_gem *)a)->handle, y = ((const struct tg_gem *)b)->handle;
    return (x > y) - (x < y);
}

static void close_handle(const struct tg_gem *gem)
{
    if (gem->bo)
        drm_intel_bo_unreference(gem->bo);
    else
        tg_ioctl(gem->gpu->fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){ gem->handle });
}

/* The caller holds the lock. */
static struct tg_gem *add(const struct tg_gem *draft)
{
    struct tg_gpu *gpu = draft->gpu;
    struct tg_gem *gem = malloc(sizeof *gem);
    if (!gem)
        return nullptr;
    *gem = *draft;
    gem->references = 1;
    if ((!gpu->pins || (gem->range = tg_range_take(&gpu->addresses, gem->size_B))) &&
        (!gem->is_shared || tsearch(gem, &gpu->shared, by_handle))) {
        gpu->references++;
        return gem;
    }
    if (gem->range)
        tg_range_return(&gpu->addresses, gem->range);
    free(gem);
    return nullptr;
}

/*
 * Takes over the draft's handle. A buffer that arrives twice gets one record, so that it has one
 * address, and so that the check for overlapping copies sees one buffer.
 */
static enum tg_status adopt(struct tg_gem draft, struct tg_gem **gem)
{
    struct tg_gpu *gpu = draft.gpu;
    pthread_mutex_lock(&gpu->lock);
    struct tg_gem **known = draft.is_shared ? tfind(&draft, &gpu->shared, by_handle) : nullptr;
    struct tg_gem *record = known ? *known : add(&draft);
    if (known)
        record->references++;
    pthread_mutex_unlock(&gpu->lock);
    if (known || !record)
        close_handle(&draft);
    if (!record)
        return TG_ERROR_OUT_OF_MEMORY;
    *gem = record;
    return TG_OK;
}

static struct tg_gem draft_of(struct tg_gpu *gpu, drm_intel_bo *bo)
{
    return (struct tg_gem){ gpu, bo, (uint32_t)bo->handle, bo->size };
}

static enum tg_status allocate(struct tg_gpu *gpu, uint64_t size_B, drm_intel_bo **bo)
{
    if (size_B > LONG_MAX)
        return TG_ERROR_OUT_OF_MEMORY;
    *bo = drm_intel_bo_alloc(gpu->info.bufmgr, "tegula", tg_round_up(size_B, TG_PAGE_B), 0);
    if (!*bo)
        return errno == E2BIG ? TG_ERROR_OUT_OF_MEMORY : tg_errno_status();
    drm_intel_bo_disable_reuse(*bo); /* the caller's cache expects the default caching mode */
    return TG_OK;
}

enum tg_status tg_gem_create(struct tg_gpu *gpu, uint64_t size_B, struct tg_gem **gem)
{
    drm_intel_bo *bo;
    enum tg_status status = allocate(gpu, size_B, &bo);
    return status == TG_OK ? adopt(draft_of(gpu, bo), gem) : status;
}

/* Not through libdrm_intel, whose first call is not thread-safe and whose refusal is for good. */
enum tg_status tg_gem_create_user(struct tg_gpu *gpu, uintptr_t start, uint64_t size_B,
                                  bool is_written, struct tg_gem **gem)
{
    struct drm_i915_gem_userptr user = { start, size_B, is_written ? 0 : I915_USERPTR_READ_ONLY };
    enum tg_status status = tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_USERPTR, &user);
    if (tg_status_errno(status) == ENODEV && user.flags) {
        user.flags = 0; /* only some GPUs have read-only pages */
        status = tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_USERPTR, &user);
    }
    return status == TG_OK ? adopt((struct tg_gem){ gpu, nullptr, user.handle, size_B }, gem)
                           : status;
}

void tg_gem_retain(struct tg_gem *gem)
{
    pthread_mutex_lock(&gem->gpu->lock);
    gem->references++;
    pthread_mutex_unlock(&gem->gpu->lock);
}

void tg_gem_release(struct tg_gem *gem)
{
    if (!gem)
        return;
    struct tg_gpu *gpu = gem->gpu;
    pthread_mutex_lock(&gpu->lock);
    bool is_last = --gem->references == 0;
    if (is_last && gem->is_shared)
        tdelete(gem, &gpu->shared, by_handle);
    if (is_last && gem->range)
        tg_range_return(&gpu->addresses, gem->range);
    pthread_mutex_unlock(&gpu->lock);
    if (!is_last)
        return;
    if (gem->cached)
        munmap(gem->cached, gem->size_B);
    if (gem->combined)
        munmap(gem->combined, gem->size_B);
    close_handle(gem);
    free(gem);
    tg_gpu_release(gpu);
}

/* Takes over a reference to bo. */
static enum tg_status hand_out(struct tg_gpu *gpu, drm_intel_bo *bo, struct tg_memory *memory)
{
    struct tg_gem draft = draft_of(gpu, bo), *gem;
    draft.is_shared = true;
    enum tg_status status = adopt(draft, &gem);
    if (status == TG_OK)
        *memory = tg_gem_memory(gem);
    return status;
}

enum tg_status tg_i915_alloc(struct tg_engine *engine, uint64_t size_B, struct tg_memory *memory)
{
    struct tg_gpu *gpu;
    drm_intel_bo *bo;
    enum tg_status status = memory ? tg_gpu_of(engine, &gpu) : TG_ERROR_NULL;
    if (status != TG_OK || (status = allocate(gpu, size_B, &bo)) != TG_OK ||
        (status = hand_out(gpu, bo, memory)) != TG_OK)
        return status;
    memory->size_B = size_B;
    return TG_OK;
}

enum tg_status tg_i915_alloc_surface(struct tg_engine *engine, const struct tg_surface *surface,
                                     struct tg_memory *memory)
{
    struct tg_gpu *gpu;
    enum tg_status status = surface && memory ? tg_gpu_of(engine, &gpu) : TG_ERROR_NULL;
    if (status != TG_OK)
        return status;
    if (surface->swizzle != tg_gpu_swizzle(gpu, surface->tiling))
        return TG_ERROR_GPU_SWIZZLE;
    struct tg_memory made;
    if ((status = tg_i915_alloc(engine, surface->size_B, &made)) != TG_OK)
        return status;

    uint32_t tiling = surface->tiling == TG_TILING_X   ? I915_TILING_X
                      : surface->tiling == TG_TILING_Y ? I915_TILING_Y
                                                       : I915_TILING_NONE;
    const struct tg_gem *gem = made.handle;
    if (tiling != I915_TILING_NONE && surface->row_pitch_B <= MAX_FENCE_PITCH_B &&
        drm_intel_bo_set_tiling(gem->bo, &tiling, (uint32_t)surface->row_pitch_B) != 0) {
        status = tg_errno_status();
        tg_i915_release(made);
        return status;
    }
    *memory = made;
    return TG_OK;
}

enum tg_status tg_i915_wrap(struct tg_engine *engine, drm_intel_bo *bo, struct tg_memory *memory)
{
    struct tg_gpu *gpu;
    enum tg_status status = bo && memory ? tg_gpu_of(engine, &gpu) : TG_ERROR_NULL;
    if (status != TG_OK)
        return status;
    if (bo->bufmgr != gpu->info.bufmgr)
        return TG_ERROR_BUFMGR;
    drm_intel_bo_reference(bo);
    return hand_out(gpu, bo, memory);
}

enum tg_status tg_i915_import(struct tg_engine *engine, int dma_buf, struct tg_memory *memory)
{
    struct tg_gpu *gpu;
    enum tg_status status = memory ? tg_gpu_of(engine, &gpu) : TG_ERROR_NULL;
    if (status != TG_OK)
        return status;
    drm_intel_bo *bo = drm_intel_bo_gem_create_from_prime(gpu->info.bufmgr, dma_buf, 0);
    if (!bo)
        return tg_errno_status();
    off_t size_B = lseek(dma_buf, 0, SEEK_END);
    if (size_B > INT_MAX)
        bo->size = (unsigned long)size_B; /* libdrm_intel passes it through an int */
    return hand_out(gpu, bo, memory);
}

enum tg_status tg_i915_export(struct tg_memory memory, int *dma_buf)
{
    enum tg_status status = dma_buf ? tg_gem_check_kind(memory) : TG_ERROR_NULL;
    if (status != TG_OK)
        return status;
    const struct tg_gem *gem = memory.handle;
    return drm_intel_bo_gem_export_to_prime(gem->bo, dma_buf) == 0 ? TG_OK : tg_errno_status();
}

void tg_i915_release(struct tg_memory memory)
{
    if (tg_gem_check_kind(memory) == TG_OK)
        tg_gem_release(memory.handle);
}
