#include "blit/i915/rig.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

struct test_gpu gpu;
static bool at_start;

int test_open_node(void)
{
    for (int minor = 128; minor < 192; minor++) {
        char path[32];
        snprintf(path, sizeof path, "/dev/dri/renderD%d", minor);
        int fd = open(path, O_RDWR | O_CLOEXEC);
        if (fd < 0)
            continue;
        if (tg_i915_identify(fd, &(struct tg_i915_chip){}) == TG_OK)
            return fd;
        close(fd);
    }
    return -1;
}

struct tg_engine *test_gpu_open_with(uint16_t chip, uint32_t swizzle,
                                     const struct tg_i915_desc *desc)
{
    gpu = (struct test_gpu){ sim_control(), .seed = chip };
    if (gpu.sim) {
        gpu.sim->choose_chip(chip);
        gpu.sim->choose_swizzle(swizzle);
    }
    gpu.fd = test_open_node();
    ck_assert_int_ge(gpu.fd, 0);
    ASSERT_OK(tg_i915_engine_create(gpu.fd, desc, &gpu.engine));
    ASSERT_OK(tg_i915_engine_info(gpu.engine, &gpu.info));
    return gpu.engine;
}

struct tg_engine *test_gpu_open(uint16_t chip)
{
    return test_gpu_open_with(chip, I915_BIT_6_SWIZZLE_NONE,
                              &(struct tg_i915_desc){ .host.threads = 3 });
}

void test_gpu_close(struct tg_engine *engine)
{
    tg_engine_destroy(engine);
    if (gpu.sim && !gpu.closes_fail) {
        struct sim_counters left = gpu.sim->counters();
        ck_assert_uint_eq(left.gtt_maps, 0);
        ck_assert_msg(left.pending_batches || left.live_buffers + left.live_userptr_B == 0,
                      "%d buffers are left", (int)left.live_buffers);
    }
    close(gpu.fd);
}

static drm_intel_bo *bo_of(struct tg_memory memory)
{
    struct tg_i915_memory_info info;
    ASSERT_OK(tg_i915_memory_info(memory, &info));
    return info.bo;
}

uint8_t *test_raw_map(struct tg_memory memory)
{
    const drm_intel_bo *bo = bo_of(memory);
    struct drm_i915_gem_mmap map = { (uint32_t)bo->handle, .size = bo->size };
    struct drm_i915_gem_set_domain domain = { (uint32_t)bo->handle, I915_GEM_DOMAIN_CPU,
                                              I915_GEM_DOMAIN_CPU };
    ck_assert_int_eq(drmIoctl(gpu.fd, DRM_IOCTL_I915_GEM_MMAP, &map), 0);
    ck_assert_int_eq(drmIoctl(gpu.fd, DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain), 0);
    return (uint8_t *)(uintptr_t)map.addr_ptr + memory.offset_B;
}

void test_raw_unmap(struct tg_memory memory, uint8_t *data)
{
    munmap(data - memory.offset_B, bo_of(memory)->size);
}

/* Most buffers are the surface's own. The rest are plain ones that it starts some way into. */
static struct tg_memory upload(struct tg_engine *engine, const struct tg_surface *surface,
                               const uint8_t *bytes)
{
    struct tg_memory memory;
    if (at_start || bytes[0] % 4) {
        ASSERT_OK(tg_i915_alloc_surface(engine, surface, &memory));
    } else {
        uint64_t offset_B = surface->tiling == TG_TILING_LINEAR ? bytes[0] : 64 << 10;
        ASSERT_OK(tg_i915_alloc(engine, offset_B + surface->min_size_B, &memory));
        memory.offset_B = offset_B;
    }
    memory.size_B = surface->min_size_B;
    uint8_t *data = test_raw_map(memory);
    memcpy(data, bytes, memory.size_B);
    test_raw_unmap(memory, data);
    return memory;
}

static void download(struct tg_engine *engine, struct tg_memory memory, uint8_t *bytes)
{
    (void)engine;
    uint8_t *data = test_raw_map(memory);
    memcpy(bytes, data, memory.size_B);
    test_raw_unmap(memory, data);
}

