/*
 * Wide loads, stores and atomics. Where a hint says that the lanes' addresses follow each other, an
 * access is one vector's. Otherwise a short loop moves each lane's bytes to or from a scratch
 * vector.
 */
#include <llvm/Config/llvm-config.h>

#include "../abi.h"
#include "../widen/widen.h"
#include "cpu.h"
#include "util.h"

enum {
    MAX_SPAN = 16,       /* elements from one lane's address to the next's */
    MAX_GAPPED_SPAN = 4, /* the same, where some are not wanted */
    SCRATCH_B = TG_CPU_LANES * MAX_SPAN * 16,
    LINE_B = 64,
    MAX_GATHERS = 64, /* more are left as loops, which take less time to compile */
    FIRST_VALUE = 3,  /* among a call's arguments */
};

struct lowering {
    struct tg_unit *unit;
    LLVMBuilderRef builder;
    bool has_masks;
    LLVMValueRef addresses, scratch; /* on the stack, and shared by all accesses */
    unsigned gathers;
};

struct access {
    LLVMValueRef call, mask, addresses;
    LLVMValueRef first, holds; /* NULL with no hint that helps */
    LLVMTypeRef element;
    uint64_t element_B;
    unsigned count, span;
};

struct lane_loop {
    LLVMValueRef left, address, slot;
    LLVMBasicBlockRef head, body, tail;
};

static struct access access_of(const struct lowering *l, LLVMValueRef call, LLVMTypeRef element,
                               unsigned count)
{
    struct access a = {
        call,
        LLVMGetOperand(call, 0),
        LLVMGetOperand(call, 1),
        .element = element,
        .element_B = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(l->unit->module), element),
        .count = count,
        .span = count,
    };
    LLVMValueRef hint = a.addresses;
    if (tg_calls(hint, TG_STRIDED)) {
        uint64_t stride_B = LLVMConstIntGetZExtValue(LLVMGetOperand(hint, 2));
        uint64_t span = stride_B / a.element_B;
        a.addresses = LLVMGetOperand(hint, 0);
        if (stride_B % a.element_B == 0 &&
            (span == count || (span > count && span <= MAX_GAPPED_SPAN))) {
            a.first = LLVMGetOperand(hint, 1);
            a.holds = LLVMBuildFreeze(l->builder, LLVMGetOperand(hint, 3), "");
            a.span = span;
        }
    }
    a.addresses = tg_build_splat(l->unit, a.addresses, TG_CPU_LANES);
    return a;
}

static LLVMTypeRef flat_type(const struct access *a)
{
    return LLVMVectorType(a->element, TG_CPU_LANES * a->span);
}

static bool takes_mask(const struct lowering *l, const struct access *a)
{
    return l->has_masks && a->span == 1 && tg_is_power_of_two(a->element_B) && a->element_B <= 8;
}

/* The elements that one vector's access touches. Unless it takes the mask, all lanes must be on. */
static LLVMValueRef flat_mask(const struct lowering *l, const struct access *a)
{
    if (takes_mask(l, a))
        return a->mask;
    LLVMValueRef wanted[TG_CPU_LANES * MAX_SPAN];
    for (unsigned i = 0; i < TG_CPU_LANES * a->span; i++)
        wanted[i] = LLVMConstInt(l->unit->i1, i % a->span < a->count, false);
    return LLVMConstVector(wanted, TG_CPU_LANES * a->span);
}

static LLVMValueRef has_all_lanes(const struct lowering *l, const struct access *a)
{
    return LLVMBuildIsNull(l->builder,
                           LLVMBuildNot(l->builder, tg_build_bits(l->unit, a->mask), ""), "");
}

/* NULL if it never does. */
static LLVMValueRef fits_one_vector(const struct lowering *l, const struct access *a)
{
    if (!a->holds || takes_mask(l, a))
        return a->holds;
    return LLVMBuildAnd(l->builder, a->holds, has_all_lanes(l, a), "");
}

