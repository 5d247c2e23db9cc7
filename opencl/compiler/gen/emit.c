#include "emit.h"

#include <string.h>

struct gen_operand gen_integer(int64_t value)
{
    enum gen_type type = value == (int32_t)value    ? GEN_D
                         : value == (uint32_t)value ? GEN_UD
                                                    : GEN_Q;
    return (struct gen_operand){ GEN_IMMEDIATE, type, .bits = (uint64_t)value };
}

struct gen_operand gen_real(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (struct gen_operand){ GEN_IMMEDIATE, GEN_F, .bits = bits };
}

struct gen_operand gen_view(struct gen_operand operand, enum gen_type type, unsigned offset_B)
{
    struct gen_type_info info = gen_types[type];
    if (operand.file == GEN_IMMEDIATE) {
        unsigned unused = 64 - 8U * info.size_B;
        uint64_t top = operand.bits >> 8 * offset_B << unused;
        operand.bits =
            info.is_signed && !info.is_real ? (uint64_t)((int64_t)top >> unused) : top >> unused;
        operand.type = info.size_B > 1 ? type : info.is_signed ? GEN_W : GEN_UW;
        return operand;
    }
    operand.stride *= gen_size_B(operand) / info.size_B;
    operand.offset_B += offset_B;
    operand.type = type;
    return operand;
}

struct gen_operand gen_negated(struct gen_operand operand)
{
    if (operand.file != GEN_IMMEDIATE)
        operand.negate = !operand.negate;
    else if (operand.type == GEN_F)
        operand.bits ^= 1U << 31;
    else
        operand = gen_integer((int64_t)-operand.bits);
    return operand;
}

struct gen_operand gen_temporary(struct gen_program *p, enum gen_type type, bool varies)
{
    unsigned lane_B = (unsigned)tg_max(gen_types[type].size_B, 4);
    struct gen_operand operand = gen_register(p, varies ? p->lanes * lane_B : lane_B);
    operand.type = type;
    operand.stride = varies ? lane_B / gen_types[type].size_B : 0;
    operand.varies = varies;
    return operand;
}

struct gen_operand gen_mask(struct gen_program *p, bool varies)
{
    struct gen_operand mask = gen_register(p, 2);
    mask.type = GEN_UW;
    mask.varies = varies;
    return mask;
}

static bool is_wide(struct gen_operand operand)
{
    return operand.file && gen_size_B(operand) == 8;
}

static bool is_signed(struct gen_operand operand)
{
    return gen_types[operand.type].is_signed;
}

static void swap_sources(struct gen_instruction *instruction)
{
    static const uint8_t mirrored[] = { [GEN_EQ] = GEN_EQ, [GEN_NE] = GEN_NE, [GEN_GT] = GEN_LT,
                                        [GEN_GE] = GEN_LE, [GEN_LT] = GEN_GT, [GEN_LE] = GEN_GE };
    struct gen_operand first = instruction->from[0];
    instruction->from[0] = instruction->from[1];
    instruction->from[1] = first;
    if (instruction->opcode == GEN_CMP)
        instruction->condition = mirrored[instruction->condition];
    else if (instruction->opcode == GEN_SEL && instruction->predicate.file)
        instruction->predicate.negate ^= 1;
}

/* A 64-bit product is one of dwords. For any other, a word as the second factor saves a pass. */
static void order_factors(struct gen_program *p, struct gen_instruction *instruction)
{
    struct gen_operand *from = instruction->from;
    int64_t factor = (int64_t)from[1].bits;
    if (is_wide(instruction->to)) {
        for (int i = 0; i < 2; i++)
            from[i] = gen_size_B(from[i]) < 4 ? gen_convert(p, GEN_D, from[i]) : from[i];
        return;
    }
    bool is_known = from[1].file == GEN_IMMEDIATE;
    if (is_known && factor >= INT16_MIN && factor <= INT16_MAX)
        from[1].type = factor < 0 || is_signed(from[0]) ? GEN_W : GEN_UW;
    if (gen_size_B(from[0]) < 4 && gen_size_B(from[1]) == 4) {
        from[1] = gen_literal(p, from[1]);
        swap_sources(instruction);
    }
}

/* Bytes do not mix with 64 bits, and only a 64-bit source makes the arithmetic that wide. */
static void widen_sources(struct gen_program *p, struct gen_instruction *instruction)
{
    const struct gen_opcode_info *opcode = &gen_opcodes[instruction->opcode];
    struct gen_operand *from = instruction->from;
    bool leads = instruction->opcode == GEN_MOV || instruction->opcode == GEN_MUL ||
                 (is_wide(from[1]) && !(opcode->traits & GEN_SHIFTS));
    for (int i = 0; i < opcode->sources; i++) {
        bool negate = from[i].negate;
        if (is_wide(from[i]) || gen_types[from[i].type].is_real)
            continue;
        from[i].negate = false;
        if (negate || (i == 0 && !leads))
            from[i] = gen_convert(p, instruction->to.type == GEN_UQ ? GEN_UQ : GEN_Q, from[i]);
        else if (gen_size_B(from[i]) == 1)
            from[i] = gen_unary(p, GEN_MOV, GEN_D, from[i]);
        from[i].negate = negate;
    }
}

static void place_sources(struct gen_program *p, struct gen_instruction *instruction)
{
    const struct gen_opcode_info *opcode = &gen_opcodes[instruction->opcode];
    for (int i = 0; i < opcode->sources; i++) {
        struct gen_operand *from = &instruction->from[i];
        if (opcode->traits & GEN_PACKED && (from->stride > 1 || gen_size_B(*from) != 4))
            *from = gen_unary(p, GEN_MOV, instruction->to.type, *from);
        if (opcode->traits & GEN_PACKED || i + 1 < opcode->sources || (i && is_wide(*from)))
            *from = gen_literal(p, *from);
    }
}

