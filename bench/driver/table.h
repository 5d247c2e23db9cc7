/* Races the contestants through trials, and prints a row for each. */
#pragma once

#include "contestant.h"

enum {
    TABLE_MAX_CONTESTANTS = 12,
    TABLE_MAX_ROUNDS = 99,
};

struct table {
    struct contestant contestants[TABLE_MAX_CONTESTANTS];
    size_t ours, count; /* the first few are Tegula, each with a tiling; the rest are peers */
    int rounds;
    bool is_disputed; /* a result of ours agreed with that of no peer */

    /* Of the section under way. */
    const char *title;
    size_t rows, compared;
    struct {
        double log_ms, log_ratio, least_ratio;
    } sums[TABLE_MAX_CONTESTANTS];
};

/* How a section's trials run. */
struct table_method {
    trial_step *begin, *sample;
    void (*reset)(struct contestant *contestant); /* before each step, or NULL */
};

void table_add_row(struct table *table, const struct table_method *method,
                   const struct trial *trial);

/* Prints the geomeans of the rows since the last call, if there were any. */
void table_end_section(struct table *table);
