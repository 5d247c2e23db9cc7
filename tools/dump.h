/* Where a frame's planes lie in a file, as the options describe it. */
#pragma once

#include "options.h"

struct dump {
    struct tg_frame frame;
    /* Tiles start on pages, but a file may put any number of bytes before the first page. */
    uint64_t header_B;
    uint64_t size_B, min_size_B; /* to the next frame, and to the last pixel; header included */
};

/* tg_surface_init, with a refusal put in terms of the options that were given. */
bool lay_out(struct tg_surface *surface, const struct tg_surface_desc *desc,
             const struct request *request);

/* desc is the request's, with any size that came from a picture. */
bool lay_out_dump(struct dump *dump, const struct tg_surface_desc *desc,
                  const struct request *request);

/* Such as "1920x1080 NV12". */
struct tg_label frame_label(const struct tg_frame *frame);

/* The bytes that lie side by side in a row, padding included. W's row pitch is twice this. */
static inline uint64_t grid_row_B(const struct tg_grid *grid)
{
    return grid->band_pitch_B / tg_pattern_tile(grid->pattern).rows;
}
