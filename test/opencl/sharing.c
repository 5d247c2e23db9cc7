/* cl_khr_gl_sharing, with Mesa's software renderer and no display. */
#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdlib.h>
#include <string.h>

#include "opencl/pictures.h"

enum {
    SIDE_PX = 37,
    SLICES = 3,
    MOST_B = 16 * SIDE_PX * SIDE_PX * SLICES,
};

static EGLDisplay display;
static EGLContext gl;

static cl_context share_with(cl_context_properties kind, EGLContext context, cl_int *error)
{
    const cl_context_properties properties[] = { kind, (cl_context_properties)display,
                                                 CL_GL_CONTEXT_KHR, (cl_context_properties)context,
                                                 0 };
    return clCreateContext(properties, 1, &rig.device, nullptr, nullptr, error);
}

/* Opens the rig with a context that shares, in one of four ways. */
static void open_both(int way)
{
    bool is_es = way % 2, is_robust = way / 2;
    setenv("LIBGL_ALWAYS_SOFTWARE", "true", 1);
    setenv("LP_NUM_THREADS", "0", 1); /* ThreadSanitizer cannot see how its threads take turns */
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    ck_assert(eglInitialize(display, nullptr, nullptr));
    ck_assert(eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    EGLint strategy = is_es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                            : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR;
    const EGLint attributes[] = { EGL_CONTEXT_MAJOR_VERSION, 3, is_robust ? strategy : EGL_NONE,
                                  EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE };
    gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, attributes);
    ck_assert(gl && eglMakeCurrent(display, nullptr, nullptr, gl));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);

    rig_open(rig_tilings[way % rig_tiling_count()]);
    ASSERT_CL(clReleaseContext(rig.context));
    cl_int error;
    rig.context = share_with(CL_EGL_DISPLAY_KHR, gl, &error);
    ASSERT_CL(error);
    rig.queue = rig_queue(0);
}

static void close_gl(void)
{
    ck_assert_ptr_eq(eglGetCurrentContext(), gl);
    ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
    ck_assert(eglMakeCurrent(display, nullptr, nullptr, nullptr) && eglDestroyContext(display, gl));
#ifndef __SANITIZE_ADDRESS__ /* it unloads Mesa, whose globals then look like leaks */
    ck_assert(eglTerminate(display));
#endif
}

static void close_both(void)
{
    rig_close();
    close_gl();
}

static void *noise(uint64_t seed)
{
    void *bytes = rig_alloc(MOST_B);
    test_scramble(&seed, bytes, MOST_B);
    return bytes;
}

static GLuint new_texture(GLenum binding)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(binding, texture);
    if (binding != GL_TEXTURE_BUFFER) {
        glTexParameteri(binding, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(binding, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return texture;
}

static GLuint new_picture(GLint internal_format, GLenum format, GLenum type, const void *pixels)
{
    GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, internal_format, SIDE_PX, SIDE_PX, 0, format, type, pixels);
    return texture;
}

static GLuint new_renderbuffer(GLsizei samples)
{
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_RGBA8, SIDE_PX, SIDE_PX);
    return renderbuffer;
}

static cl_mem from_texture(GLenum target, GLint level, GLuint texture)
{
    cl_int error;
    cl_mem image =
        clCreateFromGLTexture(rig.context, CL_MEM_READ_ONLY, target, level, texture, &error);
    ASSERT_CL(error);
    return image;
}

/* Checks what OpenCL sees of an object, and leaves other bytes in it. Releases the handle. */
static void exchange(cl_mem memory, const size_t *region, const void *before, const void *after)
{
    size_t size_B;
    ASSERT_CL(clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size_B, &size_B, nullptr));
    void *seen = rig_alloc(size_B);
    glFinish();
    ASSERT_CL(clEnqueueAcquireGLObjects(rig.queue, 1, &memory, 0, nullptr, nullptr));
    if (region) {
        read_pixels(memory, AT(0), region, seen);
        write_pixels(memory, AT(0), region, after);
    } else {
        rig_read(memory, seen, size_B);
        ASSERT_CL(clEnqueueWriteBuffer(rig.queue, memory, CL_FALSE, 0, size_B, after, 0, nullptr,
                                       nullptr));
    }
    test_same_bytes(seen, before, size_B, "acquired");
    ASSERT_CL(clEnqueueReleaseGLObjects(rig.queue, 1, &memory, 0, nullptr, nullptr));
    ASSERT_CL(clReleaseMemObject(memory));
    ASSERT_CL(clFinish(rig.queue));
}

