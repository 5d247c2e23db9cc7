/* Selects loads, stores and atomics. Global memory goes by 64-bit address, and private is scratch.
 */
#include "select.h"

enum {
    MAX_ACCESS_B = 8 * GEN_MAX_PARTS,
    MAX_CHANNELS = 4,
};

/* An access is cut into chunks: dwords if it is aligned, and else bytes in fours, twos and ones. */
struct access {
    struct gen_selection *s;
    const struct gen_call *call;
    unsigned space, size_B, part_B, part_count;
    bool is_aligned;
    LLVMTypeRef type;                        /* of a part */
    struct gen_operand chunks[MAX_ACCESS_B]; /* by their first bytes */
};

struct gen_send gen_begin_send(struct gen_selection *s, const struct gen_call *call,
                               unsigned channels)
{
    struct gen_send send = { { .dispatched = call->lanes > 1 }, call->lanes };
    if (call->mask.file && (call->mask.bits != s->active.bits || call->mask.negate))
        send.mask = call->mask;
    send.message.response = (uint8_t)(channels * tg_div_up(call->lanes, 8));
    if (channels)
        send.to = gen_register(s->p, send.message.response * GEN_REGISTER_B);
    return send;
}

struct gen_operand gen_channel(const struct gen_send *send, unsigned channel)
{
    struct gen_operand value = send->to;
    value.offset_B += channel * 4 * (unsigned)tg_max(send->lanes, 8);
    value.stride = value.varies = send->lanes > 1;
    return value;
}

static unsigned space_of(const struct gen_call *call)
{
    LLVMValueRef at = call->instruction;
    LLVMValueRef address = LLVMGetOperand(at, LLVMIsAStoreInst(at) ? 1 : call->first);
    return LLVMGetPointerAddressSpace(gen_element(LLVMTypeOf(address)));
}

static bool is_global(unsigned space)
{
    return space != TG_SPACE_PRIVATE && space != TG_SPACE_LOCAL;
}

static struct access describe(struct gen_selection *s, const struct gen_call *call,
                              LLVMTypeRef type, unsigned count)
{
    type = gen_element(type);
    gen_type_of(s, type);
    unsigned part_B = (unsigned)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(s->unit->module), type);
    if (count > GEN_MAX_PARTS || (count > 1 && gen_width(type) < 8))
        gen_refuse(s->p, "a vector of %u components of %u bits in memory", count, gen_width(type));
    return (struct access){ s,      call,  space_of(call),          count * part_B,
                            part_B, count, call->args[1].bits >= 4, type };
}

static unsigned chunk_B(const struct access *access, unsigned offset_B)
{
    unsigned left_B = access->size_B - offset_B;
    return left_B >= 4 ? 4 : left_B >= 2 ? 2 : 1;
}

static void address(struct gen_selection *s, struct gen_send *send, unsigned space,
                    struct gen_operand pointer, unsigned offset_B)
{
    enum gen_type type = is_global(space) ? GEN_Q : GEN_D;
    if (offset_B)
        pointer = gen_binary(s->p, GEN_ADD, type, pointer, gen_integer(offset_B));
    send->values[send->count++] = gen_convert(s->p, type, pointer);
    send->message.descriptor = space == TG_SPACE_LOCAL ? GEN_LOCAL_MEMORY : GEN_STATELESS;
    send->message.unit = GEN_DATA_PORT_1;
    if (space == TG_SPACE_PRIVATE) {
        send->header = s->scratch_header;
        send->message.descriptor |= GEN_HAS_HEADER;
    }
}

static uint32_t choose_message(const struct access *access, struct gen_send *send, unsigned size_B,
                               bool stores)
{
    uint32_t sixteen = send->lanes == 16, log2 = (uint32_t)__builtin_ctz(size_B);
    uint32_t untyped = (sixteen ? 1 : 2) << 12 | (0xf << size_B / 4 & 0xf) << 8;
    bool in_bytes = !access->is_aligned || size_B < 4;
    if (is_global(access->space)) {
        uint32_t scattered = (stores ? GEN_A64_SCATTER : GEN_A64_GATHER) | sixteen << 12;
        if (in_bytes)
            return scattered | log2 << 10;
        return stores || size_B == 4 ? scattered | 1 << 8 | (log2 - 2) << 10
                                     : GEN_A64_UNTYPED_READ | untyped;
    }
    if (!in_bytes)
        return (stores ? GEN_UNTYPED_WRITE : GEN_UNTYPED_READ) | untyped;
    send->message.unit = GEN_DATA_PORT_0;
    return (stores ? GEN_BYTE_SCATTER : GEN_BYTE_GATHER) | log2 << 10 | sixteen << 8;
}

