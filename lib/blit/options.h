#pragma once

#include <tegula/transfer.h>

#include <stdlib.h>

/* The same options with one more dependency. The caller frees more->after, even on failure. */
static inline enum tg_status tg_options_also_after(const struct tg_options *options,
                                                   struct tg_fence *fence, struct tg_options *more)
{
    struct tg_fence **after = calloc(options->after_count + (size_t)1, sizeof(struct tg_fence *));
    *more = *options;
    more->after = after;
    if (!after)
        return TG_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; options->after && i < options->after_count; i++)
        after[i] = options->after[i];
    after[more->after_count++] = fence;
    return TG_OK;
}
