/* exit() destroys LLVM's and EGL's globals, so it must first wait for the threads that use them. */
#pragma once

/* False once the process is exiting. Otherwise it cannot, until the same thread releases. */
bool tg_exit_hold(void);
void tg_exit_release(void);

/* Puts the wait before the exit handlers that there are so far. */
void tg_exit_watch(void);
