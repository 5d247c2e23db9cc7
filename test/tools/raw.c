/* tile and detile on raw bytes. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <tegula/tegula.h>
#include <zlib.h>

#include "command.h"

static const char *const format_of_size[] = {
    [1] = "R8_UINT",     [2] = "R16_UINT",           [4] = "R32_UINT",
    [8] = "R32G32_UINT", [16] = "R32G32B32A32_UINT",
};

/* As the header of tiled-copy.tsv defines it. */
static uint8_t test_copy_pattern(uint32_t x_B, uint32_t y)
{
    uint32_t v = x_B * 0x9e3779b1 + y * 0x85ebca77 + 0x165667b1;
    v = (v ^ (v >> 15)) * 0x2c1b3c6d;
    return (v ^ (v >> 12)) * 0x297a2d39 >> 24;
}

static void assert_vector(const struct test_vectors *row)
{
    uint64_t element_B = test_number(row, "elem_bytes"), row_B = test_number(row, "pitch");
    uint64_t x_el = test_number(row, "x"), width_el = test_number(row, "w");
    uint64_t top = test_number(row, "y"), rows = test_number(row, "h");
    struct blob whole = new_blob(test_number(row, "size_bytes"));
    struct blob box = new_blob(width_el * element_B * rows);
    memset(whole.data, 0xcd, whole.size_B);
    char *packed = box.data;
    for (uint64_t y = top; y < top + rows; y++)
        for (uint64_t x_B = x_el * element_B; x_B < (x_el + width_el) * element_B; x_B++)
            *packed++ = whole.data[y * row_B + x_B] = (char)test_copy_pattern(x_B, y);
    save("in", whole);

    const char *tiling = test_text(row, "tiling");
    const char *swizzle = !test_number(row, "swizzle") ? "none" : *tiling == 'X' ? "9_10" : "9";
    char surface[128];
    snprintf(surface, sizeof surface, "--format %s --tiling %s --swizzle %s --size %" PRIu64 "x%s",
             format_of_size[element_B], tiling, swizzle, row_B / element_B, test_text(row, "rows"));
    tegula("tile in tiled %s", surface);
    struct blob tiled = load("tiled");
    ck_assert_msg(crc32_z(0, (const uint8_t *)tiled.data, tiled.size_B) == test_hex(row, "crc32"),
                  "%s: wrong CRC", test_where(row));
    assert_same(tegula("detile tiled - %s --region %" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64,
                       surface, x_el, top, width_el, rows),
                box);
}

START_TEST(copies_agree_with_the_vectors)
{
    unsigned count = 0;
    for (struct test_vectors *row = test_vectors_open("tiled-copy.tsv"); test_vectors_next(row);
         count++)
        assert_vector(row);
    ck_assert_uint_gt(count, 300);
}
END_TEST

static struct tg_surface_desc random_desc(uint64_t *seed, enum tg_tiling tiling)
{
    /* The last has an element that the newer tilings cannot hold, and W takes only the first. */
    static const enum tg_format formats[] = { TG_FORMAT_R8_UINT, TG_FORMAT_B8G8R8A8_UNORM,
                                              TG_FORMAT_BC3_UNORM, TG_FORMAT_ASTC_LDR_2D_5X4_FLT16,
                                              TG_FORMAT_R8G8B8_UNORM };
    uint32_t last = tiling == TG_TILING_W ? 0 : tiling > TG_TILING_4 ? 3 : 4;
    return (struct tg_surface_desc){ .format = formats[test_between(seed, 0, last)],
                                     .tiling = tiling,
                                     .gen = TG_GEN_NONE,
                                     .width_px = test_between(seed, 900, 2000),
                                     .height_px = test_between(seed, 900, 2000) };
}

