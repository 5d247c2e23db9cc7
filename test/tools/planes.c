/* Frames on the command line: DRM's names, planes, YUV, flipping and converting. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tegula/tegula.h>

#include "command.h"

enum {
    YUV_FORMATS = 9
};

static const char *const spellings[] = {
    "--format XRGB8888 --modifier I915_FORMAT_MOD_Y_TILED",
    "--format DRM_FORMAT_XRGB8888 --modifier 0x100000000000002",
    "--format XR24 --modifier 72057594037927938 --offset 0",
    "--format xr24 --modifier y_tiled --tiling y --pitch 256",
};

START_TEST(drm_spellings_agree)
{
    save("in", random_blob(1, 50 * 40 * 4));
    assert_same(tegula("tile in - --size 50x40 %s", spellings[_i]),
                tegula("tile in - --size 50x40 --format B8G8R8X8_UNORM --tiling y"));
}
END_TEST

#define HD " --size 1920x1080 "

static const struct {
    const char *options, *words;
} layouts[] = {
    { "nv12 --tiling y",
      "{ \"offset\": 2088960, \"row_pitch\": 1920, \"width\": 960, \"height\": 540," },
    { "nv12 --tiling y", "\"size\": 3133440," },
    { "P010 --modifier Y_TILED", "{ \"offset\": 4177920, \"row_pitch\": 3840," },
    { "NV12 --tiling y --pitch 2048 --offset 0,0x300000",
      "{ \"offset\": 3145728, \"row_pitch\": 2048," },
    { "YU12 --tiling linear --pitch 2048,1000,1100",
      "{ \"offset\": 2751840, \"row_pitch\": 1100," },
    { "XR24 --tiling y",
      "{ \"offset\": 0, \"row_pitch\": 7680, \"width\": 1920, \"height\": 1080," },
    { "XR24 --tiling tile4", "\"modifier\": \"0x0100000000000009\"," },
    { "XR24 --tiling tile64", "\"modifier\": null," },
    { "RGBX8888 --tiling x", "\"gen\": \"none\"," },
    { "XR30 --modifier 0x100000000000008",
      "\"row_pitch\": 960, \"width\": 960, \"height\": 34, \"kind\": \"control\"" },
    { "XR30 --modifier 0x100000000000008", "\"kind\": \"clear_color\" }\n  ]" },
};

START_TEST(json_lists_the_planes)
{
    assert_contains(tegula("layout --json" HD "--format %s", layouts[_i].options).data,
                    layouts[_i].words);
}
END_TEST

START_TEST(the_table_lists_the_planes)
{
    const char *table = tegula("layout" HD "--format NV12 --modifier 4_TILED_BMG_CCS").data;
    assert_contains(table, "I915_FORMAT_MOD_4_TILED_BMG_CCS (0x0100000000000011)");
    assert_contains(table, "2088960        1920      960x540  R8G8_UNORM");
    assert_contains(tegula("formats").data, "\nP010 ");
}
END_TEST

#define NV12 "detile in out --format NV12 --size 64x64 "
#define XR24 "detile in out --format XR24 --size 32x32 "

static const struct {
    const char *arguments;
    int status;
    const char *words;
} refusals[] = {
    { XR24 "--modifier 0x7f", 1, "0x000000000000007f (no known vendor): the modifier is unknown" },
    { XR24 "--modifier 0x200000000000001", 1, "(AMD): the modifier is another vendor's" },
    { XR24 "--modifier 0xffffffffffffff", 1, "DRM_FORMAT_MOD_INVALID" },
    { XR24 "--modifier 0x100000000000008", 1,
      "RC_CCS_CC (0x0100000000000008): the frame is compressed, and the GPU must resolve" },
    { XR24 "--modifier Y_TILD", 2, "did you mean Y_TILED," },
    { XR24 "--modifier Y_TILED --tiling x", 2, "disagrees with --modifier" },
    { XR24 "--tiling y --format XRGB888", 2, "did you mean XRGB8888" },
    { XR24 "--tiling y --pitch 128,128", 1, "number of planes" },
    { XR24 "--tiling y --offset 0,4096", 1, "number of planes" },
    { XR24 "--tiling y --offset -1", 2, "--offset '-1'" },
    { XR24 "--tiling y --offset 1,2,3,4,5", 2, "--offset '1,2,3,4,5'" },
    { XR24 "--tiling y --offset 16384", 1, "--offset 16384) needs 20480" },
    { XR24 "--tiling y --offset 18446744073709551615", 1, "too large" },
    { XR24 "--tiling y --frame-size 4095", 1, "less than the 4096 bytes" },
    { XR24 "--tiling y --matrix bt709", 1, "only between a YUV --format" },
    { XR24 "--tiling y --raw-format NV12", 2, "--raw-format 'NV12'" },
    { XR24 "--tiling y --format BC1_UNORM --flip", 1, "cannot be flipped" },
    { XR24 "--tiling y --format BC1_UNORM --raw-format XR24", 1, "cannot be converted" },
    { NV12 "--tiling y --offset 0,4096", 1, "two planes overlap (the default --offset is 0,8192)" },
    { NV12 "--tiling y --offset 0,8320", 1, "not a multiple of 4096" },
    { NV12 "--tiling linear --pitch 64,62", 1, "(the smallest --pitch is 64,64)" },
    { NV12 "--tiling linear --pitch 64,0", 2, "--pitch '64,0'" },
    { NV12 "--tiling y --region 0,1,2,2", 1, "cuts through the 2x2 blocks of NV12" },
    { NV12 "--tiling y --raw-format XR24 --range pc", 2, "limited or full" },
    { NV12 "--tiling linear --raw-format XR24 --size 2000000x2", 1, "up to a width of 1048576" },
    { NV12 "--tiling tile4 --gen 9", 1, "this generation lacks the tiling" },
    { "tile in out.png --format NV12 --size 64x64 --tiling y", 1, "out.png cannot be a picture" },
    { "detile in out.png --format XR24 --size 8x8 --tiling y --raw-format AB24", 1, "is for raw" },
    { "tile in out --format NV12 --size 64x64 --tiling y --raw-format XR24 --matrix bt709", 1,
      "only with --matrix bt601" },
    { "layout --format NV12 --size 64x64 --tiling y --levels 2", 1, "one 2D image" },
};

START_TEST(bad_frames_are_named)
{
    save("in", new_blob(16384));
    assert_refused(refusals[_i].arguments, refusals[_i].status, refusals[_i].words);
}
END_TEST

/* Several strips, the planes in any order with gaps, against the library's transfer of the whole.
 */
