#include "table.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct row {
    double seconds[TABLE_MAX_CONTESTANTS]; /* INFINITY for one that cannot run the trial */
    bool is_wrong[TABLE_MAX_CONTESTANTS];
};

static double take_step(struct contestant *contestant, const struct table_method *method,
                        trial_step *step, const struct trial *trial)
{
    if (method->reset)
        method->reset(contestant);
    return contestant_ask(contestant, step, trial);
}

/* A peer is right if it agrees with our first result, which needs one such peer, if any ran. */
static void judge(struct table *table, const struct trial *trial, struct row *row)
{
    bool is_challenged = false, is_confirmed = false;
    for (size_t i = 1; i < table->count; i++) {
        if (isinf(row->seconds[i]))
            continue;
        row->is_wrong[i] =
            !bench_case_agrees(trial->c, trial->size, table->contestants[0].result->bytes,
                               table->contestants[i].result->bytes);
        is_challenged |= i >= table->ours;
        is_confirmed |= i >= table->ours && !row->is_wrong[i];
    }
    row->is_wrong[0] = is_challenged && !is_confirmed;
    for (size_t i = 0; i < table->ours; i++)
        table->is_disputed |= row->is_wrong[i] || isinf(row->seconds[i]);
}

static double fastest_peer(const struct table *table, const struct row *row)
{
    double best = INFINITY;
    for (size_t i = table->ours; i < table->count; i++)
        if (!row->is_wrong[i])
            best = fmin(best, row->seconds[i]);
    return best;
}

/* The peers' slow samples would otherwise be nearly all of a run. */
static bool has_shown_enough(const struct table *table, const struct row *row, size_t i,
                             size_t samples)
{
    double spent = row->seconds[i] * (double)samples;
    bool is_far_behind = row->seconds[i] > 2 * fastest_peer(table, row);
    return i >= table->ours && (row->is_wrong[i] || spent > (is_far_behind ? 0.02 : 1));
}

static void race(struct table *table, const struct table_method *method, const struct trial *trial,
                 struct row *row)
{
    double samples[TABLE_MAX_CONTESTANTS][TABLE_MAX_ROUNDS];
    size_t counts[TABLE_MAX_CONTESTANTS] = {};
    for (int round = 0; round < table->rounds; round++) {
        for (size_t turn = 0; turn < table->count; turn++) {
            size_t i = round % 2 ? table->count - 1 - turn : turn;
            if (isinf(row->seconds[i]) || has_shown_enough(table, row, i, counts[i]))
                continue;
            double sample = take_step(&table->contestants[i], method, method->sample, trial);
            samples[i][counts[i]++] = sample;
            row->seconds[i] = isinf(sample) ? sample : bench_median(samples[i], counts[i]);
        }
    }
}

static void print_heading(const struct table *table)
{
    printf("\n%-27s", table->title);
    for (size_t i = 0; i < table->count; i++)
        if (i < table->ours)
            printf(" %7s ms", table->contestants[i].tiling);
        else
            printf("  peer %zu ms", i - table->ours + 1);
    for (size_t i = 0; i < table->ours && table->ours < table->count; i++)
        printf(" %7s x", table->contestants[i].tiling);
    printf("\n");
}

static void print_row(struct table *table, const struct trial *trial, const struct row *row)
{
    printf("%-14s %7ux%-4u", trial->name, trial->size.width, trial->size.height);
    for (size_t i = 0; i < table->count; i++) {
        if (row->is_wrong[i] || isinf(row->seconds[i]))
            printf(" %10s", row->is_wrong[i] ? "differs" : "-");
        else
            printf(" %10.4g", 1e3 * row->seconds[i]);
        table->sums[i].log_ms += log(1e3 * row->seconds[i]);
    }
    double best = fastest_peer(table, row);
    for (size_t i = 0; i < table->ours && !isinf(best); i++) {
        double ratio = best / row->seconds[i];
        printf(" %9.2f", ratio);
        table->sums[i].log_ratio += log(ratio);
        if (!table->compared || ratio < table->sums[i].least_ratio)
            table->sums[i].least_ratio = ratio;
    }
    table->compared += !isinf(best);
    table->rows++;
    printf("\n");
    fflush(stdout);
}

void table_add_row(struct table *table, const struct table_method *method,
                   const struct trial *trial)
{
    if (!table->rows)
        print_heading(table);
    struct row row = {};
    for (size_t i = 0; i < table->count; i++)
        row.seconds[i] = take_step(&table->contestants[i], method, method->begin, trial);
    judge(table, trial, &row);
    race(table, method, trial, &row);
    print_row(table, trial, &row);
}

void table_end_section(struct table *table)
{
    for (size_t i = 0; i < table->ours && table->rows; i++) {
        printf("geomean, %s: %.4g ms", table->contestants[i].tiling,
               exp(table->sums[i].log_ms / (double)table->rows));
        if (table->compared)
            printf("; %.2f times the fastest peer in %zu rows, and at least %.2f",
                   exp(table->sums[i].log_ratio / (double)table->compared), table->compared,
                   table->sums[i].least_ratio);
        printf("\n");
    }
    table->rows = table->compared = 0;
    memset(table->sums, 0, sizeof table->sums);
}