static void release(struct tg_engine *engine, struct tg_memory memory)
{
    (void)engine;
    tg_i915_release(memory);
}

static void take_the_gpus_swizzle(struct tg_surface_desc *desc)
{
    bool like_y = desc->tiling == TG_TILING_Y || desc->tiling == TG_TILING_W;
    desc->swizzle = like_y                        ? gpu.info.y_swizzle
                    : desc->tiling == TG_TILING_X ? gpu.info.x_swizzle
                                                  : TG_SWIZZLE_NONE;
}

static const struct test_rig gem_rig = {
    .destroy = test_gpu_close,
    .upload = upload,
    .download = download,
    .release = release,
    .adjust = take_the_gpus_swizzle,
};

struct test_rig test_gem_rig(const char *name, struct tg_engine *(*create)(void),
                             enum tg_route route)
{
    struct test_rig rig = gem_rig;
    rig.name = name;
    rig.create = create;
    rig.route = route;
    rig.route_is_partial = route == TG_ROUTE_BLITTER;
    return rig;
}

void test_gem_image(struct test_image *image, struct tg_surface_desc desc)
{
    if (desc.gen == TG_GEN_DEFAULT)
        desc.gen = TG_GEN_NONE;
    test_image_init(image, &gem_rig, gpu.engine, &desc, &gpu.seed);
}

void test_gem_image_at_start(struct test_image *image, struct tg_surface_desc desc)
{
    at_start = true;
    test_gem_image(image, desc);
    at_start = false;
}

struct tg_surface_desc test_frame(enum tg_tiling tiling, uint32_t width_px, uint32_t height_px)
{
    return (struct tg_surface_desc){ .format = TG_FORMAT_R8G8B8A8_UNORM,
                                     .tiling = tiling,
                                     .width_px = width_px,
                                     .height_px = height_px };
}

struct test_outcome test_write(struct test_image *image, struct tg_box box,
                               const struct tg_linear *from, enum tg_route route)
{
    struct test_outcome outcome;
    struct tg_options options = { .route = route, .route_taken = &outcome.route };
    outcome.status = tg_write_with(image->engine, &image->image, &box, from, &options);
    if (outcome.status == TG_OK)
        test_model_write(image, &box, from);
    return outcome;
}

struct test_outcome test_read(const struct test_image *image, struct tg_box box,
                              const struct tg_linear *to, enum tg_route route)
{
    struct test_outcome outcome;
    struct tg_options options = { .route = route, .route_taken = &outcome.route };
    memset(to->data, 0xa5, to->size_B);
    outcome.status = tg_read_with(image->engine, &image->image, &box, to, &options);
    if (outcome.status == TG_OK)
        test_model_expect(image, &box, to);
    return outcome;
}

struct test_outcome test_copy(const struct test_image *from, struct tg_box box,
                              struct test_image *to, struct tg_point corner, enum tg_route route)
{
    struct test_outcome outcome;
    struct tg_options options = { .route = route, .route_taken = &outcome.route };
    outcome.status = tg_copy_with(to->engine, &from->image, &box, &to->image, &corner, &options);
    if (outcome.status == TG_OK) {
        struct tg_linear between = test_rows(from, box);
        test_model_read(from, &box, &between);
        box.x_px = corner.x_px;
        box.y_px = corner.y_px;
        box.z = corner.z;
        test_model_write(to, &box, &between);
        test_rows_free(&between);
    }
    return outcome;
}

struct tg_linear test_rows(const struct test_image *image, struct tg_box box)
{
    struct tg_linear rows = { .row_pitch_B = (uint64_t)box.width_px * image->surface.element_B };
    rows.slice_pitch_B = rows.row_pitch_B * box.height_px;
    rows.size_B = rows.slice_pitch_B * (box.slices ? box.slices : 1);
    rows.data = test_guarded_alloc(rows.size_B, false);
    test_scramble(&gpu.seed, rows.data, rows.size_B);
    return rows;
}

void test_rows_free(const struct tg_linear *rows)
{
    test_guarded_free(rows->data, rows->size_B);
}
