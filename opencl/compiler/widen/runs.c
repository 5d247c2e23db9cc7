/*
 * Follows the integers and addresses that rise evenly from lane to lane. Where that depends on the
 * values, as with a clamp or a remainder, it guesses the usual case, and writes a scalar test of
 * it.
 */
#include "util.h"
#include "widener.h"

#include <stdckdint.h>

#define UNKNOWN ((struct tg_run){})

struct tg_run tg_run_of(const struct tg_widener *w, LLVMValueRef old)
{
    if (tg_varies(w, old))
        return tg_value_of(w, old)->run;
    return (struct tg_run){ tg_uniform(w, old), LLVMConstAllOnes(w->unit->i1), 0 };
}

static struct tg_run operand(const struct tg_widener *w, LLVMValueRef old, unsigned index)
{
    return tg_run_of(w, LLVMGetOperand(old, index));
}

/* Poison in a test that another has made irrelevant does not spread. */
static LLVMValueRef both(const struct tg_widener *w, LLVMValueRef a, LLVMValueRef b)
{
    if (LLVMIsAConstantInt(a))
        return LLVMIsNull(a) ? a : b;
    return LLVMBuildSelect(w->builder, a, b, LLVMConstNull(w->unit->i1), "");
}

static LLVMValueRef constant(struct tg_run run, int64_t value)
{
    return LLVMConstInt(LLVMTypeOf(run.first), value, true);
}

static LLVMValueRef last_of(const struct tg_widener *w, struct tg_run run)
{
    return LLVMBuildAdd(w->builder, run.first, constant(run, run.stride * (w->lanes - 1)), "");
}

static struct tg_run without_wrap(const struct tg_widener *w, struct tg_run run, bool is_signed)
{
    static const LLVMIntPredicate orders[2][2] = { { LLVMIntUGT, LLVMIntSGT },
                                                   { LLVMIntULT, LLVMIntSLT } };
    if (run.stride)
        run.holds = both(w, run.holds,
                         LLVMBuildICmp(w->builder, orders[run.stride > 0][is_signed], run.first,
                                       last_of(w, run), ""));
    return run;
}

/* Whether an order has the wanted result in every lane: it does if it has at both ends. */
static LLVMValueRef always(const struct tg_widener *w, LLVMIntPredicate order, struct tg_run a,
                           struct tg_run b, bool wanted)
{
    LLVMBuilderRef builder = w->builder;
    a = without_wrap(w, a, order >= LLVMIntSGT);
    b = without_wrap(w, b, order >= LLVMIntSGT);
    LLVMValueRef ends[] = { LLVMBuildICmp(builder, order, a.first, b.first, ""),
                            LLVMBuildICmp(builder, order, last_of(w, a), last_of(w, b), "") };
    LLVMValueRef holds = both(w, a.holds, b.holds);
    for (size_t i = 0; i < TG_COUNT(ends); i++)
        holds = both(w, holds, wanted ? ends[i] : LLVMBuildNot(builder, ends[i], ""));
    return holds;
}

static bool is_integer(struct tg_run run)
{
    return run.first && LLVMGetTypeKind(LLVMTypeOf(run.first)) == LLVMIntegerTypeKind;
}

static struct tg_run of_select(const struct tg_widener *w, LLVMValueRef old)
{
    LLVMValueRef test = LLVMGetOperand(old, 0);
    struct tg_run yes = operand(w, old, 1), no = operand(w, old, 2);
    if (!tg_varies(w, test)) {
        if (!yes.first || !no.first || yes.stride != no.stride)
            return UNKNOWN;
        test = tg_uniform(w, test);
        return (struct tg_run){ LLVMBuildSelect(w->builder, test, yes.first, no.first, ""),
                                LLVMBuildSelect(w->builder, test, yes.holds, no.holds, ""),
                                yes.stride };
    }
    if (!LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) < LLVMIntUGT)
        return UNKNOWN;
    struct tg_run a = operand(w, test, 0), b = operand(w, test, 1);
    struct tg_run run = yes.stride > no.stride ? yes : no;
    if (!is_integer(a) || !is_integer(b) || run.stride <= 0 || yes.stride == no.stride)
        return UNKNOWN;
    run.holds =
        both(w, run.holds, always(w, LLVMGetICmpPredicate(test), a, b, yes.stride > no.stride));
    return run;
}

