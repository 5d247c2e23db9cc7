#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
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

static bool parse_format(struct request *request, const char *text)
{
    uint32_t fourcc;
    request->yuv = tg_fourcc_from_name(text, &fourcc) == TG_OK ? tg_yuv_info(fourcc) : NULL;
    if (request->yuv)
        request->desc.format = request->yuv->planes[0];
    return request->yuv || scan_format(text, &request->desc.format);
}

static bool parse_raw_format(struct request *request, const char *text)
{
    return scan_format(text, &request->raw_format) &&
           tg_format_info(request->raw_format)->channel_count;
}

/* One that is not known is refused later, with the library's reason. */
static bool parse_modifier(struct request *request, const char *text)
{
    if (tg_modifier_from_name(text, &request->modifier) != TG_OK)
        return false;
    const struct tg_modifier_info *info = tg_modifier_info(request->modifier);
    if (info && !request->given[OPTION_TILING])
        request->desc.tiling = info->tiling;
    return true;
}

static bool parse_matrix(struct request *request, const char *text)
{
    int value = value_named(matrix_name, text);
    request->encoding.matrix = value;
    return value >= 0;
}

static bool parse_range(struct request *request, const char *text)
{
    int value = value_named(range_name, text);
    request->encoding.range = value;
    return value >= 0;
}

static bool parse_tiling(struct request *request, const char *text)
{
    return tg_tiling_from_name(text, &request->desc.tiling) == TG_OK;
}

static bool parse_swizzle(struct request *request, const char *text)
{
    return tg_swizzle_from_name(text, &request->desc.swizzle) == TG_OK;
}

static bool parse_dim(struct request *request, const char *text)
{
    return tg_dim_from_name(text, &request->desc.dim) == TG_OK;
}

static bool parse_gen(struct request *request, const char *text)
{
    return tg_gen_from_name(text, &request->desc.gen) == TG_OK;
}

static bool parse_usage(struct request *request, const char *text)
{
    return tg_usage_from_name(text, &request->desc.usage) == TG_OK;
}

/* Zero is refused throughout: the library would take it for "the default". */
static bool parse_size(struct request *request, const char *text)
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

static bool parse_layers(struct request *request, const char *text)
{
    return scan_list(text, ',', &request->desc.layers, 1) && request->desc.layers;
}

static bool parse_levels(struct request *request, const char *text)
{
    return scan_list(text, ',', &request->desc.levels, 1) && request->desc.levels;
}

static bool parse_pitch(struct request *request, const char *text)
{
    size_t count = scan_wide_list(text, ',', request->row_pitch_B, TG_MAX_PLANES);
    request->desc.row_pitch_B = request->row_pitch_B[0];
    for (size_t i = 0; i < count; i++)
        if (!request->row_pitch_B[i])
            return false;
    return count;
}

static bool parse_offset(struct request *request, const char *text)
{
    request->offset_count = scan_wide_list(text, ',', request->offset_B, TG_MAX_PLANES);
    return request->offset_count;
}

static bool parse_frame_size(struct request *request, const char *text)
{
    return scan_wide_list(text, ',', &request->frame_size_B, 1) && request->frame_size_B;
}

static bool parse_region(struct request *request, const char *text)
{
    uint32_t px[4] = { 0 };
    size_t count = scan_list(text, ',', px, COUNT(px));
    request->region =
        (struct tg_box){ .x_px = px[0], .y_px = px[1], .width_px = px[2], .height_px = px[3] };
    return count == COUNT(px) && px[2] && px[3];
}

static bool parse_engine(struct request *request, const char *text)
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

