#include <stdio.h>
#include <unistd.h>

#include "gen/call.h"
#include "gen/device.h"

enum {
    INTEL = 0x8086,
    UNIT_THREADS = 7,
};

void rt_gen_describe(const struct tg_i915_info *gpu, struct rt_device_info *info)
{
    /* The GPU's pages are pinned while it works, so the system must keep some. */
    cl_ulong memory_B = (cl_ulong)sysconf(_SC_PHYS_PAGES) * (cl_ulong)sysconf(_SC_PAGESIZE) / 4 * 3;
    *info = (struct rt_device_info){
        .platform_name = "Tegula Gen",
        .type = CL_DEVICE_TYPE_GPU,
        .vendor_id = INTEL,
        .compute_units = gpu->threads / UNIT_THREADS,
        .vector_B = sizeof(cl_long), /* work-items are the lanes, so vectors gain little */
        .cache_line_B = 64,
        .cache_B = 512 << 10, /* the share of one slice's L3 that holds data */
        .memory_B = memory_B,
        .max_alloc_B = memory_B / 2,
        .local_memory_B = TG_I915_MAX_LOCAL_B,
        .local_memory_type = CL_LOCAL,
        .constant_memory_B = 16 << 20,
        .max_group_size = RT_GEN_MAX_GROUP_SIZE,
        .group_multiple = 16,
        .max_parameter_B = 1024,
        .printf_B = TG_GEN_PRINTF_WORDS * sizeof(uint64_t),
        .language = &tg_gen_language,
        .images = { .side_px = 16384,
                    .side_3d_px = 2048,
                    .layers = 2048,
                    .buffer_px = 1 << 27,
                    .read_args = 128,
                    .write_args = 64,
                    .samplers = TG_GEN_MAX_SAMPLERS,
                    .pitch_align_px = 16,
                    .base_align_px = 1 },
        .gen = TG_GEN_9,
        .tiling = TG_TILING_Y,
    };
    snprintf(info->name, sizeof info->name, "Tegula Gen9 (%s)", gpu->chip.name);
}
