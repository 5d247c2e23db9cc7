/* What the host hands a kernel on Gen. This file is both C and OpenCL C. */
#pragma once

#include "../abi.h"

/* The payload starts with this. Dimensions that a launch does not use have one group of one item.
 */
struct tg_gen_launch {
    uint64_t global_offset[3];
    uint64_t constants; /* the address of the kernel's constant data */
    uint32_t group_size[3], group_count[3];
    uint32_t dimensions, unused;
};

/* An image's place in the payload holds this. Sizes that its type lacks are 1. */
struct tg_gen_image {
    uint32_t width_px, height_px, slices; /* layers are slices, those of a 1D array too */
    uint32_t channel_order, channel_type; /* OpenCL's numbers */
};

enum {
    /* A local pointer is this plus an offset, so that none is null. The hardware ignores the bit.
     */
    TG_GEN_LOCAL_BASE = 0x10000000,
    TG_GEN_PRINTF_WORDS = 1 << 17,
};

/*
 * The host zeroes `used` and `dropped`. Each call of printf appends the address of its format, the
 * number of its values, and each struct tg_printf_value without the bits of lanes that it lacks.
 * The first call that does not fit writes a 0, if there is room, and no later call writes anything.
 */
struct tg_gen_printf {
    uint32_t used, dropped; /* words, which may exceed the room; whether a call did not fit */
    uint64_t words[TG_GEN_PRINTF_WORDS];
};
