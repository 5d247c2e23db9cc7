/* Kernels from Intel's compiler, through the engine's dispatch: on the simulator, or a real Gen9.
 */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "blit/i915/zebin.h"

static struct zebin_kernel kernel;

static void open_kernel(uint16_t chip, const char *name)
{
    test_gpu_open(chip);
    zebin_load(&kernel, "kernels", name);
}

static void close_kernel(void)
{
    tg_i915_kernel_destroy(kernel.kernel);
    test_gpu_close(gpu.engine);
}

/* A buffer of random words. */
static uint32_t *words_init(struct test_image *words, uint32_t count)
{
    test_gem_image(words, test_frame(TG_TILING_LINEAR, count, 1));
    return (uint32_t *)words->model;
}

static struct zebin_argument buffer(const struct test_image *words)
{
    return (struct zebin_argument){ { words->image.memory } };
}

static const struct tg_i915_launch shapes[] = {
    { .group_size = { 1, 1, 1 }, .groups = { 3, 2, 2 } },
    { .group_size = { 5, 3, 3 }, .groups = { 2, 3, 2 } },
    { .group_size = { 4, 8, 8 }, .groups = { 1, 1, 3 } },
    { .group_size = { 12, 8, 2 }, .groups = { 2, 1, 2 }, .in_blocks = true },
    { .group_size = { 8, 6, 2 }, .groups = { 1, 2, 1 }, .in_blocks = true },
};

START_TEST(every_work_item_runs_once_with_its_ids)
{
    static const char *const names[] = { "ids8", "ids16", "ids32" };
    open_kernel(SIM_SKYLAKE, names[_i % 3]);
    ck_assert_uint_eq(kernel.simd_width, 8U << _i % 3);
    const struct tg_i915_launch *shape = &shapes[_i / 3];
    const uint32_t *size = shape->group_size;
    uint32_t across = size[0] * shape->groups[0], down = size[1] * shape->groups[1];
    uint32_t count = across * down * size[2] * shape->groups[2];
    struct test_image out;
    uint32_t *want = words_init(&out, count + 32);
    for (uint32_t i = 0; i < count; i++)
        want[i] += i % across % size[0] | i / across % down % size[1] << 8 |
                   i / across / down % size[2] << 16 | 1 << 24;
    ASSERT_OK(zebin_launch(&kernel, *shape, (struct zebin_argument[]){ buffer(&out) }, nullptr));
    test_image_finish(&out);
    close_kernel();
}
END_TEST

/* Runs a kernel of (out, in, value) on 3 groups of this size. */
static void run_on_words(uint32_t group_size, uint32_t value,
                         uint32_t (*reference)(const uint32_t *in, uint32_t i, uint32_t value))
{
    struct test_image in, out;
    const uint32_t *given = words_init(&in, 3 * group_size);
    uint32_t *want = words_init(&out, 3 * group_size);
    for (uint32_t i = 0; i < 3 * group_size; i++)
        want[i] = reference(given, i, value);
    struct zebin_argument arguments[] = { buffer(&out), buffer(&in), { .value = &value } };
    arguments[1].binding.read_only = true;
    const struct tg_i915_launch launch = { .group_size = { group_size, 1, 1 }, .groups = { 3 } };
    ASSERT_OK(zebin_launch(&kernel, launch, arguments, nullptr));
    test_image_finish(&in);
    test_image_finish(&out);
    close_kernel();
}

static uint32_t scaled(const uint32_t *in, uint32_t i, uint32_t factor)
{
    return in[i] * factor;
}

START_TEST(arguments_follow_a_spare_register_when_there_are_no_ids)
{
    open_kernel(SIM_SKYLAKE, "scale");
    run_on_words(1, 12345, scaled);
}
END_TEST

static uint32_t reversed(const uint32_t *in, uint32_t i, uint32_t size)
{
    return in[i / size * size + size - 1 - i % size];
}

START_TEST(a_group_shares_local_memory_across_a_barrier)
{
    open_kernel(_i ? SIM_APOLLO_LAKE : SIM_SKYLAKE, "reverse");
    ck_assert(kernel.barriers && kernel.local_memory_B > 16384);
    run_on_words(250, 250, reversed);
}
END_TEST

static uint32_t looked_up(const uint32_t *in, uint32_t i, uint32_t count)
{
    uint32_t sum = in[i];
    for (uint32_t j = 0; j <= in[i] % count; j++)
        sum += in[j];
    return sum;
}

START_TEST(each_thread_has_its_own_scratch)
{
    open_kernel(SIM_SKYLAKE, "look_up");
    ck_assert_uint_gt(kernel.scratch_B, 0);
    run_on_words(gpu.info.group_threads * kernel.simd_width, 96, looked_up);
}
END_TEST

