/* The engine's hardware context, which gives it an address space and takes the blame for hangs. */
#pragma once

#include "blit/i915/device.h"

/* Queues a batch on the current context, making one if need be, and gives that one's number. */
enum tg_status tg_context_execute(struct tg_gpu *gpu, struct drm_i915_gem_execbuffer2 *request,
                                  uint64_t *number);

/* Destroys a context if it is still the current one. Where it can, the kernel cancels its work. */
void tg_context_retire(struct tg_gpu *gpu, uint64_t number);
