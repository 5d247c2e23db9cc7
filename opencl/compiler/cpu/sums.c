/*
 * A histogram's atomic additions would keep threads fighting over a few cache lines. If nothing
 * can tell, each thread collects them in a table instead, and adds that when the launch ends.
 */
#include "cpu.h"

enum {
    MAX_BLOCKS = 256,
};

struct blocks {
    LLVMBasicBlockRef list[MAX_BLOCKS];
    size_t count;
};

static bool is_global(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == TG_SPACE_GLOBAL;
}

static bool is_sum(const struct tg_unit *unit, LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) &&
           LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpAdd &&
           is_global(LLVMGetOperand(instruction, 0)) && LLVMTypeOf(instruction) == unit->i32 &&
           !LLVMGetFirstUse(instruction);
}

static bool could_tell(const struct tg_unit *unit, LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) ||
        LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
        return is_global(LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) != nullptr)) &&
               !is_sum(unit, instruction);
    return LLVMIsAFenceInst(instruction) || tg_calls(instruction, TG_PRIMITIVE "barrier") ||
           tg_calls(instruction, TG_PRIMITIVE "fence");
}

/* Another group may be waiting for a sum, before it comes to its own. */
static bool could_await(LLVMValueRef instruction)
{
    return tg_cpu_may_wait(instruction) ||
           (LLVMIsAAtomicRMWInst(instruction) && is_global(LLVMGetOperand(instruction, 0)) &&
            LLVMGetFirstUse(instruction));
}

/* Looks from an instruction to the end of its block, and lists the blocks that follow. */
static bool passes(const struct tg_unit *unit, LLVMValueRef first, struct blocks *later)
{
    TG_EACH (instruction, first, LLVMGetNextInstruction)
        if (could_tell(unit, instruction))
            return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(first));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        size_t place = 0;
        while (place < later->count && later->list[place] != LLVMGetSuccessor(branch, i))
            place++;
        if (place == MAX_BLOCKS)
            return false;
        later->list[place] = LLVMGetSuccessor(branch, i);
        later->count += place == later->count;
    }
    return true;
}

void tg_cpu_find_sums(struct tg_cpu_job *job)
{
    struct blocks later = { .count = 0 };
    bool has_sums = false;
    TG_EACH_INSTRUCTION (instruction, job->function) {
        if (could_await(instruction))
            return;
        if (!is_sum(&job->unit, instruction))
            continue;
        if (!passes(&job->unit, instruction, &later))
            return;
        has_sums = true;
    }
    for (size_t i = 0; i < later.count; i++)
        if (!passes(&job->unit, LLVMGetFirstInstruction(later.list[i]), &later))
            return;
    job->needs.collects_sums = has_sums;
}

void tg_cpu_collect_sums(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    TG_EACH_INSTRUCTION (sum, job->function) {
        if (!job->needs.collects_sums || !is_sum(unit, sum))
            continue;
        LLVMPositionBuilderBefore(unit->builder, sum);
        LLVMValueRef args[] = { LLVMGetOperand(sum, 0), LLVMGetOperand(sum, 1) };
        tg_build_call(unit, TG_PRIMITIVE "add_later", LLVMVoidTypeInContext(unit->context), args,
                      2);
        LLVMInstructionEraseFromParent(sum);
    }
}
