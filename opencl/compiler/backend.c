#include "backend.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

#include "exit.h"
#include "log.h"

static const struct tg_backend *backend;
static char *failure;
static char own_path[PATH_MAX + sizeof TG_BACKEND_PATH] = "/" TG_BACKEND_PATH;
static struct tg_digest identity;

/*
 * The module lies below the driver, installed or not. It is found at once: the driver's path may be
 * relative, and the program may change directory.
 */
[[gnu::constructor]] static void find_module(void)
{
    Dl_info self;
    struct link_map *object; /* which has no name if it is a program, as tegula-cc is */
    if (dladdr1(own_path, &self, (void **)&object, RTLD_DL_LINKMAP) &&
        realpath(*object->l_name ? object->l_name : "/proc/self/exe", own_path))
        memcpy(strrchr(own_path, '/') + 1, TG_BACKEND_PATH, sizeof TG_BACKEND_PATH);
}

static const char *module_path(void)
{
    const char *chosen = secure_getenv("TEGULA_LLVM_MODULE");
    return chosen && *chosen ? chosen : own_path;
}

/*
 * RTLD_LOCAL and LLVM's symbol versions keep its LLVM apart from that of other drivers. It is never
 * closed, since LLVM cannot be unloaded.
 */
static void load(void)
{
    const char *path = module_path();
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const struct tg_backend *found = module ? dlsym(module, "tg_llvm_backend") : nullptr;
    if (!found)
        tg_log(&failure, "%s", dlerror());
    else if (strcmp(found->version, TG_COMPILER_VERSION) != 0)
        tg_log(&failure, "%s is from %s, not %s", path, found->version, TG_COMPILER_VERSION);
    else
        backend = found;
    tg_exit_watch();
}

const struct tg_backend *tg_backend_enter(char **log)
{
    if (!tg_exit_hold()) {
        tg_log(log, "error: the process is exiting\n");
        return nullptr;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!backend) {
        tg_exit_release();
        tg_log(log, "error: cannot load the compiler: %s\n", failure ? failure : "out of memory");
    }
    return backend;
}

void tg_backend_leave(void)
{
    tg_exit_release();
}

static void identify(void)
{
    tg_digest_program(&identity, module_path());
    tg_digest_program(&identity, TG_LLVM_LIBRARY);
}

/* Once, since what has been loaded stays when its file is replaced. */
void tg_backend_digest(struct tg_digest *digest)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify);
    tg_digest_merge(digest, &identity);
}
