/* From LLVM's values and types to operands. */
#include <assert.h>
#include <string.h>

#include "../widen/widen.h"
#include "select.h"

struct gen_value *gen_value(struct gen_selection *s, LLVMValueRef key)
{
    size_t index = (size_t)((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32) % s->value_room;
    while (s->values[index].key && s->values[index].key != key)
        index = (index + 1) % s->value_room;
    s->values[index].key = key;
    return &s->values[index];
}

void gen_refuse_value(struct gen_selection *s, LLVMValueRef value)
{
    char *message = LLVMPrintValueToString(value), text[160];
    snprintf(text, sizeof text, "%s", message + strspn(message, " "));
    LLVMDisposeMessage(message);
    gen_refuse(s->p, "the operation '%s'", text);
}

LLVMTypeRef gen_element(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

unsigned gen_width(LLVMTypeRef type)
{
    type = gen_element(type);
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type);
    case LLVMPointerTypeKind: {
        unsigned space = LLVMGetPointerAddressSpace(type);
        return space == TG_SPACE_PRIVATE || space == TG_SPACE_LOCAL ? 32 : 64;
    }
    case LLVMHalfTypeKind:
        return 16;
    case LLVMFloatTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
        return 64;
    default:
        return 0;
    }
}

enum gen_type gen_type_of(struct gen_selection *s, LLVMTypeRef type)
{
    unsigned width = gen_width(type);
    LLVMTypeKind kind = LLVMGetTypeKind(gen_element(type));
    if (width > 64)
        gen_refuse(s->p, "an integer of %u bits", width);
    if (!width)
        gen_refuse(s->p, "an array or a struct as one value");
    if (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind)
        return width > 32 ? GEN_Q : GEN_D;
    return width == 16 ? GEN_HF : width == 32 ? GEN_F : GEN_DF;
}

static struct gen_operand truth(bool value)
{
    return (struct gen_operand){ GEN_IMMEDIATE, GEN_UW, .bits = value ? UINT16_MAX : 0 };
}

struct gen_operand gen_not(struct gen_operand mask)
{
    if (mask.file == GEN_IMMEDIATE)
        mask.bits ^= UINT16_MAX;
    else
        mask.negate = !mask.negate;
    return mask;
}

struct gen_operand gen_is_odd(struct gen_program *p, struct gen_operand integer)
{
    struct gen_operand low = gen_binary(p, GEN_AND, GEN_D, integer, gen_integer(1));
    return gen_compare(p, GEN_NE, low, gen_integer(0));
}

struct gen_operand gen_extend(struct gen_program *p, struct gen_operand integer, unsigned width,
                              bool is_signed)
{
    static const uint8_t types[][2] = { [1] = { GEN_UB, GEN_B },
                                        [2] = { GEN_UW, GEN_W },
                                        [4] = { GEN_UD, GEN_D },
                                        [8] = { GEN_UQ, GEN_Q } };
    assert(width);
    enum gen_type type = types[width > 32 ? 8 : 4][is_signed];
    unsigned unused = 8U * gen_types[type].size_B - width;
    if (width == 1)
        return gen_choose(p, GEN_D, integer, gen_integer(is_signed ? -1 : 1), gen_integer(0));
    if (integer.file == GEN_IMMEDIATE) {
        uint64_t top = integer.bits << (64 - width);
        struct gen_operand number =
            gen_integer(is_signed ? (int64_t)top >> (64 - width) : (int64_t)(top >> (64 - width)));
        bool is_small = gen_size_B(number) == 4 && (int64_t)number.bits >= 0;
        return is_signed ? number : gen_view(number, is_small ? GEN_UD : GEN_UQ, 0);
    }
    if (8 * gen_size_B(integer) < width) {
        if (is_signed || !gen_types[integer.type].is_signed)
            return integer;
        integer = gen_unary(p, GEN_MOV, width > 32 ? GEN_Q : GEN_D, integer);
    }
    if (width >= 8 && tg_is_power_of_two(width))
        return gen_view(integer, types[width / 8][is_signed], 0);
    integer = gen_binary(p, GEN_SHL, type, integer, gen_integer(unused));
    return gen_binary(p, is_signed ? GEN_ASR : GEN_SHR, type, integer, gen_integer(unused));
}

