#include "../descriptor.h"
#include "../passes/passes.h"
#include "cpu.h"

#define ARGS TG_PRIMITIVE "args"

enum {
    /* With more filtered rows than this, a choice of routes for each would take seconds to compile.
     */
    MAX_PAIRS = 24,
};

static bool is_field(LLVMValueRef instruction)
{
    if (!LLVMIsAGetElementPtrInst(instruction))
        return LLVMIsALoadInst(instruction) || LLVMIsAIntToPtrInst(instruction);
    for (int i = 1; i < LLVMGetNumOperands(instruction); i++)
        if (!LLVMIsAConstantInt(LLVMGetOperand(instruction, i)))
            return false;
    return true;
}

/* It takes one load to reach a descriptor, and one to read its field. */
static void hoist_fields(struct tg_unit *unit, LLVMValueRef pointer, unsigned loads)
{
    TG_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_field(user))
            continue;
        LLVMInstructionRemoveFromParent(user);
        LLVMInsertIntoBuilder(unit->builder, user);
        if (LLVMIsALoadInst(user))
            tg_set_invariant(unit, user);
        if (!LLVMIsALoadInst(user) || loads > 1)
            hoist_fields(unit, user, LLVMIsALoadInst(user) ? loads - 1 : loads);
    }
}

/* From the function's start, the loads of descriptors can leave the loop over work-items. */
static void hoist_descriptors(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    LLVMValueRef declared = LLVMGetNamedFunction(unit->module, ARGS);
    if (!declared)
        return;
    tg_position_at_start(unit, job->function);
    LLVMValueRef args =
        LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(declared), declared, nullptr, 0, "");
    LLVMValueRef place = LLVMBuildFreeze(unit->builder, args, ""); /* one that stays where it is */
    TG_EACH_USE (use, declared)
        if (LLVMGetUser(use) != args)
            tg_replace(LLVMGetUser(use), args);
    LLVMPositionBuilderBefore(unit->builder, place);
    hoist_fields(unit, args, 2);
    LLVMInstructionEraseFromParent(place);
}

static void count_pairs(struct tg_cpu_job *job)
{
    unsigned pairs = 0;
    TG_EACH_INSTRUCTION (instruction, job->function)
        pairs += tg_calls(instruction, TG_PRIMITIVE "texel_pair");
    LLVMValueRef question = LLVMGetNamedFunction(job->unit.module, TG_PRIMITIVE "has_many_pairs");
    if (!question)
        return;
    TG_EACH_USE (use, question)
        tg_replace(LLVMGetUser(use), LLVMConstInt(job->unit.i1, pairs > MAX_PAIRS, false));
}

void tg_cpu_inline_images(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    if (job->key.size_B == sizeof(union tg_constant_arg))
        return;
    tg_cpu_link_library(unit);
    if (unit->error)
        return;
    count_pairs(job);
    tg_inline_all(unit);
    tg_unit_run(unit, "function(" TG_COMBINE ",simplifycfg)");
    hoist_descriptors(job);
    tg_unit_run(unit, "function(early-cse)");
}
