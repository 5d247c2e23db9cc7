#include "options.h"

#include <ctype.h>
#include <string.h>

#include "log.h"
#include "util.h"

enum {
    BOTH_STEPS = TG_STEP_COMPILE | TG_STEP_LINK
};

/* Those without a word for clang only permit something, or ask for what is done anyway. */
static const struct flag {
    const char *name;
    unsigned steps;
    bool for_clang;
} flags[] = {
    { "-cl-single-precision-constant", TG_STEP_COMPILE, true },
    { "-cl-denorms-are-zero", BOTH_STEPS, false },
    { "-cl-fp32-correctly-rounded-divide-sqrt", TG_STEP_COMPILE, true },
    { "-cl-opt-disable", TG_STEP_COMPILE, false },
    { "-cl-strict-aliasing", TG_STEP_COMPILE, false },
    { "-cl-uniform-work-group-size", TG_STEP_COMPILE, false },
    { "-cl-no-subgroup-ifp", BOTH_STEPS, false },
    { "-cl-mad-enable", TG_STEP_COMPILE, true },
    { "-cl-no-signed-zeros", BOTH_STEPS, true },
    { "-cl-unsafe-math-optimizations", BOTH_STEPS, true },
    { "-cl-finite-math-only", BOTH_STEPS, true },
    { "-cl-fast-relaxed-math", BOTH_STEPS, true },
    { "-cl-kernel-arg-info", TG_STEP_COMPILE, false },
    { "-w", TG_STEP_COMPILE, true },
    { "-Werror", TG_STEP_COMPILE, true },
    { "-g", TG_STEP_COMPILE, false },
    { "-create-library", TG_STEP_LINK, false },
    { "-enable-link-options", TG_STEP_LINK, false },
    { "-cl-no-signed-zeroes", TG_STEP_LINK, false }, /* as OpenCL 1.2 spelt it */
};

static const struct {
    const char *name;
    cl_version version;
} standards[] = {
    { "-cl-std=CL1.0", CL_MAKE_VERSION(1, 0, 0) }, { "-cl-std=CL1.1", CL_MAKE_VERSION(1, 1, 0) },
    { "-cl-std=CL1.2", CL_MAKE_VERSION(1, 2, 0) }, { "-cl-std=CL2.0", CL_MAKE_VERSION(2, 0, 0) },
    { "-cl-std=CL3.0", CL_MAKE_VERSION(3, 0, 0) },
};

/* Copies the word that starts at text, and returns its end, or NULL if a quote is left open. */
static const char *read_word(const char *text, char *word)
{
    bool quoted = false;
    for (; *text && (quoted || !isspace((unsigned char)*text)); text++) {
        if (*text == '"')
            quoted = !quoted;
        else if (*text == '\\' && (text[1] == '"' || text[1] == ' '))
            *word++ = *++text;
        else
            *word++ = *text;
    }
    *word = '\0';
    return quoted ? nullptr : text;
}

static bool split(const char *text, char **log, struct tg_words *words)
{
    char *word = malloc(strlen(text) + 1);
    words->out_of_memory = !word;
    while (word && text && *text) {
        if (isspace((unsigned char)*text))
            text++;
        else if ((text = read_word(text, word)))
            tg_words_add(words, "%s", word);
    }
    free(word);
    if (!text)
        tg_log(log, "error: the options leave a quotation mark open\n");
    return text;
}

static bool take_flag(const char *word, enum tg_step step, struct tg_build_options *options)
{
    for (size_t i = 0; step == TG_STEP_COMPILE && i < TG_COUNT(standards); i++) {
        if (strcmp(word, standards[i].name) == 0) {
            options->version = standards[i].version;
            return true;
        }
    }
    for (const struct flag *flag = flags; flag < flags + TG_COUNT(flags); flag++) {
        if (strcmp(word, flag->name) == 0 && flag->steps & step) {
            if (flag->for_clang)
                tg_words_add(&options->clang, "%s", word);
            return true;
        }
    }
    return false;
}

static bool take_words(const struct tg_words *words, enum tg_step step, char **log,
                       struct tg_build_options *options)
{
    bool needs_library = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (step == TG_STEP_COMPILE && word[0] == '-' && (word[1] == 'D' || word[1] == 'I')) {
            const char *value = word[2] ? word + 2 : words->items[++i];
            if (!value || !*value) {
                tg_log(log, "error: the option %s needs a value\n", word);
                return false;
            }
            /* Joined, so that clang cannot take the value for an option or a response file. */
            bool relative = word[1] == 'I' && value[0] != '/';
            tg_words_add(&options->clang, "-%c%s%s", word[1], relative ? "./" : "", value);
        } else if (!take_flag(word, step, options)) {
            tg_log(log, "error: '%s' is not one of OpenCL's %s options\n", word,
                   step == TG_STEP_LINK ? "linker" : "compiler");
            return false;
        }
        options->create_library |= strcmp(word, "-create-library") == 0;
        needs_library |= strcmp(word, "-enable-link-options") == 0;
    }
    if (needs_library && !options->create_library) {
        tg_log(log, "error: -enable-link-options needs -create-library\n");
        return false;
    }
    return true;
}

cl_int tg_options_parse(const char *text, enum tg_step step, char **log,
                        struct tg_build_options *options)
{
    struct tg_words words = {};
    *options = (struct tg_build_options){ .version = CL_MAKE_VERSION(1, 2, 0) };
    bool valid = split(text ? text : "", log, &words) && take_words(&words, step, log, options);
    tg_words_finish(&words);
    if (words.out_of_memory || options->clang.out_of_memory)
        return CL_OUT_OF_HOST_MEMORY;
    return valid ? CL_SUCCESS : CL_INVALID_BUILD_OPTIONS;
}
