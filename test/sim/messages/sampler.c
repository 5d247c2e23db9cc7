/* The sampler, at level 0. Its filter weights are exact, where the hardware's have eight bits. */
#include "floats.h"
#include "message.h"
#include "surface.h"

enum addressing {
    WRAP,
    MIRROR,
    CLAMP,
    CLAMP_BORDER = 4,
};

struct sampler {
    bool linear, normalized;
    enum addressing addressing[3];
    struct texel border;
};

/* Where each coordinate and the level stand among a message's parameters; -1 for nowhere. */
struct layout {
    int coordinates[3], level;
    unsigned parameters;
    bool samples;
};

static struct sampler read_sampler(const struct message *message, const struct surface *surface)
{
    struct dispatch *dispatch = message->thread->dispatch;
    uint32_t table = message->has_header ? header_dword(message, 3) & ~31U : dispatch->samplers;
    uint32_t state[4];
    heap_read(dispatch->gpu, HEAP_DYNAMIC, table + sizeof state * bits(message->descriptor, 11, 8),
              state, sizeof state);
    static const uint32_t known[4] = { 0x18327fff, 0xffffff0f, 0x00ffffc1, 0x003ffdff };
    for (unsigned i = 0; i < 4; i++)
        check_fields(state, i, known[i], "sampler state");
    REQUIRE(bit(state[0], 14) == bit(state[0], 17), "illegal-sampler",
            "different filters for minifying and magnifying are not simulated");

    struct sampler sampler = { .linear = bit(state[0], 17), .normalized = !bit(state[3], 10) };
    REQUIRE(!sampler.linear || surface->format->numbers < UINT, "illegal-sampler",
            "integers cannot be filtered");
    REQUIRE(surface->type != SURFACE_BUFFER, "illegal-sampler", "a buffer can only be loaded from");
    bool bordered = false;
    for (unsigned i = 0; i < surface->dimensions; i++) {
        enum addressing mode = sampler.addressing[i] = bits(state[3], 8 - 3 * i, 6 - 3 * i);
        REQUIRE(mode == CLAMP || mode == CLAMP_BORDER || (mode < CLAMP && sampler.normalized),
                "illegal-sampler",
                "address mode %u is not simulated, or needs normalized coordinates", mode);
        bordered |= mode == CLAMP_BORDER;
    }
    if (bordered)
        heap_read(dispatch->gpu, HEAP_DYNAMIC, state[2] & 0xffffc0, &sampler.border,
                  sizeof sampler.border);
    return sampler;
}

static struct texel fetch(const struct dispatch *dispatch, const struct surface *surface,
                          const int32_t coordinates[3], struct texel outside)
{
    const uint8_t *bytes = surface_texel(dispatch, surface, coordinates, READ);
    return bytes ? format_unpack(surface->format, bytes)
                 : format_restrict(surface->format, outside);
}

static int32_t address(enum addressing mode, int32_t index, int32_t size)
{
    if (mode == CLAMP_BORDER)
        return index;
    if (mode == CLAMP)
        return MAX(0, MIN(index, size - 1));
    int32_t period = mode == MIRROR ? 2 * size : size, phase = (index % period + period) % period;
    return phase < size ? phase : period - 1 - phase;
}

/* The two faults that Beignet and Intel's compiler work around, made as plain as can be. */
static void add_faults(const struct surface *surface, const struct sampler *sampler,
                       enum addressing *mode, float *position)
{
    if (*mode != CLAMP_BORDER || sampler->linear)
        return;
    if (surface->format->numbers >= UINT)
        *mode = CLAMP;
    if (!sampler->normalized && *position < 0 && *position > -0x1p-20F)
        *position = 0;
}

