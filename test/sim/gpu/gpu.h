/* The GPU as the kernel driver sees it: it runs a batch among the buffers bound for it. */
#pragma once

#include "sim.h"

enum ring {
    RING_RENDER = 1,
    RING_BLITTER = 2,
};

struct binding {
    uint64_t address, size_B;
    uint8_t *memory;
    const char *read_only; /* why, or NULL */
};

/* What a hardware context keeps from one batch to the next. */
struct gpu_state {
    uint32_t bcs_swctrl;
};

struct gpu {
    const struct chip *chip;
    uint32_t swizzle;
    enum ring ring;
    struct gpu_state *state;
    struct binding *bindings;
    unsigned binding_count;
    uint64_t start, length_B; /* of the first batch buffer */

    /* Used while it runs. */
    uint64_t next, end, resume, resume_end;
    bool done, blits_unflushed;
};

void gpu_run(struct gpu *gpu);

enum access {
    READ,
    WRITE,
};

/* The buffer that holds the whole range. Anything else is a violation. */
const struct binding *gpu_binding(const struct gpu *gpu, uint64_t address, uint64_t size_B,
                                  enum access access, const char *what);
uint8_t *gpu_memory(const struct gpu *gpu, uint64_t address, uint64_t size_B, enum access access,
                    const char *what);

/* An address in a packet: one dword before Gen8, and then two. */
uint64_t gpu_address(const struct gpu *gpu, const uint32_t *dwords);

/* Commands, each given its packet. */
void xy_src_copy_blt(struct gpu *gpu, const uint32_t *packet);
void xy_fast_copy_blt(struct gpu *gpu, const uint32_t *packet);
void xy_color_blt(struct gpu *gpu, const uint32_t *packet);

/* Requires that a dword sets no bit outside those that the simulator knows. */
void check_fields(const uint32_t *dwords, unsigned index, uint32_t known, const char *what);
