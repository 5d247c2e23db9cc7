/*
 * Tiling and detiling into a sink, a strip of rows at a time. A strip stays in the cache until it
 * is written, and no memory of the whole result's size is faulted in. Surfaces are plain 2D.
 */
#pragma once

#include <tegula/tegula.h>

#include "sink.h"

struct tg_box whole_box(const struct tg_surface *surface);

/* The size of a box as packed rows of elements. */
uint64_t packed_size_B(const struct tg_surface *surface, const struct tg_box *box);

/* Writes the surface's size_B bytes, from packed pixels. Padding is zero. */
bool stream_tiled(struct tg_engine *engine, const struct tg_surface *surface, const uint8_t *pixels,
                  struct sink *sink);

/* Writes a box, which the caller has checked, as packed pixels. */
bool stream_detiled(struct tg_engine *engine, const struct tg_image *image,
                    const struct tg_box *box, struct sink *sink);

/* The bytes that lie side by side in a row of tiles; W's row pitch is twice this. */
uint64_t memory_row_B(const struct tg_surface *surface);
