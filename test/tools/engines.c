/* --engine and devices. */
#include <stdlib.h>
#include <string.h>

#include "command.h"
#ifdef OPENCL_EXAMPLE
#include "blit/opencl/queue.h"
#endif

START_TEST(the_host_is_listed_and_can_be_named)
{
    assert_contains(tegula("devices").data, "host ");
    save("in", random_blob(1, 4 * 40 * 40));
    tegula("tile in out --format XR24 --tiling y --size 40x40 --engine HOST");
    assert_refused("tile in other --format XR24 --tiling y --size 40x40 --engine cuda", 2,
                   "opencl:N");
    assert_refused("tile in other --format XR24 --tiling y --size 40x40 --engine opencl:", 2,
                   "opencl:N");
    assert_refused("tile in other --format XR24 --tiling y --size 40x40 --engine opencl:99", 1,
                   "OpenCL");
}
END_TEST

#ifdef OPENCL_EXAMPLE
START_TEST(a_device_gives_the_hosts_bytes)
{
    static const struct {
        const char *surface, *detiling;
        size_t size_B;
    } cases[] = {
        { "--format XR24 --tiling y --size 1001x333", "--region 7,9,900,300 --flip",
          4 * 1001 * 333 },
        { "--format RGB888 --tiling x --swizzle 9_10 --size 99x40", "--raw-format AB24",
          3 * 99 * 40 },
        { "--format BC1_UNORM --tiling tile64 --size 402x402", "", 8 * 101 * 101 },
        { "--format NV12 --tiling tile4 --size 300x200", "--raw-format XR24", 3 * 300 * 200 },
    };
    const char *surface = cases[_i].surface, *engine = _i % 2 ? "opencl" : "OpenCL:0";
    save("in", random_blob((uint64_t)_i, cases[_i].size_B));
    tegula("tile in want %s", surface);
    tegula("tile in got %s --engine %s", surface, engine);
    assert_same(load("got"), load("want"));
    assert_same(tegula("detile want - %s %s --engine %s", surface, cases[_i].detiling, engine),
                tegula("detile want - %s %s", surface, cases[_i].detiling));
}
END_TEST

START_TEST(the_example_runs)
{
    assert_contains(tegula("devices").data, "opencl:0");
    struct outcome outcome = run_with((struct setting){ .program = OPENCL_EXAMPLE }, "");
    ck_assert_int_eq(outcome.status, 0);
    ck_assert_str_eq(outcome.out.data, "the last pixel is 42\n");
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("engines");
    TCase *tcase = command_case(suite, "engines");
    tcase_add_test(tcase, the_host_is_listed_and_can_be_named);
#ifdef OPENCL_EXAMPLE
    if (test_probe_device().found) {
        tcase_add_loop_test(tcase, a_device_gives_the_hosts_bytes, 0, 4);
        tcase_add_test(tcase, the_example_runs);
        return suite;
    }
#endif
    test_skip("--engine opencl", "there is no OpenCL device");
    return suite;
}
