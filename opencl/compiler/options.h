/* Build options: those of section 5.8.6 and 5.8.7 of the OpenCL 3.0 specification, and no others.
 */
#pragma once

#include "compiler.h"
#include "words.h"

enum tg_step {
    TG_STEP_COMPILE = 1,
    TG_STEP_LINK = 2,
};

struct tg_build_options {
    struct tg_words clang; /* what clang is told */
    cl_version version;    /* of OpenCL C */
    bool create_library;
};

/* Gives CL_INVALID_BUILD_OPTIONS with a reason in the log. Finish options->clang in any case. */
cl_int tg_options_parse(const char *text, enum tg_step step, char **log,
                        struct tg_build_options *options);
