/*
 * The engine for Intel's integrated GPUs, Gen7 to Gen12, under Linux's i915 driver. Link with
 * tegula-i915. Any thread may call. It has run only on a simulator: see docs/i915.md.
 */
#pragma once

#include <tegula/kernel.h>

TG_BEGIN_DECLS

/* libdrm_intel's drm_intel_bufmgr and drm_intel_bo. */
struct _drm_intel_bufmgr; /* NOLINT(bugprone-reserved-identifier) */
struct _drm_intel_bo;     /* NOLINT(bugprone-reserved-identifier) */

struct tg_i915_chip {
    uint16_t pci_id;
    const char *name; /* static, such as "Skylake"; "unknown" for an id that is not listed */
    enum tg_gen gen;  /* TG_GEN_NONE for a chip that is refused */
};

/* Says whether an engine can drive a DRM node. *chip is set for a refused i915 chip too. */
TG_API enum tg_status tg_i915_identify(int fd, struct tg_i915_chip *chip);

struct tg_i915_work;

/*
 * Runs the copy kernel of kernel.h, which you have compiled for Gen9, and so opens TG_ROUTE_KERNEL.
 * start passes work on to tg_i915_launch, with uncached set. The memories are whole buffers; a fill
 * has no from. Several threads may call it at once, for as long as the engine lives.
 */
struct tg_i915_launcher {
    enum tg_status (*start)(void *data, const struct tg_kernel_launch *launch, struct tg_memory to,
                            struct tg_memory from, struct tg_i915_work **work);
    void *data;
};

/* An omitted field picks the default. */
struct tg_i915_desc {
    /* Yours, made on the same descriptor. libdrm_intel has one for each, so it is shared anyway. */
    struct _drm_intel_bufmgr *bufmgr;
    uint64_t timeout_ns; /* of each wait for the GPU; default 20 s */
    struct tg_host_desc host;
    struct tg_i915_launcher launcher; /* default: none; ignored where kernels cannot run */
};

/* Keep fd open until the engine and all of its memory are gone. desc may be NULL. */
TG_API enum tg_status tg_i915_engine_create(int fd, const struct tg_i915_desc *desc,
                                            struct tg_engine **engine);

struct tg_i915_info {
    struct tg_i915_chip chip;
    struct _drm_intel_bufmgr *bufmgr; /* lives as long as the engine */
    bool has_llc;                     /* the CPU and the GPU share a cache */
    enum tg_swizzle x_swizzle, y_swizzle;
    /* Hardware threads in the GPU, and in a work-group at most; 0 where kernels cannot run. */
    uint32_t threads, group_threads;
};

TG_API enum tg_status tg_i915_engine_info(const struct tg_engine *engine,
                                          struct tg_i915_info *info);

/* As tg_surface_init, but the generation and the swizzle default to the GPU's. */
TG_API enum tg_status tg_i915_surface_init(const struct tg_engine *engine,
                                           struct tg_surface *surface,
                                           const struct tg_surface_desc *desc);

/*
 * Each of these four gives memory that spans a GEM buffer, for you to release once. You may move
 * its offset_B and shrink its size_B. It serves this engine alone, and may outlive it.
 */
TG_API enum tg_status tg_i915_alloc(struct tg_engine *engine, uint64_t size_B,
                                    struct tg_memory *memory);
/* Tells the kernel about X and Y tiling, which is how older programs learn of it. */
TG_API enum tg_status tg_i915_alloc_surface(struct tg_engine *engine,
                                            const struct tg_surface *surface,
                                            struct tg_memory *memory);
/* Takes a reference to a buffer of the engine's buffer manager. A timeout disables its reuse. */
TG_API enum tg_status tg_i915_wrap(struct tg_engine *engine, struct _drm_intel_bo *bo,
                                   struct tg_memory *memory);
/* The descriptor stays yours. */
TG_API enum tg_status tg_i915_import(struct tg_engine *engine, int dma_buf,
                                     struct tg_memory *memory);

/* A descriptor of the whole buffer, for you to close. */
TG_API enum tg_status tg_i915_export(struct tg_memory memory, int *dma_buf);

/* Memory that is not a GEM buffer's, such as all zero, is ignored. */
TG_API void tg_i915_release(struct tg_memory memory);

struct tg_i915_memory_info {
    struct _drm_intel_bo *bo; /* lives as long as the memory */
    enum tg_tiling tiling;    /* X or Y if the kernel was told so, else TG_TILING_AUTO */
    uint64_t address;         /* of offset_B, as kernels see it; 0 where the kernel moves buffers */
};

TG_API enum tg_status tg_i915_memory_info(struct tg_memory memory,
                                          struct tg_i915_memory_info *info);

TG_END_DECLS
