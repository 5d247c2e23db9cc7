/* tile and detile on PNG files. */
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <tegula/tegula.h>

#include "command.h"

enum {
    WIDTH = 13,
    HEIGHT = 9,
    PIXELS = WIDTH * HEIGHT
};
#define LINEAR " --tiling linear --size 13x9"

static const struct kind {
    int color_type, depth, channels;
} kinds[] = {
    { PNG_COLOR_TYPE_RGBA, 8, 4 },    { PNG_COLOR_TYPE_RGBA, 16, 4 },
    { PNG_COLOR_TYPE_RGB, 8, 3 },     { PNG_COLOR_TYPE_RGB, 16, 3 },
    { PNG_COLOR_TYPE_GA, 8, 2 },      { PNG_COLOR_TYPE_GA, 16, 2 },
    { PNG_COLOR_TYPE_GRAY, 1, 1 },    { PNG_COLOR_TYPE_GRAY, 2, 1 },
    { PNG_COLOR_TYPE_GRAY, 4, 1 },    { PNG_COLOR_TYPE_GRAY, 8, 1 },
    { PNG_COLOR_TYPE_GRAY, 16, 1 },   { PNG_COLOR_TYPE_PALETTE, 1, 1 },
    { PNG_COLOR_TYPE_PALETTE, 2, 1 }, { PNG_COLOR_TYPE_PALETTE, 4, 1 },
    { PNG_COLOR_TYPE_PALETTE, 8, 1 },
};

struct picture {
    struct kind kind;
    bool interlaced, has_trns; /* without a palette, the first pixel's colour is transparent */
    uint16_t samples[PIXELS][4];
    png_color palette[256];
    uint8_t palette_alpha[256];
};

static void write_rows(png_structp png, const struct picture *picture)
{
    png_set_packing(png);
    for (int row = 0, rows = png_set_interlace_handling(png) * HEIGHT; row < rows; row++) {
        uint8_t bytes[WIDTH * 8], *next = bytes;
        for (int x = 0; x < WIDTH; x++) {
            for (int channel = 0; channel < picture->kind.channels; channel++) {
                uint16_t sample = picture->samples[row % HEIGHT * WIDTH + x][channel];
                if (picture->kind.depth == 16)
                    *next++ = sample >> 8;
                *next++ = (uint8_t)sample;
            }
        }
        png_write_row(png, bytes);
    }
}

