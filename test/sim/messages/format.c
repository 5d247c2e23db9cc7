/* Surface formats, and how their bits stand for colours. */
#include "floats.h"
#include "surface.h"

enum {
    STORED = SAMPLED | WRITTEN,
    ALL = SAMPLED | WRITTEN | READ_TYPED,
    ALPHA = 3,
};

/* With what Skylake can do with each. Compressed and YUV formats are left out. */
static const struct format formats[] = {
    { "rgba", { 32, 32, 32, 32 }, FLOAT, 0, ALL },
    { "rgba", { 32, 32, 32, 32 }, SINT, 1, ALL },
    { "rgba", { 32, 32, 32, 32 }, UINT, 2, ALL },
    { "rgbx", { 32, 32, 32, 32 }, FLOAT, 6, SAMPLED },
    { "rgb", { 32, 32, 32 }, FLOAT, 64, SAMPLED },
    { "rgba", { 16, 16, 16, 16 }, UNORM, 128, STORED },
    { "rgba", { 16, 16, 16, 16 }, SNORM, 129, STORED },
    { "rgba", { 16, 16, 16, 16 }, SINT, 130, ALL },
    { "rgba", { 16, 16, 16, 16 }, UINT, 131, ALL },
    { "rgba", { 16, 16, 16, 16 }, FLOAT, 132, ALL },
    { "rg", { 32, 32 }, FLOAT, 133, ALL },
    { "rg", { 32, 32 }, SINT, 134, ALL },
    { "rg", { 32, 32 }, UINT, 135, ALL },
    { "rx", { 32, 32 }, FLOAT, 136, SAMPLED },
    { "rgbx", { 16, 16, 16, 16 }, UNORM, 142, SAMPLED },
    { "rgbx", { 16, 16, 16, 16 }, FLOAT, 143, SAMPLED },
    { "bgra", { 8, 8, 8, 8 }, UNORM, 192, STORED },
    { "bgra", { 8, 8, 8, 8 }, SRGB, 193, SAMPLED },
    { "rgba", { 10, 10, 10, 2 }, UNORM, 194, STORED },
    { "rgba", { 8, 8, 8, 8 }, UNORM, 199, STORED },
    { "rgba", { 8, 8, 8, 8 }, SRGB, 200, SAMPLED },
    { "rgba", { 8, 8, 8, 8 }, SNORM, 201, STORED },
    { "rgba", { 8, 8, 8, 8 }, SINT, 202, ALL },
    { "rgba", { 8, 8, 8, 8 }, UINT, 203, ALL },
    { "rg", { 16, 16 }, UNORM, 204, STORED },
    { "rg", { 16, 16 }, SNORM, 205, STORED },
    { "rg", { 16, 16 }, SINT, 206, ALL },
    { "rg", { 16, 16 }, UINT, 207, ALL },
    { "rg", { 16, 16 }, FLOAT, 208, ALL },
    { "bgra", { 10, 10, 10, 2 }, UNORM, 209, STORED },
    { "r", { 32 }, SINT, 214, ALL },
    { "r", { 32 }, UINT, 215, ALL },
    { "r", { 32 }, FLOAT, 216, ALL },
    { "rx", { 24, 8 }, UNORM, 217, SAMPLED },
    { "i", { 32 }, FLOAT, 227, SAMPLED },
    { "l", { 32 }, FLOAT, 228, SAMPLED },
    { "a", { 32 }, FLOAT, 229, SAMPLED },
    { "bgrx", { 8, 8, 8, 8 }, UNORM, 233, SAMPLED },
    { "bgrx", { 8, 8, 8, 8 }, SRGB, 234, SAMPLED },
    { "rgbx", { 8, 8, 8, 8 }, UNORM, 235, SAMPLED },
    { "rgbx", { 8, 8, 8, 8 }, SRGB, 236, SAMPLED },
    { "bgrx", { 10, 10, 10, 2 }, UNORM, 238, SAMPLED },
    { "bgr", { 5, 6, 5 }, UNORM, 256, STORED },
    { "bgra", { 5, 5, 5, 1 }, UNORM, 258, STORED },
    { "bgra", { 4, 4, 4, 4 }, UNORM, 260, STORED },
    { "rg", { 8, 8 }, UNORM, 262, STORED },
    { "rg", { 8, 8 }, SNORM, 263, STORED },
    { "rg", { 8, 8 }, SINT, 264, ALL },
    { "rg", { 8, 8 }, UINT, 265, ALL },
    { "r", { 16 }, UNORM, 266, STORED },
    { "r", { 16 }, SNORM, 267, STORED },
    { "r", { 16 }, SINT, 268, ALL },
    { "r", { 16 }, UINT, 269, ALL },
    { "r", { 16 }, FLOAT, 270, ALL },
    { "i", { 16 }, UNORM, 273, SAMPLED },
    { "l", { 16 }, UNORM, 274, SAMPLED },
    { "a", { 16 }, UNORM, 275, SAMPLED },
    { "i", { 16 }, FLOAT, 277, SAMPLED },
    { "l", { 16 }, FLOAT, 278, SAMPLED },
    { "a", { 16 }, FLOAT, 279, SAMPLED },
    { "bgrx", { 5, 5, 5, 1 }, UNORM, 282, WRITTEN },
    { "r", { 8 }, UNORM, 320, STORED },
    { "r", { 8 }, SNORM, 321, STORED },
    { "r", { 8 }, SINT, 322, ALL },
    { "r", { 8 }, UINT, 323, ALL },
    { "a", { 8 }, UNORM, 324, STORED },
    { "i", { 8 }, UNORM, 325, SAMPLED },
    { "l", { 8 }, UNORM, 326, SAMPLED },
    { "l", { 8 }, UINT, 338, SAMPLED },
    { "l", { 8 }, SINT, 339, SAMPLED },
    { "i", { 8 }, UINT, 340, SAMPLED },
    { "i", { 8 }, SINT, 341, SAMPLED },
    { "rgb", { 8, 8, 8 }, UNORM, 403, SAMPLED },
    { "rgb", { 16, 16, 16 }, UNORM, 412, SAMPLED },
    { "rgb", { 8, 8, 8 }, SRGB, 424, SAMPLED },
};

