#include <stdlib.h>

#include "widener.h"

/* clang says so of every call, which would keep each where it is. */
static void drop_convergence(struct tg_unit *unit, LLVMValueRef function)
{
    unsigned convergent = tg_attribute_kind("convergent");
    TG_EACH_INSTRUCTION (call, function)
        if (LLVMIsACallInst(call))
            LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, convergent);
    TG_EACH_FUNCTION (callee, unit->module)
        if (callee != function && !tg_has_prefix(tg_name(callee), TG_PRIMITIVE "barrier"))
            LLVMRemoveEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, convergent);
}

/* LLVM's usual pipeline would thread jumps, which splits masks, and make counters 64 bits wide. */
void tg_optimize_item(struct tg_unit *unit, LLVMValueRef function)
{
    drop_convergence(unit, function);
    tg_unit_run(unit, "function(sroa," TG_COMBINE ",simplifycfg)");
    tg_expand_copies(unit, function);
    tg_unit_run(unit, "function(loop-mssa(loop-rotate,licm),loop(loop-deletion,loop-unroll-full),"
                      "sroa,scalarizer,early-cse<memssa>," TG_COMBINE ",simplifycfg,adce)");
}

static void drop_notes(LLVMValueRef function)
{
    TG_EACH_INSTRUCTION (call, function)
        if (tg_calls(call, "llvm.lifetime.") || tg_calls(call, "llvm.assume") ||
            tg_calls(call, "llvm.experimental.noalias."))
            LLVMInstructionEraseFromParent(call);
}

/* Afterwards each loop has one way in and one latch, and its values leave it through phis. */
static void prepare(struct tg_widener *w)
{
    drop_notes(w->function);
    tg_split_addresses(w->unit, w->function);
    tg_spread_privates(w->unit, w->function, w->lanes);
    tg_split_bitcasts(w->unit, w->function);
    tg_unit_run(w->unit, "function(scalarizer,instsimplify,dce,lower-switch,fix-irreducible,"
                         "loop-simplify,lcssa)");
    if (w->flags & TG_WIDEN_HINTS)
        tg_rebase_counters(w->unit, w->function);
}

static int compare_values(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct tg_value *)left)->old;
    uintptr_t b = (uintptr_t)((const struct tg_value *)right)->old;
    return (a > b) - (a < b);
}

struct tg_value *tg_value_of(const struct tg_widener *w, LLVMValueRef old)
{
    struct tg_value key = { old };
    return bsearch(&key, w->values, w->value_count, sizeof key, compare_values);
}

bool tg_varies(const struct tg_widener *w, LLVMValueRef old)
{
    return LLVMIsAInstruction(old) && tg_value_of(w, old)->varies;
}

/* Returns the memory that their parts and slots lie in. */
static LLVMValueRef *list_values(struct tg_widener *w)
{
    size_t count = LLVMCountBasicBlocks(w->function), part_count = 0;
    TG_EACH_INSTRUCTION (instruction, w->function) {
        count++;
        part_count += tg_part_count(LLVMTypeOf(instruction)) + 1;
    }
    LLVMValueRef *parts = tg_unit_alloc(w->unit, 2 * part_count, sizeof(LLVMValueRef)),
                 *next = parts;
    w->values = tg_unit_alloc(w->unit, count, sizeof *w->values);
    if (w->unit->error)
        return parts;
    TG_EACH_BLOCK (block, w->function)
        w->values[w->value_count++].old = LLVMBasicBlockAsValue(block);
    TG_EACH_INSTRUCTION (instruction, w->function) {
        w->values[w->value_count++] =
            (struct tg_value){ instruction, .parts = next, .slots = next + part_count };
        next += tg_part_count(LLVMTypeOf(instruction)) + 1;
    }
    qsort(w->values, count, sizeof *w->values, compare_values);
    return parts;
}

void tg_widen(struct tg_unit *unit, LLVMValueRef function, unsigned lanes, unsigned flags)
{
    struct tg_widener w = { unit, unit->builder, function, lanes, flags };
    prepare(&w);
    tg_unit_verify(unit);
    LLVMValueRef *parts = list_values(&w);
    if (!unit->error)
        tg_build_graph(&w);
    if (!unit->error)
        tg_find_divergence(&w);
    if (!unit->error)
        tg_write_nodes(&w);
    for (uint32_t i = 0; i < w.node_count; i++)
        free(w.nodes[i].waits);
    free(w.nodes);
    free(w.ranked);
    free(w.values);
    free(parts);
    tg_unit_verify(unit);
    /* The old blocks are now unreachable. */
    if (!unit->error)
        tg_unit_run(unit, "function(mem2reg,early-cse,simplifycfg,adce,lower-switch)");
}
