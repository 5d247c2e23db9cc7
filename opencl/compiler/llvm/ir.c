#include "ir.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static LLVMValueRef first_from(LLVMBasicBlockRef block)
{
    return block ? LLVMGetFirstInstruction(block) : nullptr;
}

LLVMValueRef tg_first_instruction(LLVMValueRef function)
{
    return first_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef tg_next_instruction(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

const char *tg_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool tg_has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool tg_calls(LLVMValueRef instruction, const char *prefix)
{
    return LLVMIsACallInst(instruction) &&
           tg_has_prefix(tg_name(LLVMGetCalledValue(instruction)), prefix);
}

uint64_t tg_size_B(const struct tg_unit *unit, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type);
}

uint64_t tg_alloca_size_B(const struct tg_unit *unit, LLVMValueRef alloca)
{
    return tg_size_B(unit, LLVMGetAllocatedType(alloca)) *
           LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0));
}

unsigned tg_lanes(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

bool tg_is_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMUDiv || opcode == LLVMURem;
}

bool tg_has_safe_divisor(LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMIsAConstantInt(LLVMGetOperand(division, 1));
    return divisor && LLVMConstIntGetSExtValue(divisor) > 0;
}

LLVMValueRef tg_i32(const struct tg_unit *unit, uint32_t value)
{
    return LLVMConstInt(unit->i32, value, false);
}

LLVMValueRef tg_i64(const struct tg_unit *unit, uint64_t value)
{
    return LLVMConstInt(unit->i64, value, false);
}

LLVMValueRef tg_steps(LLVMTypeRef integer, unsigned lanes, int64_t first, int64_t step)
{
    LLVMValueRef values[256];
    for (unsigned i = 0; i < lanes; i++)
        values[i] = LLVMConstInt(integer, first + i * step, true);
    return LLVMConstVector(values, lanes);
}

unsigned tg_metadata_kind(const struct tg_unit *unit, const char *name)
{
    return LLVMGetMDKindIDInContext(unit->context, name, strlen(name));
}

void tg_set_invariant(const struct tg_unit *unit, LLVMValueRef load)
{
    LLVMSetMetadata(load, tg_metadata_kind(unit, "invariant.load"),
                    LLVMMDNodeInContext(unit->context, nullptr, 0));
}

unsigned tg_attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMTypeRef tg_byval_type(LLVMValueRef function, unsigned parameter)
{
    LLVMAttributeRef byval =
        LLVMGetEnumAttributeAtIndex(function, parameter + 1, tg_attribute_kind("byval"));
    return byval ? LLVMGetTypeAttributeValue(byval) : nullptr;
}

void tg_add_attribute(struct tg_unit *unit, LLVMValueRef function, const char *name)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(unit->context, tg_attribute_kind(name), 0));
}

void tg_set_note(struct tg_unit *unit, LLVMValueRef function, const char *note, uint64_t value)
{
    char text[24];
    int length = snprintf(text, sizeof text, "%" PRIu64, value);
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(unit->context, note, strlen(note), text, length));
}

uint64_t tg_note(LLVMValueRef function, const char *note)
{
    unsigned length;
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, note, strlen(note));
    return attribute ? strtoull(LLVMGetStringAttributeValue(attribute, &length), nullptr, 10) : 0;
}

LLVMValueRef tg_build_call(struct tg_unit *unit, const char *name, LLVMTypeRef result,
                           LLVMValueRef *args, unsigned count)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function) {
        LLVMTypeRef *types = tg_unit_alloc(unit, count, sizeof(LLVMTypeRef));
        if (!types)
            return LLVMGetPoison(result);
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(args[i]);
        function = LLVMAddFunction(unit->module, name, LLVMFunctionType(result, types, count, 0));
        tg_add_attribute(unit, function, "nounwind");
        free(types);
    }
    return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, args, count,
                          "");
}

LLVMValueRef tg_build_intrinsic(struct tg_unit *unit, const char *name, LLVMTypeRef *types,
                                unsigned type_count, LLVMValueRef *args, unsigned count)
{
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        unit->module, LLVMLookupIntrinsicID(name, strlen(name)), types, type_count);
    return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, args, count,
                          "");
}

LLVMValueRef tg_build_splat(struct tg_unit *unit, LLVMValueRef value, unsigned lanes)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind)
        return value;
    LLVMValueRef none = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), lanes));
    LLVMValueRef one = LLVMBuildInsertElement(unit->builder, none, value, tg_i64(unit, 0), "");
    return LLVMBuildShuffleVector(unit->builder, one, none, tg_steps(unit->i32, lanes, 0, 0), "");
}

LLVMValueRef tg_build_bits(struct tg_unit *unit, LLVMValueRef mask)
{
    LLVMTypeRef bits = LLVMIntTypeInContext(unit->context, tg_lanes(LLVMTypeOf(mask)));
    return LLVMBuildBitCast(unit->builder, mask, bits, "");
}

LLVMValueRef tg_build_any(struct tg_unit *unit, LLVMValueRef mask)
{
    return LLVMBuildIsNotNull(unit->builder, tg_build_bits(unit, mask), "");
}

LLVMValueRef tg_build_offset(struct tg_unit *unit, LLVMValueRef pointer, uint64_t offset_B)
{
    LLVMValueRef offset = LLVMConstInt(unit->i64, offset_B, false);
    return LLVMBuildInBoundsGEP2(unit->builder, unit->i8, pointer, &offset, 1, "");
}

LLVMBasicBlockRef tg_add_next_block(struct tg_unit *unit)
{
    LLVMBasicBlockRef block = LLVMCreateBasicBlockInContext(unit->context, "");
    LLVMInsertExistingBasicBlockAfterInsertBlock(unit->builder, block);
    return block;
}

void tg_position_at_start(struct tg_unit *unit, LLVMValueRef function)
{
    LLVMPositionBuilderBefore(unit->builder, tg_first_instruction(function));
}

LLVMBasicBlockRef tg_split_before(struct tg_unit *unit, LLVMValueRef instruction)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(unit->context, tail, "");
    LLVMPositionBuilderAtEnd(unit->builder, head);
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != instruction;) {
        LLVMInstructionRemoveFromParent(first);
        LLVMInsertIntoBuilder(unit->builder, first);
    }
    /* Replacing a block also rewrites its successors' phis, unless it has no terminator. */
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(tail);
    LLVMInstructionRemoveFromParent(terminator);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
    LLVMBuildBr(unit->builder, tail);
    LLVMPositionBuilderAtEnd(unit->builder, tail);
    LLVMInsertIntoBuilder(unit->builder, terminator);
    return head;
}

void tg_replace(LLVMValueRef instruction, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

bool tg_is_undefined(LLVMValueRef global)
{
    const char *name = tg_name(global);
    /* clang believes that it compiles for NVIDIA, and offers that target's intrinsics. */
    bool is_intrinsic = tg_has_prefix(name, "llvm.") && !tg_has_prefix(name, "llvm.nvvm.");
    return LLVMIsDeclaration(global) && LLVMGetFirstUse(global) && !is_intrinsic &&
           !tg_has_prefix(name, TG_PRIMITIVE);
}

/* An overloaded function's name is mangled as _Z, its length, itself and its parameters. */
void tg_fail_on(struct tg_unit *unit, LLVMValueRef global, const char *problem)
{
    const char *name = tg_name(global);
    size_t length = strlen(name);
    if (tg_has_prefix(name, "_Z")) {
        char *start;
        length = strtoul(name + 2, &start, 10);
        name = start;
    }
    tg_fail(unit, "'%.*s' %s", (int)length, name, problem);
}
