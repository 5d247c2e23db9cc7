/* The CPU's access to buffers: mappings, domains, pread and pwrite. */
#include "i915.h"

#include <errno.h>
#include <linux/dma-buf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void buffer_leave_cpu(struct buffer *buffer, enum access access)
{
    if (buffer->cache && buffer->cache_dirty)
        memcpy(buffer->memory, buffer->cache, buffer->size_B);
    buffer->cache_dirty = false;
    buffer->cache_valid &= access == READ;
}

static void enter_cpu(struct buffer *buffer, enum access access)
{
    if (buffer->cache && !buffer->cache_valid)
        memcpy(buffer->cache, buffer->memory, buffer->size_B);
    buffer->cache_valid = true;
    buffer->cache_dirty |= access == WRITE;
}

static int create_cache(struct buffer *buffer)
{
    if (memory_file_create(&buffer->cache_file, "tegula-sim-cache", buffer->size_B))
        return ENOMEM;
    uint8_t *cache =
        mmap(nullptr, buffer->size_B, PROT_READ | PROT_WRITE, MAP_SHARED, buffer->cache_file.fd, 0);
    if (cache == MAP_FAILED) {
        close(buffer->cache_file.fd);
        return ENOMEM;
    }
    buffer->cache = memcpy(cache, buffer->memory, buffer->size_B);
    return 0;
}

/* Picks the file behind a mapping of one of the I915_MMAP_OFFSET_ kinds. */
static int file_to_map(const struct node *node, struct buffer *buffer, uint64_t kind, int *fd)
{
    *fd = buffer->file.fd;
    if (kind == I915_MMAP_OFFSET_GTT) {
        REQUIRE(buffer->tiling == I915_TILING_NONE, "tiled-gtt-map",
                "a tiled buffer is mapped through the GTT, whose detiling is not simulated");
        buffer->gtt_mapped = true;
        counters.gtt_maps++;
    } else if (kind != I915_MMAP_OFFSET_WB) {
        counters.wc_maps++;
    } else {
        bool coherent = node->chip->llc || buffer->caching == I915_CACHING_CACHED;
        if (!coherent && !buffer->cache && create_cache(buffer))
            return ENOMEM;
        if (buffer->cache)
            *fd = buffer->cache_file.fd;
        counters.cpu_maps++;
    }
    return 0;
}

int gem_mmap(struct node *node, void *argument)
{
    struct drm_i915_gem_mmap *map = argument;
    struct buffer *buffer = table_get(&node->buffers, map->handle);
    if (node->chip->gen > 120)
        return EOPNOTSUPP;
    if (map->flags & ~(uint64_t)I915_MMAP_WC)
        return EINVAL;
    if (!buffer)
        return ENOENT;
    if (buffer->userptr)
        return ENXIO;
    if (!fits(map->offset, map->size, buffer->size_B))
        return EINVAL;
    int fd;
    if (file_to_map(node, buffer, map->flags ? I915_MMAP_OFFSET_WC : I915_MMAP_OFFSET_WB, &fd))
        return ENOMEM;
    void *mapped =
        mmap(nullptr, map->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)map->offset);
    if (mapped == MAP_FAILED)
        return errno;
    map->addr_ptr = (uintptr_t)mapped;
    return 0;
}

/* The offset holds the handle and the kind of mapping. */
int gem_mmap_offset(struct node *node, void *argument)
{
    struct drm_i915_gem_mmap_offset *map = argument;
    const struct buffer *buffer = table_get(&node->buffers, map->handle);
    if (map->extensions || map->flags > I915_MMAP_OFFSET_FIXED)
        return EINVAL;
    if (!buffer)
        return ENOENT;
    if (buffer->userptr || node->chip->discrete != (map->flags == I915_MMAP_OFFSET_FIXED) ||
        (map->flags == I915_MMAP_OFFSET_GTT && node->chip->gen > 120))
        return ENODEV;
    map->offset = ((uint64_t)map->handle * 8 + map->flags) << MAP_OFFSET_SHIFT;
    return 0;
}