START_TEST(planes_round_trip)
{
    uint64_t seed = _i;
    const struct tg_yuv_info *yuv = tg_yuv_info_at(_i % YUV_FORMATS);
    struct tg_frame_desc desc = { .fourcc = yuv->fourcc,
                                  .modifier = tg_readable_modifiers(yuv->fourcc).modifiers[_i % 5],
                                  .width_px = test_between(&seed, 500, 1100),
                                  .height_px = test_between(&seed, 500, 1100),
                                  .row_pitch_align_B = 512 };
    struct tg_frame frame;
    ck_assert_int_eq(tg_frame_init(&frame, &desc), TG_OK);
    uint64_t header_B = test_between(&seed, 0, 100), end_B = 0, first = test_between(&seed, 0, 2);
    for (uint32_t i = 0; i < yuv->plane_count; i++) {
        uint32_t plane = (first + i) % yuv->plane_count;
        desc.offset_B[plane] = end_B + (desc.modifier ? 4096 * test_between(&seed, 0, 1) : 0);
        end_B = desc.offset_B[plane] + frame.planes[plane].surface.min_size_B;
    }
    desc.offset_count = yuv->plane_count;
    ck_assert_int_eq(tg_frame_init(&frame, &desc), TG_OK);

    char options[256];
    bool flip = _i % 2;
    int length = sprintf(options, "--format %s --modifier %" PRIu64 " --size %ux%u %s", yuv->name,
                         desc.modifier, desc.width_px, desc.height_px, flip ? "--flip" : "");
    for (uint32_t i = 0; i < yuv->plane_count; i++)
        length += sprintf(options + length, "%s%" PRIu64, i ? "," : " --offset ",
                          header_B + desc.offset_B[i]);
    for (uint32_t i = 0; i < yuv->plane_count; i++)
        length += sprintf(options + length, "%s%" PRIu64, i ? "," : " --pitch ",
                          frame.planes[i].surface.row_pitch_B);

    struct tg_frame_parts parts;
    ck_assert_int_eq(tg_frame_parts(&frame, nullptr, &parts), TG_OK);
    struct blob packed = random_blob(seed, parts.packed_size_B);
    struct blob tiled = new_blob(header_B + frame.size_B[0]);
    struct tg_frame_image image = { &frame,
                                    { tg_host_memory(tiled.data + header_B, frame.size_B[0]) } };
    struct tg_linear from = { .data = packed.data, .size_B = packed.size_B, .flip = flip };
    ck_assert_int_eq(tg_frame_write(nullptr, &image, nullptr, &from, 1), TG_OK);
    save("in", packed);
    tegula("tile in tiled %s", options);
    assert_same(load("tiled"), tiled);
    assert_same(tegula("detile tiled - %s", options), packed);
}
END_TEST

