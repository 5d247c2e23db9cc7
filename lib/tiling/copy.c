#include "tiling/copy.h"

#include <string.h>

enum {
    RAGGED_STREAM_B = 2048,
    LEAST_SPLIT_B = 4 * TG_PAGE_B, /* of a box whose whole tiles are worth taking apart */
    LEAST_REPEAT_B = 1024,         /* a string instruction is slow to start */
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
        copy->walker->stencil(&walk, !detiles, stream);
    else if (stream || copy->recode)
        (detiles ? copy->walker->stream_detile
                 : copy->walker->stream_tile)(&walk, copy->recode ? &fusion : nullptr);
    else
        (detiles ? copy->walker->detile : copy->walker->tile)(&walk);
}

/* Goes through linear rows that stay in the first-level cache, in blocks of the destination. */
static void retile_through_rows(const struct tg_rect_copy *copy)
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

static void retile(const struct tg_rect_copy *copy)
{
    if (tg_planes_in_step(&copy->to, &copy->from))
        copy->walker->retile(
            &(struct tg_retiling){ copy->to, copy->from, copy->width_B, copy->rows, copy->stream });
    else
        retile_through_rows(copy);
}

static struct tg_plane bands_as_rows(const struct tg_plane *plane)
{
    return tg_linear_plane(tg_plane_band(plane, plane->y) + tg_plane_column(plane, plane->x_B),
                           plane->band_pitch_B);
}

/* The whole tiles of the destination, as a part of a copy. False if there are none. */
static bool find_tiles(const struct tg_rect_copy *copy, struct tg_rect_copy *tiles)
{
    if (copy->to.pattern.z || copy->width_B * copy->rows < LEAST_SPLIT_B)
        return false;
    struct tg_extent tile = tg_pattern_tile(copy->to.pattern);
    uint64_t left_B = -copy->to.x_B % tile.width_B, top = -copy->to.y % tile.rows;
    if (left_B + tile.width_B > copy->width_B || top + tile.rows > copy->rows)
        return false;
    *tiles = tg_rect_part(copy, left_B, top, (copy->width_B - left_B) & -tile.width_B,
                          (copy->rows - top) & -(uint64_t)tile.rows);
    return true;
}

/* The same bytes, with each band of the destination as a linear row. The source is left alone. */
static struct tg_rect_copy as_bands(struct tg_rect_copy tiles)
{
    uint32_t rows = tg_pattern_tile(tiles.to.pattern).rows;
    tiles.to = bands_as_rows(&tiles.to);
    tiles.width_B *= rows;
    tiles.rows /= rows;
    return tiles;
}

/* Lists the rectangles of a copy that lie around a part of it, and counts them. */
static int find_edges(const struct tg_rect_copy *copy, const struct tg_rect_copy *part,
                      struct tg_rect_copy edges[4])
{
    uint64_t left_B = part->to.x_B - copy->to.x_B, right_B = left_B + part->width_B;
    uint64_t top = part->to.y - copy->to.y, bottom = top + part->rows;
    int count = 0;
    if (top)
        edges[count++] = tg_rect_part(copy, 0, 0, copy->width_B, top);
    if (left_B)
        edges[count++] = tg_rect_part(copy, 0, top, left_B, part->rows);
    if (right_B < copy->width_B)
        edges[count++] = tg_rect_part(copy, right_B, top, copy->width_B - right_B, part->rows);
    if (bottom < copy->rows)
        edges[count++] = tg_rect_part(copy, 0, bottom, copy->width_B, copy->rows - bottom);
    return count;
}

/* Whether each tile of the source is a tile of the destination. */
static bool tiles_agree(const struct tg_plane *to, const struct tg_plane *from)
{
    return memcmp(&to->pattern, &from->pattern, sizeof to->pattern) == 0 &&
           !tg_deposit(to->x_B - from->x_B, to->pattern.x) &&
           !tg_deposit(to->y - from->y, to->pattern.y);
}

/* Between like tilings, whole tiles move as they are. */
static void copy_tiled(const struct tg_rect_copy *copy)
{
    struct tg_rect_copy tiles, edges[4];
    if (!find_tiles(copy, &tiles) || !tiles_agree(&copy->to, &copy->from)) {
        retile(copy);
        return;
    }
    struct tg_rect_copy bands = as_bands(tiles);
    bands.from = bands_as_rows(&tiles.from);
    walk_once(&bands);
    for (int i = 0, count = find_edges(copy, &tiles, edges); i < count; i++)
        retile(&edges[i]);
}

/* Whether the streaming loops can recode it in their registers. */
static bool fuses(const struct tg_rect_copy *copy)
{
    const struct tg_recode *recode = copy->recode;
    bool detiles = tg_pattern_is_linear(copy->to.pattern);
    const struct tg_plane *linear = detiles ? &copy->to : &copy->from;
    uintptr_t starts = (uintptr_t)tg_linear_corner(linear) | (uintptr_t)linear->band_pitch_B;
    return recode->from_B == 4 && recode->to_B == 4 && recode->kind != TG_RECODE_CHANNELS &&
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
    struct tg_rect_copy tiles, edges[4];
    uint32_t piece_B = tg_pattern_has_pieces(copy->to.pattern) ? TG_PIECE_B : 1;
    if (tg_pattern_is_linear(copy->to.pattern) || piece_B % element_B || copy->to.x_B % element_B ||
        !find_tiles(copy, &tiles)) {
        fill_from_row(copy, element, element_B);
        return;
    }
    struct tg_rect_copy bands = as_bands(tiles);
    fill_from_row(&bands, element, element_B);
    for (int i = 0, count = find_edges(copy, &tiles, edges); i < count; i++)
        fill_from_row(&edges[i], element, element_B);
}
