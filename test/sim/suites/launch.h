/* Runs a few lines of assembly, assembled by Intel's iga64, with state written out by hand. */
#pragma once

#include "rig.h"

/* If iga64 is absent, it reports the suite as skipped and returns false. */
bool launch_available(const char *suite);

struct code {
    uint8_t bytes[4096];
    size_t size_B;
};

/* Runs iga64 with an option on what it is given, and returns what it writes. */
struct code iga(const char *mode, const char *option, const void *input, size_t size_B);

/*
 * Wraps the lines in a kernel of 8 channels. It starts with the payload in r1 to r8 and zeroes in
 * r10 to r13, and ends by writing those four to the start of surface 0. Surface 1 is the image.
 */
struct code assemble(const char *lines, bool compact);

/* Everything that the kernel reads, apart from its surfaces. */
struct heap {
    uint32_t descriptor[16], sampler[16], border[16], binding_table[16];
    uint32_t output_state[16], image_state[16];
    uint32_t payload[8][8];
    uint8_t code[4096];
};

struct launch {
    struct heap *heap;
    drm_intel_bo *heap_buffer, *output, *scratch;
};

/* Of the general state heap, which starts with the scratch space. */
#define SCRATCH_ADDRESS (1 << 28)

/* Where its commands start in rig.dwords. */
enum {
    AT_SELECT = 0,
    AT_L3_CONTROL = 1,
    AT_BASES = 4,
    AT_VFE = 23,
    AT_DESCRIPTOR_LOAD = 32,
    AT_WALKER = 36,
    AT_END = 51,
};

/* Prepares one thread on the open node. The heap and rig.dwords may then be changed. */
struct launch launch_prepare(const struct code *code, drm_intel_bo *image);
/* Runs it, copies r10 to r13 out, and frees it. */
void launch_run(struct launch *launch, uint32_t results[4][8]);

/* Makes the image a linear 2D one. */
void describe_image(struct heap *heap, uint32_t format, uint32_t width, uint32_t height,
                    uint32_t pitch_B);
