/* Bytes from a file or a pipe, taken a frame at a time, in memory that does not grow with them. */
#pragma once

#include "picture.h"

struct input {
    const char *name; /* for messages */
    int fd;           /* -1 when all the bytes are in memory, or have been */
    bool is_mapped;
    struct buffer memory;
    uint64_t released_B, taken_B, filled_B; /* places in memory, in that order */
};

/* "-" is standard input. A regular file is mapped. A picture gives its pixels, as picture_read. */
bool input_open(struct input *input, const char *path, struct picture_shape *shape);

struct bytes {
    const uint8_t *data;
    uint64_t size_B;
};

/* The next size_B bytes, or fewer where the input ends. They last until the next call. */
bool input_take(struct input *input, uint64_t size_B, struct bytes *bytes);

/* What can be taken without waiting. */
static inline uint64_t input_ready_B(const struct input *input)
{
    return input->filled_B - input->taken_B;
}

/* Whether nothing will follow what is ready. */
static inline bool input_is_all_ready(const struct input *input)
{
    return input->fd < 0;
}

/* Skips the rest and counts it. A stream may never end, so *is_all can come back false. */
bool input_skip_rest(struct input *input, uint64_t *rest_B, bool *is_all);

void input_close(struct input *input);
