/* Makes the bound images' forms and the samplers' modes constants. Sizes stay variables. */
#include <string.h>

#include "../descriptor.h"
#include "cpu.h"

static void fix_image(struct tg_unit *unit, LLVMValueRef image, const struct tg_image_form *form)
{
    LLVMValueRef bytes =
        LLVMConstStringInContext2(unit->context, (const char *)form, sizeof *form, true);
    LLVMValueRef constant =
        LLVMAddGlobalInAddressSpace(unit->module, LLVMTypeOf(bytes), "", TG_SPACE_GLOBAL);
    LLVMSetInitializer(constant, bytes);
    LLVMSetGlobalConstant(constant, true);
    LLVMSetLinkage(constant, LLVMPrivateLinkage);
    LLVMSetAlignment(constant, _Alignof(struct tg_image_form));
    LLVMReplaceAllUsesWith(image, constant);
}

static void fix_sampler(struct tg_unit *unit, LLVMValueRef sampler, uint32_t mode)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef bits = LLVMBuildPtrToInt(builder, sampler, unit->i64, "");
    LLVMValueRef others = LLVMConstInt(unit->i64, ~(uint64_t)TG_SAMPLER_MODE, false);
    LLVMValueRef fixed = LLVMBuildOr(builder, LLVMBuildAnd(builder, bits, others, ""),
                                     LLVMConstInt(unit->i64, mode, false), "");
    LLVMReplaceAllUsesWith(sampler, LLVMBuildIntToPtr(builder, fixed, LLVMTypeOf(sampler), ""));
    LLVMSetOperand(bits, 0, sampler);
}

void tg_cpu_specialise(struct tg_cpu_job *job)
{
    const uint8_t *key = job->key.data;
    bool has_samplers = false;
    tg_position_at_start(&job->unit, job->function);
    for (uint32_t i = 0; i < job->info->arg_count; i++) {
        enum tg_arg_kind kind = job->info->args[i].kind;
        if (kind != TG_ARG_IMAGE && kind != TG_ARG_SAMPLER)
            continue;
        union tg_constant_arg arg;
        memcpy(&arg, key, sizeof arg);
        key += sizeof arg;
        if (kind == TG_ARG_IMAGE)
            fix_image(&job->unit, LLVMGetParam(job->function, i), &arg.image);
        else
            fix_sampler(&job->unit, LLVMGetParam(job->function, i), arg.sampler_mode);
        has_samplers |= kind == TG_ARG_SAMPLER;
    }
    /* Drops the other modes' texel reads before each of them grows into code. */
    if (has_samplers)
        tg_unit_run(&job->unit, "function(instcombine<no-verify-fixpoint>,simplifycfg)");
}
