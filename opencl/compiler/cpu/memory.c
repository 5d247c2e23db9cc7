/*
 * Chooses how each wide load and store is done. Where a hint says that the lanes' addresses follow
 * each other, it is one vector's.
 */
#include <llvm/Config/llvm-config.h>

#include "../widen/widen.h"
#include "access.h"
#include "util.h"

enum {
    MAX_GAPPED_SPAN = 4,
    MAX_ELEMENT_B = 16,
    MAX_GATHERS = 64, /* more are left as loops, which take less time to compile */
    MAX_ROUTES = 3,
    LINE_B = 64,
};

/* The routes of one access are tried in order. */
struct routes {
    LLVMBasicBlockRef joined, next;
    LLVMBasicBlockRef ends[MAX_ROUTES];
    LLVMValueRef results[MAX_ROUTES];
    unsigned count;
};

static struct routes begin_routes(const struct tg_access *a)
{
    LLVMBasicBlockRef head = tg_split_before(a->unit, a->call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    LLVMPositionBuilderAtEnd(a->unit->builder, head);
    return (struct routes){ LLVMGetInstructionParent(a->call) };
}

static void begin_route_if(struct tg_unit *unit, struct routes *routes, LLVMValueRef condition)
{
    static const char kind[] = "branch_weights";
    routes->next = tg_add_next_block(unit);
    LLVMBasicBlockRef route = tg_add_next_block(unit);
    LLVMValueRef weights[] = { LLVMMDStringInContext(unit->context, kind, sizeof kind - 1),
                               tg_i32(unit, 100), tg_i32(unit, 1) };
    LLVMSetMetadata(LLVMBuildCondBr(unit->builder, condition, route, routes->next),
                    tg_metadata_kind(unit, "prof"),
                    LLVMMDNodeInContext(unit->context, weights, TG_COUNT(weights)));
    LLVMPositionBuilderAtEnd(unit->builder, route);
}

static void end_route(struct tg_unit *unit, struct routes *routes, LLVMValueRef result)
{
    routes->ends[routes->count] = LLVMGetInsertBlock(unit->builder);
    routes->results[routes->count++] = result;
    LLVMBuildBr(unit->builder, routes->joined);
    if (routes->next)
        LLVMPositionBuilderAtEnd(unit->builder, routes->next);
}

static void take_hint(struct tg_access *a)
{
    LLVMValueRef hint = a->addresses;
    uint64_t stride_B = LLVMConstIntGetZExtValue(LLVMGetOperand(hint, 2)),
             span = stride_B / a->element_B;
    a->addresses = LLVMGetOperand(hint, 0);
    if (stride_B % a->element_B == 0 &&
        (span == a->count || (span > a->count && span <= MAX_GAPPED_SPAN))) {
        a->first = LLVMGetOperand(hint, 1);
        a->holds = LLVMBuildFreeze(a->unit->builder, LLVMGetOperand(hint, 3), "");
        a->span = span;
    }
}

static void describe(struct tg_access *a, LLVMValueRef call)
{
    bool loads = tg_calls(call, TG_WIDE "load");
    LLVMTypeRef result = LLVMTypeOf(call);
    LLVMTypeRef part = loads ? LLVMStructGetTypeAtIndex(result, 0)
                             : LLVMTypeOf(LLVMGetOperand(call, TG_FIRST_VALUE));
    a->call = call;
    a->mask = LLVMGetOperand(call, 0);
    a->addresses = LLVMGetOperand(call, 1);
    a->element = tg_lanes(part) > 1 ? LLVMGetElementType(part) : part;
    a->element_B = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(a->unit->module), a->element);
    a->span = a->count =
        loads ? LLVMCountStructElementTypes(result) : LLVMGetNumArgOperands(call) - TG_FIRST_VALUE;
    a->first = a->holds = nullptr;
    LLVMPositionBuilderBefore(a->unit->builder, call);
    if (tg_calls(a->addresses, TG_STRIDED))
        take_hint(a);
    a->addresses = tg_build_splat(a->unit, a->addresses, TG_CPU_LANES);
}

/* A load, or with a value, a store. */
static LLVMValueRef move_vector(const struct tg_access *a, LLVMValueRef value, LLVMValueRef mask)
{
    LLVMTypeRef types[] = { tg_flat_type(a), LLVMTypeOf(a->first) };
    LLVMValueRef args[4];
    unsigned count = 0;
    if (value)
        args[count++] = value;
    args[count++] = a->first;
    if (LLVM_VERSION_MAJOR < 22)
        args[count++] = tg_i32(a->unit, 1); /* the alignment */
    args[count++] = mask;
    if (!value)
        args[count++] = LLVMGetPoison(types[0]);
    return tg_build_intrinsic(a->unit, value ? "llvm.masked.store" : "llvm.masked.load", types,
                              TG_COUNT(types), args, count);
}

static LLVMValueRef has_all_lanes(const struct tg_access *a)
{
    return LLVMBuildIsNull(a->unit->builder,
                           LLVMBuildNot(a->unit->builder, tg_build_bits(a->unit, a->mask), ""), "");
}

