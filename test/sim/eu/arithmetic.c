/* What arithmetic instructions have in common: modifiers, conversions, flags and the accumulator.
 */
#include "floats.h"
#include "thread.h"

#include <float.h>

#define EACH_LANE for (unsigned lane = 0; lane < lanes; lane++)

static uint32_t control_register(const struct thread *thread)
{
    return load_dword(&thread->bytes[CONTROL_B]);
}

/* Sizes below this are flushed to zero. cr0 has a bit for each type that keeps its denormals. */
static double smallest_kept(const struct thread *thread, enum type type)
{
    if (bit(control_register(thread), type == HF ? 10 : type == F ? 7 : 6))
        return 0;
    return type == HF ? 0x1p-14 : type == F ? FLT_MIN : DBL_MIN;
}

static double flush(double value, double smallest)
{
    return fabs(value) < smallest ? copysign(0, value) : value;
}

/* From the bits of a type to the numbers that they stand for. */
static void widen(const struct thread *thread, enum type type, unsigned lanes,
                  struct values *values)
{
    unsigned width = 8 * types[type].size_B;
    if (types[type].is_float) {
        double smallest = smallest_kept(thread, type);
        EACH_LANE
        {
            uint32_t low = (uint32_t)values->integer[lane];
            values->real[lane] = flush(type == F    ? float_from_bits(low)
                                       : type == HF ? half_from_bits(low)
                                                    : values->real[lane],
                                       smallest);
        }
    } else if (types[type].is_signed) {
        EACH_LANE
        {
            values->integer[lane] = (uint64_t)sign_extend(values->integer[lane], width);
            values->unknown[lane] = (uint64_t)sign_extend(values->unknown[lane], width);
        }
    }
}

static void modify(const struct instruction *instruction, const struct operand *source,
                   struct values *values)
{
    unsigned lanes = instruction->lanes;
    EACH_LANE
    {
        if (types[source->type].is_float) {
            double value = source->absolute ? fabs(values->real[lane]) : values->real[lane];
            values->real[lane] = source->negate ? -value : value;
        } else if (instruction->opcode->flags & LOGIC) {
            values->integer[lane] = ~values->integer[lane];
        } else {
            bool negative = types[source->type].is_signed && (int64_t)values->integer[lane] < 0;
            if ((source->absolute && negative) != source->negate)
                values->integer[lane] = -values->integer[lane];
            values->unknown[lane] = values->unknown[lane] ? UINT64_MAX : 0;
        }
    }
}

static struct operand implicit_accumulator(const struct instruction *instruction)
{
    struct operand operand = { ARCHITECTURE, instruction->destination.type,
                               .start_B = ACCUMULATOR_B };
    for (unsigned lane = 0; lane < instruction->lanes; lane++)
        operand.offsets_B[lane] = (int16_t)(ACCUMULATOR_B + lane * types[operand.type].size_B);
    return operand;
}

/* Returns whether any bit is unknown. */
static bool load_sources(struct thread *thread, struct work *work, uint32_t enabled)
{
    const struct instruction *instruction = work->instruction;
    bool unknown = false;
    for (unsigned n = 0; n < instruction->opcode->sources; n++) {
        const struct operand *source = &instruction->sources[n];
        unknown |= operand_load(thread, source, work->lanes, enabled, &work->sources[n]);
        widen(thread, source->type, work->lanes, &work->sources[n]);
        if (source->negate || source->absolute)
            modify(instruction, source, &work->sources[n]);
    }
    if (instruction->opcode->flags & READS_ACCUMULATOR) {
        struct operand accumulator = implicit_accumulator(instruction);
        unknown |= operand_load(thread, &accumulator, work->lanes, enabled, &work->accumulator);
        if (types[accumulator.type].is_float)
            widen(thread, accumulator.type, work->lanes, &work->accumulator);
        else
            memcpy(work->accumulator.integer, thread->wide_accumulator,
                   sizeof thread->wide_accumulator);
    }
    return unknown;
}

/* Bits are followed one by one through integer operations that say how. Otherwise one taints all.
 */
