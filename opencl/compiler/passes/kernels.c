#include "passes.h"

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

LLVMValueRef tg_load_kernel(struct tg_unit *unit, struct tg_bytes executable, const char *name)
{
    const char *start = executable.data;
    LLVMAddFunction(unit->module, name, LLVMFunctionType(unit->i32, nullptr, 0, false));
    tg_unit_link_library(unit, (struct tg_library){ start, start + executable.size_B });
    LLVMValueRef kernel = LLVMGetNamedFunction(unit->module, name);
    LLVMSetLinkage(kernel, LLVMExternalLinkage);
    return kernel;
}
