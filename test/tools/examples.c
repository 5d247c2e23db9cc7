/* What a newcomer runs first: the README's program, the examples, the demo and the man page. */
#include <stdio.h>
#include <string.h>

#include "command.h"

static struct blob output_of(const char *program, const char *arguments)
{
    struct outcome outcome = run_with((struct setting){ .program = program }, arguments);
    ck_assert_str_eq(outcome.err, "");
    ck_assert_int_eq(outcome.status, 0);
    return outcome.out;
}

/* The build cuts the program out of the README, and compiles it. */
START_TEST(the_readme_shows_what_its_program_prints)
{
    struct blob printed = output_of(README_PROGRAM, "");
    assert_contains(printed.data, "8355840");
    assert_contains(load(README).data, printed.data);
}
END_TEST

START_TEST(the_mipmap_example_reads_its_colours_back)
{
    const char *printed = output_of(MIPMAPS, "").data;
    assert_contains(printed, "level 0: 256x256, red 0\n");
    assert_contains(printed, "level 8: 1x1, red 255\n");
}
END_TEST

#define RGBA " --format R8G8B8A8_UNORM"

START_TEST(the_demo_writes_both_pictures)
{
    assert_contains(output_of(DEMO, ".").data, "GB/s");
    assert_same(tegula("tile restored.png - --tiling y --size 1920x1080" RGBA),
                tegula("tile scrambled.png - --tiling linear" RGBA));

    struct blob pixels = random_blob(1, 37 * 5 * 4);
    save("in", pixels);
    tegula("detile in mine.png --tiling linear --size 37x5" RGBA);
    assert_contains(output_of(DEMO, ". mine.png").data, "37x5");
    assert_same(tegula("tile restored.png - --tiling linear" RGBA), pixels);
}
END_TEST

START_TEST(the_man_page_has_every_option)
{
    static const char *const commands[] = { "layout", "tile", "detile", "guess" };
    const char *page = load(MAN_PAGE).data, *help = tegula("%s --help", commands[_i]).data;
    int count = 0;
    for (; (help = strstr(help, "\n  --")); help++, count++) {
        char entry[64];
        snprintf(entry, sizeof entry, "Fl %.*s", (int)strcspn(help + 4, " "), help + 4);
        assert_contains(page, entry);
    }
    ck_assert_int_ge(count, 4);
}
END_TEST

START_TEST(the_man_pages_examples_run)
{
    struct blob ramp = new_blob(640 * 480);
    for (size_t i = 0; i < ramp.size_B; i++)
        ramp.data[i] = (char)(i % 640 / 3 + i / 640 / 2);
    save("ramp", ramp);
    tegula("detile ramp in.png --format R8_UNORM --tiling linear --size 640x480");
    int count = 0;
    for (char *line = load(MAN_PAGE).data; (line = strstr(line, "\ntegula ")); count++) {
        line += strlen("\ntegula ");
        tegula("%.*s", (int)strcspn(line, "\n"), line);
    }
    ck_assert_int_eq(count, 4);
    assert_same(tegula("tile out.png - --format R8_UNORM --tiling linear"), ramp);
}
END_TEST

#ifdef SCREENSHOT
START_TEST(the_screenshot_example_writes_the_framebuffer)
{
    save("card", random_blob(1, 512 * 64));
    tegula("detile card want.png --format XRGB2101010 --tiling y --size 100x50");
    struct blob want = tegula("tile want.png - --format BGR888 --tiling linear");
    struct blob got = output_of(SCREENSHOT, "card");
    static const char header[] = "P6\n100 50\n255\n";
    ck_assert_mem_eq(got.data, header, strlen(header));
    assert_same((struct blob){ got.data + strlen(header), got.size_B - strlen(header) }, want);
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("examples");
    TCase *tcase = command_case(suite, "examples");
    tcase_add_test(tcase, the_readme_shows_what_its_program_prints);
    tcase_add_test(tcase, the_mipmap_example_reads_its_colours_back);
    tcase_add_test(tcase, the_demo_writes_both_pictures);
    tcase_add_loop_test(tcase, the_man_page_has_every_option, 0, 4);
    tcase_add_test(tcase, the_man_pages_examples_run);
#ifdef SCREENSHOT
    tcase_add_test(tcase, the_screenshot_example_writes_the_framebuffer);
#else
    test_skip("the screenshot example", "libdrm is not installed");
#endif
    return suite;
}
