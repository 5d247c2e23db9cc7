/*
 * Stands in for libdrm under the screenshot example. The "card" is a file that holds a 100x50
 * XRGB2101010 frame in Y tiling, and the second of two CRTCs shows it.
 */
#include <drm_fourcc.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

static uint32_t crtc_ids[] = { 0, 1 };
static drmModeRes resources = { .count_crtcs = 2, .crtcs = crtc_ids };
static drmModeCrtc crtcs[] = { { .buffer_id = 0 }, { .buffer_id = 9 } };
static drmModeFB2 fb = { 9,
                         100,
                         50,
                         DRM_FORMAT_XRGB2101010,
                         I915_FORMAT_MOD_Y_TILED,
                         DRM_MODE_FB_MODIFIERS,
                         .handles = { 1 },
                         .pitches = { 512 } };

// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)
#pragma GCC diagnostic ignored "-Wunused-parameter"

drmModeRes *drmModeGetResources(int fd)
{
    return &resources;
}

drmModeCrtc *drmModeGetCrtc(int fd, uint32_t id)
{
    return &crtcs[id];
}

drmModeFB2 *drmModeGetFB2(int fd, uint32_t id)
{
    return id == fb.fb_id ? &fb : nullptr;
}

int drmPrimeHandleToFD(int fd, uint32_t handle, uint32_t flags, int *prime_fd)
{
    *prime_fd = dup(fd);
    return *prime_fd < 0;
}

void drmModeFreeResources(drmModeRes *ptr)
{
}

void drmModeFreeCrtc(drmModeCrtc *ptr)
{
}

void drmModeFreeFB2(drmModeFB2 *ptr)
{
}
// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)
