/*
 * An image over a buffer or a frame may have a layout that Gen9 cannot describe. For the length of
 * a launch, a copy in the device's own layout stands in for it.
 */
#pragma once

#include "runtime/memory.h"

struct rt_gen_stand_in {
    struct tg_surface surface;
    struct tg_memory memory;
};

bool rt_gen_needs_stand_in(cl_mem image);

/* Whatever this gives, pass the memory to tg_i915_release in the end. */
enum tg_status rt_gen_stand_in_init(struct rt_gen_stand_in *stand_in, cl_mem image);

/* Copies the pixels back. */
enum tg_status rt_gen_stand_in_return(const struct rt_gen_stand_in *stand_in, cl_mem image);
