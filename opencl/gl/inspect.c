/* What a GL object is, in OpenCL's terms. Nothing stays bound, or GL could not free it. */
#include "gl/calls.h"
#include "util.h"

static const struct kind {
    GLenum binding;
    cl_gl_object_type type;
    cl_mem_object_type memory_type;
} kinds[] = {
    { GL_TEXTURE_1D, CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D },
    { GL_TEXTURE_1D_ARRAY, CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY },
    { GL_TEXTURE_BUFFER, CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER },
    { GL_TEXTURE_2D, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D },
    { GL_TEXTURE_RECTANGLE, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D },
    { GL_TEXTURE_CUBE_MAP, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D },
    { GL_TEXTURE_2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY },
    { GL_TEXTURE_3D, CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D },
};

static const cl_channel_order orders[] = { CL_R, CL_RG, CL_RGBA, CL_sRGBA };

static const struct {
    cl_channel_type type;
    GLenum internal_formats[TG_COUNT(orders)];
} formats[] = {
    { CL_UNORM_INT8, { GL_RED, GL_RG, GL_RGBA } },
    { CL_UNORM_INT8, { GL_R8, GL_RG8, GL_RGBA8, GL_SRGB8_ALPHA8 } },
    { CL_UNORM_INT16, { GL_R16, GL_RG16, GL_RGBA16 } },
    { CL_SNORM_INT8, { GL_R8_SNORM, GL_RG8_SNORM, GL_RGBA8_SNORM } },
    { CL_SNORM_INT16, { GL_R16_SNORM, GL_RG16_SNORM, GL_RGBA16_SNORM } },
    { CL_UNSIGNED_INT8, { GL_R8UI, GL_RG8UI, GL_RGBA8UI } },
    { CL_UNSIGNED_INT16, { GL_R16UI, GL_RG16UI, GL_RGBA16UI } },
    { CL_UNSIGNED_INT32, { GL_R32UI, GL_RG32UI, GL_RGBA32UI } },
    { CL_SIGNED_INT8, { GL_R8I, GL_RG8I, GL_RGBA8I } },
    { CL_SIGNED_INT16, { GL_R16I, GL_RG16I, GL_RGBA16I } },
    { CL_SIGNED_INT32, { GL_R32I, GL_RG32I, GL_RGBA32I } },
    { CL_HALF_FLOAT, { GL_R16F, GL_RG16F, GL_RGBA16F } },
    { CL_FLOAT, { GL_R32F, GL_RG32F, GL_RGBA32F } },
};

static cl_int find_format(struct rt_gl_object *object)
{
    if (rt_gl_is_unsized(object->internal_format) && object->red_bits != 8)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    for (size_t i = 0; i < TG_COUNT(formats); i++)
        for (size_t j = 0; j < TG_COUNT(orders); j++)
            if (formats[i].internal_formats[j] == object->internal_format) {
                object->format = (cl_image_format){ orders[j], formats[i].type };
                return CL_SUCCESS;
            }
    return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
}

GLenum rt_gl_binding(GLenum target)
{
    bool is_face =
        target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    return is_face ? GL_TEXTURE_CUBE_MAP : target;
}

static cl_int inspect_buffer(struct rt_gl_object *object)
{
    GLint64 size_B = 0;
    if (GL(IsBuffer)(object->name)) {
        GL(BindBuffer)(GL_COPY_READ_BUFFER, object->name);
        GL(GetBufferParameteri64v)(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size_B);
        GL(BindBuffer)(GL_COPY_READ_BUFFER, 0);
    }
    object->memory_type = CL_MEM_OBJECT_BUFFER;
    object->buffer = object->name;
    object->size[0] = object->buffer_B = (size_t)size_B;
    return CL_SUCCESS;
}

static GLuint of_renderbuffer(GLenum question)
{
    GLint answer = 0;
    GL(GetRenderbufferParameteriv)(GL_RENDERBUFFER, question, &answer);
    return (GLuint)answer;
}

