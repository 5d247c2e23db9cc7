/* What the library allocates, and what it does when it cannot. The linker wraps these calls. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "blit/rig.h"

static atomic_int calls, failing_call = -1;

static bool fails(void)
{
    return calls++ == failing_call;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the names
#define WRAP(type, name, failure, parameters, arguments)      \
    type __real_##name parameters;                            \
    type __wrap_##name parameters;                            \
    type __wrap_##name parameters                             \
    {                                                         \
        return fails() ? (failure) : __real_##name arguments; \
    }
WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
     (thread, attributes, run, argument))
// NOLINTEND(bugprone-reserved-identifier)

enum {
    SIDE_PX = 2048,
    SIZE_B = 4 * SIDE_PX * SIDE_PX
};

static struct tg_surface surfaces[2];
static struct tg_image images[2];
static struct tg_linear linear;

static void set_up(void)
{
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(
            tg_surface_init(&surfaces[i], &(struct tg_surface_desc){ .format = TG_FORMAT_R32_UINT,
                                                                     .tiling = TG_TILING_X + i,
                                                                     .width_px = SIDE_PX,
                                                                     .height_px = SIDE_PX }));
        images[i] = (struct tg_image){ &surfaces[i],
                                       tg_host_memory(test_guarded_alloc(SIZE_B, true), SIZE_B) };
    }
    linear = (struct tg_linear){ .data = test_guarded_alloc(SIZE_B, true), .size_B = SIZE_B };
}

START_TEST(transfers_allocate_nothing)
{
    struct tg_engine *engine;
    ASSERT_OK(tg_host_engine_create(&(struct tg_host_desc){ .threads = 3 }, &engine));
    const struct tg_box small = { 1, 1, 5, 5 };
    const struct tg_box *box = _i ? &small : NULL;

    /* Check's own assertions allocate. */
    calls = 0;
    int failures = tg_write(engine, &images[0], box, &linear) != TG_OK;
    failures += tg_fill(engine, &images[1], box, &(union tg_color){ { 0 } }) != TG_OK;
    failures += tg_copy(engine, &images[0], box, &images[1], NULL) != TG_OK;
    failures += tg_read(engine, &images[1], box, &linear) != TG_OK;
    int allocations = calls;
    ck_assert_int_eq(failures, 0);
    ck_assert_int_eq(allocations, 0);
    tg_engine_destroy(engine);
}
END_TEST

static enum tg_status edit_through_a_map(void)
{
    struct tg_engine *engine = NULL;
    struct tg_mapping mapping;
    struct tg_fence *fence = NULL;
    enum tg_status status = tg_host_engine_create(&(struct tg_host_desc){ .threads = 3 }, &engine);
    if (status == TG_OK)
        status = tg_map(engine, &images[0], NULL, TG_MAP_WRITE, &mapping);
    if (status == TG_OK) {
        ++*(uint8_t *)mapping.pixels.data;
        status = tg_unmap_with(&mapping, &(struct tg_options){ .fence = &fence });
        if (status != TG_OK)
            tg_unmap(&mapping); /* still live, and the edit with it */
    }
    tg_fence_release(fence);
    tg_engine_destroy(engine);
    return status;
}

/* Leaks show under ASan. */
START_TEST(each_failure_gives_a_status)
{
    int call = 0;
    for (;; call++) {
        calls = 0;
        failing_call = call;
        enum tg_status status = edit_through_a_map();
        failing_call = -1;
        if (status == TG_OK)
            break;
        ck_assert(status == TG_ERROR_OUT_OF_MEMORY || status == TG_ERROR_THREAD);
    }
    ck_assert_int_eq(call, 8);
    /* The three failures of the unmap, and the success. */
    ck_assert_int_eq(*(uint8_t *)images[0].memory.handle, 4);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("allocation");
    TCase *tcase = test_case(suite, "allocation");
    tcase_add_checked_fixture(tcase, set_up, NULL);
    tcase_add_loop_test(tcase, transfers_allocate_nothing, 0, 2);
    tcase_add_test(tcase, each_failure_gives_a_status);
    return suite;
}
