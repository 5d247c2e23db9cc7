/* The common suite on each route and kind of queue, and what is particular to OpenCL. */
#include <stdlib.h>
#include <string.h>

#include "blit/opencl/queue.h"

static struct tg_engine *as_it_is(void)
{
    return test_open_engine(false, false);
}

static struct tg_engine *discrete(void)
{
    return test_open_engine(false, true);
}

static struct tg_engine *out_of_order(void)
{
    return test_open_engine(true, true);
}

static struct test_rig rigs[4];
static uint64_t seed;

static const struct tg_surface_desc picture = {
    .format = TG_FORMAT_R8G8B8A8_UNORM, .tiling = TG_TILING_Y, .width_px = 640, .height_px = 480
};
/* One that takes the short path, and one that takes the ring. */
static const struct tg_box boxes[] = { { 5, 3, 2, 2 }, { 1, 1, 630, 470 } };

static cl_event user_event(void)
{
    cl_int error;
    cl_event event = clCreateUserEvent(test_context, &error);
    ASSERT_CL(error);
    return event;
}

static void enqueue_fill(cl_command_queue queue, struct test_image *image, uint8_t byte,
                         cl_event after, cl_event *event)
{
    struct tg_memory memory = image->image.memory;
    ASSERT_CL(clEnqueueFillBuffer(queue, memory.handle, &byte, 1, memory.offset_B, memory.size_B,
                                  after != nullptr, after ? &after : nullptr, event));
    memset(image->model, byte, memory.size_B);
}

static cl_int state_of(cl_event event)
{
    cl_int state;
    ASSERT_CL(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr));
    return state;
}

START_TEST(a_read_behind_a_user_event_sees_another_queues_write)
{
    struct tg_engine *engine = _i & 2 ? out_of_order() : discrete();
    struct test_image image;
    test_image_init(&image, rigs, engine, &picture, &seed);
    const struct tg_box *box = &boxes[_i % 2];
    struct tg_linear to = test_random_linear(&seed, &image.surface, box);

    cl_event gate = user_event(), read;
    struct tg_fence *gate_fence, *fence;
    ASSERT_OK(tg_opencl_fence(engine, gate, &gate_fence));
    ASSERT_OK(tg_read_with(engine, &image.image, box, &to,
                           &(struct tg_options){ &gate_fence, 1, .fence = &fence }));
    ASSERT_OK(tg_opencl_event(engine, fence, &read));
    tg_fence_release(gate_fence);
    tg_fence_release(fence);

    cl_command_queue other = test_another_queue();
    enqueue_fill(other, &image, 0x5a, nullptr, nullptr);
    ASSERT_CL(clFinish(other));
    ck_assert_int_gt(state_of(read), CL_COMPLETE);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clWaitForEvents(1, &read));
    test_model_expect(&image, box, &to);

    clReleaseEvent(gate);
    clReleaseEvent(read);
    clReleaseCommandQueue(other);
    test_guarded_free(to.data, to.size_B);
    test_image_finish(&image);
    test_close_engine(engine);
}
END_TEST

/* No fence or event names the order here: the queue alone gives it. */
START_TEST(transfers_keep_their_place_in_an_in_order_queue)
{
    struct tg_engine *engine = _i & 2 ? as_it_is() : discrete();
    struct test_image image;
    test_image_init(&image, rigs, engine, &picture, &seed);
    const struct tg_box *box = &boxes[_i % 2];
    struct tg_linear first = test_random_linear(&seed, &image.surface, box), want = first;
    struct tg_linear second = test_random_linear(&seed, &image.surface, box);
    want.data = test_duplicate(first.data, first.size_B);

    cl_event gate = user_event();
    struct tg_fence *fences[3];
    enqueue_fill(test_queue, &image, 1, gate, nullptr);
    ASSERT_OK(
        tg_read_with(engine, &image.image, box, &first, &(struct tg_options){ .fence = fences }));
    test_model_read(&image, box, &want);
    enqueue_fill(test_queue, &image, 2, nullptr, nullptr);
    ASSERT_OK(tg_fill_with(engine, &image.image, nullptr, &(union tg_color){ { 1, 1, 1, 1 } },
                           &(struct tg_options){ .fence = fences + 1 }));
    memset(image.model, 0xff, image.surface.size_B);
    ASSERT_OK(tg_write_with(engine, &image.image, box, &second,
                            &(struct tg_options){ .fence = fences + 2 }));
    test_model_write(&image, box, &second);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));

    struct tg_linear last = test_random_linear(&seed, &image.surface, box);
    ASSERT_OK(tg_read(engine, &image.image, box, &last));
    test_model_expect(&image, box, &last);
    test_same_bytes(first.data, want.data, first.size_B, "the first read");

    for (size_t i = 0; i < COUNT(fences); i++) {
        ASSERT_OK(tg_fence_wait(fences[i], TG_FOREVER));
        tg_fence_release(fences[i]);
    }
    clReleaseEvent(gate);
    free(want.data);
    test_guarded_free(first.data, first.size_B);
    test_guarded_free(second.data, second.size_B);
    test_guarded_free(last.data, last.size_B);
    test_image_finish(&image);
    test_close_engine(engine);
}
END_TEST

