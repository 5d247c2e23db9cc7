/* Chips, buffer managers, the caller's buffers and dma-bufs, and what the kernel says of them. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "blit/i915/rig.h"

static const struct {
    uint16_t chip;
    const char *name;
    enum tg_gen gen;
    enum tg_status status;
} chips[] = {
    { SIM_SANDY_BRIDGE, "Sandy Bridge", TG_GEN_NONE, TG_ERROR_GPU_TOO_OLD },
    { SIM_IVY_BRIDGE, "Ivy Bridge", TG_GEN_7 },
    { SIM_BAY_TRAIL, "Bay Trail", TG_GEN_7 },
    { SIM_HASWELL, "Haswell", TG_GEN_7_5 },
    { SIM_BROADWELL, "Broadwell", TG_GEN_8 },
    { SIM_CHERRY_TRAIL, "Cherry Trail", TG_GEN_8 },
    { SIM_SKYLAKE, "Skylake", TG_GEN_9 },
    { SIM_APOLLO_LAKE, "Apollo Lake", TG_GEN_9 },
    { SIM_ICE_LAKE, "Ice Lake", TG_GEN_11 },
    { SIM_TIGER_LAKE, "Tiger Lake", TG_GEN_12 },
    { SIM_ALDER_LAKE, "Alder Lake", TG_GEN_12 },
    { SIM_DG1, "DG1", TG_GEN_NONE, TG_ERROR_GPU_DISCRETE },
    { SIM_DG2, "DG2", TG_GEN_NONE, TG_ERROR_GPU_DISCRETE },
    { SIM_METEOR_LAKE, "Meteor Lake or Arrow Lake", TG_GEN_NONE, TG_ERROR_GPU_TOO_NEW },
};

START_TEST(chips_are_driven_or_refused_by_name)
{
    sim_control()->choose_chip(chips[_i].chip);
    int fd = open(SIM_NODE, O_RDWR);
    struct tg_i915_chip chip;
    struct tg_engine *engine = nullptr;
    ASSERT_STATUS(tg_i915_identify(fd, &chip), chips[_i].status);
    ck_assert_str_eq(chip.name, chips[_i].name);
    ck_assert(!chips[_i].status || strstr(tg_status_string(chips[_i].status), "the GPU is"));
    ck_assert(chip.pci_id == chips[_i].chip && chip.gen == chips[_i].gen);
    ASSERT_STATUS(tg_i915_engine_create(fd, nullptr, &engine), chips[_i].status);
    ck_assert_int_eq(!engine, chips[_i].status != TG_OK);
    tg_engine_destroy(engine);
    close(fd);
}
END_TEST

START_TEST(what_is_not_i915s_is_refused)
{
    struct tg_engine *engine = nullptr;
    struct tg_memory memory = {};
    int fd = open("/dev/null", O_RDWR);
    ASSERT_STATUS(tg_i915_engine_create(fd, nullptr, &engine), TG_ERROR_NOT_I915);
    ck_assert_int_eq(tg_status_errno(tg_i915_engine_create(-1, nullptr, &engine)), EBADF);
    ASSERT_STATUS(tg_i915_alloc(nullptr, 1, &memory), TG_ERROR_NULL);
    ASSERT_OK(tg_host_engine_create(nullptr, &engine));
    ASSERT_STATUS(tg_i915_alloc(engine, 1, &memory), TG_ERROR_ENGINE_KIND);
    tg_engine_destroy(engine);
    ASSERT_STATUS(tg_i915_export(memory, &fd), TG_ERROR_MEMORY_KIND);
    tg_i915_release(memory);

    test_gpu_open(SIM_SKYLAKE);
    ck_assert_int_eq(tg_status_errno(tg_i915_import(gpu.engine, fd, &memory)), EINVAL);
    ASSERT_STATUS(tg_i915_wrap(gpu.engine, nullptr, &memory), TG_ERROR_NULL);
    ck_assert_ptr_null(memory.handle);
    close(fd);
    test_gpu_close(gpu.engine);
}
END_TEST

static enum tg_status fill(struct tg_engine *engine, struct tg_surface_desc desc,
                           struct tg_memory memory)
{
    struct tg_surface surface;
    ASSERT_OK(tg_surface_init(&surface, &desc));
    return tg_fill(engine, &(struct tg_image){ &surface, memory }, nullptr, &(union tg_color){});
}

START_TEST(memory_must_be_the_engines_and_within_its_buffer)
{
    test_gpu_open(SIM_SKYLAKE);
    struct tg_engine *other;
    struct tg_memory memory;
    const struct tg_surface_desc desc = test_frame(TG_TILING_Y, 32, 32);
    ASSERT_OK(tg_i915_engine_create(gpu.fd, nullptr, &other));
    ASSERT_OK(tg_i915_alloc(other, 4096, &memory));
    ASSERT_OK(fill(other, desc, memory));
    ASSERT_STATUS(fill(gpu.engine, desc, memory), TG_ERROR_MEMORY_KIND);
    memory.offset_B = 64;
    ASSERT_STATUS(fill(other, desc, memory), TG_ERROR_GEM_RANGE);
    tg_engine_destroy(other);
    tg_i915_release(memory);
    test_gpu_close(gpu.engine);
}
END_TEST

START_TEST(the_kernels_tiling_must_be_the_surfaces)
{
    test_gpu_open(SIM_SKYLAKE);
    struct test_image image;
    test_gem_image_at_start(&image, test_frame(TG_TILING_X, 128, 32));
    struct tg_memory memory = image.image.memory;
    struct tg_i915_memory_info info;
    ASSERT_OK(tg_i915_memory_info(memory, &info));
    ck_assert_int_eq(info.tiling, TG_TILING_X);
    ASSERT_STATUS(fill(gpu.engine, test_frame(TG_TILING_Y, 128, 32), memory), TG_ERROR_GEM_TILING);
    ASSERT_STATUS(fill(gpu.engine, test_frame(TG_TILING_LINEAR, 128, 32), memory),
                  TG_ERROR_GEM_TILING);

    struct tg_mapping mapping;
    ck_assert_int_eq(drm_intel_bo_set_tiling(info.bo, &(uint32_t){ I915_TILING_Y }, 512), 0);
    ASSERT_STATUS(tg_map(gpu.engine, &image.image, nullptr, TG_MAP_DISCARD, &mapping),
                  TG_ERROR_GEM_TILING);
    test_image_finish(&image);
    test_gpu_close(gpu.engine);
}
END_TEST

static const struct {
    uint32_t mode;
    enum tg_swizzle x, y;
} swizzles[] = {
    { I915_BIT_6_SWIZZLE_9_10, TG_SWIZZLE_9_10, TG_SWIZZLE_9 },
    { I915_BIT_6_SWIZZLE_9_10_11, TG_SWIZZLE_9_10_11, TG_SWIZZLE_9_11 },
};

/* The CPU follows the surface and the blitter the GPU, so each checks the other. */
START_TEST(surfaces_take_the_gpus_swizzle)
{
    test_gpu_open_with(SIM_IVY_BRIDGE, swizzles[_i / 2].mode, nullptr);
    struct tg_surface_desc desc = test_frame(_i % 2 ? TG_TILING_AUTO : TG_TILING_X, 200, 50);
    struct tg_surface surface;
    ASSERT_OK(tg_i915_surface_init(gpu.engine, &surface, &desc));
    ck_assert_int_eq(surface.gen, TG_GEN_7);
    ck_assert_int_eq(surface.swizzle, _i % 2 ? swizzles[_i / 2].y : swizzles[_i / 2].x);

    struct test_image image;
    desc.tiling = surface.tiling;
    test_gem_image(&image, desc);
    const struct tg_box box = { 3, 5, 190, 40 };
    struct tg_linear rows = test_rows(&image, box);
    ASSERT_ROUTE(test_write(&image, box, &rows, TG_ROUTE_CPU), TG_ROUTE_CPU);
    ASSERT_ROUTE(test_read(&image, box, &rows, TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    test_rows_free(&rows);
    test_image_finish(&image);

    struct tg_memory plain;
    ASSERT_OK(tg_i915_alloc(gpu.engine, 1 << 20, &plain));
    ASSERT_STATUS(fill(gpu.engine, desc, plain), TG_ERROR_GPU_SWIZZLE);
    desc.swizzle = surface.swizzle;
    plain = (struct tg_memory){ plain.kind, plain.handle, 512, surface.size_B };
    ASSERT_STATUS(fill(gpu.engine, desc, plain), TG_ERROR_ADDRESS_ALIGNMENT);
    desc.swizzle = _i % 2 ? TG_SWIZZLE_9_10 : TG_SWIZZLE_9;
    ASSERT_STATUS(tg_i915_surface_init(gpu.engine, &surface, &desc), TG_ERROR_GPU_SWIZZLE);
    ASSERT_OK(tg_surface_init(&surface, &desc));
    ASSERT_STATUS(tg_i915_alloc_surface(gpu.engine, &surface, &plain), TG_ERROR_GPU_SWIZZLE);
    tg_i915_release(plain);
    test_gpu_close(gpu.engine);
}
END_TEST

START_TEST(a_hidden_bit_17_refuses_tiles_but_not_rows)
{
    test_gpu_open_with(SIM_IVY_BRIDGE, _i ? I915_BIT_6_SWIZZLE_UNKNOWN : I915_BIT_6_SWIZZLE_9_10_17,
                       nullptr);
    struct tg_surface surface;
    struct tg_surface_desc desc = test_frame(TG_TILING_X, 128, 8);
    struct tg_memory memory;
    ASSERT_STATUS(tg_i915_surface_init(gpu.engine, &surface, &desc), TG_ERROR_SWIZZLE_BIT_17);
    ASSERT_OK(tg_i915_alloc(gpu.engine, 4096, &memory));
    desc.swizzle = TG_SWIZZLE_9_10; /* as libdrm_intel reports it */
    ASSERT_STATUS(fill(gpu.engine, desc, memory), TG_ERROR_SWIZZLE_BIT_17);
    ASSERT_OK(fill(gpu.engine, test_frame(TG_TILING_LINEAR, 128, 8), memory));
    tg_i915_release(memory);
    test_gpu_close(gpu.engine);
}
END_TEST

/* Paints one of the caller's buffers, again and again, and reads it back through libdrm_intel. */
static void *use_own_buffers(void *engine)
{
    struct tg_surface surface;
    struct tg_surface_desc desc = test_frame(TG_TILING_Y, 32, 32);
    desc.layers = 40;
    ASSERT_OK(tg_i915_surface_init(engine, &surface, &desc));
    for (int round = 0; round < 20; round++) {
        drm_intel_bo *bo = drm_intel_bo_alloc(gpu.info.bufmgr, "mine", surface.size_B, 0);
        struct tg_image image = { &surface };
        ASSERT_OK(tg_i915_wrap(engine, bo, &image.memory));
        union tg_color color = { { 0, 0, 0, (float)round / 255 } };
        struct tg_options options = { .route = round % 2 ? TG_ROUTE_CPU : TG_ROUTE_BLITTER };
        ASSERT_OK(tg_fill_with(engine, &image, nullptr, &color, &options));
        tg_i915_release(image.memory);
        ck_assert_int_eq(drm_intel_bo_map(bo, false), 0);
        ck_assert_int_eq(((uint8_t *)bo->virtual)[39 * surface.slice_pitch_B + 3], round);
        ck_assert_uint_eq(bo->offset64, 0);
        drm_intel_bo_unmap(bo);
        drm_intel_bo_unreference(bo);
    }
    return nullptr;
}

/* This manager has room for 2 relocations in a batch, caches buffers, and keeps no mappings. */
START_TEST(the_callers_buffer_manager_is_shared_among_threads)
{
    gpu.sim = sim_control();
    gpu.sim->choose_chip(_i ? SIM_ALDER_LAKE : SIM_BAY_TRAIL);
    gpu.fd = open(SIM_NODE, O_RDWR);
    drm_intel_bufmgr *bufmgr = drm_intel_bufmgr_gem_init(gpu.fd, 32);
    drm_intel_bufmgr_gem_enable_reuse(bufmgr);
    drm_intel_bufmgr_gem_set_vma_cache_size(bufmgr, 0);
    ASSERT_OK(tg_i915_engine_create(gpu.fd, &(struct tg_i915_desc){ bufmgr }, &gpu.engine));
    ASSERT_OK(tg_i915_engine_info(gpu.engine, &gpu.info));
    ck_assert_ptr_eq(gpu.info.bufmgr, bufmgr);
    drm_intel_bufmgr_destroy(bufmgr); /* the engine has its own reference */

    pthread_t threads[3];
    for (size_t i = 0; i < COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], nullptr, use_own_buffers, gpu.engine), 0);
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], nullptr);
    test_gpu_close(gpu.engine);
}
END_TEST

