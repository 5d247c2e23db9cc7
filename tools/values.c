#include "values.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "names.h"
#include "report.h"

/* One decimal number, or hexadecimal after "0x" where that cannot be taken for a size. */
static bool scan_number(const char **text, bool allow_hex, uint64_t *number)
{
    const char *start = *text + strspn(*text, " ");
    if (!isdigit((unsigned char)start[0]))
        return false;
    bool is_hex = allow_hex && start[0] == '0' && tolower((unsigned char)start[1]) == 'x';
    char *end;
    errno = 0;
    *number = strtoull(start, &end, is_hex ? 16 : 10);
    *text = end + strspn(end, " ");
    return errno == 0;
}

/* Returns how many numbers the list has, or 0 if it is malformed or too long. */
static size_t scan_wide_list(const char *text, char separator, uint64_t *numbers, size_t most)
{
    for (size_t count = 0; count < most; text++) {
        if (!scan_number(&text, separator != 'x', &numbers[count++]))
            break;
        if (!*text)
            return count;
        if (tolower((unsigned char)*text) != separator)
            break;
    }
    return 0;
}

/* The same, for up to four numbers of 32 bits. */
static size_t scan_list(const char *text, char separator, uint32_t *numbers, size_t most)
{
    uint64_t wide[4];
    size_t count = scan_wide_list(text, separator, wide, most);
    for (size_t i = 0; i < count; i++) {
        if (wide[i] > UINT32_MAX)
            return 0;
        numbers[i] = (uint32_t)wide[i];
    }
    return count;
}

static bool scan_format(const char *text, enum tg_format *format)
{
    uint32_t fourcc;
    return tg_fourcc_from_name(text, &fourcc) == TG_OK
               ? tg_format_from_fourcc(fourcc, format) == TG_OK
               : tg_format_from_name(text, format) == TG_OK;
}

bool parse_format(struct request *request, const char *text)
{
    uint32_t fourcc;
    request->yuv = tg_fourcc_from_name(text, &fourcc) == TG_OK ? tg_yuv_info(fourcc) : nullptr;
    if (request->yuv)
        request->desc.format = request->yuv->planes[0];
    return request->yuv || scan_format(text, &request->desc.format);
}

bool parse_raw_format(struct request *request, const char *text)
{
    return scan_format(text, &request->raw_format) &&
           tg_format_info(request->raw_format)->channel_count;
}

/* One that is not known is refused later, with the library's reason. */
bool parse_modifier(struct request *request, const char *text)
{
    if (tg_modifier_from_name(text, &request->modifier) != TG_OK)
        return false;
    const struct tg_modifier_info *info = tg_modifier_info(request->modifier);
    if (info && !request->given[OPTION_TILING])
        request->desc.tiling = info->tiling;
    return true;
}

bool parse_matrix(struct request *request, const char *text)
{
    int value = value_named(matrix_name, text);
    request->encoding.matrix = value;
    return value >= 0;
}

bool parse_range(struct request *request, const char *text)
{
    int value = value_named(range_name, text);
    request->encoding.range = value;
    return value >= 0;
}

bool parse_tiling(struct request *request, const char *text)
{
    return tg_tiling_from_name(text, &request->desc.tiling) == TG_OK;
}

bool parse_swizzle(struct request *request, const char *text)
{
    return tg_swizzle_from_name(text, &request->desc.swizzle) == TG_OK;
}

bool parse_dim(struct request *request, const char *text)
{
    return tg_dim_from_name(text, &request->desc.dim) == TG_OK;
}

bool parse_gen(struct request *request, const char *text)
{
    return tg_gen_from_name(text, &request->desc.gen) == TG_OK;
}

bool parse_usage(struct request *request, const char *text)
{
    return tg_usage_from_name(text, &request->desc.usage) == TG_OK;
}

/* Zero is refused throughout: the library would take it for "the default". */
bool parse_size(struct request *request, const char *text)
{
    uint32_t size_px[3] = { 1, 1, 1 };
    size_t count = scan_list(text, 'x', size_px, COUNT(size_px));
    struct tg_surface_desc *desc = &request->desc;
    desc->width_px = size_px[0];
    desc->height_px = size_px[1];
    desc->depth_px = size_px[2];
    if (desc->depth_px > 1 && !request->given[OPTION_DIM])
        desc->dim = TG_DIM_3D;
    return count >= (desc->dim == TG_DIM_1D ? 1U : 2U) && size_px[0] && size_px[1] && size_px[2];
}

bool parse_layers(struct request *request, const char *text)
{
    return scan_list(text, ',', &request->desc.layers, 1) && request->desc.layers;
}

bool parse_levels(struct request *request, const char *text)
{
    return scan_list(text, ',', &request->desc.levels, 1) && request->desc.levels;
}

bool parse_pitch(struct request *request, const char *text)
{
    size_t count = scan_wide_list(text, ',', request->row_pitch_B, TG_MAX_PLANES);
    request->desc.row_pitch_B = request->row_pitch_B[0];
    for (size_t i = 0; i < count; i++)
        if (!request->row_pitch_B[i])
            return false;
    return count;
}

bool parse_offset(struct request *request, const char *text)
{
    request->offset_count = scan_wide_list(text, ',', request->offset_B, TG_MAX_PLANES);
    return request->offset_count;
}

bool parse_frame_size(struct request *request, const char *text)
{
    return scan_wide_list(text, ',', &request->frame_size_B, 1) && request->frame_size_B;
}

bool parse_region(struct request *request, const char *text)
{
    uint32_t px[4] = {};
    size_t count = scan_list(text, ',', px, COUNT(px));
    request->region =
        (struct tg_box){ .x_px = px[0], .y_px = px[1], .width_px = px[2], .height_px = px[3] };
    return count == COUNT(px) && px[2] && px[3];
}

bool parse_engine(struct request *request, const char *text)
{
    static const char opencl[] = "opencl";
    request->uses_opencl = strncasecmp(text, opencl, strlen(opencl)) == 0;
    if (!request->uses_opencl)
        return strcasecmp(text, "host") == 0;
    const char *rest = text + strlen(opencl);
    uint32_t number = 0;
    bool is_numbered = *rest == ':' && scan_list(rest + 1, ',', &number, 1);
    request->device_number = is_numbered ? (int64_t)number : -1;
    return is_numbered || !*rest;
}
