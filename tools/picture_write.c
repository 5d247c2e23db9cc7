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
    struct buffer converted_row; /* empty if libpng takes the elements as they are */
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

    struct samples samples = writer->conversion.samples;
    png_set_IHDR(png, writer->info, writer->shape.width_px, writer->shape.height_px,
                 (int)samples.depth, color_types[samples.channels], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_write_info(png, writer->info);

    struct byte_order order;
    if (!byte_order_of(writer->shape.format, &order))
        return buffer_alloc(&writer->converted_row, png_get_rowbytes(png, writer->info));
    if (order.is_bgr)
        png_set_bgr(png);
    if (order.has_filler)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    return true;
}

struct picture_writer *picture_writer_create(struct output *output, struct picture_shape shape)
{
    if (!picture_size_allowed(output->name, shape.width_px, shape.height_px))
        return NULL;
    struct picture_writer *writer = malloc(sizeof *writer);
    if (!writer) {
        report("out of memory");
        return NULL;
    }
    *writer = (struct picture_writer){ .output = output,
                                       .shape = shape,
                                       .conversion = { shape.format, samples_for(shape.format) } };
    writer->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, writer, on_error, NULL);
    writer->info = png_create_info_struct(writer->png);
    if (writer->info ? start(writer) : fail("cannot start libpng"))
        return writer;
    picture_writer_destroy(writer);
    return NULL;
}

static void add_row(struct picture_writer *writer, const uint8_t *row)
{
    uint8_t *converted = writer->converted_row.data;
    if (converted)
        elements_to_samples(&writer->conversion, row, converted, writer->shape.width_px);
    png_write_row(writer->png, converted ? converted : row);
    if (++writer->rows_done == writer->shape.height_px) {
        png_write_end(writer->png, NULL);
        report_clamping(&writer->conversion, "a PNG");
    }
}

bool picture_writer_add(struct picture_writer *writer, const uint8_t *rows, uint64_t size_B)
{
    if (setjmp(png_jmpbuf(writer->png)))
        return false;
    uint64_t row_B =
        (uint64_t)writer->shape.width_px * tg_format_info(writer->shape.format)->element_B;
    for (uint64_t at_B = 0; at_B < size_B; at_B += row_B)
        add_row(writer, rows + at_B);
    return true;
}

void picture_writer_destroy(struct picture_writer *writer)
{
    if (!writer)
        return;
    png_destroy_write_struct(&writer->png, &writer->info);
    buffer_free(&writer->converted_row);
    free(writer);
}
