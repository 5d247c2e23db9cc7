#include "blit/host/cpus.h"

#include <tegula/transfer.h>

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "util.h"

/* The rest of the first line that starts with prefix. */
static bool read_line(const char *path, const char *prefix, char line[PATH_MAX])
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, PATH_MAX, file))
        found = strncmp(line, prefix, strlen(prefix)) == 0;
    fclose(file);
    if (found) {
        line[strcspn(line, "\n")] = '\0';
        memmove(line, line + strlen(prefix), strlen(line) - strlen(prefix) + 1);
    }
    return found;
}

/*
 * The tightest of a setting from our cgroup v2 up to the root. It reads "max", "AMOUNT" or
 * "AMOUNT PERIOD".
 */
static uint64_t group_limit(const char *setting)
{
    char group[PATH_MAX], limit[PATH_MAX], path[PATH_MAX + 32];
    uint64_t tightest = UINT64_MAX;
    if (!read_line("/proc/self/cgroup", "0::", group))
        return tightest;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group, setting);
        if (!read_line(path, "", limit))
            continue;
        char *rest;
        uint64_t amount = strtoull(limit, &rest, 10), period = strtoull(rest, nullptr, 10);
        if (amount)
            tightest = tg_min(tightest, tg_div_up(amount, tg_max(period, 1)));
    }
    return tightest;
}

uint32_t tg_cpu_count(void)
{
    cpu_set_t allowed;
    /* The call fails only where there are more CPUs than the set has bits. */
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return (uint32_t)tg_min(known ? CPU_COUNT(&allowed) : CPU_SETSIZE, group_limit("cpu.max"));
}

uint64_t tg_host_capacity_B(void)
{
    static const int limits[] = { RLIMIT_AS, RLIMIT_DATA };
    uint64_t size_B = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < TG_COUNT(limits); i++) {
        struct rlimit limit;
        if (getrlimit(limits[i], &limit) == 0)
            size_B = tg_min(size_B, limit.rlim_cur);
    }
    return tg_min(size_B, group_limit("memory.max"));
}

uint64_t tg_last_cache_B(void)
{
    long size_B = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
    size_B = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
    return size_B > 0 ? (uint64_t)size_B : 12 << 20;
}
