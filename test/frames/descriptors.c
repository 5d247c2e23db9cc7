/* The descriptors of KMS, VA-API and ffmpeg, from their own headers, as docs/frames.md maps them.
 */
#include "common.h"

#if defined HAVE_LIBDRM && defined HAVE_LIBVA && defined HAVE_LIBAVUTIL
#include <drm_fourcc.h>
#include <libavutil/hwcontext_drm.h>
#include <va/va.h>
#include <va/va_drmcommon.h>
#include <xf86drmMode.h>

/* fds[i] is what drmPrimeHandleToFD gives for handles[i]. */
static struct tg_dmabuf_desc from_kms(const drmModeFB2 *fb, const int *fds)
{
    struct tg_dmabuf_desc desc = { .frame = {
                                       .fourcc = fb->pixel_format,
                                       .modifier = fb->flags & DRM_MODE_FB_MODIFIERS
                                                       ? fb->modifier
                                                       : TG_MODIFIER_INVALID,
                                       .width_px = fb->width,
                                       .height_px = fb->height,
                                   } };
    for (uint32_t i = 0; i < TG_MAX_PLANES && fb->handles[i]; i++) {
        desc.fds[i] = fds[i];
        desc.frame.planes[i] = (struct tg_drm_plane){ i, fb->offsets[i], fb->pitches[i] };
        desc.fd_count = desc.frame.plane_count = i + 1;
    }
    return desc;
}

/* Counts every plane and keeps those that fit, so that too many are refused. */
static void add_plane(struct tg_drm_desc *frame, struct tg_drm_plane plane)
{
    if (frame->plane_count < TG_MAX_PLANES)
        frame->planes[frame->plane_count] = plane;
    frame->plane_count++;
}

static struct tg_dmabuf_desc from_va(const VADRMPRIMESurfaceDescriptor *va)
{
    struct tg_dmabuf_desc desc = { .fd_count = va->num_objects,
                                   .frame = {
                                       .fourcc = va->num_layers == 1 ? va->layers[0].drm_format
                                                                     : va->fourcc,
                                       .modifier = va->objects[0].drm_format_modifier,
                                       .width_px = va->width,
                                       .height_px = va->height,
                                   } };
    for (uint32_t i = 0; i < 4; i++) {
        desc.fds[i] = va->objects[i].fd;
        for (uint32_t l = 0; l < 4 && l < va->num_layers; l++)
            if (i < va->layers[l].num_planes)
                add_plane(&desc.frame,
                          (struct tg_drm_plane){ va->layers[l].object_index[i],
                                                 va->layers[l].offset[i], va->layers[l].pitch[i] });
    }
    return desc;
}

static struct tg_dmabuf_desc from_av(const AVDRMFrameDescriptor *av, int width, int height)
{
    struct tg_dmabuf_desc desc = { .fd_count = av->nb_objects,
                                   .frame = {
                                       .modifier = av->objects[0].format_modifier,
                                       .width_px = width,
                                       .height_px = height,
                                   } };
    uint32_t layers[4];
    for (int i = 0; i < 4; i++) {
        desc.fds[i] = av->objects[i].fd;
        layers[i] = av->layers[i].format;
        for (int l = 0; l < 4 && l < av->nb_layers; l++) {
            AVDRMPlaneDescriptor plane = av->layers[l].planes[i];
            if (i < av->layers[l].nb_planes)
                add_plane(&desc.frame,
                          (struct tg_drm_plane){ plane.object_index, plane.offset, plane.pitch });
        }
    }
    tg_fourcc_from_layers(layers, av->nb_layers, &desc.frame.fourcc); /* or the import refuses 0 */
    return desc;
}

enum {
    WIDTH = 201,
    HEIGHT = 45,
    PITCH = 1024,
    CHROMA = PITCH * 64,
    BUFFER_B = 3 * CHROMA,
};

static uint8_t *bytes;
static int fd;

static void make_buffer(void)
{
    bytes = random_bytes(1, BUFFER_B);
    fd = file_of(bytes, BUFFER_B);
}

