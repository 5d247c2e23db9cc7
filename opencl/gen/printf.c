#include "gen/printf.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/printf_format.h"

struct reader {
    const uint64_t *next, *end;
};

static bool take(struct reader *reader, uint64_t *words, uint64_t count)
{
    if (count > (uint64_t)(reader->end - reader->next))
        return false;
    memcpy(words, reader->next, count * sizeof *words);
    reader->next += count;
    return true;
}

static bool take_value(struct reader *reader, struct tg_printf_value *value)
{
    return take(reader, &value->kind, 1) && take(reader, &value->lanes, 1) &&
           value->lanes <= sizeof value->bits / sizeof *value->bits &&
           take(reader, value->bits, value->lanes);
}

/* False after the last call. */
static bool print_next(struct reader *reader, const struct tg_printf_strings *strings)
{
    uint64_t format, count;
    if (!take(reader, &format, 1) || !format || !take(reader, &count, 1) ||
        count > TG_GEN_PRINTF_WORDS)
        return false;
    struct tg_printf_value *values = calloc(count + 1, sizeof *values);
    bool is_whole = values;
    for (uint64_t i = 0; is_whole && i < count; i++)
        is_whole = take_value(reader, &values[i]);
    if (is_whole)
        tg_printf_from(strings, stdout, format, values, count);
    free(values);
    return is_whole;
}

void rt_gen_print(const struct rt_gen_kernel *kernel, const struct tg_gen_printf *calls)
{
    const struct tg_printf_strings strings = { kernel->constants.address,
                                               (const char *)kernel->constants.data,
                                               kernel->constants.memory.size_B };
    uint32_t used = calls->used < TG_GEN_PRINTF_WORDS ? calls->used : TG_GEN_PRINTF_WORDS;
    struct reader reader = { calls->words, calls->words + used };
    while (print_next(&reader, &strings)) {
    }
    fflush(stdout);
}
