/* The command line. Each option is one row in options.c, and each subcommand one in main.c. */
#pragma once

#include <stdio.h>
#include <tegula/tegula.h>

#include "yuv.h"

enum option_id {
    OPTION_FORMAT,
    OPTION_TILING,
    OPTION_MODIFIER,
    OPTION_DIM,
    OPTION_SIZE, /* read after --dim, on which it depends */
    OPTION_LAYERS,
    OPTION_LEVELS,
    OPTION_PITCH,
    OPTION_OFFSET,
    OPTION_FRAME_SIZE,
    OPTION_SWIZZLE,
    OPTION_REGION,
    OPTION_FLIP,
    OPTION_RAW_FORMAT,
    OPTION_MATRIX,
    OPTION_RANGE,
    OPTION_GEN,
    OPTION_USAGE,
    OPTION_ENGINE,
    OPTION_PREVIEW,
    OPTION_SVG,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
};

/* A member of a set of options. */
#define OPTION(name) (1U << OPTION_##name)

/* Those that can be why a layout is refused. */
#define LAYOUT_OPTIONS                                                                    \
    (OPTION(FORMAT) | OPTION(TILING) | OPTION(MODIFIER) | OPTION(DIM) | OPTION(SIZE) |    \
     OPTION(LAYERS) | OPTION(LEVELS) | OPTION(PITCH) | OPTION(OFFSET) | OPTION(SWIZZLE) | \
     OPTION(GEN) | OPTION(USAGE))

enum {
    MAX_WORDS = 4 /* a subcommand, IN, OUT, and one too many to complain about */
};

struct request {
    const char *words[MAX_WORDS]; /* the arguments that are not options */
    unsigned word_count;
    const char *given[OPTION_COUNT]; /* as typed; NULL if absent */
    struct tg_surface_desc desc;     /* of the first plane */
    const struct tg_yuv_info *yuv;   /* or NULL */
    uint64_t modifier;
    uint64_t row_pitch_B[TG_MAX_PLANES], offset_B[TG_MAX_PLANES];
    uint32_t offset_count;
    uint64_t frame_size_B;
    struct tg_box region;
    enum tg_format raw_format;
    struct yuv_encoding encoding;
    bool uses_opencl;
    int64_t device_number; /* negative for the default */
};

/* Sorts the arguments into words and options. Of a repeated option, the last counts. */
bool request_split(struct request *request, int argc, char **argv);

/* Checks the options against a subcommand's sets, and reads their values. */
bool request_parse(struct request *request, const char *command, unsigned required,
                   unsigned optional);

/* " --name VALUE" for each option of the set. */
void options_print_synopsis(FILE *to, unsigned set);
void options_print_help(FILE *to, unsigned set);

/* Adds " --name value" to a string, for each option of the set that was given. */
void request_quote(const struct request *request, unsigned set, char *text, size_t size_B);
