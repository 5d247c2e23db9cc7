/*
 * Gen9 instructions on virtual registers, and the passes that take them to machine code.
 *
 * Arithmetic runs in all lanes, whatever the thread's execution mask. A mask is a word, with a bit
 * for each lane, that is treated as any other scalar until the flags are assigned. A register's
 * bytes get their value once, by instructions that lie in one block, unless it belongs to a phi.
 */
#pragma once

#include <setjmp.h>
#include <stdio.h>

#include "kernel.h"
#include "util.h"

enum {
    GEN_REGISTER_B = 32,
    GEN_LAST_REGISTER = 127, /* kept for the message that ends the thread, as r0 is for headers */
    GEN_INSTRUCTION_B = 16,
    GEN_LINE_B = 64, /* aligned so, a line lies within a page of its buffer */
};

/* The values of these three are the hardware's. */
enum gen_type {
    GEN_UD,
    GEN_D,
    GEN_UW,
    GEN_W,
    GEN_UB,
    GEN_B,
    GEN_DF,
    GEN_F,
    GEN_UQ,
    GEN_Q,
    GEN_HF,
};

enum gen_condition {
    GEN_ALWAYS,
    GEN_EQ,
    GEN_NE,
    GEN_GT,
    GEN_GE,
    GEN_LT,
    GEN_LE,
};

enum gen_special {
    GEN_NULL = 0x00,
    GEN_ADDRESS = 0x10,
    GEN_FLAGS = 0x30,
    GEN_STATE = 0x70,
    GEN_CONTROL = 0x80,
    GEN_NOTIFICATION = 0x90,
    GEN_IP = 0xa0,
};

extern const struct gen_type_info {
    const char *name;
    uint8_t size_B, immediate_code;
    bool is_signed, is_real;
} gen_types[];

enum gen_opcode {
    GEN_LABEL,
    GEN_PICK, /* the dword of a line that a register has the offset of; splitting replaces it */
    GEN_MOV,
    GEN_SEL,
    GEN_NOT,
    GEN_AND,
    GEN_OR,
    GEN_XOR,
    GEN_SHR,
    GEN_SHL,
    GEN_ASR,
    GEN_CMP,
    GEN_BFREV,
    GEN_JMPI,
    GEN_WAIT,
    GEN_NOP,
    GEN_SEND,
    GEN_SENDS,
    GEN_ADD,
    GEN_MUL,
    GEN_RNDU,
    GEN_RNDD,
    GEN_RNDE,
    GEN_RNDZ,
    GEN_LZD,
    GEN_CBIT,
    GEN_MAD,
    GEN_INV,
    GEN_LOG,
    GEN_EXP,
    GEN_SQRT,
    GEN_RSQRT,
    GEN_SIN,
    GEN_COS,
    GEN_FDIV,
    GEN_QUOTIENT,
    GEN_REMAINDER,
    GEN_OPCODES,
};

enum gen_trait {
    GEN_COMMUTES = 1,
    GEN_SHIFTS = 2,
    GEN_PACKED = 4,   /* its sources are scalars or have stride 1 */
    GEN_EIGHT = 8,    /* it has at most eight lanes */
    GEN_MESSAGE = 16, /* its operands are whole registers */
};

extern const struct gen_opcode_info {
    const char *name;
    uint8_t code, sources, traits;
    uint8_t function; /* of the math instruction */
} gen_opcodes[GEN_OPCODES];

enum gen_file {
    GEN_ABSENT,
    GEN_VIRTUAL,
    GEN_GENERAL,
    GEN_SPECIAL,
    GEN_INDIRECT, /* where the address register points */
    GEN_IMMEDIATE,
};

struct gen_operand {
    uint8_t file, type;
    uint8_t stride;        /* in elements; 0 for a scalar */
    bool negate, absolute; /* negating a mask inverts it */
    bool varies;           /* between lanes. A mask that does not is all ones or all zeros */
    union {
        struct {
            uint32_t number, offset_B; /* the offset may reach into the registers that follow */
        };
        uint64_t bits;
    };
};

enum gen_role {
    GEN_TO,
    GEN_FLAG, /* the mask that gets the condition */
    GEN_PREDICATE,
    GEN_SOURCE,
    GEN_ROLES = GEN_SOURCE + 3,
};

struct gen_message {
    uint32_t descriptor; /* without the lengths */
    uint8_t unit, lengths[2], response;
    bool dispatched; /* only the lanes that hold work-items take part */
    bool is_last;
};

struct gen_instruction {
    uint8_t opcode, lanes, first_lane, condition;
    bool saturate;
    bool any; /* the predicate holds if any lane's does */
    union {
        struct gen_operand operands[GEN_ROLES];
        struct {
            /* With a predicate too, lanes that it leaves out keep the predicate's bit in `flag`. */
            struct gen_operand to, flag, predicate, from[3];
        };
    };
    struct gen_message message;
    uint32_t label; /* that it is, or jumps to */
};

struct gen_register {
    uint32_t size_B;
    uint8_t fixed; /* where the thread finds it when it starts, or 0 */
    bool is_phi;   /* several blocks write it */
    bool is_brief; /* spilling it would gain nothing */
};

