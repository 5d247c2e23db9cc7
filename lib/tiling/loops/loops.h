/*
 * The copy loops, written once. An instruction set defines these and then includes this file:
 *
 *   TG_WALKER                     the name of its walker
 *   struct line                   64 bytes in registers
 *   line_load(from)               from any address
 *   line_fetch(from)              from aligned write-combined memory
 *   line_gather(a, b, c, d)       16 bytes from each address
 *   line_store(to, line)          to any address
 *   line_stream(to, line)         to an aligned address, past the caches
 *   line_shift(line, next, by_B)  the 64 bytes that start 1 to 15 bytes into line
 *   drain()                       orders streamed stores before later ones
 *
 * It may also replace the two moves in moves.h, supply what recode.h and stencil.h ask for, and
 * name its walker's repeat as TG_REPEAT.
 */
#pragma once

#include "tiling/loops/cached.h"
#include "tiling/loops/retile.h"
#include "tiling/loops/rows.h"
#include "tiling/loops/stencil.h"
#include "tiling/loops/stream_detile.h"
#include "tiling/loops/stream_tile.h"

const struct tg_walker TG_WALKER = {
    .tile = tile,
    .detile = detile,
    .stream_tile = stream_tile,
    .stream_detile = stream_detile,
    .copy_rows = copy_rows,
    .retile = retile,
    .stencil = stencil,
    .recode_row = recode_row,
    .recode_kinds = RECODE_KINDS,
    .fetch = fetch,
#ifdef TG_REPEAT
    .repeat = TG_REPEAT,
#endif
    .drain = drain,
};
