/* The blitter's two copies and its fill. Limits are those that IGT and Mesa keep to. */
#include "gpu.h"
#include "tiling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FIELD = 32767, /* coordinates and pitches are signed 16-bit numbers */
    MAX_LINE_B = 32768,
    RUN_B = 16, /* so many bytes of a row are together in every tiling */
    STRIP_B = 512,
    STRIP_ROWS = 32,
};

struct blit {
    bool fast;
    unsigned pixel_B;
    uint32_t width_px, height;
};

/* The source or the destination, as the packet gives it. */
struct operand {
    enum access access;
    enum tiling tiling;
    uint32_t pitch, corner;
    uint64_t address;
};

/* The same, checked and found in memory. */
struct side {
    struct plane plane;
    uint64_t x_B, y;
    uint8_t *base;
    uint8_t *first, *end; /* bound the bytes that are touched */
};

static struct blit read_rectangle(const uint32_t *packet, unsigned pixel_B, bool fast)
{
    uint32_t x1 = bits(packet[2], 15, 0), y1 = bits(packet[2], 31, 16);
    uint32_t x2 = bits(packet[3], 15, 0), y2 = bits(packet[3], 31, 16);
    REQUIRE(x1 < x2 && y1 < y2, "blit-empty", "(%u, %u) to (%u, %u) holds no pixel", x1, y1, x2,
            y2);
    REQUIRE((x2 - x1) * pixel_B <= MAX_LINE_B, "blit-line", "a line has %u bytes, over %d",
            (x2 - x1) * pixel_B, MAX_LINE_B);
    counters.blits++;
    return (struct blit){ fast, pixel_B, x2 - x1, y2 - y1 };
}

static void check_linear(const struct gpu *gpu, const struct blit *blit,
                         const struct operand *operand, const char *what)
{
    unsigned pitch_step_B = blit->fast ? 16 : 4;
    unsigned base_step_B = gpu->chip->gen >= 80 ? 64 : blit->pixel_B;
    REQUIRE(operand->pitch % pitch_step_B == 0, "blit-pitch",
            "the %s's pitch %u is not a multiple of %u", what, operand->pitch, pitch_step_B);
    REQUIRE(blit->height == 1 || blit->width_px * blit->pixel_B <= operand->pitch, "blit-width",
            "the %s's rows overlap: their pitch is %u bytes", what, operand->pitch);
    REQUIRE(operand->address % base_step_B == 0, "blit-base",
            "the %s's address 0x%" PRIx64 " is not a multiple of %u", what, operand->address,
            base_step_B);
}

static struct side locate(const struct gpu *gpu, const struct blit *blit, struct operand operand)
{
    const char *what = operand.access == WRITE ? "destination" : "source";
    uint32_t x = bits(operand.corner, 15, 0), y = bits(operand.corner, 31, 16);
    REQUIRE(x + blit->width_px <= MAX_FIELD && y + blit->height <= MAX_FIELD, "blit-coordinate",
            "the %s ends at (%u, %u), past %d", what, x + blit->width_px, y + blit->height,
            MAX_FIELD);
    REQUIRE(operand.pitch > 0 && operand.pitch <= MAX_FIELD, "blit-pitch",
            "the %s's pitch field is %u, outside 1 to %d", what, operand.pitch, MAX_FIELD);

    uint64_t pitch_B = operand.tiling == TILING_LINEAR ? operand.pitch : operand.pitch * 4;
    struct side side = { .plane = plane_make(operand.tiling, blit->pixel_B, pitch_B, gpu->swizzle),
                         .x_B = x * blit->pixel_B,
                         .y = y };
    uint64_t right_B = side.x_B + blit->width_px * blit->pixel_B;
    REQUIRE(!blit->fast || side.x_B % 16 == 0, "fast-blit-x",
            "the %s starts %" PRIu64 " bytes into its row, not a multiple of 16", what, side.x_B);
    if (side.plane.tile) {
        plane_check(&side.plane, operand.address, what);
        REQUIRE(right_B <= pitch_B, "blit-width",
                "the %s reaches byte %" PRIu64 " of rows of %" PRIu64, what, right_B, pitch_B);
    } else {
        check_linear(gpu, blit, &operand, what);
    }

