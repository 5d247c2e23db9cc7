/* Whole files. */
#pragma once

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "backend.h"

/* All of a file, and a zero byte. No data, if it cannot be read or is larger than most_B. */
static inline struct tg_bytes tg_read_file(int file, size_t most_B)
{
    off_t size_B = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    char *data = size_B < 0 || (uint64_t)size_B > most_B ? nullptr : calloc(1, size_B + 1);
    if (data && pread(file, data, size_B, 0) == size_B)
        return (struct tg_bytes){ data, size_B };
    free(data);
    return (struct tg_bytes){};
}

/* A write past the process's limit would raise SIGXFSZ, even to a file in memory. */
static inline uint64_t tg_largest_file_B(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) ? 0 : limit.rlim_cur;
}
