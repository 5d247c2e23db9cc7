/*
 * What an instruction may not do, as far as its bits tell. From "Register Region Restrictions"
 * and the pages of each opcode in the Skylake PRM, as Mesa's validator quotes them.
 */
#include "isa.h"

static unsigned size_B(const struct operand *operand)
{
    return types[operand->type].size_B;
}

static bool is_float(const struct operand *operand)
{
    return types[operand->type].is_float;
}

static int register_of(const struct operand *operand, unsigned lane)
{
    return operand->offsets_B[lane] / REGISTER_B;
}

static void check_extent(const struct operand *operand, unsigned lanes, const char *rule)
{
    REQUIRE(operand->start_B % (int)size_B(operand) == 0, "operand-alignment",
            "an operand starts at byte %d, inside an element", operand->start_B % REGISTER_B);
    /* Architecture registers of one kind lie within a pair of register-sized slots. */
    int limit = operand->file == GENERAL ? GENERAL_REGISTERS : operand->start_B / 64 * 2 + 2;
    for (unsigned lane = 0; lane < lanes; lane++) {
        REQUIRE(register_of(operand, lane) - operand->start_B / REGISTER_B < 2, rule,
                "an operand spans more than two registers");
        REQUIRE(register_of(operand, lane) < limit, "register-range",
                "an operand runs past the last register");
    }
}

static void check_region(const struct operand *source, unsigned lanes)
{
    unsigned vertical = source->vertical_stride, width = source->width;
    unsigned horizontal = source->horizontal_stride;
    const char *fault = nullptr;
    if (width > lanes)
        fault = "the width exceeds the execution size";
    else if (width == 1 && horizontal)
        fault = "width 1 needs horizontal stride 0";
    else if (source->address_per_row)
        return;
    else if (lanes == 1 && vertical)
        fault = "a scalar needs vertical stride 0";
    else if (width == lanes && horizontal && vertical != width * horizontal)
        fault = "a single row needs a vertical stride of width times horizontal stride";
    else if (!vertical && !horizontal && width != 1)
        fault = "strides of 0 need width 1";
    for (unsigned lane = 0; !fault && !source->indirect && lane < lanes; lane += width)
        if (register_of(source, lane) != register_of(source, lane + width - 1))
            fault = "only the vertical stride may cross into another register";
    REQUIRE(!fault, "region", "<%u;%u,%u> on %u lanes: %s", vertical, width, horizontal, lanes,
            fault);
}

static void check_source(const struct instruction *instruction, unsigned n)
{
    const struct opcode *opcode = instruction->opcode;
    const struct operand *source = &instruction->sources[n];
    REQUIRE(source->file != NULL_REGISTER, "illegal-operand", "source %u is null", n);
    REQUIRE(!(opcode->flags & LOGIC && source->absolute), "illegal-modifier",
            "a logical operation takes no absolute value");
    REQUIRE(!(opcode->flags & MATH && !is_float(source) && (source->negate || source->absolute)),
            "illegal-modifier", "integer division takes no source modifier");
    if (source->file == IMMEDIATE) {
        REQUIRE(n == opcode->sources - 1 && (n == 0 || size_B(source) < 8), "illegal-operand",
                "only the last source can be immediate, and only a lone one can have 64 bits");
        return;
    }
    if (!instruction->align16)
        check_region(source, instruction->lanes);
    if (!source->indirect)
        check_extent(source, instruction->lanes, "source-span");
}

static void check_types(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    const struct operand *destination = &instruction->destination, *sources = instruction->sources;
    REQUIRE(is_float(&sources[0]) ? opcode->real : opcode->integer, "illegal-type",
            "it takes no %s source", is_float(&sources[0]) ? "float" : "integer");
    for (unsigned n = 0; n < (opcode->flags & MASKED_BY_SOURCE ? 1 : opcode->sources); n++) {
        const struct operand *source = &sources[n];
        REQUIRE(is_float(source) == is_float(&sources[0]) &&
                    (source->type == DF) == (sources[0].type == DF),
                "mixed-types", "integers, floats and doubles do not mix as sources");
        const struct operand *narrow = size_B(source) == 8 ? destination : source;
        REQUIRE((size_B(source) < 8 && size_B(destination) < 8) ||
                    (size_B(narrow) > 1 && narrow->type != HF),
                "illegal-type", "64-bit types do not convert to or from bytes and halves");
        if (opcode->flags & MATH)
            REQUIRE(is_float(source) == is_float(destination) &&
                        (size_B(source) == 4 || source->type == HF),
                    "illegal-type", "math works on dwords, floats and halves, unconverted");
        if (source->packed_vector)
            REQUIRE(destination->start_B % 16 == 0 &&
                        size_B(destination) * destination->horizontal_stride == size_B(source),
                    "destination-stride",
                    "a vector immediate needs a 16-byte aligned destination of its own stride");
        REQUIRE(!instruction->saturate || opcode->flags & MOVES || is_float(source) ||
                    size_B(source) < 8,
                "illegal-modifier", "saturating 64-bit arithmetic is not simulated");
    }
    if (opcode->flags & MULTIPLIES && !is_float(&sources[0]))
        REQUIRE(size_B(&sources[0]) < 8 && size_B(&sources[1]) < 8 &&
                    (size_B(&sources[1]) < 4 || size_B(&sources[0]) == 4),
                "illegal-type", "it multiplies at most dwords, and a lone dword comes first");
}

