#include "unit.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <string.h>

#include "../log.h"
#include "ir.h"

static void set_error(struct tg_unit *unit, cl_int error)
{
    if (!unit->error)
        unit->error = error;
}

void tg_fail(struct tg_unit *unit, const char *format, ...)
{
    char *message;
    va_list values;
    va_start(values, format);
    if (vasprintf(&message, format, values) >= 0) {
        tg_log(unit->log, "error: %s\n", message);
        free(message);
    }
    va_end(values);
    set_error(unit, CL_BUILD_PROGRAM_FAILURE);
}

/* Without a handler, LLVM prints an error and exits. */
static void diagnose(LLVMDiagnosticInfoRef info, void *unit)
{
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *message = LLVMGetDiagInfoDescription(info);
    tg_fail(unit, "%s", message);
    LLVMDisposeMessage(message);
}

static LLVMModuleRef parse(struct tg_unit *unit, struct tg_bytes bitcode)
{
    LLVMModuleRef module = nullptr;
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(bitcode.data, bitcode.size_B, "program", false);
    if (LLVMParseBitcodeInContext2(unit->context, buffer, &module))
        set_error(unit, CL_BUILD_PROGRAM_FAILURE);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

void tg_unit_init(struct tg_unit *unit, struct tg_bytes bitcode, char **log)
{
    LLVMContextRef context = LLVMContextCreate();
    *unit = (struct tg_unit){
        .context = context,
        .builder = LLVMCreateBuilderInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, TG_SPACE_PRIVATE),
        .log = log,
    };
    LLVMContextSetDiagnosticHandler(context, diagnose, unit);
    LLVMContextSetDiscardValueNames(context, true);
    unit->module =
        bitcode.data ? parse(unit, bitcode) : LLVMModuleCreateWithNameInContext("", context);
}

void tg_unit_finish(struct tg_unit *unit)
{
    LLVMDisposeBuilder(unit->builder);
    if (unit->module)
        LLVMDisposeModule(unit->module);
    if (unit->machine)
        LLVMDisposeTargetMachine(unit->machine);
    LLVMContextDispose(unit->context);
}

void *tg_unit_alloc(struct tg_unit *unit, size_t count, size_t size_B)
{
    void *data = calloc(count ? count : 1, size_B);
    if (!data)
        set_error(unit, CL_OUT_OF_HOST_MEMORY);
    return data;
}

struct tg_bytes tg_unit_take(struct tg_unit *unit, LLVMMemoryBufferRef buffer)
{
    size_t size_B = LLVMGetBufferSize(buffer);
    void *data = tg_unit_alloc(unit, size_B, 1);
    if (data)
        memcpy(data, LLVMGetBufferStart(buffer), size_B);
    LLVMDisposeMemoryBuffer(buffer);
    return (struct tg_bytes){ data, size_B };
}

static void absorb(struct tg_unit *unit, LLVMModuleRef module)
{
    LLVMSetTarget(module, LLVMGetTarget(unit->module));
    LLVMSetDataLayout(module, LLVMGetDataLayoutStr(unit->module));
    if (LLVMLinkModules2(unit->module, module))
        set_error(unit, CL_BUILD_PROGRAM_FAILURE);
}

bool tg_unit_is_for_gen(const struct tg_unit *unit)
{
    return tg_has_prefix(LLVMGetTarget(unit->module), TG_GEN_TRIPLE);
}

void tg_unit_link(struct tg_unit *unit, struct tg_bytes bitcode)
{
    LLVMModuleRef module = parse(unit, bitcode);
    if (module)
        absorb(unit, module);
}

static void add_prefixes(struct tg_unit *unit, LLVMModuleRef library, const char *prefix)
{
    TG_EACH_FUNCTION (wanted, unit->module) {
        const char *name = tg_name(wanted);
        LLVMValueRef function = tg_has_prefix(name, prefix)
                                    ? LLVMGetNamedFunction(library, name + strlen(prefix))
                                    : nullptr;
        if (function)
            LLVMSetValueName2(function, name, strlen(name));
    }
    /* Or a program's variable would take the place of a table of the same name. */
    TG_EACH_GLOBAL (variable, library) {
        char name[128];
        if (LLVMIsDeclaration(variable) || tg_has_prefix(tg_name(variable), "llvm."))
            continue;
        snprintf(name, sizeof name, "%s%s", prefix, tg_name(variable));
        LLVMSetValueName2(variable, name, strlen(name));
    }
}

void tg_unit_link_library(struct tg_unit *unit, struct tg_library library)
{
    LLVMModuleRef module;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
        library.start, library.end - library.start, "builtins", false);
    if (LLVMGetBitcodeModuleInContext2(unit->context, buffer, &module)) {
        set_error(unit, CL_BUILD_PROGRAM_FAILURE);
        return;
    }
    /* The linker takes such functions only on demand, and never in place of a definition. */
    TG_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    if (library.prefix)
        add_prefixes(unit, module, library.prefix);
    absorb(unit, module);
}

void tg_unit_run(struct tg_unit *unit, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    LLVMErrorRef error = LLVMRunPasses(unit->module, passes, unit->machine, options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        tg_fail(unit, "%s", message);
        LLVMDisposeErrorMessage(message);
    }
    LLVMDisposePassBuilderOptions(options);
}

void tg_unit_verify(struct tg_unit *unit)
{
#ifdef NDEBUG
    (void)unit;
#else
    char *message;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message))
        tg_fail(unit, "the compiler made malformed code: %s", message);
    LLVMDisposeMessage(message);
#endif
}
