#include "cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define IMAGE(format, ...) { BENCH_IMAGE, TG_FORMAT_##format, __VA_ARGS__ }
#define BUFFER(format, ...) { BENCH_BUFFER, TG_FORMAT_##format, __VA_ARGS__ }
#define INT(number) { BENCH_INT, .value = (number) }
#define FLOAT(number) { BENCH_FLOAT, .value = (number) }
#define R8 IMAGE(R8_UNORM, BENCH_SAME)
#define R16 IMAGE(R16_UNORM, BENCH_SAME)
#define R32F IMAGE(R32_FLOAT, BENCH_SAME)
#define RGBA8 IMAGE(R8G8B8A8_UNORM, BENCH_SAME)
#define BGRA8 IMAGE(B8G8R8A8_UNORM, BENCH_SAME)
#define RGBA16 IMAGE(R16G16B16A16_UNORM, BENCH_SAME)
#define RGBA16F IMAGE(R16G16B16A16_FLOAT, BENCH_SAME)
#define RGBA32F IMAGE(R32G32B32A32_FLOAT, BENCH_SAME)
#define FLOATS BUFFER(R32_FLOAT, BENCH_SAME)
#define FLOAT4S BUFFER(R32G32B32A32_FLOAT, BENCH_SAME)
#define WEIGHTS BUFFER(R32_FLOAT, BENCH_FIXED, { 9, 1, 1 })

const struct bench_case bench_cases[] = {
    { "invert", { RGBA8, RGBA8 } },
    { "gray", { BGRA8, R8 }, .local = { 16, 16 } },
    { "blend", { RGBA16, RGBA16, FLOAT(0.8F), RGBA16 } },
    { "levels", { IMAGE(R16_UINT, BENCH_SAME), INT(12000), INT(50000),
                  IMAGE(R8_UINT, BENCH_SAME) } },
    { "nv12", { R8, IMAGE(R8G8_UNORM, BENCH_HALVED), RGBA8 } },
    { "sobel", { R8, R8 } },
    { "gaussian", { RGBA8, RGBA8 } },
    { "median", { R8, R8 } },
    { "dilate", { R16, INT(2), R16 } },
    { "bilateral", { R32F, INT(2), FLOAT(1.5F), FLOAT(0.1F), R32F } },
    { "blur_rows", { RGBA8, WEIGHTS, INT(4), RGBA16F } },
    { "blur_columns", { RGBA16F, WEIGHTS, INT(4), RGBA8 } },
    { "turn", { RGBA8, FLOAT(0.3F), RGBA8 } },
    { "upscale", { IMAGE(R8G8B8A8_UNORM, BENCH_HALVED), RGBA8 } },
    { "warp", { R32F, IMAGE(R32G32_FLOAT, BENCH_SAME), FLOAT(16), R32F }, .tolerance = 2e-3F },
    { "lut3d", { RGBA8, IMAGE(R32G32B32A32_FLOAT, BENCH_FIXED, { 33, 33, 33 }), RGBA8 } },
    { "transpose", { RGBA8, IMAGE(R8G8B8A8_UNORM, BENCH_TRANSPOSED) } },
    { "tile_blur", { R8, R8 }, .local = { 16, 16 } },
    { "histogram", { IMAGE(R8_UINT, BENCH_SAME), BUFFER(R32_UINT, BENCH_FIXED, { 256, 1, 1 }) },
      .local = { 16, 16 } },
    { "gamma", { RGBA16, FLOAT(2.2F), RGBA16 } },
    { "tonemap", { RGBA32F, FLOAT(1.5F), RGBA8 } },

    { "saxpy", { FLOAT(0.5F), FLOATS, FLOATS }, .size = { 1 << 22, 1, 1 } },
    { "reduce", { FLOATS, BUFFER(R32_FLOAT, BENCH_FIXED, { 1 << 14, 1, 1 }) },
      .local = { 256, 1 }, .size = { 1 << 22, 1, 1 } },
    { "matmul", { FLOATS, FLOATS, INT(512), FLOATS }, .size = { 512, 512, 1 } },
    { "nbody", { FLOAT4S, INT(4096), FLOAT(0.01F), FLOAT4S }, .size = { 4096, 1, 1 } },
};
/* clang-format on */

const size_t bench_case_count = COUNT(bench_cases);

char *bench_case_source(const struct bench_case *c)
{
    char *path, *source = nullptr;
    size_t room_B = 0;
    bench_require(asprintf(&path, "%s/%s.cl", KERNEL_DIRECTORY, c->name) > 0, "out of memory");
    FILE *file = fopen(path, "re");
    bench_require(file && getdelim(&source, &room_B, '\0', file) > 0, "a kernel is unreadable");
    fclose(file);
    free(path);
    return source;
}

