#include <stdlib.h>

#include "cpu.h"
#include "util.h"

static void mark(struct tg_cpu_job *job, unsigned parameter, const char *name, uint64_t value)
{
    LLVMAddAttributeAtIndex(
        job->function, parameter + 1,
        LLVMCreateEnumAttribute(job->unit.context, tg_attribute_kind(name), value));
}

static void copy_struct(struct tg_cpu_job *job, unsigned index, LLVMTypeRef type)
{
    struct tg_unit *unit = &job->unit;
    LLVMAttributeRef alignment =
        LLVMGetEnumAttributeAtIndex(job->function, index + 1, tg_attribute_kind("align"));
    LLVMValueRef parameter = LLVMGetParam(job->function, index);
    tg_position_at_start(unit, job->function);
    LLVMValueRef copy = LLVMBuildAlloca(unit->builder, type, "");
    if (alignment)
        LLVMSetAlignment(copy, LLVMGetEnumAttributeValue(alignment));
    LLVMReplaceAllUsesWith(parameter, copy);
    uint64_t size_B = tg_size_B(unit, type);
    unsigned align_B = tg_min(LLVMGetAlignment(copy), alignof(max_align_t));
    LLVMBuildMemCpy(unit->builder, copy, LLVMGetAlignment(copy), parameter, align_B,
                    tg_i64(unit, size_B));
    LLVMRemoveEnumAttributeAtIndex(job->function, index + 1, tg_attribute_kind("byval"));

    /* With these, LLVM drops a copy that is never written, and all lanes read the original. */
    mark(job, index, "align", align_B);
    mark(job, index, "noalias", 0);
    mark(job, index, "readonly", 0);
    if (size_B)
        mark(job, index, "dereferenceable", size_B);
}

void tg_cpu_copy_structs(struct tg_cpu_job *job)
{
    for (unsigned i = 0; i < LLVMCountParams(job->function); i++)
        if (tg_byval_type(job->function, i))
            copy_struct(job, i, tg_byval_type(job->function, i));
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
