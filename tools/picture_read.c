#include "picture.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

#include "report.h"
#include "samples.h"

struct reader {
    const char *path;
    FILE *file;
    png_structp png;
    png_infop info;
};

static void on_error(png_structp png, const char *message)
{
    const struct reader *reader = png_get_error_ptr(png);
    if (ferror(reader->file))
        message = strerror(errno);
    else if (feof(reader->file))
        message = "the file ends too early";
    report("cannot read %s as a PNG: %s", reader->path, message);
    png_longjmp(png, 1);
}

/* Warnings are about metadata, which is not used. */
static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

/* Has libpng give the samples as a format that the library can convert, and says which. */
static struct samples arrange_samples(const struct reader *reader, enum tg_format format)
{
    png_structp png = reader->png;
    int color_type = png_get_color_type(png, reader->info);
    bool has_alpha =
        (color_type & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, reader->info, PNG_INFO_tRNS);
    if (!has_alpha)
        format = alpha_as_red(format);
    struct samples samples = { format, .channels = 4, .depth = 8 };

    png_set_expand(png); /* palettes, depths under 8, and tRNS */
    if (tg_format_info(format)->color_space == TG_COLOR_SPACE_SRGB)
        png_set_scale_16(png);
    else if (png_get_bit_depth(png, reader->info) == 16)
        samples.depth = 16;
    if (samples.depth == 16)
        png_set_swap(png);
    if (color_type == PNG_COLOR_TYPE_GRAY && !has_alpha &&
        tg_format_info(format)->channel_count == 1) {
        samples.channels = 1;
    } else {
        png_set_gray_to_rgb(png);
        png_set_filler(png, 0xffff, PNG_FILLER_AFTER);
    }
    return samples;
}

static bool decode(const struct reader *reader, enum tg_format format, struct samples *samples,
                   struct buffer *rows)
{
    png_structp png = reader->png;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, reader->file);
    /* The limit is checked below, where the message can name it. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1); /* all but the pixels' */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT); /* or tRNS could be lost */
    png_read_info(png, reader->info);
    uint32_t width_px = png_get_image_width(png, reader->info);
    uint32_t height_px = png_get_image_height(png, reader->info);
    if (!picture_size_allowed(reader->path, width_px, height_px))
        return false;

    *samples = arrange_samples(reader, format);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);
    uint64_t row_B = png_get_rowbytes(png, reader->info);
    if (!buffer_alloc(rows, row_B * height_px))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t y = 0; y < height_px; y++)
            png_read_row(png, rows->data + y * row_B, nullptr);
    png_read_end(png, nullptr);
    return true;
}

/* Replaces the samples with elements. */
static bool convert(struct samples samples, struct picture_shape shape, struct buffer *pixels)
{
    struct conversion conversion = { samples_format(samples), samples.stand_for };
    if (conversion.from == conversion.to)
        return true;
    struct buffer elements;
    uint64_t count = (uint64_t)shape.width_px * shape.height_px;
    if (!buffer_alloc(&elements, count * tg_format_info(shape.format)->element_B))
        return false;
    bool ok = convert_pixels(&conversion, pixels->data, elements.data, count);
    report_clamping(&conversion, tg_format_info(shape.format)->name);
    buffer_free(pixels);
    *pixels = elements;
    return ok;
}

bool picture_read(const char *path, struct picture_shape *shape, struct buffer *pixels)
{
    struct reader reader = { path, fopen(path, "rbe") };
    if (!reader.file)
        return fail("cannot read %s: %s", path, strerror(errno));
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    reader.info = png_create_info_struct(reader.png);

    struct samples samples = {};
    *pixels = (struct buffer){};
    bool ok = reader.info ? decode(&reader, shape->format, &samples, pixels)
                          : fail("cannot start libpng");
    shape->width_px = png_get_image_width(reader.png, reader.info);
    shape->height_px = png_get_image_height(reader.png, reader.info);
    ok = ok && convert(samples, *shape, pixels);

    if (!ok)
        buffer_free(pixels);
    png_destroy_read_struct(&reader.png, &reader.info, nullptr);
    fclose(reader.file);
    return ok;
}