START_TEST(a_dma_buf_carries_an_image_to_another_descriptor)
{
    test_gpu_open(_i ? SIM_APOLLO_LAKE : SIM_IVY_BRIDGE);
    struct test_image image;
    test_gem_image_at_start(&image, test_frame(TG_TILING_Y, 100, 100));
    int dma_buf, fd = open(SIM_NODE, O_RDWR);
    struct tg_engine *engine;
    struct tg_i915_memory_info info;
    ASSERT_STATUS(tg_i915_engine_create(fd, &(struct tg_i915_desc){ gpu.info.bufmgr }, &engine),
                  TG_ERROR_BUFMGR);
    ASSERT_OK(tg_i915_engine_create(fd, nullptr, &engine));
    struct test_image there = image;
    struct tg_image again = image.image;
    there.engine = engine;
    ASSERT_OK(tg_i915_memory_info(image.image.memory, &info));
    ASSERT_STATUS(tg_i915_wrap(engine, info.bo, &again.memory), TG_ERROR_BUFMGR);

    ASSERT_OK(tg_i915_export(image.image.memory, &dma_buf));
    ASSERT_OK(tg_i915_import(engine, dma_buf, &there.image.memory));
    ASSERT_OK(tg_i915_import(engine, dma_buf, &again.memory));
    close(dma_buf);
    ASSERT_OK(tg_i915_memory_info(again.memory, &info));
    ck_assert_int_eq(info.tiling, TG_TILING_Y);
    ASSERT_STATUS(tg_copy(engine, &there.image, nullptr, &again, nullptr), TG_ERROR_OVERLAP);
    tg_i915_release(again.memory);

    const struct tg_box box = { 1, 2, 90, 80 };
    struct tg_linear rows = test_rows(&image, box);
    ASSERT_ROUTE(test_write(&there, box, &rows, TG_ROUTE_BLITTER), TG_ROUTE_BLITTER);
    ASSERT_ROUTE(test_read(&image, box, &rows, TG_ROUTE_CPU), TG_ROUTE_CPU);
    test_rows_free(&rows);
    tg_i915_release(there.image.memory);
    tg_engine_destroy(engine);
    close(fd);
    test_image_finish(&image);
    test_gpu_close(gpu.engine);
}
END_TEST

