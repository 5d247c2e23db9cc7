/* OpenCL's image types, formats and descriptors, in the library's terms. */
#pragma once

#include "api/memory.h"

struct rt_shape {
    cl_mem_object_type type;
    enum tg_dim dim;
    bool is_array;
};

/* NULL if the type is not an image's. */
const struct rt_shape *rt_shape_of(cl_mem_object_type type);

static inline bool rt_has_slices(const struct rt_shape *shape)
{
    return shape->is_array || shape->dim == TG_DIM_3D;
}

/* The most pixels along each side. */
size_t rt_max_side_px(cl_device_id device, const struct rt_shape *shape);

/* TG_FORMAT_NONE if the format is NULL, or not a valid one. */
enum tg_format rt_format_of(const cl_image_format *format);

bool rt_format_is_supported(cl_device_id device, const cl_image_format *format,
                            cl_mem_object_type type, cl_mem_flags flags);

/* An image that is to be, as far as the arguments have been read. */
struct rt_image_plan {
    cl_device_id device;
    struct rt_properties properties;
    enum tg_tiling given_tiling; /* from a DRM modifier, or TG_TILING_AUTO */
    const struct rt_shape *shape;
    struct tg_surface_desc desc; /* of the application's memory */
};

/* The steps of filling it in, each with OpenCL's errors. They need only the device to be set. */
cl_int rt_plan_properties(struct rt_image_plan *plan, const cl_mem_properties *properties);
cl_int rt_plan_size(struct rt_image_plan *plan, const cl_image_desc *desc);

/* Lays out the application's memory, once the format is set too. */
cl_int rt_plan_host_surface(const struct rt_image_plan *plan, struct tg_surface *surface);

/* What the memory of an image over a buffer must honour. The plan's format may be none. */
struct rt_alignments {
    size_t pitch_B, base_B;
};
struct rt_alignments rt_plan_alignments(const struct rt_image_plan *plan);

/* Where a command's origin and region lie in an image. */
struct rt_place {
    struct rt_region region;
    struct tg_side side;
    struct tg_extent extent;
};

cl_int rt_locate_in_image(cl_mem image, const size_t *origin, const size_t *region,
                          struct rt_place *place);
