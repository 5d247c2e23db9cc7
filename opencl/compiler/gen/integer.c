/* Selects the arithmetic of integers and pointers, in instructions and constant expressions. */
#include "select.h"

static bool is_wide(struct gen_operand operand)
{
    return gen_size_B(operand) == 8;
}

static bool is_equal(struct gen_operand operand, uint64_t number)
{
    return operand.file == GEN_IMMEDIATE && operand.bits == number;
}

/* Whether the hardware would have to mix a signed type with an unsigned dword. */
static bool clash(struct gen_operand *a, struct gen_operand *b)
{
    for (struct gen_operand *known = a; known; known = known == a ? b : nullptr)
        if (known->file == GEN_IMMEDIATE && known->bits <= INT32_MAX)
            known->type = (known == a ? b : a)->type == GEN_UD ? GEN_UD : GEN_D;
    return (a->type == GEN_UD && gen_types[b->type].is_signed) ||
           (b->type == GEN_UD && gen_types[a->type].is_signed);
}

struct gen_operand gen_compare_integers(struct gen_program *p, enum gen_condition condition,
                                        struct gen_operand a, struct gen_operand b, bool is_signed)
{
    if (clash(&a, &b) && !is_wide(a) && !is_wide(b))
        a = gen_convert(p, is_signed ? GEN_Q : GEN_UQ, a);
    return gen_compare(p, condition, a, b);
}

static struct gen_operand high_half(struct gen_program *p, struct gen_operand a)
{
    if (is_wide(a) || a.file == GEN_IMMEDIATE)
        return gen_view(a, GEN_D, 4);
    return gen_types[a.type].is_signed ? gen_binary(p, GEN_ASR, GEN_D, a, gen_integer(31))
                                       : gen_integer(0);
}

struct gen_operand gen_multiply(struct gen_program *p, enum gen_type type, struct gen_operand a,
                                struct gen_operand b)
{
    if (is_equal(b, 1))
        return a;
    if (gen_size_B(a) < 4 && b.file == GEN_IMMEDIATE && b.bits <= INT16_MAX)
        type = GEN_D; /* which holds the whole product */
    if (type == GEN_D || (!is_wide(a) && !is_wide(b) && !clash(&a, &b)))
        return gen_binary(p, GEN_MUL, type, a, b);
    if (b.file == GEN_IMMEDIATE && tg_is_power_of_two(b.bits))
        return gen_binary(p, GEN_SHL, GEN_Q, a, gen_integer(__builtin_ctzll(b.bits)));

    struct gen_operand highs[] = { high_half(p, a), high_half(p, b) }, cross = {};
    struct gen_operand lows[] = { gen_convert(p, GEN_UD, a), gen_convert(p, GEN_UD, b) };
    for (int i = 0; i < 2; i++) {
        if (is_equal(highs[i], 0))
            continue;
        struct gen_operand term = gen_binary(p, GEN_MUL, GEN_D, highs[i], lows[!i]);
        cross = cross.file ? gen_binary(p, GEN_ADD, GEN_D, cross, term) : term;
    }
    struct gen_operand product = gen_binary(p, GEN_MUL, GEN_UQ, lows[0], lows[1]);
    struct gen_operand high = gen_view(product, GEN_D, 4);
    if (cross.file)
        gen_emit(p, (struct gen_instruction){ GEN_ADD, .to = high, .from = { high, cross } });
    return product;
}

static struct gen_operand offset_pointer(struct gen_selection *s, LLVMValueRef address)
{
    enum gen_type type = gen_type_of(s, LLVMTypeOf(address));
    LLVMTypeRef whole = LLVMGetGEPSourceElementType(address);
    struct gen_operand sum = gen_source(s, address, 0);
    uint64_t offset_B = 0;
    for (int i = 1; i < LLVMGetNumOperands(address); i++) {
        struct gen_operand index = gen_number(s, LLVMGetOperand(address, i), true);
        if (i > 1 && LLVMGetTypeKind(whole) == LLVMStructTypeKind) {
            offset_B += LLVMOffsetOfElement(LLVMGetModuleDataLayout(s->unit->module), whole,
                                            (unsigned)index.bits);
            whole = LLVMStructGetTypeAtIndex(whole, (unsigned)index.bits);
            continue;
        }
        whole = i > 1 ? LLVMGetElementType(whole) : whole;
        uint64_t step_B = tg_size_B(s->unit, whole);
        if (index.file == GEN_IMMEDIATE)
            offset_B += index.bits * step_B;
        else
            sum = gen_binary(s->p, GEN_ADD, type, sum,
                             gen_multiply(s->p, type, index, gen_integer((int64_t)step_B)));
    }
    if (sum.file == GEN_IMMEDIATE)
        return gen_integer((int64_t)(sum.bits + offset_B));
    return offset_B ? gen_binary(s->p, GEN_ADD, type, sum, gen_integer((int64_t)offset_B)) : sum;
}

