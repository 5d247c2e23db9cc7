/* The order of blocks, their phis and branches, and the way to each instruction's selector. */
#include "select.h"

#include <string.h>

#include "../widen/widen.h"

static struct gen_value *block_value(struct gen_selection *s, LLVMBasicBlockRef block)
{
    return gen_value(s, LLVMBasicBlockAsValue(block));
}

/* Reverse postorder, as close as it can be to the function's own. Returns where the list starts. */
static uint32_t order_blocks(struct gen_selection *s, LLVMBasicBlockRef *order, uint32_t count)
{
    struct gen_program *p = s->p;
    LLVMBasicBlockRef *stack = GEN_NEW(p, LLVMBasicBlockRef, count);
    bool *is_seen = GEN_NEW(p, bool, count);
    TG_EACH_BLOCK (block, s->function)
        block_value(s, block)->number = p->label_count++;
    uint32_t depth = 0;
    for (stack[depth++] = LLVMGetFirstBasicBlock(s->function); depth;) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(stack[depth - 1]);
        uint32_t latest = 0;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            uint32_t label = block_value(s, LLVMGetSuccessor(branch, i))->number;
            if (!is_seen[label] && label > latest) {
                latest = label;
                stack[depth] = LLVMGetSuccessor(branch, i);
            }
        }
        is_seen[latest] = true;
        if (latest)
            depth++;
        else
            order[--count] = stack[--depth];
    }
    return count;
}

static struct gen_operand phi_register(struct gen_selection *s, LLVMValueRef phi)
{
    LLVMTypeRef type = LLVMTypeOf(phi);
    bool varies = tg_lanes(type) > 1;
    return gen_width(type) == 1 ? gen_mask(s->p, varies)
                                : gen_temporary(s->p, gen_type_of(s, type), varies);
}

static struct gen_operand inbox_of(struct gen_selection *s, LLVMValueRef phi)
{
    struct gen_value *value = gen_value(s, phi);
    if (!value->inbox.file) {
        value->inbox = phi_register(s, phi);
        s->p->registers[value->inbox.number].is_phi = true;
    }
    return value->inbox;
}

static void pass_values(struct gen_selection *s, LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    if (from != to)
        gen_forget_lines(s, to);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        unsigned i = 0;
        while (LLVMGetIncomingBlock(phi, i) != from)
            i++;
        struct gen_instruction move = { GEN_MOV, .to = inbox_of(s, phi),
                                        .from = { gen_source(s, phi, i) } };
        if (gen_width(LLVMTypeOf(phi)) == 1 && move.from[0].negate) {
            move.opcode = GEN_NOT;
            move.from[0].negate = false;
        }
        gen_emit(s->p, move);
    }
}

/* Asking whether a mask has any lane is part of a jump. */
static struct gen_instruction jump_on(struct gen_selection *s, LLVMValueRef condition)
{
    struct gen_instruction jump = { GEN_JMPI, 1, .predicate = gen_operand_of(s, condition) };
    LLVMValueRef bits = LLVMIsAICmpInst(condition) ? LLVMGetOperand(condition, 0) : nullptr;
    if (LLVMIsABitCastInst(bits) && gen_width(LLVMTypeOf(LLVMGetOperand(bits, 0))) == 1 &&
        LLVMGetICmpPredicate(condition) == LLVMIntNE && LLVMIsNull(LLVMGetOperand(condition, 1)) &&
        !gen_source(s, bits, 0).negate) {
        jump.predicate = gen_source(s, bits, 0);
        jump.any = true;
    }
    jump.predicate = gen_literal(s->p, jump.predicate);
    return jump;
}

static void branch(struct gen_selection *s, LLVMValueRef instruction, uint32_t next_label)
{
    unsigned count = LLVMGetNumSuccessors(instruction);
    uint32_t labels[2] = { s->end_label };
    for (unsigned i = 0; i < count; i++) {
        LLVMBasicBlockRef block = LLVMGetSuccessor(instruction, i);
        labels[i] = block_value(s, block)->number;
        if (!i || labels[1] != labels[0])
            pass_values(s, LLVMGetInstructionParent(instruction), block);
    }
    if (count == 2) {
        struct gen_instruction jump = jump_on(s, LLVMGetCondition(instruction));
        bool inverts = labels[0] == next_label;
        jump.label = labels[inverts];
        jump.predicate.negate ^= inverts;
        gen_add(s->p, jump);
        labels[0] = labels[!inverts];
    }
    if (labels[0] != next_label)
        gen_add(s->p, (struct gen_instruction){ GEN_JMPI, 1, .label = labels[0] });
}

