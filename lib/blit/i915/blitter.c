/*
 * Coordinates and pitches have 15 bits. So a job is cut into pieces, and each is rebased to the
 * tile or the cache line that holds its corner. Where the pitch itself is too large, a piece stays
 * within one row, or one band of tiles, and then no pitch is needed.
 */
#include "blit/i915/blitter.h"

#include <string.h>

#include "tiling/pattern.h"

enum {
    XY_FAST_COPY_BLT = 2 << 29 | 0x42 << 22,
    XY_COLOR_BLT = 2 << 29 | 0x50 << 22,
    XY_SRC_COPY_BLT = 2 << 29 | 0x53 << 22,
    MI_STORE_DATA_IMM = 0x20 << 23,
    MI_LOAD_REGISTER_IMM = 0x22 << 23,
    MI_FLUSH_DW = 0x26 << 23,

    WRITE_RGBA = 3 << 20,
    SOURCE_TILED = 1 << 15,
    TARGET_TILED = 1 << 11,
    ROP_SOURCE = 0xcc << 16,
    ROP_COLOR = 0xf0 << 16,

    BCS_SWCTRL = 0x22200, /* its bits make "tiled" mean Y instead of X */
    SOURCE_Y = 1 << 0,
    TARGET_Y = 1 << 1,

    MAX_PITCH = 32767,
    UNUSED_PITCH_B = 31744, /* wider than any piece, and whole tiles of any tiling */
    MAX_ROWS = 16384,
    LINEAR_BASE_B = 64,
    FAST_ALIGN_B = 16,
};

/* The codes of colour depths, by log2 of a pixel's bytes. */
static const uint32_t depths[] = { 0 << 24, 1 << 24, 3 << 24, 4 << 24, 5 << 24 };

static const struct layout {
    enum tg_tiling tiling;
    bool is_legacy;        /* XY_SRC_COPY_BLT and XY_COLOR_BLT know it */
    enum tg_gen last_fast; /* XY_FAST_COPY_BLT knows it from Gen9 up to this, by these codes */
    uint32_t fast_tiling, fast_yf;
} layouts[] = {
    { TG_TILING_LINEAR, true, TG_GEN_12, 0, 0 }, { TG_TILING_X, true, TG_GEN_NONE },
    { TG_TILING_Y, true, TG_GEN_12, 2, 0 },      { TG_TILING_YF, false, TG_GEN_11, 2, 1 },
    { TG_TILING_YS, false, TG_GEN_11, 3, 0 },
};

struct operand {
    const struct tg_side *side;
    const struct layout *layout;
    struct tg_extent tile; /* in linear memory, what a base address is aligned to */
    uint32_t pitch;        /* the field: bytes if linear, else dwords */
    bool pitch_fits;
    uint64_t align_B; /* every row of the box starts at a multiple of this in its tile */
};

struct blit {
    const struct tg_gpu *gpu;
    const struct tg_job *job;
    struct operand to, from; /* in a fill, both are the destination */
    bool is_fast;
    uint32_t pixel_log2;
    uint32_t color;
};

static bool is_linear(const struct operand *operand)
{
    return operand->layout->tiling == TG_TILING_LINEAR;
}

static uint64_t lowest_bit(uint64_t value)
{
    return value & -value;
}

static bool describe(struct operand *operand, const struct tg_side *side, const struct tg_job *job)
{
    const struct tg_grid *grid = &side->grid;
    const struct layout *layout = layouts;
    while (!tg_pattern_is(grid->pattern, layout->tiling, job->element_B))
        if (++layout == layouts + TG_COUNT(layouts))
            return false;
    *operand = (struct operand){ side, layout, tg_pattern_tile(grid->pattern) };

    uint64_t pitch_B = grid->band_pitch_B / operand->tile.rows;
    uint32_t pitch_unit_B = is_linear(operand) ? 1 : 4;
    operand->pitch_fits = pitch_B / pitch_unit_B <= MAX_PITCH && pitch_B % 4 == 0;
    uint64_t starts_B = grid->x_B | grid->slice_step_B;
    if (is_linear(operand)) {
        operand->tile.width_B = LINEAR_BASE_B;
        starts_B = side->memory.offset_B + tg_grid_offset_B(grid, 0, 0, 0);
        starts_B |= job->extent.rows > 1 ? pitch_B : 0;
        starts_B |= job->extent.slices > 1 ? grid->group_B | grid->slice_step_B | pitch_B : 0;
        operand->pitch_fits &= job->extent.rows > 1;
    } else if ((side->memory.offset_B | grid->group_B) % tg_extent_B(operand->tile)) {
        return false;
    }
    operand->align_B = lowest_bit(starts_B | LINEAR_BASE_B);
    operand->pitch = (uint32_t)(operand->pitch_fits ? pitch_B : UNUSED_PITCH_B) / pitch_unit_B;
    return true;
}

