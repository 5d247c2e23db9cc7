/* Finds whether a work-item might wait for another through memory, as on a lock or a ticket. */
#include "cpu.h"

enum {
    MAX_FOLLOWED = 1024, /* a search that goes further assumes the worst */
};

struct trail {
    LLVMValueRef list[MAX_FOLLOWED];
    size_t count;
};

/* False if there is no room. */
static bool follow(struct trail *trail, LLVMValueRef value)
{
    for (size_t i = 0; i < trail->count; i++)
        if (trail->list[i] == value)
            return true;
    if (trail->count == MAX_FOLLOWED)
        return false;
    trail->list[trail->count++] = value;
    return true;
}

static bool may_repeat(LLVMValueRef instruction)
{
    LLVMBasicBlockRef start = LLVMGetInstructionParent(instruction);
    struct trail branches = { { LLVMGetBasicBlockTerminator(start) }, 1 };
    for (size_t i = 0; i < branches.count; i++) {
        for (unsigned j = 0; j < LLVMGetNumSuccessors(branches.list[i]); j++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branches.list[i], j);
            if (next == start || !follow(&branches, LLVMGetBasicBlockTerminator(next)))
                return true;
        }
    }
    return false;
}

static bool may_decide_a_branch(LLVMValueRef instruction)
{
    struct trail values = { { instruction }, 1 };
    for (size_t i = 0; i < values.count; i++)
        TG_EACH_USE (use, values.list[i])
            if (LLVMIsATerminatorInst(LLVMGetUser(use)) || !follow(&values, LLVMGetUser(use)))
                return true;
    return false;
}

static bool may_poll(LLVMValueRef instruction)
{
    return may_decide_a_branch(instruction) && may_repeat(instruction);
}

bool tg_cpu_may_wait(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic ||
               (LLVMGetVolatile(instruction) && may_poll(instruction));
    if (LLVMIsAAtomicRMWInst(instruction))
        return LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg ||
               may_poll(instruction);
    return LLVMIsAAtomicCmpXchgInst(instruction);
}