/* A load, or with a value, a store. */
static LLVMValueRef build_masked(const struct lowering *l, LLVMTypeRef type, LLVMValueRef value,
                                 LLVMValueRef address, LLVMValueRef mask)
{
    LLVMValueRef args[4];
    unsigned count = 0;
    if (value)
        args[count++] = value;
    args[count++] = address;
    if (LLVM_VERSION_MAJOR < 22)
        args[count++] = tg_i32(l->unit, 1); /* the alignment */
    args[count++] = mask;
    if (!value)
        args[count++] = LLVMGetPoison(type);
    return tg_build_intrinsic(l->unit, value ? "llvm.masked.store" : "llvm.masked.load",
                              (LLVMTypeRef[]){ type, LLVMTypeOf(address) }, 2, args, count);
}

static void set_likely(const struct tg_unit *unit, LLVMValueRef branch)
{
    static const char kind[] = "branch_weights";
    LLVMValueRef weights[] = { LLVMMDStringInContext(unit->context, kind, sizeof kind - 1),
                               tg_i32(unit, 1000), tg_i32(unit, 1) };
    LLVMSetMetadata(branch, tg_metadata_kind(unit, "prof"),
                    LLVMMDNodeInContext(unit->context, weights, TG_COUNT(weights)));
}

static LLVMBasicBlockRef add_block(const struct lowering *l, LLVMBasicBlockRef before)
{
    return LLVMInsertBasicBlockInContext(l->unit->context, before, "");
}

/*
 * Splits the block before the call. The builder is left in a new block between the two parts, which
 * runs unless `fits` is given and true. Then `direct` runs.
 */
static struct lane_loop branch(const struct lowering *l, const struct access *a, LLVMValueRef fits,
                               LLVMBasicBlockRef *direct)
{
    struct lane_loop loop = { .head = tg_split_before(l->unit, a->call),
                              .tail = LLVMGetInstructionParent(a->call) };
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(loop.head));
    LLVMPositionBuilderAtEnd(l->builder, loop.head);
    if (fits) {
        *direct = add_block(l, loop.tail);
        loop.head = add_block(l, loop.tail);
        set_likely(l->unit, LLVMBuildCondBr(l->builder, fits, *direct, loop.head));
        LLVMPositionBuilderAtEnd(l->builder, loop.head);
    }
    return loop;
}

/* The builder is left in the body, which runs for each lane that is on. There is at least one. */
static void begin_loop(const struct lowering *l, const struct access *a, struct lane_loop *loop)
{
    struct tg_unit *unit = l->unit;
    LLVMBuilderRef builder = l->builder;
    LLVMSetAlignment(LLVMBuildStore(builder, a->addresses, l->addresses), LINE_B);
    LLVMValueRef bits = LLVMBuildZExt(builder, tg_build_bits(unit, a->mask), unit->i64, "");
    loop->body = add_block(l, loop->tail);
    LLVMBuildBr(builder, loop->body);
    LLVMPositionBuilderAtEnd(builder, loop->body);
    loop->left = LLVMBuildPhi(builder, unit->i64, "");
    LLVMAddIncoming(loop->left, &bits, &loop->head, 1);
    LLVMValueRef lane =
        tg_build_intrinsic(unit, "llvm.cttz", &unit->i64, 1,
                           (LLVMValueRef[]){ loop->left, LLVMConstAllOnes(unit->i1) }, 2);
    LLVMTypeRef pointer = LLVMGetElementType(LLVMTypeOf(a->addresses));
    loop->address = LLVMBuildLoad2(builder, pointer,
                                   LLVMBuildGEP2(builder, pointer, l->addresses, &lane, 1, ""), "");
    loop->slot = LLVMBuildGEP2(builder, LLVMArrayType2(unit->i8, a->span * a->element_B),
                               l->scratch, &lane, 1, "");
}

/* The builder is left in an empty block after it. */
static void end_loop(const struct lowering *l, struct lane_loop *loop)
{
    LLVMBuilderRef builder = l->builder;
    LLVMValueRef lower = LLVMBuildSub(builder, loop->left, tg_i64(l->unit, 1), "");
    LLVMValueRef rest = LLVMBuildAnd(builder, loop->left, lower, "");
    LLVMAddIncoming(loop->left, &rest, &loop->body, 1);
    LLVMBasicBlockRef after = add_block(l, loop->tail);
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""), loop->body, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

