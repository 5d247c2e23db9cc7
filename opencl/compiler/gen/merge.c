/* A message carries up to 16 bytes for each lane, so neighbouring loads, or stores, become one. */
#include "../widen/widener.h"
#include "select.h"

enum {
    MAX_OPEN = 64,
    MAX_MERGED_B = 16,
};

/* Takes a constant term out of a 64-bit index, where that cannot change how it wraps around. */
static LLVMValueRef strip(struct tg_unit *unit, LLVMValueRef index, int64_t *term)
{
    bool is_signed = LLVMIsASExtInst(index) || (LLVMIsAZExtInst(index) && LLVMGetNNeg(index));
    bool is_extended = is_signed || LLVMIsAZExtInst(index);
    LLVMValueRef sum = is_extended ? LLVMGetOperand(index, 0) : index;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(sum);
    *term = 0;
    if (LLVMIsAConstantInt(index)) {
        *term = LLVMConstIntGetSExtValue(index);
        return nullptr;
    }
    bool adds = opcode == LLVMAdd ? !is_extended || (is_signed ? LLVMGetNSW(sum) : LLVMGetNUW(sum))
                                  : opcode == LLVMOr && LLVMGetIsDisjoint(sum);
    LLVMValueRef constant = adds ? LLVMIsAConstantInt(LLVMGetOperand(sum, 1)) : nullptr;
    if (!constant)
        return index;
    *term = is_signed ? LLVMConstIntGetSExtValue(constant)
                      : (int64_t)LLVMConstIntGetZExtValue(constant);
    return LLVMBuildIntCast2(unit->builder, LLVMGetOperand(sum, 0), unit->i64, is_signed, "");
}

/* Whether an address is a constant distance from another, which it then becomes. */
static bool peel(struct tg_unit *unit, LLVMValueRef *address, uint64_t *offset_B)
{
    uint64_t index;
    if (!LLVMIsAGetElementPtrInst(*address) || !gen_is_known(LLVMGetOperand(*address, 1), &index))
        return false;
    *offset_B += index * tg_size_B(unit, LLVMGetGEPSourceElementType(*address));
    *address = LLVMGetOperand(*address, 0);
    return true;
}

/* Moves the constant part of an address to its end, so that neighbours share the rest. */
static void separate(struct tg_unit *unit, LLVMValueRef address)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    LLVMValueRef base = LLVMGetOperand(address, 0);
    uint64_t offset_B = 0;
    int64_t term;
    LLVMPositionBuilderBefore(unit->builder, address);
    LLVMValueRef index = strip(unit, LLVMGetOperand(address, 1), &term);
    if (!peel(unit, &base, &offset_B) && (!term || !index))
        return;
    if (index)
        base = LLVMBuildGEP2(unit->builder, type, base, &index, 1, "");
    index = tg_i64(unit, offset_B + (uint64_t)term * tg_size_B(unit, type));
    tg_replace(address, LLVMBuildGEP2(unit->builder, unit->i8, base, &index, 1, ""));
}

struct access {
    LLVMValueRef instruction, base;
    LLVMTypeRef type;
    uint64_t offset_B;
};

/* Accesses that may be reordered, in their order. One that is done with has no instruction. */
struct window {
    struct tg_unit *unit;
    struct access accesses[MAX_OPEN];
    unsigned count;
    bool stores;
};

static struct access *find(struct window *window, const struct access *like, uint64_t offset_B)
{
    for (struct access *at = window->accesses; at < window->accesses + window->count; at++)
        if (at->instruction && at->base == like->base && at->type == like->type &&
            at->offset_B == offset_B)
            return at;
    return nullptr;
}

