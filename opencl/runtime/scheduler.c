#include "runtime/scheduler.h"

#include <time.h>

#include "runtime/event.h"
#include "thread.h"

/* Waking another thread takes about as long as moving this much. */
static const uint64_t quick_job_B = 64 << 10;

/* The longest that a ready command waits for a flush. */
static const uint64_t doze_ns = 1000000;

/* After a fork the conditions still count the parent's waiters, for whom a signal might wait. */
void rt_scheduler_forget_threads(struct rt_scheduler *scheduler)
{
    tg_steady_cond_init(&scheduler->has_work);
    pthread_cond_init(&scheduler->has_progress, nullptr);
    scheduler->has_worker = scheduler->is_dozing = false;
}

void rt_scheduler_init(struct rt_scheduler *scheduler)
{
    *scheduler = (struct rt_scheduler){ .lock = PTHREAD_MUTEX_INITIALIZER };
    rt_scheduler_forget_threads(scheduler);
}

static cl_ulong profiling_ns(cl_command_queue queue)
{
    struct timespec now = {};
    if (queue->flags & CL_QUEUE_PROFILING_ENABLE)
        clock_gettime(CLOCK_MONOTONIC, &now);
    return (cl_ulong)now.tv_sec * 1000000000 + (cl_ulong)now.tv_nsec;
}

/* The lock is held from here to the public functions, except where one lets go of it. */

static void make_ready(struct rt_scheduler *scheduler, cl_event event)
{
    event->is_ready = true;
    event->previous_ready = scheduler->last_ready;
    *(scheduler->last_ready ? &scheduler->last_ready->next_ready : &scheduler->first_ready) = event;
    scheduler->last_ready = event;
    scheduler->was_busy = true;
    if (!scheduler->is_dozing)
        pthread_cond_signal(&scheduler->has_work);
}

/* For a thread that leaves the ready commands to others. */
static void flush(struct rt_scheduler *scheduler)
{
    if (scheduler->first_ready)
        pthread_cond_signal(&scheduler->has_work);
}

static void take_ready(struct rt_scheduler *scheduler, cl_event event)
{
    cl_event previous = event->previous_ready, next = event->next_ready;
    *(previous ? &previous->next_ready : &scheduler->first_ready) = next;
    *(next ? &next->previous_ready : &scheduler->last_ready) = previous;
    event->is_ready = false;
}

static void leave_queue(cl_event event)
{
    cl_command_queue queue = event->queue;
    *(event->older ? &event->older->newer : &queue->oldest) = event->newer;
    *(event->newer ? &event->newer->older : &queue->newest) = event->older;
    if (queue->barrier == event)
        queue->barrier = nullptr;
}

/* Returns the callbacks that are due. */
static struct rt_callback *end(struct rt_scheduler *scheduler, cl_event event, cl_int status)
{
    /* Edges were pushed, so reversing them readies commands in the order of their enqueueing. */
    struct rt_edge *edges = nullptr;
    for (struct rt_edge *edge; (edge = event->dependants); edges = edge) {
        event->dependants = edge->next;
        edge->next = edges;
    }
    for (; edges; edges = edges->next) {
        edges->event->is_doomed |= status < 0;
        if (!--edges->event->blockers)
            make_ready(scheduler, edges->event);
    }
    pthread_cond_broadcast(&scheduler->has_progress);
    return rt_event_advance(event, status);
}

static void dispose(const struct rt_command *command)
{
    if (command->dispose)
        command->dispose(command->data);
}

static cl_int carry_out(cl_device_id device, const struct rt_command *command)
{
    cl_int status = CL_SUCCESS;
    if (command->only_if && !*command->only_if)
        return status;
    if (command->job.extent.rows)
        status = rt_device_transfer(device, &command->job);
    else if (command->run)
        status = command->run(device, command->data);
    if (command->success)
        *command->success = status == CL_SUCCESS;
    return status;
}

