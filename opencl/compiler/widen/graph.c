/* Finds the loops and dominators of a reducible function, and ranks its nodes. */
#include <assert.h>
#include <stdlib.h>

#include "widener.h"

static struct tg_node *node_of(struct tg_widener *w, LLVMBasicBlockRef block)
{
    return tg_value_of(w, LLVMBasicBlockAsValue(block))->node;
}

static struct tg_node *add_node(struct tg_widener *w, LLVMBasicBlockRef block)
{
    struct tg_node *node = &w->nodes[w->node_count++];
    *node = (struct tg_node){ block, .subtree_size = 1 };
    if (block)
        tg_value_of(w, LLVMBasicBlockAsValue(block))->node = node;
    return node;
}

/* Lists the blocks in postorder. For now, a rank is the place in that list. */
static void search(struct tg_widener *w)
{
    uint32_t count = 0;
    for (struct tg_node *node = add_node(w, LLVMGetFirstBasicBlock(w->function)); node;) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
        unsigned left = LLVMGetNumSuccessors(branch) - node->successor_count;
        struct tg_node *next = node;
        if (!left) {
            w->ranked[node->rank = count++] = node;
            next = node->parent;
            node->parent = nullptr;
            if (node->successor_count == 2 && node->successors[0] == node->successors[1])
                node->successor_count = 1;
        } else {
            LLVMBasicBlockRef block = LLVMGetSuccessor(branch, left - 1);
            if (!node_of(w, block)) {
                next = add_node(w, block);
                next->parent = node;
            }
            node->successors[left - 1] = node_of(w, block);
            node->successor_count++;
        }
        node = next;
    }
}

/* Merges two chains of headers, each of which runs from the innermost outwards. */
static void enclose(struct tg_node *node, struct tg_node *header)
{
    for (; header && node != header; node = node->loop) {
        if (!node->loop || node->loop->rank > header->rank) {
            struct tg_node *outer = node->loop;
            node->loop = header;
            header = outer;
        }
    }
}

static void find_loops(struct tg_widener *w, uint32_t block_count)
{
    for (uint32_t i = 0; i < block_count; i++) {
        struct tg_node *node = w->ranked[i];
        for (uint32_t j = 0; j < node->successor_count; j++) {
            struct tg_node *next = node->successors[j];
            bool goes_back = next->rank >= node->rank;
            enclose(node, goes_back ? next : next->loop);
            if (goes_back && !next->turn_end) {
                next->turn_end = add_node(w, nullptr);
                next->turn_end->header = next->turn_end->parent = next;
                next->subtree_size++;
            }
            if (goes_back)
                node->successors[j] = next->turn_end;
        }
    }
}

static struct tg_node *common_ancestor(struct tg_node *a, struct tg_node *b)
{
    while (a != b) {
        assert(a && b); /* the entry is everyone's ancestor */
        if (a->rank < b->rank)
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}

static struct tg_node *loop_with(struct tg_node *node)
{
    return node->turn_end ? node : node->loop;
}

static void find_parents(struct tg_widener *w, uint32_t block_count)
{
    for (uint32_t i = block_count; i--;) {
        struct tg_node *node = w->ranked[i];
        while (node->parent && loop_with(node->parent) != node->loop)
            node->parent = loop_with(node->parent)->parent;
        for (uint32_t j = 0; j < node->successor_count; j++) {
            struct tg_node *next = node->successors[j];
            if (next->block)
                next->parent = next->parent ? common_ancestor(next->parent, node) : node;
        }
    }
}

/* Children keep their reverse postorder, so that every edge leads to a higher rank. */
static void rank(struct tg_widener *w, uint32_t block_count)
{
    /* First each child's distance from the end of its parent's subtree. */
    for (uint32_t i = 0; i + 1 < block_count; i++) {
        struct tg_node *node = w->ranked[i];
        node->parent->subtree_size += node->subtree_size;
        node->rank = node->parent->subtree_size - 1;
    }
    for (uint32_t i = block_count; i--;) {
        struct tg_node *node = w->ranked[i], *parent = node->parent;
        node->rank = parent ? parent->rank + parent->subtree_size - node->rank : 0;
        if (node->turn_end)
            node->turn_end->rank = node->rank + node->subtree_size - 1;
    }
}

void tg_build_graph(struct tg_widener *w)
{
    size_t room = 2 * (size_t)LLVMCountBasicBlocks(w->function) + 1;
    w->nodes = tg_unit_alloc(w->unit, room, sizeof *w->nodes);
    w->ranked = tg_unit_alloc(w->unit, room, sizeof(struct tg_node *));
    if (w->unit->error)
        return;
    search(w);
    uint32_t block_count = w->node_count;
    find_loops(w, block_count);
    find_parents(w, block_count);
    rank(w, block_count);

    struct tg_node *end = add_node(w, nullptr);
    end->parent = w->nodes;
    end->rank = w->node_count - 1;
    for (struct tg_node *node = w->nodes; node <= end; node++) {
        w->ranked[node->rank] = node;
        if (node->block && !node->successor_count)
            node->successors[node->successor_count++] = end;
    }
}
