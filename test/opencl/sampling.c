/* Samplers, against the formulas of the OpenCL specification. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "opencl/rig.h"

enum {
    POINTS = 512,
};

static const cl_image_format red = { CL_R, CL_FLOAT };
static const int sides[3] = { 5, 4, 3 };

struct mode {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

/* The modes that the specification defines. */
static const struct mode modes[] = {
    { CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST },
    { CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR },
    { CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST },
    { CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR },
    { CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR },
    { CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST },
    { CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST },
    { CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR },
    { CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST },
    { CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR },
};

static void run_with(cl_kernel kernel, const cl_mem memories[2], size_t items,
                     const cl_sampler_properties *properties)
{
    cl_int error;
    cl_sampler sampler = clCreateSamplerWithProperties(rig.context, properties, &error);
    ASSERT_CL(error);
    RIG_ARG(kernel, 2, cl_sampler, sampler);
    rig_run(kernel, memories, 2, (size_t[3]){ items });
    ASSERT_CL(clReleaseSampler(sampler));
}

/* Replaces each point by its colour. */
static void sample(cl_kernel kernel, cl_mem image, struct mode mode, cl_float4 points[POINTS])
{
    cl_mem memories[] = { image, rig_buffer(POINTS * sizeof *points, points) };
    run_with(kernel, memories, POINTS,
             (cl_sampler_properties[]){ CL_SAMPLER_NORMALIZED_COORDS, mode.normalized,
                                        CL_SAMPLER_ADDRESSING_MODE, mode.addressing,
                                        CL_SAMPLER_FILTER_MODE, mode.filter, 0 });
    rig_read(memories[1], points, POINTS * sizeof *points);
}

static cl_kernel sampling_kernel(const char *options)
{
    const char *source = "kernel void k(read_only IMAGE image, global float4 *p, sampler_t s) {"
                         "    p += get_global_id(0);"
                         "    *p = read_imagef(image, s, p->AT);"
                         "}";
    return rig_kernel(rig_program(source, options), "k");
}

/* The weight that a coordinate gives to texel i of its axis. */
static double weight(struct mode mode, float coordinate, int side, int i)
{
    double u = coordinate;
    if (mode.addressing == CL_ADDRESS_REPEAT)
        u -= floor(u);
    if (mode.addressing == CL_ADDRESS_MIRRORED_REPEAT)
        u = fabs(u - 2 * rint(u / 2));
    if (mode.normalized)
        u *= side;
    u = mode.filter == CL_FILTER_LINEAR ? u - 0.5 : floor(u);
    double sum = 0;
    for (int tap = (int)floor(u); tap <= floor(u) + 1; tap++) {
        int texel = mode.addressing == CL_ADDRESS_CLAMP    ? tap
                    : mode.addressing == CL_ADDRESS_REPEAT ? (tap + side) % side
                                                           : (int)fmin(fmax(tap, 0), side - 1);
        sum += texel == i ? 1 - fabs(u - tap) : 0;
    }
    return sum;
}

static const struct shape {
    const char *options;
    cl_mem_object_type type;
    int axes, layer_axis;
} shapes[] = {
    { "-DIMAGE=image1d_t -DAT=x", CL_MEM_OBJECT_IMAGE1D, 1, -1 },
    { "-DIMAGE=image1d_array_t -DAT=xy", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, 1 },
    { "-DIMAGE=image2d_t -DAT=xy", CL_MEM_OBJECT_IMAGE2D, 2, -1 },
    { "-DIMAGE=image2d_array_t -DAT=xyz", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, 2 },
    { "-DIMAGE=image3d_t -DAT=xyzw", CL_MEM_OBJECT_IMAGE3D, 3, -1 },
};

static cl_image_desc desc_of(const struct shape *shape)
{
    return (cl_image_desc){ shape->type, sides[0], sides[1], sides[2],
                            sides[shape->layer_axis == 1 ? 1 : 2] };
}

static double expected(const struct shape *shape, struct mode mode, const float *texels,
                       cl_float4 at)
{
    double sum = 0;
    for (int i = 0; i < sides[0] * sides[1] * sides[2]; i++) {
        int index[3] = { i % sides[0], i / sides[0] % sides[1], i / sides[0] / sides[1] };
        double term = texels[i];
        for (int d = 0; d < 3; d++)
            if (d < shape->axes)
                term *= weight(mode, at.s[d], sides[d], index[d]);
            else if (d == shape->layer_axis)
                term *= index[d] == (int)fminf(fmaxf(rintf(at.s[d]), 0), (float)sides[d] - 1);
            else
                term *= index[d] == 0;
        sum += term;
    }
    return sum;
}