/* Scalars come packed in a block. Returns how many bytes that took care of. */
static unsigned read_block(struct access *access, unsigned offset_B)
{
    struct gen_selection *s = access->s;
    unsigned left_B = access->size_B - offset_B;
    if (access->call->lanes > 1 || !access->is_aligned || !is_global(access->space) || left_B < 16)
        return 0;
    unsigned log2 = 31 - (unsigned)__builtin_clz(left_B), size_B = 1U << log2;
    struct gen_send send =
        gen_begin_send(s, access->call, (unsigned)tg_div_up(size_B, GEN_REGISTER_B));
    address(s, &send, access->space, access->call->args[0], offset_B);
    send.header = gen_register(s->p, GEN_REGISTER_B);
    send.header.type = GEN_Q;
    gen_move(s->p, send.header, send.values[--send.count]);
    send.message.descriptor |= GEN_A64_BLOCK_READ | (log2 > 4 ? log2 - 3 : 0) << 8;
    send.lanes = 8;
    gen_send(s->p, send);
    for (unsigned at_B = 0; at_B < size_B; at_B += 4)
        access->chunks[offset_B + at_B] = gen_view(send.to, GEN_UD, at_B);
    return size_B;
}

static unsigned transfer(struct access *access, unsigned offset_B, bool stores)
{
    struct gen_selection *s = access->s;
    unsigned channels = access->is_aligned ? (access->size_B - offset_B) / 4 : 1;
    channels = (unsigned)tg_max(tg_min(channels, MAX_CHANNELS), 1);
    if (channels == 3 && stores && is_global(access->space))
        channels = 2;
    unsigned size_B = channels * chunk_B(access, offset_B);
    struct gen_send send = gen_begin_send(s, access->call, stores ? 0 : channels);
    address(s, &send, access->space, access->call->args[0], offset_B);
    send.message.descriptor |= choose_message(access, &send, size_B, stores);
    for (unsigned i = 0; i < channels; i++) {
        if (stores)
            send.values[send.count++] = access->chunks[offset_B + 4 * i];
        else
            access->chunks[offset_B + 4 * i] = gen_channel(&send, i);
    }
    gen_send(s->p, send);
    return size_B;
}

static enum gen_type unsigned_type(unsigned size_B)
{
    return size_B == 1 ? GEN_UB : size_B == 2 ? GEN_UW : size_B <= 4 ? GEN_UD : GEN_UQ;
}

static struct gen_operand join_chunks(const struct access *access, unsigned start_B)
{
    struct gen_program *p = access->s->p;
    const struct gen_operand *chunks = access->chunks;
    enum gen_type type = unsigned_type(access->part_B);
    unsigned first_B = start_B;
    while (!chunks[first_B].file)
        first_B--;
    if (access->part_B <= chunk_B(access, first_B))
        return gen_view(chunks[first_B], type, start_B - first_B);
    if (access->part_B == 8 && !chunks[start_B].stride && chunks[start_B].offset_B % 8 == 0 &&
        chunks[start_B + 4].bits == gen_view(chunks[start_B], GEN_UD, 4).bits)
        return (struct gen_operand){ GEN_VIRTUAL, GEN_UQ, .bits = chunks[start_B].bits };

    struct gen_operand whole =
        gen_view(chunks[start_B], unsigned_type(chunk_B(access, start_B)), 0);
    if (access->part_B == 8) {
        struct gen_operand low = whole;
        whole = gen_temporary(p, GEN_UQ, low.stride);
        gen_move(p, gen_view(whole, GEN_UD, 0), low);
        gen_move(p, gen_view(whole, GEN_UD, 4), chunks[start_B + 4]);
        return whole;
    }
    for (unsigned at_B = chunk_B(access, 0); at_B < access->part_B; at_B += chunk_B(access, at_B)) {
        struct gen_operand next = gen_view(chunks[at_B], unsigned_type(chunk_B(access, at_B)), 0);
        whole = gen_binary(p, GEN_OR, type, whole,
                           gen_binary(p, GEN_SHL, type, next, gen_integer(8 * at_B)));
    }
    return whole;
}

void gen_load(struct gen_selection *s, struct gen_call *call)
{
    LLVMTypeRef type = LLVMTypeOf(call->instruction);
    struct access access = call->first ? describe(s, call, LLVMStructGetTypeAtIndex(type, 0),
                                                  LLVMCountStructElementTypes(type))
                                       : describe(s, call, type, tg_lanes(type));
    for (unsigned offset_B = 0, size_B; offset_B < access.size_B; offset_B += size_B)
        if (!(size_B = read_block(&access, offset_B)))
            size_B = transfer(&access, offset_B, false);
    enum gen_type held = gen_type_of(s, access.type);
    for (unsigned i = 0; i < access.part_count; i++) {
        struct gen_operand part = join_chunks(&access, i * access.part_B);
        call->results[i] = gen_width(access.type) == 1 ? gen_is_odd(s->p, part)
                           : gen_types[held].is_real   ? gen_view(part, held, 0)
                                                       : part;
    }
}

