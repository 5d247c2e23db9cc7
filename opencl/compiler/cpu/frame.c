/* The frame is the private memory that the launcher supplies. */
#include "cpu.h"
#include "util.h"

enum {
    MAX_STACK_B = 16 << 10
};

void tg_cpu_drop_lifetimes(struct tg_cpu_job *job)
{
    TG_EACH_INSTRUCTION (instruction, job->function)
        if (tg_calls(instruction, "llvm.lifetime."))
            LLVMInstructionEraseFromParent(instruction);
}

void tg_cpu_move_to_frame(struct tg_cpu_job *job, LLVMValueRef alloca, LLVMValueRef frame)
{
    struct tg_cpu_needs *needs = &job->needs;
    uint64_t align_B = LLVMGetAlignment(alloca);
    uint64_t offset_B = tg_round_up(needs->frame_B, align_B);
    needs->frame_B = offset_B + tg_alloca_size_B(&job->unit, alloca);
    needs->frame_align_B = tg_max(needs->frame_align_B, align_B);
    tg_replace(alloca, tg_build_offset(&job->unit, frame, offset_B));
}

void tg_cpu_move_large_arrays(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    uint64_t stack_B = 0;
    TG_EACH_INSTRUCTION (instruction, job->function) {
        if (!LLVMIsAAllocaInst(instruction))
            continue;
        uint64_t size_B = tg_alloca_size_B(unit, instruction);
        if (stack_B + size_B <= MAX_STACK_B) {
            stack_B += size_B;
            continue;
        }
        LLVMPositionBuilderBefore(unit->builder, instruction);
        tg_cpu_move_to_frame(job, instruction,
                             tg_build_call(unit, TG_PRIMITIVE "frame", unit->pointer, nullptr, 0));
    }
}
