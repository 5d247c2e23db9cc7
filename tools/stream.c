#include "stream.h"

#include <string.h>
#include <sys/param.h>

#include "report.h"

enum {
    STRIP_B = 2 << 20
};

static uint64_t packed_row_B(const struct tg_surface *surface, const struct tg_box *box)
{
    return howmany((uint64_t)box->width_px, surface->block_width_px) * surface->element_B;
}

uint64_t packed_size_B(const struct tg_surface *surface, const struct tg_box *box)
{
    return howmany((uint64_t)box->height_px, surface->block_height_px) * packed_row_B(surface, box);
}

struct tg_box whole_box(const struct tg_surface *surface)
{
    return (struct tg_box){ .width_px = surface->level[0].width_px,
                            .height_px = surface->level[0].height_px };
}

static uint32_t band_rows(const struct tg_surface *surface)
{
    return tg_pattern_tile(surface->level[0].grid.pattern).rows;
}

uint64_t memory_row_B(const struct tg_surface *surface)
{
    return surface->level[0].grid.band_pitch_B / band_rows(surface);
}

/* Whole bands of tiles. */
static uint64_t strip_rows(const struct tg_surface *surface, uint64_t row_B)
{
    return MAX(1, STRIP_B / row_B / band_rows(surface)) * band_rows(surface);
}

/* Bands follow each other in memory, so a strip is a surface of its own with the same pitch. */
static bool tile_strip(struct tg_engine *engine, const struct tg_surface *surface,
                       uint64_t first_row, uint64_t rows, const uint8_t *pixels, struct buffer to)
{
    struct tg_box box = whole_box(surface);
    uint64_t row_B = packed_row_B(surface, &box);
    uint64_t y_px = first_row * surface->block_height_px;
    uint64_t height_px = rows * surface->block_height_px;
    /* Padding beside the rows is zero from the start. Below them, the last strip left pixels. */
    if (y_px + height_px > box.height_px)
        memset(to.data, 0, to.size_B);
    if (y_px >= box.height_px)
        return true;

    box.height_px = (uint32_t)MIN(height_px, box.height_px - y_px);
    struct tg_surface strip;
    struct tg_surface_desc desc = { .format = surface->format,
                                    .tiling = surface->tiling,
                                    .swizzle = surface->swizzle,
                                    .gen = TG_GEN_NONE,
                                    .width_px = box.width_px,
                                    .height_px = box.height_px,
                                    .row_pitch_B = surface->row_pitch_B };
    struct tg_image image = { &strip, tg_host_memory(to.data, to.size_B) };
    struct tg_linear from = { .const_data = pixels + first_row * row_B,
                              .size_B = packed_size_B(surface, &box) };
    return succeeded(tg_surface_init(&strip, &desc)) &&
           succeeded(tg_write(engine, &image, NULL, &from));
}

bool stream_tiled(struct tg_engine *engine, const struct tg_surface *surface, const uint8_t *pixels,
                  struct sink *sink)
{
    uint64_t row_B = memory_row_B(surface), rows = strip_rows(surface, row_B);
    struct buffer strip = { 0 };
    bool ok = buffer_alloc(&strip, rows * row_B);
    for (uint64_t row = 0; ok && row * row_B < surface->size_B; row += rows)
        ok = tile_strip(engine, surface, row, rows, pixels, strip) &&
             sink_write(sink, strip.data, MIN(strip.size_B, surface->size_B - row * row_B));
    buffer_free(&strip);
    return ok;
}

bool stream_detiled(struct tg_engine *engine, const struct tg_image *image,
                    const struct tg_box *box, struct sink *sink)
{
    const struct tg_surface *surface = image->surface;
    uint64_t row_B = packed_row_B(surface, box), rows = strip_rows(surface, row_B);
    uint64_t step_px = rows * surface->block_height_px;
    struct buffer strip = { 0 };
    bool ok = buffer_alloc(&strip, rows * row_B);
    for (uint32_t y_px = box->y_px, end_px = y_px + box->height_px; ok && y_px < end_px;) {
        struct tg_box part = *box;
        part.y_px = y_px;
        part.height_px = (uint32_t)MIN(step_px - y_px % step_px, end_px - y_px);
        struct tg_linear to = { .data = strip.data, .size_B = packed_size_B(surface, &part) };
        ok = succeeded(tg_read(engine, image, &part, &to)) &&
             sink_write(sink, strip.data, to.size_B);
        y_px += part.height_px;
    }
    buffer_free(&strip);
    return ok;
}
