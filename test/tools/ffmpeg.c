/* Channel orders and YUV layouts, against ffmpeg's raw video. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

#ifdef FFMPEG
enum {
    WIDTH = 77,
    HEIGHT = 51,
    FRAMES = 2
};
#define SIZE "77x51"

// clang-format off
static const struct {
    const char *ours, *theirs;
    int slack; /* in 255ths: for the depth, shared chroma, and ffmpeg's dither */
    bool has_alpha;
} formats[] = {
    { "ARGB8888", "bgra", 0, true }, { "ABGR8888", "rgba", 0, true },
    { "BGRA8888", "argb", 0, true }, { "RGBA8888", "abgr", 0, true },
    { "XRGB8888", "bgr0" },          { "XBGR8888", "rgb0" },
    { "BGRX8888", "0rgb" },          { "RGBX8888", "0bgr" },
    { "RGB888", "bgr24" },           { "BGR888", "rgb24" },
    { "RGB565", "rgb565le", 17 },    { "BGR565", "bgr565le", 17 },
    { "XRGB1555", "rgb555le", 17 },  { "XBGR1555", "bgr555le", 17 },
    { "XRGB4444", "rgb444le", 35 },  { "XBGR4444", "bgr444le", 35 },
    { "XRGB2101010", "x2rgb10le", 6 },       { "XBGR2101010", "x2bgr10le", 6 },
    { "ABGR16161616", "rgba64le", 6, true }, { "ARGB16161616", "bgra64le", 6, true },
    { "NV12", "nv12", 8 },           { "NV21", "nv21", 8 },
    { "P010", "p010le", 8 },         { "P016", "p016le", 8 },
    { "P012", "p016le", 8 }, /* ffmpeg 5 lacks P012, which differs only in its lowest bits */
    { "YUV420", "yuv420p", 8 },      { "YUV444", "yuv444p", 4 },
    { "YUYV", "yuyv422", 8 },        { "UYVY", "uyvy422", 8 },
};
// clang-format on

static struct blob ffmpeg(const char *in, const char *from, const char *to)
{
    /* Without the flags, the last pixel of an odd row takes colour from the next row. */
    char arguments[256];
    snprintf(arguments, sizeof arguments,
             "-v error -nostdin -f rawvideo -pix_fmt %s -s " SIZE
             " -i %s -sws_flags bicubic+full_chroma_inp+full_chroma_int -f rawvideo -pix_fmt %s -",
             from, in, to);
    struct outcome outcome = run_with((struct setting){ .program = FFMPEG }, arguments);
    ck_assert_msg(outcome.status == 0 && !outcome.err[0], "ffmpeg: %.2000s", outcome.err);
    return outcome.out;
}

/* Slopes gentle enough for shared chroma, and a different one in each channel and frame. */
static struct blob slopes(bool has_alpha)
{
    struct blob rgba = new_blob(FRAMES * WIDTH * HEIGHT * 4);
    char *next = rgba.data;
    for (int frame = 0; frame < FRAMES; frame++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++, next += 4)
                memcpy(next,
                       (uint8_t[]){ 230 - x, 90 + y, 20 + x / 2 + y + 90 * frame,
                                    has_alpha ? 10 + x : 255 },
                       4);
    return rgba;
}

static void assert_near(struct blob got, struct blob want, int slack)
{
    ck_assert_uint_eq(got.size_B, want.size_B);
    for (size_t i = 0; i < want.size_B; i++)
        if (abs((uint8_t)got.data[i] - (uint8_t)want.data[i]) > slack)
            ck_abort_msg("byte %zu is %d, not %d", i, (uint8_t)got.data[i], (uint8_t)want.data[i]);
}

START_TEST(both_ways_agree_with_ffmpeg)
{
    char frame[64];
    snprintf(frame, sizeof frame, "--format %s --tiling y --size " SIZE, formats[_i].ours);
    struct blob rgba = slopes(formats[_i].has_alpha);
    save("rgba", rgba);

    save("theirs", ffmpeg("rgba", "rgba", formats[_i].theirs));
    tegula("tile theirs tiled %s", frame);
    assert_near(tegula("detile tiled - --raw-format ABGR8888 %s", frame), rgba, formats[_i].slack);

    tegula("tile rgba tiled --raw-format ABGR8888 %s", frame);
    tegula("detile tiled ours %s", frame);
    assert_near(ffmpeg("ours", formats[_i].theirs, "rgba"), rgba, formats[_i].slack);
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("ffmpeg");
#ifdef FFMPEG
    tcase_add_loop_test(command_case(suite, "ffmpeg"), both_ways_agree_with_ffmpeg, 0,
                        COUNT(formats));
#else
    test_skip("channel orders and YUV layouts", "ffmpeg is not installed");
#endif
    return suite;
}
