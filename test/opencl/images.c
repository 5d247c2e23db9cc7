/* Images under every tiling: transfers, maps, host pointers, buffers beneath, and refusals. */
#include <tegula/cl_drm_modifier.h>

#include <string.h>

#include "opencl/pictures.h"

static size_t image_size_t(cl_mem image, cl_image_info name)
{
    size_t value;
    ASSERT_CL(clGetImageInfo(image, name, sizeof value, &value, nullptr));
    return value;
}

START_TEST(the_environment_sets_the_tiling)
{
    const cl_ulong intel = (cl_ulong)1 << 56, modifiers[] = { 0, intel | 1, intel | 2, intel | 9 };
    rig_open(rig_tilings[_i]);
    cl_ulong modifier;
    ASSERT_CL(clGetImageInfo(rig_image(0, RGBA8, picture(9, 9, 0), nullptr),
                             CL_IMAGE_DRM_MODIFIER_TEGULA, sizeof modifier, &modifier, nullptr));
    ck_assert_uint_eq(modifier, modifiers[_i]);
    rig_close();
}
END_TEST

START_TEST(a_kernel_fills_part_of_an_array)
{
    enum {
        WIDTH = 64,
        HEIGHT = 16,
        LAYERS = 8
    };
    const char *source =
        "kernel void fill(write_only image2d_array_t image) {"
        "    int3 at = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));"
        "    if (at.z < get_image_array_size(image) - 1)"
        "        write_imageui(image, at, (uint4)(0, 1, 2, 3));"
        "}";
    rig_open(rig_tilings[_i]);
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D_ARRAY, WIDTH, HEIGHT, .image_array_size = LAYERS };
    cl_mem image = rig_image(0, RGBA8, desc, nullptr);
    static uint32_t got[LAYERS * HEIGHT * WIDTH], want[COUNT(got)];
    write_pixels(image, AT(0), AT(WIDTH, HEIGHT, LAYERS), got);
    cl_kernel kernel = rig_kernel(rig_program(source, nullptr), "fill");
    RIG_ARG(kernel, 0, cl_mem, image);
    ASSERT_CL(clEnqueueNDRangeKernel(rig.queue, kernel, 3, nullptr, AT(32, 16, 8), AT(16, 4, 4), 0,
                                     nullptr, nullptr));
    read_pixels(image, AT(0), AT(WIDTH, HEIGHT, LAYERS), got);
    for (size_t i = 0; i < (size_t)(LAYERS - 1) * HEIGHT * WIDTH; i++)
        want[i] = i % WIDTH < WIDTH / 2 ? 0x03020100 : 0;
    test_same_bytes(got, want, sizeof got, "array");
    rig_close();
}
END_TEST

