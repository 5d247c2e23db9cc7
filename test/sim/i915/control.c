/* The lock, and the settings that tests change through control.h or the environment. */
#include "i915.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct settings settings = { .pci_id = SIM_SKYLAKE, .memory_limit_B = UINT64_MAX };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void sim_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void sim_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

#define LOCKED(statement) (sim_lock(), (statement), sim_unlock())

static const char *const swizzle_names[] = {
    [I915_BIT_6_SWIZZLE_NONE] = "none",       [I915_BIT_6_SWIZZLE_9] = "9",
    [I915_BIT_6_SWIZZLE_9_10] = "9_10",       [I915_BIT_6_SWIZZLE_9_11] = "9_11",
    [I915_BIT_6_SWIZZLE_9_10_11] = "9_10_11", [I915_BIT_6_SWIZZLE_UNKNOWN] = "unknown",
    [I915_BIT_6_SWIZZLE_9_17] = "9_17",       [I915_BIT_6_SWIZZLE_9_10_17] = "9_10_17",
};

static void choose_chip(uint16_t pci_id)
{
    LOCKED(settings.pci_id = pci_id);
}

static void choose_swizzle(uint32_t mode)
{
    REQUIRE(mode < LENGTH(swizzle_names), "setting",
            "the swizzle is none, 9, 9_10, 9_11, 9_10_11, 9_17, 9_10_17 or unknown");
    LOCKED(settings.swizzle = mode);
}

static void fail_ioctl(struct sim_failure failure)
{
    LOCKED(settings.failure = failure);
}

static void refuse_userptr(bool refuse)
{
    LOCKED(settings.refuse_userptr = refuse);
}

static void limit_memory(uint64_t limit_B)
{
    LOCKED(settings.memory_limit_B = limit_B);
}

static void hang(enum sim_hang kind)
{
    LOCKED(queue_set_hang(kind));
}

static void fault_sampler(bool faulty)
{
    LOCKED(sampler_faults = faulty);
}

static size_t read_tallies(struct sim_tally *copies, size_t capacity)
{
    size_t count = 0;
    sim_lock();
    for (const struct sim_tally *entry = tallies; entry->name; entry++)
        if (entry->count && count++ < capacity)
            copies[count - 1] = *entry;
    sim_unlock();
    return count;
}

static struct sim_counters read_counters(void)
{
    sim_lock();
    node_collect();
    struct sim_counters now = counters;
    sim_unlock();
    return now;
}

static void clear_counters(void)
{
    sim_lock();
    node_collect();
    counters = (struct sim_counters){ .live_buffers = counters.live_buffers,
                                      .live_B = counters.live_B,
                                      .peak_B = counters.live_B,
                                      .live_userptr_B = counters.live_userptr_B,
                                      .pending_batches = counters.pending_batches };
    for (struct sim_tally *entry = tallies; entry->name; entry++)
        entry->count = 0;
    sim_unlock();
}

static size_t last_batch(uint32_t *dwords, size_t capacity)
{
    size_t length;
    LOCKED(length = execbuffer_last_batch(dwords, capacity));
    return length;
}

EXPORT const struct sim_control tegula_sim_control = {
    .choose_chip = choose_chip,
    .choose_swizzle = choose_swizzle,
    .fail_ioctl = fail_ioctl,
    .refuse_userptr = refuse_userptr,
    .limit_memory = limit_memory,
    .hang = hang,
    .fault_sampler = fault_sampler,
    .tallies = read_tallies,
    .counters = read_counters,
    .clear_counters = clear_counters,
    .last_batch = last_batch,
};

int injected_error(unsigned long request)
{
    struct sim_failure *failure = &settings.failure;
    counters.ioctls++;
    /* Variants of one ioctl differ only in direction and size. */
    bool matches = !failure->request || (_IOC_TYPE(request) == _IOC_TYPE(failure->request) &&
                                         _IOC_NR(request) == _IOC_NR(failure->request));
    if (!failure->error || !matches)
        return 0;
    if (failure->skip) {
        failure->skip--;
        return 0;
    }
    int error = failure->error;
    if (failure->count == 1)
        failure->error = 0;
    if (failure->count)
        failure->count--;
    counters.injected_failures++;
    return error;
}

[[gnu::constructor]] static void start(void)
{
    pthread_atfork(sim_lock, sim_unlock, sim_unlock);

    const char *chip = getenv("TEGULA_SIM_CHIP");
    if (chip && *chip) {
        char *end;
        unsigned long pci_id = strtoul(chip, &end, 16);
        REQUIRE(!*end && pci_id <= UINT16_MAX, "setting",
                "TEGULA_SIM_CHIP is '%s', not a PCI id such as 0x1912", chip);
        choose_chip((uint16_t)pci_id);
    }
    const char *swizzle = getenv("TEGULA_SIM_SWIZZLE");
    if (swizzle && *swizzle) {
        uint32_t mode = 0;
        while (mode < LENGTH(swizzle_names) && strcmp(swizzle, swizzle_names[mode]) != 0)
            mode++;
        choose_swizzle(mode);
    }
    const char *faults = getenv("TEGULA_SIM_SAMPLER_FAULTS");
    sampler_faults = faults && strcmp(faults, "1") == 0;
}

/* Appends, so that the processes of one run can share the file. */
[[gnu::destructor]] static void write_tallies(void)
{
    const char *path = getenv("TEGULA_SIM_TALLIES");
    struct sim_tally copies[256];
    size_t count = path && *path ? read_tallies(copies, LENGTH(copies)) : 0;
    if (!count)
        return;
    FILE *file = fopen(path, "a");
    for (size_t i = 0; file && i < count; i++)
        fprintf(file, "%s\t%s\t%" PRIu64 "\n", copies[i].is_message ? "message" : "opcode",
                copies[i].name, copies[i].count);
    if (!file || fclose(file))
        perror(path);
}
