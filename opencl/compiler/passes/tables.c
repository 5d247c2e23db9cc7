/*
 * libclc turns reals into indices of its tables, and counts on conversions that saturate, as a
 * GPU's do. Elsewhere cosh(1e300) would read far outside its table.
 */
#include "passes.h"
#include "util.h"

static void saturate(struct tg_unit *unit, LLVMValueRef conversion, const char *intrinsic)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    LLVMTypeRef types[] = { LLVMTypeOf(conversion), LLVMTypeOf(real) };
    LLVMPositionBuilderBefore(unit->builder, conversion);
    tg_replace(conversion, tg_build_intrinsic(unit, intrinsic, types, TG_COUNT(types), &real, 1));
}

static bool reads_table(LLVMValueRef function)
{
    TG_EACH_INSTRUCTION (instruction, function) {
        if (!LLVMIsAGetElementPtrInst(instruction))
            continue;
        LLVMValueRef table = LLVMIsAGlobalVariable(LLVMGetOperand(instruction, 0));
        if (table && tg_has_prefix(tg_name(table), TG_LIBCLC_PREFIX))
            return true;
    }
    return false;
}

void tg_guard_tables(struct tg_unit *unit)
{
    TG_EACH_FUNCTION (function, unit->module) {
        if (!reads_table(function))
            continue;
        TG_EACH_INSTRUCTION (instruction, function) {
            if (LLVMIsAFPToSIInst(instruction))
                saturate(unit, instruction, "llvm.fptosi.sat");
            else if (LLVMIsAFPToUIInst(instruction))
                saturate(unit, instruction, "llvm.fptoui.sat");
        }
    }
}