static void copy_lane(const struct lowering *l, const struct access *a, LLVMValueRef to,
                      LLVMValueRef from)
{
    LLVMBuildMemCpy(l->builder, to, 1, from, 1, tg_i64(l->unit, a->count * a->element_B));
}

static LLVMValueRef load_scratch(const struct lowering *l, const struct access *a)
{
    LLVMValueRef flat = LLVMBuildLoad2(l->builder, flat_type(a), l->scratch, "");
    LLVMSetAlignment(flat, LINE_B);
    return flat;
}

static LLVMValueRef join_halves(const struct lowering *l, LLVMValueRef low, LLVMValueRef high)
{
    return LLVMBuildShuffleVector(l->builder, low, high,
                                  tg_steps(l->unit->i32, 2 * tg_lanes(LLVMTypeOf(low)), 0, 1), "");
}

/*
 * Each lane's address. They pass through memory, which is cheaper than extracting them, and as
 * 32-bit indices where they were made from those.
 */
static void list_addresses(const struct lowering *l, LLVMValueRef addresses, LLVMValueRef *each)
{
    LLVMValueRef base = NULL, list = addresses;
    if (LLVMIsAGetElementPtrInst(addresses) &&
        tg_lanes(LLVMTypeOf(LLVMGetOperand(addresses, 0))) == 1) {
        base = LLVMGetOperand(addresses, 0);
        list = LLVMGetOperand(addresses, 1);
    }
    LLVMOpcode extension = LLVMIsAZExtInst(list) ? LLVMZExt : LLVMSExt;
    if (LLVMGetInstructionOpcode(list) == extension &&
        LLVMGetElementType(LLVMTypeOf(LLVMGetOperand(list, 0))) == l->unit->i32)
        list = LLVMGetOperand(list, 0);
    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(list));
    LLVMSetAlignment(LLVMBuildStore(l->builder, list, l->addresses), LINE_B);
    for (unsigned i = 0; i < TG_CPU_LANES; i++) {
        LLVMValueRef item = LLVMBuildLoad2(
            l->builder, type, tg_build_offset(l->unit, l->addresses, i * tg_size_B(l->unit, type)),
            "");
        LLVMSetVolatile(item, true);
        if (base) {
            item = LLVMBuildCast(l->builder, extension, item, l->unit->i64, "");
            item = LLVMBuildGEP2(l->builder, LLVMGetGEPSourceElementType(addresses), base, &item, 1,
                                 "");
        }
        each[i] = item;
    }
}

static LLVMValueRef load_at(const struct lowering *l, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMValueRef value = LLVMBuildLoad2(l->builder, type, address, "");
    LLVMSetAlignment(value, 1);
    return value;
}

/* For all lanes. Many processors take longer over their own gather instruction. */
static LLVMValueRef gather(const struct lowering *l, const struct access *a)
{
    LLVMValueRef each[TG_CPU_LANES];
    list_addresses(l, a->addresses, each);
    uint64_t size_B = a->count * a->element_B;
    if (a->count == 1 || size_B <= sizeof(uint64_t)) {
        LLVMTypeRef word =
            a->count == 1 ? a->element : LLVMIntTypeInContext(l->unit->context, 8 * size_B);
        LLVMValueRef words = LLVMGetPoison(LLVMVectorType(word, TG_CPU_LANES));
        for (unsigned i = 0; i < TG_CPU_LANES; i++)
            words = LLVMBuildInsertElement(l->builder, words, load_at(l, word, each[i]),
                                           tg_i32(l->unit, i), "");
        return LLVMBuildBitCast(l->builder, words, flat_type(a), "");
    }
    for (unsigned i = 0; i < TG_CPU_LANES; i++)
        each[i] = load_at(l, LLVMVectorType(a->element, a->count), each[i]);
    for (size_t count = TG_CPU_LANES / 2; count; count /= 2)
        for (size_t i = 0; i < count; i++)
            each[i] = join_halves(l, each[2 * i], each[2 * i + 1]);
    return each[0];
}

