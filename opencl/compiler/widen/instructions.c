/* Widens the instructions that only compute. */
#include <string.h>

#include "util.h"
#include "widener.h"

enum {
    RESULT = 1,
    ARGUMENT_0 = 2,
    ARGUMENT_1 = 4,
    MAX_ARGUMENTS = 3,
};

/* Intrinsics that also take vectors. Any other runs once for each lane. */
static const struct intrinsic {
    const char *name;
    unsigned overloaded, scalar;
} intrinsics[] = {
    { "llvm.abs", RESULT, ARGUMENT_1 },
    { "llvm.bitreverse", RESULT },
    { "llvm.bswap", RESULT },
    { "llvm.canonicalize", RESULT },
    { "llvm.ceil", RESULT },
    { "llvm.copysign", RESULT },
    { "llvm.ctlz", RESULT, ARGUMENT_1 },
    { "llvm.ctpop", RESULT },
    { "llvm.cttz", RESULT, ARGUMENT_1 },
    { "llvm.fabs", RESULT },
    { "llvm.floor", RESULT },
    { "llvm.fma", RESULT },
    { "llvm.fmuladd", RESULT },
    { "llvm.fptosi.sat", RESULT | ARGUMENT_0 },
    { "llvm.fptoui.sat", RESULT | ARGUMENT_0 },
    { "llvm.fshl", RESULT },
    { "llvm.fshr", RESULT },
    { "llvm.is.fpclass", ARGUMENT_0, ARGUMENT_1 },
    { "llvm.ldexp", RESULT | ARGUMENT_1 },
    { "llvm.maximum", RESULT },
    { "llvm.maximumnum", RESULT },
    { "llvm.maxnum", RESULT },
    { "llvm.minimum", RESULT },
    { "llvm.minimumnum", RESULT },
    { "llvm.minnum", RESULT },
    { "llvm.nearbyint", RESULT },
    { "llvm.rint", RESULT },
    { "llvm.round", RESULT },
    { "llvm.roundeven", RESULT },
    { "llvm.sadd.sat", RESULT },
    { "llvm.sadd.with.overflow", ARGUMENT_0 },
    { "llvm.scmp", RESULT | ARGUMENT_0 },
    { "llvm.smax", RESULT },
    { "llvm.smin", RESULT },
    { "llvm.smul.with.overflow", ARGUMENT_0 },
    { "llvm.sqrt", RESULT },
    { "llvm.ssub.sat", RESULT },
    { "llvm.ssub.with.overflow", ARGUMENT_0 },
    { "llvm.trunc", RESULT },
    { "llvm.uadd.sat", RESULT },
    { "llvm.uadd.with.overflow", ARGUMENT_0 },
    { "llvm.ucmp", RESULT | ARGUMENT_0 },
    { "llvm.umax", RESULT },
    { "llvm.umin", RESULT },
    { "llvm.umul.with.overflow", ARGUMENT_0 },
    { "llvm.usub.sat", RESULT },
    { "llvm.usub.with.overflow", ARGUMENT_0 },
};

static LLVMValueRef operand(const struct tg_widener *w, LLVMValueRef old, unsigned index)
{
    return tg_wide_part(w, LLVMGetOperand(old, index), 0);
}

static LLVMValueRef with_flags(LLVMValueRef old, LLVMValueRef wide)
{
    if (LLVMIsAInstruction(wide) && LLVMCanValueUseFastMathFlags(old) &&
        LLVMCanValueUseFastMathFlags(wide))
        LLVMSetFastMathFlags(wide, LLVMGetFastMathFlags(old));
    return wide;
}

