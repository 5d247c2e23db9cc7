#include "options.h"

#include <getopt.h>
#include <string.h>

#include "names.h"
#include "report.h"
#include "values.h"

/* A flag has no placeholder. The names, or else what is expected, go into help and refusals. */
static const struct option_row {
    const char *name, *placeholder, *help;
    namer *names;
    parser *parse;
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
    struct option table[OPTION_COUNT + 1] = {};
    for (int id = 0; id < OPTION_COUNT; id++)
        table[id] = (struct option){ .name = options[id].name,
                                     .has_arg = options[id].placeholder != nullptr,
                                     .val = FIRST_CODE + id };

    /* The '-' hands over words as code 1, in place, even under POSIXLY_CORRECT. */
    for (int code, at = optind; (code = getopt_long(argc, argv, "-:h", table, nullptr)) != -1;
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
