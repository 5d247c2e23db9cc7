/* Lays out the program's variables, all of which are constant, as the bytes of one buffer. */
#include <string.h>

#include "../widen/widener.h"
#include "select.h"

enum {
    MAX_CONSTANTS_B = 1 << 30
};

/* A pointer's offset in the buffer. */
static uint64_t offset_of(struct gen_selection *s, LLVMValueRef pointer)
{
    struct gen_code code = gen_rewrite(s->p);
    uint64_t offset_B = 0;
    gen_operand_of(s, pointer);
    GEN_EACH (sum, s->p->code) {
        if (sum->opcode != GEN_ADD || sum->from[1].file != GEN_IMMEDIATE)
            gen_refuse(s->p, "a constant that is computed from addresses");
        offset_B += sum->from[1].bits;
    }
    s->p->code = code;
    return offset_B;
}

static void write_scalar(struct gen_selection *s, LLVMValueRef constant, uint32_t offset_B)
{
    uint64_t bits;
    if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        bits = gen_operand_of(s, constant).bits;
    } else {
        uint32_t count = s->relocation_count++;
        bits = offset_of(s, constant);
        s->relocations =
            gen_grow(s->p, s->relocations, count, &s->relocation_room, sizeof offset_B);
        s->relocations[count] = offset_B;
    }
    memcpy(s->constants + offset_B, &bits, tg_size_B(s->unit, LLVMTypeOf(constant)));
}

static void write_constant(struct gen_selection *s, LLVMValueRef constant, uint32_t offset_B)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return;
    if (!tg_member_count(type))
        write_scalar(s, constant, offset_B);
    for (unsigned i = 0; i < tg_member_count(type); i++)
        write_constant(s, LLVMGetAggregateElement(constant, i),
                       offset_B + (uint32_t)tg_member_offset_B(s->unit, type, i));
}

void gen_place_constants(struct gen_selection *s)
{
    uint64_t size_B = 0;
    TG_EACH_GLOBAL (variable, s->unit->module) {
        size_B = tg_round_up(size_B, tg_max(LLVMGetAlignment(variable), 4));
        gen_value(s, variable)->number = (uint32_t)size_B + 1;
        size_B += tg_size_B(s->unit, LLVMGlobalGetValueType(variable));
        if (size_B > MAX_CONSTANTS_B)
            gen_refuse(s->p, "more than 1 GiB of constants");
        if (gen_width(LLVMTypeOf(variable)) != 64)
            gen_refuse(s->p, "a variable that is neither constant nor local");
    }
    s->constants_B = (uint32_t)size_B;
    s->constants = GEN_NEW(s->p, uint8_t, size_B);
    TG_EACH_GLOBAL (variable, s->unit->module)
        write_constant(s, LLVMGetInitializer(variable), gen_value(s, variable)->number - 1);
}
