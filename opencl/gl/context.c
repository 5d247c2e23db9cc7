/* A context of our own, on a thread of its own: the application's may be current anywhere. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "gl/calls.h"
#include "runtime/scheduler.h"

// clang-format off
#define EGL_CALLS(X) \
    X(BindAPI) X(CreateContext) X(DestroyContext) X(MakeCurrent) X(QueryContext) X(ReleaseThread)
// clang-format on

#define EGL_POINTER(name) __typeof__(egl##name) *(name);
static struct {
    EGL_CALLS(EGL_POINTER)
} egl;

struct rt_gl_calls rt_gl_calls;
static bool is_loaded;

struct rt_gl {
    EGLDisplay display;
    EGLContext theirs, ours;
    pthread_t thread;
    pthread_mutex_t lock; /* held by the thread whose task this is */
    sem_t has_task, has_result;
    cl_int (*task)(void *data); /* NULL ends the thread */
    void *data;
    cl_int result;
};

static void load(void)
{
    void *library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    __typeof__(eglGetProcAddress) *find = library ? dlsym(library, "eglGetProcAddress") : NULL;
#define FIND_EGL(name) &&(egl.name = (void *)find("egl" #name))
#define FIND_GL(name) &&(GL(name) = (void *)find("gl" #name))
    is_loaded = find EGL_CALLS(FIND_EGL) RT_GL_CALLS(FIND_GL);
}

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0) /* a signal came */
        continue;
}

static void *serve(void *data)
{
    struct rt_gl *gl = data;
    for (await(&gl->has_task); gl->task; await(&gl->has_task)) {
        gl->result = gl->task(gl->data);
        sem_post(&gl->has_result);
    }
    if (gl->ours) {
        egl.MakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        egl.DestroyContext(gl->display, gl->ours);
    }
    egl.ReleaseThread();
    return NULL;
}

cl_int rt_gl_run(struct rt_gl *gl, cl_int (*task)(void *data), void *data)
{
    pthread_mutex_lock(&gl->lock);
    gl->task = task;
    gl->data = data;
    sem_post(&gl->has_task);
    await(&gl->has_result);
    cl_int result = gl->result;
    pthread_mutex_unlock(&gl->lock);
    return result;
}

static cl_int join_share_group(void *data)
{
    struct rt_gl *gl = data;
    EGLint api;
    if (!egl.QueryContext(gl->display, gl->theirs, EGL_CONTEXT_CLIENT_TYPE, &api) ||
        !egl.BindAPI((EGLenum)api))
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    bool is_es = api == EGL_OPENGL_ES_API;
    /* Contexts share only if they take a reset alike, and EGL does not say how theirs does. */
    const EGLint strategy = is_es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                  : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR;
    for (int is_robust = 0; is_robust <= 1 && !gl->ours; is_robust++) {
        // clang-format off
        const EGLint attributes[] = {
            EGL_CONTEXT_MAJOR_VERSION, is_es ? 3 : 4,
            EGL_CONTEXT_MINOR_VERSION, is_es ? 2 : 3,
            is_robust ? strategy : EGL_NONE, EGL_LOSE_CONTEXT_ON_RESET,
            EGL_NONE,
        };
        // clang-format on
        gl->ours = egl.CreateContext(gl->display, EGL_NO_CONFIG_KHR, gl->theirs, attributes);
    }
    return gl->ours && egl.MakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->ours)
               ? CL_SUCCESS
               : CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
}

cl_int rt_gl_open(void *egl_display, void *egl_context, struct rt_gl **gl)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!is_loaded)
        return CL_INVALID_OPERATION;
    struct rt_gl *made = malloc(sizeof *made);
    if (!made)
        return CL_OUT_OF_HOST_MEMORY;
    *made = (struct rt_gl){ egl_display, egl_context, .lock = PTHREAD_MUTEX_INITIALIZER };
    sem_init(&made->has_task, 0, 0);
    sem_init(&made->has_result, 0, 0);
    if (!rt_start_thread(&made->thread, serve, made)) {
        free(made);
        return CL_OUT_OF_HOST_MEMORY;
    }
    cl_int error = rt_gl_run(made, join_share_group, made);
    if (error)
        rt_gl_close(made);
    else
        *gl = made;
    return error;
}

void rt_gl_close(struct rt_gl *gl)
{
    if (!gl)
        return;
    gl->task = NULL;
    sem_post(&gl->has_task);
    pthread_join(gl->thread, NULL);
    sem_destroy(&gl->has_task);
    sem_destroy(&gl->has_result);
    pthread_mutex_destroy(&gl->lock);
    free(gl);
}

bool rt_gl_has_failed(void)
{
    /* GL may keep a flag for each of its eight errors, and a lost context's never clears. */
    int count = 0;
    while (count < 8 && GL(GetError)() != GL_NO_ERROR)
        count++;
    return count;
}
