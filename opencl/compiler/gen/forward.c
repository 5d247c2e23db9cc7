/* Selection gathers a message by moves. Most of the values could have been made in place. */
#include "machine.h"

struct value {
    const struct gen_instruction *definition; /* in the block at hand */
    uint32_t block, half_moves;
    bool stays;
    struct gen_operand place;
};

static bool gathers(const struct gen_program *p, const struct gen_instruction *instruction)
{
    return gen_is_copy(instruction) && !p->registers[instruction->to.number].is_phi &&
           !p->registers[instruction->from[0].number].is_phi;
}

/* A value stays where it is if it is made in parts, outlives its block or meets a message. */
static struct value *survey(struct gen_program *p)
{
    struct value *values = GEN_NEW(p, struct value, p->register_count);
    uint32_t block = 1;
    GEN_EACH (instruction, p->code) {
        block += instruction->opcode == GEN_LABEL || instruction->opcode == GEN_JMPI;
        GEN_EACH_VIRTUAL (operand, instruction) {
            struct value *value = &values[operand->number];
            if (operand == &instruction->to && !value->block)
                *value = (struct value){ instruction, block };
            else if (operand == &instruction->to || value->block != block)
                value->stays = true;
            value->stays |= gen_opcodes[instruction->opcode].traits & GEN_MESSAGE;
        }
        if (gathers(p, instruction) && instruction->lanes == p->lanes / 2)
            values[instruction->from[0].number].half_moves++;
    }
    return values;
}

/* Where a message has only eight lanes, each move becomes a half of the value's instruction. */
static void compute_half(const struct gen_program *p, struct gen_instruction *move,
                         const struct gen_instruction *definition)
{
    struct gen_operand from = definition->from[0];
    if (definition->to.stride != 1 || gen_size_B(definition->to) != gen_size_B(move->to) ||
        (from.file == GEN_VIRTUAL && p->registers[from.number].is_phi))
        return;
    struct gen_instruction half = gen_half(*definition, move->from[0].offset_B ? 8 : 0);
    half.to.number = move->to.number;
    half.to.offset_B = move->to.offset_B;
    *move = half;
}

/* A counter steps last, since what still reads its old value would need a copy of that. */
static void delay_step(const struct gen_program *p, struct gen_instruction *move,
                       const struct value *values, const uint32_t *reads)
{
    if (!gen_is_copy(move) || !p->registers[move->to.number].is_phi)
        return;
    const struct value *value = &values[move->from[0].number];
    if (value->stays || reads[move->from[0].number] > 1 || value->definition->opcode != GEN_ADD ||
        value->definition->from[1].file != GEN_IMMEDIATE ||
        gen_size_B(value->definition->to) != gen_size_B(move->to))
        return;
    struct gen_operand to = move->to;
    *move = *value->definition;
    move->to.bits = to.bits;
}

void gen_forward(struct gen_program *p)
{
    const uint32_t *reads = gen_count_references(p, false);
    struct value *values = survey(p);
    bool *is_message = GEN_NEW(p, bool, p->register_count);
    GEN_EACH (instruction, p->code)
        GEN_EACH_VIRTUAL (operand, instruction)
            is_message[operand->number] |= gen_opcodes[instruction->opcode].traits & GEN_MESSAGE;

    GEN_EACH (move, p->code) {
        delay_step(p, move, values, reads);
        if (!gathers(p, move) || !is_message[move->to.number])
            continue;
        uint32_t from = move->from[0].number;
        struct value *value = &values[from];
        if (value->stays || value->place.file)
            continue;
        if (gen_extent_B(move, move->from) == p->registers[from].size_B)
            value->place = move->to;
        else if (value->half_moves == 2 && reads[from] == 2)
            compute_half(p, move, value->definition);
    }

    GEN_EACH (instruction, p->code) {
        GEN_EACH_VIRTUAL (operand, instruction) {
            struct gen_operand place = values[operand->number].place;
            if (place.file) {
                operand->number = place.number;
                operand->offset_B += place.offset_B;
            }
        }
    }
}
