/* Fourccs and modifiers: their numbers against the real headers, and their spellings. */
#include "common.h"

#ifdef HAVE_LIBDRM
#include <drm_fourcc.h>

#define NAMED(name) { #name, name }

static const struct {
    const char *name;
    uint64_t number;
} drm_yuv[] = { NAMED(DRM_FORMAT_NV12),   NAMED(DRM_FORMAT_NV21), NAMED(DRM_FORMAT_P010),
                NAMED(DRM_FORMAT_P012),   NAMED(DRM_FORMAT_P016), NAMED(DRM_FORMAT_YUV420),
                NAMED(DRM_FORMAT_YUV444), NAMED(DRM_FORMAT_YUYV), NAMED(DRM_FORMAT_UYVY) },
  drm_modifiers[] = {
      NAMED(DRM_FORMAT_MOD_LINEAR),
      NAMED(I915_FORMAT_MOD_X_TILED),
      NAMED(I915_FORMAT_MOD_Y_TILED),
      NAMED(I915_FORMAT_MOD_Yf_TILED),
      NAMED(I915_FORMAT_MOD_Y_TILED_CCS),
      NAMED(I915_FORMAT_MOD_Yf_TILED_CCS),
      NAMED(I915_FORMAT_MOD_Y_TILED_GEN12_RC_CCS),
      NAMED(I915_FORMAT_MOD_Y_TILED_GEN12_MC_CCS),
      NAMED(I915_FORMAT_MOD_Y_TILED_GEN12_RC_CCS_CC),
      NAMED(I915_FORMAT_MOD_4_TILED),
      NAMED(I915_FORMAT_MOD_4_TILED_DG2_RC_CCS),
      NAMED(I915_FORMAT_MOD_4_TILED_DG2_MC_CCS),
      NAMED(I915_FORMAT_MOD_4_TILED_DG2_RC_CCS_CC),
      /* libdrm 2.4.114 lacks these. The numbers are those of IGT's include/drm-uapi/drm_fourcc.h.
       */
      { "I915_FORMAT_MOD_4_TILED_MTL_RC_CCS", fourcc_mod_code(INTEL, 13) },
      { "I915_FORMAT_MOD_4_TILED_MTL_MC_CCS", fourcc_mod_code(INTEL, 14) },
      { "I915_FORMAT_MOD_4_TILED_MTL_RC_CCS_CC", fourcc_mod_code(INTEL, 15) },
      { "I915_FORMAT_MOD_4_TILED_LNL_CCS", fourcc_mod_code(INTEL, 16) },
      { "I915_FORMAT_MOD_4_TILED_BMG_CCS", fourcc_mod_code(INTEL, 17) },
  };

START_TEST(yuv_fourccs_match_libdrm)
{
    for (uint32_t i = 0; i < COUNT(drm_yuv); i++) {
        const struct tg_yuv_info *info = tg_yuv_info_at(i);
        ck_assert_ptr_eq(tg_yuv_info(drm_yuv[i].number), info);
        ck_assert_uint_eq(info->fourcc, drm_yuv[i].number);
        ck_assert_str_eq(info->name, drm_yuv[i].name + strlen("DRM_FORMAT_"));
    }
    ck_assert_ptr_null(tg_yuv_info_at(COUNT(drm_yuv)));
}
END_TEST

START_TEST(modifiers_match_libdrm)
{
    for (uint32_t i = 0; i < COUNT(drm_modifiers); i++) {
        const char *name = drm_modifiers[i].name;
        const struct tg_modifier_info *info = tg_modifier_info_at(i);
        ck_assert_ptr_eq(tg_modifier_info(drm_modifiers[i].number), info);
        ck_assert_str_eq(info->name, name);
        ck_assert_int_eq(info->compression != TG_COMPRESSION_NONE, strstr(name, "_CCS") != nullptr);
        ck_assert_int_eq(info->has_clear_color, strstr(name, "_CCS_CC") != nullptr);
        ck_assert_int_eq(info->tiling, strstr(name, "_X_")    ? TG_TILING_X
                                       : strstr(name, "_Y_")  ? TG_TILING_Y
                                       : strstr(name, "_Yf_") ? TG_TILING_YF
                                       : strstr(name, "_4_")  ? TG_TILING_4
                                                              : TG_TILING_LINEAR);
    }
    ck_assert_ptr_null(tg_modifier_info_at(COUNT(drm_modifiers)));
    ck_assert_uint_eq(TG_MODIFIER_INVALID, DRM_FORMAT_MOD_INVALID);
    ck_assert_ptr_nonnull(strstr(tg_modifier_label(fourcc_mod_code(AMD, 1)).text, "AMD"));
    ck_assert_ptr_nonnull(strstr(tg_modifier_label(fourcc_mod_code(AMLOGIC, 1)).text, "Amlogic"));
}
END_TEST
#endif

