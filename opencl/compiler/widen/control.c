/*
 * Writes the nodes as new blocks, with masks in place of divergent branches. Masks and phis pass
 * through stack slots, which LLVM turns back into phis.
 */
#include "widener.h"

enum {
    /* A block with no more instructions costs less than asking whether any lane needs it. */
    SMALL_BLOCK = 10,
};

#define EACH_PHI(phi, block)                                                    \
    for (LLVMValueRef phi = (block) ? LLVMGetFirstInstruction(block) : nullptr; \
         LLVMIsAPHINode(phi); (phi) = LLVMGetNextInstruction(phi))

static unsigned slot_count(const struct tg_value *phi)
{
    return phi->varies ? tg_part_count(LLVMTypeOf(phi->old)) : 1;
}

static LLVMValueRef load(const struct tg_widener *w, LLVMValueRef slot)
{
    return LLVMBuildLoad2(w->builder, LLVMGetAllocatedType(slot), slot, "");
}

/* A slot is reset in the node's parent, which runs once before all the edges that fill it. */
static LLVMValueRef add_slot(const struct tg_widener *w, const struct tg_node *node,
                             LLVMValueRef initial)
{
    LLVMPositionBuilderAtEnd(w->builder, LLVMGetFirstBasicBlock(w->function));
    LLVMValueRef slot = LLVMBuildAlloca(w->builder, LLVMTypeOf(initial), "");
    LLVMPositionBuilderAtEnd(w->builder, node->parent->start);
    LLVMBuildStore(w->builder, initial, slot);
    return slot;
}

static void add_slots(const struct tg_widener *w, struct tg_node *node)
{
    if (!tg_keeps_mask(node))
        node->mask_slot = add_slot(w, node, LLVMConstNull(LLVMTypeOf(w->mask)));
    EACH_PHI(old, node->block)
    {
        struct tg_value *phi = tg_value_of(w, old);
        LLVMTypeRef type = LLVMTypeOf(old);
        for (unsigned i = 0; i < slot_count(phi); i++)
            phi->slots[i] =
                add_slot(w, node,
                         LLVMGetPoison(phi->varies ? LLVMVectorType(tg_part_type(type, i), w->lanes)
                                                   : type));
    }
}

static LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != block)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

static void send(struct tg_widener *w, const struct tg_node *from, const struct tg_node *to,
                 LLVMValueRef mask)
{
    bool has_company = tg_is_waited_for(from, to);
    if (to->mask_slot)
        LLVMBuildStore(w->builder,
                       has_company ? LLVMBuildOr(w->builder, load(w, to->mask_slot), mask, "")
                                   : mask,
                       to->mask_slot);
    EACH_PHI(old, to->header ? to->header->block : to->block)
    {
        const struct tg_value *phi = tg_value_of(w, old);
        LLVMValueRef incoming = incoming_from(old, from->block);
        for (unsigned i = 0; i < slot_count(phi); i++) {
            LLVMValueRef value =
                phi->varies ? tg_wide_part(w, incoming, i) : tg_uniform(w, incoming);
            if (has_company)
                value = LLVMBuildSelect(w->builder, mask, value, load(w, phi->slots[i]), "");
            LLVMBuildStore(w->builder, value, phi->slots[i]);
        }
    }
}

