#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "commands.h"
#include "names.h"
#include "report.h"

enum {
    EXIT_USAGE = 2,
    SURFACE = OPTION(FORMAT) | OPTION(TILING),
    HARDWARE = OPTION(PITCH) | OPTION(SWIZZLE) | OPTION(GEN) | OPTION(USAGE),
    PLANES = OPTION(MODIFIER) | OPTION(OFFSET),
    PIXELS =
        OPTION(FRAME_SIZE) | OPTION(FLIP) | OPTION(RAW_FORMAT) | OPTION(MATRIX) | OPTION(RANGE),
};

static const char about_files[] =
    "A name that ends in .png is a picture, any other name is raw bytes, and - is standard\n"
    "input or output. A picture on the tiled side shows the scrambled memory.\n"
    "Raw bytes may hold many frames, and raw YUV is its packed planes in order.\n"
    "--gen defaults to none: any format and pitch, with no hardware limits.\n";

static const struct command {
    const char *name;
    bool (*run)(const struct request *request);
    const char *operands[MAX_WORDS - 2];
    unsigned required, optional;
    const char *summary, *details, *example;
} commands[] = {
    { .name = "layout",
      .run = run_layout,
      .required = SURFACE | OPTION(SIZE),
      .optional = HARDWARE | PLANES | OPTION(DIM) | OPTION(LAYERS) | OPTION(LEVELS) | OPTION(SVG) |
                  OPTION(JSON),
      .summary = "Print a surface's pitches and size, and where its levels and layers lie",
      .details = "With --tiling auto the library chooses. --gen defaults to 9, or to the first\n"
                 "generation that has the tiling; for YUV, --modifier and --offset, to none.\n",
      .example = "--format R8G8B8A8_UNORM --tiling y --size 256x256 --levels 9" },
    { .name = "tile",
      .run = run_tile,
      .operands = { "IN", "OUT" },
      .required = SURFACE,
      .optional = HARDWARE | PLANES | PIXELS | OPTION(SIZE) | OPTION(ENGINE),
      .summary = "Turn a picture, or packed rows of pixels, into tiled memory",
      .details = about_files,
      .example = "photo.png frame.bin --format B8G8R8X8_UNORM --tiling y" },
    { .name = "detile",
      .run = run_detile,
      .operands = { "IN", "OUT" },
      .required = SURFACE | OPTION(SIZE),
      .optional = HARDWARE | PLANES | PIXELS | OPTION(REGION) | OPTION(ENGINE),
      .summary = "Turn tiled memory into a picture, or packed rows of pixels",
      .details = about_files,
      .example = "frame.bin frame.png --format B8G8R8X8_UNORM --tiling y --size 1920x1080" },
    { .name = "guess",
      .run = run_guess,
      .operands = { "DUMP" },
      .required = OPTION(FORMAT),
      .optional = OPTION(JSON) | OPTION(PREVIEW),
      .summary = "Find the tiling, swizzle, pitch and size of a dump from its pixels",
      .details = "Ranks layouts by how continuous the picture becomes, and prints the detile\n"
                 "command for the best. DUMP is raw bytes, and - is standard input.\n",
      .example = "frame.bin --format XRGB8888 --preview frame.png" },
    { .name = "formats",
      .run = run_formats,
      .summary = "List the pixel formats",
      .details = "Channels are named from the lowest bit of the first byte upwards.\n",
      .example = "| grep -i srgb" },
    { .name = "devices",
      .run = run_devices,
      .summary = "List the engines that --engine can name",
      .details = "",
      .example = "" },
};

static void print_overview(FILE *to)
{
    fputs("usage: tegula COMMAND [ARGUMENT]...\n\n"
          "Lays out, tiles and detiles Intel GPU image surfaces.\n\n",
          to);
    for (size_t i = 0; i < COUNT(commands); i++)
        fprintf(to, "  %-9s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'tegula COMMAND --help' lists a command's options, and 'tegula --version' gives the "
          "version.\n",
          to);
}

static unsigned operand_count(const struct command *command)
{
    unsigned count = 0;
    while (count < COUNT(command->operands) && command->operands[count])
        count++;
    return count;
}

static void print_help(const struct command *command)
{
    printf("usage: tegula %s", command->name);
    for (unsigned i = 0; i < operand_count(command); i++)
        printf(" %s", command->operands[i]);
    options_print_synopsis(stdout, command->required);
    printf("%s\n\n%s.\n%s\n", command->optional ? " [OPTION]..." : "", command->summary,
           command->details);
    options_print_help(stdout, command->required | command->optional | OPTION(HELP));
    printf("\nexample: tegula %s %s\n", command->name, command->example);
}

static const char *command_name(int index)
{
    return (size_t)index < COUNT(commands) ? commands[index].name : nullptr;
}

static bool find_command(const char *name, const struct command **command)
{
    for (*command = commands; *command < commands + COUNT(commands); ++*command)
        if (strcasecmp(name, (*command)->name) == 0)
            return true;
    char names[256] = "";
    suggest_names(command_name, name, names, sizeof names);
    return fail("unknown command '%s': try %s", name, names);
}

static bool check_operands(const struct request *request, const struct command *command)
{
    unsigned given = request->word_count - 1, wanted = operand_count(command);
    if (given < wanted)
        return fail("%s needs %s: see 'tegula %s --help'", command->name, command->operands[given],
                    command->name);
    if (given > wanted)
        return fail("unexpected argument '%s': see 'tegula %s --help'", request->words[wanted + 1],
                    command->name);
    return true;
}

static int run(int argc, char **argv)
{
    struct request request = {};
    if (!request_split(&request, argc, argv))
        return EXIT_USAGE;
    if (request.given[OPTION_VERSION]) {
        puts("tegula " VERSION);
        return EXIT_SUCCESS;
    }

    const char *const *name = request.words;
    bool wants_help = request.given[OPTION_HELP];
    if (*name && strcasecmp(*name, "help") == 0) {
        wants_help = true;
        name++;
    }
    if (!*name) {
        print_overview(wants_help ? stdout : stderr);
        return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
    }

    const struct command *command;
    if (!find_command(*name, &command))
        return EXIT_USAGE;
    if (wants_help) {
        print_help(command);
        return EXIT_SUCCESS;
    }
    if (!check_operands(&request, command) ||
        !request_parse(&request, command->name, command->required, command->optional))
        return EXIT_USAGE;
    return command->run(&request) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    int status = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    report("cannot write standard output: %s", strerror(errno));
    return EXIT_FAILURE;
}
