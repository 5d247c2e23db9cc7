#include "words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bool make_room(struct tg_words *words)
{
    if (words->count + 1 < words->capacity)
        return true;
    size_t capacity = 2 * words->capacity + 64;
    char **items = reallocarray(words->items, capacity, sizeof *items);
    if (!items)
        return false;
    words->items = items;
    words->capacity = capacity;
    return true;
}

void tg_words_add(struct tg_words *words, const char *format, ...)
{
    char *word;
    va_list values;
    va_start(values, format);
    if (make_room(words) && vasprintf(&word, format, values) >= 0) {
        words->items[words->count++] = word;
        words->items[words->count] = nullptr;
    } else {
        words->out_of_memory = true;
    }
    va_end(values);
}

void tg_words_finish(struct tg_words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
}
