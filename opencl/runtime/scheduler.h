/*
 * The order in which commands run. A command whose dependencies have ended is ready, and is run by
 * the device's worker or, sooner, by a thread that would otherwise sleep until it is done. Each
 * command spreads itself over the processors, so one worker is enough.
 *
 * A program mostly waits for what it has just enqueued, and handing that to the worker would take
 * longer than a small kernel. So while commands keep coming the worker dozes: it looks for them
 * now and then, and only a flush wakes it sooner.
 */
#pragma once

#include <tegula/job.h>

#include <pthread.h>

#include "runtime/object.h"

struct rt_scheduler {
    pthread_mutex_t lock; /* over all the events and queues of the device */
    pthread_cond_t has_work, has_progress;
    cl_event first_ready, last_ready;
    bool has_worker, is_dozing;
    bool was_busy; /* a command became ready since the last doze began */
};

void rt_scheduler_init(struct rt_scheduler *scheduler);

/* In a child of fork, with the lock held. Its next command starts a worker of its own. */
void rt_scheduler_forget_threads(struct rt_scheduler *scheduler);

struct rt_command {
    cl_command_type type;
    struct tg_job job; /* the transfer to run, if it has rows */
    /* Any other work, which may read data. */
    cl_int (*run)(cl_device_id device, void *data);
    /* Called exactly once, before the command is seen to end, even if it was never enqueued. */
    void (*dispose)(void *data);
    void *data;
    atomic_bool *success;       /* if given, is set once the work has been done */
    const atomic_bool *only_if; /* if given and unset at the command's turn, there is no work */
    cl_mem memories[2];         /* held until the command ends; either may be NULL */
};

/* The arguments that every clEnqueue* ends with. */
struct rt_order {
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    cl_bool is_blocking;
};

/* The one way onto a queue. It checks the order; the caller has checked the rest. */
cl_int rt_enqueue(cl_command_queue queue, const struct rt_command *command, struct rt_order order);

/* Has the commands that are ready start now. */
void rt_flush(cl_command_queue queue);

/* Waits for the commands enqueued so far. */
cl_int rt_finish(cl_command_queue queue);

/* The event's final status. */
cl_int rt_wait(cl_event event);

/* Ends a user event. False if it had been given a status before. */
bool rt_signal(cl_event event, cl_int status);
