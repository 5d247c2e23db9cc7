/* cl_ext_image_requirements_info */
#include "api/image.h"

/* The limits of one type, or those that hold for all that have the side in question. */
static cl_int answer_limit(cl_device_id device, const cl_image_desc *desc, struct rt_query query)
{
    const struct rt_shape *shape = desc ? rt_shape_of(desc->image_type) : nullptr;
    if (desc && desc->image_type && !shape)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (shape && ((query.name == CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT && shape->dim == TG_DIM_1D) ||
                  (query.name == CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT && shape->dim != TG_DIM_3D) ||
                  (query.name == CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT && !shape->is_array)))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    cl_uint side_px = rt_max_side_px(device, shape ? shape : rt_shape_of(CL_MEM_OBJECT_IMAGE3D));
    const struct rt_answer table[] = {
        RT_VALUE(CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT, cl_uint, side_px),
        RT_VALUE(CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT, cl_uint, side_px),
        RT_VALUE(CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT, cl_uint, side_px),
        RT_VALUE(CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT, cl_uint, device->info.images.layers),
    };
    return rt_look_up(table, TG_COUNT(table), query);
}

static cl_int answer_layout(struct rt_image_plan *plan, const cl_image_desc *desc,
                            struct rt_query query)
{
    if (desc && rt_plan_size(plan, desc))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    struct tg_surface surface = {};
    if (query.name == CL_IMAGE_REQUIREMENTS_SIZE_EXT) {
        cl_int error =
            desc && plan->desc.format ? rt_plan_host_surface(plan, &surface) : CL_INVALID_VALUE;
        if (error)
            return error;
    }
    struct rt_alignments align = rt_plan_alignments(plan);
    const struct rt_answer table[] = {
        RT_VALUE(CL_IMAGE_REQUIREMENTS_SIZE_EXT, size_t, surface.size_B),
        RT_VALUE(CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT, size_t, align.pitch_B),
        RT_VALUE(CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT, size_t, align.pitch_B),
        RT_VALUE(CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT, size_t, align.base_B),
    };
    return rt_look_up(table, TG_COUNT(table), query);
}

cl_int clGetImageRequirementsInfoEXT(cl_context context, const cl_mem_properties *properties,
                                     cl_mem_flags flags, const cl_image_format *image_format,
                                     const cl_image_desc *image_desc,
                                     cl_image_requirements_info_ext param_name,
                                     size_t param_value_size, void *param_value,
                                     size_t *param_value_size_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return CL_INVALID_CONTEXT;
    struct rt_image_plan plan = { context->device, .desc.format = rt_format_of(image_format) };
    cl_int error = rt_plan_properties(&plan, properties);
    if (error || (error = rt_check_flags(flags)))
        return error;
    if (image_format && !plan.desc.format)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (param_name >= CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT &&
        param_name <= CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT)
        return answer_limit(context->device, image_desc, RT_QUERY);
    return answer_layout(&plan, image_desc, RT_QUERY);
}
