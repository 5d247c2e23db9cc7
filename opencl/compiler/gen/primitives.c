/* Selects the wide calls, and the primitives of library/primitives.h. */
#include "select.h"

static void active(struct gen_selection *s, struct gen_call *call)
{
    call->results[0] = s->active;
}

static struct gen_operand id_along(struct gen_selection *s, unsigned d)
{
    struct gen_operand *id = &s->local_ids[d];
    if (!id->file) {
        *id = gen_register(s->p, GEN_REGISTER_B);
        id->type = GEN_UW;
        id->stride = 1;
        s->kernel.local_id_axes = (uint32_t)tg_max(s->kernel.local_id_axes, d + 1);
    }
    return *id;
}

static void local_id(struct gen_selection *s, struct gen_call *call)
{
    struct gen_operand axis = call->args[0], *id = call->results;
    *id = id_along(s, axis.file == GEN_IMMEDIATE ? axis.bits % 3 : 0);
    for (unsigned d = 1; axis.file != GEN_IMMEDIATE && d < 3; d++) {
        struct gen_operand is_it =
            gen_compare(s->p, GEN_EQ, gen_convert(s->p, GEN_D, axis), gen_integer(d));
        *id = gen_choose(s->p, GEN_UD, is_it, id_along(s, d), *id);
    }
}

static void local_memory(struct gen_selection *s, struct gen_call *call)
{
    (void)s;
    call->results[0] = gen_integer(TG_GEN_LOCAL_BASE);
}

static unsigned known(struct gen_selection *s, const struct gen_call *call, unsigned index)
{
    if (call->args[index].file != GEN_IMMEDIATE)
        gen_refuse(s->p, "an image or a sampler that is chosen at run time");
    return (unsigned)call->args[index].bits;
}

static enum gen_type result_type(const struct gen_call *call)
{
    return gen_width(LLVMTypeOf(call->instruction)) == 64 ? GEN_UQ : GEN_UD;
}

static void header(struct gen_selection *s, struct gen_call *call)
{
    call->results[0] = gen_header(known(s, call, 0));
}

static void launch(struct gen_selection *s, struct gen_call *call)
{
    call->results[0] = gen_payload(s->p, known(s, call, 0), result_type(call));
}

static void argument(struct gen_selection *s, struct gen_call *call)
{
    call->results[0] = gen_argument(s, known(s, call, 0), known(s, call, 1), result_type(call));
}

static void printf_buffer(struct gen_selection *s, struct gen_call *call)
{
    if (s->kernel.printf_B == TG_GEN_ABSENT)
        s->kernel.printf_B = gen_reserve_payload(s->p, sizeof(uint64_t));
    call->results[0] = gen_payload(s->p, s->kernel.printf_B, GEN_UQ);
}

static void math(struct gen_selection *s, struct gen_call *call)
{
    static const uint8_t opcodes[] = { GEN_LOG, GEN_EXP, GEN_RSQRT, GEN_SIN, GEN_COS };
    call->results[0] = gen_unary(s->p, opcodes[known(s, call, 0)], GEN_F, call->args[1]);
}

/* Local memory keeps the order of a thread's messages, so only global memory needs a fence. */
static void fence(struct gen_selection *s, struct gen_call *call)
{
    const uint64_t local_only = 1;
    if (call->args[0].file != GEN_IMMEDIATE || call->args[0].bits & ~local_only)
        gen_fence(s, call);
}

static void barrier(struct gen_selection *s, struct gen_call *call)
{
    const uint32_t barrier_id = 0x8f000000;
    struct gen_program *p = s->p;
    struct gen_operand id = gen_register(p, GEN_REGISTER_B);
    struct gen_operand notification = gen_special(GEN_NOTIFICATION, GEN_UD, 0);
    fence(s, call);
    id.stride = 1;
    gen_emit(p, (struct gen_instruction){ GEN_AND, 8, .to = id,
                                          .from = { gen_header(2), gen_integer(barrier_id) } });
    gen_move(p, notification, gen_integer(0)); /* as Intel's compiler does for Skylake */
    gen_send(p, (struct gen_send){ { GEN_BARRIER, GEN_GATEWAY }, 1, .header = id });
    gen_add(p,
            (struct gen_instruction){ GEN_WAIT, 1, .to = notification, .from = { notification } });
    s->kernel.has_barrier = true;
}

