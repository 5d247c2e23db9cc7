#include "blit/host/cpus.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

/* The tightest cpu.max ("QUOTA PERIOD" or "max PERIOD") from our cgroup v2 up to the root. */
static uint64_t quota_cpus(void)
{
    char group[PATH_MAX], limit[PATH_MAX], path[PATH_MAX + 32];
    uint64_t cpus = UINT64_MAX;
    if (!read_line("/proc/self/cgroup", "0::", group))
        return cpus;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        snprintf(path, sizeof path, "/sys/fs/cgroup%s/cpu.max", group);
        if (!read_line(path, "", limit))
            continue;
        char *rest;
        uint64_t quota = strtoull(limit, &rest, 10), period = strtoull(rest, NULL, 10);
        if (quota && period)
            cpus = tg_min(cpus, tg_div_up(quota, period));
    }
    return cpus;
}

uint32_t tg_cpu_count(void)
{
    cpu_set_t allowed;
    /* The call fails only where there are more CPUs than the set has bits. */
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return (uint32_t)tg_min(known ? CPU_COUNT(&allowed) : CPU_SETSIZE, quota_cpus());
}

uint64_t tg_last_cache_B(void)
{
    long size_B = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
    size_B = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
    return size_B > 0 ? (uint64_t)size_B : 12 << 20;
}
