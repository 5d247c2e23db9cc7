#include <tegula/tiling.h>

#include <string.h>

#include "support/test.h"

START_TEST(addresses_match_the_vectors)
{
    int checked = 0, refused = 0;
    struct test_vectors *row = test_vectors_open("tile-address.tsv");
    while (test_vectors_next(row)) {
        enum tg_tiling tiling;
        ck_assert_int_eq(tg_tiling_from_name(test_text(row, "tiling"), &tiling), TG_OK);
        enum tg_swizzle swizzle = !test_number(row, "swizzle") ? TG_SWIZZLE_NONE
                                  : tiling == TG_TILING_X      ? TG_SWIZZLE_9_10
                                                               : TG_SWIZZLE_9;
        bool is_3d = strcmp(test_text(row, "dim"), "3D") == 0;
        uint32_t element_B = test_number(row, "elem_bytes");

        struct tg_grid grid = {};
        enum tg_status status =
            tg_pattern_init(&grid.pattern, tiling, swizzle, element_B ? element_B : 1, is_3d);
        if (is_3d && tiling != TG_TILING_64) {
            ck_assert_int_eq(status, TG_ERROR_TILE_ORDER_UNKNOWN);
            refused++;
            continue;
        }
        ck_assert_int_eq(status, TG_OK);
        struct tg_extent tile = tg_pattern_tile(grid.pattern);
        ck_assert_uint_eq(tile.width_B, test_number(row, "tile_w_bytes"));
        ck_assert_uint_eq(tile.rows, test_number(row, "tile_h"));
        ck_assert_uint_eq(tile.slices, test_number(row, "tile_d"));
        uint64_t offset_B = tg_grid_offset_B(&grid, test_number(row, "x_bytes"),
                                             test_number(row, "y"), test_number(row, "z"));
        ck_assert_msg(offset_B == test_number(row, "offset"), "%s", test_where(row));
        checked++;
    }
    ck_assert_int_gt(checked, 900);
    ck_assert_int_eq(refused, 360);
}
END_TEST

/* Row r of an X tile starts at 512 r, so its bits 0, 1 and 2 are address bits 9, 10 and 11. */
START_TEST(each_swizzle_flips_bit_6)
{
    static const struct {
        const char *name;
        uint64_t row_B[8];
    } modes[] = {
        { "none", { 0, 512, 1024, 1536, 2048, 2560, 3072, 3584 } },
        { "9", { 0, 576, 1024, 1600, 2048, 2624, 3072, 3648 } },
        { "9_10", { 0, 576, 1088, 1536, 2048, 2624, 3136, 3584 } },
        { "9_11", { 0, 576, 1024, 1600, 2112, 2560, 3136, 3584 } },
        { "9_10_11", { 0, 576, 1088, 1536, 2112, 2560, 3072, 3648 } },
    };
    for (size_t i = 0; i < COUNT(modes); i++) {
        enum tg_swizzle swizzle;
        struct tg_grid grid = {};
        ck_assert_int_eq(tg_swizzle_from_name(modes[i].name, &swizzle), TG_OK);
        ck_assert_int_eq(tg_pattern_init(&grid.pattern, TG_TILING_X, swizzle, 4, false), TG_OK);
        for (int y = 0; y < 8; y++)
            ck_assert_uint_eq(tg_grid_offset_B(&grid, 0, y, 0), modes[i].row_B[y]);
    }
}
END_TEST

START_TEST(bad_requests_are_named)
{
    static const struct {
        enum tg_tiling tiling;
        enum tg_swizzle swizzle;
        uint32_t element_B;
        enum tg_status status;
    } requests[] = {
        { TG_TILING_X, TG_SWIZZLE_9_17, 4, TG_ERROR_SWIZZLE_BIT_17 },
        { TG_TILING_X, TG_SWIZZLE_9_10_17, 4, TG_ERROR_SWIZZLE_BIT_17 },
        { TG_TILING_X, TG_SWIZZLE_COUNT, 4, TG_ERROR_ENUM },
        { TG_TILING_AUTO, TG_SWIZZLE_NONE, 4, TG_ERROR_ENUM },
        { TG_TILING_COUNT, TG_SWIZZLE_NONE, 4, TG_ERROR_ENUM },
        { TG_TILING_4, TG_SWIZZLE_9, 4, TG_ERROR_SWIZZLE_TILING },
        { TG_TILING_LINEAR, TG_SWIZZLE_9, 4, TG_ERROR_SWIZZLE_TILING },
        { TG_TILING_W, TG_SWIZZLE_NONE, 4, TG_ERROR_TILING_ELEMENT },
        { TG_TILING_YS, TG_SWIZZLE_NONE, 3, TG_ERROR_TILING_ELEMENT },
        { TG_TILING_64, TG_SWIZZLE_NONE, 32, TG_ERROR_TILING_ELEMENT },
    };
    for (size_t i = 0; i < COUNT(requests); i++) {
        struct tg_pattern pattern = { .x = 7 };
        ck_assert_int_eq(tg_pattern_init(&pattern, requests[i].tiling, requests[i].swizzle,
                                         requests[i].element_B, false),
                         requests[i].status);
        ck_assert_uint_eq(pattern.x, 7);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pattern");
    TCase *tcase = test_case(suite, "pattern");
    tcase_add_test(tcase, addresses_match_the_vectors);
    tcase_add_test(tcase, each_swizzle_flips_bit_6);
    tcase_add_test(tcase, bad_requests_are_named);
    return suite;
}
