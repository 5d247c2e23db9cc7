/*
 * The objects of an application's OpenGL or OpenGL ES context, reached through EGL. Any thread may
 * call, and none has its GL state touched. Errors are OpenCL's.
 */
#pragma once

#include <CL/cl_gl.h>
#include <tegula/job.h>

/* A context in the application's share group. */
struct rt_gl;

/* The first call loads EGL. */
cl_int rt_gl_open(void *egl_display, void *egl_context, struct rt_gl **gl);
void rt_gl_close(struct rt_gl *gl); /* or NULL */

struct rt_gl_object {
    cl_gl_object_type type; /* 0 for none */
    cl_GLenum target;       /* as the application gave it, or 0 if it is no texture */
    cl_GLuint name;
    cl_GLint level;

    /* The rest is what GL says of it. */
    cl_mem_object_type memory_type;
    cl_GLenum internal_format;
    cl_uint red_bits;
    cl_image_format format;
    size_t size[3];   /* bytes or pixels across, rows, and layers or depth */
    cl_GLuint buffer; /* that holds the bytes, if one does */
    size_t buffer_offset_B, buffer_B;
};

/* Needs the name, and a texture's target and level or another object's type. */
cl_int rt_gl_describe(struct rt_gl *gl, struct rt_gl_object *object);

/* All of an object, to or from the host's memory. */
struct rt_gl_copy {
    const struct rt_gl_object *object;
    struct tg_linear view;
    uint32_t element_B;
    bool is_to_gl;
};

/* Fails if the object is no longer as described. GL has finished when it returns. */
cl_int rt_gl_copy(struct rt_gl *gl, const struct rt_gl_copy *copy);