static void add_arguments(struct gen_selection *s, struct gen_call *call, LLVMValueRef value,
                          bool is_wide)
{
    unsigned count = tg_lanes(LLVMTypeOf(value));
    if (count > GEN_MAX_PARTS)
        gen_refuse(s->p, "a vector of %u components", count);
    if (is_wide || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind)
        call->args[call->count++] = gen_operand_of(s, value);
    else
        for (unsigned i = 0; i < count; i++)
            call->args[call->count++] = gen_part(s, value, i);
}

static void select_call(struct gen_selection *s, struct gen_call call)
{
    const char *name = tg_name(LLVMGetCalledValue(call.instruction));
    bool is_primitive = tg_has_prefix(name, TG_PRIMITIVE);
    call.name = name + strlen(is_primitive ? TG_PRIMITIVE : "llvm.");
    if (tg_has_prefix(name, TG_WIDE)) {
        call.name = name + strlen(TG_WIDE);
        call.lanes = s->p->lanes;
        if ((call.first = LLVMGetNumArgOperands(call.instruction) > 0))
            call.mask = gen_literal(s->p, gen_source(s, call.instruction, 0));
    }
    for (unsigned i = call.first; i < LLVMGetNumArgOperands(call.instruction); i++)
        add_arguments(s, &call, LLVMGetOperand(call.instruction, i), call.first || !is_primitive);
    if (!(is_primitive ? gen_select_primitive : gen_select_intrinsic)(s, &call))
        gen_refuse(s->p, "a call of %s", name);
}

static void select_access(struct gen_selection *s, struct gen_call call, bool stores)
{
    add_arguments(s, &call, LLVMGetOperand(call.instruction, stores), false);
    call.args[call.count++] = gen_integer(LLVMGetAlignment(call.instruction));
    if (stores)
        add_arguments(s, &call, LLVMGetOperand(call.instruction, 0), false);
    (stores ? gen_store : gen_load)(s, &call);
}

static struct gen_operand select_value(struct gen_selection *s, LLVMValueRef instruction)
{
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    uint64_t index;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI: {
        struct gen_operand value = phi_register(s, instruction);
        gen_move(s->p, value, inbox_of(s, instruction));
        return value;
    }
    case LLVMAlloca:
        return gen_allocate_private(s, instruction);
    case LLVMFreeze:
        return gen_operand_of(s, first);
    case LLVMExtractValue:
        return gen_part(s, first, LLVMGetIndices(instruction)[0]);
    case LLVMExtractElement:
        if (!gen_is_known(LLVMGetOperand(instruction, 1), &index))
            return (struct gen_operand){};
        return gen_part(s, first, (unsigned)index);
    case LLVMShuffleVector: /* only splats are left */
        return gen_part(s, first, 0);
    case LLVMInsertElement: /* gen_part looks through it */
        return gen_is_known(LLVMGetOperand(instruction, 2), &index) ? gen_integer(0)
                                                                    : (struct gen_operand){};
    default:
        break;
    }
    struct gen_operand value = gen_select_logic(s, instruction);
    value = value.file ? value : gen_select_real(s, instruction);
    return value.file ? value : gen_select_integer(s, instruction);
}

static void select_instruction(struct gen_selection *s, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    struct gen_value *value = gen_value(s, instruction);
    value->part_count = opcode == LLVMCall || opcode == LLVMLoad ? GEN_MAX_PARTS : 1;
    value->parts = GEN_NEW(s->p, struct gen_operand, value->part_count);
    struct gen_call call = { instruction, .lanes = 1, .results = value->parts };
    if (opcode == LLVMCall) {
        select_call(s, call);
    } else if (opcode == LLVMLoad && value->inbox.file) {
        call.results[0] = gen_load_from_line(s, instruction);
    } else if (opcode == LLVMLoad || opcode == LLVMStore) {
        select_access(s, call, opcode == LLVMStore);
    } else if (opcode == LLVMFence) {
        gen_fence(s, &call);
    } else if (!(call.results[0] = select_value(s, instruction)).file) {
        gen_refuse_value(s, instruction);
    }
}

