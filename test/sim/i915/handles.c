/* The two ways in which a program holds the driver's objects: descriptors and small numbers. */
#include "i915.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int memory_file_create(struct memory_file *file, const char *name, uint64_t size_B)
{
    int fd = memfd_create(name, MFD_CLOEXEC);
    if (fd < 0)
        return ENOMEM;
    struct stat status;
    if (ftruncate(fd, (off_t)size_B) || fstat(fd, &status)) {
        close(fd);
        return ENOMEM;
    }
    *file = (struct memory_file){ fd, status.st_dev, status.st_ino };
    return 0;
}

int memory_file_share(const struct memory_file *file, int open_flags)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file->fd);
    int fd = open(path, open_flags);
    if (fd >= 0)
        flock(fd, LOCK_SH);
    return fd;
}

bool memory_file_shared(const struct memory_file *file)
{
    return flock(file->fd, LOCK_EX | LOCK_NB) || flock(file->fd, LOCK_UN);
}

bool memory_file_is(const struct memory_file *file, int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_ino == file->inode && status.st_dev == file->device;
}

/* Like the kernel it reuses the lowest free number, so a stale handle names another object. */
uint32_t table_add(struct table *table, void *object)
{
    uint32_t index = 0;
    while (index < table->size && table->slots[index])
        index++;
    if (index == table->size) {
        table->size = 2 * index + 16;
        table->slots = enlarge(table->slots, index, table->size, sizeof *table->slots);
    }
    table->slots[index] = object;
    return index + 1;
}

void *table_get(const struct table *table, uint32_t id)
{
    return id - 1 < table->size ? table->slots[id - 1] : nullptr;
}

void *table_take(struct table *table, uint32_t id)
{
    void *object = table_get(table, id);
    if (object)
        table->slots[id - 1] = nullptr;
    return object;
}
