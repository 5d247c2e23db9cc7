/* One transfer, set up so that the library and each peer can run it on the same memory. */
#pragma once

#include "bench.h"

struct scene_desc {
    enum tg_tiling tiling;
    bool to_tiled;
    uint32_t width_px, height_px;
    enum tg_format format; /* default RGBA8 */
    enum tg_swizzle swizzle;
    struct tg_box box;                    /* default: all */
    uint32_t linear_skew_B, tiled_skew_B; /* from page alignment */
    uint32_t padding_B;                   /* of the linear rows */
    bool write_combined;
};

struct scene {
    struct tg_surface surface;
    struct tg_image image;
    struct tg_box box;
    struct tg_linear linear;
    struct bench_copy copy;
    uint8_t *tiled_block, *linear_block;
    double size_B; /* of the box */
};

void scene_init(struct scene *scene, const struct scene_desc *desc);
void scene_finish(struct scene *scene);

/* The library's run of a scene, and the function that takes one. */
struct scene_run {
    const struct scene *scene;
    struct tg_engine *engine;
};
void scene_run(const void *data);

/* memcpy of as many bytes, between a scene's two buffers. */
void scene_memcpy(const void *data);

/* Runs an entry on a cleared destination, and exits unless the box then agrees on both sides. */
void scene_verify(const struct scene *scene, const struct bench_entry *entry);
