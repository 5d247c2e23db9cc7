/* Puts addresses and loop counters in the forms whose strides can be followed. */
#include "widener.h"

static void split(struct tg_unit *unit, LLVMValueRef address)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    LLVMValueRef pointer = LLVMGetOperand(address, 0);
    LLVMPositionBuilderBefore(builder, address);
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        LLVMValueRef index =
            LLVMBuildIntCast2(builder, LLVMGetOperand(address, i), unit->i64, 1, "");
        LLVMTypeRef step = type;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = LLVMConstIntGetZExtValue(index);
            index = tg_i64(unit, tg_member_offset_B(unit, type, member));
            step = unit->i8;
            type = tg_member_type(type, member);
        } else if (i > 1) {
            step = type = LLVMGetElementType(type);
        }
        pointer = LLVMBuildGEP2(builder, step, pointer, &index, 1, "");
    }
    tg_replace(address, pointer);
}

void tg_split_addresses(struct tg_unit *unit, LLVMValueRef function)
{
    TG_EACH_INSTRUCTION (instruction, function)
        if (LLVMIsAGetElementPtrInst(instruction))
            split(unit, instruction);
}

static LLVMValueRef step_of(LLVMValueRef phi, LLVMValueRef next)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
    if ((opcode == LLVMAdd || opcode == LLVMGetElementPtr) && LLVMGetOperand(next, 0) == phi)
        return LLVMGetOperand(next, 1);
    return opcode == LLVMAdd && LLVMGetOperand(next, 1) == phi ? LLVMGetOperand(next, 0) : nullptr;
}

static void rebase(struct tg_unit *unit, LLVMValueRef phi, unsigned latch)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef start = LLVMGetIncomingValue(phi, !latch), next = LLVMGetIncomingValue(phi, latch);
    LLVMValueRef step = step_of(phi, next), body = phi;
    LLVMPositionBuilderBefore(builder, phi);
    LLVMValueRef distance = LLVMBuildPhi(builder, LLVMTypeOf(step), "");
    LLVMPositionBuilderBefore(builder, next);
    LLVMValueRef values[] = { LLVMConstNull(LLVMTypeOf(step)),
                              LLVMBuildAdd(builder, distance, step, "") };
    LLVMBasicBlockRef blocks[] = { LLVMGetIncomingBlock(phi, !latch),
                                   LLVMGetIncomingBlock(phi, latch) };
    LLVMAddIncoming(distance, values, blocks, 2);

    while (LLVMIsAPHINode(body))
        body = LLVMGetNextInstruction(body);
    LLVMPositionBuilderBefore(builder, body);
    tg_replace(phi, LLVMIsAGetElementPtrInst(next)
                        ? LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(next), start,
                                        &distance, 1, "")
                        : LLVMBuildAdd(builder, start, distance, ""));
}

/* A counter becomes its start plus a distance, which is uniform even if the start is not. */
void tg_rebase_counters(struct tg_unit *unit, LLVMValueRef function)
{
    TG_EACH_INSTRUCTION (phi, function) {
        if (!LLVMIsAPHINode(phi) || LLVMCountIncoming(phi) != 2)
            continue;
        unsigned latch = step_of(phi, LLVMGetIncomingValue(phi, 1)) != nullptr;
        if (step_of(phi, LLVMGetIncomingValue(phi, latch)) &&
            LLVMIsAInstruction(LLVMGetIncomingValue(phi, !latch)))
            rebase(unit, phi, latch);
    }
}
