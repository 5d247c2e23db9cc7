/* From the bits of an instruction to its fields, with every region spelled out lane by lane. */
#include "isa.h"

#include <string.h>

const struct type_info types[TYPE_COUNT] = {
    [UB] = { 1 },
    [B] = { 1, true },
    [UW] = { 2 },
    [W] = { 2, true },
    [UD] = { 4 },
    [D] = { 4, true },
    [UQ] = { 8 },
    [Q] = { 8, true },
    [HF] = { 2, true, true },
    [F] = { 4, true, true },
    [DF] = { 8, true, true },
};

enum {
    FILE_ARCHITECTURE = 0,
    FILE_GENERAL = 1,
    FILE_IMMEDIATE = 3,
};

/* By the high four bits of their numbers. */
static const struct {
    unsigned count, size_B;
} architecture_registers[16] = {
    [1] = { 1, 32 },  /* a0 */
    [2] = { 2, 32 },  /* acc0 and acc1 */
    [3] = { 2, 4 },   /* f0 and f1 */
    [4] = { 1, 4 },   /* ce0 */
    [7] = { 1, 16 },  /* sr0 */
    [8] = { 1, 16 },  /* cr0 */
    [9] = { 1, 12 },  /* n0 */
    [12] = { 1, 20 }, /* tm0 */
};

static void name_register(struct operand *operand, unsigned file, unsigned number, unsigned byte)
{
    if (file == FILE_GENERAL) {
        REQUIRE(number < GENERAL_REGISTERS, "register-range", "there is no r%u", number);
        operand->file = GENERAL;
        operand->start_B = (int)(number * REGISTER_B + byte);
        return;
    }
    REQUIRE(file == FILE_ARCHITECTURE, "illegal-operand", "register file %u cannot stand here",
            file);
    unsigned kind = number >> 4, index = number & 15;
    if (kind == 0)
        return;
    REQUIRE(index < architecture_registers[kind].count &&
                byte < architecture_registers[kind].size_B,
            "illegal-operand", "byte %u of architecture register 0x%02x is not simulated", byte,
            number);
    operand->file = ARCHITECTURE;
    operand->start_B =
        (int)(ARCHITECTURE_B(kind) + index * architecture_registers[kind].size_B + byte);
}

static enum type register_type(unsigned code)
{
    REQUIRE(code < TYPE_COUNT, "illegal-type", "type %u is reserved", code);
    return code;
}

static unsigned stride(unsigned code)
{
    return code ? 1U << (code - 1) : 0;
}

static void lay_out(struct operand *operand, unsigned lanes)
{
    for (unsigned lane = 0; lane < lanes; lane++) {
        unsigned element = lane / operand->width * operand->vertical_stride +
                           lane % operand->width * operand->horizontal_stride;
        operand->offsets_B[lane] =
            (int16_t)(operand->start_B + (int)(element * types[operand->type].size_B));
    }
}

/* The 14 bits from `low` name a register, or an address register and an offset. */
static void decode_place(struct operand *operand, const struct encoding *code, unsigned file,
                         unsigned low, unsigned sign_bit)
{
    operand->indirect = field(code, low + 15, low + 15);
    if (!operand->indirect) {
        name_register(operand, file, field(code, low + 12, low + 5), field(code, low + 4, low));
        return;
    }
    REQUIRE(file == FILE_GENERAL, "illegal-operand", "only general registers can be indirect");
    operand->file = GENERAL;
    operand->address_subregister = field(code, low + 12, low + 9);
    operand->start_B = (int)field(code, low + 8, low) - 512 * (int)field(code, sign_bit, sign_bit);
}

static void decode_destination(struct instruction *instruction, const struct encoding *code)
{
    struct operand *operand = &instruction->destination;
    operand->type = register_type(field(code, 40, 37));
    decode_place(operand, code, field(code, 36, 35), 48, 47);
    operand->width = instruction->lanes;
    operand->horizontal_stride = stride(field(code, 62, 61));
    lay_out(operand, instruction->lanes);
}

/* One sign bit, three of exponent and four of fraction. */
static uint32_t restricted_float(uint32_t byte)
{
    return (byte & 0x80) << 24 | (byte & 0x7f ? ((byte & 0x7f) << 19) + (124U << 23) : 0);
}

