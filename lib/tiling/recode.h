/* A change of each element's bits that is made during a copy. lib/surface derives it from formats.
 */
#pragma once

#include <stdint.h>

/* What the SIMD loops can do. Each makes four pixels of up to four 8-bit channels in a piece. */
enum tg_recode_kind {
    TG_RECODE_OTHER,  /* nothing: only run() can do it */
    TG_RECODE_BYTES,  /* pick[0] reorders the bytes */
    TG_RECODE_FIELDS, /* fields of up to 10 bits are scaled, the even and the odd bytes apart */
    TG_RECODE_HALVES, /* four half floats become bytes, and pick[0] reorders those */
};

struct tg_recode {
    uint32_t from_B, to_B; /* the elements' sizes */
    /* For TG_RECODE_OTHER: any number of elements, at any alignment. */
    void (*run)(const struct tg_recode *recode, uint8_t *to, const uint8_t *from, uint64_t count);

    enum tg_recode_kind kind;
    uint8_t pick[2][16]; /* indices into a piece; 0x80 gives zero */
    uint8_t ones[16];    /* ORed into the result */
    /* A picked word is masked, multiplied up to bit 15, cut to 10 bits and scaled by 2^-15. */
    uint16_t mask[2][8], lift[2][8], scale[2][8];
};
