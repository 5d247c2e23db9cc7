/* Kernels' texels against the library's own packing, and their places against its transfers. */
#include <tegula/format.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "opencl/rig.h"

static const size_t origin[4];

static cl_mem image_of(cl_image_format format, cl_image_desc desc, void *pixels)
{
    return rig_image(pixels ? CL_MEM_COPY_HOST_PTR : 0, format, desc, pixels);
}

static const char format_source[] =
    "kernel void k(read_only IMAGE in, write_only IMAGE out, global uint4 *read,"
    "              global uint4 *written) {"
    "    int x = get_global_id(0);"
    "    *(global COLOR *)(read + x) = READ(in, (int2)(x, 0));"
    "    WRITE(out, (int2)(x, 0), *(global COLOR *)(written + x));"
    "}";

enum {
    TEXELS = 256,
};

/* Some floats are exact codes, ties or out of range, and some are anything at all. */
static union tg_color random_color(uint64_t *seed, bool is_integer)
{
    union tg_color color;
    test_scramble(seed, &color, sizeof color);
    for (int i = 0; i < 4; i++)
        if (is_integer)
            color.i[i] /= 1 << test_between(seed, 0, 30);
        else if (test_between(seed, 0, 3))
            color.f[i] = (float)test_between(seed, 0, 640) / 256 - 1.25F;
    return color;
}

/* A normalised channel may be one float off, except at 0 and 1. */
static bool agree(const struct tg_format_info *info, union tg_color got, union tg_color want, int i)
{
    bool is_normalised = info->type == TG_TYPE_UNORM || info->type == TG_TYPE_SNORM;
    if (is_normalised && want.f[i] != truncf(want.f[i]))
        return nextafterf(got.f[i], want.f[i]) == want.f[i];
    return got.u[i] == want.u[i] ||
           (info->type == TG_TYPE_FLOAT && isnan(got.f[i]) && isnan(want.f[i]));
}

static void check_format(cl_kernel kernel, cl_image_format name, enum tg_format format,
                         bool is_integer)
{
    const struct tg_format_info *info = tg_format_info(format);
    size_t element_B = info->element_B;
    uint64_t seed = format;
    uint8_t stored[TEXELS * 16];
    union tg_color read[TEXELS], written[TEXELS];
    test_scramble(&seed, stored, sizeof stored);
    tg_format_pack(format, &(union tg_color){ .f = { 1, 1, 1, 1 } }, stored);
    for (int x = 0; x < TEXELS; x++)
        written[x] = random_color(&seed, is_integer);
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, TEXELS, 1 };
    cl_mem memories[] = { image_of(name, desc, stored), image_of(name, desc, nullptr),
                          rig_buffer(sizeof read, nullptr), rig_buffer(sizeof written, written) };
    rig_run(kernel, memories, COUNT(memories), (size_t[3]){ TEXELS });
    rig_read(memories[2], read, sizeof read);
    uint8_t packed[TEXELS * 16];
    ASSERT_CL(clEnqueueReadImage(rig.queue, memories[1], CL_TRUE, origin,
                                 (size_t[]){ TEXELS, 1, 1 }, 0, 0, packed, 0, nullptr, nullptr));
    for (int x = 0; x < TEXELS; x++) {
        union tg_color want;
        uint8_t element[16];
        tg_format_unpack(format, stored + x * element_B, &want);
        for (int i = 0; i < (name.image_channel_order == CL_DEPTH ? 1 : 4); i++)
            if (!agree(info, read[x], want, i))
                ck_abort_msg("%s: read %#x, not %#x", info->name, read[x].u[i], want.u[i]);
        tg_format_pack(format, &written[x], element);
        if (info->type != TG_TYPE_FLOAT || !rig_is_gen()) {
            test_same_bytes(packed + x * element_B, element, element_B, info->name);
            continue;
        }
        /* The hardware converts, and need not keep a NaN's bits. */
        union tg_color got;
        tg_format_unpack(format, element, &want);
        tg_format_unpack(format, packed + x * element_B, &got);
        for (int i = 0; i < 4; i++)
            if (!agree(info, got, want, i))
                ck_abort_msg("%s: wrote %#x, not %#x", info->name, got.u[i], want.u[i]);
    }
}

static const char *const format_options[] = {
    "-DIMAGE=image2d_t -DCOLOR=float4 -DREAD=read_imagef -DWRITE=write_imagef",
    "-DIMAGE=image2d_t -DCOLOR=uint4 -DREAD=read_imageui -DWRITE=write_imageui",
    "-DIMAGE=image2d_t -DCOLOR=int4 -DREAD=read_imagei -DWRITE=write_imagei",
    "-DIMAGE=image2d_depth_t -DCOLOR=float -DREAD=read_imagef -DWRITE=write_imagef",
};

START_TEST(every_format_converts_as_the_library_does)
{
    cl_kernel kernel = rig_kernel(rig_program(format_source, format_options[_i]), "k");
    cl_image_format names[128];
    cl_uint count, checked = 0;
    ASSERT_CL(clGetSupportedImageFormats(rig.context, 0, CL_MEM_OBJECT_IMAGE2D, COUNT(names), names,
                                         &count));
    ck_assert_uint_le(count, COUNT(names));
    for (cl_uint i = 0; i < count; i++) {
        enum tg_format format;
        tg_format_from_opencl(names[i].image_channel_order, names[i].image_channel_data_type,
                              &format);
        enum tg_channel_type type = tg_format_info(format)->type;
        int row = type == TG_TYPE_UINT ? 1 : type == TG_TYPE_SINT ? 2 : 0;
        if ((names[i].image_channel_order == CL_DEPTH ? 3 : row) == _i) {
            check_format(kernel, names[i], format, row);
            checked++;
        }
    }
    ck_assert_uint_gt(checked, 0);
}
END_TEST

