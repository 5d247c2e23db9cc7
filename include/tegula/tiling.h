/* Tilings, and where they put each byte. Everything here is a pure function of its arguments. */
#pragma once

#include <tegula/status.h>

TG_BEGIN_DECLS

enum tg_tiling {
    TG_TILING_AUTO, /* in a request only: the library chooses */
    TG_TILING_LINEAR,
    TG_TILING_X,
    TG_TILING_Y,
    TG_TILING_W,
    TG_TILING_4,
    TG_TILING_YF,
    TG_TILING_YS,
    TG_TILING_64, /* Gen12.5's, not Xe2's */
    TG_TILING_COUNT,
};

/* The address bits that the memory controller XORs into bit 6, in X, Y and W tiles. */
enum tg_swizzle {
    TG_SWIZZLE_NONE,
    TG_SWIZZLE_9,
    TG_SWIZZLE_9_10,
    TG_SWIZZLE_9_11,
    TG_SWIZZLE_9_10_11,
    /* Bit 17 is part of the physical address, which a process cannot see: these are refused. */
    TG_SWIZZLE_9_17,
    TG_SWIZZLE_9_10_17,
    TG_SWIZZLE_COUNT,
};

/* Static names as the command spells them ("tile4", "9_10"); NULL for a value outside the enum. */
TG_API const char *tg_tiling_name(enum tg_tiling tiling);
TG_API const char *tg_swizzle_name(enum tg_swizzle swizzle);

/* The reverse, in any letter case. An unknown name gives TG_ERROR_ENUM. */
TG_API enum tg_status tg_tiling_from_name(const char *name, enum tg_tiling *tiling);
TG_API enum tg_status tg_swizzle_from_name(const char *name, enum tg_swizzle *swizzle);

/*
 * A tile, as the bits of a byte's offset in it that each axis feeds, lowest bit first. The idea is
 * gmmlib's. All zero is linear memory, whose tile is one byte.
 */
struct tg_pattern {
    uint16_t x, y, z;
    uint16_t swizzle; /* the parity of these offset bits is XORed into bit 6 */
};

/* Yf, Ys and Tile64 change shape with the element's size, and have a deep form for 3D surfaces. */
TG_API enum tg_status tg_pattern_init(struct tg_pattern *pattern, enum tg_tiling tiling,
                                      enum tg_swizzle swizzle, uint32_t element_B, bool is_3d);

/* A block of bytes: the shape of a tile, or of a transfer. */
struct tg_extent {
    uint64_t width_B;
    uint32_t rows, slices;
};

static inline uint64_t tg_extent_B(struct tg_extent extent)
{
    return extent.width_B * extent.rows * extent.slices;
}

/* W answers 64 x 64, although the hardware counts its pitch as if the tile were 128 x 32. */
TG_API struct tg_extent tg_pattern_tile(struct tg_pattern pattern);

/*
 * Where the bytes of a box lie. Tiles run left to right in bands, and bands top to bottom.
 *
 * Slices go in groups of 2^group_log2, each group_rows and group_B beyond the one before. Those of
 * a group share deep tiles or, in the 3D layout of Gen7 and Gen8, lie side by side, slice_step_B
 * apart. Most surfaces have one slice in a group.
 */
struct tg_grid {
    struct tg_pattern pattern;
    uint64_t band_pitch_B; /* from a row of tiles to the next; linear: the row pitch */
    uint64_t x_B, y;       /* the box's corner in slice 0 */
    uint32_t z;            /* the box's first slice */
    uint32_t group_log2;
    uint64_t slice_step_B, group_rows, group_B;
};

/* The offset in memory of the byte that is (x_B, y, z) from the box's corner. */
TG_API uint64_t tg_grid_offset_B(const struct tg_grid *grid, uint64_t x_B, uint64_t y, uint32_t z);

/* The instruction sets that the copy loops are built for. */
enum tg_isa {
    TG_ISA_BEST,
    TG_ISA_PORTABLE,
    TG_ISA_SSE2,
    TG_ISA_SSE41,
    TG_ISA_AVX2,
    TG_ISA_AVX512,
    TG_ISA_NEON,
    TG_ISA_COUNT,
};

/* A static name ("avx2"). TG_ISA_BEST gives the name of the one that this processor gets. */
TG_API const char *tg_isa_name(enum tg_isa isa);

TG_END_DECLS
