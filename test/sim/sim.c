#include "sim.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sim_counters counters;
struct whereabouts whereabouts;
bool sampler_faults;
struct sim_tally tallies[256]; /* more than the tables of opcodes and messages hold */

uint64_t *tally(const char *name, bool is_message)
{
    struct sim_tally *entry = tallies;
    while (entry->name && entry->name != name)
        entry++;
    entry->name = name;
    entry->is_message = is_message;
    return &entry->count;
}

void violation(const char *rule, const char *format, ...)
{
    fprintf(stderr, "tegula-sim: violation [%s]: ", rule);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    if (whereabouts.instruction)
        fprintf(stderr, "\n  in %s at byte %" PRIu64 " of the kernel", whereabouts.instruction,
                whereabouts.instruction_offset_B);
    if (whereabouts.command)
        fprintf(stderr, "\n  in %s at 0x%" PRIx64, whereabouts.command,
                whereabouts.command_address);
    fputc('\n', stderr);
    abort();
}

void *allocate(size_t count, size_t size_B)
{
    void *memory = calloc(MAX(count, 1), size_B);
    if (!memory) {
        perror("tegula-sim");
        abort();
    }
    return memory;
}

void *enlarge(void *array, size_t count, size_t new_count, size_t size_B)
{
    void *longer = allocate(new_count, size_B);
    if (count)
        memcpy(longer, array, count * size_B);
    free(array);
    return longer;
}

/* After the kernel's i915_pci.c. The first match wins. */
static const struct chip chips[] = {
    /* name, ids, gen, address bits, LLC, relocations, discrete */
    { "Sandy Bridge", 0x0100, 0x012f, 60, 31, true, true },
    { "Ivy Bridge", 0x0150, 0x016f, 70, 31, true, true },
    { "Bay Trail", 0x0f30, 0x0f33, 70, 31, false, true },
    { "Haswell", 0x0400, 0x042f, 75, 31, true, true },
    { "Apollo Lake", 0x0a84, 0x0a84, 90, 48, false, true },
    { "Haswell", 0x0a00, 0x0d2f, 75, 31, true, true },
    { "Broadwell", 0x1600, 0x163f, 80, 48, true, true },
    { "Cherry Trail", 0x22b0, 0x22b3, 80, 32, false, true },
    { "Skylake", 0x1900, 0x193f, 90, 48, true, true },
    { "Apollo Lake", 0x5a84, 0x5a85, 90, 48, false, true },
    { "Gemini Lake", 0x3184, 0x3185, 90, 48, false, true },
    { "Kaby Lake", 0x5900, 0x593f, 90, 48, true, true },
    { "Coffee Lake", 0x3e90, 0x3eaf, 90, 48, true, true },
    { "Comet Lake", 0x9b00, 0x9bff, 90, 48, true, true },
    { "Ice Lake", 0x8a50, 0x8a7f, 110, 48, true, true },
    { "Elkhart Lake", 0x4540, 0x457f, 110, 36, true, true },
    { "Jasper Lake", 0x4e50, 0x4e7f, 110, 36, true, true },
    { "Tiger Lake", 0x9a40, 0x9aff, 120, 48, true, true },
    { "Rocket Lake", 0x4c80, 0x4c9f, 120, 48, true, false },
    { "Alder Lake", 0x4620, 0x46df, 120, 48, true, false },
    { "Raptor Lake", 0xa720, 0xa7af, 120, 48, true, false },
    { "DG1", 0x4905, 0x4909, 121, 47, false, false, true },
    { "DG2", 0x5690, 0x56cf, 125, 48, false, false, true },
    { "Meteor Lake", 0x7d40, 0x7ddf, 127, 48, false, false },
};

const struct chip *chip_find(uint16_t pci_id)
{
    const struct chip *chip = chips;
    while (chip < &chips[LENGTH(chips) - 1] && (pci_id < chip->first_id || pci_id > chip->last_id))
        chip++;
    return chip;
}
