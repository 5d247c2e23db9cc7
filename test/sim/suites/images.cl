/* Each work-item takes a coordinate and a colour of four components, whatever the image's type. */
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define I get_global_id(0)

#define LOAD_AND_STORE(image, parts, suffix, color)                                         \
    kernel void load_##image##_##suffix(global color *out, global int4 *at, image##_t from) \
    {                                                                                       \
        out[I] = read_image##suffix(from, at[I].parts);                                     \
    }                                                                                       \
    kernel void store_##image##_##suffix(global color *in, global int4 *at,                 \
                                         write_only image##_t to)                           \
    {                                                                                       \
        write_image##suffix(to, at[I].parts, in[I]);                                        \
    }

#define ALL(image, parts, suffix, color)                                                        \
    LOAD_AND_STORE(image, parts, suffix, color)                                                 \
    kernel void sample_##image##_##suffix(global color *out, global float4 *at, image##_t from, \
                                          sampler_t sampler)                                    \
    {                                                                                           \
        out[I] = read_image##suffix(from, sampler, at[I].parts);                                \
    }

#define EACH_COLOR(KERNELS, image, parts) \
    KERNELS(image, parts, f, float4) KERNELS(image, parts, i, int4) KERNELS(image, parts, ui, uint4)

EACH_COLOR(ALL, image1d, x)
EACH_COLOR(ALL, image1d_array, xy)
EACH_COLOR(ALL, image2d, xy)
EACH_COLOR(ALL, image2d_array, xyzw)
EACH_COLOR(ALL, image3d, xyzw)
EACH_COLOR(LOAD_AND_STORE, image1d_buffer, x)
