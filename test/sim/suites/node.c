/* The render node behaves as the kernel does, and as tests ask it to. */
#include "rig.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <pthread.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SIZE_B = 4096
};

static drm_intel_bo *target;

static void start(uint16_t pci_id)
{
    rig_open(pci_id, I915_BIT_6_SWIZZLE_NONE);
    target = rig_buffer(SIZE_B, 0);
}

static void start_skylake(void)
{
    start(SIM_SKYLAKE);
}

/* Nothing may outlive the descriptors. */
static void stop(void)
{
    drm_intel_bo_unreference(target);
    rig_close();
    struct sim_counters counters = rig.sim->counters();
    ck_assert_uint_eq(counters.live_B + counters.live_userptr_B + counters.pending_batches, 0);
}

static int submit_fill(drm_intel_bo *buffer, uint8_t value)
{
    emit_blit(&(struct rig_blit){ { buffer, LINEAR, 64 }, { 0 }, 1, 64, SIZE_B / 64, value });
    return rig_submit(I915_EXEC_BLT);
}

static uint8_t first_byte(void)
{
    return *(volatile uint8_t *)target->virtual;
}

START_TEST(a_batch_runs_only_when_waited_for)
{
    ck_assert_int_eq(submit_fill(target, 1), 0);
    ck_assert_int_eq(submit_fill(target, 2), 0);
    ck_assert(drm_intel_bo_busy(target));
    ck_assert_int_eq(drm_intel_gem_bo_wait(target, 0), -ETIME);
    ck_assert_uint_eq(first_byte(), 0);
    uint8_t byte;
    switch (_i) {
    case 0:
        ck_assert_int_eq(drm_intel_gem_bo_wait(target, 1000), 0);
        break;
    case 1:
        drm_intel_bo_map(target, false);
        break;
    case 2:
        drm_intel_bo_get_subdata(target, 0, 1, &byte);
        break;
    default:
        while (drm_intel_bo_busy(target))
            continue;
    }
    ck_assert_uint_eq(first_byte(), 2);
    ck_assert_uint_eq(rig.sim->counters().fills, 2);
}
END_TEST

START_TEST(readers_wait_for_writers_only)
{
    drm_intel_bo *source = rig_buffer(SIZE_B, 5);
    emit_blit(&(struct rig_blit){ { target, LINEAR, 64 }, { source, LINEAR, 64 }, 4, 1, 1 });
    rig_submit(I915_EXEC_BLT);
    drm_intel_bo_map(source, false);
    ck_assert_uint_eq(first_byte(), 0);
    drm_intel_bo_map(source, true);
    ck_assert_uint_eq(first_byte(), 5);
    drm_intel_bo_unreference(source);
}
END_TEST

START_TEST(the_last_batch_is_kept_relocated)
{
    submit_fill(target, 9);
    uint32_t dwords[8];
    ck_assert_uint_eq(rig.sim->last_batch(dwords, COUNT(dwords)), 12);
    ck_assert_uint_ne(target->offset64, 0);
    ck_assert_uint_eq(dwords[4], target->offset64);
    ck_assert_uint_eq(dwords[6], 9);
}
END_TEST

START_TEST(a_dma_buf_outlives_its_node)
{
    int fd;
    ck_assert_int_eq(drm_intel_bo_set_tiling(target, &(uint32_t){ I915_TILING_Y }, 128), 0);
    ck_assert_int_eq(drm_intel_bo_gem_export_to_prime(target, &fd), 0);
    ck_assert_int_eq(lseek(fd, 0, SEEK_END), SIZE_B);
    uint8_t *mapped = mmap(nullptr, SIZE_B, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    submit_fill(target, 3);
    ck_assert_uint_eq(mapped[0], 0);
    ck_assert_int_eq(ioctl(fd, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){ DMA_BUF_SYNC_READ }), 0);
    ck_assert_uint_eq(mapped[0], 3);
    munmap(mapped, SIZE_B);

    submit_fill(target, 4);
    drm_intel_bo_unreference(target);
    rig_close();
    rig_open(SIM_SKYLAKE, I915_BIT_6_SWIZZLE_NONE);
    target = drm_intel_bo_gem_create_from_prime(rig.manager, fd, 0);
    ck_assert_ptr_eq(drm_intel_bo_gem_create_from_prime(rig.manager, fd, 0), target);
    drm_intel_bo_unreference(target);
    close(fd);
    uint32_t tiling, swizzle;
    drm_intel_bo_get_tiling(target, &tiling, &swizzle);
    ck_assert_uint_eq(tiling, I915_TILING_Y);
    ck_assert_uint_eq(*(uint8_t *)rig_map(target), 4);
    ck_assert_ptr_null(drm_intel_bo_gem_create_from_prime(rig.manager, rig.fd, 0));
}
END_TEST