enum {
    SIDE_PX = 40
};

/* Each samples at pixel (x - 3, y - 3) of the source or, if linear, a quarter pixel to its right.
 */
static const struct tg_i915_sampler samplers[] = {
    { TG_I915_CLAMP_TO_EDGE, .unnormalized = true },
    { TG_I915_CLAMP_TO_BORDER, .unnormalized = true, .border = { { 1, 1, 1, 1 } } },
    { TG_I915_REPEAT },
    { TG_I915_MIRROR },
    { TG_I915_REPEAT, .linear = true },
};

/* -1 is the border. */
static int addressed(enum tg_i915_addressing mode, int at)
{
    if (at >= 0)
        return at;
    return mode == TG_I915_REPEAT   ? at + SIDE_PX
           : mode == TG_I915_MIRROR ? -1 - at
                                    : -(mode == TG_I915_CLAMP_TO_BORDER);
}

static float sampled(const uint8_t *source, const struct tg_i915_sampler *sampler, int x, int y,
                     int channel)
{
    x = addressed(sampler->addressing, x);
    y = addressed(sampler->addressing, y);
    return x < 0 || y < 0 ? 255 : (float)source[(y * SIDE_PX + x) * 4 + channel];
}

START_TEST(images_are_sampled_and_written)
{
    const struct tg_i915_sampler *sampler = &samplers[_i];
    open_kernel(SIM_SKYLAKE, "resample");
    struct tg_surface_desc desc = test_frame(_i % 2 ? TG_TILING_X : TG_TILING_Y, SIDE_PX, SIDE_PX);
    struct test_image in, out;
    desc.gen = TG_GEN_9;
    desc.usage = TG_USAGE_STORAGE;
    test_gem_image_at_start(&out, desc);
    desc.layers = 3;
    desc.tiling = TG_TILING_Y;
    test_gem_image_at_start(&in, desc);

    float unit = sampler->unnormalized ? 1 : 1.0F / SIDE_PX;
    const float place[] = { unit, unit, unit * (sampler->linear ? -2.25F : -2.5F), unit * -2.5F };
    const struct zebin_argument arguments[] = {
        { { out.image.memory, &out.surface, { .usage = TG_USAGE_STORAGE } } },
        { { in.image.memory, &in.surface, { .base_slice = 1 } } },
        { .value = nullptr },
        { .value = place },
    };
    const struct tg_i915_launch launch = {
        .group_size = { 8, 4, 1 }, .groups = { 5, 10 }, .samplers = sampler, .sampler_count = 1
    };
    struct tg_i915_work *work;
    ASSERT_OK(zebin_launch(&kernel, launch, arguments, &work));

    /* The read waits for the launch by itself. */
    const struct tg_box box = { 0, 0, SIDE_PX, SIDE_PX }, last = { 0, 0, SIDE_PX, SIDE_PX, .z = 2 };
    struct tg_linear got = test_rows(&out, box), source = test_rows(&in, box);
    ASSERT_OK(tg_read(gpu.engine, &out.image, &box, &got));
    ASSERT_OK(tg_i915_wait(work, 0));
    test_model_read(&in, &last, &source);
    float share = sampler->linear ? 0.25F : 0, worst = 0;
    for (int i = 0; i < SIDE_PX * SIDE_PX * 4; i++) {
        int x = i / 4 % SIDE_PX - 3, y = i / 4 / SIDE_PX - 3;
        float want = (1 - share) * sampled(source.data, sampler, x, y, i % 4) +
                     share * sampled(source.data, sampler, x + 1, y, i % 4);
        worst = fmaxf(worst, fabsf((float)((uint8_t *)got.data)[i] - want));
    }
    ck_assert_float_le(worst, sampler->linear ? 2 : 0); /* hardware has 8 bits of weight */
    test_model_write(&out, &box, &got);
    test_rows_free(&got);
    test_rows_free(&source);
    test_image_finish(&in);
    test_image_finish(&out);
    close_kernel();
}
END_TEST

START_TEST(work_outlives_its_kernel_and_reports_a_hang)
{
    open_kernel(SIM_SKYLAKE, "ids8");
    struct test_image out;
    uint32_t *want = words_init(&out, 12);
    const struct zebin_argument arguments[] = { buffer(&out) };
    gpu.sim->hang(SIM_HANG_RESET);
    ASSERT_STATUS(zebin_launch(&kernel, shapes[0], arguments, nullptr), TG_ERROR_GPU_RESET);
    gpu.sim->hang(SIM_HANG_STUCK);
    ASSERT_STATUS(zebin_launch(&kernel, shapes[0], arguments, nullptr), TG_ERROR_GPU_TIMEOUT);
    gpu.sim->hang(SIM_HANG_RESET);

    struct tg_i915_work *work;
    ASSERT_OK(zebin_launch(&kernel, shapes[0], arguments, &work));
    tg_i915_kernel_destroy(kernel.kernel);
    ASSERT_OK(tg_i915_wait(work, TG_FOREVER));
    for (int i = 0; i < 12; i++)
        want[i] += 1 << 24;
    test_image_finish(&out);
    test_gpu_close(gpu.engine);
}
END_TEST

