/*
 * How often `tegula guess` is right, and how long it takes. Each picture gives one dump, whose
 * format, layout and padding follow from its place in the list: name it again for another. The
 * dumps are of RGB and grey formats, or with --yuv of the YUV ones.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "bench.h"
#include "picture.h"
#include "yuv.h"

static const enum tg_format formats[] = {
    TG_FORMAT_B8G8R8X8_UNORM,     TG_FORMAT_B8G8R8X8_UNORM,     TG_FORMAT_R8G8B8A8_UNORM,
    TG_FORMAT_B10G10R10X2_UNORM,  TG_FORMAT_B5G6R5_UNORM,       TG_FORMAT_R8_UNORM,
    TG_FORMAT_R8_UNORM,           TG_FORMAT_R16_UNORM,          TG_FORMAT_R8G8B8_UNORM,
    TG_FORMAT_R16G16B16A16_FLOAT, TG_FORMAT_R32G32B32A32_FLOAT,
};

struct dump {
    struct tg_frame frame;
    bool has_garbage;
    uint32_t frames, trailing_B;
};

static uint32_t below(unsigned short seed[3], uint32_t limit)
{
    return (uint32_t)(erand48(seed) * limit);
}

static const struct tg_yuv_info *any_yuv(unsigned short seed[3])
{
    uint32_t count = 0;
    while (tg_yuv_info_at(count))
        count++;
    return tg_yuv_info_at(below(seed, count));
}

/* Any tiling that takes the format, swizzled half the time if it can be. YUV needs a modifier. */
static void choose_layout(unsigned short seed[3], struct tg_frame_desc desc, struct tg_frame *frame)
{
    do
        desc.tiling = TG_TILING_LINEAR + below(seed, TG_TILING_COUNT - TG_TILING_LINEAR);
    while (tg_frame_init(frame, &desc) != TG_OK ||
           (frame->yuv && frame->modifier == TG_MODIFIER_INVALID));

    /* A third have the smallest pitch, a third an aligned one, and a third just a wider one. */
    uint32_t choice = below(seed, 3);
    const struct tg_surface *surface = &frame->planes[0].surface;
    const struct tg_grid *grid = &surface->level[0].grid;
    uint64_t tiles = grid->band_pitch_B / tg_extent_B(tg_pattern_tile(grid->pattern));
    uint64_t unit_B =
        frame->yuv ? MAX(4, surface->row_pitch_B / tiles) : surface->row_pitch_B / tiles;
    if (choice == 1)
        desc.row_pitch_align_B = 64 << below(seed, 5);
    if (choice == 2)
        desc.row_pitch_B[0] = surface->row_pitch_B + roundup(1 + below(seed, 512), unit_B);
    BENCH_OK(tg_frame_init(frame, &desc));

    /* A refusal leaves the frame as it is. */
    desc.swizzle = below(seed, 2) ? TG_SWIZZLE_9 + below(seed, 4) : TG_SWIZZLE_NONE;
    tg_frame_init(frame, &desc);
}

static void write_yuv(const struct tg_frame_image *image, struct tg_linear rgb)
{
    const struct tg_frame *frame = image->frame;
    struct tg_frame_parts parts;
    BENCH_OK(tg_frame_parts(frame, nullptr, &parts));
    uint8_t *packed = bench_alloc(parts.packed_size_B);
    struct buffer scratch = {};
    struct yuv_strip strip = { frame->yuv,
                               .rgb = rgb.data,
                               .rgb_pitch_B = (int)rgb.row_pitch_B,
                               .width_px = (int)frame->width_px,
                               .rows = (int)frame->height_px,
                               .scratch = &scratch };
    yuv_strip_place(&strip, packed, &parts, 0);
    bench_require(yuv_from_rgb(&strip), "cannot make YUV");
    BENCH_OK(tg_frame_write(nullptr, image, nullptr,
                            &(struct tg_linear){ .data = packed, .size_B = parts.packed_size_B },
                            1));
    buffer_free(&scratch);
    free(packed);
}

