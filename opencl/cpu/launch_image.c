#include "launch_image.h"

void tg_describe_image(const struct tg_launch_image *image, struct tg_image_descriptor *descriptor)
{
    const struct tg_surface *surface = image->image.surface;
    *descriptor = (struct tg_image_descriptor){
        .data = (uint8_t *)image->image.memory.handle + image->image.memory.offset_B,
        .width_px = surface->level[0].width_px,
        .height_px = surface->level[0].height_px,
        .slices = surface->level[0].slices,
        .levels = surface->levels,
        .channel_order = image->format.image_channel_order,
        .channel_type = image->format.image_channel_data_type,
    };
}

void tg_describe_sampler(const struct tg_launch_sampler *sampler,
                         struct tg_sampler_descriptor *descriptor)
{
    *descriptor = (struct tg_sampler_descriptor){
        .normalized = sampler->normalized,
        .addressing = sampler->addressing,
        .filter = sampler->filter,
        .mip_filter = sampler->mip_filter ? sampler->mip_filter : CL_FILTER_NEAREST,
        .lod_min = sampler->lod_min,
        .lod_max = sampler->lod_max,
    };
}