/* Denormals are kept. What no instruction comes to read is dead code. */
static void begin_thread(struct gen_selection *s)
{
    const int keep_denormals = 0x4c0;
    struct gen_program *p = s->p;
    struct gen_operand control = gen_special(GEN_CONTROL, GEN_UD, 0);
    gen_emit(p, (struct gen_instruction){
                    GEN_OR, .to = control,
                    .from = { control, gen_view(gen_integer(keep_denormals), GEN_UW, 0) } });
    s->active = gen_mask(p, true);
    gen_move(p, s->active, gen_special(GEN_STATE, GEN_UW, 8));

    /* r0 has the size and the start of the thread's scratch space. Dword 7 enables every lane. */
    static const uint32_t kept[8] = { [3] = 0xf, [5] = 0xfffffc00 };
    struct gen_operand header = s->scratch_header = gen_register(p, GEN_REGISTER_B);
    header.stride = 1;
    gen_emit(p, (struct gen_instruction){ GEN_MOV, 8, .to = header, .from = { gen_integer(0) } });
    header.stride = 0;
    for (unsigned i = 0; i < TG_COUNT(kept); i++)
        if (kept[i])
            gen_emit(p,
                     (struct gen_instruction){ GEN_AND, .to = gen_view(header, GEN_UD, 4 * i),
                                               .from = { gen_header(i), gen_integer(kept[i]) } });
    gen_move(p, gen_view(header, GEN_UD, 28), gen_integer(UINT16_MAX));
}

static void end_thread(struct gen_program *p, uint32_t label)
{
    struct gen_operand header = gen_header(0), last = gen_header(8 * GEN_LAST_REGISTER);
    header.stride = last.stride = 1;
    gen_add(p, (struct gen_instruction){ GEN_LABEL, .label = label });
    gen_emit(p, (struct gen_instruction){ GEN_MOV, 8, .to = last, .from = { header } });
    gen_send(p, (struct gen_send){
                    { GEN_END_OF_THREAD, GEN_SPAWNER, .is_last = true }, 8, .header = last });
}

static void fix_registers(struct gen_selection *s)
{
    struct gen_program *p = s->p;
    unsigned first = 1 + (unsigned)tg_max(s->kernel.local_id_axes, 1);
    for (unsigned d = 0; d < 3; d++)
        if (s->local_ids[d].file)
            p->registers[s->local_ids[d].number].fixed = 1 + d;
    for (unsigned i = 0; i < TG_COUNT(p->payload_registers); i++)
        if (p->payload_registers[i].file)
            p->registers[p->payload_registers[i].number].fixed = first + i;
}

void gen_select(struct gen_selection *s)
{
    struct gen_program *p = s->p;
    uint32_t count = LLVMCountBasicBlocks(s->function);
    LLVMBasicBlockRef *order = GEN_NEW(p, LLVMBasicBlockRef, count);
    uint32_t first = order_blocks(s, order, count);
    s->end_label = p->label_count++;
    for (uint32_t i = count; i-- > first;)
        TG_EACH (instruction, LLVMGetLastInstruction(order[i]), LLVMGetPreviousInstruction)
            gen_find_narrow(s, instruction);

    begin_thread(s);
    for (uint32_t i = first; i < count; i++) {
        gen_add(p,
                (struct gen_instruction){ GEN_LABEL, .label = block_value(s, order[i])->number });
        TG_EACH (instruction, LLVMGetFirstInstruction(order[i]), LLVMGetNextInstruction) {
            if (LLVMIsATerminatorInst(instruction))
                branch(s, instruction,
                       i + 1 < count ? block_value(s, order[i + 1])->number : s->end_label);
            else
                select_instruction(s, instruction);
        }
    }
    end_thread(p, s->end_label);
    fix_registers(s);
}