    uint64_t end_B = plane_offset_B(&side.plane, right_B - 1, y + blit->height - 1) + 1;
    side.base = gpu_memory(gpu, operand.address, end_B, operand.access, what);
    side.first = side.base + plane_offset_B(&side.plane, side.x_B, y) / 128 * 128;
    side.end = side.base + round_up(end_B, 128); /* the swizzle moves a byte within its 128 */
    return side;
}

/* Moves bytes between a buffer and a row of the side's rectangle, from x_B bytes into it. */
static inline void move_row(const struct side *side, uint64_t x_B, uint64_t y, uint8_t *buffer,
                            size_t size_B, enum access access)
{
    const struct plane plane = side->plane;
    x_B += side->x_B;
    y += side->y;
    for (size_t done_B = 0, run_B; done_B < size_B; done_B += run_B) {
        run_B = plane.tile ? MIN(RUN_B - (x_B + done_B) % RUN_B, size_B - done_B) : size_B;
        uint8_t *at = plane_swizzle(&plane, side->base + plane_offset_B(&plane, x_B + done_B, y));
        uint8_t *to = access == WRITE ? at : buffer + done_B;
        const uint8_t *from = access == WRITE ? buffer + done_B : at;
        if (run_B == RUN_B)
            memcpy(to, from, RUN_B); /* inlined */
        else
            memcpy(to, from, run_B);
    }
}

/* Works in strips that fit the host's cache. With no source, it repeats the pixel in color. */
static void transfer(const struct blit *blit, const struct side *to, const struct side *from,
                     uint32_t color)
{
    uint8_t strip[STRIP_B];
    for (unsigned i = 0; i < STRIP_B; i++)
        strip[i] = (uint8_t)(color >> i % MIN(blit->pixel_B, 4) * 8);

    uint32_t width_B = blit->width_px * blit->pixel_B;
    for (uint32_t top = 0; top < blit->height; top += STRIP_ROWS)
        for (uint32_t x_B = 0; x_B < width_B; x_B += STRIP_B)
            for (uint32_t y = top; y < MIN(top + STRIP_ROWS, blit->height); y++) {
                if (from)
                    move_row(from, x_B, y, strip, MIN(STRIP_B, width_B - x_B), READ);
                move_row(to, x_B, y, strip, MIN(STRIP_B, width_B - x_B), WRITE);
            }
}

static struct side packed_side(const struct blit *blit)
{
    size_t pitch_B = (size_t)blit->width_px * blit->pixel_B;
    return (struct side){ .plane.pitch_B = pitch_B, .base = allocate(blit->height, pitch_B) };
}

/* Paints the destination into blank memory, and looks for paint where the source would be. */
static bool overlap(const struct blit *blit, struct side to, struct side from)
{
    if (to.end <= from.first || from.end <= to.first)
        return false;
    /* The swizzle looks at address bits up to 12, so the blank keeps them. */
    const size_t period_B = 2 * (size_t)PAGE_B;
    uintptr_t low = (uintptr_t)MIN(to.first, from.first) / period_B * period_B;
    uint8_t *blank = allocate((uintptr_t)MAX(to.end, from.end) - low + period_B, 1);
    uintptr_t shift = round_up((uintptr_t)blank, period_B) - low;
    to.base = (uint8_t *)((uintptr_t)to.base + shift);
    from.base = (uint8_t *)((uintptr_t)from.base + shift);

    struct side seen = packed_side(blit);
    transfer(blit, &to, nullptr, UINT32_MAX);
    transfer(blit, &seen, &from, 0);
    bool painted = memchr(seen.base, 0xff, seen.plane.pitch_B * blit->height);
    free(seen.base);
    free(blank);
    return painted;
}

static void copy(struct gpu *gpu, const uint32_t *packet, const struct blit *blit,
                 enum tiling to_tiling, enum tiling from_tiling)
{
    const uint32_t *source = &packet[gpu->chip->gen >= 80 ? 6 : 5];
    struct side to = locate(gpu, blit,
                            (struct operand){ WRITE, to_tiling, bits(packet[1], 15, 0), packet[2],
                                              gpu_address(gpu, &packet[4]) });
    struct side from = locate(
        gpu, blit,
        (struct operand){ READ, from_tiling, source[1], source[0], gpu_address(gpu, &source[2]) });
    gpu->blits_unflushed = true;
    if (!overlap(blit, to, from)) {
        transfer(blit, &to, &from, 0);
        return;
    }

