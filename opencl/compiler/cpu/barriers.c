/*
 * A kernel with barriers becomes a state machine. Its frame holds the number of the barrier that it
 * stopped at, and whatever must last until the next call. Since each bundle keeps its own
 * number, items that leave early or take different barriers hang nothing.
 */
#include <stdlib.h>

#include "../abi.h"
#include "cpu.h"

#define BARRIER TG_PRIMITIVE "barrier"

/* Sorted by block. The marks name the alloca that is being looked at, and so need no clearing. */
struct mark {
    LLVMBasicBlockRef block;
    LLVMValueRef stores, needs;
};

struct flow {
    struct mark *marks;
    size_t count;
    LLVMBasicBlockRef *pending; /* blocks that need the value, whose predecessors are yet to see */
    size_t pending_count;
};

static int compare_marks(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct mark *)left)->block;
    uintptr_t b = (uintptr_t)((const struct mark *)right)->block;
    return (a > b) - (a < b);
}

static struct mark *mark_of(const struct flow *flow, LLVMValueRef instruction)
{
    struct mark key = { LLVMGetInstructionParent(instruction) };
    return bsearch(&key, flow->marks, flow->count, sizeof key, compare_marks);
}

static void need_at_start(struct flow *flow, struct mark *mark, LLVMValueRef alloca)
{
    if (mark->needs != alloca)
        flow->pending[flow->pending_count++] = mark->block;
    mark->needs = alloca;
}

static bool overwrites(LLVMValueRef instruction, LLVMValueRef alloca)
{
    return LLVMIsAStoreInst(instruction) && LLVMGetOperand(instruction, 1) == alloca &&
           LLVMTypeOf(LLVMGetOperand(instruction, 0)) == LLVMGetAllocatedType(alloca) &&
           LLVMGetOperand(instruction, 0) != alloca;
}

static bool follows_store(LLVMValueRef load, LLVMValueRef alloca)
{
    for (LLVMValueRef at = load; at; at = LLVMGetPreviousInstruction(at))
        if (overwrites(at, alloca))
            return true;
    return false;
}

/* Walks back from each load, until it meets a store or a barrier. Barriers start their blocks. */
static bool crosses_barrier(struct flow *flow, LLVMValueRef alloca)
{
    flow->pending_count = 0;
    TG_EACH_USE (use, alloca) {
        LLVMValueRef user = LLVMGetUser(use);
        if (overwrites(user, alloca))
            mark_of(flow, user)->stores = alloca;
        else if (!LLVMIsALoadInst(user))
            return true; /* an array, or an address that goes out of sight */
    }
    TG_EACH_USE (use, alloca) {
        LLVMValueRef user = LLVMGetUser(use);
        struct mark *mark = mark_of(flow, user);
        if (LLVMIsALoadInst(user) && (mark->stores != alloca || !follows_store(user, alloca)))
            need_at_start(flow, mark, alloca);
    }
    while (flow->pending_count) {
        LLVMBasicBlockRef block = flow->pending[--flow->pending_count];
        if (tg_calls(LLVMGetFirstInstruction(block), BARRIER))
            return true;
        TG_EACH_USE (branch, LLVMBasicBlockAsValue(block)) {
            struct mark *predecessor = mark_of(flow, LLVMGetUser(branch));
            if (predecessor->stores != alloca)
                need_at_start(flow, predecessor, alloca);
        }
    }
    return false;
}

/* Each alloca goes to the frame, or else to the new first block, where the builder is. */
static void place_allocas(struct tg_cpu_job *job, LLVMValueRef frame)
{
    struct flow flow = { .count = LLVMCountBasicBlocks(job->function) };
    flow.marks = tg_unit_alloc(&job->unit, flow.count, sizeof *flow.marks);
    flow.pending = tg_unit_alloc(&job->unit, flow.count, sizeof(LLVMBasicBlockRef));
    if (flow.marks && flow.pending) {
        struct mark *mark = flow.marks;
        TG_EACH_BLOCK (block, job->function)
            mark++->block = block;
        qsort(flow.marks, flow.count, sizeof *mark, compare_marks);

        LLVMBasicBlockRef first = LLVMGetInstructionParent(frame);
        TG_EACH_INSTRUCTION (alloca, job->function) {
            if (!LLVMIsAAllocaInst(alloca) || LLVMGetInstructionParent(alloca) == first)
                continue;
            if (crosses_barrier(&flow, alloca)) {
                tg_cpu_move_to_frame(job, alloca, frame);
            } else {
                LLVMInstructionRemoveFromParent(alloca);
                LLVMInsertIntoBuilder(job->unit.builder, alloca);
            }
        }
    }
    free(flow.pending);
    free(flow.marks);
}

static void stop_at(struct tg_unit *unit, LLVMValueRef terminator, LLVMValueRef frame,
                    LLVMValueRef state)
{
    LLVMPositionBuilderBefore(unit->builder, terminator);
    LLVMBuildStore(unit->builder, state, frame);
    LLVMBuildRetVoid(unit->builder);
    LLVMInstructionEraseFromParent(terminator);
}

void tg_cpu_lower_barriers(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    LLVMValueRef barrier = LLVMGetNamedFunction(unit->module, BARRIER);
    if (!barrier || !LLVMGetFirstUse(barrier))
        return;
    TG_EACH_USE (use, barrier) {
        /* Its flags mean nothing here, and a load of them would come before it in its block. */
        LLVMSetOperand(LLVMGetUser(use), 0, LLVMConstNull(unit->i32));
        tg_split_before(unit, LLVMGetUser(use));
    }
    /* Afterwards no value passes from one block to another but through an alloca. */
    tg_unit_run(unit, "reg2mem");

    LLVMBasicBlockRef start = LLVMGetFirstBasicBlock(job->function);
    LLVMPositionBuilderAtEnd(unit->builder,
                             LLVMInsertBasicBlockInContext(unit->context, start, ""));
    LLVMValueRef frame = tg_build_call(unit, TG_PRIMITIVE "frame", unit->pointer, nullptr, 0);
    job->needs.frame_B = job->needs.frame_align_B = sizeof(int32_t);
    job->needs.frame_lanes = job->lanes;
    place_allocas(job, frame);
    LLVMValueRef resume = LLVMBuildSwitch(
        unit->builder, LLVMBuildLoad2(unit->builder, unit->i32, frame, ""), start, 0);

    TG_EACH_INSTRUCTION (instruction, job->function)
        if (LLVMIsAReturnInst(instruction))
            stop_at(unit, instruction, frame, LLVMConstInt(unit->i32, TG_ITEM_DONE, true));
    uint32_t number = TG_ITEM_AT_START;
    TG_EACH_USE (use, barrier) {
        LLVMValueRef call = LLVMGetUser(use), state = LLVMConstInt(unit->i32, ++number, false);
        LLVMBasicBlockRef after = LLVMGetInstructionParent(call);
        stop_at(unit, LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(after))), frame, state);
        LLVMAddCase(resume, state, after);
        LLVMInstructionEraseFromParent(call);
    }
    tg_unit_run(unit, "mem2reg");
}
