/* Selects comparisons, choices and whatever works on masks. */
#include "select.h"

static const struct {
    uint8_t condition;
    bool is_signed;
} integer_tests[] = {
    [LLVMIntEQ] = { GEN_EQ },        [LLVMIntNE] = { GEN_NE },
    [LLVMIntUGT] = { GEN_GT },       [LLVMIntUGE] = { GEN_GE },
    [LLVMIntULT] = { GEN_LT },       [LLVMIntULE] = { GEN_LE },
    [LLVMIntSGT] = { GEN_GT, true }, [LLVMIntSGE] = { GEN_GE, true },
    [LLVMIntSLT] = { GEN_LT, true }, [LLVMIntSLE] = { GEN_LE, true },
};

static struct gen_operand compare_integers(struct gen_selection *s, LLVMValueRef instruction)
{
    LLVMIntPredicate test = LLVMGetICmpPredicate(instruction);
    LLVMValueRef a = LLVMGetOperand(instruction, 0), b = LLVMGetOperand(instruction, 1);
    bool is_signed = integer_tests[test].is_signed;
    if (test == LLVMIntEQ || test == LLVMIntNE) /* either way will do, and one may cost nothing */
        is_signed = gen_types[gen_operand_of(s, a).type].is_signed;
    struct gen_operand left = gen_number(s, a, is_signed);
    return gen_compare_integers(s->p, integer_tests[test].condition, left,
                                gen_number(s, b, is_signed), is_signed);
}

/* LLVM numbers its tests so that those which hold for NaN are the others' complements. */
static struct gen_operand compare_reals(struct gen_program *p, LLVMRealPredicate test,
                                        struct gen_operand a, struct gen_operand b)
{
    static const uint8_t conditions[] = { [LLVMRealOEQ] = GEN_EQ,
                                          [LLVMRealOGT] = GEN_GT,
                                          [LLVMRealOGE] = GEN_GE,
                                          [LLVMRealOLT] = GEN_LT,
                                          [LLVMRealOLE] = GEN_LE };
    if (test == LLVMRealUNE)
        return gen_compare(p, GEN_NE, a, b);
    if (test > LLVMRealORD)
        return gen_not(compare_reals(p, LLVMRealPredicateTrue - test, a, b));
    if (test == LLVMRealPredicateFalse)
        return gen_view(gen_integer(0), GEN_UW, 0);
    if (test < LLVMRealONE)
        return gen_compare(p, conditions[test], a, b);
    if (test == LLVMRealORD && b.file == GEN_IMMEDIATE && !b.bits)
        return gen_compare(p, GEN_EQ, a, a);
    struct gen_operand less = gen_compare(p, GEN_LT, a, b);
    return gen_logic(p, GEN_OR, less, gen_compare(p, test == LLVMRealONE ? GEN_GT : GEN_GE, a, b));
}

/* The comparison that makes a mask for only one use, if it has just been selected. */
static const struct gen_instruction *fresh_comparison(struct gen_program *p, LLVMValueRef value,
                                                      struct gen_operand mask)
{
    const unsigned reach = 16;
    if (mask.file != GEN_VIRTUAL || mask.negate || !LLVMIsACmpInst(value) ||
        LLVMGetNextUse(LLVMGetFirstUse(value)))
        return nullptr;
    for (uint32_t back = 1; back < reach && back <= p->code.count; back++) {
        uint32_t i = p->code.count - back;
        const struct gen_instruction *at = &p->code.at[i];
        if (at->opcode == GEN_LABEL)
            break;
        if (at->flag.file && at->flag.number == mask.number)
            return at;
    }
    return nullptr;
}

