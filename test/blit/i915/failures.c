/* Whatever goes wrong gives a status or another route, and never wrong pixels or an endless wait.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "blit/i915/rig.h"

static const uint16_t chips[] = { SIM_IVY_BRIDGE, SIM_APOLLO_LAKE, SIM_ALDER_LAKE };
static const struct tg_box box = { 0, 0, 256, 256 }; /* just large enough for the GPU */

static struct test_image a, b;
static struct tg_linear rows, received;

static void open_scene(uint16_t chip)
{
    test_gpu_open_with(chip, I915_BIT_6_SWIZZLE_NONE, &(struct tg_i915_desc){ .host.threads = 1 });
    test_gem_image(&a, test_frame(TG_TILING_Y, 260, 260));
    test_gem_image(&b, test_frame(TG_TILING_X, 260, 260));
    rows = test_rows(&a, box);
    received = test_rows(&a, box);
}

static void close_scene(void)
{
    test_image_finish(&a);
    test_image_finish(&b);
    test_rows_free(&rows);
    test_rows_free(&received);
    test_gpu_close(gpu.engine);
}

static struct test_outcome do_write(enum tg_route route)
{
    test_scramble(&gpu.seed, rows.data, rows.size_B);
    return test_write(&a, box, &rows, route);
}

static struct test_outcome do_read(enum tg_route route)
{
    return test_read(&a, box, &received, route);
}

static struct test_outcome do_copy(enum tg_route route)
{
    return test_copy(&a, box, &b, (struct tg_point){}, route);
}

static struct test_outcome (*const transfers[])(enum tg_route) = { do_write, do_read, do_copy };

static void heal(void)
{
    gpu.sim->fail_ioctl((struct sim_failure){});
    gpu.sim->hang(SIM_HANG_NONE);
    gpu.sim->limit_memory(UINT64_MAX);
}

/* Gives the calls that failed. */
static uint64_t try_with_failure(uint16_t chip, size_t transfer, enum tg_route route,
                                 struct sim_failure failure)
{
    open_scene(chip); /* afresh, so that first-time ioctls fail too */
    gpu.sim->clear_counters();
    gpu.sim->fail_ioctl(failure);
    enum tg_status status = transfers[transfer](route).status;
    heal();
    uint64_t failed = gpu.sim->counters().injected_failures;
    if (status != TG_OK) {
        ck_assert_int_eq(tg_status_errno(status), failure.error);
        ASSERT_OK(transfers[transfer](route).status);
    }
    gpu.closes_fail = true;
    close_scene();
    return failed;
}

START_TEST(every_ioctl_of_a_transfer_may_fail)
{
    uint16_t chip = chips[_i / COUNT(transfers)];
    for (enum tg_route route = TG_ROUTE_AUTO; route <= TG_ROUTE_BLITTER; route++) {
        struct sim_failure failure = { .count = route != TG_ROUTE_CPU, .error = EIO };
        while (try_with_failure(chip, _i % COUNT(transfers), route, failure))
            failure.skip++;
        ck_assert_uint_ge(failure.skip, 4);
    }
}
END_TEST

START_TEST(every_ioctl_of_setting_up_may_fail)
{
    test_gpu_open(SIM_SKYLAKE);
    struct tg_surface surface;
    struct tg_surface_desc desc = test_frame(TG_TILING_Y, 64, 64);
    ASSERT_OK(tg_surface_init(&surface, &desc));
    enum tg_status status;
    unsigned skip = 0;
    do {
        struct tg_engine *engine = nullptr;
        struct tg_memory made = {}, imported = {};
        int dma_buf = -1;
        gpu.sim->fail_ioctl((struct sim_failure){ .skip = skip++, .error = EACCES });
        if ((status = tg_i915_engine_create(gpu.fd, nullptr, &engine)) == TG_OK &&
            (status = tg_i915_alloc_surface(engine, &surface, &made)) == TG_OK &&
            (status = tg_i915_export(made, &dma_buf)) == TG_OK)
            status = tg_i915_import(engine, dma_buf, &imported);
        heal();
        ck_assert_int_eq(tg_status_errno(status), imported.handle ? 0 : EACCES);
        tg_i915_release(made);
        tg_i915_release(imported);
        tg_engine_destroy(engine);
        if (dma_buf >= 0)
            close(dma_buf);
    } while (status != TG_OK);
    ck_assert_uint_gt(skip, 15);
    gpu.closes_fail = true;
    test_gpu_close(gpu.engine);
}
END_TEST

