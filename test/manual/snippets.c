/* The manual's C blocks, each among the variables that it takes for granted. See snippets.awk. */
#include "opencl/rig.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <tegula/cl_drm_modifier.h>
#include <tegula/i915_launch.h>
#include <tegula/opencl.h>
#include <tegula/tegula.h>
#include <unistd.h>

#include "sim/control.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define ASSERT_OK(call) ck_assert_int_eq(call, TG_OK)

enum {
    WIDTH_PX = 1920,
    HEIGHT_PX = 1080,
    PICTURE_B = 4 * WIDTH_PX * HEIGHT_PX,
};

static void *random_bytes(size_t size_B)
{
    void *data = test_guarded_alloc(size_B, false);
    test_scramble(&(uint64_t){ size_B }, data, size_B);
    return data;
}

/* The surface that the first block makes serves the others. */
static struct tg_surface usual_surface(void)
{
#define LAYOUT_1
#include "snippets.h"
    ASSERT_OK(status);
    ck_assert_uint_eq(surface.row_pitch_B, 7680);
    ck_assert_uint_eq(surface.size_B, 8355840);
    return surface;
}

static struct tg_image random_image(const struct tg_surface *surface)
{
    return (struct tg_image){ surface,
                              tg_host_memory(random_bytes(surface->size_B), surface->size_B) };
}

static struct tg_engine *host_engine(void)
{
    struct tg_engine *engine;
    ASSERT_OK(tg_host_engine_create(nullptr, &engine));
    return engine;
}

static uint32_t pixel_at(struct tg_engine *engine, const struct tg_image *image, uint32_t x_px,
                         uint32_t y_px)
{
    uint32_t pixel = 0;
    ASSERT_OK(tg_read(engine, image, &(struct tg_box){ x_px, y_px, 1, 1 },
                      &(struct tg_linear){ .data = &pixel, .size_B = sizeof pixel }));
    return pixel;
}

START_TEST(fill_copy_and_map)
{
    struct tg_surface surface = usual_surface();
    struct tg_image image = random_image(&surface);
#define API_1
#include "snippets.h"
    ck_assert_uint_eq(pixel_at(nullptr, &image, 363, 50), 0xffff0000);
    ck_assert_uint_eq(pixel_at(nullptr, &image, 163, 50), 0);
    ck_assert_uint_eq(pixel_at(nullptr, &image, 163, 51), 0xffff0000);
}
END_TEST

START_TEST(fences)
{
    struct tg_engine *engine = host_engine();
    struct tg_surface surface = usual_surface();
    struct tg_image image = random_image(&surface);
    struct tg_linear in = { .data = random_bytes(PICTURE_B), .size_B = PICTURE_B };
    struct tg_linear out = { .data = test_guarded_alloc(PICTURE_B, true), .size_B = PICTURE_B };
#define API_2
#include "snippets.h"
    ASSERT_OK(status);
    test_same_bytes(out.data, in.data, PICTURE_B, "pixels");
    tg_engine_destroy(engine);
}
END_TEST

START_TEST(a_dma_buf)
{
    struct tg_engine *engine = nullptr;
    const uint32_t red = 0x3ff00000;
    int fd = memfd_create("frame", 0);
    ck_assert_int_eq(ftruncate(fd, 15360 * 2176), 0);
    ck_assert_int_eq(pwrite(fd, &red, sizeof red, 16), sizeof red);
    size_t size_B = 4 * 3840 * 2160;
    uint32_t *pixels = (uint32_t *)test_guarded_alloc(size_B, true);
#define FRAMES_1
#include "snippets.h"
    ASSERT_OK(status);
    ck_assert_uint_eq(pixels[3840], 0xff0000ff);
}
END_TEST

START_TEST(a_frame_of_our_own)
{
    struct tg_engine *engine = nullptr;
    uint8_t *memory = test_guarded_alloc(3133440, true);
    const size_t luma_B = WIDTH_PX * HEIGHT_PX;
    struct tg_linear nv12 = { .data = random_bytes(luma_B * 3 / 2), .size_B = luma_B * 3 / 2 };
#define FRAMES_2
#include "snippets.h"
    ck_assert_uint_eq(frame.size_B[0], 3133440);
    ck_assert_uint_eq(fields.planes[1].offset_B, 2088960);
    ck_assert_mem_eq(memory + 2088960, (uint8_t *)nv12.data + luma_B, 16);
}
END_TEST

