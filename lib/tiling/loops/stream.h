/* What the two streaming loops share. */
#pragma once

#include "tiling/loops/cached.h"
#include "tiling/loops/recode.h"

/* What happens to a line on its way out. The kind is a constant, to make a loop for each. */
struct outlet {
    enum tg_recode_kind kind;
    bool cached;
    const struct tg_recode *recode;
    struct recoder by;
};

TG_INLINE struct outlet outlet_of(const struct tg_fusion *fusion, enum tg_recode_kind kind)
{
    if (kind == TG_RECODE_CHANNELS)
        return (struct outlet){ kind };
    return (struct outlet){ kind, fusion->cached, fusion->recode,
                            recoder_of(fusion->recode, kind) };
}

/* Runs loop(walk, outlet) in the form that suits a fusion, which may be NULL. */
#define WITH_OUTLET(loop, walk, fusion)                        \
    do {                                                       \
        if (!RECODE_KINDS || !(fusion))                        \
            loop(walk, outlet_of(fusion, TG_RECODE_CHANNELS)); \
        else if ((fusion)->recode->kind == TG_RECODE_BYTES)    \
            loop(walk, outlet_of(fusion, TG_RECODE_BYTES));    \
        else                                                   \
            loop(walk, outlet_of(fusion, TG_RECODE_FIELDS));   \
    } while (0)

/* A cached store's line is fetched a chunk ahead, at next_B from this one. */
TG_INLINE void put_line(uint8_t *to, struct line line, const struct outlet *out, uintptr_t next_B)
{
    line = recoded(line, &out->by, out->kind);
    if (out->cached) {
        prefetch((uintptr_t)to + next_B);
        line_store(to, line);
    } else {
        line_stream(to, line);
    }
}

/* The rectangle may be empty. */
static void move_edge(const struct tg_walk *walk, struct rect rect, const struct tg_recode *recode,
                      bool to_tiled)
{
    if (rect.left_B >= rect.right_B || rect.top >= rect.bottom)
        return;
    struct tg_walk part = walk_part(walk, rect);
    part.cold = part.continues = false;
    if (recode)
        tg_walk_recode(&TG_WALKER, &part, recode, to_tiled);
    else
        (to_tiled ? tile : detile)(&part);
}

/* Prefetches the rows of the next chunk, one after another. */
struct row_lookahead {
    uintptr_t row;
    uint64_t at_B, width_B;
};

TG_INLINE void look_along_rows(struct row_lookahead *ahead, int64_t pitch_B, unsigned lines)
{
    for (unsigned i = 0; i < lines; i++)
        prefetch(ahead->row + ahead->at_B + i * TG_LINE_B);
    ahead->at_B += lines * TG_LINE_B;
    if (ahead->at_B >= ahead->width_B) {
        ahead->at_B = 0;
        ahead->row += (uintptr_t)pitch_B;
    }
}