static LLVMValueRef load_flat(struct lowering *l, const struct access *a)
{
    LLVMBuilderRef builder = l->builder;
    bool gathers = !a->holds && tg_is_power_of_two(a->count) && l->gathers++ < MAX_GATHERS;
    LLVMBasicBlockRef direct = NULL;
    struct lane_loop loop =
        branch(l, a, gathers ? has_all_lanes(l, a) : fits_one_vector(l, a), &direct);
    begin_loop(l, a, &loop);
    copy_lane(l, a, loop.slot, loop.address);
    end_loop(l, &loop);
    LLVMValueRef flats[] = { load_scratch(l, a), NULL };
    LLVMBasicBlockRef blocks[] = { LLVMGetInsertBlock(builder), direct };
    LLVMBuildBr(builder, loop.tail);
    if (direct) {
        LLVMPositionBuilderAtEnd(builder, direct);
        flats[1] =
            gathers ? gather(l, a) : build_masked(l, flat_type(a), NULL, a->first, flat_mask(l, a));
        LLVMBuildBr(builder, loop.tail);
    }
    LLVMPositionBuilderBefore(builder, a->call);
    LLVMValueRef flat = LLVMBuildPhi(builder, flat_type(a), "");
    LLVMAddIncoming(flat, flats, blocks, direct ? 2 : 1);
    return flat;
}

static void give_result(const struct lowering *l, const struct access *a, LLVMValueRef flat)
{
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(a->call));
    for (unsigned i = 0; i < a->count; i++) {
        LLVMValueRef places = tg_steps(l->unit->i32, TG_CPU_LANES, i, a->span);
        result = LLVMBuildInsertValue(
            l->builder, result, LLVMBuildShuffleVector(l->builder, flat, flat, places, ""), i, "");
    }
    tg_replace(a->call, result);
}

static void lower_load(struct lowering *l, LLVMValueRef call)
{
    LLVMTypeRef result = LLVMTypeOf(call);
    struct access a = access_of(l, call, LLVMGetElementType(LLVMStructGetTypeAtIndex(result, 0)),
                                LLVMCountStructElementTypes(result));
    give_result(l, &a, load_flat(l, &a));
}

/* A power of two of the call's values, one after the other. */
static LLVMValueRef concatenate(const struct lowering *l, const struct access *a, unsigned first,
                                unsigned count)
{
    if (first >= a->count)
        return LLVMGetPoison(LLVMVectorType(a->element, TG_CPU_LANES * count));
    if (count == 1)
        return tg_build_splat(l->unit, LLVMGetOperand(a->call, FIRST_VALUE + first), TG_CPU_LANES);
    LLVMValueRef low = concatenate(l, a, first, count / 2);
    return join_halves(l, low, concatenate(l, a, first + count / 2, count / 2));
}

static LLVMValueRef interleave(const struct lowering *l, const struct access *a)
{
    unsigned count = 1;
    while (count < a->span)
        count *= 2;
    LLVMValueRef all = concatenate(l, a, 0, count), places[TG_CPU_LANES * MAX_SPAN];
    for (unsigned i = 0; i < TG_CPU_LANES * a->span; i++)
        places[i] = tg_i32(l->unit, i % a->span * TG_CPU_LANES + i / a->span);
    return LLVMBuildShuffleVector(l->builder, all, all,
                                  LLVMConstVector(places, TG_CPU_LANES * a->span), "");
}

static void store_flat(const struct lowering *l, const struct access *a, LLVMValueRef flat)
{
    LLVMBasicBlockRef direct = NULL;
    struct lane_loop loop = branch(l, a, fits_one_vector(l, a), &direct);
    LLVMSetAlignment(LLVMBuildStore(l->builder, flat, l->scratch), LINE_B);
    begin_loop(l, a, &loop);
    copy_lane(l, a, loop.address, loop.slot);
    end_loop(l, &loop);
    LLVMBuildBr(l->builder, loop.tail);
    if (direct) {
        LLVMPositionBuilderAtEnd(l->builder, direct);
        build_masked(l, flat_type(a), flat, a->first, flat_mask(l, a));
        LLVMBuildBr(l->builder, loop.tail);
    }
}

static struct access access_with_values(const struct lowering *l, LLVMValueRef call)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call, FIRST_VALUE));
    return access_of(l, call, tg_lanes(type) > 1 ? LLVMGetElementType(type) : type,
                     LLVMGetNumArgOperands(call) - FIRST_VALUE);
}

