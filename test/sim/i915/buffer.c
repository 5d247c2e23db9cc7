/* GEM buffers: their life, their properties, and sharing them as dma-bufs. */
#include "gpu/tiling.h"
#include "i915.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static LIST_HEAD(, buffer) exported;

static uint32_t add_handle(struct node *node, struct buffer *buffer)
{
    buffer->references++;
    return table_add(&node->buffers, buffer);
}

int gem_create(struct node *node, void *argument)
{
    struct drm_i915_gem_create *create = argument;
    uint64_t size_B = round_up(create->size, PAGE_B);
    if (size_B == 0)
        return EINVAL;
    if (size_B >> MAP_OFFSET_SHIFT)
        return E2BIG;
    node_collect();
    struct memory_file file;
    if (!fits(counters.live_B, size_B, settings.memory_limit_B) ||
        memory_file_create(&file, "tegula-sim-buffer", size_B))
        return ENOMEM;
    uint8_t *memory = mmap(nullptr, size_B, PROT_READ | PROT_WRITE, MAP_SHARED, file.fd, 0);
    if (memory == MAP_FAILED) {
        close(file.fd);
        return ENOMEM;
    }

    struct buffer *buffer = allocate(1, sizeof *buffer);
    *buffer = (struct buffer){ .size_B = size_B,
                               .memory = memory,
                               .file = file,
                               .caching = node->chip->llc ? I915_CACHING_CACHED : I915_CACHING_NONE,
                               .cache_valid = true,
                               .cache_dirty = true };
    create->size = size_B;
    create->handle = add_handle(node, buffer);
    counters.live_buffers++;
    counters.live_B += size_B;
    counters.peak_B = MAX(counters.peak_B, counters.live_B);
    return 0;
}

bool buffer_pages_present(const struct buffer *buffer)
{
    return !buffer->userptr ||
           madvise(buffer->memory, buffer->size_B,
                   buffer->read_only ? MADV_POPULATE_READ : MADV_POPULATE_WRITE) == 0;
}

/* The pages are not looked at until they are used, unless the caller asks for a probe. */
int gem_userptr(struct node *node, void *argument)
{
    struct drm_i915_gem_userptr *userptr = argument;
    const uint32_t known =
        I915_USERPTR_READ_ONLY | I915_USERPTR_PROBE | I915_USERPTR_UNSYNCHRONIZED;
    if (userptr->flags & ~known || !userptr->user_size ||
        (userptr->user_ptr | userptr->user_size) % PAGE_B)
        return EINVAL;
    bool read_only = userptr->flags & I915_USERPTR_READ_ONLY;
    bool has_read_only_pages = node->chip->gen == 80 || node->chip->gen == 90;
    if (settings.refuse_userptr || userptr->flags & I915_USERPTR_UNSYNCHRONIZED ||
        (read_only && !has_read_only_pages))
        return ENODEV;
    uint8_t *memory = (uint8_t *)(uintptr_t)userptr->user_ptr;
    if (userptr->flags & I915_USERPTR_PROBE && msync(memory, userptr->user_size, MS_ASYNC))
        return EFAULT;

    struct buffer *buffer = allocate(1, sizeof *buffer);
    *buffer = (struct buffer){ .size_B = userptr->user_size,
                               .memory = memory,
                               .userptr = true,
                               .read_only = read_only,
                               .caching = I915_CACHING_CACHED };
    userptr->handle = add_handle(node, buffer);
    counters.live_userptr_B += buffer->size_B;
    return 0;
}

void buffer_release(struct buffer *buffer)
{
    if (--buffer->references)
        return;
    if (buffer->userptr) {
        counters.live_userptr_B -= buffer->size_B;
    } else {
        counters.live_buffers--;
        counters.live_B -= buffer->size_B;
        munmap(buffer->memory, buffer->size_B);
        close(buffer->file.fd);
    }
    if (buffer->cache) {
        munmap(buffer->cache, buffer->size_B);
        close(buffer->cache_file.fd);
    }
    free(buffer);
}

int gem_close(struct node *node, void *argument)
{
    const struct drm_gem_close *request = argument;
    struct buffer *buffer = table_take(&node->buffers, request->handle);
    if (!buffer)
        return EINVAL;
    buffer_release(buffer);
    return 0;
}

static uint32_t physical_swizzle(const struct node *node, uint32_t tiling)
{
    return tiling == I915_TILING_X   ? node->swizzle
           : tiling == I915_TILING_Y ? swizzle_of_y(node->swizzle)
                                     : I915_BIT_6_SWIZZLE_NONE;
}

/* The kernel hides bit 17 everywhere but in GET_TILING's phys_swizzle_mode. */
static uint32_t reported_swizzle(const struct node *node, uint32_t tiling)
{
    uint32_t mode = physical_swizzle(node, tiling);
    return mode == I915_BIT_6_SWIZZLE_9_17      ? I915_BIT_6_SWIZZLE_9
           : mode == I915_BIT_6_SWIZZLE_9_10_17 ? I915_BIT_6_SWIZZLE_9_10
                                                : mode;
}

