/* The shared functions, and the fixed bits of their descriptors. Skylake PRM, volumes 2d and 7. */
#pragma once

#include "machine.h"

enum gen_unit {
    GEN_SAMPLER = 2,
    GEN_GATEWAY = 3,
    GEN_SPAWNER = 7,
    GEN_DATA_PORT_0 = 10,
    GEN_DATA_PORT_1 = 12,
};

enum {
    GEN_HAS_HEADER = 1 << 19,
    /* Surfaces that the binding table does not hold. */
    GEN_LOCAL_MEMORY = 254,
    GEN_STATELESS = 255,

    GEN_SAMPLE_LZ = 24 << 12,
    GEN_LD_LZ = 26 << 12,
    GEN_BARRIER = 4,
    GEN_END_OF_THREAD = 0x10,

    /* Data port 0. */
    GEN_BYTE_GATHER = 4 << 14,
    GEN_FENCE = 7 << 14 | 1 << 13 /* answers when done */ | GEN_HAS_HEADER,
    GEN_BYTE_SCATTER = 12 << 14,
    GEN_SCRATCH_READ = 2 << 17 | GEN_HAS_HEADER,
    GEN_SCRATCH_WRITE = 3 << 17 | GEN_HAS_HEADER,

    /* Data port 1. */
    GEN_UNTYPED_READ = 1 << 14,
    GEN_UNTYPED_ATOMIC = 2 << 14,
    GEN_UNTYPED_WRITE = 9 << 14,
    GEN_TYPED_WRITE = 13 << 14,
    GEN_A64_GATHER = 16 << 14,
    GEN_A64_UNTYPED_READ = 17 << 14,
    GEN_A64_ATOMIC = 18 << 14,
    GEN_A64_BLOCK_READ = 20 << 14 | 1 << 11 /* aligned to a dword */ | GEN_HAS_HEADER,
    GEN_A64_SCATTER = 26 << 14,
};
