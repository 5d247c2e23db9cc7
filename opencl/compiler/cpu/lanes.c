/* Chooses the number of lanes, and connects the widened function with the CPU's primitives. */
#include "../widen/widen.h"
#include "cpu.h"

enum {
    /* Past this, the private memory of all lanes would no longer stay in a cache. */
    MAX_PRIVATE_B = 64 << 10,
    UNIFORM_ROW_ARGUMENTS = 4,
    MAX_ROW_ARGUMENTS = 12,
};

/* A lane that spins on a lock would hold up its neighbour that has it. printf keeps its order. */
static bool needs_turns(LLVMValueRef instruction)
{
    return tg_cpu_may_wait(instruction) || tg_calls(instruction, TG_PRIMITIVE "printf");
}

void tg_cpu_widen(struct tg_cpu_job *job)
{
    uint64_t private_B = 0;
    TG_EACH_INSTRUCTION (instruction, job->function) {
        private_B += LLVMIsAAllocaInst(instruction) ? tg_alloca_size_B(&job->unit, instruction) : 0;
        if (needs_turns(instruction) || private_B > MAX_PRIVATE_B)
            job->lanes = 1;
    }
    if (job->lanes > 1) {
        tg_widen(&job->unit, job->function, job->lanes, TG_WIDEN_HINTS);
        return;
    }
    /* One lane has no neighbours to share a row with. */
    TG_EACH_INSTRUCTION (instruction, job->function)
        if (tg_calls(instruction, TG_EVEN) || tg_calls(instruction, TG_ALL))
            tg_replace(instruction, LLVMConstNull(LLVMTypeOf(instruction)));
    tg_unit_run(&job->unit, "function(" TG_COMBINE ",simplifycfg,adce)");
}

static void lower_active(struct tg_cpu_job *job, LLVMValueRef call)
{
    struct tg_unit *unit = &job->unit;
    LLVMValueRef left = tg_build_call(unit, TG_PRIMITIVE "items_left", unit->i32, nullptr, 0);
    LLVMValueRef mask =
        LLVMBuildICmp(unit->builder, LLVMIntSLT, tg_steps(unit->i32, job->lanes, 0, 1),
                      tg_build_splat(unit, left, job->lanes), "");
    tg_replace(call,
               LLVMBuildInsertValue(unit->builder, LLVMGetPoison(LLVMTypeOf(call)), mask, 0, ""));
}

/* In row.cl, the result's address and the mask come first, and the lane is left out. */
static void lower_row(struct tg_cpu_job *job, LLVMValueRef call, const char *name)
{
    struct tg_unit *unit = &job->unit;
    LLVMValueRef args[MAX_ROW_ARGUMENTS];
    unsigned count = 0;
    tg_position_at_start(unit, job->function);
    args[count++] = LLVMBuildAlloca(unit->builder, LLVMTypeOf(call), "");
    LLVMPositionBuilderBefore(unit->builder, call);
    args[count++] =
        LLVMBuildZExt(unit->builder, tg_build_bits(unit, LLVMGetOperand(call, 0)), unit->i32, "");
    for (unsigned i = 1; i + 1 < LLVMGetNumArgOperands(call); i++)
        args[count++] = i <= UNIFORM_ROW_ARGUMENTS
                            ? LLVMGetOperand(call, i)
                            : tg_build_splat(unit, LLVMGetOperand(call, i), job->lanes);
    tg_build_call(unit, name, LLVMVoidTypeInContext(unit->context), args, count);
    tg_replace(call, LLVMBuildLoad2(unit->builder, LLVMTypeOf(call), args[0], ""));
}

static void lower_note(struct tg_cpu_job *job, LLVMValueRef call)
{
    job->needs.crosses_rows = true;
    LLVMInstructionEraseFromParent(call);
}

void tg_cpu_lower_wide_calls(struct tg_cpu_job *job)
{
    TG_EACH_INSTRUCTION (call, job->function) {
        if (!tg_calls(call, TG_WIDE))
            continue;
        LLVMPositionBuilderBefore(job->unit.builder, call);
        if (tg_calls(call, TG_WIDE "active"))
            lower_active(job, call);
        else if (tg_calls(call, TG_WIDE "row_read"))
            lower_row(job, call, TG_WIDE "row_read");
        else if (tg_calls(call, TG_WIDE "row_write"))
            lower_row(job, call, TG_WIDE "row_write");
        else if (tg_calls(call, TG_WIDE "note_row"))
            lower_note(job, call);
        else
            tg_fail_on(&job->unit, LLVMGetCalledValue(call), "has no form for the CPU");
    }
}
