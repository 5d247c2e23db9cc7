/*
 * LLVM unrolls as if for a CPU. Here a private array or a table costs a message for each access
 * unless its indices become constants, so larger loops are worth it.
 */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "select.h"

enum {
    MAX_UNROLLED = 1024, /* instructions */
    MAX_TURNS = 32,
    MAX_DEPTH = 3,
};

/* A loop that is known to take no more turns than this is unrolled whole, and any other not at all.
 */
static void allow(struct tg_unit *unit, LLVMValueRef branch, unsigned turns)
{
    const char *name = "llvm.loop.unroll.count";
    LLVMMetadataRef hint[] = { LLVMMDStringInContext2(unit->context, name, strlen(name)),
                               LLVMValueAsMetadata(tg_i32(unit, turns)) };
    LLVMMetadataRef parts[] = { LLVMTemporaryMDNode(unit->context, NULL, 0),
                                LLVMMDNodeInContext2(unit->context, hint, 2) };
    LLVMMetadataRef loop = LLVMMDNodeInContext2(unit->context, parts, 2);
    LLVMMetadataReplaceAllUsesWith(parts[0], loop); /* a loop's first part is itself */
    LLVMSetMetadata(branch, tg_metadata_kind(unit, "llvm.loop"),
                    LLVMMetadataAsValue(unit->context, loop));
}

/* The size of the innermost loop that a block ends, going by the order of the blocks. Else 0. */
static unsigned loop_size(LLVMBasicBlockRef latch, unsigned loop_kind)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);
    unsigned size = 0;
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
        return 0;
    for (LLVMBasicBlockRef block = latch; block; block = LLVMGetPreviousBasicBlock(block)) {
        if (LLVMGetMetadata(LLVMGetBasicBlockTerminator(block), loop_kind))
            return 0;
        TG_EACH (instruction, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
            if (++size > MAX_UNROLLED / 2)
                return 0;
        if (block == LLVMGetSuccessor(branch, 0) || block == LLVMGetSuccessor(branch, 1))
            return size;
    }
    return 0;
}

void gen_unroll(struct tg_unit *unit, LLVMValueRef function)
{
    unsigned loop_kind = tg_metadata_kind(unit, "llvm.loop");
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        bool has_loops = false;
        TG_EACH_BLOCK (block, function) {
            unsigned size = loop_size(block, loop_kind);
            if (size)
                allow(unit, LLVMGetBasicBlockTerminator(block),
                      (unsigned)tg_min(MAX_UNROLLED / size, MAX_TURNS));
            has_loops |= size > 0;
        }
        if (!has_loops)
            return;
        tg_unit_run(unit, "function(loop(loop-unroll-full)," TG_COMBINE
                          ",sroa,scalarizer,early-cse<memssa>,simplifycfg," TG_COMBINE ")");
    }
}
