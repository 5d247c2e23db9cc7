/* Every instruction set and kind of store against a reference that moves one byte at a time. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "support/test.h"
#include "tiling/copy.h"

enum {
    ROUNDS = 1200
};

/* A grid and the smallest memory that holds a rectangle in it, against a guard page. */
struct canvas {
    struct tg_grid grid;
    uint8_t *guarded, *data;
    size_t guarded_B, size_B;
};

static uint32_t often_round(uint64_t *seed, uint32_t high, uint32_t multiple)
{
    uint32_t value = test_between(seed, 0, high);
    return test_between(seed, 0, 1) ? value : value / multiple * multiple;
}

static struct tg_pattern random_pattern(uint64_t *seed, bool linear)
{
    struct tg_pattern pattern = {};
    while (!linear && tg_pattern_init(
                          &pattern, test_between(seed, TG_TILING_X, TG_TILING_64),
                          test_between(seed, 0, 1) * test_between(seed, 0, TG_SWIZZLE_9_10_11),
                          1U << test_between(seed, 0, 4), test_between(seed, 0, 3) == 0) != TG_OK) {
    }
    return pattern;
}

/* If there is a twin, the rectangle starts at the same place within a tile as the twin's does. */
static struct canvas random_canvas(uint64_t *seed, struct tg_pattern pattern, uint32_t width_B,
                                   uint32_t rows, const struct tg_grid *twin)
{
    struct tg_extent tile = tg_pattern_tile(pattern);
    struct canvas canvas = { .grid.pattern = pattern };
    struct tg_grid *grid = &canvas.grid;
    if (tg_pattern_is_linear(pattern)) {
        grid->band_pitch_B = test_between(seed, 0, 1) ? width_B + often_round(seed, 70, 80)
                                                      : tg_round_up(width_B, 64);
        canvas.size_B = (rows - 1) * grid->band_pitch_B + width_B;
    } else {
        bool at_corner = test_between(seed, 0, 3) == 0;
        grid->x_B = at_corner ? 0 : often_round(seed, 1100, 16);
        grid->y = at_corner ? 0 : often_round(seed, 70, 4);
        grid->z = test_between(seed, 0, tile.slices - 1);
        if (twin) {
            grid->x_B += twin->x_B % tile.width_B - grid->x_B % tile.width_B;
            grid->y += twin->y % tile.rows - grid->y % tile.rows;
        }
        grid->group_log2 = __builtin_ctz(tile.slices);
        grid->band_pitch_B = tg_div_up(grid->x_B + width_B, tile.width_B) * tg_extent_B(tile);
        canvas.size_B = tg_div_up(grid->y + rows, tile.rows) * grid->band_pitch_B;
    }
    bool at_end = test_between(seed, 0, 1);
    size_t slack_B = test_between(seed, 0, 2) ? 0 : often_round(seed, 63, 16);
    canvas.guarded_B = canvas.size_B + slack_B;
    canvas.guarded = test_guarded_alloc(canvas.guarded_B, at_end);
    canvas.data = canvas.guarded + (at_end ? 0 : slack_B);
    test_scramble(seed, canvas.guarded, canvas.guarded_B);
    return canvas;
}

struct trial {
    struct canvas to, from;
    struct tg_rect_copy copy;
    uint8_t *before, *want; /* of all the guarded destination */
};

static struct trial random_trial(uint64_t *seed, uint32_t element_B)
{
    static const uint32_t widest_B[] = { 20, 200, 700, 4500, 14000 };
    uint32_t limit_B = widest_B[test_between(seed, 0, COUNT(widest_B) - 1)];
    uint32_t width_B = tg_round_up(tg_max(often_round(seed, limit_B, 128), 1), element_B);
    uint32_t rows = tg_max(often_round(seed,
                                       limit_B > 5000   ? 9
                                       : limit_B > 1000 ? 75
                                                        : 200,
                                       32),
                           1);

    struct tg_pattern from = random_pattern(seed, test_between(seed, 0, 4) < 2);
    bool is_alike = test_between(seed, 0, 3) == 0;
    struct tg_pattern to = is_alike ? from : random_pattern(seed, test_between(seed, 0, 1));
    struct trial trial = { .to = random_canvas(seed, to, width_B, rows, nullptr) };
    bool is_in_step = is_alike && test_between(seed, 0, 2);
    trial.from = random_canvas(seed, from, width_B, rows, is_in_step ? &trial.to.grid : nullptr);
    trial.copy = (struct tg_rect_copy){
        .to = tg_grid_plane(&trial.to.grid, trial.to.data, 0),
        .from = tg_grid_plane(&trial.from.grid, trial.from.data, 0),
        .width_B = width_B,
        .rows = rows,
    };
    trial.before = test_duplicate(trial.to.guarded, trial.to.guarded_B);
    trial.want = test_duplicate(trial.to.guarded, trial.to.guarded_B);
    return trial;
}

static uint8_t *wanted_byte(struct trial *trial, uint64_t x_B, uint64_t y)
{
    return trial->want + (trial->to.data - trial->to.guarded) +
           tg_grid_offset_B(&trial->to.grid, x_B, y, 0);
}

static void copy_reference(struct trial *trial)
{
    for (uint64_t y = 0; y < trial->copy.rows; y++)
        for (uint64_t x = 0; x < trial->copy.width_B; x++)
            *wanted_byte(trial, x, y) =
                trial->from.data[tg_grid_offset_B(&trial->from.grid, x, y, 0)];
}

