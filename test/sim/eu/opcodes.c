/* What each opcode computes, and the table of them. */
#include "thread.h"

#include <math.h>

/* Each macro makes a function that evaluates an expression in every lane. */
#define LANES(name, output, expression)            \
    static void name(struct work *work)            \
    {                                              \
        for (unsigned i = 0; i < work->lanes; i++) \
            work->result.output[i] = (expression); \
    }
#define INTEGER(name, expression) LANES(name, integer, expression)
#define REAL(name, expression) LANES(name, real, expression)
#define SPREAD(name, expression) LANES(name, unknown, expression)

/* The sources: as integers, as reals, and their unknown bits. */
#define I(n) (work->sources[n].integer[i])
#define R(n) (work->sources[n].real[i])
#define U(n) (work->sources[n].unknown[i])
#define CHOSEN bit(work->predicate, i)
#define CONDITION (work->instruction->condition)

static unsigned source_bits(const struct work *work)
{
    return 8 * types[work->instruction->sources[0].type].size_B;
}

static unsigned shift(const struct work *work, uint64_t count)
{
    bool wide = source_bits(work) == 64 || types[work->instruction->destination.type].size_B == 8;
    return count & (wide ? 63 : 31);
}

static uint64_t shift_right(const struct work *work, uint64_t value, uint64_t count)
{
    return (value & UINT64_MAX >> (64 - MAX(source_bits(work), 16))) >> shift(work, count);
}

static uint64_t shift_right_signed(const struct work *work, uint64_t value, uint64_t count)
{
    return (uint64_t)((int64_t)value >> shift(work, count));
}

static bool integers_satisfy(const struct work *work, uint64_t a, uint64_t b)
{
    const struct operand *sources = work->instruction->sources;
    bool below = sources[0].type == UQ || sources[1].type == UQ ? a < b : (int64_t)a < (int64_t)b;
    return reals_satisfy(CONDITION, below ? -1 : a != b, 0);
}

static uint32_t leading_zeros(uint32_t value)
{
    return value ? (uint32_t)__builtin_clz(value) : 32;
}

static uint32_t first_bit_high(uint64_t value)
{
    uint32_t differing = (uint32_t)((int64_t)value < 0 ? ~value : value);
    return differing ? leading_zeros(differing) : UINT32_MAX;
}

static uint32_t reverse_bits(uint32_t value)
{
    uint32_t reversed = 0;
    for (unsigned index = 0; index < 32; index++)
        reversed = reversed << 1 | bit(value, index);
    return reversed;
}

static uint64_t extract_bits(const struct work *work, unsigned width, unsigned offset,
                             uint64_t value)
{
    if (!width)
        return 0;
    uint64_t low = (uint64_t)((int64_t)value >> offset) & ((1ULL << width) - 1);
    return work->instruction->destination.type == D ? (uint64_t)sign_extend(low, width) : low;
}

static uint32_t insert_bits(uint32_t mask, uint32_t value, uint32_t base)
{
    return mask ? (value << __builtin_ctz(mask) & mask) | (base & ~mask) : base;
}

INTEGER(mov_integer, I(0))
INTEGER(sel_integer, (CONDITION ? integers_satisfy(work, I(0), I(1)) : CHOSEN) ? I(0) : I(1))
INTEGER(not_integer, ~I(0))
INTEGER(and_integer, I(0) & I(1))
INTEGER(or_integer, I(0) | I(1))
INTEGER(xor_integer, I(0) ^ I(1))
INTEGER(shr_integer, shift_right(work, I(0), I(1)))
INTEGER(shl_integer, I(0) << shift(work, I(1)))
INTEGER(asr_integer, shift_right_signed(work, I(0), I(1)))
INTEGER(cmp_integer, -(uint64_t)integers_satisfy(work, I(0), I(1)))
INTEGER(bfrev_integer, reverse_bits((uint32_t)I(0)))
INTEGER(bfe_integer, extract_bits(work, I(0) & 31, I(1) & 31, I(2)))
INTEGER(bfi1_integer, ((1ULL << (I(0) & 31)) - 1) << (I(1) & 31))
INTEGER(bfi2_integer, insert_bits((uint32_t)I(0), (uint32_t)I(1), (uint32_t)I(2)))
INTEGER(add_integer, I(0) + I(1))
INTEGER(mul_integer, I(0) * I(1))
INTEGER(avg_integer, (uint64_t)((int64_t)(I(0) + I(1) + 1) >> 1))
INTEGER(mac_integer, work->accumulator.integer[i] + I(0) * I(1))
INTEGER(lzd_integer, leading_zeros((uint32_t)I(0)))
INTEGER(fbh_integer, first_bit_high(I(0)))
INTEGER(fbl_integer, (uint64_t)(__builtin_ffs((int)I(0)) - 1))
INTEGER(cbit_integer, (uint64_t)__builtin_popcountll(I(0) & UINT64_MAX >> (64 - source_bits(work))))
INTEGER(quotient, I(1) ? (uint64_t)((int64_t)I(0) / (int64_t)I(1)) : UINT64_MAX)
INTEGER(remainder_of, I(1) ? (uint64_t)((int64_t)I(0) % (int64_t)I(1)) : UINT64_MAX)

