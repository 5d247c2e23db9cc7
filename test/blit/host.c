/* The host engine: the common suite at each thread count, and what is particular to it. */
#include <dirent.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "blit/rig.h"

static struct tg_engine *engine_of(uint32_t threads, enum tg_isa isa)
{
    struct tg_engine *engine = nullptr;
    ASSERT_OK(tg_host_engine_create(&(struct tg_host_desc){ threads, isa }, &engine));
    return engine;
}

static struct tg_engine *one_thread(void)
{
    return engine_of(1, TG_ISA_BEST);
}

static struct tg_engine *five_threads(void)
{
    return engine_of(5, TG_ISA_BEST);
}

static struct test_rig rigs[2];

static struct tg_surface_desc frame(enum tg_tiling tiling, uint32_t width_px, uint32_t height_px)
{
    return (struct tg_surface_desc){ .format = TG_FORMAT_R8G8B8A8_UNORM,
                                     .tiling = tiling,
                                     .gen = TG_GEN_NONE,
                                     .width_px = width_px,
                                     .height_px = height_px };
}

/* Small boxes without options take a shorter path than the common suite's. */
START_TEST(plain_calls_match_the_model)
{
    for (uint64_t round = 0; round < 600; round++) {
        uint64_t seed = round;
        struct tg_surface_desc desc = test_random_desc(&seed, rigs, test_random_format(&seed), 50);
        struct test_image image;
        test_image_init(&image, rigs, nullptr, &desc, &seed);
        struct tg_box box = test_random_box(&seed, &image.surface);
        struct tg_linear linear = test_random_linear(&seed, &image.surface, &box);
        if (round % 2) {
            ASSERT_OK(tg_write(nullptr, &image.image, &box, &linear));
            test_model_write(&image, &box, &linear);
        } else {
            ASSERT_OK(tg_read(nullptr, &image.image, &box, &linear));
            test_model_expect(&image, &box, &linear);
        }
        test_guarded_free(linear.data, linear.size_B);
        test_image_finish(&image);
    }
}
END_TEST

/* Over 12 MiB, so that the stores are streamed on any processor. */
START_TEST(every_instruction_set_and_thread_count_agree)
{
    static const enum tg_tiling tilings[] = { TG_TILING_X, TG_TILING_Y, TG_TILING_64 };
    static const uint32_t thread_counts[] = { 1, 2, 3, 16 };
    uint64_t seed = (uint64_t)_i;
    struct tg_surface_desc desc = frame(tilings[_i], 2100, 1600);
    struct test_image image;
    test_image_init(&image, rigs, nullptr, &desc, &seed);
    const struct tg_box box = { 7, 3, 2087, 1590 };
    struct tg_linear linear = test_random_linear(&seed, &image.surface, &box);
    uint8_t *blank = test_duplicate(image.model, image.surface.size_B);
    uint8_t *pixels = test_duplicate(linear.data, linear.size_B);
    test_model_write(&image, &box, &linear);

    for (enum tg_isa isa = TG_ISA_PORTABLE; isa < TG_ISA_COUNT; isa++) {
        for (size_t i = 0; i < COUNT(thread_counts); i++) {
            struct tg_engine *engine;
            enum tg_status status =
                tg_host_engine_create(&(struct tg_host_desc){ thread_counts[i], isa }, &engine);
            if (status == TG_ERROR_ISA)
                break;
            ASSERT_OK(status);
            memcpy(image.image.memory.handle, blank, image.surface.size_B);
            ASSERT_OK(tg_write(engine, &image.image, &box, &linear));
            test_image_check(&image);
            for (uint32_t y = 0; y < box.height_px; y++)
                memset((uint8_t *)linear.data + y * linear.row_pitch_B, 0, 4 * box.width_px);
            ASSERT_OK(tg_read(engine, &image.image, &box, &linear));
            test_same_bytes(linear.data, pixels, linear.size_B, tg_isa_name(isa));
            tg_engine_destroy(engine);
        }
    }
    free(blank);
    free(pixels);
    test_guarded_free(linear.data, linear.size_B);
    test_image_finish(&image);
}
END_TEST