static void write_branch(struct tg_widener *w, const struct tg_node *node)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
    if (tg_diverges(w, node)) {
        LLVMValueRef taken =
            LLVMBuildFreeze(builder, tg_wide_part(w, LLVMGetCondition(branch), 0), "");
        for (unsigned i = 0; i < 2; i++)
            send(w, node, node->successors[i],
                 LLVMBuildAnd(builder, w->mask, i ? LLVMBuildNot(builder, taken, "") : taken, ""));
        LLVMBuildBr(builder, tg_next_node(node, node->successors, 2)->start);
        return;
    }
    LLVMBasicBlockRef edges[] = { LLVMGetInsertBlock(builder), nullptr };
    if (node->successor_count > 1) {
        edges[1] = tg_add_next_block(w->unit);
        edges[0] = tg_add_next_block(w->unit);
        LLVMValueRef copy =
            LLVMBuildCondBr(builder, tg_uniform(w, LLVMGetCondition(branch)), edges[0], edges[1]);
        unsigned weights = tg_metadata_kind(w->unit, "prof");
        LLVMSetMetadata(copy, weights, LLVMGetMetadata(branch, weights));
    }
    for (unsigned i = 0; i < node->successor_count; i++) {
        LLVMPositionBuilderAtEnd(builder, edges[i]);
        send(w, node, node->successors[i], w->mask);
        LLVMBuildBr(builder, tg_next_node(node, &node->successors[i], 1)->start);
    }
}

static bool is_harmless(const struct tg_widener *w, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMBr:
        return !LLVMIsConditional(instruction) || tg_varies(w, instruction);
    case LLVMCall:
        return LLVMIsAIntrinsicInst(instruction) && tg_varies(w, instruction);
    case LLVMLoad:
    case LLVMStore:
    case LLVMFence:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return false;
    default:
        return !tg_is_division(instruction);
    }
}

/* Whether a node may run with no lane on, and should. */
static bool runs_empty(const struct tg_widener *w, const struct tg_node *node)
{
    if (!node->block || node->subtree_size > 1)
        return false;
    unsigned count = 0;
    TG_EACH (instruction, LLVMGetFirstInstruction(node->block), LLVMGetNextInstruction)
        if (++count > SMALL_BLOCK || !is_harmless(w, instruction))
            return false;
    return true;
}

/* With no lane in a node there is none in its subtree, so all of that is skipped. */
static void enter(struct tg_widener *w, struct tg_node *node)
{
    LLVMPositionBuilderAtEnd(w->builder, node->start);
    if (node->parent)
        w->mask = node->mask_slot ? load(w, node->mask_slot) : node->parent->mask;
    node->mask = w->mask;
    if (!node->mask_slot || node->turn_end || runs_empty(w, node))
        return;
    LLVMBasicBlockRef body = tg_add_next_block(w->unit);
    LLVMBuildCondBr(w->builder, tg_build_any(w->unit, w->mask), body, node->waits[0].node->start);
    LLVMPositionBuilderAtEnd(w->builder, body);
}

static void write_block(struct tg_widener *w, const struct tg_node *node)
{
    TG_EACH (old, LLVMGetFirstInstruction(node->block), LLVMGetNextInstruction) {
        struct tg_value *value = tg_value_of(w, old);
        if (LLVMIsAPHINode(old)) {
            for (unsigned i = 0; i < slot_count(value); i++)
                value->parts[i] = load(w, value->slots[i]);
        } else if (LLVMIsATerminatorInst(old)) {
            write_branch(w, node);
        } else {
            tg_write_instruction(w, value);
        }
    }
}

void tg_write_nodes(struct tg_widener *w)
{
    LLVMBasicBlockRef old = LLVMGetFirstBasicBlock(w->function);
    for (uint32_t i = 0; i < w->node_count; i++)
        w->ranked[i]->start = LLVMInsertBasicBlockInContext(w->unit->context, old, "");
    LLVMPositionBuilderAtEnd(w->builder, w->ranked[0]->start);
    w->mask = tg_write_active(w);
    for (uint32_t i = 1; i < w->node_count; i++)
        add_slots(w, w->ranked[i]);

    for (uint32_t i = 0; i < w->node_count; i++) {
        struct tg_node *node = w->ranked[i];
        enter(w, node);
        if (node->block) {
            write_block(w, node);
        } else if (node->header) {
            if (node->header->mask_slot)
                LLVMBuildStore(w->builder, w->mask, node->header->mask_slot);
            LLVMBuildBr(w->builder, node->header->start);
        } else {
            LLVMBuildRetVoid(w->builder);
        }
    }
}
