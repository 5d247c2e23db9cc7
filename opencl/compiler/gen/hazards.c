/* Two rules that Gen9's scoreboard does not enforce by itself. Mesa's compiler keeps both. */
#include "machine.h"

static unsigned flag_bit(struct gen_operand operand)
{
    bool is_flag = operand.file == GEN_SPECIAL && operand.number / 16 == GEN_FLAGS / 16;
    return is_flag ? 1U << (operand.number % 2 * 2 + operand.offset_B / 2) : 0;
}

/* A thread may not end before each flag that it wrote has been read. */
static unsigned find_unread_flags(const struct gen_program *p)
{
    unsigned pending = 0, unread = 0;
    GEN_EACH (instruction, p->code) {
        pending &= ~(flag_bit(instruction->predicate) | flag_bit(instruction->from[0]));
        pending |= flag_bit(instruction->to) | flag_bit(instruction->flag);
        unread |= instruction->opcode == GEN_JMPI ? pending : 0;
    }
    return unread | pending;
}

static bool writes_two_registers(const struct gen_instruction *instruction)
{
    return instruction->to.file && !(gen_opcodes[instruction->opcode].traits & GEN_MESSAGE) &&
           instruction->lanes * tg_max(instruction->to.stride, 1) * gen_size_B(instruction->to) >
               GEN_REGISTER_B;
}

void gen_avoid_hazards(struct gen_program *p)
{
    unsigned unread = find_unread_flags(p);
    struct gen_code code = gen_rewrite(p);
    GEN_EACH (instruction, code) {
        for (unsigned i = 0; instruction->message.is_last && i < 2; i++)
            if (unread >> 2 * i & 3)
                gen_add(p, (struct gen_instruction){
                               GEN_MOV, 1, .to = gen_special(GEN_NULL, GEN_UD, 0),
                               .from = { gen_special(GEN_FLAGS + i, GEN_UD, 0) } });
        gen_add(p, *instruction);
        /* What follows a division may not write two registers. */
        if (instruction->opcode == GEN_FDIV &&
            (instruction[1].opcode == GEN_LABEL || writes_two_registers(instruction + 1)))
            gen_add(p, (struct gen_instruction){ GEN_NOP, 1 });
    }
}