struct gen_operand gen_number(struct gen_selection *s, LLVMValueRef value, bool is_signed)
{
    return gen_extend(s->p, gen_operand_of(s, value), gen_width(LLVMTypeOf(value)), is_signed);
}

/* Undefined values are zeros, so that no lane ever acts on a register that was not written. */
static struct gen_operand scalar_constant(struct gen_selection *s, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    enum gen_type held = gen_type_of(s, type);
    unsigned width = gen_width(type);
    if (LLVMIsAConstantFP(constant))
        constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(s->unit->context, width));
    int64_t bits = LLVMIsAConstantInt(constant) ? LLVMConstIntGetSExtValue(constant) : 0;
    if (width == 1)
        return truth(bits);
    return gen_types[held].is_real ? gen_view(gen_integer(bits), held, 0) : gen_integer(bits);
}

static struct gen_operand lane_numbers(struct gen_selection *s)
{
    struct gen_program *p = s->p;
    if (!s->lane_numbers.file) {
        uint32_t offset_B = gen_reserve_payload(p, GEN_REGISTER_B);
        for (uint8_t lane = 0; lane < 16; lane++)
            p->payload[offset_B + 2 * lane] = lane;
        s->lane_numbers = gen_payload(p, offset_B, GEN_UW);
        s->lane_numbers.stride = 1;
    }
    return s->lane_numbers;
}

/* Widening makes only splats and progressions, but LLVM may have folded something into those. */
static struct gen_operand vector_constant(struct gen_selection *s, LLVMValueRef constant)
{
    struct gen_program *p = s->p;
    struct gen_operand lanes[16] = {}, mask = truth(false);
    enum gen_type type = gen_type_of(s, LLVMTypeOf(constant));
    bool is_splat = true, progresses = !gen_types[type].is_real;
    for (unsigned i = 0; i < p->lanes; i++) {
        lanes[i] = gen_operand_of(s, LLVMGetAggregateElement(constant, i));
        is_splat &= LLVMGetAggregateElement(constant, i) == LLVMGetAggregateElement(constant, 0);
        progresses &= lanes[i].file == GEN_IMMEDIATE &&
                      lanes[i].bits == lanes[0].bits + i * (lanes[1].bits - lanes[0].bits);
        mask.bits |= (lanes[i].bits & 1) << i;
    }
    if (is_splat)
        return lanes[0];
    if (gen_width(LLVMTypeOf(constant)) == 1) {
        mask = gen_literal(p, mask);
        mask.varies = true;
        return mask;
    }
    struct gen_operand vector = lanes[0];
    if (progresses) {
        struct gen_operand step = gen_integer((int64_t)(lanes[1].bits - lanes[0].bits));
        vector = gen_multiply(p, type, lane_numbers(s), step);
        return lanes[0].bits ? gen_binary(p, GEN_ADD, type, vector, lanes[0]) : vector;
    }
    for (unsigned i = 1; i < p->lanes; i++)
        vector = gen_choose(p, type, gen_compare(p, GEN_EQ, lane_numbers(s), gen_integer(i)),
                            lanes[i], vector);
    return vector;
}

static struct gen_operand parameter(struct gen_selection *s, LLVMValueRef value, unsigned index)
{
    static const uint8_t narrow[] = { [1] = GEN_UB, [2] = GEN_UW };
    uint32_t arg = 0, size_B = gen_width(LLVMTypeOf(value)) / 8;
    while (LLVMGetParam(s->function, arg) != value)
        arg++;
    enum gen_type type = gen_type_of(s, LLVMTypeOf(value));
    if (s->info->args[arg].kind == TG_ARG_SAMPLER)
        type = GEN_UD;
    return gen_argument(s, arg, index * size_B,
                        type == GEN_D && size_B < 4 ? narrow[size_B] : type);
}

