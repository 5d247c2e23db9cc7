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

/* A colour or a depth, to and from words. */
#define COLOR(type)                         \
    static type to_##type(uint4 words)      \
    {                                       \
        return as_##type(words);            \
    }                                       \
    static OVERLOAD uint4 words(type color) \
    {                                       \
        return as_uint4(color);             \
    }
COLOR(float4)
COLOR(int4)
COLOR(uint4)

static float to_float(uint4 words)
{
    return as_float(words.x);
}

static OVERLOAD uint4 words(float depth)
{
    return as_uint(depth);
}

/* Integers cannot be filtered, so they take the nearest texel. */
#define IS_REAL(color) _Generic((color)0, float: true, float4: true, default: false)

static ulong value_of(sampler_t sampler, bool may_filter)
{
    ulong value = (ulong)__builtin_astype(sampler, constant void *);
    return may_filter ? value : value & ~(ulong)(TG_SAMPLER_LINEAR | TG_SAMPLER_MIP_LINEAR);
}

static void store(image_handle image, int4 at, int level, uint4 color)
{
    __tg_texel_write(image, (int4)(at.xyz, level), color);
}

#define SAMPLING(image, shape, color, sampler, at) \
    HANDLE(image), shape, value_of(sampler, IS_REAL(color)), place(shape, spread(at))

/* Every overload is defined, whichever extensions a device declares. */
#define cl_khr_mipmap_image 1
#define cl_khr_depth_images 1
#define __TG_BODY(...) { __VA_ARGS__ }
#include "image_access.h"

#define SIZE __tg_image_size(HANDLE(image), 0)
#define QUERY_AS(access, type, result, name, value)     \
    OVERLOAD result get_image_##name(access type image) \
    {                                                   \
        return value;                                   \
    }

/* clang-format off */
#define QUERY(...)                    \
    QUERY_AS(read_only, __VA_ARGS__)  \
    QUERY_AS(write_only, __VA_ARGS__) \
    QUERY_AS(read_write, __VA_ARGS__)
#define QUERIES_1D(type)                                                    \
    QUERY(type, int, width, SIZE.x)                                         \
    QUERY(type, int, channel_order, __tg_image_format(HANDLE(image)).x)     \
    QUERY(type, int, channel_data_type, __tg_image_format(HANDLE(image)).y) \
    QUERY(type, int, num_mip_levels, __tg_image_levels(HANDLE(image)))
#define QUERIES_2D(type) \
    QUERIES_1D(type) QUERY(type, int, height, SIZE.y) QUERY(type, int2, dim, SIZE.xy)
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
