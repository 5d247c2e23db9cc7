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
    bool user_memory;
    const char *read_only; /* why, or NULL */
};

enum heap {
    HEAP_GENERAL,
    HEAP_SURFACE,
    HEAP_DYNAMIC,
    HEAP_INDIRECT,
    HEAP_INSTRUCTION,
    HEAP_COUNT,
};

struct heap_state {
    uint64_t address, size_B;
    bool set;
};

struct state_range {
    uint32_t offset_B, size_B;
};

/* What a hardware context keeps from one batch to the next. */
struct gpu_state {
    uint32_t bcs_swctrl, l3_control;
    bool gpgpu_selected;
    struct heap_state heaps[HEAP_COUNT];
    uint32_t max_threads, scratch_code, curbe_room_B;
    uint64_t scratch_offset_B;
    struct state_range curbe, descriptors;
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
    bool done, blits_unflushed, walkers_running;
};

void gpu_run(struct gpu *gpu);

enum access {
    READ,
    WRITE,
};

/* Intel's driver cuts user memory into several buffers, and a surface may run across them. */
void gpu_join_bindings(struct gpu *gpu);
/* The buffer that holds the whole range. Anything else is a violation. */
const struct binding *gpu_binding(const struct gpu *gpu, uint64_t address, uint64_t size_B,
                                  enum access access, const char *what);
uint8_t *gpu_memory(const struct gpu *gpu, uint64_t address, uint64_t size_B, enum access access,
                    const char *what);

/* An address in a packet: one dword before Gen8, and then two. */
uint64_t gpu_address(const struct gpu *gpu, const uint32_t *dwords);

/* A command's write of 4 or 8 bytes. */
void gpu_store(const struct gpu *gpu, uint64_t address, const void *data, size_t size_B);

/* Both check that the heap has a base, and that the range is within its size. */
uint64_t heap_address(const struct gpu *gpu, enum heap heap, uint64_t offset_B, uint64_t size_B);
void heap_read(const struct gpu *gpu, enum heap heap, uint64_t offset_B, void *data, size_t size_B);

typedef void command_handler(struct gpu *gpu, const uint32_t *packet);
command_handler xy_src_copy_blt, xy_fast_copy_blt, xy_color_blt;
command_handler pipe_control, pipeline_select, state_base_address, media_vfe_state,
    media_curbe_load, media_interface_descriptor_load, gpgpu_walker;

/* Requires that a dword sets no bit outside those that the simulator knows. */
void check_fields(const uint32_t *dwords, unsigned index, uint32_t known, const char *what);