START_TEST(a_failed_event_fails_the_transfer_and_spares_the_queue)
{
    struct tg_engine *engine = discrete();
    struct test_image image;
    test_image_init(&image, rigs, engine, &picture, &seed);
    cl_event gate = user_event(), filled;
    struct tg_fence *gate_fence, *fence;
    if (_i)
        ASSERT_CL(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
    ASSERT_OK(tg_opencl_fence(engine, gate, &gate_fence));
    ASSERT_OK(tg_fill_with(engine, &image.image, nullptr, &(union tg_color){},
                           &(struct tg_options){ &gate_fence, 1, .fence = &fence }));
    ASSERT_OK(tg_opencl_event(engine, fence, &filled));
    if (!_i)
        ASSERT_CL(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
    ck_assert_int_ne(tg_status_opencl(tg_fence_wait(fence, TG_FOREVER)), 0);
    clWaitForEvents(1, &filled);
    ck_assert_int_lt(state_of(filled), 0);
    test_image_check(&image);

    enqueue_fill(test_queue, &image, 3, nullptr, nullptr);
    ASSERT_CL(clFinish(test_queue));
    tg_fence_release(gate_fence);
    tg_fence_release(fence);
    clReleaseEvent(gate);
    clReleaseEvent(filled);
    test_image_finish(&image);
    test_close_engine(engine);
}
END_TEST

START_TEST(a_failed_command_fails_the_read_behind_it)
{
    struct tg_engine *engine = discrete();
    struct test_image image;
    test_image_init(&image, rigs, engine, &picture, &seed);
    struct tg_linear to = test_random_linear(&seed, &image.surface, &boxes[1]);
    cl_event gate = user_event(), doomed;
    struct tg_fence *fence;
    ASSERT_CL(clEnqueueMarkerWithWaitList(test_queue, 1, &gate, &doomed));
    ASSERT_OK(tg_read_with(engine, &image.image, &boxes[1], &to,
                           &(struct tg_options){ .fence = &fence }));
    ASSERT_CL(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));

    /* Whether later commands in the queue fail too is up to the driver. */
    enum tg_status status = tg_fence_wait(fence, TG_FOREVER);
    if (status == TG_OK)
        test_model_expect(&image, &boxes[1], &to);
    else
        ck_assert_int_lt(tg_status_opencl(status), 0);
    tg_fence_release(fence);
    test_guarded_free(to.data, to.size_B);
    test_image_finish(&image);
    test_close_engine(engine);
    clReleaseEvent(gate);
    clReleaseEvent(doomed);
}
END_TEST

START_TEST(a_buffer_that_kernels_only_read_is_written_by_the_cpu)
{
    struct tg_engine *engine = discrete();
    struct tg_surface_desc desc = picture;
    desc.height_px = 2000;
    struct test_image image;
    test_image_init(&image, rigs, engine, &desc, &seed);
    clReleaseMemObject(image.image.memory.handle);
    ASSERT_OK(tg_opencl_memory(clCreateBuffer(test_context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                              image.surface.size_B, image.model, nullptr),
                               &image.image.memory));
    const struct tg_box some[] = { { 32, 1952, 32, 32 }, { 9, 40, 70, 1950 } };
    for (size_t i = 0; i < COUNT(some); i++) {
        struct tg_linear from = test_random_linear(&seed, &image.surface, &some[i]);
        ASSERT_OK(tg_write(engine, &image.image, &some[i], &from));
        test_model_write(&image, &some[i], &from);
        test_guarded_free(from.data, from.size_B);
    }
    test_image_finish(&image);
    test_close_engine(engine);
}
END_TEST

START_TEST(a_read_only_unmap_has_an_event)
{
    struct tg_engine *engine = discrete();
    struct test_image image;
    test_image_init(&image, rigs, engine, &picture, &seed);
    struct tg_mapping mapping;
    struct tg_fence *fence;
    cl_event event;
    ASSERT_OK(tg_map(engine, &image.image, nullptr, TG_MAP_READ, &mapping));
    ASSERT_OK(tg_unmap_with(&mapping, &(struct tg_options){ .fence = &fence }));
    ASSERT_OK(tg_opencl_event(engine, fence, &event));
    ASSERT_CL(clWaitForEvents(1, &event));
    clReleaseEvent(event);
    tg_fence_release(fence);
    test_image_finish(&image);
    test_close_engine(engine);
}
END_TEST

static enum tg_status fill_buffer(struct tg_engine *engine, cl_mem buffer, uint64_t claimed_B)
{
    struct tg_surface surface;
    struct tg_image image = { &surface };
    ASSERT_OK(tg_surface_init(&surface, &picture));
    ASSERT_OK(tg_opencl_memory(buffer, &image.memory));
    image.memory.size_B = claimed_B;
    enum tg_status status = tg_fill(engine, &image, nullptr, &(union tg_color){});
    clReleaseMemObject(buffer);
    return status;
}

START_TEST(unsuitable_buffers_are_refused)
{
    struct tg_engine *engine = discrete();
    const size_t size_B = 4 * 640 * 480;
    ASSERT_STATUS(
        fill_buffer(engine, clCreateBuffer(test_context, 0, size_B - 1, nullptr, nullptr), size_B),
        TG_ERROR_IMAGE_MEMORY_TOO_SMALL);
    ASSERT_STATUS(
        fill_buffer(engine,
                    clCreateBuffer(test_context, CL_MEM_READ_ONLY, size_B, nullptr, nullptr),
                    size_B),
        TG_ERROR_MEMORY_ACCESS);

    cl_device_id device;
    ASSERT_CL(
        clGetCommandQueueInfo(test_queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr));
    cl_context other = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    enum tg_status status =
        fill_buffer(engine, clCreateBuffer(other, 0, size_B, nullptr, nullptr), size_B);
    ck_assert_int_eq(tg_status_opencl(status), CL_INVALID_CONTEXT);
    clReleaseContext(other);

    /* A buffer and its sub-buffer. */
    struct tg_surface surface;
    ASSERT_OK(tg_surface_init(&surface, &picture));
    cl_mem whole = clCreateBuffer(test_context, 0, 2 * size_B, nullptr, nullptr);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){ size_B - 4096, size_B }, nullptr);
    struct tg_image a = { &surface }, b = { &surface };
    ASSERT_OK(tg_opencl_memory(whole, &a.memory));
    ASSERT_OK(tg_opencl_memory(part, &b.memory));
    ASSERT_STATUS(tg_copy(engine, &a, nullptr, &b, nullptr), TG_ERROR_OVERLAP);
    clReleaseMemObject(part);
    clReleaseMemObject(whole);
    test_close_engine(engine);
}
END_TEST

