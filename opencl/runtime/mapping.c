/* A mapping is a view of the storage itself, of the application's mirror, or of a packed copy. */
#include <stdlib.h>

#include "runtime/memory.h"

struct rt_staging {
    size_t size_B;
    alignas(RT_BUFFER_ALIGN_B) uint8_t bytes[];
};

static struct rt_staging *take_staging(cl_context context, size_t size_B)
{
    for (size_t i = 0; i < TG_COUNT(context->spare_stagings); i++) {
        struct rt_staging *spare = atomic_exchange(&context->spare_stagings[i], nullptr);
        if (spare && spare->size_B >= size_B)
            return spare;
        free(atomic_exchange(&context->spare_stagings[i], spare));
    }
    void *block;
    if (posix_memalign(&block, RT_BUFFER_ALIGN_B, sizeof(struct rt_staging) + size_B))
        return nullptr;
    struct rt_staging *made = block;
    made->size_B = size_B;
    return made;
}

static void return_staging(cl_context context, struct rt_staging *staging)
{
    for (size_t i = 0; staging && i < TG_COUNT(context->spare_stagings); i++)
        staging = atomic_exchange(&context->spare_stagings[i], staging);
    free(staging);
}

void rt_mapping_free_spares(cl_context context)
{
    for (size_t i = 0; i < TG_COUNT(context->spare_stagings); i++)
        free(atomic_exchange(&context->spare_stagings[i], nullptr));
}

void rt_mapping_drop(void *data)
{
    struct rt_mapping *mapping = data;
    if (!mapping || --mapping->holds)
        return;
    return_staging(mapping->context, mapping->staging);
    free(mapping);
}

/* Finds the view, and makes it the target of a job that has the storage as its source. */
static bool find_view(cl_mem memory, struct rt_mapping *mapping, struct tg_job *job)
{
    void *data = memory->is_mirrored ? memory->host_ptr : memory->storage.data;
    if (data && rt_memory_host_side(memory, data, &mapping->region, &job->to) == TG_OK)
        mapping->view = tg_side_view(&job->to, job->extent);
    if (mapping->view.data)
        return true;

    uint64_t size_B = tg_extent_B(job->extent);
    memory->was_staged = true;
    mapping->context = memory->context;
    mapping->staging = take_staging(memory->context, size_B);
    if (!mapping->staging)
        return false;
    job->to = (struct tg_side){ tg_host_memory(mapping->staging->bytes, size_B),
                                tg_grid_packed(job->extent) };
    mapping->view = tg_side_view(&job->to, job->extent);
    return true;
}

cl_int rt_mapping_create(cl_mem memory, const struct rt_region *region, cl_map_flags flags,
                         struct rt_mapping **mapping)
{
    struct tg_job job = { .element_B = rt_element_B(memory) };
    if (rt_memory_side(memory, region, &job.from, &job.extent) != TG_OK)
        return CL_INVALID_VALUE;
    struct rt_mapping *made = malloc(sizeof *made);
    if (!made)
        return CL_OUT_OF_HOST_MEMORY;
    /* With no flags, a mapping is for reading and writing. */
    *made = (struct rt_mapping){ .region = *region, .writes = flags != CL_MAP_READ, .holds = 1 };
    if (!find_view(memory, made, &job)) {
        free(made);
        return CL_MAP_FAILURE;
    }

    bool is_copy = made->staging || memory->is_mirrored;
    if (is_copy && !(flags & CL_MAP_WRITE_INVALIDATE_REGION))
        made->fetch = job;
    if (is_copy && made->writes)
        made->write_back = (struct tg_job){ job.from, job.to, job.extent, job.element_B };
    *mapping = made;
    return CL_SUCCESS;
}

bool rt_mapping_attach(cl_mem memory, struct rt_mapping *mapping)
{
    pthread_mutex_lock(&memory->lock);
    struct rt_mapping *other = mapping->writes ? memory->mappings : nullptr;
    while (other && !(other->writes && rt_regions_meet(&other->region, &mapping->region)))
        other = other->next;
    if (!other) {
        mapping->holds++;
        mapping->next = memory->mappings;
        memory->mappings = mapping;
        memory->map_count++;
    }
    pthread_mutex_unlock(&memory->lock);
    return !other;
}

struct rt_mapping *rt_mapping_detach(cl_mem memory, const void *address)
{
    pthread_mutex_lock(&memory->lock);
    struct rt_mapping **link = &memory->mappings;
    while (*link && (*link)->view.data != address)
        link = &(*link)->next;
    struct rt_mapping *mapping = *link;
    if (mapping) {
        *link = mapping->next;
        memory->map_count--;
    }
    pthread_mutex_unlock(&memory->lock);
    return mapping;
}
