#include "tiling/copy.h"

#include <stdalign.h>
#include <string.h>

enum {
    RAGGED_STREAM_B = 2048,
    LEAST_REPEAT_B = 1024, /* a string instruction is slow to start */
};

/* One side, at least, is linear. */
static void walk_once(const struct tg_rect_copy *copy)
{
    bool detiles = tg_pattern_is_linear(copy->to.pattern);
    const struct tg_plane *linear = detiles ? &copy->to : &copy->from;
    struct tg_walk walk = {
        .plane = detiles ? copy->from : copy->to,
        .linear = tg_linear_corner(linear),
        .pitch_B = linear->band_pitch_B,
        .width_B = copy->width_B,
        .rows = copy->rows,
        .cold = copy->cold || copy->continues,
        .continues = copy->continues,
    };
    /* The ends of rows take cached stores, which are slow among streamed ones. */
    uint64_t ends = (uintptr_t)walk.linear | (uint64_t)walk.pitch_B | walk.width_B;
    bool is_ragged = detiles && ends % TG_LINE_B;
    bool stream = copy->stream && copy->width_B >= (is_ragged ? RAGGED_STREAM_B : TG_LINE_B);
    struct tg_fusion fusion = { copy->recode,
                                !stream || (!detiles && (uintptr_t)walk.plane.base % TG_LINE_B) };
    if (tg_pattern_is_linear(walk.plane.pattern))
        copy->walker->copy_rows(&walk, stream);
    else if (tg_pattern_is_stencil(walk.plane.pattern))
        (detiles ? tg_stencil_detile : tg_stencil_tile)(&walk);
    else if (stream || copy->recode)
        (detiles ? copy->walker->stream_detile
                 : copy->walker->stream_tile)(&walk, copy->recode ? &fusion : NULL);
    else
        (detiles ? copy->walker->detile : copy->walker->tile)(&walk);
}

/* Goes through linear rows that stay in the first-level cache, in blocks of the destination. */
static void retile(const struct tg_rect_copy *copy)
{
    enum {
        BLOCK_B = 512,
        BLOCK_ROWS = 32
    };
    alignas(TG_LINE_B) uint8_t rows[BLOCK_ROWS][BLOCK_B];
    for (uint64_t y = 0, height; y < copy->rows; y += height) {
        height = tg_step_end(copy->to.y, y, BLOCK_ROWS, copy->rows) - y;
        for (uint64_t x_B = 0, width_B; x_B < copy->width_B; x_B += width_B) {
            width_B = tg_step_end(copy->to.x_B, x_B, BLOCK_B, copy->width_B) - x_B;
            struct tg_rect_copy in = tg_rect_part(copy, x_B, y, width_B, height), out = in;
            in.to = out.from = tg_linear_plane(rows[0], BLOCK_B);
            in.stream = false;
            in.continues = x_B + width_B < copy->width_B;
            out.continues = in.continues;
            walk_once(&in);
            walk_once(&out);
        }
    }
}

static struct tg_plane bands_as_rows(const struct tg_plane *plane)
{
    return tg_linear_plane(tg_plane_band(plane, plane->y) + tg_plane_column(plane, plane->x_B),
                           plane->band_pitch_B);
}

/* A copy in three parts: its whole tiles, with each band of them as a linear row, and two edges. */
struct tile_parts {
    struct tg_rect_copy bands, right, below;
};

/* False unless the destination starts with a whole tile. The source of bands is left as it is. */
static bool split_at_tiles(const struct tg_rect_copy *copy, struct tile_parts *parts)
{
    struct tg_pattern pattern = copy->to.pattern;
    struct tg_extent tile = tg_pattern_tile(pattern);
    uint64_t across = copy->width_B / tile.width_B, down = copy->rows / tile.rows;
    if (tile.slices > 1 || !across || !down || copy->to.x_B % tile.width_B ||
        copy->to.y % tile.rows)
        return false;
    uint64_t width_B = across * tile.width_B, rows = down * tile.rows;
    parts->bands = tg_rect_part(copy, 0, 0, across * tg_pattern_size_B(pattern), down);
    parts->bands.to = bands_as_rows(&copy->to);
    parts->right = tg_rect_part(copy, width_B, 0, copy->width_B - width_B, rows);
    parts->below = tg_rect_part(copy, 0, rows, copy->width_B, copy->rows - rows);
    return true;
}