static int try_userptr(void *data, uint64_t size_B, uint32_t flags)
{
    struct drm_i915_gem_userptr userptr = { (uintptr_t)data, size_B, flags };
    return rig_ioctl(DRM_IOCTL_I915_GEM_USERPTR, &userptr);
}

START_TEST(user_memory_follows_the_kernels_rules)
{
    uint8_t *page = test_guarded_alloc(SIZE_B, false);
    ck_assert_int_eq(try_userptr(page + 64, SIZE_B, 0), EINVAL);
    ck_assert_int_eq(try_userptr(page, 64, 0), EINVAL);
    ck_assert_int_eq(try_userptr(page, SIZE_B, I915_USERPTR_UNSYNCHRONIZED), ENODEV);
    ck_assert_int_eq(try_userptr(page, SIZE_B, I915_USERPTR_READ_ONLY), 0);

    drm_intel_bo *user = drm_intel_bo_alloc_userptr(rig.manager, "", page, 0, 0, SIZE_B, 0);
    submit_fill(user, 6);
    drm_intel_bo_wait_rendering(user);
    ck_assert_uint_eq(page[SIZE_B - 1], 6);
    mprotect(page, SIZE_B, PROT_READ);
    ck_assert_int_eq(submit_fill(user, 7), EFAULT);
    drm_intel_bo_unreference(user);

    rig.sim->refuse_userptr(true);
    ck_assert_int_eq(try_userptr(page, SIZE_B, 0), ENODEV);
    rig.sim->refuse_userptr(false);
    stop();
    start(SIM_TIGER_LAKE);
    ck_assert_int_eq(try_userptr(page, SIZE_B, I915_USERPTR_READ_ONLY), ENODEV);
}
END_TEST

START_TEST(ioctls_fail_on_request)
{
    struct drm_i915_gem_create create = { .size = SIZE_B };
    rig.sim->fail_ioctl((struct sim_failure){ DRM_IOCTL_I915_GEM_CREATE, 1, 2, EIO });
    const int errors[] = { 0, EIO, EIO, 0 };
    for (size_t i = 0; i < COUNT(errors); i++) {
        ck_assert_int_eq(drm_intel_gem_bo_wait(target, 0), 0);
        ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CREATE, &create), errors[i]);
    }
    rig.sim->fail_ioctl((struct sim_failure){ .count = 1, .error = ENXIO });
    ck_assert_int_eq(drm_intel_gem_bo_wait(target, 0), -ENXIO);

    rig.sim->limit_memory(4 * (uint64_t)SIZE_B);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CREATE, &create), 0);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CREATE, &create), ENOMEM);
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){ create.handle }), 0);
    struct sim_counters counters = rig.sim->counters();
    ck_assert_uint_eq(counters.injected_failures, 3);
    ck_assert_uint_eq(counters.live_B, 3 * SIZE_B);
    ck_assert_uint_eq(counters.peak_B, 4 * SIZE_B);
    rig.sim->clear_counters();
    ck_assert_uint_eq(rig.sim->counters().peak_B, 3 * SIZE_B);
}
END_TEST

static uint32_t guilty_batches(void)
{
    struct drm_i915_reset_stats stats = {};
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GET_RESET_STATS, &stats), 0);
    return stats.batch_active;
}

START_TEST(a_hang_times_out_until_it_ends)
{
    rig.sim->hang(SIM_HANG_STUCK);
    submit_fill(target, 1);
    for (int i = 0; i < 10; i++)
        ck_assert_int_eq(drm_intel_gem_bo_wait(target, 1000000000), -ETIME);
    rig.sim->hang(_i ? SIM_HANG_RESET : SIM_HANG_NONE);
    ck_assert_int_eq(drm_intel_gem_bo_wait(target, 1000), 0);
    ck_assert_uint_eq(first_byte(), !_i);
    ck_assert_uint_eq(guilty_batches(), _i);
}
END_TEST