static struct tg_run of_intrinsic(const struct tg_widener *w, LLVMValueRef old)
{
    static const struct {
        const char *name;
        LLVMIntPredicate chosen_if;
    } choices[] = { { "llvm.smin.", LLVMIntSLE },
                    { "llvm.smax.", LLVMIntSGE },
                    { "llvm.umin.", LLVMIntULE },
                    { "llvm.umax.", LLVMIntUGE },
                    { "llvm.abs.", LLVMIntSGE } };
    for (size_t i = 0; i < TG_COUNT(choices); i++) {
        if (!tg_calls(old, choices[i].name))
            continue;
        struct tg_run a = operand(w, old, 0), b = operand(w, old, 1);
        if (!a.first || !b.first)
            return UNKNOWN;
        if (tg_calls(old, "llvm.abs."))
            b.first = constant(a, 0);
        if (!a.stride && !b.stride && !tg_calls(old, "llvm.abs.")) {
            LLVMValueRef chosen =
                LLVMBuildICmp(w->builder, choices[i].chosen_if, a.first, b.first, "");
            return (struct tg_run){ LLVMBuildSelect(w->builder, chosen, a.first, b.first, ""),
                                    both(w, a.holds, b.holds) };
        }
        struct tg_run run = b.stride ? b : a;
        run.holds = always(w, choices[i].chosen_if, run, b.stride ? a : b, true);
        return run;
    }
    return UNKNOWN;
}

/* Guesses that all lanes have one quotient, as they mostly do where an index is split in rows. */
static struct tg_run divide(const struct tg_widener *w, struct tg_run a, struct tg_run divisor,
                            bool wants_remainder)
{
    LLVMBuilderRef builder = w->builder;
    if (a.stride < 0 || (LLVMIsAConstantInt(divisor.first) &&
                         LLVMConstIntGetSExtValue(divisor.first) < a.stride * w->lanes))
        return UNKNOWN;
    struct tg_run zero = divisor, rest = a;
    zero.first = constant(a, 0);
    rest.first = LLVMBuildURem(builder, a.first, divisor.first, "");
    rest.holds =
        both(w, always(w, LLVMIntSGE, a, zero, true), always(w, LLVMIntSLT, rest, divisor, true));
    if (wants_remainder)
        return rest;
    return (struct tg_run){ LLVMBuildUDiv(builder, a.first, divisor.first, ""), rest.holds };
}

/* The second operand is a constant. */
static struct tg_run of_bits(const struct tg_widener *w, LLVMOpcode opcode, struct tg_run a,
                             struct tg_run b)
{
    int64_t k = LLVMConstIntGetSExtValue(b.first);
    if (opcode == LLVMAnd && k > 0 && k < INT32_MAX * 4LL && tg_is_power_of_two(k + 1)) {
        b.first = constant(b, k + 1);
        return divide(w, a, b, true);
    }
    bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
    if (shifts ? k < 0 || k > 32 : opcode != LLVMMul)
        return UNKNOWN;
    int64_t factor = shifts ? INT64_C(1) << k : k;
    if (opcode == LLVMMul || opcode == LLVMShl) {
        if (ckd_mul(&a.stride, a.stride, factor))
            return UNKNOWN;
    } else if (a.stride % factor == 0) {
        a = without_wrap(w, a, opcode == LLVMAShr);
        a.stride /= factor;
    } else {
        b.first = constant(b, factor);
        return divide(w, a, b, false);
    }
    a.first = LLVMBuildBinOp(w->builder, opcode, a.first, b.first, "");
    return a;
}

static struct tg_run of_binary(const struct tg_widener *w, LLVMValueRef old)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(old);
    struct tg_run a = operand(w, old, 0), b = operand(w, old, 1);
    if (!a.first || !b.first)
        return UNKNOWN;
    if (tg_is_division(old))
        return tg_varies(w, LLVMGetOperand(old, 1))
                   ? UNKNOWN
                   : divide(w, a, b, opcode == LLVMURem || opcode == LLVMSRem);
    if (opcode == LLVMOr && LLVMGetIsDisjoint(old))
        opcode = LLVMAdd;
    if (opcode == LLVMAdd || opcode == LLVMSub || (!a.stride && !b.stride))
        return (struct tg_run){ LLVMBuildBinOp(w->builder, opcode, a.first, b.first, ""),
                                both(w, a.holds, b.holds),
                                opcode == LLVMSub ? a.stride - b.stride : a.stride + b.stride };
    if (opcode == LLVMXor && b.first == LLVMConstAllOnes(LLVMTypeOf(old)) && !b.stride)
        return (struct tg_run){ LLVMBuildNot(w->builder, a.first, ""), both(w, a.holds, b.holds),
                                -a.stride };
    if (tg_varies(w, LLVMGetOperand(old, 1)) || !LLVMIsAConstantInt(b.first))
        return UNKNOWN;
    return of_bits(w, opcode, a, b);
}

