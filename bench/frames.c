/*
 * What capture and video programs do with a 4K frame, beside the fastest peer's detile followed by
 * libyuv's conversion. The last line is the headline.
 */
#include <libyuv/convert_argb.h>
#include <libyuv/convert_from_argb.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene.h"

static uint32_t width_px = 3840, height_px = 2160;
static struct tg_engine *threaded, *single;

typedef int yuv_function(const uint8_t *from, int from_pitch_B, uint8_t *to, int to_pitch_B,
                         int width_px, int height_px);

static const struct kind {
    const char *name;
    enum tg_format planes[2];
    bool converts, is_headline;
    yuv_function *peer; /* NULL with converts: libyuv has none that gives RGBA8 in one pass */
} kinds[] = {
    { "RGB565", { TG_FORMAT_B5G6R5_UNORM }, true, false, RGB565ToARGB },
    { "XBGR16161616F", { TG_FORMAT_R16G16B16X16_FLOAT }, true, false, nullptr },
    { "XRGB8888", { TG_FORMAT_B8G8R8X8_UNORM }, true, true, ARGBToABGR },
    { "XRGB2101010", { TG_FORMAT_B10G10R10X2_UNORM }, true, true, AR30ToABGR },
    { "NV12", { TG_FORMAT_R8_UNORM, TG_FORMAT_R8G8_UNORM }, false, true, nullptr },
    { "P010", { TG_FORMAT_R16_UNORM, TG_FORMAT_R16G16_UNORM }, false, true, nullptr },
};

struct frame {
    const struct kind *kind;
    struct scene planes[2];
    int plane_count;
    struct tg_linear rgba;
};

struct frame_run {
    const struct frame *frame;
    struct tg_engine *engine;
    const struct bench_peer *peer;
    bool plain;
};

static void run_ours(const void *data)
{
    const struct frame_run *run = data;
    const struct frame *frame = run->frame;
    for (int i = 0; i < frame->plane_count; i++) {
        const struct scene *plane = &frame->planes[i];
        struct tg_linear to = frame->kind->converts ? frame->rgba : plane->linear;
        if (run->plain && to.size_B == plane->linear.size_B)
            to.format = TG_FORMAT_NONE;
        BENCH_OK(tg_read(run->engine, &plane->image, nullptr,
                         run->plain && to.format ? &plane->linear : &to));
    }
}

static void run_peer(const void *data)
{
    const struct frame_run *run = data;
    const struct frame *frame = run->frame;
    for (int i = 0; i < frame->plane_count; i++)
        run->peer->run(&frame->planes[i].copy);
    const struct bench_copy *copy = &frame->planes[0].copy;
    if (!frame->kind->peer)
        return;
    /* In place where the sizes allow, which is the faster way. */
    bool in_place = copy->width_B == 4 * width_px;
    frame->kind->peer(copy->linear, (int)copy->linear_pitch_B,
                      in_place ? copy->linear : frame->rgba.data, 4 * (int)width_px, (int)width_px,
                      (int)height_px);
}

/* libyuv truncates where we round, and copies X where we make it opaque. */
static void verify_colours(const struct frame *frame, const struct bench_entry *ours)
{
    const struct bench_copy *copy = &frame->planes[0].copy;
    uint8_t *want = bench_alloc(frame->rgba.size_B);
    const uint8_t *got = frame->rgba.data;
    frame->kind->peer(copy->linear, (int)copy->linear_pitch_B, want, 4 * (int)width_px,
                      (int)width_px, (int)height_px);
    ours->run(ours->data);
    for (uint64_t i = 0; i < frame->rgba.size_B; i++)
        bench_require(i % 4 == 3 ? got[i] == 255 : abs(got[i] - want[i]) <= 1,
                      "a conversion gave the wrong colours");
    free(want);
}

enum {
    THREADED,
    SINGLE,
    PLAIN,
    PLAIN_SINGLE,
    FIRST_PEER,
    ENTRIES = FIRST_PEER + BENCH_PEERS
};

