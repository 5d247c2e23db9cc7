/* Frame layout, import and export, on figures that other implementations got wrong. */
#include "common.h"

#define HD .width_px = 1920, .height_px = 1080

// clang-format off
static const struct {
    struct tg_frame_desc desc;
    struct tg_point point;
    uint64_t offset_B;
} points[] = {
    { { XR24, .modifier = MOD_Y, HD },                { 4, 0 },       512 },
    { { XR24, .modifier = MOD_Y, HD },                { 0, 1 },       16 },
    { { XR24, .modifier = MOD_Y, HD },                { 1919, 1079 }, 8355708 },
    { { XR24, .modifier = MOD_X, HD },                { 0, 1 },       512 },
    { { XR24, .modifier = MOD_X, HD },                { 128, 0 },     4096 },
    { { XR24, .modifier = MOD_X, HD },                { 0, 8 },       61440 },
    { { XR24, .modifier = TG_MODIFIER_INTEL(9), HD }, { 4, 0 },       64 },
    { { XR24, .modifier = TG_MODIFIER_INTEL(9), HD }, { 0, 4 },       256 },
    { { XR24, .modifier = TG_MODIFIER_INTEL(9), HD }, { 16, 0 },      512 },
    { { XR24, .modifier = TG_MODIFIER_INTEL(9), HD }, { 0, 8 },       1024 },
    { { XR24, .tiling = TG_TILING_64, HD },           { 0, 32 },      16384 },
    { { XR24, .modifier = MOD_X, TG_SWIZZLE_9_10, HD }, { 0, 1 },     576 },
    { { XR24, .modifier = MOD_X, TG_SWIZZLE_9_10, HD }, { 0, 2 },     1088 },
    { { XR24, .modifier = MOD_X, TG_SWIZZLE_9_10, HD }, { 0, 3 },     1536 },
    { { 0, TG_FORMAT_R32G32B32A32_FLOAT, TG_TILING_Y, .width_px = 16384, .height_px = 16384 },
      { 16383, 16383 }, 4294967280 },
};

static const struct {
    struct tg_frame_desc desc;
    uint64_t size_B, offset_B[TG_MAX_PLANES], pitch_B[TG_MAX_PLANES];
} layouts[] = {
    { { XR24, .modifier = MOD_Y, HD }, 8355840, { 0 }, { 7680 } },
    { { P010, .modifier = MOD_Y, HD }, 6266880, { 0, 4177920 }, { 3840, 3840 } },
    { { NV12, .modifier = MOD_Y, HD }, 3133440, { 0, 2088960 }, { 1920, 1920 } },
    { { NV12, .modifier = MOD_Y, HD, .offset_B = { 0, 3 << 20 }, .offset_count = 2 },
      4190208, { 0, 3 << 20 }, { 1920, 1920 } },
    { { NV12, .modifier = MOD_Y, HD, .row_pitch_B = { 2048 }, .offset_B = { 4096 }, .offset_count = 1 },
      3346432, { 4096, 2232320 }, { 2048, 2048 } },
    { { NV12, .width_px = 5, .height_px = 3 }, 27, { 0, 15 }, { 5, 6 } },
    { { P010, .width_px = 5, .height_px = 3, .row_pitch_B = { 13 } }, 65, { 0, 39 }, { 13, 13 } },
    { { YU12, .width_px = 5, .height_px = 3 }, 27, { 0, 15, 21 }, { 5, 3, 3 } },
    { { YU12, .width_px = 5, .height_px = 3, .row_pitch_B = { 16 } }, 80, { 0, 48, 64 }, { 16, 8, 8 } },
    { { YU12, .modifier = MOD_Y, HD, .row_pitch_B = { 2176 } },
      3620864, { 0, 2367488, 2994176 }, { 2176, 1152, 1152 } },
    { { YUYV, .width_px = 5, .height_px = 3 }, 36, { 0 }, { 12 } },
    { { XR24, .width_px = 376, .height_px = 1, .row_pitch_align_B = 256 }, 1536, { 0 }, { 1536 } },
    { { 0, TG_FORMAT_R32G32B32A32_FLOAT, TG_TILING_Y, .width_px = 16384, .height_px = 16384 },
      UINT64_C(1) << 32, { 0 }, { 262144 } },
    /* Compressed: 64 bytes for 4 tiles or, on Gen9, a tile for 1024x512 pixels. */
    { { XR30, .modifier = TG_MODIFIER_INTEL(8), HD }, 8388672, { 0, 8355840, 8388608 }, { 7680, 960, 64 } },
    { { XR24, .modifier = TG_MODIFIER_INTEL(4), HD }, 8380416, { 0, 8355840 }, { 7680, 256 } },
    { { NV12, .modifier = TG_MODIFIER_INTEL(14), HD },
      3358976, { 0, 2228224, 3342336, 3354624 }, { 2048, 2048, 256, 256 } },
    { { XR24, .modifier = TG_MODIFIER_INTEL(12), HD }, 8355904, { 0, 8355840 }, { 7680, 64 } },
    { { NV12, .modifier = TG_MODIFIER_INTEL(17), HD }, 3133440, { 0, 2088960 }, { 1920, 1920 } },
};