const struct format *format_find(unsigned number)
{
    for (size_t i = 0; i < LENGTH(formats); i++)
        if (formats[i].number == number)
            return &formats[i];
    return nullptr;
}

unsigned format_size_B(const struct format *format)
{
    return (format->widths[0] + format->widths[1] + format->widths[2] + format->widths[3]) / 8U;
}

uint32_t format_one(const struct format *format)
{
    return format->numbers >= UINT ? 1 : float_to_bits(1);
}

/* The texel's channels that a stored channel feeds, a bit each. */
static unsigned fed_by(char channel)
{
    static const uint8_t masks['z'] = { ['r'] = 1, ['g'] = 2, ['b'] = 4,
                                        ['a'] = 8, ['l'] = 7, ['i'] = 15 };
    return masks[(int)channel];
}

unsigned format_channels(const struct format *format)
{
    unsigned mask = 0;
    for (const char *channel = format->channels; *channel; channel++)
        mask |= fed_by(*channel);
    return mask;
}

static void feed(struct texel *texel, char channel, uint32_t value)
{
    FOR_EACH_BIT(index, fed_by(channel))
    texel->channels[index] = value;
}

static uint32_t expand(enum numbers numbers, unsigned width, uint32_t stored)
{
    double top = bits(UINT32_MAX, width - 1, 0), unit = stored / top;
    switch (numbers) {
    case UNORM:
        return float_to_bits((float)unit);
    case SNORM:
        return float_to_bits((float)fmax((double)sign_extend(stored, width) / floor(top / 2), -1));
    case SRGB:
        return float_to_bits(
            (float)(unit <= 0.04045 ? unit / 12.92 : pow((unit + 0.055) / 1.055, 2.4)));
    case FLOAT:
        return width == 16 ? float_to_bits(half_from_bits(stored)) : stored;
    case SINT:
        return (uint32_t)sign_extend(stored, width);
    default:
        return stored;
    }
}

/* Values that do not fit are clamped, integers too. */
static uint32_t shrink(enum numbers numbers, unsigned width, uint32_t value)
{
    double top = bits(UINT32_MAX, width - 1, 0), signed_top = floor(top / 2);
    switch (numbers) {
    case UNORM:
        return (uint32_t)rintf((float)(clamp_real(float_from_bits(value), 0, 1) * top));
    case SNORM:
        return (uint32_t)(int32_t)rintf(
            (float)(clamp_real(float_from_bits(value), -1, 1) * signed_top));
    case FLOAT:
        return width == 16 ? half_to_bits(float_from_bits(value)) : value;
    case SINT:
        return (uint32_t)(int32_t)clamp_real((int32_t)value, -signed_top - 1, signed_top);
    default:
        return (uint32_t)fmin(value, top);
    }
}

/* A texel's bytes, with room to read a qword at any of them. */
struct window {
    uint8_t bytes[16 + 8];
};

static uint64_t window_qword(const struct window *window, unsigned position)
{
    uint64_t qword;
    memcpy(&qword, &window->bytes[position / 8], sizeof qword);
    return qword;
}

struct texel format_unpack(const struct format *format, const uint8_t *bytes)
{
    struct window window = {};
    memcpy(window.bytes, bytes, format_size_B(format));
    struct texel texel = { { 0, 0, 0, format_one(format) } };
    for (unsigned i = 0, position = 0; format->channels[i]; position += format->widths[i++]) {
        char channel = format->channels[i];
        unsigned width = format->widths[i];
        uint32_t stored =
            bits((uint32_t)(window_qword(&window, position) >> position % 8), width - 1, 0);
        feed(&texel, channel,
             expand(format->numbers == SRGB && channel == 'a' ? UNORM : format->numbers, width,
                    stored));
    }
    return texel;
}

void format_pack(const struct format *format, struct texel texel, unsigned mask, uint8_t *bytes)
{
    struct window window = {};
    memcpy(window.bytes, bytes, format_size_B(format));
    for (unsigned i = 0, position = 0; format->channels[i]; position += format->widths[i++]) {
        unsigned source = fed_by(format->channels[i]) & mask, width = format->widths[i];
        if (!source)
            continue;
        uint64_t place = (uint64_t)bits(UINT32_MAX, width - 1, 0) << position % 8;
        uint64_t stored = shrink(format->numbers, width, texel.channels[__builtin_ctz(source)]);
        uint64_t qword =
            (window_qword(&window, position) & ~place) | (stored << position % 8 & place);
        memcpy(&window.bytes[position / 8], &qword, sizeof qword);
    }
    memcpy(bytes, window.bytes, format_size_B(format));
}

struct texel format_restrict(const struct format *format, struct texel texel)
{
    struct texel kept = { { 0, 0, 0, format_one(format) } };
    for (const char *channel = format->channels; *channel; channel++)
        if (fed_by(*channel))
            feed(&kept, *channel, texel.channels[__builtin_ctz(fed_by(*channel))]);
    return kept;
}