/* It finishes a mul that left the product with source 1's low word in the accumulator. */
static void mach_integer(struct work *work)
{
    for (unsigned i = 0; i < work->lanes; i++) {
        work->accumulator.integer[i] += I(0) * (I(1) & ~0xffffULL);
        work->result.integer[i] = work->accumulator.integer[i] >> 32;
    }
}

static void keep_carry(struct work *work)
{
    for (unsigned i = 0; i < work->lanes; i++)
        work->accumulator.integer[i] = work->result.integer[i] >> 32 & 1;
}

static void addc_integer(struct work *work)
{
    add_integer(work);
    keep_carry(work);
}

INTEGER(difference, I(0) - I(1))

static void subb_integer(struct work *work)
{
    difference(work);
    keep_carry(work);
}

/* Minimum and maximum prefer a number to a NaN. */
static double extreme(enum condition condition, double a, double b)
{
    return isnan(b) || reals_satisfy(condition, a, b) ? a : b;
}

/* The other operations round the same through a double. A fused one does not. */
static double fused(const struct work *work, double a, double b, double c)
{
    return work->instruction->destination.type == F ? fmaf((float)a, (float)b, (float)c)
                                                    : fma(a, b, c);
}

REAL(mov_real, R(0))
REAL(sel_real, CONDITION ? extreme(CONDITION, R(0), R(1)) : CHOSEN ? R(0) : R(1))
INTEGER(cmp_real, -(uint64_t)reals_satisfy(CONDITION, R(0), R(1)))
REAL(csel_real, reals_satisfy(CONDITION, R(2), 0) ? R(0) : R(1))
REAL(add_real, R(0) + R(1))
REAL(mul_real, R(0) * R(1))
REAL(frc_real, R(0) - floor(R(0)))
REAL(rndu_real, ceil(R(0)))
REAL(rndd_real, floor(R(0)))
REAL(rnde_real, roundeven(R(0)))
REAL(rndz_real, trunc(R(0)))
REAL(mac_real, fused(work, R(0), R(1), work->accumulator.real[i]))
REAL(mad_real, fused(work, R(1), R(2), R(0)))
REAL(lrp_real, R(0) * R(1) + (1 - R(0)) * R(2))
REAL(inv_real, 1 / R(0))
REAL(log_real, log2(R(0)))
REAL(exp_real, exp2(R(0)))
REAL(sqrt_real, sqrt(R(0)))
REAL(rsqrt_real, 1 / sqrt(R(0)))
REAL(sin_real, sin(R(0)))
REAL(cos_real, cos(R(0)))
REAL(fdiv_real, R(0) / R(1))
REAL(pow_real, pow(fabs(R(0)), R(1)))

static uint64_t all_if(uint64_t unknown)
{
    return unknown ? UINT64_MAX : 0;
}

/* A carry takes an unknown bit upwards only. */
static uint64_t upwards(uint64_t unknown)
{
    return unknown | -unknown;
}

SPREAD(as_first, U(0))
SPREAD(as_either, U(0) | U(1))
SPREAD(as_chosen, CONDITION ? all_if(U(0) | U(1)) : CHOSEN ? U(0) : U(1))
SPREAD(as_and, (U(0) | U(1)) & (U(0) | I(0)) & (U(1) | I(1)))
SPREAD(as_or, (U(0) | U(1)) & (U(0) | ~I(0)) & (U(1) | ~I(1)))
SPREAD(as_shr, all_if(U(1) & 63) | shift_right(work, U(0), I(1)))
SPREAD(as_shl, all_if(U(1) & 63) | U(0) << shift(work, I(1)))
SPREAD(as_asr, all_if(U(1) & 63) | shift_right_signed(work, U(0), I(1)))
SPREAD(as_sum, upwards(U(0) | U(1)))
SPREAD(as_product, (U(0) | I(0)) && (U(1) | I(1)) ? upwards(U(0) | U(1)) : 0)

enum {
    OPCODE_MATH = 56
};

