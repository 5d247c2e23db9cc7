/* tegula guess, on generated pictures. bench/guess measures it on real ones. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tegula/tegula.h>

#include "command.h"

struct size {
    uint32_t width_px, height_px;
};

/* Waves under overlapping boxes, with some grain, and never black. It saves RGBA8 as "picture". */
static struct blob paint(uint64_t seed, struct size size)
{
    struct blob picture = new_blob((size_t)size.width_px * size.height_px * 4);
    uint8_t (*pixels)[4] = (uint8_t (*)[4])picture.data;
    for (uint32_t y = 0; y < size.height_px; y++)
        for (uint32_t x = 0; x < size.width_px; x++)
            for (uint32_t c = 0; c < 4; c++)
                pixels[y * size.width_px + x][c] =
                    c == 3 ? 255
                           : (uint8_t)(120 + 40 * sin(x / (23.0 + 9 * c) + y / 57.0) +
                                       30 * cos(y / (17.0 + 5 * c)) + test_between(&seed, 0, 3));
    for (uint32_t box = 0; box < size.width_px * size.height_px / 400; box++) {
        uint32_t left = test_between(&seed, 0, size.width_px - 1);
        uint32_t top = test_between(&seed, 0, size.height_px - 1);
        uint32_t right = left + test_between(&seed, 2, 30),
                 bottom = top + test_between(&seed, 2, 30);
        uint32_t tint = test_between(&seed, 20, 120);
        for (uint32_t y = top; y < bottom && y < size.height_px; y++)
            for (uint32_t x = left; x < right && x < size.width_px; x++)
                for (uint32_t c = 0; c < 3; c++)
                    pixels[y * size.width_px + x][c] = pixels[y * size.width_px + x][c] / 2 + tint;
    }
    save("picture", picture);
    return picture;
}

static void tile(struct size size, const char *options)
{
    tegula("tile picture dump --raw-format R8G8B8A8_UNORM --size %ux%u %s", size.width_px,
           size.height_px, options);
}

static struct blob joined(struct blob first, struct blob second)
{
    struct blob both = new_blob(first.size_B + second.size_B);
    memcpy(both.data, first.data, first.size_B);
    memcpy(both.data + first.size_B, second.data, second.size_B);
    return both;
}

static void assert_guess(const char *format, const char *options)
{
    char line[256];
    snprintf(line, sizeof line, "\ntegula detile dump detiled.png --format %s %s\n", format,
             options);
    assert_contains(tegula("guess dump --format %s", format).data, line);
}

static const enum tg_format formats[] = {
    TG_FORMAT_R8_UNORM,           TG_FORMAT_B5G6R5_UNORM,      TG_FORMAT_R8G8B8_UNORM,
    TG_FORMAT_B8G8R8X8_UNORM,     TG_FORMAT_B10G10R10X2_UNORM, TG_FORMAT_R16G16B16A16_FLOAT,
    TG_FORMAT_R32G32B32A32_FLOAT,
};

