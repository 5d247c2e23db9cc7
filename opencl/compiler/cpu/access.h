/* What the lowering of wide loads, stores and atomics shares. */
#pragma once

#include "../abi.h"
#include "cpu.h"

enum {
    TG_MAX_SPAN = 16,   /* elements from one lane's address to the next's */
    TG_FIRST_VALUE = 3, /* among the arguments of a store or an atomic */
};

struct tg_access {
    struct tg_unit *unit;
    LLVMValueRef call, mask, addresses;
    LLVMValueRef first, holds; /* of a hint; NULL with none that helps */
    LLVMTypeRef element;
    uint64_t element_B;
    unsigned count, span; /* the elements that a lane wants, and those with the gap after them */
    LLVMValueRef list, scratch; /* stack space for the addresses and for the flat vector */
};

/* The type of the flat vector, which holds each lane's span of elements in turn. */
LLVMTypeRef tg_flat_type(const struct tg_access *a);

LLVMValueRef tg_join_halves(struct tg_unit *unit, LLVMValueRef low, LLVMValueRef high);

/* These go lane by lane, under any mask, and leave the builder in a block of their own. */
LLVMValueRef tg_load_lanes(const struct tg_access *a);
void tg_store_lanes(const struct tg_access *a, LLVMValueRef flat);
LLVMValueRef tg_update_lanes(const struct tg_access *a, LLVMAtomicRMWBinOp operation,
                             LLVMValueRef operand);

/* Faster than tg_load_lanes, and longer. All lanes are on, and the count is a power of two. */
LLVMValueRef tg_gather(const struct tg_access *a);
