/* OpenCL C: where an image's elements lie. An element is up to four words, whatever its format. */
#pragma once

#include "../builtins/texel.h"
#include "../descriptor.h"

typedef const global struct tg_image_form *form_pointer;
typedef const global struct tg_image_descriptor *descriptor_pointer;

/* An application's array may start at any address. */
typedef uint4 loose_uint4 __attribute__((aligned(1)));

enum {
    PIECE_B = 16, /* every tiling keeps so many bytes of a row together */
};

__attribute__((const)) const global ulong *__tg_args(void);

static inline descriptor_pointer descriptor_of(form_pointer form)
{
    return (descriptor_pointer)__tg_args()[form->arg];
}

static inline uint deposit(const global struct tg_axis *axis, uint value)
{
    uint bits = 0;
#pragma unroll
    for (int i = 0; i < TG_AXIS_RUNS; i++)
        bits |= value << axis->shift[i] & axis->mask[i];
    return bits;
}

/* A byte's offset from the start of its row. See tg_grid_offset_B. */
#define COLUMN_B(form, x_B)                                                          \
    (((x_B) >> (form)->x.tile_log2 << ((form)->x.tile_log2 + (form)->y.tile_log2)) + \
     deposit(&(form)->x, x_B))

/* Outside the image, a read gives zeros, which is the border colour, and a write is lost. */
uint4 tg_read_element(form_pointer form, uint4 at);
void tg_write_element(form_pointer form, uint4 at, uint4 words);
