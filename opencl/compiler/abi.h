/* What the host and a running kernel share. This file is both C and OpenCL C. */
#pragma once

#ifdef __OPENCL_C_VERSION__
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
#define TG_GLOBAL global
#define TG_LOCAL local
#define TG_PRIVATE private
#else
#include <stdint.h>
#define TG_GLOBAL
#define TG_LOCAL
#define TG_PRIVATE
#endif

enum tg_printf_kind {
    TG_PRINTF_INTEGER, /* extended by its sign */
    TG_PRINTF_REAL,    /* as a double */
    TG_PRINTF_POINTER,
};

/* One of printf's arguments. */
struct tg_printf_value {
    uint64_t kind, lanes;
    uint64_t bits[16];
};

enum {
    TG_CPU_LANES =
        16, /* a bundle is this many neighbours along dimension 0, or fewer at a row's end */
    TG_CPU_SUMS = 1024,
    TG_CPU_BOX_WIDTH = 64, /* of the boxes that go through tiled images */
};

/* An addition that has yet to reach memory. */
struct tg_cpu_sum {
    TG_GLOBAL uint32_t *address;
    uint32_t value;
};

/* One work-group on the CPU. For a kernel that does not see groups, it is any box of work-items. */
struct tg_cpu_group {
    uint64_t id[3], count[3], size[3];
    uint64_t first[3]; /* the global id of its first item */
    uint64_t global_size[3], global_offset[3];
    uint32_t dimensions;
    /*
     * For each argument: a buffer's address, the address of a value or of an image's descriptor, a
     * sampler, or an offset in local memory.
     */
    const TG_GLOBAL uint64_t *args;
    TG_LOCAL uint8_t *local_memory;
    TG_PRIVATE uint8_t *frames;
    TG_PRIVATE struct tg_cpu_sum *sums; /* the thread's TG_CPU_SUMS, if the code collects any */
    TG_GLOBAL void *launch;             /* the host's */
};

/* With barriers, a frame starts with one of these, or with the number of the barrier it is at. */
enum {
    TG_ITEM_AT_START = 0,
    TG_ITEM_DONE = -1,
};