struct gen_code {
    struct gen_instruction *at;
    uint32_t count, room;
};

#define GEN_EACH(instruction, code)                                                         \
    for (struct gen_instruction *instruction = (code).at; /* NOLINT(*-macro-parentheses) */ \
         (instruction) < (code).at + (code).count; (instruction)++)
#define GEN_EACH_VIRTUAL(operand, instruction)                                                    \
    for (struct gen_operand *operand = (instruction)->operands; /* NOLINT(*-macro-parentheses) */ \
         (operand) < (instruction)->operands + GEN_ROLES; (operand)++)                            \
        if ((operand)->file == GEN_VIRTUAL)

struct gen_program {
    unsigned lanes;
    struct gen_code code;
    struct gen_register *registers;
    uint32_t register_count, register_room, label_count;
    uint32_t spilled_B;

    /* The payload grows as arguments and literals are first used. */
    uint8_t payload[96 * GEN_REGISTER_B];
    struct gen_operand payload_registers[96];
    struct tg_gen_part literals[64];
    uint32_t payload_B, literal_count;

    const char *name;
    char **log;
    jmp_buf escape; /* gets a cl_int */
    struct gen_allocation *allocations;
};

/* program.c */

/* Logs that the kernel has something that cannot be compiled, and escapes. */
[[noreturn, gnu::format(printf, 2, 3)]] void gen_refuse(struct gen_program *p, const char *format,
                                                        ...);
/* Zeroed memory that lasts until gen_free. With none left, it escapes. */
void *gen_allocate(struct gen_program *p, size_t count, size_t size_B);
#define GEN_NEW(p, type, count) ((type *)gen_allocate(p, count, sizeof(type)))
/* Returns an array that has room for one more. */
void *gen_grow(struct gen_program *p, void *array, uint32_t count, uint32_t *room, size_t size_B);
void gen_free(struct gen_program *p);

/* The pointer lasts until the next instruction is added. */
struct gen_instruction *gen_add(struct gen_program *p, struct gen_instruction instruction);
/* Takes the code away, for a pass to add it again. */
struct gen_code gen_rewrite(struct gen_program *p);
struct gen_operand gen_register(struct gen_program *p, uint32_t size_B);

/* How far an operand reaches from its offset. */
uint32_t gen_extent_B(const struct gen_instruction *instruction, const struct gen_operand *operand);
/* How often each register is read, or written. */
uint32_t *gen_count_references(struct gen_program *p, bool writes);
/* Eight of its lanes. */
struct gen_instruction gen_half(struct gen_instruction instruction, unsigned first_lane);
/* Whether it moves all of a register's lanes, as they are. */
bool gen_is_copy(const struct gen_instruction *instruction);

static inline struct gen_instruction *gen_last(const struct gen_program *p)
{
    return &p->code.at[p->code.count - 1];
}

static inline unsigned gen_size_B(struct gen_operand operand)
{
    return gen_types[operand.type].size_B;
}

static inline bool gen_is_written(const struct gen_instruction *instruction,
                                  const struct gen_operand *operand)
{
    return operand < &instruction->predicate;
}

static inline struct gen_operand gen_special(unsigned number, enum gen_type type, unsigned offset_B)
{
    return (struct gen_operand){ GEN_SPECIAL, type, .number = number, .offset_B = offset_B };
}

static inline struct gen_operand gen_header(unsigned dword)
{
    return (struct gen_operand){ GEN_GENERAL, GEN_UD, .offset_B = 4 * dword };
}

/* The passes, in order. Each has a file. */

void gen_remove_dead(struct gen_program *p);

/* Computes the parts of a message where they are sent from. */
void gen_forward(struct gen_program *p);

/* Keeps masks in the four flag registers while they are needed there. */
void gen_assign_flags(struct gen_program *p);

/* Gives a phi and its values one register, where they do not get in each other's way. */
void gen_coalesce(struct gen_program *p);

/* False if the registers do not suffice, which with eight lanes they are made to. */
bool gen_allocate_registers(struct gen_program *p);

/* For the allocator: moves the marked registers to scratch space. */
void gen_spill(struct gen_program *p, const bool *marked);

/* Makes two instructions of each that the hardware cannot do in one. */
void gen_split(struct gen_program *p);

void gen_avoid_hazards(struct gen_program *p);

/* Builds without NDEBUG call it between the passes. */
void gen_validate(struct gen_program *p);

/* Gives p->code.count instructions at most. */
uint32_t gen_encode(struct gen_program *p, uint64_t (*words)[2]);
/* At any stage. The text is from malloc. */
char *gen_list(struct gen_program *p, const char *heading);

/* For those two. */
struct gen_region {
    unsigned vertical, width, horizontal;
};
struct gen_region gen_region(const struct gen_instruction *instruction, struct gen_operand source);
uint32_t gen_descriptor(const struct gen_message *message);
uint32_t gen_extended_descriptor(const struct gen_message *message);
bool gen_switches_thread(const struct gen_instruction *instruction);
