/* The C library's functions that the simulator stands in front of. */

/* These would turn the definitions below into inline wrappers or their 64-bit twins. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include "i915.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

/* The next definition of a function: the C library's, or a sanitizer's. */
#define NEXT(name)                                       \
    static _Atomic(typeof(&(name))) found;               \
    typeof(&(name)) next = found;                        \
    if (!next) {                                         \
        next = (typeof(&(name)))dlsym(RTLD_NEXT, #name); \
        found = next;                                    \
    }

static atomic_bool ever_opened;

static int result(int error)
{
    if (error)
        errno = error;
    return error ? -1 : 0;
}

static int open_file(int directory, const char *path, int flags, mode_t mode)
{
    if (strncmp(path, "/dev/dri/", strlen("/dev/dri/")) != 0) {
        NEXT(openat64)
        return next(directory, path, flags, mode);
    }
    if (strcmp(path, SIM_NODE) != 0)
        return result(ENOENT); /* real GPUs are hidden */
    ever_opened = true;
    sim_lock();
    int fd = node_open(flags);
    sim_unlock();
    return fd;
}

#define OPEN_WITH_MODE(directory)                                             \
    {                                                                         \
        va_list arguments;                                                    \
        va_start(arguments, flags);                                           \
        bool creates = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE; \
        mode_t mode = creates ? va_arg(arguments, mode_t) : 0;                \
        va_end(arguments);                                                    \
        return open_file(directory, path, flags, mode);                       \
    }

/* The names are not ours to choose. */
/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

/* clang-format off */
EXPORT int open(const char *path, int flags, ...) OPEN_WITH_MODE(AT_FDCWD)
EXPORT int openat(int directory, const char *path, int flags, ...) OPEN_WITH_MODE(directory)
    /* clang-format on */

    EXPORT int __open_2(const char *path, int flags);
int __open_2(const char *path, int flags)
{
    return open_file(AT_FDCWD, path, flags, 0);
}

EXPORT int open64(const char *path, int flags, ...) __attribute__((alias("open")));
EXPORT int openat64(int directory, const char *path, int flags, ...)
    __attribute__((alias("openat")));
EXPORT int __open64_2(const char *path, int flags) __attribute__((alias("__open_2")));

EXPORT int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);

    request = (uint32_t)request; /* some callers pass it as a signed int */
    if (ever_opened &&
        (_IOC_TYPE(request) == DRM_IOCTL_BASE || _IOC_TYPE(request) == DMA_BUF_BASE)) {
        sim_lock();
        struct node *node = node_find(fd);
        struct buffer *buffer = node ? nullptr : buffer_find_exported(fd);
        int error = node || buffer ? injected_error(request) : 0;
        if (!error && node)
            error = node_ioctl(node, request, argument);
        else if (!error && buffer)
            error = dma_buf_ioctl(buffer, request, argument);
        sim_unlock();
        if (node || buffer)
            return result(error);
    }
    NEXT(ioctl)
    return next(fd, request, argument);
}

/* ThreadSanitizer calls this while it starts. */
__attribute__((no_sanitize("thread"))) EXPORT void *
mmap64(void *address, size_t size_B, int protection, int flags, int fd, off64_t offset)
{
    NEXT(mmap64)
    if (fd < 0 || offset >> MAP_OFFSET_SHIFT <= 0)
        return next(address, size_B, protection, flags, fd, offset);

    sim_lock();
    struct node *node = node_find(fd);
    void *mapped = MAP_FAILED;
    if (!node || result(mapping_resolve(node, (uint64_t)offset, size_B, &fd)) == 0)
        mapped = next(address, size_B, protection, flags, fd, node ? 0 : offset);
    sim_unlock();
    return mapped;
}

EXPORT void *mmap(void *address, size_t size_B, int protection, int flags, int fd, off_t offset)
    __attribute__((alias("mmap64")));

/* Intel's driver waits by watching memory, and yields as it does. */
EXPORT int sched_yield(void)
{
    if (ever_opened) {
        sim_lock();
        queue_yield();
        sim_unlock();
    }
    NEXT(sched_yield)
    return next();
}

/* GCC's AddressSanitizer otherwise refuses to start behind a preloaded library. */
EXPORT const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