/* Each tiling in turn, with a random format, swizzle, size, pitch, padding and tail. */
START_TEST(finds_the_layout_and_the_size)
{
    uint64_t seed = _i;
    struct size size = { test_between(&seed, 520, 700), test_between(&seed, 520, 600) };
    struct blob picture = paint(seed, size);
    struct tg_surface surface;
    struct tg_surface_desc desc = { .tiling = TG_TILING_LINEAR + _i % 8,
                                    .gen = TG_GEN_NONE,
                                    .width_px = size.width_px,
                                    .height_px = size.height_px,
                                    .row_pitch_align_B = 1U << test_between(&seed, 0, 9) };
    do {
        desc.format = formats[test_between(&seed, 0, COUNT(formats) - 1)];
        desc.swizzle = test_between(&seed, TG_SWIZZLE_NONE, TG_SWIZZLE_9_10_11);
    } while (tg_surface_init(&surface, &desc) != TG_OK);

    size_t size_B = surface.size_B + test_between(&seed, 0, 1) * test_between(&seed, 0, 9000);
    struct blob dump = test_between(&seed, 0, 1) ? random_blob(seed, size_B) : new_blob(size_B);
    struct tg_image image = { &surface, tg_host_memory(dump.data, dump.size_B) };
    struct tg_linear from = { .data = picture.data,
                              .size_B = picture.size_B,
                              .format = TG_FORMAT_R8G8B8A8_UNORM };
    ck_assert_int_eq(tg_write(nullptr, &image, nullptr, &from), TG_OK);
    save("dump", dump);

    char options[128];
    snprintf(options, sizeof options, "--tiling %s --size %ux%u --pitch %" PRIu64 "%s%s",
             tg_tiling_name(desc.tiling), size.width_px, size.height_px, surface.row_pitch_B,
             desc.swizzle ? " --swizzle " : "", desc.swizzle ? tg_swizzle_name(desc.swizzle) : "");
    assert_guess(tg_format_info(desc.format)->name, options);
}
END_TEST

static const struct {
    const char *format, *layout;
    struct size size;
    const char *answer;
} frames[] = {
    { "XRGB8888", "y", { 64, 64 }, "--pitch 256" },
    { "XRGB8888", "linear --pitch 1331", { 301, 200 }, "--pitch 1331" },
    { "RGB888", "linear --pitch 904", { 301, 200 }, "--pitch 904" },
    { "nv12", "y", { 500, 280 }, "--pitch 512,512 --offset 0,147456" },
    { "nv12", "linear", { 500, 280 }, "--pitch 500,500 --offset 0,140000" },
    { "nv12", "tile4 --offset 0,163840", { 500, 280 }, "--pitch 512,512 --offset 0,163840" },
    { "p010", "x", { 500, 280 }, "--pitch 1024,1024 --offset 0,286720" },
    { "yuv420", "y", { 500, 280 }, "--pitch 512,256,256 --offset 0,147456,188416" },
    { "yuv420", "x", { 1100, 280 }, "--pitch 1536,1024,1024 --offset 0,430080,577536" },
    { "yuv420",
      "y --pitch 512,512,512",
      { 500, 280 },
      "--pitch 512,512,512 --offset 0,147456,229376" },
    { "yuv444", "y", { 500, 280 }, "--pitch 512,512,512 --offset 0,147456,294912" },
    { "yuyv", "tile4", { 500, 280 }, "--pitch 1024" },
};

/* Once alone, and once as a clip. The preview is what detile gives with the true options. */
START_TEST(finds_planes_and_frames)
{
    const char *format = frames[_i / 2].format, *layout = frames[_i / 2].layout;
    struct size size = frames[_i / 2].size;
    char options[128];
    snprintf(options, sizeof options, "--format %s --tiling %s", format, layout);
    paint(_i, size);
    tile(size, options);
    tegula("detile dump want.png --size %ux%u %s", size.width_px, size.height_px, options);
    struct blob frame = load("dump");
    if (_i % 2)
        save("dump", joined(frame, joined(frame, frame)));

    snprintf(options, sizeof options, "--tiling %.*s --size %ux%u %s", (int)strcspn(layout, " "),
             layout, size.width_px, size.height_px, frames[_i / 2].answer);
    assert_guess(format, options);
    assert_contains(tegula("guess dump --format %s --json --preview got.png", format).data,
                    _i % 2 ? "\"frames\": 3," : "\"frames\": 1,");
    assert_same(load("got.png"), load("want.png"));
}
END_TEST

START_TEST(packed_rows_of_an_odd_width_have_longer_chroma_rows)
{
    struct size size = { 385, 280 };
    paint(0, size);
    tile(size, "--format nv12 --tiling linear");
    assert_guess("nv12", "--tiling linear --size 385x280 --pitch 385,386 --offset 0,107800");
}
END_TEST