/* Gives a file descriptor. Later frames are the picture moved a pixel to the left each time. */
static int make_dump(const char *path, unsigned index, bool is_yuv, struct dump *dump)
{
    unsigned short seed[3] = { 0, (unsigned short)(index * 40503), (unsigned short)index };
    erand48(seed);
    struct picture_shape shape = { is_yuv ? YUV_RGB : formats[below(seed, COUNT(formats))] };
    struct buffer pixels;
    bench_require(picture_read(path, &shape, &pixels), "expected PNG pictures");
    struct tg_frame_desc desc = { .fourcc = is_yuv ? any_yuv(seed)->fourcc : 0,
                                  .format = shape.format,
                                  .height_px = shape.height_px };
    desc.width_px = shape.width_px - below(seed, shape.width_px / 16);
    if (is_yuv) { /* as in video */
        desc.width_px &= ~1U;
        desc.height_px &= ~1U;
    }
    choose_layout(seed, desc, &dump->frame);
    dump->has_garbage = below(seed, 2);
    dump->frames = below(seed, 8) ? 1 : 2 + below(seed, 2);
    dump->trailing_B = below(seed, 3) ? 0 : below(seed, 20000);

    uint64_t frame_B = dump->frame.size_B[0], size_B = dump->frames * frame_B + dump->trailing_B;
    uint64_t pixel_B = tg_format_info(shape.format)->element_B;
    uint8_t *memory = bench_alloc(size_B);
    for (uint64_t i = 0; i < size_B; i++)
        memory[i] = dump->has_garbage ? (uint8_t)(nrand48(seed) >> 16) : 0;
    for (uint32_t i = 0; i < dump->frames; i++) {
        uint64_t skip_B = MIN(i, shape.width_px - desc.width_px) * pixel_B;
        struct tg_frame_image image = { &dump->frame,
                                        { tg_host_memory(memory + i * frame_B, frame_B) } };
        struct tg_linear from = { .data = pixels.data + skip_B,
                                  .size_B = pixels.size_B - skip_B,
                                  .row_pitch_B = shape.width_px * pixel_B };
        if (is_yuv)
            write_yuv(&image, from);
        else
            BENCH_OK(tg_frame_write(nullptr, &image, nullptr, &from, 1));
    }
    int fd = memfd_create("dump", MFD_CLOEXEC);
    bench_require(pwrite(fd, memory, size_B, 0) == (ssize_t)size_B, "cannot write a dump");
    free(memory);
    buffer_free(&pixels);
    return fd;
}

struct answer {
    struct tg_surface_desc desc;
    uint64_t offset_B[TG_MAX_PLANES];
    bool is_unsure;
    double seconds;
};

static const char *value_of(const char *json, const char *key)
{
    const char *at = strstr(json, key);
    bench_require(at, json);
    at += strlen(key);
    return at + strspn(at, "\": ");
}

static void read_answer(const char *text, struct answer *answer)
{
    char tiling[16], swizzle[16];
    bench_require(sscanf(value_of(text, "\"tiling"), "%15[^\"]", tiling) == 1 &&
                      sscanf(value_of(text, "\"swizzle"), "%15[^\"]", swizzle) == 1,
                  text);
    BENCH_OK(tg_tiling_from_name(tiling, &answer->desc.tiling));
    BENCH_OK(tg_swizzle_from_name(swizzle, &answer->desc.swizzle));
    answer->desc.row_pitch_B = strtoull(value_of(text, "\"row_pitch"), nullptr, 10);
    answer->desc.width_px = (uint32_t)strtoul(value_of(text, "\"width"), nullptr, 10);
    answer->desc.height_px = (uint32_t)strtoul(value_of(text, "\"height"), nullptr, 10);
    char *next = strchr(value_of(text, "\"offsets"), '[');
    for (size_t i = 0; next && *next != ']' && i < COUNT(answer->offset_B); i++)
        answer->offset_B[i] = strtoull(next + 1, &next, 10);
    answer->is_unsure = strstr(text, "cannot tell");
}

