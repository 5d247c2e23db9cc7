/* The front end: clang, in a process of its own. */
#pragma once

#include "backend.h"
#include "options.h"

/*
 * Gives CL_BUILD_PROGRAM_FAILURE with the reason in the log. The caller frees bitcode->data. With
 * will_link, LLVM is loaded while clang runs.
 */
cl_int tg_clang(const struct tg_language *language, const struct tg_source *source,
                const struct tg_build_options *options, bool will_link, char **log,
                struct tg_bytes *bitcode);