/* Between like tilings, whole tiles move as they are. */
static void copy_tiled(const struct tg_rect_copy *copy)
{
    struct tg_extent tile = tg_pattern_tile(copy->from.pattern);
    struct tile_parts parts;
    if (memcmp(&copy->to.pattern, &copy->from.pattern, sizeof copy->to.pattern) != 0 ||
        copy->from.x_B % tile.width_B || copy->from.y % tile.rows ||
        !split_at_tiles(copy, &parts)) {
        retile(copy);
        return;
    }
    parts.bands.from = bands_as_rows(&copy->from);
    walk_once(&parts.bands);
    retile(&parts.right);
    retile(&parts.below);
}

/* Whether the streaming loops can recode it in their registers. */
static bool fuses(const struct tg_rect_copy *copy)
{
    const struct tg_recode *recode = copy->recode;
    bool detiles = tg_pattern_is_linear(copy->to.pattern);
    const struct tg_plane *linear = detiles ? &copy->to : &copy->from;
    uintptr_t starts = (uintptr_t)tg_linear_corner(linear) | (uintptr_t)linear->band_pitch_B;
    return recode->from_B == 4 && recode->to_B == 4 && recode->kind != TG_RECODE_OTHER &&
           tg_pattern_has_pieces(detiles ? copy->from.pattern : copy->to.pattern) &&
           copy->width_B >= 2 * TG_LINE_B && starts % 4 == 0;
}

void tg_rect_copy(const struct tg_rect_copy *copy)
{
    if (copy->recode && !fuses(copy))
        tg_rect_recode(copy);
    else if (copy->from_is_combined)
        tg_rect_fetch(copy);
    else if (tg_pattern_is_linear(copy->to.pattern) || tg_pattern_is_linear(copy->from.pattern))
        walk_once(copy);
    else
        copy_tiled(copy);
}

/* The seed is two lines of the pattern, whose period divides a word. */
static void repeat_rows(const struct tg_rect_copy *copy, const uint8_t *seed)
{
    bool is_packed = copy->to.band_pitch_B == (int64_t)copy->width_B;
    uint64_t width_B = is_packed ? copy->width_B * copy->rows : copy->width_B;
    uint8_t *to = tg_linear_corner(&copy->to);
    for (int64_t y = 0; y < (is_packed ? 1 : (int64_t)copy->rows); y++) {
        uint8_t *row = to + y * copy->to.band_pitch_B;
        uint64_t head_B = -(uintptr_t)row % TG_LINE_B, tail_B = (width_B - head_B) % TG_LINE_B;
        uint64_t word;
        memcpy(&word, seed + head_B, sizeof word);
        memcpy(row, seed, head_B);
        copy->walker->repeat(row + head_B, word, width_B - head_B - tail_B);
        memcpy(row + width_B - tail_B, seed + head_B, tail_B);
    }
}

/* A fill is a copy from one row, repeated by a pitch of zero. */
static void fill_from_row(const struct tg_rect_copy *copy, const uint8_t *element,
                          uint32_t element_B)
{
    bool repeats = copy->walker->repeat && !copy->stream && sizeof(uint64_t) % element_B == 0 &&
                   tg_pattern_is_linear(copy->to.pattern) && copy->width_B >= LEAST_REPEAT_B;
    alignas(TG_LINE_B) uint8_t row[3 * TG_PAGE_B]; /* a multiple of every element size */
    uint64_t row_B = tg_min(repeats ? 2 * TG_LINE_B : sizeof row, copy->width_B);
    memcpy(row, element, element_B);
    for (uint64_t done_B = element_B; done_B < row_B; done_B *= 2)
        memcpy(row + done_B, row, tg_min(done_B, row_B - done_B));

    if (repeats) {
        repeat_rows(copy, row);
        return;
    }
    for (uint64_t x_B = 0; x_B < copy->width_B; x_B += row_B) {
        struct tg_rect_copy part =
            tg_rect_part(copy, x_B, 0, tg_min(row_B, copy->width_B - x_B), copy->rows);
        part.from = tg_linear_plane(row, 0);
        walk_once(&part);
    }
}

void tg_rect_fill(const struct tg_rect_copy *copy, const uint8_t *element, uint32_t element_B)
{
    /* If no element straddles two pieces, a whole tile is the same in any order. */
    struct tile_parts parts;
    if (!tg_pattern_has_pieces(copy->to.pattern) || TG_PIECE_B % element_B ||
        !split_at_tiles(copy, &parts)) {
        fill_from_row(copy, element, element_B);
        return;
    }
    fill_from_row(&parts.bands, element, element_B);
    fill_from_row(&parts.right, element, element_B);
    if (parts.below.rows)
        fill_from_row(&parts.below, element, element_B);
}
