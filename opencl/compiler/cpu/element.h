/* OpenCL C: where an image's elements lie. An element is up to four words, whatever its format. */
#pragma once

#include "../builtins/builtins.h"
#include "../builtins/texel.h"
#include "../descriptor.h"

typedef const global struct tg_image_form *form_pointer;
typedef const global struct tg_image_descriptor *descriptor_pointer;

/* An application's array may start at any address. */
typedef uint4 loose_uint4 __attribute__((aligned(1)));

#define LIKELY(condition) __builtin_expect(!!(condition), true)

enum {
    PIECE_B = 16, /* every tiling keeps so many bytes of a row together */
};

__attribute__((const)) const global ulong *__tg_args(void);

static inline descriptor_pointer descriptor_of(form_pointer form)
{
    return (descriptor_pointer)__tg_args()[form->arg];
}

#define DEPOSIT(type)                                                                  \
    static inline OVERLOAD type deposit(const global struct tg_axis *axis, type value) \
    {                                                                                  \
        type bits = 0;                                                                 \
        _Pragma("unroll") for (int i = 0; i < TG_AXIS_RUNS; i++) bits |=               \
            value << axis->shift[i] & (type)axis->mask[i];                             \
        return bits;                                                                   \
    }
DEPOSIT(uint)
DEPOSIT(ulong)

/* Outside the image, a read gives zeros, which is the border colour, and a write is lost. */
uint4 tg_read_element(form_pointer form, uint4 at);
uint8 tg_read_elements(form_pointer form, uint4 at, uint next_x);
void tg_write_element(form_pointer form, uint4 at, uint4 words);
