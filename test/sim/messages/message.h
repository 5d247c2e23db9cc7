/* A message from a thread to one of the GPU's shared units. Skylake PRM, volumes 2d and 7. */
#pragma once

#include "eu/thread.h"

struct message {
    struct thread *thread;
    uint32_t descriptor;
    unsigned lanes; /* of the instruction */
    uint32_t enabled;
    bool has_header;

    /* A copy, since the response may overwrite it. Lengths count registers. */
    uint8_t payload[30 * REGISTER_B], unknown[30 * REGISTER_B];
    unsigned length;
    unsigned response_B, response_length; /* where in the registers it goes, and how long it is */
};

/* Requires the lengths that the descriptor's other fields imply. The header is not counted. */
void message_expect(const struct message *message, unsigned length, unsigned response_length);
/* Requires that the instruction has no more lanes than the message. Returns lanes. */
unsigned message_lanes(const struct message *message, unsigned lanes);

/* Dwords that say where or how to access memory, and so must have been written. */
uint32_t header_dword(const struct message *message, unsigned index);
uint32_t parameter(const struct message *message, unsigned index); /* counted after the header */
/* One that is to be stored. */
uint32_t data_dword(const struct message *message, unsigned index);

void respond(const struct message *message, unsigned index, uint32_t value);

typedef void message_handler(struct message *message);
message_handler block_read, block_write, unaligned_block_read, scratch_block, dword_gather,
    dword_scatter, byte_gather, byte_scatter, untyped_read, untyped_write, untyped_atomic,
    a64_gather, a64_scatter, a64_untyped_read, a64_untyped_write, a64_atomic, a64_block_read,
    a64_block_write, memory_fence;
message_handler typed_read, typed_write;
message_handler sample_lz, sample_l, load_texel, load_texel_lz;
