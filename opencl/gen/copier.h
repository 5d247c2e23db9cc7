/* The library's copy kernel under our compiler, which opens an i915 engine's kernel route. */
#pragma once

#include <pthread.h>

#include "gen/program.h"

struct rt_gen_copier {
    struct tg_engine *engine;
    pthread_mutex_t lock;
    struct tg_module *executable; /* built by the first transfer that needs it */
};

/* Makes copier->engine. The copier must stay where it is until it is closed. */
enum tg_status rt_gen_copier_open(struct rt_gen_copier *copier, int fd);
void rt_gen_copier_close(struct rt_gen_copier *copier);
