/* tegula layout --svg. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

struct rectangle {
    double x, y, width, height;
    bool is_padding;
};

static double attribute(const char *element, const char *start)
{
    return strtod(strstr(element, start) + strlen(start), nullptr);
}

/* In drawing order: the memory, the images, and the legend's swatches. */
static bool next_rectangle(const char **svg, struct rectangle *rectangle)
{
    const char *at = strstr(*svg, "<rect x=");
    if (!at)
        return false;
    *rectangle = (struct rectangle){ attribute(at, " x=\""), attribute(at, " y=\""),
                                     attribute(at, "width=\""), attribute(at, "height=\""),
                                     strstr(at, "fill=\"")[strlen("fill=\"")] == 'u' };
    *svg = at + 1;
    return true;
}

/* The memory is 128 x 320 pixels, and a layer 152 rows. */
START_TEST(images_lie_where_the_layout_puts_them)
{
    assert_contains(tegula("layout --format R8G8B8A8_UNORM --tiling y --size 100x100 --levels 3 "
                           "--layers 2 --svg out.svg")
                        .data,
                    "array pitch  152 rows");
    const char *svg = load("out.svg").data;
    assert_contains(svg, ">level 0, layer 1<");
    assert_contains(svg, ">level 2: 25x25 x 2<");
    assert_contains(svg, "A tile is 128 bytes x 32 rows");
    assert_contains(svg, "<path class=\"tiles\"");

    static const struct rectangle images[] = {
        { 0, 0, 100, 100 }, { 0, 152, 100, 100 }, { 0, 100, 50, 50 },
        { 0, 252, 50, 50 }, { 52, 100, 25, 25 },  { 52, 252, 25, 25 },
    };
    struct rectangle memory, got;
    ck_assert(next_rectangle(&svg, &memory) && memory.is_padding);
    for (size_t i = 0; i < COUNT(images); i++) {
        ck_assert(next_rectangle(&svg, &got) && !got.is_padding);
        ck_assert_double_eq_tol((got.x - memory.x) / memory.width * 128, images[i].x, 0.1);
        ck_assert_double_eq_tol((got.y - memory.y) / memory.height * 320, images[i].y, 0.1);
        ck_assert_double_eq_tol(got.width / memory.width * 128, images[i].width, 0.1);
        ck_assert_double_eq_tol(got.height / memory.height * 320, images[i].height, 0.1);
    }
}
END_TEST

static const struct {
    const char *options, *words;
} surfaces[] = {
    { "R8_UNORM --tiling y --size 1x1", ">level 0: 1x1<" },
    { "R32G32B32A32_FLOAT --tiling x --size 16384x16384 --levels 15", "a cell of the grid is" },
    { "R8_UNORM --tiling tile4 --size 16384x16384 --layers 2048 --levels 15", "layer 2047<" },
    { "R8_UNORM --tiling linear --dim 1d --size 16384 --layers 2048 --levels 15",
      "2045 rows left" },
    { "R8_UNORM --tiling y --size 512x512x2048 --levels 12 --gen 7", "slice 2047<" },
    { "R8_UNORM --tiling tile64 --size 200x200x2000 --levels 8", "slices 1984-1999<" },
    { "R8G8B8A8_UNORM --tiling ys --size 100x100x200 --levels 3", "x 16 slices" },
    { "BC1_UNORM --tiling y --dim cube --size 500x500 --levels 9", "face 5<" },
    { "R8_UINT --tiling w --size 100x100", "64 bytes x 64 rows" },
    { "R8_UNORM --tiling linear --size 1x4294967295 --gen none", "not to one scale" },
    { "R8_UNORM --tiling y --size 4294967295x1 --gen none", "not to one scale" },
    { "nv12 --tiling y --size 1920x1080", ">2088960<" },
    { "yuv420 --tiling linear --size 99x99", "plane 2<" },
    { "XRGB8888 --modifier 0x0100000000000008 --size 1920x1080", "plane 2 (compression data)" },
};

START_TEST(any_surface_fits_a_small_page)
{
    struct blob drawing = tegula("layout --format %s --svg -", surfaces[_i].options);
    const char *svg = drawing.data;
    ck_assert_uint_lt(drawing.size_B, 64 << 10);
    ck_assert_int_eq(strncmp(svg, "<svg ", 5), 0);
    ck_assert_str_eq(svg + drawing.size_B - 7, "</svg>\n");
    assert_contains(svg, surfaces[_i].words);

    double width = attribute(svg, "width=\""), height = attribute(svg, "height=\"");
    ck_assert_double_lt(height, 2000);
    for (struct rectangle at; next_rectangle(&svg, &at);) {
        ck_assert(at.x > 0 && at.width >= 1 && at.x + at.width < width);
        ck_assert(at.y > 0 && at.height >= 1 && at.y + at.height < height);
    }
}
END_TEST

START_TEST(refusals_leave_no_file)
{
#define SURFACE "layout --format R8_UNORM --tiling y --size 64x64"
    assert_refused(SURFACE " --levels 9 --svg out.svg", 1, "cannot lay out");
    assert_refused(SURFACE " --svg no/out.svg", 1, "no/out.svg");
    assert_refused(SURFACE " --svg out.png", 1, "the drawing is SVG");
    assert_refused(SURFACE " --svg - --json", 1, "share standard output");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("svg");
    TCase *tcase = command_case(suite, "svg");
    tcase_add_test(tcase, images_lie_where_the_layout_puts_them);
    tcase_add_loop_test(tcase, any_surface_fits_a_small_page, 0, COUNT(surfaces));
    tcase_add_test(tcase, refusals_leave_no_file);
    return suite;
}
