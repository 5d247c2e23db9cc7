#pragma once

#include <tegula/status.h>

#include <pthread.h>
#include <signal.h>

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
    int error = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error ? TG_ERROR_THREAD : TG_OK;
}