static struct gen_operand shift_right(struct gen_selection *s, LLVMValueRef shift, bool is_signed)
{
    static const uint8_t types[][2] = { [1] = { GEN_UB, GEN_B },
                                        [2] = { GEN_UW, GEN_W },
                                        [4] = { GEN_UD, GEN_D } };
    struct gen_program *p = s->p;
    LLVMValueRef value = LLVMGetOperand(shift, 0);
    unsigned width = gen_width(LLVMTypeOf(shift));
    uint64_t right, left;
    bool is_known = gen_is_known(LLVMGetOperand(shift, 1), &right) && right < width;
    /* LLVM spells the extension of low bits as two shifts. */
    if (is_known && LLVMGetInstructionOpcode(value) == LLVMShl &&
        gen_is_known(LLVMGetOperand(value, 1), &left) && left >= right && left + 1 < width)
        return gen_multiply(p, gen_type_of(s, LLVMTypeOf(shift)),
                            gen_extend(p, gen_source(s, value, 0), width - left, is_signed),
                            gen_integer(INT64_C(1) << (left - right)));

    struct gen_operand number = gen_number(s, value, is_signed);
    uint64_t kept = 8 * gen_size_B(number) - right;
    if (is_known && (kept == 8 || kept == 16 || kept == 32) && right % kept == 0 &&
        number.file != GEN_IMMEDIATE)
        return gen_view(number, types[kept / 8][gen_types[number.type].is_signed], right / 8);
    is_signed = gen_types[number.type].is_signed;
    return gen_binary(p, is_signed ? GEN_ASR : GEN_SHR,
                      width <= 32 ? GEN_D
                      : is_signed ? GEN_Q
                                  : GEN_UQ,
                      number, gen_number(s, LLVMGetOperand(shift, 1), false));
}

static struct gen_operand and(struct gen_program *p, enum gen_type type, struct gen_operand a,
                              struct gen_operand b)
{
    for (unsigned width = 8; width <= 32; width *= 2)
        if (is_equal(b, (UINT64_C(1) << width) - 1) && (type == GEN_Q || width < 32))
            return gen_extend(p, a, width, false);
    if (type == GEN_Q && b.file == GEN_IMMEDIATE && b.bits <= UINT32_MAX)
        type = GEN_UD;
    return gen_binary(p, GEN_AND, type, a, b);
}

static struct gen_operand arithmetic(struct gen_selection *s, LLVMValueRef value,
                                     enum gen_type type)
{
    struct gen_program *p = s->p;
    struct gen_operand a = gen_source(s, value, 0), b = gen_source(s, value, 1);
    switch (gen_opcode_of(value)) {
    case LLVMAdd:
        return gen_binary(p, GEN_ADD, type, a, b);
    case LLVMSub:
        return gen_binary(p, GEN_ADD, type, a, gen_negated(b));
    case LLVMMul:
        return gen_multiply(p, type, a, b);
    case LLVMAnd:
        return and(p, type, a, b);
    case LLVMOr:
        return gen_binary(p, GEN_OR, type, a, b);
    case LLVMXor:
        return gen_binary(p, GEN_XOR, type, a, b);
    case LLVMShl:
        return gen_binary(p, GEN_SHL, type, a, gen_number(s, LLVMGetOperand(value, 1), false));
    default:
        return (struct gen_operand){};
    }
}

static struct gen_operand reinterpret(struct gen_selection *s, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    struct gen_operand value = gen_operand_of(s, source);
    enum gen_type type = gen_type_of(s, LLVMTypeOf(cast));
    unsigned width = gen_width(LLVMTypeOf(cast)), from = gen_width(LLVMTypeOf(source));
    if (from == 1 && width == s->p->lanes)
        return value.negate ? gen_unary(s->p, GEN_NOT, GEN_UW, gen_not(value)) : value;
    if (from != width)
        return (struct gen_operand){};
    if (!gen_types[type].is_real)
        return gen_bits_of(s->p, value);
    value = gen_convert(s->p, width == 64 ? GEN_Q : width == 32 ? GEN_D : GEN_W, value);
    return gen_view(value, type, 0);
}

struct gen_operand gen_select_integer(struct gen_selection *s, LLVMValueRef value)
{
    LLVMOpcode opcode = gen_opcode_of(value);
    LLVMValueRef first = LLVMGetOperand(value, 0);
    enum gen_type type = gen_type_of(s, LLVMTypeOf(value));
    switch (opcode) {
    case LLVMGetElementPtr:
        return offset_pointer(s, value);
    case LLVMBitCast:
        return reinterpret(s, value);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        if (gen_width(LLVMTypeOf(value)) > gen_width(LLVMTypeOf(first)))
            return gen_number(s, first, opcode == LLVMSExt);
        return gen_operand_of(s, first);
    case LLVMLShr:
    case LLVMAShr:
        return shift_right(s, value, opcode == LLVMAShr);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: {
        bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
        struct gen_operand dividend = gen_number(s, first, is_signed);
        struct gen_operand divisor = gen_number(s, LLVMGetOperand(value, 1), is_signed);
        if (type == GEN_Q && is_signed) /* 32-bit operands may have a quotient of 2^31 */
            dividend = gen_convert(s->p, GEN_Q, dividend);
        return gen_divide(s->p, dividend, divisor, is_signed,
                          opcode == LLVMURem || opcode == LLVMSRem);
    }
    default:
        if (LLVMGetNumOperands(value) != 2)
            return (struct gen_operand){};
        return arithmetic(
            s, value, LLVMIsAInstruction(value) && gen_value(s, value)->is_narrow ? GEN_D : type);
    }
}
