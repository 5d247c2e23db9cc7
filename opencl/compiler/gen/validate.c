/* What every pass leaves true. Rules of the hardware are the simulator's to check. */
#include <stdlib.h>

#include "../log.h"
#include "machine.h"

static const char *find_fault(const struct gen_program *p, struct gen_instruction *instruction,
                              bool *is_written)
{
    for (int i = 0; i < 3; i++)
        if (!instruction->from[i].file != (i >= gen_opcodes[instruction->opcode].sources))
            return "has the wrong number of sources";
    if (instruction->opcode == GEN_JMPI && instruction->label >= p->label_count)
        return "jumps nowhere";
    GEN_EACH_VIRTUAL (operand, instruction) {
        struct gen_register info = p->registers[operand->number];
        if (operand->offset_B + gen_extent_B(instruction, operand) > info.size_B)
            return "reaches past a register";
        if (!gen_is_written(instruction, operand) && !is_written[operand->number] && !info.fixed)
            return "reads a register that nothing before it writes";
    }
    GEN_EACH_VIRTUAL (operand, instruction)
        is_written[operand->number] = true;
    return nullptr;
}

void gen_validate(struct gen_program *p)
{
    bool *is_written = GEN_NEW(p, bool, p->register_count);
    GEN_EACH (instruction, p->code) {
        const char *fault = find_fault(p, instruction, is_written);
        if (!fault)
            continue;
        p->code = (struct gen_code){ instruction, 1 };
        char *text = gen_list(p, "");
        tg_log(p->log, "error: the compiler made an instruction that %s:\n%s", fault, text);
        free(text);
        longjmp(p->escape, CL_BUILD_PROGRAM_FAILURE);
    }
}