static void decode_immediate(struct operand *operand, const struct encoding *code, unsigned type)
{
    static const enum type immediate_types[] = { UD, D, UW, W, UW, F, W, F, UQ, Q, DF, HF };
    enum {
        UV = 4,
        VF,
        V
    };
    REQUIRE(type < LENGTH(immediate_types), "illegal-type", "immediate type %u is reserved", type);
    operand->file = IMMEDIATE;
    operand->type = immediate_types[type];
    operand->packed_vector = type >= UV && type <= V;
    uint32_t dword = field(code, 127, 96);
    unsigned size_B = types[operand->type].size_B;
    for (unsigned i = 0; i < LENGTH(operand->immediates); i++) {
        uint32_t nibble = bits(dword, 4 * i + 3, 4 * i);
        operand->immediates[i] = type == UV    ? nibble
                                 : type == V   ? (uint16_t)sign_extend(nibble, 4)
                                 : type == VF  ? restricted_float(dword >> i % 4 * 8)
                                 : size_B == 8 ? code->halves[1]
                                               : bits(dword, 8 * size_B - 1, 0);
    }
}

static void decode_source(struct instruction *instruction, const struct encoding *code, unsigned n)
{
    static const struct {
        unsigned file, place, sign;
    } positions[] = { { 41, 64, 95 }, { 89, 96, 121 } };
    struct operand *operand = &instruction->sources[n];
    unsigned at = positions[n].file, low = positions[n].place;
    unsigned file = field(code, at + 1, at), type = field(code, at + 5, at + 2);
    if (file == FILE_IMMEDIATE) {
        decode_immediate(operand, code, type);
        return;
    }
    operand->type = register_type(type);
    decode_place(operand, code, file, low, positions[n].sign);
    operand->absolute = field(code, low + 13, low + 13);
    operand->negate = field(code, low + 14, low + 14);

    unsigned width = field(code, low + 20, low + 18), vertical = field(code, low + 24, low + 21);
    operand->address_per_row = operand->indirect && vertical == 15;
    REQUIRE(width <= 4 && (vertical <= 6 || operand->address_per_row), "region",
            "source %u has a reserved width or vertical stride", n);
    operand->horizontal_stride = stride(field(code, low + 17, low + 16));
    operand->width = 1U << width;
    operand->vertical_stride = operand->address_per_row ? 0 : stride(vertical);
    lay_out(operand, instruction->lanes);
}

static enum type ternary_type(unsigned code)
{
    static const enum type ternary_types[] = { F, D, UD, DF, HF };
    REQUIRE(code < LENGTH(ternary_types), "illegal-type", "type %u is reserved", code);
    return ternary_types[code];
}

/* Align16 works on groups of four components. A double is two of them. */
static unsigned component(enum type type, unsigned lane)
{
    return type == DF ? lane * 2 : lane;
}

static void lay_out_align16(struct operand *operand, unsigned lanes, unsigned swizzle, bool scalar)
{
    unsigned component_B = MIN(types[operand->type].size_B, 4);
    for (unsigned lane = 0; lane < lanes; lane++) {
        unsigned index = component(operand->type, lane);
        unsigned picked = scalar ? 0 : index / 4 * 4 + (swizzle >> index % 4 * 2 & 3);
        operand->offsets_B[lane] = (int16_t)(operand->start_B + (int)(picked * component_B));
    }
}

static void decode_ternary(struct instruction *instruction, const struct encoding *code)
{
    const unsigned xyzw = 0xe4;
    struct operand *destination = &instruction->destination;
    destination->type = ternary_type(field(code, 48, 46));
    destination->horizontal_stride = 1;
    name_register(destination, FILE_GENERAL, field(code, 63, 56), 4 * field(code, 55, 53));
    lay_out_align16(destination, instruction->lanes, xyzw, false);
    for (unsigned lane = 0; lane < instruction->lanes; lane++)
        if (!bit(field(code, 52, 49), component(destination->type, lane) % 4))
            instruction->lane_mask &= ~(1U << lane);

    for (unsigned n = 0; n < 3; n++) {
        struct operand *source = &instruction->sources[n];
        unsigned low = 64 + 21 * n;
        source->type = ternary_type(field(code, 45, 43));
        if (n > 0 && (source->type == F || source->type == HF))
            source->type = field(code, 37 - n, 37 - n) ? HF : F;
        source->absolute = field(code, 37 + 2 * n, 37 + 2 * n);
        source->negate = field(code, 38 + 2 * n, 38 + 2 * n);
        name_register(source, FILE_GENERAL, field(code, low + 19, low + 12),
                      4 * field(code, low + 11, low + 9) + 2 * field(code, low + 20, low + 20));
        lay_out_align16(source, instruction->lanes, field(code, low + 8, low + 1),
                        field(code, low, low));
    }
}