/* Adds the coordinates that the image has. They come as x, y and slice. */
static void add_place(struct gen_selection *s, struct gen_send *send, unsigned image,
                      const struct gen_operand *at)
{
    cl_mem_object_type type = s->info->args[image].image_type;
    bool has_slices = type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
    bool is_there[] = { true, has_slices || type == CL_MEM_OBJECT_IMAGE2D,
                        has_slices || type == CL_MEM_OBJECT_IMAGE1D_ARRAY };
    for (int i = 0; i < 3; i++)
        if (is_there[i])
            send->values[send->count++] =
                at[i].type == GEN_F ? at[i] : gen_convert(s->p, GEN_D, at[i]);
    send->message.descriptor |= s->args[image].binding;
}

/* The answer ends with the last channel that is read. */
static unsigned channels_read(const struct gen_call *call)
{
    uint64_t count = 1, index;
    TG_EACH_USE (use, call->instruction) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAExtractValueInst(user))
            index = LLVMGetIndices(user)[0];
        else if (!LLVMIsAExtractElementInst(user) || !gen_is_known(LLVMGetOperand(user, 1), &index))
            index = 3;
        count = tg_max(count, index + 1);
    }
    return (unsigned)tg_min(count, 4);
}

static void read_texel(struct gen_selection *s, struct gen_call *call)
{
    bool samples = call->count == 5;
    unsigned channels = channels_read(call);
    struct gen_send send = gen_begin_send(s, call, channels);
    for (unsigned i = 0; i < channels; i++)
        call->results[i] = gen_channel(&send, i);
    send.lanes = (unsigned)tg_max(send.lanes, 8);
    send.message.unit = GEN_SAMPLER;
    send.message.descriptor =
        send.lanes / 8 << 17 | (samples ? GEN_SAMPLE_LZ | known(s, call, 1) << 8 : GEN_LD_LZ);
    add_place(s, &send, known(s, call, 0), call->args + 1 + samples);
    gen_send(s->p, send);
}

static void write_texel(struct gen_selection *s, struct gen_call *call)
{
    struct gen_send send = gen_begin_send(s, call, 0);
    send.message.unit = GEN_DATA_PORT_1;
    add_place(s, &send, known(s, call, 0), call->args + 1);
    for (unsigned i = 0; i < 4; i++)
        send.values[send.count++] = gen_convert(s->p, GEN_D, call->args[4 + i]);
    uint32_t descriptor = send.message.descriptor | GEN_TYPED_WRITE;
    for (send.lanes = (unsigned)tg_min(send.lanes, 8); send.first_lane < call->lanes;
         send.first_lane += 8) {
        send.message.descriptor = descriptor | (1 + send.first_lane / 8) << 12;
        gen_send(s->p, send);
    }
}

static const struct {
    const char *name;
    void (*select)(struct gen_selection *s, struct gen_call *call);
} primitives[] = {
    { "active", active },
    { "load", gen_load },
    { "store", gen_store },
    { "atomic", gen_atomic },
    { "swap", gen_atomic },
    { "local_id", local_id },
    { "local_memory", local_memory },
    { "fence", fence },
    { "barrier", barrier },
    { GEN_PRIMITIVE "header", header },
    { GEN_PRIMITIVE "launch", launch },
    { GEN_PRIMITIVE "argument", argument },
    { GEN_PRIMITIVE "printf_buffer", printf_buffer },
    { GEN_PRIMITIVE "math", math },
    { GEN_PRIMITIVE "image_load", read_texel },
    { GEN_PRIMITIVE "image_sample", read_texel },
    { GEN_PRIMITIVE "image_write", write_texel },
};

bool gen_select_primitive(struct gen_selection *s, struct gen_call *call)
{
    for (size_t i = 0; i < TG_COUNT(primitives); i++) {
        if (tg_has_prefix(call->name, primitives[i].name)) {
            primitives[i].select(s, call);
            return true;
        }
    }
    return false;
}
