/* Kernels as Intel's ocloc compiles them, launched as their .ze_info section says. */
#pragma once

#include "blit/i915/rig.h"

/* An item of one of .ze_info's lists. It is named by its first value. */
struct zebin_item {
    char name[32];
    uint32_t offset_B, size_B;
    uint32_t argument, binding;
};

struct zebin_kernel {
    struct tg_i915_kernel *kernel;
    uint32_t simd_width, local_memory_B, scratch_B, barriers;
    uint32_t is_stateless; /* its buffers need no bindings */
    struct zebin_item items[32];
    size_t item_count;
};

/* From a program that the build has compiled, onto the open GPU. */
void zebin_load(struct zebin_kernel *kernel, const char *program, const char *name);

/* A buffer, an image or a value. A sampler's is all zero. */
struct zebin_argument {
    struct tg_i915_binding binding;
    const void *value;
};

/* The launch gives the groups and the samplers, and gets the rest from the arguments. */
enum tg_status zebin_launch(const struct zebin_kernel *kernel, struct tg_i915_launch launch,
                            const struct zebin_argument *arguments, struct tg_i915_work **work);
