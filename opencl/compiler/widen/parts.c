/* A varying value is kept as its parts: the scalars of its vectors, arrays and structs, in order.
 */
#include "widener.h"

unsigned tg_member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    default:
        return 0;
    }
}

static bool is_struct(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static bool is_scalar(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind;
}

LLVMTypeRef tg_member_type(LLVMTypeRef type, unsigned index)
{
    return is_struct(type) ? LLVMStructGetTypeAtIndex(type, index) : LLVMGetElementType(type);
}

uint64_t tg_member_offset_B(const struct tg_unit *unit, LLVMTypeRef type, unsigned index)
{
    return is_struct(type) ? LLVMOffsetOfElement(LLVMGetModuleDataLayout(unit->module), type, index)
                           : index * tg_size_B(unit, LLVMGetElementType(type));
}

unsigned tg_part_count(LLVMTypeRef type)
{
    if (is_scalar(type))
        return LLVMGetTypeKind(type) != LLVMVoidTypeKind;
    if (!is_struct(type))
        return tg_member_count(type) * tg_part_count(LLVMGetElementType(type));
    unsigned count = 0;
    for (unsigned i = 0; i < tg_member_count(type); i++)
        count += tg_part_count(tg_member_type(type, i));
    return count;
}

/* Returns the member that holds a part, and makes the index relative to that. */
static unsigned descend(LLVMTypeRef type, unsigned *index)
{
    unsigned member = 0;
    for (unsigned count; *index >= (count = tg_part_count(tg_member_type(type, member))); member++)
        *index -= count;
    return member;
}

LLVMTypeRef tg_part_type(LLVMTypeRef type, unsigned index)
{
    while (!is_scalar(type))
        type = tg_member_type(type, descend(type, &index));
    return type;
}

static LLVMValueRef element_index(LLVMTypeRef vector, unsigned index)
{
    return LLVMConstInt(LLVMInt32TypeInContext(LLVMGetTypeContext(vector)), index, false);
}

LLVMValueRef tg_extract_part(LLVMBuilderRef builder, LLVMValueRef whole, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(whole);
    if (is_scalar(type))
        return whole;
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return LLVMBuildExtractElement(builder, whole, element_index(type, index), "");
    whole = LLVMBuildExtractValue(builder, whole, descend(type, &index), "");
    return tg_extract_part(builder, whole, index);
}

LLVMValueRef tg_insert_part(LLVMBuilderRef builder, LLVMValueRef whole, unsigned index,
                            LLVMValueRef part)
{
    LLVMTypeRef type = LLVMTypeOf(whole);
    if (is_scalar(type))
        return part;
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return LLVMBuildInsertElement(builder, whole, part, element_index(type, index), "");
    unsigned member = descend(type, &index);
    part = tg_insert_part(builder, LLVMBuildExtractValue(builder, whole, member, ""), index, part);
    return LLVMBuildInsertValue(builder, whole, part, member, "");
}

LLVMValueRef tg_uniform(const struct tg_widener *w, LLVMValueRef old)
{
    return LLVMIsAInstruction(old) ? tg_value_of(w, old)->parts[0] : old;
}

/* A scalar, if it is known to be uniform. */
LLVMValueRef tg_part(const struct tg_widener *w, LLVMValueRef old, unsigned index)
{
    return tg_varies(w, old) ? tg_value_of(w, old)->parts[index]
                             : tg_extract_part(w->builder, tg_uniform(w, old), index);
}

LLVMValueRef tg_wide_part(const struct tg_widener *w, LLVMValueRef old, unsigned index)
{
    return tg_build_splat(w->unit, tg_part(w, old, index), w->lanes);
}
