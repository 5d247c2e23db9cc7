/*
 * Widening makes one function run several work-items, as the lanes of vectors. The lanes are
 * neighbours along dimension 0. It knows no target.
 *
 * In the widened function:
 * - Every branch is uniform, and there is no switch. A mask is <lanes x i1>.
 * - A value is a scalar if all lanes share it, or else a vector with one element for each lane.
 *   OpenCL's own vectors have been taken apart, except that a load, a store or a primitive whose
 *   operands are all uniform stays as it was, with its extractelements and insertelements.
 * - Arithmetic runs in every lane, whatever the mask, and cannot trap. Lanes that are off may hold
 *   poison, but masks never do. Anything else runs only if some lane is on.
 * - An alloca holds the private array of all lanes. If its type is an array of vectors, their words
 *   are interleaved, and each access is to one word.
 * - Barriers, fences and uniform primitives are the calls that they were. Ids are lane 0's.
 * - A getelementptr has one index.
 *
 * The rest are the calls below. Each argument after the mask is a scalar or a vector, as it is
 * uniform or not, and an OpenCL vector is passed as its components. A result is always a struct,
 * with a vector for each component. A dot and a number follow the name, to tell signatures apart.
 *
 *   __tg_wide_active()                                    the lanes that hold work-items
 *   __tg_wide_local_id(mask, d), __tg_wide_global_id(mask, d)   only with TG_WIDEN_ANY_ITEMS
 *   __tg_wide_load(mask, address, i32 align_B)
 *   __tg_wide_store(mask, address, i32 align_B, value...)
 *   __tg_wide_atomic(mask, address, i32 LLVMAtomicRMWBinOp, value)
 *   __tg_wide_swap(mask, address, expected, value)        cmpxchg; gives the old value
 *   __tg_wide_NAME(mask, ...)                             any other primitive __tg_NAME
 *
 * The address of a load or a store may be the result of a hint, which gives back its first
 * argument:
 *
 *   __tg_strided(addresses, first, i64 stride_B, i1 holds)
 *
 * If `holds`, lane i has the address first + i * stride_B, in every lane that is on. There are
 * hints only with TG_WIDEN_HINTS.
 *
 * Before widening, a device's own code may use the primitives of lanes.h.
 */
#pragma once

#include "../llvm/ir.h"

#define TG_WIDE TG_PRIMITIVE "wide_"
#define TG_EVEN TG_PRIMITIVE "even"
#define TG_ALL TG_PRIMITIVE "all"
#define TG_STRIDED TG_PRIMITIVE "strided"

enum tg_widen_flags {
    TG_WIDEN_HINTS = 1,
    /* The lanes are any items of a group, so that ids vary along every dimension, with no hint. */
    TG_WIDEN_ANY_ITEMS = 2,
    TG_WIDEN_NO_TRAPS = 4, /* the device divides anything by anything */
};

/* Optimises the unit's one function in ways that suit widening. */
void tg_optimize_item(struct tg_unit *unit, LLVMValueRef function);

/* Widens it in place, after that. Its parameters are uniform. */
void tg_widen(struct tg_unit *unit, LLVMValueRef function, unsigned lanes, unsigned flags);
