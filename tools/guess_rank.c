/* Gives every address pattern its best pitches, and ranks them all on the same parts of the dump.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "guess.h"
#include "guess_band.h"

enum {
    SAMPLE_SHADES = 2 << 20, /* in blocks that are not flat */
};

struct trial {
    enum tg_format format;
    struct bytes dump;
    struct shades shades;
    uint64_t busy_blocks, thinning;
    struct band band;
    struct ranking *ranking;
};

static uint64_t block_shades(const struct shades *shades)
{
    return BLOCK_B / shades->unit_B;
}

static bool is_flat(const struct shades *shades, uint64_t block)
{
    uint64_t start = MAX(block * block_shades(shades), shades->step);
    uint64_t end = MIN((block + 1) * block_shades(shades), shades->count);
    const int16_t *values = shades->values + start;
    return end <= start ||
           memcmp(values, values - shades->step, (end - start) * sizeof *values) == 0;
}

static void choose_sample(struct trial *trial)
{
    const struct shades *shades = &trial->shades;
    for (uint64_t block = 0; block * block_shades(shades) < shades->count; block++)
        trial->busy_blocks += !is_flat(shades, block);
    trial->thinning = MAX(1, howmany(trial->busy_blocks * block_shades(shades), SAMPLE_SHADES));
}

/* Flat blocks cost next to nothing in any layout. */
static double picture_bits(const struct trial *trial, const struct band *band, uint64_t pitch_tl)
{
    double bits = 0;
    for (uint64_t block = 0, busy = 0; block < band->blocks; block++)
        if (!is_flat(band->shades, block) && scatter(busy++, trial->thinning) == 0)
            bits += band_block_bits(band, block, pitch_tl);
    return bits * (double)trial->thinning;
}

/* The library says how a row's bytes count towards the pitch, which for W is twice. */
static void add_guess(struct trial *trial, struct guess guess, uint64_t row_B, double bits)
{
    struct tg_surface narrowest;
    struct tg_surface_desc desc = {
        .format = trial->format, .tiling = guess.tiling, .gen = TG_GEN_NONE, .width_px = 1
    };
    if (tg_surface_init(&narrowest, &desc) != TG_OK)
        return;
    guess.grid.band_pitch_B = row_B * tg_pattern_tile(guess.grid.pattern).rows;
    guess.row_pitch_B =
        guess.grid.band_pitch_B * narrowest.row_pitch_B / narrowest.level[0].grid.band_pitch_B;
    guess.bits = bits;
    trial->ranking->guesses[trial->ranking->count++] = guess;
}

/* Whether bytes half as far apart are more like those a row apart, or those of unrelated columns.
 */
static bool is_two_rows(struct bytes dump, uint64_t row_B, uint32_t unit_B)
{
    enum {
        SAMPLES = 1 << 15
    };
    uint64_t half_B = row_B / 2, unrelated_B = half_B + roundup(row_B / 10, unit_B);
    double bits = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        const uint8_t *at = dump.data + scatter(i, dump.size_B - row_B);
        bits += 3 * difference_bits(*at, at[half_B]) - 2 * difference_bits(*at, at[row_B]) -
                difference_bits(*at, at[unrelated_B]);
    }
    return bits < 0;
}

/*
 * A linear pitch need not hold whole pixels. Then the search finds the first row that starts on a
 * pixel again, an odd number of pixels away, and the pitch is a half, a quarter... of that.
 */
static uint64_t true_row_B(const struct trial *trial, uint64_t found_B)
{
    uint64_t row_B = found_B;
    uint32_t unit_B = trial->shades.unit_B;
    while (found_B / unit_B % 2 && row_B % 2 == 0 && is_two_rows(trial->dump, row_B, unit_B))
        row_B /= 2;
    return row_B;
}

static bool try_pattern(struct trial *trial, struct guess guess)
{
    struct band *band = &trial->band;
    struct pitch pitches[MAX_PITCHES];
    size_t count = 0;
    bool ok = band_init(band, &trial->shades, guess.grid.pattern) &&
              band_find_pitches(band, trial->dump.size_B, pitches, &count);
    double bits = ok && count ? picture_bits(trial, band, pitches[0].tiles) : 0;
    for (size_t i = 0; ok && i < count; i++) {
        uint64_t row_B = pitches[i].tiles * band->tile_width * trial->shades.unit_B;
        add_guess(trial, guess, band->rows > 1 || i ? row_B : true_row_B(trial, row_B),
                  bits + pitches[i].bits);
    }
    buffer_free(&band->memory);
    return ok;
}

