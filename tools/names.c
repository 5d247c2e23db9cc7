#include "names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <tegula/tegula.h>

#include "report.h"
#include "yuv.h"

enum {
    MOST_VALUES = 512, /* above every enum here */
    MOST_LISTED = 12,
    MOST_SUGGESTED = 3,
    LONGEST_NAME = 63,
    WRONG_COST = 4, /* of a wrong letter, where a missing one costs 1 */
};
static_assert(2 * TG_FORMAT_COUNT < MOST_VALUES, "some formats could not be named");

/* Intel's names, then DRM's. */
static const char *surface_format_name(int value, uint32_t least_channels)
{
    const struct tg_format_info *info = tg_format_info(value % TG_FORMAT_COUNT);
    if (!info || info->channel_count < least_channels || value >= 2 * TG_FORMAT_COUNT)
        return nullptr;
    return value < TG_FORMAT_COUNT ? info->name : info->drm_name;
}

const char *format_name(int value)
{
    if (value < 2 * TG_FORMAT_COUNT)
        return surface_format_name(value, 0);
    const struct tg_yuv_info *yuv = tg_yuv_info_at(value - 2 * TG_FORMAT_COUNT);
    return yuv ? yuv->name : nullptr;
}

const char *color_format_name(int value)
{
    return surface_format_name(value, 1);
}

/* Without the prefix, which would hide the difference between them. */
const char *modifier_name(int value)
{
    const struct tg_modifier_info *info = tg_modifier_info_at(value);
    return info ? strstr(info->name, "MOD_") + strlen("MOD_") : nullptr;
}

const char *matrix_name(int value)
{
    static const char *const names[] = { [MATRIX_BT601] = "bt601",
                                         [MATRIX_BT709] = "bt709",
                                         [MATRIX_BT2020] = "bt2020" };
    return (size_t)value < COUNT(names) ? names[value] : nullptr;
}

const char *range_name(int value)
{
    static const char *const names[] = { [RANGE_LIMITED] = "limited", [RANGE_FULL] = "full" };
    return (size_t)value < COUNT(names) ? names[value] : nullptr;
}

const char *tiling_name(int value)
{
    return value == TG_TILING_AUTO ? nullptr : tg_tiling_name(value);
}

const char *swizzle_name(int value)
{
    return value > TG_SWIZZLE_9_10_11 ? nullptr : tg_swizzle_name(value);
}

const char *dim_name(int value)
{
    return tg_dim_name(value);
}

const char *gen_name(int value)
{
    return value == TG_GEN_DEFAULT ? nullptr : tg_gen_name(value);
}

const char *usage_name(int value)
{
    return tg_usage_name(value);
}

int value_named(namer *name_of, const char *name)
{
    for (int value = 0; value < MOST_VALUES; value++)
        if (name_of(value) && strcasecmp(name, name_of(value)) == 0)
            return value;
    return -1;
}

/* Edits from the hint to the name. Leaving out the ending is free. */
static size_t distance(const char *hint, const char *name)
{
    size_t length = strnlen(name, LONGEST_NAME), row[LONGEST_NAME + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *hint; hint++) {
        size_t diagonal = row[0];
        row[0] += WRONG_COST;
        for (size_t i = 1; i <= length; i++) {
            bool same = toupper((unsigned char)*hint) == toupper((unsigned char)name[i - 1]);
            size_t kept = diagonal + (same ? 0 : WRONG_COST);
            diagonal = row[i];
            row[i] = MIN(kept, MIN(row[i] + WRONG_COST, row[i - 1] + (hint[1] ? 1 : 0)));
        }
    }
    return row[length];
}

/* Moves the best few to the front, and counts them. A name that is mostly wrong is no help. */
static size_t keep_nearest(const char **names, size_t count, const char *hint)
{
    size_t kept = 0;
    for (; kept < MOST_SUGGESTED; kept++) {
        size_t best = kept;
        for (size_t i = kept + 1; i < count; i++)
            if (distance(hint, names[i]) < distance(hint, names[best]))
                best = i;
        const char *nearest = names[best];
        if (distance(hint, nearest) >= strlen(hint) * WRONG_COST / 2)
            break;
        names[best] = names[kept];
        names[kept] = nearest;
    }
    return kept;
}

void suggest_names(namer *name_of, const char *hint, char *text, size_t size_B)
{
    const char *names[MOST_VALUES];
    size_t count = 0;
    for (int value = 0; value < MOST_VALUES; value++)
        if (name_of(value))
            names[count++] = name_of(value);

    if (count > MOST_LISTED)
        count = keep_nearest(names, count, hint);
    for (size_t i = 0; i < count; i++)
        append(text, size_B, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
}