/* Large enough for several strips, against one transfer of the whole into zeroed memory. */
START_TEST(ragged_surfaces_round_trip)
{
    uint64_t seed = _i;
    enum tg_tiling tiling = TG_TILING_LINEAR + _i % (TG_TILING_COUNT - TG_TILING_LINEAR);
    struct tg_surface_desc desc = random_desc(&seed, tiling);
    struct tg_surface surface;
    ck_assert_int_eq(tg_surface_init(&surface, &desc), TG_OK);
    desc.row_pitch_B = surface.row_pitch_B * test_between(&seed, 1, 2);
    ck_assert_int_eq(tg_surface_init(&surface, &desc), TG_OK);

    size_t width_el = (desc.width_px - 1) / surface.block_width_px + 1;
    size_t rows = (desc.height_px - 1) / surface.block_height_px + 1;
    struct blob pixels = random_blob(seed, width_el * rows * surface.element_B);
    struct blob tiled = new_blob(surface.size_B);
    struct tg_image image = { &surface, tg_host_memory(tiled.data, tiled.size_B) };
    struct tg_linear from = { .data = pixels.data, .size_B = pixels.size_B };
    ck_assert_int_eq(tg_write(nullptr, &image, nullptr, &from), TG_OK);

    char options[128];
    snprintf(options, sizeof options, "--format %s --tiling %s --size %ux%u --pitch %" PRIu64,
             tg_format_info(desc.format)->name, tg_tiling_name(tiling), desc.width_px,
             desc.height_px, desc.row_pitch_B);
    save("in", pixels);
    tegula("tile in tiled %s", options);
    assert_same(load("tiled"), tiled);
    assert_same(tegula("detile tiled - %s", options), pixels);

    size_t skipped = test_between(&seed, 1, rows - 1), row_B = width_el * surface.element_B;
    uint32_t y_px = skipped * surface.block_height_px;
    assert_same(tegula("detile tiled - %s --region 0,%u,%u,%u", options, y_px, desc.width_px,
                       desc.height_px - y_px),
                (struct blob){ pixels.data + skipped * row_B, (rows - skipped) * row_B });
}
END_TEST

#define FRAME " --format B8G8R8X8_UNORM --tiling y --size 1920x1080"
enum {
    PACKED_B = 1920 * 1080 * 4,
    TILED_B = 8355840
};

START_TEST(pipes_carry_frames)
{
    struct blob pixels = random_blob(1, PACKED_B);
    struct outcome tiled = run_with((struct setting){ .piped = pixels }, "tile - -" FRAME);
    ck_assert_uint_eq(tiled.out.size_B, TILED_B);
    assert_same(run_with((struct setting){ .piped = tiled.out }, "detile - -" FRAME).out, pixels);
}
END_TEST

START_TEST(short_input_gets_both_sizes)
{
    save("in", new_blob(PACKED_B));
    assert_refused("detile in out" FRAME, 1, "in has 8294400 bytes");
    assert_refused("detile in out.png" FRAME, 1, "needs 8355840");
    save("in", new_blob(0));
    assert_refused("tile in out" FRAME, 1, "in has 0 bytes");

    struct setting one_short = { .piped = new_blob(TILED_B - 1) };
    struct outcome outcome = run_with(one_short, "detile - -" FRAME);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "standard input has 8355839 bytes");
    ck_assert_uint_eq(outcome.out.size_B, 0);
}
END_TEST

START_TEST(long_input_is_never_dropped_in_silence)
{
    struct setting padded = { .piped = new_blob(TILED_B + 4096) };
    save("in", padded.piped);
    assert_refused("tile in out" FRAME, 1, "in has 8359936 bytes");
    ck_assert_int_eq(run_with(padded, "tile - out" FRAME).status, 1);

    struct outcome outcomes[] = { run("detile in -" FRAME), run_with(padded, "detile - -" FRAME) };
    for (size_t i = 0; i < COUNT(outcomes); i++) {
        ck_assert_int_eq(outcomes[i].status, 0);
        assert_contains(outcomes[i].err, "has 8359936 bytes");
        ck_assert_uint_eq(outcomes[i].out.size_B, PACKED_B);
    }
}
END_TEST

START_TEST(a_linear_dump_may_end_at_its_last_pixel)
{
    save("in", (struct blob){ (char[]){ "ab...cd" }, 7 });
    ck_assert_str_eq(
        tegula("detile in - --format R8_UNORM --tiling linear --size 2x2 --pitch 5").data, "abcd");
}
END_TEST

START_TEST(hardware_padding_is_zero)
{
    struct tg_surface surface;
    struct tg_surface_desc desc = {
        .format = TG_FORMAT_R8_UNORM, .tiling = TG_TILING_LINEAR, .width_px = 3, .gen = TG_GEN_7
    };
    ck_assert_int_eq(tg_surface_init(&surface, &desc), TG_OK);
    struct blob want = new_blob(surface.size_B);
    memset(want.data, 'a', 3);
    save("in", (struct blob){ want.data, 3 });
    assert_same(tegula("tile in - --format R8_UNORM --tiling linear --size 3x1 --gen 7"), want);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("raw");
    TCase *tcase = command_case(suite, "raw");
    tcase_add_test(tcase, copies_agree_with_the_vectors);
    tcase_add_loop_test(tcase, ragged_surfaces_round_trip, 0, 24);
    tcase_add_test(tcase, pipes_carry_frames);
    tcase_add_test(tcase, short_input_gets_both_sizes);
    tcase_add_test(tcase, long_input_is_never_dropped_in_silence);
    tcase_add_test(tcase, a_linear_dump_may_end_at_its_last_pixel);
    tcase_add_test(tcase, hardware_padding_is_zero);
    return suite;
}