/* Read at luma's pitch, such chroma has sharper breaks within than at its start. */
START_TEST(linear_planes_may_each_be_aligned)
{
    struct size size = { 640, 280 };
    paint(0, size);
    tile(size, "--format yuv420 --tiling linear --pitch 768,512,512");
    assert_guess("yuv420",
                 "--tiling linear --size 640x280 --pitch 768,512,512 --offset 0,215040,286720");
}
END_TEST

START_TEST(a_border_in_the_last_row_is_not_chroma)
{
    struct size size = { 400, 280 };
    struct blob picture = paint(0, size);
    memset(picture.data + picture.size_B - 400 * 4, 200, 400 * 4);
    save("picture", picture);
    tile(size, "--format nv12 --tiling linear");
    assert_guess("nv12", "--tiling linear --size 400x280 --pitch 400,400 --offset 0,112000");
}
END_TEST

START_TEST(keeps_the_bars_of_a_letterbox)
{
    struct blob bar = new_blob(400 * 4 * 35);
    save("picture", joined(bar, joined(paint(1, (struct size){ 400, 170 }), bar)));
    tile((struct size){ 400, 240 }, "--format XRGB8888 --tiling y");
    assert_guess("XRGB8888", "--tiling y --size 400x240 --pitch 1664");
}
END_TEST

/* Every row is one colour, so only where the rows end gives the pitch away. */
START_TEST(finds_the_pitch_of_a_vertical_gradient)
{
    struct blob picture = new_blob(384 * 4 * 200);
    for (size_t y = 0; y < 200; y++)
        memset(picture.data + y * 384 * 4, (int)(20 + y), 384 * 4);
    save("dump", picture);
    assert_guess("ARGB8888", "--tiling linear --size 384x200 --pitch 1536");
}
END_TEST

START_TEST(json_from_a_pipe_lists_the_best_first)
{
    struct size size = { 300, 200 };
    paint(2, size);
    tile(size, "--format XRGB8888 --tiling x --swizzle 9_10");
    struct outcome outcome =
        run_with((struct setting){ .piped = load("dump") }, "guess - --format XR24 --json");
    ck_assert_str_eq(outcome.err, "");
    const char *json = outcome.out.data;
    assert_contains(json, "[\n  { \"tiling\": \"x\", \"swizzle\": \"9_10\", \"row_pitch\": 1536, ");
    assert_contains(json, "\"width\": 300, \"height\": 200, \"offsets\": [0], \"frames\": 1, "
                          "\"certain\": true },\n  { \"tiling\"");
    ck_assert_str_eq(json + outcome.out.size_B - 5, " }\n]\n");
    int count = 0;
    for (double last = 1; (json = strstr(json, "\"score\": ")); count++) {
        json += strlen("\"score\": ");
        double score = strtod(json, nullptr);
        ck_assert(score > 0 && score <= last);
        last = score;
    }
    ck_assert_int_eq(count, 8);
}
END_TEST

START_TEST(reads_a_picture_of_the_scrambled_memory)
{
    paint(3, (struct size){ 300, 200 });
    tegula("tile picture seen.png --format ABGR8888 --tiling tile4 --size 300x200");
    assert_contains(tegula("guess seen.png --format ABGR8888").data,
                    "seen.png detiled.png --format ABGR8888 --tiling tile4 --size 300x200");
}
END_TEST

START_TEST(quotes_the_path_for_a_shell)
{
    struct blob picture = paint(4, (struct size){ 64, 64 });
    save("it's$HOME;", picture);
    assert_contains(tegula("guess it's$HOME; --format AB24").data, "detile 'it'\\''s$HOME;' det");
    save("-dump", picture);
    assert_contains(tegula("guess --format AB24 -- -dump").data, "detile ./-dump det");
}
END_TEST