static struct gen_operand make_chunk(const struct access *access, const struct gen_operand *parts,
                                     unsigned offset_B)
{
    struct gen_program *p = access->s->p;
    unsigned size_B = chunk_B(access, offset_B), part_B = access->part_B;
    struct gen_operand first = parts[offset_B / part_B];
    if (part_B == size_B && gen_size_B(first) <= 4)
        return first.type == GEN_HF ? gen_bits_of(p, first) : first;
    if (part_B >= size_B) {
        first = gen_convert(p, unsigned_type(part_B), gen_bits_of(p, first));
        return gen_view(first, unsigned_type(size_B), offset_B % part_B);
    }
    enum gen_type type = unsigned_type(part_B);
    struct gen_operand chunk = gen_temporary(p, GEN_UD, access->call->lanes > 1);
    for (unsigned at_B = 0; at_B < size_B; at_B += part_B) {
        /* There are no immediate bytes. */
        struct gen_operand part = gen_literal(p, gen_bits_of(p, parts[(offset_B + at_B) / part_B]));
        gen_move(p, gen_view(chunk, type, at_B), gen_convert(p, type, part));
    }
    return chunk;
}

void gen_store(struct gen_selection *s, struct gen_call *call)
{
    LLVMValueRef value = LLVMGetOperand(call->instruction, call->first ? 3 : 0);
    struct access access = describe(s, call, LLVMTypeOf(value), call->count - 2);
    struct gen_operand *parts = call->args + 2;
    unsigned width = gen_width(access.type);
    for (unsigned i = 0; i < access.part_count && width != 8 * access.part_B; i++)
        parts[i] = gen_extend(s->p, parts[i], width, false);
    for (unsigned offset_B = 0; offset_B < access.size_B; offset_B += chunk_B(&access, offset_B))
        access.chunks[offset_B] = make_chunk(&access, parts, offset_B);
    for (unsigned offset_B = 0; offset_B < access.size_B;)
        offset_B += transfer(&access, offset_B, true);
}

void gen_atomic(struct gen_selection *s, struct gen_call *call)
{
    static const uint8_t operations[] = {
        [LLVMAtomicRMWBinOpAnd] = 1,   [LLVMAtomicRMWBinOpOr] = 2,   [LLVMAtomicRMWBinOpXor] = 3,
        [LLVMAtomicRMWBinOpXchg] = 4,  [LLVMAtomicRMWBinOpAdd] = 7,  [LLVMAtomicRMWBinOpSub] = 8,
        [LLVMAtomicRMWBinOpMax] = 10,  [LLVMAtomicRMWBinOpMin] = 11, [LLVMAtomicRMWBinOpUMax] = 12,
        [LLVMAtomicRMWBinOpUMin] = 13,
    };
    const uint32_t compare_exchange = 14, answers = 1 << 13, eight_lanes = 1 << 12;
    bool swaps = tg_has_prefix(call->name, "swap");
    LLVMTypeRef type = LLVMStructGetTypeAtIndex(LLVMTypeOf(call->instruction), 0);
    uint64_t index = call->args[1].bits;
    uint32_t operation = swaps                          ? compare_exchange
                         : index < TG_COUNT(operations) ? operations[index]
                                                        : 0;
    if (gen_width(type) != 32 || !operation)
        gen_refuse(s->p, "an atomic operation that is not one of OpenCL's on 32 bits");

    bool is_read = LLVMGetFirstUse(call->instruction);
    unsigned space = space_of(call);
    struct gen_send send = gen_begin_send(s, call, is_read);
    address(s, &send, space, call->args[0], 0);
    for (unsigned i = swaps ? 1 : 2; i < 3; i++)
        send.values[send.count++] = gen_convert(s->p, GEN_UD, gen_bits_of(s->p, call->args[i]));
    call->results[0] = gen_view(gen_channel(&send, 0), gen_type_of(s, type), 0);
    send.message.descriptor |= operation << 8 | (is_read ? answers : 0);
    if (!is_global(space)) {
        send.message.descriptor |= GEN_UNTYPED_ATOMIC | (send.lanes == 8 ? eight_lanes : 0);
        gen_send(s->p, send);
        return;
    }
    send.message.descriptor |= GEN_A64_ATOMIC;
    send.message.response = is_read;
    for (send.lanes = 8; send.first_lane < call->lanes; send.first_lane += 8) {
        gen_send(s->p, send);
        send.to.offset_B += GEN_REGISTER_B;
    }
}

/* Reading the answer makes the thread wait for it. */
void gen_fence(struct gen_selection *s, struct gen_call *call)
{
    struct gen_send send = gen_begin_send(s, call, 1);
    send.message.descriptor = GEN_FENCE;
    send.message.unit = GEN_DATA_PORT_0;
    send.header = gen_header(0);
    gen_send(s->p, send);
    gen_move(s->p, gen_special(GEN_NULL, GEN_UD, 0), send.to);
}

/* Private arrays follow the spilled registers, of which the number is not known yet. */
struct gen_operand gen_allocate_private(struct gen_selection *s, LLVMValueRef alloca)
{
    uint64_t offset_B = tg_round_up(s->private_B, LLVMGetAlignment(alloca));
    s->private_B = offset_B + tg_min(tg_alloca_size_B(s->unit, alloca), UINT32_MAX);
    s->private_align_B = (uint32_t)tg_max(s->private_align_B, LLVMGetAlignment(alloca));
    if (!s->private_base_B)
        s->private_base_B = gen_reserve_payload(s->p, 4);
    return gen_binary(s->p, GEN_ADD, GEN_UD, gen_payload(s->p, s->private_base_B, GEN_UD),
                      gen_integer((int64_t)offset_B));
}
