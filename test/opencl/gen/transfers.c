/* Which unit moves the Gen device's pixels, as the simulator counts. */
#include <stdlib.h>
#include <string.h>

#include "opencl/pictures.h"
#include "sim/control.h"

enum {
    WIDTH_PX = 8191,
    HEIGHT_PX = 4101, /* the last five rows lie past 128 MiB */
    ROW_B = 4 * WIDTH_PX,
};

static void assert_by_kernel(void)
{
    struct sim_counters counters = sim_control()->counters();
    ck_assert_uint_gt(counters.walkers, 0);
    ck_assert_uint_eq(counters.blits, 0);
    sim_control()->clear_counters();
}

/* The simulator takes minutes over the whole image, so the usual test is its top and its bottom. */
static bool moves_all_rows(void)
{
    return getenv("TEGULA_TEST_ALL_ROWS");
}

START_TEST(the_copy_kernel_reads_writes_and_maps_past_128_mib)
{
    setenv("TEGULA_ROUTE", "kernel", 1);
    rig_open(nullptr);
    size_t rows = moves_all_rows() ? HEIGHT_PX : 41, top = _i ? HEIGHT_PX - rows : 0;
    size_t size_B = rows * ROW_B;
    uint8_t *want = rig_alloc(size_B), *got = rig_alloc(size_B);
    test_scramble(&(uint64_t){ _i }, want, size_B);
    cl_mem image = rig_image(0, RGBA8, picture(WIDTH_PX, HEIGHT_PX, 0), nullptr);
    sim_control()->clear_counters();

    write_pixels(image, AT(0, top), AT(WIDTH_PX, rows, 1), want);
    assert_by_kernel();
    struct mapped mapped = map_pixels(image, CL_MAP_WRITE, AT(0, top), AT(WIDTH_PX, rows, 1));
    assert_by_kernel();
    test_same_bytes(mapped.data, want, size_B, "mapped");
    mapped.data[size_B - 1] = want[size_B - 1] ^= 0xff;
    unmap_pixels(image, mapped);
    assert_by_kernel();
    read_pixels(image, AT(0, top), AT(WIDTH_PX, rows, 1), got);
    assert_by_kernel();
    test_same_bytes(got, want, size_B, "read");

    /* The sampler shares no address arithmetic with the copy kernel. */
    cl_int2 corner = { { 0, (cl_int)(top + rows - 1) } };
    test_same_bytes(pixels_by_kernel(image, corner, WIDTH_PX, 1), want + size_B - ROW_B, ROW_B,
                    "sampled");
    rig_close();
}
END_TEST

/* Rows of 256 KiB are past the blitter's pitch; narrower images are its own. */
START_TEST(a_copy_stays_on_the_gpu)
{
    const cl_image_format format = { CL_RGBA, CL_FLOAT };
    const size_t width_px = _i ? 16384 : 4096, rows = 4, size_B = width_px * rows * 16;
    uint8_t *want = rig_alloc(size_B + 16), *got = rig_alloc(size_B);
    test_scramble(&(uint64_t){ _i }, want, size_B + 16);
    cl_mem buffer = rig_buffer(size_B + 16, want);
    cl_mem images[] = { rig_image(CL_MEM_COPY_HOST_PTR, format, picture(width_px, rows, 0), want),
                        rig_image(0, format, picture(width_px, rows, 0), nullptr) };
    const size_t *all = AT(width_px, rows, 1);
    sim_control()->clear_counters();
    ASSERT_CL(_i ? clEnqueueCopyBufferToImage(rig.queue, buffer, images[1], 0, AT(0), all, 0,
                                              nullptr, nullptr)
                 : clEnqueueCopyImage(rig.queue, images[0], images[1], AT(0), AT(0), all, 0,
                                      nullptr, nullptr));
    ASSERT_CL(clFinish(rig.queue));
    struct sim_counters counters = sim_control()->counters();
    ck_assert_uint_gt(_i ? counters.walkers : counters.blits, 0);
    read_pixels(images[1], AT(0), all, got);
    test_same_bytes(got, want, size_B, "pixels");
}
END_TEST

START_TEST(a_buffer_is_mapped_in_place)
{
    cl_mem buffer = rig_buffer(4096, nullptr);
    uint8_t *mapped = clEnqueueMapBuffer(rig.queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4096, 0,
                                         nullptr, nullptr, nullptr);
    ASSERT_CL(clEnqueueWriteBuffer(rig.queue, buffer, CL_TRUE, 100, 1, "x", 0, nullptr, nullptr));
    ck_assert_int_eq(mapped[100], 'x');
    ASSERT_CL(clEnqueueUnmapMemObject(rig.queue, buffer, mapped, 0, nullptr, nullptr));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gen transfers");
    tcase_add_loop_test(test_case(suite, "large"),
                        the_copy_kernel_reads_writes_and_maps_past_128_mib, 0,
                        moves_all_rows() ? 1 : 2);
    TCase *tcase = rig_case(suite, "routes");
    tcase_add_loop_test(tcase, a_copy_stays_on_the_gpu, 0, 2);
    tcase_add_test(tcase, a_buffer_is_mapped_in_place);
    return suite;
}
