/* Gen9 instructions, decoded. Skylake PRM, volumes 2a and 7. */
#pragma once

#include "sim.h"

enum {
    MAX_LANES = 32,
    REGISTER_B = 32,
    GENERAL_REGISTERS = 128,
    GENERAL_B = GENERAL_REGISTERS * REGISTER_B,
};

/* One array holds a thread's registers: the general ones, then 64 bytes for each other kind. */
#define ARCHITECTURE_B(kind) (GENERAL_B + 64 * (kind))
enum {
    ADDRESS_B = ARCHITECTURE_B(1),
    ACCUMULATOR_B = ARCHITECTURE_B(2),
    FLAG_B = ARCHITECTURE_B(3),
    CHANNEL_ENABLE_B = ARCHITECTURE_B(4),
    STATE_B = ARCHITECTURE_B(7),
    CONTROL_B = ARCHITECTURE_B(8),
    NOTIFICATION_B = ARCHITECTURE_B(9),
    TIMESTAMP_B = ARCHITECTURE_B(12),
    REGISTER_FILE_B = ARCHITECTURE_B(14),
};

/* As encoded for a register. */
enum type {
    UD,
    D,
    UW,
    W,
    UB,
    B,
    DF,
    F,
    UQ,
    Q,
    HF,
    TYPE_COUNT,
};

extern const struct type_info {
    unsigned size_B;
    bool is_signed, is_float;
} types[TYPE_COUNT];

enum file {
    NULL_REGISTER,
    GENERAL,
    ARCHITECTURE,
    IMMEDIATE,
};

struct operand {
    enum file file;
    enum type type;
    bool negate, absolute;
    bool indirect, address_per_row;
    bool packed_vector; /* an immediate of several values */
    unsigned vertical_stride, width, horizontal_stride;
    unsigned address_subregister;
    int start_B;                  /* in the register file, or from the address if indirect */
    int16_t offsets_B[MAX_LANES]; /* the same, for each lane */
    uint64_t immediates[8];       /* lane i takes i % 8 */
};

enum condition {
    NO_CONDITION,
    EQUAL,
    NOT_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    OVERFLOW = 8,
    UNORDERED,
};

struct thread;
struct work;
struct instruction;

enum opcode_flags {
    LOGIC = 1 << 0,    /* negating a source inverts it */
    COMPARES = 1 << 1, /* the result is true or false */
    SELECTS = 1 << 2,  /* the predicate or condition picks a source, and no flag is written */
    MOVES = 1 << 3,    /* with no modifier, the bits are copied */
    READS_ACCUMULATOR = 1 << 4,
    SECOND_RESULT = 1 << 5, /* the accumulator gets something other than the result */
    MASKED_BY_SOURCE = 1 << 6,
    MATH = 1 << 7,
    SENDS = 1 << 8,
    SPLIT = 1 << 9,           /* a send with two payloads */
    BRANCH_CONTROL = 1 << 10, /* that bit is simulated */
    MULTIPLIES = 1 << 11,
    LINGERS = 1 << 12, /* the next instruction may write only one register */
};

struct opcode {
    const char *name;
    unsigned sources;
    /* An arithmetic opcode has one of these for each kind of source that it takes. */
    void (*integer)(struct work *work);
    void (*real)(struct work *work);
    /* Which bits of an integer result its sources leave unknown. NULL: all, if any. */
    void (*spread)(struct work *work);
    uint64_t flags;
    /* Any other opcode has this. */
    void (*control)(struct thread *thread, const struct instruction *instruction);
};

/* NULL if it is not simulated. The function is that of a math instruction. */
const struct opcode *opcode_find(unsigned number, unsigned function);

struct instruction {
    const struct opcode *opcode;
    uint64_t *tally;
    unsigned size_B;
    unsigned lanes, first_channel;
    uint32_t lane_mask; /* the lanes that the execution size and write mask leave */
    bool no_mask, align16, saturate, writes_accumulator, branch_control;
    unsigned predicate, flag; /* flags are numbered f0.0, f0.1, f1.0, f1.1 */
    bool predicate_inverted;
    enum condition condition;
    struct operand destination, sources[3];
    int32_t jip, uip;

    struct {
        unsigned unit;
        uint32_t descriptor;
        bool descriptor_in_a0, ends_thread;
        unsigned second_length;
    } send;
};

/* 128 bits, or 64 if compacted. */
struct encoding {
    uint64_t halves[2];
};

static inline uint32_t field(const struct encoding *encoding, unsigned high, unsigned low)
{
    return bits((uint32_t)(encoding->halves[low / 64] >> low % 64), high - low, 0);
}

static inline int64_t sign_extend(uint64_t value, unsigned width)
{
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

struct encoding uncompact(const struct encoding *compact, unsigned sources);

/* Decodes and validates the instruction at code, of which room_B bytes may be read. */
void decode(struct instruction *instruction, const uint8_t *code, uint64_t room_B);
void validate(const struct instruction *instruction);
void validate_pair(const struct instruction *first, const struct instruction *second);