static void spread_unknown(struct work *work, bool real)
{
    const struct instruction *instruction = work->instruction;
    const struct opcode *opcode = instruction->opcode;
    unsigned lanes = work->lanes;
    bool has_rule = opcode->spread && (!real || opcode->flags & SELECTS);
    bool by_bit = has_rule && !real && !instruction->saturate &&
                  !types[instruction->destination.type].is_float;
    if (has_rule)
        opcode->spread(work);
    EACH_LANE
    {
        uint64_t unknown = work->result.unknown[lane];
        for (unsigned n = 0; !has_rule && n < opcode->sources; n++)
            unknown |= work->sources[n].unknown[lane];
        if (opcode->flags & READS_ACCUMULATOR)
            unknown |= work->accumulator.unknown[lane];
        work->result.unknown[lane] = unknown && !by_bit ? UINT64_MAX : unknown;
    }
}

static uint64_t largest(enum type type)
{
    return UINT64_MAX >> (64 - 8 * types[type].size_B + types[type].is_signed);
}

static uint64_t least(enum type type)
{
    return types[type].is_signed ? ~largest(type) : 0;
}

static uint64_t real_to_integer(double value, enum type type)
{
    if (value >= (double)largest(type))
        return largest(type);
    if (value <= (double)(int64_t)least(type))
        return least(type);
    return isnan(value) ? 0 : value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint64_t saturate_integer(uint64_t value, bool is_unsigned, enum type type)
{
    if (!is_unsigned && (int64_t)value < 0)
        return (uint64_t)MAX((int64_t)value, (int64_t)least(type));
    return MIN(value, largest(type));
}

/* A long double holds any 64-bit integer, so that there is one rounding. */
static double integer_to_real(uint64_t value, bool is_unsigned, enum type type)
{
    long double exact = is_unsigned ? (long double)value : (long double)(int64_t)value;
    return type == F ? (float)exact : (double)exact;
}

/* From numbers to the bits of the destination's type. */
static void narrow(const struct thread *thread, const struct instruction *instruction, bool real,
                   struct values *values)
{
    enum type type = instruction->destination.type;
    unsigned lanes = instruction->lanes;
    bool is_unsigned = instruction->sources[0].type == UQ;
    if (!types[type].is_float) {
        if (real)
            EACH_LANE values->integer[lane] = real_to_integer(values->real[lane], type);
        else if (instruction->saturate)
            EACH_LANE values->integer[lane] =
                saturate_integer(values->integer[lane], is_unsigned, type);
        return;
    }
    double smallest = smallest_kept(thread, type);
    EACH_LANE
    {
        double value =
            real ? values->real[lane] : integer_to_real(values->integer[lane], is_unsigned, type);
        value = flush(instruction->saturate ? clamp_real(value, 0, 1) : value, smallest);
        if (type == DF)
            values->real[lane] = value;
        else
            values->integer[lane] = type == F ? float_to_bits((float)value) : half_to_bits(value);
    }
}

bool reals_satisfy(enum condition condition, double a, double b)
{
    enum {
        BELOW = 1,
        SAME = 2,
        ABOVE = 4,
        APART = 8
    };
    static const unsigned accepted[UNORDERED + 1] = {
        [EQUAL] = SAME,      [NOT_EQUAL] = BELOW | ABOVE | APART,
        [GREATER] = ABOVE,   [GREATER_OR_EQUAL] = ABOVE | SAME,
        [LESS] = BELOW,      [LESS_OR_EQUAL] = BELOW | SAME,
        [UNORDERED] = APART,
    };
    return accepted[condition] & (a < b ? BELOW : a == b ? SAME : a > b ? ABOVE : APART);
}

/* A comparison's result is its flag. Other results are compared with zero, as they are stored. */
static void write_flags(struct thread *thread, const struct work *work, uint32_t enabled)
{
    const struct instruction *instruction = work->instruction;
    enum type type = instruction->destination.type;
    uint64_t keep = UINT64_MAX >> (64 - 8 * types[type].size_B);
    unsigned lanes = work->lanes;
    struct values stored;
    EACH_LANE
    {
        stored.integer[lane] = work->result.integer[lane] & keep;
        stored.unknown[lane] = 0;
    }
    widen(thread, type, lanes, &stored);

    struct mask flags = {};
    FOR_EACH_BIT(lane, enabled & instruction->lane_mask)
    {
        double value = types[type].is_float    ? stored.real[lane]
                       : types[type].is_signed ? (double)(int64_t)stored.integer[lane]
                                               : (double)stored.integer[lane];
        bool set = instruction->opcode->flags & COMPARES ? work->result.integer[lane] != 0
                   : instruction->condition == OVERFLOW
                       ? stored.integer[lane] != work->result.integer[lane]
                       : reals_satisfy(instruction->condition, value, 0);
        flags.set |= (uint32_t)set << lane;
        flags.unknown |= (uint32_t)((work->result.unknown[lane] & keep) != 0) << lane;
    }

    unsigned at = FLAG_B + instruction->flag / 2 * 4;
    unsigned shift = (instruction->flag % 2 * 16 + instruction->first_channel) % 32;
    uint32_t set = (load_dword(&thread->bytes[at]) & ~(enabled << shift)) | flags.set << shift;
    uint32_t unknown = (load_dword(&thread->unknown[at]) & ~(enabled << shift)) | flags.unknown
                                                                                      << shift;
    memcpy(&thread->bytes[at], &set, sizeof set);
    memcpy(&thread->unknown[at], &unknown, sizeof unknown);
}

static void store(struct thread *thread, const struct operand *operand, uint32_t enabled,
                  const struct values *values)
{
    operand_store(thread, operand, enabled, values);
    if (operand->file == ARCHITECTURE && operand->start_B / 64 == ACCUMULATOR_B / 64)
        FOR_EACH_BIT(lane, enabled)
        {
            unsigned index =
                (unsigned)(operand->offsets_B[lane] - ACCUMULATOR_B) / types[operand->type].size_B;
            thread->wide_accumulator[index % MAX_LANES] = values->integer[lane];
        }
}

static void compute(struct thread *thread, struct work *work, bool real)
{
    static const int modes[] = { FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO };
    const struct instruction *instruction = work->instruction;
    unsigned mode = bits(control_register(thread), 5, 4);
    if (mode)
        fesetround(modes[mode]);
    (real ? instruction->opcode->real : instruction->opcode->integer)(work);
    if (!(instruction->opcode->flags & COMPARES))
        narrow(thread, instruction, real, &work->result);
    if (mode)
        fesetround(FE_TONEAREST);
}

void execute_arithmetic(struct thread *thread, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    struct mask mask = predicate(thread, instruction);
    uint32_t enabled = enabled_lanes(thread, instruction);
    if (!(opcode->flags & SELECTS))
        enabled &= mask.set | mask.unknown;
    if (opcode->flags & MASKED_BY_SOURCE)
        enabled &= (uint32_t)instruction->sources[1].immediates[0];
    if (!enabled)
        return;

    struct work work; /* too large to clear for every instruction */
    work.instruction = instruction;
    work.lanes = instruction->lanes;
    work.predicate = mask.set;
    bool real = types[instruction->sources[0].type].is_float;
    memset(work.result.unknown, 0, sizeof work.result.unknown);
    if (load_sources(thread, &work, enabled))
        spread_unknown(&work, real);
    FOR_EACH_BIT(lane, mask.unknown & enabled)
    work.result.unknown[lane] = UINT64_MAX;
    compute(thread, &work, real);

    store(thread, &instruction->destination, enabled, &work.result);
    if (instruction->condition && !(opcode->flags & SELECTS))
        write_flags(thread, &work, enabled);
    if (instruction->writes_accumulator) {
        struct operand accumulator = implicit_accumulator(instruction);
        memcpy(work.accumulator.unknown, work.result.unknown, sizeof work.result.unknown);
        store(thread, &accumulator, enabled,
              opcode->flags & SECOND_RESULT ? &work.accumulator : &work.result);
    }
}
