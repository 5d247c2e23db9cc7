/* A program's memory and errors, and what several passes ask about its instructions. */
#include <string.h>

#include "../log.h"
#include "machine.h"

struct gen_allocation {
    alignas(max_align_t) struct gen_allocation *next;
};

void gen_refuse(struct gen_program *p, const char *format, ...)
{
    char construct[256];
    va_list values;
    va_start(values, format);
    vsnprintf(construct, sizeof construct, format, values);
    va_end(values);
    tg_log(p->log, "error: '%s' has %s, which cannot be compiled for Gen9\n", p->name, construct);
    longjmp(p->escape, CL_BUILD_PROGRAM_FAILURE);
}

void *gen_allocate(struct gen_program *p, size_t count, size_t size_B)
{
    struct gen_allocation *allocation = calloc(1, sizeof *allocation + count * size_B);
    if (!allocation)
        longjmp(p->escape, CL_OUT_OF_HOST_MEMORY);
    allocation->next = p->allocations;
    p->allocations = allocation;
    return allocation + 1;
}

void *gen_grow(struct gen_program *p, void *array, uint32_t count, uint32_t *room, size_t size_B)
{
    if (count < *room)
        return array;
    *room = 2 * count + 16;
    void *larger = gen_allocate(p, *room, size_B);
    return count ? memcpy(larger, array, count * size_B) : larger;
}

void gen_free(struct gen_program *p)
{
    for (struct gen_allocation *next; p->allocations; p->allocations = next) {
        next = p->allocations->next;
        free(p->allocations);
    }
}

struct gen_instruction *gen_add(struct gen_program *p, struct gen_instruction instruction)
{
    struct gen_code *code = &p->code;
    code->at = gen_grow(p, code->at, code->count, &code->room, sizeof instruction);
    code->at[code->count] = instruction;
    return &code->at[code->count++];
}

struct gen_code gen_rewrite(struct gen_program *p)
{
    struct gen_code old = p->code;
    uint32_t room = old.count + old.count / 4;
    p->code = (struct gen_code){ GEN_NEW(p, struct gen_instruction, room), .room = room };
    return old;
}

struct gen_operand gen_register(struct gen_program *p, uint32_t size_B)
{
    p->registers =
        gen_grow(p, p->registers, p->register_count, &p->register_room, sizeof *p->registers);
    p->registers[p->register_count] = (struct gen_register){ size_B };
    return (struct gen_operand){ GEN_VIRTUAL, GEN_UD, .number = p->register_count++ };
}

uint32_t gen_extent_B(const struct gen_instruction *instruction, const struct gen_operand *operand)
{
    const struct gen_message *message = &instruction->message;
    if (gen_opcodes[instruction->opcode].traits & GEN_MESSAGE && operand != &instruction->predicate)
        return GEN_REGISTER_B * (operand == &instruction->to
                                     ? message->response
                                     : message->lengths[operand - instruction->from]);
    if (instruction->opcode == GEN_PICK && operand == instruction->from)
        return GEN_LINE_B;
    return ((instruction->lanes - 1U) * operand->stride + 1) * gen_size_B(*operand);
}

uint32_t *gen_count_references(struct gen_program *p, bool writes)
{
    uint32_t *counts = GEN_NEW(p, uint32_t, p->register_count);
    GEN_EACH (instruction, p->code)
        GEN_EACH_VIRTUAL (operand, instruction)
            counts[operand->number] += gen_is_written(instruction, operand) == writes;
    return counts;
}

struct gen_instruction gen_half(struct gen_instruction instruction, unsigned first_lane)
{
    instruction.lanes = 8;
    instruction.first_lane = (uint8_t)first_lane;
    for (int role = 0; role < GEN_ROLES; role++) {
        struct gen_operand *operand = &instruction.operands[role];
        if (operand->file == GEN_VIRTUAL || operand->file == GEN_GENERAL)
            operand->offset_B += first_lane * operand->stride * gen_size_B(*operand);
    }
    return instruction;
}

bool gen_is_copy(const struct gen_instruction *instruction)
{
    struct gen_operand to = instruction->to, from = instruction->from[0];
    return instruction->opcode == GEN_MOV && to.file == GEN_VIRTUAL && from.file == GEN_VIRTUAL &&
           gen_size_B(to) == gen_size_B(from) && to.stride == from.stride && to.stride <= 1 &&
           gen_types[to.type].is_real == gen_types[from.type].is_real && !from.negate &&
           !from.absolute && !instruction->saturate && !instruction->predicate.file &&
           !instruction->flag.file;
}