START_TEST(every_sampler_follows_the_specification)
{
    const struct shape *shape = &shapes[_i];
    uint64_t seed = _i;
    float texels[5 * 4 * 3];
    for (size_t i = 0; i < COUNT(texels); i++)
        texels[i] = (float)test_between(&seed, 1, 1000);
    cl_mem image = rig_image(CL_MEM_COPY_HOST_PTR, red, desc_of(shape), texels);
    cl_kernel kernel = sampling_kernel(shape->options);
    for (size_t m = 0; m < COUNT(modes); m++) {
        /* Sixteenths are exact, and often fall on an edge or between two layers. */
        cl_float4 points[POINTS], colors[POINTS];
        /* In a mirrored copy of the image, Gen gives an edge to the texel on its other side. */
        bool avoids_edges = rig_is_gen() && modes[m].addressing == CL_ADDRESS_MIRRORED_REPEAT &&
                            modes[m].filter == CL_FILTER_NEAREST;
        float first = avoids_edges ? -2 + 0x1p-9F : -2;
        for (int i = 0; i < POINTS * 4; i++)
            points[i / 4].s[i % 4] = (float)test_between(&seed, 0, 16 * 8) / 16 + first;
        memcpy(colors, points, sizeof points);
        sample(kernel, image, modes[m], colors);
        for (int i = 0; i < POINTS; i++) {
            double want = expected(shape, modes[m], texels, points[i]);
            if (!(fabs(colors[i].x - want) < 1e-3) || colors[i].w != 1)
                ck_abort_msg("mode %zu, point %d: %g, not %g", m, i, colors[i].x, want);
        }
    }
}
END_TEST

/* The image lies against an inaccessible page, at one end or the other. */
START_TEST(no_coordinate_leaves_the_image)
{
    const float wild[] = {
        NAN, INFINITY, -INFINITY, 0x1p31F, -0x1p31F, 0x1p32F, -1e-30F, 1, 3e38F
    };
    const struct shape *shape = &shapes[3 + _i % 2];
    size_t count = (size_t)sides[0] * sides[1] * sides[2];
    float *texels = (float *)test_guarded_alloc(count * sizeof *texels, _i / 2);
    for (size_t i = 0; i < count; i++)
        texels[i] = 1;
    cl_mem image = rig_image(CL_MEM_USE_HOST_PTR, red, desc_of(shape), texels);
    cl_kernel kernel = sampling_kernel(shape->options);
    uint64_t seed = _i;
    for (cl_addressing_mode mode = CL_ADDRESS_NONE; mode <= CL_ADDRESS_MIRRORED_REPEAT; mode++) {
        cl_float4 points[POINTS];
        for (int i = 0; i < POINTS * 4; i++)
            points[i / 4].s[i % 4] = wild[test_between(&seed, 0, COUNT(wild) - 1)];
        sample(kernel, image, (struct mode){ CL_TRUE, mode, CL_FILTER_LINEAR }, points);
        for (int i = 0; i < POINTS; i++)
            ck_assert(points[i].x == 1 ||
                      (mode == CL_ADDRESS_CLAMP && points[i].x >= 0 && points[i].x < 1));
    }
    test_guarded_free(texels, count * sizeof *texels);
}
END_TEST

/*
 * Gen's sampler is said to miss the border for integer formats, and for coordinates a hair below 0.
 * Each column of the result is a way of reading: a sampler from the host or from the program, at
 * unnormalised, normalised or integer coordinates.
 */
static const char border_source[] =
    "constant sampler_t own = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;"
    "constant sampler_t own_unit = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | "
    "CLK_FILTER_NEAREST;"
    "kernel void k(read_only IMAGE image, global float8 *p, sampler_t s, sampler_t unit) {"
    "    p += get_global_id(0);"
    "    float4 at = p->lo, scaled = p->hi;"
    "    int4 index = convert_int4(floor(at));"
    "    *p = (float8)(READ(image, s, at.AT).x, READ(image, own, at.AT).x,"
    "                  READ(image, unit, scaled.AT).x, READ(image, own_unit, scaled.AT).x,"
    "                  READ(image, s, index.AT).x, READ(image, own, index.AT).x, 0, 0);"
    "}";

static cl_kernel border_kernel(const struct shape *shape, bool is_integer)
{
    char options[128];
    snprintf(options, sizeof options, "%s -DREAD=read_image%s", shape->options,
             is_integer ? "ui" : "f");
    cl_kernel kernel = rig_kernel(rig_program(border_source, options), "k");
    for (cl_bool normalized = CL_FALSE; normalized <= CL_TRUE; normalized++) {
        cl_sampler sampler =
            clCreateSampler(rig.context, normalized, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr);
        RIG_ARG(kernel, 2 + normalized, cl_sampler, sampler);
        ASSERT_CL(clReleaseSampler(sampler));
    }
    return kernel;
}

