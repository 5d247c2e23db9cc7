/*
 * OpenCL C: what each device supplies for images. A place is (x, y, slice, level), whatever the
 * image's type. A colour is four words, which hold floats or integers as the format has it.
 */
#pragma once

typedef const global void *image_handle;

/* Width, height and slices of a level that the image has. */
__attribute__((const)) int4 __tg_image_size(image_handle image, int level);
__attribute__((const)) int __tg_image_levels(image_handle image);
/* OpenCL's channel order and channel type. */
__attribute__((const)) int2 __tg_image_format(image_handle image);

/* These take any place. Outside the image, a read gives the border colour and a write is lost. */
__attribute__((pure)) uint4 __tg_texel_read(image_handle image, int4 at);
/* Two reads from one row. The second is mostly the first's neighbour. */
__attribute__((pure)) uint8 __tg_texel_pair(image_handle image, int4 at, int next_x);
void __tg_texel_write(image_handle image, int4 at, uint4 color);

/* clang's own builtins, since a call of libclc's costs every compilation the opening of libclc. */
#define CONVERT __builtin_convertvector
#define FLOOR __builtin_elementwise_floor
#define RINT __builtin_elementwise_roundeven
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max
#define CLAMP(x, low, high) MIN(MAX(x, low), high) /* NaN gives low */