static void expect_and_reset(struct trial *trial, enum tg_isa isa)
{
    trial->copy.walker->drain();
    test_same_bytes(trial->to.guarded, trial->want, trial->to.guarded_B, tg_isa_name(isa));
    memcpy(trial->to.guarded, trial->before, trial->to.guarded_B);
}

static void end_trial(struct trial *trial)
{
    test_guarded_free(trial->to.guarded, trial->to.guarded_B);
    test_guarded_free(trial->from.guarded, trial->from.guarded_B);
    free(trial->before);
    free(trial->want);
}

START_TEST(copies_match_the_reference)
{
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        struct trial trial = random_trial(&seed, 1);
        copy_reference(&trial);
        trial.copy.walker = tg_walker_for(_i);
        for (int variant = 0; variant < 4; variant++) {
            trial.copy.stream = variant & 1;
            trial.copy.from_is_combined = variant & 2;
            tg_rect_copy(&trial.copy);
            expect_and_reset(&trial, _i);
        }
        end_trial(&trial);
    }
}
END_TEST

START_TEST(fills_match_the_reference)
{
    static const uint32_t sizes_B[] = { 1, 2, 3, 4, 6, 8, 12, 16 };
    for (uint64_t round = 0; round < ROUNDS / 4; round++) {
        uint64_t seed = round;
        uint32_t element_B = sizes_B[round % COUNT(sizes_B)];
        uint8_t element[16];
        test_scramble(&seed, element, sizeof element);
        struct trial trial = random_trial(&seed, element_B);
        for (uint64_t y = 0; y < trial.copy.rows; y++)
            for (uint64_t x = 0; x < trial.copy.width_B; x++)
                *wanted_byte(&trial, x, y) = element[x % element_B];
        trial.copy.walker = tg_walker_for(_i);
        for (int stream = 0; stream < 2; stream++) {
            trial.copy.stream = stream;
            tg_rect_fill(&trial.copy, element, element_B);
            expect_and_reset(&trial, _i);
        }
        end_trial(&trial);
    }
}
END_TEST

/* Stands for write-combined memory: it faults on any load, and fetch() alone gets its bytes. */
static struct {
    const uint8_t *forbidden, *contents;
    uint8_t *fetches;
} combined;

static void counting_fetch(uint8_t *to, const uint8_t *from, uint64_t lines)
{
    size_t at_B = from - combined.forbidden;
    ck_assert_uint_eq(at_B % TG_LINE_B, 0);
    for (size_t i = 0; i < 64; i++, at_B += TG_LINE_B) {
        if (lines >> i & 1) {
            combined.fetches[at_B / TG_LINE_B]++;
            memcpy(to + i * TG_LINE_B, combined.contents + at_B, TG_LINE_B);
        }
    }
}

START_TEST(write_combined_lines_are_fetched_once)
{
    int tried = 0;
    for (uint64_t round = 0; round < ROUNDS / 2; round++) {
        uint64_t seed = round;
        struct trial trial = random_trial(&seed, 1);
        const struct canvas *from = &trial.from;
        uint64_t ragged = (uintptr_t)from->data | from->grid.band_pitch_B | from->size_B;
        if (tg_pattern_is_linear(from->grid.pattern))
            ragged |= trial.copy.width_B; /* partial lines take ordinary loads */
        if (ragged % TG_LINE_B == 0) {
            uint8_t *forbidden = test_guarded_alloc(from->size_B, false);
            ck_assert_int_eq(mprotect(forbidden, from->size_B, PROT_NONE), 0);
            size_t lines = from->size_B / TG_LINE_B;
            uint8_t *needed = calloc(2, lines);
            combined.forbidden = trial.copy.from.base = forbidden;
            combined.contents = from->data;
            combined.fetches = needed + lines;
            for (uint64_t y = 0; y < trial.copy.rows; y++)
                for (uint64_t x = 0; x < trial.copy.width_B; x++)
                    needed[tg_grid_offset_B(&from->grid, x, y, 0) / TG_LINE_B] = 1;

            struct tg_walker walker = *tg_walker_best();
            walker.fetch = counting_fetch;
            trial.copy.walker = &walker;
            copy_reference(&trial);
            trial.copy.from_is_combined = true;
            tg_rect_copy(&trial.copy);
            expect_and_reset(&trial, TG_ISA_BEST);
            test_same_bytes(combined.fetches, needed, lines, "fetches of each line");
            free(needed);
            test_guarded_free(forbidden, from->size_B);
            tried++;
        }
        end_trial(&trial);
    }
    ck_assert_int_gt(tried, ROUNDS / 6);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("copy");
    TCase *tcase = test_case(suite, "copy");
    for (int isa = TG_ISA_PORTABLE; isa < TG_ISA_COUNT; isa++) {
        if (tg_walker_for(isa)) {
            tcase_add_loop_test(tcase, copies_match_the_reference, isa, isa + 1);
            tcase_add_loop_test(tcase, fills_match_the_reference, isa, isa + 1);
        } else if (isa != TG_ISA_NEON && tg_walker_for(TG_ISA_SSE2)) {
            test_skip(tg_isa_name(isa), "this processor lacks it");
        }
    }
    tcase_add_test(tcase, write_combined_lines_are_fetched_once);
    return suite;
}
