/*
 * Where the sampler and the data port find a texel's bytes, and what they make of them, against
 * figures from Mesa and gmmlib. A driver that both writes and reads an image cannot show this.
 */
#include "launch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One lane each, with coordinates in r1 to r3. Colours are in r4 to r7, or come back. */
#define LOAD "send (1) r10 r1 0x2 0x0643a001"
#define TYPED_READ "send (1) r10 r1 0xc 0x06415001"
#define TYPED_WRITE "send (1) null r1 0xc 0x0e035001"

/* Integer formats, by bytes. */
static const uint32_t integer_formats[17] = {
    [1] = 323, [2] = 269, [4] = 215, [8] = 135, [16] = 2
};

static bool is(const struct test_vectors *row, const char *column, const char *text)
{
    return strcmp(test_text(row, column), text) == 0;
}

/* Sparse, since some are large. */
static drm_intel_bo *blank_image(uint64_t size_B)
{
    drm_intel_bo *image = drm_intel_bo_alloc(rig.manager, "image", size_B, 0);
    image->align = 1 << 16;
    rig_map(image);
    return image;
}

static bool set_tiling(struct heap *heap, const struct test_vectors *row)
{
    static const struct {
        const char *name;
        uint32_t mode, resource_mode;
    } tilings[] = { { "linear", 0 }, { "X", 2 }, { "Y", 3 }, { "Yf", 3, 1 }, { "Ys", 3, 2 } };
    for (size_t i = 0; i < COUNT(tilings); i++)
        if (is(row, "tiling", tilings[i].name)) {
            heap->image_state[0] |= tilings[i].mode << 12;
            heap->image_state[5] = tilings[i].resource_mode << 18;
            return true;
        }
    return false;
}

static void run_at(const struct code *code, drm_intel_bo *image, const struct heap *description,
                   const uint64_t at[3], uint32_t color[4])
{
    struct launch launch = launch_prepare(code, image);
    memcpy(launch.heap->image_state, description->image_state, 32);
    for (size_t i = 0; i < 7; i++)
        launch.heap->payload[i][0] = i < 3 ? (uint32_t)at[i] : color[i - 3];
    uint32_t results[4][8];
    launch_run(&launch, results);
    for (size_t i = 0; i < 4; i++)
        color[i] = results[i][0];
}

START_TEST(texels_are_written_at_their_published_addresses)
{
    struct code code = assemble(TYPED_WRITE, false);
    unsigned rows = 0;
    for (struct test_vectors *row = test_vectors_open("tile-address.tsv");
         test_vectors_next(row);) {
        uint32_t texel_B = test_number(row, "elem_bytes"), x_B = test_number(row, "x_bytes");
        uint32_t pitch_B = test_number(row, "tile_w_bytes"), height = test_number(row, "tile_h");
        texel_B += !texel_B;
        struct heap heap;
        describe_image(&heap, integer_formats[texel_B], pitch_B / texel_B, height, pitch_B);
        if (!is(row, "dim", "2D") || !set_tiling(&heap, row))
            continue;
        rig_open(SIM_SKYLAKE, test_number(row, "swizzle") ? I915_BIT_6_SWIZZLE_9_10 : 0);
        drm_intel_bo *image = blank_image(pitch_B * height);
        uint32_t color[4] = {};
        ((uint8_t *)color)[x_B % texel_B] = 1;
        run_at(&code, image, &heap, (uint64_t[]){ x_B / texel_B, test_number(row, "y"), 0 }, color);
        uint8_t *bytes = rig_map(image);
        ck_assert_msg(memchr(bytes, 1, pitch_B * height) == bytes + test_number(row, "offset"),
                      "%s", test_where(row));
        drm_intel_bo_unreference(image);
        rig_close();
        rows++;
    }
    ck_assert_uint_eq(rows, 496);
}
END_TEST

/* The formula in the header of tiled-copy.tsv. */
static uint64_t offset_B(const struct test_vectors *row, uint64_t x_B, uint64_t y)
{
    uint64_t pitch_B = test_number(row, "row_pitch");
    if (is(row, "tiling", "X"))
        return y / 8 * 8 * pitch_B + x_B / 512 * 4096 + y % 8 * 512 + x_B % 512;
    if (is(row, "tiling", "Y"))
        return y / 32 * 32 * pitch_B + x_B / 16 * 512 + y % 32 * 16 + x_B % 16;
    return y * pitch_B + x_B;
}

