/*
 * Adds instructions, and whatever it takes to make their operands legal. A result is a new
 * register: a scalar, unless a source varies. Each lane of it has a dword, or two for a 64-bit
 * type. Where the result is a 32-bit integer, a 64-bit source stands for its low half.
 */
#pragma once

#include "machine.h"

struct gen_operand gen_integer(int64_t value);
struct gen_operand gen_real(float value);

/* The same bytes as another type, which is no larger, from an offset in each element. */
struct gen_operand gen_view(struct gen_operand operand, enum gen_type type, unsigned offset_B);
struct gen_operand gen_negated(struct gen_operand operand);

struct gen_operand gen_temporary(struct gen_program *p, enum gen_type type, bool varies);
struct gen_operand gen_mask(struct gen_program *p, bool varies);

/* Completes an instruction that has its opcode and operands. A mask's has one lane. */
struct gen_instruction *gen_emit(struct gen_program *p, struct gen_instruction instruction);
void gen_move(struct gen_program *p, struct gen_operand to, struct gen_operand from);

struct gen_operand gen_unary(struct gen_program *p, enum gen_opcode opcode, enum gen_type type,
                             struct gen_operand a);
struct gen_operand gen_binary(struct gen_program *p, enum gen_opcode opcode, enum gen_type type,
                              struct gen_operand a, struct gen_operand b);
struct gen_operand gen_mad(struct gen_program *p, struct gen_operand a, struct gen_operand b,
                           struct gen_operand addend);

/* An operand of this type with no modifier: the one given, if that is so already. */
struct gen_operand gen_convert(struct gen_program *p, enum gen_type type, struct gen_operand a);

struct gen_operand gen_compare(struct gen_program *p, enum gen_condition condition,
                               struct gen_operand a, struct gen_operand b);
/* GEN_AND, GEN_OR or GEN_XOR of two masks. */
struct gen_operand gen_logic(struct gen_program *p, enum gen_opcode opcode, struct gen_operand a,
                             struct gen_operand b);
struct gen_operand gen_choose(struct gen_program *p, enum gen_type type, struct gen_operand mask,
                              struct gen_operand a, struct gen_operand b);
/* GEN_LT for the smaller, or GEN_GE for the larger. */
struct gen_operand gen_extreme(struct gen_program *p, enum gen_condition which, enum gen_type type,
                               struct gen_operand a, struct gen_operand b);

/* send.c */

/* A message, as a list of values of 32 or 64 bits. */
struct gen_send {
    struct gen_message message; /* the lengths follow from the rest */
    unsigned lanes, first_lane; /* one lane takes the room of eight */
    struct gen_operand mask, header;
    struct gen_operand values[8];
    unsigned count;
    struct gen_operand to; /* for message.response registers */
};
void gen_send(struct gen_program *p, struct gen_send send);

/* payload.c */

/* Returns the offset of new bytes. */
uint32_t gen_reserve_payload(struct gen_program *p, uint32_t size_B);
struct gen_operand gen_payload(struct gen_program *p, uint32_t offset_B, enum gen_type type);
/* An immediate, as a register. */
struct gen_operand gen_literal(struct gen_program *p, struct gen_operand immediate);
