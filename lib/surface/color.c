/* Colours, to and from the bytes of an element. */
#include "surface/channel.h"

/* IEC 61966-2-1. The power 2.4 is a square times the square's fifth root, which spares libm. */
double tg_srgb_to_linear(double encoded)
{
    if (encoded <= 0.04045)
        return encoded / 12.92;
    double base = (encoded + 0.055) / 1.055;
    double square = base * base;
    /* Newton's method falls towards the root from above, until rounding stops it. */
    for (double root = 1;;) {
        double next = (4 * root + square / (root * root * root * root)) / 5;
        if (next >= root)
            return square * root;
        root = next;
    }
}

float tg_srgb_decode(uint32_t code)
{
    return (float)tg_srgb_to_linear(code / 255.0);
}

uint32_t tg_srgb_encode(float linear)
{
    uint32_t code = 0;
    for (uint32_t bit = 0x80; bit; bit >>= 1)
        if (linear >= tg_srgb_to_linear(((code | bit) - 0.5) / 255))
            code |= bit;
    return code;
}

static enum tg_status check(const struct tg_format_info *info, const void *from, const void *to)
{
    if (!from || !to)
        return TG_ERROR_NULL;
    if (!info)
        return TG_ERROR_FORMAT;
    return info->element_B ? TG_OK : TG_ERROR_FORMAT_RAW;
}

enum tg_status tg_format_pack(enum tg_format format, const union tg_color *color, void *element)
{
    const struct tg_format_info *info = tg_format_info(format);
    enum tg_status status = check(info, color, element);
    if (status != TG_OK)
        return status;

    union tg_color packed = info->channel_count ? (union tg_color){ .u = {} } : *color;
    for (uint32_t i = 0; i < info->channel_count; i++) {
        struct tg_channel channel = info->channels[i];
        uint32_t value = color->u[channel.name <= TG_CHANNEL_A ? channel.name : TG_CHANNEL_R];
        uint32_t code = tg_channel_encode(channel, tg_channel_is_srgb(info, channel), value);
        tg_channel_store(channel, code, packed.bytes);
    }
    memcpy(element, packed.bytes, info->element_B);
    return TG_OK;
}

enum tg_status tg_format_unpack(enum tg_format format, const void *element, union tg_color *color)
{
    const struct tg_format_info *info = tg_format_info(format);
    enum tg_status status = check(info, element, color);
    if (status != TG_OK)
        return status;

    union tg_color result = { .u = {} };
    if (info->channel_count)
        result.u[3] = info->type == TG_TYPE_UINT || info->type == TG_TYPE_SINT ? 1 : TG_FLOAT_ONE;
    else
        memcpy(result.bytes, element, info->element_B);
    for (uint32_t i = 0; i < info->channel_count; i++) {
        struct tg_channel channel = info->channels[i];
        uint32_t value = tg_channel_decode(channel, tg_channel_is_srgb(info, channel),
                                           tg_channel_load(channel, element));
        for (int component = 0; component < 4; component++)
            if (tg_channel_components(channel) >> component & 1)
                result.u[component] = value;
    }
    *color = result;
    return TG_OK;
}
