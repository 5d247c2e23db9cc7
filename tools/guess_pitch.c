/* Finds a band's pitch: every pitch gets a glance, and ever fewer get an ever closer look. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "guess_band.h"

enum {
    MAX_WIDTH_PX = 16384 + 1024,
    MIN_ROWS = 8,
    MAX_PROBES = 1 << 12,
    ROUND_PROBES = 1 << 18, /* for all the pitches of a round */
    MIN_PROBES = 64,
    FINALISTS = 16,
};

/* Places on one side of the seam that have detail, which the other side should continue. */
struct side {
    uint64_t x[MAX_PROBES];
    uint64_t count, found;
};

struct search {
    const struct band *band;
    uint64_t width, dump_B;
    struct side top, bottom;
    double side_px; /* of a square picture with as many pixels */
    double usual_edge_bits;
};

/* Flat places fit every pitch and garbage fits none. The rest are sampled, in random order. */
static void find_probes(const struct search *search, const int16_t *row, struct side *side)
{
    const struct shades *shades = search->band->shades;
    unsigned seed = 1;
    for (uint64_t x = 0; x + PROBE <= search->width; x += PROBE) {
        double bits = roughness_bits(row + x, shades->step);
        if (bits == 0 || bits > shades->noise_bits - 0.6)
            continue;
        uint64_t slot = rand_r(&seed) % ++side->found;
        if (side->count < MAX_PROBES)
            side->x[side->count++] = side->x[slot];
        if (slot < MAX_PROBES)
            side->x[slot] = x;
    }
}

/* Per shade, across the seam. The band is a ring, so that every pitch meets every probe. */
static double seam_bits(const struct search *search, uint64_t pitch, uint64_t probes)
{
    const struct band *band = search->band;
    uint64_t tops = MIN(probes / 2, search->top.count);
    uint64_t bottoms = MIN(probes / 2, search->bottom.count);
    double bits = 0;
    for (uint64_t i = 0; i < tops; i++) {
        uint64_t x = search->top.x[i], above = x - pitch + (x < pitch ? search->width : 0);
        bits += prediction_bits(band->top + x, band->bottom + above, band->shades->step);
    }
    for (uint64_t i = 0; i < bottoms; i++) {
        uint64_t x = search->bottom.x[i], below = x + pitch;
        below -= below >= search->width ? search->width : 0;
        bits += prediction_bits(band->bottom + x, band->top + below, band->shades->step);
    }
    return bits / (double)(tops + bottoms + 4); /* a few probes are weak evidence */
}

/* Per shade, from the end of a row to the start of the next, where a picture breaks off. */
static double edge_bits(const struct search *search, uint64_t pitch, uint64_t samples)
{
    const struct band *band = search->band;
    uint64_t rows = howmany(search->width, pitch) * band->rows, step = band->shades->step;
    samples = MIN(samples, rows);
    double bits = 0;
    for (uint64_t i = 0; i < samples; i++) {
        uint64_t row = samples == rows ? i : scatter(i, rows), x = row / band->rows * pitch;
        uint32_t y = row % band->rows;
        uint64_t before = x - step + (x < step ? search->width : 0);
        bits += difference_bits(band_at(band, x, y), band_at(band, before, y));
    }
    return bits / (double)samples;
}

/* Where the pixels cannot tell: dumps tend to hold whole rows, and to be shaped like screens. */
static double prior_bits(const struct search *search, uint64_t pitch)
{
    const struct band *band = search->band;
    double rows = (double)search->width / (double)pitch * band->rows;
    double aspect = (double)pitch / band->shades->step / rows;
    bool is_whole = search->dump_B % (pitch * band->rows * band->shades->unit_B) == 0;
    return (is_whole ? 0 : 0.02) + 0.05 * fabs(log2(aspect / 1.5));
}

/* Every multiple of the pitch has an edge as sharp, but over fewer rows, which count for less. */
static double pitch_bits(const struct search *search, uint64_t pitch_tl, uint64_t probes)
{
    const struct band *band = search->band;
    uint64_t pitch = pitch_tl * band->tile_width;
    assert(pitch && band->rows);
    double rows = (double)search->width / (double)pitch * band->rows;
    double weight = 1.5 * rows / (rows + search->side_px / 2 + 2 * band->rows);
    double edge =
        edge_bits(search, pitch, MIN(probes / 2, MAX_PROBES / 2)) - search->usual_edge_bits;
    return seam_bits(search, pitch, probes) - weight * edge + prior_bits(search, pitch);
}

static int by_bits(const void *a, const void *b)
{
    const struct pitch *first = a, *second = b;
    if (first->bits != second->bits)
        return first->bits < second->bits ? -1 : 1;
    return first->tiles < second->tiles ? -1 : 1;
}

static size_t narrow(const struct search *search, struct pitch *pitches, size_t count)
{
    for (;; count = MAX(FINALISTS, count / 16)) {
        uint64_t probes = MAX(MIN_PROBES, ROUND_PROBES / count);
        if (count > FINALISTS)
            probes = MIN(probes, MAX_PROBES / 4);
        for (size_t i = 0; i < count; i++)
            pitches[i].bits = pitch_bits(search, pitches[i].tiles, MIN(probes, 2 * MAX_PROBES));
        qsort(pitches, count, sizeof *pitches, by_bits);
        if (count <= FINALISTS)
            return MIN(count, MAX_PITCHES);
    }
}

bool band_find_pitches(const struct band *band, uint64_t dump_B, struct pitch best[MAX_PITCHES],
                       size_t *count)
{
    uint32_t step = band->shades->step;
    double side_px = sqrt((double)band->shades->count / step);
    /* Narrow linear rows can mimic the inside of a tile, so only a small dump may have them. */
    uint64_t least_tl = band->rows > 1 ? 1 : (uint64_t)MAX(16, MIN(side_px / 2, 48)) * step;
    uint64_t most_tl =
        MIN(MAX_WIDTH_PX * step / band->tile_width, band->tiles / howmany(MIN_ROWS, band->rows));
    *count = most_tl < least_tl ? 0 : most_tl - least_tl + 1;
    if (!*count)
        return true;

    struct buffer memory;
    if (!buffer_alloc(&memory, sizeof(struct search) + *count * sizeof *best))
        return false;
    struct search *search = (struct search *)memory.data;
    struct pitch *pitches = (struct pitch *)(search + 1);
    search->band = band;
    search->width = band->tiles * band->tile_width;
    search->dump_B = dump_B;
    search->side_px = side_px;
    find_probes(search, band->top, &search->top);
    find_probes(search, band->bottom, &search->bottom);
    search->usual_edge_bits = edge_bits(search, band->tile_width, 2 * MAX_PROBES);
    for (size_t i = 0; i < *count; i++)
        pitches[i].tiles = least_tl + i;

    *count = narrow(search, pitches, *count);
    double shades = PROBE * MAX(16, (double)(search->top.found + search->bottom.found) / 2);
    for (size_t i = 0; i < *count; i++)
        best[i] = (struct pitch){ pitches[i].tiles, (pitches[i].bits - pitches[0].bits) * shades };
    buffer_free(&memory);
    return true;
}
