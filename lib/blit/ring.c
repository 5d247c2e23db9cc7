#include "blit/ring.h"

#include <stdatomic.h>

#include "blit/engine.h"

struct staged_job {
    struct tg_engine *engine;
    const struct tg_job *job;
    enum tg_route route;
    bool uploads;
    struct tg_cut cut;
    struct tg_host_work work;
    atomic_uint_fast64_t next_part;
    atomic_int status;
};

/* A part on its way through a buffer. */
struct flight {
    struct tg_job on_host;
    void *ticket;
    bool started;
};

void tg_ring_init(struct tg_ring *ring)
{
    *ring = (struct tg_ring){ 0 };
    pthread_mutex_init(&ring->lock, NULL);
    pthread_cond_init(&ring->lane_freed, NULL);
}

void tg_ring_finish(struct tg_engine *engine)
{
    struct tg_ring *ring = &engine->ring;
    for (struct tg_lane *lane = ring->lanes; lane < ring->lanes + TG_RING_LANES; lane++)
        for (size_t i = 0; i < TG_COUNT(lane->buffers); i++)
            if (lane->buffers[i].data)
                engine->ops->free(engine->device, &lane->buffers[i]);
    pthread_cond_destroy(&ring->lane_freed);
    pthread_mutex_destroy(&ring->lock);
}

static struct tg_lane *take_lane(struct tg_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    struct tg_lane *lane = ring->lanes;
    while (lane->taken) {
        if (++lane == ring->lanes + TG_RING_LANES) {
            pthread_cond_wait(&ring->lane_freed, &ring->lock);
            lane = ring->lanes;
        }
    }
    lane->taken = true;
    pthread_mutex_unlock(&ring->lock);
    return lane;
}

static void free_lane(struct tg_ring *ring, struct tg_lane *lane)
{
    pthread_mutex_lock(&ring->lock);
    lane->taken = false;
    pthread_cond_signal(&ring->lane_freed);
    pthread_mutex_unlock(&ring->lock);
}

/* Keeps the first failure. */
static bool succeeded(struct staged_job *staged, enum tg_status status)
{
    if (status != TG_OK)
        atomic_compare_exchange_strong(&staged->status, &(int){ TG_OK }, (int)status);
    return status == TG_OK;
}

static void start(struct staged_job *staged, uint64_t index, struct tg_buffer *buffer,
                  struct flight *flight)
{
    const struct tg_engine_ops *ops = staged->engine->ops;
    void *device = staged->engine->device;
    if (!buffer->data && !succeeded(staged, ops->alloc(device, TG_RING_BUFFER_B, buffer)))
        return;

    struct tg_job on_device = tg_cut_part(staged->job, &staged->cut, index);
    struct tg_grid packed = tg_grid_packed(on_device.extent);
    flight->on_host = on_device;
    on_device.conversion = (struct tg_conversion){ 0 };
    *(staged->uploads ? &flight->on_host.to : &flight->on_host.from) =
        (struct tg_side){ tg_host_memory(buffer->data, TG_RING_BUFFER_B), packed };
    *(staged->uploads ? &on_device.from : &on_device.to) =
        (struct tg_side){ buffer->memory, packed };

    if (staged->uploads)
        tg_host_run(&staged->work, &flight->on_host);
    flight->started =
        succeeded(staged, ops->submit(device, &on_device, staged->route, &flight->ticket));
}

static void land(struct staged_job *staged, struct flight *flight)
{
    if (!flight->started)
        return;
    flight->started = false;
    struct tg_engine *engine = staged->engine;
    if (succeeded(staged, engine->ops->wait(engine->device, flight->ticket)) && !staged->uploads)
        tg_host_run(&staged->work, &flight->on_host);
}

static void run_lane(void *data, uint64_t unused)
{
    (void)unused;
    struct staged_job *staged = data;
    if (staged->next_part >= staged->cut.count)
        return;
    struct tg_lane *lane = take_lane(&staged->engine->ring);
    struct flight flights[2];
    flights[0].started = flights[1].started = false;
    int turn = 0;
    for (uint64_t index;; turn = !turn) {
        land(staged, &flights[turn]);
        if (staged->status != TG_OK || (index = staged->next_part++) >= staged->cut.count)
            break;
        start(staged, index, &lane->buffers[turn], &flights[turn]);
    }
    land(staged, &flights[!turn]);
    free_lane(&staged->engine->ring, lane);
}

enum tg_status tg_ring_run(struct tg_engine *engine, const struct tg_job *job, enum tg_route route)
{
    /* Nothing overlaps the first part's first step or the last's last, so keep them short. */
    uint64_t part_B = tg_min(tg_max(tg_extent_B(job->extent) / 32, 256 << 10), TG_RING_BUFFER_B);
    struct staged_job staged = {
        .engine = engine,
        .job = job,
        .route = route,
        .uploads = tg_memory_is_host(job->from.memory),
        .cut = tg_job_cut(job, part_B),
    };
    struct tg_converter converter;
    staged.work = tg_host_prepare(engine, job, &converter);
    staged.work.stream = tg_extent_B(job->extent) > TG_RING_BUFFER_B;
    uint64_t lanes = tg_min(tg_min(TG_RING_LANES, engine->pool.threads), staged.cut.count);
    tg_pool_run(&engine->pool, (uint32_t)lanes, lanes, run_lane, &staged);
    return (enum tg_status)staged.status;
}
