/* Selects LLVM's intrinsics. */
#include <string.h>

#include "select.h"

/* An intrinsic's arguments. If its row says so, they are numbers. */
struct use {
    struct gen_program *p;
    struct gen_operand a, b, c, *results;
    enum gen_type type; /* that holds the first argument */
    unsigned width, result_width, option;
    bool is_signed;
};

static struct gen_operand apply(const struct use *u, enum gen_opcode opcode, struct gen_operand a,
                                struct gen_operand b)
{
    return gen_binary(u->p, opcode, u->type, a, b);
}

static struct gen_operand minus(const struct use *u, struct gen_operand a, struct gen_operand b)
{
    return apply(u, GEN_ADD, a, gen_negated(b));
}

/* In the type of the use, so that the signs of dwords agree. */
static struct gen_operand bound(const struct use *u, enum gen_condition which, struct gen_operand a,
                                struct gen_operand b)
{
    if (u->type != GEN_F && b.file == GEN_IMMEDIATE && u->width <= 32)
        b = gen_view(b, u->type, 0);
    return gen_extreme(u->p, which, u->type, a, b);
}

static struct gen_operand extreme(const struct use *u)
{
    return bound(u, u->option, u->a, u->b);
}

static struct gen_operand direct(const struct use *u)
{
    return gen_unary(u->p, u->option, u->type, u->a);
}

static struct gen_operand same(const struct use *u)
{
    return u->a;
}

static struct gen_operand fuse(const struct use *u)
{
    return gen_mad(u->p, u->a, u->b, u->c);
}

static struct gen_operand absolute(const struct use *u)
{
    struct gen_operand a = gen_literal(u->p, u->a);
    a.negate = false;
    a.absolute = true;
    return u->type == GEN_F ? a : gen_unary(u->p, GEN_MOV, u->type, a);
}

static struct gen_operand with_sign_of(struct gen_program *p, struct gen_operand magnitude,
                                       struct gen_operand other)
{
    struct gen_operand sign =
        gen_binary(p, GEN_AND, GEN_D, gen_bits_of(p, other), gen_integer(INT32_MIN));
    magnitude.negate = magnitude.absolute = false;
    magnitude = gen_bits_of(p, magnitude);
    magnitude = magnitude.file == GEN_IMMEDIATE
                    ? gen_integer((int64_t)magnitude.bits & INT32_MAX)
                    : gen_binary(p, GEN_AND, GEN_D, magnitude, gen_integer(INT32_MAX));
    return gen_view(gen_binary(p, GEN_OR, GEN_D, sign, magnitude), GEN_F, 0);
}

static struct gen_operand copy_sign(const struct use *u)
{
    return with_sign_of(u->p, u->a, u->b);
}

static struct gen_operand round_away(const struct use *u)
{
    struct gen_operand nearly_half = with_sign_of(u->p, gen_real(0.5F - 0x1p-25F), u->a);
    return gen_unary(u->p, GEN_RNDZ, GEN_F, apply(u, GEN_ADD, u->a, nearly_half));
}

static struct gen_operand classify(const struct use *u)
{
    return gen_has_class(u->p, u->a, (unsigned)u->b.bits);
}

/* The hardware's conversions saturate, and take NaN for 0. */
static struct gen_operand saturate(const struct use *u)
{
    static const uint8_t types[][2] = {
        { GEN_UB, GEN_B }, { GEN_UW, GEN_W }, { GEN_UD, GEN_D }, { GEN_UQ, GEN_Q }
    };
    if (u->result_width < 8 || !tg_is_power_of_two(u->result_width))
        return (struct gen_operand){};
    struct gen_operand result =
        gen_unary(u->p, GEN_MOV, types[__builtin_ctz(u->result_width) - 3][u->option], u->a);
    gen_last(u->p)->saturate = true;
    return result;
}

static struct gen_operand half(const struct use *u, unsigned index)
{
    struct gen_operand whole = gen_convert(u->p, u->width > 32 ? GEN_UQ : GEN_UD, u->a);
    return gen_view(whole, GEN_UD, 4 * index);
}

static struct gen_operand plus(struct gen_program *p, struct gen_operand a, struct gen_operand b)
{
    return gen_binary(p, GEN_ADD, GEN_UD, a, b);
}

static struct gen_operand count_ones(const struct use *u)
{
    struct gen_operand low = gen_unary(u->p, GEN_CBIT, GEN_UD, half(u, 0));
    return u->width <= 32 ? low : plus(u->p, low, gen_unary(u->p, GEN_CBIT, GEN_UD, half(u, 1)));
}

static struct gen_operand count_leading(const struct use *u)
{
    struct gen_program *p = u->p;
    struct gen_operand count = gen_unary(p, GEN_LZD, GEN_UD, half(u, 0));
    if (u->width > 32) {
        struct gen_operand high = gen_unary(p, GEN_LZD, GEN_UD, half(u, 1));
        count = plus(p, count, gen_integer(32));
        count = gen_choose(p, GEN_UD, gen_compare_integers(p, GEN_EQ, high, gen_integer(32), false),
                           count, high);
    }
    return u->width % 32 ? plus(p, count, gen_integer((int)(u->width % 32) - 32)) : count;
}

