/* Each object file gets a JIT of its own, so that they share no state and can be freed alone. */
#include <llvm-c/LLJIT.h>

#include "cpu.h"
#include "util.h"

/* LLVM calls these for what the processor cannot do, such as fma and conversions to half. */
static const char *const helper_libraries[] = { "libm.so.6", "libgcc_s.so.1" };

static void report(void *log, LLVMErrorRef error)
{
    tg_llvm_succeeded(error, log);
}

static void ignore(void *nothing, LLVMErrorRef error)
{
    (void)nothing;
    LLVMConsumeError(error);
}

static LLVMErrorRef offer_imports(LLVMOrcLLJITRef jit, tg_printf_function *print)
{
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit);
    for (size_t i = 0; i < TG_COUNT(helper_libraries); i++) {
        LLVMOrcDefinitionGeneratorRef generator;
        LLVMErrorRef error = LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(
            &generator, helper_libraries[i], '\0', NULL, NULL);
        if (error)
            return error;
        LLVMOrcJITDylibAddGenerator(library, generator);
    }
    LLVMOrcCSymbolMapPair symbol = {
        LLVMOrcLLJITMangleAndIntern(jit, TG_CPU_PRINT),
        { (uintptr_t)print, { LLVMJITSymbolGenericFlagsCallable } },
    };
    return LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(&symbol, 1));
}

static LLVMErrorRef link_object(LLVMOrcLLJITRef jit, struct tg_bytes object,
                                tg_printf_function *print, struct tg_cpu_code *code)
{
    LLVMOrcExecutorAddress run, layout;
    LLVMErrorRef error = offer_imports(jit, print);
    if (!error)
        error = LLVMOrcLLJITAddObjectFile(
            jit, LLVMOrcLLJITGetMainJITDylib(jit),
            LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data, object.size_B, "kernel"));
    if (!error)
        error = LLVMOrcLLJITLookup(jit, &run, TG_CPU_RUN);
    if (!error)
        error = LLVMOrcLLJITLookup(jit, &layout, TG_CPU_FRAME);
    if (error)
        return error;
    const struct tg_cpu_frame *frame = (const struct tg_cpu_frame *)(uintptr_t)layout;
    *code = (struct tg_cpu_code){
        .run = (void (*)(const struct tg_cpu_group *))(uintptr_t)run,
        .frame_B = frame->size_B,
        .frame_per_item = frame->per_item,
        .owner = jit,
    };
    return NULL;
}

cl_int tg_cpu_load(struct tg_bytes object, tg_printf_function *print, char **log,
                   struct tg_cpu_code *code)
{
    tg_cpu_initialize();
    LLVMOrcLLJITRef jit;
    if (!tg_llvm_succeeded(LLVMOrcCreateLLJIT(&jit, NULL), log))
        return CL_OUT_OF_RESOURCES;
    LLVMOrcExecutionSessionRef session = LLVMOrcLLJITGetExecutionSession(jit);
    LLVMOrcExecutionSessionSetErrorReporter(session, report, log);
    bool linked = tg_llvm_succeeded(link_object(jit, object, print, code), log);
    LLVMOrcExecutionSessionSetErrorReporter(session, ignore, NULL);
    if (!linked)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(jit));
    return linked ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

void tg_cpu_unload(struct tg_cpu_code *code)
{
    LLVMConsumeError(LLVMOrcDisposeLLJIT(code->owner));
}
