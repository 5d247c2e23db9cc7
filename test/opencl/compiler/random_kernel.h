/* Seeded kernels whose lanes diverge in every way, and whose results do not depend on timing. */
#pragma once

#include <stdint.h>

enum {
    RANDOM_INPUT_WORDS = 1024,
    RANDOM_ITEM_WORDS = 16,
    RANDOM_MAX_GROUP = 128,
};

/*
 * Returns, from malloc, the source of k(global const uint *in, global uint *out, uint u). `in` has
 * RANDOM_INPUT_WORDS, and `out` RANDOM_ITEM_WORDS for each work-item. The range has one or two
 * dimensions and no offset, and a group at most RANDOM_MAX_GROUP items.
 */
char *random_kernel(uint64_t seed);