static struct texel sample(const struct dispatch *dispatch, const struct surface *surface,
                           const struct sampler *sampler, const uint32_t parameters[3])
{
    int32_t taps[2][3] = {};
    double fractions[3] = {};
    unsigned dimensions = MIN(surface->dimensions, 3);
    for (unsigned i = 0; i < dimensions; i++) {
        int32_t size = (int32_t)surface->extent[i];
        enum addressing mode = sampler->addressing[i];
        float position = float_from_bits(parameters[i]) * (sampler->normalized ? (float)size : 1);
        if (sampler_faults)
            add_faults(surface, sampler, &mode, &position);
        double left = clamp_real(position - (sampler->linear ? 0.5 : 0), -0x1p30, 0x1p30);
        fractions[i] = left - floor(left);
        taps[0][i] = address(mode, (int32_t)floor(left), size);
        taps[1][i] = address(mode, (int32_t)floor(left) + 1, size);
    }
    if (surface->array && dimensions < 3)
        taps[0][dimensions] =
            (int32_t)clamp_real(roundevenf(float_from_bits(parameters[dimensions])), 0,
                                surface->extent[dimensions] - 1);
    if (!sampler->linear)
        return fetch(dispatch, surface, taps[0], sampler->border);

    double sums[4] = {};
    for (unsigned corner = 0; corner < 1U << dimensions; corner++) {
        int32_t at[3];
        double weight = 1;
        for (unsigned i = 0; i < 3; i++) {
            at[i] = taps[bit(corner, i)][i];
            weight *= bit(corner, i) ? fractions[i] : 1 - fractions[i];
        }
        struct texel texel = fetch(dispatch, surface, at, sampler->border);
        for (unsigned i = 0; weight > 0 && i < 4; i++)
            sums[i] += weight * float_from_bits(texel.channels[i]);
    }
    struct texel texel;
    for (unsigned i = 0; i < 4; i++)
        texel.channels[i] = float_to_bits((float)sums[i]);
    return texel;
}

/* A header masks channels out. Without one, a short response drops the last of them. */
static unsigned returned_channels(const struct message *message, unsigned registers)
{
    if (!message->has_header)
        return (1U << MAX(1, MIN(message->response_length / registers, 4))) - 1;
    uint32_t controls = header_dword(message, 2);
    check_fields(&controls, 0, 0xf000, "sampler header's controls");
    return ~bits(controls, 15, 12) & 15;
}

static void run(const struct message *message, const struct layout *layout)
{
    static const unsigned modes[] = { 0, 8, 16, 0 };
    struct dispatch *dispatch = message->thread->dispatch;
    unsigned lanes = message_lanes(message, modes[bits(message->descriptor, 18, 17)]);
    unsigned registers = lanes / 8, channels = returned_channels(message, registers);
    /* Parameters left off the end are 0. */
    unsigned sent =
        MAX(1, MIN((message->length - message->has_header) / registers, layout->parameters));
    message_expect(message, sent * registers, (unsigned)__builtin_popcount(channels) * registers);

    const struct surface *surface = image_at(dispatch, bits(message->descriptor, 7, 0), SAMPLED);
    struct sampler sampler = layout->samples ? read_sampler(message, surface) : (struct sampler){};
    FOR_EACH_BIT(lane, message->enabled)
    {
        uint32_t at[3] = {};
        for (unsigned i = 0; i < MIN(surface->dimensions + surface->array, 3); i++)
            if ((unsigned)layout->coordinates[i] < sent)
                at[i] = parameter(message, (unsigned)layout->coordinates[i] * lanes + lane);
        REQUIRE((unsigned)layout->level >= sent ||
                    parameter(message, (unsigned)layout->level * lanes + lane) == 0,
                "illegal-message", "only level 0 is simulated");
        struct texel texel =
            surface_select(surface, layout->samples ? sample(dispatch, surface, &sampler, at)
                                                    : fetch(dispatch, surface, (const int32_t *)at,
                                                            sampler.border));
        unsigned slot = 0;
        FOR_EACH_BIT(channel, channels)
        respond(message, slot++ * lanes + lane, texel.channels[channel]);
    }
}

void sample_lz(struct message *message)
{
    run(message, &(struct layout){ { 0, 1, 2 }, -1, 4, true });
}

void sample_l(struct message *message)
{
    run(message, &(struct layout){ { 1, 2, 3 }, 0, 5, true });
}

void load_texel(struct message *message)
{
    run(message, &(struct layout){ { 0, 1, 3 }, 2, 4, false });
}

void load_texel_lz(struct message *message)
{
    run(message, &(struct layout){ { 0, 1, 2 }, -1, 3, false });
}
