/*
 * The command's option values. The names of files are fixed, and lie in the current directory.
 * A run that fails says why, and leaves no output.
 */
#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fuzz.h"

int command_main(int argc, char **argv);
#define main command_main
#include "../../tools/main.c" // NOLINT(bugprone-suspicious-include): libFuzzer has its own main

static const char *const starts[][3] = {
    { "layout" },
    { "layout", "--json" },
    { "layout", "--svg", "out.raw" },
    { "tile", "in.raw", "out.raw" },
    { "tile", "in.raw", "out.png" },
    { "tile", "in.png", "out.raw" },
    { "detile", "in.raw", "out.raw" },
    { "detile", "in.raw", "out.png" },
    { "detile", "in.png", "out.raw" },
    { "guess", "in.raw", "--preview=out.png" },
};

/* A value is one of the names, or numbers between separators, or any text. */
static const struct {
    const char *name;
    namer *names;
    const char *separator;
} valued[] = {
    { "format", format_name },   { "tiling", tiling_name },
    { "size", nullptr, "x" },    { "modifier", modifier_name },
    { "dim", dim_name },         { "layers", nullptr, "," },
    { "levels", nullptr, "," },  { "pitch", nullptr, "," },
    { "offset", nullptr, "," },  { "frame-size", nullptr, "," },
    { "swizzle", swizzle_name }, { "region", nullptr, "," },
    { "matrix", matrix_name },   { "raw-format", color_format_name },
    { "range", range_name },     { "gen", gen_name },
    { "usage", usage_name },     { "engine", nullptr, ":" },
};

enum {
    MOST_OPTIONS = 8,
    WORD_B = 2048, /* more than the command's messages hold */
    DISK_B = 1 << 20,
};

static void take_option(struct fuzz *in, size_t option, char word[WORD_B])
{
    uint8_t choice = fuzz_byte(in);
    snprintf(word, WORD_B, "--%s=", valued[option].name);
    if (choice == UINT8_MAX) {
        char *text = fuzz_text(in);
        append(word, WORD_B, "%s", text);
        free(text);
    } else if (valued[option].names) {
        const char *name = valued[option].names(choice);
        append(word, WORD_B, "%s", name ? name : "");
    } else {
        for (int i = 0; i <= choice % 5; i++)
            append(word, WORD_B, "%s%" PRIu64, i ? valued[option].separator : "", fuzz_number(in));
    }
}

/* Returns the exit status. The command's output is caught, and libFuzzer's is not. */
static int run_quietly(int argc, const char **argv)
{
    static char printed[1 << 14], said[1 << 14];
    FILE *out = stdout, *err = stderr;
    stdout = fmemopen(printed, sizeof printed, "w");
    stderr = fmemopen(said, sizeof said, "w");
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){ DISK_B, limit.rlim_max });
    optind = 0;
    int status = command_main(argc, (char **)argv);
    setrlimit(RLIMIT_FSIZE, &limit);
    bool has_spoken = ftell(stderr) > 0;
    fclose(stdout);
    fclose(stderr);
    stdout = out;
    stderr = err;
    REQUIRE(status == EXIT_SUCCESS || has_spoken);
    return status;
}

static void make_inputs(void)
{
    FILE *file = fopen("in.raw", "we");
    REQUIRE(file);
    for (unsigned i = 0; i < 3 << 12; i++)
        fputc((int)(i * i >> 7), file);
    REQUIRE(fclose(file) == 0);
    const char *argv[] = { "tegula",     "detile",       "in.raw",       "in.png",
                           "--tiling=y", "--size=32x96", "--format=AR24" };
    REQUIRE(run_quietly(COUNT(argv), argv) == EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_B)
{
    static bool has_inputs;
    if (!has_inputs)
        make_inputs();
    has_inputs = true;

    struct fuzz in = { data, size_B };
    const char *argv[MOST_OPTIONS + 6] = { "tegula" };
    int argc = 1;
    uint8_t choice = fuzz_byte(&in);
    const char *const *start = starts[choice / 2 % COUNT(starts)];
    for (size_t i = 0; i < COUNT(starts[0]) && start[i]; i++)
        argv[argc++] = start[i];
    if (choice % 2)
        argv[argc++] = "--flip";
    /* The first three are those that most commands need. */
    char words[MOST_OPTIONS][WORD_B];
    for (size_t i = 0; i < MOST_OPTIONS && in.left_B; i++) {
        take_option(&in, (i + fuzz_byte(&in)) % COUNT(valued), words[i]);
        argv[argc++] = words[i];
    }
    bool has_failed = run_quietly(argc, argv) != EXIT_SUCCESS;
    bool has_output = unlink("out.raw") == 0 || unlink("out.png") == 0;
    /* A drawing is finished before the table, which may not fit. */
    REQUIRE(!has_failed || !has_output || strcmp(start[0], "layout") == 0);
    return 0;
}