/* With an odd gamma, which must change nothing. libpng aborts on an error. */
static void write_picture(const char *path, const struct picture *picture)
{
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    struct kind kind = picture->kind;
    png_set_IHDR(png, info, WIDTH, HEIGHT, kind.depth, kind.color_type, picture->interlaced, 0, 0);
    png_set_gAMA(png, info, 0.7);
    const uint16_t *first = picture->samples[0];
    png_color_16 key = { 0, first[0], first[1], first[2], first[0] };
    bool has_palette = kind.color_type == PNG_COLOR_TYPE_PALETTE;
    if (has_palette)
        png_set_PLTE(png, info, picture->palette, 1 << kind.depth);
    if (picture->has_trns)
        png_set_tRNS(png, info, has_palette ? picture->palette_alpha : nullptr,
                     has_palette ? 1 << kind.depth : 0, has_palette ? nullptr : &key);
    png_write_info(png, info);
    write_rows(png, picture);
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

static struct picture random_picture(uint64_t seed, struct kind kind)
{
    struct picture picture = { kind };
    test_scramble(&seed, picture.palette, sizeof picture.palette);
    test_scramble(&seed, picture.palette_alpha, sizeof picture.palette_alpha);
    for (int pixel = 0; pixel < PIXELS; pixel++)
        for (int channel = 0; channel < kind.channels; channel++)
            picture.samples[pixel][channel] = test_between(&seed, 0, (1U << kind.depth) - 1);
    return picture;
}

/* Red, green, blue or alpha from 0 to 1, as the PNG specification defines it. */
static double level(const struct picture *picture, int pixel, int channel)
{
    struct kind kind = picture->kind;
    const uint16_t *samples = picture->samples[pixel];
    if (kind.color_type == PNG_COLOR_TYPE_PALETTE) {
        png_color color = picture->palette[samples[0]];
        const uint8_t bytes[] = { color.red, color.green, color.blue,
                                  picture->has_trns ? picture->palette_alpha[samples[0]] : 255 };
        return bytes[channel] / 255.0;
    }
    if (channel == 3 && !(kind.color_type & PNG_COLOR_MASK_ALPHA))
        return !picture->has_trns || memcmp(samples, picture->samples[0], 6) != 0;
    int index = channel == 3 ? kind.channels - 1 : kind.channels < 3 ? 0 : channel;
    return samples[index] / (double)((1 << kind.depth) - 1);
}

static const struct {
    const char *format, *order;
    int depth;
} targets[] = {
    { "R8G8B8A8_UNORM", "rgba", 8 },
    { "B8G8R8A8_UNORM_SRGB", "bgra", 8 },
    { "B8G8R8X8_UNORM", "bgrx", 8 },
    { "R8G8B8_UNORM_SRGB", "rgb", 8 },
    { "R16G16B16A16_UNORM", "rgba", 16 },
    { "R8G8_UNORM", "rg", 8 },
    { "R16G16B16X16_UNORM", "rgbx", 16 },
    { "A8R8G8B8_UNORM", "argb", 8 },
    { "X8B8G8R8_UNORM", "xbgr", 8 },
    { "B8G8R8_UNORM", "bgr", 8 },
    { "R8G8B8X8_UNORM_SRGB", "rgbx", 8 },
    { "R8_UNORM", "r", 8 },
    { "L16_UNORM", "r", 16 },
    { "R16A16_UNORM", "ra", 16 },
};

static struct blob expected(const struct picture *picture, const char *order, int depth)
{
    struct blob blob = new_blob(PIXELS * strlen(order) * depth / 8);
    char *next = blob.data;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        for (const char *name = order; *name; name++) {
            int channel = (int)strcspn("rgba", (char[]){ *name, 0 });
            double share = *name == 'x' ? 0 : level(picture, pixel, channel);
            long value = lround(share * ((1 << depth) - 1));
            for (int bit = 0; bit < depth; bit += 8)
                *next++ = (char)(value >> bit);
        }
    }
    return blob;
}

START_TEST(every_kind_of_png_is_read)
{
    struct picture picture = random_picture(_i, kinds[_i / 4]);
    picture.interlaced = _i & 1;
    picture.has_trns = (_i & 2) && !(picture.kind.color_type & PNG_COLOR_MASK_ALPHA);
    write_picture("in.PNG", &picture);
    for (size_t i = 0; i < COUNT(targets); i++)
        assert_same(tegula("tile in.PNG - --tiling linear --format %s", targets[i].format),
                    expected(&picture, targets[i].order, targets[i].depth));
    bool has_alpha = picture.has_trns || (picture.kind.color_type & PNG_COLOR_MASK_ALPHA);
    assert_same(tegula("tile in.PNG - --tiling linear --format A8_UNORM"),
                expected(&picture, has_alpha ? "a" : "r", 8));
}
END_TEST

/* Reading is checked above, so it can vouch for what is written. */
START_TEST(pictures_are_written)
{
    struct picture picture = random_picture(_i, kinds[targets[_i].depth == 16]);
    const char *order = targets[_i].order;
    struct blob pixels = expected(&picture, order, targets[_i].depth);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        if (!strchr(order, 'a'))
            picture.samples[pixel][3] = (1 << picture.kind.depth) - 1;
        if (!strchr(order, 'g'))
            picture.samples[pixel][1] = picture.samples[pixel][2] = picture.samples[pixel][0];
        else if (!strchr(order, 'b'))
            picture.samples[pixel][2] = 0;
    }
    save("in", pixels);
    tegula("detile in out.png --format %s" LINEAR, targets[_i].format);
    assert_same(tegula("tile out.png - --format R16G16B16A16_UNORM" LINEAR),
                expected(&picture, "rgba", 16));
}
END_TEST

/* Once a format has rounded a picture, going out to a PNG and back loses nothing more. */
START_TEST(every_format_survives_a_picture)
{
    const char *name = tg_format_info(_i)->name;
    struct picture picture = random_picture(_i, kinds[0]);
    write_picture("in.png", &picture);
    char arguments[128];
    snprintf(arguments, sizeof arguments, "tile in.png first --tiling x --format %s", name);
    if (!tg_format_info(_i)->channel_count) {
        assert_refused(arguments, 1, "raw only");
        return;
    }
    ck_assert_int_eq(run(arguments).status, 0);
    tegula("detile first out.png --tiling x --size 13x9 --format %s", name);
    assert_same(tegula("tile out.png - --tiling x --format %s", name), load("first"));
}
END_TEST

