/* Short cuts for the suites about images. */
#pragma once

#include "opencl/rig.h"

#define AT(...) ((const size_t[4]){ __VA_ARGS__ })
#define RGBA8 ((cl_image_format){ CL_RGBA, CL_UNSIGNED_INT8 })

static inline cl_image_desc picture(size_t width_px, size_t height_px, size_t row_pitch_B)
{
    return (cl_image_desc){ CL_MEM_OBJECT_IMAGE2D, width_px, height_px,
                            .image_row_pitch = row_pitch_B };
}

static inline void read_pixels(cl_mem image, const size_t *origin, const size_t *region,
                               void *pixels)
{
    ASSERT_CL(clEnqueueReadImage(rig.queue, image, CL_TRUE, origin, region, 0, 0, pixels, 0,
                                 nullptr, nullptr));
}

static inline void write_pixels(cl_mem image, const size_t *origin, const size_t *region,
                                const void *pixels)
{
    ASSERT_CL(clEnqueueWriteImage(rig.queue, image, CL_TRUE, origin, region, 0, 0, pixels, 0,
                                  nullptr, nullptr));
}

struct mapped {
    uint8_t *data;
    size_t row_pitch_B, slice_pitch_B;
};

static inline struct mapped map_pixels(cl_mem image, cl_map_flags flags, const size_t *origin,
                                       const size_t *region)
{
    struct mapped mapped = { .slice_pitch_B = SIZE_MAX };
    cl_int error;
    mapped.data =
        clEnqueueMapImage(rig.queue, image, CL_TRUE, flags, origin, region, &mapped.row_pitch_B,
                          &mapped.slice_pitch_B, 0, nullptr, nullptr, &error);
    ASSERT_CL(error);
    return mapped;
}

static inline void unmap_pixels(cl_mem image, struct mapped mapped)
{
    ASSERT_CL(clEnqueueUnmapMemObject(rig.queue, image, mapped.data, 0, nullptr, nullptr));
    ASSERT_CL(clFinish(rig.queue));
}

/* A box of an RGBA8 image as a kernel sees it, packed. The rig frees it. */
static inline uint32_t *pixels_by_kernel(cl_mem image, cl_int2 corner, size_t width_px,
                                         size_t height_px)
{
    const char *source =
        "kernel void fetch(read_only image2d_t image, global uchar4 *out, int2 corner) {"
        "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
        "    out[at.y * get_global_size(0) + at.x] = convert_uchar4(read_imageui(image, corner + "
        "at));"
        "}";
    size_t size_B = 4 * width_px * height_px;
    cl_mem memories[] = { image, rig_buffer(size_B, nullptr) };
    cl_kernel kernel = rig_kernel(rig_program(source, nullptr), "fetch");
    RIG_ARG(kernel, 2, cl_int2, corner);
    rig_run(kernel, memories, 2, AT(width_px, height_px));
    uint32_t *pixels = rig_alloc(size_B);
    rig_read(memories[1], pixels, size_B);
    return pixels;
}