static void assert_texture(GLenum target, GLint level, GLenum format, GLenum type, const void *want,
                           size_t size_B)
{
    void *got = rig_alloc(MOST_B);
    glGetTexImage(target, level, format, type, got);
    test_same_bytes(got, want, size_B, "released");
}

static void attach(GLuint texture, GLuint renderbuffer)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (texture)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    else
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  renderbuffer);
}

static void assert_attached(const void *want)
{
    uint32_t got[SIDE_PX][SIDE_PX];
    glReadPixels(0, 0, SIDE_PX, SIDE_PX, GL_RGBA, GL_UNSIGNED_BYTE, got);
    test_same_bytes(got, want, sizeof got, "released");
}

START_TEST(events_chain_a_write_a_copy_a_map_and_gl_across_queues)
{
    open_both(_i);
    cl_command_queue other = rig_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const cl_image_format unorm = { CL_RGBA, CL_UNORM_INT8 };
    const size_t *all = AT(SIDE_PX, SIDE_PX, 1);
    uint32_t *pixels = noise(1), *canvas = noise(2);
    cl_mem from = rig_image(0, unorm, picture(SIDE_PX, SIDE_PX, 0), nullptr);
    cl_mem to = rig_image(0, unorm, picture(SIDE_PX, SIDE_PX, 0), nullptr);
    GLuint texture = new_picture(GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, canvas);
    glFinish();
    cl_mem shared = from_texture(GL_TEXTURE_2D, 0, texture);

    cl_event gate = rig_user_event(), *step[6];
    for (size_t i = 0; i < COUNT(step); i++)
        step[i] = rig_event();
    ASSERT_CL(clEnqueueWriteImage(rig.queue, from, CL_FALSE, AT(0), all, 0, 0, pixels, 1, &gate,
                                  step[0]));
    ASSERT_CL(clEnqueueCopyImage(other, from, to, AT(0), AT(0), all, 1, step[0], step[1]));
    ASSERT_CL(clEnqueueBarrierWithWaitList(rig.queue, 1, step[1], nullptr));
    struct mapped map = { .slice_pitch_B = 1 };
    cl_int error;
    clEnqueueMapImage(rig.queue, to, CL_FALSE, CL_MAP_READ, AT(10, 10), AT(5, 5, 1), nullptr,
                      nullptr, 0, nullptr, nullptr, &error);
    ck_assert_int_eq(error, CL_INVALID_VALUE);
    map.data = clEnqueueMapImage(rig.queue, to, CL_FALSE, CL_MAP_READ, AT(10, 10), AT(5, 5, 1),
                                 &map.row_pitch_B, &map.slice_pitch_B, 0, nullptr, step[2], &error);
    ASSERT_CL(error);
    ASSERT_CL(clEnqueueAcquireGLObjects(other, 1, &shared, 1, step[2], step[3]));
    ASSERT_CL(clEnqueueCopyImage(other, to, shared, AT(0), AT(0), AT(SIDE_PX, 5, 1), 1, step[3],
                                 step[4]));
    ASSERT_CL(clEnqueueReleaseGLObjects(other, 1, &shared, 1, step[4], step[5]));
    ASSERT_CL(clReleaseMemObject(shared));
    ck_assert_int_eq(rig_status(*step[3]), CL_SUBMITTED);

    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clWaitForEvents(1, step[5]));
    ck_assert_uint_eq(map.slice_pitch_B, 0);
    for (size_t y = 0; y < 5; y++)
        ck_assert_mem_eq(map.data + y * map.row_pitch_B, &pixels[(10 + y) * SIDE_PX + 10], 20);
    unmap_pixels(to, map);
    cl_command_type type;
    ASSERT_CL(clGetEventInfo(*step[5], CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr));
    ck_assert_uint_eq(type, CL_COMMAND_RELEASE_GL_OBJECTS);
    attach(texture, 0);
    assert_attached(memcpy(canvas, pixels, sizeof(uint32_t[5][SIDE_PX])));
    close_both();
}
END_TEST

