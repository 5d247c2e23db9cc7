/* Paints a tiled GEM buffer with the blitter, and reads a pixel back with the CPU. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tegula/i915.h>
#include <unistd.h>

static void check(enum tg_status status)
{
    if (status == TG_OK)
        return;
    int error = tg_status_errno(status);
    fprintf(stderr, "i915: %s\n", error ? strerror(error) : tg_status_string(status));
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    const char *node = argc > 1 ? argv[1] : "/dev/dri/renderD128";
    int fd = open(node, O_RDWR | O_CLOEXEC);
    if (fd < 0) {
        perror(node);
        return EXIT_FAILURE;
    }
    struct tg_i915_chip chip = { 0 };
    enum tg_status status = tg_i915_identify(fd, &chip);
    if (chip.name)
        printf("%s (%#06x)\n", chip.name, chip.pci_id);
    check(status);

    struct tg_engine *engine;
    check(tg_i915_engine_create(fd, NULL, &engine));
    struct tg_surface surface;
    check(tg_i915_surface_init(engine, &surface,
                               &(struct tg_surface_desc){ .format = TG_FORMAT_B8G8R8X8_UNORM,
                                                          .tiling = TG_TILING_Y,
                                                          .width_px = 1920,
                                                          .height_px = 1080 }));
    struct tg_image frame = { &surface };
    check(tg_i915_alloc_surface(engine, &surface, &frame.memory));

    check(tg_fill_with(engine, &frame, NULL, &(union tg_color){ .f = { 1, 0.5F, 0, 1 } },
                       &(struct tg_options){ .route = TG_ROUTE_BLITTER }));
    uint32_t pixel = 0;
    check(tg_read(engine, &frame, &(struct tg_box){ 1919, 1079, 1, 1 },
                  &(struct tg_linear){ .data = &pixel, .size_B = sizeof pixel }));
    printf("the last pixel is %06x\n", pixel & 0xffffff);

    tg_i915_release(frame.memory);
    tg_engine_destroy(engine);
    close(fd);
    return EXIT_SUCCESS;
}
