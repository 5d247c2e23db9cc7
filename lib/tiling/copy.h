/* Copies of a rectangle between planes of any tiling, on the calling thread. */
#pragma once

#include "tiling/walker.h"

struct tg_rect_copy {
    const struct tg_walker *walker;
    struct tg_plane to, from;
    uint64_t width_B, rows;
    const struct tg_recode *recode; /* or NULL; with one, width_B is the source's */
    bool from_is_combined;
    bool stream;    /* store past the caches; the caller ends with walker->drain() */
    bool cold;      /* not in the caches, however small */
    bool continues; /* the next copy starts at this one's right edge */
};

static inline struct tg_plane tg_linear_plane(uint8_t *first, int64_t pitch_B)
{
    return (struct tg_plane){ .base = first, .band_pitch_B = pitch_B };
}

static inline uint8_t *tg_linear_corner(const struct tg_plane *plane)
{
    return plane->base + (int64_t)plane->y * plane->band_pitch_B + plane->x_B;
}

/* The same copy, cut down to a rectangle within it. */
static inline struct tg_rect_copy tg_rect_part(const struct tg_rect_copy *copy, uint64_t x_B,
                                               uint64_t y, uint64_t width_B, uint64_t rows)
{
    struct tg_rect_copy part = *copy;
    part.to.x_B += x_B;
    part.to.y += y;
    part.from.x_B += x_B;
    part.from.y += y;
    part.width_B = width_B;
    part.rows = rows;
    return part;
}

void tg_rect_copy(const struct tg_rect_copy *copy);

/* Two cases of tg_rect_copy. */
void tg_rect_fetch(const struct tg_rect_copy *given);
void tg_rect_recode(const struct tg_rect_copy *copy);

/* As tg_rect_copy, with copies of one element in place of a source. */
void tg_rect_fill(const struct tg_rect_copy *copy, const uint8_t *element, uint32_t element_B);