int gem_set_tiling(struct node *node, void *argument)
{
    struct drm_i915_gem_set_tiling *set = argument;
    struct buffer *buffer = table_get(&node->buffers, set->handle);
    if (node->chip->gen > 120)
        return EOPNOTSUPP;
    if (!buffer)
        return ENOENT;
    if (buffer->userptr)
        return ENXIO;
    if (set->tiling_mode != I915_TILING_NONE) {
        uint32_t max_stride_B = node->chip->gen >= 70 ? 256 << 10 : 128 << 10;
        if (set->tiling_mode > I915_TILING_Y || !set->stride || set->stride > max_stride_B ||
            set->stride % (set->tiling_mode == I915_TILING_X ? 512 : 128))
            return EINVAL;
        REQUIRE(!buffer->gtt_mapped, "tiled-gtt-map",
                "a buffer that was mapped through the GTT is given a tiling");
    }
    /* The kernel succeeds but leaves the buffer linear when it cannot tell the swizzle. */
    if (physical_swizzle(node, set->tiling_mode) == I915_BIT_6_SWIZZLE_UNKNOWN)
        set->tiling_mode = I915_TILING_NONE;
    if (set->tiling_mode == I915_TILING_NONE)
        set->stride = 0;
    buffer->tiling = set->tiling_mode;
    set->swizzle_mode = reported_swizzle(node, buffer->tiling);
    return 0;
}

int gem_get_tiling(struct node *node, void *argument)
{
    struct drm_i915_gem_get_tiling *get = argument;
    const struct buffer *buffer = table_get(&node->buffers, get->handle);
    if (node->chip->gen > 120)
        return EOPNOTSUPP;
    if (!buffer)
        return ENOENT;
    get->tiling_mode = buffer->tiling;
    get->swizzle_mode = reported_swizzle(node, buffer->tiling);
    get->phys_swizzle_mode = physical_swizzle(node, buffer->tiling);
    return 0;
}

int gem_set_caching(struct node *node, void *argument)
{
    const struct drm_i915_gem_caching *set = argument;
    struct buffer *buffer = table_get(&node->buffers, set->handle);
    if (node->chip->gen > 120)
        return node->chip->discrete ? ENODEV : EOPNOTSUPP;
    if (set->caching > I915_CACHING_DISPLAY)
        return EINVAL;
    if (!buffer)
        return ENOENT;
    if (buffer->userptr && set->caching != I915_CACHING_CACHED)
        return ENXIO;
    if (buffer->caching != set->caching)
        queue_wait(buffer, WRITE, "SET_CACHING");
    buffer->caching = set->caching;
    return 0;
}

int gem_get_caching(struct node *node, void *argument)
{
    struct drm_i915_gem_caching *get = argument;
    const struct buffer *buffer = table_get(&node->buffers, get->handle);
    if (node->chip->gen > 120)
        return node->chip->discrete ? ENODEV : EOPNOTSUPP;
    if (!buffer)
        return ENOENT;
    get->caching = buffer->caching;
    return 0;
}

/* Nothing is ever purged, but a purgeable buffer cannot be used. */
int gem_madvise(struct node *node, void *argument)
{
    struct drm_i915_gem_madvise *advice = argument;
    struct buffer *buffer = table_get(&node->buffers, advice->handle);
    if (advice->madv != I915_MADV_WILLNEED && advice->madv != I915_MADV_DONTNEED)
        return EINVAL;
    if (!buffer)
        return ENOENT;
    buffer->purgeable = advice->madv == I915_MADV_DONTNEED;
    advice->retained = 1;
    return 0;
}

int prime_handle_to_fd(struct node *node, void *argument)
{
    struct drm_prime_handle *prime = argument;
    struct buffer *buffer = table_get(&node->buffers, prime->handle);
    if (prime->flags & ~(uint32_t)(DRM_CLOEXEC | DRM_RDWR))
        return EINVAL;
    if (!buffer)
        return ENOENT;
    if (buffer->userptr)
        return EINVAL;
    prime->fd = memory_file_share(&buffer->file, (int)prime->flags);
    if (prime->fd < 0)
        return errno;
    if (!buffer->exported) {
        buffer->exported = true;
        buffer->references++;
        LIST_INSERT_HEAD(&exported, buffer, link);
    }
    return 0;
}

struct buffer *buffer_find_exported(int fd)
{
    struct buffer *buffer = LIST_FIRST(&exported);
    while (buffer && !memory_file_is(&buffer->file, fd))
        buffer = LIST_NEXT(buffer, link);
    return buffer;
}

void buffer_collect_exported(void)
{
    for (struct buffer *buffer = LIST_FIRST(&exported), *next; buffer; buffer = next) {
        next = LIST_NEXT(buffer, link);
        if (!memory_file_shared(&buffer->file)) {
            buffer->exported = false;
            LIST_REMOVE(buffer, link);
            buffer_release(buffer);
        }
    }
}

/* A node has one handle for a dma-buf, however often it imports it. */
int prime_fd_to_handle(struct node *node, void *argument)
{
    struct drm_prime_handle *prime = argument;
    struct buffer *buffer = buffer_find_exported(prime->fd);
    if (!buffer)
        return fcntl(prime->fd, F_GETFD) < 0 ? EBADF : EINVAL;
    for (prime->handle = 1; prime->handle <= node->buffers.size; prime->handle++)
        if (table_get(&node->buffers, prime->handle) == buffer)
            return 0;
    prime->handle = add_handle(node, buffer);
    return 0;
}
