/*
 * W tiling, eight lines at a time: 64 bytes of 8 rows. Each piece of a line is a square of 4 x 4
 * bytes. An instruction set that defines HAS_SHUFFLE also has
 *
 *   vector_zip(a, b, high)  alternates the 32-bit words of the low or high half of each piece
 */
#pragma once

#include "tiling/loops/recode.h"

#ifdef HAS_SHUFFLE

enum {
    W_ROWS = 8,
    W_STRIP_ROWS = 32,
};

/* Turns four rows into lines of squares, and back. Line i has every fourth square from the ith. */
TG_INLINE void weave(union vectors lines[4], bool to_tiled)
{
    static const uint8_t morton[] = { 0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15 };
    const vector order = repeated(morton);
#pragma GCC unroll 4
    for (int part = 0; part < LINE_VECTORS; part++) {
        vector in[4], mixed[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            in[i] = to_tiled ? lines[i].part[part] : vector_pick(lines[i].part[part], order);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            mixed[i] = vector_zip(in[i / 2], in[i / 2 + 2], i % 2);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            vector out = vector_zip(mixed[i / 2], mixed[i / 2 + 2], i % 2);
            lines[i].part[part] = to_tiled ? vector_pick(out, order) : out;
        }
    }
}

/* A W line holds two squares of the upper four rows, and the two below them. */
TG_INLINE void swap_squares(union vectors tiled[W_ROWS], union vectors woven[W_ROWS], bool to_tiled)
{
#pragma GCC unroll 2
    for (int odd = 0; odd < 2; odd++) {
        uint8_t *lines[4], *squares[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            lines[i] = (uint8_t *)&tiled[2 * i + odd];
            squares[i] = (uint8_t *)&woven[i / 2 * 4 + 2 * odd + i % 2];
        }
        transpose(to_tiled ? lines : squares, to_tiled ? squares : lines);
    }
}

TG_INLINE void move_stencil_block(uint8_t *const to[W_ROWS], uint8_t *const from[W_ROWS],
                                  bool to_tiled, bool stream)
{
    union vectors in[W_ROWS], out[W_ROWS], *woven = to_tiled ? in : out;
#pragma GCC unroll 8
    for (int i = 0; i < W_ROWS; i++)
        in[i].line = line_load(from[i]);
    if (!to_tiled)
        swap_squares(in, out, false);
    weave(woven, to_tiled);
    weave(woven + 4, to_tiled);
    if (to_tiled)
        swap_squares(out, in, true);
#pragma GCC unroll 8
    for (int i = 0; i < W_ROWS; i++)
        stream ? line_stream(to[i], out[i].line) : line_store(to[i], out[i].line);
}

/* The walk is made of whole blocks. While one tile is moved, the one after next is prefetched. */
TG_INLINE void move_stencil_blocks(const struct tg_walk *given, bool to_tiled, bool stream)
{
    const struct tg_walk walk = *given; /* a copy that stores cannot alias */
    const struct tg_plane *plane = &walk.plane;
    uint64_t columns[W_ROWS];
    list_columns(columns, plane, 0, TG_LINE_B, W_ROWS);
    for (uint64_t top = 0, bottom; top < walk.rows; top = bottom) {
        bottom = tg_step_end(plane->y, top, W_STRIP_ROWS, walk.rows);
        uint8_t *tile = tg_plane_band(plane, plane->y + top) + tg_plane_column(plane, plane->x_B);
        for (uint64_t x_B = 0; x_B < walk.width_B; x_B += TG_LINE_B, tile += TG_PAGE_B) {
            for (uint64_t y = top; y < bottom; y += W_ROWS) {
                uint8_t *tiled[W_ROWS], *linear[W_ROWS];
                uint64_t row = tg_plane_row(plane, plane->y + y);
#pragma GCC unroll 8
                for (int64_t i = 0; i < W_ROWS; i++) {
                    tiled[i] = tile + (columns[i] ^ row);
                    linear[i] = walk.linear + ((int64_t)y + i) * walk.pitch_B + x_B;
                    if (!(stream && to_tiled))
                        prefetch((uintptr_t)tiled[i] + 2 * TG_PAGE_B);
                    if (!stream || to_tiled)
                        prefetch((uintptr_t)linear[i] + 2 * TG_LINE_B);
                }
                move_stencil_block(to_tiled ? tiled : linear, to_tiled ? linear : tiled, to_tiled,
                                   stream);
            }
        }
    }
}

static void stencil(const struct tg_walk *walk, bool to_tiled, bool stream)
{
    struct rect in = { .left_B = -walk->plane.x_B % TG_LINE_B, .top = -walk->plane.y % W_ROWS };
    if (in.left_B + TG_LINE_B > walk->width_B || in.top + W_ROWS > walk->rows) {
        tg_stencil_move(walk, to_tiled);
        return;
    }
    in.right_B = walk->width_B - (walk->width_B - in.left_B) % TG_LINE_B;
    in.bottom = walk->rows - (walk->rows - in.top) % W_ROWS;
    const struct rect edges[] = {
        { 0, walk->width_B, 0, in.top },
        { 0, in.left_B, in.top, in.bottom },
        { in.right_B, walk->width_B, in.top, in.bottom },
        { 0, walk->width_B, in.bottom, walk->rows },
    };
    for (size_t i = 0; i < TG_COUNT(edges); i++) {
        if (edges[i].left_B == edges[i].right_B || edges[i].top == edges[i].bottom)
            continue;
        struct tg_walk edge = walk_part(walk, edges[i]);
        tg_stencil_move(&edge, to_tiled);
    }

    struct tg_walk blocks = walk_part(walk, in);
    uintptr_t starts = to_tiled ? (uintptr_t)blocks.plane.base
                                : (uintptr_t)blocks.linear | (uintptr_t)blocks.pitch_B;
    if (stream && starts % TG_LINE_B == 0)
        to_tiled ? move_stencil_blocks(&blocks, true, true)
                 : move_stencil_blocks(&blocks, false, true);
    else
        to_tiled ? move_stencil_blocks(&blocks, true, false)
                 : move_stencil_blocks(&blocks, false, false);
}

#else

static void stencil(const struct tg_walk *walk, bool to_tiled, bool stream)
{
    (void)stream;
    tg_stencil_move(walk, to_tiled);
}

#endif
