/* Work-item functions, barriers and fences. */
#include "builtins.h"
#include "primitives.h"

/* So a primitive's dimension is a constant, even where lanes ask for different ones. */
#define ALONG(primitive, d, beyond) \
    pick(d, (ulong4)(primitive(0), primitive(1), primitive(2), beyond))

static ulong pick(uint d, ulong4 all)
{
    return d == 0 ? all.x : d == 1 ? all.y : d == 2 ? all.z : all.w;
}

OVERLOAD uint get_work_dim(void)
{
    return __tg_dimensions();
}

OVERLOAD size_t get_local_id(uint d)
{
    return ALONG(__tg_local_id, d, 0);
}

OVERLOAD size_t get_local_size(uint d)
{
    return ALONG(__tg_local_size, d, 1);
}

OVERLOAD size_t get_enqueued_local_size(uint d)
{
    return get_local_size(d);
}

OVERLOAD size_t get_group_id(uint d)
{
    return ALONG(__tg_group_id, d, 0);
}

OVERLOAD size_t get_num_groups(uint d)
{
    return ALONG(__tg_group_count, d, 1);
}

OVERLOAD size_t get_global_offset(uint d)
{
    return ALONG(__tg_global_offset, d, 0);
}

OVERLOAD size_t get_global_size(uint d)
{
    return ALONG(__tg_global_size, d, 1);
}

OVERLOAD size_t get_global_id(uint d)
{
    return ALONG(__tg_global_id, d, 0);
}

static size_t place_in_range(uint d)
{
    return get_global_id(d) - get_global_offset(d);
}

OVERLOAD size_t get_global_linear_id(void)
{
    return (place_in_range(2) * get_global_size(1) + place_in_range(1)) * get_global_size(0) +
           place_in_range(0);
}

OVERLOAD size_t get_local_linear_id(void)
{
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
           get_local_id(0);
}

OVERLOAD void barrier(cl_mem_fence_flags flags)
{
    __tg_barrier(flags);
}

OVERLOAD void work_group_barrier(cl_mem_fence_flags flags)
{
    __tg_barrier(flags);
}

OVERLOAD void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    __tg_barrier(flags);
}

OVERLOAD void mem_fence(cl_mem_fence_flags flags)
{
    __tg_fence(flags);
}

OVERLOAD void read_mem_fence(cl_mem_fence_flags flags)
{
    __tg_fence(flags);
}

OVERLOAD void write_mem_fence(cl_mem_fence_flags flags)
{
    __tg_fence(flags);
}

OVERLOAD void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                     memory_scope scope)
{
    __tg_fence(flags);
}
