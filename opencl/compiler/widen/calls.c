/* Turns accesses to memory, and primitives that vary, into the wide calls of widen.h. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "util.h"
#include "widener.h"

enum {
    MAX_ARGUMENTS = 64,
};

struct call {
    LLVMValueRef args[MAX_ARGUMENTS];
    unsigned count;
};

static void add(struct call *call, LLVMValueRef argument)
{
    call->args[call->count++] = argument;
}

static void add_parts(struct tg_widener *w, struct call *call, LLVMValueRef old)
{
    for (unsigned i = 0; i < tg_part_count(LLVMTypeOf(old)); i++)
        add(call, tg_part(w, old, i));
}

static LLVMValueRef call_numbered(struct tg_widener *w, const char *name, LLVMTypeRef result,
                                  struct call *call)
{
    LLVMTypeRef types[MAX_ARGUMENTS];
    for (unsigned i = 0; i < call->count; i++)
        types[i] = LLVMTypeOf(call->args[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, call->count, false);
    for (unsigned number = 0;; number++) {
        char numbered[160];
        snprintf(numbered, sizeof numbered, "%s.%u", name, number);
        LLVMValueRef function = LLVMGetNamedFunction(w->unit->module, numbered);
        if (!function || LLVMGlobalGetValueType(function) == type)
            return tg_build_call(w->unit, numbered, result, call->args, call->count);
    }
}

/* `type` is the result's for one lane. */
static LLVMValueRef call_wide(struct tg_widener *w, const char *name, struct call *call,
                              LLVMTypeRef type, LLVMValueRef *parts)
{
    char wide_name[128];
    snprintf(wide_name, sizeof wide_name, TG_WIDE "%s", name);
    LLVMTypeRef types[TG_MAX_COMPONENTS];
    unsigned count = tg_part_count(type);
    assert(parts || !count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMVectorType(tg_part_type(type, i), w->lanes);
    LLVMValueRef result = call_numbered(
        w, wide_name, count ? LLVMStructTypeInContext(w->unit->context, types, count, 0) : type,
        call);
    for (unsigned i = 0; i < count; i++)
        parts[i] = LLVMBuildExtractValue(w->builder, result, i, "");
    return result;
}

LLVMValueRef tg_write_active(struct tg_widener *w)
{
    LLVMValueRef mask = nullptr;
    call_wide(w, "active", &(struct call){}, w->unit->i1, &mask);
    return mask;
}

static LLVMValueRef advance(struct tg_widener *w, LLVMValueRef address, uint64_t offset_B)
{
    LLVMValueRef offset = tg_i64(w->unit, offset_B);
    return offset_B ? LLVMBuildGEP2(w->builder, w->unit->i8, address, &offset, 1, "") : address;
}

static LLVMValueRef hinted(struct tg_widener *w, LLVMValueRef old, uint64_t offset_B)
{
    LLVMValueRef address = advance(w, tg_part(w, old, 0), offset_B);
    struct tg_run run = tg_run_of(w, old);
    if (!run.first || !tg_varies(w, old))
        return address;
    struct call hint = {
        { address, advance(w, run.first, offset_B), tg_i64(w->unit, run.stride), run.holds }, 4
    };
    return call_numbered(w, TG_STRIDED, LLVMTypeOf(address), &hint);
}

/* Loads or stores what lies at an offset in the value, and begins with the given part of it. */
static void access(struct tg_widener *w, struct tg_value *value, LLVMTypeRef type,
                   uint64_t offset_B, unsigned part)
{
    if (tg_lanes(type) > TG_MAX_COMPONENTS || LLVMGetTypeKind(type) == LLVMStructTypeKind ||
        LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        for (unsigned i = 0; i < tg_member_count(type); i++) {
            LLVMTypeRef member = tg_member_type(type, i);
            access(w, value, member, offset_B + tg_member_offset_B(w->unit, type, i), part);
            part += tg_part_count(member);
        }
        return;
    }
    bool stores = LLVMIsAStoreInst(value->old);
    uint64_t align_B = LLVMGetAlignment(value->old) | offset_B;
    struct call call = { { w->mask, hinted(w, LLVMGetOperand(value->old, stores), offset_B),
                           tg_i32(w->unit, align_B & -align_B) },
                         3 };
    for (unsigned i = 0; stores && i < tg_lanes(type); i++)
        add(&call, tg_part(w, LLVMGetOperand(value->old, 0), part + i));
    if (stores)
        call_wide(w, "store", &call, LLVMTypeOf(value->old), nullptr);
    else
        call_wide(w, "load", &call, type, value->parts + part);
}

static void write_atomic(struct tg_widener *w, struct tg_value *value)
{
    LLVMValueRef old = value->old, operand = LLVMGetOperand(old, 1);
    struct call call = { { w->mask, tg_part(w, LLVMGetOperand(old, 0), 0) }, 2 };
    if (LLVMIsAAtomicRMWInst(old)) {
        add(&call, tg_i32(w->unit, LLVMGetAtomicRMWBinOp(old)));
        add_parts(w, &call, operand);
        call_wide(w, "atomic", &call, LLVMTypeOf(old), value->parts);
        return;
    }
    add_parts(w, &call, operand);
    add_parts(w, &call, LLVMGetOperand(old, 2));
    call_wide(w, "swap", &call, LLVMTypeOf(operand), value->parts);
    value->parts[1] =
        LLVMBuildICmp(w->builder, LLVMIntEQ, value->parts[0], tg_wide_part(w, operand, 0), "");
}

static void write_primitive(struct tg_widener *w, struct tg_value *value)
{
    LLVMValueRef old = value->old;
    struct call call = { { w->mask }, 1 };
    for (unsigned i = 0; i < LLVMGetNumArgOperands(old); i++)
        add_parts(w, &call, LLVMGetOperand(old, i));
    call_wide(w, tg_name(LLVMGetCalledValue(old)) + strlen(TG_PRIMITIVE), &call, LLVMTypeOf(old),
              value->parts);
}

static void write_run(struct tg_widener *w, struct tg_value *value, LLVMValueRef first)
{
    value->parts[0] = LLVMBuildAdd(w->builder, tg_build_splat(w->unit, first, w->lanes),
                                   tg_steps(LLVMTypeOf(first), w->lanes, 0, 1), "");
    if (w->flags & TG_WIDEN_HINTS)
        value->run = (struct tg_run){ first, LLVMConstAllOnes(w->unit->i1), 1 };
}

static void write_id(struct tg_widener *w, struct tg_value *value)
{
    LLVMValueRef dimension = tg_i32(w->unit, 0);
    const char *name = tg_name(LLVMGetCalledValue(value->old));
    write_run(w, value, tg_build_call(w->unit, name, w->unit->i64, &dimension, 1));
}

bool tg_write_call(struct tg_widener *w, struct tg_value *value)
{
    LLVMValueRef old = value->old;
    if (LLVMIsALoadInst(old))
        access(w, value, LLVMTypeOf(old), 0, 0);
    else if (LLVMIsAStoreInst(old))
        access(w, value, LLVMTypeOf(LLVMGetOperand(old, 0)), 0, 0);
    else if (LLVMIsAAtomicRMWInst(old) || LLVMIsAAtomicCmpXchgInst(old))
        write_atomic(w, value);
    else if (tg_calls(old, TG_LANE))
        write_run(w, value, tg_i32(w->unit, 0));
    else if (tg_is_lane_id(w, old) && !(w->flags & TG_WIDEN_ANY_ITEMS))
        write_id(w, value);
    else if (tg_calls(old, TG_PRIMITIVE))
        write_primitive(w, value);
    else
        return false;
    return true;
}
