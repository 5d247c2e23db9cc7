/* What the files of this directory share: GL's functions, and the thread that may call them. */
#pragma once

#define GL_GLEXT_PROTOTYPES /* for their types: nothing links to GL */
#include <GL/glcorearb.h>

#include "gl/gl.h"

/* Each is in OpenGL 4.3 and in OpenGL ES 3.2. */
// clang-format off
#define RT_GL_CALLS(X) \
    X(BindBuffer) X(BindFramebuffer) X(BindRenderbuffer) X(BindTexture) X(BufferData) \
    X(CopyBufferSubData) X(CopyImageSubData) X(DeleteBuffers) X(DeleteFramebuffers) \
    X(DeleteTextures) X(Finish) X(FramebufferTexture2D) X(GenBuffers) X(GenFramebuffers) \
    X(GenTextures) X(GetBufferParameteri64v) X(GetError) X(GetRenderbufferParameteriv) \
    X(GetTexLevelParameteriv) X(GetTexParameteriv) X(IsBuffer) X(IsRenderbuffer) X(IsTexture) \
    X(MapBufferRange) X(PixelStorei) X(ReadPixels) X(TexImage2D) X(TexParameteri) \
    X(TexSubImage2D) X(UnmapBuffer)
// clang-format on

#define RT_GL_POINTER(name) typeof(gl##name) *(name);
extern struct rt_gl_calls {
    RT_GL_CALLS(RT_GL_POINTER)
} rt_gl_calls;
#define GL(name) rt_gl_calls.name

/* Runs a task with the context current, and waits for it. */
cl_int rt_gl_run(struct rt_gl *gl, cl_int (*task)(void *data), void *data);

/* GL chooses the bits of these formats. */
static inline bool rt_gl_is_unsized(GLenum format)
{
    return format == GL_RED || format == GL_RG || format == GL_RGBA;
}

/* The rest is for tasks. */

/* Whether a call has failed since this was last asked. */
bool rt_gl_has_failed(void);

/* The target that binds a texture, which for a face is its cube's. */
GLenum rt_gl_binding(GLenum target);

/* Fills in what GL says of an object. */
cl_int rt_gl_inspect(struct rt_gl_object *object);
