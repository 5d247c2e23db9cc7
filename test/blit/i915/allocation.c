/* Each allocation and thread creation of the i915 engine fails in turn. */
#include "blit/i915/rig.h"
#include "blit/scarcity.h"
#include "support/failing.h"

static const uint16_t chips[] = { SIM_IVY_BRIDGE, SIM_SKYLAKE, SIM_APOLLO_LAKE };

static enum tg_status create(struct tg_engine **engine)
{
    return tg_i915_engine_create(gpu.fd, &(struct tg_i915_desc){ .host.threads = 2 }, engine);
}

START_TEST(each_failure_gives_a_status)
{
    test_gpu_open(chips[_i]);
    for (enum tg_route route = TG_ROUTE_AUTO; route <= TG_ROUTE_BLITTER; route++) {
        struct test_scarcity subject = { create, tg_i915_alloc_surface, tg_i915_release, route };
        ck_assert_int_ge(test_each_allocation_fails(&subject), 10);
    }
    test_gpu_close(gpu.engine);
}
END_TEST

START_TEST(a_kernel_may_find_no_memory)
{
    test_gpu_open(SIM_SKYLAKE);
    const uint8_t code[16] = {};
    struct tg_i915_kernel_desc desc = { code, sizeof code, .simd_width = 8 };
    struct tg_i915_kernel *kernel = nullptr;
    int call = 0;
    for (; !kernel; call++) {
        test_fail_call(call);
        enum tg_status status = tg_i915_kernel_create(gpu.engine, &desc, &kernel);
        bool has_failed = test_calls() > call;
        ASSERT_STATUS(status, has_failed ? TG_ERROR_OUT_OF_MEMORY : TG_OK);
    }
    ck_assert_int_gt(call, 1);
    tg_i915_kernel_destroy(kernel);
    test_gpu_close(gpu.engine);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("i915 allocation");
    TCase *tcase = test_case(suite, "allocation");
    tcase_add_loop_test(tcase, each_failure_gives_a_status, 0, COUNT(chips));
    tcase_add_test(tcase, a_kernel_may_find_no_memory);
    return suite;
}