/* A flag has no placeholder. The names, or else what is expected, go into help and refusals. */
static const struct option_row {
    const char *name, *placeholder, *help;
    namer *names;
    bool (*parse)(struct request *request, const char *text);
    const char *expected;
} options[OPTION_COUNT] = {
    [OPTION_FORMAT] = { "format", "F", "pixel format", format_name, parse_format,
                        "a name that 'tegula formats' lists" },
    [OPTION_TILING] = { "tiling", "T", "tiling", tiling_name, parse_tiling },
    [OPTION_MODIFIER] = { "modifier", "M", "DRM modifier, in place of --tiling", modifier_name,
                          parse_modifier,
                          "a name or number, such as Y_TILED or 0x100000000000002" },
    [OPTION_SIZE] = { "size", "WxH", "size in pixels; WxHxD lays out a 3D surface",
                      .parse = parse_size,
                      .expected = "WxH such as 1920x1080, each from 1 to 4294967295" },
    [OPTION_DIM] = { "dim", "D", "shape (default 2d)", dim_name, parse_dim },
    [OPTION_LAYERS] = { "layers", "N", "array layers; a cube counts faces (default 1, or 6)",
                        .parse = parse_layers, .expected = "a number from 1 to 4294967295" },
    [OPTION_LEVELS] = { "levels", "N", "mip levels (default 1)", .parse = parse_levels,
                        .expected = "a number from 1 to 16" },
    [OPTION_PITCH] = { "pitch", "B,...", "row pitch of each plane in bytes (default: the smallest)",
                       .parse = parse_pitch,
                       .expected = "bytes above 0 for each plane, such as 0x1e00 or 2048,2048" },
    [OPTION_OFFSET] = { "offset", "B,...",
                        "start of each plane in bytes (default: one after another)",
                        .parse = parse_offset,
                        .expected = "bytes for each plane, such as 4096 or 0,2088960" },
    [OPTION_FRAME_SIZE] = { "frame-size", "B",
                            "bytes from one tiled frame to the next (default: its size)",
                            .parse = parse_frame_size, .expected = "a number of bytes above 0" },
    [OPTION_SWIZZLE] = { "swizzle", "S", "bit-6 swizzle", swizzle_name, parse_swizzle },
    [OPTION_REGION] = { "region", "X,Y,W,H", "the part to write, in pixels (default: all)",
                        .parse = parse_region,
                        .expected = "X,Y,W,H such as 0,0,640,480, with W and H above 0" },
    [OPTION_FLIP] = { "flip", .help = "turn the picture upside down" },
    [OPTION_RAW_FORMAT] = { "raw-format", "F", "convert raw pixels to or from", color_format_name,
                            parse_raw_format, "an uncompressed format that is not YUV" },
    [OPTION_MATRIX] = { "matrix", "M", "YUV's colour matrix (default bt601)", matrix_name,
                        parse_matrix },
    [OPTION_RANGE] = { "range", "R", "YUV's range (default limited)", range_name, parse_range },
    [OPTION_GEN] = { "gen", "G", "hardware rules", gen_name, parse_gen },
    [OPTION_USAGE] = { "usage", "U", "use (default texture)", usage_name, parse_usage },
    [OPTION_ENGINE] = { "engine", "E", "what does the tiling (default host)", .parse = parse_engine,
                        .expected = "host, opencl, or opencl:N from 'tegula devices'" },
    [OPTION_PREVIEW] = { "preview", "OUT", "also detile the best guess, to a name ending in .png" },
    [OPTION_SVG] = { "svg", "OUT", "also draw the tiles, levels, layers and padding" },
    [OPTION_JSON] = { "json", .help = "print JSON" },
    [OPTION_HELP] = { "help", .help = "print this help" },
    [OPTION_VERSION] = { "version", .help = "print the version" },
};

static bool in_set(unsigned set, int id)
{
    return set >> id & 1;
}

static void append_spelling(char *text, size_t size_B, const struct option_row *option)
{
    append(text, size_B, " --%s", option->name);
    if (option->placeholder)
        append(text, size_B, " %s", option->placeholder);
}

/* Above every letter, so that getopt's answers do not collide. */
enum {
    FIRST_CODE = 256
};

static void add_word(struct request *request, const char *word)
{
    if (request->word_count < MAX_WORDS)
        request->words[request->word_count++] = word;
}

static bool refuse_option(int answer, const char *argument)
{
    if (optopt < FIRST_CODE)
        return fail("unknown or ambiguous option '%s': see 'tegula COMMAND --help'", argument);
    return fail("--%s %s", options[optopt - FIRST_CODE].name,
                answer == ':' ? "needs a value" : "takes no value");
}

