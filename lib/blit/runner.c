#include "blit/runner.h"

#include <stdlib.h>
#include <unistd.h>

#include "blit/engine.h"
#include "blit/fence.h"
#include "thread.h"

struct tg_task {
    struct tg_runner *runner;
    struct tg_job job;
    struct tg_plan plan;
    struct tg_fence *fence;
    struct tg_task *next;
    uint64_t awaited;      /* under the runner's lock */
    enum tg_status status; /* of the first dependency to fail */
    struct tg_listener listeners[];
};

void tg_runner_init(struct tg_runner *runner)
{
    *runner = (struct tg_runner){ .ready_end = &runner->ready };
    pthread_mutex_init(&runner->lock, nullptr);
    sem_init(&runner->wake, 0, 0);
}

void tg_runner_finish(struct tg_runner *runner)
{
    if (runner->process == getpid()) {
        pthread_mutex_lock(&runner->lock);
        runner->stopping = true;
        pthread_mutex_unlock(&runner->lock);
        sem_post(&runner->wake);
        pthread_join(runner->thread, nullptr);
    }
    sem_destroy(&runner->wake);
    pthread_mutex_destroy(&runner->lock);
}

/*
 * There is one post for each task, and one for stopping. So after a task's signal the thread takes
 * no lock until it is given more to do, and a fork at that moment finds none held.
 */
static struct tg_task *next_task(struct tg_runner *runner, bool *is_last)
{
    while (sem_wait(&runner->wake) != 0) {
    }
    pthread_mutex_lock(&runner->lock);
    struct tg_task *task = runner->ready;
    if (task) {
        runner->unfinished--;
        runner->ready = task->next;
        if (!runner->ready)
            runner->ready_end = &runner->ready;
    }
    *is_last = runner->stopping && !runner->unfinished;
    pthread_mutex_unlock(&runner->lock);
    return task;
}

static void *run_tasks(void *argument)
{
    struct tg_engine *engine = argument;
    for (bool is_last = false; !is_last;) {
        struct tg_task *task = next_task(&engine->runner, &is_last);
        if (!task)
            continue;
        if (task->status == TG_OK)
            task->status = tg_engine_execute(engine, &task->job, &task->plan, nullptr);
        tg_fence_signal(task->fence, task->status);
        tg_fence_release(task->fence);
        free(task);
    }
    return nullptr;
}

static void dependency_ended(void *data, enum tg_status status)
{
    struct tg_task *task = data;
    struct tg_runner *runner = task->runner;
    pthread_mutex_lock(&runner->lock);
    if (task->status == TG_OK)
        task->status = status;
    if (--task->awaited == 0) {
        *runner->ready_end = task;
        runner->ready_end = &task->next;
        sem_post(&runner->wake); /* under the lock, or the engine might be gone by now */
    }
    pthread_mutex_unlock(&runner->lock);
}

/* Counts a job in, and starts the thread if this process, perhaps a forked one, has none. */
static enum tg_status admit(struct tg_engine *engine)
{
    struct tg_runner *runner = &engine->runner;
    enum tg_status status = TG_OK;
    pthread_mutex_lock(&runner->lock);
    if (runner->process != getpid())
        status = tg_thread_start(&runner->thread, run_tasks, engine);
    if (status == TG_OK) {
        runner->process = getpid();
        runner->unfinished++;
    }
    pthread_mutex_unlock(&runner->lock);
    return status;
}

enum tg_status tg_runner_add(struct tg_engine *engine, const struct tg_job *job,
                             const struct tg_plan *plan, const struct tg_options *options,
                             struct tg_fence *fence)
{
    uint32_t count = options->after_count;
    struct tg_task *task = malloc(sizeof *task + count * sizeof task->listeners[0]);
    if (!task)
        return TG_ERROR_OUT_OF_MEMORY;
    /* One more than the dependencies, so that the task cannot run while it is being set up. */
    *task = (struct tg_task){ &engine->runner, *job, *plan, .awaited = count + UINT64_C(1) };
    enum tg_status status = admit(engine);
    if (status != TG_OK) {
        free(task);
        return status;
    }
    for (uint32_t i = 0; i < count; i++) {
        task->listeners[i] = (struct tg_listener){ dependency_ended, task };
        tg_fence_listen(options->after[i], &task->listeners[i]);
    }
    task->fence = tg_fence_retain(fence);
    dependency_ended(task, TG_OK);
    return TG_OK;
}