static const struct opcode opcodes[128] = {
    [1] = { "mov", 1, mov_integer, mov_real, as_first, MOVES },
    [2] = { "sel", 2, sel_integer, sel_real, as_chosen, MOVES | SELECTS },
    [4] = { "not", 1, not_integer, nullptr, as_first, LOGIC },
    [5] = { "and", 2, and_integer, nullptr, as_and, LOGIC },
    [6] = { "or", 2, or_integer, nullptr, as_or, LOGIC },
    [7] = { "xor", 2, xor_integer, nullptr, as_either, LOGIC },
    [8] = { "shr", 2, shr_integer, nullptr, as_shr },
    [9] = { "shl", 2, shl_integer, nullptr, as_shl },
    [10] = { "smov", 2, mov_integer, mov_real, as_first, MOVES | MASKED_BY_SOURCE },
    [12] = { "asr", 2, asr_integer, nullptr, as_asr },
    [16] = { "cmp", 2, cmp_integer, cmp_real, nullptr, COMPARES },
    [18] = { "csel", 3, nullptr, csel_real, nullptr, SELECTS },
    [23] = { "bfrev", 1, bfrev_integer },
    [24] = { "bfe", 3, bfe_integer },
    [25] = { "bfi1", 2, bfi1_integer },
    [26] = { "bfi2", 3, bfi2_integer },

    [32] = { "jmpi", 2, .control = flow_jmpi },
    [34] = { "if", .control = flow_if },
    [36] = { "else", .flags = BRANCH_CONTROL, .control = flow_else },
    [37] = { "endif", .control = flow_join },
    [39] = { "while", .flags = BRANCH_CONTROL, .control = flow_while },
    [40] = { "break", .control = flow_break },
    [41] = { "cont", .control = flow_continue },
    [44] = { "call", 1, .control = flow_call },
    [45] = { "ret", 1, .control = flow_return },
    [46] = { "goto", .flags = BRANCH_CONTROL, .control = flow_goto },
    [47] = { "join", .control = flow_join },
    [48] = { "wait", .control = flow_wait },
    [49] = { "send", .flags = SENDS, .control = execute_send },
    [51] = { "sends", .flags = SENDS | SPLIT, .control = execute_send },

    [64] = { "add", 2, add_integer, add_real, as_sum },
    [65] = { "mul", 2, mul_integer, mul_real, as_product, MULTIPLIES },
    [66] = { "avg", 2, avg_integer },
    [67] = { "frc", 1, nullptr, frc_real },
    [68] = { "rndu", 1, nullptr, rndu_real },
    [69] = { "rndd", 1, nullptr, rndd_real },
    [70] = { "rnde", 1, nullptr, rnde_real },
    [71] = { "rndz", 1, nullptr, rndz_real },
    [72] = { "mac", 2, mac_integer, mac_real, nullptr, READS_ACCUMULATOR },
    [73] = { "mach", 2, mach_integer, nullptr, nullptr, READS_ACCUMULATOR | SECOND_RESULT },
    [74] = { "lzd", 1, lzd_integer },
    [75] = { "fbh", 1, fbh_integer },
    [76] = { "fbl", 1, fbl_integer },
    [77] = { "cbit", 1, cbit_integer },
    [78] = { "addc", 2, addc_integer, nullptr, nullptr, SECOND_RESULT },
    [79] = { "subb", 2, subb_integer, nullptr, nullptr, SECOND_RESULT },
    [91] = { "mad", 3, nullptr, mad_real },
    [92] = { "lrp", 3, nullptr, lrp_real },
    [126] = { "nop", .control = flow_nop },
};

/* These are as exact as the host's, which the hardware's are not. */
static const struct opcode math_functions[16] = {
    [1] = { "math.inv", 1, nullptr, inv_real, nullptr, MATH },
    [2] = { "math.log", 1, nullptr, log_real, nullptr, MATH },
    [3] = { "math.exp", 1, nullptr, exp_real, nullptr, MATH },
    [4] = { "math.sqt", 1, nullptr, sqrt_real, nullptr, MATH },
    [5] = { "math.rsqt", 1, nullptr, rsqrt_real, nullptr, MATH },
    [6] = { "math.sin", 1, nullptr, sin_real, nullptr, MATH },
    [7] = { "math.cos", 1, nullptr, cos_real, nullptr, MATH },
    [9] = { "math.fdiv", 2, nullptr, fdiv_real, nullptr, MATH | LINGERS },
    [10] = { "math.pow", 2, nullptr, pow_real, nullptr, MATH | LINGERS },
    [12] = { "math.iqot", 2, quotient, nullptr, nullptr, MATH },
    [13] = { "math.irem", 2, remainder_of, nullptr, nullptr, MATH },
};

const struct opcode *opcode_find(unsigned number, unsigned function)
{
    const struct opcode *opcode =
        number == OPCODE_MATH ? &math_functions[function] : &opcodes[number];
    return opcode->name ? opcode : nullptr;
}
