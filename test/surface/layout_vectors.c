/* Layouts against those that Mesa's ISL chose. */
#include <stdlib.h>

#include "common.h"

static const char *outcome(enum tg_status status)
{
    switch (status) {
    case TG_OK:
        return "ok";
    case TG_ERROR_TILING_ELEMENT:
    case TG_ERROR_TILING_GEN:
    case TG_ERROR_TILING_DIM:
    case TG_ERROR_TILING_USAGE:
    case TG_ERROR_TILING_FORMAT:
        return "refused-tiling";
    case TG_ERROR_PITCH_TOO_SMALL:
    case TG_ERROR_PITCH_TOO_LARGE:
    case TG_ERROR_PITCH_ALIGNMENT:
        return "refused-pitch";
    case TG_ERROR_SURFACE_TOO_LARGE:
        return "refused-size";
    default:
        return tg_status_string(status);
    }
}

/* The ten numbers of an entry in the images column. */
enum {
    LEVEL,
    SLICE,
    X,
    Y,
    Z,
    LAYER,
    OFFSET,
    TILE_X,
    TILE_Y,
    TILE_Z,
    FIELDS
};

static void check_image(const struct tg_surface *surface, const uint64_t *want, const char *where)
{
    struct tg_origin origin;
    ck_assert_int_eq(tg_surface_origin(surface, want[LEVEL], want[SLICE], &origin), TG_OK);
    ck_assert_msg(origin.offset_B == want[OFFSET] &&
                      origin.x_B == want[TILE_X] * surface->element_B &&
                      origin.y_el == want[TILE_Y] && origin.z == want[TILE_Z],
                  "%s: level %ju, slice %ju is misplaced", where, (uintmax_t)want[LEVEL],
                  (uintmax_t)want[SLICE]);

    const struct tg_grid *grid = &surface->level[want[LEVEL]].grid;
    if (want[SLICE] == 0)
        ck_assert_msg(grid->x_B == want[X] * surface->element_B && grid->y == want[Y],
                      "%s: level %ju is misplaced", where, (uintmax_t)want[LEVEL]);
}

static void check_layout(const struct test_vectors *row, const struct tg_surface *surface)
{
    expect_column(row, "align_w", surface->align_width_el);
    expect_column(row, "align_h", surface->align_height_el);
    expect_column(row, "align_d", surface->align_depth_el);
    expect_column(row, "row_pitch", surface->row_pitch_B);
    expect_column(row, "array_pitch", surface->array_pitch_rows);
    expect_column(row, "size", surface->size_B);
    expect_column(row, "base_align", surface->base_align_B);

    for (const char *text = test_text(row, "images"); *text;) {
        uint64_t want[FIELDS];
        for (int i = 0; i < FIELDS; i++) {
            char *end;
            want[i] = strtoull(text, &end, 10);
            text = end + (*end != 0);
        }
        check_image(surface, want, test_where(row));
    }
}

START_TEST(every_row_matches)
{
    int rows = 0;
    for (struct test_vectors *row = test_vectors_open("layout.tsv"); test_vectors_next(row);
         rows++) {
        struct tg_surface_desc desc = vector_request(row);
        desc.row_pitch_B = test_number(row, "req_pitch");
        struct tg_surface surface;
        enum tg_status status = tg_surface_init(&surface, &desc);
        ck_assert_msg(strcmp(outcome(status), test_text(row, "result")) == 0, "%s: %s",
                      test_where(row), outcome(status));
        if (status == TG_OK)
            check_layout(row, &surface);
    }
    ck_assert_int_eq(rows, 1500);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("layout vectors");
    tcase_add_test(test_case(suite, "ISL"), every_row_matches);
    return suite;
}
