/*
 * clang makes local variables globals. Their addresses are therefore constants, and may lie deep in
 * constant expressions, which have to become instructions.
 */
#include "passes.h"

#include <stdlib.h>

#include "util.h"

struct layout {
    struct tg_unit *unit;
    LLVMValueRef base;
    struct place {
        LLVMValueRef variable;
        uint64_t offset_B;
    } *places;
    size_t count;
    uint64_t size_B;
};

static bool is_local(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == TG_SPACE_LOCAL;
}

static bool holds_local(LLVMValueRef value)
{
    if (LLVMIsAConstantExpr(value) || LLVMIsAConstantVector(value))
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            if (holds_local(LLVMGetOperand(value, i)))
                return true;
    return is_local(value);
}

static uint64_t offset_of(struct layout *layout, LLVMValueRef variable)
{
    for (size_t i = 0; i < layout->count; i++)
        if (layout->places[i].variable == variable)
            return layout->places[i].offset_B;
    uint64_t offset_B = tg_round_up(layout->size_B, tg_max(LLVMGetAlignment(variable), 1));
    layout->places[layout->count++] = (struct place){ variable, offset_B };
    layout->size_B = offset_B + tg_size_B(layout->unit, LLVMGlobalGetValueType(variable));
    return offset_B;
}

static LLVMValueRef combine(struct tg_unit *unit, LLVMValueRef constant, LLVMValueRef *operands,
                            unsigned count)
{
    LLVMBuilderRef builder = unit->builder;
    if (LLVMIsAConstantVector(constant)) {
        LLVMValueRef vector = LLVMGetPoison(LLVMTypeOf(constant));
        for (unsigned i = 0; i < count; i++)
            vector = LLVMBuildInsertElement(builder, vector, operands[i], tg_i32(unit, i), "");
        return vector;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant), operands[0],
                             operands + 1, count - 1, "");
    if (count == 1)
        return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(constant), "");
    if (opcode == LLVMExtractElement)
        return LLVMBuildExtractElement(builder, operands[0], operands[1], "");
    return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

static LLVMValueRef rebuild(struct layout *layout, LLVMValueRef value)
{
    if (is_local(value))
        return tg_build_offset(layout->unit, layout->base, offset_of(layout, value));
    if (!holds_local(value))
        return value;
    unsigned count = LLVMGetNumOperands(value);
    LLVMValueRef *operands = tg_unit_alloc(layout->unit, count, sizeof(LLVMValueRef));
    if (!operands)
        return value;
    for (unsigned i = 0; i < count; i++)
        operands[i] = rebuild(layout, LLVMGetOperand(value, i));
    value = combine(layout->unit, value, operands, count);
    free(operands);
    return value;
}

/* New instructions go to the kernel's start, where they precede every use, phis included. */
static void place_in(struct layout *layout, LLVMValueRef kernel)
{
    struct tg_unit *unit = layout->unit;
    tg_position_at_start(unit, kernel);
    TG_EACH_INSTRUCTION (instruction, kernel) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if (!holds_local(operand))
                continue;
            if (!layout->base)
                layout->base = tg_build_call(
                    unit, TG_PRIMITIVE "local_memory",
                    LLVMPointerTypeInContext(unit->context, TG_SPACE_LOCAL), nullptr, 0);
            LLVMValueRef rebuilt = rebuild(layout, operand);
            /* All at once, since a phi may have to give one block the same value twice. */
            for (int j = i; j < LLVMGetNumOperands(instruction); j++)
                if (LLVMGetOperand(instruction, j) == operand)
                    LLVMSetOperand(instruction, j, rebuilt);
        }
    }
    tg_set_note(unit, kernel, TG_NOTE_LOCAL_B, layout->size_B);
}

void tg_place_locals(struct tg_unit *unit)
{
    size_t count = 0;
    TG_EACH_GLOBAL (variable, unit->module)
        count += is_local(variable);
    struct place *places = count ? tg_unit_alloc(unit, count, sizeof *places) : nullptr;
    if (!places)
        return;
    TG_EACH_FUNCTION (function, unit->module)
        if (tg_note(function, TG_NOTE_KERNEL))
            place_in(&(struct layout){ unit, .places = places }, function);
    free(places);
    tg_unit_run(unit, "globaldce");
}
