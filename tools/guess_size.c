/* Where the picture ends, once the layout is known. Padding is zeros or random bytes. */
#include <stdlib.h>
#include <sys/param.h>

#include "guess.h"
#include "guess_shades.h"
#include "report.h"

enum {
    MAX_ELEMENTS = 96 << 20, /* detiled: two 8K frames and more */
    MAX_ASPECT = 4,          /* of a frame among several, either way up */
    MIN_FRAME_ROWS = 32,
    MIN_BAR = 8,  /* of a letterbox */
    UNLIKELY = 8, /* how many times sharper a break must be in an unlikely place */
};

/* The start of the dump, as rows. */
struct sheet {
    const uint8_t *data;
    uint64_t row_B, rows, columns;
    uint32_t element_B, tile_rows;
};

/* Rows, or columns. */
struct lines {
    const struct sheet *sheet;
    uint64_t apart_B;        /* from a line to the next */
    uint64_t step_B, length; /* along a line */
    uint64_t tile;           /* lines in one */
};

static struct lines rows_of(const struct sheet *sheet)
{
    return (struct lines){ sheet, sheet->row_B, sheet->element_B, sheet->columns,
                           sheet->tile_rows };
}

enum filling {
    PICTURE,
    ZEROS,
    GARBAGE,
};

/* One random byte in 15 is within 8 of the last. In a picture, at least the high bytes are. */
static enum filling filling_of(struct lines lines, uint64_t index)
{
    const uint8_t *at = lines.sheet->data + index * lines.apart_B;
    uint32_t element_B = lines.sheet->element_B;
    uint64_t pairs = 0, close = 0;
    for (uint64_t i = 2; i < lines.length; i++, at += lines.step_B) {
        const uint8_t *next = at + 2 * lines.step_B; /* chroma alternates */
        uint32_t any = 0, near = 0;
        for (uint32_t byte = 0; byte < element_B; byte++) {
            any |= at[byte] | next[byte];
            near += abs(at[byte] - next[byte]) <= 8;
        }
        pairs += any ? element_B : 0;
        close += any ? near : 0;
    }
    if (pairs == 0)
        return ZEROS;
    return pairs >= 32 && close * 6 < pairs ? GARBAGE : PICTURE;
}

static bool is_padding(struct lines lines, uint64_t index)
{
    return filling_of(lines, index) != PICTURE;
}

static uint64_t without_last(struct lines lines, uint64_t count, enum filling filling)
{
    while (count && filling_of(lines, count - 1) == filling)
        count--;
    return count;
}

/*
 * Black looks like zeros. So it is kept where garbage follows it, or where it matches a bar at the
 * start; and a picture that would lose three quarters, and more than a tile, is left whole.
 */
static uint64_t visible_lines(struct lines lines, uint64_t count)
{
    uint64_t before_zeros = without_last(lines, count, ZEROS), bar = 0;
    uint64_t end = without_last(lines, before_zeros, GARBAGE);
    while (end == before_zeros && bar < end && filling_of(lines, bar) == ZEROS)
        bar++;
    end = MIN(count, end + (bar < MIN_BAR ? 0 : bar));
    return end && (end >= count / 4 || count - end < lines.tile) ? end : count;
}

/* Between the bytes of some rows and those further down, in the left half, clear of padding. */
static double mean_change(const struct sheet *sheet, uint64_t first, uint64_t rows, uint64_t down)
{
    enum {
        SAMPLES = 1024
    };
    unsigned seed = 1;
    uint64_t sum = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        const uint8_t *at = sheet->data + (first + scatter(i, rows)) * sheet->row_B +
                            rand_r(&seed) % howmany(sheet->row_B, 2);
        sum += abs(*at - at[down * sheet->row_B]);
    }
    return (double)sum / SAMPLES;
}

static double change_after(const struct sheet *sheet, uint64_t period)
{
    return mean_change(sheet, 0, sheet->rows - period, period);
}

static bool repeats(const struct sheet *sheet, uint64_t period)
{
    double change = change_after(sheet, period);
    return 3 * change + 0.5 < change_after(sheet, period / 2) &&
           3 * change + 0.5 < change_after(sheet, period / 3);
}

/* Nearly the right period can pass too. */
static uint64_t best_repeat(const struct sheet *sheet, uint64_t first)
{
    uint64_t best = first;
    double least = change_after(sheet, first);
    for (uint64_t period = first; period <= MIN(first * 4 / 3, sheet->rows / 2);
         period += sheet->tile_rows) {
        double change = change_after(sheet, period);
        best = change < least ? period : best;
        least = MIN(least, change);
    }
    return best;
}

static bool is_padded_every(const struct sheet *sheet, uint64_t period)
{
    struct lines rows = rows_of(sheet);
    for (uint64_t y = 0; y + period <= sheet->rows; y += period)
        if (!is_padding(rows, y + period - 1) || is_padding(rows, y))
            return false;
    return true;
}

/* Frames show themselves by being alike, or by ending in padding, as full planes of chroma do. */
static uint64_t frame_rows(const struct sheet *sheet, uint64_t dump_rows, double chroma_share)
{
    uint64_t like_planes = chroma_share == 2 ? 3 : 1;
    uint64_t least = roundup(MAX(MIN_FRAME_ROWS, sheet->columns / MAX_ASPECT), sheet->tile_rows);
    uint64_t most = MIN(sheet->rows / 2, sheet->columns * MAX_ASPECT);
    for (uint64_t period = least; period <= most; period += sheet->tile_rows) {
        if (dump_rows % period >= period / 4)
            continue;
        if (is_padded_every(sheet, period))
            return MIN(period * like_planes, sheet->rows);
        if (repeats(sheet, period))
            return best_repeat(sheet, period);
    }
    return sheet->rows;
}

