/* Creating images, and asking about them. */
#include "api/image.h"

#include <tegula/cl_drm_modifier.h>
#include <tegula/drm.h>

/* A request in the terms of the device's generation, to which an image buffer is no surface. */
static struct tg_surface_desc device_desc(cl_mem image, const struct rt_image_plan *plan)
{
    struct tg_surface_desc desc = plan->desc;
    desc.gen = image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? TG_GEN_NONE : plan->device->info.gen;
    desc.usage = rt_image_usage(image);
    return desc;
}

/* Where the generation cannot describe the application's layout, its kernels work on a copy. */
static void adopt_host_layout(cl_mem image, const struct rt_image_plan *plan)
{
    struct tg_surface_desc desc = device_desc(image, plan);
    desc.row_pitch_B = image->host_surface.row_pitch_B;
    desc.slice_pitch_B = rt_has_slices(plan->shape) ? image->host_surface.slice_pitch_B : 0;
    if (tg_surface_init(&image->surface, &desc) != TG_OK)
        image->surface = image->host_surface;
}

static cl_int choose_layout(cl_mem image, const struct rt_image_plan *plan, enum tg_tiling tiling,
                            uint64_t row_pitch_B)
{
    struct tg_surface_desc desc = device_desc(image, plan);
    desc.tiling = tiling;
    desc.row_pitch_B = row_pitch_B;
    desc.slice_pitch_B = 0;
    return tg_surface_init(&image->surface, &desc) == TG_OK ? CL_SUCCESS : CL_INVALID_IMAGE_SIZE;
}

static bool is_aligned(const struct rt_image_plan *plan, const void *data)
{
    return (uintptr_t)data % rt_plan_alignments(plan).base_B == 0;
}

static cl_int store_anew(cl_mem image, const struct rt_image_plan *plan, void *host_ptr)
{
    if (!host_ptr && (plan->desc.row_pitch_B || plan->desc.slice_pitch_B))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (plan->given_tiling && plan->desc.row_pitch_B % rt_plan_alignments(plan).pitch_B)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    cl_int error = rt_plan_host_surface(plan, &image->host_surface);
    if (error)
        return error;
    if (image->host_surface.size_B > plan->device->info.max_alloc_B)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;

    enum tg_tiling tiling =
        plan->shape->dim == TG_DIM_1D ? TG_TILING_LINEAR : plan->device->info.tiling;
    bool suits_device = tiling == TG_TILING_LINEAR && plan->device->info.works_in_host_memory;
    bool in_place = image->flags & CL_MEM_USE_HOST_PTR && is_aligned(plan, host_ptr) &&
                    (plan->given_tiling || suits_device);
    if (plan->given_tiling && !in_place)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (in_place)
        adopt_host_layout(image, plan);
    else if ((error = choose_layout(image, plan, tiling, 0)))
        return error;
    return rt_memory_allocate(image, host_ptr, in_place);
}

static cl_int store_in_buffer(cl_mem image, const struct rt_image_plan *plan, cl_mem buffer)
{
    size_t align_B = rt_plan_alignments(plan).pitch_B;
    bool has_rows = plan->shape->dim != TG_DIM_1D || plan->shape->is_array;
    if ((has_rows && plan->desc.row_pitch_B % align_B) || plan->desc.slice_pitch_B % align_B ||
        !is_aligned(plan, buffer->host_ptr))
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    cl_int error = rt_plan_host_surface(plan, &image->host_surface);
    if (error)
        return error;
    if (image->host_surface.size_B > buffer->size_B)
        return CL_INVALID_IMAGE_SIZE;
    adopt_host_layout(image, plan);
    rt_memory_share(image, buffer, 0, buffer->size_B);
    return CL_SUCCESS;
}

/* Orders that may see each other's pixels have the same answer. */
static cl_channel_order plain_order(cl_channel_order order)
{
    return order == CL_sRGBA   ? CL_RGBA
           : order == CL_sBGRA ? CL_BGRA
           : order == CL_DEPTH ? CL_R
                               : order;
}

static cl_int store_in_image(cl_mem image, struct rt_image_plan *plan, cl_mem other)
{
    const struct tg_surface *host = &other->host_surface;
    if (image->type != CL_MEM_OBJECT_IMAGE2D || other->type != image->type || host->levels > 1 ||
        plan->desc.width_px != host->level[0].width_px ||
        plan->desc.height_px != host->level[0].height_px ||
        (plan->desc.row_pitch_B && plan->desc.row_pitch_B != host->row_pitch_B))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (image->format.image_channel_data_type != other->format.image_channel_data_type ||
        plain_order(image->format.image_channel_order) !=
            plain_order(other->format.image_channel_order))
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;

    plan->desc.tiling = host->tiling;
    plan->desc.row_pitch_B = host->row_pitch_B;
    cl_int error = rt_plan_host_surface(plan, &image->host_surface);
    if (!error && other->surface.gen != plan->device->info.gen)
        image->surface = image->host_surface;
    else if (!error)
        error = choose_layout(image, plan, other->surface.tiling, other->surface.row_pitch_B);
    if (!error)
        rt_memory_share(image, other, 0, other->storage.memory.size_B);
    return error;
}