/* Lets go of the lock while the command and the callbacks run, and returns without it. */
static void run_and_unlock(struct rt_scheduler *scheduler, cl_event event)
{
    cl_command_queue queue = event->queue;
    bool is_doomed = event->is_doomed;
    cl_int status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    struct rt_callback *due = is_doomed ? nullptr : rt_event_advance(event, CL_RUNNING);
    pthread_mutex_unlock(&scheduler->lock);

    rt_event_call(event, due, CL_RUNNING);
    event->times.started_ns = profiling_ns(queue);
    if (!is_doomed)
        status = carry_out(event->context->device, &event->command);
    event->times.ended_ns = profiling_ns(queue);
    dispose(&event->command);
    for (size_t i = 0; i < TG_COUNT(event->command.memories); i++)
        rt_drop(event->command.memories[i]);

    pthread_mutex_lock(&scheduler->lock);
    if (status < 0 && !is_doomed)
        queue->failure = status;
    leave_queue(event);
    due = end(scheduler, event, status);
    pthread_mutex_unlock(&scheduler->lock);
    rt_event_call(event, due, status);
    rt_drop(event);
}

static void run_ready(struct rt_scheduler *scheduler, cl_event event)
{
    take_ready(scheduler, event);
    run_and_unlock(scheduler, event);
    pthread_mutex_lock(&scheduler->lock);
}

/* Runs a command if it is ready, and otherwise sleeps until some event ends. */
static void run_or_sleep(struct rt_scheduler *scheduler, cl_event event)
{
    if (event && event->is_ready) {
        run_ready(scheduler, event);
        return;
    }
    flush(scheduler);
    pthread_cond_wait(&scheduler->has_progress, &scheduler->lock);
}

static void doze(struct rt_scheduler *scheduler)
{
    struct timespec until = tg_deadline(doze_ns);
    scheduler->was_busy = false;
    scheduler->is_dozing = true;
    pthread_cond_timedwait(&scheduler->has_work, &scheduler->lock, &until);
    scheduler->is_dozing = false;
}

static void *work(void *data)
{
    struct rt_scheduler *scheduler = data;
    pthread_mutex_lock(&scheduler->lock);
    for (;;) {
        if (scheduler->first_ready)
            run_ready(scheduler, scheduler->first_ready);
        else if (scheduler->was_busy)
            doze(scheduler);
        else
            pthread_cond_wait(&scheduler->has_work, &scheduler->lock);
    }
    return nullptr;
}

static bool find_worker(struct rt_scheduler *scheduler)
{
    pthread_t worker;
    if (!scheduler->has_worker && tg_thread_start(&worker, work, scheduler) == TG_OK) {
        scheduler->has_worker = true;
        pthread_detach(worker);
    }
    return scheduler->has_worker;
}