START_TEST(a_kernel_changes_what_gl_drew)
{
    const char *source = "kernel void invert(read_only image2d_t from, write_only image2d_t to) {"
                         "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                         "    write_imagef(to, at, 1 - read_imagef(from, at));"
                         "}";
    open_both(_i);
    GLuint renderbuffer = new_renderbuffer(0);
    attach(0, renderbuffer);
    glClearColor(1, 0.2F, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glFinish();
    cl_mem image =
        clCreateFromGLRenderbuffer(rig.context, CL_MEM_READ_WRITE, renderbuffer, nullptr);
    /* Neither the first release nor the second acquire may move anything. */
    ASSERT_CL(clEnqueueReleaseGLObjects(rig.queue, 1, &image, 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueAcquireGLObjects(rig.queue, 1, &image, 0, nullptr, nullptr));
    const size_t *all = AT(SIDE_PX, SIDE_PX, 1);
    cl_mem copy = rig_image(0, (cl_image_format){ CL_RGBA, CL_UNORM_INT8 },
                            picture(SIDE_PX, SIDE_PX, 0), nullptr);
    ASSERT_CL(clEnqueueCopyImage(rig.queue, image, copy, AT(0), AT(0), all, 0, nullptr, nullptr));
    rig_run(rig_kernel(rig_program(source, nullptr), "invert"), (cl_mem[]){ copy, image }, 2, all);
    ASSERT_CL(clEnqueueAcquireGLObjects(rig.queue, 1, &image, 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueReleaseGLObjects(rig.queue, 1, &image, 0, nullptr, nullptr));
    ASSERT_CL(clFinish(rig.queue));
    ASSERT_CL(clReleaseMemObject(image));
    uint32_t want[SIDE_PX * SIDE_PX];
    for (size_t i = 0; i < COUNT(want); i++)
        want[i] = 0x00ffcc00;
    assert_attached(want);
    close_both();
}
END_TEST

START_TEST(every_format_keeps_its_bits)
{
    static const struct {
        cl_channel_type ours;
        uint32_t channel_B;
        GLenum type;
        bool is_integer;
        GLint theirs[3];
    } rows[] = {
        { CL_UNORM_INT8, 1, GL_UNSIGNED_BYTE, false, { GL_RED, GL_RG, GL_RGBA } },
        { CL_UNORM_INT8, 1, GL_UNSIGNED_BYTE, false, { GL_R8, GL_RG8, GL_RGBA8 } },
        { CL_UNORM_INT8, 1, GL_UNSIGNED_BYTE, false, { GL_R8, GL_RG8, GL_SRGB8_ALPHA8 } },
        { CL_UNORM_INT16, 2, GL_UNSIGNED_SHORT, false, { GL_R16, GL_RG16, GL_RGBA16 } },
        { CL_SNORM_INT8, 1, GL_BYTE, false, { GL_R8_SNORM, GL_RG8_SNORM, GL_RGBA8_SNORM } },
        { CL_SNORM_INT16, 2, GL_SHORT, false, { GL_R16_SNORM, GL_RG16_SNORM, GL_RGBA16_SNORM } },
        { CL_UNSIGNED_INT8, 1, GL_UNSIGNED_BYTE, true, { GL_R8UI, GL_RG8UI, GL_RGBA8UI } },
        { CL_UNSIGNED_INT16, 2, GL_UNSIGNED_SHORT, true, { GL_R16UI, GL_RG16UI, GL_RGBA16UI } },
        { CL_UNSIGNED_INT32, 4, GL_UNSIGNED_INT, true, { GL_R32UI, GL_RG32UI, GL_RGBA32UI } },
        { CL_SIGNED_INT8, 1, GL_BYTE, true, { GL_R8I, GL_RG8I, GL_RGBA8I } },
        { CL_SIGNED_INT16, 2, GL_SHORT, true, { GL_R16I, GL_RG16I, GL_RGBA16I } },
        { CL_SIGNED_INT32, 4, GL_INT, true, { GL_R32I, GL_RG32I, GL_RGBA32I } },
        { CL_HALF_FLOAT, 2, GL_HALF_FLOAT, false, { GL_R16F, GL_RG16F, GL_RGBA16F } },
        { CL_FLOAT, 4, GL_FLOAT, false, { GL_R32F, GL_RG32F, GL_RGBA32F } },
    };
    static const GLenum layouts[2][3] = { { GL_RED, GL_RG, GL_RGBA },
                                          { GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER } };
    static const cl_channel_order orders[] = { CL_R, CL_RG, CL_RGBA };
    open_both(_i);
    const void *before = noise(1), *after = noise(2);
    for (size_t i = 0; i < COUNT(rows); i++)
        for (size_t j = 0; j < COUNT(orders); j++) {
            GLenum layout = layouts[rows[i].is_integer][j], type = rows[i].type;
            GLint theirs = rows[i].theirs[j];
            cl_mem image =
                from_texture(GL_TEXTURE_2D, 0, new_picture(theirs, layout, type, before));
            cl_image_format format;
            ASSERT_CL(clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, nullptr));
            ck_assert_uint_eq(format.image_channel_data_type, rows[i].ours);
            ck_assert_uint_eq(format.image_channel_order,
                              theirs == GL_SRGB8_ALPHA8 ? CL_sRGBA : orders[j]);
            exchange(image, AT(SIDE_PX, SIDE_PX, 1), before, after);
            if (_i % 2 == 0) /* ES cannot read most of them back */
                assert_texture(GL_TEXTURE_2D, 0, layout, type, after,
                               SIDE_PX * SIDE_PX * rows[i].channel_B << j);
        }
    close_both();
}
END_TEST

/* Mesa stores these as they come, with blue first. */
START_TEST(a_bgra_upload_is_seen_as_rgba)
{
    open_both(0);
    const uint8_t *after = noise(2);
    uint8_t *rgba = rig_alloc(MOST_B);
    GLuint texture = new_picture(_i ? GL_RGBA8 : GL_RGBA, GL_BGRA, GL_UNSIGNED_BYTE, noise(1));
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    exchange(from_texture(GL_TEXTURE_2D, 0, texture), AT(SIDE_PX, SIDE_PX, 1), rgba, after);
    attach(texture, 0);
    assert_attached(after);
    close_both();
}
END_TEST

START_TEST(every_target_and_level_is_shared)
{
    const GLenum face = GL_TEXTURE_CUBE_MAP_NEGATIVE_Y;
    const struct {
        GLenum target;
        GLint level, axes;
        GLsizei size[3];
        cl_gl_object_type type;
    } rows[] = {
        { GL_TEXTURE_1D, 1, 1, { SIDE_PX, 1, 1 }, CL_GL_OBJECT_TEXTURE1D },
        { GL_TEXTURE_1D_ARRAY, 1, 2, { SIDE_PX, SLICES, 1 }, CL_GL_OBJECT_TEXTURE1D_ARRAY },
        { GL_TEXTURE_2D, 2, 2, { SIDE_PX, 5, 1 }, CL_GL_OBJECT_TEXTURE2D },
        { GL_TEXTURE_RECTANGLE, 0, 2, { SIDE_PX, 5, 1 }, CL_GL_OBJECT_TEXTURE2D },
        { face, 1, 2, { SIDE_PX, SIDE_PX, 1 }, CL_GL_OBJECT_TEXTURE2D },
        { GL_TEXTURE_2D_ARRAY, 1, 3, { SIDE_PX, 5, SLICES }, CL_GL_OBJECT_TEXTURE2D_ARRAY },
        { GL_TEXTURE_3D, 1, 3, { SIDE_PX, 5, SLICES }, CL_GL_OBJECT_TEXTURE3D },
    };
    open_both(2 * _i);
    const void *before = noise(1), *after = noise(2);
    for (size_t i = 0; i < COUNT(rows); i++) {
        GLenum target = rows[i].target, binding = target == face ? GL_TEXTURE_CUBE_MAP : target;
        GLint level = rows[i].level;
        GLsizei x = rows[i].size[0], y = rows[i].size[1], z = rows[i].size[2];
        GLsizei rows_0 = target == GL_TEXTURE_1D_ARRAY ? y : y << level;
        GLsizei slices_0 = target == GL_TEXTURE_3D ? z << level : z;
        GLuint texture = new_texture(binding), name;
        if (rows[i].axes == 1) {
            glTexStorage1D(binding, level + 1, GL_RGBA8, x << level);
            glTexSubImage1D(target, level, 0, x, GL_RGBA, GL_UNSIGNED_BYTE, before);
        } else if (rows[i].axes == 2) {
            glTexStorage2D(binding, level + 1, GL_RGBA8, x << level, rows_0);
            glTexSubImage2D(target, level, 0, 0, x, y, GL_RGBA, GL_UNSIGNED_BYTE, before);
        } else {
            glTexStorage3D(binding, level + 1, GL_RGBA8, x << level, rows_0, slices_0);
            glTexSubImage3D(target, level, 0, 0, 0, x, y, z, GL_RGBA, GL_UNSIGNED_BYTE, before);
        }
        cl_mem image = from_texture(target, level, texture);
        cl_uint type, told[2];
        ASSERT_CL(clGetGLObjectInfo(image, &type, &name));
        ASSERT_CL(clGetGLTextureInfo(image, CL_GL_TEXTURE_TARGET, 4, &told[0], nullptr));
        ASSERT_CL(clGetGLTextureInfo(image, CL_GL_MIPMAP_LEVEL, 4, &told[1], nullptr));
        ck_assert(type == rows[i].type && name == texture);
        ck_assert(told[0] == target && told[1] == (cl_uint)level);
        exchange(image, AT(x, y, z), before, after);
        assert_texture(target, level, GL_RGBA, GL_UNSIGNED_BYTE, after, (size_t)4 * x * y * z);
    }
    close_both();
}
END_TEST

START_TEST(a_buffer_and_a_texture_in_it_are_shared)
{
    open_both(_i);
    uint8_t *first = noise(1), *second = noise(2), *third = noise(3);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 1001, first, GL_STATIC_DRAW);
    exchange(clCreateFromGLBuffer(rig.context, 0, buffer, nullptr), nullptr, first, second);

    GLuint texture = new_texture(GL_TEXTURE_BUFFER);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_RGBA8, buffer, 256, 400);
    exchange(from_texture(GL_TEXTURE_BUFFER, 0, texture), AT(100, 1, 1), second + 256, third);
    memcpy(second + 256, third, 400);
    test_same_bytes(glMapBufferRange(GL_ARRAY_BUFFER, 0, 1001, GL_MAP_READ_BIT), second, 1001,
                    "released");
    close_both();
}
END_TEST