int mapping_resolve(struct node *node, uint64_t offset, size_t size_B, int *fd)
{
    uint64_t code = offset >> MAP_OFFSET_SHIFT;
    struct buffer *buffer = table_get(&node->buffers, (uint32_t)(code / 8));
    if (!buffer || buffer->userptr || offset != code << MAP_OFFSET_SHIFT || size_B > buffer->size_B)
        return EINVAL;
    return file_to_map(node, buffer, code % 8, fd);
}

int gem_set_domain(struct node *node, void *argument)
{
    const struct drm_i915_gem_set_domain *set = argument;
    struct buffer *buffer = table_get(&node->buffers, set->handle);
    const uint32_t cpu_domains = I915_GEM_DOMAIN_CPU | I915_GEM_DOMAIN_GTT | I915_GEM_DOMAIN_WC;
    if (node->chip->discrete)
        return ENODEV;
    if (set->read_domains & ~cpu_domains ||
        (set->write_domain && set->write_domain != set->read_domains))
        return EINVAL;
    if (!set->read_domains)
        return 0;
    if (!buffer)
        return ENOENT;
    enum access access = set->write_domain ? WRITE : READ;
    queue_wait(buffer, access, "SET_DOMAIN");
    if (buffer->purgeable || !buffer_pages_present(buffer))
        return EFAULT;
    if (set->read_domains == I915_GEM_DOMAIN_CPU)
        enter_cpu(buffer, access);
    else
        buffer_leave_cpu(buffer, access);
    return 0;
}

/* It flushes only buffers that are on display. */
int gem_sw_finish(struct node *node, void *argument)
{
    const struct drm_i915_gem_sw_finish *finish = argument;
    return table_get(&node->buffers, finish->handle) ? 0 : ENOENT;
}

/* The two ioctls' arguments have one layout. */
static int transfer(struct node *node, const struct drm_i915_gem_pread *request, enum access access)
{
    struct buffer *buffer = table_get(&node->buffers, request->handle);
    uint8_t *data = (uint8_t *)(uintptr_t)request->data_ptr;
    if (!node->chip->relocations)
        return EOPNOTSUPP; /* they were retired together */
    if (!request->size)
        return 0;
    if (!buffer)
        return ENOENT;
    if (buffer->userptr || !fits(request->offset, request->size, buffer->size_B))
        return EINVAL;
    if (buffer->purgeable || !data)
        return EFAULT;
    queue_wait(buffer, access, access == WRITE ? "PWRITE" : "PREAD");
    buffer_leave_cpu(buffer, access);
    uint8_t *memory = buffer->memory + request->offset;
    memcpy(access == WRITE ? memory : data, access == WRITE ? data : memory, request->size);
    return 0;
}

int gem_pread(struct node *node, void *argument)
{
    return transfer(node, argument, READ);
}

int gem_pwrite(struct node *node, void *argument)
{
    return transfer(node, argument, WRITE);
}

int dma_buf_ioctl(struct buffer *buffer, unsigned long request, void *argument)
{
    if (_IOC_TYPE(request) != DMA_BUF_BASE)
        return ENOTTY;
    REQUIRE(request == DMA_BUF_IOCTL_SYNC, "unknown-ioctl", "dma-buf ioctl %lu is not simulated",
            _IOC_NR(request));
    const struct dma_buf_sync *sync = argument;
    if (sync->flags & ~(uint64_t)DMA_BUF_SYNC_VALID_FLAGS_MASK || !(sync->flags & DMA_BUF_SYNC_RW))
        return EINVAL;
    enum access access = sync->flags & DMA_BUF_SYNC_WRITE ? WRITE : READ;
    if (!(sync->flags & DMA_BUF_SYNC_END))
        queue_wait(buffer, access, "DMA_BUF_IOCTL_SYNC");
    buffer_leave_cpu(buffer, access);
    return 0;
}
