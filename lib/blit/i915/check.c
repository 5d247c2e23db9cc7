/* Whether memory is a buffer of ours, and whether the kernel and the GPU agree on its tiling. */
#include "blit/i915/gem.h"

enum tg_status tg_gem_check_kind(struct tg_memory memory)
{
    if (memory.kind != TG_MEMORY_GEM)
        return TG_ERROR_MEMORY_KIND;
    return memory.handle ? TG_OK : TG_ERROR_NULL;
}

/* Asked each time, because whoever shares the buffer may change it. */
static enum tg_status kernel_tiling(const struct tg_gem *gem, enum tg_tiling *tiling)
{
    struct drm_i915_gem_get_tiling get = { gem->handle };
    enum tg_status status =
        gem->is_staging ? TG_OK : tg_ioctl(gem->gpu->fd, DRM_IOCTL_I915_GEM_GET_TILING, &get);
    *tiling = get.tiling_mode == I915_TILING_X   ? TG_TILING_X
              : get.tiling_mode == I915_TILING_Y ? TG_TILING_Y
                                                 : TG_TILING_AUTO;
    return status;
}

enum tg_status tg_i915_memory_info(struct tg_memory memory, struct tg_i915_memory_info *info)
{
    const struct tg_gem *gem = memory.handle;
    enum tg_tiling tiling;
    enum tg_status status = info ? tg_gem_check_kind(memory) : TG_ERROR_NULL;
    if (status == TG_OK && (status = kernel_tiling(gem, &tiling)) == TG_OK)
        *info =
            (struct tg_i915_memory_info){ gem->bo, tiling,
                                          gem->range ? gem->range->address + memory.offset_B : 0 };
    return status;
}

bool tg_pattern_is(struct tg_pattern pattern, enum tg_tiling tiling, uint32_t element_B)
{
    struct tg_pattern plain;
    return tg_pattern_init(&plain, tiling, TG_SWIZZLE_NONE, element_B, false) == TG_OK &&
           pattern.x == plain.x && pattern.y == plain.y && pattern.z == plain.z;
}

/* The GPU swizzles what it reads as tiled, whether or not the kernel knows the buffer's tiling. */
static enum tg_status check_swizzle(const struct tg_gpu *gpu, struct tg_pattern pattern)
{
    static const enum tg_tiling swizzled[] = { TG_TILING_X, TG_TILING_Y, TG_TILING_W };
    for (size_t i = 0; i < TG_COUNT(swizzled); i++) {
        if (!tg_pattern_is(pattern, swizzled[i], 1))
            continue;
        struct tg_pattern wanted;
        enum tg_status status =
            tg_pattern_init(&wanted, swizzled[i], tg_gpu_swizzle(gpu, swizzled[i]), 1, false);
        return status == TG_OK && pattern.swizzle != wanted.swizzle ? TG_ERROR_GPU_SWIZZLE : status;
    }
    return TG_OK;
}

enum tg_status tg_gem_check(const struct tg_gpu *gpu, struct tg_memory memory)
{
    const struct tg_gem *gem = memory.handle;
    enum tg_status status = tg_gem_check_kind(memory);
    if (status != TG_OK)
        return status;
    if (gem->gpu != gpu)
        return TG_ERROR_MEMORY_KIND;
    return tg_range_fits(memory.offset_B, memory.size_B, gem->size_B) ? TG_OK : TG_ERROR_GEM_RANGE;
}

enum tg_status tg_gem_check_tiling(struct tg_memory memory, struct tg_pattern pattern)
{
    const struct tg_gem *gem = memory.handle;
    if (pattern.swizzle && memory.offset_B % TG_PAGE_B)
        return TG_ERROR_ADDRESS_ALIGNMENT;
    enum tg_tiling tiling;
    enum tg_status status = kernel_tiling(gem, &tiling);
    if (status != TG_OK)
        return status;
    if (tiling != TG_TILING_AUTO && !tg_pattern_is(pattern, tiling, 1))
        return TG_ERROR_GEM_TILING;
    return check_swizzle(gem->gpu, pattern);
}
