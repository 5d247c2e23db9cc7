/* Bytes from a file or a pipe, taken a frame at a time. */
#pragma once

#include "buffer.h"

struct input {
    const char *name; /* for messages */
    int fd;           /* -1 when all the bytes are in memory */
    struct buffer memory;
    uint64_t taken_B; /* of memory, when it holds all the bytes */
};

/* "-" is standard input. A regular file is mapped. */
bool input_open(struct input *input, const char *path);

/* An input that gives the bytes of a buffer, and owns it. */
struct input input_from_buffer(const char *name, struct buffer buffer);

struct bytes {
    const uint8_t *data;
    uint64_t size_B;
};

/* The next size_B bytes, or fewer where the input ends. They last until the next call. */
bool input_take(struct input *input, uint64_t size_B, struct bytes *bytes);

/* Skips the rest and counts it. A stream may never end, so *is_all can come back false. */
bool input_skip_rest(struct input *input, uint64_t *rest_B, bool *is_all);

void input_close(struct input *input);
