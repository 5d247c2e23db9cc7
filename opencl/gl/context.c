/*
 * A context of our own. Each task has a new thread, since any other may have the application's
 * context current. Between tasks ours is current nowhere, so the display may go before it does.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#include "compiler/exit.h"
#include "gl/calls.h"
#include "thread.h"

// clang-format off
#define EGL_CALLS(X) \
    X(BindAPI) X(CreateContext) X(DestroyContext) X(MakeCurrent) X(QueryContext) X(ReleaseThread)
// clang-format on

#define EGL_POINTER(name) typeof(egl##name) *(name);
static struct {
    EGL_CALLS(EGL_POINTER)
} egl;

struct rt_gl_calls rt_gl_calls;
static bool is_loaded;

struct rt_gl {
    EGLDisplay display;
    EGLContext theirs, ours;
    EGLint api;
    pthread_mutex_t lock; /* ours can be current in one thread at a time */
};

static void load(void)
{
    void *library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    typeof(eglGetProcAddress) *find = library ? dlsym(library, "eglGetProcAddress") : nullptr;
#define FIND_EGL(name) &&(egl.name = (void *)find("egl" #name))
#define FIND_GL(name) &&(GL(name) = (void *)find("gl" #name))
    is_loaded = find EGL_CALLS(FIND_EGL) RT_GL_CALLS(FIND_GL);
    tg_exit_watch();
}

struct visit {
    struct rt_gl *gl;
    cl_int (*task)(void *data);
    void *data;
    bool needs_context;
    cl_int result;
};

static void *serve(void *data)
{
    struct visit *visit = data;
    const struct rt_gl *gl = visit->gl;
    if (!visit->needs_context ||
        (egl.BindAPI((EGLenum)gl->api) &&
         egl.MakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->ours)))
        visit->result = visit->task(visit->data);
    egl.ReleaseThread();
    return nullptr;
}

/* EGL has exit handlers, as LLVM has. */
static cl_int run_apart(struct visit visit)
{
    visit.result = CL_OUT_OF_RESOURCES;
    if (!tg_exit_hold())
        return visit.result;
    pthread_t thread;
    pthread_mutex_lock(&visit.gl->lock);
    if (tg_thread_start(&thread, serve, &visit) == TG_OK)
        pthread_join(thread, nullptr);
    pthread_mutex_unlock(&visit.gl->lock);
    tg_exit_release();
    return visit.result;
}

cl_int rt_gl_run(struct rt_gl *gl, cl_int (*task)(void *data), void *data)
{
    return run_apart((struct visit){ gl, task, data, .needs_context = true });
}

static cl_int join_share_group(void *data)
{
    struct rt_gl *gl = data;
    if (!egl.QueryContext(gl->display, gl->theirs, EGL_CONTEXT_CLIENT_TYPE, &gl->api) ||
        !egl.BindAPI((EGLenum)gl->api))
        return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    bool is_es = gl->api == EGL_OPENGL_ES_API;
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

static cl_int leave_share_group(void *data)
{
    const struct rt_gl *gl = data;
    egl.DestroyContext(gl->display, gl->ours);
    return CL_SUCCESS;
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
    cl_int error = run_apart((struct visit){ made, join_share_group, made });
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
    if (gl->ours)
        run_apart((struct visit){ gl, leave_share_group, gl });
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
