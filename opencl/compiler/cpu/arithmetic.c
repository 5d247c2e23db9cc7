/* LLVM would take these apart, lane by lane. */
#include "cpu.h"

/* A double holds any quotient of 32-bit integers closely enough to be cut to the right one. */
static void divide(struct tg_unit *unit, LLVMValueRef division)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMTypeRef type = LLVMTypeOf(division);
    LLVMTypeRef reals = LLVMVectorType(LLVMDoubleTypeInContext(unit->context), tg_lanes(type));
    LLVMValueRef a = LLVMGetOperand(division, 0), b = LLVMGetOperand(division, 1);
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef dividend = LLVMBuildCast(builder, to_real, a, reals, "");
    LLVMValueRef result =
        LLVMBuildFDiv(builder, dividend, LLVMBuildCast(builder, to_real, b, reals, ""), "");
    result = LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, result, type, "");
    if (opcode == LLVMSRem || opcode == LLVMURem)
        result = LLVMBuildSub(builder, a, LLVMBuildMul(builder, result, b, ""), "");
    tg_replace(division, result);
}

static LLVMValueRef unless(struct tg_unit *unit, LLVMValueRef result, LLVMValueRef real,
                           LLVMRealPredicate order, double limit, uint64_t instead)
{
    unsigned lanes = tg_lanes(LLVMTypeOf(real));
    LLVMValueRef bound = LLVMConstReal(LLVMGetElementType(LLVMTypeOf(real)), limit);
    LLVMValueRef passes =
        LLVMBuildFCmp(unit->builder, order, real, tg_build_splat(unit, bound, lanes), "");
    LLVMValueRef other = LLVMConstInt(LLVMGetElementType(LLVMTypeOf(result)), instead, false);
    return LLVMBuildSelect(unit->builder, passes, tg_build_splat(unit, other, lanes), result, "");
}

static void saturate(struct tg_unit *unit, LLVMValueRef call, unsigned bits, bool is_signed)
{
    LLVMValueRef real = LLVMGetOperand(call, 0);
    LLVMValueRef result = LLVMBuildCast(unit->builder, is_signed ? LLVMFPToSI : LLVMFPToUI, real,
                                        LLVMTypeOf(call), "");
    uint64_t max = UINT64_MAX >> (64 - bits + is_signed);
    double limit = 2 * (double)((max >> 1) + 1);
    result = unless(unit, result, real, LLVMRealOGE, limit, max);
    if (is_signed)
        result = unless(unit, result, real, LLVMRealOLE, -limit, max + 1);
    tg_replace(call, unless(unit, result, real, is_signed ? LLVMRealUNO : LLVMRealULE, 0, 0));
}

void tg_cpu_lower_arithmetic(struct tg_cpu_job *job)
{
    TG_EACH_INSTRUCTION (instruction, job->function) {
        LLVMTypeRef type = LLVMTypeOf(instruction);
        if (tg_lanes(type) == 1 || LLVMGetTypeKind(LLVMGetElementType(type)) != LLVMIntegerTypeKind)
            continue;
        unsigned bits = LLVMGetIntTypeWidth(LLVMGetElementType(type));
        LLVMPositionBuilderBefore(job->unit.builder, instruction);
        if (tg_is_division(instruction) && bits <= 32 &&
            !LLVMIsConstant(LLVMGetOperand(instruction, 1)))
            divide(&job->unit, instruction);
        else if (tg_calls(instruction, "llvm.fptosi.sat") ||
                 tg_calls(instruction, "llvm.fptoui.sat"))
            saturate(&job->unit, instruction, bits, tg_calls(instruction, "llvm.fptosi.sat"));
    }
}
