/* Selects the arithmetic of floats. Halves are computed as floats, and doubles only moved. */
#include "select.h"

struct gen_operand gen_bits_of(struct gen_program *p, struct gen_operand real)
{
    if (!gen_types[real.type].is_real)
        return real;
    bool negate = real.negate, absolute = real.absolute;
    real.negate = real.absolute = false;
    real = gen_view(real, real.type == GEN_DF ? GEN_Q : real.type == GEN_F ? GEN_D : GEN_UW, 0);
    /* A move with a modifier might change a NaN. */
    if (absolute)
        return gen_binary(p, negate ? GEN_OR : GEN_AND, GEN_D, real,
                          gen_integer(negate ? INT32_MIN : INT32_MAX));
    return negate ? gen_binary(p, GEN_XOR, GEN_D, real, gen_integer(INT32_MIN)) : real;
}

struct gen_operand gen_promote(struct gen_program *p, struct gen_operand real)
{
    if (real.type == GEN_DF)
        gen_refuse(p, "arithmetic on doubles");
    return real.type == GEN_HF ? gen_unary(p, GEN_MOV, GEN_F, gen_literal(p, real)) : real;
}

/* As unsigned numbers, the bits of reals run through the classes in this order. */
struct gen_operand gen_has_class(struct gen_program *p, struct gen_operand real, unsigned classes)
{
    /* LLVM's bits for zero, denormal, normal, infinity and both kinds of NaN, of each sign. */
    static const uint8_t names[2][6] = { { 6, 7, 8, 9, 0, 1 }, { 5, 4, 3, 2, 0, 1 } };
    uint32_t sign = 1U << (8 * gen_size_B(real) - 1),
             normal = real.type == GEN_F ? 1 << 23 : 1 << 10;
    uint32_t starts[] = { 0, 1, normal, sign - normal, sign - normal + 1, sign - normal / 2, sign };
    struct gen_operand bits = gen_bits_of(p, real), found = gen_view(gen_integer(0), GEN_UW, 0);
    for (uint32_t negative = 0; negative < 2; negative++) {
        unsigned wanted = 0;
        for (unsigned i = 0; i < TG_COUNT(names[0]); i++)
            wanted |= (classes >> names[negative][i] & 1) << i;
        while (wanted) {
            unsigned first = __builtin_ctz(wanted), end = first + __builtin_ctz(~(wanted >> first));
            uint32_t start = negative * sign + starts[first];
            struct gen_operand past =
                gen_binary(p, GEN_ADD, GEN_UD, bits, gen_integer((int32_t)-start));
            struct gen_operand within = gen_compare_integers(
                p, GEN_LT, past, gen_integer(starts[end] - starts[first]), false);
            found = found.file == GEN_IMMEDIATE ? within : gen_logic(p, GEN_OR, found, within);
            wanted &= ~0U << end;
        }
    }
    return found;
}

/* Halves and doubles convert by way of floats. LLVM asks for that only where it is exact. */
static struct gen_operand convert(struct gen_program *p, enum gen_type type, struct gen_operand a)
{
    return gen_convert(p, type, gen_convert(p, GEN_F, gen_promote(p, a)));
}

struct gen_operand gen_select_real(struct gen_selection *s, LLVMValueRef instruction)
{
    struct gen_program *p = s->p;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    enum gen_type type = gen_type_of(s, LLVMTypeOf(instruction));
    switch (opcode) {
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMFPToSI:
        return convert(p, type, gen_source(s, instruction, 0));
    case LLVMFPToUI:
        return convert(p, type == GEN_Q ? GEN_UQ : GEN_UD, gen_source(s, instruction, 0));
    case LLVMSIToFP:
    case LLVMUIToFP:
        return convert(p, type,
                       gen_number(s, LLVMGetOperand(instruction, 0), opcode == LLVMSIToFP));
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
        break;
    default:
        return (struct gen_operand){};
    }
    struct gen_operand a = gen_promote(p, gen_source(s, instruction, 0));
    if (opcode == LLVMFNeg)
        return type == GEN_F ? gen_negated(a) : gen_convert(p, type, gen_negated(a));
    struct gen_operand b = gen_promote(p, gen_source(s, instruction, 1));
    enum gen_opcode chosen = opcode == LLVMFMul ? GEN_MUL : opcode == LLVMFDiv ? GEN_FDIV : GEN_ADD;
    return gen_convert(p, type,
                       gen_binary(p, chosen, GEN_F, a, opcode == LLVMFSub ? gen_negated(b) : b));
}
