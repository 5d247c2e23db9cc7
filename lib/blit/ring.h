/*
 * Staging between ordinary host memory and a device, in bounded memory. The pool copies parts
 * into or out of buffers while the device works on others. Only the calling thread talks to
 * the device, because drivers let one thread in at a time.
 */
#pragma once

#include <tegula/engine.h>

#include <pthread.h>

enum {
    TG_RING_BUFFERS = 8,
    TG_RING_BUFFER_B = 4 << 20,
};

struct tg_ring {
    pthread_mutex_t lock;                      /* one job fills the bus */
    struct tg_buffer buffers[TG_RING_BUFFERS]; /* grown as jobs need */
};

void tg_ring_init(struct tg_ring *ring);
void tg_ring_finish(struct tg_engine *engine);

/* One side of the job is in host memory, and the other is the device's. */
enum tg_status tg_ring_run(struct tg_engine *engine, const struct tg_job *job, enum tg_route route);
