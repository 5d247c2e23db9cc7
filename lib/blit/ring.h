/*
 * Staging between ordinary host memory and a device, in bounded memory. Each thread takes a lane
 * of two buffers, and copies into or out of one while the device works on the other.
 */
#pragma once

#include <tegula/engine.h>

#include <pthread.h>

enum {
    TG_RING_LANES = 12,
    TG_RING_BUFFER_B = 2 << 20, /* 48 MiB in all */
};

struct tg_lane {
    struct tg_buffer buffers[2]; /* allocated on first use */
    bool taken;
};

struct tg_ring {
    pthread_mutex_t lock;
    pthread_cond_t lane_freed;
    struct tg_lane lanes[TG_RING_LANES];
};

void tg_ring_init(struct tg_ring *ring);
void tg_ring_finish(struct tg_engine *engine);

/* One side of the job is in host memory, and the other is the device's. */
enum tg_status tg_ring_run(struct tg_engine *engine, const struct tg_job *job, enum tg_route route);
