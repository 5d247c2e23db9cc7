#include "ffmpeg.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A frame is compared as the bytes of one plane. */
struct frame {
    struct bench_case bytes;
    const char *pixel_format;
};

static const struct frame yuv = {
    { .args = { { BENCH_BUFFER, TG_FORMAT_R8_UNORM, BENCH_FIXED, { 1920, 1620, 1 } } } }, "yuv420p"
};
static const struct frame rgba = { { .args = { { BENCH_BUFFER, TG_FORMAT_R8G8B8A8_UNORM } } },
                                   "rgba" };
static const struct frame padded = {
    { .args = { { BENCH_BUFFER, TG_FORMAT_R8_UNORM, BENCH_FIXED, { 1920, 1800, 1 } } } }, "yuv420p"
};

/* Those with one input, and with results on which the peers agree. */
static const struct filter {
    const char *name, *options;
    const struct frame *in, *out;
} filters[] = {
    { "avgblur", "=sizeX=3", &yuv, &yuv },
    { "boxblur", "", &yuv, &yuv },
    { "colorkey", "=green:0.3:0.1", &rgba, &rgba },
    { "convolution", "=0 -1 0 -1 5 -1 0 -1 0", &yuv, &yuv },
    { "dilation", "", &yuv, &yuv },
    { "erosion", "", &yuv, &yuv },
    { "pad", "=1920:1200:0:60", &yuv, &padded },
    { "prewitt", "", &yuv, &yuv },
    { "roberts", "", &yuv, &yuv },
    { "sobel", "", &yuv, &yuv },
    { "transpose", "", &yuv, &yuv },
    { "unsharp", "", &yuv, &yuv },
};

struct trial ffmpeg_trial(size_t index, uint32_t frames)
{
    if (index >= COUNT(filters))
        return (struct trial){};
    const struct filter *filter = &filters[index];
    return (struct trial){
        filter->name, &filter->out->bytes, { 1920, 1080, frames }, .filter = filter
    };
}

static int make_input(const struct trial *trial)
{
    const struct bench_arg *frame = trial->filter->in->bytes.args;
    size_t size_B = bench_arg_size_B(frame, trial->size);
    uint8_t *data = bench_arg_data(frame, trial->size, 0);
    int file = memfd_create("frame", MFD_CLOEXEC);
    bench_require(write(file, data, size_B) == (ssize_t)size_B, "a frame could not be written");
    free(data);
    return file;
}

/* Reads the same frame again and again. Without a file for the output, it is dropped. */
static double run(const struct trial *trial, uint32_t frames, int output)
{
    const struct filter *filter = trial->filter;
    char loops[16], graph[128];
    snprintf(loops, sizeof loops, "%u", frames - 1);
    snprintf(graph, sizeof graph, "hwupload,%s_opencl%s,hwdownload,format=%s", filter->name,
             filter->options, filter->out->pixel_format);
    /* clang-format off */
    const char *words[] = {
        "ffmpeg", "-nostdin", "-v", "fatal", "-xerror",
        "-init_hw_device", "opencl=o:0.0", "-filter_hw_device", "o",
        "-f", "rawvideo", "-pix_fmt", filter->in->pixel_format, "-s", "1920x1080",
        "-stream_loop", loops, "-i", "/dev/stdin",
        "-vf", graph, "-f", output < 0 ? "null" : "rawvideo", "-", nullptr,
    };
    /* clang-format on */
    int input = make_input(trial);
    double seconds = bench_run(words, (int[]){ input, output, -1 });
    close(input);
    return seconds;
}

/* ffmpeg may exit with 0 after a filter has failed. */
double ffmpeg_begin(const struct trial *trial, struct trial_result *result)
{
    size_t size_B = bench_arg_size_B(trial->c->args, trial->size);
    int output = memfd_create("output", MFD_CLOEXEC);
    bench_require(output >= 0, "a frame could not be written");
    double seconds = run(trial, 1, output);
    bool is_whole = pread(output, result->bytes, sizeof result->bytes, 0) == (ssize_t)size_B;
    close(output);
    return is_whole ? seconds : INFINITY;
}

double ffmpeg_sample(const struct trial *trial, struct trial_result *result)
{
    (void)result;
    return run(trial, trial->size.depth, -1);
}
