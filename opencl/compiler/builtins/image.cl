/* The image functions: from OpenCL C's many types to one kind of handle, place and colour. */
#include "image_sample.h"

#define HANDLE(image) __builtin_astype(image, image_handle)

/* Coordinates of any length, with zeros for those that are missing or unused. */
#define COORDINATES(type)                                       \
    static OVERLOAD type##4 spread(type at)                     \
    {                                                           \
        return (type##4)(at, 0, 0, 0);                          \
    }                                                           \
    static OVERLOAD type##4 spread(type##2 at)                  \
    {                                                           \
        return (type##4)(at, 0, 0);                             \
    }                                                           \
    static OVERLOAD type##4 spread(type##3 at)                  \
    {                                                           \
        return (type##4)(at, 0);                                \
    }                                                           \
    static OVERLOAD type##4 spread(type##4 at)                  \
    {                                                           \
        return spread(at.xyz);                                  \
    }                                                           \
    static OVERLOAD type##4 place(enum shape shape, type##4 at) \
    {                                                           \
        return shape == SHAPE_1D_ARRAY ? at.xzyw : at;          \
    }
COORDINATES(int)
COORDINATES(float)

/* A colour to and from words. Integers cannot be filtered, so they take the nearest texel. */
#define COLOR(type, lanes, filters)                                                         \
    static type to_##type(uint4 words)                                                      \
    {                                                                                       \
        return as_##type(words.lanes);                                                      \
    }                                                                                       \
    static OVERLOAD uint4 words(type color)                                                 \
    {                                                                                       \
        uint4 words = 0;                                                                    \
        words.lanes = __builtin_astype(color, __typeof__(words.lanes + 0));                 \
        return words;                                                                       \
    }                                                                                       \
    static ulong sampler_for_##type(sampler_t sampler)                                      \
    {                                                                                       \
        ulong bits = (ulong)__builtin_astype(sampler, constant void *);                     \
        return filters ? bits : bits & ~(ulong)(TG_SAMPLER_LINEAR | TG_SAMPLER_MIP_LINEAR); \
    }
COLOR(float, x, true)
COLOR(float4, xyzw, true)
COLOR(int4, xyzw, false)
COLOR(uint4, xyzw, false)

static void store(image_handle image, int4 at, int level, uint4 color)
{
    __tg_texel_write(image, (int4)(at.xyz, level), color);
}

#define SAMPLING(image, shape, color, sampler, at) \
    HANDLE(image), shape, sampler_for_##color(sampler), place(shape, spread(at))
#define cl_khr_mipmap_image 1
#define cl_khr_depth_images 1
#define __TG_BODY(...) \
    {                  \
        __VA_ARGS__    \
    }
#include "image_access.h"

#define SIZE __tg_image_size(HANDLE(image), 0)
#define QUERY_AS(access, type, result, name, value)     \
    OVERLOAD result get_image_##name(access type image) \
    {                                                   \
        return value;                                   \
    }
#define QUERY(...)                   \
    QUERY_AS(read_only, __VA_ARGS__) \
    QUERY_AS(write_only, __VA_ARGS__) QUERY_AS(read_write, __VA_ARGS__)

/* clang-format off */
#define QUERIES_1D(type)                                                    \
    QUERY(type, int, width, SIZE.x)                                         \
    QUERY(type, int, channel_order, __tg_image_format(HANDLE(image)).x)     \
    QUERY(type, int, channel_data_type, __tg_image_format(HANDLE(image)).y) \
    QUERY(type, int, num_mip_levels, __tg_image_levels(HANDLE(image)))
#define QUERIES_2D(type) QUERIES_1D(type) QUERY(type, int, height, SIZE.y) QUERY(type, int2, dim, SIZE.xy)
#define QUERIES_ARRAY(queries, type) queries(type) QUERY(type, size_t, array_size, SIZE.z)

QUERIES_1D(image1d_t)
QUERIES_1D(image1d_buffer_t)
QUERIES_2D(image2d_t)
QUERIES_2D(image2d_depth_t)
QUERIES_ARRAY(QUERIES_1D, image1d_array_t)
QUERIES_ARRAY(QUERIES_2D, image2d_array_t)
QUERIES_ARRAY(QUERIES_2D, image2d_array_depth_t)
QUERIES_1D(image3d_t)
QUERY(image3d_t, int, height, SIZE.y)
QUERY(image3d_t, int, depth, SIZE.z)
QUERY(image3d_t, int4, dim, (int4)(SIZE.xyz, 0))
/* clang-format on */