START_TEST(a_region_takes_a_part_of_each_plane)
{
    save("in", (struct blob){ (char[]){ "abcde"
                                        "fghij"
                                        "klmno"
                                        "ABCDEF"
                                        "GHIJKL" },
                              27 });
    const char *frame = "detile in - --format NV12 --tiling linear --size 5x3";
    ck_assert_str_eq(tegula("%s --region 2,0,3,3", frame).data, "cdehijmnoCDEFIJKL");
    ck_assert_str_eq(tegula("%s --region 0,2,2,1", frame).data, "klGH");
    ck_assert_str_eq(tegula("%s --region 4,0,1,3 --flip", frame).data, "ojeKLEF");
}
END_TEST

static struct blob flipped(struct blob rows, size_t row_B)
{
    struct blob result = new_blob(rows.size_B);
    for (size_t at_B = 0; at_B < rows.size_B; at_B += row_B)
        memcpy(result.data + at_B, rows.data + rows.size_B - row_B - at_B, row_B);
    return result;
}

#define LARGE " --format XRGB8888 --tiling y --size 701x613 "

START_TEST(raw_pixels_are_converted_and_flipped)
{
    struct blob rgb = random_blob(1, 701 * 613 * 3), rgba = new_blob(701 * 613 * 4);
    struct blob bgrx = new_blob(rgba.size_B);
    for (size_t pixel = 0; pixel < 701 * 613; pixel++) {
        const char *in = rgb.data + 3 * pixel;
        memcpy(rgba.data + 4 * pixel, (char[]){ in[0], in[1], in[2], (char)255 }, 4);
        memcpy(bgrx.data + 4 * pixel, (char[]){ in[2], in[1], in[0], 0 }, 4);
    }
    save("in", rgb);
    tegula("tile in tiled" LARGE "--raw-format BGR888 --flip");
    assert_same(tegula("detile tiled -" LARGE), flipped(bgrx, 701 * 4));
    assert_same(tegula("detile tiled -" LARGE "--raw-format R8G8B8A8_UNORM --flip"), rgba);
    tegula("detile tiled out.png" LARGE "--flip");
    assert_same(tegula("tile out.png - --format BGR888 --tiling linear"), rgb);
}
END_TEST

/* Of odd sizes, where the last row and column have chroma to themselves. */
START_TEST(yuv_is_the_same_rgb_whichever_way_it_goes)
{
    char frame[64];
    snprintf(frame, sizeof frame, "--format %s --tiling tile4 --size 99x151",
             tg_yuv_info_at(_i)->name);
    struct blob rgb = random_blob(_i, 99 * 151 * 3);
    save("in", rgb);
    save("flipped", flipped(rgb, 99 * 3));
    tegula("detile in in.png --format BGR888 --tiling linear --size 99x151");
    tegula("tile in.png tiled %s", frame);
    assert_same(tegula("tile flipped - --raw-format BGR888 --flip %s", frame), load("tiled"));

    const char *deep = tg_yuv_info_at(_i)->bits > 8 ? "R16G16B16_UNORM" : "BGR888";
    struct blob whole = tegula("detile tiled - --raw-format %s %s", deep, frame);
    size_t row_B = whole.size_B / 151;
    tegula("detile tiled out.png --flip %s", frame);
    assert_same(tegula("tile out.png - --format %s --tiling linear", deep), flipped(whole, row_B));
    assert_same(tegula("detile tiled - --raw-format %s --region 0,60,99,91 %s", deep, frame),
                (struct blob){ whole.data + 60 * row_B, 91 * row_B });
}
END_TEST