/* Random boxes seldom are whole deep tiles, which are copied and filled in the tiles' own order. */
START_TEST(whole_deep_tiles_match_the_model)
{
    uint64_t seed = (uint64_t)_i;
    struct tg_surface_desc desc = frame(TG_TILING_64, 70, 96);
    desc.dim = TG_DIM_3D;
    desc.depth_px = 48;
    desc.levels = 2;
    struct test_image from, to;
    test_image_init(&from, rigs, nullptr, &desc, &seed);
    test_image_init(&to, rigs, nullptr, &desc, &seed);
    const struct tg_box boxes[] = {
        { 0, 0, 70, 96, 0, 48 },
        { 3, 32, 30, 32, 16, 16 },
        { 0, 32, 32, 32, 16, 16 },
    };
    const struct tg_point corners[] = { { 0 }, { 37, 64, 32 }, { .level = 1 } };
    struct tg_box box = boxes[_i];
    struct tg_linear pixels = test_random_linear(&seed, &from.surface, &box);
    test_model_read(&from, &box, &pixels);
    ASSERT_OK(tg_copy(nullptr, &from.image, &box, &to.image, &corners[_i]));
    box = (struct tg_box){ corners[_i].x_px, corners[_i].y_px, box.width_px,     box.height_px,
                           corners[_i].z,    box.slices,       corners[_i].level };
    test_model_write(&to, &box, &pixels);
    test_image_check(&to);

    ASSERT_OK(tg_fill(nullptr, &to.image, &box, &(union tg_color){ { 1, 1, 1, 1 } }));
    memset(pixels.data, 0xff, pixels.size_B);
    test_model_write(&to, &box, &pixels);
    test_guarded_free(pixels.data, pixels.size_B);
    test_image_finish(&from);
    test_image_finish(&to);
}
END_TEST

START_TEST(linear_memory_is_mapped_in_place)
{
    uint64_t seed = 1;
    struct tg_surface_desc desc = frame(TG_TILING_LINEAR, 100, 100);
    desc.row_pitch_B = 448;
    struct test_image image;
    test_image_init(&image, rigs, nullptr, &desc, &seed);
    struct tg_mapping mapping;
    ASSERT_OK(
        tg_map(nullptr, &image.image, &(struct tg_box){ 3, 10, 5, 5 }, TG_MAP_WRITE, &mapping));
    ck_assert_ptr_eq(mapping.pixels.data, (uint8_t *)image.image.memory.handle + 4492);
    ck_assert_uint_eq(mapping.pixels.row_pitch_B, 448);
    ASSERT_OK(tg_unmap(&mapping));
    test_image_finish(&image);
}
END_TEST

static bool is_asleep(const char *thread)
{
    char path[300], stat[300] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/stat", thread);
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    bool asleep = fgets(stat, sizeof stat, file) && strstr(stat, ") S ");
    fclose(file);
    return asleep;
}

static int count_threads(bool only_awake)
{
    DIR *tasks = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(tasks);
    int count = 0;
    for (struct dirent *task; (task = readdir(tasks));)
        count += task->d_name[0] != '.' && !(only_awake && is_asleep(task->d_name));
    closedir(tasks);
    return count;
}

static void fill_large_image(struct tg_engine *engine)
{
    uint64_t seed = 1;
    struct tg_surface_desc desc = frame(TG_TILING_Y, 1024, 1024);
    struct test_image image;
    test_image_init(&image, rigs, engine, &desc, &seed);
    ASSERT_OK(tg_fill(engine, &image.image, nullptr, &(union tg_color){ { 1, 1, 1, 1 } }));
    memset(image.model, 0xff, image.surface.size_B);
    test_image_finish(&image);
}

struct tally {
    struct tg_engine *engine;
    atomic_uint calls[100];
};

static void count_call(void *data, uint64_t index)
{
    ((struct tally *)data)->calls[index]++;
}

static void count_those_before(void *data, uint64_t index)
{
    tg_engine_for_each(((struct tally *)data)->engine, index, count_call, data);
}

START_TEST(nested_loops_call_each_task_once)
{
    struct tally tally = { _i ? engine_of(_i, TG_ISA_BEST) : nullptr };
    ck_assert_uint_eq(tg_engine_threads(tally.engine), _i ? _i : 1);
    tg_engine_for_each(tally.engine, COUNT(tally.calls), count_those_before, &tally);
    for (size_t i = 0; i < COUNT(tally.calls); i++)
        ck_assert_uint_eq(tally.calls[i], COUNT(tally.calls) - 1 - i);
    tg_engine_destroy(tally.engine);
}
END_TEST

START_TEST(idle_threads_sleep)
{
    struct tg_engine *engine = five_threads();
    fill_large_image(engine);
    while (count_threads(true) > 1) /* a thread that spun would time the test out */
        usleep(1000);
    tg_engine_destroy(engine);
}
END_TEST