bool request_split(struct request *request, int argc, char **argv)
{
    struct option table[OPTION_COUNT + 1] = { 0 };
    for (int id = 0; id < OPTION_COUNT; id++)
        table[id] = (struct option){ .name = options[id].name,
                                     .has_arg = options[id].placeholder != NULL,
                                     .val = FIRST_CODE + id };

    /* The '-' hands over words as code 1, in place, even under POSIXLY_CORRECT. */
    for (int code, at = optind; (code = getopt_long(argc, argv, "-:h", table, NULL)) != -1;
         at = optind) {
        if (code == 1)
            add_word(request, optarg);
        else if (code == 'h')
            request->given[OPTION_HELP] = "";
        else if (code >= FIRST_CODE)
            request->given[code - FIRST_CODE] = optarg ? optarg : "";
        else
            return refuse_option(code, argv[at]);
    }
    while (optind < argc)
        add_word(request, argv[optind++]);
    return true;
}

static bool refuse_value(const struct option_row *option, const char *text)
{
    char names[512] = "";
    if (option->names)
        suggest_names(option->names, text, names, sizeof names);
    if (option->expected && names[0])
        return fail("--%s '%s': expected %s; did you mean %s?", option->name, text,
                    option->expected, names);
    return fail("--%s '%s': expected %s", option->name, text,
                option->expected ? option->expected : names);
}

bool request_parse(struct request *request, const char *command, unsigned required,
                   unsigned optional)
{
    char missing[128] = "";
    const char *tiling = request->given[OPTION_TILING];
    if (!request->given[OPTION_FORMAT] && in_set(required, OPTION_FORMAT) && tiling &&
        strcasecmp(tiling, "w") == 0)
        request->given[OPTION_FORMAT] = "R8_UINT"; /* W implies 8-bit stencil */
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_row *option = &options[id];
        if (request->given[id] && !in_set(required | optional, id))
            return fail("%s does not take --%s: see 'tegula %s --help'", command, option->name,
                        command);
        bool is_replaced = id == OPTION_TILING && request->given[OPTION_MODIFIER];
        if (!request->given[id] && !is_replaced && in_set(required, id))
            append_spelling(missing, sizeof missing, option);
    }
    for (int id = 0; id < OPTION_COUNT; id++) {
        const char *text = request->given[id];
        if (text && options[id].parse && !options[id].parse(request, text))
            return refuse_value(&options[id], text);
    }
    const struct tg_modifier_info *modifier = tg_modifier_info(request->modifier);
    if (request->given[OPTION_MODIFIER] && modifier && modifier->tiling != request->desc.tiling)
        return fail("--tiling '%s' disagrees with --modifier '%s', which is %s: give one of them",
                    request->given[OPTION_TILING], request->given[OPTION_MODIFIER],
                    tg_tiling_name(modifier->tiling));
    return !missing[0] || fail("%s needs%s: see 'tegula %s --help'", command, missing, command);
}

void request_quote(const struct request *request, unsigned set, char *text, size_t size_B)
{
    for (int id = 0; id < OPTION_COUNT; id++)
        if (in_set(set, id) && request->given[id])
            append(text, size_B, " --%s %s", options[id].name, request->given[id]);
}

void options_print_synopsis(FILE *to, unsigned set)
{
    char synopsis[256] = "";
    for (int id = 0; id < OPTION_COUNT; id++)
        if (in_set(set, id))
            append_spelling(synopsis, sizeof synopsis, &options[id]);
    fputs(synopsis, to);
}

void options_print_help(FILE *to, unsigned set)
{
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_row *option = &options[id];
        if (!in_set(set, id))
            continue;
        char spelling[32] = "", names[256] = "";
        append_spelling(spelling, sizeof spelling, option);
        if (option->names)
            append(names, sizeof names, ": %s", option->expected ? option->expected : "");
        if (option->names && !option->expected)
            suggest_names(option->names, "", names, sizeof names);
        fprintf(to, " %-19s%s%s\n", spelling, option->help, names);
    }
}