static void decode_send(struct instruction *instruction, const struct encoding *code)
{
    bool split = instruction->opcode->flags & SPLIT;
    REQUIRE(!field(code, 63, 63) && !field(code, 79, 79) && !(split && field(code, 61, 61)),
            "illegal-operand", "indirect payloads and extended descriptors are not simulated");
    name_register(&instruction->destination, field(code, split ? 35 : 36, 35), field(code, 60, 53),
                  0);
    name_register(&instruction->sources[0], split ? FILE_GENERAL : field(code, 42, 41),
                  field(code, 76, 69), 0);
    if (split) {
        name_register(&instruction->sources[1], field(code, 36, 36), field(code, 51, 44), 0);
        instruction->send.second_length = field(code, 67, 64);
    }
    instruction->send.unit = field(code, 27, 24);
    instruction->send.descriptor = field(code, 126, 96);
    instruction->send.descriptor_in_a0 =
        split ? field(code, 77, 77) : field(code, 90, 89) != FILE_IMMEDIATE;
    instruction->send.ends_thread = field(code, 127, 127);
}

static void decode_header(struct instruction *instruction, const struct encoding *code)
{
    const struct opcode *opcode = instruction->opcode;
    REQUIRE(field(code, 23, 21) <= 5, "execution-size", "the execution size is reserved");
    instruction->lanes = 1U << field(code, 23, 21);
    instruction->lane_mask = UINT32_MAX >> (MAX_LANES - instruction->lanes);
    instruction->first_channel = 8 * field(code, 13, 12) + 4 * field(code, 11, 11);
    instruction->align16 = field(code, 8, 8);
    instruction->predicate = field(code, 19, 16);
    instruction->predicate_inverted = field(code, 20, 20);
    if (!(opcode->flags & (MATH | SENDS)))
        instruction->condition = field(code, 27, 24);
    instruction->writes_accumulator = !opcode->control && field(code, 28, 28);
    instruction->branch_control =
        opcode->control && !(opcode->flags & SENDS) && field(code, 28, 28);
    instruction->saturate = field(code, 31, 31);
    instruction->flag = field(code, 33, 32);
    instruction->no_mask = field(code, 34, 34);
    REQUIRE(instruction->align16 == (opcode->sources == 3), "access-mode",
            "Align16 is for instructions with three sources, and is simulated for no others");
}

static void decode_operands(struct instruction *instruction, const struct encoding *code)
{
    const struct opcode *opcode = instruction->opcode;
    instruction->jip = (int32_t)field(code, 127, 96);
    instruction->uip = (int32_t)field(code, 95, 64);
    if (opcode->flags & SENDS) {
        decode_send(instruction, code);
    } else if (opcode->sources == 3) {
        decode_ternary(instruction, code);
    } else if (opcode->control && opcode->sources == 2) {
        decode_source(instruction, code, 1); /* jmpi's other operands are the instruction pointer */
    } else if (opcode->sources) {
        decode_destination(instruction, code);
        for (unsigned n = 0; n < opcode->sources; n++)
            decode_source(instruction, code, n);
    }
}

/* A float that is only moved must keep its bits, be they a NaN's or a denormal's. */
static void move_as_integers(struct instruction *instruction)
{
    enum type type = instruction->destination.type;
    bool plain = instruction->opcode->flags & MOVES && types[type].is_float &&
                 !instruction->saturate && !instruction->condition;
    unsigned moved = instruction->opcode->flags & SELECTS ? 2 : 1;
    for (const struct operand *source = instruction->sources; source < &instruction->sources[moved];
         source++)
        plain &= source->type == type && !source->negate && !source->absolute;
    if (!plain)
        return;
    instruction->destination.type = type == HF ? UW : type == F ? UD : UQ;
    for (unsigned n = 0; n < moved; n++)
        instruction->sources[n].type = instruction->destination.type;
}

void decode(struct instruction *instruction, const uint8_t *code, uint64_t room_B)
{
    struct encoding encoding = {};
    memcpy(&encoding, code, MIN(room_B, sizeof encoding));
    bool compacted = field(&encoding, 29, 29);
    instruction->size_B = compacted ? 8 : 16;
    REQUIRE(instruction->size_B <= room_B, "out-of-bounds", "the kernel runs off its buffer");

    instruction->opcode = opcode_find(field(&encoding, 6, 0), field(&encoding, 27, 24));
    REQUIRE(instruction->opcode, "unknown-instruction", "0x%08x starts no simulated instruction",
            field(&encoding, 31, 0));
    whereabouts.instruction = instruction->opcode->name;
    if (compacted)
        encoding = uncompact(&encoding, instruction->opcode->sources);
    decode_header(instruction, &encoding);
    decode_operands(instruction, &encoding);
    validate(instruction);
    move_as_integers(instruction);
    instruction->tally = tally(instruction->opcode->name, false);
}
