/* The state of an OpenCL engine, and the steps that its files share. */
#pragma once

#include <tegula/kernel.h>
#include <tegula/opencl.h>

#include <pthread.h>
#include <stdatomic.h>

#include "blit/job.h"
#include "util.h"

enum {
    TG_CL_LANES = 2, /* one's kernel runs while the other has the bus */
    TG_CL_BOUNCE_B = 4 << 20,
    TG_CL_SMALL_B = 256 << 10,
};

/* A queue, and the buffers that its commands reuse. They are allocated on first use. */
struct tg_cl_lane {
    pthread_mutex_t lock;
    cl_command_queue queue;
    uint64_t bounce_B;
    cl_mem bounce;          /* on the device: packed rows between the bus and the kernel */
    struct tg_buffer small; /* pinned, of TG_CL_SMALL_B */
};

struct tg_cl_watcher {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    struct tg_cl_watch *added;
    bool started, idle, stopping;
};

struct tg_cl_device {
    struct tg_engine *engine;
    cl_context context;
    cl_device_id id;
    bool in_order, shares_memory;
    cl_event done; /* complete from the start */
    struct tg_cl_watcher watcher;

    /* The caller's queue may be held up by anything, so only small blocking transfers wait in it.
     */
    struct tg_cl_lane callers;
    struct tg_cl_lane lanes[TG_CL_LANES]; /* in order, and never waiting for the caller */
    pthread_mutex_t send_lock;            /* for these two */
    unsigned turn;
    cl_event
        last_upload; /* two queues must not write one buffer at once, so uploads form a chain */
    pthread_mutex_t map_lock; /* maps for writing must not overlap */

    pthread_mutex_t kernel_lock; /* arguments belong to the kernel object */
    cl_program program;
    cl_kernel kernels[TG_KERNEL_VARIANTS];
    size_t group_sizes[TG_KERNEL_VARIANTS];
};

/* A job's latest command in each lane, if any. */
struct tg_cl_ticket {
    cl_event last[TG_CL_LANES];
};

/* The events that a command waits for. */
struct tg_cl_after {
    cl_uint count;
    const cl_event *events;
};

static inline enum tg_status tg_cl_status(cl_int error)
{
    return error == CL_SUCCESS ? TG_OK : TG_ERROR_OPENCL + (-error & 0xffff);
}

static inline cl_int tg_cl_state(cl_event event, cl_int *state)
{
    return clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *state, state, nullptr);
}

extern const struct tg_engine_ops tg_cl_ops;

/* launch.c */
cl_int tg_cl_launch(struct tg_cl_device *device, cl_command_queue queue, const struct tg_job *job,
                    struct tg_cl_after after, cl_event *event);
void tg_cl_release_kernels(struct tg_cl_device *device);

/* bus.c */
enum tg_status tg_cl_alloc(void *data, uint64_t size_B, struct tg_buffer *buffer);
void tg_cl_free(void *device, struct tg_buffer *buffer);
cl_int tg_cl_unmap(struct tg_cl_device *device, cl_mem buffer, void *mapped);
/*
 * The lane is locked, and the job fits its bounce buffer. An upload's kernel waits for previous,
 * unless that is NULL. On failure nothing is left running.
 */
cl_int tg_cl_send_part(struct tg_cl_device *device, struct tg_cl_lane *lane,
                       const struct tg_job *job, cl_event previous, cl_event *event);
/* A job of any size between linear host memory and a cl_mem. */
cl_int tg_cl_send(struct tg_cl_device *device, const struct tg_job *job,
                  struct tg_cl_ticket *ticket);
cl_int tg_cl_wait(struct tg_cl_ticket *ticket);

/* cpu.c */
bool tg_cl_moves_as_tiles(const struct tg_job *job);
/* The lane is locked. These return when the job is done. */
enum tg_status tg_cl_run_small(struct tg_cl_device *device, struct tg_cl_lane *lane,
                               const struct tg_job *job, enum tg_route route);
enum tg_status tg_cl_run_mapped(struct tg_cl_device *device, const struct tg_job *job);

/* events.c. Waits for the event and releases it. */
cl_int tg_cl_finish(cl_event event);
/* Takes over the watch and the event, whose queue may be NULL. Its end signals the fence. */
void tg_cl_bind(struct tg_cl_device *device, struct tg_cl_watch *watch, struct tg_fence *fence,
                cl_event event, cl_command_queue queue);
/* The event that was bound to the fence, or NULL. */
cl_event tg_cl_bound_event(const struct tg_fence *fence);
/* A user event that ends with the fence; if forgiving, it completes however the fence went. */
enum tg_status tg_cl_follow(cl_context context, struct tg_fence *fence, bool forgiving,
                            cl_event *event);

/* watch.c */
void tg_cl_watcher_init(struct tg_cl_watcher *watcher);
void tg_cl_watcher_finish(struct tg_cl_watcher *watcher);
/* Apart from starting it, so that nothing can fail once a command is enqueued. Until then, free it.
 */
enum tg_status tg_cl_watch_create(struct tg_cl_watcher *watcher, bool is_own,
                                  struct tg_cl_watch **watch);
void tg_cl_watch_start(struct tg_cl_watcher *watcher, struct tg_cl_watch *watch, cl_event event,
                       struct tg_fence *fence);

/* schedule.c */
enum tg_status tg_cl_schedule(void *data, const struct tg_job *job, const struct tg_plan *plan,
                              const struct tg_options *options, struct tg_fence *fence);