static const struct {
    const char *text;
    uint32_t fourcc; /* 0 if it is refused */
} fourccs[] = {
    { "XRGB8888", XR24 },
    { "drm_format_xrgb8888", XR24 },
    { "XR24", XR24 },
    { "xr24", XR24 },
    { "0x34325258", XR24 },
    { "875713112", XR24 },
    { "B8G8R8X8_UNORM", XR24 },
    { "nv12", NV12 },
    { "DRM_FORMAT_P010", P010 },
    { "yuv420", YU12 },
    { "YU12", YU12 },
    { "I420", YU12 },
    { "YUY2", YUYV },
    { "R8", 0x20203852 },
    { "R8  ", 0x20203852 },
    { "" },
    { "DRM_FORMAT_" },
    { "XR2" },
    { "R32_UINT" },
    { "0x3432525z" },
    { "0x134325258" },
    { "\xff\xff\xff\xff" },
};

START_TEST(fourccs_are_spelled_many_ways)
{
    uint32_t fourcc = 0;
    ck_assert_int_eq(tg_fourcc_from_name(fourccs[_i].text, &fourcc),
                     fourccs[_i].fourcc ? TG_OK : TG_ERROR_FOURCC);
    ck_assert_uint_eq(fourcc, fourccs[_i].fourcc);
}
END_TEST

enum {
    REFUSED = 12345
};

static const struct {
    const char *text;
    uint64_t modifier;
} modifiers[] = {
    { "I915_FORMAT_MOD_Y_TILED", MOD_Y },
    { "y_tiled", MOD_Y },
    { "INTEL_Y_TILED", MOD_Y },
    { "INTEL_Y_TILED(0x100000000000002)", MOD_Y },
    { "0x100000000000002", MOD_Y },
    { "0X0100000000000002", MOD_Y },
    { "100000000000002", MOD_Y },
    { "0100000000000002", MOD_Y },
    { "72057594037927938", MOD_Y },
    { "10000000000000a", TG_MODIFIER_INTEL(10) },
    { "4_TILED", TG_MODIFIER_INTEL(9) },
    { "YF_TILED", TG_MODIFIER_INTEL(3) },
    { "linear", 0 },
    { "0", 0 },
    { "0x7f", 0x7f },
    { "MOD_INVALID", TG_MODIFIER_INVALID },
    { "ffffffffffffff", TG_MODIFIER_INVALID },
    { "AMD_GFX9(0x200000000000901)", 0x200000000000901 },
    { "X_TILED (0x100000000000002)", REFUSED },
    { "Y_TILED_", REFUSED },
    { "Y_TILED CCS", REFUSED },
    { "", REFUSED },
    { "0x", REFUSED },
    { "-1", REFUSED },
    { "(1", REFUSED },
    { "(1)1", REFUSED },
    { "0x10000000000000000", REFUSED },
};

START_TEST(modifiers_are_read_as_logs_print_them)
{
    uint64_t modifier = REFUSED;
    ck_assert_int_eq(tg_modifier_from_name(modifiers[_i].text, &modifier),
                     modifiers[_i].modifier == REFUSED ? TG_ERROR_MODIFIER_UNKNOWN : TG_OK);
    ck_assert_uint_eq(modifier, modifiers[_i].modifier);
}
END_TEST

static void assert_label(uint64_t modifier, const char *want)
{
    auto label = tg_modifier_label(modifier);
    ck_assert_str_eq(label.text, want);
}

START_TEST(labels_name_every_modifier)
{
    uint64_t modifier;
    for (uint32_t i = 0; tg_modifier_info_at(i); i++) {
        uint64_t known = tg_modifier_info_at(i)->modifier;
        assert_ok(tg_modifier_from_name(tg_modifier_label(known).text, &modifier));
        ck_assert_uint_eq(modifier, known);
    }
    assert_label(TG_MODIFIER_INVALID, "DRM_FORMAT_MOD_INVALID (0x00ffffffffffffff)");
    assert_label(TG_MODIFIER_INTEL(0x7f), "0x010000000000007f (Intel)");
    assert_label(UINT64_MAX, "0xffffffffffffffff (no known vendor)");
}
END_TEST

START_TEST(only_readable_modifiers_are_offered)
{
    const uint64_t want[] = { TG_MODIFIER_INTEL(9), MOD_Y, TG_MODIFIER_INTEL(3), MOD_X, 0 };
    struct tg_modifier_list list = tg_readable_modifiers(NV12);
    ck_assert_uint_eq(list.count, COUNT(want));
    ck_assert_mem_eq(list.modifiers, want, sizeof want);
    ck_assert_uint_eq(tg_readable_modifiers(TG_FOURCC('R', 'G', '2', '4')).count, 4); /* no Yf */
    ck_assert_uint_eq(tg_readable_modifiers(TG_FOURCC('C', '8', ' ', ' ')).count, 0);
    ck_assert_uint_eq(tg_readable_modifiers(0).count, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("frame names");
    TCase *tcase = test_case(suite, "names");
#ifdef HAVE_LIBDRM
    tcase_add_test(tcase, yuv_fourccs_match_libdrm);
    tcase_add_test(tcase, modifiers_match_libdrm);
#else
    test_skip("YUV fourccs and modifiers", "libdrm's headers are not installed");
#endif
    tcase_add_loop_test(tcase, fourccs_are_spelled_many_ways, 0, COUNT(fourccs));
    tcase_add_loop_test(tcase, modifiers_are_read_as_logs_print_them, 0, COUNT(modifiers));
    tcase_add_test(tcase, labels_name_every_modifier);
    tcase_add_test(tcase, only_readable_modifiers_are_offered);
    return suite;
}
