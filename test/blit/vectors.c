/* Whole copies against the checksums that other implementations gave. */
#include <stdlib.h>
#include <string.h>

#include "blit/rig.h"

static uint8_t pattern(uint32_t x_B, uint32_t y)
{
    uint32_t v = x_B * 0x9E3779B1 + y * 0x85EBCA77 + 0x165667B1;
    v = (v ^ (v >> 15)) * 0x2C1B3C6D;
    v = (v ^ (v >> 12)) * 0x297A2D39;
    return v >> 24;
}

/* Not zlib's, which the cross-built suites would then need too. */
static uint32_t crc32(const uint8_t *data, size_t size_B)
{
    uint32_t crc = ~0U;
    for (size_t i = 0; i < size_B; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
    }
    return ~crc;
}

static struct tg_surface surface_of(const struct test_vectors *row)
{
    static const enum tg_format by_size[] = { TG_FORMAT_R8_UINT, TG_FORMAT_R16_UINT,
                                              TG_FORMAT_R32_UINT, TG_FORMAT_R32G32_UINT,
                                              TG_FORMAT_R32G32B32A32_UINT };
    uint64_t element_B = test_number(row, "elem_bytes"), pitch_B = test_number(row, "pitch");
    struct tg_surface_desc desc = { .format = by_size[__builtin_ctzll(element_B)],
                                    .gen = TG_GEN_NONE,
                                    .width_px = pitch_B / element_B,
                                    .height_px = test_number(row, "rows") };
    ASSERT_OK(tg_tiling_from_name(test_text(row, "tiling"), &desc.tiling));
    if (test_number(row, "swizzle"))
        desc.swizzle = desc.tiling == TG_TILING_X ? TG_SWIZZLE_9_10 : TG_SWIZZLE_9;
    desc.row_pitch_B = desc.tiling == TG_TILING_W ? 2 * pitch_B : pitch_B;
    struct tg_surface surface;
    ASSERT_OK(tg_surface_init(&surface, &desc));
    ck_assert_uint_eq(surface.size_B, test_number(row, "size_bytes"));
    return surface;
}

START_TEST(copies_match_the_vectors)
{
    int rows = 0;
    struct test_vectors *row = test_vectors_open("tiled-copy.tsv");
    for (; test_vectors_next(row); rows++) {
        struct tg_surface surface = surface_of(row);
        struct tg_box box = { test_number(row, "x"), test_number(row, "y"), test_number(row, "w"),
                              test_number(row, "h") };
        uint32_t width_B = box.width_px * surface.element_B;
        size_t size_B = (size_t)width_B * box.height_px;
        uint8_t *tiled = malloc(surface.size_B + 2 * size_B);
        uint8_t *in = tiled + surface.size_B, *out = in + size_B;
        memset(tiled, 0xcd, surface.size_B + 2 * size_B);
        for (size_t i = 0; i < size_B; i++)
            in[i] = pattern(box.x_px * surface.element_B + i % width_B, box.y_px + i / width_B);

        const struct tg_image image = { &surface, tg_host_memory(tiled, surface.size_B) };
        ASSERT_OK(
            tg_write(nullptr, &image, &box, &(struct tg_linear){ .data = in, .size_B = size_B }));
        ck_assert_msg(crc32(tiled, surface.size_B) == test_hex(row, "crc32"), "%s",
                      test_where(row));
        ASSERT_OK(
            tg_read(nullptr, &image, &box, &(struct tg_linear){ .data = out, .size_B = size_B }));
        test_same_bytes(out, in, size_B, test_where(row));
        free(tiled);
    }
    ck_assert_int_eq(rows, 400);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("vectors");
    tcase_add_test(test_case(suite, "vectors"), copies_match_the_vectors);
    return suite;
}
