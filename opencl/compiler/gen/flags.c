/*
 * Each mask has a home in the general registers, and between labels the flags are a cache of those.
 * A mask that is made in a flag is stored at once: where nothing reads the home, that is dead code.
 */
#include "machine.h"

enum {
    FLAG_COUNT = 4
};

struct cache {
    struct gen_program *p;
    struct gen_operand masks[FLAG_COUNT];
    /* For each register, where it is first a predicate, and next read. 0 if not before a label. */
    uint32_t *next_predicate, *next_read;
};

static struct gen_operand flag_operand(int flag, bool negate)
{
    struct gen_operand operand = gen_special(GEN_FLAGS + flag / 2, GEN_UW, flag % 2 * 2);
    operand.negate = negate;
    return operand;
}

static int find(const struct cache *cache, struct gen_operand mask)
{
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (mask.file == GEN_VIRTUAL && mask.type == GEN_UW && !mask.stride &&
            cache->masks[flag].file && cache->masks[flag].bits == mask.bits)
            return flag;
    return -1;
}

/* Takes the flag whose mask is needed last. */
static int claim(struct cache *cache, struct gen_operand mask)
{
    int chosen = 0;
    uint32_t latest = 0;
    for (int flag = 0; flag < FLAG_COUNT; flag++) {
        struct gen_operand held = cache->masks[flag];
        uint32_t next = held.file ? cache->next_read[held.number] - 1 : UINT32_MAX;
        if (next > latest) {
            latest = next;
            chosen = flag;
        }
    }
    cache->masks[chosen] = mask;
    return chosen;
}

static void move(struct gen_program *p, struct gen_operand to, struct gen_operand from)
{
    to.negate = from.negate = false;
    gen_add(p, (struct gen_instruction){ GEN_MOV, 1, .to = to, .from = { from } });
}

static int load(struct cache *cache, struct gen_operand mask)
{
    int flag = find(cache, mask);
    if (flag < 0) {
        flag = claim(cache, mask);
        move(cache->p, flag_operand(flag, false), mask);
    }
    return flag;
}

/* Only an instruction's first source may be a flag. */
static void read_flags(const struct cache *cache, struct gen_instruction *instruction)
{
    struct gen_operand *from = instruction->from;
    bool is_logic = instruction->opcode >= GEN_AND && instruction->opcode <= GEN_XOR;
    if (is_logic && find(cache, from[1]) >= 0 &&
        (find(cache, from[0]) < 0 || !cache->next_read[from[1].number])) {
        struct gen_operand first = from[0];
        from[0] = from[1];
        from[1] = first;
    }
    int flag = find(cache, from[0]);
    if (flag >= 0)
        from[0] = flag_operand(flag, from[0].negate);
}

static void assign(struct cache *cache, struct gen_instruction instruction)
{
    struct gen_operand made = instruction.flag, to = instruction.to;
    int flag = -1;
    if (instruction.lanes == 1 && instruction.opcode >= GEN_MOV && instruction.opcode <= GEN_XOR &&
        !instruction.predicate.file)
        read_flags(cache, &instruction);
    if (instruction.predicate.file) {
        flag = load(cache, instruction.predicate);
        instruction.predicate = flag_operand(flag, instruction.predicate.negate);
    }
    if (made.file) {
        flag = flag < 0 ? claim(cache, made) : flag;
        cache->masks[flag] = made;
        instruction.flag = flag_operand(flag, false);
    } else if (to.file == GEN_VIRTUAL && to.type == GEN_UW && cache->next_predicate[to.number] &&
               instruction.opcode != GEN_MOV && !cache->p->registers[to.number].is_phi &&
               flag < 0) {
        made = to;
        flag = claim(cache, made);
        instruction.to = flag_operand(flag, false);
    }
    gen_add(cache->p, instruction);
    if (made.file)
        move(cache->p, made, flag_operand(flag, false));
}

void gen_assign_flags(struct gen_program *p)
{
    struct gen_code code = gen_rewrite(p);
    struct cache cache = { p, .next_predicate = GEN_NEW(p, uint32_t, p->register_count),
                           .next_read = GEN_NEW(p, uint32_t, p->register_count) };
    uint32_t *later = GEN_NEW(p, uint32_t, (size_t)code.count *GEN_ROLES);
    for (uint32_t i = code.count, label = code.count; i--;) {
        struct gen_instruction *instruction = &code.at[i];
        label = instruction->opcode == GEN_LABEL ? i : label;
        GEN_EACH_VIRTUAL (operand, instruction) {
            uint32_t *next = &cache.next_read[operand->number];
            later[i * GEN_ROLES + (operand - instruction->operands)] = *next < label ? *next : 0;
            *next = i;
            if (operand == &instruction->predicate)
                cache.next_predicate[operand->number] = i;
            else if (operand == &instruction->to && cache.next_predicate[operand->number] > label)
                cache.next_predicate[operand->number] = 0;
        }
    }
    for (uint32_t i = 0; i < code.count; i++) {
        struct gen_instruction *instruction = &code.at[i];
        for (int flag = 0; instruction->opcode == GEN_LABEL && flag < FLAG_COUNT; flag++)
            cache.masks[flag].file = GEN_ABSENT;
        GEN_EACH_VIRTUAL (operand, instruction)
            cache.next_read[operand->number] =
                later[i * GEN_ROLES + (operand - instruction->operands)];
        assign(&cache, *instruction);
    }
}
