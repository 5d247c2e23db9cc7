#include <stdlib.h>

#include "cpu.h"

void tg_cpu_copy_structs(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    for (unsigned i = 0; i < LLVMCountParams(job->function); i++) {
        LLVMTypeRef type = tg_byval_type(job->function, i);
        if (!type)
            continue;
        unsigned align = tg_attribute_kind("align");
        LLVMAttributeRef alignment = LLVMGetEnumAttributeAtIndex(job->function, i + 1, align);
        LLVMValueRef parameter = LLVMGetParam(job->function, i);
        tg_position_at_start(unit, job->function);
        LLVMValueRef copy = LLVMBuildAlloca(unit->builder, type, "");
        if (alignment)
            LLVMSetAlignment(copy, LLVMGetEnumAttributeValue(alignment));
        LLVMReplaceAllUsesWith(parameter, copy);
        LLVMBuildMemCpy(unit->builder, copy, LLVMGetAlignment(copy), parameter, 1,
                        LLVMConstInt(unit->i64, tg_size_B(unit, type), false));
        LLVMRemoveEnumAttributeAtIndex(job->function, i + 1, align);
        LLVMRemoveEnumAttributeAtIndex(job->function, i + 1, tg_attribute_kind("byval"));
    }
}

/* Arguments do not change during a launch, so their loads may leave the loop over work-items. */
static LLVMValueRef load_invariant(struct tg_unit *unit, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, address, "");
    LLVMSetAlignment(load, 1);
    tg_set_invariant(unit, load);
    return load;
}

/* See tg_cpu_group.args. */
static LLVMValueRef load_argument(struct tg_unit *unit, enum tg_arg_kind kind, LLVMTypeRef type,
                                  LLVMValueRef slot)
{
    if (kind == TG_ARG_LOCAL) {
        LLVMValueRef base = tg_build_call(unit, TG_PRIMITIVE "local_memory", type, nullptr, 0);
        LLVMValueRef offset = load_invariant(unit, unit->i64, slot);
        return LLVMBuildInBoundsGEP2(unit->builder, unit->i8, base, &offset, 1, "");
    }
    if (LLVMGetTypeKind(type) != LLVMPointerTypeKind)
        slot = load_invariant(unit, unit->pointer, slot);
    return load_invariant(unit, type, slot);
}

void tg_cpu_load_arguments(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    LLVMValueRef kernel = job->function;
    unsigned count = job->info->arg_count;
    LLVMValueRef *args = tg_unit_alloc(unit, count, sizeof(LLVMValueRef));
    if (!args)
        return;
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), &unit->pointer, 1, 0);
    job->function = LLVMAddFunction(unit->module, TG_PRIMITIVE "cpu_item", type);
    LLVMPositionBuilderAtEnd(unit->builder,
                             LLVMAppendBasicBlockInContext(unit->context, job->function, ""));
    LLVMValueRef slots =
        tg_build_call(unit, TG_PRIMITIVE "args",
                      LLVMPointerTypeInContext(unit->context, TG_SPACE_GLOBAL), nullptr, 0);
    for (unsigned i = 0; i < count; i++)
        args[i] = load_argument(unit, job->info->args[i].kind, LLVMTypeOf(LLVMGetParam(kernel, i)),
                                tg_build_offset(unit, slots, i * sizeof(uint64_t)));
    LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(kernel), kernel, args, count, "");
    LLVMBuildRetVoid(unit->builder);
    free(args);

    LLVMSetLinkage(kernel, LLVMInternalLinkage);
    tg_unit_run(unit, "always-inline,globaldce");
}
