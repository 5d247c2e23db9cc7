/* Where rows of elements go: a PNG or raw bytes, as the file's name says. */
#pragma once

#include "picture.h"

struct sink {
    struct output output;
    struct picture_writer *picture; /* NULL for raw bytes */
};

/* The shape counts for a picture, and size_B for raw bytes. */
bool sink_open(struct sink *sink, const char *path, struct picture_shape shape, uint64_t size_B);

/* A picture takes whole rows. */
bool sink_write(struct sink *sink, const uint8_t *data, uint64_t size_B);

/* Keeps what was written if keep is set, and returns whether it was kept. */
bool sink_close(struct sink *sink, bool keep);