/* Whether the pixels come from where this kind of image can have them. */
static cl_int check_source(cl_context context, const struct rt_image_plan *plan, cl_mem parent,
                           cl_mem_flags flags)
{
    if (parent && (!rt_is(parent, RT_MEMORY) || parent->context != context))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (plan->shape->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && !parent)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (plan->desc.levels > 1 && (parent || flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (plan->given_tiling && !(parent ? rt_is_buffer(parent) : flags & CL_MEM_USE_HOST_PTR))
        return CL_INVALID_PROPERTY;
    return CL_SUCCESS;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr,
                                   cl_int *errcode_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);
    struct rt_image_plan plan = { context->device, .desc.format = rt_format_of(image_format) };
    if (!plan.desc.format)
        return rt_refused(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, errcode_ret);
    cl_int error = rt_plan_properties(&plan, properties);
    if (error || (error = rt_plan_size(&plan, image_desc)))
        return rt_refused(error, errcode_ret);
    cl_mem parent = image_desc->mem_object;
    if ((error = check_source(context, &plan, parent, flags)) ||
        (error = rt_settle_flags(&flags, host_ptr, parent)))
        return rt_refused(error, errcode_ret);
    if (!rt_format_is_supported(plan.device, image_format, plan.shape->type, flags))
        return rt_refused(CL_IMAGE_FORMAT_NOT_SUPPORTED, errcode_ret);

    cl_mem image = rt_memory_create(context, plan.shape->type, flags);
    if (!image)
        return rt_refused(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    image->properties = plan.properties;
    image->format = *image_format;
    image->mip_levels = image_desc->num_mip_levels;
    if (!parent)
        error = store_anew(image, &plan, host_ptr);
    else if (rt_is_buffer(parent))
        error = store_in_buffer(image, &plan, parent);
    else
        error = store_in_image(image, &plan, parent);
    image->size_B = image->host_surface.size_B;
    return rt_created(image, error, errcode_ret);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    return clCreateImageWithProperties(context, nullptr, flags, image_format, image_desc, host_ptr,
                                       errcode_ret);
}

/* OpenCL 1.1 has no descriptors, and calls a bad pitch a bad size. */
static cl_mem create_as_before(cl_context context, cl_mem_flags flags,
                               const cl_image_format *format, const cl_image_desc *desc,
                               void *host_ptr, cl_int *errcode_ret)
{
    cl_int error;
    cl_mem image = clCreateImage(context, flags, format, desc, host_ptr, &error);
    if (error == CL_INVALID_IMAGE_DESCRIPTOR ||
        (!error && desc->image_type == CL_MEM_OBJECT_IMAGE3D && desc->image_depth < 2))
        error = CL_INVALID_IMAGE_SIZE;
    return rt_created(image, error, errcode_ret);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void *host_ptr, cl_int *errcode_ret)
{
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE2D, image_width, image_height,
                           .image_row_pitch = image_row_pitch };
    return create_as_before(context, flags, image_format, &desc, host_ptr, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth,
                       size_t image_row_pitch, size_t image_slice_pitch, void *host_ptr,
                       cl_int *errcode_ret)
{
    cl_image_desc desc = { CL_MEM_OBJECT_IMAGE3D,
                           image_width,
                           image_height,
                           image_depth,
                           .image_row_pitch = image_row_pitch,
                           .image_slice_pitch = image_slice_pitch };
    return create_as_before(context, flags, image_format, &desc, host_ptr, errcode_ret);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is_image(image))
        return CL_INVALID_MEM_OBJECT;
    const struct rt_shape *shape = rt_shape_of(image->type);
    const struct tg_surface *host = &image->host_surface;
    const struct tg_level *level = &host->level[0];
    uint64_t modifier = TG_MODIFIER_INVALID;
    tg_modifier_from_tiling(image->surface.tiling, &modifier);
    const struct rt_answer table[] = {
        RT_ARRAY(CL_IMAGE_FORMAT, &image->format, 1),
        RT_VALUE(CL_IMAGE_ELEMENT_SIZE, size_t, host->element_B),
        RT_VALUE(CL_IMAGE_ROW_PITCH, size_t, host->row_pitch_B),
        RT_VALUE(CL_IMAGE_SLICE_PITCH, size_t, rt_has_slices(shape) ? host->slice_pitch_B : 0),
        RT_VALUE(CL_IMAGE_WIDTH, size_t, level->width_px),
        RT_VALUE(CL_IMAGE_HEIGHT, size_t, shape->dim == TG_DIM_1D ? 0 : level->height_px),
        RT_VALUE(CL_IMAGE_DEPTH, size_t, shape->dim == TG_DIM_3D ? level->slices : 0),
        RT_VALUE(CL_IMAGE_ARRAY_SIZE, size_t, shape->is_array ? level->slices : 0),
        RT_VALUE(CL_IMAGE_BUFFER, cl_mem, rt_is_buffer(image->parent) ? image->parent : nullptr),
        RT_VALUE(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, image->mip_levels),
        RT_VALUE(CL_IMAGE_NUM_SAMPLES, cl_uint, 0),
        RT_VALUE(CL_IMAGE_DRM_MODIFIER_TEGULA, cl_ulong, modifier),
    };
    return RT_ANSWER(table);
}