START_TEST(the_pool_follows_the_affinity)
{
    struct tg_engine *first = five_threads(); /* makes a sanitizer start any thread of its own */
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_getaffinity(0, sizeof all, &all), 0);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    int before = count_threads(false);
    struct tg_engine *engine = engine_of(0, TG_ISA_BEST);
    ck_assert_int_eq(count_threads(false), before);
    ck_assert_int_eq(sched_setaffinity(0, sizeof all, &all), 0);
    tg_engine_destroy(engine);
    tg_engine_destroy(first);
}
END_TEST

static void count_task(void *count, uint64_t index)
{
    (void)index;
    ++*(atomic_int *)count;
}

static void use_every_thread(struct tg_engine *engine, bool with_a_fence)
{
    atomic_int count = 0;
    tg_engine_for_each(engine, 1000, count_task, &count);
    ck_assert_int_eq(count, 1000);
    if (!with_a_fence)
        return;
    uint8_t pixel = 0;
    struct tg_surface surface;
    struct tg_fence *fence;
    ASSERT_OK(tg_surface_init(
        &surface, &(struct tg_surface_desc){ TG_FORMAT_R8_UINT, TG_TILING_LINEAR, .width_px = 1 }));
    ASSERT_OK(tg_fill_with(engine, &(struct tg_image){ &surface, tg_host_memory(&pixel, 1) },
                           nullptr, &(union tg_color){ .u = { 7 } },
                           &(struct tg_options){ .fence = &fence }));
    ASSERT_OK(tg_fence_wait(fence, TG_FOREVER));
    tg_fence_release(fence);
    ck_assert_int_eq(pixel, 7);
}

START_TEST(a_forked_child_can_use_the_engine)
{
    struct tg_engine *engine = five_threads();
    /* At once, while the threads are still on their way to sleep. */
    for (int round = 0; round < 100; round++) {
        use_every_thread(engine, true);
        pid_t child = fork();
        if (child == 0) {
            alarm(100);
            /* Neither the sanitizers nor qemu can start a thread after a fork. */
            use_every_thread(engine, !test_is_sanitized() && !test_is_emulated());
            tg_engine_destroy(engine);
            _exit(0);
        }
        int status = -1;
        waitpid(child, &status, 0);
        ck_assert_int_eq(status, 0);
    }
    tg_engine_destroy(engine);
}
END_TEST

START_TEST(five_gibibytes_round_trip)
{
    struct tg_surface surface;
    struct tg_surface_desc desc = frame(TG_TILING_Y, 32768, 40960);
    ASSERT_OK(tg_surface_init(&surface, &desc));
    ck_assert_uint_eq(surface.size_B, UINT64_C(5) << 30);
    uint8_t *data = test_guarded_alloc(surface.size_B, true);
    struct tg_engine *engine = engine_of(0, TG_ISA_BEST);
    test_huge_round_trip(engine, &surface, tg_host_memory(data, surface.size_B));
    uint64_t last;
    memcpy(&last, data + surface.size_B - sizeof last, sizeof last);
    ck_assert_uint_eq(last, surface.size_B / sizeof last - 1);

    /* And in one transfer. */
    const struct tg_image image = { &surface, tg_host_memory(data, surface.size_B) };
    ASSERT_OK(tg_fill(engine, &image, nullptr, &(union tg_color){}));
    ck_assert(data[0] == 0 && memcmp(data, data + 1, surface.size_B - 1) == 0);
    tg_engine_destroy(engine);
    test_guarded_free(data, surface.size_B);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("host");
    rigs[0] = test_host_rig("one thread", one_thread);
    rigs[1] = test_host_rig("five threads", five_threads);
    for (size_t i = 0; i < COUNT(rigs); i++)
        test_add_engine_suite(suite, &rigs[i]);

    TCase *tcase = test_case(suite, "host");
    tcase_add_test(tcase, plain_calls_match_the_model);
    tcase_add_loop_test(tcase, every_instruction_set_and_thread_count_agree, 0, 3);
    tcase_add_loop_test(tcase, whole_deep_tiles_match_the_model, 0, 3);
    tcase_add_test(tcase, linear_memory_is_mapped_in_place);
    tcase_add_loop_test(tcase, nested_loops_call_each_task_once, 0, 5);
    tcase_add_test(tcase, idle_threads_sleep);
    tcase_add_test(tcase, the_pool_follows_the_affinity);
    tcase_add_test(tcase, a_forked_child_can_use_the_engine);

    if (test_has_memory(UINT64_C(6) << 30))
        tcase_add_test(test_case(suite, "huge"), five_gibibytes_round_trip);
    else
        test_skip("the 5 GiB surface", "it needs 6 GiB of free memory, and more under TSan");
    return suite;
}