#define NV12_Y NV12, MOD_Y, HD
#define LUMA { 0, 0, 1920 }

static const struct {
    enum tg_status status;
    struct tg_drm_desc desc;
} imports[] = {
    { TG_OK, { NV12_Y, 2, { LUMA, { 0, 2088960, 1920 } } } },
    { TG_OK, { NV12_Y, 2, { LUMA, { 0, 2093056, 2048 } } } }, /* on a tile, within a row of them */
    { TG_OK, { NV12_Y, 2, { LUMA, { 3, 0, 1920 } } } },
    { TG_OK, { NV12_Y, 2, { { 0, 1044480, 1920 }, { 0, 0, 1920 } } } },
    { TG_OK, { NV12, 0, HD, 2, { { 0, 1, 2000 }, { 0, 1 + 1079 * 2000 + 1920, 1921 } } } },
    { TG_ERROR_PLANES_OVERLAP, { NV12, 0, HD, 2, { { 0, 1, 2000 }, { 0, 1079 * 2000 + 1920, 1921 } } } },
    { TG_ERROR_PLANES_OVERLAP, { NV12_Y, 2, { LUMA, LUMA } } },
    { TG_ERROR_PLANES_OVERLAP, { NV12_Y, 2, { LUMA, { 0, 1920 * 1080, 1920 } } } },
    { TG_ERROR_PLANES_OVERLAP, { NV12_Y, 2, { { 0, 1040384, 1920 }, { 0, 0, 1920 } } } },
    { TG_ERROR_PLANES_OVERLAP, { XR24, TG_MODIFIER_INTEL(6), HD, 2, { { 0, 0, 7680 }, { 0, 4096, 960 } } } },
    { TG_ERROR_PLANE_ALIGNMENT, { NV12_Y, 2, { LUMA, { 0, 1920 * 1096, 1920 } } } },
    { TG_ERROR_PLANE_COUNT, { NV12_Y, 1, { LUMA } } },
    { TG_ERROR_PLANE_COUNT, { NV12_Y, UINT32_MAX, { LUMA } } },
    { TG_ERROR_PLANE_COUNT, { XR30, TG_MODIFIER_INTEL(8), HD, 1, { { 0, 0, 7680 } } } },
    { TG_ERROR_PLANE_BUFFER, { NV12_Y, 2, { LUMA, { 4, 0, 1920 } } } },
    { TG_ERROR_PITCH_TOO_SMALL, { NV12_Y, 2, { LUMA, { 1, 0, 0 } } } },
    { TG_ERROR_PITCH_TOO_SMALL, { NV12_Y, 2, { LUMA, { 1, 0, 1024 } } } },
    { TG_ERROR_PITCH_TOO_SMALL, { YUYV, 0, 0, 5, 3, 1, { { 0, 0, 10 } } } },
    { TG_ERROR_PITCH_ALIGNMENT, { NV12_Y, 2, { LUMA, { 1, 0, 1984 } } } },
    { TG_ERROR_OVERFLOW, { NV12_Y, 2, { LUMA, { 1, 0, UINT64_C(1) << 60 } } } },
    { TG_ERROR_OVERFLOW, { NV12, 0, HD, 2, { { 0, 0, (uint64_t)-1920 }, { 1, 0, 1920 } } } },
    { TG_ERROR_OVERFLOW, { NV12_Y, 2, { LUMA, { 0, (uint64_t)-4096, 1920 } } } },
    { TG_ERROR_OVERFLOW, { YUYV, 0, 0, UINT32_MAX, 1, 1, { { 0, 0, 2 } } } },
    { TG_ERROR_FRAME_EMPTY, { XR24, 0, 0, 1, 0, 1, { { 0, 0, 4 } } } },
    { TG_ERROR_FOURCC, { 0, 0, HD, 1, { LUMA } } },
    { TG_ERROR_FOURCC, { TG_FOURCC('C', '8', ' ', ' '), 0, HD, 1, { LUMA } } },
    { TG_ERROR_MODIFIER_UNKNOWN, { XR24, 0x7f, HD, 1, { { 0, 0, 7680 } } } },
    { TG_ERROR_MODIFIER_UNKNOWN, { XR24, TG_MODIFIER_INTEL(0x7f), HD, 1, { { 0, 0, 7680 } } } },
    { TG_ERROR_MODIFIER_VENDOR, { XR24, 0x0200000000000001, HD, 1, { { 0, 0, 7680 } } } },
    { TG_ERROR_MODIFIER_INVALID, { XR24, TG_MODIFIER_INVALID, HD, 1, { { 0, 0, 7680 } } } },
    { TG_ERROR_MODIFIER_FORMAT, { YU12, TG_MODIFIER_INTEL(7), HD, 4, { LUMA } } },
    { TG_ERROR_SWIZZLE_BIT_17, { XR24, MOD_X, TG_SWIZZLE_9_17, HD, 1, { { 0, 0, 7680 } } } },
    { TG_ERROR_ENUM, { XR24, MOD_X, TG_SWIZZLE_COUNT, HD, 1, { { 0, 0, 7680 } } } },
};
// clang-format on

