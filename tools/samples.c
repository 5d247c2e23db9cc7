#include "samples.h"

#include <inttypes.h>
#include <sys/param.h>
#include <tegula/transfer.h>

#include "report.h"

/* The width of red, green, blue or alpha; 0 if the format lacks it. */
static uint32_t bits_of(const struct tg_format_info *format, enum tg_channel_name name)
{
    for (uint32_t i = 0; i < format->channel_count; i++) {
        struct tg_channel channel = format->channels[i];
        bool is_grey = channel.name == TG_CHANNEL_L || channel.name == TG_CHANNEL_I;
        if ((is_grey ? TG_CHANNEL_R : channel.name) == name)
            return channel.bits;
    }
    return 0;
}

static bool is_integer(const struct tg_format_info *format)
{
    return format->type == TG_TYPE_UINT || format->type == TG_TYPE_SINT;
}

enum tg_format alpha_as_red(enum tg_format format)
{
    const struct tg_format_info *info = tg_format_info(format);
    if (!bits_of(info, TG_CHANNEL_R)) {
        char name[32] = "";
        append(name, sizeof name, "R%s", info->name + 1);
        tg_format_from_name(name, &format);
    }
    return format;
}

struct samples samples_for(enum tg_format format)
{
    struct samples samples = { alpha_as_red(format), .depth = 8 };
    const struct tg_format_info *info = tg_format_info(samples.stand_for);
    samples.channels = (bits_of(info, TG_CHANNEL_G) ? 3 : 1) + (bits_of(info, TG_CHANNEL_A) != 0);
    for (enum tg_channel_name name = TG_CHANNEL_R; name <= TG_CHANNEL_A; name++)
        if (bits_of(info, name) > 8)
            samples.depth = 16;
    return samples;
}

enum tg_format samples_format(struct samples samples)
{
    /* By the channels, then the depth. */
    static const enum tg_format levels[][2] = {
        { TG_FORMAT_R8_UNORM, TG_FORMAT_R16_UNORM },
        { TG_FORMAT_R8A8_UNORM, TG_FORMAT_R16A16_UNORM },
        { TG_FORMAT_R8G8B8A8_UNORM, TG_FORMAT_R16G16B16A16_UNORM },
    };
    static const enum tg_format integers[][2] = {
        { TG_FORMAT_R8_UINT, TG_FORMAT_R16_UINT },
        { TG_FORMAT_R8A8_UINT, TG_FORMAT_R16A16_UINT },
        { TG_FORMAT_R8G8B8A8_UINT, TG_FORMAT_R16G16B16A16_UINT },
    };
    const struct tg_format_info *format = tg_format_info(samples.stand_for);
    if (format->color_space == TG_COLOR_SPACE_SRGB)
        return TG_FORMAT_R8G8B8A8_UNORM_SRGB;
    return (is_integer(format) ? integers
                               : levels)[MIN(samples.channels, 3) - 1][samples.depth == 16];
}

bool convert_rows(const struct tg_linear *from, const struct tg_linear *to, uint32_t width_px,
                  uint32_t rows)
{
    struct tg_surface surface;
    struct tg_surface_desc desc = { from->format, TG_TILING_LINEAR, .gen = TG_GEN_NONE,
                                    .width_px = width_px, .height_px = rows };
    struct tg_image image = { &surface, tg_host_memory(from->data, from->size_B) };
    return succeeded(tg_surface_init(&surface, &desc)) &&
           succeeded(tg_read(nullptr, &image, nullptr, to));
}

static struct tg_linear run_of(enum tg_format format, const void *data, uint64_t count)
{
    return (struct tg_linear){ .const_data = data,
                               .size_B = count * tg_format_info(format)->element_B,
                               .format = format };
}

/* One side is a PNG, so the values that fit start at 0. */
static bool count_clamped(struct conversion *conversion, const uint8_t *pixels, uint64_t count)
{
    const struct tg_format_info *format = tg_format_info(conversion->to);
    float most[4], values[1024][4];
    for (enum tg_channel_name name = TG_CHANNEL_R; name <= TG_CHANNEL_A; name++) {
        uint64_t codes = UINT64_C(1) << bits_of(format, name) >> (format->type == TG_TYPE_SINT);
        most[name] = !bits_of(format, name) ? 0 : is_integer(format) ? (float)(codes - 1) : 1;
    }
    for (uint64_t some; count; count -= some) {
        some = MIN(count, COUNT(values));
        struct tg_linear from = run_of(conversion->from, pixels, some);
        struct tg_linear to = run_of(TG_FORMAT_R32G32B32A32_FLOAT, values, some);
        if (!convert_rows(&from, &to, some, 1))
            return false;
        for (uint64_t i = 0; i < some; i++)
            for (size_t c = 0; c < COUNT(most); c++)
                conversion->clamped += most[c] && !(values[i][c] >= 0 && values[i][c] <= most[c]);
        pixels += from.size_B;
    }
    return true;
}

bool convert_pixels(struct conversion *conversion, const uint8_t *from, uint8_t *to, uint64_t count)
{
    bool always_fits = tg_format_info(conversion->from)->type == TG_TYPE_UNORM;
    for (uint64_t some; count; count -= some) {
        some = MIN(count, 1 << 20);
        struct tg_linear source = run_of(conversion->from, from, some);
        struct tg_linear result = run_of(conversion->to, to, some);
        if (!convert_rows(&source, &result, some, 1) ||
            (!always_fits && !count_clamped(conversion, from, some)))
            return false;
        from += source.size_B;
        to += result.size_B;
    }
    return true;
}

void report_clamping(const struct conversion *conversion, const char *destination)
{
    if (conversion->clamped)
        report("clamped %" PRIu64 " value%s that %s cannot hold", conversion->clamped,
               conversion->clamped == 1 ? "" : "s", destination);
}