static void assert_doubt(struct blob dump, const char *words)
{
    save("dump", dump);
    struct outcome outcome = run("guess dump --format XRGB8888 --json");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "the data cannot tell");
    assert_contains(outcome.err, words);
    ck_assert_int_eq(outcome.out.data[0], '[');
    assert_contains(outcome.out.data, "\"certain\": false");
}

START_TEST(says_when_the_data_cannot_tell)
{
    struct blob dump = new_blob(1 << 19);
    assert_doubt(dump, "blank");
    memset(dump.data, 0x5a, dump.size_B);
    assert_doubt(dump, "blank");
    assert_doubt(random_blob(5, 1 << 19), "noise");
    memset(dump.data, 0xc0, dump.size_B / 2);
    assert_doubt(dump, "equally well");
}
END_TEST

/* Whatever the bytes, detile takes the command that is printed. */
START_TEST(any_dump_gets_a_working_command_or_a_refusal)
{
    static const char *const names[] = {
        "R8_SINT",   "R32G32B32_FLOAT", "R16G16B16_UNORM",      "nv12", "yuv420", "yuv444", "uyvy",
        "BC1_UNORM", "R32_UINT",        "R24_UNORM_X8_TYPELESS"
    };
    uint64_t seed = _i;
    struct blob dump = random_blob(seed, test_between(&seed, 1, 256 << _i % 11));
    memset(dump.data, 0, test_between(&seed, 0, (uint32_t)dump.size_B));
    save("dump", dump);
    char arguments[64];
    snprintf(arguments, sizeof arguments, "guess dump --format %s", names[_i % COUNT(names)]);
    struct outcome outcome = run(arguments);
    if (outcome.status) {
        assert_refused(arguments, 1, "too few");
        return;
    }
    char *command = strstr(outcome.out.data, "detile dump");
    *strchr(command, '\n') = '\0';
    ck_assert_int_eq(run(command).status, 0);
}
END_TEST

START_TEST(refusals_name_the_cause)
{
    save("dump", random_blob(6, 1 << 16));
    save("empty", new_blob(0));
    assert_refused("guess dump", 2, "needs --format");
    assert_refused("guess missing --format XR24", 1, "cannot read missing");
    assert_refused("guess empty --format XR24", 1, "0 bytes are too few");
    assert_refused("guess dump --format RAW", 1, "no pixels");
    assert_refused("guess dump --format XR24 --preview out.raw", 1, "ends in .png");
    assert_refused("guess dump --format BC1_UNORM --preview out.png", 1, "raw only");
    assert_refused("guess dump --format XR24 --preview no/out.png", 1, "no/out.png");
    assert_refused("guess seen.png --format nv12", 1, "cannot be a picture");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("guess");
    TCase *tcase = command_case(suite, "guess");
    tcase_add_loop_test(tcase, finds_the_layout_and_the_size, 0, 32);
    tcase_add_loop_test(tcase, finds_planes_and_frames, 0, 2 * COUNT(frames));
    tcase_add_test(tcase, packed_rows_of_an_odd_width_have_longer_chroma_rows);
    tcase_add_test(tcase, linear_planes_may_each_be_aligned);
    tcase_add_test(tcase, a_border_in_the_last_row_is_not_chroma);
    tcase_add_test(tcase, keeps_the_bars_of_a_letterbox);
    tcase_add_test(tcase, finds_the_pitch_of_a_vertical_gradient);
    tcase_add_test(tcase, json_from_a_pipe_lists_the_best_first);
    tcase_add_test(tcase, reads_a_picture_of_the_scrambled_memory);
    tcase_add_test(tcase, quotes_the_path_for_a_shell);
    tcase_add_test(tcase, says_when_the_data_cannot_tell);
    tcase_add_loop_test(tcase, any_dump_gets_a_working_command_or_a_refusal, 0, 44);
    tcase_add_test(tcase, refusals_name_the_cause);
    return suite;
}