START_TEST(integers_keep_their_values)
{
    struct picture picture = random_picture(_i, (struct kind){ PNG_COLOR_TYPE_GRAY, 8 << _i, 1 });
    write_picture("in.png", &picture);
    struct blob got = tegula("tile in.png - --format R32_SINT" LINEAR);
    for (int pixel = 0; pixel < PIXELS; pixel++)
        ck_assert_mem_eq(got.data + 4 * pixel, &(int32_t){ picture.samples[pixel][0] }, 4);

    struct outcome narrow = run("tile in.png - --format R8_SINT" LINEAR);
    assert_contains(narrow.err, "clamped");
    for (int pixel = 0; pixel < PIXELS; pixel++)
        ck_assert_int_eq(narrow.out.data[pixel], MIN(picture.samples[pixel][0], INT8_MAX));
}
END_TEST

START_TEST(values_beyond_a_png_are_reported)
{
    float values[] = { -1, 0.5F, 7, NAN };
    save("in", (struct blob){ (char *)values, sizeof values });
    assert_contains(run("detile in out.png --format R32_FLOAT --tiling linear --size 4x1").err,
                    "clamped 3 values");
    uint16_t want[] = { 0, 32768, 65535, 0 };
    assert_same(tegula("tile out.png - --format R16_UNORM --tiling linear"),
                (struct blob){ (char *)want, sizeof want });
}
END_TEST

START_TEST(a_scrambled_picture_is_the_tiled_memory)
{
    struct picture picture = random_picture(1, kinds[0]);
    write_picture("in.png", &picture);
    tegula("tile in.png scrambled.png --format B8G8R8A8_UNORM --tiling y");
    assert_same(tegula("tile scrambled.png - --format B8G8R8A8_UNORM --tiling linear --size 32x32"),
                tegula("tile in.png - --format B8G8R8A8_UNORM --tiling y"));
    assert_same(tegula("detile scrambled.png - --format B8G8R8A8_UNORM --tiling y --size 13x9"),
                expected(&picture, "bgra", 8));
}
END_TEST

#define TILE "tile in.png out --format R8G8B8A8_UNORM --tiling y"

START_TEST(bad_pictures_are_named)
{
    struct picture picture = random_picture(1, kinds[0]);
    write_picture("in.png", &picture);
    struct blob whole = load("in.png");
    assert_refused(TILE " --size 9x13", 1, "which is 13x9");
    save("in.bin", whole);
    assert_refused("detile in.bin out --format R8_UNORM --tiling y --size 9x9", 1, "end in .png");

    save("in.png", (struct blob){ whole.data, whole.size_B / 2 });
    assert_refused(TILE, 1, "ends too early");
    whole.data[whole.size_B / 2] ^= 1;
    save("in.png", whole);
    assert_refused(TILE, 1, "cannot read in.png as a PNG");
    save("in.png", random_blob(1, 100));
    assert_refused(TILE, 1, "Not a PNG");

    save("wide", new_blob(1000001));
    assert_refused("detile wide out.png --format R8_UNORM --tiling linear --size 1000001x1", 1,
                   "1000000 pixels a side");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pictures");
    TCase *tcase = command_case(suite, "pictures");
    tcase_add_loop_test(tcase, every_kind_of_png_is_read, 0, 4 * COUNT(kinds));
    tcase_add_loop_test(tcase, pictures_are_written, 0, COUNT(targets));
    tcase_add_loop_test(tcase, every_format_survives_a_picture, TG_FORMAT_NONE + 1,
                        TG_FORMAT_COUNT);
    tcase_add_loop_test(tcase, integers_keep_their_values, 0, 2);
    tcase_add_test(tcase, values_beyond_a_png_are_reported);
    tcase_add_test(tcase, a_scrambled_picture_is_the_tiled_memory);
    tcase_add_test(tcase, bad_pictures_are_named);
    return suite;
}
