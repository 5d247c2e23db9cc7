/* Reading and editing LLVM's IR: what its C interface leaves out. */
#pragma once

#include "unit.h"

enum tg_space {
    TG_SPACE_PRIVATE = 0,
    TG_SPACE_GLOBAL = 1,
    TG_SPACE_LOCAL = 3,
    TG_SPACE_CONSTANT = 4,
};

/* Functions with this prefix are primitives: they stay calls until a device lowers them. */
#define TG_PRIMITIVE "__tg_"

/* The loops' bodies may remove the current item, and do not visit what they add right after it. */
#define TG_EACH(item, first, next)                                               \
    for (typeof(first)(item) = (first), item##_next; /* NOLINT(*-parentheses) */ \
         (item) && (item##_next = next(item), true); (item) = item##_next)
#define TG_EACH_FUNCTION(item, module) \
    TG_EACH (item, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define TG_EACH_GLOBAL(item, module) TG_EACH (item, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define TG_EACH_BLOCK(item, function) \
    TG_EACH (item, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define TG_EACH_INSTRUCTION(item, function) \
    TG_EACH (item, tg_first_instruction(function), tg_next_instruction)
#define TG_EACH_USE(item, value) TG_EACH (item, LLVMGetFirstUse(value), LLVMGetNextUse)

/* Through all of a function's blocks. NULL at the end. */
LLVMValueRef tg_first_instruction(LLVMValueRef function);
LLVMValueRef tg_next_instruction(LLVMValueRef instruction);

const char *tg_name(LLVMValueRef value);
bool tg_has_prefix(const char *text, const char *prefix);

/* Logs an error about a function or a variable, by its name in the source. */
void tg_fail_on(struct tg_unit *unit, LLVMValueRef global, const char *problem);

/* Whether a function or variable is used, and neither defined nor left to the device. */
bool tg_is_undefined(LLVMValueRef global);

/* Whether an instruction calls a function whose name starts so. */
bool tg_calls(LLVMValueRef instruction, const char *prefix);

uint64_t tg_size_B(const struct tg_unit *unit, LLVMTypeRef type);
uint64_t tg_alloca_size_B(const struct tg_unit *unit, LLVMValueRef alloca);

/* 1 for a scalar. */
unsigned tg_lanes(LLVMTypeRef type);

/* The struct that a parameter passes by value, or NULL. */
LLVMTypeRef tg_byval_type(LLVMValueRef function, unsigned parameter);

bool tg_is_division(LLVMValueRef instruction); /* of integers, or its remainder */
bool tg_has_safe_divisor(LLVMValueRef division);

LLVMValueRef tg_i32(const struct tg_unit *unit, uint32_t value);
LLVMValueRef tg_i64(const struct tg_unit *unit, uint64_t value);

/* The constant vector of first, first + step, ... It has at most 256 lanes. */
LLVMValueRef tg_steps(LLVMTypeRef integer, unsigned lanes, int64_t first, int64_t step);

unsigned tg_metadata_kind(const struct tg_unit *unit, const char *name);
void tg_set_invariant(const struct tg_unit *unit, LLVMValueRef load);

unsigned tg_attribute_kind(const char *name);
void tg_add_attribute(struct tg_unit *unit, LLVMValueRef function, const char *name);

/* Kernels carry notes for later steps. One that was never set reads as 0. */
#define TG_NOTE_KERNEL "tegula-kernel"
#define TG_NOTE_LOCAL_B "tegula-local-bytes"
void tg_set_note(struct tg_unit *unit, LLVMValueRef function, const char *note, uint64_t value);
uint64_t tg_note(LLVMValueRef function, const char *note);

/* Calls a function by name, declaring it if need be. */
LLVMValueRef tg_build_call(struct tg_unit *unit, const char *name, LLVMTypeRef result,
                           LLVMValueRef *args, unsigned count);
/* `types` are those that the intrinsic is overloaded on. */
LLVMValueRef tg_build_intrinsic(struct tg_unit *unit, const char *name, LLVMTypeRef *types,
                                unsigned type_count, LLVMValueRef *args, unsigned count);
/* A vector stays as it is. */
LLVMValueRef tg_build_splat(struct tg_unit *unit, LLVMValueRef value, unsigned lanes);
/* A mask as an integer, and whether that is not 0. */
LLVMValueRef tg_build_bits(struct tg_unit *unit, LLVMValueRef mask);
LLVMValueRef tg_build_any(struct tg_unit *unit, LLVMValueRef mask);
LLVMValueRef tg_build_offset(struct tg_unit *unit, LLVMValueRef pointer, uint64_t offset_B);

/* An empty block, placed right after the builder's. */
LLVMBasicBlockRef tg_add_next_block(struct tg_unit *unit);

/* These move the builder. */
void tg_position_at_start(struct tg_unit *unit, LLVMValueRef function);
/* Moves what precedes an instruction to a new block, which it returns, and branches from there. */
LLVMBasicBlockRef tg_split_before(struct tg_unit *unit, LLVMValueRef instruction);

/* Erases an instruction, and gives its users another value. */
void tg_replace(LLVMValueRef instruction, LLVMValueRef value);