static const uint8_t some_bytes[4096];

START_TEST(bad_kernels_are_refused)
{
    static const struct {
        struct tg_i915_kernel_desc desc;
        uint16_t chip;
        enum tg_status status;
    } cases[] = {
        { { some_bytes, 16, 8 }, SIM_BROADWELL, TG_ERROR_LAUNCH_GEN },
        { { some_bytes, 16, 8 }, SIM_ICE_LAKE, TG_ERROR_LAUNCH_GEN },
        { { nullptr, 16, 8 }, SIM_SKYLAKE, TG_ERROR_NULL },
        { { some_bytes, 0, 8 }, SIM_SKYLAKE, TG_ERROR_LAUNCH_CODE },
        { { some_bytes, 12, 8 }, SIM_SKYLAKE, TG_ERROR_LAUNCH_CODE },
        { { some_bytes, 16, 4 }, SIM_SKYLAKE, TG_ERROR_LAUNCH_SIMD },
        { { some_bytes, 16, 8, 4 }, SIM_SKYLAKE, TG_ERROR_LAUNCH_SIMD },
        { { some_bytes, 16, 8, 3, (2 << 20) + 1 }, SIM_SKYLAKE, TG_ERROR_LAUNCH_SCRATCH },
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct tg_i915_kernel *made = nullptr;
        ASSERT_STATUS(tg_i915_kernel_create(test_gpu_open(cases[i].chip), &cases[i].desc, &made),
                      cases[i].status);
        ck_assert_ptr_null(made);
        test_gpu_close(gpu.engine);
    }
}
END_TEST

START_TEST(bad_launches_are_refused)
{
    open_kernel(SIM_SKYLAKE, "ids8");
    struct test_image image;
    struct tg_surface_desc desc = test_frame(TG_TILING_X, 128, 32);
    test_gem_image_at_start(&image, desc);
    struct tg_surface y_tiled;
    desc.tiling = TG_TILING_Y;
    ASSERT_OK(tg_i915_surface_init(gpu.engine, &y_tiled, &desc));
    struct tg_memory memory = image.image.memory, short_memory = memory;
    struct tg_memory host = tg_host_memory(some_bytes, sizeof some_bytes);
    short_memory.size_B--;

    const struct {
        struct tg_i915_launch launch;
        enum tg_status status;
    } cases[] = {
#define ONE_GROUP .group_size = { 8 }, .groups = { 1 }
#define BINDING(...) .bindings = &(struct tg_i915_binding){ __VA_ARGS__ }, .binding_count = 1
#define SAMPLER(...) .samplers = &(struct tg_i915_sampler){ __VA_ARGS__ }, .sampler_count = 1
        { { .group_size = { 8 } }, TG_ERROR_LAUNCH_EMPTY },
        { { .group_size = { 56 * 8 + 1 }, .groups = { 1 } }, TG_ERROR_LAUNCH_GROUP },
        { { .group_size = { 2, 1U << 31, 2 }, .groups = { 1 } }, TG_ERROR_LAUNCH_GROUP },
        { { ONE_GROUP, .local_memory_B = 65537 }, TG_ERROR_LAUNCH_LOCAL_MEMORY },
        { { ONE_GROUP, .arguments_B = 4 }, TG_ERROR_NULL },
        { { ONE_GROUP, .arguments = some_bytes, 124 * 32 + 1 }, TG_ERROR_LAUNCH_PAYLOAD },
        { { ONE_GROUP, .samplers = samplers, 17 }, TG_ERROR_LAUNCH_BINDINGS },
        { { ONE_GROUP, SAMPLER(3) }, TG_ERROR_ENUM },
        { { ONE_GROUP, SAMPLER(TG_I915_REPEAT, .unnormalized = true) }, TG_ERROR_LAUNCH_SAMPLER },
        { { ONE_GROUP, .addressed = &host, 1 }, TG_ERROR_MEMORY_KIND },
        { { ONE_GROUP, BINDING(.surface = &y_tiled) }, TG_ERROR_NULL },
        { { ONE_GROUP, BINDING(host) }, TG_ERROR_MEMORY_KIND },
        { { ONE_GROUP, BINDING(memory, &image.surface) }, TG_ERROR_LAUNCH_GEN },
        { { ONE_GROUP, BINDING(memory, &y_tiled) }, TG_ERROR_GEM_TILING },
        { { ONE_GROUP, BINDING(short_memory, &y_tiled) }, TG_ERROR_IMAGE_MEMORY_TOO_SMALL },
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct tg_i915_launch launch = cases[i].launch;
        launch.kernel = kernel.kernel;
        ASSERT_STATUS(tg_i915_launch(&launch, nullptr), cases[i].status);
    }
    ck_assert_uint_eq(gpu.sim->counters().batches, 0);
    test_image_finish(&image);
    close_kernel();
}
END_TEST

