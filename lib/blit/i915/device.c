/* Opening a GPU: what the kernel says about it. */
#include "blit/i915/device.h"

#include <stdlib.h>
#include <xf86drm.h>

#define DEFAULT_TIMEOUT_NS UINT64_C(20000000000)

enum tg_status tg_ioctl(int fd, unsigned long request, void *argument)
{
    return drmIoctl(fd, request, argument) == 0 ? TG_OK : tg_errno_status();
}

enum tg_status tg_getparam(int fd, int parameter, int *value)
{
    return tg_ioctl(fd, DRM_IOCTL_I915_GETPARAM, &(struct drm_i915_getparam){ parameter, value });
}

/* An unknown mode is as unusable as one with bit 17. */
static enum tg_swizzle swizzle_of(uint32_t mode)
{
    static const enum tg_swizzle swizzles[] = {
        [I915_BIT_6_SWIZZLE_NONE] = TG_SWIZZLE_NONE,
        [I915_BIT_6_SWIZZLE_9] = TG_SWIZZLE_9,
        [I915_BIT_6_SWIZZLE_9_10] = TG_SWIZZLE_9_10,
        [I915_BIT_6_SWIZZLE_9_11] = TG_SWIZZLE_9_11,
        [I915_BIT_6_SWIZZLE_9_10_11] = TG_SWIZZLE_9_10_11,
        [I915_BIT_6_SWIZZLE_UNKNOWN] = TG_SWIZZLE_9_17,
        [I915_BIT_6_SWIZZLE_9_17] = TG_SWIZZLE_9_17,
        [I915_BIT_6_SWIZZLE_9_10_17] = TG_SWIZZLE_9_10_17,
    };
    return mode < TG_COUNT(swizzles) ? swizzles[mode] : TG_SWIZZLE_9_17;
}

/* The kernel tells a tiling's swizzle only of a buffer that has it. */
static enum tg_status probe_swizzle(struct tg_gpu *gpu, uint32_t tiling, enum tg_swizzle *swizzle)
{
    drm_intel_bo *bo = drm_intel_bo_alloc(gpu->info.bufmgr, "tegula probe", TG_PAGE_B, 0);
    if (!bo)
        return tg_errno_status();
    drm_intel_bo_disable_reuse(bo);
    struct drm_i915_gem_set_tiling set = { (uint32_t)bo->handle, tiling, .stride = 512 };
    struct drm_i915_gem_get_tiling get = { (uint32_t)bo->handle };
    enum tg_status status = tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_SET_TILING, &set);
    if (status == TG_OK)
        status = tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_GET_TILING, &get);
    /* It declines a tiling whose swizzle it does not know, and shows bit 17 in this field alone. */
    *swizzle =
        swizzle_of(get.tiling_mode == tiling ? get.phys_swizzle_mode : I915_BIT_6_SWIZZLE_UNKNOWN);
    drm_intel_bo_unreference(bo);
    return status;
}

/* A space of 4 GiB or less is too tight to share out for good, and on Gen7 is not ours alone. */
static enum tg_status probe_addresses(struct tg_gpu *gpu)
{
    int has_softpin = 0;
    struct drm_i915_gem_context_param size = { .param = I915_CONTEXT_PARAM_GTT_SIZE };
    enum tg_status status = tg_getparam(gpu->fd, I915_PARAM_HAS_EXEC_SOFTPIN, &has_softpin);
    if (status == TG_OK)
        status = tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM, &size);
    gpu->pins = has_softpin && tg_addresses_init(&gpu->addresses, size.value);
    return status;
}

static enum tg_status probe_threads(struct tg_gpu *gpu)
{
    if (gpu->info.chip.gen != TG_GEN_9 || !gpu->pins)
        return TG_OK;
    int units = 0, subslices = 0;
    enum tg_status status = tg_getparam(gpu->fd, I915_PARAM_EU_TOTAL, &units);
    if (status == TG_OK)
        status = tg_getparam(gpu->fd, I915_PARAM_SUBSLICE_TOTAL, &subslices);
    if (status != TG_OK || units <= 0 || subslices <= 0)
        return status;
    uint32_t unit_threads = gpu->info.has_llc ? 7 : 6; /* Gen9's Atoms lack an LLC and a thread */
    gpu->info.threads = (uint32_t)units * unit_threads;
    gpu->info.group_threads = (uint32_t)(units / subslices) * unit_threads;
    /* Threads are numbered as if each slice of three subslices had four, of 8 units each. */
    gpu->scratch_slots = (uint32_t)tg_div_up((uint64_t)subslices, 3) * 4 * 8 * 7;
    return TG_OK;
}

