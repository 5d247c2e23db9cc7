#include "passes.h"

#include <stdlib.h>
#include <string.h>

/* An overloaded function's name is mangled as _Z, its length, itself and its parameters. */
static void fail_on(struct tg_unit *unit, LLVMValueRef global, const char *problem)
{
    const char *name = tg_name(global);
    size_t length = strlen(name);
    if (tg_has_prefix(name, "_Z")) {
        char *start;
        length = strtoul(name + 2, &start, 10);
        name = start;
    }
    tg_fail(unit, "'%.*s' %s", (int)length, name, problem);
}

static void check_body(struct tg_unit *unit, LLVMValueRef function)
{
    TG_EACH_INSTRUCTION (instruction, function) {
        if (LLVMIsAAllocaInst(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
            fail_on(unit, function, "allocates private memory of no fixed size");
        if (!LLVMIsACallInst(instruction))
            continue;
        LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
        if (!callee)
            fail_on(unit, function, "holds assembly or an indirect call");
        else if (LLVMGetCalledFunctionType(instruction) != LLVMGlobalGetValueType(callee))
            fail_on(unit, callee, "is declared with one type and defined with another");
        else if (!LLVMIsDeclaration(callee) && !unit->error)
            fail_on(unit, callee, "is recursive, which OpenCL C forbids");
    }
}

void tg_check_complete(struct tg_unit *unit)
{
    TG_EACH_GLOBAL (variable, unit->module)
        if (tg_is_undefined(variable))
            fail_on(unit, variable, "is used but not defined");
    TG_EACH_FUNCTION (function, unit->module) {
        if (tg_is_undefined(function))
            fail_on(unit, function, "is called but not defined");
        check_body(unit, function);
    }
}
