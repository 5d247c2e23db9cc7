#include "stream.h"

#include <assert.h>
#include <stdckdint.h>
#include <string.h>
#include <sys/param.h>

#include "report.h"
#include "samples.h"

enum {
    STRIP_B = 1 << 19
};

static uint32_t band_rows(const struct tg_surface *surface)
{
    return tg_pattern_tile(surface->level[0].grid.pattern).rows;
}

/* Whole bands of tiles. */
static uint64_t strip_rows(const struct tg_surface *surface, uint64_t row_B)
{
    return MAX(1, STRIP_B / row_B / band_rows(surface)) * band_rows(surface);
}

/* A box, cut wherever its surface's rows are a multiple of the step. */
struct strips {
    struct tg_box rest;
    uint64_t step_px;
    bool upwards;
};

static bool next_strip(struct strips *strips, struct tg_box *strip)
{
    struct tg_box *rest = &strips->rest;
    *strip = *rest;
    if (!rest->height_px)
        return false;
    uint64_t step_px = strips->step_px, last_px = rest->y_px + rest->height_px - 1;
    uint64_t room_px = strips->upwards ? last_px % step_px + 1 : step_px - rest->y_px % step_px;
    strip->height_px = (uint32_t)MIN(room_px, rest->height_px);
    rest->height_px -= strip->height_px;
    if (strips->upwards)
        strip->y_px += rest->height_px;
    else
        rest->y_px += strip->height_px;
    return true;
}

static struct tg_frame_parts parts_of(const struct stream *stream, const struct tg_box *box)
{
    struct tg_frame_parts parts = {};
    tg_frame_parts(&stream->dump->frame, box, &parts);
    return parts;
}

static uint64_t converted_row_B(const struct stream *stream)
{
    return (uint64_t)stream->box.width_px * tg_format_info(stream->format)->element_B;
}

uint64_t stream_packed_size_B(const struct stream *stream)
{
    if (!stream->format)
        return parts_of(stream, &stream->box).packed_size_B;
    uint64_t size_B;
    return ckd_mul(&size_B, converted_row_B(stream), stream->box.height_px) ? UINT64_MAX : size_B;
}

/* A strip of packed planes, with its RGB yet to be set. */
static struct yuv_strip yuv_strip_of(struct stream *stream, const struct tg_frame_parts *parts,
                                     const struct tg_box *box, uint32_t first_row)
{
    struct yuv_strip strip = {
        stream->dump->frame.yuv,        .rgb_pitch_B = 4 * (int)box->width_px,
        .width_px = (int)box->width_px, .rows = (int)box->height_px,
        .flip = stream->flip,           .scratch = &stream->scratch
    };
    yuv_strip_place(&strip, stream->planes.data, parts, first_row);
    return strip;
}

static struct tg_linear rgb_rows(const struct stream *stream, enum tg_format format)
{
    return (struct tg_linear){ .data = stream->rgb.data,
                               .size_B = stream->rgb.size_B,
                               .format = format };
}

static bool grow_rgb(struct stream *stream)
{
    return buffer_grow(&stream->rgb, (uint64_t)stream->box.width_px * YUV_STRIP_ROWS * 4);
}

static bool detile_plane(struct stream *stream, const struct tg_frame_image *frame, uint32_t index,
                         const struct tg_plane_part *part)
{
    struct tg_image image;
    if (!succeeded(tg_frame_plane(frame, index, &image)))
        return false;
    uint64_t row_B = stream->format ? converted_row_B(stream) : part->row_B;
    uint32_t block_px = image.surface->block_height_px;
    struct strips strips = { part->box, strip_rows(image.surface, row_B) * block_px, stream->flip };
    for (struct tg_box box; next_strip(&strips, &box);) {
        struct tg_linear to = { .size_B = howmany((uint64_t)box.height_px, block_px) * row_B,
                                .format = stream->format,
                                .flip = stream->flip };
        to.data = sink_claim(stream->sink, to.size_B);
        if (!to.data || !engine_read(&stream->engine, &image, &box, &to))
            return false;
    }
    return true;
}

static bool read_planes(struct stream *stream, const struct tg_frame_image *frame,
                        const struct tg_frame_parts *parts)
{
    bool ok = buffer_grow(&stream->planes, parts->packed_size_B);
    for (uint32_t i = 0; ok && i < stream->dump->frame.plane_count; i++) {
        const struct tg_plane_part *part = &parts->planes[i];
        struct tg_linear to = { .data = stream->planes.data + part->packed_offset_B,
                                .size_B = part->row_B * part->rows };
        struct tg_image image;
        ok = succeeded(tg_frame_plane(frame, i, &image)) &&
             engine_read(&stream->engine, &image, &part->box, &to);
    }
    return ok;
}