/* The weights of red and blue in luma, from ITU-R's recommendations. */
static const struct {
    const char *options;
    double red, blue;
    bool is_full;
} encodings[] = {
    { "", 0.299, 0.114 },
    { "--matrix bt601 --range full", 0.299, 0.114, true },
    { "--matrix BT709", 0.2126, 0.0722 },
    { "--matrix bt709 --range full", 0.2126, 0.0722, true },
    { "--matrix bt2020 --range limited", 0.2627, 0.0593 },
    { "--matrix bt2020 --range full", 0.2627, 0.0593, true },
};

/* From 0 to 1. */
static void exact_rgb(int encoding, uint32_t bits, const uint16_t codes[3], double rgb[3])
{
    double kr = encodings[encoding].red, kb = encodings[encoding].blue;
    double step = 1 << (bits - 8), top = (1 << bits) - 1;
    bool is_full = encodings[encoding].is_full;
    double y = is_full ? codes[0] / top : (codes[0] / step - 16) / 219;
    double span = is_full ? top : 224 * step;
    rgb[0] = y + 2 * (1 - kr) * (codes[2] - 128 * step) / span;
    rgb[2] = y + 2 * (1 - kb) * (codes[1] - 128 * step) / span;
    rgb[1] = (y - kr * rgb[0] - kb * rgb[2]) / (1 - kr - kb);
}

/* One row: black and white, which are exact, and then random colours. */
START_TEST(each_matrix_and_range_is_applied)
{
    enum {
        PIXELS = 4098
    };
    int encoding = _i / 3;
    uint32_t bits = _i % 3 ? 10 : 8, step = 1 << (bits - 8);
    uint64_t seed = _i;
    uint16_t codes[2 * PIXELS], wide[COUNT(codes)];
    uint8_t narrow[COUNT(codes)];
    for (size_t i = 0; i < COUNT(codes); i++)
        codes[i] = test_between(&seed, 0, 256 * step - 1);
    codes[0] = encodings[encoding].is_full ? 0 : 16 * step;
    codes[1] = encodings[encoding].is_full ? 256 * step - 1 : 235 * step;
    codes[PIXELS] = codes[PIXELS + 1] = 128 * step;
    for (size_t i = 0; i < COUNT(codes); i++) {
        narrow[i] = (uint8_t)codes[i];
        wide[i] = (uint16_t)(codes[i] << 6);
    }
    save("NV12", (struct blob){ (char *)narrow, sizeof narrow });
    save("P010", (struct blob){ (char *)wide, sizeof wide });

    const char *format = bits == 8 ? "NV12" : "P010";
    bool is_deep = _i % 3 == 2;
    const uint8_t *got =
        (const uint8_t *)tegula(
            "detile %s - --format %s --tiling linear --size %dx1 --raw-format %s %s", format,
            format, PIXELS, is_deep ? "R16G16B16_UNORM" : "BGR888", encodings[encoding].options)
            .data;
    for (size_t i = 0; i < 3 * PIXELS; i++) {
        size_t x = i / 3, pair = PIXELS + x / 2 * 2;
        double want[3];
        exact_rgb(encoding, bits, (uint16_t[]){ codes[x], codes[pair], codes[pair + 1] }, want);
        double value = is_deep ? (got[2 * i] | got[2 * i + 1] << 8) / 257.0 : got[i];
        /* libyuv's weights have 6 bits of fraction, and its chroma has 8 in all. */
        double slack = x < 2 ? 1e-6 : 3;
        ck_assert_double_eq_tol(value, 255 * fmin(fmax(want[i % 3], 0), 1), slack);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("planes");
    TCase *tcase = command_case(suite, "planes");
    tcase_add_loop_test(tcase, drm_spellings_agree, 0, COUNT(spellings));
    tcase_add_loop_test(tcase, json_lists_the_planes, 0, COUNT(layouts));
    tcase_add_test(tcase, the_table_lists_the_planes);
    tcase_add_loop_test(tcase, bad_frames_are_named, 0, COUNT(refusals));
    tcase_add_loop_test(tcase, planes_round_trip, 0, 5 * YUV_FORMATS);
    tcase_add_test(tcase, a_region_takes_a_part_of_each_plane);
    tcase_add_test(tcase, raw_pixels_are_converted_and_flipped);
    tcase_add_loop_test(tcase, yuv_is_the_same_rgb_whichever_way_it_goes, 0, YUV_FORMATS);
    tcase_add_loop_test(tcase, each_matrix_and_range_is_applied, 0, 3 * COUNT(encodings));
    return suite;
}