/* The zeros at the bottom are the ones of ~a & (a - 1). */
static struct gen_operand count_trailing(const struct use *u)
{
    struct use ones = *u;
    struct gen_operand less = apply(u, GEN_ADD, u->a, gen_integer(-1));
    ones.a = apply(u, GEN_AND, less, gen_unary(u->p, GEN_NOT, u->type, u->a));
    ones.a = gen_extend(u->p, ones.a, u->width, false);
    return count_ones(&ones);
}

static struct gen_operand reverse_bits(const struct use *u)
{
    struct gen_operand bits = gen_unary(u->p, GEN_BFREV, GEN_UD, half(u, 0));
    if (u->width > 32) {
        bits = apply(u, GEN_SHL, bits, gen_integer(32));
        bits = apply(u, GEN_OR, bits, gen_unary(u->p, GEN_BFREV, GEN_UD, half(u, 1)));
    }
    return apply(u, GEN_SHR, bits, gen_integer(-u->width % 32));
}

static struct gen_operand reverse_bytes(const struct use *u)
{
    struct gen_operand whole = gen_convert(u->p, u->type, u->a), bits = gen_view(whole, GEN_UB, 0);
    for (unsigned i = 1; i < u->width / 8; i++)
        bits =
            apply(u, GEN_OR, apply(u, GEN_SHL, bits, gen_integer(8)), gen_view(whole, GEN_UB, i));
    return bits;
}

/* Of the two shifts, the one that could be by the whole width takes two steps. */
static struct gen_operand funnel(const struct use *u)
{
    struct gen_operand count = u->c, rest, parts[] = { u->a, u->b };
    enum gen_opcode shifts[] = { GEN_SHL, GEN_SHR };
    unsigned other = !u->option;
    if (count.file == GEN_IMMEDIATE) {
        if (!(count.bits %= u->width))
            return parts[u->option];
        rest = gen_integer(u->width - (int64_t)count.bits);
    } else {
        count = tg_is_power_of_two(u->width)
                    ? gen_binary(u->p, GEN_AND, GEN_D, count, gen_integer(u->width - 1))
                    : gen_divide(u->p, count, gen_integer(u->width), false, true);
        rest = gen_binary(u->p, GEN_ADD, GEN_D, gen_integer(u->width - 1), gen_negated(count));
        parts[other] = apply(u, shifts[other], parts[other], gen_integer(1));
    }
    struct gen_operand first = apply(u, shifts[u->option], parts[u->option], count);
    return apply(u, GEN_OR, first, apply(u, shifts[other], parts[other], rest));
}

static struct gen_operand largest(const struct use *u)
{
    struct gen_operand number =
        gen_integer((int64_t)(UINT64_MAX >> (64 - u->width + u->is_signed)));
    return gen_view(number, u->type, 0);
}

/* The second argument is first cut down to what the result has room for. */
static struct gen_operand saturated(const struct use *u)
{
    bool adds = u->option;
    struct gen_operand b = u->b, most = largest(u), least = gen_integer((int64_t)~most.bits);
    if (!u->is_signed) {
        b = bound(u, GEN_LT, adds ? apply(u, GEN_XOR, u->a, most) : u->a, b);
    } else {
        struct gen_operand edge = gen_integer(adds ? 0 : -1);
        struct gen_operand above = bound(u, GEN_GE, u->a, edge),
                           below = bound(u, GEN_LT, u->a, edge);
        b = bound(u, GEN_GE, adds ? minus(u, least, below) : minus(u, above, most), b);
        b = bound(u, GEN_LT, adds ? minus(u, most, above) : minus(u, below, least), b);
    }
    return adds ? apply(u, GEN_ADD, u->a, b) : minus(u, u->a, b);
}

static struct gen_operand differs(const struct use *u, struct gen_operand a, struct gen_operand b)
{
    a = gen_extend(u->p, a, u->width, u->is_signed);
    return gen_compare_integers(u->p, GEN_NE, a, gen_extend(u->p, b, u->width, u->is_signed),
                                u->is_signed);
}

static struct gen_operand checked_sum(const struct use *u)
{
    struct gen_operand sum = u->option ? apply(u, GEN_ADD, u->a, u->b) : minus(u, u->a, u->b);
    u->results[1] = differs(u, sum, saturated(u));
    return sum;
}

static struct gen_operand checked_product(const struct use *u)
{
    struct gen_program *p = u->p;
    struct gen_operand product = gen_multiply(p, GEN_Q, u->a, u->b);
    if (u->width <= 32) {
        struct gen_operand kept = gen_extend(p, product, u->width, u->is_signed);
        u->results[1] = gen_compare_integers(p, GEN_NE, product, kept, true);
    } else if (!u->is_signed) {
        struct gen_operand divisor = bound(u, GEN_GE, u->a, gen_integer(1));
        struct gen_operand limit = gen_divide(p, largest(u), divisor, false, false);
        u->results[1] = gen_compare_integers(p, GEN_GT, u->b, limit, false);
    } else {
        return (struct gen_operand){};
    }
    return product;
}