/* Repeats an element into a dword, and gives its period: 1, 2, 4, or 0 for any other. */
static uint32_t fill_period_B(const struct tg_job *job, uint32_t *color)
{
    for (uint32_t period_B = 1; period_B <= 4; period_B *= 2) {
        if (job->element_B % period_B ||
            memcmp(job->element, job->element + period_B, job->element_B - period_B) != 0)
            continue;
        *color = 0;
        for (uint32_t i = 0; i < 4; i++)
            *color |= (uint32_t)job->element[i % period_B] << 8 * i;
        return period_B;
    }
    return 0;
}

static bool allows_fast_copy(const struct tg_gpu *gpu, const struct operand *operand)
{
    enum tg_gen gen = gpu->info.chip.gen;
    /* Pinning is what aligns a Ys surface. */
    return gen >= TG_GEN_9 && gen <= operand->layout->last_fast && gpu->pins &&
           operand->align_B >= FAST_ALIGN_B && !operand->side->grid.pattern.swizzle;
}

/* Chooses the command and the size of its pixels. */
static bool prepare(struct blit *blit, const struct tg_gpu *gpu, const struct tg_job *job)
{
    *blit = (struct blit){ gpu, job };
    if (!describe(&blit->to, &job->to, job) ||
        !describe(&blit->from, job->is_fill ? &job->to : &job->from, job))
        return false;
    bool is_legacy = blit->to.layout->is_legacy && blit->from.layout->is_legacy;
    blit->is_fast =
        !job->is_fill && allows_fast_copy(gpu, &blit->to) && allows_fast_copy(gpu, &blit->from);

    /* Only Yf and Ys depend on the size of a pixel: for the others, the widest is the fastest. */
    uint64_t pixel_B =
        is_legacy ? lowest_bit(4 | blit->to.align_B | blit->from.align_B | job->extent.width_B)
                  : job->element_B;
    blit->pixel_log2 = (uint32_t)__builtin_ctzll(pixel_B);
    if (!job->is_fill)
        return is_legacy || blit->is_fast;
    uint32_t period_B = fill_period_B(job, &blit->color);
    return is_legacy && period_B && period_B <= pixel_B;
}

enum tg_blit_fit tg_blit_fit(const struct tg_gpu *gpu, const struct tg_job *job)
{
    struct blit blit;
    if (!prepare(&blit, gpu, job))
        return TG_BLIT_NEVER;
    bool by_rows = (is_linear(&blit.to) && !blit.to.pitch_fits) ||
                   (is_linear(&blit.from) && !blit.from.pitch_fits);
    return by_rows && job->extent.rows > 1 ? TG_BLIT_ROWS : TG_BLIT_RECTANGLES;
}

/* A point of a side, as a base address and a place from there. */
struct corner {
    uint64_t base_B;
    uint32_t x_B, y;
    uint32_t rows; /* that one blit can take from here */
};

static struct corner locate(const struct operand *operand, uint64_t x_B, uint32_t y, uint32_t z)
{
    struct tg_grid grid = operand->side->grid;
    grid.pattern.swizzle = 0; /* the GPU applies it */
    uint64_t offset_B = operand->side->memory.offset_B + tg_grid_offset_B(&grid, x_B, y, z);
    uint32_t inside_B = (uint32_t)(offset_B % tg_extent_B(operand->tile));
    struct corner corner = {
        .base_B = offset_B - inside_B,
        .x_B = is_linear(operand) ? inside_B : tg_extract(inside_B, grid.pattern.x),
        .y = tg_extract(inside_B, grid.pattern.y),
    };
    corner.rows = operand->pitch_fits ? MAX_ROWS : operand->tile.rows - corner.y;
    return corner;
}

static uint32_t point(const struct blit *blit, uint32_t x_B, uint32_t y)
{
    return y << 16 | x_B >> blit->pixel_log2;
}

