/* Threads that help callers through numbered tasks, and sleep soon after. */
#pragma once

#include <tegula/status.h>

#include <pthread.h>
#include <semaphore.h>
#include <sys/types.h>

enum {
    TG_MAX_THREADS = 64
};

struct tg_pool {
    uint32_t threads; /* the workers, and a caller */
    pid_t process;    /* a forked child has no workers */
    pthread_t workers[TG_MAX_THREADS - 1];
    sem_t wake;
    pthread_mutex_t lock;
    struct tg_batch *batches;
    uint32_t asleep; /* workers to whom no wake has been posted */
    bool stopping;
};

/* With 0 threads, as many as tg_host_threads(). */
enum tg_status tg_pool_init(struct tg_pool *pool, uint32_t threads);
void tg_pool_finish(struct tg_pool *pool);

/* Calls task(data, i) for each i below count, on at most this many threads. Task 0 is the caller's.
 */
void tg_pool_run(struct tg_pool *pool, uint32_t threads, uint64_t count,
                 void (*task)(void *data, uint64_t index), void *data);
