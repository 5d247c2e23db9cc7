/*
 * Recoding in registers. An instruction set that can shuffle bytes defines HAS_SHUFFLE, and:
 *
 *   vector                   16-bit words, as a vector of the compiler's
 *   vector_pick(v, indices)  shuffles the bytes within each piece
 *   vector_scale(v, scale)   (v * scale + 2^14) >> 15
 *
 * One that converts half floats also defines HAS_HALVES, and vector_from_halves(from), which reads
 * two vectors of them and gives bytes, clamped and rounded.
 */
#pragma once

#include "tiling/loops/channels.h"

#ifdef HAS_SHUFFLE

/* A recode's constants, in every piece of a vector. */
struct recoder {
    vector pick[2], ones, mask[2], lift[2], scale[2];
};

enum {
    LINE_VECTORS = TG_LINE_B / sizeof(vector)
};

union vectors {
    struct line line;
    vector part[LINE_VECTORS];
};

TG_INLINE vector repeated(const void *piece)
{
    return (union vectors){ line_gather(piece, piece, piece, piece) }.part[0];
}

TG_INLINE struct recoder recoder_of(const struct tg_recode *recode, enum tg_recode_kind kind)
{
    if (kind == TG_RECODE_CHANNELS)
        return (struct recoder){};
    return (struct recoder){
        { repeated(recode->pick[0]), repeated(recode->pick[1]) },
        repeated(recode->ones),
        { repeated(recode->mask[0]), repeated(recode->mask[1]) },
        { repeated(recode->lift[0]), repeated(recode->lift[1]) },
        { repeated(recode->scale[0]), repeated(recode->scale[1]) },
    };
}

TG_INLINE vector scaled_fields(vector pixels, const struct recoder *by, int odd)
{
    vector fields = vector_pick(pixels, by->pick[odd]) & by->mask[odd];
    return vector_scale(fields * by->lift[odd] >> 6, by->scale[odd]);
}

/* TG_RECODE_CHANNELS changes nothing. */
TG_INLINE struct line recoded(struct line line, const struct recoder *by, enum tg_recode_kind kind)
{
    if (kind == TG_RECODE_CHANNELS)
        return line;
    union vectors all = { line };
#pragma GCC unroll 4
    for (int i = 0; i < LINE_VECTORS; i++) {
        vector pixels = all.part[i];
        all.part[i] = by->ones | (kind == TG_RECODE_FIELDS ? scaled_fields(pixels, by, 0) |
                                                                 scaled_fields(pixels, by, 1) << 8
                                                           : vector_pick(pixels, by->pick[0]));
    }
    return all.line;
}

/* Sixteen elements, four in each piece. */
TG_INLINE struct line load_elements(const uint8_t *from, uint64_t from_B, enum tg_recode_kind kind)
{
#ifdef HAS_HALVES
    if (kind == TG_RECODE_HALVES) {
        union vectors all;
#pragma GCC unroll 4
        for (int i = 0; i < LINE_VECTORS; i++)
            all.part[i] = vector_from_halves(from + 2 * i * sizeof(vector));
        return all.line;
    }
#endif
    (void)kind;
    if (from_B == 4)
        return line_load(from);
    return line_gather(from, from + 4 * from_B, from + 8 * from_B, from + 12 * from_B);
}

TG_INLINE void store_pieces(uint8_t *to, struct line line, size_t piece_B)
{
    uint8_t pieces[4][TG_PIECE_B];
    line_store(pieces[0], line);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        memcpy(to + i * piece_B, pieces[i], piece_B);
}

TG_INLINE void store_elements(uint8_t *to, uint64_t to_B, struct line line, bool stream)
{
    if (stream)
        line_stream(to, line);
    else if (to_B == 4)
        line_store(to, line);
    else if (to_B == 3)
        store_pieces(to, line, 12);
    else if (to_B == 2)
        store_pieces(to, line, 8);
    else
        store_pieces(to, line, 4);
}

TG_INLINE void recode_row_as(const struct tg_recode *recode, uint8_t *to, const uint8_t *from,
                             uint64_t count, bool stream, enum tg_recode_kind kind)
{
    const struct recoder by = recoder_of(recode, kind);
    const uint64_t from_B = recode->from_B, to_B = recode->to_B;
    for (; count >= 16; count -= 16, from += 16 * from_B, to += 16 * to_B)
        store_elements(to, to_B, recoded(load_elements(from, from_B, kind), &by, kind), stream);
    if (count) {
        uint8_t in[2 * TG_LINE_B] = {}, out[TG_LINE_B];
        memcpy(in, from, count * from_B);
        store_elements(out, to_B, recoded(load_elements(in, from_B, kind), &by, kind), false);
        memcpy(to, out, count * to_B);
    }
}

#else

struct recoder {
    char unused;
};

TG_INLINE struct recoder recoder_of(const struct tg_recode *recode, enum tg_recode_kind kind)
{
    (void)recode, (void)kind;
    return (struct recoder){};
}

TG_INLINE struct line recoded(struct line line, const struct recoder *by, enum tg_recode_kind kind)
{
    (void)by, (void)kind;
    return line;
}

#endif

#if defined(HAS_HALVES)
#define RECODE_KINDS (1 << TG_RECODE_BYTES | 1 << TG_RECODE_FIELDS | 1 << TG_RECODE_HALVES)
#elif defined(HAS_SHUFFLE)
#define RECODE_KINDS (1 << TG_RECODE_BYTES | 1 << TG_RECODE_FIELDS)
#else
#define RECODE_KINDS 0
#endif

static void recode_row(const struct tg_recode *recode, uint8_t *to, const uint8_t *from,
                       uint64_t count, bool may_stream)
{
    bool stream = may_stream && recode->to_B == 4 && (uintptr_t)to % TG_LINE_B == 0;
    (void)stream; /* without SIMD */
    switch (recode->kind) {
#ifdef HAS_SHUFFLE
    case TG_RECODE_BYTES:
        recode_row_as(recode, to, from, count, stream, TG_RECODE_BYTES);
        break;
    case TG_RECODE_FIELDS:
        recode_row_as(recode, to, from, count, stream, TG_RECODE_FIELDS);
        break;
#endif
#ifdef HAS_HALVES
    case TG_RECODE_HALVES:
        recode_row_as(recode, to, from, count, stream, TG_RECODE_HALVES);
        break;
#endif
    default:
        recode_channels(recode, to, from, count);
    }
}
