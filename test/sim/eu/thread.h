/*
 * A hardware thread. Beside each byte of its registers, a shadow byte marks the bits that nothing
 * has written. Such bits may be copied and computed with, but not acted on.
 */
#pragma once

#include "gpu/gpu.h"
#include "isa.h"

#include <string.h>

/* What the threads of one GPGPU_WALKER share. One group runs at a time. */
struct dispatch {
    struct gpu *gpu;
    const uint8_t *code;
    uint64_t code_B;
    struct instruction **decoded; /* by offset / 8, filled on first use */
    size_t decoded_count;

    uint32_t binding_table, samplers; /* offsets in their heaps */
    struct surface *surfaces[256];    /* read on first use */

    uint8_t *local, *local_unknown;
    uint32_t local_B, scratch_B;

    unsigned thread_count, at_barrier, barrier_id;
    uint64_t barriers_passed;
    bool has_barrier;
};

struct thread {
    struct dispatch *dispatch;
    unsigned id; /* among the threads that the GPU can hold */
    uint8_t bytes[REGISTER_FILE_B], unknown[REGISTER_FILE_B];
    uint64_t wide_accumulator[MAX_LANES]; /* integers keep their high bits here */

    /* A channel that has branched away waits for the thread to reach its own instruction. */
    uint32_t ip, next_ip;
    uint32_t active, waiting, resume_ip[MAX_LANES];
    uint64_t executed, barriers_signalled, barriers_awaited;
    bool blocked, ended;

    uint64_t scratch_offset_B, scratch_address; /* in the general state heap, and in memory */
    uint8_t *scratch_unknown;
};

/* Runs it until it ends, blocks or has had its turn. */
void thread_run(struct thread *thread);
void dispatch_free(struct dispatch *dispatch);
void dispatch_record(const struct dispatch *dispatch);

static inline uint32_t load_dword(const uint8_t *bytes)
{
    uint32_t dword;
    memcpy(&dword, bytes, sizeof dword);
    return dword;
}

static inline void thread_set(struct thread *thread, unsigned offset_B, const void *data,
                              size_t size_B)
{
    memcpy(&thread->bytes[offset_B], data, size_B);
    memset(&thread->unknown[offset_B], 0, size_B);
}

/* One bit for each lane of an instruction. */
struct mask {
    uint32_t set, unknown;
};

/* The lanes that the execution mask leaves, before predication. */
uint32_t enabled_lanes(const struct thread *thread, const struct instruction *instruction);
struct mask predicate(const struct thread *thread, const struct instruction *instruction);
/* The enabled lanes whose predicate holds. An unknown one breaks the rule. */
uint32_t predicated_lanes(const struct thread *thread, const struct instruction *instruction,
                          const char *rule);

/* NOLINTBEGIN(bugprone-macro-parentheses): the index is declared here */
#define FOR_EACH_BIT(index, mask)                                     \
    for (uint32_t index##_rest = (mask), index;                       \
         index##_rest && (index = __builtin_ctz(index##_rest), true); \
         index##_rest &= index##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* An operand in every lane: an integer extended to 64 bits, or a float as a double. */
struct values {
    union {
        uint64_t integer[MAX_LANES];
        double real[MAX_LANES];
    };
    uint64_t unknown[MAX_LANES];
};

/* operands.c moves bits as they are, and returns whether any of them is unknown. */
bool operand_load(struct thread *thread, const struct operand *operand, unsigned lanes,
                  uint32_t enabled, struct values *values);
void operand_store(struct thread *thread, const struct operand *operand, uint32_t enabled,
                   const struct values *values);

/* An arithmetic instruction under way. */
struct work {
    const struct instruction *instruction;
    unsigned lanes;
    struct values sources[3], result;
    struct values accumulator; /* read if READS_ACCUMULATOR, written if SECOND_RESULT */
    uint32_t predicate;
};

void execute_arithmetic(struct thread *thread, const struct instruction *instruction);
bool reals_satisfy(enum condition condition, double a, double b);

typedef void control_handler(struct thread *thread, const struct instruction *instruction);
control_handler flow_jmpi, flow_if, flow_else, flow_join, flow_while, flow_break, flow_continue,
    flow_goto, flow_call, flow_return, flow_wait, flow_nop, execute_send;

/* Wakes the channels that wait at this instruction. */
void flow_arrive(struct thread *thread, uint32_t ip);