START_TEST(a_failed_map_writes_nothing_back)
{
    static uint8_t before[64 * 64 * 4], after[sizeof before];
    rig_open(rig_tilings[_i]);
    memset(before, 0xbb, sizeof before);
    cl_mem image = rig_image(CL_MEM_COPY_HOST_PTR, RGBA8, picture(64, 64, 0), before);
    cl_event gate = rig_user_event();
    size_t pitch_B;
    void *data = clEnqueueMapImage(rig.queue, image, CL_FALSE, CL_MAP_WRITE, AT(0), AT(64, 64, 1),
                                   &pitch_B, nullptr, 1, &gate, nullptr, nullptr);
    ck_assert_ptr_nonnull(data);
    ASSERT_CL(clSetUserEventStatus(gate, -1));
    ASSERT_CL(clFinish(rig.queue));
    ASSERT_CL(clEnqueueUnmapMemObject(rig.queue, image, data, 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueReadImage(rig.queue, image, CL_TRUE, AT(0), AT(64, 64, 1), 0, 0, after, 0,
                                 nullptr, nullptr));
    test_same_bytes(after, before, sizeof before, "image");
}
END_TEST

START_TEST(a_map_brings_a_kernels_writes_to_the_host_pointer)
{
    enum {
        PITCH_B = 448,
        SIZE_B = 100 * PITCH_B
    };
    const char *source = "kernel void paint(write_only image2d_t image) {"
                         "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
                         "    write_imageui(image, at, (uint4)(at.x, at.y, 1, 2));"
                         "}";
    rig_open(rig_tilings[_i]);
    uint8_t *host = memset(rig_alloc(SIZE_B), 0xa5, SIZE_B);
    cl_mem image = rig_image(CL_MEM_USE_HOST_PTR, RGBA8, picture(100, 100, PITCH_B), host);
    rig_run(rig_kernel(rig_program(source, nullptr), "paint"), &image, 1, AT(100, 100));
    struct mapped mapped = map_pixels(image, CL_MAP_READ, AT(3, 10), AT(97, 90, 1));
    ck_assert_ptr_eq(mapped.data, host + 4492);
    ck_assert_uint_eq(mapped.row_pitch_B, PITCH_B);
    test_same_bytes(mapped.data, (uint8_t[]){ 3, 10, 1, 2 }, 4, "result");
    test_same_bytes(host + 99 * PITCH_B + 396, (uint8_t[]){ 99, 99, 1, 2 }, 4, "result");
    for (size_t i = 0; i < SIZE_B; i++)
        if (i % PITCH_B >= 400)
            ck_assert_uint_eq(host[i], 0xa5);
    unmap_pixels(image, mapped);
    rig_close();
}
END_TEST

/* Each holds 6 x 4 pixels at the origin given, so that any can be copied to any other. */
static const struct holder {
    cl_image_desc desc;
    size_t origin[4];
} holders[] = {
    { { CL_MEM_OBJECT_IMAGE2D, 70, 40 }, { 30, 30 } },
    { { CL_MEM_OBJECT_IMAGE1D_ARRAY, 9, .image_array_size = 7 }, { 1, 2 } },
    { { CL_MEM_OBJECT_IMAGE3D, 33, 9, 5 }, { 27, 5, 4 } },
    { { CL_MEM_OBJECT_IMAGE2D, 64, 64, .num_mip_levels = 4 }, { 2, 3, 3 } },
    { { CL_MEM_OBJECT_IMAGE1D_ARRAY, 40, .image_array_size = 5, .num_mip_levels = 3 },
      { 4, 1, 2 } },
    { { CL_MEM_OBJECT_IMAGE2D_ARRAY, 20, 20, .image_array_size = 3, .num_mip_levels = 2 },
      { 4, 6, 2, 1 } },
};

START_TEST(pixels_pass_between_all_types_and_levels)
{
    rig_open(rig_tilings[_i]);
    const size_t *region = AT(6, 4, 1);
    uint32_t sent[25], got[24];
    size_t count = rig_is_gen() ? 3 : COUNT(holders); /* the rest have levels */
    for (size_t i = 0; i < count * count; i++) {
        const struct holder *a = &holders[i / count], *b = &holders[i % count];
        cl_mem from = rig_image(0, RGBA8, a->desc, nullptr),
               to = rig_image(0, RGBA8, b->desc, nullptr);
        test_scramble(&(uint64_t){ i }, sent, sizeof sent);
        cl_mem in = rig_buffer(sizeof sent, sent), out = rig_buffer(sizeof got, nullptr);
        ASSERT_CL(clEnqueueCopyBufferToImage(rig.queue, in, from, 4, a->origin, region, 0, nullptr,
                                             nullptr));
        ASSERT_CL(clEnqueueCopyImage(rig.queue, from, to, a->origin, b->origin, region, 0, nullptr,
                                     nullptr));
        ASSERT_CL(clEnqueueCopyImageToBuffer(rig.queue, to, out, b->origin, region, 0, 0, nullptr,
                                             nullptr));
        rig_read(out, got, sizeof got);
        test_same_bytes(got, sent + 1, sizeof got, "pixels");
    }
    rig_close();
}
END_TEST

START_TEST(an_image_aliases_a_buffer_at_an_aligned_pitch)
{
    const cl_image_format format = { CL_RGBA, CL_FLOAT };
    cl_uint align_px;
    ASSERT_CL(clGetDeviceInfo(rig.device, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, sizeof align_px,
                              &align_px, nullptr));
    ck_assert_uint_eq(align_px, 16);
    cl_image_desc desc = picture(100, 4, 1792);
    desc.buffer = rig_buffer(4 * desc.image_row_pitch, nullptr);
    cl_mem image = rig_image(0, format, desc, nullptr);
    ck_assert_uint_eq(image_size_t(image, CL_IMAGE_ROW_PITCH), 1792);
    const float color[] = { 1, 2, 3, 4 };
    float got[4];
    ASSERT_CL(
        clEnqueueFillImage(rig.queue, image, color, AT(99, 3), AT(1, 1, 1), 0, nullptr, nullptr));
    ASSERT_CL(clEnqueueReadBuffer(rig.queue, desc.buffer, CL_TRUE, 3 * 1792 + 99 * 16, 16, got, 0,
                                  nullptr, nullptr));
    test_same_bytes(got, color, sizeof got, "pixel");

    cl_int error;
    desc.image_row_pitch = 1600;
    ck_assert_ptr_null(clCreateImage(rig.context, 0, &format, &desc, nullptr, &error));
    ck_assert_int_eq(error, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}
END_TEST

START_TEST(an_srgb_view_shares_its_images_pixels)
{
    rig_open(rig_tilings[_i]);
    cl_image_desc desc = picture(50, 50, 0);
    desc.mem_object = rig_image(0, (cl_image_format){ CL_RGBA, CL_UNORM_INT8 }, desc, nullptr);
    cl_mem view =
        rig_image(CL_MEM_READ_ONLY, (cl_image_format){ CL_sRGBA, CL_UNORM_INT8 }, desc, nullptr);
    ASSERT_CL(clEnqueueFillImage(rig.queue, view, (float[]){ 0.5F, 0, 1, 0.5F }, AT(40, 40),
                                 AT(1, 1, 1), 0, nullptr, nullptr));
    uint8_t got[4];
    read_pixels(desc.mem_object, AT(40, 40), AT(1, 1, 1), got);
    test_same_bytes(got, (uint8_t[]){ 188, 0, 255, 128 }, 4, "result");
    rig_close();
}
END_TEST

START_TEST(a_fill_rounds_to_nearest)
{
    cl_image_format format = { CL_R, _i ? CL_SNORM_INT8 : CL_UNORM_INT8 };
    cl_mem image = rig_image(0, format, picture(1, 1, 0), nullptr);
    ASSERT_CL(clEnqueueFillImage(rig.queue, image, (float[4]){ 0.5F }, AT(0), AT(1, 1, 1), 0,
                                 nullptr, nullptr));
    uint8_t got;
    read_pixels(image, AT(0), AT(1, 1, 1), &got);
    ck_assert_uint_eq(got, _i ? 64 : 128);
}
END_TEST

START_TEST(the_formats_include_videos_planes_and_each_can_be_made)
{
    cl_image_format formats[256];
    cl_uint count, planes = 0;
    ASSERT_CL(clGetSupportedImageFormats(rig.context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
                                         COUNT(formats), formats, &count));
    ck_assert_uint_gt(count, rig_is_gen() ? 36 : 86);
    for (cl_uint i = 0; i < count; i++) {
        cl_channel_order order = formats[i].image_channel_order;
        cl_channel_type type = formats[i].image_channel_data_type;
        planes +=
            (order == CL_R || order == CL_RG) && (type == CL_UNORM_INT8 || type == CL_UNORM_INT16);
        rig_image(0, formats[i], picture(3, 3, 0), nullptr);
    }
    ck_assert_uint_eq(planes, 4);
}
END_TEST

START_TEST(bad_images_are_refused)
{
    const cl_mem_object_type flat = CL_MEM_OBJECT_IMAGE2D;
    const struct {
        cl_int error;
        cl_image_format format;
        cl_image_desc desc;
    } rows[] = {
        { CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, { CL_BGRA, CL_FLOAT }, { flat, 4, 4 } },
        { CL_IMAGE_FORMAT_NOT_SUPPORTED, { CL_DEPTH, CL_FLOAT }, { CL_MEM_OBJECT_IMAGE1D, 4 } },
        { CL_INVALID_IMAGE_SIZE, RGBA8, { flat, 4, 0 } },
        { CL_INVALID_IMAGE_SIZE, RGBA8, { flat, 16385, 4 } },
        { CL_INVALID_IMAGE_SIZE, RGBA8, { flat, SIZE_MAX, 4 } },
        { CL_INVALID_IMAGE_SIZE, RGBA8, { flat, 4, 4, .buffer = rig_buffer(63, nullptr) } },
        { CL_INVALID_IMAGE_DESCRIPTOR, RGBA8, { CL_MEM_OBJECT_BUFFER, 4, 4 } },
        { CL_INVALID_IMAGE_DESCRIPTOR, RGBA8, { CL_MEM_OBJECT_IMAGE1D_BUFFER, 4 } },
        { CL_INVALID_IMAGE_DESCRIPTOR, RGBA8, { flat, 4, 4, .image_row_pitch = 16 } },
        { CL_INVALID_IMAGE_DESCRIPTOR, RGBA8, { flat, 4, 4, .num_mip_levels = 17 } },
        { CL_MEM_OBJECT_ALLOCATION_FAILURE,
          RGBA8,
          { CL_MEM_OBJECT_IMAGE2D_ARRAY, 16384, 16384, 0, 2048 } },
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        cl_int error;
        ck_assert_ptr_null(
            clCreateImage(rig.context, 0, &rows[i].format, &rows[i].desc, nullptr, &error));
        ck_assert_msg(error == rows[i].error, "row %zu gave %d", i, error);
    }
}
END_TEST

START_TEST(bad_regions_are_refused)
{
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, 8, 8, .num_mip_levels = rig_is_gen() ? 0 : 2 };
    cl_mem image = rig_image(0, RGBA8, desc, nullptr);
    const struct {
        cl_int error;
        size_t origin[3], region[3], row_pitch_B;
    } rows[] = {
        { CL_INVALID_VALUE, { 1 }, { 8, 1, 1 } },
        { CL_INVALID_VALUE, { 0 }, { 1, 0, 1 } },
        { CL_INVALID_VALUE, { 0 }, { 1, 1, 0 } },
        { CL_INVALID_VALUE, { SIZE_MAX }, { 2, 1, 1 } },
        { CL_INVALID_VALUE, { 0 }, { 2, 2, 1 }, 7 },
        { CL_INVALID_VALUE, { 0, 0, 1 }, { 5, 1, 1 } },
        { desc.num_mip_levels ? CL_INVALID_MIP_LEVEL : CL_INVALID_VALUE, { 0, 0, 2 }, { 1, 1, 1 } },
    };
    uint32_t pixels[64];
    for (size_t i = 0; i < COUNT(rows); i++)
        ck_assert_int_eq(clEnqueueReadImage(rig.queue, image, CL_TRUE, rows[i].origin,
                                            rows[i].region, rows[i].row_pitch_B, 0, pixels, 0,
                                            nullptr, nullptr),
                         rows[i].error);
    ck_assert_int_eq(clEnqueueCopyImage(rig.queue, image, image, AT(0), AT(1, 1), AT(2, 2, 1), 0,
                                        nullptr, nullptr),
                     CL_MEM_COPY_OVERLAP);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver images");
    TCase *tcase = test_case(suite, "tilings");
    const int tilings = rig_tiling_count();
    tcase_add_loop_test(tcase, the_environment_sets_the_tiling, 0, tilings);
    tcase_add_loop_test(tcase, a_kernel_fills_part_of_an_array, 0, tilings);
    tcase_add_loop_test(tcase, a_failed_map_writes_nothing_back, 0, tilings);
    tcase_add_loop_test(tcase, a_map_brings_a_kernels_writes_to_the_host_pointer, 0, tilings);
    tcase_add_loop_test(tcase, pixels_pass_between_all_types_and_levels, 0, tilings);
    tcase_add_loop_test(tcase, an_srgb_view_shares_its_images_pixels, 0, tilings);

    tcase = rig_case(suite, "rules");
    tcase_add_test(tcase, an_image_aliases_a_buffer_at_an_aligned_pitch);
    tcase_add_loop_test(tcase, a_fill_rounds_to_nearest, 0, 2);
    tcase_add_test(tcase, the_formats_include_videos_planes_and_each_can_be_made);
    tcase_add_test(tcase, bad_images_are_refused);
    tcase_add_test(tcase, bad_regions_are_refused);
    return suite;
}
