#include "../abi.h"
#include "passes.h"
#include "util.h"

static void store_word(struct tg_unit *unit, LLVMValueRef values, uint64_t offset_B,
                       LLVMValueRef word)
{
    LLVMBuildStore(unit->builder, word, tg_build_offset(unit, values, offset_B));
}

static void pack(struct tg_unit *unit, LLVMValueRef value, LLVMValueRef packed)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(value), real = LLVMDoubleTypeInContext(unit->context);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeKind element = LLVMGetTypeKind(is_vector ? LLVMGetElementType(type) : type);
    enum tg_printf_kind kind = element == LLVMIntegerTypeKind   ? TG_PRINTF_INTEGER
                               : element == LLVMPointerTypeKind ? TG_PRINTF_POINTER
                                                                : TG_PRINTF_REAL;
    unsigned lanes = tg_min(tg_lanes(type), TG_COUNT(((struct tg_printf_value *)0)->bits));
    store_word(unit, packed, offsetof(struct tg_printf_value, kind), tg_i64(unit, kind));
    store_word(unit, packed, offsetof(struct tg_printf_value, lanes), tg_i64(unit, lanes));
    for (unsigned i = 0; i < lanes; i++) {
        LLVMValueRef index = tg_i32(unit, i);
        LLVMValueRef lane = is_vector ? LLVMBuildExtractElement(builder, value, index, "") : value;
        if (kind == TG_PRINTF_INTEGER)
            lane = LLVMBuildIntCast2(builder, lane, unit->i64, true, "");
        else if (kind == TG_PRINTF_REAL)
            lane = LLVMBuildFPCast(builder, lane, real, "");
        store_word(unit, packed, offsetof(struct tg_printf_value, bits) + i * sizeof(uint64_t),
                   lane);
    }
}

static void rewrite(struct tg_unit *unit, LLVMValueRef call)
{
    unsigned count = LLVMGetNumArgOperands(call) - 1;
    unsigned words = count * sizeof(struct tg_printf_value) / sizeof(uint64_t);
    tg_position_at_start(unit, LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)));
    LLVMValueRef values = LLVMBuildAlloca(unit->builder, LLVMArrayType2(unit->i64, words), "");

    LLVMPositionBuilderBefore(unit->builder, call);
    for (unsigned i = 0; i < count; i++)
        pack(unit, LLVMGetOperand(call, i + 1),
             tg_build_offset(unit, values, i * sizeof(struct tg_printf_value)));
    LLVMValueRef args[] = { LLVMGetOperand(call, 0), values, tg_i32(unit, count) };
    tg_replace(call, tg_build_call(unit, TG_PRIMITIVE "printf", unit->i32, args, TG_COUNT(args)));
}

void tg_pack_printf(struct tg_unit *unit)
{
    LLVMValueRef declared = LLVMGetNamedFunction(unit->module, "printf");
    if (!declared || !LLVMIsDeclaration(declared))
        return;
    TG_EACH_USE (use, declared) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (call && LLVMGetNumArgOperands(call) && LLVMTypeOf(call) == unit->i32)
            rewrite(unit, call);
    }
}
