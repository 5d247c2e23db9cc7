/* A growing argument list. Running out of memory is remembered, and checked once at the end. */
#pragma once

#include <stddef.h>

struct tg_words {
    char **items; /* NULL follows the last */
    size_t count, capacity;
    bool out_of_memory;
};

[[gnu::format(printf, 2, 3)]] void tg_words_add(struct tg_words *words, const char *format, ...);
void tg_words_finish(struct tg_words *words);