/* Checks that marking the bytes at this offset changes what the sampler finds. */
static void find_texel(const struct test_vectors *row, const struct code *code,
                       const struct heap *heap, const uint64_t at[3], uint64_t texel_offset_B)
{
    uint64_t texel_B = test_number(row, "bpb") / 8;
    drm_intel_bo *image = blank_image(texel_offset_B + texel_B);
    uint32_t blank[4] = {}, marked[4] = {};
    run_at(code, image, heap, at, blank);
    memset((uint8_t *)rig_map(image) + texel_offset_B, 0x3c, texel_B);
    run_at(code, image, heap, at, marked);
    ck_assert_msg(memcmp(blank, marked, sizeof blank) != 0, "%s", test_where(row));
    drm_intel_bo_unreference(image);
}

static bool is_plain_gen9_image(const struct test_vectors *row)
{
    return is(row, "gen", "90") && is(row, "bw", "1") && !is(row, "dim", "buffer") &&
           !is(row, "tiling", "W") && strncmp(test_text(row, "format"), "YCRCB", 5) != 0;
}

START_TEST(layers_start_where_mesa_puts_them)
{
    rig_open(SIM_SKYLAKE, 0);
    struct code code = assemble(LOAD, false);
    unsigned layers = 0;
    for (struct test_vectors *row = test_vectors_open("layout.tsv"); test_vectors_next(row);) {
        uint64_t texel_B = test_number(row, "bpb") / 8;
        bool flat = is(row, "dim", "1D"), deep = is(row, "dim", "3D");
        if (!is_plain_gen9_image(row) || !is(row, "result", "ok") || !integer_formats[texel_B] ||
            (deep && is(row, "tiling", "Ys")) || test_number(row, "size") >> 31)
            continue;
        struct heap heap;
        uint32_t *state = heap.image_state;
        describe_image(&heap, integer_formats[texel_B], test_number(row, "width"),
                       test_number(row, "height"),
                       flat && is(row, "tiling", "linear") ? 1 : test_number(row, "row_pitch"));
        set_tiling(&heap, row);
        state[0] ^= flat ? 3 << 28 : deep ? 3 << 29 : 1 << 28;
        /* A linear 1D array's pitch is given in texels. */
        state[1] = (is(row, "dim_layout", "1d") ? test_number(row, "row_pitch") / texel_B : 1) *
                   test_number(row, "array_pitch") / 4;
        state[3] |= (test_number(row, "depth") * test_number(row, "layers") - 1) << 21;

        for (char *next = (char *)test_text(row, "images"); *next;) {
            enum {
                LEVEL,
                SLICE,
                OFFSET = 6,
                X,
                Y,
                FIELDS = 10
            };
            uint64_t image[FIELDS];
            for (size_t i = 0; i < FIELDS; i++)
                image[i] = strtoull(next + (*next == ',' || *next == ';'), &next, 10);
            if (image[LEVEL] || state[1] >> 15)
                continue;
            find_texel(row, &code, &heap,
                       (uint64_t[]){ 0, flat ? image[SLICE] : 0, flat ? 0 : image[SLICE] },
                       image[OFFSET] + offset_B(row, image[X] * texel_B, image[Y]));
            layers += image[SLICE] > 0;
        }
    }
    ck_assert_uint_ge(layers, 150);
    rig_close();
}
END_TEST

START_TEST(mesas_surface_states_lead_to_the_last_texel)
{
    rig_open(SIM_SKYLAKE, 0);
    struct code code = assemble(LOAD, false);
    unsigned rows = 0;
    for (struct test_vectors *row = test_vectors_open("surface-state.tsv");
         test_vectors_next(row);) {
        if (!is_plain_gen9_image(row) || is(row, "dim", "cube") || !is(row, "base_level", "0") ||
            is(row, "tiling", "Yf") || is(row, "tiling", "Ys"))
            continue;
        struct heap heap;
        for (size_t i = 0; i < 8; i++)
            heap.image_state[i] = (uint32_t)test_hex(row, (char[]){ 'd', 'w', (char)('0' + i), 0 });
        uint64_t x = test_number(row, "width") - 1, y = test_number(row, "height") - 1;
        uint64_t layer = test_number(row, "view_layers") - 1;
        uint64_t top = (test_number(row, "base_layer") + layer) * test_number(row, "array_pitch");
        uint64_t last_B = offset_B(row, x * test_number(row, "bpb") / 8, top + y);
        if (last_B >> 31)
            continue;
        find_texel(row, &code, &heap, (uint64_t[]){ x, is(row, "dim", "1D") ? layer : y, layer },
                   last_B);
        rows++;
    }
    ck_assert_uint_ge(rows, 30);
    rig_close();
}
END_TEST

