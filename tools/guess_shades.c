#include "guess_shades.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    MAX_SHADES = 48 << 20,
    SHADE_BITS = 10,   /* of a channel: finer steps hold only noise */
    FRACTION_BITS = 7, /* likewise, of a float */
    BIT = 16,          /* costs are summed in sixteenths of a bit */
};

/* The bits of a channel that count. They lie within two bytes. */
struct field {
    uint32_t low_B, high_B, shift, mask, sign, weight;
};

static struct field field_of(struct tg_channel channel, uint32_t weight)
{
    uint32_t dropped = 0, bits = MIN(channel.bits, 16);
    if (channel.type == TG_TYPE_FLOAT) {
        /* A float's bits rise with its value. Six above the fraction hold enough exponent. */
        dropped = (channel.bits == 16 ? 10 : 23) - FRACTION_BITS;
        bits = MIN(channel.bits - dropped, FRACTION_BITS + 6);
    } else if (channel.type == TG_TYPE_UNORM || channel.type == TG_TYPE_SNORM) {
        bits = MIN(channel.bits, SHADE_BITS);
        dropped = channel.bits - bits;
    }
    uint32_t start = channel.start_bit + dropped;
    bits = MIN(bits, 16 - start % 8);
    bool is_signed = channel.type == TG_TYPE_SNORM || channel.type == TG_TYPE_SINT;
    return (struct field){ .low_B = start / 8,
                           .high_B = (start + bits - 1) / 8,
                           .shift = start % 8,
                           .mask = (1U << bits) - 1,
                           .sign = is_signed ? 1U << (bits - 1) : 0,
                           .weight = weight };
}

struct shader {
    struct field fields[4];
    uint32_t count, unit_B;
};

/* The weights differ so that a change of hue alone still shows. */
static struct shader shader_of(const struct tg_format_info *format)
{
    static const uint32_t weights[] = { 2, 4, 1, 1 };
    bool is_split = !powerof2(format->element_B);
    struct shader shader = { .unit_B = format->element_B / (is_split ? MAX_STEP : 1) };
    uint32_t channels = is_split                ? 1
                        : format->channel_count ? format->channel_count
                                                : MIN(format->element_B, 4);
    for (uint32_t i = 0; i < channels; i++) {
        struct tg_channel byte = { TG_CHANNEL_R, TG_TYPE_UNORM, (uint8_t)(8 * i), 8 };
        struct tg_channel channel = format->channel_count ? format->channels[i] : byte;
        if (channel.name != TG_CHANNEL_X)
            shader.fields[shader.count++] = field_of(channel, weights[i]);
    }
    return shader;
}

static void shade(const struct shader *shader, const uint8_t *from, int16_t *to, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++, from += shader->unit_B) {
        uint32_t sum = 0;
        for (const struct field *field = shader->fields; field < shader->fields + shader->count;
             field++) {
            uint32_t pair = from[field->low_B] | from[field->high_B] << 8;
            sum += ((pair >> field->shift & field->mask) ^ field->sign) * field->weight;
        }
        to[i] = (int16_t)sum;
    }
}

static double noise_bits(const struct shader *shader)
{
    enum {
        SAMPLES = 512
    };
    uint8_t bytes[SAMPLES * sizeof(union tg_color)];
    unsigned seed = 1;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)rand_r(&seed);
    int16_t values[SAMPLES];
    shade(shader, bytes, values, SAMPLES);
    double bits = 0;
    for (size_t i = 1; i < SAMPLES; i++)
        bits += difference_bits(values[i], values[i - 1]);
    return bits / (SAMPLES - 1);
}

bool shades_init(struct shades *shades, enum tg_format format, struct bytes dump)
{
    struct shader shader = shader_of(tg_format_info(format));
    *shades = (struct shades){ .count = MIN(dump.size_B / shader.unit_B, MAX_SHADES),
                               .unit_B = shader.unit_B,
                               .step = tg_format_info(format)->element_B / shader.unit_B,
                               .noise_bits = noise_bits(&shader) };
    if (!buffer_alloc(&shades->memory, (PROBE + shades->count + BLOCK_B) * sizeof(int16_t)))
        return false;
    int16_t *values = (int16_t *)shades->memory.data + PROBE;
    shade(&shader, dump.data, values, shades->count);
    shades->values = values;
    return true;
}

/* A float's bits are its logarithm, near enough, and compilers vectorise the conversion. */
static inline int32_t cost_of(int16_t difference)
{
    int16_t negated = (int16_t)-difference;
    uint16_t size = (uint16_t)MAX(difference, negated);
    union {
        float value;
        int32_t bits;
    } number = { (float)(size + 1) };
    return (number.bits >> 19) - 127 * BIT;
}

double difference_bits(int16_t a, int16_t b)
{
    return (double)cost_of((int16_t)(a - b)) / BIT;
}

static inline int32_t difference_cost(const int16_t *a, const int16_t *b)
{
    int32_t cost = 0;
    for (int i = 0; i < PROBE; i++)
        cost += cost_of((int16_t)(a[i] - b[i]));
    return cost;
}

/* The predictor is LOCO-I's: the median of left, above, and the plane through the corner. */
static inline int32_t prediction_cost(const int16_t *row, const int16_t *above, uint32_t step)
{
    const int16_t *left = row - step, *corner = above - step;
    int32_t cost = 0;
    for (int i = 0; i < PROBE; i++) {
        int16_t low = MIN(left[i], above[i]), high = MAX(left[i], above[i]);
        int16_t plane = (int16_t)(left[i] + above[i] - corner[i]);
        int16_t capped = MIN(plane, high);
        cost += cost_of((int16_t)(row[i] - MAX(low, capped)));
    }
    return cost;
}

double roughness_bits(const int16_t *row, uint32_t step)
{
    return (double)difference_cost(row, row - step) / (BIT * PROBE);
}

double prediction_bits(const int16_t *row, const int16_t *next_to, uint32_t step)
{
    return (double)prediction_cost(row, next_to, step) / (BIT * PROBE);
}

/*
 * The weights, in sixteenths, were tuned with bench/guess. Tiles keep 16 bytes of a row together,
 * so with pixels that large a wrong layout can transpose the picture, which must not gain by it.
 */
double row_bits(const struct shades *shades, const int16_t *row, const int16_t *above,
                uint64_t count)
{
    int32_t left_weight = shades->unit_B < 16 ? 9 : 5;
    int64_t cost = 0;
    for (; count; count -= PROBE, row += PROBE, above += PROBE) {
        int32_t left = difference_cost(row, row - shades->step);
        cost += 6 * prediction_cost(row, above, shades->step) + left_weight * left;
        if (left) /* or a vertical gradient would cost most in its right layout */
            cost += (10 - left_weight) * difference_cost(row, above);
    }
    return (double)cost / (16 * BIT);
}
