#pragma once

#include "blit/i915/heap.h"

/* Emits a whole batch that runs a dispatch. scratch is NULL for a kernel that needs none. */
void tg_gpgpu_emit(const struct tg_dispatch *dispatch, struct tg_batch *batch,
                   struct tg_gem *scratch);
