/* Images and samplers, as kernels see them. */
#pragma once

#include "../compiler/descriptor.h"
#include "launch.h"

/* Writes what the kernel's code is specialised on, and returns its size in bytes. */
size_t tg_fill_key(const struct tg_kernel_info *kernel, const union tg_launch_arg *args,
                   uint32_t lanes, union tg_constant_arg *key);

void tg_describe_image(const struct tg_launch_image *image, struct tg_image_descriptor *descriptor);

uint64_t tg_sampler_value(const struct tg_launch_sampler *sampler);
