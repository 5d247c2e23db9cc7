#include "passes.h"

#include <string.h>

#include "util.h"

static void prepare(struct tg_unit *unit, LLVMValueRef function, bool has_barriers)
{
    static const char *const of_nvptx[] = { "target-cpu", "target-features", "frame-pointer" };
    static const char *const obstacles[] = { "noinline", "optnone" };
    for (size_t i = 0; i < TG_COUNT(of_nvptx); i++)
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, of_nvptx[i],
                                         strlen(of_nvptx[i]));
    if (LLVMIsDeclaration(function))
        return;
    for (size_t i = 0; i < TG_COUNT(obstacles); i++)
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       tg_attribute_kind(obstacles[i]));
    tg_add_attribute(unit, function, "alwaysinline");
    if (!tg_note(function, TG_NOTE_KERNEL))
        LLVMSetLinkage(function, LLVMInternalLinkage);

    /* To LLVM, `restrict` promises that no other work-item writes there during a barrier. */
    for (unsigned i = 0; has_barriers && i < LLVMCountParams(function); i++)
        LLVMRemoveEnumAttributeAtIndex(function, i + 1, tg_attribute_kind("noalias"));
}

static void inline_calls(struct tg_unit *unit)
{
    bool has_barriers = LLVMGetNamedFunction(unit->module, TG_PRIMITIVE "barrier");
    TG_EACH_FUNCTION (function, unit->module)
        prepare(unit, function, has_barriers);
    TG_EACH_GLOBAL (variable, unit->module)
        if (!LLVMIsDeclaration(variable) && !tg_has_prefix(tg_name(variable), "llvm."))
            LLVMSetLinkage(variable, LLVMPrivateLinkage);
    tg_unit_run(unit, "function(sroa),always-inline,globaldce,function(sroa)");
}

static const char tidying[] = "function(early-cse,simplifycfg)";

void tg_inline_all(struct tg_unit *unit)
{
    inline_calls(unit);
    tg_unit_run(unit, tidying);
}

void tg_inline_program(struct tg_unit *unit)
{
    inline_calls(unit);
    TG_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            tg_hide_flags(unit, function);
    tg_unit_run(unit, tidying);
}