/* The first two dwords. A length field counts the dwords after those. */
static void emit_header(struct tg_batch *batch, const struct blit *blit)
{
    const struct layout *to = blit->to.layout, *from = blit->from.layout;
    uint32_t depth_and_pitch = depths[blit->pixel_log2] | blit->to.pitch;
    uint32_t address_dwords = blit->gpu->info.chip.gen >= TG_GEN_8 ? 2 : 1;
    uint32_t flags =
        (blit->pixel_log2 == 2 ? WRITE_RGBA : 0) | (is_linear(&blit->to) ? 0 : TARGET_TILED);
    if (blit->is_fast)
        TG_EMIT(batch, XY_FAST_COPY_BLT | from->fast_tiling << 20 | to->fast_tiling << 13 | 8,
                from->fast_yf << 31 | to->fast_yf << 30 | depth_and_pitch);
    else if (blit->job->is_fill)
        TG_EMIT(batch, XY_COLOR_BLT | flags | (3 + address_dwords), ROP_COLOR | depth_and_pitch);
    else
        TG_EMIT(batch,
                XY_SRC_COPY_BLT | flags | (is_linear(&blit->from) ? 0 : SOURCE_TILED) |
                    (4 + 2 * address_dwords),
                ROP_SOURCE | depth_and_pitch);
}

/* Blits down from a point of the box as far as one command reaches, and gives the rows done. */
static uint32_t emit_piece(struct tg_batch *batch, const struct blit *blit, uint64_t x_B,
                           uint32_t y, uint32_t z)
{
    const struct tg_job *job = blit->job;
    struct corner to = locate(&blit->to, x_B, y, z), from = locate(&blit->from, x_B, y, z);
    uint32_t width_B = (uint32_t)tg_min(job->extent.width_B - x_B, TG_BLIT_WIDTH_B);
    uint32_t rows = (uint32_t)tg_min(job->extent.rows - y, tg_min(to.rows, from.rows));
    if (blit->is_fast && blit->gpu->info.chip.gen == TG_GEN_11 && (rows == 3 || rows == 7))
        rows--; /* Wa_1209644611, in Linux's intel_migrate.c */

    emit_header(batch, blit);
    TG_EMIT(batch, point(blit, to.x_B, to.y), point(blit, to.x_B + width_B, to.y + rows));
    tg_batch_emit_address(batch, job->to.memory.handle, to.base_B, true);
    if (job->is_fill) {
        TG_EMIT(batch, blit->color & (uint32_t)((UINT64_C(1) << (8 << blit->pixel_log2)) - 1));
    } else {
        TG_EMIT(batch, point(blit, from.x_B, from.y), blit->from.pitch);
        tg_batch_emit_address(batch, job->from.memory.handle, from.base_B, false);
    }
    return rows;
}

static void emit_flush(struct tg_batch *batch, const struct tg_gpu *gpu)
{
    if (gpu->info.chip.gen >= TG_GEN_8)
        TG_EMIT(batch, MI_FLUSH_DW | 3, 0, 0, 0, 0);
    else
        TG_EMIT(batch, MI_FLUSH_DW | 2, 0, 0, 0);
}

/* The upper half of the value says which bits to write. */
static void emit_swctrl(struct tg_batch *batch, uint32_t bits)
{
    TG_EMIT(batch, MI_LOAD_REGISTER_IMM | 1, BCS_SWCTRL, (SOURCE_Y | TARGET_Y) << 16 | bits);
}

static void emit_mark(struct tg_batch *batch, const struct tg_gpu *gpu)
{
    TG_EMIT(batch, MI_STORE_DATA_IMM | 2);
    if (gpu->info.chip.gen < TG_GEN_8)
        TG_EMIT(batch, 0);
    tg_batch_emit_address(batch, tg_batch_state(batch), 0, true);
    TG_EMIT(batch, TG_MARK_DONE);
}

void tg_blit_emit(const struct tg_gpu *gpu, struct tg_batch *batch, const struct tg_job *job)
{
    struct blit blit;
    if (!prepare(&blit, gpu, job)) {
        tg_batch_fail(batch, TG_ERROR_ROUTE);
        return;
    }
    uint32_t y_bits = 0;
    if (!blit.is_fast && blit.to.layout->tiling == TG_TILING_Y)
        y_bits |= TARGET_Y;
    if (!blit.is_fast && !job->is_fill && blit.from.layout->tiling == TG_TILING_Y)
        y_bits |= SOURCE_Y;

    if (y_bits)
        emit_swctrl(batch, y_bits);
    for (uint32_t z = 0; z < job->extent.slices; z++)
        for (uint64_t x_B = 0; x_B < job->extent.width_B; x_B += TG_BLIT_WIDTH_B)
            for (uint32_t y = 0; y < job->extent.rows;)
                y += emit_piece(batch, &blit, x_B, y, z);
    emit_flush(batch, gpu);
    if (y_bits)
        emit_swctrl(batch, 0);
    emit_mark(batch, gpu);
}
