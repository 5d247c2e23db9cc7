/*
 * OpenCL C: every overload of read_image and write_image. image.cl defines them from this list,
 * and each program starts with it, as declarations. clang lacks those with three coordinates, and
 * declaring one overload hides all of clang's. Names are such as no program defines as a macro.
 */
#ifndef __TG_BODY
#define __TG_BODY(...) ;
#endif
#define __TG_OVERLOAD __attribute__((overloadable))

/* clang-format off */
#define __TG_FETCH(image, shape, coords, color, name)                                              \
    __TG_OVERLOAD color name(image _image, coords _at)                                             \
        __TG_BODY(return to_##color(__tg_texel_read(HANDLE(_image), place(shape, spread(_at))));)

#define __TG_SAMPLE(image, shape, coords, color, name)                                             \
    __TG_OVERLOAD color name(image _image, sampler_t _sampler, coords _at)                         \
        __TG_BODY(return to_##color(tg_sample(SAMPLING(_image, shape, color, _sampler, _at)));)

#define __TG_SAMPLE_LOD(image, shape, coords, steps, color, name)                                  \
    __TG_OVERLOAD color name(image _image, sampler_t _sampler, coords _at, float _lod)             \
        __TG_BODY(return to_##color(                                                               \
            tg_sample_lod(SAMPLING(_image, shape, color, _sampler, _at), _lod));)                  \
    __TG_OVERLOAD color name(image _image, sampler_t _sampler, coords _at, steps _dx, steps _dy)   \
        __TG_BODY(return name(_image, _sampler, _at,                                               \
                              tg_gradient_lod(HANDLE(_image), shape, spread(_dx), spread(_dy)));)

#define __TG_STORE(image, shape, coords, color, name)                                              \
    __TG_OVERLOAD void name(image _image, coords _at, color _color)                                \
        __TG_BODY(store(HANDLE(_image), place(shape, spread(_at)), 0, words(_color));)

#define __TG_STORE_LOD(image, shape, coords, color, name)                                          \
    __TG_OVERLOAD void name(image _image, coords _at, int _lod, color _color)                      \
        __TG_BODY(store(HANDLE(_image), place(shape, spread(_at)), _lod, words(_color));)

/* Apply one of those to each kind of colour. */
#define __TG_COLORS(macro, verb, ...)                                                              \
    macro(__VA_ARGS__, float4, verb##f) macro(__VA_ARGS__, int4, verb##i)                          \
    macro(__VA_ARGS__, uint4, verb##ui)
#define __TG_DEPTH(macro, verb, ...) macro(__VA_ARGS__, float, verb##f)

#if defined(__opencl_c_read_write_images)
#define __TG_IF_READ_WRITE(...) __VA_ARGS__
#else
#define __TG_IF_READ_WRITE(...)
#endif
#if defined(cl_khr_mipmap_image)
#define __TG_IF_LEVELS(...) __VA_ARGS__
#else
#define __TG_IF_LEVELS(...)
#endif

#define __TG_UNSAMPLED(each, image, shape, ints)                                                   \
    each(__TG_FETCH, read_image, __read_only image, shape, ints)                                   \
    each(__TG_STORE, write_image, __write_only image, shape, ints)                                 \
    __TG_IF_READ_WRITE(each(__TG_FETCH, read_image, __read_write image, shape, ints)               \
                       each(__TG_STORE, write_image, __read_write image, shape, ints))

#define __TG_LEVELS(each, reader, writer, shape, ints, floats, steps)                              \
    __TG_IF_LEVELS(each(__TG_SAMPLE_LOD, read_image, reader, shape, floats, steps)                 \
                   each(__TG_STORE_LOD, write_image, writer, shape, ints))

#define __TG_IMAGE(each, image, shape, ints, floats, steps)                                        \
    __TG_UNSAMPLED(each, image, shape, ints)                                                       \
    each(__TG_SAMPLE, read_image, __read_only image, shape, ints)                                  \
    each(__TG_SAMPLE, read_image, __read_only image, shape, floats)                                \
    __TG_LEVELS(each, __read_only image, __write_only image, shape, ints, floats, steps)           \
    __TG_IF_READ_WRITE(                                                                            \
        __TG_LEVELS(each, __read_write image, __read_write image, shape, ints, floats, steps))

__TG_UNSAMPLED(__TG_COLORS, image1d_buffer_t,  SHAPE_1D,       int)
__TG_IMAGE(__TG_COLORS, image1d_t,             SHAPE_1D,       int,  float,  float)
__TG_IMAGE(__TG_COLORS, image1d_array_t,       SHAPE_1D_ARRAY, int2, float2, float)
__TG_IMAGE(__TG_COLORS, image2d_t,             SHAPE_2D,       int2, float2, float2)
__TG_IMAGE(__TG_COLORS, image2d_array_t,       SHAPE_2D_ARRAY, int3, float3, float2)
__TG_IMAGE(__TG_COLORS, image2d_array_t,       SHAPE_2D_ARRAY, int4, float4, float2)
__TG_IMAGE(__TG_COLORS, image3d_t,             SHAPE_3D,       int3, float3, float3)
__TG_IMAGE(__TG_COLORS, image3d_t,             SHAPE_3D,       int4, float4, float4)
#if defined(cl_khr_depth_images)
__TG_IMAGE(__TG_DEPTH,  image2d_depth_t,       SHAPE_2D,       int2, float2, float2)
__TG_IMAGE(__TG_DEPTH,  image2d_array_depth_t, SHAPE_2D_ARRAY, int3, float3, float2)
__TG_IMAGE(__TG_DEPTH,  image2d_array_depth_t, SHAPE_2D_ARRAY, int4, float4, float2)
#endif
/* clang-format on */
