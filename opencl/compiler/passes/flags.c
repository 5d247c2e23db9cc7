/*
 * Code for GPUs takes a lock as `while (!done) if (try_lock()) { ...; unlock(); done = true; }`.
 * If LLVM saw through the flag, it would move the body after the loop, where the lane that has the
 * lock waits for those that want it. So branches on flags are hidden until the optimiser is done.
 */
#include "passes.h"

#define HIDDEN TG_PRIMITIVE "hidden"

enum {
    MAX_DEPTH = 8, /* which also ends the way round a loop */
    MAX_STEPS = 256,
};

static bool is_flag(LLVMValueRef value, unsigned depth, unsigned *steps)
{
    if (LLVMIsAConstant(value) || depth == MAX_DEPTH)
        return true;
    if (++*steps > MAX_STEPS ||
        !(LLVMIsAPHINode(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value) ||
          LLVMGetInstructionOpcode(value) == LLVMXor))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_flag(LLVMGetOperand(value, i), depth + 1, steps))
            return false;
    return true;
}

static bool may_lock(LLVMValueRef function)
{
    TG_EACH_INSTRUCTION (atomic, function)
        if (LLVMIsAAtomicCmpXchgInst(atomic) ||
            (LLVMIsAAtomicRMWInst(atomic) && LLVMGetFirstUse(atomic) &&
             LLVMGetAtomicRMWBinOp(atomic) != LLVMAtomicRMWBinOpAdd))
            return true;
    return false;
}

void tg_hide_flags(struct tg_unit *unit, LLVMValueRef function)
{
    if (!may_lock(function))
        return;
    TG_EACH_BLOCK (block, function) {
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
        LLVMValueRef flag =
            branch && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : nullptr;
        if (!flag || LLVMIsAConstant(flag) || !is_flag(flag, 0, &(unsigned){}))
            continue;
        LLVMPositionBuilderBefore(unit->builder, branch);
        LLVMSetCondition(branch, tg_build_call(unit, HIDDEN, unit->i1, &flag, 1));
    }
}

void tg_show_flags(LLVMValueRef function)
{
    LLVMValueRef hidden = LLVMGetNamedFunction(LLVMGetGlobalParent(function), HIDDEN);
    if (!hidden)
        return;
    TG_EACH_USE (use, hidden)
        tg_replace(LLVMGetUser(use), LLVMGetOperand(LLVMGetUser(use), 0));
    LLVMDeleteFunction(hidden);
}
