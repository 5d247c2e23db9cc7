/* What the machine offers this process. */
#pragma once

#include <stdint.h>

/* The CPUs that it may use, by its affinity and by its control group's quota. */
uint32_t tg_cpu_count(void);

/* The size of the last-level cache, or a typical one if the C library cannot tell. */
uint64_t tg_last_cache_B(void);