static unsigned index_at(LLVMValueRef instruction, unsigned operand)
{
    return (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, operand));
}

struct gen_operand gen_part(struct gen_selection *s, LLVMValueRef whole, unsigned index)
{
    while (LLVMIsAInsertElementInst(whole) && index_at(whole, 2) != index)
        whole = LLVMGetOperand(whole, 0);
    if (LLVMIsAInsertElementInst(whole))
        return gen_source(s, whole, 1);
    if (LLVMIsAArgument(whole))
        return parameter(s, whole, index);
    LLVMValueRef known = LLVMIsAConstant(whole) ? LLVMGetAggregateElement(whole, index) : nullptr;
    if (known)
        return gen_operand_of(s, known);
    if (!LLVMIsAInstruction(whole) || index >= gen_value(s, whole)->part_count ||
        !gen_value(s, whole)->parts[index].file)
        gen_refuse_value(s, whole);
    return gen_value(s, whole)->parts[index];
}

struct gen_operand gen_operand_of(struct gen_selection *s, LLVMValueRef value)
{
    if (LLVMIsAArgument(value))
        return parameter(s, value, 0);
    if (LLVMIsAGlobalVariable(value))
        return gen_binary(s->p, GEN_ADD, GEN_Q,
                          gen_payload(s->p, offsetof(struct tg_gen_launch, constants), GEN_Q),
                          gen_integer(gen_value(s, value)->number - 1));
    unsigned lanes = tg_lanes(LLVMTypeOf(value));
    struct gen_operand operand = {};
    if (lanes != 1 && lanes != s->p->lanes)
        gen_refuse_value(s, value);
    if (LLVMIsAInstruction(value))
        operand = gen_value(s, value)->parts[0];
    else if (gen_opcode_of(value) == LLVMAddrSpaceCast && LLVMIsNull(LLVMGetOperand(value, 0)))
        operand = gen_integer(0); /* clang's null pointer to local memory */
    else if (LLVMIsAConstantExpr(value))
        operand = gen_select_integer(s, value);
    else if (!LLVMIsAFunction(value))
        operand = lanes > 1 ? vector_constant(s, value) : scalar_constant(s, value);
    if (!operand.file)
        gen_refuse_value(s, value);
    return operand;
}

struct gen_operand gen_source(struct gen_selection *s, LLVMValueRef instruction, unsigned index)
{
    return gen_operand_of(s, LLVMGetOperand(instruction, index));
}

LLVMOpcode gen_opcode_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool gen_is_known(LLVMValueRef value, uint64_t *number)
{
    if (LLVMIsAConstant(value) && tg_lanes(LLVMTypeOf(value)) > 1 && !LLVMIsAConstantExpr(value)) {
        LLVMValueRef first = LLVMGetAggregateElement(value, 0);
        for (unsigned i = 1; i < tg_lanes(LLVMTypeOf(value)); i++)
            if (LLVMGetAggregateElement(value, i) != first)
                return false;
        value = first;
    }
    if (!LLVMIsAConstantInt(value) || gen_width(LLVMTypeOf(value)) > 64)
        return false;
    *number = LLVMConstIntGetZExtValue(value);
    return true;
}

bool gen_orders_memory(LLVMValueRef instruction)
{
    static const char *const names[] = { TG_PRIMITIVE "barrier", TG_PRIMITIVE "fence",
                                         TG_WIDE "store", TG_WIDE "atomic", TG_WIDE "swap" };
    for (size_t i = 0; i < TG_COUNT(names); i++)
        if (tg_calls(instruction, names[i]))
            return true;
    if (LLVMIsALoadInst(instruction))
        return LLVMGetVolatile(instruction) ||
               LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    return LLVMIsAStoreInst(instruction) || LLVMIsAFenceInst(instruction) ||
           LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
}
