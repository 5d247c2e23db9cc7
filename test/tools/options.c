/* The command line: spellings, help, refusals, and the commands that only print. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

#define RGBA "--format R8G8B8A8_UNORM "

static const char *const spellings[] = {
    "layout --format=R8G8B8A8_UNORM --tiling=y --size=1920x1080 --pitch=8192",
    "--pitch 8192 --size 1920x1080 --tiling y " RGBA "layout",
    "LAYOUT --format r8g8b8a8_unorm --tiling Y --size 1920X1080 --pitch 0X2000",
    "layout " RGBA "--tiling y --size 01920x1080x1 --pitch 08192 --dim 2D --usage Texture",
    "layout " RGBA "--tiling x --tiling y --size 1920x1080 --pitch 8192 --gen 9 --swizzle NONE --",
};

START_TEST(spellings_agree)
{
    setenv("POSIXLY_CORRECT", "1", 1);
    assert_same(tegula("%s", spellings[_i]),
                tegula("layout " RGBA "--tiling y --size 1920x1080 --pitch 8192"));
}
END_TEST

#define LAYOUT "layout " RGBA "--tiling y --size 64x64 "
#define DETILE "detile in out " RGBA "--tiling y --size 64x64 "

static const struct {
    const char *arguments;
    int status;
    const char *words;
} refusals[] = {
    { "untile", 2, "'untile': try layout, tile, detile, guess, formats or devices" },
    { "formats all", 2, "unexpected argument 'all'" },
    { "detile in", 2, "detile needs OUT" },
    { "layout --tiling y", 2, "needs --format F --size WxH" },
    { LAYOUT "--stride 4", 2, "option '--stride'" },
    { LAYOUT "-qz", 2, "option '-qz'" },
    { LAYOUT "--pitch", 2, "--pitch needs a value" },
    { LAYOUT "--json=yes", 2, "--json takes no value" },
    { LAYOUT "--region 0,0,1,1", 2, "layout does not take --region" },
    { LAYOUT "--format R8G8B8A8", 2, "--format 'R8G8B8A8'" },
    { LAYOUT "--format b8g8r8x8", 2, "did you mean B8G8R8X8_UNORM," },
    { LAYOUT "--tiling z", 2, "linear, x, y, w, tile4, yf, ys or tile64" },
    { LAYOUT "--gen 10", 2, "--gen '10': expected none, 7, 7.5, 8, 9, 11, 12 or 12.5" },
    { LAYOUT "--dim 4d", 2, "--dim '4d'" },
    { LAYOUT "--usage render", 2, "texture, storage or stencil" },
    { LAYOUT "--swizzle 10", 2, "9, 9_10, 9_11" },
    { LAYOUT "--size 64", 2, "--size '64'" },
    { LAYOUT "--size 0x64", 2, "--size '0x64'" },
    { LAYOUT "--size 64x-1", 2, "--size '64x-1'" },
    { LAYOUT "--size 64x64x", 2, "--size '64x64x'" },
    { LAYOUT "--size 4294967297x1", 2, "--size '4294967297x1'" },
    { LAYOUT "--levels 0", 2, "--levels '0'" },
    { LAYOUT "--layers 1.5", 2, "--layers '1.5'" },
    { LAYOUT "--pitch 4k", 2, "--pitch '4k'" },
    { LAYOUT "--pitch 18446744073709551872", 2, "--pitch '18446744073709551872'" },
    { LAYOUT "--pitch 128", 1, "--pitch 128: the row pitch is smaller than a row" },
    { LAYOUT "--pitch 300", 1, "(the smallest --pitch is 256)" },
    { LAYOUT "--tiling tile4 --gen 9", 1, "--tiling tile4 --size 64x64 --gen 9: " },
    { LAYOUT "--size 4294967295x4294967295 --gen none", 1, "too large" },
    { DETILE "--swizzle 9_10_17", 1, "bit-17" },
    { DETILE "--tiling auto", 1, "--tiling 'auto'" },
    { DETILE "--size 8x8x8", 1, "--size '8x8x8'" },
    { DETILE "--region 1,2,3", 2, "--region '1,2,3'" },
    { DETILE "--region 0,0,0,1", 2, "--region '0,0,0,1'" },
    { DETILE "--region 60,0,5,1", 1, "outside the 64x64 surface" },
    { DETILE "--region 0,4294967295,1,2", 1, "outside the 64x64 surface" },
    { DETILE "--format BC1_UNORM --region 0,0,4,6", 1, "cuts through the 4x4 blocks" },
    { "detile in out.png --format BC1_UNORM --tiling y --size 64x64", 1, "is raw only" },
    { "tile in out " RGBA "--tiling y", 1, "needs --size" },
    { "tile absent out " RGBA "--tiling y --size 1x1", 1, "cannot read absent: No such" },
    { "tile . out " RGBA "--tiling y --size 1x1", 1, "cannot read .: Is a directory" },
    { "tile in out.png " RGBA "--tiling linear --size 64x64 --pitch 257", 1, "whole 4-byte" },
};

START_TEST(bad_requests_are_named)
{
    save("in", new_blob(64 * 64 * 4));
    assert_refused(refusals[_i].arguments, refusals[_i].status, refusals[_i].words);
}
END_TEST

START_TEST(help_is_per_command)
{
    assert_contains(tegula("--help").data, "detile");
    assert_contains(tegula("detile --help").data, "--region X,Y,W,H");
    assert_contains(tegula("help layout").data, "--levels N");
    ck_assert_ptr_null(strstr(tegula("tile -h").data, "--region"));
    assert_contains(tegula("--version").data, "tegula 0.");
    ck_assert_int_eq(run("").status, 2);
}
END_TEST

START_TEST(formats_are_listed)
{
    const char *list = tegula("formats").data;
    for (struct test_vectors *row = test_vectors_open("formats.tsv"); test_vectors_next(row);) {
        char start[64];
        snprintf(start, sizeof start, "\n%s ", test_text(row, "format"));
        if (test_number(row, "bpb"))
            assert_contains(list, start);
    }
}
END_TEST

static void assert_field(const char *json, const char *name, const char *value)
{
    char field[64];
    snprintf(field, sizeof field, "\"%s\": %s,", name, value);
    assert_contains(json, field);
}

static void assert_layout(const struct test_vectors *row)
{
    char pitch[32] = "";
    if (test_number(row, "req_pitch"))
        snprintf(pitch, sizeof pitch, "--pitch %s", test_text(row, "req_pitch"));
    const char *json =
        tegula("layout --json --gen %g --dim %s --format %s --tiling %s --usage %s "
               "--size %sx%sx%s --layers %s --levels %s %s",
               (double)test_number(row, "gen") / 10, test_text(row, "dim"),
               test_text(row, "format"), test_text(row, "tiling"),
               strcmp(test_text(row, "usage"), "tex") == 0 ? "texture" : "storage",
               test_text(row, "width"), test_text(row, "height"), test_text(row, "depth"),
               test_text(row, "layers"), test_text(row, "levels"), pitch)
            .data;
    assert_field(json, "row_pitch", test_text(row, "row_pitch"));
    assert_field(json, "array_pitch_rows", test_text(row, "array_pitch"));
    assert_field(json, "size", test_text(row, "size"));
}

/* The library's suite takes every row; a share of them shows that the options reach it. */
START_TEST(json_agrees_with_the_vectors)
{
    unsigned laid_out = 0;
    for (struct test_vectors *row = test_vectors_open("layout.tsv"); test_vectors_next(row);)
        if (strcmp(test_text(row, "result"), "ok") == 0 && laid_out++ % 10 == 0)
            assert_layout(row);
    ck_assert_uint_gt(laid_out, 500);
}
END_TEST

