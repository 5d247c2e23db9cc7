/* What the CPU's code generator and the loader agree on. */
#pragma once

#include <stdint.h>

/* An object file exports a function and a struct tg_cpu_needs, and imports printf. */
#define TG_CPU_RUN "__tg_cpu_run"
#define TG_CPU_NEEDS "__tg_cpu_needs"
#define TG_CPU_PRINT "__tg_cpu_print"

/* What the code asks of its launcher. */
struct tg_cpu_needs {
    uint64_t frame_B, frame_align_B; /* of private memory that is not on the stack */
    uint64_t frame_lanes;  /* with barriers, each bundle of so many items has a frame; else 0 */
    uint32_t crosses_rows; /* the lanes of a bundle may be in different rows of an image */
    uint32_t collects_sums;
};
