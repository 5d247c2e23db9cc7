#include "guess_band.h"

#include <sys/param.h>

int16_t band_at(const struct band *band, uint64_t x, uint32_t y)
{
    uint64_t inside = x & (band->block_width - 1);
    return band->shades
        ->values[(x - inside) * band->rows + band->order[y * band->block_width + inside]];
}

static void gather_row(const struct band *band, uint64_t block, uint32_t y, int16_t *to)
{
    const int16_t *from = band->shades->values + block * band->block_width * band->rows;
    const uint16_t *order = band->order + y * band->block_width;
    for (uint32_t x = 0; x < band->block_width; x++)
        to[x] = from[order[x]];
}

bool band_init(struct band *band, const struct shades *shades, struct tg_pattern pattern)
{
    struct tg_extent tile = tg_pattern_tile(pattern);
    band->shades = shades;
    band->rows = tile.rows;
    band->tile_width = MAX(1, (uint32_t)tile.width_B / shades->unit_B);
    band->block_width = BLOCK_B / shades->unit_B / tile.rows;
    band->tiles = shades->count / band->tile_width / band->rows;
    band->blocks = howmany(shades->count, band->block_width * band->rows);
    band->top = band->bottom = shades->values;
    band->memory = (struct buffer){};

    struct tg_grid grid = { .pattern = pattern };
    for (uint32_t y = 0; y < band->rows; y++)
        for (uint32_t x = 0; x < band->block_width; x++)
            band->order[y * band->block_width + x] =
                (uint16_t)(tg_grid_offset_B(&grid, x * shades->unit_B, y, 0) / shades->unit_B);
    if (band->rows == 1)
        return true;

    uint64_t length = PROBE + band->blocks * band->block_width + PROBE;
    if (!buffer_alloc(&band->memory, 2 * length * sizeof(int16_t)))
        return false;
    int16_t *top = (int16_t *)band->memory.data + PROBE, *bottom = top + length;
    for (uint64_t block = 0; block < band->blocks; block++) {
        gather_row(band, block, 0, top + block * band->block_width);
        gather_row(band, block, band->rows - 1, bottom + block * band->block_width);
    }
    band->top = top;
    band->bottom = bottom;
    return true;
}

/* The picture's first row has nothing above it, and is predicted from the left alone. */
static double seam_bits(const struct band *band, uint64_t start, uint64_t pitch)
{
    uint64_t end = start + band->block_width, first = MIN(end, MAX(start, roundup(pitch, PROBE)));
    uint32_t step = band->shades->step;
    double bits = 0;
    for (uint64_t x = start; x < first; x += PROBE)
        bits += PROBE * roughness_bits(band->top + x, step);
    if (first < end)
        bits +=
            row_bits(band->shades, band->top + first, band->bottom + first - pitch, end - first);
    return bits;
}

double band_block_bits(const struct band *band, uint64_t block, uint64_t pitch_tl)
{
    uint64_t start = block * band->block_width;
    uint32_t step = band->shades->step;
    double bits = seam_bits(band, start, pitch_tl * band->tile_width);
    int16_t rows[2][MAX_STEP + BLOCK_B / 2];
    for (uint32_t y = 0; y < band->rows && band->rows > 1; y++) {
        int16_t *row = rows[y % 2] + MAX_STEP;
        gather_row(band, block, y, row);
        for (uint32_t back = 1; back <= step; back++)
            *(row - back) = (int16_t)(block ? band_at(band, start - back, y) : 0);
        if (y)
            bits += row_bits(band->shades, row, rows[(y - 1) % 2] + MAX_STEP, band->block_width);
    }
    return bits;
}
