/* PNG files, as packed rows of any format that has channels. Colour profiles are ignored. */
#pragma once

#include <tegula/format.h>

#include "buffer.h"
#include "output.h"

/* Goes by the name: ".png" in any letter case. */
bool is_picture(const char *path);

/* Says why not, if not. */
bool picture_size_allowed(const char *name, uint64_t width_px, uint64_t height_px);

struct picture_shape {
    enum tg_format format;
    uint32_t width_px, height_px;
};

/* shape->format goes in, and the rest comes out. The caller frees the pixels. */
bool picture_read(const char *path, struct picture_shape *shape, struct buffer *pixels);

struct picture_writer;

/* NULL after a failure. The output must outlive the writer. */
struct picture_writer *picture_writer_create(struct output *output, struct picture_shape shape);

/* Takes the next whole rows. The last of them ends the file. */
bool picture_writer_add(struct picture_writer *writer, const uint8_t *rows, uint64_t size_B);

/* NULL is ignored. */
void picture_writer_destroy(struct picture_writer *writer);