START_TEST(a_route_that_fails_gives_way_to_another)
{
    open_scene(chips[_i]);
    ASSERT_ROUTE(do_write(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    gpu.sim->fail_ioctl((struct sim_failure){ DRM_IOCTL_I915_GEM_SET_DOMAIN, .error = EFAULT });
    ASSERT_ROUTE(do_write(TG_ROUTE_AUTO), TG_ROUTE_BLITTER);
    gpu.sim->fail_ioctl((struct sim_failure){ DRM_IOCTL_I915_GEM_EXECBUFFER2, .error = ENOSPC });
    ASSERT_ROUTE(do_copy(TG_ROUTE_AUTO), TG_ROUTE_CPU);
    gpu.sim->fail_ioctl((struct sim_failure){ .count = 3, .error = EINTR });
    ASSERT_ROUTE(do_copy(TG_ROUTE_AUTO), TG_ROUTE_BLITTER);
    close_scene();
}
END_TEST

START_TEST(user_memory_is_lent_or_else_staged)
{
    open_scene(chips[_i / 3]);
    ASSERT_ROUTE(do_write(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    received.kind = TG_MEMORY_PINNED;
    ASSERT_ROUTE(do_read(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    uint64_t unstaged_B = gpu.sim->counters().live_B;
    ck_assert_uint_eq(gpu.sim->counters().live_userptr_B, 0);

    bool must_stage = true;
    if (_i % 3 == 0) {
        gpu.sim->refuse_userptr(true);
        ASSERT_ROUTE(do_write(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
        ASSERT_ROUTE(do_read(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    } else if (_i % 3 == 1) {
        test_scramble(&gpu.seed, rows.data, rows.size_B);
        ck_assert_int_eq(mprotect(rows.data, rows.size_B, PROT_READ), 0);
        ASSERT_ROUTE(test_write(&a, box, &rows, TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
        must_stage = gpu.info.chip.gen != TG_GEN_9; /* which has read-only pages */
    } else {
        received.kind = TG_MEMORY_HOST;
        ASSERT_ROUTE(do_read(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    }
    ck_assert_int_eq(gpu.sim->counters().live_B > unstaged_B, must_stage);
    close_scene();
}
END_TEST

START_TEST(exhausted_memory_is_named_or_done_without)
{
    open_scene(chips[_i]);
    gpu.sim->limit_memory(gpu.sim->counters().live_B);
    struct tg_memory memory = {};
    struct tg_mapping mapping;
    ASSERT_STATUS(tg_i915_alloc(gpu.engine, 1, &memory), TG_ERROR_OUT_OF_MEMORY);
    ASSERT_STATUS(tg_map(gpu.engine, &a.image, &box, TG_MAP_READ, &mapping),
                  TG_ERROR_OUT_OF_MEMORY);
    for (size_t i = 0; i < COUNT(transfers); i++) {
        ASSERT_STATUS(transfers[i](TG_ROUTE_BLITTER).status, TG_ERROR_OUT_OF_MEMORY);
        ASSERT_ROUTE(transfers[i](TG_ROUTE_AUTO), TG_ROUTE_CPU);
    }
    heal();
    ASSERT_STATUS(tg_i915_alloc(gpu.engine, UINT64_MAX, &memory), TG_ERROR_OUT_OF_MEMORY);
    ASSERT_STATUS(tg_i915_alloc(gpu.engine, UINT64_C(1) << 60, &memory), TG_ERROR_OUT_OF_MEMORY);
    ck_assert_ptr_null(memory.handle);
    ASSERT_ROUTE(do_read(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    close_scene();
}
END_TEST

START_TEST(a_batch_lost_in_a_reset_is_noticed)
{
    open_scene(chips[_i]);
    gpu.sim->hang(SIM_HANG_RESET);
    ASSERT_ROUTE(do_copy(TG_ROUTE_AUTO), TG_ROUTE_CPU);
    test_image_check(&b);
    gpu.sim->hang(SIM_HANG_RESET);
    ASSERT_STATUS(do_read(TG_ROUTE_BLITTER).status, TG_ERROR_GPU_RESET);
    ASSERT_ROUTE(do_read(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    gpu.sim->hang(SIM_HANG_RESET);
    ASSERT_ROUTE(do_write(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER); /* at the second try, staged */
    ck_assert_uint_eq(gpu.sim->counters().resets, 3);
    close_scene();
}
END_TEST

/* The simulator stops a wait that has no time limit. */
START_TEST(a_stuck_gpu_times_out)
{
    open_scene(chips[_i]);
    gpu.sim->hang(SIM_HANG_STUCK);
    ASSERT_STATUS(do_copy(TG_ROUTE_AUTO).status, TG_ERROR_GPU_TIMEOUT);
    for (size_t i = 0; i < COUNT(transfers); i++)
        for (enum tg_route route = TG_ROUTE_AUTO; route <= TG_ROUTE_BLITTER; route++)
            ASSERT_STATUS(transfers[i](route).status, TG_ERROR_GPU_TIMEOUT);
    gpu.sim->hang(_i % 2 ? SIM_HANG_RESET : SIM_HANG_NONE);
    for (size_t i = 0; i < COUNT(transfers); i++)
        ASSERT_ROUTE(transfers[i](TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    close_scene();
}
END_TEST

/* The read's batch runs after all, when its staging buffer holds the pixels of a write. */
START_TEST(a_late_batch_harms_neither_the_caller_nor_later_transfers)
{
    open_scene(chips[_i]);
    gpu.sim->refuse_userptr(true);
    gpu.sim->hang(SIM_HANG_STUCK);
    ASSERT_STATUS(do_read(TG_ROUTE_BLITTER).status, TG_ERROR_GPU_TIMEOUT);
    uint8_t *before = test_duplicate(received.data, received.size_B);
    heal();
    ASSERT_ROUTE(test_write(&b, box, &rows, TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    test_image_check(&a);
    ck_assert_uint_eq(gpu.sim->counters().pending_batches, 0);
    test_same_bytes(received.data, before, received.size_B, "the rows of the failed read");
    free(before);
    close_scene();
}
END_TEST

/* libdrm_intel remembers that a buffer was idle, and does not see the engine's batches. */
START_TEST(a_buffer_with_a_late_batch_is_not_recycled)
{
    test_gpu_open(chips[_i]);
    drm_intel_bufmgr_gem_enable_reuse(gpu.info.bufmgr);
    struct tg_surface surface;
    struct tg_surface_desc desc = test_frame(TG_TILING_Y, 32, 32);
    ASSERT_OK(tg_i915_surface_init(gpu.engine, &surface, &desc));
    drm_intel_bo *bo = drm_intel_bo_alloc(gpu.info.bufmgr, "mine", surface.size_B, 0);
    ck_assert(!drm_intel_bo_busy(bo));
    struct tg_image image = { &surface };
    ASSERT_OK(tg_i915_wrap(gpu.engine, bo, &image.memory));
    gpu.sim->hang(SIM_HANG_STUCK);
    ASSERT_STATUS(tg_fill_with(gpu.engine, &image, nullptr, &(union tg_color){ { 1, 1, 1, 1 } },
                               &(struct tg_options){ .route = TG_ROUTE_BLITTER }),
                  TG_ERROR_GPU_TIMEOUT);
    tg_i915_release(image.memory);
    drm_intel_bo_unreference(bo);

    bo = drm_intel_bo_alloc(gpu.info.bufmgr, "my next", surface.size_B, 0);
    heal();
    ck_assert_int_eq(drm_intel_bo_map(bo, false), 0);
    ck_assert_uint_eq(*(uint32_t *)bo->virtual, 0);
    drm_intel_bo_unmap(bo);
    drm_intel_bo_unreference(bo);
    test_gpu_close(gpu.engine);
}
END_TEST

/* It takes more parts than there are staging buffers, with several batches in flight. */
START_TEST(a_long_staged_transfer_may_fail_midway)
{
    static const struct sim_failure failures[] = {
        { DRM_IOCTL_I915_GEM_EXECBUFFER2, 9, 1, EIO },
        { DRM_IOCTL_I915_GEM_WAIT, 5, 1, ETIME },
    };
    const struct tg_box all = { 0, 0, 2100, 990 }; /* 11 parts of 96 rows */
    test_gpu_open(SIM_APOLLO_LAKE);
    gpu.sim->refuse_userptr(true);
    test_gem_image(&a, test_frame(TG_TILING_Y, all.width_px, all.height_px));
    rows = test_rows(&a, all);
    received = test_rows(&a, all);

    gpu.sim->fail_ioctl(failures[_i]);
    ck_assert_int_ne(test_write(&a, all, &rows, TG_ROUTE_BLITTER).status, TG_OK);
    test_scramble(&gpu.seed, rows.data, rows.size_B);
    ASSERT_ROUTE(test_write(&a, all, &rows, TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    gpu.sim->fail_ioctl(failures[_i]);
    ASSERT_ROUTE(test_read(&a, all, &received, TG_ROUTE_AUTO), TG_ROUTE_CPU);
    ASSERT_ROUTE(test_read(&a, all, &received, TG_ROUTE_AUTO), TG_ROUTE_BLITTER);
    ck_assert_uint_eq(gpu.sim->counters().injected_failures, 2);

    test_image_finish(&a);
    test_rows_free(&rows);
    test_rows_free(&received);
    test_gpu_close(gpu.engine);
}
END_TEST

START_TEST(staging_that_cannot_be_made_safe_stops_the_engine)
{
    open_scene(SIM_SKYLAKE);
    ASSERT_ROUTE(do_read(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    gpu.sim->limit_memory(gpu.sim->counters().live_B);
    gpu.sim->hang(SIM_HANG_STUCK);
    ASSERT_STATUS(do_read(TG_ROUTE_BLITTER).status, TG_ERROR_GPU_TIMEOUT);
    heal();
    ASSERT_STATUS(do_write(TG_ROUTE_AUTO).status, TG_ERROR_GPU_LOST);
    close_scene();
}
END_TEST

START_TEST(pinned_rows_are_not_written_after_a_success)
{
    open_scene(chips[_i]);
    received.kind = TG_MEMORY_PINNED;
    gpu.sim->fail_ioctl((struct sim_failure){ DRM_IOCTL_I915_GEM_WAIT, 0, 1, ETIME });
    ASSERT_ROUTE(do_read(TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    ck_assert_uint_eq(gpu.sim->counters().batches, 2);
    ck_assert_uint_eq(gpu.sim->counters().pending_batches, 0);
    close_scene();
}
END_TEST

START_TEST(a_failed_unmap_keeps_the_edits)
{
    open_scene(chips[_i]);
    struct tg_mapping mapping;
    ASSERT_OK(tg_map(gpu.engine, &a.image, &box, TG_MAP_DISCARD, &mapping));
    memcpy(mapping.pixels.data, rows.data, rows.size_B);
    gpu.sim->hang(SIM_HANG_STUCK);
    ASSERT_STATUS(tg_unmap_with(&mapping, &(struct tg_options){ .route = TG_ROUTE_BLITTER }),
                  TG_ERROR_GPU_TIMEOUT);
    gpu.sim->hang(SIM_HANG_RESET);
    ASSERT_OK(tg_unmap(&mapping));
    test_model_write(&a, &box, &rows);
    close_scene();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("i915 failures");
    TCase *tcase = test_case(suite, "failures");
    const int each_chip = COUNT(chips);
    tcase_add_loop_test(tcase, every_ioctl_of_a_transfer_may_fail, 0, each_chip * COUNT(transfers));
    tcase_add_test(tcase, every_ioctl_of_setting_up_may_fail);
    tcase_add_loop_test(tcase, a_route_that_fails_gives_way_to_another, 0, each_chip);
    tcase_add_loop_test(tcase, user_memory_is_lent_or_else_staged, 0, each_chip * 3);
    tcase_add_loop_test(tcase, exhausted_memory_is_named_or_done_without, 0, each_chip);
    tcase_add_loop_test(tcase, a_batch_lost_in_a_reset_is_noticed, 0, each_chip);
    tcase_add_loop_test(tcase, a_stuck_gpu_times_out, 0, each_chip);
    tcase_add_loop_test(tcase, a_late_batch_harms_neither_the_caller_nor_later_transfers, 0,
                        each_chip);
    tcase_add_loop_test(tcase, a_buffer_with_a_late_batch_is_not_recycled, 0, each_chip);
    tcase_add_loop_test(tcase, a_long_staged_transfer_may_fail_midway, 0, 2);
    tcase_add_test(tcase, staging_that_cannot_be_made_safe_stops_the_engine);
    tcase_add_loop_test(tcase, pinned_rows_are_not_written_after_a_success, 0, each_chip);
    tcase_add_loop_test(tcase, a_failed_unmap_keeps_the_edits, 0, each_chip);
    return suite;
}
