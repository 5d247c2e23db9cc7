/* Creating buffers, and what all memory objects have in common. */
#include "api/memory.h"

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    PLACEMENT = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

cl_int rt_check_flags(cl_mem_flags flags)
{
    const cl_mem_flags known =
        KERNEL_ACCESS | HOST_ACCESS | PLACEMENT | CL_MEM_KERNEL_READ_AND_WRITE;
    bool clash = __builtin_popcountll(flags & KERNEL_ACCESS) > 1 ||
                 __builtin_popcountll(flags & HOST_ACCESS) > 1 ||
                 (flags & CL_MEM_USE_HOST_PTR && (flags & PLACEMENT) != CL_MEM_USE_HOST_PTR);
    return flags & ~known || clash ? CL_INVALID_VALUE : CL_SUCCESS;
}

/* A child may narrow its parent's access, and otherwise has the same. */
static bool inherit(cl_mem_flags *flags, cl_mem_flags parent)
{
    cl_mem_flags kernel = *flags & KERNEL_ACCESS, host = *flags & HOST_ACCESS;
    if (*flags & PLACEMENT ||
        (kernel && parent & (CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY) && !(kernel & parent)) ||
        (host && parent & HOST_ACCESS && !(host & (parent | CL_MEM_HOST_NO_ACCESS))))
        return false;
    *flags |= parent & (PLACEMENT | (kernel ? 0 : KERNEL_ACCESS) | (host ? 0 : HOST_ACCESS));
    return true;
}

cl_int rt_settle_flags(cl_mem_flags *flags, const void *host_ptr, cl_mem parent)
{
    bool needs_pointer = *flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (rt_check_flags(*flags) || (parent && !inherit(flags, parent->flags)))
        return CL_INVALID_VALUE;
    if (!*flags)
        *flags = CL_MEM_READ_WRITE;
    return needs_pointer == (host_ptr != nullptr) ? CL_SUCCESS : CL_INVALID_HOST_PTR;
}

cl_int rt_check_use(cl_command_queue queue, cl_mem memory, unsigned use)
{
    if (!rt_is(queue, RT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!(use & RT_USE_BUFFER && rt_is_buffer(memory)) &&
        !(use & RT_USE_IMAGE && rt_is_image(memory)))
        return CL_INVALID_MEM_OBJECT;
    if (memory->context != queue->context)
        return CL_INVALID_CONTEXT;
    cl_mem_flags bans = 0;
    if (use & RT_USE_HOST_READ)
        bans |= CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
    if (use & RT_USE_HOST_WRITE)
        bans |= CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
    return memory->flags & bans ? CL_INVALID_OPERATION : CL_SUCCESS;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);
    if (properties && properties[0])
        return rt_refused(CL_INVALID_PROPERTY, errcode_ret);
    cl_int error = rt_settle_flags(&flags, host_ptr, nullptr);
    if (!error && (!size || size > context->device->info.max_alloc_B))
        error = CL_INVALID_BUFFER_SIZE;
    if (error)
        return rt_refused(error, errcode_ret);

    cl_mem buffer = rt_memory_create(context, CL_MEM_OBJECT_BUFFER, flags);
    if (!buffer)
        return rt_refused(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    buffer->size_B = size;
    buffer->properties.count = properties ? 1 : 0;
    /* Kernels may rely on the alignment of the widest type. */
    bool in_place =
        context->device->info.works_in_host_memory && (uintptr_t)host_ptr % RT_BUFFER_ALIGN_B == 0;
    return rt_created(buffer, rt_memory_allocate(buffer, host_ptr, in_place), errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    return clCreateBufferWithProperties(context, nullptr, flags, size, host_ptr, errcode_ret);
}

static cl_int check_part(cl_mem buffer, const cl_buffer_region *part)
{
    if (!part->size)
        return CL_INVALID_BUFFER_SIZE;
    if (part->origin > buffer->size_B || part->size > buffer->size_B - part->origin)
        return CL_INVALID_VALUE;
    return part->origin % RT_BUFFER_ALIGN_B ? CL_MISALIGNED_SUB_BUFFER_OFFSET : CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void *buffer_create_info,
                         cl_int *errcode_ret)
{
    const cl_buffer_region *part = buffer_create_info;
    if (!rt_is_buffer(buffer) || buffer->parent)
        return rt_refused(CL_INVALID_MEM_OBJECT, errcode_ret);
    if (buffer_create_type != CL_BUFFER_CREATE_TYPE_REGION || !part)
        return rt_refused(CL_INVALID_VALUE, errcode_ret);
    cl_int error = rt_settle_flags(&flags, nullptr, buffer);
    if (error || (error = check_part(buffer, part)))
        return rt_refused(error, errcode_ret);

    cl_mem child = rt_memory_create(buffer->context, CL_MEM_OBJECT_BUFFER, flags);
    if (!child)
        return rt_refused(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    child->size_B = part->size;
    rt_memory_share(child, buffer, part->origin, part->size);
    return rt_created(child, CL_SUCCESS, errcode_ret);
}

cl_int clRetainMemObject(cl_mem memobj)
{
    return rt_retain(memobj, RT_MEMORY);
}

cl_int clReleaseMemObject(cl_mem memobj)
{
    return rt_release(memobj, RT_MEMORY);
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj,
                                        void(CL_CALLBACK *pfn_notify)(cl_mem, void *),
                                        void *user_data)
{
    struct rt_destructor destructor = { .of_memory = pfn_notify, .data = user_data };
    return rt_add_destructor(memobj, RT_MEMORY, destructor);
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size,
                          void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is(memobj, RT_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    const struct rt_answer table[] = {
        RT_VALUE(CL_MEM_TYPE, cl_mem_object_type, memobj->type),
        RT_VALUE(CL_MEM_FLAGS, cl_mem_flags, memobj->flags),
        RT_VALUE(CL_MEM_SIZE, size_t, memobj->size_B),
        RT_VALUE(CL_MEM_HOST_PTR, void *, memobj->host_ptr),
        RT_VALUE(CL_MEM_MAP_COUNT, cl_uint, memobj->map_count),
        RT_VALUE(CL_MEM_REFERENCE_COUNT, cl_uint, memobj->object.references),
        RT_VALUE(CL_MEM_CONTEXT, cl_context, memobj->context),
        RT_VALUE(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, memobj->parent),
        RT_VALUE(CL_MEM_OFFSET, size_t, memobj->offset_B),
        RT_VALUE(CL_MEM_USES_SVM_POINTER, cl_bool, CL_FALSE),
        RT_ARRAY(CL_MEM_PROPERTIES, memobj->properties.list, memobj->properties.count),
    };
    return RT_ANSWER(table);
}

/* An object has one home, so there is nothing to move. */
cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event)
{
    const cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    if (!rt_is(command_queue, RT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!num_mem_objects || !mem_objects || flags & ~known)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < num_mem_objects; i++) {
        cl_int error = rt_check_use(command_queue, mem_objects[i], RT_USE_BUFFER | RT_USE_IMAGE);
        if (error)
            return error;
    }
    struct rt_command command = { .type = CL_COMMAND_MIGRATE_MEM_OBJECTS };
    return rt_enqueue(command_queue, &command, RT_ORDER(CL_FALSE));
}