static const struct kind {
    const char *name, *coordinates;
    cl_mem_object_type type;
    size_t region[3];
    const char *size; /* the region, as a kernel finds it */
} kinds[] = {
    { "1d", "x", CL_MEM_OBJECT_IMAGE1D, { 150, 1, 1 }, "get_image_width(a), 1, 1" },
    { "1d_buffer", "x", CL_MEM_OBJECT_IMAGE1D_BUFFER, { 150, 1, 1 }, "get_image_width(a), 1, 1" },
    { "1d_array",
      "xy",
      CL_MEM_OBJECT_IMAGE1D_ARRAY,
      { 150, 5, 1 },
      "get_image_width(a), get_image_array_size(a), 1" },
    { "2d", "xy", CL_MEM_OBJECT_IMAGE2D, { 150, 37, 1 }, "get_image_dim(a), 1" },
    { "2d_array",
      "xyz",
      CL_MEM_OBJECT_IMAGE2D_ARRAY,
      { 150, 37, 3 },
      "get_image_dim(a), get_image_array_size(a)" },
    { "3d", "xyz", CL_MEM_OBJECT_IMAGE3D, { 150, 37, 3 }, "get_image_dim(a).xyz" },
    { "3d",
      "xyzx",
      CL_MEM_OBJECT_IMAGE3D,
      { 150, 37, 3 },
      "get_image_width(a), get_image_height(a), get_image_depth(a)" },
};

static cl_mem image_of_kind(const struct kind *kind, uint32_t *pixels, size_t size_B)
{
    cl_image_desc desc = { kind->type, kind->region[0], kind->region[1], kind->region[2],
                           kind->region[kind->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2] };
    if (kind->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        desc.buffer = rig_buffer(size_B, pixels);
    return image_of((cl_image_format){ CL_R, CL_UNSIGNED_INT32 }, desc,
                    desc.buffer ? nullptr : pixels);
}

/* The range reaches past every side, where reads give 0 and writes are lost. */
START_TEST(every_type_is_addressed_in_every_tiling)
{
    const struct kind *kind = &kinds[_i % COUNT(kinds)];
    char source[1024];
    snprintf(
        source, sizeof source,
        "kernel void k(FROM image%s_t a, global uint *seen, TO image%s_t b) {"
        "    int3 size = (int3)(%s);"
        "    int3 at = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));"
        "    at = size > 1 ? at - 1 : at;"
        "    uint4 texel = read_imageui(a, at.%s);"
        "    write_imageui(b, at.%s, ~texel);"
        "    if (all(at >= 0 & at < size)) seen[(at.z * size.y + at.y) * size.x + at.x] = texel.x;"
        "    else if (any(texel != (uint4)(0, 0, 0, 1))) seen[size.x * size.y * size.z] = 1;"
        "    if (get_image_channel_order(a) != CLK_R ||"
        "        get_image_channel_data_type(a) != CLK_UNSIGNED_INT32) seen[0] = 0;"
        "}",
        kind->name, kind->name, kind->size, kind->coordinates, kind->coordinates);
    rig_open(rig_tilings[_i / COUNT(kinds)]);
    size_t count = 1, global[3];
    for (int d = 0; d < 3; d++) {
        count *= kind->region[d];
        global[d] = kind->region[d] > 1 ? kind->region[d] + 2 : 1;
    }
    size_t size_B = count * sizeof(uint32_t);
    uint32_t *pixels = rig_alloc(size_B + 4), *got = rig_alloc(size_B + 4);
    test_scramble(&(uint64_t){ _i }, pixels, size_B);
    cl_mem memories[3] = { image_of_kind(kind, pixels, size_B), rig_buffer(size_B + 4, got) };
    /* The CPU works in place. Gen has no read_write images. */
    memories[2] = rig_is_gen() ? image_of_kind(kind, got, size_B) : memories[0];
    const char *options = rig_is_gen() ? "-cl-std=CL3.0 -Werror -DFROM=read_only -DTO=write_only"
                                       : "-cl-std=CL3.0 -Werror -DFROM=read_write -DTO=read_write";
    rig_run(rig_kernel(rig_program(source, options), "k"), memories, 3, global);
    rig_read(memories[1], got, size_B + 4);
    test_same_bytes(got, pixels, size_B + 4, "reads");

    ASSERT_CL(clEnqueueReadImage(rig.queue, memories[2], CL_TRUE, origin, kind->region, 0, 0, got,
                                 0, nullptr, nullptr));
    for (size_t i = 0; i < count; i++)
        pixels[i] = ~pixels[i];
    test_same_bytes(got, pixels, size_B, "writes");
    rig_close();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver texels");
    tcase_add_loop_test(rig_case(suite, "formats"), every_format_converts_as_the_library_does, 0,
                        COUNT(format_options) - rig_is_gen() /* which has no depth images */);
    tcase_add_loop_test(test_case(suite, "places"), every_type_is_addressed_in_every_tiling, 0,
                        (int)COUNT(kinds) * rig_tiling_count());
    return suite;
}
