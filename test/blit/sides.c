/* Jobs that are put together from sides. The driver's suites run many more. */
#include <tegula/job.h>

#include <string.h>

#include "blit/rig.h"

START_TEST(rows_are_checked_against_their_memory)
{
    static uint8_t bytes[100];
    const struct tg_memory memory = tg_host_memory(bytes, sizeof bytes);
    const struct {
        struct tg_rows rows;
        struct tg_extent extent;
        enum tg_status status;
    } cases[] = {
        { { memory, 6, 3, 1, 10, 50 }, { 4, 2, 1 }, TG_OK },
        { { memory, 7, 3, 1, 10, 50 }, { 4, 2, 1 }, TG_ERROR_LINEAR_MEMORY_TOO_SMALL },
        { { memory, .row_pitch_B = 3 }, { 4, 1, 1 }, TG_ERROR_PITCH_TOO_SMALL },
        { { memory, .slice_pitch_B = 7 }, { 4, 2, 1 }, TG_ERROR_SLICE_PITCH_TOO_SMALL },
        { { memory, .y = UINT64_C(1) << 62 }, { 4, 1, 1 }, TG_ERROR_OVERFLOW },
        { { memory }, { 4, 0, 1 }, TG_ERROR_BOX_EMPTY },
        { { { 0 } }, { 4, 1, 1 }, TG_ERROR_NULL },
    };
    struct tg_side side;
    for (size_t i = 0; i < COUNT(cases); i++)
        ck_assert_int_eq(tg_side_in_rows(&cases[i].rows, cases[i].extent, &side), cases[i].status);
    struct tg_linear view = tg_side_view(&side, cases[0].extent);
    ck_assert_ptr_eq(view.data, bytes + 86);
    ck_assert_uint_eq(view.size_B, 14);
}
END_TEST

START_TEST(a_job_joins_an_image_and_rows)
{
    static uint8_t tile[4096], rows[64];
    struct tg_surface surface;
    ASSERT_OK(
        tg_surface_init(&surface, &(struct tg_surface_desc){ TG_FORMAT_R8_UINT, TG_TILING_Y,
                                                             .width_px = 128, .height_px = 32 }));
    struct tg_image image = { &surface, tg_host_memory(tile, sizeof tile) };
    struct tg_job job = { .element_B = 1 };
    ASSERT_OK(tg_side_in_image(&image, &(struct tg_box){ 16, 0, 1, 2 }, &job.from, &job.extent));
    ck_assert_ptr_null(tg_side_view(&job.from, job.extent).data);
    ASSERT_OK(
        tg_side_in_rows(&(struct tg_rows){ tg_host_memory(rows, sizeof rows), 1, .row_pitch_B = 8 },
                        job.extent, &job.to));
    tile[512] = 1;
    tile[528] = 2;
    ASSERT_OK(tg_job_run(nullptr, &job, nullptr));
    test_same_bytes(rows, (uint8_t[64]){ [1] = 1, [9] = 2 }, sizeof rows, "rows");
}
END_TEST

START_TEST(interleaved_rows_do_not_overlap)
{
    static uint8_t bytes[64];
    struct tg_job job = { .extent = { 4, 3, 1 } };
    struct tg_rows rows = { tg_host_memory(bytes, sizeof bytes), .row_pitch_B = 10 };
    ASSERT_OK(tg_side_in_rows(&rows, job.extent, &job.from));
    for (rows.x_B = 0; rows.x_B < 30; rows.x_B++) {
        ASSERT_OK(tg_side_in_rows(&rows, job.extent, &job.to));
        bool is_between = rows.x_B % 10 >= 4 && rows.x_B % 10 <= 6;
        ck_assert_int_eq(tg_job_rows_overlap(&job), rows.x_B < 24 && !is_between);
    }
}
END_TEST

START_TEST(a_pattern_repeats)
{
    uint32_t pattern_B = 1U << _i;
    uint8_t pattern[128], bytes[384];
    test_scramble(&(uint64_t){ _i }, pattern, sizeof pattern);
    struct tg_job job;
    ck_assert_int_eq(tg_job_init_pattern(&job, tg_host_memory(bytes, sizeof bytes), pattern, 3),
                     TG_ERROR_BOX_SPLITS_BLOCK);
    ASSERT_OK(tg_job_init_pattern(&job, tg_host_memory(bytes, sizeof bytes), pattern, pattern_B));
    ASSERT_OK(tg_job_run(nullptr, &job, nullptr));
    for (size_t at_B = 0; at_B < sizeof bytes; at_B += pattern_B)
        test_same_bytes(bytes + at_B, pattern, pattern_B, "repeat");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sides");
    TCase *tcase = test_case(suite, "sides");
    tcase_add_test(tcase, rows_are_checked_against_their_memory);
    tcase_add_test(tcase, a_job_joins_an_image_and_rows);
    tcase_add_test(tcase, interleaved_rows_do_not_overlap);
    tcase_add_loop_test(tcase, a_pattern_repeats, 0, 8);
    return suite;
}
