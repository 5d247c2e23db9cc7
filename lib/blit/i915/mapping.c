/*
 * The CPU's access to buffers: always to the pages themselves, never through the detiling aperture.
 * The mappings are ours, since libdrm_intel may drop its own whenever the caller unmaps.
 */
#include <string.h>
#include <sys/mman.h>

#include "blit/i915/gem.h"

/* A mapping lasts as long as the buffer. */
static enum tg_status map(struct tg_gem *gem, bool cached, void **data)
{
    enum tg_status status = TG_OK;
    void **kept = cached ? &gem->cached : &gem->combined;
    pthread_mutex_lock(&gem->gpu->lock);
    if (!*kept) {
        struct drm_i915_gem_mmap request = { .handle = gem->handle,
                                             .size = gem->size_B,
                                             .flags = cached ? 0 : I915_MMAP_WC };
        if ((status = tg_ioctl(gem->gpu->fd, DRM_IOCTL_I915_GEM_MMAP, &request)) == TG_OK)
            *kept = (void *)(uintptr_t)request.addr_ptr;
    }
    *data = *kept;
    pthread_mutex_unlock(&gem->gpu->lock);
    return status;
}

static enum tg_status set_domain(const struct tg_gem *gem, uint32_t domain, bool is_written)
{
    struct drm_i915_gem_set_domain set = { gem->handle, domain, is_written ? domain : 0 };
    return tg_ioctl(gem->gpu->fd, DRM_IOCTL_I915_GEM_SET_DOMAIN, &set);
}

/* Without an LLC, the GPU is made to snoop the CPU's caches. */
enum tg_status tg_gem_create_staging(struct tg_gpu *gpu, uint64_t size_B, struct tg_gem **gem)
{
    struct tg_gem *made;
    enum tg_status status = tg_gem_create(gpu, size_B, &made);
    if (status != TG_OK)
        return status;
    made->is_staging = true;
    struct drm_i915_gem_caching caching = { made->handle, I915_CACHING_CACHED };
    void *data;
    if ((status = tg_ioctl(gpu->fd, DRM_IOCTL_I915_GEM_SET_CACHING, &caching)) == TG_OK &&
        (status = map(made, true, &data)) == TG_OK)
        *gem = made;
    else
        tg_gem_release(made);
    return status;
}

enum tg_status tg_gem_wait(const struct tg_gem *gem, uint64_t timeout_ns)
{
    struct drm_i915_gem_wait wait = { .bo_handle = gem->handle,
                                      .timeout_ns = (int64_t)tg_min(timeout_ns, INT64_MAX) };
    enum tg_status status = tg_ioctl(gem->gpu->fd, DRM_IOCTL_I915_GEM_WAIT, &wait);
    return tg_status_errno(status) == ETIME ? TG_ERROR_GPU_TIMEOUT : status;
}

/*
 * Whether the CPU may use its caches. It can read through an LLC even what the GPU does not cache,
 * such as a buffer on display, but what it wrote there would not reach memory.
 */
static enum tg_status may_cache(const struct tg_gem *gem, bool is_written, bool *cached)
{
    struct drm_i915_gem_caching caching = { gem->handle, I915_CACHING_CACHED };
    enum tg_status status = TG_OK;
    if (!gem->is_staging && (is_written || !gem->gpu->info.has_llc))
        status = tg_ioctl(gem->gpu->fd, DRM_IOCTL_I915_GEM_GET_CACHING, &caching);
    *cached = caching.caching == I915_CACHING_CACHED;
    return status;
}

enum tg_status tg_gem_expose(struct tg_memory *memory, bool is_written)
{
    struct tg_gem *gem = memory->handle;
    bool cached;
    void *data;
    /* A change of domain waits too, but with no limit. */
    enum tg_status status = tg_gem_wait(gem, gem->gpu->timeout_ns);
    if (status != TG_OK || (status = may_cache(gem, is_written, &cached)) != TG_OK ||
        (status = map(gem, cached, &data)) != TG_OK)
        return status;
    status = set_domain(gem, cached ? I915_GEM_DOMAIN_CPU : I915_GEM_DOMAIN_WC, is_written);
    if (status == TG_OK) {
        memory->kind = cached ? TG_MEMORY_HOST : TG_MEMORY_WRITE_COMBINED;
        memory->handle = data;
    }
    return status;
}

enum tg_status tg_gem_replace_pages(struct tg_gem *gem)
{
    struct tg_gem *other;
    enum tg_status status = tg_gem_create_staging(gem->gpu, gem->size_B, &other);
    if (status != TG_OK)
        return status;
    memcpy(other->cached, gem->cached, gem->size_B); /* it may hold a mapping's edits */
    if (mremap(other->cached, gem->size_B, gem->size_B, MREMAP_MAYMOVE | MREMAP_FIXED,
               gem->cached) == MAP_FAILED) {
        status = tg_errno_status();
    } else {
        struct tg_gem fresh = *other;
        other->cached = nullptr;
        other->bo = gem->bo;
        other->handle = gem->handle;
        gem->bo = fresh.bo;
        gem->handle = fresh.handle;
    }
    tg_gem_release(other);
    return status;
}
