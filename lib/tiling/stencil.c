/* W tiling, whose cache lines are 8 x 8 bytes in Morton order. */
#include <string.h>

#include "tiling/walker.h"

enum {
    SIDE = 8
};

/* Where a line keeps each x and each y of its square. */
static const uint8_t x_offset[SIDE] = { 0, 1, 4, 5, 16, 17, 20, 21 };
static const uint8_t y_offset[SIDE] = { 0, 2, 8, 10, 32, 34, 40, 42 };

/* Only pairs of bytes are neighbours on both sides. */
TG_INLINE void move_line(uint8_t *line, uint8_t *linear, int64_t pitch_B, bool to_tiled)
{
    uint8_t square[SIDE * SIDE], row[SIDE];
    if (!to_tiled)
        memcpy(square, line, sizeof square);
#pragma GCC unroll 8
    for (int y = 0; y < SIDE; y++) {
        if (to_tiled)
            memcpy(row, linear + y * pitch_B, SIDE);
#pragma GCC unroll 4
        for (int x = 0; x < SIDE; x += 2) {
            uint8_t *pair = square + x_offset[x] + y_offset[y];
            memcpy(to_tiled ? pair : row + x, to_tiled ? row + x : pair, 2);
        }
        if (!to_tiled)
            memcpy(linear + y * pitch_B, row, SIDE);
    }
    if (to_tiled)
        memcpy(line, square, sizeof square);
}

TG_INLINE void move_all(const struct tg_walk *given, bool to_tiled)
{
    const struct tg_walk walk = *given; /* a copy that stores cannot alias */
    const struct tg_plane *plane = &walk.plane;
    uint64_t column_mask = tg_column_mask(plane->pattern, TG_LINE_B);
    uint64_t first_column = tg_plane_column(plane, plane->x_B) & column_mask;

    for (uint64_t y = 0, rows; y < walk.rows; y += rows) {
        uint64_t top = (plane->y + y) % SIDE;
        rows = tg_min(SIDE - top, walk.rows - y);
        uint8_t *band = tg_plane_band(plane, plane->y + y);
        uint64_t row = tg_plane_row(plane, plane->y + y - top), column = first_column;

        for (uint64_t x = 0, width; x < walk.width_B; x += width) {
            uint64_t left = (plane->x_B + x) % SIDE;
            width = tg_min(SIDE - left, walk.width_B - x);
            uint8_t *line = band + tg_swizzled(column | row, plane->pattern.swizzle);
            uint8_t *linear = walk.linear + (int64_t)y * walk.pitch_B + x;
            column = tg_next(column, column_mask);
            __builtin_prefetch((void *)((uintptr_t)line + 2 * TG_PAGE_B));
            if (width == SIDE && rows == SIDE) {
                move_line(line, linear, walk.pitch_B, to_tiled);
                continue;
            }
            for (uint64_t i = 0; i < rows; i++) {
                for (uint64_t j = 0; j < width; j++) {
                    uint8_t *tiled = line + y_offset[top + i] + x_offset[left + j];
                    uint8_t *plain = linear + (int64_t)i * walk.pitch_B + j;
                    *(to_tiled ? tiled : plain) = *(to_tiled ? plain : tiled);
                }
            }
        }
    }
}

void tg_stencil_move(const struct tg_walk *walk, bool to_tiled)
{
    to_tiled ? move_all(walk, true) : move_all(walk, false);
}