static void check_destination(const struct instruction *instruction)
{
    const struct operand *destination = &instruction->destination, *first = instruction->sources;
    REQUIRE(destination->horizontal_stride, "destination-stride", "the stride is 0");
    if (destination->file == NULL_REGISTER)
        return;
    if (!destination->indirect)
        check_extent(destination, instruction->lanes, "destination-span");
    if (instruction->lanes == 1 || instruction->align16)
        return;

    bool copies_bytes = instruction->opcode->flags & MOVES && instruction->opcode->sources == 1 &&
                        size_B(first) == 1 && !first->negate && !first->absolute &&
                        !instruction->saturate;
    unsigned stride_B = size_B(destination) * destination->horizontal_stride;
    REQUIRE(stride_B > 1 || copies_bytes, "packed-bytes",
            "only a plain mov may write packed bytes");

    /* Bytes are worked on as words. Integers and halves convert through dwords. */
    unsigned execution_B = copies_bytes ? 1 : 2;
    for (unsigned n = 0; n < instruction->opcode->sources; n++)
        execution_B = MAX(execution_B, size_B(&first[n]));
    if (is_float(first) != is_float(destination))
        execution_B = MAX(execution_B, 4);
    bool packs_halves = destination->type == HF && is_float(first) && stride_B == 2;
    if (execution_B > size_B(destination) && !packs_halves)
        REQUIRE(stride_B == execution_B &&
                    (unsigned)destination->start_B % execution_B <= (size_B(destination) == 1),
                "narrowing-stride",
                "results of %u bytes need a destination with that stride and alignment",
                execution_B);
}

static void check_conditions(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    enum condition condition = instruction->condition;
    REQUIRE(condition <= UNORDERED && condition != OVERFLOW - 1 &&
                (condition || !(opcode->flags & COMPARES)) &&
                (!(opcode->flags & SELECTS) || !condition != !instruction->predicate),
            "illegal-modifier",
            "cmp needs a condition, sel a condition or a predicate, and none may be reserved");
    REQUIRE(!(opcode->flags & SECOND_RESULT) ||
                (instruction->writes_accumulator && instruction->lanes <= 8),
            "accumulator", "it needs AccWrEn, and the accumulator holds 8 dwords");
    const struct operand *destination = &instruction->destination;
    bool uses_accumulator = instruction->writes_accumulator || opcode->flags & READS_ACCUMULATOR;
    REQUIRE(!uses_accumulator || instruction->lanes * size_B(destination) <= 2 * REGISTER_B,
            "accumulator", "the accumulator holds 64 bytes");
}

void validate(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    REQUIRE(instruction->first_channel % instruction->lanes == 0, "execution-size",
            "%u lanes cannot start at channel %u", instruction->lanes, instruction->first_channel);
    REQUIRE(instruction->predicate <= (instruction->align16 ? 1 : 13) &&
                (!instruction->branch_control || opcode->flags & BRANCH_CONTROL),
            "illegal-modifier", "the predicate or branch control is reserved or not simulated");
    if (opcode->control)
        return;

    for (unsigned n = 0; n < opcode->sources; n++)
        check_source(instruction, n);
    check_types(instruction);
    check_destination(instruction);
    check_conditions(instruction);
}

void validate_pair(const struct instruction *first, const struct instruction *second)
{
    const struct operand *destination = &second->destination;
    if (first->opcode->flags & LINGERS && destination->file == GENERAL && !second->opcode->control)
        REQUIRE(register_of(destination, second->lanes - 1) == register_of(destination, 0),
                "after-division", "what follows %s may not write two registers",
                first->opcode->name);
}
