/*
 * Finds what varies between lanes, and where lanes wait. The widened code always runs the node of
 * lowest rank that lanes may be waiting for, so a uniform branch stays a branch even within
 * divergent ones. The idea is Moll and Hack's, in "Partial Control-Flow Linearization" (2018).
 */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "util.h"
#include "widener.h"

static uint32_t place_of(const struct tg_node *node, const struct tg_node *target)
{
    uint32_t i = 0;
    while (i < node->wait_count && node->waits[i].node->rank < target->rank)
        i++;
    return i;
}

bool tg_is_waited_for(const struct tg_node *node, const struct tg_node *target)
{
    uint32_t i = place_of(node, target);
    return i < node->wait_count && node->waits[i].node == target;
}

bool tg_keeps_mask(const struct tg_node *node)
{
    for (uint32_t i = 0; i < node->wait_count; i++)
        if (node->waits[i].since >= node->parent->rank)
            return false;
    return true;
}

/* True if that is news. */
static bool add_wait(struct tg_widener *w, struct tg_node *node, struct tg_wait wait)
{
    if (wait.node == node)
        return false;
    uint32_t i = place_of(node, wait.node);
    if (tg_is_waited_for(node, wait.node)) {
        bool is_later = wait.since > node->waits[i].since;
        node->waits[i].since = tg_max(node->waits[i].since, wait.since);
        return is_later;
    }
    struct tg_wait *waits = realloc(node->waits, (node->wait_count + 1) * sizeof wait);
    if (!waits) {
        w->unit->error = CL_OUT_OF_HOST_MEMORY;
        return false;
    }
    memmove(waits + i + 1, waits + i, (node->wait_count++ - i) * sizeof wait);
    waits[i] = wait;
    node->waits = waits;
    return true;
}

struct tg_node *tg_next_node(const struct tg_node *node, struct tg_node *const *targets,
                             uint32_t count)
{
    struct tg_node *next = node->wait_count ? node->waits[0].node : targets[0];
    for (uint32_t i = 0; i < count; i++)
        next = targets[i]->rank < next->rank ? targets[i] : next;
    return next;
}

static bool leave(struct tg_widener *w, struct tg_node *node, struct tg_node *const *targets,
                  uint32_t count)
{
    struct tg_node *next = tg_next_node(node, targets, count);
    bool changed = false;
    for (uint32_t i = 0; i < node->wait_count; i++)
        changed |= add_wait(w, next, node->waits[i]);
    for (uint32_t i = 0; i < count; i++) {
        changed |= add_wait(w, next, (struct tg_wait){ targets[i], node->rank });
        targets[i]->is_join |= tg_is_waited_for(node, targets[i]);
    }
    return changed;
}

/* To the next turn, lanes that left in this one look as if they had left before the loop. */
static bool repeat(struct tg_widener *w, struct tg_node *node)
{
    bool changed = false;
    for (uint32_t i = 0; i < node->wait_count; i++) {
        struct tg_wait wait = node->waits[i];
        wait.since = tg_min(wait.since, node->header->parent->rank);
        changed |= add_wait(w, node->header, wait);
    }
    return changed;
}

bool tg_diverges(const struct tg_widener *w, const struct tg_node *node)
{
    return node->successor_count > 1 &&
           tg_varies(w, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block)));
}

static bool follow(struct tg_widener *w, struct tg_node *node)
{
    if (node->header)
        return repeat(w, node);
    if (tg_diverges(w, node))
        return leave(w, node, node->successors, node->successor_count);
    bool changed = false;
    for (uint32_t i = 0; i < node->successor_count; i++)
        changed |= leave(w, node, &node->successors[i], 1);
    return changed;
}

bool tg_is_lane_id(const struct tg_widener *w, LLVMValueRef call)
{
    if (!tg_calls(call, TG_PRIMITIVE "local_id") && !tg_calls(call, TG_PRIMITIVE "global_id"))
        return false;
    assert(LLVMIsAConstantInt(LLVMGetOperand(call, 0)));
    return (w->flags & TG_WIDEN_ANY_ITEMS) || LLVMIsNull(LLVMGetOperand(call, 0));
}

static bool varies(const struct tg_widener *w, const struct tg_node *node, LLVMValueRef instruction)
{
    if (tg_calls(instruction, TG_EVEN) || tg_calls(instruction, TG_ALL))
        return false;
    if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
        tg_is_lane_id(w, instruction) || tg_calls(instruction, TG_LANE) ||
        tg_calls(instruction, TG_PRIMITIVE "printf") ||
        (LLVMIsAPHINode(instruction) && node->is_join))
        return true;
    if (tg_calls(instruction, TG_PRIMITIVE "barrier") ||
        tg_calls(instruction, TG_PRIMITIVE "fence"))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (tg_varies(w, LLVMGetOperand(instruction, i)))
            return true;
    return false;
}

static bool mark(struct tg_widener *w, const struct tg_node *node)
{
    bool changed = false;
    TG_EACH (instruction, LLVMGetFirstInstruction(node->block), LLVMGetNextInstruction) {
        struct tg_value *value = tg_value_of(w, instruction);
        if (!value->varies && varies(w, node, instruction))
            value->varies = changed = true;
    }
    return changed;
}

void tg_find_divergence(struct tg_widener *w)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < w->node_count; i++) {
            struct tg_node *node = w->ranked[i];
            changed |= node->block && mark(w, node);
            changed |= follow(w, node);
            if (!node->turn_end && !tg_keeps_mask(node))
                changed |= leave(w, node, nullptr, 0); /* it may have no lanes */
        }
    }
}
