/* The conversions for which the SIMD loops have shortcuts: those to channels that are whole bytes.
 */
#include <string.h>

#include "surface/channel.h"
#include "surface/convert.h"

static enum tg_recode_kind kind_of(const struct tg_channel_source *source, uint32_t from_B)
{
    struct tg_channel from = source->from, to = source->to;
    if (source->from_srgb != source->to_srgb)
        return TG_RECODE_CHANNELS;
    if (from.type == to.type && from.bits == 8 && from.start_bit % 8 == 0 && from_B <= 4)
        return TG_RECODE_BYTES;
    if (to.type != TG_TYPE_UNORM)
        return TG_RECODE_CHANNELS;
    if (from.type == TG_TYPE_FLOAT && from.bits == 16 && from_B == 8)
        return TG_RECODE_HALVES;
    bool fits = from.bits <= 10 && from.start_bit % 8 + from.bits <= 16 && from_B <= 4;
    return from.type == TG_TYPE_UNORM && fits ? TG_RECODE_FIELDS : TG_RECODE_CHANNELS;
}

/* Makes byte at of a piece from the channel of its pixel-th element. */
static void describe_byte(struct tg_recode *recode, struct tg_channel from, unsigned at,
                          unsigned pixel)
{
    unsigned first = pixel * recode->from_B + from.start_bit / 8;
    if (recode->kind != TG_RECODE_FIELDS) {
        recode->pick[0][at] =
            recode->kind == TG_RECODE_BYTES ? first : 4 * pixel + from.start_bit / 16;
        return;
    }
    unsigned odd = at % 2, word = at / 2, shift = from.start_bit % 8;
    recode->pick[odd][2 * word] = first;
    if (shift + from.bits > 8)
        recode->pick[odd][2 * word + 1] = first + 1;
    recode->mask[odd][word] = tg_bit_mask(from.bits) << shift;
    recode->lift[odd][word] = 1U << (16 - shift - from.bits);
    /* Close enough that every code rounds as the exact quotient would; the tests try them all. */
    uint32_t highest = tg_bit_mask(from.bits) << (10 - from.bits);
    recode->scale[odd][word] = ((255 << 15) + highest / 2) / highest;
}

void tg_converter_find_simd(struct tg_converter *converter)
{
    struct tg_recode *recode = &converter->recode;
    enum tg_recode_kind kind = TG_RECODE_CHANNELS;
    if (recode->to_B > 4)
        return;
    for (uint32_t i = 0; i < recode->channel_count; i++) {
        const struct tg_channel_source *source = &converter->channels[i];
        if (source->to.bits != 8 || source->to.start_bit % 8)
            return;
        enum tg_recode_kind own = kind_of(source, recode->from_B);
        if (own == TG_RECODE_CHANNELS || (kind != TG_RECODE_CHANNELS && own != kind))
            return;
        kind = own;
    }
    recode->kind = kind;
    memset(recode->pick, 0x80, sizeof recode->pick);
    for (unsigned pixel = 0; pixel < 4; pixel++) {
        for (uint32_t i = 0; i < recode->channel_count; i++) {
            const struct tg_channel_source *source = &converter->channels[i];
            unsigned at = pixel * recode->to_B + source->to.start_bit / 8;
            describe_byte(recode, source->from, at, pixel);
        }
        memcpy(recode->ones + pixel * recode->to_B, recode->constants, recode->to_B);
    }
}
