/*
 * Signals fences when their events end. A callback does so at once, but PoCL 3.1 makes none for an
 * event that fails, and whatever waited would wait for ever. So a thread also looks at the
 * unfinished events now and then, and sleeps while there are none.
 */
#include <stdlib.h>

#include "blit/opencl/device.h"
#include "thread.h"

struct tg_cl_watch {
    _Atomic(struct tg_fence *) fence; /* taken by whoever first sees the end */
    atomic_uint references;           /* the callback's and the list's */
    cl_event event;
    bool is_own; /* a command of the engine's, which it outlives */
    struct tg_cl_watch *next;
};

static void report(struct tg_cl_watch *watch, cl_int state)
{
    struct tg_fence *fence = atomic_exchange(&watch->fence, nullptr);
    tg_fence_signal(fence, tg_cl_status(state));
    tg_fence_release(fence);
}

static void release(struct tg_cl_watch *watch)
{
    if (--watch->references == 0)
        free(watch);
}

/* NVIDIA's driver, and PoCL's for an event that had already failed, pass CL_COMPLETE regardless. */
static void CL_CALLBACK event_ended(cl_event event, cl_int state, void *watch)
{
    cl_int actual;
    if (state == CL_COMPLETE && tg_cl_state(event, &actual) == CL_SUCCESS && actual < 0)
        state = actual;
    report(watch, state);
    release(watch);
}

/* Returns those that are still to be watched. */
static struct tg_cl_watch *sweep(struct tg_cl_watch *list, bool is_last)
{
    struct tg_cl_watch *kept = nullptr;
    for (struct tg_cl_watch *watch = list, *next; watch; watch = next) {
        next = watch->next;
        cl_int state;
        if (watch->fence && tg_cl_state(watch->event, &state) == CL_SUCCESS && state <= CL_COMPLETE)
            report(watch, state);
        if (watch->fence && (watch->is_own || !is_last)) {
            watch->next = kept;
            kept = watch;
        } else {
            clReleaseEvent(watch->event);
            release(watch);
        }
    }
    return kept;
}

static void *keep_watch(void *data)
{
    struct tg_cl_watcher *watcher = data;
    struct tg_cl_watch *older = nullptr;
    for (bool stopping = false; !stopping || older;) {
        pthread_mutex_lock(&watcher->lock);
        watcher->idle = !older;
        while (watcher->idle && !watcher->added && !watcher->stopping)
            pthread_cond_wait(&watcher->changed, &watcher->lock);
        watcher->idle = false;

        struct timespec until = tg_deadline(stopping ? 1000000 : 20000000);
        if (!watcher->stopping || stopping)
            pthread_cond_timedwait(&watcher->changed, &watcher->lock, &until);

        struct tg_cl_watch **end = &watcher->added;
        while (*end)
            end = &(*end)->next;
        *end = older;
        older = watcher->added;
        watcher->added = nullptr;
        stopping = watcher->stopping;
        pthread_mutex_unlock(&watcher->lock);
        older = sweep(older, stopping);
    }
    return nullptr;
}

void tg_cl_watcher_init(struct tg_cl_watcher *watcher)
{
    pthread_mutex_init(&watcher->lock, nullptr);
    tg_steady_cond_init(&watcher->changed);
}

void tg_cl_watcher_finish(struct tg_cl_watcher *watcher)
{
    pthread_mutex_lock(&watcher->lock);
    watcher->stopping = true;
    pthread_cond_signal(&watcher->changed);
    pthread_mutex_unlock(&watcher->lock);
    if (watcher->started)
        pthread_join(watcher->thread, nullptr);
    pthread_cond_destroy(&watcher->changed);
    pthread_mutex_destroy(&watcher->lock);
}

enum tg_status tg_cl_watch_create(struct tg_cl_watcher *watcher, bool is_own,
                                  struct tg_cl_watch **watch)
{
    pthread_mutex_lock(&watcher->lock);
    if (!watcher->started)
        watcher->started = tg_thread_start(&watcher->thread, keep_watch, watcher) == TG_OK;
    bool started = watcher->started;
    pthread_mutex_unlock(&watcher->lock);
    if (!started)
        return TG_ERROR_THREAD;
    if (!(*watch = malloc(sizeof **watch)))
        return TG_ERROR_OUT_OF_MEMORY;
    **watch = (struct tg_cl_watch){ .references = 2, .is_own = is_own };
    return TG_OK;
}

void tg_cl_watch_start(struct tg_cl_watcher *watcher, struct tg_cl_watch *watch, cl_event event,
                       struct tg_fence *fence)
{
    clRetainEvent(event);
    watch->event = event;
    watch->fence = tg_fence_retain(fence);
    if (clSetEventCallback(event, CL_COMPLETE, event_ended, watch) != CL_SUCCESS)
        watch->references--; /* the thread will see the end, only later */
    pthread_mutex_lock(&watcher->lock);
    watch->next = watcher->added;
    watcher->added = watch;
    if (watcher->idle)
        pthread_cond_signal(&watcher->changed);
    watcher->idle = false;
    pthread_mutex_unlock(&watcher->lock);
}
