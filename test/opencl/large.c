/* Y-tiled images of over 128 MiB, where other drivers change to a second path, and of 4 GiB. */
#include <string.h>

#include "opencl/pictures.h"

enum {
    WIDTH_PX = 8191,
    HEIGHT_PX = 4101,
};

static void open_tiled(void)
{
    rig_open("y");
}

static cl_mem large_image(cl_mem_flags flags, void *host_ptr)
{
    return rig_image(flags, RGBA8, picture(WIDTH_PX, HEIGHT_PX, 0), host_ptr);
}

START_TEST(a_read_keeps_to_the_host_pitch)
{
    cl_mem image = large_image(0, nullptr);
    const uint32_t pixels[] = { 1, 2, 3, 4 };
    write_pixels(image, AT(8000, 4000), AT(2, 2, 1), pixels);
    uint8_t got[8192], want[8192];
    memset(got, 0xa5, sizeof got);
    memset(want, 0xa5, sizeof want);
    memcpy(want, &pixels[0], 8);
    memcpy(want + 4096, &pixels[2], 8);
    ASSERT_CL(clEnqueueReadImage(rig.queue, image, CL_TRUE, AT(8000, 4000), AT(2, 2, 1), 4096, 0,
                                 got, 0, nullptr, nullptr));
    test_same_bytes(got, want, sizeof got, "rows");
}
END_TEST

START_TEST(no_access_passes_the_end_of_the_host_array)
{
    const size_t side_px = 8191, count = side_px * side_px;
    uint32_t *host = (uint32_t *)test_guarded_alloc(4 * count, true);
    host[count - 1] = 0x12345678;
    cl_mem image = rig_image(CL_MEM_COPY_HOST_PTR, RGBA8, picture(side_px, side_px, 0), host);
    host[count - 1] = 0;
    read_pixels(image, AT(0), AT(side_px, side_px, 1), host);
    ck_assert_uint_eq(host[count - 1], 0x12345678);
    test_guarded_free(host, 4 * count);
}
END_TEST

START_TEST(a_read_behind_a_user_event_sees_a_later_write)
{
    cl_mem image = large_image(0, nullptr);
    cl_event gate = rig_user_event(), *read = rig_event();
    uint32_t got = 0, sent = 42;
    ASSERT_CL(clEnqueueReadImage(rig.queue, image, CL_FALSE, AT(7, 4100), AT(1, 1, 1), 0, 0, &got,
                                 1, &gate, read));
    ASSERT_CL(clEnqueueWriteImage(rig_queue(0), image, CL_TRUE, AT(7, 4100), AT(1, 1, 1), 0, 0,
                                  &sent, 0, nullptr, nullptr));
    ck_assert_int_eq(rig_status(*read), CL_SUBMITTED);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clWaitForEvents(1, read));
    ck_assert_uint_eq(got, sent);
}
END_TEST

START_TEST(two_queues_read_at_once)
{
    const size_t rows = 200, size_B = 4 * (size_t)WIDTH_PX * rows, tops[] = { 3, 3900 };
    cl_mem image = large_image(0, nullptr);
    cl_event gate = rig_user_event();
    cl_command_queue queues[] = { rig_queue(0), rig_queue(0) };
    uint8_t *want[2], *got[2];
    for (size_t i = 0; i < 2; i++) {
        test_scramble(&(uint64_t){ i }, want[i] = rig_alloc(size_B), size_B);
        write_pixels(image, AT(0, tops[i]), AT(WIDTH_PX, rows, 1), want[i]);
        got[i] = rig_alloc(size_B);
        ASSERT_CL(clEnqueueReadImage(queues[i], image, CL_FALSE, AT(0, tops[i]),
                                     AT(WIDTH_PX, rows, 1), 0, 0, got[i], 1, &gate, nullptr));
    }
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    /* The worker takes the first, and this thread the second. */
    for (size_t i = 2; i--;) {
        ASSERT_CL(clFinish(queues[i]));
        test_same_bytes(got[i], want[i], size_B, "rows");
    }
}
END_TEST

