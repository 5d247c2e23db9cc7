/* The blitter's results, checked as raw bytes against figures from Mesa, gmmlib and IGT. */
#include "rig.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const struct {
    uint16_t pci_id;
    bool fast;
    unsigned tilings; /* the last that it has */
} engines[] = {
    { SIM_IVY_BRIDGE, false, TILE_Y },  { SIM_BAY_TRAIL, false, TILE_Y },
    { SIM_HASWELL, false, TILE_Y },     { SIM_BROADWELL, false, TILE_Y },
    { SIM_SKYLAKE, false, TILE_Y },     { SIM_SKYLAKE, true, TILE_YS },
    { SIM_APOLLO_LAKE, true, TILE_YS }, { SIM_ICE_LAKE, true, TILE_YS },
    { SIM_TIGER_LAKE, false, TILE_Y },  { SIM_TIGER_LAKE, true, TILE_Y },
};

/* LINEAR if the engine does not have the row's tiling. */
static enum rig_tiling row_tiling(const struct test_vectors *row, int engine)
{
    static const char *const names[] = { "", "X", "Y", "Yf", "Ys" };
    for (unsigned tiling = engines[engine].fast ? TILE_Y : TILE_X; tiling < COUNT(names); tiling++)
        if (tiling <= engines[engine].tilings &&
            strcmp(test_text(row, "tiling"), names[tiling]) == 0)
            return tiling;
    return LINEAR;
}

static void open_for_row(const struct test_vectors *row, int engine)
{
    rig_open(engines[engine].pci_id,
             test_number(row, "swizzle") ? I915_BIT_6_SWIZZLE_9_10 : I915_BIT_6_SWIZZLE_NONE);
}

static drm_intel_bo *tiled_buffer(size_t size_B, uint8_t filler)
{
    drm_intel_bo *buffer = rig_buffer(size_B, filler);
    buffer->align = 1 << 16;
    return buffer;
}

static void finish(const struct rig_blit *blit)
{
    drm_intel_bo_unreference(blit->to.buffer);
    drm_intel_bo_unreference(blit->from.buffer);
    rig_close();
}

/* The legacy commands move wide pixels as several narrow ones. */
static void run_blit(struct rig_blit blit)
{
    if (!blit.fast && blit.pixel_B > 4) {
        uint32_t scale = blit.pixel_B / 4;
        blit.pixel_B = 4;
        blit.width *= scale;
        blit.to.x *= scale;
        blit.from.x *= scale;
    }
    emit_blit(&blit);
    rig_run(I915_EXEC_BLT);
}

START_TEST(bytes_land_at_their_published_addresses)
{
    unsigned rows = 0;
    for (struct test_vectors *row = test_vectors_open("tile-address.tsv");
         test_vectors_next(row);) {
        enum rig_tiling tiling = row_tiling(row, _i);
        if (!tiling || strcmp(test_text(row, "dim"), "2D") != 0)
            continue;
        open_for_row(row, _i);
        uint32_t pitch_B = test_number(row, "tile_w_bytes"), height = test_number(row, "tile_h");
        uint32_t pixel_B = test_number(row, "elem_bytes");
        pixel_B += !pixel_B;
        struct rig_blit blit = { { tiled_buffer(pitch_B * height, 0), tiling, pitch_B },
                                 { rig_buffer(pitch_B * height, 0), LINEAR, pitch_B },
                                 pixel_B,
                                 pitch_B / pixel_B,
                                 height,
                                 .fast = engines[_i].fast };
        uint8_t *linear = rig_map(blit.from.buffer);
        linear[test_number(row, "y") * pitch_B + test_number(row, "x_bytes")] = 1;
        run_blit(blit);
        uint8_t *tiled = rig_map(blit.to.buffer);
        ck_assert_msg(memchr(tiled, 1, pitch_B * height) == tiled + test_number(row, "offset"),
                      "%s", test_where(row));
        finish(&blit);
        rows++;
    }
    ck_assert_uint_ge(rows, 68);
}
END_TEST

static uint8_t pattern(uint32_t x_B, uint32_t y)
{
    uint32_t v = x_B * 0x9e3779b1 + y * 0x85ebca77 + 0x165667b1;
    v = (v ^ v >> 15) * 0x2c1b3c6d;
    return (uint8_t)((v ^ v >> 12) * 0x297a2d39 >> 24);
}