START_TEST(pixels_lie_where_they_should)
{
    struct tg_frame frame = laid_out(points[_i].desc);
    uint64_t offset_B;
    assert_ok(tg_surface_offset_B(&frame.planes[0].surface, points[_i].point, &offset_B));
    ck_assert_uint_eq(offset_B, points[_i].offset_B);
}
END_TEST

START_TEST(planes_lie_where_they_should)
{
    struct tg_frame frame = laid_out(layouts[_i].desc);
    for (uint32_t i = 0; i < TG_MAX_PLANES; i++) {
        ck_assert_int_eq(i < frame.plane_count, layouts[_i].pitch_B[i] != 0);
        ck_assert_uint_eq(frame.planes[i].offset_B, layouts[_i].offset_B[i]);
        ck_assert_uint_eq(frame.planes[i].surface.row_pitch_B, layouts[_i].pitch_B[i]);
    }
    ck_assert_uint_eq(frame.size_B[0], layouts[_i].size_B);
}
END_TEST

static void assert_same_desc(const struct tg_drm_desc *got, const struct tg_drm_desc *want)
{
    ck_assert(got->fourcc == want->fourcc && got->modifier == want->modifier &&
              got->swizzle == want->swizzle && got->width_px == want->width_px &&
              got->height_px == want->height_px && got->plane_count == want->plane_count);
    for (uint32_t i = 0; i < want->plane_count; i++) {
        ck_assert_uint_eq(got->planes[i].buffer, want->planes[i].buffer);
        ck_assert_uint_eq(got->planes[i].offset_B, want->planes[i].offset_B);
        ck_assert_uint_eq(got->planes[i].row_pitch_B, want->planes[i].row_pitch_B);
    }
}

