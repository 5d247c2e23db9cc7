#include "passes.h"

enum {
    MAX_LANES = 16
};

/* The number with only its top bit set, in every lane. */
static LLVMValueRef most_negative(LLVMTypeRef type)
{
    unsigned lanes = tg_lanes(type);
    LLVMTypeRef element = lanes > 1 ? LLVMGetElementType(type) : type;
    LLVMValueRef values[MAX_LANES];
    values[0] = LLVMConstInt(element, UINT64_C(1) << (LLVMGetIntTypeWidth(element) - 1) % 64, 0);
    for (unsigned i = 1; i < lanes; i++)
        values[i] = values[0];
    return lanes > 1 ? LLVMConstVector(values, lanes) : values[0];
}

/* Operands are frozen, so that an unset variable cannot pass the test and then trap. */
static LLVMValueRef freeze_operand(LLVMBuilderRef builder, LLVMValueRef division, unsigned index)
{
    LLVMValueRef frozen = LLVMBuildFreeze(builder, LLVMGetOperand(division, index), "");
    LLVMSetOperand(division, index, frozen);
    return frozen;
}

static void guard(LLVMBuilderRef builder, LLVMValueRef division, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMValueRef minus_one = LLVMConstAllOnes(type);
    LLVMPositionBuilderBefore(builder, division);
    LLVMValueRef divisor = freeze_operand(builder, division, 1);
    LLVMValueRef traps = LLVMBuildIsNull(builder, divisor, "");
    if (is_signed) {
        LLVMValueRef dividend = freeze_operand(builder, division, 0);
        LLVMValueRef lowest = LLVMBuildICmp(builder, LLVMIntEQ, dividend, most_negative(type), "");
        LLVMValueRef negates = LLVMBuildICmp(builder, LLVMIntEQ, divisor, minus_one, "");
        traps = LLVMBuildOr(builder, traps, LLVMBuildAnd(builder, lowest, negates, ""), "");
    }
    LLVMSetOperand(division, 1,
                   LLVMBuildSelect(builder, traps, LLVMConstNeg(minus_one), divisor, ""));
}

void tg_guard_divisions(struct tg_unit *unit)
{
    TG_EACH_FUNCTION (function, unit->module) {
        TG_EACH_INSTRUCTION (instruction, function) {
            LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
            /* A safe one is left alone, so that its dividend stays open to analysis. */
            if (tg_is_division(instruction) && !tg_has_safe_divisor(instruction) &&
                tg_lanes(LLVMTypeOf(instruction)) <= MAX_LANES)
                guard(unit->builder, instruction, opcode == LLVMSDiv || opcode == LLVMSRem);
        }
    }
}
