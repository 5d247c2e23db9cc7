#include <tegula/engine.h>

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "blit/fence.h"
#include "thread.h"

struct tg_fence {
    atomic_uint references;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool signalled;
    enum tg_status status;
    struct tg_listener *listeners;
    void *object;
    void (*destroy_object)(void *object);
};

enum tg_status tg_fence_create(struct tg_fence **fence)
{
    if (!fence)
        return TG_ERROR_NULL;
    struct tg_fence *made = calloc(1, sizeof *made);
    if (!made)
        return TG_ERROR_OUT_OF_MEMORY;
    atomic_init(&made->references, 1);
    pthread_mutex_init(&made->lock, nullptr);
    tg_steady_cond_init(&made->changed);
    *fence = made;
    return TG_OK;
}

void tg_fence_signal(struct tg_fence *fence, enum tg_status status)
{
    if (!fence)
        return;
    pthread_mutex_lock(&fence->lock);
    struct tg_listener *listener = fence->listeners;
    if (!fence->signalled)
        fence->status = status;
    fence->signalled = true;
    fence->listeners = nullptr;
    pthread_cond_broadcast(&fence->changed);
    pthread_mutex_unlock(&fence->lock);

    for (struct tg_listener *next; listener; listener = next) {
        next = listener->next; /* the callback may free its listener */
        listener->callback(listener->data, status);
    }
}

enum tg_status tg_fence_wait(struct tg_fence *fence, uint64_t timeout_ns)
{
    if (!fence)
        return TG_ERROR_NULL;
    struct timespec deadline = tg_deadline(timeout_ns);
    pthread_mutex_lock(&fence->lock);
    for (int error = timeout_ns ? 0 : ETIMEDOUT; !fence->signalled && !error;)
        error = timeout_ns == TG_FOREVER
                    ? pthread_cond_wait(&fence->changed, &fence->lock)
                    : pthread_cond_timedwait(&fence->changed, &fence->lock, &deadline);
    enum tg_status status = fence->signalled ? fence->status : TG_ERROR_TIMEOUT;
    pthread_mutex_unlock(&fence->lock);
    return status;
}

void tg_fence_listen(struct tg_fence *fence, struct tg_listener *listener)
{
    pthread_mutex_lock(&fence->lock);
    bool signalled = fence->signalled;
    if (!signalled) {
        listener->next = fence->listeners;
        fence->listeners = listener;
    }
    pthread_mutex_unlock(&fence->lock);
    if (signalled)
        listener->callback(listener->data, fence->status);
}

struct notice {
    struct tg_listener listener;
    void (*callback)(void *data, enum tg_status status);
    void *data;
};

static void give_notice(void *data, enum tg_status status)
{
    struct notice notice = *(struct notice *)data;
    free(data);
    notice.callback(notice.data, status);
}

enum tg_status tg_fence_notify(struct tg_fence *fence,
                               void (*callback)(void *data, enum tg_status status), void *data)
{
    if (!fence || !callback)
        return TG_ERROR_NULL;
    struct notice *notice = malloc(sizeof *notice);
    if (!notice)
        return TG_ERROR_OUT_OF_MEMORY;
    *notice = (struct notice){ { give_notice, notice }, callback, data };
    tg_fence_listen(fence, &notice->listener);
    return TG_OK;
}

struct tg_fence *tg_fence_retain(struct tg_fence *fence)
{
    if (fence)
        atomic_fetch_add(&fence->references, 1);
    return fence;
}

void tg_fence_release(struct tg_fence *fence)
{
    if (!fence || atomic_fetch_sub(&fence->references, 1) > 1)
        return;
    tg_fence_signal(fence, TG_ERROR_ABANDONED);
    if (fence->destroy_object)
        fence->destroy_object(fence->object);
    pthread_cond_destroy(&fence->changed);
    pthread_mutex_destroy(&fence->lock);
    free(fence);
}

void tg_fence_attach(struct tg_fence *fence, void *object, void (*destroy)(void *object))
{
    fence->object = object;
    fence->destroy_object = destroy;
}

void *tg_fence_attachment(const struct tg_fence *fence, void (*destroy)(void *object))
{
    return fence->destroy_object == destroy ? fence->object : nullptr;
}
