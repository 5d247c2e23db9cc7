/* Makes the bound images' forms and the samplers' modes constants. Sizes stay variables. */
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
    LLVMSetAlignment(constant, alignof(struct tg_image_form));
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
    const union tg_constant_arg *key = (const union tg_constant_arg *)job->key.data + 1;
    tg_position_at_start(&job->unit, job->function);
    for (uint32_t i = 0; i < job->info->arg_count; i++) {
        enum tg_arg_kind kind = job->info->args[i].kind;
        if (kind == TG_ARG_IMAGE)
            fix_image(&job->unit, LLVMGetParam(job->function, i), &key++->image);
        else if (kind == TG_ARG_SAMPLER)
            fix_sampler(&job->unit, LLVMGetParam(job->function, i), key++->sampler_mode);
    }
}
