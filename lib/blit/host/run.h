#pragma once

#include <tegula/engine.h>

#include "surface/convert.h"
#include "tiling/walker.h"

/* What all parts of a job share on the CPU. */
struct tg_host_work {
    const struct tg_walker *walker;
    bool stream, converts;
    struct tg_converter converter;
};

void tg_host_prepare(struct tg_host_work *work, const struct tg_engine *engine,
                     const struct tg_job *job);

/* Runs a part within host memory on this thread alone. */
void tg_host_run(const struct tg_host_work *work, const struct tg_job *job);