static bool detile_to_rgb(struct stream *stream, const struct tg_frame_image *image,
                          const struct tg_box *box)
{
    struct tg_frame_parts parts = parts_of(stream, box);
    if (!read_planes(stream, image, &parts))
        return false;
    struct tg_linear to = { .size_B = box->height_px * converted_row_B(stream),
                            .format = stream->format };
    to.data = sink_claim(stream->sink, to.size_B);
    if (!to.data)
        return false;

    struct yuv_strip strip = yuv_strip_of(stream, &parts, box, 0);
    bool is_deep = strip.yuv->bits > 8 && samples_for(stream->format).depth > 8;
    enum tg_format format = is_deep ? YUV_DEEP_RGB : YUV_RGB;
    if (format == stream->format) {
        strip.rgb = to.data;
        return yuv_to_rgb(&strip, stream->encoding, format);
    }
    if (!grow_rgb(stream))
        return false;
    struct tg_linear rgb = rgb_rows(stream, format);
    strip.rgb = rgb.data;
    return yuv_to_rgb(&strip, stream->encoding, format) &&
           convert_rows(&rgb, &to, box->width_px, box->height_px);
}

bool stream_detiled(struct stream *stream, struct bytes tiled)
{
    const struct dump *dump = stream->dump;
    struct tg_frame_image image = {
        &dump->frame, { tg_host_memory(tiled.data + dump->header_B, tiled.size_B - dump->header_B) }
    };
    bool ok = true;
    if (dump->frame.yuv && stream->format) {
        struct strips strips = { stream->box, YUV_STRIP_ROWS, stream->flip };
        for (struct tg_box box; ok && next_strip(&strips, &box);)
            ok = detile_to_rgb(stream, &image, &box);
        return ok;
    }
    struct tg_frame_parts parts = parts_of(stream, &stream->box);
    for (uint32_t i = 0; ok && i < dump->frame.plane_count; i++)
        ok = detile_plane(stream, &image, i, &parts.planes[i]);
    return ok;
}

/* The rows of a picture that become a strip of the frame. */
static struct tg_linear rows_for(struct tg_linear all, uint64_t first_row, uint64_t rows)
{
    assert(all.const_data);
    uint64_t start_B = first_row * all.row_pitch_B, size_B = rows * all.row_pitch_B;
    all.const_data =
        (const uint8_t *)all.const_data + (all.flip ? all.size_B - start_B - size_B : start_B);
    all.size_B = size_B;
    return all;
}

/* Fills stream->planes with the whole frame: each plane is written out before the next. */
static bool encode_yuv(struct stream *stream, struct tg_linear picture)
{
    struct tg_frame_parts parts = parts_of(stream, nullptr);
    if (!buffer_grow(&stream->planes, parts.packed_size_B) || !grow_rgb(stream))
        return false;
    struct strips strips = { stream->box, YUV_STRIP_ROWS };
    for (struct tg_box box; next_strip(&strips, &box);) {
        struct yuv_strip strip = yuv_strip_of(stream, &parts, &box, box.y_px);
        struct tg_linear from = rows_for(picture, box.y_px, box.height_px);
        struct tg_linear rgb = picture.format == YUV_RGB ? from : rgb_rows(stream, YUV_RGB);
        strip.rgb = rgb.data;
        if ((rgb.data != from.data && !convert_rows(&from, &rgb, box.width_px, box.height_px)) ||
            !yuv_from_rgb(&strip))
            return false;
    }
    return true;
}

/* Bands follow each other in memory, so a strip is a surface of its own with the same pitch. */
static bool tile_strip(struct stream *stream, const struct tg_surface *surface,
                       const struct tg_box *box, const struct tg_linear *from, uint64_t most_B)
{
    struct tg_surface strip;
    struct tg_surface_desc desc = { .format = surface->format,
                                    .tiling = surface->tiling,
                                    .swizzle = surface->swizzle,
                                    .gen = TG_GEN_NONE,
                                    .width_px = box->width_px,
                                    .height_px = box->height_px,
                                    .row_pitch_B = surface->row_pitch_B };
    if (!succeeded(tg_surface_init(&strip, &desc)))
        return false;
    uint64_t size_B = MIN(strip.size_B, most_B);
    uint8_t *to = sink_claim(stream->sink, size_B);
    if (!to)
        return false;
    uint64_t elements =
        howmany((uint64_t)box->width_px, strip.block_width_px) * (from->size_B / from->row_pitch_B);
    if (elements * strip.element_B < size_B)
        memset(to, 0, size_B);
    struct tg_image image = { &strip, tg_host_memory(to, size_B) };
    return engine_write(&stream->engine, &image, from);
}

