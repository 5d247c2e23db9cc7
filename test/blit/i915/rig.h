/* What the i915 suites share. They run on the simulator, and some on a real render node too. */
#pragma once

#include <tegula/i915_launch.h>

#include <i915_drm.h>
#include <intel_bufmgr.h>

#include "blit/rig.h"
#include "sim/control.h"

/* A test has one of these open at a time. */
extern struct test_gpu {
    const struct sim_control *sim; /* NULL on hardware */
    int fd;
    struct tg_engine *engine;
    struct tg_i915_info info;
    uint64_t seed;
    bool closes_fail; /* so buffers may be left */
} gpu;

/* The first render node that the engine can drive, or -1. */
int test_open_node(void);

/* The chip and X tiling's swizzle mode count only on the simulator. desc may be NULL. */
struct tg_engine *test_gpu_open_with(uint16_t chip, uint32_t swizzle,
                                     const struct tg_i915_desc *desc);
struct tg_engine *test_gpu_open(uint16_t chip);
/* Also checks that no buffer is left. */
void test_gpu_close(struct tg_engine *engine);

/* GEM memory, whose raw bytes the rig moves through a mapping of its own. */
struct test_rig test_gem_rig(const char *name, struct tg_engine *(*create)(void),
                             enum tg_route route);

/* Mapped for the CPU and up to date, until test_raw_unmap. */
uint8_t *test_raw_map(struct tg_memory memory);
void test_raw_unmap(struct tg_memory memory, uint8_t *data);

/* A GEM image of random bytes, free of any generation's limits unless desc names one. */
void test_gem_image(struct test_image *image, struct tg_surface_desc desc);
/* The same, always at the start of a buffer that was allocated for it. */
void test_gem_image_at_start(struct test_image *image, struct tg_surface_desc desc);

/* RGBA8. */
struct tg_surface_desc test_frame(enum tg_tiling tiling, uint32_t width_px, uint32_t height_px);

/* A transfer that keeps the model in step, and checks what it reads, if it succeeds. */
struct test_outcome {
    enum tg_status status;
    enum tg_route route;
};
struct test_outcome test_write(struct test_image *image, struct tg_box box,
                               const struct tg_linear *from, enum tg_route route);
struct test_outcome test_read(const struct test_image *image, struct tg_box box,
                              const struct tg_linear *to, enum tg_route route);
struct test_outcome test_copy(const struct test_image *from, struct tg_box box,
                              struct test_image *to, struct tg_point corner, enum tg_route route);

/* Packed random rows for a box of plain pixels, from a page's start. Free with test_rows_free. */
struct tg_linear test_rows(const struct test_image *image, struct tg_box box);
void test_rows_free(const struct tg_linear *rows);

#define ASSERT_ROUTE(call, wanted)                                                        \
    do {                                                                                  \
        struct test_outcome outcome_ = (call);                                            \
        ASSERT_OK(outcome_.status);                                                       \
        ck_assert_msg(outcome_.route == (wanted), "%s: route %d", #call, outcome_.route); \
    } while (0)
