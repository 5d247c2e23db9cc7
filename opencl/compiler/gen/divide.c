/* Integer division. The hardware has it for 32 bits. */
#include "select.h"

static struct gen_operand subtract(struct gen_program *p, enum gen_type type, struct gen_operand a,
                                   struct gen_operand b)
{
    return gen_binary(p, GEN_ADD, type, a, gen_negated(gen_convert(p, type, b)));
}

/*
 * Each step takes off a multiple of the divisor that floats estimate, on the low side by at most
 * 2^-19. After four, less than twice the divisor is left.
 */
static struct gen_operand divide_wide(struct gen_program *p, struct gen_operand rest,
                                      struct gen_operand divisor, bool wants_remainder)
{
    struct gen_operand quotient = {};
    struct gen_operand inverse =
        gen_binary(p, GEN_FDIV, GEN_F, gen_real(1 - 0x1p-20F), gen_convert(p, GEN_F, divisor));
    for (int step = 0; step < 4; step++) {
        struct gen_operand part =
            gen_binary(p, GEN_MUL, GEN_F, gen_convert(p, GEN_F, rest), inverse);
        part = gen_convert(p, GEN_UQ, part);
        rest = gen_view(subtract(p, GEN_Q, rest, gen_multiply(p, GEN_Q, part, divisor)), GEN_UQ, 0);
        quotient = step ? gen_binary(p, GEN_ADD, GEN_UQ, quotient, part) : part;
    }
    struct gen_operand last = wants_remainder
                                  ? gen_view(subtract(p, GEN_Q, rest, divisor), GEN_UQ, 0)
                                  : gen_binary(p, GEN_ADD, GEN_UQ, quotient, gen_integer(1));
    return gen_choose(p, GEN_UQ, gen_compare_integers(p, GEN_GE, rest, divisor, false), last,
                      wants_remainder ? rest : quotient);
}

/* Negates where `sign` is -1. */
static struct gen_operand with_sign(struct gen_program *p, struct gen_operand number,
                                    struct gen_operand sign)
{
    return gen_view(subtract(p, GEN_Q, gen_binary(p, GEN_XOR, GEN_Q, number, sign), sign), GEN_UQ,
                    0);
}

static struct gen_operand sign_of(struct gen_program *p, struct gen_operand number)
{
    return gen_binary(p, GEN_ASR, GEN_Q, number, gen_integer(63));
}

/* A negative number must be raised first, so that the shift rounds towards zero. */
static struct gen_operand divide_by_shift(struct gen_program *p, struct gen_operand a,
                                          uint64_t divisor, bool wants_remainder)
{
    enum gen_type type = gen_size_B(a) == 8 ? GEN_Q : GEN_D;
    struct gen_operand raised = gen_binary(p, GEN_ADD, type, a, gen_integer((int64_t)divisor - 1));
    raised =
        gen_choose(p, type, gen_compare_integers(p, GEN_LT, a, gen_integer(0), true), raised, a);
    if (wants_remainder)
        return subtract(p, type, a,
                        gen_binary(p, GEN_AND, type, raised, gen_integer(-(int64_t)divisor)));
    return gen_binary(p, GEN_ASR, type, raised, gen_integer(__builtin_ctzll(divisor)));
}

struct gen_operand gen_divide(struct gen_program *p, struct gen_operand a, struct gen_operand b,
                              bool is_signed, bool wants_remainder)
{
    if (is_signed && b.file == GEN_IMMEDIATE && (int64_t)b.bits > 0 && tg_is_power_of_two(b.bits))
        return divide_by_shift(p, a, b.bits, wants_remainder);
    if (gen_size_B(a) < 8 && gen_size_B(b) < 8) {
        enum gen_type type = is_signed ? GEN_D : GEN_UD;
        a = gen_convert(p, type, a);
        return gen_binary(p, wants_remainder ? GEN_REMAINDER : GEN_QUOTIENT, type, a,
                          gen_convert(p, type, b));
    }
    if (!is_signed)
        return divide_wide(p, a, b, wants_remainder);
    struct gen_operand sign = sign_of(p, a), other = sign_of(p, b);
    a = with_sign(p, a, sign);
    struct gen_operand result = divide_wide(p, a, with_sign(p, b, other), wants_remainder);
    return with_sign(p, result,
                     wants_remainder ? sign : gen_binary(p, GEN_XOR, GEN_Q, sign, other));
}