/* Chroma starts near where the planes' shares put it: after padding, or else at a sharp break. */
static uint64_t first_plane_rows(const struct sheet *sheet, uint64_t rows, double chroma_share)
{
    struct lines lines = rows_of(sheet);
    uint64_t end = rows, tile = sheet->tile_rows;
    while (end && is_padding(lines, end - 1))
        end--;
    uint64_t expected = (uint64_t)((double)(end ? end : rows) / (1 + chroma_share));
    uint64_t reach = expected / 8 + tile, best = MAX(tile, expected / tile * tile);
    double best_break = 0;
    for (uint64_t y = roundup(MAX(expected, reach + 1) - reach, tile);
         y <= expected + reach && y < rows; y += tile) {
        if (is_padding(lines, y))
            continue;
        double sharpness = is_padding(lines, y - 1) ? UINT8_MAX : mean_change(sheet, y - 1, 1, 1);
        double distance = ((double)y - (double)expected) / (double)MAX(tile, 3);
        sharpness /= 1 + distance * distance;
        /* Chroma read at luma's pitch has breaks too, but they leave it too little room. */
        if ((double)y * (1 + chroma_share) >= (double)rows + 1)
            sharpness /= UNLIKELY;
        /* A picture's last row is often a border, and halved chroma rarely follows an odd one. */
        if (y % 2 && chroma_share < 2)
            sharpness /= UNLIKELY;
        if (sharpness > best_break) {
            best_break = sharpness;
            best = y;
        }
    }
    return best;
}

static void measure(const struct sheet *sheet, const struct guess *guess, double chroma_share,
                    uint64_t dump_rows, struct guessed_size *size)
{
    uint64_t period = frame_rows(sheet, dump_rows, chroma_share);
    uint64_t rows = chroma_share > 0 ? first_plane_rows(sheet, period, chroma_share) : period;
    struct lines across = rows_of(sheet);
    struct lines down = { sheet, sheet->element_B, sheet->row_B, visible_lines(across, rows),
                          tg_pattern_tile(guess->grid.pattern).width_B / sheet->element_B };
    /* Once the padding beside them is left out, rows show more clearly what they hold. */
    across.length = visible_lines(down, sheet->columns);
    *size = (struct guessed_size){ .width_px = (uint32_t)across.length,
                                   .height_px = (uint32_t)visible_lines(across, rows),
                                   .first_plane_rows = (uint32_t)rows,
                                   .frame_B = period * sheet->row_B,
                                   .frames = period < sheet->rows ? dump_rows / period : 1 };
}

bool guess_size(const struct guess *guess, enum tg_format format, double chroma_share,
                struct bytes dump, struct guessed_size *size)
{
    const struct tg_format_info *info = tg_format_info(format);
    struct sheet sheet = { .row_B = grid_row_B(&guess->grid),
                           .columns = grid_row_B(&guess->grid) / info->element_B,
                           .element_B = info->element_B,
                           .tile_rows = tg_pattern_tile(guess->grid.pattern).rows };
    uint64_t dump_rows = dump.size_B / guess->grid.band_pitch_B * sheet.tile_rows;
    sheet.rows = MIN(dump_rows, roundup(MAX_ELEMENTS / sheet.columns, sheet.tile_rows));

    struct tg_surface surface;
    struct tg_surface_desc desc = { .format = format,
                                    .tiling = guess->tiling,
                                    .swizzle = guess->swizzle,
                                    .gen = TG_GEN_NONE,
                                    .width_px = (uint32_t)sheet.columns * info->block_width_px,
                                    .height_px = (uint32_t)sheet.rows * info->block_height_px,
                                    .row_pitch_B = guess->row_pitch_B };
    struct tg_image image = { &surface, tg_host_memory(dump.data, dump.size_B) };
    struct buffer rows = {};
    bool ok = succeeded(tg_surface_init(&surface, &desc)) &&
              buffer_alloc(&rows, sheet.rows * sheet.row_B) &&
              succeeded(tg_read(nullptr, &image, nullptr,
                                &(struct tg_linear){ .data = rows.data,
                                                     .size_B = rows.size_B,
                                                     .row_pitch_B = sheet.row_B }));
    if (ok) {
        sheet.data = rows.data;
        measure(&sheet, guess, chroma_share, dump_rows, size);
        size->width_px *= info->block_width_px;
        size->height_px *= info->block_height_px;
    }
    buffer_free(&rows);
    return ok;
}

/* Which tile lies below which does not depend on where a plane starts. */
double guess_chroma_bits(const struct guess *guess, struct bytes frame, uint64_t row_B)
{
    enum {
        SAMPLES = 1 << 14
    };
    struct tg_extent tile = tg_pattern_tile(guess->grid.pattern);
    struct tg_grid grid = guess->grid;
    grid.band_pitch_B = row_B * tile.rows;
    uint64_t tiles = frame.size_B / tg_extent_B(tile), first = tiles - tiles / 3;
    uint64_t below_tl = row_B / tile.width_B;
    unsigned seed = 1;
    double bits = 0;
    for (uint64_t i = 0; first + below_tl < tiles && i < SAMPLES; i++) {
        uint64_t x_B = (first + scatter(i, tiles - below_tl - first)) * tile.width_B +
                       rand_r(&seed) % tile.width_B;
        bits += difference_bits(frame.data[tg_grid_offset_B(&grid, x_B, tile.rows - 1, 0)],
                                frame.data[tg_grid_offset_B(&grid, x_B, tile.rows, 0)]);
    }
    return bits;
}
