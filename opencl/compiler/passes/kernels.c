#include "passes.h"

#include <string.h>

void tg_mark_kernels(struct tg_unit *unit)
{
    TG_EACH_FUNCTION (function, unit->module) {
        /* Which of the two clang uses depends on its version. */
        unsigned convention = LLVMGetFunctionCallConv(function);
        if (!LLVMIsDeclaration(function) &&
            (convention == LLVMSPIRKERNELCallConv || convention == LLVMPTXKernelCallConv)) {
            tg_set_note(unit, function, TG_NOTE_KERNEL, 1);
            LLVMSetLinkage(function, LLVMExternalLinkage);
        }
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
        TG_EACH_INSTRUCTION (instruction, function)
            if (LLVMIsACallInst(instruction))
                LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
    }
}

LLVMValueRef tg_isolate_kernel(struct tg_unit *unit, const char *name)
{
    TG_EACH_FUNCTION (function, unit->module)
        if (tg_note(function, TG_NOTE_KERNEL) && strcmp(tg_name(function), name) != 0)
            LLVMDeleteFunction(function);
    return LLVMGetNamedFunction(unit->module, name);
}
