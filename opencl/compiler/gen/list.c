/* The code as text. Once it has its registers and is split, Intel's assembler reads it. */
#include <inttypes.h>
#include <stdlib.h>

#include "machine.h"

static void print_place(FILE *text, struct gen_operand operand, bool has_element)
{
    static const char *const specials[] = {
        [GEN_ADDRESS / 16] = "a",  [GEN_FLAGS / 16] = "f",        [GEN_STATE / 16] = "sr",
        [GEN_CONTROL / 16] = "cr", [GEN_NOTIFICATION / 16] = "n",
    };
    unsigned whole = operand.offset_B / GEN_REGISTER_B;
    if (operand.file == GEN_INDIRECT ||
        (operand.file == GEN_SPECIAL && operand.number == GEN_NULL)) {
        fputs(operand.file == GEN_INDIRECT ? "r[a0.0]" : "null", text);
        return;
    }
    if (operand.file == GEN_SPECIAL)
        fprintf(text, "%s%u", specials[operand.number / 16], operand.number % 16);
    else if (operand.file == GEN_VIRTUAL)
        fprintf(text, "v%u+%u", operand.number, whole);
    else
        fprintf(text, "r%u", operand.number + whole);
    if (has_element)
        fprintf(text, ".%u", operand.offset_B % GEN_REGISTER_B / gen_size_B(operand));
}

static void print_source(FILE *text, const struct gen_instruction *instruction, int index)
{
    struct gen_operand source = instruction->from[index];
    struct gen_region region = gen_region(instruction, source);
    bool is_logic = instruction->opcode >= GEN_NOT && instruction->opcode <= GEN_XOR;
    fprintf(text, "  %s%s",
            !source.negate ? ""
            : is_logic     ? "~"
                           : "-",
            source.absolute ? "(abs)" : "");
    if (source.file == GEN_IMMEDIATE) {
        fprintf(text, "0x%" PRIx64, source.bits & UINT64_MAX >> (64 - 8 * gen_size_B(source)));
    } else {
        print_place(text, source, true);
        if (instruction->opcode != GEN_MAD)
            fprintf(text, "<%u;%u,%u>", region.vertical, region.width, region.horizontal);
        else if (index == 2)
            fputs(source.stride ? "<1>" : "<0>", text);
        else
            fputs(source.stride ? "<2;1>" : "<0;0>", text);
    }
    fprintf(text, ":%s", gen_types[source.type].name);
}

static void print_arithmetic(FILE *text, const struct gen_instruction *instruction)
{
    static const char *const conditions[] = { "", "eq", "ne", "gt", "ge", "lt", "le" };
    struct gen_operand to = instruction->to;
    if (instruction->condition) {
        fprintf(text, "(%s)", conditions[instruction->condition]);
        print_place(text,
                    instruction->flag.file ? instruction->flag : gen_special(GEN_FLAGS, GEN_UW, 0),
                    true);
        fputs("  ", text);
    }
    fputs(instruction->saturate ? "(sat)" : "", text);
    print_place(text, to, true);
    fprintf(text, "<%u>:%s", to.stride ? to.stride : 1, gen_types[to.type].name);
    for (int i = 0; i < gen_opcodes[instruction->opcode].sources; i++)
        print_source(text, instruction, i);
    fputs(gen_switches_thread(instruction) ? "  {Switch}" : "", text);
}

static void print_message(FILE *text, const struct gen_instruction *instruction)
{
    const struct gen_message *message = &instruction->message;
    print_place(text, instruction->to, false);
    for (int i = 0; i < gen_opcodes[instruction->opcode].sources; i++) {
        fputs("  ", text);
        print_place(text, instruction->from[i], false);
    }
    fprintf(text, "  0x%x  0x%08x%s", gen_extended_descriptor(message), gen_descriptor(message),
            message->is_last ? "  {EOT}" : "");
}

static void print_predicate(FILE *text, const struct gen_instruction *instruction, unsigned lanes)
{
    struct gen_operand predicate = instruction->predicate;
    bool all_lanes = !instruction->message.dispatched && instruction->opcode != GEN_NOP;
    long start = ftell(text);
    if (all_lanes || predicate.file) {
        fprintf(text, "(%s%s%s", all_lanes ? "W" : "", all_lanes && predicate.file ? "&" : "",
                predicate.negate ? "~" : "");
        if (predicate.file)
            print_place(text, predicate, true);
        if (instruction->any)
            fprintf(text, ".any%uh", lanes);
        fputc(')', text);
    }
    fprintf(text, "%*s", (int)(17 - tg_min(ftell(text) - start, 16)), "");
}

static void print_code(FILE *text, const struct gen_program *p)
{
    GEN_EACH (instruction, p->code) {
        const struct gen_opcode_info *opcode = &gen_opcodes[instruction->opcode];
        if (instruction->opcode == GEN_LABEL) {
            fprintf(text, "%s_%u:\n", p->name, instruction->label);
            continue;
        }
        print_predicate(text, instruction, p->lanes);
        fprintf(text, "%-*s", instruction->opcode == GEN_NOP ? 0 : 10, opcode->name);
        if (instruction->opcode == GEN_JMPI) {
            fprintf(text, "%s_%u", p->name, instruction->label);
        } else if (instruction->opcode == GEN_WAIT) {
            print_source(text, instruction, 0);
        } else if (instruction->opcode != GEN_NOP) {
            fprintf(text, "(%u|M%u)%*s", instruction->lanes, instruction->first_lane,
                    instruction->lanes < 10 ? 3 : 2, "");
            (opcode->traits & GEN_MESSAGE ? print_message : print_arithmetic)(text, instruction);
        }
        fputc('\n', text);
    }
}

char *gen_list(struct gen_program *p, const char *heading)
{
    char *data = nullptr;
    size_t size_B;
    FILE *text = open_memstream(&data, &size_B);
    if (text) {
        fputs(heading, text);
        print_code(text, p);
    }
    if (!text || fclose(text) != 0) {
        free(data);
        longjmp(p->escape, CL_OUT_OF_HOST_MEMORY);
    }
    return data;
}