START_TEST(the_table_places_each_image)
{
    /* Level 1 lies under level 0, and a layer is 96 rows of 256 bytes. */
    const char *table = tegula(LAYOUT "--levels 2 --layers 2").data;
    assert_contains(table, "49152 bytes");
    const uint64_t offsets_B[] = { 0, 96 * 256, 64 * 256, 160 * 256 };
    const char *line = strstr(table, "\nlevel ");
    for (size_t i = 0; i < COUNT(offsets_B); i++) {
        ck_assert_ptr_nonnull(line);
        line = strchr(line + 1, '\n');
        char *end;
        ck_assert_uint_eq(strtoul(line, &end, 10), i / 2);
        ck_assert_uint_eq(strtoul(end, &end, 10), i % 2);
        ck_assert_uint_eq(strtoul(end, &end, 10), offsets_B[i]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("options");
    TCase *tcase = command_case(suite, "options");
    tcase_add_loop_test(tcase, spellings_agree, 0, COUNT(spellings));
    tcase_add_loop_test(tcase, bad_requests_are_named, 0, COUNT(refusals));
    tcase_add_test(tcase, help_is_per_command);
    tcase_add_test(tcase, formats_are_listed);
    tcase_add_test(tcase, json_agrees_with_the_vectors);
    tcase_add_test(tcase, the_table_places_each_image);
    return suite;
}