    /* The hardware picks a safe direction by comparing coordinates on one surface. */
    REQUIRE(!blit->fast && to.base == from.base && to.plane.tile == from.plane.tile &&
                to.plane.pitch_B == from.plane.pitch_B,
            "blit-overlap", "only XY_SRC_COPY_BLT within one surface may overwrite its source");
    struct side saved = packed_side(blit);
    transfer(blit, &saved, &from, 0);
    transfer(blit, &to, &saved, 0);
    free(saved.base);
}

static struct blit read_legacy(const uint32_t *packet, uint32_t raster_operation)
{
    static const unsigned depths_B[] = { 1, 2, 2, 4 };
    check_fields(packet, 1, 0x03ffffff, "packet");
    unsigned pixel_B = depths_B[bits(packet[1], 25, 24)];
    REQUIRE(bits(packet[1], 23, 16) == raster_operation, "blit-operation",
            "the raster operation is 0x%02x, not 0x%02x", bits(packet[1], 23, 16),
            raster_operation);
    REQUIRE(pixel_B < 4 || bits(packet[0], 21, 20) == 3, "blit-operation",
            "a 32-bit blit must enable both its alpha and its colour bytes");
    return read_rectangle(packet, pixel_B, false);
}

static enum tiling legacy_tiling(const struct gpu *gpu, bool tiled, enum access access)
{
    return !tiled                                         ? TILING_LINEAR
           : bit(gpu->state->bcs_swctrl, access == WRITE) ? TILING_Y
                                                          : TILING_X;
}

void xy_src_copy_blt(struct gpu *gpu, const uint32_t *packet)
{
    const uint32_t source_copy = 0xcc;
    struct blit blit = read_legacy(packet, source_copy);
    copy(gpu, packet, &blit, legacy_tiling(gpu, bit(packet[0], 11), WRITE),
         legacy_tiling(gpu, bit(packet[0], 15), READ));
}

void xy_color_blt(struct gpu *gpu, const uint32_t *packet)
{
    const uint32_t pattern_copy = 0xf0;
    struct blit blit = read_legacy(packet, pattern_copy);
    struct side to =
        locate(gpu, &blit,
               (struct operand){ WRITE, legacy_tiling(gpu, bit(packet[0], 11), WRITE),
                                 bits(packet[1], 15, 0), packet[2], gpu_address(gpu, &packet[4]) });
    transfer(&blit, &to, nullptr, packet[gpu->chip->gen >= 80 ? 6 : 5]);
    gpu->blits_unflushed = true;
    counters.fills++;
}

static enum tiling fast_tiling(const struct gpu *gpu, uint32_t field, bool yf)
{
    static const enum tiling tilings[] = { TILING_LINEAR, TILING_X, TILING_Y, TILING_YS };
    enum tiling tiling = tilings[field] == TILING_Y && yf ? TILING_YF : tilings[field];
    REQUIRE(tiling == TILING_LINEAR || (tiling == TILING_Y && gpu->chip->gen < 125) ||
                (tiling != TILING_X && gpu->chip->gen < 120),
            "fast-blit-tiling", "tiling %u%s is not available on %s", field, yf ? " (Yf)" : "",
            gpu->chip->name);
    return tiling;
}

void xy_fast_copy_blt(struct gpu *gpu, const uint32_t *packet)
{
    static const unsigned depths_B[8] = { 1, 2, 0, 4, 8, 16 };
    check_fields(packet, 1, 0xc700ffff, "packet");
    unsigned pixel_B = depths_B[bits(packet[1], 26, 24)];
    REQUIRE(pixel_B, "illegal-field", "colour depth %u is reserved", bits(packet[1], 26, 24));
    struct blit blit = read_rectangle(packet, pixel_B, true);
    copy(gpu, packet, &blit, fast_tiling(gpu, bits(packet[0], 14, 13), bit(packet[1], 30)),
         fast_tiling(gpu, bits(packet[0], 21, 20), bit(packet[1], 31)));
    counters.fast_blits++;
}