static enum tg_status probe(struct tg_gpu *gpu, const drm_intel_bufmgr *callers)
{
    /* The size only caps the relocations of a caller who comes to share this manager later. */
    gpu->info.bufmgr = drm_intel_bufmgr_gem_init(gpu->fd, 512 << 10);
    if (!gpu->info.bufmgr)
        return tg_errno_status();
    if (callers && callers != gpu->info.bufmgr)
        return TG_ERROR_BUFMGR;

    int has_llc = 0;
    enum tg_status status = tg_getparam(gpu->fd, I915_PARAM_HAS_LLC, &has_llc);
    gpu->info.has_llc = has_llc;
    if (status == TG_OK)
        status = probe_swizzle(gpu, I915_TILING_X, &gpu->info.x_swizzle);
    if (status == TG_OK)
        status = probe_swizzle(gpu, I915_TILING_Y, &gpu->info.y_swizzle);
    if (status == TG_OK)
        status = probe_addresses(gpu);
    return status == TG_OK ? probe_threads(gpu) : status;
}

enum tg_status tg_gpu_open(int fd, const struct tg_i915_desc *desc, struct tg_gpu **gpu)
{
    struct tg_i915_chip chip;
    enum tg_status status = tg_i915_identify(fd, &chip);
    if (status != TG_OK)
        return status;
    struct tg_gpu *made = calloc(1, sizeof *made);
    if (!made)
        return TG_ERROR_OUT_OF_MEMORY;
    made->fd = fd;
    made->info.chip = chip;
    made->timeout_ns = desc->timeout_ns ? desc->timeout_ns : DEFAULT_TIMEOUT_NS;
    made->launcher = desc->launcher;
    made->references = 1;
    pthread_mutex_init(&made->lock, nullptr);
    pthread_mutex_init(&made->scratch_lock, nullptr);
    pthread_mutex_init(&made->context_lock, nullptr);
    if ((status = probe(made, desc->bufmgr)) == TG_OK)
        *gpu = made;
    else
        tg_gpu_release(made);
    return status;
}

void tg_gpu_release(struct tg_gpu *gpu)
{
    if (atomic_fetch_sub(&gpu->references, 1) > 1)
        return;
    if (gpu->info.bufmgr)
        drm_intel_bufmgr_destroy(gpu->info.bufmgr); /* it is counted */
    tg_addresses_finish(&gpu->addresses);
    pthread_mutex_destroy(&gpu->context_lock);
    pthread_mutex_destroy(&gpu->scratch_lock);
    pthread_mutex_destroy(&gpu->lock);
    free(gpu);
}

enum tg_swizzle tg_gpu_swizzle(const struct tg_gpu *gpu, enum tg_tiling tiling)
{
    if (tiling == TG_TILING_X)
        return gpu->info.x_swizzle;
    return tiling == TG_TILING_Y || tiling == TG_TILING_W ? gpu->info.y_swizzle : TG_SWIZZLE_NONE;
}

enum tg_status tg_i915_engine_info(const struct tg_engine *engine, struct tg_i915_info *info)
{
    struct tg_gpu *gpu;
    enum tg_status status = info ? tg_gpu_of(engine, &gpu) : TG_ERROR_NULL;
    if (status == TG_OK)
        *info = gpu->info;
    return status;
}

enum tg_status tg_i915_surface_init(const struct tg_engine *engine, struct tg_surface *surface,
                                    const struct tg_surface_desc *desc)
{
    struct tg_gpu *gpu;
    enum tg_status status = desc ? tg_gpu_of(engine, &gpu) : TG_ERROR_NULL;
    if (status != TG_OK)
        return status;
    struct tg_surface_desc filled = *desc;
    if (filled.gen == TG_GEN_DEFAULT)
        filled.gen = gpu->info.chip.gen;
    struct tg_surface draft; /* the swizzle follows from the tiling, which may be left to layout */
    if ((status = tg_surface_init(&draft, &filled)) != TG_OK)
        return status;
    filled.tiling = draft.tiling;
    filled.swizzle = tg_gpu_swizzle(gpu, draft.tiling);
    if (desc->swizzle != TG_SWIZZLE_NONE && desc->swizzle != filled.swizzle)
        return TG_ERROR_GPU_SWIZZLE;
    return tg_surface_init(surface, &filled);
}
