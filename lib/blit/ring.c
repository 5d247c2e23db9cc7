#include "blit/ring.h"

#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "blit/engine.h"
#include "blit/host/cpus.h"
#include "blit/host/run.h"

/* Enough to fill the bus. More would only take memory bandwidth from it. */
enum {
    MAX_COPIERS = 10
};

/*
 * A job is cut into parts, one for each buffer in turn, and a part into tasks for the CPU. Tasks
 * are numbered through the whole job and taken in order. Nothing waits for a whole part but the
 * device.
 */
struct passage {
    struct tg_engine *engine;
    const struct tg_job *job;
    enum tg_route route;
    bool uploads;
    struct tg_cut parts;
    uint64_t part_B, task_B, tasks_in_part;
    struct tg_host_work work;

    _Atomic uint64_t open_parts; /* whose buffers the CPU may use, or has finished with */
    _Atomic uint64_t next_task, tasks_done[TG_RING_BUFFERS];
    _Atomic enum tg_status status; /* the first failure */

    /* The calling thread's: counts of parts, in order. */
    uint64_t copied, submitted, landed;
    void *tickets[TG_RING_BUFFERS];
};

void tg_ring_init(struct tg_ring *ring)
{
    *ring = (struct tg_ring){};
    pthread_mutex_init(&ring->lock, nullptr);
}

static void empty(struct tg_engine *engine, struct tg_buffer *buffer)
{
    if (buffer->data)
        engine->ops->free(engine->device, buffer);
    *buffer = (struct tg_buffer){};
}

void tg_ring_finish(struct tg_engine *engine)
{
    for (int i = 0; i < TG_RING_BUFFERS; i++)
        empty(engine, &engine->ring.buffers[i]);
    pthread_mutex_destroy(&engine->ring.lock);
}

static enum tg_status grow(struct tg_engine *engine, struct tg_buffer *buffer, uint64_t size_B)
{
    if (buffer->memory.size_B >= size_B)
        return TG_OK;
    empty(engine, buffer);
    return engine->ops->alloc(engine->device, size_B, buffer);
}

/* One leg of a part's journey: between its buffer and the device, or its buffer and the host. */
static struct tg_job leg_of(const struct passage *passage, uint64_t part, bool on_device)
{
    const struct tg_buffer *buffer = &passage->engine->ring.buffers[part % TG_RING_BUFFERS];
    struct tg_job leg = tg_cut_part(passage->job, &passage->parts, part);
    struct tg_side staged = { buffer->memory, tg_grid_packed(leg.extent) };
    if (on_device)
        leg.conversion = (struct tg_conversion){};
    else
        staged.memory = (struct tg_memory){ TG_MEMORY_PINNED, buffer->data, 0, passage->part_B };
    *(passage->uploads == on_device ? &leg.from : &leg.to) = staged;
    return leg;
}

/* False if no task is open. */
static bool copy_some(struct passage *passage)
{
    uint64_t task = passage->next_task;
    do {
        if (task >= passage->open_parts * passage->tasks_in_part)
            return false;
    } while (!atomic_compare_exchange_weak(&passage->next_task, &task, task + 1));

    uint64_t part = task / passage->tasks_in_part, nth = task % passage->tasks_in_part;
    struct tg_job leg = leg_of(passage, part, false);
    struct tg_cut cut = tg_job_cut(&leg, passage->task_B);
    for (uint64_t i = nth; i < cut.count; i += passage->tasks_in_part) {
        struct tg_job piece = tg_cut_part(&leg, &cut, i);
        tg_host_run(&passage->work, &piece);
    }
    passage->tasks_done[part % TG_RING_BUFFERS]++;
    return true;
}

/* A fast bus opens the next part sooner than a sleeper would wake. A slow one is slept for. */
static void be_patient(unsigned *tries)
{
    if (++*tries < 1000)
        sched_yield();
    else
        nanosleep(&(struct timespec){ .tv_nsec = 100000 }, nullptr);
}

static void note(struct passage *passage, enum tg_status status)
{
    if (passage->status == TG_OK)
        passage->status = status;
}

