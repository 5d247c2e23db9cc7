/* A device's formats are those of the library's table that its generation can use. */
#include "api/image.h"

enum tg_format rt_format_of(const cl_image_format *format)
{
    enum tg_format found = TG_FORMAT_NONE;
    if (format)
        tg_format_from_opencl(format->image_channel_order, format->image_channel_data_type, &found);
    return found;
}

static bool suits(cl_device_id device, enum tg_format format, cl_mem_flags flags)
{
    const struct tg_format_info *info = tg_format_info(format);
    enum tg_gen gen = device->info.gen;
    /* OpenCL's alignments are powers of two, which pixels of three bytes cannot keep. */
    if (!info || !info->opencl_order || __builtin_popcount(info->element_B) != 1)
        return false;
    if (flags & CL_MEM_KERNEL_READ_AND_WRITE &&
        !(device->info.images.read_write_args &&
          tg_format_supports(format, gen, TG_ACCESS_TYPED_READ)))
        return false;
    if (!(flags & CL_MEM_WRITE_ONLY) && !tg_format_supports(format, gen, TG_ACCESS_SAMPLE))
        return false;
    return flags & CL_MEM_READ_ONLY || (tg_format_supports(format, gen, TG_ACCESS_TYPED_WRITE) &&
                                        (info->color_space != TG_COLOR_SPACE_SRGB ||
                                         rt_device_has(device, "cl_khr_srgb_image_writes")));
}

bool rt_format_is_supported(cl_device_id device, const cl_image_format *format,
                            cl_mem_object_type type, cl_mem_flags flags)
{
    enum tg_format found = rt_format_of(format);
    if (!suits(device, found, flags))
        return false;
    if (format->image_channel_order == CL_DEPTH)
        return rt_shape_of(type)->dim == TG_DIM_2D && rt_device_has(device, "cl_khr_depth_images");
    /* The orders that end in x have another border colour, or disputed sizes. */
    return format->image_channel_order == tg_format_info(found)->opencl_order &&
           format->image_channel_order != CL_sRGBx;
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                  cl_mem_object_type image_type, cl_uint num_entries,
                                  cl_image_format *image_formats, cl_uint *num_image_formats)
{
    if (!rt_is(context, RT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (rt_check_flags(flags) || !rt_shape_of(image_type) || (image_formats && !num_entries))
        return CL_INVALID_VALUE;
    cl_uint count = 0;
    for (enum tg_format i = TG_FORMAT_NONE + 1; i < TG_FORMAT_COUNT; i++) {
        const struct tg_format_info *info = tg_format_info(i);
        const cl_image_format names[] = { { info->opencl_order, info->opencl_type },
                                          { CL_DEPTH, info->opencl_type } };
        for (size_t j = 0; j < (info->opencl_order == CL_R ? 2 : 1); j++) {
            if (!rt_format_is_supported(context->device, &names[j], image_type, flags))
                continue;
            if (image_formats && count < num_entries)
                image_formats[count] = names[j];
            count++;
        }
    }
    if (num_image_formats)
        *num_image_formats = count;
    return CL_SUCCESS;
}
