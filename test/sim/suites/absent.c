/* Stands in for the suites that cannot be built, so that they count as skipped. */
#include "support/test.h"

#include <stdlib.h>

Suite *test_suite(void)
{
    test_skip("suites of the simulator", getenv("WHY"));
    return suite_create("sim");
}
