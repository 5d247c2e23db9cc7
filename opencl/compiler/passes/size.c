/* Inlining everything can double a program at each level of calls, and cannot end on a cycle. */
#include "passes.h"

#define NOTE_SIZE "tegula-inlined-size"
#define BEING_MEASURED UINT64_MAX

enum {
    MAX_INSTRUCTIONS = 1 << 24,
    MAX_CALL_DEPTH = 1000,
};

static uint64_t inlined_size(struct tg_unit *unit, LLVMValueRef function, unsigned depth)
{
    uint64_t size = tg_note(function, NOTE_SIZE);
    if (size == BEING_MEASURED)
        tg_fail_on(unit, function, "is recursive, which OpenCL C forbids");
    else if (depth > MAX_CALL_DEPTH)
        tg_fail_on(unit, function, "lies more than 1000 calls deep");
    if (size || unit->error)
        return size;
    tg_set_note(unit, function, NOTE_SIZE, BEING_MEASURED);
    TG_EACH_INSTRUCTION (instruction, function) {
        LLVMValueRef callee = LLVMIsACallInst(instruction)
                                  ? LLVMIsAFunction(LLVMGetCalledValue(instruction))
                                  : nullptr;
        size += callee && !LLVMIsDeclaration(callee) ? inlined_size(unit, callee, depth + 1) : 1;
        if (size > MAX_INSTRUCTIONS && !unit->error)
            tg_fail_on(unit, function,
                       "has more than 2^24 instructions once its calls are inlined");
        if (unit->error)
            return 0;
    }
    tg_set_note(unit, function, NOTE_SIZE, size);
    return size;
}

void tg_check_size(struct tg_unit *unit)
{
    TG_EACH_FUNCTION (function, unit->module)
        if (tg_note(function, TG_NOTE_KERNEL) && !unit->error)
            inlined_size(unit, function, 0);
}
