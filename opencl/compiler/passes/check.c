#include "passes.h"

static void check_body(struct tg_unit *unit, LLVMValueRef function)
{
    TG_EACH_INSTRUCTION (instruction, function) {
        if (LLVMIsAAllocaInst(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
            tg_fail_on(unit, function, "allocates private memory of no fixed size");
        if (!LLVMIsACallInst(instruction))
            continue;
        LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
        if (!callee)
            tg_fail_on(unit, function, "holds assembly or an indirect call");
        else if (LLVMGetCalledFunctionType(instruction) != LLVMGlobalGetValueType(callee))
            tg_fail_on(unit, callee, "is declared with one type and defined with another");
    }
}

void tg_check_complete(struct tg_unit *unit)
{
    TG_EACH_GLOBAL (variable, unit->module)
        if (tg_is_undefined(variable))
            tg_fail_on(unit, variable, "is used but not defined");
    TG_EACH_FUNCTION (function, unit->module) {
        if (tg_is_undefined(function))
            tg_fail_on(unit, function, "is called but not defined");
        check_body(unit, function);
    }
}
