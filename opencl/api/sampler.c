#include <math.h>
#include <stdlib.h>

#include "api/api.h"

static void destroy(void *object)
{
    cl_sampler sampler = object;
    rt_drop(sampler->context);
    free(sampler);
}

/* A float travels in a property as its bits. */
static cl_float float_in(const cl_properties *value)
{
    cl_float number;
    memcpy(&number, value, sizeof number);
    return number;
}

static bool read_property(cl_sampler sampler, const cl_properties *pair)
{
    struct rt_sampling *sampling = &sampler->sampling;
    bool has_mipmaps = rt_device_has(sampler->context->device, "cl_khr_mipmap_image");
    cl_properties value = pair[1];
    bool is_filter = value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR;
    switch (pair[0]) {
    case CL_SAMPLER_NORMALIZED_COORDS:
        sampling->is_normalized = value;
        return value == CL_TRUE || value == CL_FALSE;
    case CL_SAMPLER_ADDRESSING_MODE:
        sampling->addressing = value;
        return value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT;
    case CL_SAMPLER_FILTER_MODE:
        sampling->filter = value;
        return is_filter;
    case CL_SAMPLER_MIP_FILTER_MODE:
        sampling->mip_filter = value;
        return has_mipmaps && is_filter;
    case CL_SAMPLER_LOD_MIN:
        sampling->lod_min = float_in(&pair[1]);
        return has_mipmaps && !isnan(sampling->lod_min);
    case CL_SAMPLER_LOD_MAX:
        sampling->lod_max = float_in(&pair[1]);
        return has_mipmaps && !isnan(sampling->lod_max);
    default:
        return false;
    }
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret)
{
    if (!rt_is(context, RT_CONTEXT))
        return rt_refused(CL_INVALID_CONTEXT, errcode_ret);
    cl_sampler sampler = malloc(sizeof *sampler);
    if (!sampler)
        return rt_refused(CL_OUT_OF_HOST_MEMORY, errcode_ret);
    *sampler = (struct _cl_sampler){
        .context = rt_hold(context),
        .sampling = { CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, CL_FILTER_NEAREST, 0,
                      CL_FLT_MAX },
    };
    rt_object_init(&sampler->object, RT_SAMPLER, destroy);
    bool is_valid = rt_read_properties(sampler_properties, &sampler->properties);
    for (const cl_properties *pair = sampler->properties.list; is_valid && pair[0]; pair += 2)
        is_valid = read_property(sampler, pair);
    return rt_created(sampler, is_valid ? CL_SUCCESS : CL_INVALID_VALUE, errcode_ret);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int *errcode_ret)
{
    const cl_sampler_properties properties[] = { CL_SAMPLER_NORMALIZED_COORDS,
                                                 normalized_coords,
                                                 CL_SAMPLER_ADDRESSING_MODE,
                                                 addressing_mode,
                                                 CL_SAMPLER_FILTER_MODE,
                                                 filter_mode,
                                                 0 };
    cl_sampler sampler = clCreateSamplerWithProperties(context, properties, errcode_ret);
    if (sampler)
        sampler->properties.count = 0; /* the application gave no list */
    return sampler;
}

cl_int clRetainSampler(cl_sampler sampler)
{
    return rt_retain(sampler, RT_SAMPLER);
}

cl_int clReleaseSampler(cl_sampler sampler)
{
    return rt_release(sampler, RT_SAMPLER);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    if (!rt_is(sampler, RT_SAMPLER))
        return CL_INVALID_SAMPLER;
    const struct rt_sampling *sampling = &sampler->sampling;
    const struct rt_answer table[] = {
        RT_VALUE(CL_SAMPLER_REFERENCE_COUNT, cl_uint, sampler->object.references),
        RT_VALUE(CL_SAMPLER_CONTEXT, cl_context, sampler->context),
        RT_VALUE(CL_SAMPLER_NORMALIZED_COORDS, cl_bool, sampling->is_normalized),
        RT_VALUE(CL_SAMPLER_ADDRESSING_MODE, cl_addressing_mode, sampling->addressing),
        RT_VALUE(CL_SAMPLER_FILTER_MODE, cl_filter_mode, sampling->filter),
        RT_VALUE(CL_SAMPLER_MIP_FILTER_MODE, cl_filter_mode, sampling->mip_filter),
        RT_VALUE(CL_SAMPLER_LOD_MIN, cl_float, sampling->lod_min),
        RT_VALUE(CL_SAMPLER_LOD_MAX, cl_float, sampling->lod_max),
        RT_ARRAY(CL_SAMPLER_PROPERTIES, sampler->properties.list, sampler->properties.count),
    };
    return RT_ANSWER(table);
}
