/* cl_tegula_drm_modifier, on frames that the tegula command tiled. */
#include <tegula/cl_drm_modifier.h>
#include <tegula/drm.h>

#include <string.h>

#include "opencl/pictures.h"
#include "tools/command.h"

enum {
    WIDTH_PX = 301,
    HEIGHT_PX = 67,
    PITCH_B = 2048,
    PIXELS_B = 4 * WIDTH_PX * HEIGHT_PX,
};

/* In the order of rig_tilings. */
static const cl_mem_properties modifiers[] = { TG_MODIFIER_LINEAR, TG_MODIFIER_INTEL(1),
                                               TG_MODIFIER_INTEL(2), TG_MODIFIER_INTEL(9) };

static cl_mem over(cl_mem_properties modifier, cl_image_desc desc, void *host_ptr, cl_int *error)
{
    const cl_mem_properties properties[] = { CL_MEM_DRM_MODIFIER_TEGULA, modifier, 0 };
    return clCreateImageWithProperties(rig.context, properties, host_ptr ? CL_MEM_USE_HOST_PTR : 0,
                                       &RGBA8, &desc, host_ptr, error);
}

START_TEST(a_kernel_reads_a_frame_in_place)
{
    struct blob pixels = random_blob(_i, PIXELS_B);
    save("in.raw", pixels);
    tegula("tile in.raw frame.bin --format R8G8B8A8_UINT --size %dx%d --pitch %d --tiling %s",
           WIDTH_PX, HEIGHT_PX, PITCH_B, rig_tilings[_i / 2]);
    struct blob frame = load("frame.bin");

    rig_open(nullptr);
    bool in_buffer = _i % 2;
    cl_image_desc desc = picture(WIDTH_PX, HEIGHT_PX, PITCH_B);
    desc.buffer = in_buffer ? rig_buffer(frame.size_B, nullptr) : nullptr;
    void *host = in_buffer ? nullptr : rig_alloc(frame.size_B);
    cl_int error;
    cl_mem image = over(modifiers[_i / 2], desc, host, &error);
    ASSERT_CL(error);
    /* The frame arrives after the image was made, so a copy would miss it. */
    if (in_buffer)
        ASSERT_CL(clEnqueueWriteBuffer(rig.queue, desc.buffer, CL_TRUE, 0, frame.size_B, frame.data,
                                       0, nullptr, nullptr));
    else
        memcpy(host, frame.data, frame.size_B);

    struct mapped mapped = map_pixels(image, CL_MAP_READ, AT(0, HEIGHT_PX - 1), AT(WIDTH_PX, 1, 1));
    test_same_bytes(mapped.data, pixels.data + PIXELS_B - PIXELS_B / HEIGHT_PX,
                    PIXELS_B / HEIGHT_PX, "row");
    unmap_pixels(image, mapped);
    test_same_bytes(pixels_by_kernel(image, (cl_int2){}, WIDTH_PX, HEIGHT_PX), pixels.data,
                    PIXELS_B, "pixels");
    ASSERT_CL(clReleaseMemObject(image));
    rig_close();
}
END_TEST

START_TEST(the_requirements_are_the_tilings)
{
    clGetImageRequirementsInfoEXT_fn require =
        clGetExtensionFunctionAddressForPlatform(rig.platform, "clGetImageRequirementsInfoEXT");
    const cl_mem_properties y_tiled[] = { CL_MEM_DRM_MODIFIER_TEGULA, TG_MODIFIER_INTEL(2), 0 };
    cl_image_desc desc = picture(1920, 1080, 0);
    size_t size_B, align_B;
    ASSERT_CL(require(rig.context, y_tiled, 0, &RGBA8, &desc, CL_IMAGE_REQUIREMENTS_SIZE_EXT,
                      sizeof size_B, &size_B, nullptr));
    ASSERT_CL(require(rig.context, y_tiled, 0, &RGBA8, &desc,
                      CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT, sizeof align_B, &align_B,
                      nullptr));
    ck_assert_uint_eq(size_B, 8355840);
    ck_assert_uint_eq(align_B, 128);
}
END_TEST

START_TEST(bad_frames_are_refused)
{
    cl_mem buffer = rig_buffer((size_t)128 * 32, nullptr);
    const struct {
        cl_mem_properties modifier;
        cl_mem buffer;
        size_t height_px, pitch_B;
        cl_int error;
    } rows[] = {
        { TG_MODIFIER_INVALID, buffer, 32, 128, CL_INVALID_PROPERTY },
        { TG_MODIFIER_INTEL(0x7f), buffer, 32, 128, CL_INVALID_PROPERTY },
        { TG_MODIFIER_INTEL(4), buffer, 32, 128, CL_INVALID_PROPERTY }, /* compressed */
        { TG_MODIFIER_INTEL(2), nullptr, 32, 0, CL_INVALID_PROPERTY },
        { TG_MODIFIER_INTEL(2), buffer, 32, 64, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR },
        { TG_MODIFIER_INTEL(2), buffer, 33, 128, CL_INVALID_IMAGE_SIZE },
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        cl_image_desc desc = picture(16, rows[i].height_px, rows[i].pitch_B);
        desc.buffer = rows[i].buffer;
        cl_int error;
        ck_assert_ptr_null(over(rows[i].modifier, desc, nullptr, &error));
        ck_assert_msg(error == rows[i].error, "row %zu gave %d", i, error);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver frames");
    tcase_add_loop_test(command_case(suite, "frames"), a_kernel_reads_a_frame_in_place, 0,
                        2 * COUNT(modifiers));
    TCase *tcase = rig_case(suite, "rules");
    tcase_add_test(tcase, the_requirements_are_the_tilings);
    tcase_add_test(tcase, bad_frames_are_refused);
    return suite;
}
