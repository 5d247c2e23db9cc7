#include "failing.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>

static atomic_int calls, failing_call = -1;

void test_fail_call(int index)
{
    calls = 0;
    failing_call = index;
}

int test_calls(void)
{
    failing_call = -1;
    return calls;
}

static bool fails(void)
{
    if (calls++ != failing_call)
        return false;
    errno = ENOMEM;
    return true;
}

/* test/meson.build has the same names. */
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
#define WRAP(type, name, failure, parameters, arguments)      \
    type __real_##name parameters;                            \
    type __wrap_##name parameters;                            \
    type __wrap_##name parameters                             \
    {                                                         \
        return fails() ? (failure) : __real_##name arguments; \
    }
WRAP(void *, malloc, nullptr, (size_t size), (size))
WRAP(void *, calloc, nullptr, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, nullptr, (void *old, size_t size), (old, size))
WRAP(void *, reallocarray, nullptr, (void *old, size_t count, size_t size), (old, count, size))
WRAP(void *, aligned_alloc, nullptr, (size_t alignment, size_t size), (alignment, size))
WRAP(int, posix_memalign, ENOMEM, (void **data, size_t alignment, size_t size),
     (data, alignment, size))
WRAP(char *, strdup, nullptr, (const char *text), (text))
WRAP(char *, strndup, nullptr, (const char *text, size_t size), (text, size))
WRAP(int, vasprintf, -1, (char **text, const char *format, va_list values), (text, format, values))
WRAP(FILE *, open_memstream, nullptr, (char **data, size_t *size), (data, size))
WRAP(void *, tsearch, nullptr,
     (const void *key, void **root, int (*compare)(const void *, const void *)),
     (key, root, compare))
WRAP(int, memfd_create, -1, (const char *name, unsigned flags), (name, flags))
WRAP(void *, mmap64, MAP_FAILED, (void *at, size_t size, int access, int flags, int fd, off_t from),
     (at, size, access, flags, fd, from))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
     (thread, attributes, run, argument))

int __wrap_asprintf(char **text, const char *format, ...);
int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = __wrap_vasprintf(text, format, values);
    va_end(values);
    return length;
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