static bool is_in_order(cl_command_queue queue)
{
    return !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/* A waiting thread helps only with what it must wait for anyway. */
static cl_int await(struct rt_scheduler *scheduler, cl_event event)
{
    while (event->status > CL_COMPLETE) {
        cl_event next = nullptr;
        if (event->queue)
            next = event->follows_all ? event->queue->oldest : event;
        run_or_sleep(scheduler, next);
    }
    flush(scheduler);
    return event->status;
}

static cl_int take_failure(cl_command_queue queue)
{
    cl_int failure = queue->failure;
    queue->failure = CL_SUCCESS;
    return failure;
}

static void depend(cl_event event, cl_event on)
{
    event->is_doomed |= on->status < 0;
    if (on->status <= CL_COMPLETE)
        return;
    struct rt_edge *edge = &event->edges[event->blockers++];
    *edge = (struct rt_edge){ event, on->dependants };
    on->dependants = edge;
}

/* The next command that one which follows all must name: those before it are implied. */
static cl_event next_to_follow(cl_event followed)
{
    return followed->follows_all ? nullptr : followed->older;
}

/* Makes the command's event, and its edges. Returns NULL with nothing changed. */
static cl_event join_queue(cl_command_queue queue, const struct rt_command *command,
                           struct rt_order order)
{
    bool is_barrier = command->type == CL_COMMAND_BARRIER;
    bool follows_all = is_in_order(queue) ||
                       (!order.wait_count && (is_barrier || command->type == CL_COMMAND_MARKER));
    cl_event first = follows_all ? queue->newest : nullptr;
    size_t edge_count = (size_t)order.wait_count + 1;
    for (cl_event older = first; older; older = next_to_follow(older))
        edge_count++;
    cl_event event = rt_event_create(queue->context, queue, command, edge_count);
    if (!event)
        return nullptr;

    for (cl_uint i = 0; i < order.wait_count; i++)
        depend(event, order.wait_list[i]);
    for (cl_event older = first; older; older = next_to_follow(older))
        depend(event, older);
    if (queue->barrier)
        depend(event, queue->barrier);
    if (is_barrier)
        queue->barrier = event;

    event->follows_all = follows_all;
    event->number = ++queue->enqueued;
    event->times.queued_ns = profiling_ns(queue);
    event->older = queue->newest;
    *(queue->newest ? &queue->newest->newer : &queue->oldest) = event;
    queue->newest = event;
    for (size_t i = 0; i < TG_COUNT(command->memories); i++)
        rt_hold(command->memories[i]);
    return event;
}

static cl_int check_order(cl_command_queue queue, struct rt_order order)
{
    if (!order.wait_count != !order.wait_list)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < order.wait_count; i++) {
        if (!rt_is(order.wait_list[i], RT_EVENT))
            return CL_INVALID_EVENT_WAIT_LIST;
        if (order.wait_list[i]->context != queue->context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

/* Never in a callback: one that enqueues a command and sets itself on it would recurse for ever. */
static bool runs_at_once(const struct rt_command *command)
{
    const struct tg_job *job = &command->job;
    return !command->run && tg_extent_B(job->extent) <= quick_job_B && tg_job_is_on_host(job) &&
           !rt_is_in_callback();
}

cl_int rt_enqueue(cl_command_queue queue, const struct rt_command *command, struct rt_order order)
{
    struct rt_scheduler *scheduler = rt_scheduler_of(queue->context);
    cl_int error = check_order(queue, order);
    if (error) {
        dispose(command);
        return error;
    }
    pthread_mutex_lock(&scheduler->lock);
    cl_event event = find_worker(scheduler) ? join_queue(queue, command, order) : nullptr;
    if (!event) {
        pthread_mutex_unlock(&scheduler->lock);
        dispose(command);
        return CL_OUT_OF_HOST_MEMORY;
    }

    rt_hold(event); /* the queue's, until the command ends */
    if (!event->blockers && (order.is_blocking || runs_at_once(command))) {
        run_and_unlock(scheduler, event);
        pthread_mutex_lock(&scheduler->lock);
    } else if (!event->blockers) {
        make_ready(scheduler, event);
    }
    if (order.is_blocking) {
        cl_int status = await(scheduler, event), failure = take_failure(queue);
        error = status ? status : failure;
    }
    pthread_mutex_unlock(&scheduler->lock);

    if (order.event && !error)
        *order.event = event;
    else
        rt_release(event, RT_EVENT);
    return error;
}

void rt_flush(cl_command_queue queue)
{
    struct rt_scheduler *scheduler = rt_scheduler_of(queue->context);
    pthread_mutex_lock(&scheduler->lock);
    flush(scheduler);
    pthread_mutex_unlock(&scheduler->lock);
}

cl_int rt_finish(cl_command_queue queue)
{
    struct rt_scheduler *scheduler = rt_scheduler_of(queue->context);
    pthread_mutex_lock(&scheduler->lock);
    for (uint64_t last = queue->enqueued; queue->oldest && queue->oldest->number <= last;)
        run_or_sleep(scheduler, queue->oldest);
    flush(scheduler);
    cl_int failure = take_failure(queue);
    pthread_mutex_unlock(&scheduler->lock);
    return failure;
}

cl_int rt_wait(cl_event event)
{
    struct rt_scheduler *scheduler = rt_scheduler_of(event->context);
    pthread_mutex_lock(&scheduler->lock);
    cl_int status = await(scheduler, event);
    if (status < 0 && event->queue && event->queue->failure == status)
        take_failure(event->queue);
    pthread_mutex_unlock(&scheduler->lock);
    return status;
}

bool rt_signal(cl_event event, cl_int status)
{
    struct rt_scheduler *scheduler = rt_scheduler_of(event->context);
    rt_hold(event); /* a waiter or a callback may release it */
    pthread_mutex_lock(&scheduler->lock);
    bool is_first = event->status > CL_COMPLETE;
    struct rt_callback *due = is_first ? end(scheduler, event, status) : nullptr;
    flush(scheduler);
    pthread_mutex_unlock(&scheduler->lock);
    rt_event_call(event, due, status);
    rt_drop(event);
    return is_first;
}