START_TEST(the_display_may_go_before_the_context)
{
    open_both(_i);
    close_gl();
    rig_close();
}
END_TEST

START_TEST(bad_contexts_are_refused)
{
    open_both(0);
    cl_int error;
    ck_assert_ptr_null(share_with(CL_GLX_DISPLAY_KHR, gl, &error));
    ck_assert_int_eq(error, CL_INVALID_OPERATION);
    ck_assert_ptr_null(share_with(CL_EGL_DISPLAY_KHR, EGL_NO_CONTEXT, &error));
    ck_assert_int_eq(error, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);

    cl_context_properties properties[7] = { CL_CONTEXT_PLATFORM,
                                            (cl_context_properties)rig.platform };
    clGetGLContextInfoKHR_fn ask =
        clGetExtensionFunctionAddressForPlatform(rig.platform, "clGetGLContextInfoKHR");
    cl_device_id device;
    ck_assert_int_eq(ask(properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, 0, nullptr, nullptr),
                     CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    ASSERT_CL(clGetContextInfo(rig.context, CL_CONTEXT_PROPERTIES, 5 * sizeof properties[0],
                               properties + 2, nullptr));
    ASSERT_CL(ask(properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id), &device,
                  nullptr));
    ck_assert_ptr_eq(device, rig.device);
    close_both();
}
END_TEST

