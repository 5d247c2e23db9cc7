/* The files that a compilation could read, found without a preprocessor. */
#pragma once

#include "../compiler.h"
#include "../words.h"
#include "digest.h"

/*
 * Adds a source, clang's words, and what lies or does not lie at every path that an #include could
 * lead to, whether or not its condition holds. The digest is partial if a macro names a header, or
 * if the program asks for the time.
 */
void tg_digest_source(struct tg_digest *digest, const struct tg_source *source,
                      const struct tg_words *words);