START_TEST(copies_match_their_published_checksums)
{
    unsigned rows = 0;
    for (struct test_vectors *row = test_vectors_open("tiled-copy.tsv"); test_vectors_next(row);) {
        enum rig_tiling tiling = row_tiling(row, _i);
        if (!tiling)
            continue;
        open_for_row(row, _i);
        uint32_t pitch_B = test_number(row, "pitch"), size_B = test_number(row, "size_bytes");
        uint32_t pixel_B = test_number(row, "elem_bytes");
        uint32_t x = test_number(row, "x"), y = test_number(row, "y");
        uint32_t width = test_number(row, "w"), height = test_number(row, "h");
        /* A fast copy starts on 16 bytes, so it takes some filler along. */
        uint32_t lead = engines[_i].fast ? x % (16 / pixel_B) : 0;
        struct rig_blit blit = { { tiled_buffer(size_B, 0xcd), tiling, pitch_B, x - lead, y },
                                 { rig_buffer(size_B, 0xcd), LINEAR, pitch_B, x - lead, y },
                                 pixel_B,
                                 width + lead,
                                 height,
                                 .fast = engines[_i].fast };
        uint8_t *linear = rig_map(blit.from.buffer);
        for (uint32_t v = y; v < y + height; v++)
            for (uint32_t u = x * pixel_B; u < (x + width) * pixel_B; u++)
                linear[v * pitch_B + u] = pattern(u, v);
        run_blit(blit);
        ck_assert_msg(crc32(0, rig_map(blit.to.buffer), size_B) == test_hex(row, "crc32"), "%s",
                      test_where(row));

        struct rig_blit back = blit;
        back.from = blit.to;
        back.to = blit.from;
        back.to.buffer = rig_buffer(size_B, 0xcd);
        run_blit(back);
        test_same_bytes(rig_map(back.to.buffer), linear, size_B, test_where(row));
        drm_intel_bo_unreference(back.to.buffer);
        finish(&blit);
        rows++;
    }
    ck_assert_uint_ge(rows, 90);
}
END_TEST

START_TEST(a_fill_changes_only_its_rectangle)
{
    uint64_t seed = _i;
    rig_open(_i % 2 ? SIM_HASWELL : SIM_SKYLAKE, test_between(&seed, 0, 7));
    enum {
        PITCH_B = 1024,
        HEIGHT = 64,
        SIZE_B = PITCH_B * HEIGHT
    };
    uint32_t pixel_B = 1U << test_between(&seed, 0, 2), color = (uint32_t)test_random(&seed);
    uint32_t x = test_between(&seed, 0, 100), y = test_between(&seed, 0, 30);
    struct rig_blit fill = { { rig_buffer(SIZE_B, 7), test_between(&seed, LINEAR, TILE_Y), PITCH_B,
                               x, y },
                             .pixel_B = pixel_B,
                             .width = test_between(&seed, 1, 150),
                             .height = test_between(&seed, 1, 34),
                             .color = color };
    emit_blit(&fill);
    struct rig_blit back = { { rig_buffer(SIZE_B, 0), LINEAR, PITCH_B },
                             { fill.to.buffer, fill.to.tiling, PITCH_B },
                             1,
                             PITCH_B,
                             HEIGHT };
    run_blit(back);

    static uint8_t want[HEIGHT][PITCH_B];
    memset(want, 7, SIZE_B);
    for (uint32_t v = y; v < y + fill.height; v++)
        for (uint32_t u = x; u < x + fill.width; u++)
            memcpy(&want[v][u * pixel_B], &color, pixel_B);
    test_same_bytes(rig_map(back.to.buffer), want, SIZE_B, "fill");
    finish(&back);
}
END_TEST

START_TEST(a_surface_scrolls_over_itself)
{
    rig_open(SIM_SKYLAKE, 0);
    drm_intel_bo *buffer = rig_buffer(4096, 0);
    uint8_t want[4096];
    test_scramble(&(uint64_t){ 1 }, rig_map(buffer), 4096);
    memmove((uint8_t *)memcpy(want, buffer->virtual, 4096) + 64, want, 4096 - 64);
    struct rig_blit blit = { { buffer, LINEAR, 64, 0, 1 }, { buffer, LINEAR, 64 }, 4, 16, 63 };
    run_blit(blit);
    test_same_bytes(rig_map(buffer), want, 4096, "scrolled");
    drm_intel_bo_reference(buffer);
    finish(&blit);
}
END_TEST

/* The widest line, the largest pitches and the last coordinate, in an image of 256 MiB. */
START_TEST(the_limits_themselves_are_allowed)
{
    enum {
        PITCH_B = 131072 - 128,
        HEIGHT = 2048,
        LINEAR_PITCH_B = 32764
    };
    rig_open(SIM_SKYLAKE, 0);
    struct rig_blit fill = { { drm_intel_bo_alloc(rig.manager, "", PITCH_B * HEIGHT, 0), TILE_Y,
                               PITCH_B },
                             .pixel_B = 4,
                             .width = 8192,
                             .height = HEIGHT,
                             .color = 0x01020304 };
    emit_blit(&fill);
    struct rig_blit back = { { rig_buffer(2 * LINEAR_PITCH_B + 4, 0), LINEAR, LINEAR_PITCH_B,
                               32764 },
                             { fill.to.buffer, TILE_Y, PITCH_B, 32764, HEIGHT - 2 },
                             1,
                             3,
                             2 };
    run_blit(back);
    ck_assert_mem_eq((uint8_t *)rig_map(back.to.buffer) + 2 * LINEAR_PITCH_B, "\4\3\2", 4);
    finish(&back);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase;
    Suite *suite = rig_suite("sim-blitter", &tcase);
    if (!tcase)
        return suite;
    tcase_add_loop_test(tcase, bytes_land_at_their_published_addresses, 0, COUNT(engines));
    tcase_add_loop_test(tcase, copies_match_their_published_checksums, 0, COUNT(engines));
    tcase_add_loop_test(tcase, a_fill_changes_only_its_rectangle, 0, 40);
    tcase_add_test(tcase, a_surface_scrolls_over_itself);
    tcase_add_test(tcase, the_limits_themselves_are_allowed);
    return suite;
}