START_TEST(a_reset_discards_one_batch)
{
    struct drm_i915_gem_context_param recoverable = { .param = I915_CONTEXT_PARAM_RECOVERABLE,
                                                      .value = _i };
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &recoverable), 0);
    rig.sim->hang(SIM_HANG_RESET);
    submit_fill(target, 1);
    ck_assert_int_eq(drm_intel_gem_bo_wait(target, 1000), 0);
    ck_assert_uint_eq(first_byte(), 0);
    ck_assert_uint_eq(guilty_batches(), 1);
    ck_assert_int_eq(submit_fill(target, 2), _i ? 0 : EIO);
    ck_assert_uint_eq(*(uint8_t *)rig_map(target), _i ? 2 : 0);
}
END_TEST

START_TEST(swizzles_are_reported_as_the_kernel_does)
{
    static const uint32_t modes[][4] = {
        /* chosen, tiling, reported, physical */
        { I915_BIT_6_SWIZZLE_9_10, I915_TILING_X, I915_BIT_6_SWIZZLE_9_10,
          I915_BIT_6_SWIZZLE_9_10 },
        { I915_BIT_6_SWIZZLE_9_10, I915_TILING_Y, I915_BIT_6_SWIZZLE_9, I915_BIT_6_SWIZZLE_9 },
        { I915_BIT_6_SWIZZLE_9_10_17, I915_TILING_Y, I915_BIT_6_SWIZZLE_9,
          I915_BIT_6_SWIZZLE_9_17 },
    };
    stop();
    rig_open(SIM_IVY_BRIDGE, modes[_i][0]);
    target = rig_buffer(SIZE_B, 0);
    ck_assert_int_eq(drm_intel_bo_set_tiling(target, &(uint32_t){ modes[_i][1] }, 192), -EINVAL);
    ck_assert_int_eq(drm_intel_bo_set_tiling(target, &(uint32_t){ modes[_i][1] }, 512), 0);
    struct drm_i915_gem_get_tiling get = { .handle = target->handle };
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_GET_TILING, &get), 0);
    ck_assert_uint_eq(get.swizzle_mode, modes[_i][2]);
    ck_assert_uint_eq(get.phys_swizzle_mode, modes[_i][3]);
}
END_TEST

START_TEST(without_an_llc_the_cpu_needs_its_domain)
{
    stop();
    start(SIM_APOLLO_LAKE);
    const uint8_t *combined = drm_intel_gem_bo_map__wc(target);
    submit_fill(target, 1);
    drm_intel_gem_bo_wait(target, -1);
    ck_assert_uint_eq(combined[0], 1);
    ck_assert_uint_eq(first_byte(), 0);
    drm_intel_bo_map(target, false);
    ck_assert_uint_eq(first_byte(), 1);

    drm_intel_bo *snooped = drm_intel_bo_alloc(rig.manager, "", SIZE_B, 0);
    struct drm_i915_gem_caching caching = { snooped->handle, I915_CACHING_CACHED };
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_SET_CACHING, &caching), 0);
    const uint8_t *coherent = rig_map(snooped);
    submit_fill(snooped, 2);
    drm_intel_gem_bo_wait(snooped, -1);
    ck_assert_uint_eq(coherent[0], 2);
    drm_intel_bo_unreference(snooped);
}
END_TEST

START_TEST(a_linear_buffer_maps_through_the_gtt)
{
    submit_fill(target, 8);
    ck_assert_int_eq(drm_intel_gem_bo_map_gtt(target), 0);
    ck_assert_uint_eq(first_byte(), 8);
    ck_assert_uint_eq(rig.sim->counters().gtt_maps, 1);
}
END_TEST

