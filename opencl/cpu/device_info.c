#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cpu/device.h"
#include "cpu/launch.h"

/* Not every processor's kernel gives these lines. */
static void read_cpuinfo(struct rt_device_info *info)
{
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256], value[96];
    while (fgets(line, sizeof line, file) && line[0] != '\n') {
        if (sscanf(line, "model name : %95[^\n]", value) == 1)
            snprintf(info->name, sizeof info->name, "Tegula CPU (%s)", value);
        else if (sscanf(line, "cpu MHz : %95s", value) == 1)
            info->clock_MHz = (cl_uint)strtoul(value, nullptr, 10);
    }
    fclose(file);
}

static cl_ulong system_value(int name, cl_ulong typical)
{
    long value = sysconf(name);
    return value > 0 ? (cl_ulong)value : typical;
}

static cl_uint vector_B(void)
{
    const char *isa = tg_isa_name(TG_ISA_BEST);
    return strcmp(isa, "avx512") == 0 ? 64 : strcmp(isa, "avx2") == 0 ? 32 : 16;
}

void rt_cpu_describe(struct rt_device_info *info)
{
    cl_ulong memory_B = tg_host_capacity_B();
    /* A fill of the widest pattern counts its repeats in 32 bits. */
    const cl_ulong most_B = sizeof(size_t) < 8 ? 1 << 30 : UINT64_C(64) << 30;
    cl_ulong max_alloc_B = memory_B / 2 < most_B ? memory_B / 2 : most_B;
    *info = (struct rt_device_info){
        .platform_name = "Tegula",
        .name = "Tegula CPU",
        .type = CL_DEVICE_TYPE_CPU,
        .compute_units = tg_host_threads(),
        .vector_B = vector_B(),
        .cache_line_B = (cl_uint)system_value(_SC_LEVEL1_DCACHE_LINESIZE, 64),
        .cache_B = system_value(_SC_LEVEL3_CACHE_SIZE, 1 << 20),
        .memory_B = memory_B,
        .max_alloc_B = max_alloc_B,
        .local_memory_B = TG_CPU_LOCAL_MEMORY_B,
        .local_memory_type = CL_GLOBAL,
        .constant_memory_B = 16 << 20,
        .max_group_size = TG_CPU_MAX_GROUP_SIZE,
        .group_multiple = TG_CPU_GROUP_MULTIPLE,
        .max_parameter_B = TG_CPU_MAX_PARAMETER_B,
        .printf_B = TG_CPU_PRINTF_BUFFER_B,
        .language = &tg_cpu_language,
        .images = { .side_px = 16384,
                    .side_3d_px = 2048,
                    .layers = 2048,
                    .buffer_px = 1 << 24,
                    .read_args = 128,
                    .write_args = 64,
                    .read_write_args = 64,
                    .samplers = 16,
                    .pitch_align_px = 16,
                    .base_align_px = 1 },
        .gen = TG_GEN_NONE,
        .tiling = TG_TILING_LINEAR,
        .works_in_host_memory = true,
    };
    read_cpuinfo(info);
}