const struct bench_arg *bench_case_result(const struct bench_case *c)
{
    const struct bench_arg *arg = &c->args[BENCH_MAX_ARGS - 1];
    while (!arg->kind)
        arg--;
    return arg;
}

void bench_case_range(const struct bench_case *c, struct bench_size size, size_t global[2])
{
    global[0] = size.width;
    global[1] = size.height;
    for (int d = 0; d < 2 && c->local[d]; d++)
        global[d] = (global[d] + c->local[d] - 1) / c->local[d] * c->local[d];
}

struct bench_size bench_arg_size(const struct bench_arg *arg, struct bench_size size)
{
    const struct bench_size sizes[] = {
        [BENCH_SAME] = { size.width, size.height, 1 },
        [BENCH_HALVED] = { (size.width + 1) / 2, (size.height + 1) / 2, 1 },
        [BENCH_TRANSPOSED] = { size.height, size.width, 1 },
        [BENCH_FIXED] = arg->fixed,
    };
    return sizes[arg->shape];
}

size_t bench_arg_size_B(const struct bench_arg *arg, struct bench_size size)
{
    size = bench_arg_size(arg, size);
    return (size_t)size.width * size.height * size.depth * tg_format_info(arg->format)->element_B;
}

static union tg_color shade(const struct tg_format_info *info, uint32_t x, uint32_t y,
                            uint32_t *random)
{
    union tg_color color;
    for (uint32_t i = 0; i < 4; i++) {
        *random = *random * 1664525 + 1013904223;
        float slope = fabsf((float)((x * (i + 1) + y * (4 - i) + 384) % 1024) / 512 - 1);
        color.f[i] = 0.9F * slope + 0.1F * (float)(*random >> 8) / (1 << 24);
        if (info->type == TG_TYPE_UINT)
            color.u[i] = (uint32_t)(color.f[i] * (info->element_B == 1 ? 255.0F : 65535.0F));
    }
    return color;
}

uint8_t *bench_arg_data(const struct bench_arg *arg, struct bench_size size, uint32_t seed)
{
    const struct tg_format_info *info = tg_format_info(arg->format);
    size_t size_B = bench_arg_size_B(arg, size), done_B = 0;
    uint8_t *data = malloc(size_B);
    bench_require(data, "out of memory");
    /* Packing is slow, so a large picture repeats, after a prime number of rows. */
    uint32_t width = bench_arg_size(arg, size).width, count = width > 16384 ? 65521 : 61 * width;
    for (uint32_t i = 0; i < count && done_B < size_B; i++, done_B += info->element_B) {
        union tg_color color = shade(info, i % width, i / width, &seed);
        BENCH_OK(tg_format_pack(arg->format, &color, data + done_B));
    }
    for (; done_B < size_B; done_B *= 2)
        memcpy(data + done_B, data, done_B < size_B - done_B ? done_B : size_B - done_B);
    return data;
}

static float tolerance_of(const struct tg_format_info *info)
{
    uint32_t channel_B = info->element_B / info->channel_count;
    if (channel_B == 1)
        return 2.5F / 255; /* a filter may have 8-bit weights */
    return channel_B == 2 && info->type == TG_TYPE_FLOAT ? 2e-3F : 1e-4F;
}

bool bench_case_agrees(const struct bench_case *c, struct bench_size size, const uint8_t *a,
                       const uint8_t *b)
{
    const struct bench_arg *result = bench_case_result(c);
    const struct tg_format_info *info = tg_format_info(result->format);
    size_t size_B = bench_arg_size_B(result, size);
    bool is_same = memcmp(a, b, size_B) == 0;
    if (is_same || info->type == TG_TYPE_UINT)
        return is_same;
    float tolerance = fmaxf(c->tolerance, tolerance_of(info));
    for (size_t at_B = 0; at_B < size_B; at_B += info->element_B) {
        if (memcmp(a + at_B, b + at_B, info->element_B) == 0)
            continue;
        union tg_color x, y;
        BENCH_OK(tg_format_unpack(result->format, a + at_B, &x));
        BENCH_OK(tg_format_unpack(result->format, b + at_B, &y));
        for (int i = 0; i < 4; i++)
            if (!(fabsf(x.f[i] - y.f[i]) <= tolerance * fmaxf(1, fabsf(x.f[i]))))
                return false;
    }
    return true;
}