START_TEST(alder_lake_takes_only_pinned_buffers)
{
    stop();
    start(SIM_ALDER_LAKE);
    ck_assert_int_eq(submit_fill(target, 1), EINVAL);
    struct drm_i915_gem_pwrite write = { target->handle, .size = 1, .data_ptr = (uintptr_t)"x" };
    ck_assert_int_eq(rig_ioctl(DRM_IOCTL_I915_GEM_PWRITE, &write), EOPNOTSUPP);
    drm_intel_bo_set_softpin_offset(target, 1ULL << 32); /* it lacks the 48-bit flag */
    ck_assert_int_eq(submit_fill(target, 1), EINVAL);
    drm_intel_bo_set_softpin_offset(target, 1ULL << 31);
    ck_assert_int_eq(submit_fill(target, 2), 0);
    ck_assert_uint_eq(*(uint8_t *)rig_map(target), 2);
}
END_TEST

START_TEST(newer_chips_lack_the_old_ioctls)
{
    rig.sim->choose_chip(_i ? SIM_DG2 : SIM_METEOR_LAKE);
    int fd = open(SIM_NODE, O_RDWR), copy = dup(fd);
    close(fd);
    struct drm_i915_gem_create create = { .size = SIZE_B };
    ck_assert_int_eq(ioctl(copy, DRM_IOCTL_I915_GEM_CREATE, &create), 0);
    struct drm_i915_gem_mmap map = { .handle = create.handle, .size = SIZE_B };
    ck_assert_int_eq(ioctl(copy, DRM_IOCTL_I915_GEM_MMAP, &map), -1);
    ck_assert_int_eq(errno, EOPNOTSUPP);
    close(copy);
}
END_TEST

/* Fills user memory over and over, with raw ioctls. Returns NULL if it always saw its value. */
static void *keep_filling(void *page)
{
    struct drm_i915_gem_userptr user = { (uintptr_t)page, 2 * (uint64_t)SIZE_B };
    bool good = !rig_ioctl(DRM_IOCTL_I915_GEM_USERPTR, &user);
    uint32_t *dwords = page, address = user.handle << 20;
    for (uint32_t value = 1; good && value < 200; value++) {
        memcpy(dwords, (uint32_t[]){ 0x10000002, address + SIZE_B, 0, value, 0x05000000 }, 20);
        struct drm_i915_gem_exec_object2 object = { user.handle, .offset = address,
                                                    .flags = EXEC_OBJECT_PINNED };
        struct drm_i915_gem_execbuffer2 execute = { (uintptr_t)&object, 1, .flags = I915_EXEC_BLT };
        struct drm_i915_gem_wait wait = { user.handle, .timeout_ns = -1 };
        good = !rig_ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2, &execute) &&
               !rig_ioctl(DRM_IOCTL_I915_GEM_WAIT, &wait) && dwords[SIZE_B / 4] == value;
    }
    return good ? nullptr : page;
}

START_TEST(threads_share_a_node)
{
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_create(&threads[i], nullptr, keep_filling,
                       test_guarded_alloc(2 * (size_t)SIZE_B, false));
    for (size_t i = 0; i < COUNT(threads); i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        ck_assert_ptr_null(failed);
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase;
    Suite *suite = rig_suite("sim-node", &tcase);
    if (!tcase)
        return suite;
    tcase_add_checked_fixture(tcase, start_skylake, stop);
    tcase_add_loop_test(tcase, a_batch_runs_only_when_waited_for, 0, 4);
    tcase_add_test(tcase, readers_wait_for_writers_only);
    tcase_add_test(tcase, the_last_batch_is_kept_relocated);
    tcase_add_test(tcase, a_dma_buf_outlives_its_node);
    tcase_add_test(tcase, user_memory_follows_the_kernels_rules);
    tcase_add_test(tcase, ioctls_fail_on_request);
    tcase_add_loop_test(tcase, a_hang_times_out_until_it_ends, 0, 2);
    tcase_add_loop_test(tcase, a_reset_discards_one_batch, 0, 2);
    tcase_add_loop_test(tcase, swizzles_are_reported_as_the_kernel_does, 0, 3);
    tcase_add_test(tcase, without_an_llc_the_cpu_needs_its_domain);
    tcase_add_test(tcase, a_linear_buffer_maps_through_the_gtt);
    tcase_add_test(tcase, alder_lake_takes_only_pinned_buffers);
    tcase_add_loop_test(tcase, newer_chips_lack_the_old_ioctls, 0, 2);
    tcase_add_test(tcase, threads_share_a_node);
    return suite;
}
