/* What the steps of widening share, and those steps in order. */
#pragma once

#include "widen.h"

#define TG_LANE TG_PRIMITIVE "lane"

enum {
    TG_MAX_COMPONENTS = 16,
};

/* Lanes may be waiting to enter a node. `since` is the rank of the last node that sent any. */
struct tg_wait {
    struct tg_node *node;
    uint32_t since;
};

/* A block. One more node ends each turn of a loop, and one ends the function. */
struct tg_node {
    LLVMBasicBlockRef block;
    struct tg_node *successors[2];
    uint32_t successor_count;

    /*
     * Nodes are ranked in preorder of a tree, in which a node's parent is its nearest dominator
     * within the same loops. So a subtree has consecutive ranks, and a header's subtree is its
     * loop.
     */
    struct tg_node *parent;
    uint32_t rank, subtree_size;
    struct tg_node *loop;     /* the innermost header around it, other than itself */
    struct tg_node *turn_end; /* of a header */
    struct tg_node *header;   /* of a turn's end */

    struct tg_wait *waits; /* by rank, while this node runs */
    uint32_t wait_count;
    bool is_join; /* lanes may reach it at different times */

    LLVMBasicBlockRef start;
    LLVMValueRef mask, mask_slot;
};

/* If `holds`, lane i is first + i * stride. With no `first`, nothing is known. */
struct tg_run {
    LLVMValueRef first, holds;
    int64_t stride;
};

/* What became of an instruction or a block. */
struct tg_value {
    LLVMValueRef old;
    struct tg_node *node; /* of a block */
    bool varies;
    /* A uniform value has one. Any other has one for each scalar in its type. */
    LLVMValueRef *parts, *slots;
    struct tg_run run;
};

struct tg_widener {
    struct tg_unit *unit;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    unsigned lanes, flags;

    struct tg_value *values; /* by address */
    size_t value_count;
    struct tg_node *nodes, **ranked;
    uint32_t node_count;
    LLVMValueRef mask; /* of the node that is being written */
};

/* These rewrite the scalar function. */
void tg_expand_copies(struct tg_unit *unit, LLVMValueRef function);
void tg_split_bitcasts(struct tg_unit *unit, LLVMValueRef function);
void tg_split_addresses(struct tg_unit *unit, LLVMValueRef function);
void tg_rebase_counters(struct tg_unit *unit, LLVMValueRef function);
void tg_spread_privates(struct tg_unit *unit, LLVMValueRef function, unsigned lanes);
void tg_choose_offsets(struct tg_unit *unit, LLVMValueRef array);

void tg_build_graph(struct tg_widener *w);
void tg_find_divergence(struct tg_widener *w);
void tg_write_nodes(struct tg_widener *w);

/* NULL for a constant or a parameter. */
struct tg_value *tg_value_of(const struct tg_widener *w, LLVMValueRef old);
bool tg_varies(const struct tg_widener *w, LLVMValueRef old);

/* divergence.c */
bool tg_is_waited_for(const struct tg_node *node, const struct tg_node *target);
bool tg_keeps_mask(const struct tg_node *node); /* all of its parent's lanes are in it */
bool tg_diverges(const struct tg_widener *w, const struct tg_node *node);
/* What runs after a node that sends lanes to some targets. */
struct tg_node *tg_next_node(const struct tg_node *node, struct tg_node *const *targets,
                             uint32_t count);
bool tg_is_lane_id(const struct tg_widener *w, LLVMValueRef call);

/* parts.c */
unsigned tg_member_count(LLVMTypeRef type); /* 0 for a scalar */
LLVMTypeRef tg_member_type(LLVMTypeRef type, unsigned index);
uint64_t tg_member_offset_B(const struct tg_unit *unit, LLVMTypeRef type, unsigned index);
unsigned tg_part_count(LLVMTypeRef type);
LLVMTypeRef tg_part_type(LLVMTypeRef type, unsigned index);
LLVMValueRef tg_extract_part(LLVMBuilderRef builder, LLVMValueRef whole, unsigned index);
LLVMValueRef tg_insert_part(LLVMBuilderRef builder, LLVMValueRef whole, unsigned index,
                            LLVMValueRef part);
LLVMValueRef tg_uniform(const struct tg_widener *w, LLVMValueRef old);
LLVMValueRef tg_part(const struct tg_widener *w, LLVMValueRef old, unsigned index);
LLVMValueRef tg_wide_part(const struct tg_widener *w, LLVMValueRef old, unsigned index);

/* instructions.c */
void tg_write_instruction(struct tg_widener *w, struct tg_value *value);

/* calls.c: false for an instruction that is none of its business. */
bool tg_write_call(struct tg_widener *w, struct tg_value *value);
LLVMValueRef tg_write_active(struct tg_widener *w);

/* runs.c */
struct tg_run tg_derive_run(struct tg_widener *w, LLVMValueRef old);
struct tg_run tg_run_of(const struct tg_widener *w, LLVMValueRef old);
LLVMValueRef tg_write_all(const struct tg_widener *w, LLVMValueRef conditions);
LLVMValueRef tg_answer_even(struct tg_widener *w, LLVMValueRef call);
