/*
 * An output that appears whole or not at all. A file is written under another name, and renamed
 * at the end. Pipes and devices cannot take bytes back, so check the input before opening one.
 * Only one output may be open at a time.
 */
#pragma once

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

struct output {
    const char *name; /* for messages */
    int fd;
    char target[PATH_MAX]; /* the name after symbolic links */
    off_t undo_size_B;     /* of a file that the caller opened for us, or -1 */
    uint64_t written_B, reserved_B;
};

/* "-" is standard output. */
bool output_open(struct output *output, const char *path);

/* Claims the space up to size_B, which finds a full disk early and makes writing faster. */
bool output_reserve(struct output *output, uint64_t size_B);

bool output_write(struct output *output, const void *data, uint64_t size_B);

/* Keeps what was written if keep is set, and returns whether it was kept. */
bool output_close(struct output *output, bool keep);
