/* Running Gen9 machine code on an i915 engine. Any thread may call. */
#pragma once

#include <tegula/i915.h>
#include <tegula/state.h>

TG_BEGIN_DECLS

#define TG_I915_MAX_BINDINGS 240
#define TG_I915_MAX_SAMPLERS 16
#define TG_I915_MAX_ADDRESSED 1024
#define TG_I915_MAX_LOCAL_B (64 << 10)
#define TG_I915_MAX_SCRATCH_B (2 << 20)

/*
 * A thread starts as under Intel's driver. r0 is the header. From r1 come the local ids, as a word
 * for each lane and a register for each axis (two in SIMD32), or one unused register if there are
 * none. The launch's arguments follow.
 */
struct tg_i915_kernel_desc {
    const void *code; /* copied */
    size_t code_B;
    uint32_t simd_width;    /* 8, 16 or 32 */
    uint32_t local_id_axes; /* 0 to 3 */
    uint32_t scratch_B;     /* for each thread */
    bool has_barrier;
};

struct tg_i915_kernel;

TG_API enum tg_status tg_i915_kernel_create(struct tg_engine *engine,
                                            const struct tg_i915_kernel_desc *desc,
                                            struct tg_i915_kernel **kernel);
/* Work that has been launched carries on. NULL is ignored. */
TG_API void tg_i915_kernel_destroy(struct tg_i915_kernel *kernel);

/* An entry of the binding table. All zero is a null surface. */
struct tg_i915_binding {
    struct tg_memory memory;
    const struct tg_surface *surface; /* NULL for a buffer, which is untyped without view.format */
    struct tg_view view;              /* only a storage view of a surface may be written */
    bool read_only;                   /* a promise, which lets other readers run meanwhile */
};

/* The numbers are the hardware's. */
enum tg_i915_addressing {
    TG_I915_REPEAT = 0,
    TG_I915_MIRROR = 1,
    TG_I915_CLAMP_TO_EDGE = 2,
    TG_I915_CLAMP_TO_BORDER = 4,
};

struct tg_i915_sampler {
    enum tg_i915_addressing addressing;
    bool linear, unnormalized;
    union tg_color border;
};

/* Nothing here is read after the call returns, and the work holds on to its memory. */
struct tg_i915_launch {
    const struct tg_i915_kernel *kernel;
    uint32_t group_size[3], groups[3]; /* y and z default to 1 */
    uint32_t local_memory_B;
    const void *arguments; /* the cross-thread payload */
    size_t arguments_B;
    const struct tg_i915_binding *bindings;
    uint32_t binding_count;
    const struct tg_i915_sampler *samplers;
    uint32_t sampler_count;
    /* What the kernel reaches by address (see tg_i915_memory_info). It counts as written. */
    const struct tg_memory *addressed;
    uint32_t addressed_count;
    /* Bypasses the GPU's L3, so that the CPU may meanwhile write other bytes of the same lines. */
    bool uncached;
    /*
     * Gives threads blocks of 4 x 4 work-items, which suit the sampler's cache, and not runs of a
     * row. Ignored unless the group is made of whole blocks.
     */
    bool in_blocks;
};

/*
 * Launches run in order, and transfers of their memory wait for them. If work is NULL, this waits
 * too. Otherwise pass *work to tg_i915_wait, once, before the engine is destroyed.
 */
TG_API enum tg_status tg_i915_launch(const struct tg_i915_launch *launch,
                                     struct tg_i915_work **work);

/* Frees the work. When the time runs out, it is given up. A timeout of 0 means the engine's. */
TG_API enum tg_status tg_i915_wait(struct tg_i915_work *work, uint64_t timeout_ns);

TG_END_DECLS
