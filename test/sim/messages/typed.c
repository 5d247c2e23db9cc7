/* The data port's typed messages: eight texels, through a surface's format. */
#include "message.h"
#include "surface.h"

enum {
    LANES = 8,
};

struct typed {
    const struct surface *surface;
    unsigned channels, coordinates; /* a mask, and a count */
    uint32_t enabled;
};

/* The payload is as many of U, V, R and LOD as it has room for, then the data. */
static struct typed begin(const struct message *message, enum access access)
{
    struct typed typed = {
        image_at(message->thread->dispatch, bits(message->descriptor, 7, 0),
                 access == WRITE ? WRITTEN : READ_TYPED),
        .channels = ~bits(message->descriptor, 11, 8) & 15,
        .enabled = message->enabled,
    };
    unsigned slots = bits(message->descriptor, 13, 12),
             data = (unsigned)__builtin_popcount(typed.channels);
    message_lanes(message, slots == 1 || slots == 2 ? LANES : 0);
    unsigned sent = access == WRITE ? data : 0;
    int room = (int)(message->length - message->has_header - sent);
    /* The layer may be left out: Mesa marks every 2D surface as an array, and sends U and V. */
    typed.coordinates = (unsigned)MIN(MAX(room, (int)typed.surface->dimensions), 4);
    message_expect(message, typed.coordinates + sent, data - sent);
    if (message->has_header)
        typed.enabled &= header_dword(message, 7) >> (slots == 2 ? 8 : 0);
    return typed;
}

static uint8_t *locate(const struct message *message, const struct typed *typed, unsigned lane,
                       enum access access)
{
    const struct surface *surface = typed->surface;
    int32_t coordinates[3] = {};
    for (unsigned i = 0; i < MIN(surface->dimensions + surface->array, typed->coordinates); i++)
        coordinates[i] = (int32_t)parameter(message, i * LANES + lane);
    REQUIRE(typed->coordinates < 4 || parameter(message, 3 * LANES + lane) == 0, "illegal-message",
            "only level 0 is simulated");
    return surface_texel(message->thread->dispatch, surface, coordinates, access);
}

void typed_read(struct message *message)
{
    struct typed typed = begin(message, READ);
    const struct format *format = typed.surface->format;
    FOR_EACH_BIT(lane, typed.enabled)
    {
        const uint8_t *bytes = locate(message, &typed, lane, READ);
        struct texel texel =
            surface_select(typed.surface, bytes ? format_unpack(format, bytes)
                                                : format_restrict(format, (struct texel){}));
        unsigned slot = 0;
        FOR_EACH_BIT(channel, typed.channels)
        respond(message, slot++ * LANES + lane, texel.channels[channel]);
    }
}

/* Writes outside the image are dropped. The channel selects work in reverse. */
void typed_write(struct message *message)
{
    struct typed typed = begin(message, WRITE);
    const struct surface *surface = typed.surface;
    FOR_EACH_BIT(lane, typed.enabled)
    {
        uint8_t *bytes = locate(message, &typed, lane, WRITE);
        if (!bytes)
            continue;
        struct texel texel = {};
        unsigned slot = typed.coordinates, written = 0;
        FOR_EACH_BIT(channel, typed.channels)
        {
            unsigned index = slot++ * LANES + lane, target = surface->selects[channel] - SELECT_RED;
            if (target < 4 && !bit(written, target) &&
                bit(format_channels(surface->format), target)) {
                texel.channels[target] = data_dword(message, index);
                written |= 1U << target;
            }
        }
        format_pack(surface->format, texel, written, bytes);
    }
}
