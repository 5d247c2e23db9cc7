/* What the loops over whole cache lines share. */
#pragma once

#include "tiling/loops/edge.h"

/* X keeps 64 bytes of a row in a line; the others keep 16 bytes of four rows. */
TG_INLINE bool has_flat_lines(struct tg_pattern pattern)
{
    return (pattern.x & (TG_LINE_B - 1)) == TG_LINE_B - 1;
}

TG_INLINE void line_put(uint8_t *to, struct line line, bool stream)
{
    if (stream)
        line_stream(to, line);
    else
        line_store(to, line);
}

/* By number, since the address may lie outside the image, where a prefetch is harmless. */
TG_INLINE void prefetch(uintptr_t address)
{
    __builtin_prefetch((const void *)address);
}

/* Bytes from here to the next multiple of size_B, which is a power of two, or to the end. */
TG_INLINE uint64_t up_to_boundary(uint64_t position, uint64_t size_B, uint64_t left_B)
{
    return tg_min(size_B - (position & (size_B - 1)), left_B);
}

/* Lists the swizzled columns of count steps from x_B, which is a multiple of step_B. */
TG_INLINE void list_columns(uint64_t *columns, const struct tg_plane *plane, uint64_t x_B,
                            uint64_t step_B, uint64_t count)
{
    uint64_t mask = tg_column_mask(plane->pattern, step_B);
    uint64_t column = tg_plane_column(plane, x_B);
    for (uint64_t i = 0; i < count; i++) {
        columns[i] = tg_swizzled(column, plane->pattern.swizzle);
        column = (column - mask) & mask;
    }
}

TG_INLINE uint64_t swizzled_row(const struct tg_plane *plane, uint64_t y)
{
    return tg_swizzled(tg_plane_row(plane, y), plane->pattern.swizzle);
}
