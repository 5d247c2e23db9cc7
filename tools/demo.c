/* Sends a picture through Y tiling and back, and shows both sides. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tegula/tegula.h>
#include <time.h>

#include "report.h"
#include "scene.h"
#include "sink.h"

struct demo {
    const char *directory;
    struct picture_shape shape;
    struct tg_surface surface;
    struct tg_engine *engine;
    struct buffer original, tiled, restored;
};

typedef enum tg_status transfer(struct tg_engine *engine, const struct tg_image *image,
                                const struct tg_box *box, const struct tg_linear *pixels);

static bool load(struct demo *demo, const char *path)
{
    demo->shape = (struct picture_shape){ TG_FORMAT_R8G8B8A8_UNORM, 1920, 1080 };
    if (path)
        return picture_read(path, &demo->shape, &demo->original);
    if (!buffer_alloc(&demo->original, (uint64_t)demo->shape.width_px * demo->shape.height_px * 4))
        return false;
    paint_scene(demo->original.data, demo->shape.width_px, demo->shape.height_px);
    return true;
}

static bool prepare(struct demo *demo)
{
    struct tg_surface_desc desc = { .format = demo->shape.format,
                                    .tiling = TG_TILING_Y,
                                    .gen = TG_GEN_NONE,
                                    .width_px = demo->shape.width_px,
                                    .height_px = demo->shape.height_px };
    return succeeded(tg_surface_init(&demo->surface, &desc)) &&
           succeeded(tg_host_engine_create(nullptr, &demo->engine)) &&
           buffer_alloc(&demo->tiled, demo->surface.size_B) &&
           buffer_alloc(&demo->restored, demo->original.size_B);
}

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The mean over a fifth of a second, after one run that faults the pages in. */
static bool time_transfer(const struct demo *demo, const char *name, transfer *run,
                          struct buffer pixels)
{
    struct tg_image image = { &demo->surface,
                              tg_host_memory(demo->tiled.data, demo->tiled.size_B) };
    struct tg_linear linear = { .data = pixels.data, .size_B = pixels.size_B };
    bool ok = succeeded(run(demo->engine, &image, nullptr, &linear));
    double start_s = now_s();
    unsigned runs = 0;
    for (; ok && (runs == 0 || now_s() - start_s < 0.2); runs++)
        ok = succeeded(run(demo->engine, &image, nullptr, &linear));
    if (ok) {
        double each_s = (now_s() - start_s) / runs;
        printf("%-11s%.3f ms, %.1f GB/s\n", name, each_s * 1e3,
               (double)pixels.size_B / each_s * 1e-9);
    }
    return ok;
}

static bool verify(const struct demo *demo)
{
    if (memcmp(demo->restored.data, demo->original.data, demo->original.size_B) != 0)
        return fail("the restored picture differs from the original");
    printf("verified   all %" PRIu64 " bytes came back\n", demo->original.size_B);
    return true;
}

static bool save(const struct demo *demo, const char *name, struct buffer pixels, uint64_t row_B)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.png", demo->directory, name);
    struct picture_shape shape = { demo->shape.format, (uint32_t)(row_B / demo->surface.element_B),
                                   (uint32_t)(pixels.size_B / row_B) };
    struct sink sink;
    if (!sink_open(&sink, path, shape, pixels.size_B) ||
        !sink_close(&sink, sink_write(&sink, pixels.data, pixels.size_B)))
        return false;
    printf("%-11s%s\n", name, path);
    return true;
}

static bool show(const struct demo *demo)
{
    printf("picture    %" PRIu32 "x%" PRIu32 " %s, Y-tiled at a pitch of %" PRIu64 " bytes\n",
           demo->shape.width_px, demo->shape.height_px, tg_format_info(demo->shape.format)->name,
           demo->surface.row_pitch_B);
    printf("engine     host threads, instruction set %s\n", tg_isa_name(TG_ISA_BEST));
    return time_transfer(demo, "tile", tg_write, demo->original) &&
           time_transfer(demo, "detile", tg_read, demo->restored) && verify(demo) &&
           save(demo, "scrambled", demo->tiled, demo->surface.row_pitch_B) &&
           save(demo, "restored", demo->restored, demo->restored.size_B / demo->shape.height_px);
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fputs("usage: tegula-demo OUTPUT_DIRECTORY [PICTURE.png]\n", stderr);
        return EXIT_FAILURE;
    }
    struct demo demo = { .directory = argv[1] };
    bool ok = load(&demo, argv[2]) && prepare(&demo) && show(&demo);
    tg_engine_destroy(demo.engine);
    buffer_free(&demo.original);
    buffer_free(&demo.tiled);
    buffer_free(&demo.restored);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
