#include "picture.h"

#include <png.h>
#include <stdlib.h>
#include <zlib.h>

#include "report.h"
#include "samples.h"

struct picture_writer {
    struct output *output;
    png_structp png;
    png_infop info;
    struct picture_shape shape;
    uint32_t rows_done;
    struct conversion conversion;
    struct buffer converted;
};

static void on_error(png_structp png, const char *message)
{
    const struct picture_writer *writer = png_get_error_ptr(png);
    report("cannot write %s as a PNG: %s", writer->output->name, message);
    png_longjmp(png, 1);
}

static void on_write(png_structp png, uint8_t *data, size_t size_B)
{
    if (!output_write(png_get_io_ptr(png), data, size_B))
        png_longjmp(png, 1);
}

static void on_flush(png_structp png)
{
    (void)png; /* nothing is held back */
}

static bool start(struct picture_writer *writer)
{
    static const int color_types[] = { [1] = PNG_COLOR_TYPE_GRAY,
                                       [2] = PNG_COLOR_TYPE_GRAY_ALPHA,
                                       [3] = PNG_COLOR_TYPE_RGB,
                                       [4] = PNG_COLOR_TYPE_RGB_ALPHA };
    png_structp png = writer->png;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, writer->output, on_write, on_flush);
    /* Speed before size: trying filters and searching for matches take most of the time. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_set_compression_strategy(png, Z_RLE);
    png_set_compression_buffer_size(png, 1 << 18);

    struct samples samples = samples_for(writer->shape.format);
    writer->conversion = (struct conversion){ samples.stand_for, samples_format(samples) };
    png_set_IHDR(png, writer->info, writer->shape.width_px, writer->shape.height_px,
                 (int)samples.depth, color_types[samples.channels], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_write_info(png, writer->info);

    if (samples.depth == 16)
        png_set_swap(png);
    if (samples.channels == 3)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    return true;
}

struct picture_writer *picture_writer_create(struct output *output, struct picture_shape shape)
{
    if (!picture_size_allowed(output->name, shape.width_px, shape.height_px))
        return nullptr;
    struct picture_writer *writer = malloc(sizeof *writer);
    if (!writer) {
        report("out of memory");
        return nullptr;
    }
    *writer = (struct picture_writer){ .output = output, .shape = shape };
    writer->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, writer, on_error, nullptr);
    writer->info = png_create_info_struct(writer->png);
    if (writer->info ? start(writer) : fail("cannot start libpng"))
        return writer;
    picture_writer_destroy(writer);
    return nullptr;
}

static uint64_t row_B(const struct picture_writer *writer, enum tg_format format)
{
    return (uint64_t)writer->shape.width_px * tg_format_info(format)->element_B;
}

static bool add_samples(struct picture_writer *writer, const uint8_t *samples, uint64_t rows)
{
    if (setjmp(png_jmpbuf(writer->png)))
        return false;
    for (uint64_t y = 0; y < rows; y++) {
        png_write_row(writer->png, samples + y * row_B(writer, writer->conversion.to));
        if (++writer->rows_done == writer->shape.height_px) {
            png_write_end(writer->png, nullptr);
            report_clamping(&writer->conversion, "a PNG");
        }
    }
    return true;
}

bool picture_writer_add(struct picture_writer *writer, const uint8_t *rows, uint64_t size_B)
{
    struct conversion *conversion = &writer->conversion;
    uint64_t count = size_B / row_B(writer, conversion->from);
    if (conversion->from == conversion->to)
        return add_samples(writer, rows, count);
    return buffer_grow(&writer->converted, count * row_B(writer, conversion->to)) &&
           convert_pixels(conversion, rows, writer->converted.data,
                          count * writer->shape.width_px) &&
           add_samples(writer, writer->converted.data, count);
}

void picture_writer_destroy(struct picture_writer *writer)
{
    if (!writer)
        return;
    png_destroy_write_struct(&writer->png, &writer->info);
    buffer_free(&writer->converted);
    free(writer);
}
