/* The primitive __tg_NAME(...) becomes __tg_cpu_NAME(item, ...), which is written in OpenCL C. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../passes/passes.h"
#include "cpu.h"
#include "util.h"

extern const char tg_cpu_library_start[], tg_cpu_library_end[];

void tg_cpu_link_library(struct tg_unit *unit)
{
    tg_unit_link_library(unit, (struct tg_library){ tg_cpu_library_start, tg_cpu_library_end });
}

static void lower(struct tg_unit *unit, LLVMValueRef call, LLVMValueRef item)
{
    char name[128];
    snprintf(name, sizeof name, TG_PRIMITIVE "cpu_%s",
             tg_name(LLVMGetCalledValue(call)) + strlen(TG_PRIMITIVE));
    unsigned count = LLVMGetNumArgOperands(call) + 1;
    LLVMValueRef *args = tg_unit_alloc(unit, count, sizeof(LLVMValueRef));
    if (!args)
        return;
    args[0] = item;
    for (unsigned i = 1; i < count; i++)
        args[i] = LLVMGetOperand(call, i - 1);
    LLVMPositionBuilderBefore(unit->builder, call);
    tg_replace(call, tg_build_call(unit, name, LLVMTypeOf(call), args, count));
    free(args);
}

static void add_needs(struct tg_unit *unit, struct tg_cpu_needs needs)
{
    LLVMValueRef value = LLVMConstStringInContext2(unit->context, (char *)&needs, sizeof needs, 1);
    LLVMValueRef variable = LLVMAddGlobal(unit->module, LLVMTypeOf(value), TG_CPU_NEEDS);
    LLVMSetInitializer(variable, value);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetAlignment(variable, alignof(struct tg_cpu_needs));
}

static void add_run(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    LLVMValueRef run =
        LLVMAddFunction(unit->module, TG_CPU_RUN, LLVMGlobalGetValueType(job->function));
    tg_set_note(unit, run, TG_NOTE_KERNEL, 1);
    tg_add_attribute(unit, run, "nounwind");
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, run, ""));
    LLVMValueRef args[] = { LLVMGetParam(run, 0), tg_i32(unit, job->lanes),
                            tg_i64(unit, job->needs.frame_B) };
    tg_build_call(unit,
                  job->needs.frame_lanes ? TG_PRIMITIVE "cpu_run_in_steps"
                                         : TG_PRIMITIVE "cpu_run_in_turn",
                  LLVMVoidTypeInContext(unit->context), args, job->needs.frame_lanes ? 3 : 2);
    LLVMBuildRetVoid(unit->builder);
    job->function = run;
}

void tg_cpu_lower_primitives(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    TG_EACH_INSTRUCTION (instruction, job->function)
        if (tg_calls(instruction, TG_PRIMITIVE))
            lower(unit, instruction, LLVMGetParam(job->function, 0));
    job->needs.frame_B = tg_round_up(job->needs.frame_B, tg_max(job->needs.frame_align_B, 1));
    add_run(job);
    tg_cpu_link_library(unit);
    tg_link_builtins(unit);
    if (!unit->error)
        tg_inline_all(unit);
    add_needs(unit, job->needs);
}