/* Returns our speed over the fastest peer's. */
static double race(const struct kind *kind, enum tg_tiling tiling, int rounds)
{
    struct frame frame = { kind, .plane_count = kind->planes[1] ? 2 : 1 };
    for (int i = 0; i < frame.plane_count; i++) {
        scene_init(&frame.planes[i], &(struct scene_desc){ tiling, false, width_px >> i,
                                                           height_px >> i, kind->planes[i] });
        struct scene_run plain = { &frame.planes[i], threaded };
        scene_verify(&frame.planes[i], &(struct bench_entry){ scene_run, &plain });
    }
    uint64_t rgba_B = (uint64_t)4 * width_px * height_px;
    frame.rgba = (struct tg_linear){ .data = bench_alloc(rgba_B), .size_B = rgba_B };
    frame.rgba.format =
        kind->peer == RGB565ToARGB ? TG_FORMAT_B8G8R8A8_UNORM : TG_FORMAT_R8G8B8A8_UNORM;

    struct frame_run runs[ENTRIES];
    struct bench_entry entries[ENTRIES];
    for (int i = 0; i < ENTRIES; i++) {
        const struct bench_peer *peer = i < FIRST_PEER ? nullptr : &bench_peers[i - FIRST_PEER];
        runs[i] = (struct frame_run){ &frame, i % 2 ? single : threaded, peer, i >= PLAIN };
        bool able = peer && peer->takes(&frame.planes[0].copy) && (kind->peer || !kind->converts);
        entries[i] = (struct bench_entry){ !peer ? run_ours : able ? run_peer : nullptr, &runs[i] };
    }
    if (kind->peer)
        verify_colours(&frame, &entries[THREADED]);
    bench_race(entries, ENTRIES, rounds);

    double peer = bench_fastest(entries + FIRST_PEER, BENCH_PEERS);
    printf("%-15s%-7s%9.2f%9.2f%9.2f%14.2f%10.2f%14.2f%8.2f\n", kind->name, tg_tiling_name(tiling),
           entries[THREADED].seconds * 1e3, entries[SINGLE].seconds * 1e3, peer * 1e3,
           peer / entries[THREADED].seconds, peer / entries[SINGLE].seconds,
           entries[THREADED].seconds / entries[PLAIN].seconds,
           entries[SINGLE].seconds / entries[PLAIN_SINGLE].seconds);
    fflush(stdout);
    for (int i = 0; i < frame.plane_count; i++)
        scene_finish(&frame.planes[i]);
    free(frame.rgba.data);
    return peer / entries[THREADED].seconds;
}

int main(int argc, char **argv)
{
    struct bench_options options = bench_parse_options(argc, argv, 9);
    bench_load_isl(options.isl);
    BENCH_OK(tg_host_engine_create(&options.host, &threaded));
    options.host.threads = 1;
    BENCH_OK(tg_host_engine_create(&options.host, &single));
    if (bench_wants(&options, "1080p") && options.only) {
        width_px = 1920;
        height_px = 1080;
    }

    printf("%ux%u to RGBA8 or to linear planes; %s; ms, medians of %d rounds\n", width_px,
           height_px, tg_isa_name(options.host.isa), options.rounds);
    printf("%-22s%9s%9s%9s%14s%10s%14s%8s\n", "", "threads", "one", "peer", "peer/threads",
           "peer/one", "fused/plain", "(one)");
    static const enum tg_tiling tilings[] = { TG_TILING_X, TG_TILING_Y, TG_TILING_4 };
    double logs = 0, cases = 0;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        for (size_t j = 0; j < COUNT(tilings); j++) {
            double ratio = race(&kinds[i], tilings[j], options.rounds);
            logs += kinds[i].is_headline ? log(ratio) : 0;
            cases += kinds[i].is_headline;
        }
    }
    printf("\nfrom XRGB8888 down, over the fastest peer:\ngeomean %.2f\n", exp(logs / cases));
    tg_engine_destroy(threaded);
    tg_engine_destroy(single);
    return EXIT_SUCCESS;
}