static void submit(struct passage *passage)
{
    struct tg_job leg = leg_of(passage, passage->submitted, true);
    void **ticket = &passage->tickets[passage->submitted % TG_RING_BUFFERS];
    note(passage,
         passage->engine->ops->submit(passage->engine->device, &leg, passage->route, ticket));
    passage->submitted += passage->status == TG_OK;
}

static void land(struct passage *passage)
{
    void *ticket = passage->tickets[passage->landed++ % TG_RING_BUFFERS];
    note(passage, passage->engine->ops->wait(passage->engine->device, ticket));
    uint64_t open = passage->landed + (passage->uploads ? TG_RING_BUFFERS : 0);
    if (passage->status == TG_OK)
        passage->open_parts = tg_min(open, passage->parts.count);
}

/* Feeds the device first, waits for it only while it has enough to do, and otherwise helps to copy.
 */
static bool conduct_step(struct passage *passage)
{
    const uint64_t enough = TG_RING_BUFFERS / 2;
    _Atomic uint64_t *done = &passage->tasks_done[passage->copied % TG_RING_BUFFERS];
    if (*done == passage->tasks_in_part) {
        *done = 0;
        passage->copied++;
        return true;
    }
    uint64_t ready = passage->uploads ? passage->copied : passage->copied + TG_RING_BUFFERS;
    uint64_t flying = passage->submitted - passage->landed;
    bool must_wait = passage->uploads
                         ? flying >= enough || passage->submitted == passage->parts.count
                         : passage->landed - passage->copied < enough;
    if (passage->submitted < tg_min(ready, passage->parts.count) && flying < enough)
        submit(passage);
    else if (flying && must_wait)
        land(passage);
    else
        return copy_some(passage);
    return true;
}

static void conduct(struct passage *passage)
{
    for (unsigned tries = 0; passage->status == TG_OK &&
                             tg_min(passage->copied, passage->landed) < passage->parts.count;) {
        if (conduct_step(passage))
            tries = 0;
        else
            be_patient(&tries);
    }
    while (passage->landed < passage->submitted)
        land(passage);
}

static void take_part(void *data, uint64_t member)
{
    struct passage *passage = data;
    if (member == 0) {
        conduct(passage);
        return;
    }
    for (unsigned tries = 0; passage->status == TG_OK &&
                             passage->next_task < passage->parts.count * passage->tasks_in_part;) {
        if (copy_some(passage))
            tries = 0;
        else
            be_patient(&tries);
    }
}

/* A long upload goes round many times. If the ring fits the cache, the device reads it there. */
static bool stays_in_cache(uint64_t size_B)
{
    const uint64_t ring_B = (uint64_t)TG_RING_BUFFERS * TG_RING_BUFFER_B;
    return size_B > 3 * ring_B && tg_last_cache_B() > 3 * ring_B;
}

enum tg_status tg_ring_run(struct tg_engine *engine, const struct tg_job *job, enum tg_route route)
{
    /* Small parts overlap better, and large ones take fewer calls. */
    uint64_t size_B = tg_extent_B(job->extent), part_B = 512 << 10;
    while (part_B < TG_RING_BUFFER_B && part_B * 8 < size_B)
        part_B *= 2;
    struct passage passage = {
        .engine = engine,
        .job = job,
        .route = route,
        .uploads = tg_memory_is_host(job->from.memory),
        .parts = tg_job_cut(job, part_B),
        .part_B = part_B,
        .task_B = tg_max(part_B / 16, 64 << 10),
    };
    passage.tasks_in_part = part_B / passage.task_B;
    uint64_t buffers = tg_min(TG_RING_BUFFERS, passage.parts.count);
    passage.open_parts = passage.uploads ? buffers : 0;
    tg_host_prepare(&passage.work, engine, job);
    if (passage.uploads)
        passage.work.stream = !stays_in_cache(size_B);
    uint64_t threads =
        tg_min(tg_min(engine->pool.threads, MAX_COPIERS), tg_div_up(size_B, 256 << 10));

    pthread_mutex_lock(&engine->ring.lock);
    for (uint64_t i = 0; i < buffers && passage.status == TG_OK; i++)
        passage.status = grow(engine, &engine->ring.buffers[i], part_B);
    tg_pool_run(&engine->pool, (uint32_t)threads, threads, take_part, &passage);
    pthread_mutex_unlock(&engine->ring.lock);
    return passage.status;
}