/* The planes are CHROMA bytes apart. */
static void assert_reads_as(struct tg_dmabuf_desc desc, uint32_t fourcc, enum tg_tiling tiling)
{
    struct tg_frame_desc request = { fourcc, .tiling = tiling, .width_px = WIDTH,
                                     .height_px = HEIGHT };
    for (uint32_t i = 0, count = laid_out(request).plane_count; i < count; i++) {
        request.row_pitch_B[i] = PITCH;
        request.offset_B[request.offset_count++] = i * CHROMA;
    }
    struct tg_frame frame = laid_out(request);
    size_t size_B;
    const uint8_t *want = packed_planes(&frame, &bytes, &size_B);

    struct tg_linear to = { { test_guarded_alloc(size_B, true) }, size_B };
    struct tg_dmabuf *dmabuf;
    assert_ok(tg_dmabuf_import(&desc, &dmabuf));
    assert_ok(tg_dmabuf_read(nullptr, dmabuf, nullptr, &to, 1));
    tg_dmabuf_destroy(dmabuf);
    test_same_bytes(to.data, want, size_B, "planes");
}

static void assert_refused(struct tg_dmabuf_desc desc, enum tg_status status)
{
    struct tg_dmabuf *dmabuf;
    ck_assert_int_eq(tg_dmabuf_import(&desc, &dmabuf), status);
}

START_TEST(a_framebuffer_with_modifiers)
{
    drmModeFB2 fb = { 1,
                      WIDTH,
                      HEIGHT,
                      DRM_FORMAT_NV12,
                      I915_FORMAT_MOD_4_TILED,
                      DRM_MODE_FB_MODIFIERS,
                      { 7, 7 },
                      { PITCH, PITCH },
                      { 0, CHROMA } };
    assert_reads_as(from_kms(&fb, (int[]){ fd, dup(fd) }), NV12, TG_TILING_4);
}
END_TEST

START_TEST(a_framebuffer_without_modifiers_is_not_taken_for_linear)
{
    drmModeFB2 fb = { 1, WIDTH, HEIGHT, DRM_FORMAT_XRGB8888, .handles = { 7 }, { PITCH } };
    struct tg_dmabuf_desc desc = from_kms(&fb, &fd);
    assert_refused(desc, TG_ERROR_MODIFIER_INVALID);
    assert_ok(tg_modifier_from_tiling(TG_TILING_X, &desc.frame.modifier));
    assert_reads_as(desc, XR24, TG_TILING_X);
}
END_TEST

// clang-format off
#define OBJECT(modifier) 1, { { 0, BUFFER_B, modifier } }
#define VA(fourcc, ...) { VA_FOURCC_##fourcc, WIDTH, HEIGHT, OBJECT(MOD_Y), __VA_ARGS__ }
#define VA_LAYER(format, index) { DRM_FORMAT_##format, 1, { 0 }, { (index) * CHROMA }, { PITCH } }
#define AV_LAYER(format, index) { DRM_FORMAT_##format, 1, { { 0, (index) * CHROMA, PITCH } } }

static const struct {
    uint32_t fourcc;
    VADRMPRIMESurfaceDescriptor va;
} surfaces[] = {
    { NV12, VA(NV12, 1, { { DRM_FORMAT_NV12, 2, { 0, 0 }, { 0, CHROMA }, { PITCH, PITCH } } }) },
    { NV12, VA(NV12, 2, { VA_LAYER(R8, 0), VA_LAYER(GR88, 1) }) },
    { P010, VA(P010, 2, { VA_LAYER(R16, 0), VA_LAYER(GR1616, 1) }) },
    { YU12, VA(I420, 3, { VA_LAYER(R8, 0), VA_LAYER(R8, 1), VA_LAYER(R8, 2) }) },
    { DRM_FORMAT_YUV444, VA(444P, 3, { VA_LAYER(R8, 0), VA_LAYER(R8, 1), VA_LAYER(R8, 2) }) },
    { YUYV, VA(YUY2, 1, { VA_LAYER(YUYV, 0) }) },
    { XR24, VA(BGRX, 1, { VA_LAYER(XRGB8888, 0) }) },
};