START_TEST(the_border_starts_just_outside)
{
    const float places[] = { -0x1p-22F, -0x1p-40F, -0.5F, -3, 0, 0.75F, 1.25F, 2.25F, 5.25F, 9 };
    const struct shape *shape = &shapes[_i / 2];
    bool is_integer = _i % 2;
    float texels[5 * 4 * 3];
    uint32_t integers[COUNT(texels)];
    for (uint32_t i = 0; i < COUNT(texels); i++)
        texels[i] = (float)(integers[i] = i + 1);
    cl_image_format format = { CL_R, is_integer ? CL_UNSIGNED_INT32 : CL_FLOAT };
    cl_mem image = rig_image(CL_MEM_COPY_HOST_PTR, format, desc_of(shape),
                             is_integer ? (void *)integers : texels);

    uint64_t seed = _i;
    cl_float8 points[POINTS], got[POINTS];
    for (int i = 0; i < POINTS * 4; i++) {
        int axis = i % 4;
        float place = places[test_between(&seed, 0, COUNT(places) - 1)];
        if (axis == shape->layer_axis)
            place = floorf(place); /* so that integer coordinates name the same layer */
        points[i / 4].lo.s[axis] = place;
        points[i / 4].hi.s[axis] = axis < shape->axes ? place / (float)sides[axis] : place;
    }
    cl_mem memories[] = { image, rig_buffer(sizeof points, points) };
    rig_run(border_kernel(shape, is_integer), memories, 2, (size_t[3]){ POINTS });
    rig_read(memories[1], got, sizeof got);
    const struct mode mode = { CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST };
    for (int i = 0; i < POINTS * 6; i++) {
        double want = expected(shape, mode, texels, points[i / 6].lo);
        if (got[i / 6].s[i % 6] != want)
            ck_abort_msg("point %d, way %d: %g, not %g", i / 6, i % 6, got[i / 6].s[i % 6], want);
    }
}
END_TEST

static const char level_source[] =
    "kernel void fill(write_only image2d_t image) {"
    "    int level = (int)get_global_id(2) - 1;"
    "    write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), level, (float4)(10 * "
    "level));"
    "}"
    "kernel void look(read_only image2d_t image, global float *out, sampler_t s) {"
    "    const sampler_t own = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;"
    "    float2 at = (float2)(0.9f, 0.9f);"
    "    out[0] = get_image_num_mip_levels(image);"
    "    out[1] = read_imagef(image, own, at).x;"
    "    out[2] = read_imagef(image, own, at, 1.75f).x;"
    "    out[3] = read_imagef(image, s, at, 1.25f).x;"
    "    out[4] = read_imagef(image, s, at, 1e9f).x;"
    "    out[5] = read_imagef(image, s, at, NAN).x;"
    "    out[6] = read_imagef(image, s, at, (float2)(1 / 64.f, 0), (float2)(0, 4 / 32.f)).x;"
    "}";

START_TEST(levels_are_written_chosen_and_blended)
{
    rig_open(rig_tilings[_i]);
    cl_program program = rig_program(level_source, nullptr);
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, 64, 32, .num_mip_levels = 4 };
    float got[7];
    cl_mem memories[] = { rig_image(0, red, desc, nullptr), rig_buffer(sizeof got, nullptr) };
    rig_run(rig_kernel(program, "fill"), memories, 1, (size_t[]){ 64, 32, 6 });
    run_with(rig_kernel(program, "look"), memories, 1,
             (cl_sampler_properties[]){ CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_FILTER_LINEAR, 0 });
    rig_read(memories[1], got, sizeof got);
    const float want[] = { 4, 0, 20, 12.5F, 30, 0, 20 };
    for (size_t i = 0; i < COUNT(want); i++)
        ck_assert_msg(fabsf(got[i] - want[i]) < 1e-4F, "%zu: %g", i, got[i]);

    ASSERT_CL(clEnqueueReadImage(rig.queue, memories[0], CL_TRUE, (size_t[]){ 7, 3, 3 },
                                 (size_t[]){ 1, 1, 1 }, 0, 0, got, 0, nullptr, nullptr));
    ck_assert_float_eq(got[0], 30);
    rig_close();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver sampling");
    TCase *tcase = rig_case(suite, "samplers");
    tcase_add_loop_test(tcase, every_sampler_follows_the_specification, 0, COUNT(shapes));
    tcase_add_loop_test(tcase, no_coordinate_leaves_the_image, 0, 4);
    tcase_add_loop_test(tcase, the_border_starts_just_outside, 0, 2 * COUNT(shapes));
    if (!rig_is_gen())
        tcase_add_loop_test(test_case(suite, "levels"), levels_are_written_chosen_and_blended, 0,
                            COUNT(rig_tilings));
    return suite;
}
