#include "samples.h"

#include <inttypes.h>
#include <math.h>

#include "report.h"

bool byte_order_of(enum tg_format id, struct byte_order *order)
{
    const struct tg_format_info *format = tg_format_info(id);
    const struct tg_channel *channels = format->channels;
    if (format->type != TG_TYPE_UNORM || format->channel_count < 3)
        return false;
    for (uint32_t i = 0; i < format->channel_count; i++)
        if (channels[i].bits != 8)
            return false;
    bool has_fourth = format->channel_count == 4;
    *order = (struct byte_order){ .is_bgr = channels[0].name == TG_CHANNEL_B,
                                  .has_alpha = has_fourth && channels[3].name == TG_CHANNEL_A,
                                  .has_filler = has_fourth && channels[3].name == TG_CHANNEL_X };
    return channels[1].name == TG_CHANNEL_G;
}

/* The width of each of red, green, blue and alpha; 0 for those that the format lacks. */
struct widths {
    uint32_t bits[4];
    bool is_alpha_only; /* such a format is shown as grey, like any single channel */
};

static struct widths widths_of(const struct tg_format_info *format)
{
    struct widths widths = { 0 };
    for (uint32_t i = 0; i < format->channel_count; i++) {
        struct tg_channel channel = format->channels[i];
        if (channel.name != TG_CHANNEL_X)
            widths.bits[channel.name <= TG_CHANNEL_A ? channel.name : TG_CHANNEL_R] = channel.bits;
    }
    widths.is_alpha_only = widths.bits[TG_CHANNEL_R] == 0;
    return widths;
}

struct samples samples_for(enum tg_format format)
{
    struct widths widths = widths_of(tg_format_info(format));
    struct samples samples = { .channels = widths.bits[TG_CHANNEL_G] ? 3 : 1, .depth = 8 };
    samples.channels += widths.bits[TG_CHANNEL_A] && !widths.is_alpha_only;
    for (size_t i = 0; i < COUNT(widths.bits); i++)
        if (widths.bits[i] > 8)
            samples.depth = 16;
    return samples;
}

static bool is_integer(const struct tg_format_info *format)
{
    return format->type == TG_TYPE_UINT || format->type == TG_TYPE_SINT;
}

static uint32_t sample_max(struct samples samples)
{
    return (1U << samples.depth) - 1;
}

static bool has_alpha(struct samples samples)
{
    return samples.channels % 2 == 0;
}

static uint32_t load_sample(struct samples samples, const uint8_t *pixel, uint32_t index)
{
    return samples.depth == 8 ? pixel[index] : pixel[2 * index] << 8 | pixel[2 * index + 1];
}

static uint8_t *store_sample(struct samples samples, uint8_t *to, uint32_t value)
{
    if (samples.depth == 16)
        *to++ = (uint8_t)(value >> 8);
    *to++ = (uint8_t)value;
    return to;
}

static uint32_t sample_of_channel(struct samples samples, const struct widths *widths,
                                  const uint8_t *pixel, uint32_t channel)
{
    if (channel != TG_CHANNEL_A)
        return load_sample(samples, pixel, samples.channels < 3 ? 0 : channel);
    if (has_alpha(samples))
        return load_sample(samples, pixel, samples.channels - 1);
    return widths->is_alpha_only ? load_sample(samples, pixel, 0) : sample_max(samples);
}

/* Every sRGB format has a byte order, so neither direction meets pack's transfer curve. */
void samples_to_elements(struct conversion *conversion, const uint8_t *from, uint8_t *to,
                         uint64_t pixels)
{
    const struct tg_format_info *format = tg_format_info(conversion->format);
    struct samples samples = conversion->samples;
    struct widths widths = widths_of(format);
    for (; pixels--; from += samples.channels * samples.depth / 8, to += format->element_B) {
        union tg_color color;
        for (uint32_t i = 0; i < COUNT(color.u); i++) {
            uint64_t value = sample_of_channel(samples, &widths, from, i);
            if (!is_integer(format)) {
                color.f[i] = (float)value / (float)sample_max(samples);
                continue;
            }
            color.u[i] = (uint32_t)value;
            if (widths.bits[i] && value >> (widths.bits[i] - (format->type == TG_TYPE_SINT)))
                conversion->clamped++;
        }
        tg_format_pack(conversion->format, &color, to);
    }
}

static uint32_t sample_of_color(struct conversion *conversion, enum tg_channel_type type,
                                const union tg_color *color, uint32_t channel)
{
    double most = sample_max(conversion->samples);
    double value = type == TG_TYPE_UINT   ? color->u[channel]
                   : type == TG_TYPE_SINT ? color->i[channel]
                                          : color->f[channel] * most;
    if (value >= 0 && value <= most)
        return (uint32_t)lrint(value);
    conversion->clamped++;
    return value > 0 ? (uint32_t)most : 0; /* NaN too */
}

void elements_to_samples(struct conversion *conversion, const uint8_t *from, uint8_t *to,
                         uint64_t pixels)
{
    const struct tg_format_info *format = tg_format_info(conversion->format);
    struct samples samples = conversion->samples;
    bool ends_in_alpha = has_alpha(samples) || widths_of(format).is_alpha_only;
    for (; pixels--; from += format->element_B) {
        union tg_color color;
        tg_format_unpack(conversion->format, from, &color);
        for (uint32_t i = 0; i < samples.channels; i++) {
            uint32_t channel = ends_in_alpha && i + 1 == samples.channels ? TG_CHANNEL_A : i;
            to = store_sample(samples, to,
                              sample_of_color(conversion, format->type, &color, channel));
        }
    }
}

void report_clamping(const struct conversion *conversion, const char *destination)
{
    if (conversion->clamped)
        report("clamped %" PRIu64 " value%s that %s cannot hold", conversion->clamped,
               conversion->clamped == 1 ? "" : "s", destination);
}
