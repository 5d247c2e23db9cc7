/* Each allocation and thread creation of the OpenCL engine fails in turn. */
#include "blit/opencl/queue.h"
#include "blit/scarcity.h"

static bool as_discrete;

static enum tg_status create(struct tg_engine **engine)
{
    struct tg_opencl_desc desc = { test_queue, { .threads = 2 }, as_discrete };
    return tg_opencl_engine_create(&desc, engine);
}

static enum tg_status alloc(struct tg_engine *engine, const struct tg_surface *surface,
                            struct tg_memory *memory)
{
    (void)engine;
    return tg_opencl_memory(clCreateBuffer(test_context, 0, surface->size_B, nullptr, nullptr),
                            memory);
}

static void release(struct tg_memory memory)
{
    clReleaseMemObject(memory.handle);
}

START_TEST(each_failure_gives_a_status)
{
    as_discrete = _i;
    struct tg_engine *first = test_open_engine(false, false);
    ck_assert_int_ge(test_each_allocation_fails(&(struct test_scarcity){ create, alloc, release }),
                     10);
    test_close_engine(first);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("opencl allocation");
    if (test_probe_device().found)
        tcase_add_loop_test(test_case(suite, "allocation"), each_failure_gives_a_status, 0, 2);
    else
        test_skip("OpenCL allocation", "there is no OpenCL device");
    return suite;
}
