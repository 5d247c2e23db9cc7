#include "support/test.h"

Suite *test_suite(void)
{
    test_skip("the simulator's suites", "libdrm_intel is not installed");
    return suite_create("sim");
}