static bool write_intrinsic(struct tg_widener *w, struct tg_value *value)
{
    LLVMValueRef old = value->old;
    unsigned id = LLVMGetIntrinsicID(LLVMGetCalledValue(old));
    const struct intrinsic *row = intrinsics, *end = row + TG_COUNT(intrinsics);
    while (row < end && LLVMLookupIntrinsicID(row->name, strlen(row->name)) != id)
        row++;
    if (row == end || tg_member_count(LLVMTypeOf(LLVMGetOperand(old, 0))))
        return false;

    LLVMValueRef args[MAX_ARGUMENTS];
    LLVMTypeRef types[MAX_ARGUMENTS + 1];
    unsigned count = LLVMGetNumArgOperands(old), type_count = 0;
    if (row->overloaded & RESULT)
        types[type_count++] = LLVMVectorType(LLVMTypeOf(old), w->lanes);
    for (unsigned i = 0; i < count; i++) {
        args[i] = row->scalar & ARGUMENT_0 << i ? LLVMGetOperand(old, i) : operand(w, old, i);
        if (row->overloaded & ARGUMENT_0 << i)
            types[type_count++] = LLVMTypeOf(args[i]);
    }
    LLVMValueRef call =
        with_flags(old, tg_build_intrinsic(w->unit, row->name, types, type_count, args, count));
    unsigned members = tg_member_count(LLVMTypeOf(old));
    value->parts[0] = call;
    for (unsigned i = 0; i < members; i++)
        value->parts[i] = LLVMBuildExtractValue(w->builder, call, i, "");
    return true;
}

/* The first part of the member that an insertion or extraction names. */
static unsigned first_part(LLVMValueRef old)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(old, 0));
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return LLVMConstIntGetZExtValue(LLVMGetOperand(old, LLVMGetNumOperands(old) - 1));
    unsigned first = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(old); i++) {
        unsigned member = LLVMGetIndices(old)[i];
        for (unsigned j = 0; j < member; j++)
            first += tg_part_count(tg_member_type(type, j));
        type = tg_member_type(type, member);
    }
    return first;
}

static bool names_member(LLVMValueRef old)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(old, 0));
    return LLVMGetTypeKind(type) != LLVMVectorTypeKind ||
           (LLVMIsAConstantInt(LLVMGetOperand(old, LLVMGetNumOperands(old) - 1)) &&
            first_part(old) < tg_lanes(type));
}

static LLVMValueRef write_select(struct tg_widener *w, LLVMValueRef old, unsigned index)
{
    LLVMValueRef condition = LLVMGetOperand(old, 0);
    condition = tg_part(w, condition, tg_member_count(LLVMTypeOf(condition)) ? index : 0);
    LLVMValueRef chosen = tg_wide_part(w, LLVMGetOperand(old, 1), index);
    return LLVMBuildSelect(w->builder, condition, chosen,
                           tg_wide_part(w, LLVMGetOperand(old, 2), index), "");
}

/* Each of these returns NULL for an instruction that it does not know. */
static LLVMValueRef write_part(struct tg_widener *w, LLVMValueRef old, unsigned index)
{
    LLVMValueRef source = LLVMGetOperand(old, 0);
    switch (LLVMGetInstructionOpcode(old)) {
    case LLVMFreeze:
        return LLVMBuildFreeze(w->builder, tg_part(w, source, index), "");
    case LLVMSelect:
        return with_flags(old, write_select(w, old, index));
    case LLVMExtractElement:
    case LLVMExtractValue:
        return names_member(old) ? tg_part(w, source, first_part(old) + index) : nullptr;
    case LLVMInsertElement:
    case LLVMInsertValue: {
        if (!names_member(old))
            return nullptr;
        LLVMValueRef member = LLVMGetOperand(old, 1);
        unsigned within = index - first_part(old);
        return within < tg_part_count(LLVMTypeOf(member)) ? tg_part(w, member, within)
                                                          : tg_part(w, source, index);
    }
    default:
        return nullptr;
    }
}

static LLVMValueRef write_binary(struct tg_widener *w, LLVMValueRef old)
{
    LLVMValueRef left = operand(w, old, 0), right = operand(w, old, 1);
    if (LLVMIsAICmpInst(old))
        return LLVMBuildICmp(w->builder, LLVMGetICmpPredicate(old), left, right, "");
    if (LLVMIsAFCmpInst(old))
        return LLVMBuildFCmp(w->builder, LLVMGetFCmpPredicate(old), left, right, "");
    if (tg_is_division(old) && !tg_has_safe_divisor(old) && !(w->flags & TG_WIDEN_NO_TRAPS)) {
        LLVMValueRef one = LLVMConstNeg(LLVMConstAllOnes(LLVMTypeOf(right)));
        right = LLVMBuildSelect(w->builder, w->mask, right, one, "");
    }
    return LLVMBuildBinOp(w->builder, LLVMGetInstructionOpcode(old), left, right, "");
}

