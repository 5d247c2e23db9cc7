/* One launch of a kernel in the making: its payload, binding table and sampler table. */
#pragma once

#include "gen/program.h"

enum {
    RT_GEN_MAX_GROUP_SIZE = 256,
    RT_GEN_PAYLOAD_B = 4096, /* all of a thread's registers */
    RT_GEN_LOCAL_ALIGN_B = sizeof(cl_long16),
};

/* Dimensions that are not used have one item. */
struct rt_gen_range {
    uint32_t dimensions;
    size_t offset[3], global[3];
    size_t local[3]; /* zeros take a good size */
};

/* It points into itself, and so cannot be copied. */
struct rt_gen_call {
    const struct rt_gen_kernel *kernel;
    struct tg_i915_launch launch;
    enum tg_status status; /* the first failure, which rt_gen_call_start gives */
    uint8_t payload[RT_GEN_PAYLOAD_B];
    struct tg_memory addressed[RT_GEN_PAYLOAD_B / sizeof(uint64_t)];
    struct tg_i915_binding bindings[TG_I915_MAX_BINDINGS];
    struct tg_i915_sampler samplers[TG_I915_MAX_SAMPLERS];
};

/* The range is not empty. Set each argument next; what they name must last until the start. */
void rt_gen_call_init(struct rt_gen_call *call, const struct rt_gen_kernel *kernel,
                      const struct rt_gen_range *range);

void rt_gen_set_value(struct rt_gen_call *call, uint32_t index, const void *value);
/* All zero is a null pointer. */
void rt_gen_set_buffer(struct rt_gen_call *call, uint32_t index, struct tg_memory memory);
void rt_gen_set_local(struct rt_gen_call *call, uint32_t index, uint32_t size_B);
/* The image is in GEM memory. Unless it is an image buffer, it is laid out for Gen9. */
void rt_gen_set_image(struct rt_gen_call *call, uint32_t index, struct tg_image image,
                      cl_image_format format);
/* The mode is in the TG_SAMPLER_ bits of descriptor.h. */
void rt_gen_set_sampler(struct rt_gen_call *call, uint32_t index, uint32_t mode);
/* Where a kernel that calls printf has its struct tg_gen_printf. */
void rt_gen_set_printf(struct rt_gen_call *call, struct tg_memory memory);

/* As tg_i915_launch. */
enum tg_status rt_gen_call_start(const struct rt_gen_call *call, struct tg_i915_work **work);
