/*
 * A loop that steps through a table, with all lanes together, would send a message for each word.
 * If it writes no memory, it keeps the table's current line in registers instead.
 */
#include "select.h"

enum {
    MAX_LINES = 4
};

static bool reads_table(LLVMValueRef load)
{
    return LLVMIsALoadInst(load) && gen_width(LLVMTypeOf(LLVMGetOperand(load, 0))) == 64 &&
           tg_lanes(LLVMTypeOf(load)) == 1 && gen_width(LLVMTypeOf(load)) == 32 &&
           LLVMGetAlignment(load) >= 4 && LLVMGetTypeKind(LLVMTypeOf(load)) != LLVMPointerTypeKind;
}

static bool is_quiet_loop(LLVMBasicBlockRef block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(branch) != 2 ||
        (LLVMGetSuccessor(branch, 0) != block && LLVMGetSuccessor(branch, 1) != block))
        return false;
    TG_EACH (at, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
        if (gen_orders_memory(at))
            return false;
    return true;
}

/* A line's registers follow the header of the message that fills them, which has its address. */
void gen_forget_lines(struct gen_selection *s, LLVMBasicBlockRef block)
{
    unsigned count = 0;
    if (!is_quiet_loop(block))
        return;
    TG_EACH (load, LLVMGetFirstInstruction(block), LLVMGetNextInstruction) {
        if (!reads_table(load) || count++ >= MAX_LINES)
            continue;
        struct gen_operand *header = &gen_value(s, load)->inbox;
        if (!header->file) {
            *header = gen_register(s->p, GEN_REGISTER_B + GEN_LINE_B);
            header->type = GEN_Q;
        }
        gen_move(s->p, *header, gen_integer(INT64_MIN));
    }
}

struct gen_operand gen_load_from_line(struct gen_selection *s, LLVMValueRef load)
{
    struct gen_program *p = s->p;
    struct gen_operand header = gen_value(s, load)->inbox,
                       line = gen_view(header, GEN_UD, GEN_REGISTER_B);
    struct gen_operand address = gen_convert(p, GEN_Q, gen_source(s, load, 0));
    struct gen_operand offset =
        gen_view(gen_binary(p, GEN_ADD, GEN_Q, address, gen_negated(header)), GEN_UQ, 0);
    struct gen_operand is_held = gen_compare(p, GEN_LT, offset, gen_integer(GEN_LINE_B));
    gen_last(p)->lanes = 1; /* all that a jump looks at */
    uint32_t held = p->label_count++;
    gen_add(p, (struct gen_instruction){ GEN_JMPI, 1, .predicate = is_held, .label = held });

    offset = gen_view(offset, GEN_UD, 0);
    gen_emit(p, (struct gen_instruction){ GEN_AND, .to = offset,
                                          .from = { address, gen_integer(GEN_LINE_B - 1) } });
    gen_emit(p, (struct gen_instruction){ GEN_AND, .to = header,
                                          .from = { address, gen_integer(-GEN_LINE_B) } });
    gen_send(p, (struct gen_send){ { GEN_A64_BLOCK_READ | 3 << 8 | GEN_STATELESS, GEN_DATA_PORT_1,
                                     .response = GEN_LINE_B / GEN_REGISTER_B },
                                   8,
                                   .header = header,
                                   .to = line });

    gen_add(p, (struct gen_instruction){ GEN_LABEL, .label = held });
    struct gen_operand word = gen_temporary(p, gen_type_of(s, LLVMTypeOf(load)), false);
    gen_add(p, (struct gen_instruction){ GEN_PICK, 1, .to = word,
                                         .from = { line, gen_view(offset, GEN_UW, 0) } });
    return word;
}