static const struct {
    uint32_t fourcc;
    AVDRMFrameDescriptor av;
} frames[] = {
    { NV12, { OBJECT(MOD_Y), 1, { { DRM_FORMAT_NV12, 2, { { 0, 0, PITCH }, { 0, CHROMA, PITCH } } } } } },
    { NV12, { OBJECT(MOD_Y), 2, { AV_LAYER(R8, 0), AV_LAYER(GR88, 1) } } },
    { NV12, { OBJECT(MOD_Y), 2, { AV_LAYER(R8, 0), AV_LAYER(RG88, 1) } } },
    { P010, { OBJECT(MOD_Y), 2, { AV_LAYER(R16, 0), AV_LAYER(GR1616, 1) } } },
    { XR30, { OBJECT(MOD_Y), 1, { AV_LAYER(XRGB2101010, 0) } } },
};
// clang-format on

START_TEST(a_va_surface)
{
    VADRMPRIMESurfaceDescriptor va = surfaces[_i].va;
    va.objects[0].fd = fd;
    assert_reads_as(from_va(&va), surfaces[_i].fourcc, TG_TILING_Y);
}
END_TEST

/* Each layer carries its own control plane. */
START_TEST(a_compressed_va_surface_in_layers)
{
    VADRMPRIMESurfaceDescriptor va = surfaces[1].va;
    va.objects[0].fd = fd;
    va.objects[0].drm_format_modifier = I915_FORMAT_MOD_Y_TILED_GEN12_MC_CCS;
    for (uint32_t l = 0; l < 2; l++) {
        va.layers[l].num_planes = 2;
        va.layers[l].offset[1] = 2 * CHROMA + 4096 * l;
        va.layers[l].pitch[1] = PITCH / 8;
    }
    struct tg_dmabuf_desc desc = from_va(&va);
    struct tg_frame frame;
    assert_ok(tg_frame_import(&frame, &desc.frame));
    ck_assert_uint_eq(frame.planes[1].offset_B, CHROMA);
    ck_assert_int_eq(frame.planes[3].kind, TG_PLANE_CONTROL);
    va.num_layers = 4;
    va.layers[3] = va.layers[1];
    assert_refused(from_va(&va), TG_ERROR_PLANE_COUNT);
}
END_TEST

START_TEST(an_ffmpeg_frame)
{
    AVDRMFrameDescriptor av = frames[_i].av;
    av.objects[0].fd = fd;
    assert_reads_as(from_av(&av, WIDTH, HEIGHT), frames[_i].fourcc, TG_TILING_Y);

    av.layers[0].planes[0].pitch = -PITCH;
    assert_refused(from_av(&av, WIDTH, HEIGHT), TG_ERROR_OVERFLOW);
    av.layers[0].planes[0].object_index = -1;
    assert_refused(from_av(&av, WIDTH, HEIGHT), TG_ERROR_PLANE_BUFFER);
}
END_TEST

START_TEST(three_layers_are_ambiguous)
{
    uint32_t layers[] = { DRM_FORMAT_R8, DRM_FORMAT_R8, DRM_FORMAT_R8 }, fourcc;
    ck_assert_int_eq(tg_fourcc_from_layers(layers, 3, &fourcc), TG_ERROR_LAYERS);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("descriptors");
    TCase *tcase = test_case(suite, "descriptors");
    tcase_add_checked_fixture(tcase, make_buffer, nullptr);
    tcase_add_test(tcase, a_framebuffer_with_modifiers);
    tcase_add_test(tcase, a_framebuffer_without_modifiers_is_not_taken_for_linear);
    tcase_add_loop_test(tcase, a_va_surface, 0, COUNT(surfaces));
    tcase_add_test(tcase, a_compressed_va_surface_in_layers);
    tcase_add_loop_test(tcase, an_ffmpeg_frame, 0, COUNT(frames));
    tcase_add_test(tcase, three_layers_are_ambiguous);
    return suite;
}
#else
Suite *test_suite(void)
{
    test_skip("descriptors", "the headers of libdrm, libva and libavutil are not all installed");
    return suite_create("descriptors");
}
#endif