static struct tg_run of_address(const struct tg_widener *w, LLVMValueRef old)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(old);
    struct tg_run base = operand(w, old, 0), index = operand(w, old, 1);
    int64_t stride_B;
    if (!base.first || !index.first || ckd_mul(&stride_B, index.stride, tg_size_B(w->unit, type)) ||
        ckd_add(&stride_B, stride_B, base.stride))
        return UNKNOWN;
    return (struct tg_run){ LLVMBuildGEP2(w->builder, type, base.first, &index.first, 1, ""),
                            both(w, base.holds, index.holds), stride_B };
}

static struct tg_run of_unary(const struct tg_widener *w, LLVMValueRef old)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(old);
    struct tg_run run = operand(w, old, 0);
    if (!run.first)
        return UNKNOWN;
    if (opcode == LLVMFreeze)
        return (struct tg_run){ LLVMBuildFreeze(w->builder, run.first, ""),
                                LLVMBuildFreeze(w->builder, run.holds, ""), run.stride };
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        run = without_wrap(w, run, opcode == LLVMSExt);
    else if (opcode != LLVMTrunc)
        return UNKNOWN;
    run.first = LLVMBuildCast(w->builder, opcode, run.first, LLVMTypeOf(old), "");
    return run;
}

static struct tg_run derive(const struct tg_widener *w, LLVMValueRef old)
{
    if (LLVMIsABinaryOperator(old))
        return of_binary(w, old);
    if (LLVMIsACastInst(old) || LLVMIsAFreezeInst(old))
        return of_unary(w, old);
    if (LLVMIsAGetElementPtrInst(old))
        return of_address(w, old);
    if (LLVMIsASelectInst(old))
        return of_select(w, old);
    return of_intrinsic(w, old);
}

struct tg_run tg_derive_run(struct tg_widener *w, LLVMValueRef old)
{
    LLVMTypeRef type = LLVMTypeOf(old);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 64;
    if ((kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind) || bits < 8 || bits > 64)
        return UNKNOWN;
    /* The lanes must span less than half of the type, or its ends would not show a wrap. */
    int64_t limit = (INT64_C(1) << (bits - 2)) / w->lanes;
    struct tg_run run = derive(w, old);
    return run.stride > -limit && run.stride < limit ? run : UNKNOWN;
}

LLVMValueRef tg_write_all(const struct tg_widener *w, LLVMValueRef conditions)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef fails = LLVMBuildNot(builder, LLVMBuildFreeze(builder, conditions, ""), "");
    return LLVMBuildNot(builder, tg_build_any(w->unit, LLVMBuildAnd(builder, fails, w->mask, "")),
                        "");
}

/* Where nothing is known, the lanes are compared as the kernel runs. */
LLVMValueRef tg_answer_even(struct tg_widener *w, LLVMValueRef call)
{
    LLVMBuilderRef builder = w->builder;
    struct tg_unit *unit = w->unit;
    int64_t stride = LLVMConstIntGetSExtValue(LLVMGetOperand(call, 1));
    struct tg_run run = operand(w, call, 0);
    if (!run.first) {
        LLVMValueRef lanes =
            LLVMBuildFreeze(builder, tg_wide_part(w, LLVMGetOperand(call, 0), 0), "");
        run.first = tg_extract_part(builder, lanes, 0);
        LLVMValueRef even = LLVMBuildAdd(builder, tg_build_splat(unit, run.first, w->lanes),
                                         tg_steps(unit->i32, w->lanes, 0, stride), "");
        run.holds = tg_write_all(w, LLVMBuildICmp(builder, LLVMIntEQ, lanes, even, ""));
    } else if (run.stride != stride) {
        run.holds = LLVMConstNull(unit->i1);
    }
    LLVMValueRef answer = tg_insert_part(builder, LLVMGetPoison(LLVMTypeOf(call)), 0, run.first);
    return tg_insert_part(builder, answer, 1, LLVMBuildZExt(builder, run.holds, unit->i32, ""));
}
