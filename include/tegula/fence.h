/* Fences: the end of a piece of work, and how it went. Any thread may call. */
#pragma once

#include <tegula/status.h>

TG_BEGIN_DECLS

#define TG_FOREVER UINT64_MAX

struct tg_fence;

/* A fence for work of your own. Releasing it unsignalled fails the transfers that wait for it. */
TG_API enum tg_status tg_fence_create(struct tg_fence **fence);

/* The first signal counts. A failure fails every transfer that waits for the fence. */
TG_API void tg_fence_signal(struct tg_fence *fence, enum tg_status status);

/* The work's status, or TG_ERROR_TIMEOUT. A timeout of 0 polls. */
TG_API enum tg_status tg_fence_wait(struct tg_fence *fence, uint64_t timeout_ns);

/*
 * Calls back once, on the signalling thread or at once on this one. The latest callback to be added
 * runs first, and none may block.
 */
TG_API enum tg_status tg_fence_notify(struct tg_fence *fence,
                                      void (*callback)(void *data, enum tg_status status),
                                      void *data);

/* Fences are counted. Releasing one neither waits for its work nor cancels it. NULL is ignored. */
TG_API struct tg_fence *tg_fence_retain(struct tg_fence *fence);
TG_API void tg_fence_release(struct tg_fence *fence);

TG_END_DECLS
