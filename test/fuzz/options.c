/* Build options. A refusal has a reason, and clang is given nothing but OpenCL's own options. */
#include "../../opencl/compiler/options.h"

#include "fuzz.h"

static bool is_for_clang(const char *word)
{
    static const char *const starts[] = { "-D", "-I/", "-I./", "-cl-" };
    for (size_t i = 0; i < TG_COUNT(starts); i++)
        if (strncmp(word, starts[i], strlen(starts[i])) == 0)
            return strcmp(word, "-D") != 0; /* alone, it would take the next word */
    return strcmp(word, "-w") == 0 || strcmp(word, "-Werror") == 0;
}

static bool parses(const char *text, enum tg_step step)
{
    char *log = nullptr;
    struct tg_build_options options;
    cl_int error = tg_options_parse(text, step, &log, &options);
    REQUIRE(error ? error == CL_INVALID_BUILD_OPTIONS && log : !log);
    for (size_t i = 0; i < options.clang.count; i++)
        REQUIRE(is_for_clang(options.clang.items[i]));
    tg_words_finish(&options.clang);
    free(log);
    return !error;
}

static void compile(const char *options)
{
    static const struct tg_source source = { "kernel void k(global int *x) { *x = 1; }" };
    char *log = nullptr;
    struct tg_module *object = nullptr;
    cl_int error = tg_compile(&tg_cpu_language, &source, options, &log, &object);
    REQUIRE(error ? error == CL_COMPILE_PROGRAM_FAILURE && log : object != nullptr);
    REQUIRE(!log || !strstr(log, "ended by signal"));
    tg_module_release(object);
    free(log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_B)
{
    char *text = fuzz_text(&(struct fuzz){ data, size_B });
    uint32_t hash = 1;
    for (const char *at = text; *at; at++)
        hash = hash * 31 + (uint8_t)*at;
    parses(text, TG_STEP_LINK);
    /* Running clang takes as long as some thousands of parses. */
    if (parses(text, TG_STEP_COMPILE) && hash % 1021 == 0)
        compile(text);
    free(text);
    return 0;
}