/* The mask is only a second choice, since some processors do not prefetch for masked accesses. */
static void add_vector_routes(const struct tg_cpu_job *job, const struct tg_access *a,
                              struct routes *routes, LLVMValueRef value)
{
    struct tg_unit *unit = a->unit;
    LLVMValueRef wanted[TG_CPU_LANES * TG_MAX_SPAN];
    for (unsigned i = 0; i < TG_CPU_LANES * a->span; i++)
        wanted[i] = LLVMConstInt(unit->i1, i % a->span < a->count, false);
    begin_route_if(unit, routes, LLVMBuildAnd(unit->builder, a->holds, has_all_lanes(a), ""));
    end_route(unit, routes, move_vector(a, value, LLVMConstVector(wanted, TG_CPU_LANES * a->span)));
    if (job->has_masks && a->span == 1 && tg_is_power_of_two(a->element_B) &&
        a->element_B <= sizeof(uint64_t)) {
        begin_route_if(unit, routes, a->holds);
        end_route(unit, routes, move_vector(a, value, a->mask));
    }
}

static void give_result(const struct tg_access *a, struct routes *routes)
{
    LLVMBuilderRef builder = a->unit->builder;
    LLVMPositionBuilderBefore(builder, a->call);
    LLVMValueRef flat = LLVMBuildPhi(builder, tg_flat_type(a), "");
    LLVMAddIncoming(flat, routes->results, routes->ends, routes->count);
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(a->call));
    for (unsigned i = 0; i < a->count; i++) {
        LLVMValueRef places = tg_steps(a->unit->i32, TG_CPU_LANES, i, a->span);
        result = LLVMBuildInsertValue(
            builder, result, LLVMBuildShuffleVector(builder, flat, flat, places, ""), i, "");
    }
    tg_replace(a->call, result);
}

static void lower_load(const struct tg_cpu_job *job, const struct tg_access *a, unsigned *gathers)
{
    struct routes routes = begin_routes(a);
    if (a->holds) {
        add_vector_routes(job, a, &routes, nullptr);
    } else if (tg_is_power_of_two(a->count) && ++*gathers <= MAX_GATHERS) {
        begin_route_if(a->unit, &routes, has_all_lanes(a));
        end_route(a->unit, &routes, tg_gather(a));
    }
    end_route(a->unit, &routes, tg_load_lanes(a));
    give_result(a, &routes);
}

/* A power of two of the call's values, one after the other. */
static LLVMValueRef concatenate(const struct tg_access *a, unsigned first, unsigned count)
{
    if (first >= a->count)
        return LLVMGetPoison(LLVMVectorType(a->element, TG_CPU_LANES * count));
    if (count == 1)
        return tg_build_splat(a->unit, LLVMGetOperand(a->call, TG_FIRST_VALUE + first),
                              TG_CPU_LANES);
    LLVMValueRef low = concatenate(a, first, count / 2);
    return tg_join_halves(a->unit, low, concatenate(a, first + count / 2, count / 2));
}

static LLVMValueRef interleave(const struct tg_access *a)
{
    unsigned count = 1;
    while (count < a->span)
        count *= 2;
    LLVMValueRef all = concatenate(a, 0, count), places[TG_CPU_LANES * TG_MAX_SPAN];
    for (unsigned i = 0; i < TG_CPU_LANES * a->span; i++)
        places[i] = tg_i32(a->unit, i % a->span * TG_CPU_LANES + i / a->span);
    return LLVMBuildShuffleVector(a->unit->builder, all, all,
                                  LLVMConstVector(places, TG_CPU_LANES * a->span), "");
}

static void lower_store(const struct tg_cpu_job *job, const struct tg_access *a)
{
    LLVMValueRef flat = interleave(a);
    struct routes routes = begin_routes(a);
    if (a->holds)
        add_vector_routes(job, a, &routes, flat);
    tg_store_lanes(a, flat);
    end_route(a->unit, &routes, nullptr);
    LLVMInstructionEraseFromParent(a->call);
}

static void lower_atomic(const struct tg_access *a)
{
    struct routes routes = begin_routes(a);
    end_route(a->unit, &routes,
              tg_update_lanes(a, LLVMConstIntGetZExtValue(LLVMGetOperand(a->call, 2)),
                              LLVMGetOperand(a->call, TG_FIRST_VALUE)));
    give_result(a, &routes);
}

static LLVMValueRef add_space(struct tg_unit *unit, uint64_t lane_B)
{
    LLVMValueRef space =
        LLVMBuildAlloca(unit->builder, LLVMArrayType2(unit->i8, TG_CPU_LANES * lane_B), "");
    LLVMSetAlignment(space, LINE_B);
    return space;
}

void tg_cpu_lower_memory(struct tg_cpu_job *job)
{
    struct tg_unit *unit = &job->unit;
    tg_position_at_start(unit, job->function);
    struct tg_access access = { unit, .list = add_space(unit, sizeof(void *)) };
    access.scratch = add_space(unit, (uint64_t)TG_MAX_SPAN * MAX_ELEMENT_B);
    unsigned gathers = 0;
    TG_EACH_INSTRUCTION (call, job->function) {
        bool loads = tg_calls(call, TG_WIDE "load"), stores = tg_calls(call, TG_WIDE "store");
        if (!loads && !stores && !tg_calls(call, TG_WIDE "atomic"))
            continue;
        describe(&access, call);
        if (loads)
            lower_load(job, &access, &gathers);
        else if (stores)
            lower_store(job, &access);
        else
            lower_atomic(&access);
    }
    TG_EACH_INSTRUCTION (hint, job->function)
        if (tg_calls(hint, TG_STRIDED))
            tg_replace(hint, LLVMGetOperand(hint, 0));
    /* Before LLVM takes what was recomputed for a repeat of it. */
    tg_unit_run(unit, "function(adce)");
}
