/* The 128 bits of each instruction. None is compacted. Skylake PRM, volume 2a. */
#include "machine.h"

enum {
    FILE_SPECIAL = 0,
    FILE_GENERAL = 1,
    FILE_IMMEDIATE = 3,
};

/* No field crosses from one word into the other. */
static void put(uint64_t word[2], unsigned low, uint64_t value)
{
    word[low / 64] |= value << low % 64;
}

static unsigned log2_of(unsigned value)
{
    return (unsigned)__builtin_ctz(value);
}

static unsigned stride_code(unsigned stride)
{
    return stride ? log2_of(stride) + 1 : 0;
}

static unsigned file_code(struct gen_operand operand)
{
    return operand.file == GEN_SPECIAL ? FILE_SPECIAL : FILE_GENERAL;
}

/* The register's number, and five bits for the byte in it. */
static unsigned place(struct gen_operand operand)
{
    return operand.number * GEN_REGISTER_B + operand.offset_B;
}

struct gen_region gen_region(const struct gen_instruction *instruction, struct gen_operand source)
{
    unsigned width =
        (unsigned)tg_min(instruction->lanes, tg_min(8, GEN_REGISTER_B / gen_size_B(source)));
    if (instruction->lanes == 1)
        return (struct gen_region){ 0, 1, 0 };
    if (source.stride == 1)
        return (struct gen_region){ width, width, 1 };
    return (struct gen_region){ source.stride, 1, 0 };
}

uint32_t gen_descriptor(const struct gen_message *message)
{
    return message->descriptor | (uint32_t)message->lengths[0] << 25 |
           (uint32_t)message->response << 20;
}

uint32_t gen_extended_descriptor(const struct gen_message *message)
{
    return message->unit | message->is_last << 5 | message->lengths[1] << 6;
}

/* The hardware does not track what depends on these two registers. */
bool gen_switches_thread(const struct gen_instruction *instruction)
{
    return instruction->to.file == GEN_SPECIAL && instruction->opcode != GEN_WAIT &&
           (instruction->to.number == GEN_CONTROL || instruction->to.number == GEN_NOTIFICATION);
}

static void put_header(uint64_t word[2], const struct gen_instruction *instruction, unsigned lanes)
{
    const struct gen_opcode_info *opcode = &gen_opcodes[instruction->opcode];
    struct gen_operand predicate = instruction->predicate;
    struct gen_operand flag = predicate.file ? predicate : instruction->flag;
    put(word, 0, opcode->code);
    put(word, 12, instruction->first_lane / 8);
    put(word, 15, gen_switches_thread(instruction));
    put(word, 16, !predicate.file ? 0 : instruction->any ? 2 * log2_of(lanes) + 2 : 1);
    put(word, 20, predicate.negate);
    put(word, 21, log2_of(instruction->lanes));
    put(word, 24, opcode->function | instruction->condition | instruction->message.unit);
    put(word, 31, instruction->saturate);
    put(word, 32, flag.number % 2 * 2 + flag.offset_B / 2);
    put(word, 34, !instruction->message.dispatched);
}

static void put_destination(uint64_t word[2], struct gen_operand to)
{
    put(word, 35, file_code(to) | to.type << 2);
    put(word, 48, place(to));
    put(word, 61, stride_code(to.stride ? to.stride : 1));
}

static void put_source(uint64_t word[2], const struct gen_instruction *instruction, int index,
                       struct gen_operand source)
{
    unsigned kind = index ? 89 : 41, low = index ? 96 : 64, size_B = gen_size_B(source);
    if (source.file == GEN_IMMEDIATE) {
        put(word, kind, FILE_IMMEDIATE | gen_types[source.type].immediate_code << 2);
        if (size_B == 8)
            put(word, 64, source.bits);
        else
            put(word, 96, size_B == 2 ? (uint16_t)source.bits * 0x10001U : (uint32_t)source.bits);
        return;
    }
    struct gen_region region = gen_region(instruction, source);
    put(word, kind, file_code(source) | source.type << 2);
    put(word, low, place(source) | source.absolute << 13 | source.negate << 14);
    put(word, low + 15, source.file == GEN_INDIRECT);
    put(word, low + 16,
        stride_code(region.horizontal) | log2_of(region.width) << 2 |
            stride_code(region.vertical) << 5);
}

/* Three sources need Align16, where floats are type 0 and a scalar is replicated. */
static void put_ternary(uint64_t word[2], const struct gen_instruction *instruction)
{
    const unsigned all_channels = 0xf, in_order = 0xe4;
    put(word, 8, 1);
    put(word, 49, all_channels | place(instruction->to) / 4 << 4);
    for (unsigned i = 0; i < 3; i++) {
        struct gen_operand source = instruction->from[i];
        put(word, 37 + 2 * i, source.absolute | source.negate << 1);
        put(word, 64 + 21 * i, (source.stride == 0) | in_order << 1 | place(source) / 4 << 9);
    }
}

static void put_message(uint64_t word[2], const struct gen_instruction *instruction)
{
    const struct gen_message *message = &instruction->message;
    put(word, 35, file_code(instruction->to));
    put(word, 48, place(instruction->to));
    put(word, 64, place(instruction->from[0]));
    put(word, 96, gen_descriptor(message) | (uint32_t)message->is_last << 31);
    if (instruction->opcode == GEN_SENDS) {
        put(word, 36, FILE_GENERAL);
        put(word, 44, place(instruction->from[1]) / GEN_REGISTER_B);
        put(word, 64, message->lengths[1]);
    } else {
        put(word, 41, FILE_GENERAL);
        put(word, 61, 1);
        put(word, 89, FILE_IMMEDIATE);
    }
}

static void put_jump(uint64_t word[2], const struct gen_instruction *instruction, int32_t steps)
{
    struct gen_operand ip = gen_special(GEN_IP, GEN_UD, 0);
    put_destination(word, ip);
    put_source(word, instruction, 0, ip);
    put_source(word, instruction, 1,
               (struct gen_operand){ GEN_IMMEDIATE, GEN_D, .bits = steps * GEN_INSTRUCTION_B });
}

uint32_t gen_encode(struct gen_program *p, uint64_t (*words)[2])
{
    int32_t count = 0, *labelled = GEN_NEW(p, int32_t, p->label_count);
    GEN_EACH (instruction, p->code) {
        if (instruction->opcode == GEN_LABEL)
            labelled[instruction->label] = count;
        else
            count++;
    }
    count = 0;
    GEN_EACH (instruction, p->code) {
        const struct gen_opcode_info *opcode = &gen_opcodes[instruction->opcode];
        if (instruction->opcode == GEN_LABEL)
            continue;
        uint64_t *word = words[count++];
        put_header(word, instruction, p->lanes);
        if (instruction->opcode == GEN_NOP) {
            word[0] = opcode->code;
        } else if (instruction->opcode == GEN_JMPI) {
            put_jump(word, instruction, labelled[instruction->label] - count);
        } else if (opcode->traits & GEN_MESSAGE) {
            put_message(word, instruction);
        } else if (opcode->sources == 3) {
            put_ternary(word, instruction);
        } else {
            put_destination(word, instruction->to);
            for (int i = 0; i < opcode->sources; i++)
                put_source(word, instruction, i, instruction->from[i]);
        }
    }
    return (uint32_t)count;
}