static double channel_value(const char *type, uint32_t stored, int width, bool srgb)
{
    double range = ldexp(1, width), is_signed = stored < range / 2 ? stored : stored - range;
    float single;
    memcpy(&single, &stored, sizeof single);
    if (strcmp(type, "unorm") == 0) {
        double unit = stored / (range - 1);
        return !srgb ? unit : unit > 0.04045 ? pow((unit + 0.055) / 1.055, 2.4) : unit / 12.92;
    }
    if (strcmp(type, "sfloat") == 0 && width == 16)
        return copysign(ldexp(1024 + stored % 1024, (int)(stored >> 10 & 31) - 25), is_signed);
    return strcmp(type, "sfloat") == 0  ? single
           : strcmp(type, "snorm") == 0 ? is_signed / (range / 2 - 1)
           : strcmp(type, "sint") == 0  ? is_signed
                                        : stored;
}

/* Checks a colour against the bytes, by the row's list of channels.  */
static void check_color(const struct test_vectors *row, const uint8_t *bytes,
                        const uint32_t color[4])
{
    double want[4] = { 0, 0, 0, 1 };
    char list[256], *rest = list;
    snprintf(list, sizeof list, "%s", test_text(row, "channels"));
    while (rest) {
        char name = *strsep(&rest, ":");
        const char *type = strsep(&rest, ":");
        long start = strtol(strsep(&rest, ":"), nullptr, 10),
             width = strtol(strsep(&rest, ","), nullptr, 10);
        uint32_t stored = 0;
        for (long i = 0; i < width; i++)
            stored |= (uint32_t)(bytes[(start + i) / 8] >> (start + i) % 8 & 1) << i;
        for (size_t i = 0; i < 4 && strcmp(type, "void") != 0; i++)
            if (name == "rgba"[i] || name == 'i' || (name == 'l' && i < 3))
                want[i] =
                    channel_value(type, stored, (int)width, is(row, "colorspace", "srgb") && i < 3);
    }
    const char *type = strstr(test_text(row, "channels"), "sint")   ? "sint"
                       : strstr(test_text(row, "channels"), "uint") ? "uint"
                                                                    : "sfloat";
    for (size_t i = 0; i < 4; i++)
        ck_assert_msg(fabs(channel_value(type, color[i], 32, false) - want[i]) <=
                          fabs(want[i]) * (type[1] == 'f' ? 1e-7 : 0),
                      "%s: channel %zu", test_where(row), i);
}

/* Returns whether Skylake can use the format so. If it cannot, trying must be a violation. */
static bool use_format(const struct test_vectors *row, const char *column, const struct code *code,
                       drm_intel_bo *image, uint32_t color[4])
{
    struct heap heap;
    describe_image(&heap, test_number(row, "hw_number"), 1, 1, 64);
    bool allowed = !is(row, column, "-") && test_number(row, column) <= 90;
    if (allowed || rig_breaks("surface-format")) {
        run_at(code, image, &heap, (uint64_t[3]){}, color);
        if (!allowed)
            rig_survived();
    }
    return allowed;
}

START_TEST(formats_are_as_mesa_lists_them)
{
    rig_open(SIM_SKYLAKE, 0);
    struct code load = assemble(LOAD, false), read = assemble(TYPED_READ, false);
    struct code write = assemble(TYPED_WRITE, false);
    uint64_t seed = 1;
    unsigned sampled = 0;
    for (struct test_vectors *row = test_vectors_open("formats.tsv"); test_vectors_next(row);) {
        if (is(row, "channels", "-"))
            continue;
        /* These bits keep floats normal, and snorms off their lowest value. */
        uint8_t bytes[16];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)((test_random(&seed) & 0xbf) | 0x04);
        drm_intel_bo *from = blank_image(4096), *to = blank_image(4096);
        memcpy(from->virtual, bytes, sizeof bytes);

        uint32_t color[4] = {}, typed[4] = {};
        bool loads = use_format(row, "sampling_from", &load, from, color);
        if (loads)
            check_color(row, bytes, color);
        if (use_format(row, "typed_read_from", &read, from, typed))
            check_color(row, bytes, typed);
        if (use_format(row, "typed_write_from", &write, to, color) && loads)
            test_same_bytes(rig_map(to), bytes, test_number(row, "bpb") / 8, test_where(row));
        sampled += loads;
        drm_intel_bo_unreference(from);
        drm_intel_bo_unreference(to);
    }
    ck_assert_uint_ge(sampled, 70);
    rig_close();
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase;
    Suite *suite = rig_suite("sim-surfaces", &tcase);
    if (!tcase || !launch_available("surfaces"))
        return suite;
    tcase_add_test(tcase, texels_are_written_at_their_published_addresses);
    tcase_add_test(tcase, layers_start_where_mesa_puts_them);
    tcase_add_test(tcase, mesas_surface_states_lead_to_the_last_texel);
    tcase_add_test(tcase, formats_are_as_mesa_lists_them);
    return suite;
}
