/* The blitter route. */
#pragma once

#include "blit/i915/batch.h"

enum {
    /* A blit's width: whole elements and tiles of any size, with room to start inside a tile. */
    TG_BLIT_WIDTH_B = 3 * 8192
};

enum tg_blit_fit {
    TG_BLIT_NEVER,
    TG_BLIT_ROWS, /* a linear pitch does not fit, so each row is a blit */
    TG_BLIT_RECTANGLES,
};

/* Here a side in host memory stands for a buffer that starts at address 0. */
enum tg_blit_fit tg_blit_fit(const struct tg_gpu *gpu, const struct tg_job *job);

/* Emits a whole batch, for a job within GEM memory that fits. */
void tg_blit_emit(const struct tg_gpu *gpu, struct tg_batch *batch, const struct tg_job *job);