struct gen_instruction *gen_emit(struct gen_program *p, struct gen_instruction instruction)
{
    const struct gen_opcode_info *opcode = &gen_opcodes[instruction.opcode];
    struct gen_operand *from = instruction.from, to = instruction.to;
    if (!instruction.lanes)
        instruction.lanes = to.stride || instruction.flag.file ? p->lanes : 1;
    for (int i = 0; i < opcode->sources; i++)
        if (from[i].type >= GEN_UQ && from[i].type <= GEN_Q && to.type <= GEN_B)
            from[i] = gen_view(from[i], to.type == GEN_UD ? GEN_UD : GEN_D, 0);
    if (instruction.opcode == GEN_SHR) /* which is defined for unsigned types */
        instruction.to.type = is_wide(to) ? GEN_UQ : GEN_UD;
    if (opcode->traits & GEN_COMMUTES && from[0].file == GEN_IMMEDIATE)
        swap_sources(&instruction);
    if (is_wide(to) || is_wide(from[0]))
        widen_sources(p, &instruction);
    if (instruction.opcode == GEN_MUL && to.type != GEN_F)
        order_factors(p, &instruction);
    place_sources(p, &instruction);
    return gen_add(p, instruction);
}

void gen_move(struct gen_program *p, struct gen_operand to, struct gen_operand from)
{
    gen_emit(p, (struct gen_instruction){ GEN_MOV, .to = to, .from = { from } });
}

static struct gen_operand compute(struct gen_program *p, enum gen_type type,
                                  struct gen_instruction instruction)
{
    const struct gen_operand *from = instruction.from;
    bool varies = from[0].stride || from[1].stride || instruction.predicate.varies;
    /* A 64-bit source needs a result that takes as much room. */
    bool is_spread = type == GEN_F && is_wide(from[0]);
    instruction.to = gen_view(gen_temporary(p, is_spread ? GEN_Q : type, varies), type, 0);
    return gen_emit(p, instruction)->to;
}

struct gen_operand gen_unary(struct gen_program *p, enum gen_opcode opcode, enum gen_type type,
                             struct gen_operand a)
{
    return compute(p, type, (struct gen_instruction){ opcode, .from = { a } });
}

struct gen_operand gen_binary(struct gen_program *p, enum gen_opcode opcode, enum gen_type type,
                              struct gen_operand a, struct gen_operand b)
{
    if (opcode == GEN_ADD && b.file == GEN_IMMEDIATE && b.type == GEN_D && !b.bits && !a.negate)
        return gen_convert(p, type, a);
    return compute(p, type, (struct gen_instruction){ opcode, .from = { a, b } });
}

/* It writes groups of four lanes, so a scalar takes a whole register. */
struct gen_operand gen_mad(struct gen_program *p, struct gen_operand a, struct gen_operand b,
                           struct gen_operand addend)
{
    bool varies = a.stride || b.stride || addend.stride;
    struct gen_operand to =
        varies ? gen_temporary(p, GEN_F, true) : gen_register(p, GEN_REGISTER_B);
    to.type = GEN_F;
    to.stride = 1;
    gen_emit(p, (struct gen_instruction){ GEN_MAD, varies ? p->lanes : 8, .to = to,
                                          .from = { addend, a, b } });
    to.stride = varies;
    return to;
}

struct gen_operand gen_convert(struct gen_program *p, enum gen_type type, struct gen_operand a)
{
    bool is_alike = gen_types[a.type].is_real == gen_types[type].is_real;
    if (is_alike && !gen_types[type].is_real &&
        (a.file == GEN_IMMEDIATE || (gen_size_B(a) >= gen_types[type].size_B && !a.negate)))
        return gen_view(a, type, 0);
    return a.type == type && !a.negate && !a.absolute ? a : gen_unary(p, GEN_MOV, type, a);
}

struct gen_operand gen_compare(struct gen_program *p, enum gen_condition condition,
                               struct gen_operand a, struct gen_operand b)
{
    enum gen_type type = is_wide(a) || gen_size_B(a) >= gen_size_B(b) ? a.type : b.type;
    type = gen_types[type].size_B < 4 ? GEN_D : type;
    struct gen_instruction compare = {
        GEN_CMP,
        .condition = condition,
        .to = gen_special(GEN_NULL, type, 0),
        .flag = gen_mask(p, a.stride || b.stride),
        .from = { a, b },
    };
    return gen_emit(p, compare)->flag;
}

struct gen_operand gen_logic(struct gen_program *p, enum gen_opcode opcode, struct gen_operand a,
                             struct gen_operand b)
{
    struct gen_operand to = gen_mask(p, a.varies || b.varies);
    return gen_emit(p, (struct gen_instruction){ opcode, .to = to, .from = { a, b } })->to;
}

struct gen_operand gen_choose(struct gen_program *p, enum gen_type type, struct gen_operand mask,
                              struct gen_operand a, struct gen_operand b)
{
    if (mask.file == GEN_IMMEDIATE)
        return mask.bits ? a : b;
    return compute(p, type,
                   (struct gen_instruction){ GEN_SEL, .predicate = mask, .from = { a, b } });
}

struct gen_operand gen_extreme(struct gen_program *p, enum gen_condition which, enum gen_type type,
                               struct gen_operand a, struct gen_operand b)
{
    return compute(p, type,
                   (struct gen_instruction){ GEN_SEL, .condition = which, .from = { a, b } });
}
