#include "gen/stand_in.h"

#include <tegula/i915.h>

bool rt_gen_needs_stand_in(cl_mem image)
{
    struct tg_memory memory = image->storage.memory;
    return image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER &&
           (image->surface.gen != TG_GEN_9 || memory.kind != TG_MEMORY_GEM ||
            memory.offset_B % image->surface.base_align_B);
}

enum tg_status rt_gen_stand_in_init(struct rt_gen_stand_in *stand_in, cl_mem image)
{
    struct tg_engine *engine = image->context->device->engine;
    const struct tg_surface *given = &image->surface;
    const struct tg_level *level = &given->level[0];
    const struct tg_surface_desc desc = {
        .format = given->format,
        .dim = given->dim,
        .usage = rt_image_usage(image),
        .width_px = level->width_px,
        .height_px = level->height_px,
        .depth_px = given->dim == TG_DIM_3D ? level->slices : 1,
        .layers = given->dim == TG_DIM_3D ? 1 : level->slices,
    };
    stand_in->memory = (struct tg_memory){};
    enum tg_status status = tg_i915_surface_init(engine, &stand_in->surface, &desc);
    if (status == TG_OK)
        status = tg_i915_alloc_surface(engine, &stand_in->surface, &stand_in->memory);
    if (status != TG_OK)
        return status;
    /* Even for a kernel that only writes, since it may leave some pixels alone. */
    return tg_copy(engine, &(struct tg_image){ given, image->storage.memory }, nullptr,
                   &(struct tg_image){ &stand_in->surface, stand_in->memory }, nullptr);
}

enum tg_status rt_gen_stand_in_return(const struct rt_gen_stand_in *stand_in, cl_mem image)
{
    return tg_copy(image->context->device->engine,
                   &(struct tg_image){ &stand_in->surface, stand_in->memory }, nullptr,
                   &(struct tg_image){ &image->surface, image->storage.memory }, nullptr);
}
