/*
 * Gives each lane its own copy of a private array. Where every access is to words of one size, the
 * copies are interleaved word by word, so that a uniform index makes one wide access.
 */
#include "widener.h"

#include "util.h"

enum {
    MAX_DEPTH = 32,
    LINE_B = 64,
};

struct array {
    struct tg_unit *unit;
    unsigned lanes;
    uint64_t word_B;
};

static bool has_one_word_size(struct array *array, LLVMValueRef pointer, unsigned depth)
{
    TG_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user)) {
            if (depth == MAX_DEPTH || !has_one_word_size(array, user, depth + 1))
                return false;
            continue;
        }
        LLVMValueRef value =
            LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : LLVMIsALoadInst(user);
        if (!value || value == pointer ||
            LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMStructTypeKind ||
            LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMArrayTypeKind)
            return false;
        uint64_t word_B = tg_size_B(array->unit, tg_part_type(LLVMTypeOf(value), 0));
        if (LLVMGetAlignment(user) < word_B || (array->word_B && array->word_B != word_B))
            return false;
        array->word_B = word_B;
    }
    return true;
}

static void interleave_access(const struct array *array, LLVMValueRef access, LLVMValueRef address)
{
    LLVMBuilderRef builder = array->unit->builder;
    bool stores = LLVMIsAStoreInst(access);
    LLVMValueRef value = stores ? LLVMGetOperand(access, 0) : LLVMGetPoison(LLVMTypeOf(access));
    for (unsigned i = 0; i < tg_lanes(LLVMTypeOf(value)); i++) {
        LLVMValueRef word = tg_build_offset(array->unit, address, i * array->word_B * array->lanes);
        if (stores)
            LLVMBuildStore(builder, tg_extract_part(builder, value, i), word);
        else
            value = tg_insert_part(
                builder, value, i,
                LLVMBuildLoad2(builder, tg_part_type(LLVMTypeOf(value), 0), word, ""));
    }
    if (stores)
        LLVMInstructionEraseFromParent(access);
    else
        tg_replace(access, value);
}

/* Every distance within the array grows by the number of lanes. */
static void interleave(const struct array *array, LLVMValueRef pointer, LLVMValueRef address)
{
    struct tg_unit *unit = array->unit;
    TG_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMPositionBuilderBefore(unit->builder, user);
        if (!LLVMIsAGetElementPtrInst(user)) {
            interleave_access(array, user, address);
            continue;
        }
        LLVMTypeRef step = LLVMArrayType2(LLVMGetGEPSourceElementType(user), array->lanes);
        LLVMValueRef index = LLVMGetOperand(user, 1);
        interleave(array, user, LLVMBuildGEP2(unit->builder, step, address, &index, 1, ""));
        LLVMInstructionEraseFromParent(user);
    }
}

static void spread(struct tg_unit *unit, LLVMValueRef alloca, unsigned lanes)
{
    LLVMBuilderRef builder = unit->builder;
    struct array array = { unit, lanes };
    tg_choose_offsets(unit, alloca);
    bool interleaves = has_one_word_size(&array, alloca, 0) && array.word_B;
    uint64_t align_B = LLVMGetAlignment(alloca);
    uint64_t size_B = tg_round_up(tg_alloca_size_B(unit, alloca), align_B);

    LLVMPositionBuilderBefore(builder, alloca);
    LLVMTypeRef type = LLVMArrayType2(unit->i8, size_B * lanes);
    if (interleaves) {
        LLVMTypeRef word = LLVMIntTypeInContext(unit->context, 8 * array.word_B);
        type = LLVMArrayType2(LLVMVectorType(word, lanes), tg_div_up(size_B, array.word_B));
    }
    LLVMValueRef all = LLVMBuildAlloca(builder, type, "");
    LLVMSetAlignment(all, tg_max(align_B, LINE_B));
    LLVMValueRef lane = tg_build_call(unit, TG_LANE, unit->i32, nullptr, 0);
    lane = LLVMBuildZExt(builder, lane, unit->i64, "");
    LLVMTypeRef step = LLVMArrayType2(unit->i8, interleaves ? array.word_B : size_B);
    LLVMValueRef own = LLVMBuildGEP2(builder, step, all, &lane, 1, "");
    if (interleaves)
        interleave(&array, alloca, own);
    tg_replace(alloca, own);
}

void tg_spread_privates(struct tg_unit *unit, LLVMValueRef function, unsigned lanes)
{
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    TG_EACH_INSTRUCTION (instruction, function)
        if (LLVMIsAAllocaInst(instruction) && LLVMGetInstructionParent(instruction) != entry)
            tg_fail(unit, "private memory outside the first block cannot be widened");
    /* From the end, since what follows an alloca may go away with it. */
    LLVMValueRef last = LLVMGetLastInstruction(entry);
    TG_EACH (instruction, last, LLVMGetPreviousInstruction)
        if (LLVMIsAAllocaInst(instruction))
            spread(unit, instruction, lanes);
}