static struct gen_operand order(const struct use *u)
{
    struct gen_program *p = u->p;
    struct gen_operand above =
        gen_extend(p, gen_compare_integers(p, GEN_GT, u->a, u->b, u->is_signed), 1, false);
    return gen_choose(p, GEN_D, gen_compare_integers(p, GEN_LT, u->a, u->b, u->is_signed),
                      gen_integer(-1), above);
}

enum kind {
    REAL,
    UNSIGNED,
    SIGNED,
};

static const struct row {
    const char *name; /* up to the types */
    enum kind kind;
    struct gen_operand (*select)(const struct use *u);
    unsigned option;
} rows[] = {
    { "canonicalize.", REAL, same },
    { "ceil.", REAL, direct, GEN_RNDU },
    { "copysign.", REAL, copy_sign },
    { "fabs.", REAL, absolute },
    { "floor.", REAL, direct, GEN_RNDD },
    { "fma.", REAL, fuse },
    { "fmuladd.", REAL, fuse },
    { "fptosi.sat.", REAL, saturate, true },
    { "fptoui.sat.", REAL, saturate, false },
    { "is.fpclass.", REAL, classify },
    { "maximumnum.", REAL, extreme, GEN_GE },
    { "maxnum.", REAL, extreme, GEN_GE },
    { "minimumnum.", REAL, extreme, GEN_LT },
    { "minnum.", REAL, extreme, GEN_LT },
    { "nearbyint.", REAL, direct, GEN_RNDE },
    { "rint.", REAL, direct, GEN_RNDE },
    { "round.", REAL, round_away },
    { "roundeven.", REAL, direct, GEN_RNDE },
    { "sqrt.", REAL, direct, GEN_SQRT },
    { "trunc.", REAL, direct, GEN_RNDZ },

    { "abs.", SIGNED, absolute },
    { "bitreverse.", UNSIGNED, reverse_bits },
    { "bswap.", UNSIGNED, reverse_bytes },
    { "ctlz.", UNSIGNED, count_leading },
    { "ctpop.", UNSIGNED, count_ones },
    { "cttz.", UNSIGNED, count_trailing },
    { "expect.", SIGNED, same },
    { "fshl.", UNSIGNED, funnel, 0 },
    { "fshr.", UNSIGNED, funnel, 1 },
    { "sadd.sat.", SIGNED, saturated, true },
    { "sadd.with.overflow.", SIGNED, checked_sum, true },
    { "scmp.", SIGNED, order },
    { "smax.", SIGNED, extreme, GEN_GE },
    { "smin.", SIGNED, extreme, GEN_LT },
    { "smul.with.overflow.", SIGNED, checked_product },
    { "ssub.sat.", SIGNED, saturated, false },
    { "ssub.with.overflow.", SIGNED, checked_sum, false },
    { "uadd.sat.", UNSIGNED, saturated, true },
    { "uadd.with.overflow.", UNSIGNED, checked_sum, true },
    { "ucmp.", UNSIGNED, order },
    { "umax.", UNSIGNED, extreme, GEN_GE },
    { "umin.", UNSIGNED, extreme, GEN_LT },
    { "umul.with.overflow.", UNSIGNED, checked_product },
    { "usub.sat.", UNSIGNED, saturated, false },
    { "usub.with.overflow.", UNSIGNED, checked_sum, false },
};

bool gen_select_intrinsic(struct gen_selection *s, struct gen_call *call)
{
    const struct row *row = rows;
    while (!tg_has_prefix(call->name, row->name))
        if (++row == rows + TG_COUNT(rows))
            return false;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(call->instruction, 0));
    struct use u = { s->p,
                     .results = call->results,
                     .type = gen_type_of(s, type),
                     .width = gen_width(type),
                     .result_width = gen_width(LLVMTypeOf(call->instruction)),
                     .option = row->option,
                     .is_signed = row->kind == SIGNED };
    bool is_half = u.type == GEN_HF && row->select != classify;
    for (unsigned i = 0; (is_half || u.type == GEN_DF) && i < call->count; i++)
        call->args[i] = gen_promote(s->p, call->args[i]);
    u.type = is_half ? GEN_F : u.type;
    if (row->kind == UNSIGNED)
        u.type = u.type == GEN_Q ? GEN_UQ : GEN_UD;
    for (unsigned i = 0; row->kind != REAL && i < call->count; i++)
        call->args[i] = gen_extend(s->p, call->args[i], u.width, u.is_signed);
    u.a = call->args[0];
    u.b = call->args[1];
    u.c = call->args[2];
    call->results[0] = row->select(&u);
    if (is_half && call->results[0].type == GEN_F)
        call->results[0] = gen_convert(s->p, GEN_HF, call->results[0]);
    if (u.result_width == 1 && row->kind != REAL)
        call->results[0] = gen_is_odd(s->p, call->results[0]);
    return call->results[0].file;
}