START_TEST(an_import_is_kept_or_refused_by_name)
{
    struct tg_frame frame = { .width_px = 77 };
    ck_assert_int_eq(tg_frame_import(&frame, &imports[_i].desc), imports[_i].status);
    ck_assert_str_ne(tg_status_string(imports[_i].status), "unknown status");
    if (imports[_i].status != TG_OK) {
        ck_assert_uint_eq(frame.width_px, 77);
        return;
    }
    struct tg_drm_desc exported;
    assert_ok(tg_frame_export(&frame, &exported));
    assert_same_desc(&exported, &imports[_i].desc);
}
END_TEST

START_TEST(every_modifier_is_exported_and_imported_again)
{
    uint64_t seed = _i;
    struct tg_frame frame = laid_out((struct tg_frame_desc){
        .fourcc = tg_modifier_info_at(_i)->has_clear_color || _i % 2 ? XR30 : P010,
        .modifier = tg_modifier_info_at(_i)->modifier,
        .width_px = test_between(&seed, 1, 5000),
        .height_px = test_between(&seed, 1, 5000) });
    struct tg_drm_desc first, second;
    struct tg_frame again;
    assert_ok(tg_frame_export(&frame, &first));
    assert_ok(tg_frame_import(&again, &first));
    assert_ok(tg_frame_export(&again, &second));
    assert_same_desc(&second, &first);
    ck_assert_uint_eq(again.size_B[0], frame.size_B[0]);
}
END_TEST

START_TEST(a_clear_colour_may_have_any_pitch)
{
    struct tg_drm_desc desc = { XR30,
                                TG_MODIFIER_INTEL(15),
                                HD,
                                3,
                                { { 0, 0, 7680 }, { 0, 8355840, 960 }, { 0, 8388608, 0 } } };
    struct tg_frame frame;
    assert_ok(tg_frame_import(&frame, &desc));
    ck_assert(frame.is_compressed);
    ck_assert_uint_eq(frame.pixel_plane_count, 1);
    ck_assert_int_eq(frame.planes[1].kind, TG_PLANE_CONTROL);
    ck_assert_int_eq(frame.planes[2].kind, TG_PLANE_CLEAR_COLOR);
}
END_TEST

START_TEST(what_drm_cannot_name_is_not_exported)
{
    struct tg_drm_desc desc;
    uint64_t modifier;
    struct tg_frame frame = laid_out((struct tg_frame_desc){ XR24, .tiling = TG_TILING_64, HD });
    ck_assert_int_eq(tg_frame_export(&frame, &desc), TG_ERROR_NO_MODIFIER);
    ck_assert_int_eq(tg_modifier_from_tiling(TG_TILING_64, &modifier), TG_ERROR_NO_MODIFIER);
    ck_assert_int_eq(tg_modifier_from_tiling(TG_TILING_YS, &modifier), TG_ERROR_NO_MODIFIER);
    frame = laid_out((struct tg_frame_desc){ .format = TG_FORMAT_R32_UINT, HD });
    ck_assert_int_eq(tg_frame_export(&frame, &desc), TG_ERROR_FOURCC);
}
END_TEST

START_TEST(a_request_names_no_more_planes_than_there_are)
{
    struct tg_frame frame;
    struct tg_frame_desc pitches = { XR24, HD, .row_pitch_B = { 7680, 7680 } };
    struct tg_frame_desc offsets = { NV12, HD, .offset_count = 3 };
    ck_assert_int_eq(tg_frame_init(&frame, &pitches), TG_ERROR_PLANE_COUNT);
    ck_assert_int_eq(tg_frame_init(&frame, &offsets), TG_ERROR_PLANE_COUNT);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("frame layout");
    TCase *tcase = test_case(suite, "layout");
    tcase_add_loop_test(tcase, pixels_lie_where_they_should, 0, COUNT(points));
    tcase_add_loop_test(tcase, planes_lie_where_they_should, 0, COUNT(layouts));
    tcase_add_loop_test(tcase, an_import_is_kept_or_refused_by_name, 0, COUNT(imports));
    tcase_add_loop_test(tcase, every_modifier_is_exported_and_imported_again, 0, 18);
    tcase_add_test(tcase, a_clear_colour_may_have_any_pitch);
    tcase_add_test(tcase, what_drm_cannot_name_is_not_exported);
    tcase_add_test(tcase, a_request_names_no_more_planes_than_there_are);
    return suite;
}