/* The host's rows end at a guard page, short of the padded size, and the image is over 128 MiB. */
START_TEST(a_large_odd_image_round_trips)
{
    struct tg_engine *engine = discrete();
    struct tg_surface surface;
    struct tg_surface_desc desc = picture;
    desc.width_px = desc.height_px = 8191;
    ASSERT_OK(tg_surface_init(&surface, &desc));
    cl_mem buffer = clCreateBuffer(test_context, 0, surface.size_B, nullptr, nullptr);
    struct tg_image image = { &surface };
    ASSERT_OK(tg_opencl_memory(buffer, &image.memory));

    const size_t size_B = (size_t)4 * 8191 * 8191;
    uint8_t *in = test_guarded_alloc(size_B, true), *out = test_guarded_alloc(size_B, true);
    test_scramble(&seed, in, size_B);
    ASSERT_OK(
        tg_write(engine, &image, nullptr, &(struct tg_linear){ .data = in, .size_B = size_B }));
    ASSERT_OK(
        tg_read(engine, &image, nullptr, &(struct tg_linear){ .data = out, .size_B = size_B }));
    test_same_bytes(out, in, size_B, "read");
    test_guarded_free(out, size_B);

    struct tg_mapping mapping;
    ASSERT_OK(tg_map(engine, &image, nullptr, TG_MAP_READ, &mapping));
    test_same_bytes(mapping.pixels.data, in, size_B, "map");
    ASSERT_OK(tg_unmap(&mapping));
    test_guarded_free(in, size_B);
    clReleaseMemObject(buffer);
    test_close_engine(engine);
}
END_TEST

