/* Lays out messages. One with two operands can take its first value from where that lies. */
#include "emit.h"

static unsigned room_B(struct gen_operand value, unsigned lanes)
{
    return (unsigned)(tg_max(gen_size_B(value), 4) * tg_max(lanes, 8));
}

static bool lie_ready(const struct gen_operand *values, unsigned count, unsigned lanes)
{
    for (unsigned i = 0; i < count; i++) {
        struct gen_operand value = values[i];
        if (value.file != GEN_VIRTUAL || value.stride != 1 || gen_size_B(value) < 4 ||
            value.negate || value.absolute || value.number != values[0].number ||
            value.offset_B != values[0].offset_B + i * room_B(value, lanes))
            return false;
    }
    return true;
}

static struct gen_operand copy(struct gen_program *p, const struct gen_operand *values,
                               unsigned count, unsigned lanes, unsigned first_lane)
{
    struct gen_operand whole = gen_register(p, 0), to = whole;
    for (unsigned i = 0; i < count; i++) {
        struct gen_operand from = values[i];
        to.type = gen_size_B(from) < 4 ? GEN_D : from.type;
        to.stride = lanes > 1;
        if (from.stride)
            from.offset_B += first_lane * from.stride * gen_size_B(from);
        gen_emit(p, (struct gen_instruction){ GEN_MOV, lanes, .to = to, .from = { from } });
        to.offset_B += room_B(from, lanes);
    }
    p->registers[whole.number].size_B = to.offset_B;
    return whole;
}

static struct gen_operand gather(struct gen_program *p, const struct gen_send *send, unsigned first,
                                 unsigned count, struct gen_operand other, uint8_t *length)
{
    const struct gen_operand *values = send->values + first;
    struct gen_operand whole = values[0];
    for (unsigned i = 0; i < count; i++)
        *length += room_B(values[i], send->lanes) / GEN_REGISTER_B;
    /* The two operands may not share a register. */
    if (!lie_ready(values, count, send->lanes) || (count > 1 && send->lanes < p->lanes) ||
        (other.file == GEN_VIRTUAL && other.number == whole.number))
        return copy(p, values, count, send->lanes, send->first_lane);
    whole.offset_B += send->first_lane * gen_size_B(whole);
    return whole;
}

void gen_send(struct gen_program *p, struct gen_send send)
{
    struct gen_instruction instruction = {
        GEN_SEND,
        send.lanes,
        send.first_lane,
        .to = send.to.file ? send.to : gen_special(GEN_NULL, GEN_UD, 0),
        .predicate = send.mask,
        .from = { send.header },
        .message = send.message,
    };
    uint8_t *lengths = instruction.message.lengths;
    unsigned sent = !send.header.file;
    if (send.header.file)
        lengths[0] = 1;
    else
        instruction.from[0] = gather(p, &send, 0, 1, send.header, &lengths[0]);
    if (sent < send.count) {
        instruction.opcode = GEN_SENDS;
        instruction.from[1] =
            gather(p, &send, sent, send.count - sent, instruction.from[0], &lengths[1]);
    }
    gen_add(p, instruction);
}