/* The kernel refuses to map it, as it does another driver's dma-buf. */
START_TEST(a_buffer_without_a_mapping_takes_the_blitter)
{
    test_gpu_open(SIM_SKYLAKE);
    struct tg_surface surface;
    struct tg_surface_desc desc = test_frame(TG_TILING_Y, 32, 32);
    ASSERT_OK(tg_i915_surface_init(gpu.engine, &surface, &desc));
    uint8_t *pages = test_guarded_alloc(surface.size_B, false);
    drm_intel_bo *bo = drm_intel_bo_alloc_userptr(gpu.info.bufmgr, "mine", pages, I915_TILING_NONE,
                                                  0, surface.size_B, 0);
    struct tg_image image = { &surface };
    ASSERT_OK(tg_i915_wrap(gpu.engine, bo, &image.memory));
    drm_intel_bo_unreference(bo);

    const union tg_color white = { { 1, 1, 1, 1 } };
    enum tg_route taken;
    struct tg_options options = { .route = TG_ROUTE_CPU, .route_taken = &taken };
    ck_assert_int_eq(tg_status_errno(tg_fill_with(gpu.engine, &image, nullptr, &white, &options)),
                     ENXIO);
    options.route = TG_ROUTE_AUTO;
    ASSERT_OK(tg_fill_with(gpu.engine, &image, nullptr, &white, &options));
    ck_assert_int_eq(taken, TG_ROUTE_BLITTER);
    ck_assert(pages[0] == 0xff && pages[surface.size_B - 1] == 0xff);
    tg_i915_release(image.memory);
    test_guarded_free(pages, surface.size_B);
    test_gpu_close(gpu.engine);
}
END_TEST

