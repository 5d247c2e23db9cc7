/*
 * Tiling and detiling frames into a sink, a strip of rows at a time. A strip stays in the cache
 * until it is written, and no memory of the whole result's size is faulted in.
 */
#pragma once

#include "dump.h"
#include "engine.h"
#include "input.h"
#include "sink.h"

/* The caller fills in the first group, and has checked it. */
struct stream {
    struct engine engine;
    const struct dump *dump;
    struct tg_box box;     /* for tiling, the whole frame */
    enum tg_format format; /* of the packed rows, if that is not the frame's */
    bool flip;
    struct yuv_encoding encoding;
    struct sink *sink;

    struct buffer planes, rgb, scratch; /* between YUV and RGB */
};

/* The size of the box as packed rows; UINT64_MAX if that overflows. */
uint64_t stream_packed_size_B(const struct stream *stream);

/* Writes the dump's size_B bytes, from packed rows. Padding is zero. */
bool stream_tiled(struct stream *stream, struct bytes pixels);

/* Writes the box as packed rows, from at least the dump's min_size_B bytes. */
bool stream_detiled(struct stream *stream, struct bytes tiled);

void stream_free(struct stream *stream);
