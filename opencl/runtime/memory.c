#include "runtime/memory.h"

#include <stdlib.h>
#include <string.h>

/* Programs, ffmpeg's tonemap among them, keep counters in buffers that they never clear. */
static const size_t cleared_B = 1 << 20;

static bool is_wrapped(cl_mem memory)
{
    return memory->host_ptr && !memory->is_mirrored;
}

static void destroy(void *object)
{
    cl_mem memory = object;
    cl_device_id device = memory->context->device;
    while (memory->mappings)
        rt_mapping_drop(rt_mapping_detach(memory, memory->mappings->view.data));
    if (memory->was_staged)
        rt_mapping_free_spares(memory->context);
    if (!memory->parent && memory->storage.memory.handle && !is_wrapped(memory))
        device->ops->free(device, &memory->storage);
    rt_drop(memory->parent);
    rt_drop(memory->context);
    pthread_mutex_destroy(&memory->lock);
    free(memory);
}

cl_mem rt_memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags)
{
    cl_mem memory = malloc(sizeof *memory);
    if (!memory)
        return nullptr;
    *memory = (struct _cl_mem){
        .context = rt_hold(context), .type = type, .flags = flags, .lock = PTHREAD_MUTEX_INITIALIZER
    };
    rt_object_init(&memory->object, RT_MEMORY, destroy);
    return memory;
}

/* An image has a surface, and a buffer none. */
static enum tg_status find_side(struct tg_image image, const struct rt_region *region,
                                struct tg_side *side, struct tg_extent *extent)
{
    const size_t *start = region->start, *size = region->size;
    if (!image.surface) {
        *extent = (struct tg_extent){ size[0], 1, 1 };
        return tg_side_in_rows(&(struct tg_rows){ image.memory, .x_B = start[0] }, *extent, side);
    }
    uint64_t all = start[0] | start[1] | start[2] | size[0] | size[1] | size[2] | region->level;
    if (all > UINT32_MAX)
        return TG_ERROR_BOX_OUTSIDE;
    if (!size[2])
        return TG_ERROR_BOX_EMPTY;
    struct tg_box box = { start[0], start[1], size[0], size[1], start[2], size[2], region->level };
    return tg_side_in_image(&image, &box, side, extent);
}

static const struct tg_surface *surface_of(cl_mem memory)
{
    return memory->type == CL_MEM_OBJECT_BUFFER ? nullptr : &memory->surface;
}

enum tg_status rt_memory_side(cl_mem memory, const struct rt_region *region, struct tg_side *side,
                              struct tg_extent *extent)
{
    return find_side((struct tg_image){ surface_of(memory), memory->storage.memory }, region, side,
                     extent);
}

enum tg_status rt_memory_host_side(cl_mem memory, void *data, const struct rt_region *region,
                                   struct tg_side *side)
{
    struct tg_image image = { surface_of(memory), rt_host_memory(data) };
    if (image.surface && data != memory->storage.data)
        image.surface = &memory->host_surface;
    struct tg_extent extent;
    return find_side(image, region, side, &extent);
}

static cl_int copy_from_host(cl_mem memory, void *host_ptr)
{
    const struct tg_level *level = &memory->surface.level[0];
    struct rt_region all = { .size = { memory->size_B, 1, 1 } };
    if (surface_of(memory))
        all = (struct rt_region){ .size = { level->width_px, level->height_px, level->slices } };

    struct tg_job job = { .element_B = rt_element_B(memory) };
    enum tg_status status = rt_memory_side(memory, &all, &job.to, &job.extent);
    if (status == TG_OK)
        status = rt_memory_host_side(memory, host_ptr, &all, &job.from);
    return status == TG_OK ? rt_device_transfer(memory->context->device, &job)
                           : rt_error_of(status);
}

cl_int rt_memory_allocate(cl_mem memory, void *host_ptr, bool in_place)
{
    cl_device_id device = memory->context->device;
    const struct tg_surface *surface = surface_of(memory);
    if (memory->flags & CL_MEM_USE_HOST_PTR) {
        memory->host_ptr = host_ptr;
        uint64_t used_B = surface ? surface->min_size_B : memory->size_B;
        if (in_place) {
            memory->storage = (struct rt_storage){ tg_host_memory(host_ptr, used_B), host_ptr };
            return CL_SUCCESS;
        }
        memory->is_mirrored = true;
    }
    uint64_t size_B = surface ? surface->size_B : memory->size_B;
    if (!device->ops->alloc(device, size_B, surface, &memory->storage))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (!host_ptr && !surface && size_B <= cleared_B && memory->storage.data)
        memset(memory->storage.data, 0, size_B);
    return host_ptr ? copy_from_host(memory, host_ptr) : CL_SUCCESS;
}

static void *advance(void *data, size_t offset_B)
{
    return data ? (char *)data + offset_B : nullptr;
}

void rt_memory_share(cl_mem memory, cl_mem parent, size_t offset_B, size_t size_B)
{
    memory->parent = rt_hold(parent);
    memory->offset_B = offset_B;
    memory->storage = parent->storage;
    memory->storage.memory.offset_B += offset_B;
    memory->storage.memory.size_B = size_B;
    memory->storage.data = advance(parent->storage.data, offset_B);
    memory->host_ptr = advance(parent->host_ptr, offset_B);
    memory->is_mirrored = parent->is_mirrored;
}

bool rt_regions_meet(const struct rt_region *a, const struct rt_region *b)
{
    for (size_t i = 0; i < TG_COUNT(a->start); i++)
        if (a->start[i] >= b->start[i] + b->size[i] || b->start[i] >= a->start[i] + a->size[i])
            return false;
    return a->level == b->level;
}
