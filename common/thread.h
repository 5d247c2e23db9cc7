/* Starting threads, and waiting for them by a clock that nobody can set. */
#pragma once

#include <tegula/status.h>

#include <pthread.h>
#include <signal.h>
#include <time.h>

/* A thread that takes none of the process's signals. */
static inline enum tg_status tg_thread_start(pthread_t *thread, void *(*run)(void *),
                                             void *argument)
{
    /* A fault in the caller's memory still reaches the caller's handler. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int error = pthread_create(thread, nullptr, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return error ? TG_ERROR_THREAD : TG_OK;
}

static inline void tg_steady_cond_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

/* For a timed wait on such a condition. */
static inline struct timespec tg_deadline(uint64_t from_now_ns)
{
    const uint64_t second_ns = 1000000000;
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    uint64_t fraction_ns = (uint64_t)deadline.tv_nsec + from_now_ns % second_ns;
    deadline.tv_sec += (time_t)(from_now_ns / second_ns + fraction_ns / second_ns);
    deadline.tv_nsec = (long)(fraction_ns % second_ns);
    return deadline;
}
