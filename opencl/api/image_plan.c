/* From the arguments that describe an image to a request for a surface. */
#include <tegula/cl_drm_modifier.h>
#include <tegula/drm.h>

#include "api/image.h"

const struct rt_shape *rt_shape_of(cl_mem_object_type type)
{
    static const struct rt_shape shapes[] = {
        { CL_MEM_OBJECT_IMAGE2D, TG_DIM_2D, false },
        { CL_MEM_OBJECT_IMAGE2D_ARRAY, TG_DIM_2D, true },
        { CL_MEM_OBJECT_IMAGE3D, TG_DIM_3D, false },
        { CL_MEM_OBJECT_IMAGE1D, TG_DIM_1D, false },
        { CL_MEM_OBJECT_IMAGE1D_ARRAY, TG_DIM_1D, true },
        { CL_MEM_OBJECT_IMAGE1D_BUFFER, TG_DIM_1D, false },
    };
    for (size_t i = 0; i < TG_COUNT(shapes); i++)
        if (shapes[i].type == type)
            return &shapes[i];
    return nullptr;
}

size_t rt_max_side_px(cl_device_id device, const struct rt_shape *shape)
{
    const struct rt_image_limits *limits = &device->info.images;
    if (shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return limits->buffer_px;
    return shape->dim == TG_DIM_3D ? limits->side_3d_px : limits->side_px;
}

cl_int rt_plan_properties(struct rt_image_plan *plan, const cl_mem_properties *properties)
{
    if (!rt_read_properties(properties, &plan->properties))
        return CL_INVALID_PROPERTY;
    for (const cl_properties *pair = plan->properties.list; pair[0]; pair += 2) {
        const struct tg_modifier_info *info = tg_modifier_info(pair[1]);
        if (pair[0] != CL_MEM_DRM_MODIFIER_TEGULA || !info ||
            info->compression != TG_COMPRESSION_NONE || !rt_kernels_address(info->tiling))
            return CL_INVALID_PROPERTY;
        plan->given_tiling = info->tiling;
    }
    return CL_SUCCESS;
}

static bool is_within(size_t size, size_t most)
{
    return size >= 1 && size <= most;
}

cl_int rt_plan_size(struct rt_image_plan *plan, const cl_image_desc *desc)
{
    const struct rt_shape *shape = desc ? rt_shape_of(desc->image_type) : nullptr;
    if (!shape || desc->num_samples)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (desc->num_mip_levels && !rt_device_has(plan->device, "cl_khr_mipmap_image"))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (plan->given_tiling && shape->type != CL_MEM_OBJECT_IMAGE2D)
        return CL_INVALID_IMAGE_DESCRIPTOR;

    /* The fields that a type has no use for may hold anything. */
    size_t height = shape->dim == TG_DIM_1D ? 1 : desc->image_height;
    size_t depth = shape->dim == TG_DIM_3D ? desc->image_depth : 1;
    size_t layers = shape->is_array ? desc->image_array_size : 1;
    size_t side_px = rt_max_side_px(plan->device, shape);
    if (!is_within(desc->image_width, side_px) || !is_within(height, side_px) ||
        !is_within(depth, side_px) || !is_within(layers, plan->device->info.images.layers))
        return CL_INVALID_IMAGE_SIZE;

    plan->shape = shape;
    plan->desc = (struct tg_surface_desc){
        .format = plan->desc.format,
        .tiling = plan->given_tiling ? plan->given_tiling : TG_TILING_LINEAR,
        .gen = TG_GEN_NONE,
        .dim = shape->dim,
        .width_px = desc->image_width,
        .height_px = height,
        .depth_px = depth,
        .layers = layers,
        .levels = desc->num_mip_levels,
        .row_pitch_B = desc->image_row_pitch,
        .slice_pitch_B = rt_has_slices(shape) ? desc->image_slice_pitch : 0,
    };
    return CL_SUCCESS;
}

cl_int rt_plan_host_surface(const struct rt_image_plan *plan, struct tg_surface *surface)
{
    if (tg_surface_init(surface, &plan->desc) != TG_OK ||
        surface->row_pitch_B % surface->element_B || surface->slice_pitch_B % surface->row_pitch_B)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    return CL_SUCCESS;
}

/* The size of a row of pixels, as the library lays it out. */
static size_t row_B(enum tg_format format, enum tg_tiling tiling, uint32_t width_px)
{
    struct tg_surface surface = {};
    struct tg_surface_desc desc = { format, tiling, .gen = TG_GEN_NONE, .width_px = width_px };
    tg_surface_init(&surface, &desc);
    return surface.row_pitch_B;
}

struct rt_alignments rt_plan_alignments(const struct rt_image_plan *plan)
{
    const struct rt_image_limits *limits = &plan->device->info.images;
    enum tg_format widest = TG_FORMAT_R32G32B32A32_FLOAT;
    enum tg_format format = plan->desc.format ? plan->desc.format : widest;
    /* A frame comes with its pitch, and any that its tiling allows will do. */
    return (struct rt_alignments){
        .pitch_B = plan->given_tiling ? row_B(format, plan->given_tiling, 1)
                                      : row_B(format, TG_TILING_LINEAR, limits->pitch_align_px),
        .base_B = row_B(format, TG_TILING_LINEAR, limits->base_align_px),
    };
}
