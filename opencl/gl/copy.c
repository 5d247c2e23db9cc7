/*
 * Bytes travel through a buffer of ours, and pixels through a 2D texture of ours, a slice at a
 * time. GL copies bits between these and any object, whatever its format or its rights of access.
 */
#include <string.h>

#include "gl/calls.h"

static void copy_bytes(const struct rt_gl_copy *copy)
{
    const struct rt_gl_object *object = copy->object;
    const GLenum theirs = GL_COPY_READ_BUFFER, ours = GL_COPY_WRITE_BUFFER;
    GLintptr offset_B = (GLintptr)object->buffer_offset_B;
    GLsizeiptr size_B = (GLsizeiptr)(object->size[0] * copy->element_B);
    GLuint stage;
    GL(GenBuffers)(1, &stage);
    GL(BindBuffer)(ours, stage);
    GL(BindBuffer)(theirs, object->buffer);
    if (copy->is_to_gl) {
        GL(BufferData)(ours, size_B, copy->view.data, GL_STREAM_DRAW);
        GL(CopyBufferSubData)(ours, theirs, 0, offset_B, size_B);
    } else {
        GL(BufferData)(ours, size_B, nullptr, GL_STREAM_READ);
        GL(CopyBufferSubData)(theirs, ours, offset_B, 0, size_B);
        const void *bytes = GL(MapBufferRange)(ours, 0, size_B, GL_MAP_READ_BIT);
        if (bytes)
            memcpy(copy->view.data, bytes, (size_t)size_B);
        GL(UnmapBuffer)(ours);
    }
    GL(BindBuffer)(theirs, 0);
    GL(DeleteBuffers)(1, &stage);
}

struct stage {
    GLenum internal_format, format, type;
    GLsizei width_px, height_px;
    GLuint texture;
};

static struct stage open_stage(GLenum their_format, uint32_t element_B, size_t width_px,
                               size_t height_px)
{
    static const struct stage integers[] = {
        { GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE },
        { GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT },
        { GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT },
        { GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT },
        { GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT },
    };
    struct stage stage = integers[__builtin_ctz(element_B)];
    /* A format that states no size is compatible only with itself. */
    if (rt_gl_is_unsized(their_format))
        stage = (struct stage){ their_format, their_format, GL_UNSIGNED_BYTE };
    stage.width_px = (GLsizei)width_px;
    stage.height_px = (GLsizei)height_px;
    GL(GenTextures)(1, &stage.texture);
    GL(BindTexture)(GL_TEXTURE_2D, stage.texture);
    GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, (GLint)stage.internal_format, stage.width_px, stage.height_px,
                   0, stage.format, stage.type, nullptr);
    return stage;
}

static void copy_slice(const struct rt_gl_object *object, size_t slice, const struct stage *stage,
                       bool is_to_gl)
{
    struct end {
        GLuint name;
        GLenum target;
        GLint level, z;
    } ours = { stage->texture, GL_TEXTURE_2D },
      theirs = { object->name, object->target ? rt_gl_binding(object->target) : GL_RENDERBUFFER,
                 object->level, (GLint)slice };
    if (theirs.target == GL_TEXTURE_CUBE_MAP)
        theirs.z = (GLint)(object->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X);
    struct end from = is_to_gl ? ours : theirs, to = is_to_gl ? theirs : ours;
    GL(CopyImageSubData)(from.name, from.target, from.level, 0, 0, from.z, to.name, to.target,
                         to.level, 0, 0, to.z, stage->width_px, stage->height_px, 1);
}

static void copy_pixels(const struct rt_gl_copy *copy)
{
    const struct rt_gl_object *object = copy->object;
    struct stage stage =
        open_stage(object->internal_format, copy->element_B, object->size[0], object->size[1]);
    GLuint framebuffer;
    GL(GenFramebuffers)(1, &framebuffer);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(FramebufferTexture2D)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, stage.texture, 0);
    GL(PixelStorei)(copy->is_to_gl ? GL_UNPACK_ALIGNMENT : GL_PACK_ALIGNMENT, 1);
    GL(PixelStorei)(copy->is_to_gl ? GL_UNPACK_ROW_LENGTH : GL_PACK_ROW_LENGTH,
                    (GLint)(copy->view.row_pitch_B / copy->element_B));
    for (size_t slice = 0; slice < object->size[2]; slice++) {
        char *pixels = (char *)copy->view.data + slice * copy->view.slice_pitch_B;
        if (copy->is_to_gl)
            GL(TexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, stage.width_px, stage.height_px, stage.format,
                              stage.type, pixels);
        copy_slice(object, slice, &stage, copy->is_to_gl);
        if (!copy->is_to_gl)
            GL(ReadPixels)(0, 0, stage.width_px, stage.height_px, stage.format, stage.type, pixels);
    }
    GL(DeleteFramebuffers)(1, &framebuffer);
    GL(DeleteTextures)(1, &stage.texture);
}

static cl_int copy_all(void *data)
{
    const struct rt_gl_copy *copy = data;
    const struct rt_gl_object *then = copy->object;
    struct rt_gl_object now = *then;
    if (rt_gl_inspect(&now) || now.internal_format != then->internal_format ||
        memcmp(now.size, then->size, sizeof now.size) != 0 || now.buffer != then->buffer)
        return CL_INVALID_GL_OBJECT;
    if (then->buffer)
        copy_bytes(copy);
    else
        copy_pixels(copy);
    GL(Finish)();
    return rt_gl_has_failed() ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int rt_gl_copy(struct rt_gl *gl, const struct rt_gl_copy *copy)
{
    return rt_gl_run(gl, copy_all, (void *)copy);
}

/* GL has no query for a texture's completeness, but copies nothing from one that lacks it. */
static cl_int describe(void *data)
{
    struct rt_gl_object *object = data;
    cl_int error = rt_gl_inspect(object);
    if (error || object->buffer)
        return error;
    enum tg_format format = TG_FORMAT_NONE;
    tg_format_from_opencl(object->format.image_channel_order,
                          object->format.image_channel_data_type, &format);
    struct stage stage =
        open_stage(object->internal_format, tg_format_info(format)->element_B, 1, 1);
    copy_slice(object, 0, &stage, false);
    GL(DeleteTextures)(1, &stage.texture);
    return rt_gl_has_failed() ? CL_INVALID_GL_OBJECT : CL_SUCCESS;
}

cl_int rt_gl_describe(struct rt_gl *gl, struct rt_gl_object *object)
{
    return rt_gl_run(gl, describe, object);
}
