/* Everything here derives from the library's format table, address patterns and layouts. */
#include "launch_image.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "../compiler/sampler.h"

static_assert(TG_IMAGE_LEVELS == TG_MAX_LEVELS, "a descriptor holds every level");

static struct tg_srgb_tables srgb;

static uint8_t srgb_code(union tg_color color)
{
    uint8_t element[4];
    tg_format_pack(TG_FORMAT_R8G8B8A8_UNORM_SRGB, &color, element);
    return element[0];
}

static void fill_srgb(void)
{
    union tg_color color = {};
    for (int code = 1; code < TG_SRGB_CODES; code++) {
        /* Positive floats are ordered as their bits are. */
        union tg_color below = color;
        tg_format_unpack(TG_FORMAT_R8G8B8A8_UNORM_SRGB, (uint8_t[4]){ code }, &color);
        union tg_color least = color;
        while (least.u[0] - below.u[0] > 1) {
            union tg_color middle = { .u = { (below.u[0] + least.u[0]) / 2 } };
            *(srgb_code(middle) < code ? &below : &least) = middle;
        }
        srgb.linear[code] = color.f[0];
        srgb.least[code] = least.f[0];
    }
}

static enum tg_texel_type texel_type(const struct tg_format_info *info)
{
    static const enum tg_texel_type types[] = {
        [TG_TYPE_UNORM] = TG_TEXEL_UNORM, [TG_TYPE_SNORM] = TG_TEXEL_SNORM,
        [TG_TYPE_UINT] = TG_TEXEL_UINT,   [TG_TYPE_SINT] = TG_TEXEL_SINT,
        [TG_TYPE_FLOAT] = TG_TEXEL_FLOAT,
    };
    if (info->color_space == TG_COLOR_SPACE_SRGB)
        return TG_TEXEL_SRGB;
    bool is_half = info->type == TG_TYPE_FLOAT && info->channels[0].bits == 16;
    return is_half ? TG_TEXEL_HALF : types[info->type];
}

static void add_channel(struct tg_image_form *form, struct tg_channel channel)
{
    static const struct {
        uint8_t first, count;
    } components[] = {
        [TG_CHANNEL_R] = { 0, 1 }, [TG_CHANNEL_G] = { 1, 1 }, [TG_CHANNEL_B] = { 2, 1 },
        [TG_CHANNEL_A] = { 3, 1 }, [TG_CHANNEL_L] = { 0, 3 }, [TG_CHANNEL_I] = { 0, 4 },
        [TG_CHANNEL_X] = { 0, 0 },
    };
    for (unsigned i = 0; i < components[channel.name].count; i++) {
        unsigned component = components[channel.name].first + i;
        form->start_bit[component] = channel.start_bit;
        form->max_code[component] = UINT32_MAX >> (32 - channel.bits);
        form->is_written[component] = i == 0;
    }
}

static struct tg_axis axis_of(uint64_t mask)
{
    struct tg_axis axis = {};
    for (int i = 0, bits = 0; mask && i < TG_AXIS_RUNS; i++) {
        /* Adding the lowest bit carries through its run. */
        axis.mask[i] = mask & ~(mask + (mask & -mask));
        axis.shift[i] = __builtin_ctzll(mask) - bits;
        bits += __builtin_popcountll(axis.mask[i]);
        mask ^= axis.mask[i];
    }
    assert(!mask);
    return axis;
}

static struct tg_image_form form_of(const struct tg_launch_image *image, uint32_t arg)
{
    const struct tg_surface *surface = image->image.surface;
    const struct tg_format_info *info = tg_format_info(surface->format);
    struct tg_pattern pattern = surface->level[0].grid.pattern;
    assert(!pattern.z && !pattern.swizzle);
    struct tg_image_form form = {
        .arg = arg,
        .channel_order = image->format.image_channel_order,
        .channel_type = image->format.image_channel_data_type,
        .type = texel_type(info),
        .element_B = info->element_B,
        .has_levels = surface->levels > 1,
        .is_small = surface->size_B <= INT32_MAX,
        .band_log2 = __builtin_popcount(pattern.y),
        .x = axis_of(~(uint64_t)pattern.y),
        .y = axis_of(pattern.y),
    };
    for (uint32_t i = 0; i < info->channel_count; i++)
        add_channel(&form, info->channels[i]);
    return form;
}

void tg_describe_image(const struct tg_launch_image *image, struct tg_image_descriptor *descriptor)
{
    static pthread_once_t srgb_once = PTHREAD_ONCE_INIT;
    const struct tg_surface *surface = image->image.surface;
    if (tg_format_info(surface->format)->color_space == TG_COLOR_SPACE_SRGB)
        pthread_once(&srgb_once, fill_srgb);
    descriptor->data = (uint8_t *)image->image.memory.handle + image->image.memory.offset_B;
    descriptor->srgb = &srgb;
    descriptor->levels = surface->levels;
    for (uint32_t i = 0; i < surface->levels; i++) {
        const struct tg_level *level = &surface->level[i];
        assert(!level->grid.group_log2 && !level->grid.z);
        descriptor->level[i] = (struct tg_image_level){
            .width_px = level->width_px,
            .height_px = level->height_px,
            .slices = level->slices,
            .band_pitch_B = level->grid.band_pitch_B,
            .x_B = level->grid.x_B,
            .y = level->grid.y,
            .group_rows = level->grid.group_rows,
            .group_B = level->grid.group_B,
        };
    }
}

static uint64_t fixed_lod(float lod)
{
    return (uint64_t)lrintf(fminf(fmaxf(lod, 0), TG_MAX_LEVELS) * TG_SAMPLER_LOD_ONE);
}

uint64_t tg_sampler_value(const struct tg_launch_sampler *sampler)
{
    return tg_sampler_mode(sampler->normalized, sampler->addressing, sampler->filter) |
           (sampler->mip_filter == CL_FILTER_LINEAR ? TG_SAMPLER_MIP_LINEAR : 0) |
           fixed_lod(sampler->lod_min) << TG_SAMPLER_LOD_MIN_BIT |
           fixed_lod(sampler->lod_max) << TG_SAMPLER_LOD_MAX_BIT;
}

size_t tg_fill_key(const struct tg_kernel_info *kernel, const union tg_launch_arg *args,
                   uint32_t lanes, union tg_constant_arg *key)
{
    size_t count = 0;
    memset(key, 0, sizeof *key);
    key[count++].lanes = lanes;
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        if (kernel->args[i].kind == TG_ARG_IMAGE) {
            key[count++].image = form_of(&args[i].image, i);
        } else if (kernel->args[i].kind == TG_ARG_SAMPLER) {
            memset(&key[count], 0, sizeof *key);
            key[count++].sampler_mode = tg_sampler_value(&args[i].sampler) & TG_SAMPLER_MODE;
        }
    }
    return count * sizeof *key;
}