/* A linear plane's last row may be cut short by what follows, so size_B can be below the surface's.
 */
static bool tile_plane(struct stream *stream, const struct tg_surface *surface,
                       struct tg_linear pixels, uint64_t size_B)
{
    const struct tg_level *level = &surface->level[0];
    uint64_t row_B = grid_row_B(&surface->level[0].grid), block_px = surface->block_height_px;
    struct strips strips = { { .width_px = level->width_px, .height_px = level->height_px },
                             strip_rows(surface, row_B) * block_px };
    for (struct tg_box box; next_strip(&strips, &box);) {
        uint64_t first_row = box.y_px / block_px;
        struct tg_linear from = rows_for(pixels, first_row, howmany(box.height_px, block_px));
        if (!tile_strip(stream, surface, &box, &from, size_B - first_row * row_B))
            return false;
    }
    return true;
}

static bool write_zeros(struct sink *sink, uint64_t size_B)
{
    for (uint64_t some_B; size_B; size_B -= some_B) {
        some_B = MIN(size_B, STRIP_B);
        uint8_t *to = sink_claim(sink, some_B);
        if (!to)
            return false;
        memset(to, 0, some_B);
    }
    return true;
}

/* The plane that starts first from a place on, and that start; or the dump's end. */
static uint64_t next_start_B(const struct dump *dump, uint64_t from_B, uint32_t *index)
{
    uint64_t next_B = dump->size_B;
    for (uint32_t i = 0; i < dump->frame.plane_count; i++) {
        uint64_t start_B = dump->header_B + dump->frame.planes[i].offset_B;
        if (start_B >= from_B && start_B < next_B) {
            next_B = start_B;
            *index = i;
        }
    }
    return next_B;
}

static bool tile_planes(struct stream *stream, const struct tg_linear *planes)
{
    const struct dump *dump = stream->dump;
    uint32_t index = 0;
    uint64_t done_B = 0, start_B = next_start_B(dump, 0, &index);
    while (start_B < dump->size_B) {
        const struct tg_surface *surface = &dump->frame.planes[index].surface;
        struct tg_linear pixels = planes[index];
        uint64_t next_B = next_start_B(dump, start_B + 1, &index);
        uint64_t size_B = MIN(surface->size_B, next_B - start_B);
        if (!write_zeros(stream->sink, start_B - done_B) ||
            !tile_plane(stream, surface, pixels, size_B))
            return false;
        done_B = start_B + size_B;
        start_B = next_B;
    }
    return write_zeros(stream->sink, dump->size_B - done_B);
}

bool stream_tiled(struct stream *stream, struct bytes pixels)
{
    const struct tg_frame *frame = &stream->dump->frame;
    struct tg_linear planes[TG_MAX_PLANES] = { { .const_data = pixels.data,
                                                 .size_B = pixels.size_B,
                                                 .flip = stream->flip,
                                                 .format = stream->format } };
    if (stream->format) {
        planes[0].row_pitch_B = converted_row_B(stream);
        if (!frame->yuv)
            return tile_planes(stream, planes);
        if (!encode_yuv(stream, planes[0]))
            return false;
        pixels.data = stream->planes.data;
    }
    struct tg_frame_parts parts = parts_of(stream, nullptr);
    for (uint32_t i = 0; i < frame->plane_count; i++) {
        const struct tg_plane_part *part = &parts.planes[i];
        planes[i] = (struct tg_linear){ .const_data = pixels.data + part->packed_offset_B,
                                        .size_B = part->row_B * part->rows,
                                        .row_pitch_B = part->row_B,
                                        .flip = stream->flip && !stream->format };
    }
    return tile_planes(stream, planes);
}

void stream_free(struct stream *stream)
{
    buffer_free(&stream->planes);
    buffer_free(&stream->rgb);
    buffer_free(&stream->scratch);
}