START_TEST(surface_state)
{
    struct tg_surface surface = usual_surface();
    const uint64_t address = 0x10000, size_B = 4096;
    const uint32_t mocs = 2;
#define LINKING_1
#include "snippets.h"
    ck_assert_uint_eq(image_state.dwords[2], (HEIGHT_PX - 1) << 16 | (WIDTH_PX - 1));
    ck_assert_uint_eq(buffer_state.dwords[8], address);
}
END_TEST

START_TEST(a_job)
{
    struct tg_engine *engine = nullptr;
    struct tg_surface surface = usual_surface();
    struct tg_image image = random_image(&surface);
    struct tg_box box = { 10, 20, 30, 2 };
    uint32_t pixels[2][2048] = {};
    size_t size_B = sizeof pixels;
#define LINKING_2
#include "snippets.h"
    ASSERT_OK(status);
    ck_assert_uint_eq(pixels[1][29], pixel_at(nullptr, &image, 39, 21));
}
END_TEST

START_TEST(the_opencl_engine)
{
    struct tg_surface surface = usual_surface();
    cl_command_queue queue = rig.queue;
    cl_mem buffer = rig_buffer(surface.size_B, nullptr);
    size_t size_B = PICTURE_B;
    uint32_t *pixels = random_bytes(size_B);
#define OPENCL_ENGINE_1
#include "snippets.h"
    ck_assert_uint_eq(pixel_at(engine, &image, 5, 1), pixels[WIDTH_PX + 5]);
    tg_engine_destroy(engine);
}
END_TEST

START_TEST(an_image_over_a_tiled_frame)
{
    cl_context context = rig.context;
    uint32_t *frame = random_bytes(usual_surface().size_B), pixel;
    cl_int error;
#define DRIVER_1
#include "snippets.h"
    ASSERT_CL(error);
    ASSERT_CL(clEnqueueReadImage(rig.queue, image, CL_TRUE, (size_t[]){ 0, 1, 0 },
                                 (size_t[]){ 1, 1, 1 }, 0, 0, &pixel, 0, nullptr, nullptr));
    ck_assert_uint_eq(pixel, frame[4]);
    clReleaseMemObject(image);
}
END_TEST

START_TEST(the_i915_engine_and_a_launch)
{
    size_t size_B = PICTURE_B;
    uint32_t *pixels = random_bytes(size_B);
#define I915_1
#include "snippets.h"
    ck_assert_uint_eq(pixel_at(engine, &frame, 5, 1), pixels[WIDTH_PX + 5]);

    /* mov r127, r0; and a send that ends the thread. */
    static const uint32_t code[] = { 0x00600001, 0x2fe0020c, 0x008d0000, 0x00000000,
                                     0x07600031, 0x20000204, 0x06000fe0, 0x82000010 };
    const size_t code_B = sizeof code;
    const uint32_t payload[8] = {};
    struct tg_memory buffer;
    ASSERT_OK(tg_i915_alloc(engine, 4096, &buffer));
#define I915_2
#include "snippets.h"
    ck_assert_uint_eq(sim_control()->counters().work_items, WIDTH_PX * HEIGHT_PX);
    tg_i915_kernel_destroy(kernel);
    tg_i915_release(buffer);
    tg_i915_release(frame.memory);
    tg_engine_destroy(engine);
}
END_TEST

START_TEST(steering_the_simulator)
{
#define SIMULATOR_1
#include "snippets.h"
    struct tg_engine *engine;
    struct tg_i915_info info;
    ASSERT_OK(tg_i915_engine_create(fd, nullptr, &engine));
    ASSERT_OK(tg_i915_engine_info(engine, &info));
    ck_assert_int_eq(info.chip.gen, TG_GEN_7);
    ck_assert_int_eq(info.x_swizzle, TG_SWIZZLE_9_10);
    tg_engine_destroy(engine);
}
END_TEST

#define EVERY_SNIPPET
#include "snippets.h"

/* NOLINTEND(readability-duplicate-include) */

Suite *test_suite(void)
{
    Suite *suite = suite_create("snippets");
    TCase *tcase = test_case(suite, "library");
    tcase_add_test(tcase, fill_copy_and_map);
    tcase_add_test(tcase, fences);
    tcase_add_test(tcase, a_dma_buf);
    tcase_add_test(tcase, a_frame_of_our_own);
    tcase_add_test(tcase, surface_state);
    tcase_add_test(tcase, a_job);
    tcase_add_test(tcase, the_i915_engine_and_a_launch);
    tcase_add_test(tcase, steering_the_simulator);
    tcase = rig_case(suite, "opencl");
    tcase_add_test(tcase, the_opencl_engine);
    tcase_add_test(tcase, an_image_over_a_tiled_frame);
    return suite;
}
