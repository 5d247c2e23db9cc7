/* Accesses whose lanes may be anywhere. */
#include "access.h"
#include "util.h"

enum {
    MAX_RECOMPUTED_DEPTH = 8,
};

struct lane_loop {
    LLVMValueRef left, address, slot;
};

LLVMTypeRef tg_flat_type(const struct tg_access *a)
{
    return LLVMVectorType(a->element, TG_CPU_LANES * a->span);
}

LLVMValueRef tg_join_halves(struct tg_unit *unit, LLVMValueRef low, LLVMValueRef high)
{
    return LLVMBuildShuffleVector(unit->builder, low, high,
                                  tg_steps(unit->i32, 2 * tg_lanes(LLVMTypeOf(low)), 0, 1), "");
}

static LLVMValueRef loose(LLVMValueRef access)
{
    LLVMSetAlignment(access, 1);
    return access;
}

/* Copies the arithmetic that leads to a vector, so that the usual path need not do it. */
static LLVMValueRef recompute(LLVMBuilderRef builder, LLVMValueRef vector, unsigned depth)
{
    if (depth == MAX_RECOMPUTED_DEPTH || tg_lanes(LLVMTypeOf(vector)) == 1 ||
        !(LLVMIsABinaryOperator(vector) || LLVMIsACastInst(vector) ||
          LLVMIsAGetElementPtrInst(vector) || LLVMIsAShuffleVectorInst(vector) ||
          LLVMIsAInsertElementInst(vector)))
        return vector;
    LLVMValueRef copy = LLVMInstructionClone(vector);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, recompute(builder, LLVMGetOperand(copy, i), depth + 1));
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}

/* The builder is left in the body, which runs for each lane that is on. There is at least one. */
static struct lane_loop begin_loop(const struct tg_access *a)
{
    struct tg_unit *unit = a->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef addresses = a->holds ? recompute(builder, a->addresses, 0) : a->addresses;
    loose(LLVMBuildStore(builder, addresses, a->list));
    LLVMValueRef bits = LLVMBuildZExt(builder, tg_build_bits(unit, a->mask), unit->i64, "");
    LLVMBasicBlockRef head = LLVMGetInsertBlock(builder), body = tg_add_next_block(unit);
    LLVMBuildBr(builder, body);

    LLVMPositionBuilderAtEnd(builder, body);
    struct lane_loop loop = { LLVMBuildPhi(builder, unit->i64, "") };
    LLVMAddIncoming(loop.left, &bits, &head, 1);
    LLVMValueRef args[] = { loop.left, LLVMConstAllOnes(unit->i1) };
    LLVMValueRef lane = tg_build_intrinsic(unit, "llvm.cttz", &unit->i64, 1, args, TG_COUNT(args));
    LLVMTypeRef pointer = LLVMGetElementType(LLVMTypeOf(addresses));
    loop.address = LLVMBuildLoad2(builder, pointer,
                                  LLVMBuildGEP2(builder, pointer, a->list, &lane, 1, ""), "");
    loop.slot = LLVMBuildGEP2(builder, LLVMArrayType2(unit->i8, a->span * a->element_B), a->scratch,
                              &lane, 1, "");
    return loop;
}

static void end_loop(struct tg_unit *unit, struct lane_loop loop)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef body = LLVMGetInsertBlock(builder), after = tg_add_next_block(unit);
    LLVMValueRef lower = LLVMBuildSub(builder, loop.left, tg_i64(unit, 1), "");
    LLVMValueRef rest = LLVMBuildAnd(builder, loop.left, lower, "");
    LLVMAddIncoming(loop.left, &rest, &body, 1);
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""), body, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

static void copy_lanes(const struct tg_access *a, bool stores)
{
    struct lane_loop loop = begin_loop(a);
    LLVMBuildMemCpy(a->unit->builder, stores ? loop.address : loop.slot, 1,
                    stores ? loop.slot : loop.address, 1, tg_i64(a->unit, a->count * a->element_B));
    end_loop(a->unit, loop);
}

LLVMValueRef tg_load_lanes(const struct tg_access *a)
{
    copy_lanes(a, false);
    return loose(LLVMBuildLoad2(a->unit->builder, tg_flat_type(a), a->scratch, ""));
}

void tg_store_lanes(const struct tg_access *a, LLVMValueRef flat)
{
    loose(LLVMBuildStore(a->unit->builder, flat, a->scratch));
    copy_lanes(a, true);
}

