/* The common suite must fail on engines with deliberate faults, which meson.build puts in. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/test.h"

static const struct {
    const char *program, *rig;
} faults[] = {
    { FAULTS_DIR "/wrong-pitch-unit", "Gen12 blitter" },
    { FAULTS_DIR "/no-swctrl", "Gen7 blitter" },
    { FAULTS_DIR "/no-wait", "Gen9 blitter" },
    { FAULTS_DIR "/no-snooping", "Gen9 blitter without LLC" },
    { FAULTS_DIR "/no-domain-change", "Gen9 CPU without LLC" },
};

START_TEST(a_fault_shows_as_wrong_bytes_or_a_broken_rule)
{
    FILE *log = tmpfile();
    ck_assert_ptr_nonnull(log);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(log), STDERR_FILENO);
    setenv("CK_RUN_CASE", faults[_i].rig, true);
    char *arguments[] = { (char *)faults[_i].program, nullptr };
    pid_t child;
    int status = 0;
    ck_assert_int_eq(posix_spawn(&child, arguments[0], &actions, nullptr, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_int_eq(waitpid(child, &status, 0), child);

    bool has_symptom = false;
    ck_assert_int_eq(fseek(log, 0, SEEK_SET), 0);
    for (char line[1000]; fgets(line, sizeof line, log);)
        has_symptom |= strstr(line, ", not 0x") || strstr(line, "tegula-sim: violation");
    fclose(log);
    ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE && has_symptom,
                  "%s went unnoticed", faults[_i].program);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("i915 faults");
    tcase_add_loop_test(test_case(suite, "faults"), a_fault_shows_as_wrong_bytes_or_a_broken_rule,
                        0, COUNT(faults));
    return suite;
}