static LLVMValueRef write_scalar(struct tg_widener *w, LLVMValueRef old)
{
    if (tg_member_count(LLVMTypeOf(old)) || tg_member_count(LLVMTypeOf(LLVMGetOperand(old, 0))))
        return nullptr;
    if (LLVMIsABinaryOperator(old) || LLVMIsACmpInst(old))
        return with_flags(old, write_binary(w, old));
    if (LLVMIsAUnaryOperator(old))
        return with_flags(old, LLVMBuildFNeg(w->builder, operand(w, old, 0), ""));
    if (LLVMIsACastInst(old))
        return LLVMBuildCast(w->builder, LLVMGetInstructionOpcode(old), operand(w, old, 0),
                             LLVMVectorType(LLVMTypeOf(old), w->lanes), "");
    if (!LLVMIsAGetElementPtrInst(old))
        return nullptr;
    LLVMValueRef index = tg_part(w, LLVMGetOperand(old, 1), 0);
    return LLVMBuildGEP2(w->builder, LLVMGetGEPSourceElementType(old),
                         tg_part(w, LLVMGetOperand(old, 0), 0), &index, 1, "");
}

/* An operand as one lane has it. */
static LLVMValueRef in_lane(struct tg_widener *w, LLVMValueRef old, unsigned lane)
{
    if (!tg_varies(w, old))
        return tg_uniform(w, old);
    LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(old));
    for (unsigned i = 0; i < tg_part_count(LLVMTypeOf(old)); i++)
        whole = tg_insert_part(w->builder, whole, i,
                               tg_extract_part(w->builder, tg_part(w, old, i), lane));
    return whole;
}

static LLVMValueRef write_copy(struct tg_widener *w, LLVMValueRef old, unsigned lane)
{
    LLVMValueRef copy = LLVMInstructionClone(old);
    for (int i = 0; i < LLVMGetNumOperands(old); i++)
        LLVMSetOperand(copy, i, in_lane(w, LLVMGetOperand(old, i), lane));
    LLVMInsertIntoBuilder(w->builder, copy);
    return copy;
}

static void write_copies(struct tg_widener *w, struct tg_value *value)
{
    LLVMTypeRef type = LLVMTypeOf(value->old);
    for (unsigned i = 0; i < tg_part_count(type); i++)
        value->parts[i] = LLVMGetPoison(LLVMVectorType(tg_part_type(type, i), w->lanes));
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        LLVMValueRef copy = write_copy(w, value->old, lane);
        for (unsigned i = 0; i < tg_part_count(type); i++)
            value->parts[i] = tg_insert_part(w->builder, value->parts[i], lane,
                                             tg_extract_part(w->builder, copy, i));
    }
}

static bool write_parts(struct tg_widener *w, struct tg_value *value)
{
    if ((value->parts[0] = write_scalar(w, value->old)))
        return true;
    for (unsigned i = 0; i < tg_part_count(LLVMTypeOf(value->old)); i++)
        if (!(value->parts[i] = write_part(w, value->old, i)))
            return false;
    return true;
}

void tg_write_instruction(struct tg_widener *w, struct tg_value *value)
{
    LLVMValueRef old = value->old;
    if (!value->varies) {
        value->parts[0] = tg_calls(old, TG_EVEN)  ? tg_answer_even(w, old)
                          : tg_calls(old, TG_ALL) ? tg_write_all(w, operand(w, old, 0))
                                                  : write_copy(w, old, 0);
        return;
    }
    if (tg_write_call(w, value))
        return;
    if (!(LLVMIsACallInst(old) ? write_intrinsic(w, value) : write_parts(w, value)))
        write_copies(w, value);
    if (w->flags & TG_WIDEN_HINTS)
        value->run = tg_derive_run(w, old);
}
