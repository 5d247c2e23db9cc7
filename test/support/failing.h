/*
 * Makes one allocation or thread creation fail. The linker wraps those of everything that is linked
 * in statically, which may include Check: assert nothing between test_fail_call and test_calls.
 */
#pragma once

/* Counts from 0. With -1, none fails. */
void test_fail_call(int index);

/* How many there have been since test_fail_call. No more fail. */
int test_calls(void);
