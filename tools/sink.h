/* Where rows of elements go: a PNG or raw bytes, as the file's name says. */
#pragma once

#include "picture.h"

struct sink {
    struct output output;
    struct picture_writer *picture; /* NULL for raw bytes */
    struct buffer pending;
    uint64_t pending_B;
};

/* The shape counts for a picture. size_B is the least that raw bytes will come to. */
bool sink_open(struct sink *sink, const char *path, struct picture_shape shape, uint64_t size_B);

/* A picture takes whole rows. */
bool sink_write(struct sink *sink, const uint8_t *data, uint64_t size_B);

/*
 * Room for the next bytes, to be filled before the next call; NULL after a failure. Small pieces
 * are gathered into one write, and each is still in the cache when it is written.
 */
uint8_t *sink_claim(struct sink *sink, uint64_t size_B);

/* Writes what was claimed. */
bool sink_flush(struct sink *sink);

/* Keeps what was written if keep is set, and returns whether it was kept. */
bool sink_close(struct sink *sink, bool keep);