/* As the kernel makes a buffer that it shows on a display. */
START_TEST(an_uncached_buffer_is_read_through_the_llc_and_written_past_it)
{
    test_gpu_open(SIM_SKYLAKE);
    struct test_image image;
    test_gem_image(&image, test_frame(TG_TILING_X, 100, 100));
    struct tg_i915_memory_info info;
    ASSERT_OK(tg_i915_memory_info(image.image.memory, &info));
    struct drm_i915_gem_caching caching = { (uint32_t)info.bo->handle, I915_CACHING_DISPLAY };
    ck_assert_int_eq(drmIoctl(gpu.fd, DRM_IOCTL_I915_GEM_SET_CACHING, &caching), 0);
    const struct tg_box box = { 1, 2, 90, 80 };
    struct tg_linear rows = test_rows(&image, box);
    ASSERT_ROUTE(test_read(&image, box, &rows, TG_ROUTE_CPU), TG_ROUTE_CPU);
    ck_assert_uint_eq(gpu.sim->counters().wc_maps, 0);
    test_scramble(&gpu.seed, rows.data, rows.size_B);
    ASSERT_ROUTE(test_write(&image, box, &rows, TG_ROUTE_CPU), TG_ROUTE_CPU);
    ck_assert_uint_eq(gpu.sim->counters().wc_maps, 1);
    test_rows_free(&rows);
    test_image_finish(&image);
    test_gpu_close(gpu.engine);
}
END_TEST

