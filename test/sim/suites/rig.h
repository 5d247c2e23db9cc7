/* A bench for the simulator: a node, buffers and batches, all through the real libdrm_intel. */
#pragma once

#include "sim/control.h"
#include "support/test.h"

#include <i915_drm.h>
#include <intel_bufmgr.h>

extern struct rig {
    const struct sim_control *sim;
    int fd;
    drm_intel_bufmgr *manager;
    bool wide; /* addresses take two dwords */
    drm_intel_bo *batch;
    uint32_t dwords[1024];
    unsigned length;
} rig;

/* A suite, with *tcase set to NULL and the suite skipped if the simulator is not preloaded. */
Suite *rig_suite(const char *name, TCase **tcase);

void rig_open(uint16_t pci_id, uint32_t swizzle);
void rig_close(void);

/* Returns 0 or the errno. */
int rig_ioctl(unsigned long request, void *argument);

drm_intel_bo *rig_buffer(size_t size_B, uint8_t filler);
/* Waits, and gives the CPU the buffer. */
void *rig_map(drm_intel_bo *buffer);

void emit_dwords(const uint32_t *dwords, size_t count);
#define EMIT(...) \
    emit_dwords((const uint32_t[]){ __VA_ARGS__ }, sizeof((uint32_t[]){ __VA_ARGS__ }) / 4)
void emit_address(drm_intel_bo *buffer, uint32_t offset_B, bool write);
/* Ends the batch and submits it. Returns 0 or the errno. */
int rig_submit(unsigned ring);
/* Submits it and waits for it. */
void rig_run(unsigned ring);

enum rig_tiling {
    LINEAR,
    TILE_X,
    TILE_Y,
    TILE_YF,
    TILE_YS,
};

struct rig_side {
    drm_intel_bo *buffer;
    enum rig_tiling tiling;
    uint32_t pitch_B, x, y, offset_B;
};

struct rig_blit {
    struct rig_side to, from;
    uint32_t pixel_B, width, height, color;
    bool fast;
};

/* One packet: a fill if it has no source. */
void emit_blit_packet(const struct rig_blit *blit);
/* The packet, inside the writes to BCS_SWCTRL that it needs. */
void emit_blit(const struct rig_blit *blit);
void emit_swctrl(uint32_t value);
void emit_flush(void);

/*
 * Forks. In the child it returns true, and the child goes on to break the rule and call
 * rig_survived(). The parent checks that the child was stopped by a message that names the rule.
 */
bool rig_breaks(const char *rule);
[[noreturn]] void rig_survived(void);
