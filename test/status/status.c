/* C lets two enumerators share a number. meson.build lists those of status.h. */
#include <tegula/status.h>

#include "support/test.h"

#define STATUS(name) { #name, name }

static const struct {
    const char *name;
    enum tg_status status;
} statuses[] = {
#include "names.inc"
};

START_TEST(each_status_has_its_own_number_and_a_sentence)
{
    const char *unknown = tg_status_string((enum tg_status)(TG_ERROR_SYSTEM - 1));
    ck_assert_uint_gt(COUNT(statuses), 100);
    for (size_t i = 0; i < COUNT(statuses); i++) {
        for (size_t j = 0; j < i; j++)
            ck_assert_msg(statuses[i].status != statuses[j].status, "%s has the number of %s",
                          statuses[i].name, statuses[j].name);
        bool starts_range = statuses[i].status >= TG_ERROR_SYSTEM;
        ck_assert_msg(starts_range || tg_status_string(statuses[i].status) != unknown,
                      "%s has no sentence", statuses[i].name);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("status");
    tcase_add_test(test_case(suite, "status"), each_status_has_its_own_number_and_a_sentence);
    return suite;
}
