#include "blit/host/pool.h"

#include <tegula/transfer.h>

#include <sched.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "blit/host/cpus.h"
#include "thread.h"
#include "util.h"

/* Lives on its caller's stack. */
struct tg_batch {
    void (*task)(void *data, uint64_t index);
    void *data;
    uint64_t count;
    atomic_uint_fast64_t next_index;
    atomic_uint members; /* the caller and the workers who joined; the last to leave posts done */
    sem_t done;
    uint32_t vacancies; /* this and next are under the pool's lock */
    struct tg_batch *next;
};

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/*
 * Batches come in bursts, and their threads end at about the same time. So a thread looks out for
 * as long as waking it might take. One that nobody waits for gives way to others meanwhile.
 */
static void await(sem_t *signal, bool gives_way)
{
    const uint64_t vigil_ns = 100000;
    for (uint64_t start_ns = now_ns(); now_ns() - start_ns < vigil_ns;) {
        if (sem_trywait(signal) == 0)
            return;
        if (gives_way)
            sched_yield();
    }
    while (sem_wait(signal) != 0) {
    }
}

static void work_through(struct tg_batch *batch)
{
    for (uint64_t index; (index = batch->next_index++) < batch->count;)
        batch->task(batch->data, index);
}

/* Each thread wakes at most three more, so that no one spends long in the kernel. Unlocks. */
static void recruit(struct tg_pool *pool, const struct tg_batch *batch)
{
    uint32_t count = (uint32_t)tg_min(tg_min(batch->vacancies, pool->asleep), 3);
    pool->asleep -= count;
    pthread_mutex_unlock(&pool->lock);
    while (count--)
        sem_post(&pool->wake);
}

static void *serve(void *argument)
{
    struct tg_pool *pool = argument;
    for (;;) {
        pthread_mutex_lock(&pool->lock);
        struct tg_batch *batch = pool->batches;
        while (batch && (!batch->vacancies || batch->next_index >= batch->count))
            batch = batch->next;
        if (batch) {
            batch->vacancies--;
            batch->members++;
            recruit(pool, batch);
            work_through(batch);
            if (--batch->members == 0)
                sem_post(&batch->done);
            continue;
        }
        bool stopping = pool->stopping;
        pool->asleep++;
        pthread_mutex_unlock(&pool->lock);
        if (stopping)
            return nullptr;
        await(&pool->wake, true);
    }
}

/* A child of fork has none, and must leave alone the lock that one of them may have held. */
static bool has_workers(const struct tg_pool *pool)
{
    return pool->process == getpid();
}

void tg_pool_run(struct tg_pool *pool, uint32_t threads, uint64_t count,
                 void (*task)(void *data, uint64_t index), void *data)
{
    struct tg_batch batch = { task, data, count, 1, .members = 1, .vacancies = threads - 1 };
    if (!has_workers(pool)) {
        task(data, 0);
        work_through(&batch);
        return;
    }
    sem_init(&batch.done, 0, 0);
    pthread_mutex_lock(&pool->lock);
    batch.next = pool->batches;
    pool->batches = &batch;
    recruit(pool, &batch);

    task(data, 0);
    work_through(&batch);

    pthread_mutex_lock(&pool->lock);
    struct tg_batch **link = &pool->batches;
    while (*link != &batch)
        link = &(*link)->next;
    *link = batch.next;
    pthread_mutex_unlock(&pool->lock);
    if (--batch.members != 0)
        await(&batch.done, false);
    sem_destroy(&batch.done);
}

uint32_t tg_host_threads(void)
{
    return (uint32_t)tg_min(tg_cpu_count(), TG_MAX_THREADS);
}

enum tg_status tg_pool_init(struct tg_pool *pool, uint32_t threads)
{
    *pool = (struct tg_pool){ .threads = 1, .process = getpid() };
    pthread_mutex_init(&pool->lock, nullptr);
    sem_init(&pool->wake, 0, 0);
    threads = threads ? (uint32_t)tg_min(threads, TG_MAX_THREADS) : tg_host_threads();
    for (; pool->threads < threads; pool->threads++) {
        enum tg_status status = tg_thread_start(&pool->workers[pool->threads - 1], serve, pool);
        if (status != TG_OK) {
            tg_pool_finish(pool);
            return status;
        }
    }
    return TG_OK;
}

void tg_pool_finish(struct tg_pool *pool)
{
    if (!has_workers(pool))
        return;
    uint32_t workers = pool->threads - 1;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < workers; i++)
        sem_post(&pool->wake);
    for (uint32_t i = 0; i < workers; i++)
        pthread_join(pool->workers[i], nullptr);
    sem_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
}