START_TEST(bad_objects_are_refused)
{
    open_both(_i);
    GLuint incomplete = new_picture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    GLuint rgb = new_picture(GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
    GLuint narrow = new_picture(GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, nullptr);
    GLuint good = new_picture(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    const struct {
        cl_mem_flags flags;
        GLenum target;
        GLint level;
        GLuint texture;
        cl_int error;
    } rows[] = {
        { CL_MEM_ALLOC_HOST_PTR, GL_TEXTURE_2D, 0, good, CL_INVALID_VALUE },
        { 0, GL_TEXTURE_CUBE_MAP, 0, good, CL_INVALID_VALUE },
        { 0, GL_TEXTURE_3D, 0, good, CL_INVALID_GL_OBJECT },
        { 0, GL_TEXTURE_2D, 0, 0, CL_INVALID_GL_OBJECT },
        { 0, GL_TEXTURE_2D, 0, 999, CL_INVALID_GL_OBJECT },
        { 0, GL_TEXTURE_2D, 5, good, CL_INVALID_GL_OBJECT },
        { 0, GL_TEXTURE_2D, 6, good, CL_INVALID_MIP_LEVEL },
        { 0, GL_TEXTURE_2D, -1, good, CL_INVALID_MIP_LEVEL },
        { 0, GL_TEXTURE_2D, 0, rgb, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR },
        { 0, GL_TEXTURE_2D, 0, narrow, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR },
        { 0, GL_TEXTURE_2D, 0, incomplete, CL_INVALID_GL_OBJECT },
    };
    cl_int error;
    for (size_t i = 0; i < COUNT(rows); i++) {
        clCreateFromGLTexture(rig.context, rows[i].flags, rows[i].target, rows[i].level,
                              rows[i].texture, &error);
        ck_assert_msg(error == rows[i].error, "row %zu gave %d", i, error);
    }
    clCreateFromGLBuffer(rig.context, 0, 999, &error);
    ck_assert_int_eq(error, CL_INVALID_GL_OBJECT);
    clCreateFromGLRenderbuffer(rig.context, 0, new_renderbuffer(4), &error);
    ck_assert_int_eq(error, CL_INVALID_OPERATION);
    cl_mem plain = rig_buffer(4, nullptr);
    ck_assert_int_eq(clEnqueueAcquireGLObjects(rig.queue, 1, &plain, 0, nullptr, nullptr),
                     CL_INVALID_GL_OBJECT);

    /* A texture that has grown would overrun its copy. */
    cl_mem image = from_texture(GL_TEXTURE_2D, 0, good);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 99, 99, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    ASSERT_CL(clEnqueueAcquireGLObjects(rig.queue, 1, &image, 0, nullptr, nullptr));
    ck_assert_int_eq(clFinish(rig.queue), CL_INVALID_GL_OBJECT);
    ASSERT_CL(clReleaseMemObject(image));
    close_both();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver sharing");
    TCase *tcase = test_case(suite, "sharing");
    tcase_add_loop_test(tcase, events_chain_a_write_a_copy_a_map_and_gl_across_queues, 0, 4);
    tcase_add_loop_test(tcase, a_kernel_changes_what_gl_drew, 0, 2);
    tcase_add_loop_test(tcase, every_format_keeps_its_bits, 0, 3);
    tcase_add_loop_test(tcase, a_bgra_upload_is_seen_as_rgba, 0, 2);
    tcase_add_loop_test(tcase, every_target_and_level_is_shared, 0, 2);
    tcase_add_loop_test(tcase, a_buffer_and_a_texture_in_it_are_shared, 0, 2);
    tcase_add_loop_test(tcase, the_display_may_go_before_the_context, 0, 2);
    tcase_add_test(tcase, bad_contexts_are_refused);
    tcase_add_loop_test(tcase, bad_objects_are_refused, 0, 2);
    return suite;
}