static struct answer ask(int dump, const char *format)
{
    int out = memfd_create("out", MFD_CLOEXEC);
    const char *argv[] = { TEGULA, "guess", "-", "--json", "--format", format, nullptr };
    struct answer answer = { .seconds = bench_run(argv, (int[]){ dump, out, out }) };

    char text[4096] = "";
    bench_require(pread(out, text, sizeof text - 1, 0) > 0, "no answer");
    read_answer(text, &answer);
    close(out);
    return answer;
}

struct tally {
    unsigned dumps, right, sized, unsure, wrong_and_sure;
    double seconds, most_seconds;
};

static void print_layout(const struct tg_surface_desc *desc)
{
    printf("%s %s %" PRIu64 " %" PRIu32 "x%" PRIu32, tg_tiling_name(desc->tiling),
           tg_swizzle_name(desc->swizzle), desc->row_pitch_B, desc->width_px, desc->height_px);
}

static void try_picture(const char *path, unsigned index, bool is_yuv, struct tally *tally)
{
    struct dump dump;
    int fd = make_dump(path, index, is_yuv, &dump);
    const struct tg_surface *surface = &dump.frame.planes[0].surface;
    const char *format = is_yuv ? dump.frame.yuv->name : tg_format_info(surface->format)->name;
    struct answer answer = ask(fd, format);
    close(fd);

    struct tg_surface_desc got = answer.desc, want = { .tiling = surface->tiling,
                                                       .swizzle = surface->swizzle,
                                                       .row_pitch_B = surface->row_pitch_B,
                                                       .width_px = surface->level[0].width_px,
                                                       .height_px = surface->level[0].height_px };
    bool is_right = got.tiling == want.tiling && got.swizzle == want.swizzle &&
                    got.row_pitch_B == want.row_pitch_B;
    bool is_sized = is_right && got.width_px == want.width_px && got.height_px == want.height_px;
    for (uint32_t i = 0; i < dump.frame.plane_count; i++)
        is_sized &= answer.offset_B[i] == dump.frame.planes[i].offset_B;
    tally->dumps++;
    tally->right += is_right;
    tally->sized += is_sized;
    tally->unsure += answer.is_unsure;
    tally->wrong_and_sure += !is_right && !answer.is_unsure;
    tally->seconds += answer.seconds;
    tally->most_seconds = MAX(tally->most_seconds, answer.seconds);
    if (is_sized && !answer.is_unsure)
        return;
    printf("%-6s  %u: %s, %s, %s padding, %" PRIu32 " frame(s): ",
           !is_right  ? "wrong"
           : is_sized ? "unsure"
                      : "size",
           index, path, format, dump.has_garbage ? "random" : "zero", dump.frames);
    print_layout(&want);
    fputs(" read as ", stdout);
    print_layout(&got);
    puts(answer.is_unsure ? ", with a warning" : "");
}

int main(int argc, char **argv)
{
    bool is_yuv = argc > 1 && strcmp(argv[1], "--yuv") == 0;
    bench_require(argc > 1 + is_yuv, "usage: guess [--yuv] PICTURE.png...");
    struct tally tally = {};
    for (int i = 1; i + is_yuv < argc; i++)
        try_picture(argv[i + is_yuv], i, is_yuv, &tally);
    printf("\ndumps                             %u\n", tally.dumps);
    printf("right tiling, swizzle and pitch   %u (%.1f%%)\n", tally.right,
           100.0 * tally.right / tally.dumps);
    printf("and the exact size and offsets    %u (%.1f%%)\n", tally.sized,
           100.0 * tally.sized / tally.dumps);
    printf("warned that the data cannot tell  %u\n", tally.unsure);
    printf("wrong with no warning             %u\n", tally.wrong_and_sure);
    printf("seconds                           %.2f mean, %.2f at most\n",
           tally.seconds / tally.dumps, tally.most_seconds);
    return 0;
}
