/* Images through Intel's driver, against the OpenCL 1.2 specification's section 8, written in C. */
#include "intel.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct shape {
    const char *name;
    cl_mem_object_type type;
    unsigned dimensions; /* before the array index */
    size_t extent[3];
} shapes[] = {
    { "image1d", CL_MEM_OBJECT_IMAGE1D, 1, { 37, 1, 1 } },
    { "image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, { 37, 5, 1 } },
    { "image2d", CL_MEM_OBJECT_IMAGE2D, 2, { 37, 35, 1 } },
    { "image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, { 19, 11, 5 } },
    { "image3d", CL_MEM_OBJECT_IMAGE3D, 3, { 19, 11, 5 } },
    { "image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, { 301, 1, 1 } },
};

static const struct format {
    cl_image_format cl;
    const char *channels;
    unsigned channel_B;
    enum {
        UNORM,
        SNORM,
        HALF,
        FLOAT,
        SINT,
        UINT
    } kind;
} formats[] = {
    { { CL_RGBA, CL_UNORM_INT8 }, "rgba", 1, UNORM },
    { { CL_BGRA, CL_UNORM_INT8 }, "bgra", 1, UNORM },
    { { CL_R, CL_UNORM_INT8 }, "r", 1, UNORM },
    { { CL_A, CL_UNORM_INT8 }, "a", 1, UNORM },
    { { CL_RG, CL_UNORM_INT16 }, "rg", 2, UNORM },
    { { CL_RGBA, CL_SNORM_INT16 }, "rgba", 2, SNORM },
    { { CL_RG, CL_SNORM_INT8 }, "rg", 1, SNORM },
    { { CL_RGBA, CL_HALF_FLOAT }, "rgba", 2, HALF },
    { { CL_R, CL_FLOAT }, "r", 4, FLOAT },
    { { CL_RGBA, CL_FLOAT }, "rgba", 4, FLOAT },
    { { CL_RGBA, CL_SIGNED_INT8 }, "rgba", 1, SINT },
    { { CL_RG, CL_SIGNED_INT32 }, "rg", 4, SINT },
    { { CL_R, CL_UNSIGNED_INT16 }, "r", 2, UINT },
    { { CL_RGBA, CL_UNSIGNED_INT32 }, "rgba", 4, UINT },
};

enum {
    MAX_TEXELS = 37 * 35,
    SAMPLES = 96,
};

/* An image, and the bytes that it should hold. */
struct image {
    const struct shape *shape;
    const struct format *format;
    size_t texel_B, texels;
    cl_mem memory;
    uint8_t bytes[MAX_TEXELS * 16];
};

union color {
    float f[4];
    int32_t i[4];
    uint32_t ui[4];
};

static size_t component(char channel)
{
    static const char order[] = "rgba";
    return (size_t)(strchr(order, channel) - order);
}

static double largest(const struct format *format)
{
    return ldexp(1, (int)format->channel_B * 8 - (format->kind == SNORM || format->kind == SINT)) -
           1;
}

/* Its floats are multiples of 1/64 from -2 to 2, which halves hold exactly. */
static union color random_color(const struct format *format, uint64_t *seed)
{
    union color color;
    for (size_t i = 0; i < 4; i++)
        if (format->kind < SINT)
            color.f[i] = (float)test_between(seed, 0, 256) / 64 - 2;
        else
            color.i[i] = (int32_t)test_random(seed) >> test_between(seed, 0, 31);
    return color;
}

static uint32_t encode(const struct format *format, union color color, size_t i)
{
    double top = largest(format);
    switch (format->kind) {
    case UNORM:
    case SNORM:
        return (uint32_t)lrint(fmin(fmax(color.f[i], format->kind == UNORM ? 0 : -1), 1) * top);
    case HALF:
        return color.f[i] == 0
                   ? 0
                   : (color.ui[i] >> 16 & 0x8000) | ((color.ui[i] >> 13 & 0x3ffff) - (112 << 10));
    case SINT:
        return (uint32_t)lrint(fmin(fmax(color.i[i], -top - 1), top));
    default:
        return (uint32_t)fmin(color.ui[i], top);
    }
}

static double decode(const struct format *format, uint32_t bits)
{
    double top = largest(format), is_signed = bits > top ? bits - 2 * (top + 1) : bits;
    const double values[] = {
        [UNORM] = bits / top,
        [SNORM] = fmax(is_signed / top, -1),
        [HALF] = bits ? ldexp((bits & 0x8000 ? -1 : 1) * (1024.0 + (bits & 1023)),
                              (int)(bits >> 10 & 31) - 25)
                      : 0,
        [FLOAT] = (union color){ .ui = { bits } }.f[0],
        [SINT] = is_signed,
        [UINT] = bits,
    };
    return values[format->kind];
}

static void put(struct image *image, size_t texel, union color color)
{
    const struct format *format = image->format;
    for (size_t i = 0; format->channels[i]; i++) {
        uint32_t bits = encode(format, color, component(format->channels[i]));
        memcpy(&image->bytes[texel * image->texel_B + i * format->channel_B], &bits,
               format->channel_B);
    }
}

/* The number of a texel, or SIZE_MAX outside the image. */
static size_t texel_at(const struct image *image, const size_t at[3])
{
    const size_t *extent = image->shape->extent;
    bool inside = at[0] < extent[0] && at[1] < extent[1] && at[2] < extent[2];
    return inside ? (at[2] * extent[1] + at[1]) * extent[0] + at[0] : SIZE_MAX;
}

static double get(const struct image *image, size_t texel, size_t wanted)
{
    const struct format *format = image->format;
    for (size_t i = 0; format->channels[i]; i++) {
        uint32_t bits = 0;
        if (texel != SIZE_MAX)
            memcpy(&bits, &image->bytes[texel * image->texel_B + i * format->channel_B],
                   format->channel_B);
        if (component(format->channels[i]) == wanted)
            return decode(format, bits);
    }
    return wanted == 3;
}

static void create(struct image *image, const struct shape *shape, const struct format *format,
                   uint64_t *seed)
{
    const size_t *extent = shape->extent;
    *image = (struct image){ shape, format, strlen(format->channels) * format->channel_B,
                             extent[0] * extent[1] * extent[2] };
    for (size_t texel = 0; texel < image->texels; texel++)
        put(image, texel, random_color(format, seed));
    cl_image_desc desc = { shape->type, extent[0], extent[1], extent[2],
                           extent[shape->dimensions % 3] };
    if (shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        desc.buffer = clCreateBuffer(intel.context, 0, sizeof image->bytes, nullptr, nullptr);
    cl_int error;
    image->memory = clCreateImage(intel.context, 0, &format->cl, &desc, nullptr, &error);
    OK(error);
    if (desc.buffer)
        OK(clReleaseMemObject(desc.buffer));
    OK(clEnqueueWriteImage(intel.queue, image->memory, CL_TRUE, (size_t[3]){}, extent, 0, 0,
                           image->bytes, 0, nullptr, nullptr));
}

static void check_and_release(const struct image *image)
{
    static uint8_t got[sizeof image->bytes];
    OK(clEnqueueReadImage(intel.queue, image->memory, CL_TRUE, (size_t[3]){}, image->shape->extent,
                          0, 0, got, 0, nullptr, nullptr));
    char what[64];
    snprintf(what, sizeof what, "%s, format %td", image->shape->name, image->format - formats);
    test_same_bytes(got, image->bytes, image->texels * image->texel_B, what);
    OK(clReleaseMemObject(image->memory));
}

/* The nth texel of a box. */
static size_t texel_in(const struct image *image, const size_t origin[3], const size_t region[3],
                       size_t n)
{
    return texel_at(image,
                    (size_t[]){ origin[0] + n % region[0], origin[1] + n / region[0] % region[1],
                                origin[2] + n / region[0] / region[1] });
}

static void transfer(const struct shape *shape, const struct format *format, uint64_t *seed)
{
    static struct image a, b;
    create(&a, shape, format, seed);
    create(&b, shape, format, seed);
    size_t region[3], from[3], to[3], texel_B = a.texel_B;
    for (size_t i = 0; i < 3; i++) {
        uint32_t size = (uint32_t)shape->extent[i];
        region[i] = test_between(seed, (size + 3) / 4, size);
        from[i] = test_between(seed, 0, size - (uint32_t)region[i]);
        to[i] = test_between(seed, 0, size - (uint32_t)region[i]);
    }
    size_t count = region[0] * region[1] * region[2];

    static uint8_t box[sizeof a.bytes];
    union color color = random_color(format, seed);
    /* The driver packs a fill's colour itself, and neither rounds nor clamps it. */
    for (size_t i = 0; i < 4; i++)
        if (format->kind <= SNORM)
            color.f[i] = (float)(color.f[i] > 0);
        else if (format->kind >= SINT)
            color.i[i] &= 0x7f;
    OK(clEnqueueCopyImage(intel.queue, a.memory, b.memory, from, to, region, 0, nullptr, nullptr));
    OK(clEnqueueReadImage(intel.queue, b.memory, CL_TRUE, from, region, 0, 0, box, 0, nullptr,
                          nullptr));
    OK(clEnqueueWriteImage(intel.queue, a.memory, CL_TRUE, from, region, 0, 0, box, 0, nullptr,
                           nullptr));
    OK(clEnqueueFillImage(intel.queue, a.memory, &color, to, region, 0, nullptr, nullptr));

    for (size_t n = 0; n < count; n++)
        memcpy(&b.bytes[texel_in(&b, to, region, n) * texel_B],
               &a.bytes[texel_in(&a, from, region, n) * texel_B], texel_B);
    for (size_t n = 0; n < count; n++) {
        size_t at_B = texel_in(&a, from, region, n) * texel_B;
        memcpy(&a.bytes[at_B], &b.bytes[at_B], texel_B);
    }
    for (size_t n = 0; n < count; n++)
        put(&a, texel_in(&a, to, region, n), color);
    check_and_release(&a);
    check_and_release(&b);
}

START_TEST(the_driver_reads_writes_copies_and_fills)
{
    uint64_t seed = _i;
    for (size_t i = 0; i < COUNT(formats); i++)
        transfer(&shapes[_i], &formats[i], &seed);
}
END_TEST

/* Runs one of images.cl's kernels. Colours go in and come back. */
static void run(const char *verb, const struct image *image, cl_sampler sampler,
                const union color *at, union color *colors, size_t count)
{
    static const char *const suffixes[] = { "f", "f", "f", "f", [SINT] = "i", [UINT] = "ui" };
    char name[64];
    snprintf(name, sizeof name, "%s_%s_%s", verb, image->shape->name,
             suffixes[image->format->kind]);
    cl_mem color_buffer = intel_buffer(colors, count * sizeof *colors);
    cl_mem places = intel_buffer(at, count * sizeof *at);
    intel_run(name, count, 0, (void *[]){ color_buffer, places, image->memory, sampler, nullptr });
    intel_take(color_buffer, colors, count * sizeof *colors);
    OK(clReleaseMemObject(places));
}

static bool matches(const struct image *image, union color got, size_t i, double want)
{
    if (image->format->kind < SINT)
        return fabs(got.f[i] - want) < 1e-4;
    return (image->format->kind == SINT ? (double)got.i[i] : got.ui[i]) == want;
}

START_TEST(kernels_load_and_store_every_texel)
{
    static struct image image;
    static union color at[MAX_TEXELS], colors[MAX_TEXELS];
    uint64_t seed = _i;
    const size_t *extent = shapes[_i].extent;
    for (const struct format *format = formats; format < formats + COUNT(formats); format++) {
        create(&image, &shapes[_i], format, &seed);
        for (size_t n = 0; n < image.texels; n++)
            at[n] = (union color){ .ui = { n % extent[0], n / extent[0] % extent[1],
                                           n / extent[0] / extent[1] } };
        run("load", &image, nullptr, at, colors, image.texels);
        for (size_t n = 0; n < 4 * image.texels; n++)
            if (!matches(&image, colors[n / 4], n % 4, get(&image, n / 4, n % 4)))
                ck_abort_msg("format %td: component %zu is wrong", format - formats, n);

        for (size_t n = 0; n < image.texels; n++)
            put(&image, n, colors[n] = random_color(format, &seed));
        run("store", &image, nullptr, at, colors, image.texels);
        check_and_release(&image);
    }
}
END_TEST

static const struct sampler {
    cl_addressing_mode addressing;
    bool normalized;
} samplers[] = {
    { CL_ADDRESS_CLAMP_TO_EDGE, false }, { CL_ADDRESS_CLAMP_TO_EDGE, true },
    { CL_ADDRESS_CLAMP, false },         { CL_ADDRESS_CLAMP, true },
    { CL_ADDRESS_REPEAT, true },         { CL_ADDRESS_MIRRORED_REPEAT, true },
};

/* The texel at a coordinate, or the nth of the two around it, with its weight. */
static size_t tap(const struct sampler *sampler, bool linear, double s, double size, unsigned n,
                  double *weight)
{
    if (sampler->addressing == CL_ADDRESS_REPEAT)
        s -= floor(s);
    if (sampler->addressing == CL_ADDRESS_MIRRORED_REPEAT)
        s = fabs(s - 2 * rint(s / 2));
    double u = (sampler->normalized ? s * size : s) - 0.5 * linear, index = floor(u) + n;
    *weight *= linear ? 1 - fabs(u - index) : !n;
    if (sampler->addressing == CL_ADDRESS_REPEAT)
        index = fmod(index + size, size);
    else if (sampler->addressing != CL_ADDRESS_CLAMP)
        index = fmin(fmax(index, 0), size - 1);
    return (size_t)(int64_t)index;
}

static double sample(const struct image *image, const struct sampler *sampler, bool linear,
                     union color at, size_t wanted)
{
    const struct shape *shape = image->shape;
    double sum = 0;
    for (unsigned corner = 0; corner < 1U << shape->dimensions; corner++) {
        size_t texel[3];
        double weight = 1;
        for (unsigned i = 0; i < 3; i++) {
            double size = (double)shape->extent[i];
            texel[i] = i < shape->dimensions
                           ? tap(sampler, linear, at.f[i], size, corner >> i & 1, &weight)
                           : (size_t)fmin(fmax(rintf(at.f[i]), 0), size - 1);
        }
        sum += weight * get(image, texel_at(image, texel), wanted);
    }
    return sum;
}

static void check_sampler(const struct image *image, const struct sampler *sampler, bool linear,
                          uint64_t *seed)
{
    /* Odd eighths keep clear of the edges of texels. Array indices come in halves. */
    union color at[SAMPLES] = {}, colors[SAMPLES] = {};
    for (size_t n = 0; n < SAMPLES; n++)
        for (unsigned i = 0; i < 3; i++) {
            float size = (float)image->shape->extent[i];
            float place =
                (float)test_between(seed, 0, 6 * (uint32_t)size + 8) / 4 - size / 4 - 1.125F;
            at[n].f[i] = i >= image->shape->dimensions ? floorf(2 * place) / 2
                         : sampler->normalized         ? place / size
                                                       : place;
        }
    if (!sampler->normalized)
        at[0] = (union color){ .f = { -0x1p-22F, 1, 1 } };

    cl_sampler object = clCreateSampler(intel.context, sampler->normalized, sampler->addressing,
                                        linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, nullptr);
    run("sample", image, object, at, colors, SAMPLES);
    OK(clReleaseSampler(object));
    for (size_t n = 0; n < 4 * (size_t)SAMPLES; n++)
        if (!matches(image, colors[n / 4], n % 4, sample(image, sampler, linear, at[n / 4], n % 4)))
            ck_abort_msg(
                "format %td, sampler %td, linear %d: component %zu at (%g, %g, %g) is 0x%x, not %g",
                image->format - formats, sampler - samplers, linear, n % 4, at[n / 4].f[0],
                at[n / 4].f[1], at[n / 4].f[2], colors[n / 4].ui[n % 4],
                sample(image, sampler, linear, at[n / 4], n % 4));
}

/* Intel's compiler works around the sampler's faults, so they must make no difference. */
START_TEST(kernels_sample)
{
    static struct image image;
    uint64_t seed = _i;
    intel.sim->fault_sampler(_i % 2);
    for (const struct format *format = formats; format < formats + COUNT(formats); format++) {
        create(&image, &shapes[_i / 2], format, &seed);
        for (size_t i = 0; i < COUNT(samplers); i++)
            for (int linear = 0; linear <= (format->kind < SINT); linear++)
                check_sampler(&image, &samplers[i], linear, &seed);
        OK(clReleaseMemObject(image.memory));
    }
}
END_TEST

static void compile(void)
{
    intel_compile("images.cl", "");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("sim-intel-images");
    if (!intel_available("Intel's images"))
        return suite;
    TCase *tcase = test_case(suite, "images");
    tcase_add_unchecked_fixture(tcase, compile, nullptr);
    tcase_add_checked_fixture(tcase, intel_start, intel_stop);
    tcase_add_loop_test(tcase, the_driver_reads_writes_copies_and_fills, 0, COUNT(shapes));
    tcase_add_loop_test(tcase, kernels_load_and_store_every_texel, 0, COUNT(shapes));
    tcase_add_loop_test(tcase, kernels_sample, 0, 2 * (COUNT(shapes) - 1));
    return suite;
}
