/* cl_khr_gl_sharing. A shared object is an ordinary one, which acquire fills and release empties.
 */
#include <stdlib.h>

#include "api/memory.h"

static cl_mem create_twin(cl_context context, cl_mem_flags flags, const struct rt_gl_object *object,
                          cl_int *error)
{
    cl_mem buffer = nullptr;
    if (object->buffer) {
        buffer = clCreateBuffer(context, flags, object->buffer_B, nullptr, error);
        if (!buffer || object->memory_type == CL_MEM_OBJECT_BUFFER)
            return buffer;
    }
    const size_t *size = object->size;
    cl_image_desc desc = {
        object->memory_type, size[0], size[1], size[2], size[2], .buffer = buffer
    };
    cl_mem image = clCreateImage(context, flags, &object->format, &desc, nullptr, error);
    if (buffer)
        clReleaseMemObject(buffer);
    return image;
}

static cl_mem share(cl_context context, cl_mem_flags flags, struct rt_gl_object object,
                    cl_int *errcode_ret)
{
    if (!rt_is(context, RT_CONTEXT) || !context->gl)
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);
    if (rt_check_flags(flags) ||
        flags & ~(cl_mem_flags)(CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
        return rt_refused(CL_INVALID_VALUE, errcode_ret);
    cl_int error = rt_gl_describe(context->gl, &object);
    cl_mem memory = error ? nullptr : create_twin(context, flags, &object, &error);
    if (memory)
        memory->gl = object;
    else if (error == CL_IMAGE_FORMAT_NOT_SUPPORTED)
        error = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    else if (error == CL_INVALID_IMAGE_SIZE || error == CL_INVALID_BUFFER_SIZE ||
             error == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        error = CL_OUT_OF_RESOURCES;
    return rt_created(memory, error, errcode_ret);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj,
                            cl_int *errcode_ret)
{
    struct rt_gl_object object = { CL_GL_OBJECT_BUFFER, .name = bufobj };
    return share(context, flags, object, errcode_ret);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
                                  cl_int *errcode_ret)
{
    struct rt_gl_object object = { CL_GL_OBJECT_RENDERBUFFER, .name = renderbuffer };
    return share(context, flags, object, errcode_ret);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint miplevel, cl_GLuint texture, cl_int *errcode_ret)
{
    struct rt_gl_object object = { .target = target, .name = texture, .level = miplevel };
    return share(context, flags, object, errcode_ret);
}

/* OpenCL 1.1 has a call for each type. */
static cl_mem only(cl_mem_object_type type, cl_mem image, cl_int *errcode_ret)
{
    return !image || image->type == type ? image : rt_created(image, CL_INVALID_VALUE, errcode_ret);
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint miplevel, cl_GLuint texture, cl_int *errcode_ret)
{
    cl_mem image = clCreateFromGLTexture(context, flags, target, miplevel, texture, errcode_ret);
    return only(CL_MEM_OBJECT_IMAGE2D, image, errcode_ret);
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint miplevel, cl_GLuint texture, cl_int *errcode_ret)
{
    cl_mem image = clCreateFromGLTexture(context, flags, target, miplevel, texture, errcode_ret);
    return only(CL_MEM_OBJECT_IMAGE3D, image, errcode_ret);
}

static cl_int check_shared(cl_mem memory)
{
    if (!rt_is(memory, RT_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    return memory->gl.type ? CL_SUCCESS : CL_INVALID_GL_OBJECT;
}

cl_int clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type,
                         cl_GLuint *gl_object_name)
{
    cl_int error = check_shared(memobj);
    if (!error && gl_object_type)
        *gl_object_type = memobj->gl.type;
    if (!error && gl_object_name)
        *gl_object_name = memobj->gl.name;
    return error;
}

cl_int clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info param_name, size_t param_value_size,
                          void *param_value, size_t *param_value_size_ret)
{
    cl_int error = check_shared(memobj);
    if (error || !memobj->gl.target)
        return error ? error : CL_INVALID_GL_OBJECT;
    if (!param_value && !param_value_size_ret)
        return CL_INVALID_VALUE;
    const struct rt_answer table[] = {
        RT_VALUE(CL_GL_TEXTURE_TARGET, cl_GLenum, memobj->gl.target),
        RT_VALUE(CL_GL_MIPMAP_LEVEL, cl_GLint, memobj->gl.level),
    };
    return RT_ANSWER(table);
}

static cl_int transfer(cl_context context, const struct tg_job *job)
{
    return job->extent.rows ? rt_device_transfer(context->device, job) : CL_SUCCESS;
}

/* To the object, GL is a program that maps all of it. */
static cl_int hand_over(cl_mem memory, bool is_to_gl)
{
    /* A second acquire would undo OpenCL's writes, and a release without one GL's. */
    if (memory->is_acquired != is_to_gl)
        return CL_SUCCESS;
    struct rt_region all = {};
    memcpy(all.size, memory->gl.size, sizeof all.size);
    struct rt_mapping *mapping;
    cl_map_flags flags = is_to_gl ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION;
    cl_int error = rt_mapping_create(memory, &all, flags, &mapping);
    if (error)
        return CL_OUT_OF_HOST_MEMORY;
    cl_context context = memory->context;
    struct rt_gl_copy copy = { &memory->gl, mapping->view, rt_element_B(memory), is_to_gl };
    if (!(error = transfer(context, &mapping->fetch)) &&
        !(error = rt_gl_copy(context->gl, &copy)) &&
        !(error = transfer(context, &mapping->write_back)))
        memory->is_acquired = !is_to_gl;
    rt_mapping_drop(mapping);
    return error;
}

struct handover {
    bool is_to_gl;
    cl_uint count;
    cl_mem memories[];
};

static cl_int run(cl_device_id device, void *data)
{
    (void)device;
    const struct handover *handover = data;
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < handover->count && !error; i++)
        error = hand_over(handover->memories[i], handover->is_to_gl);
    return error;
}

static void dispose(void *data)
{
    struct handover *handover = data;
    for (cl_uint i = 0; i < handover->count; i++)
        rt_drop(handover->memories[i]);
    free(handover);
}

static cl_int enqueue(cl_command_queue queue, cl_command_type type, cl_uint count,
                      const cl_mem *memories, struct rt_order order)
{
    if (!rt_is(queue, RT_QUEUE))
        return CL_INVALID_COMMAND_QUEUE;
    if (!queue->context->gl)
        return CL_INVALID_CONTEXT;
    if (!count != !memories)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        cl_int error = rt_check_use(queue, memories[i], RT_USE_BUFFER | RT_USE_IMAGE);
        if (error || (error = check_shared(memories[i])))
            return error;
    }
    struct handover *handover = malloc(sizeof *handover + count * sizeof(cl_mem));
    if (!handover)
        return CL_OUT_OF_HOST_MEMORY;
    *handover = (struct handover){ type == CL_COMMAND_RELEASE_GL_OBJECTS, count };
    for (cl_uint i = 0; i < count; i++)
        handover->memories[i] = rt_hold(memories[i]);
    struct rt_command command = { type, .run = run, .dispose = dispose, .data = handover };
    return rt_enqueue(queue, &command, order);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                 const cl_mem *mem_objects, cl_uint num_events_in_wait_list,
                                 const cl_event *event_wait_list, cl_event *event)
{
    return enqueue(command_queue, CL_COMMAND_ACQUIRE_GL_OBJECTS, num_objects, mem_objects,
                   RT_ORDER(CL_FALSE));
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue command_queue, cl_uint num_objects,
                                 const cl_mem *mem_objects, cl_uint num_events_in_wait_list,
                                 const cl_event *event_wait_list, cl_event *event)
{
    return enqueue(command_queue, CL_COMMAND_RELEASE_GL_OBJECTS, num_objects, mem_objects,
                   RT_ORDER(CL_FALSE));
}
