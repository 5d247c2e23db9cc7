/* What to draw of a surface, in its own bytes and rows: a bounded choice among its images. */
#pragma once

#include <tegula/tegula.h>

enum {
    MOST_SHOWN = 6, /* of a run of slices, such as a cube's; a longer run shows its two ends */
    SHOWN_FIRST = 2,
    MOST_ABREAST = 16, /* a longer row of slices is one patch */
};

/* One image, or several that share deep tiles or lie side by side. */
struct patch {
    uint32_t level, first_slice, last_slice;
    uint64_t x_B, y, width_B, rows;
};

/* Rows that are left out. */
struct cut {
    uint64_t y, rows;
};

struct plan {
    uint64_t width_B, rows; /* of the whole memory */
    struct patch patches[TG_MAX_LEVELS * MOST_SHOWN * MOST_ABREAST];
    struct cut cuts[TG_MAX_LEVELS]; /* from the top down */
    uint32_t patch_count, cut_count;
};

void plan_init(struct plan *plan, const struct tg_surface *surface);
