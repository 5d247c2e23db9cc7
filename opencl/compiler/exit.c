#include "exit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool is_exiting;
static atomic_uint holds;
static thread_local unsigned own_holds;

bool tg_exit_hold(void)
{
    holds++;
    own_holds++;
    if (!is_exiting)
        return true;
    tg_exit_release();
    return false;
}

void tg_exit_release(void)
{
    own_holds--;
    holds--;
}

/* It takes no lock, since programs exit from signal handlers too. */
static void wait_for_holders(void)
{
    is_exiting = true;
    while (holds > own_holds)
        usleep(1000);
}

void tg_exit_watch(void)
{
    atexit(wait_for_holders);
}

/* The C++ ABI's hook for thread-local destructors. NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);

static void end_main_thread(void *unused)
{
    (void)unused;
    wait_for_holders();
}

/* A forked child has none of the other threads. */
static void forget_others(void)
{
    holds = own_holds;
}

/*
 * LLVM adds exit handlers while it loads and runs, and the latest go first. Only the exiting
 * thread's destructors precede them all, and the main thread's run at no other time.
 */
[[gnu::constructor]] static void watch_process(void)
{
    pthread_atfork(nullptr, nullptr, forget_others);
    if (gettid() == getpid())
        __cxa_thread_atexit_impl(end_main_thread, nullptr, &holds);
}
