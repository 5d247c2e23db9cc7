#include "test.h"

#include <stdio.h>
#include <stdlib.h>

static int skipped;

TCase *test_case(Suite *suite, const char *name)
{
    TCase *tcase = tcase_create(name);
    tcase_set_timeout(tcase, 300);
    suite_add_tcase(suite, tcase);
    return tcase;
}

void test_skip(const char *what, const char *why)
{
    printf("skipped %s: %s\n", what, why);
    fflush(stdout); /* or every forked test would print it again */
    skipped++;
}

bool test_is_emulated(void)
{
    return TEST_EMULATED;
}

bool test_is_sanitized(void)
{
    return TEST_SANITIZED;
}

int main(void)
{
    /* Drivers keep their kernels there. */
    setenv("XDG_CACHE_HOME", TEST_CACHE, 1);

    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);

    printf("%d passed, %d failed, %d skipped\n", run - failed, failed, skipped);
    const int all_skipped = 77; /* meson's convention */
    return failed ? EXIT_FAILURE : run ? EXIT_SUCCESS : all_skipped;
}
