/* size_t makes much arithmetic 64 bits wide of which only the low half matters. */
#include "select.h"

static bool takes_low_half(struct gen_selection *s, LLVMValueRef user, LLVMValueRef value)
{
    uint64_t number = 0;
    bool is_known = LLVMGetNumOperands(user) > 1 && gen_is_known(LLVMGetOperand(user, 1), &number);
    bool is_narrow = gen_value(s, user)->is_narrow;
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMTrunc:
    case LLVMIntToPtr:
    case LLVMGetElementPtr:
        return gen_width(LLVMTypeOf(user)) <= 32;
    case LLVMAnd:
        return is_narrow || (is_known && number <= UINT32_MAX);
    case LLVMShl:
        return LLVMGetOperand(user, 0) != value || is_narrow || (is_known && number >= 32);
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMFreeze:
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMOr:
    case LLVMXor:
    case LLVMSelect:
        return is_narrow;
    default:
        return false;
    }
}

void gen_find_narrow(struct gen_selection *s, LLVMValueRef instruction)
{
    uint64_t count;
    LLVMTypeRef type = gen_element(LLVMTypeOf(instruction));
    if (type != s->unit->i64 ||
        (LLVMGetInstructionOpcode(instruction) == LLVMShl &&
         !(gen_is_known(LLVMGetOperand(instruction, 1), &count) && count < 32)))
        return;
    TG_EACH_USE (use, instruction)
        if (!takes_low_half(s, LLVMGetUser(use), instruction))
            return;
    gen_value(s, instruction)->is_narrow = true;
}
