#include "backend.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>

#include "log.h"

static const struct tg_backend *backend;
static char *failure;
static char directory[PATH_MAX];

/* Found at once: the driver's path may be relative, and the program may change directory. */
__attribute__((constructor)) static void find_directory(void)
{
    Dl_info self;
    if (dladdr(directory, &self) && realpath(self.dli_fname, directory))
        *strrchr(directory, '/') = '\0';
}

/*
 * The module lies below the driver, installed or not. RTLD_LOCAL and LLVM's symbol versions keep
 * its LLVM apart from that of other drivers. It is never closed, since LLVM cannot be unloaded.
 */
static void load(void)
{
    char own[sizeof directory + sizeof TG_BACKEND_PATH];
    snprintf(own, sizeof own, "%s/%s", directory, TG_BACKEND_PATH);
    const char *chosen = secure_getenv("TEGULA_LLVM_MODULE");
    const char *path = chosen && *chosen ? chosen : own;
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const struct tg_backend *found = module ? dlsym(module, "tg_llvm_backend") : NULL;
    if (!found)
        tg_log(&failure, "%s", dlerror());
    else if (strcmp(found->version, TG_COMPILER_VERSION) != 0)
        tg_log(&failure, "%s is from %s, not %s", path, found->version, TG_COMPILER_VERSION);
    else
        backend = found;
}

const struct tg_backend *tg_backend(char **log)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!backend)
        tg_log(log, "error: cannot load the compiler: %s\n", failure ? failure : "out of memory");
    return backend;
}
