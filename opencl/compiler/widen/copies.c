/* memcpy, memmove and memset become loops of loads and stores, which widen like any other. */
#include "widener.h"

#include "util.h"

enum {
    MAX_STEP_B = 4, /* what most private arrays hold, so that they can still be interleaved */
};

static uint64_t alignment_of(LLVMValueRef call, unsigned argument)
{
    LLVMAttributeRef align =
        LLVMGetCallSiteEnumAttribute(call, argument + 1, tg_attribute_kind("align"));
    return align ? LLVMGetEnumAttributeValue(align) : 1;
}

static uint64_t step_of(LLVMValueRef call, bool fills)
{
    LLVMValueRef size = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    uint64_t bits = MAX_STEP_B | alignment_of(call, 0) | (fills ? 0 : alignment_of(call, 1)) |
                    (size ? LLVMConstIntGetZExtValue(size) : 1);
    return bits & -bits;
}

static void move_word(struct tg_unit *unit, LLVMValueRef call, LLVMTypeRef word, LLVMValueRef index,
                      LLVMValueRef count)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1), value;
    if (tg_calls(call, "llvm.memmove")) {
        LLVMValueRef rises =
            LLVMBuildICmp(builder, LLVMIntUGT, LLVMBuildPtrToInt(builder, to, unit->i64, ""),
                          LLVMBuildPtrToInt(builder, from, unit->i64, ""), "");
        LLVMValueRef mirrored = LLVMBuildAdd(builder, count, LLVMBuildNot(builder, index, ""), "");
        index = LLVMBuildSelect(builder, rises, mirrored, index, "");
    }
    if (tg_calls(call, "llvm.memset"))
        value = LLVMBuildMul(builder, LLVMBuildZExtOrBitCast(builder, from, word, ""),
                             LLVMConstInt(word, 0x01010101U >> (32 - LLVMGetIntTypeWidth(word)), 0),
                             "");
    else
        value =
            LLVMBuildLoad2(builder, word, LLVMBuildGEP2(builder, word, from, &index, 1, ""), "");
    LLVMBuildStore(builder, value, LLVMBuildGEP2(builder, word, to, &index, 1, ""));
}

static void expand(struct tg_unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    uint64_t step_B = step_of(call, tg_calls(call, "llvm.memset"));
    LLVMPositionBuilderBefore(builder, call);
    LLVMValueRef size = LLVMBuildZExtOrBitCast(builder, LLVMGetOperand(call, 2), unit->i64, "");
    LLVMValueRef count = LLVMBuildUDiv(builder, size, tg_i64(unit, step_B), "");

    LLVMBasicBlockRef before = tg_split_before(unit, call), after = LLVMGetInstructionParent(call);
    LLVMBasicBlockRef test = LLVMInsertBasicBlockInContext(unit->context, after, "");
    LLVMBasicBlockRef body = LLVMInsertBasicBlockInContext(unit->context, after, "");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, test);
    LLVMPositionBuilderAtEnd(builder, test);
    LLVMValueRef index = LLVMBuildPhi(builder, unit->i64, "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, index, count, ""), body, after);

    LLVMPositionBuilderAtEnd(builder, body);
    move_word(unit, call, LLVMIntTypeInContext(unit->context, 8 * step_B), index, count);
    LLVMValueRef indices[] = { tg_i64(unit, 0), LLVMBuildAdd(builder, index, tg_i64(unit, 1), "") };
    LLVMAddIncoming(index, indices, (LLVMBasicBlockRef[]){ before, body }, TG_COUNT(indices));
    LLVMBuildBr(builder, test);
    LLVMInstructionEraseFromParent(call);
}

void tg_expand_copies(struct tg_unit *unit, LLVMValueRef function)
{
    /* An alloca must stay in the first block, which a loop may be about to split. */
    LLVMValueRef first = tg_first_instruction(function);
    LLVMPositionBuilderBefore(unit->builder, first);
    TG_EACH (instruction, LLVMGetNextInstruction(first), LLVMGetNextInstruction) {
        if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstant(LLVMGetOperand(instruction, 0))) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(unit->builder, instruction);
        }
    }
    TG_EACH_INSTRUCTION (instruction, function)
        if (LLVMIsAMemIntrinsic(instruction))
            expand(unit, instruction);
}