static bool try_patterns(struct trial *trial)
{
    uint32_t element_B = tg_format_info(trial->format)->element_B;
    for (enum tg_tiling tiling = TG_TILING_LINEAR; tiling < TG_TILING_COUNT; tiling++) {
        for (enum tg_swizzle swizzle = 0; swizzle < TG_SWIZZLE_COUNT; swizzle++) {
            struct guess guess = { tiling, swizzle };
            if (tg_pattern_init(&guess.grid.pattern, tiling, swizzle, element_B, false) == TG_OK &&
                !try_pattern(trial, guess))
                return false;
        }
    }
    return true;
}

/* Among equals, the enums' order puts the commoner first. */
static int by_bits(const void *a, const void *b)
{
    const struct guess *first = a, *second = b;
    if (first->bits != second->bits)
        return first->bits < second->bits ? -1 : 1;
    if (first->swizzle != second->swizzle)
        return (int)first->swizzle - (int)second->swizzle;
    return (int)first->tiling - (int)second->tiling;
}

/* A surface one tile wide can be the same in two tilings. Each bit of x and y acts alone. */
static bool same_addresses(const struct guess *a, const struct guess *b)
{
    bool same = grid_row_B(&a->grid) == grid_row_B(&b->grid);
    for (uint64_t bit = 1; same && bit < BLOCK_B; bit *= 2) {
        uint64_t x_B = bit % grid_row_B(&a->grid);
        same = tg_grid_offset_B(&a->grid, x_B, 0, 0) == tg_grid_offset_B(&b->grid, x_B, 0, 0) &&
               tg_grid_offset_B(&a->grid, 0, bit, 0) == tg_grid_offset_B(&b->grid, 0, bit, 0);
    }
    return same;
}

static double shuffled_bits(const struct shades *shades)
{
    enum {
        SAMPLES = 1 << 16
    };
    unsigned seed = 1;
    double bits = 0;
    for (uint64_t i = 0; i < SAMPLES; i++)
        bits += difference_bits(shades->values[scatter(i, shades->count)],
                                shades->values[rand_r(&seed) % shades->count]);
    return bits / SAMPLES * (double)shades->count;
}

static void judge(const struct trial *trial, struct ranking *ranking)
{
    struct guess *guesses = ranking->guesses;
    double shuffled = shuffled_bits(&trial->shades);
    for (size_t i = 0; i < ranking->count; i++)
        guesses[i].score = trial->busy_blocks ? MAX(0, 1 - guesses[i].bits / MAX(1, shuffled)) : 0;

    ranking->rival = 1;
    while (ranking->rival < ranking->count && same_addresses(guesses, guesses + ranking->rival))
        ranking->rival++;
    double lead =
        ranking->rival < ranking->count ? guesses[ranking->rival].bits - guesses->bits : 0;
    if (!trial->busy_blocks)
        ranking->verdict = VERDICT_BLANK;
    else if (guesses->score < 0.05)
        ranking->verdict = VERDICT_NOISE;
    else if (lead < 32 + sqrt(guesses->bits) / 2) /* chance differences grow as the root */
        ranking->verdict = VERDICT_TIE;
}

bool guess_layouts(enum tg_format format, double chroma_share, struct bytes dump,
                   struct ranking *ranking)
{
    *ranking = (struct ranking){};
    if (dump.size_B < tg_format_info(format)->element_B)
        return true;
    struct trial trial = { format, dump, .ranking = ranking };
    dump.size_B = (uint64_t)((double)dump.size_B / (1 + chroma_share));
    if (!shades_init(&trial.shades, format, dump))
        return false;
    choose_sample(&trial);
    bool ok = try_patterns(&trial);
    qsort(ranking->guesses, ranking->count, sizeof *ranking->guesses, by_bits);
    if (ok && ranking->count)
        judge(&trial, ranking);
    buffer_free(&trial.shades.memory);
    return ok;
}