/* The kernel route, with the copy kernel as the caller's launcher. */
static struct zebin_kernel copy_kernels[TG_KERNEL_VARIANTS];

static enum tg_status start_copy(void *data, const struct tg_kernel_launch *copy,
                                 struct tg_memory to, struct tg_memory from,
                                 struct tg_i915_work **work)
{
    const struct zebin_kernel *kernels = data;
    struct tg_i915_launch launch = { .uncached = true };
    for (int axis = 0; axis < 3; axis++) {
        launch.group_size[axis] = (uint32_t)copy->local_size[axis];
        launch.groups[axis] = (uint32_t)(copy->global_size[axis] / copy->local_size[axis]);
    }
    const struct zebin_argument arguments[] = { { { to } },
                                                { .value = copy->arguments },
                                                { { from } } };
    return zebin_launch(&kernels[copy->variant], launch, arguments, work);
}

static struct tg_engine *open_with_launcher(void)
{
    test_gpu_open_with(SIM_SKYLAKE, I915_BIT_6_SWIZZLE_NONE,
                       &(struct tg_i915_desc){ .launcher = { start_copy, copy_kernels } });
    for (enum tg_kernel_variant variant = 0; variant < TG_KERNEL_VARIANTS; variant++)
        zebin_load(&copy_kernels[variant], "copy", tg_kernel_name(variant));
    return gpu.engine;
}

static void close_with_launcher(struct tg_engine *engine)
{
    for (enum tg_kernel_variant variant = 0; variant < TG_KERNEL_VARIANTS; variant++)
        tg_i915_kernel_destroy(copy_kernels[variant].kernel);
    test_gpu_close(engine);
}

START_TEST(the_kernel_takes_what_the_blitter_cannot)
{
    open_with_launcher();
    struct test_image a, b;
    const struct tg_box box = { 0, 0, 256, 256 };
    test_gem_image(&a, test_frame(TG_TILING_Y, 256, 256));
    test_gem_image(&b, test_frame(TG_TILING_4, 256, 256));
    ASSERT_ROUTE(test_copy(&a, box, &b, (struct tg_point){}, TG_ROUTE_AUTO), TG_ROUTE_KERNEL);
    test_image_finish(&a);
    test_image_finish(&b);
    close_with_launcher(gpu.engine);
}
END_TEST

static bool has_gen9(void)
{
    struct tg_i915_chip chip = {};
    int fd = test_open_node();
    if (fd >= 0) {
        tg_i915_identify(fd, &chip);
        close(fd);
    }
    return chip.gen == TG_GEN_9;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("i915 launch");
    if (sim_control())
        tcase_add_test(test_case(suite, "kernels"), bad_kernels_are_refused);
    if (!HAS_OCLOC || !has_gen9()) {
        test_skip("launches",
                  HAS_OCLOC ? "there is no Gen9 render node" : "ocloc is not installed");
        return suite;
    }
    TCase *tcase = test_case(suite, "launch");
    tcase_add_loop_test(tcase, every_work_item_runs_once_with_its_ids, 0, 3 * COUNT(shapes));
    tcase_add_test(tcase, arguments_follow_a_spare_register_when_there_are_no_ids);
    tcase_add_loop_test(tcase, a_group_shares_local_memory_across_a_barrier, 0, 2);
    tcase_add_test(tcase, each_thread_has_its_own_scratch);
    tcase_add_loop_test(tcase, images_are_sampled_and_written, 0, COUNT(samplers));
    tcase_add_test(tcase, the_kernel_takes_what_the_blitter_cannot);
    if (sim_control()) {
        tcase_add_test(tcase, work_outlives_its_kernel_and_reports_a_hang);
        tcase_add_test(tcase, bad_launches_are_refused);
    }

    static struct test_rig rig;
    rig = test_gem_rig("kernel route", open_with_launcher, TG_ROUTE_KERNEL);
    rig.destroy = close_with_launcher;
    rig.percent = sim_control() ? 15 : 100;
    test_add_engine_suite(suite, &rig);
    return suite;
}
