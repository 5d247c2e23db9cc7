/* The copy kernel under Oclgrind, which reports bad accesses, races and misuse of the API. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "blit/opencl/queue.h"

static struct tg_engine *discrete(void)
{
    return test_open_engine(false, true);
}

START_TEST(the_kernel_is_clean)
{
    char path[] = "/tmp/tegula-oclgrind-XXXXXX", report[2000] = "";
    int log = mkstemp(path);
    ck_assert_int_ge(log, 0);
    setenv("OCLGRIND_LOG", path, 1);
    setenv("OCLGRIND_DATA_RACES", "1", 1);
    setenv("OCLGRIND_CHECK_API", "1", 1);

    struct test_rig rig = test_opencl_rig("oclgrind", discrete, TG_ROUTE_KERNEL);
    test_exercise(&rig, (uint64_t)_i, 10, 40);

    unlink(path);
    ck_assert_msg(read(log, report, sizeof report - 1) == 0, "%s", report);
    close(log);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("oclgrind");
    setenv("OCL_ICD_VENDORS", "/usr/lib/oclgrind/liboclgrind-rt-icd.so", 1);
    if (test_probe_device().found)
        tcase_add_loop_test(test_case(suite, "oclgrind"), the_kernel_is_clean, 0, 2);
    else
        test_skip("the kernel under Oclgrind", "it is not installed");
    return suite;
}
