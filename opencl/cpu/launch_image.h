/* Images and samplers, as kernels see them. */
#pragma once

#include "../compiler/descriptor.h"
#include "launch.h"

union tg_descriptor {
    struct tg_image_descriptor image;
    struct tg_sampler_descriptor sampler;
};

void tg_describe_image(const struct tg_launch_image *image, struct tg_image_descriptor *descriptor);
void tg_describe_sampler(const struct tg_launch_sampler *sampler,
                         struct tg_sampler_descriptor *descriptor);