static uint32_t *large_array(void)
{
    return rig_alloc(4 * (size_t)WIDTH_PX * HEIGHT_PX);
}

START_TEST(two_live_write_maps_both_land)
{
    cl_mem image = large_image(CL_MEM_USE_HOST_PTR, large_array());
    struct mapped maps[] = { map_pixels(image, CL_MAP_WRITE, AT(8000, 4000), AT(2, 2, 1)),
                             map_pixels(image, CL_MAP_WRITE, AT(8002, 4001), AT(2, 2, 1)) };
    for (uint8_t i = 0; i < 2; i++)
        maps[i].data[maps[i].row_pitch_B + 4] = i + 1;
    unmap_pixels(image, maps[0]);
    unmap_pixels(image, maps[1]);
    const uint32_t want[3][4] = { { 0 }, { 0, 1 }, { 0, 0, 0, 2 } };
    test_same_bytes(pixels_by_kernel(image, (cl_int2){ { 8000, 4000 } }, 4, 3), want, sizeof want,
                    "pixels");
}
END_TEST

/* The host array of a tiled image is a mirror, so it shows what was and was not copied. */
START_TEST(maps_move_only_what_they_must)
{
    uint32_t *host = large_array(), pixel = 5;
    cl_mem image = large_image(CL_MEM_USE_HOST_PTR, host);
    write_pixels(image, AT(0), AT(1, 1, 1), &pixel);

    struct mapped mapped = map_pixels(image, CL_MAP_WRITE_INVALIDATE_REGION, AT(0), AT(1, 1, 1));
    ck_assert_uint_eq(host[0], 0);
    host[0] = 6;
    unmap_pixels(image, mapped);

    mapped = map_pixels(image, CL_MAP_READ, AT(0), AT(1, 1, 1));
    host[0] = 7;
    cl_event *unmap = rig_event();
    cl_command_type type;
    ASSERT_CL(clEnqueueUnmapMemObject(rig.queue, image, mapped.data, 0, nullptr, unmap));
    ASSERT_CL(clWaitForEvents(1, unmap));
    ASSERT_CL(clGetEventInfo(*unmap, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr));
    ck_assert_uint_eq(type, CL_COMMAND_UNMAP_MEM_OBJECT);
    read_pixels(image, AT(0), AT(1, 1, 1), &pixel);
    ck_assert_uint_eq(pixel, 6);
}
END_TEST

/* Only its corners are touched, so it takes address space and little memory. */
START_TEST(an_image_may_pass_4_gib)
{
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D_ARRAY, 16384, 16384, .image_array_size = 5 };
    cl_mem image = rig_image(0, RGBA8, desc, nullptr);
    for (uint32_t layer = 0; layer < 5; layer++)
        write_pixels(image, AT(16383, 16383, layer), AT(1, 1, 1), &layer);
    uint32_t got[5];
    read_pixels(image, AT(16383, 16383), AT(1, 1, 5), got);
    test_same_bytes(got, (uint32_t[]){ 0, 1, 2, 3, 4 }, sizeof got, "result");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver large images");
    TCase *tcase = test_case(suite, "large");
    tcase_add_checked_fixture(tcase, open_tiled, rig_close);
    tcase_add_test(tcase, a_read_keeps_to_the_host_pitch);
    tcase_add_test(tcase, no_access_passes_the_end_of_the_host_array);
    tcase_add_test(tcase, a_read_behind_a_user_event_sees_a_later_write);
    tcase_add_test(tcase, two_queues_read_at_once);
    tcase_add_test(tcase, two_live_write_maps_both_land);
    tcase_add_test(tcase, maps_move_only_what_they_must);
    if (test_has_memory(UINT64_C(10) << 30))
        tcase_add_test(tcase, an_image_may_pass_4_gib);
    else
        test_skip("a 5 GiB image", "the device offers half of the memory, which is too little");
    return suite;
}
