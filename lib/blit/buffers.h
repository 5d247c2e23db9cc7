/* The buffers behind mappings. Fresh pages cost more than the copy, so an engine keeps a few. */
#pragma once

#include <tegula/engine.h>

#include <pthread.h>

enum {
    TG_SPARES = 2
};

struct tg_spares {
    pthread_mutex_t lock;
    struct tg_buffer buffers[TG_SPARES]; /* the latest first; no data means none */
};

void tg_spares_init(struct tg_spares *spares);
void tg_spares_finish(struct tg_engine *engine);

/* At least size_B bytes: the device's if for_device, else ordinary memory. */
enum tg_status tg_buffer_take(struct tg_engine *engine, uint64_t size_B, bool for_device,
                              struct tg_buffer *buffer);
void tg_buffer_return(struct tg_engine *engine, struct tg_buffer *buffer);
