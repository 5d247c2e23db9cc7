/* A change of each element's bits during a copy. lib/surface derives it from formats. */
#pragma once

#include <stdint.h>

/* All but the first are shortcuts, which make four pixels of up to four bytes in a piece. */
enum tg_recode_kind {
    TG_RECODE_CHANNELS, /* each channel takes its own step */
    TG_RECODE_BYTES,    /* pick[0] reorders the bytes */
    TG_RECODE_FIELDS,   /* fields of up to 10 bits are scaled, the even and the odd bytes apart */
    TG_RECODE_HALVES,   /* four half floats become bytes, and pick[0] reorders those */
};

/* What happens to a channel's code. */
enum tg_step {
    TG_STEP_KEEP,
    TG_STEP_MULTIPLY,       /* code * multiplier / 2^shift, rounded */
    TG_STEP_WHOLE_TO_WHOLE, /* these four clamp, scale and round */
    TG_STEP_WHOLE_TO_FLOAT,
    TG_STEP_WHOLE_TO_HALF,
    TG_STEP_FLOAT_TO_WHOLE,
    TG_STEP_FLOAT_TO_HALF,
    TG_STEP_LOOK_UP, /* table[code] */
    TG_STEP_CURVE,   /* a float's code on a rising curve, from the table described below */
    TG_STEP_CALL,    /* the recode's convert() */
};

/*
 * A curve's table has an entry for each value of a float's top 16 bits, from 2^-13 to 1. Adding the
 * float's low 16 bits to it gives the code, 16 bits up.
 */
enum {
    TG_CURVE_FIRST = 0x3900,
    TG_CURVE_LAST = 0x3f80,
};

/* Bits of an element, within one of its 32-bit words. */
struct tg_field {
    uint32_t word, shift, mask;
};

struct tg_channel_recode {
    struct tg_field from, to;
    enum tg_step step;
    /* The half at this shift of the source's word first becomes a float, which from describes. */
    bool widens;
    uint32_t half_shift;
    uint32_t multiplier, shift;
    uint32_t sign;     /* the bit of a whole number that is negative, or 0 */
    int32_t low, high; /* of the source, before it is scaled */
    double scale;
    const uint32_t *table;
};

struct tg_recode {
    uint32_t from_B, to_B; /* the elements' sizes */
    enum tg_recode_kind kind;

    uint32_t constants[4]; /* the words of a result, but for the channels below */
    uint32_t channel_count;
    struct tg_channel_recode channels[4];
    uint32_t (*convert)(const struct tg_recode *recode, uint32_t channel, uint32_t code);

    uint8_t pick[2][16]; /* indices into a piece; 0x80 gives zero */
    uint8_t ones[16];    /* ORed into the result */
    /* A picked word is masked, multiplied up to bit 15, cut to 10 bits and scaled by 2^-15. */
    uint16_t mask[2][8], lift[2][8], scale[2][8];
};
