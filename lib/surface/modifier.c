/* The modifier table, and the spellings of modifiers. */
#include <tegula/frame.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "util.h"

// clang-format off
#define INTEL(number, id, tiles, state, ...) \
    { TG_MODIFIER_INTEL(number), "I915_FORMAT_MOD_" #id, TG_TILING_##tiles, \
      TG_COMPRESSION_##state, __VA_ARGS__ }

static const struct tg_modifier_info modifiers[] = {
    { TG_MODIFIER_LINEAR, "DRM_FORMAT_MOD_LINEAR", TG_TILING_LINEAR },
    INTEL( 1, X_TILED,                 X,  NONE,         false,   0),
    INTEL( 2, Y_TILED,                 Y,  NONE,         false,   0),
    INTEL( 3, Yf_TILED,                YF, NONE,         false,   0),
    INTEL( 4, Y_TILED_CCS,             Y,  TILED_PLANE,  false,   0),
    INTEL( 5, Yf_TILED_CCS,            YF, TILED_PLANE,  false,   0),
    INTEL( 6, Y_TILED_GEN12_RC_CCS,    Y,  LINEAR_PLANE, false, 512),
    INTEL( 7, Y_TILED_GEN12_MC_CCS,    Y,  LINEAR_PLANE, false, 512),
    INTEL( 8, Y_TILED_GEN12_RC_CCS_CC, Y,  LINEAR_PLANE, true,  512),
    INTEL( 9, 4_TILED,                 4,  NONE,         false,   0),
    INTEL(10, 4_TILED_DG2_RC_CCS,      4,  FLAT,         false, 512),
    INTEL(11, 4_TILED_DG2_MC_CCS,      4,  FLAT,         false, 512),
    INTEL(12, 4_TILED_DG2_RC_CCS_CC,   4,  FLAT,         true,  512),
    INTEL(13, 4_TILED_MTL_RC_CCS,      4,  LINEAR_PLANE, false, 512),
    INTEL(14, 4_TILED_MTL_MC_CCS,      4,  LINEAR_PLANE, false, 512),
    INTEL(15, 4_TILED_MTL_RC_CCS_CC,   4,  LINEAR_PLANE, true,  512),
    INTEL(16, 4_TILED_LNL_CCS,         4,  FLAT,         false,   0),
    INTEL(17, 4_TILED_BMG_CCS,         4,  FLAT,         false,   0),
};
// clang-format on

static const char invalid_name[] = "DRM_FORMAT_MOD_INVALID";

/* By the modifier's top byte. */
static const char *const vendors[] = { nullptr,   "Intel",     "AMD",     "NVIDIA",
                                       "Samsung", "Qualcomm",  "Vivante", "Broadcom",
                                       "Arm",     "Allwinner", "Amlogic" };

const struct tg_modifier_info *tg_modifier_info_at(uint32_t index)
{
    return index < TG_COUNT(modifiers) ? &modifiers[index] : nullptr;
}

const struct tg_modifier_info *tg_modifier_info(uint64_t modifier)
{
    for (size_t i = 0; i < TG_COUNT(modifiers); i++)
        if (modifiers[i].modifier == modifier)
            return &modifiers[i];
    return nullptr;
}

enum tg_status tg_modifier_from_tiling(enum tg_tiling tiling, uint64_t *modifier)
{
    if (!modifier)
        return TG_ERROR_NULL;
    for (size_t i = 0; i < TG_COUNT(modifiers); i++) {
        if (modifiers[i].tiling == tiling && !modifiers[i].compression) {
            *modifier = modifiers[i].modifier;
            return TG_OK;
        }
    }
    return TG_ERROR_NO_MODIFIER;
}

struct tg_label tg_modifier_label(uint64_t modifier)
{
    const struct tg_modifier_info *info = tg_modifier_info(modifier);
    const char *name = info ? info->name : modifier == TG_MODIFIER_INVALID ? invalid_name : nullptr;
    const char *vendor = modifier >> 56 < TG_COUNT(vendors) ? vendors[modifier >> 56] : nullptr;
    struct tg_label label;
    if (name)
        snprintf(label.text, sizeof label.text, "%s (0x%016" PRIx64 ")", name, modifier);
    else
        snprintf(label.text, sizeof label.text, "0x%016" PRIx64 " (%s)", modifier,
                 vendor ? vendor : "no known vendor");
    return label;
}

/* The number fills the text up to the closing character. */
static bool scan_number(const char *text, char closing, uint64_t *modifier)
{
    /* A vendor's modifier has 17 digits or more in decimal, and 15 or 16 in hexadecimal. */
    size_t digits = strspn(text, "0123456789");
    bool is_decimal = text[digits] == closing && digits != 15 && digits != 16;
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, is_decimal ? 10 : 16);
    if (!strspn(text, "0123456789abcdefABCDEF") || errno || *end != closing || (closing && end[1]))
        return false;
    *modifier = number;
    return true;
}

static const char *without_prefix(const char *name)
{
    static const char *const prefixes[] = { "DRM_FORMAT_", "I915_FORMAT_", "MOD_", "INTEL_" };
    for (size_t i = 0; i < TG_COUNT(prefixes); i++)
        if (strncasecmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            name += strlen(prefixes[i]);
    return name;
}

/* Whether the text, up to any bracket, is the name. */
static bool spells(const char *text, const char *name)
{
    text = without_prefix(text);
    name = without_prefix(name);
    return strcspn(text, " (") == strlen(name) && strncasecmp(text, name, strlen(name)) == 0;
}

static bool scan_name(const char *text, uint64_t *modifier)
{
    *modifier = TG_MODIFIER_INVALID;
    for (size_t i = 0; i < TG_COUNT(modifiers); i++)
        if (spells(text, modifiers[i].name))
            *modifier = modifiers[i].modifier;
    return *modifier != TG_MODIFIER_INVALID || spells(text, invalid_name);
}

enum tg_status tg_modifier_from_name(const char *name, uint64_t *modifier)
{
    if (!name || !modifier)
        return TG_ERROR_NULL;
    uint64_t named, number;
    bool is_named = scan_name(name, &named);
    const char *rest = name + strcspn(name, " (");
    rest += strspn(rest, " ");
    if (is_named && !*rest)
        number = named;
    else if (!(*rest == '(' ? scan_number(rest + 1, ')', &number) : scan_number(name, 0, &number)))
        return TG_ERROR_MODIFIER_UNKNOWN;
    if (is_named && named != number)
        return TG_ERROR_MODIFIER_UNKNOWN;
    *modifier = number;
    return TG_OK;
}

struct tg_modifier_list tg_readable_modifiers(uint32_t fourcc)
{
    static const enum tg_tiling best_first[] = { TG_TILING_4, TG_TILING_Y, TG_TILING_YF,
                                                 TG_TILING_X, TG_TILING_LINEAR };
    static_assert(TG_COUNT(best_first) <= TG_MAX_READABLE_MODIFIERS, "the list is too short");
    struct tg_modifier_list list = {};
    for (size_t i = 0; i < TG_COUNT(best_first); i++) {
        struct tg_frame frame;
        struct tg_frame_desc desc = {
            .fourcc = fourcc, .tiling = best_first[i], .width_px = 1, .height_px = 1
        };
        if (tg_frame_init(&frame, &desc) == TG_OK)
            list.modifiers[list.count++] = frame.modifier;
    }
    return list;
}
