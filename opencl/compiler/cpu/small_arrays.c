/*
 * Lanes that index a short private array each in their own way, as when sorting a window. Blending
 * every row that they might mean is several times faster than going lane by lane.
 */
#include "../widen/widen.h"
#include "access.h"
#include "util.h"

enum {
    MAX_ROWS = 32,
    MAX_BLENDS = 2048, /* in one kernel, to bound the time to compile it */
};

/* An access may touch the rows at first_B, first_B + step_B and so on, up to end_B. */
struct reach {
    LLVMValueRef lanes; /* the address of each lane's first word */
    uint64_t first_B, step_B, end_B;
};

static uint64_t step_of(const struct tg_unit *unit, LLVMValueRef address)
{
    return tg_size_B(unit, LLVMGetGEPSourceElementType(address));
}

/* False unless the addresses are in an interleaved array. */
static bool find_reach(const struct tg_unit *unit, LLVMValueRef address, struct reach *reach)
{
    uint64_t constant_B = 0, steps_B = 0;
    for (; LLVMIsAGetElementPtrInst(address) && !LLVMIsAAllocaInst(LLVMGetOperand(address, 0));
         address = LLVMGetOperand(address, 0)) {
        LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(address, 1));
        if (index)
            constant_B += LLVMConstIntGetSExtValue(index) * step_of(unit, address);
        else
            steps_B |= step_of(unit, address);
    }
    if (!LLVMIsAGetElementPtrInst(address) || !steps_B)
        return false;
    LLVMTypeRef array = LLVMGetAllocatedType(LLVMGetOperand(address, 0));
    if (LLVMGetTypeKind(array) != LLVMArrayTypeKind ||
        tg_lanes(LLVMGetElementType(array)) != TG_CPU_LANES)
        return false;
    uint64_t row_B = tg_size_B(unit, LLVMGetElementType(array));
    uint64_t step_B = tg_max(steps_B & -steps_B, row_B);
    *reach = (struct reach){ address, constant_B % step_B / row_B * row_B, step_B,
                             tg_size_B(unit, array) };
    return true;
}

/* Each lane's distance from its first word. */
static LLVMValueRef distances(struct tg_unit *unit, LLVMValueRef address, LLVMValueRef lanes)
{
    LLVMTypeRef type = LLVMVectorType(unit->i32, TG_CPU_LANES);
    LLVMValueRef sum = LLVMConstNull(type);
    for (; address != lanes; address = LLVMGetOperand(address, 0)) {
        LLVMValueRef index = tg_build_splat(unit, LLVMGetOperand(address, 1), TG_CPU_LANES);
        LLVMValueRef step = tg_steps(unit->i32, TG_CPU_LANES, (int64_t)step_of(unit, address), 0);
        index = LLVMBuildIntCast2(unit->builder, index, type, true, "");
        sum = LLVMBuildAdd(unit->builder, sum, LLVMBuildMul(unit->builder, index, step, ""), "");
    }
    return LLVMBuildFreeze(unit->builder, sum, "");
}

static void blend(struct tg_unit *unit, LLVMValueRef call, struct reach reach, bool loads)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMPositionBuilderBefore(builder, call);
    LLVMValueRef at = distances(unit, LLVMGetOperand(call, 1), reach.lanes);
    LLVMValueRef value =
        loads ? LLVMConstNull(LLVMStructGetTypeAtIndex(LLVMTypeOf(call), 0))
              : tg_build_splat(unit, LLVMGetOperand(call, TG_FIRST_VALUE), TG_CPU_LANES);
    if (!loads) /* no row is at -1 */
        at = LLVMBuildSelect(builder, LLVMGetOperand(call, 0), at, LLVMConstAllOnes(LLVMTypeOf(at)),
                             "");
    for (uint64_t row_B = reach.first_B; row_B < reach.end_B; row_B += reach.step_B) {
        LLVMValueRef row = tg_build_offset(unit, LLVMGetOperand(reach.lanes, 0), row_B);
        LLVMValueRef old = LLVMBuildLoad2(builder, LLVMTypeOf(value), row, "");
        LLVMSetAlignment(old, TG_CPU_LANES);
        LLVMValueRef is_meant = LLVMBuildICmp(
            builder, LLVMIntEQ, at, tg_steps(unit->i32, TG_CPU_LANES, (int64_t)row_B, 0), "");
        if (loads)
            value = LLVMBuildSelect(builder, is_meant, old, value, "");
        else
            LLVMSetAlignment(
                LLVMBuildStore(builder, LLVMBuildSelect(builder, is_meant, value, old, ""), row),
                TG_CPU_LANES);
    }
    if (loads)
        tg_replace(call,
                   LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(call)), value, 0, ""));
    else
        LLVMInstructionEraseFromParent(call);
}

void tg_cpu_blend_small_arrays(struct tg_cpu_job *job)
{
    uint64_t blends = 0;
    TG_EACH_INSTRUCTION (call, job->function) {
        bool loads = tg_calls(call, TG_WIDE "load");
        struct reach reach;
        if ((!loads && !tg_calls(call, TG_WIDE "store")) ||
            !find_reach(&job->unit, LLVMGetOperand(call, 1), &reach))
            continue;
        uint64_t rows = tg_div_up(reach.end_B, reach.step_B);
        if (rows > MAX_ROWS || blends + rows > MAX_BLENDS)
            continue;
        blends += rows;
        blend(&job->unit, call, reach, loads);
    }
}