static void lower_store(const struct lowering *l, LLVMValueRef call)
{
    struct access a = access_with_values(l, call);
    store_flat(l, &a, interleave(l, &a));
    LLVMInstructionEraseFromParent(call);
}

/* A group runs on one thread, so its local memory needs no lock. */
static LLVMValueRef update(const struct lowering *l, LLVMAtomicRMWBinOp operation,
                           LLVMValueRef address, LLVMValueRef value)
{
    static const LLVMOpcode plain[] = {
        [LLVMAtomicRMWBinOpAdd] = LLVMAdd, [LLVMAtomicRMWBinOpSub] = LLVMSub,
        [LLVMAtomicRMWBinOpAnd] = LLVMAnd, [LLVMAtomicRMWBinOpOr] = LLVMOr,
        [LLVMAtomicRMWBinOpXor] = LLVMXor,
    };
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != TG_SPACE_LOCAL ||
        operation >= TG_COUNT(plain) || !plain[operation])
        return LLVMBuildAtomicRMW(l->builder, operation, address, value,
                                  LLVMAtomicOrderingSequentiallyConsistent, false);
    LLVMValueRef old = LLVMBuildLoad2(l->builder, LLVMTypeOf(value), address, "");
    LLVMBuildStore(l->builder, LLVMBuildBinOp(l->builder, plain[operation], old, value, ""),
                   address);
    return old;
}

static void lower_atomic(const struct lowering *l, LLVMValueRef call)
{
    LLVMBuilderRef builder = l->builder;
    struct access a = access_with_values(l, call);
    LLVMAtomicRMWBinOp operation = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    LLVMValueRef values = concatenate(l, &a, 0, 1), address = LLVMGetOperand(call, 1);
    LLVMTypeRef type = LLVMTypeOf(values);
    if (operation == LLVMAtomicRMWBinOpAdd && tg_lanes(LLVMTypeOf(address)) == 1 &&
        !LLVMGetFirstUse(call)) {
        values = LLVMBuildSelect(builder, a.mask, values, LLVMConstNull(type), "");
        update(l, operation, address,
               tg_build_intrinsic(l->unit, "llvm.vector.reduce.add", &type, 1, &values, 1));
        LLVMInstructionEraseFromParent(call);
        return;
    }
    struct lane_loop loop = branch(l, &a, NULL, NULL);
    LLVMSetAlignment(LLVMBuildStore(builder, values, l->scratch), LINE_B);
    begin_loop(l, &a, &loop);
    LLVMValueRef value = LLVMGetOperand(call, FIRST_VALUE);
    LLVMValueRef old =
        update(l, operation, loop.address,
               value == values ? LLVMBuildLoad2(builder, a.element, loop.slot, "") : value);
    if (LLVMGetFirstUse(call))
        LLVMBuildStore(builder, old, loop.slot);
    end_loop(l, &loop);
    LLVMBuildBr(builder, loop.tail);
    LLVMPositionBuilderBefore(builder, call);
    give_result(l, &a, load_scratch(l, &a));
}

static LLVMValueRef add_scratch(struct tg_unit *unit, uint64_t size_B)
{
    LLVMValueRef scratch = LLVMBuildAlloca(unit->builder, LLVMArrayType2(unit->i8, size_B), "");
    LLVMSetAlignment(scratch, LINE_B);
    return scratch;
}

void tg_cpu_lower_memory(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    tg_position_at_start(unit, job->function);
    struct lowering l = { unit, unit->builder, job->has_masks,
                          add_scratch(unit, TG_CPU_LANES * sizeof(void *)),
                          add_scratch(unit, SCRATCH_B) };
    TG_EACH_INSTRUCTION (call, job->function) {
        LLVMPositionBuilderBefore(unit->builder, call);
        if (tg_calls(call, TG_WIDE "load"))
            lower_load(&l, call);
        else if (tg_calls(call, TG_WIDE "store"))
            lower_store(&l, call);
        else if (tg_calls(call, TG_WIDE "atomic"))
            lower_atomic(&l, call);
    }
    TG_EACH_INSTRUCTION (hint, job->function)
        if (tg_calls(hint, TG_STRIDED))
            tg_replace(hint, LLVMGetOperand(hint, 0));
}