enum {
    HUGE_GIB = 5
};

START_TEST(five_gibibytes_round_trip)
{
    struct tg_engine *engine = discrete();
    struct tg_surface surface;
    struct tg_surface_desc desc = picture;
    desc.gen = TG_GEN_NONE;
    desc.width_px = 32768;
    desc.height_px = HUGE_GIB * 8192;
    ASSERT_OK(tg_surface_init(&surface, &desc));
    cl_mem buffer = clCreateBuffer(test_context, 0, surface.size_B, nullptr, nullptr);
    struct tg_image image = { &surface };
    ASSERT_OK(tg_opencl_memory(buffer, &image.memory));
    test_huge_round_trip(engine, &surface, image.memory);

    /* One launch over all of it, and the last word by OpenCL's own read. */
    for (int filled = 0; filled < 2; filled++) {
        uint64_t last;
        ASSERT_CL(clEnqueueReadBuffer(test_queue, buffer, CL_TRUE, surface.size_B - sizeof last,
                                      sizeof last, &last, 0, nullptr, nullptr));
        ck_assert_uint_eq(last, filled ? UINT64_MAX : surface.size_B / sizeof last - 1);
        ASSERT_OK(tg_fill(engine, &image, nullptr, &(union tg_color){ { 1, 1, 1, 1 } }));
    }
    clReleaseMemObject(buffer);
    test_close_engine(engine);
}
END_TEST

/* More groups in the second and third dimensions than a CUDA grid has. */
START_TEST(very_tall_and_very_deep_images_are_filled)
{
    struct tg_engine *engine = discrete();
    struct tg_surface_desc desc = { .format = TG_FORMAT_R8_UINT,
                                    .gen = TG_GEN_NONE,
                                    .width_px = 1 };
    desc.height_px = _i ? 1 : 2200000;
    desc.layers = _i ? 70000 : 1;
    struct test_image image;
    test_image_init(&image, rigs, engine, &desc, &seed);
    ASSERT_OK(tg_fill(engine, &image.image, nullptr, &(union tg_color){ .u = { 9 } }));
    memset(image.model, 9, image.surface.min_size_B);
    test_image_finish(&image);
    test_close_engine(engine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("opencl");
    struct test_device device = test_probe_device();
    if (!device.found) {
        test_skip("the OpenCL engine", "there is no OpenCL device");
        return suite;
    }
    rigs[0] = test_opencl_rig("any route", as_it_is, TG_ROUTE_AUTO);
    rigs[1] = test_opencl_rig("kernel", as_it_is, TG_ROUTE_KERNEL);
    rigs[2] = test_opencl_rig("discrete", discrete, TG_ROUTE_AUTO);
    rigs[3] = test_opencl_rig("out of order", out_of_order, TG_ROUTE_KERNEL);
    for (size_t i = 0; i < COUNT(rigs) - !device.has_out_of_order; i++)
        test_add_engine_suite(suite, &rigs[i]);
    if (!device.has_out_of_order)
        test_skip("out-of-order queues", "the device has none");

    TCase *tcase = test_case(suite, "opencl");
    tcase_add_loop_test(tcase, a_read_behind_a_user_event_sees_another_queues_write, 0,
                        device.has_out_of_order ? 4 : 2);
    tcase_add_loop_test(tcase, transfers_keep_their_place_in_an_in_order_queue, 0, 4);
    tcase_add_loop_test(tcase, a_failed_event_fails_the_transfer_and_spares_the_queue, 0, 2);
    tcase_add_test(tcase, a_failed_command_fails_the_read_behind_it);
    tcase_add_test(tcase, a_buffer_that_kernels_only_read_is_written_by_the_cpu);
    tcase_add_test(tcase, a_read_only_unmap_has_an_event);
    tcase_add_test(tcase, unsuitable_buffers_are_refused);
    tcase_add_test(tcase, a_large_odd_image_round_trips);
    tcase_add_loop_test(tcase, very_tall_and_very_deep_images_are_filled, 0, 2);
    if (device.is_gpu && device.max_buffer_B >> 30 >= HUGE_GIB)
        tcase_add_test(tcase, five_gibibytes_round_trip);
    else
        test_skip("the 5 GiB OpenCL surface", "it needs a GPU with the memory");
    return suite;
}
