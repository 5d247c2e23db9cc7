/* Buffers and images, and their mappings. */
#pragma once

#include "gl/gl.h"
#include "runtime/context.h"

/* A box in an image or, as x alone, a range of a buffer. */
struct rt_region {
    size_t start[3], size[3]; /* pixels across, rows, and layers or depth */
    size_t level;
};

struct rt_mapping {
    struct rt_region region;
    struct tg_linear view;
    struct tg_job fetch, write_back; /* of no rows where there is nothing to move */
    bool writes;
    atomic_bool is_live; /* the view of a map that failed holds nothing to write back */
    cl_context context;
    struct rt_staging *staging; /* or NULL */
    atomic_uint holds;
    struct rt_mapping *next;
};

struct _cl_mem { /* NOLINT(bugprone-reserved-identifier) */
    struct rt_object object;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    struct rt_properties properties;
    cl_mem parent; /* whose storage this is */
    size_t offset_B, size_B;
    struct rt_storage storage;
    /* With CL_MEM_USE_HOST_PTR: the storage itself, or a mirror that mappings keep up to date. */
    void *host_ptr;
    bool is_mirrored;

    /* Images */
    cl_image_format format;
    cl_uint mip_levels; /* as given: 0 and 1 mean the same */
    struct tg_surface surface;
    struct tg_surface host_surface; /* of the application's array or buffer, or else packed */

    struct rt_gl_object gl;  /* that this is a copy of, if any */
    atomic_bool is_acquired; /* the copy is the one that counts */

    pthread_mutex_t lock;
    struct rt_mapping *mappings;
    atomic_bool was_staged; /* so the context may hold a spare as large as this */
    atomic_uint map_count;
};

static inline bool rt_is_buffer(cl_mem memory)
{
    return rt_is(memory, RT_MEMORY) && memory->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool rt_is_image(cl_mem memory)
{
    return rt_is(memory, RT_MEMORY) && memory->type != CL_MEM_OBJECT_BUFFER;
}

static inline uint32_t rt_element_B(cl_mem memory)
{
    return memory->type == CL_MEM_OBJECT_BUFFER ? 1 : memory->surface.element_B;
}

static inline enum tg_usage rt_image_usage(cl_mem image)
{
    return image->flags & CL_MEM_READ_ONLY ? TG_USAGE_TEXTURE : TG_USAGE_STORAGE;
}

/* The application says nothing of where its arrays end. */
static inline struct tg_memory rt_host_memory(const void *data)
{
    return tg_host_memory(data, PTRDIFF_MAX);
}

/* An object without storage, or NULL. Give it some with one of the next two, or release it. */
cl_mem rt_memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags);

/* Uses host_ptr, in place or as a mirror, or copies from it, as the flags say. */
cl_int rt_memory_allocate(cl_mem memory, void *host_ptr, bool in_place);

/* Takes size_B bytes of the parent's storage. */
void rt_memory_share(cl_mem memory, cl_mem parent, size_t offset_B, size_t size_B);

/* Checks a region, and finds its bytes in the storage. */
enum tg_status rt_memory_side(cl_mem memory, const struct rt_region *region, struct tg_side *side,
                              struct tg_extent *extent);

/* The same bytes in the storage's data, or in the application's array. */
enum tg_status rt_memory_host_side(cl_mem memory, void *data, const struct rt_region *region,
                                   struct tg_side *side);

bool rt_regions_meet(const struct rt_region *a, const struct rt_region *b);

/* A mapping with one hold, which is not yet the object's. */
cl_int rt_mapping_create(cl_mem memory, const struct rt_region *region, cl_map_flags flags,
                         struct rt_mapping **mapping);
void rt_mapping_drop(void *data); /* of a mapping, or NULL */
void rt_mapping_free_spares(cl_context context);

/* Takes a hold. False if it and another are both for writing, and overlap. */
bool rt_mapping_attach(cl_mem memory, struct rt_mapping *mapping);

/* Hands over that hold, of the latest mapping at an address. NULL if there is none. */
struct rt_mapping *rt_mapping_detach(cl_mem memory, const void *address);