/* Loads move up to the first of them, and stores down to the last. */
static void join(struct window *window, struct access **run, unsigned count)
{
    struct tg_unit *unit = window->unit;
    const struct access *place = run[0];
    for (unsigned i = 0; i < count; i++)
        place = (run[i] > place) == window->stores ? run[i] : place;
    LLVMPositionBuilderBefore(unit->builder, place->instruction);
    LLVMValueRef offset = tg_i64(unit, run[0]->offset_B), access;
    LLVMValueRef address = LLVMBuildGEP2(unit->builder, unit->i8, run[0]->base, &offset, 1, "");
    LLVMValueRef whole = LLVMGetPoison(LLVMVectorType(run[0]->type, count)), parts[MAX_MERGED_B];
    if (window->stores) {
        for (unsigned i = 0; i < count; i++)
            whole = tg_insert_part(unit->builder, whole, i, LLVMGetOperand(run[i]->instruction, 0));
        access = LLVMBuildStore(unit->builder, whole, address);
    } else {
        access = LLVMBuildLoad2(unit->builder, LLVMTypeOf(whole), address, "");
        for (unsigned i = 0; i < count; i++)
            parts[i] = tg_extract_part(unit->builder, access, i);
    }
    LLVMSetAlignment(access, LLVMGetAlignment(run[0]->instruction));
    for (unsigned i = 0; i < count; i++) {
        if (!window->stores)
            LLVMReplaceAllUsesWith(run[i]->instruction, parts[i]);
        LLVMInstructionEraseFromParent(run[i]->instruction);
    }
}

static void flush(struct window *window)
{
    for (struct access *at = window->accesses; at < window->accesses + window->count; at++) {
        uint64_t size_B = tg_size_B(window->unit, at->type);
        while (at->instruction) {
            struct access *run[MAX_MERGED_B] = { at }, *next;
            unsigned count = 1;
            while ((next = find(window, at, run[0]->offset_B - size_B)))
                run[0] = next;
            while (count < MAX_MERGED_B / size_B &&
                   (next = find(window, at, run[0]->offset_B + count * size_B)))
                run[count++] = next;
            if (count > 1)
                join(window, run, count);
            while (count)
                run[--count]->instruction = nullptr;
        }
    }
    window->count = 0;
}

/* Stores pass each other only where they cannot overlap. */
static bool conflicts(struct window *window, const struct access *access, bool stores)
{
    const struct access *first = window->accesses;
    if (!window->count)
        return false;
    if (window->count == MAX_OPEN || stores != window->stores)
        return true;
    return stores && (first->base != access->base || first->type != access->type ||
                      (access->offset_B - first->offset_B) % tg_size_B(window->unit, first->type) ||
                      find(window, access, access->offset_B));
}

static void add(struct window *window, LLVMValueRef instruction, bool stores)
{
    struct access access = { instruction, LLVMGetOperand(instruction, stores),
                             LLVMTypeOf(stores ? LLVMGetOperand(instruction, 0) : instruction) };
    LLVMTypeKind kind = LLVMGetTypeKind(access.type);
    unsigned width = gen_width(access.type);
    peel(window->unit, &access.base, &access.offset_B);
    bool is_plain = !LLVMGetVolatile(instruction) &&
                    LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
    bool merges = is_plain && (kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind) &&
                  width >= 8 && width <= 64 && tg_is_power_of_two(width);
    if (!is_plain || conflicts(window, &access, stores))
        flush(window);
    window->stores = stores;
    if (merges)
        window->accesses[window->count++] = access;
}

static bool is_private(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == TG_SPACE_PRIVATE;
}

void gen_merge_accesses(struct tg_unit *unit, LLVMValueRef function)
{
    struct window window = { unit };
    tg_split_addresses(unit, function);
    TG_EACH_INSTRUCTION (address, function)
        if (LLVMIsAGetElementPtrInst(address) && !is_private(address))
            separate(unit, address);
    tg_unit_run(unit, "function(early-cse)");
    TG_EACH_INSTRUCTION (at, function) {
        bool stores = LLVMIsAStoreInst(at);
        if (stores || LLVMIsALoadInst(at)) {
            if (!is_private(LLVMGetOperand(at, stores)))
                add(&window, at, stores);
        } else if (LLVMIsATerminatorInst(at) || gen_orders_memory(at)) {
            flush(&window);
        }
    }
}
