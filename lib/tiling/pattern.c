#include "tiling/pattern.h"

#include <strings.h>

enum {
    ELEMENT_SIZES = 5
}; /* 1, 2, 4, 8 and 16 bytes */

static const struct tiling {
    const char *name;
    uint32_t max_element_B; /* 0: any size, even one that is no power of two */
    bool swizzles;
    /* Offset bits fed by x, y and z: one pattern for every use, or one for each element size. */
    struct tg_pattern flat[ELEMENT_SIZES], deep[ELEMENT_SIZES];
} tilings[TG_TILING_COUNT] = {
    // clang-format off
    [TG_TILING_AUTO]   = { "auto" },
    [TG_TILING_LINEAR] = { "linear" },
    [TG_TILING_X]      = { "x",     0, true,  { { 0x1ff, 0xe00 } } },
    [TG_TILING_Y]      = { "y",     0, true,  { { 0xe0f, 0x1f0 } } },
    [TG_TILING_W]      = { "w",     1, true,  { { 0xe15, 0x1ea } } },
    [TG_TILING_4]      = { "tile4", 0, false, { { 0x2cf, 0xd30 } } },
    [TG_TILING_YF]     = { "yf",   16, false,
        { { 0xa0f, 0x5f0 }, { 0xa8f, 0x570 }, { 0xa8f, 0x570 }, { 0xacf, 0x530 }, { 0xacf, 0x530 } },
        { { 0x00f, 0xa30, 0x5c0 }, { 0x00f, 0xa30, 0x5c0 }, { 0x20f, 0x930, 0x4c0 },
          { 0x30f, 0x830, 0x4c0 }, { 0x30f, 0x830, 0x4c0 } } },
    [TG_TILING_YS]     = { "ys",   16, false,
        { { 0xaa0f, 0x55f0 }, { 0xaa8f, 0x5570 }, { 0xaa8f, 0x5570 },
          { 0xaacf, 0x5530 }, { 0xaacf, 0x5530 } },
        { { 0x900f, 0x4a30, 0x25c0 }, { 0x900f, 0x4a30, 0x25c0 }, { 0x920f, 0x4930, 0x24c0 },
          { 0x930f, 0x4830, 0x24c0 }, { 0x930f, 0x4830, 0x24c0 } } },
    [TG_TILING_64]     = { "tile64", 16, false,
        { { 0x12cf, 0xed30 }, { 0x32cf, 0xcd30 }, { 0x32cf, 0xcd30 },
          { 0x72cf, 0x8d30 }, { 0x72cf, 0x8d30 } },
        { { 0x104f, 0x0d30, 0xe280 }, { 0x044f, 0x1930, 0xe280 }, { 0x144f, 0x2930, 0xc280 },
          { 0x1c4f, 0x2130, 0xc280 }, { 0x1c4f, 0x2130, 0xc280 } } },
    // clang-format on
};

static const struct {
    const char *name;
    uint32_t bits;
} swizzles[TG_SWIZZLE_COUNT] = {
    [TG_SWIZZLE_NONE] = { "none", 0 },
    [TG_SWIZZLE_9] = { "9", 0x200 },
    [TG_SWIZZLE_9_10] = { "9_10", 0x600 },
    [TG_SWIZZLE_9_11] = { "9_11", 0xa00 },
    [TG_SWIZZLE_9_10_11] = { "9_10_11", 0xe00 },
    [TG_SWIZZLE_9_17] = { "9_17", 0x20200 },
    [TG_SWIZZLE_9_10_17] = { "9_10_17", 0x20600 },
};

const char *tg_tiling_name(enum tg_tiling tiling)
{
    return (unsigned)tiling < TG_TILING_COUNT ? tilings[tiling].name : nullptr;
}

const char *tg_swizzle_name(enum tg_swizzle swizzle)
{
    return (unsigned)swizzle < TG_SWIZZLE_COUNT ? swizzles[swizzle].name : nullptr;
}

enum tg_status tg_tiling_from_name(const char *name, enum tg_tiling *tiling)
{
    if (!name || !tiling)
        return TG_ERROR_NULL;
    for (enum tg_tiling each = 0; each < TG_TILING_COUNT; each++) {
        if (strcasecmp(name, tilings[each].name) == 0) {
            *tiling = each;
            return TG_OK;
        }
    }
    return TG_ERROR_ENUM;
}

enum tg_status tg_swizzle_from_name(const char *name, enum tg_swizzle *swizzle)
{
    if (!name || !swizzle)
        return TG_ERROR_NULL;
    for (enum tg_swizzle each = 0; each < TG_SWIZZLE_COUNT; each++) {
        if (strcasecmp(name, swizzles[each].name) == 0) {
            *swizzle = each;
            return TG_OK;
        }
    }
    return TG_ERROR_ENUM;
}

enum tg_status tg_pattern_lookup(struct tg_pattern *pattern, enum tg_tiling tiling,
                                 enum tg_swizzle swizzle, uint32_t element_B, bool is_3d)
{
    if (tiling == TG_TILING_AUTO || !tg_tiling_name(tiling) || !tg_swizzle_name(swizzle))
        return TG_ERROR_ENUM;
    const struct tiling *row = &tilings[tiling];
    if (swizzles[swizzle].bits > UINT16_MAX)
        return TG_ERROR_SWIZZLE_BIT_17;
    if (swizzle != TG_SWIZZLE_NONE && !row->swizzles)
        return TG_ERROR_SWIZZLE_TILING;
    if (row->max_element_B && (!tg_is_power_of_two(element_B) || element_B > row->max_element_B))
        return TG_ERROR_TILING_ELEMENT;

    const struct tg_pattern *by_size = is_3d && row->deep[0].x ? row->deep : row->flat;
    *pattern = by_size[row->max_element_B ? __builtin_ctz(element_B) : 0];
    pattern->swizzle = (uint16_t)swizzles[swizzle].bits;
    return TG_OK;
}

enum tg_status tg_pattern_init(struct tg_pattern *pattern, enum tg_tiling tiling,
                               enum tg_swizzle swizzle, uint32_t element_B, bool is_3d)
{
    if (!pattern)
        return TG_ERROR_NULL;
    if (!tg_tile_order_known(tiling, is_3d))
        return TG_ERROR_TILE_ORDER_UNKNOWN;
    return tg_pattern_lookup(pattern, tiling, swizzle, element_B, is_3d);
}

struct tg_extent tg_pattern_tile(struct tg_pattern pattern)
{
    return (struct tg_extent){ 1U << __builtin_popcount(pattern.x),
                               1U << __builtin_popcount(pattern.y),
                               1U << __builtin_popcount(pattern.z) };
}

uint64_t tg_grid_offset_B(const struct tg_grid *grid, uint64_t x_B, uint64_t y, uint32_t z)
{
    struct tg_pattern pattern = grid->pattern;
    struct tg_slice slice = tg_grid_slice(grid, z);
    x_B += slice.x_B;
    y += slice.y;

    uint64_t band = y >> __builtin_popcount(pattern.y), tile = x_B >> __builtin_popcount(pattern.x);
    uint32_t inside_B =
        tg_deposit(x_B, pattern.x) | tg_deposit(y, pattern.y) | tg_deposit(slice.z, pattern.z);
    return slice.group_B + band * grid->band_pitch_B + tile * tg_pattern_size_B(pattern) +
           tg_swizzled(inside_B, pattern.swizzle);
}
