/* What the surface suites share. */
#pragma once

#include <string.h>

#include <tegula/surface.h>

#include "support/test.h"

/* Check's assertions each cost a system call, so long loops assert only when they fail. */
#define REQUIRE(condition, ...)        \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

static const enum tg_gen hardware_gens[] = { TG_GEN_7,  TG_GEN_7_5, TG_GEN_8,   TG_GEN_9,
                                             TG_GEN_11, TG_GEN_12,  TG_GEN_12_5 };

static inline enum tg_format vector_format(const struct test_vectors *row)
{
    enum tg_format format = TG_FORMAT_NONE;
    ck_assert_int_eq(tg_format_from_name(test_text(row, "format"), &format), TG_OK);
    return format;
}

static inline struct tg_surface_desc vector_request(const struct test_vectors *row)
{
    struct tg_surface_desc desc = {
        .format = vector_format(row),
        .gen = (enum tg_gen)test_number(row, "gen"),
        .usage = strcmp(test_text(row, "usage"), "tex") == 0 ? TG_USAGE_TEXTURE : TG_USAGE_STORAGE,
        .width_px = test_number(row, "width"),
        .height_px = test_number(row, "height"),
        .depth_px = test_number(row, "depth"),
        .layers = test_number(row, "layers"),
        .levels = test_number(row, "levels"),
    };
    ck_assert_int_eq(tg_dim_from_name(test_text(row, "dim"), &desc.dim), TG_OK);
    ck_assert_int_eq(tg_tiling_from_name(test_text(row, "tiling"), &desc.tiling), TG_OK);
    return desc;
}

static inline void expect_column(const struct test_vectors *row, const char *column, uint64_t got)
{
    ck_assert_msg(got == test_number(row, column), "%s: %s is %ju, not %s", test_where(row), column,
                  (uintmax_t)got, test_text(row, column));
}
