/* Gives arguments their places: in the payload, the binding table and the sampler table. */
#include "../descriptor.h"
#include "select.h"

enum {
    MAX_BINDINGS = 240
};

struct gen_operand gen_argument(struct gen_selection *s, uint32_t arg, uint32_t offset_B,
                                enum gen_type type)
{
    static const uint8_t sizes_B[] = { [TG_ARG_BUFFER] = 8,
                                       [TG_ARG_LOCAL] = 4,
                                       [TG_ARG_IMAGE] = sizeof(struct tg_gen_image),
                                       [TG_ARG_SAMPLER] = 4 };
    const struct tg_arg_info *info = &s->info->args[arg];
    uint64_t size_B = info->kind == TG_ARG_VALUE ? info->size_B : sizes_B[info->kind];
    if (s->args[arg].payload_B == TG_GEN_ABSENT)
        s->args[arg].payload_B = (uint16_t)gen_reserve_payload(
            s->p, (uint32_t)tg_round_up(size_B, gen_types[type].size_B));
    return gen_payload(s->p, s->args[arg].payload_B + offset_B, type);
}

/* What is left of a parameter or a constant, after casts and masks. */
static struct tg_gen_sampler trace(struct gen_selection *s, LLVMValueRef value)
{
    uint64_t bits;
    for (uint32_t arg = 0; LLVMIsAArgument(value); arg++)
        if (LLVMGetParam(s->function, arg) == value)
            return (struct tg_gen_sampler){ (uint16_t)arg, TG_SAMPLER_MODE };
    if (gen_is_known(value, &bits))
        return (struct tg_gen_sampler){ TG_GEN_ABSENT, bits & TG_SAMPLER_MODE };
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return (struct tg_gen_sampler){ TG_GEN_ABSENT };
    LLVMOpcode opcode = gen_opcode_of(value);
    bits = TG_SAMPLER_MODE;
    if (opcode != LLVMPtrToInt && opcode != LLVMIntToPtr && opcode != LLVMTrunc &&
        !(opcode == LLVMAnd && gen_is_known(LLVMGetOperand(value, 1), &bits)))
        gen_refuse(s->p, "an image or a sampler that is chosen at run time");
    struct tg_gen_sampler traced = trace(s, LLVMGetOperand(value, 0));
    traced.bits &= bits;
    return traced;
}

static void set_number(LLVMValueRef call, unsigned operand, unsigned number)
{
    LLVMSetOperand(call, operand,
                   LLVMConstInt(LLVMTypeOf(LLVMGetOperand(call, operand)), number, 0));
}

static void bind_sampler(struct gen_selection *s, LLVMValueRef call)
{
    struct tg_gen_sampler sampler = trace(s, LLVMGetOperand(call, 1)), *slots = s->kernel.samplers;
    unsigned slot = 0;
    while (slot < s->kernel.sampler_count &&
           (slots[slot].arg != sampler.arg || slots[slot].bits != sampler.bits))
        slot++;
    if (slot == TG_GEN_MAX_SAMPLERS)
        gen_refuse(s->p, "more than %d samplers", TG_GEN_MAX_SAMPLERS);
    slots[slot] = sampler;
    s->kernel.sampler_count += slot == s->kernel.sampler_count;
    set_number(call, 1, slot);
}

static void bind_image(struct gen_selection *s, LLVMValueRef call, bool needs_surface)
{
    uint16_t arg = trace(s, LLVMGetOperand(call, 0)).arg;
    if (arg == TG_GEN_ABSENT || s->info->args[arg].kind != TG_ARG_IMAGE)
        gen_refuse(s->p, "an image that is not an argument");
    set_number(call, 0, arg);
    if (needs_surface && s->args[arg].binding == TG_GEN_ABSENT)
        s->args[arg].binding = (uint16_t)s->kernel.binding_count++;
    if (s->kernel.binding_count > MAX_BINDINGS)
        gen_refuse(s->p, "more than %d images", MAX_BINDINGS);
}

/* Each work-item gets a copy of a struct, which mostly dissolves into the words that it reads. */
static void copy_struct(struct gen_selection *s, uint32_t arg, LLVMTypeRef type)
{
    struct tg_unit *unit = s->unit;
    uint64_t size_B = tg_round_up(tg_size_B(unit, type), 4), word_B = size_B % 8 ? 4 : 8;
    if (size_B > sizeof s->p->payload)
        gen_refuse(s->p, "arguments of more than %zu bytes", sizeof s->p->payload);
    tg_position_at_start(unit, s->function);
    LLVMValueRef copy = LLVMBuildAlloca(unit->builder, LLVMArrayType2(unit->i8, size_B), "");
    LLVMSetAlignment(copy, sizeof(cl_long16));
    LLVMReplaceAllUsesWith(LLVMGetParam(s->function, arg), copy);
    const char *name = word_B == 8 ? TG_PRIMITIVE GEN_PRIMITIVE "argument_ulong"
                                   : TG_PRIMITIVE GEN_PRIMITIVE "argument_uint";
    for (uint32_t offset_B = 0; offset_B < size_B; offset_B += word_B) {
        LLVMValueRef place[] = { tg_i64(unit, arg), tg_i32(unit, offset_B) };
        LLVMValueRef word =
            tg_build_call(unit, name, word_B == 8 ? unit->i64 : unit->i32, place, 2);
        LLVMBuildStore(unit->builder, word, tg_build_offset(unit, copy, offset_B));
        tg_add_attribute(unit, LLVMGetCalledValue(word), "nomerge");
    }
}

void gen_bind_resources(struct gen_selection *s)
{
    s->args = GEN_NEW(s->p, struct tg_gen_arg, s->info->arg_count);
    for (uint32_t arg = 0; arg < s->info->arg_count; arg++)
        s->args[arg] = (struct tg_gen_arg){ TG_GEN_ABSENT, TG_GEN_ABSENT };
    TG_EACH_INSTRUCTION (call, s->function) {
        bool is_query = tg_calls(call, TG_PRIMITIVE GEN_PRIMITIVE "argument");
        if (is_query || tg_calls(call, TG_PRIMITIVE GEN_PRIMITIVE "image_"))
            bind_image(s, call, !is_query);
        if (tg_calls(call, TG_PRIMITIVE GEN_PRIMITIVE "image_sample"))
            bind_sampler(s, call);
    }
    for (uint32_t arg = 0; arg < s->info->arg_count; arg++)
        if (tg_byval_type(s->function, arg))
            copy_struct(s, arg, tg_byval_type(s->function, arg));
}
