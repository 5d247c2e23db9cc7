#include "scene.h"

#include <stdlib.h>
#include <string.h>

void scene_init(struct scene *scene, const struct scene_desc *desc)
{
    const struct tg_surface *surface = &scene->surface;
    BENCH_OK(tg_surface_init(&scene->surface,
                             &(struct tg_surface_desc){
                                 .format = desc->format ? desc->format : TG_FORMAT_R8G8B8A8_UNORM,
                                 .tiling = desc->tiling,
                                 .swizzle = desc->swizzle,
                                 .gen = TG_GEN_NONE,
                                 .width_px = desc->width_px,
                                 .height_px = desc->height_px,
                             }));
    struct tg_box box =
        desc->box.width_px ? desc->box : (struct tg_box){ 0, 0, desc->width_px, desc->height_px };
    uint32_t width_B = box.width_px * surface->element_B, pitch_B = width_B + desc->padding_B;
    uint64_t linear_B = (uint64_t)pitch_B * box.height_px;

    scene->box = box;
    scene->size_B = (double)width_B * box.height_px;
    scene->tiled_block = bench_alloc(surface->size_B + desc->tiled_skew_B);
    scene->linear_block = bench_alloc(linear_B + desc->linear_skew_B);
    scene->copy = (struct bench_copy){
        .tiling = desc->tiling,
        .to_tiled = desc->to_tiled,
        .tiled = scene->tiled_block + desc->tiled_skew_B,
        .linear = scene->linear_block + desc->linear_skew_B,
        .tiled_pitch_B = (uint32_t)surface->row_pitch_B,
        .tiled_rows = (uint32_t)(surface->size_B / surface->row_pitch_B),
        .linear_pitch_B = pitch_B,
        .x_B = box.x_px * surface->element_B,
        .y = box.y_px,
        .width_B = width_B,
        .rows = box.height_px,
    };
    scene->image = (struct tg_image){ surface, tg_host_memory(scene->copy.tiled, surface->size_B) };
    if (desc->write_combined)
        scene->image.memory.kind = TG_MEMORY_WRITE_COMBINED;
    scene->linear = (struct tg_linear){ .data = scene->copy.linear,
                                        .size_B = linear_B,
                                        .row_pitch_B = pitch_B };
}

void scene_finish(struct scene *scene)
{
    free(scene->tiled_block);
    free(scene->linear_block);
}

void scene_run(const void *data)
{
    const struct scene_run *run = data;
    const struct scene *scene = run->scene;
    enum tg_status status = (scene->copy.to_tiled ? tg_write : tg_read)(
        run->engine, &scene->image, &scene->box, &scene->linear);
    if (status != TG_OK)
        BENCH_OK(status);
}

void scene_memcpy(const void *data)
{
    const struct scene *scene = data;
    const struct bench_copy *copy = &scene->copy;
    memcpy(copy->to_tiled ? copy->tiled : copy->linear, copy->to_tiled ? copy->linear : copy->tiled,
           (size_t)scene->size_B);
}

void scene_verify(const struct scene *scene, const struct bench_entry *entry)
{
    const struct bench_copy *copy = &scene->copy;
    if (copy->to_tiled)
        memset(copy->tiled, 0, scene->surface.size_B);
    else
        memset(copy->linear, 0, scene->linear.size_B);
    entry->run(entry->data);

    /* A byte in each cache line or so, at a stride that comes to every position in one. */
    uint64_t size_B = (uint64_t)copy->width_B * copy->rows;
    for (uint64_t i = 0; i < size_B; i += size_B < 65536 ? 1 : 61) {
        uint64_t x_B = i % copy->width_B, y = i / copy->width_B;
        uint64_t at_B =
            tg_grid_offset_B(&scene->surface.level[0].grid, copy->x_B + x_B, copy->y + y, 0);
        bench_require(copy->tiled[at_B] == copy->linear[y * copy->linear_pitch_B + x_B],
                      "a copy gave the wrong bytes");
    }
}
