/* Selects the arithmetic of floats. Halves and doubles are only converted and moved. */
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

/* As unsigned numbers, the bits of floats run through the classes in this order. */
struct gen_operand gen_has_class(struct gen_program *p, struct gen_operand real, unsigned classes)
{
    static const struct {
        uint32_t first, last;
        uint8_t positive, negative; /* LLVM's bits */
    } ranges[] = {
        { 0, 0, 6, 5 },
        { 1, 0x7fffff, 7, 4 },
        { 0x800000, 0x7f7fffff, 8, 3 },
        { 0x7f800000, 0x7f800000, 9, 2 },
        { 0x7f800001, 0x7fbfffff, 0, 0 },
        { 0x7fc00000, 0x7fffffff, 1, 1 },
    };
    struct gen_operand bits = gen_bits_of(p, real), found = gen_view(gen_integer(0), GEN_UW, 0);
    for (uint32_t sign = 0; sign < 2; sign++) {
        unsigned wanted = 0;
        for (unsigned i = 0; i < TG_COUNT(ranges); i++)
            wanted |= (classes >> (sign ? ranges[i].negative : ranges[i].positive) & 1) << i;
        while (wanted) {
            unsigned first = __builtin_ctz(wanted), end = first + __builtin_ctz(~(wanted >> first));
            uint32_t start = sign << 31 | ranges[first].first;
            struct gen_operand past =
                gen_binary(p, GEN_ADD, GEN_UD, bits, gen_integer((int32_t)-start));
            struct gen_operand within = gen_compare_integers(
                p, GEN_LE, past, gen_integer(ranges[end - 1].last - ranges[first].first), false);
            found = found.file == GEN_IMMEDIATE ? within : gen_logic(p, GEN_OR, found, within);
            wanted &= ~0U << end;
        }
    }
    return found;
}

/* Halves and doubles convert to and from floats alone. */
static struct gen_operand convert(struct gen_program *p, enum gen_type type, struct gen_operand a)
{
    if (a.file == GEN_IMMEDIATE && a.type != GEN_F)
        a = gen_literal(p, a);
    if (type != GEN_F && a.type != GEN_F)
        gen_refuse(p, "a conversion of a half or a double");
    return gen_unary(p, GEN_MOV, type, a);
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
        return (struct gen_operand){ 0 };
    }
    if (type != GEN_F)
        gen_refuse(p, "arithmetic on %s", type == GEN_HF ? "halves" : "doubles");
    struct gen_operand a = gen_source(s, instruction, 0);
    if (opcode == LLVMFNeg)
        return gen_negated(a);
    struct gen_operand b = gen_source(s, instruction, 1);
    return gen_binary(p,
                      opcode == LLVMFMul   ? GEN_MUL
                      : opcode == LLVMFDiv ? GEN_FDIV
                                           : GEN_ADD,
                      GEN_F, a, opcode == LLVMFSub ? gen_negated(b) : b);
}
