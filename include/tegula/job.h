/*
 * Transfers in two steps, for a driver that must refuse a command when it is given and run it
 * later: check each side, put them in a job, and run that. Either side may be part of an image or
 * untyped bytes, in any memory that the engine takes. Any thread may call.
 */
#pragma once

#include <tegula/engine.h>

TG_BEGIN_DECLS

/* Untyped bytes, seen as rows and slices, and a corner among them. */
struct tg_rows {
    struct tg_memory memory; /* may end at the box's last byte */
    uint64_t x_B, y, z;
    uint64_t row_pitch_B, slice_pitch_B; /* default: as wide and as high as the box */
};

/* The side's memory is cut down to the box, and its grid has both pitches. */
TG_API enum tg_status tg_side_in_rows(const struct tg_rows *rows, struct tg_extent extent,
                                      struct tg_side *side);

/* Also gives the box's extent in bytes. The side does not refer to the surface. */
TG_API enum tg_status tg_side_in_image(const struct tg_image *image, const struct tg_box *box,
                                       struct tg_side *side, struct tg_extent *extent);

/* Sees the slices of a box in a linear 1D array as rows, for a job whose other side is 2D. */
TG_API struct tg_side tg_side_slices_as_rows(const struct tg_side *side);

/* The address and pitches of a side in linear host memory. Any other side gives no data. */
TG_API struct tg_linear tg_side_view(const struct tg_side *side, struct tg_extent extent);

/* Whether a job between two results of tg_side_in_rows would write a byte that it reads. */
TG_API bool tg_job_rows_overlap(const struct tg_job *job);

/*
 * A job that repeats a pattern over all of a memory. The pattern's size is a power of two that
 * divides the memory's; a pattern of more than 16 bytes must outlive the job.
 */
TG_API enum tg_status tg_job_init_pattern(struct tg_job *job, struct tg_memory memory,
                                          const void *pattern, uint32_t pattern_B);

/* options may be NULL. A copy of bytes onto themselves moves nothing. */
TG_API enum tg_status tg_job_run(struct tg_engine *engine, const struct tg_job *job,
                                 const struct tg_options *options);

TG_END_DECLS
