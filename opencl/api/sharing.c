/*
 * Sharing with GL and EGL, which the driver lacks. Loaders export these calls whatever a platform
 * advertises, so each gives the answer for a context that was not made from a GL one.
 */
#include "api/api.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters,readability-inconsistent-declaration-parameter-name) */

#define NO_OBJECT(type, name, ...)                                  \
    type name(cl_context context, __VA_ARGS__, cl_int *errcode_ret) \
    {                                                               \
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);         \
    }
NO_OBJECT(cl_mem, clCreateFromGLBuffer, cl_mem_flags flags, cl_GLuint buffer)
NO_OBJECT(cl_mem, clCreateFromGLRenderbuffer, cl_mem_flags flags, cl_GLuint buffer)
NO_OBJECT(cl_mem, clCreateFromGLTexture, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
          cl_GLuint texture)
NO_OBJECT(cl_mem, clCreateFromEGLImageKHR, CLeglDisplayKHR display, CLeglImageKHR image,
          cl_mem_flags flags, const cl_egl_image_properties_khr *properties)
NO_OBJECT(cl_event, clCreateEventFromGLsyncKHR, cl_GLsync sync)
NO_OBJECT(cl_event, clCreateEventFromEGLSyncKHR, CLeglSyncKHR sync, CLeglDisplayKHR display)

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                 cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return CL_INVALID_CONTEXT;
}

cl_int clGetGLObjectInfo(cl_mem object, cl_gl_object_type *type, cl_GLuint *name)
{
    return CL_INVALID_GL_OBJECT;
}

cl_int clGetGLTextureInfo(cl_mem object, cl_gl_texture_info name, size_t size, void *value,
                          size_t *size_ret)
{
    return CL_INVALID_GL_OBJECT;
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info name,
                             size_t size, void *value, size_t *size_ret)
{
    return CL_INVALID_OPERATION;
}

/* NOLINTEND(misc-unused-parameters,readability-inconsistent-declaration-parameter-name) */
