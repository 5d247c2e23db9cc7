/*
 * Writes the first active display's framebuffer as a PPM picture. Only root gets buffer handles:
 *
 *     sudo screenshot /dev/dri/card0 > screen.ppm
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <tegula/tegula.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

static drmModeFB2 *find_framebuffer(int card)
{
    drmModeRes *resources = drmModeGetResources(card);
    drmModeFB2 *fb = NULL;
    for (int i = 0; resources && !fb && i < resources->count_crtcs; i++) {
        drmModeCrtc *crtc = drmModeGetCrtc(card, resources->crtcs[i]);
        if (crtc && crtc->buffer_id)
            fb = drmModeGetFB2(card, crtc->buffer_id);
        drmModeFreeCrtc(crtc);
    }
    drmModeFreeResources(resources);
    return fb;
}

static struct tg_dmabuf_desc describe(int card, const drmModeFB2 *fb)
{
    struct tg_dmabuf_desc desc = { .frame.fourcc = fb->pixel_format,
                                   .frame.width_px = fb->width,
                                   .frame.height_px = fb->height };
    /* Without the flag, the field's 0 does not mean linear. */
    desc.frame.modifier = fb->flags & DRM_MODE_FB_MODIFIERS ? fb->modifier : TG_MODIFIER_INVALID;
    for (uint32_t i = 0; i < TG_MAX_PLANES && fb->handles[i]; i++) {
        if (drmPrimeHandleToFD(card, fb->handles[i], DRM_CLOEXEC, &desc.fds[i]))
            err(EXIT_FAILURE, "cannot export the framebuffer");
        desc.frame.planes[i] = (struct tg_drm_plane){ i, fb->offsets[i], fb->pitches[i] };
        desc.fd_count = desc.frame.plane_count = i + 1;
    }
    return desc;
}

int main(int argc, char **argv)
{
    if (argc != 2 || isatty(STDOUT_FILENO))
        errx(2, "usage: screenshot /dev/dri/cardN > screen.ppm");
    int card = open(argv[1], O_RDONLY | O_CLOEXEC);
    if (card < 0)
        err(EXIT_FAILURE, "%s", argv[1]);
    drmModeFB2 *fb = find_framebuffer(card);
    if (!fb || !fb->handles[0])
        errx(EXIT_FAILURE, "%s: %s", argv[1], fb ? "run this as root" : "no display is active");
    struct tg_dmabuf_desc desc = describe(card, fb);

    size_t size_B = (size_t)fb->width * fb->height * 3;
    void *pixels = malloc(size_B);
    struct tg_linear rgb = { .data = pixels, .size_B = size_B, .format = TG_FORMAT_R8G8B8_UNORM };
    struct tg_dmabuf *frame = NULL;
    enum tg_status status = pixels ? tg_dmabuf_import(&desc, &frame) : TG_ERROR_OUT_OF_MEMORY;
    if (status == TG_OK)
        status = tg_dmabuf_read(NULL, frame, NULL, &rgb, 1);
    tg_dmabuf_destroy(frame);
    if (status != TG_OK)
        errx(EXIT_FAILURE, "%.4s, %s: %s", (const char *)&fb->pixel_format,
             tg_modifier_label(desc.frame.modifier).text, tg_status_string(status));

    printf("P6\n%u %u\n255\n", fb->width, fb->height);
    if (fwrite(pixels, size_B, 1, stdout) != 1 || fflush(stdout))
        err(EXIT_FAILURE, "cannot write the picture");
    free(pixels);
    drmModeFreeFB2(fb);
    return EXIT_SUCCESS;
}
