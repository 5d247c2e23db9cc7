/* Each mention of a spilled register gets a brief one, which is read before and written after. */
#include "messages.h"

enum {
    MAX_SPILLED_B = 4096 * GEN_REGISTER_B /* what a descriptor's offset can reach */
};

static void transfer(struct gen_program *p, struct gen_operand brief, uint32_t slot, bool writes)
{
    uint32_t left = p->registers[brief.number].size_B / GEN_REGISTER_B;
    while (left) {
        uint32_t log2 = left >= 4 ? 2 : left >= 2;
        uint8_t length = (uint8_t)(1 << log2);
        struct gen_instruction send = {
            writes ? GEN_SENDS : GEN_SEND,
            8,
            .to = writes ? gen_special(GEN_NULL, GEN_UD, 0) : brief,
            .from = { gen_header(0), writes ? brief : (struct gen_operand){} },
            .message = { (writes ? GEN_SCRATCH_WRITE : GEN_SCRATCH_READ) | log2 << 12 | slot,
                         GEN_DATA_PORT_0,
                         { 1, writes ? length : 0 },
                         writes ? 0 : length },
        };
        gen_add(p, send);
        brief.offset_B += length * GEN_REGISTER_B;
        slot += length;
        left -= length;
    }
}

static bool overwrites(const struct gen_program *p, const struct gen_instruction *instruction)
{
    uint32_t extent_B = gen_extent_B(instruction, &instruction->to);
    if (instruction->to.stride > 1)
        return false;
    return extent_B % GEN_REGISTER_B == 0 ||
           extent_B == p->registers[instruction->to.number].size_B;
}

static void rewrite(struct gen_program *p, struct gen_instruction instruction, const bool *marked,
                    const uint32_t *slots)
{
    struct gen_operand result = {};
    uint32_t result_slot = 0;
    GEN_EACH_VIRTUAL (operand, &instruction) {
        if (!marked[operand->number])
            continue;
        uint32_t slot = slots[operand->number] + operand->offset_B / GEN_REGISTER_B;
        uint32_t offset_B = operand->offset_B % GEN_REGISTER_B;
        uint64_t size_B =
            tg_round_up(offset_B + gen_extent_B(&instruction, operand), GEN_REGISTER_B);
        struct gen_operand brief = gen_register(p, (uint32_t)size_B);
        p->registers[brief.number].is_brief = true;
        if (operand != &instruction.to || !overwrites(p, &instruction))
            transfer(p, brief, slot, false);
        if (operand == &instruction.to) {
            result = brief;
            result_slot = slot;
        }
        operand->number = brief.number;
        operand->offset_B = offset_B;
    }
    gen_add(p, instruction);
    if (result.file)
        transfer(p, result, result_slot, true);
}

void gen_spill(struct gen_program *p, const bool *marked)
{
    uint32_t *slots = GEN_NEW(p, uint32_t, p->register_count);
    for (uint32_t number = 0; number < p->register_count; number++) {
        slots[number] = p->spilled_B / GEN_REGISTER_B;
        if (marked[number])
            p->spilled_B += tg_round_up(p->registers[number].size_B, GEN_REGISTER_B);
    }
    if (p->spilled_B > MAX_SPILLED_B)
        gen_refuse(p, "more than 128 KiB of spilled registers");
    struct gen_code code = gen_rewrite(p);
    GEN_EACH (instruction, code)
        rewrite(p, *instruction, marked, slots);
}
