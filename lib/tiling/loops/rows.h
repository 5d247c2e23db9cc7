/* Linear to linear. */
#pragma once

#include "tiling/loops/moves.h"

enum {
    SHORT_ROW_B = 256 /* takes less time than a call */
};

TG_INLINE void stream_row(uint8_t *to, const uint8_t *from, uint64_t size_B, uintptr_t next_row)
{
    const uint64_t ahead_B = tg_min(2048, size_B);
    uint64_t at_B = -(uintptr_t)to % TG_LINE_B;
    if (at_B)
        memcpy(to, from, at_B);
    for (; at_B + TG_LINE_B <= size_B; at_B += TG_LINE_B) {
        prefetch((at_B + ahead_B < size_B ? (uintptr_t)from : next_row - size_B) + at_B + ahead_B);
        line_stream(to + at_B, line_load(from + at_B));
    }
    if (at_B < size_B)
        memcpy(to + at_B, from + at_B, size_B - at_B);
}

/* Of a line or more. The last line may overlap the one before. */
TG_INLINE void copy_short_row(uint8_t *to, const uint8_t *from, uint64_t size_B)
{
#pragma GCC unroll 4
    for (uint64_t at_B = 0; at_B < SHORT_ROW_B - TG_LINE_B; at_B += TG_LINE_B)
        if (at_B + TG_LINE_B < size_B)
            line_store(to + at_B, line_load(from + at_B));
    line_store(to + size_B - TG_LINE_B, line_load(from + size_B - TG_LINE_B));
}

static void copy_rows(const struct tg_walk *given, bool stream)
{
    struct tg_walk walk = *given;
    const int64_t from_pitch_B = walk.plane.band_pitch_B;
    const uint8_t *first = walk.plane.base + (int64_t)walk.plane.y * from_pitch_B + walk.plane.x_B;
    if (walk.pitch_B == from_pitch_B && walk.pitch_B == (int64_t)walk.width_B) {
        walk.width_B *= walk.rows;
        walk.rows = 1;
    }
    for (int64_t y = 0; y < (int64_t)walk.rows; y++) {
        uint8_t *to = walk.linear + y * walk.pitch_B;
        const uint8_t *from = first + y * from_pitch_B;
        if (walk.width_B < TG_LINE_B) {
            move_few(to, 0, from, 0, walk.width_B, 1, TG_LINE_B);
        } else if (stream) {
            stream_row(to, from, walk.width_B, (uintptr_t)from + (uintptr_t)from_pitch_B);
        } else if (walk.width_B <= SHORT_ROW_B) {
            copy_short_row(to, from, walk.width_B);
        } else {
            memcpy(to, from, walk.width_B);
        }
    }
}

static void fetch(uint8_t *to, const uint8_t *from, uint64_t lines)
{
    for (; lines; lines &= lines - 1) {
        unsigned at_B = (unsigned)__builtin_ctzll(lines) * TG_LINE_B;
        line_store(to + at_B, line_fetch(from + at_B));
    }
}
