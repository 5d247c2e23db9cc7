/* The payload is in registers when a thread starts, so a literal there costs no instruction. */
#include <string.h>

#include "emit.h"

uint32_t gen_reserve_payload(struct gen_program *p, uint32_t size_B)
{
    size_B = tg_max(size_B, 1); /* a struct may be empty */
    uint32_t align_B = size_B >= GEN_REGISTER_B ? GEN_REGISTER_B : tg_min(size_B & -size_B, 8);
    uint32_t offset_B = (uint32_t)tg_round_up(p->payload_B, align_B);
    if (!tg_range_fits(offset_B, size_B, sizeof p->payload))
        gen_refuse(p, "arguments of more than %zu bytes", sizeof p->payload);
    p->payload_B = offset_B + size_B;
    return offset_B;
}

/* Each register is a value of its own, so that it is free for others once it has been read. */
struct gen_operand gen_payload(struct gen_program *p, uint32_t offset_B, enum gen_type type)
{
    struct gen_operand *whole = &p->payload_registers[offset_B / GEN_REGISTER_B];
    if (!whole->file)
        *whole = gen_register(p, GEN_REGISTER_B);
    return (struct gen_operand){ GEN_VIRTUAL, type, .number = whole->number,
                                 .offset_B = offset_B % GEN_REGISTER_B };
}

struct gen_operand gen_literal(struct gen_program *p, struct gen_operand immediate)
{
    if (immediate.file != GEN_IMMEDIATE)
        return immediate;
    uint32_t size_B = gen_size_B(immediate), offset_B;
    for (uint32_t i = 0; i < p->literal_count; i++) {
        offset_B = p->literals[i].start_B;
        if (p->literals[i].size_B == size_B &&
            !memcmp(&p->payload[offset_B], &immediate.bits, size_B))
            return gen_payload(p, offset_B, immediate.type);
    }
    if (p->literal_count == TG_COUNT(p->literals) || p->payload_B > sizeof p->payload / 2)
        return gen_unary(p, GEN_MOV, immediate.type, immediate);
    offset_B = gen_reserve_payload(p, size_B);
    p->literals[p->literal_count++] = (struct tg_gen_part){ offset_B, size_B };
    memcpy(&p->payload[offset_B], &immediate.bits, size_B);
    return gen_payload(p, offset_B, immediate.type);
}