static cl_int inspect_renderbuffer(struct rt_gl_object *object)
{
    if (!GL(IsRenderbuffer)(object->name))
        return CL_INVALID_GL_OBJECT;
    GL(BindRenderbuffer)(GL_RENDERBUFFER, object->name);
    object->memory_type = CL_MEM_OBJECT_IMAGE2D;
    object->internal_format = of_renderbuffer(GL_RENDERBUFFER_INTERNAL_FORMAT);
    object->red_bits = of_renderbuffer(GL_RENDERBUFFER_RED_SIZE);
    object->size[0] = of_renderbuffer(GL_RENDERBUFFER_WIDTH);
    object->size[1] = of_renderbuffer(GL_RENDERBUFFER_HEIGHT);
    bool is_multisampled = of_renderbuffer(GL_RENDERBUFFER_SAMPLES);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, 0);
    return is_multisampled ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static GLuint of_level(GLenum target, GLint level, GLenum question)
{
    GLint answer = 0;
    GL(GetTexLevelParameteriv)(target, level, question, &answer);
    return (GLuint)answer;
}

/* From the base level to the one of a single texel, or to the last that the texture allows. */
static bool has_level(const struct rt_gl_object *object)
{
    GLenum target = object->target;
    if (target == GL_TEXTURE_BUFFER || target == GL_TEXTURE_RECTANGLE)
        return object->level == 0;
    GLint base = 0, last = 0;
    GL(GetTexParameteriv)(rt_gl_binding(target), GL_TEXTURE_BASE_LEVEL, &base);
    GL(GetTexParameteriv)(rt_gl_binding(target), GL_TEXTURE_MAX_LEVEL, &last);
    GLuint sides = 1 | of_level(target, base, GL_TEXTURE_WIDTH);
    if (target != GL_TEXTURE_1D_ARRAY)
        sides |= of_level(target, base, GL_TEXTURE_HEIGHT);
    if (target == GL_TEXTURE_3D)
        sides |= of_level(target, base, GL_TEXTURE_DEPTH);
    return object->level >= base && object->level <= last &&
           object->level - base < 32 - __builtin_clz(sides);
}

static void inspect_level(struct rt_gl_object *object)
{
    GLenum target = object->target;
    GLint level = object->level;
    object->internal_format = of_level(target, level, GL_TEXTURE_INTERNAL_FORMAT);
    object->red_bits = of_level(target, level, GL_TEXTURE_RED_SIZE);
    object->size[0] = of_level(target, level, GL_TEXTURE_WIDTH);
    if (target == GL_TEXTURE_BUFFER) {
        object->buffer = of_level(target, level, GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
        object->buffer_offset_B = of_level(target, level, GL_TEXTURE_BUFFER_OFFSET);
        object->buffer_B = of_level(target, level, GL_TEXTURE_BUFFER_SIZE);
    } else if (target == GL_TEXTURE_1D_ARRAY) {
        object->size[2] = of_level(target, level, GL_TEXTURE_HEIGHT);
    } else {
        object->size[1] = of_level(target, level, GL_TEXTURE_HEIGHT);
        object->size[2] = of_level(target, level, GL_TEXTURE_DEPTH);
    }
}

static cl_int inspect_texture(struct rt_gl_object *object)
{
    GLenum binding = rt_gl_binding(object->target);
    const struct kind *kind = kinds;
    while (kind < kinds + TG_COUNT(kinds) && kind->binding != binding)
        kind++;
    if (kind == kinds + TG_COUNT(kinds) || object->target == GL_TEXTURE_CUBE_MAP)
        return CL_INVALID_VALUE;
    object->type = kind->type;
    object->memory_type = kind->memory_type;
    if (!GL(IsTexture)(object->name))
        return CL_INVALID_GL_OBJECT;
    GL(BindTexture)(binding, object->name);
    if (rt_gl_has_failed())
        return CL_INVALID_GL_OBJECT;
    bool is_level = has_level(object);
    if (is_level)
        inspect_level(object);
    GL(BindTexture)(binding, 0);
    return is_level ? CL_SUCCESS : CL_INVALID_MIP_LEVEL;
}

cl_int rt_gl_inspect(struct rt_gl_object *object)
{
    object->size[1] = object->size[2] = 1;
    cl_int error = object->type == CL_GL_OBJECT_BUFFER         ? inspect_buffer(object)
                   : object->type == CL_GL_OBJECT_RENDERBUFFER ? inspect_renderbuffer(object)
                                                               : inspect_texture(object);
    bool has_failed = rt_gl_has_failed();
    if (error)
        return error;
    if (has_failed || !object->size[0] || !object->size[1] || !object->size[2])
        return CL_INVALID_GL_OBJECT;
    return object->type == CL_GL_OBJECT_BUFFER ? CL_SUCCESS : find_format(object);
}