/* A comparison under a predicate leaves the other lanes' flags alone, which is `and` or `or`. */
static struct gen_operand combine(struct gen_selection *s, enum gen_opcode opcode,
                                  LLVMValueRef left, LLVMValueRef right)
{
    LLVMValueRef values[] = { right, left };
    struct gen_operand masks[] = { gen_operand_of(s, right), gen_operand_of(s, left) };
    for (int i = 0; i < 2; i++) {
        struct gen_operand other = masks[!i];
        if (other.file == GEN_IMMEDIATE && (other.bits == 0) == (opcode != GEN_AND))
            return masks[i];
        if (other.file == GEN_IMMEDIATE)
            return opcode == GEN_XOR ? gen_not(masks[i]) : other;
    }
    for (int i = 0; i < 2 && opcode != GEN_XOR; i++) {
        const struct gen_instruction *fresh = fresh_comparison(s->p, values[i], masks[i]);
        struct gen_operand other = masks[!i];
        if (!fresh || other.negate)
            continue;
        struct gen_instruction compare = *fresh;
        compare.predicate = opcode == GEN_OR ? gen_not(other) : other;
        compare.flag = gen_mask(s->p, masks[i].varies || other.varies);
        return gen_add(s->p, compare)->flag;
    }
    return gen_logic(s->p, opcode, masks[1], masks[0]);
}

static struct gen_operand choose_masks(struct gen_selection *s, LLVMValueRef instruction)
{
    struct gen_program *p = s->p;
    LLVMValueRef condition = LLVMGetOperand(instruction, 0);
    struct gen_operand a = gen_source(s, instruction, 1), b = gen_source(s, instruction, 2);
    struct gen_operand mask = gen_operand_of(s, condition);
    if (b.file == GEN_IMMEDIATE && !b.bits)
        return combine(s, GEN_AND, condition, LLVMGetOperand(instruction, 1));
    if (a.file == GEN_IMMEDIATE && a.bits)
        return combine(s, GEN_OR, condition, LLVMGetOperand(instruction, 2));
    if (a.file == GEN_IMMEDIATE)
        return gen_logic(p, GEN_AND, gen_not(mask), b);
    if (b.file == GEN_IMMEDIATE)
        return gen_logic(p, GEN_OR, gen_not(mask), a);
    a = gen_logic(p, GEN_AND, mask, a);
    return gen_logic(p, GEN_OR, a, gen_logic(p, GEN_AND, gen_not(mask), b));
}

static struct gen_operand choose(struct gen_selection *s, LLVMValueRef instruction)
{
    if (LLVMIsUndef(LLVMGetOperand(instruction, 2)))
        return gen_source(s, instruction, 1);
    if (gen_width(LLVMTypeOf(instruction)) == 1)
        return choose_masks(s, instruction);
    enum gen_type type = gen_type_of(s, LLVMTypeOf(instruction));
    struct gen_operand a = gen_source(s, instruction, 1), b = gen_source(s, instruction, 2);
    return gen_choose(s->p, gen_value(s, instruction)->is_narrow ? GEN_D : type,
                      gen_source(s, instruction, 0), a, b);
}

struct gen_operand gen_select_logic(struct gen_selection *s, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMICmp)
        return compare_integers(s, instruction);
    if (opcode == LLVMSelect)
        return choose(s, instruction);
    if (gen_width(LLVMTypeOf(instruction)) != 1)
        return (struct gen_operand){};
    LLVMValueRef left = LLVMGetOperand(instruction, 0);
    switch (opcode) {
    case LLVMFCmp: {
        struct gen_operand a = gen_promote(s->p, gen_operand_of(s, left));
        return compare_reals(s->p, LLVMGetFCmpPredicate(instruction), a,
                             gen_promote(s->p, gen_source(s, instruction, 1)));
    }
    case LLVMAnd:
    case LLVMMul:
        return combine(s, GEN_AND, left, LLVMGetOperand(instruction, 1));
    case LLVMOr:
        return combine(s, GEN_OR, left, LLVMGetOperand(instruction, 1));
    case LLVMXor:
    case LLVMAdd:
    case LLVMSub:
        return combine(s, GEN_XOR, left, LLVMGetOperand(instruction, 1));
    case LLVMTrunc:
        return gen_is_odd(s->p, gen_operand_of(s, left));
    default:
        return (struct gen_operand){};
    }
}
