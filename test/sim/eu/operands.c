/* Gathers an operand's lanes from the registers, and scatters them back. */
#include "thread.h"

/* Adds the address registers to an indirect operand's offsets. Disabled lanes get r0's. */
static const int16_t *resolve(const struct thread *thread, const struct operand *operand,
                              uint32_t enabled, int16_t *offsets_B)
{
    if (!operand->indirect)
        return operand->offsets_B;
    memset(offsets_B, 0, MAX_LANES * sizeof *offsets_B);
    int size_B = (int)types[operand->type].size_B;
    FOR_EACH_BIT(lane, enabled)
    {
        unsigned subregister =
            operand->address_subregister + (operand->address_per_row ? lane / operand->width : 0);
        REQUIRE(subregister < 16, "register-range", "there is no a0.%u", subregister);
        unsigned at = ADDRESS_B + 2 * subregister;
        REQUIRE(!(uint16_t)load_dword(&thread->unknown[at]), "unwritten-address",
                "a0.%u comes from unwritten bits", subregister);
        int offset_B = (uint16_t)load_dword(&thread->bytes[at]) + operand->offsets_B[lane];
        REQUIRE(offset_B >= 0 && offset_B < GENERAL_B && offset_B % size_B == 0, "register-range",
                "lane %u points at byte %d of the registers", lane, offset_B);
        offsets_B[lane] = (int16_t)offset_B;
    }
    return offsets_B;
}

bool operand_load(struct thread *thread, const struct operand *operand, unsigned lanes,
                  uint32_t enabled, struct values *values)
{
    if (operand->file == IMMEDIATE) {
        for (unsigned lane = 0; lane < lanes; lane++) {
            values->integer[lane] = operand->immediates[lane % 8];
            values->unknown[lane] = 0;
        }
        return false;
    }
    if (operand->file == ARCHITECTURE) {
        thread_set(thread, CHANNEL_ENABLE_B, &thread->active, sizeof thread->active);
        thread_set(thread, TIMESTAMP_B, &counters.instructions, sizeof counters.instructions);
    }

    int16_t resolved[MAX_LANES];
    const int16_t *offsets_B = resolve(thread, operand, enabled, resolved);
    uint64_t keep = UINT64_MAX >> (64 - 8 * types[operand->type].size_B), any_unknown = 0;
    /* It reads 8 bytes whatever the type: the register file ends in unused space. */
    for (unsigned lane = 0; lane < lanes; lane++) {
        uint64_t value, unknown;
        memcpy(&value, &thread->bytes[offsets_B[lane]], sizeof value);
        memcpy(&unknown, &thread->unknown[offsets_B[lane]], sizeof unknown);
        values->integer[lane] = value & keep;
        values->unknown[lane] = unknown & keep;
        any_unknown |= unknown & keep;
    }
    return any_unknown;
}

static inline void scatter(struct thread *thread, const int16_t *offsets_B, uint32_t enabled,
                           const struct values *values, size_t size_B)
{
    FOR_EACH_BIT(lane, enabled)
    {
        int16_t at = offsets_B[lane];
        memcpy(&thread->bytes[at], &values->integer[lane], size_B);
        memcpy(&thread->unknown[at], &values->unknown[lane], size_B);
    }
}

void operand_store(struct thread *thread, const struct operand *operand, uint32_t enabled,
                   const struct values *values)
{
    if (operand->file == NULL_REGISTER)
        return;
    int16_t resolved[MAX_LANES];
    const int16_t *offsets_B = resolve(thread, operand, enabled, resolved);
    /* Constant sizes let the compiler inline the copies. */
    switch (types[operand->type].size_B) {
    case 1:
        scatter(thread, offsets_B, enabled, values, 1);
        break;
    case 2:
        scatter(thread, offsets_B, enabled, values, 2);
        break;
    case 4:
        scatter(thread, offsets_B, enabled, values, 4);
        break;
    default:
        scatter(thread, offsets_B, enabled, values, 8);
    }
}
