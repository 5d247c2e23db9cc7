/* An operand may lie in two registers, and sixteen 64-bit lanes are too many even as scalars. */
#include "machine.h"

static bool is_too_wide(const struct gen_instruction *instruction)
{
    unsigned traits = gen_opcodes[instruction->opcode].traits;
    if (instruction->lanes <= 8 || traits & GEN_MESSAGE)
        return false;
    for (int role = 0; role < GEN_ROLES; role++) {
        struct gen_operand operand = instruction->operands[role];
        if (operand.file && gen_size_B(operand) * tg_max(operand.stride, 1) > 4)
            return true;
    }
    return traits & GEN_EIGHT;
}

static void pick(struct gen_program *p, const struct gen_instruction *instruction)
{
    struct gen_operand start = { GEN_IMMEDIATE, GEN_UW, .bits = instruction->from[0].offset_B };
    gen_add(p, (struct gen_instruction){ GEN_ADD, 1, .to = gen_special(GEN_ADDRESS, GEN_UW, 0),
                                         .from = { instruction->from[1], start } });
    gen_add(p, (struct gen_instruction){ GEN_MOV, 1, .to = instruction->to,
                                         .from = { { GEN_INDIRECT, instruction->to.type } } });
}

void gen_split(struct gen_program *p)
{
    struct gen_code code = gen_rewrite(p);
    GEN_EACH (instruction, code) {
        if (instruction->opcode == GEN_PICK) {
            pick(p, instruction);
        } else if (is_too_wide(instruction)) {
            gen_add(p, gen_half(*instruction, 0));
            gen_add(p, gen_half(*instruction, 8));
        } else {
            gen_add(p, *instruction);
        }
    }
}