/* A group runs on one thread, so its local memory needs no lock. */
static LLVMValueRef update(LLVMBuilderRef builder, LLVMAtomicRMWBinOp operation,
                           LLVMValueRef address, LLVMValueRef value)
{
    static const uint8_t plain[] = {
        [LLVMAtomicRMWBinOpAdd] = LLVMAdd, [LLVMAtomicRMWBinOpSub] = LLVMSub,
        [LLVMAtomicRMWBinOpAnd] = LLVMAnd, [LLVMAtomicRMWBinOpOr] = LLVMOr,
        [LLVMAtomicRMWBinOpXor] = LLVMXor,
    };
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != TG_SPACE_LOCAL ||
        operation >= TG_COUNT(plain) || !plain[operation])
        return LLVMBuildAtomicRMW(builder, operation, address, value,
                                  LLVMAtomicOrderingSequentiallyConsistent, false);
    LLVMValueRef old = LLVMBuildLoad2(builder, LLVMTypeOf(value), address, "");
    LLVMBuildStore(builder, LLVMBuildBinOp(builder, plain[operation], old, value, ""), address);
    return old;
}

LLVMValueRef tg_update_lanes(const struct tg_access *a, LLVMAtomicRMWBinOp operation,
                             LLVMValueRef operand)
{
    struct tg_unit *unit = a->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = tg_flat_type(a);
    LLVMValueRef flat = tg_build_splat(unit, operand, TG_CPU_LANES),
                 address = LLVMGetOperand(a->call, 1);
    bool is_used = LLVMGetFirstUse(a->call);
    if (operation == LLVMAtomicRMWBinOpAdd && tg_lanes(LLVMTypeOf(address)) == 1 && !is_used) {
        flat = LLVMBuildSelect(builder, a->mask, flat, LLVMConstNull(type), "");
        update(builder, operation, address,
               tg_build_intrinsic(unit, "llvm.vector.reduce.add", &type, 1, &flat, 1));
        return LLVMGetPoison(type);
    }
    if (flat == operand)
        loose(LLVMBuildStore(builder, flat, a->scratch));
    struct lane_loop loop = begin_loop(a);
    LLVMValueRef old =
        update(builder, operation, loop.address,
               flat == operand ? LLVMBuildLoad2(builder, a->element, loop.slot, "") : operand);
    if (is_used)
        LLVMBuildStore(builder, old, loop.slot);
    end_loop(unit, loop);
    return loose(LLVMBuildLoad2(builder, type, a->scratch, ""));
}

/*
 * Each lane's address. They pass through memory, which is cheaper than extracting them, and as
 * 32-bit indices where they were made from those.
 */
static void list_addresses(const struct tg_access *a, LLVMValueRef *each)
{
    struct tg_unit *unit = a->unit;
    LLVMValueRef base = nullptr, list = a->addresses;
    if (LLVMIsAGetElementPtrInst(list) && tg_lanes(LLVMTypeOf(LLVMGetOperand(list, 0))) == 1) {
        base = LLVMGetOperand(list, 0);
        list = LLVMGetOperand(list, 1);
    }
    LLVMOpcode extension = LLVMIsAZExtInst(list) ? LLVMZExt : LLVMSExt;
    if (LLVMGetInstructionOpcode(list) == extension &&
        LLVMGetElementType(LLVMTypeOf(LLVMGetOperand(list, 0))) == unit->i32)
        list = LLVMGetOperand(list, 0);
    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(list));
    loose(LLVMBuildStore(unit->builder, list, a->list));
    for (unsigned i = 0; i < TG_CPU_LANES; i++) {
        each[i] = LLVMBuildLoad2(unit->builder, type,
                                 tg_build_offset(unit, a->list, i * tg_size_B(unit, type)), "");
        if (base) {
            LLVMValueRef index = LLVMBuildCast(unit->builder, extension, each[i], unit->i64, "");
            each[i] = LLVMBuildGEP2(unit->builder, LLVMGetGEPSourceElementType(a->addresses), base,
                                    &index, 1, "");
        }
    }
}

/* Many processors take longer over their own gather instruction. */
LLVMValueRef tg_gather(const struct tg_access *a)
{
    struct tg_unit *unit = a->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef each[TG_CPU_LANES];
    list_addresses(a, each);
    uint64_t size_B = a->count * a->element_B;
    if (a->count == 1 || size_B <= sizeof(uint64_t)) {
        LLVMTypeRef word =
            a->count == 1 ? a->element : LLVMIntTypeInContext(unit->context, 8 * size_B);
        LLVMValueRef words = LLVMGetPoison(LLVMVectorType(word, TG_CPU_LANES));
        for (unsigned i = 0; i < TG_CPU_LANES; i++)
            words = LLVMBuildInsertElement(builder, words,
                                           loose(LLVMBuildLoad2(builder, word, each[i], "")),
                                           tg_i32(unit, i), "");
        return LLVMBuildBitCast(builder, words, tg_flat_type(a), "");
    }
    for (unsigned i = 0; i < TG_CPU_LANES; i++)
        each[i] = loose(LLVMBuildLoad2(builder, LLVMVectorType(a->element, a->count), each[i], ""));
    for (size_t count = TG_CPU_LANES / 2; count; count /= 2)
        for (size_t i = 0; i < count; i++)
            each[i] = tg_join_halves(unit, each[2 * i], each[2 * i + 1]);
    return each[0];
}
