/* The thread that runs an engine's asynchronous jobs, each once its dependencies are signalled. */
#pragma once

#include <tegula/engine.h>

#include <pthread.h>
#include <semaphore.h>
#include <sys/types.h>

struct tg_runner {
    pthread_mutex_t lock;
    sem_t wake;
    pthread_t thread;
    pid_t process; /* that has the thread; 0 until the first job starts it */
    struct tg_task *ready, **ready_end;
    uint64_t unfinished;
    bool stopping;
};

void tg_runner_init(struct tg_runner *runner);

/* Waits for every job. */
void tg_runner_finish(struct tg_runner *runner);

enum tg_status tg_runner_add(struct tg_engine *engine, const struct tg_job *job,
                             const struct tg_plan *plan, const struct tg_options *options,
                             struct tg_fence *fence);
