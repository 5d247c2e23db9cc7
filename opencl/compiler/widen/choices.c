/*
 * A choice between places in one private array, by a phi or a select, becomes a choice between
 * offsets. Every address then leads straight back to the array, which can be interleaved.
 */
#include "widener.h"

enum {
    MAX_POINTERS = 512,
};

/* The array, and then every pointer that is made from it. */
struct family {
    LLVMValueRef pointers[MAX_POINTERS];
    size_t count;
};

static bool has(const struct family *family, LLVMValueRef pointer)
{
    for (size_t i = 0; i < family->count; i++)
        if (family->pointers[i] == pointer)
            return true;
    return false;
}

static bool is_choice(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static int first_option(LLVMValueRef choice)
{
    return LLVMIsASelectInst(choice) != nullptr;
}

/* False if it is too large, or if a choice could lead elsewhere. */
static bool gather(struct family *family)
{
    for (size_t i = 0; i < family->count; i++) {
        TG_EACH_USE (use, family->pointers[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if ((!is_choice(user) && !LLVMIsAGetElementPtrInst(user)) || has(family, user))
                continue;
            if (family->count == MAX_POINTERS || tg_lanes(LLVMTypeOf(user)) > 1)
                return false;
            family->pointers[family->count++] = user;
        }
    }
    for (size_t i = 0; i < family->count; i++) {
        LLVMValueRef pointer = family->pointers[i];
        for (int j = first_option(pointer); is_choice(pointer) && j < LLVMGetNumOperands(pointer);
             j++)
            if (!has(family, LLVMGetOperand(pointer, j)))
                return false;
    }
    return true;
}

static LLVMValueRef build_offset(struct tg_unit *unit, LLVMValueRef pointer)
{
    LLVMValueRef sum = tg_i64(unit, 0);
    for (; !LLVMIsAAllocaInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        LLVMValueRef step = tg_i64(unit, tg_size_B(unit, LLVMGetGEPSourceElementType(pointer)));
        sum = LLVMBuildAdd(unit->builder, sum,
                           LLVMBuildMul(unit->builder, LLVMGetOperand(pointer, 1), step, ""), "");
    }
    return sum;
}

/* Gives the choice's users an address in the array. The offset's options are still to come. */
static LLVMValueRef begin_offset(struct tg_unit *unit, LLVMValueRef array, LLVMValueRef choice)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMPositionBuilderBefore(builder, choice);
    LLVMValueRef offset = LLVMIsAPHINode(choice) ? LLVMBuildPhi(builder, unit->i64, "")
                                                 : LLVMBuildFreeze(builder, tg_i64(unit, 0), "");
    LLVMValueRef body = choice;
    do
        body = LLVMGetNextInstruction(body);
    while (LLVMIsAPHINode(body));
    LLVMPositionBuilderBefore(builder, body);
    LLVMReplaceAllUsesWith(choice, LLVMBuildGEP2(builder, unit->i8, array, &offset, 1, ""));
    return offset;
}

static void finish_select(struct tg_unit *unit, LLVMValueRef select, LLVMValueRef stand_in)
{
    LLVMPositionBuilderBefore(unit->builder, stand_in);
    LLVMValueRef yes = build_offset(unit, LLVMGetOperand(select, 1));
    LLVMValueRef no = build_offset(unit, LLVMGetOperand(select, 2));
    tg_replace(stand_in, LLVMBuildSelect(unit->builder, LLVMGetOperand(select, 0), yes, no, ""));
}

static void finish_phi(struct tg_unit *unit, LLVMValueRef phi, LLVMValueRef offset)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        unsigned first = 0; /* a switch may come in twice, and must bring one value */
        while (LLVMGetIncomingBlock(phi, first) != block)
            first++;
        LLVMPositionBuilderBefore(unit->builder, LLVMGetBasicBlockTerminator(block));
        LLVMValueRef option = first < i ? LLVMGetIncomingValue(offset, first)
                                        : build_offset(unit, LLVMGetIncomingValue(phi, i));
        LLVMAddIncoming(offset, &option, &block, 1);
    }
}

void tg_choose_offsets(struct tg_unit *unit, LLVMValueRef array)
{
    struct family family = { { array }, 1 };
    if (!gather(&family))
        return;
    LLVMValueRef offsets[MAX_POINTERS] = {};
    for (size_t i = 0; i < family.count; i++)
        if (is_choice(family.pointers[i]))
            offsets[i] = begin_offset(unit, array, family.pointers[i]);
    for (size_t i = 0; i < family.count; i++) {
        if (!offsets[i])
            continue;
        (LLVMIsAPHINode(offsets[i]) ? finish_phi : finish_select)(unit, family.pointers[i],
                                                                  offsets[i]);
        LLVMInstructionEraseFromParent(family.pointers[i]);
    }
}