START_TEST(addresses_never_overlap_and_are_used_again)
{
    test_gpu_open(SIM_ALDER_LAKE);
    struct tg_memory memories[16] = {};
    uint64_t addresses[COUNT(memories)] = {}, highest = 0;
    for (int round = 0; round < 2000; round++) {
        size_t i = test_between(&gpu.seed, 0, COUNT(memories) - 1);
        struct tg_i915_memory_info info;
        tg_i915_release(memories[i]);
        ASSERT_OK(tg_i915_alloc(gpu.engine, test_between(&gpu.seed, 1, 1 << 20), &memories[i]));
        ASSERT_OK(tg_i915_memory_info(memories[i], &info));
        addresses[i] = info.address;
        highest = info.address > highest ? info.address : highest;
        for (size_t j = 0; j < COUNT(memories); j++)
            ck_assert(j == i || addresses[j] + memories[j].size_B <= info.address ||
                      info.address + info.bo->size <= addresses[j]);
    }
    ck_assert_uint_lt(highest, (UINT64_C(1) << 32) + (64 << 20));
    for (size_t i = 0; i < COUNT(memories); i++)
        tg_i915_release(memories[i]);
    test_gpu_close(gpu.engine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("i915 memory");
    TCase *tcase = test_case(suite, "memory");
    tcase_add_loop_test(tcase, chips_are_driven_or_refused_by_name, 0, COUNT(chips));
    tcase_add_test(tcase, what_is_not_i915s_is_refused);
    tcase_add_test(tcase, memory_must_be_the_engines_and_within_its_buffer);
    tcase_add_test(tcase, the_kernels_tiling_must_be_the_surfaces);
    tcase_add_loop_test(tcase, surfaces_take_the_gpus_swizzle, 0, 2 * COUNT(swizzles));
    tcase_add_loop_test(tcase, a_hidden_bit_17_refuses_tiles_but_not_rows, 0, 2);
    tcase_add_loop_test(tcase, the_callers_buffer_manager_is_shared_among_threads, 0, 2);
    tcase_add_loop_test(tcase, a_dma_buf_carries_an_image_to_another_descriptor, 0, 2);
    tcase_add_test(tcase, a_buffer_without_a_mapping_takes_the_blitter);
    tcase_add_test(tcase, an_uncached_buffer_is_read_through_the_llc_and_written_past_it);
    tcase_add_test(tcase, addresses_never_overlap_and_are_used_again);
    return suite;
}
