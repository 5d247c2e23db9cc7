/* What the CPU's code generator and the loader agree on. */
#pragma once

#include <stdint.h>

/* An object file exports a function and a struct tg_cpu_frame, and imports printf. */
#define TG_CPU_RUN "__tg_cpu_run"
#define TG_CPU_FRAME "__tg_cpu_frame_layout"
#define TG_CPU_PRINT "__tg_cpu_print"

struct tg_cpu_frame {
    uint64_t size_B, align_B;
    uint64_t lanes;        /* with barriers, each bundle of so many items has a frame; else 0 */
    uint64_t crosses_rows; /* the lanes of a bundle may be in different rows of an image */
};
