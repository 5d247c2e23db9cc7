/*
 * LLVM unrolls as if for a CPU. Here a private array or a table costs a message for each access
 * unless its indices become constants, so larger loops are worth it.
 */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "select.h"

enum {
    MAX_UNROLLED = 1024, /* instructions */
    MAX_DEPTH = 3,
};

static void ask_for_unrolling(struct tg_unit *unit, LLVMValueRef branch, unsigned loop_kind)
{
    const char *name = "llvm.loop.unroll.full";
    LLVMMetadataRef hint = LLVMMDStringInContext2(unit->context, name, strlen(name));
    LLVMMetadataRef parts[] = { LLVMTemporaryMDNode(unit->context, nullptr, 0),
                                LLVMMDNodeInContext2(unit->context, &hint, 1) };
    LLVMMetadataRef loop = LLVMMDNodeInContext2(unit->context, parts, 2);
    LLVMMetadataReplaceAllUsesWith(parts[0], loop); /* a loop's first part is itself */
    LLVMSetMetadata(branch, loop_kind, LLVMMetadataAsValue(unit->context, loop));
}

static bool is_small(LLVMValueRef value, int64_t *number)
{
    if (!LLVMIsAConstantInt(value) || gen_width(LLVMTypeOf(value)) > 64)
        return false;
    *number = LLVMConstIntGetSExtValue(value);
    return *number == (int32_t)*number;
}

/* Give or take one, if a branch compares a counter with a constant. Else 0. */
static uint64_t count_turns(LLVMValueRef branch, LLVMBasicBlockRef *header)
{
    int64_t start = 0, end, step = 0;
    LLVMValueRef test = LLVMIsABranchInst(branch) && LLVMIsConditional(branch)
                            ? LLVMIsAICmpInst(LLVMGetCondition(branch))
                            : nullptr;
    if (!test || !is_small(LLVMGetOperand(test, 1), &end))
        return 0;
    LLVMValueRef counter = LLVMGetOperand(test, 0);
    if (LLVMGetInstructionOpcode(counter) == LLVMAdd)
        counter = LLVMGetOperand(counter, 0);
    if (!LLVMIsAPHINode(counter) || LLVMCountIncoming(counter) != 2)
        return 0;
    unsigned back = LLVMGetIncomingBlock(counter, 1) == LLVMGetInstructionParent(branch);
    LLVMValueRef next = LLVMGetIncomingValue(counter, back);
    if (!is_small(LLVMGetIncomingValue(counter, !back), &start) ||
        LLVMGetInstructionOpcode(next) != LLVMAdd || !is_small(LLVMGetOperand(next, 1), &step) ||
        !step)
        return 0;
    *header = LLVMGetInstructionParent(counter);
    return (uint64_t)((end - start) / step) + 1;
}

/* It goes by the order of the blocks, and leaves alone what holds a loop with a hint. */
static bool is_worth_unrolling(LLVMBasicBlockRef latch, unsigned loop_kind)
{
    LLVMBasicBlockRef header = nullptr;
    uint64_t turns = count_turns(LLVMGetBasicBlockTerminator(latch), &header), size = 0;
    for (LLVMBasicBlockRef block = latch; turns && block;
         block = LLVMGetPreviousBasicBlock(block)) {
        if (LLVMGetMetadata(LLVMGetBasicBlockTerminator(block), loop_kind))
            return false;
        TG_EACH (instruction, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
            if (++size > MAX_UNROLLED / turns)
                return false;
        if (block == header)
            return true;
    }
    return false;
}

void gen_unroll(struct tg_unit *unit, LLVMValueRef function)
{
    unsigned loop_kind = tg_metadata_kind(unit, "llvm.loop");
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        bool has_asked = false;
        TG_EACH_BLOCK (block, function) {
            if (is_worth_unrolling(block, loop_kind)) {
                ask_for_unrolling(unit, LLVMGetBasicBlockTerminator(block), loop_kind);
                has_asked = true;
            }
        }
        if (!has_asked)
            return;
        tg_unit_run(unit, "function(loop(loop-unroll-full)," TG_COMBINE
                          ",sroa,scalarizer,early-cse<memssa>,simplifycfg," TG_COMBINE ")");
    }
}
