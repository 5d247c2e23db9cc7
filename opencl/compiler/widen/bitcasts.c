/* A cast that regroups a vector's bits becomes shifts, since the scalarizer leaves those whole. */
#include "widener.h"

static LLVMTypeRef bits_of(struct tg_unit *unit, LLVMTypeRef type)
{
    return LLVMIntTypeInContext(unit->context,
                                LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(unit->module), type));
}

/* The integer of a type that starts at a bit of the source. */
static LLVMValueRef read_bits(struct tg_unit *unit, LLVMValueRef source, unsigned start,
                              LLVMTypeRef type)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef piece_type = bits_of(unit, tg_part_type(LLVMTypeOf(source), 0));
    unsigned piece_bits = LLVMGetIntTypeWidth(piece_type), end = start + LLVMGetIntTypeWidth(type);
    LLVMValueRef bits = LLVMConstNull(type);
    for (unsigned at = start; at < end; at += piece_bits - at % piece_bits) {
        LLVMValueRef piece = tg_extract_part(builder, source, at / piece_bits);
        piece = LLVMBuildBitCast(builder, piece, piece_type, "");
        piece = LLVMBuildLShr(builder, piece, LLVMConstInt(piece_type, at % piece_bits, 0), "");
        piece = LLVMBuildIntCast2(builder, piece, type, false, "");
        piece = LLVMBuildShl(builder, piece, LLVMConstInt(type, at - start, 0), "");
        bits = LLVMBuildOr(builder, piece, bits, "");
    }
    return bits;
}

static void split(struct tg_unit *unit, LLVMValueRef cast)
{
    LLVMTypeRef type = LLVMTypeOf(cast), element = tg_part_type(type, 0);
    LLVMTypeRef integer = bits_of(unit, element);
    LLVMValueRef result = LLVMGetPoison(type);
    LLVMPositionBuilderBefore(unit->builder, cast);
    for (unsigned i = 0; i < tg_lanes(type); i++) {
        LLVMValueRef bits =
            read_bits(unit, LLVMGetOperand(cast, 0), i * LLVMGetIntTypeWidth(integer), integer);
        result = tg_insert_part(unit->builder, result, i,
                                LLVMBuildBitCast(unit->builder, bits, element, ""));
    }
    tg_replace(cast, result);
}

void tg_split_bitcasts(struct tg_unit *unit, LLVMValueRef function)
{
    TG_EACH_INSTRUCTION (cast, function)
        if (LLVMIsABitCastInst(cast) && tg_member_count(LLVMTypeOf(cast)) !=
                                            tg_member_count(LLVMTypeOf(LLVMGetOperand(cast, 0))))
            split(unit, cast);
}
