#include "tiling.h"

#include <i915_drm.h>
#include <inttypes.h>

/* The coordinate that supplies each bit of the offset, lowest bit first. */
static const struct {
    const char *name;
    const char *order[3]; /* for elements of 1, of 2 or 4, and of 8 or 16 bytes */
} spellings[TILING_COUNT] = {
    [TILING_X] = { "X", { "xxxxxxxxxyyy", "xxxxxxxxxyyy", "xxxxxxxxxyyy" } },
    [TILING_Y] = { "Y", { "xxxxyyyyyxxx", "xxxxyyyyyxxx", "xxxxyyyyyxxx" } },
    [TILING_YF] = { "Yf", { "xxxxyyyyyxyx", "xxxxyyyxyxyx", "xxxxyyxxyxyx" } },
    [TILING_YS] = { "Ys", { "xxxxyyyyyxyxyxyx", "xxxxyyyxyxyxyxyx", "xxxxyyxxyxyxyxyx" } },
};

/* Physical bit 17 is out of user space's sight. Here it is set on every other page. */
enum {
    BIT_9 = 1 << 9,
    BIT_10 = 1 << 10,
    BIT_11 = 1 << 11,
    BIT_17 = PAGE_B,
};

static const struct {
    uintptr_t bits;
    uint32_t y_mode;
} swizzles[] = {
    [I915_BIT_6_SWIZZLE_NONE] = { 0, I915_BIT_6_SWIZZLE_NONE },
    [I915_BIT_6_SWIZZLE_9] = { BIT_9, I915_BIT_6_SWIZZLE_9 },
    [I915_BIT_6_SWIZZLE_9_10] = { BIT_9 | BIT_10, I915_BIT_6_SWIZZLE_9 },
    [I915_BIT_6_SWIZZLE_9_11] = { BIT_9 | BIT_11, I915_BIT_6_SWIZZLE_9_11 },
    [I915_BIT_6_SWIZZLE_9_10_11] = { BIT_9 | BIT_10 | BIT_11, I915_BIT_6_SWIZZLE_9_11 },
    [I915_BIT_6_SWIZZLE_UNKNOWN] = { BIT_11 | BIT_17, I915_BIT_6_SWIZZLE_UNKNOWN },
    [I915_BIT_6_SWIZZLE_9_17] = { BIT_9 | BIT_17, I915_BIT_6_SWIZZLE_9_17 },
    [I915_BIT_6_SWIZZLE_9_10_17] = { BIT_9 | BIT_10 | BIT_17, I915_BIT_6_SWIZZLE_9_17 },
};

uint32_t swizzle_of_y(uint32_t swizzle)
{
    return swizzles[swizzle].y_mode;
}

/* Each bit that the axis supplies doubles its table. Returns how many it supplied. */
static unsigned tabulate(uint16_t *offsets_B, const char *order, char axis)
{
    unsigned count = 0;
    for (unsigned position = 0; order[position]; position++) {
        if (order[position] != axis)
            continue;
        for (unsigned i = 0; i < 1U << count; i++)
            offsets_B[i + (1U << count)] = (uint16_t)(offsets_B[i] + (1U << position));
        count++;
    }
    return count;
}

struct plane plane_make(enum tiling tiling, unsigned element_B, uint64_t pitch_B, uint32_t swizzle)
{
    struct plane plane = { .pitch_B = pitch_B };
    if (tiling == TILING_LINEAR)
        return plane;

    static struct tile tiles[TILING_COUNT][3];
    unsigned size = (element_B > 1) + (element_B > 4);
    struct tile *tile = &tiles[tiling][size];
    if (!tile->name) {
        tile->name = spellings[tiling].name;
        tile->width_log2 = tabulate(tile->column_B, spellings[tiling].order[size], 'x');
        tile->height_log2 = tabulate(tile->row_B, spellings[tiling].order[size], 'y');
    }
    plane.tile = tile;
    if (tiling == TILING_X || tiling == TILING_Y)
        plane.swizzle_bits = swizzles[tiling == TILING_X ? swizzle : swizzle_of_y(swizzle)].bits;
    return plane;
}

void plane_check(const struct plane *plane, uint64_t address, const char *what)
{
    const struct tile *tile = plane->tile;
    unsigned width_B = 1U << tile->width_log2, size_B = width_B << tile->height_log2;
    REQUIRE(plane->pitch_B % width_B == 0, "tiled-pitch",
            "the %s's pitch, %" PRIu64 " bytes, is not whole %s tiles of %u", what, plane->pitch_B,
            tile->name, width_B);
    REQUIRE(address % size_B == 0, "tiled-base",
            "the %s's address 0x%" PRIx64 " does not start a %s tile of %u bytes", what, address,
            tile->name, size_B);
}
