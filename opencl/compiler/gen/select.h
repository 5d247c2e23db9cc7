/*
 * Instruction selection: from the widened function to instructions on virtual registers.
 *
 * An integer is the low bits of an operand, once that is extended as its type says. So truncating
 * is free, extending is mostly a narrower view, and the bits above an integer's width are
 * undefined. Private and local pointers are 32-bit integers.
 */
#pragma once

#include "../llvm/ir.h"
#include "emit.h"
#include "messages.h"

/* The primitives of library/primitives.h start so. */
#define GEN_PRIMITIVE "gen_"

enum {
    GEN_MAX_PARTS = 16
};

/* What became of an instruction, a block, a parameter or a variable. */
struct gen_value {
    LLVMValueRef key;
    struct gen_operand *parts; /* one, unless it is a struct or an OpenCL vector */
    struct gen_operand inbox;  /* what the blocks before leave for a phi, or for a load's line */
    uint32_t part_count;
    uint32_t number; /* a block's label, or a variable's offset plus one */
    bool is_narrow;  /* of a 64-bit integer: only the low half is ever needed */
};

struct gen_selection {
    struct gen_program *p;
    struct tg_unit *unit;
    LLVMValueRef function;
    const struct tg_kernel_info *info;

    struct tg_gen_kernel kernel; /* but for its parts */
    struct tg_gen_arg *args;
    uint8_t *constants;
    uint32_t *relocations;
    uint32_t constants_B, relocation_count, relocation_room;
    uint64_t private_B;                       /* of a thread */
    uint32_t private_align_B, private_base_B; /* the latter is where the payload has its start */

    struct gen_value *values;
    size_t value_room;
    uint32_t end_label;
    struct gen_operand active, scratch_header, lane_numbers, local_ids[3];
};

/* A call, with each OpenCL vector taken apart. A uniform one has no mask, and one lane. */
struct gen_call {
    LLVMValueRef instruction;
    const char *name;      /* without its prefix */
    unsigned lanes, first; /* the first operand that follows the mask */
    struct gen_operand mask, args[GEN_MAX_PARTS + 4];
    unsigned count;
    struct gen_operand *results;
};

/* resources.c: before optimisation. Replaces images and samplers by their numbers and slots. */
void gen_bind_resources(struct gen_selection *s);
/* A parameter, or part of what the payload holds for an argument. */
struct gen_operand gen_argument(struct gen_selection *s, uint32_t arg, uint32_t offset_B,
                                enum gen_type type);

/* unroll.c and merge.c: between optimisation and widening. */
void gen_unroll(struct tg_unit *unit, LLVMValueRef function);
void gen_merge_accesses(struct tg_unit *unit, LLVMValueRef function);

/* constants.c: lays out the variables that are still used. */
void gen_place_constants(struct gen_selection *s);

/* select.c */
void gen_select(struct gen_selection *s);

/* values.c */
struct gen_value *gen_value(struct gen_selection *s, LLVMValueRef key);
[[noreturn]] void gen_refuse_value(struct gen_selection *s, LLVMValueRef value);
struct gen_operand gen_operand_of(struct gen_selection *s, LLVMValueRef value);
/* A component of an OpenCL vector, or a member of a struct. */
struct gen_operand gen_part(struct gen_selection *s, LLVMValueRef whole, unsigned index);
/* An instruction's operand. */
struct gen_operand gen_source(struct gen_selection *s, LLVMValueRef instruction, unsigned index);
/* These look at one lane's type. */
LLVMTypeRef gen_element(LLVMTypeRef type);
unsigned gen_width(LLVMTypeRef type);
enum gen_type gen_type_of(struct gen_selection *s, LLVMTypeRef type);
/* An integer's value, as a number. */
struct gen_operand gen_extend(struct gen_program *p, struct gen_operand integer, unsigned width,
                              bool is_signed);
struct gen_operand gen_number(struct gen_selection *s, LLVMValueRef value, bool is_signed);
struct gen_operand gen_not(struct gen_operand mask);
struct gen_operand gen_is_odd(struct gen_program *p, struct gen_operand integer);

/* An instruction's or a constant expression's. */
LLVMOpcode gen_opcode_of(LLVMValueRef value);
/* Whether it is an integer constant, or a splat of one. */
bool gen_is_known(LLVMValueRef value, uint64_t *number);

/* Whether no load may move past it, before widening or after. */
bool gen_orders_memory(LLVMValueRef instruction);

/* lines.c: on each way into a block, and then for each load that this gave an inbox. */
void gen_forget_lines(struct gen_selection *s, LLVMBasicBlockRef block);
struct gen_operand gen_load_from_line(struct gen_selection *s, LLVMValueRef load);

/* narrow.c: sets is_narrow. Call it for each instruction, users first. */
void gen_find_narrow(struct gen_selection *s, LLVMValueRef instruction);

/* Each of these gives an absent operand for what it does not know. */
struct gen_operand gen_select_integer(struct gen_selection *s, LLVMValueRef value);
struct gen_operand gen_select_real(struct gen_selection *s, LLVMValueRef instruction);
struct gen_operand gen_select_logic(struct gen_selection *s, LLVMValueRef instruction);

/* And these false. */
bool gen_select_intrinsic(struct gen_selection *s, struct gen_call *call);
bool gen_select_primitive(struct gen_selection *s, struct gen_call *call);

/* integer.c */
struct gen_operand gen_multiply(struct gen_program *p, enum gen_type type, struct gen_operand a,
                                struct gen_operand b);
struct gen_operand gen_compare_integers(struct gen_program *p, enum gen_condition condition,
                                        struct gen_operand a, struct gen_operand b, bool is_signed);

/* divide.c: of numbers. */
struct gen_operand gen_divide(struct gen_program *p, struct gen_operand a, struct gen_operand b,
                              bool is_signed, bool wants_remainder);

/* real.c */
struct gen_operand gen_bits_of(struct gen_program *p, struct gen_operand real);
struct gen_operand gen_promote(struct gen_program *p, struct gen_operand real); /* to a float */
struct gen_operand gen_has_class(struct gen_program *p, struct gen_operand real, unsigned classes);

/* memory.c. The arguments are those of the wide calls. */
void gen_load(struct gen_selection *s, struct gen_call *call);
void gen_store(struct gen_selection *s, struct gen_call *call);
void gen_atomic(struct gen_selection *s, struct gen_call *call);
void gen_fence(struct gen_selection *s, struct gen_call *call);
struct gen_operand gen_allocate_private(struct gen_selection *s, LLVMValueRef alloca);
/* A message that the call's lanes send, and room for a dword of each in each of some channels. */
struct gen_send gen_begin_send(struct gen_selection *s, const struct gen_call *call,
                               unsigned channels);
struct gen_operand gen_channel(const struct gen_send *send, unsigned channel);
