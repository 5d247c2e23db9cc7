/* What the library allocates, and what it does when it cannot. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "blit/scarcity.h"
#include "support/failing.h"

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
    const struct tg_box *box = _i ? &small : nullptr;

    /* Check's own assertions allocate. */
    test_fail_call(-1);
    int failures = tg_write(engine, &images[0], box, &linear) != TG_OK;
    failures += tg_fill(engine, &images[1], box, &(union tg_color){}) != TG_OK;
    failures += tg_copy(engine, &images[0], box, &images[1], nullptr) != TG_OK;
    failures += tg_read(engine, &images[1], box, &linear) != TG_OK;
    int allocations = test_calls();
    ck_assert_int_eq(failures, 0);
    ck_assert_int_eq(allocations, 0);
    tg_engine_destroy(engine);
}
END_TEST

static enum tg_status create(struct tg_engine **engine)
{
    return tg_host_engine_create(&(struct tg_host_desc){ .threads = 3 }, engine);
}

static enum tg_status alloc(struct tg_engine *engine, const struct tg_surface *surface,
                            struct tg_memory *memory)
{
    (void)engine, (void)surface;
    *memory = images[0].memory;
    return TG_OK;
}

static void release(struct tg_memory memory)
{
    (void)memory;
}

START_TEST(each_failure_gives_a_status)
{
    ck_assert_int_ge(test_each_allocation_fails(&(struct test_scarcity){ create, alloc, release }),
                     10);
}
END_TEST

START_TEST(an_import_may_find_no_memory)
{
    struct tg_dmabuf_desc desc = {
        { TG_FOURCC('N', 'V', '1', '2'), .width_px = 64, .height_px = 64, .plane_count = 2,
          .planes = { { 0, 0, 64 }, { 1, 0, 64 } } },
        { memfd_create("luma", 0), memfd_create("chroma", 0) },
        2,
    };
    ck_assert(!ftruncate(desc.fds[0], 4096) && !ftruncate(desc.fds[1], 4096));
    int free_fd = dup(0);
    close(free_fd);
    struct tg_dmabuf *dmabuf = nullptr;
    for (int call = 0; call < 3; call++) {
        test_fail_call(call);
        enum tg_status status = tg_dmabuf_import(&desc, &dmabuf);
        test_calls();
        ck_assert(!dmabuf &&
                  (status == TG_ERROR_OUT_OF_MEMORY || tg_status_errno(status) == ENOMEM));
    }
    ck_assert_int_eq(dup(0), free_fd);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("allocation");
    TCase *tcase = test_case(suite, "allocation");
    tcase_add_checked_fixture(tcase, set_up, nullptr);
    tcase_add_loop_test(tcase, transfers_allocate_nothing, 0, 2);
    tcase_add_test(tcase, each_failure_gives_a_status);
    tcase_add_test(tcase, an_import_may_find_no_memory);
    return suite;
}
