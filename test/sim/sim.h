/* What every unit of the simulator shares. One lock, taken in i915/, guards all of it. */
#pragma once

#include "control.h"

#define EXPORT __attribute__((visibility("default")))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum {
    PAGE_B = 4096
};

extern struct sim_counters counters;
extern bool sampler_faults;

/* Every name that has been counted, up to the first NULL. */
extern struct sim_tally tallies[];
/* The count for a name, which must last. */
uint64_t *tally(const char *name, bool is_message);

/* Stops the process, naming the rule and what was being run. */
[[noreturn, gnu::format(printf, 2, 3)]] void violation(const char *rule, const char *format, ...);
#define REQUIRE(condition, rule, ...) ((condition) ? (void)0 : violation(rule, __VA_ARGS__))

/* What the GPU is running, for that message. A NULL name leaves the part out. */
struct whereabouts {
    const char *command, *instruction;
    uint64_t command_address, instruction_offset_B;
};
extern struct whereabouts whereabouts;

/* Zeroed memory. Running out of it is fatal. */
[[gnu::returns_nonnull]] void *allocate(size_t count, size_t size_B);
/* Frees an array, and returns a longer one that starts the same and ends in zeroes. */
void *enlarge(void *array, size_t count, size_t new_count, size_t size_B);

/* Bits high to low, both included, as the manuals write them. */
static inline uint32_t bits(uint32_t dword, unsigned high, unsigned low)
{
    return (dword >> low) & (UINT32_MAX >> (31 - high + low));
}

static inline bool bit(uint32_t dword, unsigned index)
{
    return (dword >> index) & 1;
}

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

static inline bool fits(uint64_t start, uint64_t length, uint64_t size)
{
    return start <= size && length <= size - start;
}

struct chip {
    const char *name;
    uint16_t first_id, last_id;
    unsigned gen; /* times ten */
    unsigned address_bits;
    bool llc, relocations, discrete;
};

/* An id that is not listed behaves like the newest chip. */
const struct chip *chip_find(uint16_t pci_id);
