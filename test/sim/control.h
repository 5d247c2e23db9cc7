/*
 * How a test steers the simulated GPU. Nothing is linked: sim_control() finds the preloaded
 * library, and returns NULL without it, so one test program also runs on real hardware.
 * Any thread may call anything here. docs/simulator.md has the details.
 */
#pragma once

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#define SIM_NODE "/dev/dri/renderD128"

/* One PCI id for each kind of device. The other ids of these families work too. */
enum sim_chip {
    SIM_SANDY_BRIDGE = 0x0116, /* Gen6 */
    SIM_IVY_BRIDGE = 0x0162,   /* Gen7 */
    SIM_BAY_TRAIL = 0x0f31,    /* Gen7, no LLC */
    SIM_HASWELL = 0x0412,      /* Gen7.5 */
    SIM_BROADWELL = 0x1616,    /* Gen8 */
    SIM_CHERRY_TRAIL = 0x22b0, /* Gen8, no LLC, 32-bit addresses */
    SIM_SKYLAKE = 0x1912,      /* Gen9, the default */
    SIM_APOLLO_LAKE = 0x5a84,  /* Gen9, no LLC */
    SIM_ICE_LAKE = 0x8a52,     /* Gen11 */
    SIM_TIGER_LAKE = 0x9a49,   /* Gen12 */
    SIM_ALDER_LAKE = 0x46a6,   /* Gen12, no relocations, pread or pwrite */
    SIM_DG1 = 0x4905,          /* Gen12.1, discrete */
    SIM_DG2 = 0x56a0,          /* Gen12.5, discrete */
    SIM_METEOR_LAKE = 0x7d55,  /* Gen12.7 */
};

struct sim_failure {
    unsigned long request; /* a DRM_IOCTL_ or DMA_BUF_IOCTL_ value; 0 matches every ioctl */
    unsigned skip;         /* matching calls that succeed first */
    unsigned count;        /* matching calls that then fail; 0 for all of them */
    int error;             /* errno; 0 turns failures off */
};

enum sim_hang {
    /* Batches run again, those that were stuck too. */
    SIM_HANG_NONE,
    /* No batch ends. Waits time out, and one without a time limit is a violation. */
    SIM_HANG_STUCK,
    /* Stuck batches, or else the next one, are discarded: waits succeed, and reset stats tell. */
    SIM_HANG_RESET,
};

struct sim_counters {
    uint64_t live_buffers, live_B, peak_B; /* GEM_CREATE's buffers */
    uint64_t live_userptr_B;
    uint64_t ioctls, injected_failures;
    uint64_t batches, pending_batches, resets; /* submitted; not yet run; discarded */
    uint64_t blits, fast_blits, fills;         /* the first includes the other two */
    uint64_t cpu_maps, wc_maps, gtt_maps;
    uint64_t walkers, threads, work_items;
    uint64_t instructions, sampler_messages, memory_messages; /* once each, whatever their lanes */
};

/* How often an opcode, by iga64's name for it, or a kind of message has been executed. */
struct sim_tally {
    const char *name;
    bool is_message;
    uint64_t count;
};

struct sim_control {
    /* For the nodes opened from now on. */
    void (*choose_chip)(uint16_t pci_id);
    /* X tiling's I915_BIT_6_SWIZZLE_ mode. That of Y follows from it. */
    void (*choose_swizzle)(uint32_t mode);

    /* Replaces the failure set before. */
    void (*fail_ioctl)(struct sim_failure failure);
    /* USERPTR gives ENODEV, as from a kernel built without it. */
    void (*refuse_userptr)(bool refuse);
    /* GEM_CREATE gives ENOMEM rather than take live_B past this. UINT64_MAX lifts the limit. */
    void (*limit_memory)(uint64_t limit_B);
    void (*hang)(enum sim_hang hang);
    /* Gives the sampler the two faults that compilers for Gen work around. */
    void (*fault_sampler)(bool faulty);

    struct sim_counters (*counters)(void);
    /* Copies up to capacity tallies that are not zero. Returns how many there are. */
    size_t (*tallies)(struct sim_tally *tallies, size_t capacity);
    /* Zeroes the tallies and all but the live and pending counts, and lowers peak_B to live_B. */
    void (*clear_counters)(void);
    /* Copies up to capacity dwords of the last batch submitted, relocated. Returns its length. */
    size_t (*last_batch)(uint32_t *dwords, size_t capacity);
};

static inline const struct sim_control *sim_control(void)
{
    return dlsym(RTLD_DEFAULT, "tegula_sim_control");
}
