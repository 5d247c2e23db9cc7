/* Selection emits whatever might be needed, and leaves it to this pass to find out. */
#include "machine.h"

static bool is_unread(const uint32_t *reads, struct gen_operand operand)
{
    return operand.file == GEN_VIRTUAL && !reads[operand.number];
}

/* A message that only reads has been removed by LLVM, unless it is volatile. */
static bool is_dead(const uint32_t *reads, const struct gen_instruction *instruction)
{
    if (gen_is_copy(instruction) && instruction->to.bits == instruction->from[0].bits)
        return true;
    return !(gen_opcodes[instruction->opcode].traits & GEN_MESSAGE) &&
           is_unread(reads, instruction->flag.file ? instruction->flag : instruction->to);
}

void gen_remove_dead(struct gen_program *p)
{
    uint32_t *reads = gen_count_references(p, false);
    bool *dead = GEN_NEW(p, bool, p->code.count), *reached = GEN_NEW(p, bool, p->label_count);
    for (uint32_t i = p->code.count; i--;) {
        struct gen_instruction *instruction = &p->code.at[i];
        if (instruction->opcode == GEN_JMPI)
            reached[instruction->label] = true;
        dead[i] = is_dead(reads, instruction);
        GEN_EACH_VIRTUAL (operand, instruction)
            reads[operand->number] -= dead[i] && !gen_is_written(instruction, operand);
    }
    uint32_t kept = 0;
    GEN_EACH (instruction, p->code)
        if (instruction->opcode == GEN_LABEL ? reached[instruction->label]
                                             : !dead[instruction - p->code.at])
            p->code.at[kept++] = *instruction;
    p->code.count = kept;
}
