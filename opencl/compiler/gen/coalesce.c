/*
 * A phi is two registers: each predecessor copies to the first, and the block copies that to the
 * second. Two registers that a copy joins can be one unless they are live at once with different
 * values. Instruction i reads at time 2i, and writes at 2i + 1.
 */
#include <stdlib.h>

#include "machine.h"

struct list {
    uint32_t item;
    struct list *next;
};

struct block {
    uint32_t start, end; /* times */
    struct list *predecessors;
    /* Of the register at hand. */
    uint32_t visitor, writer, written, value;
};

struct range {
    uint32_t start, end, value;
};

struct web {
    uint32_t leader;
    bool is_copied;
    struct list *references; /* instructions, last first */
    struct range *ranges;
    uint32_t count, room;
};

struct coalescing {
    struct gen_program *p;
    struct block *blocks;
    uint32_t *block_of, *stack;
    struct web *webs;
};

static void push(struct gen_program *p, struct list **list, uint32_t item)
{
    struct list *first = GEN_NEW(p, struct list, 1);
    *first = (struct list){ item, *list };
    *list = first;
}

static void find_blocks(struct coalescing *c)
{
    struct gen_program *p = c->p;
    uint32_t count = 0, *labelled = GEN_NEW(p, uint32_t, p->label_count);
    c->blocks = GEN_NEW(p, struct block, p->code.count + 1);
    c->block_of = GEN_NEW(p, uint32_t, p->code.count);
    for (uint32_t i = 0; i < p->code.count; i++) {
        const struct gen_instruction *at = &p->code.at[i];
        if (i && (at->opcode == GEN_LABEL || at[-1].opcode == GEN_JMPI)) {
            c->blocks[++count].start = 2 * i;
            if (at[-1].opcode != GEN_JMPI || at[-1].predicate.file)
                push(p, &c->blocks[count].predecessors, count - 1);
        }
        if (at->opcode == GEN_LABEL)
            labelled[at->label] = count;
        c->blocks[count].end = 2 * i + 1;
        c->block_of[i] = count;
    }
    GEN_EACH (at, p->code)
        if (at->opcode == GEN_JMPI)
            push(p, &c->blocks[labelled[at->label]].predecessors, c->block_of[at - p->code.at]);
    c->stack = GEN_NEW(p, uint32_t, count + 2);
}

static bool joins(const struct gen_program *p, const struct gen_instruction *copy)
{
    if (!gen_is_copy(copy))
        return false;
    struct gen_register to = p->registers[copy->to.number];
    struct gen_register from = p->registers[copy->from[0].number];
    return (to.is_phi || from.is_phi) && to.size_B == from.size_B && !from.fixed &&
           !copy->from[0].offset_B;
}

static void add_range(struct coalescing *c, struct web *web, struct range range)
{
    web->ranges = gen_grow(c->p, web->ranges, web->count, &web->room, sizeof range);
    web->ranges[web->count++] = range;
}

/* Follows a register from a time at which it is live back to where it was written. */
static void trace(struct coalescing *c, uint32_t number, uint32_t time)
{
    struct web *web = &c->webs[number];
    uint32_t depth = 0, mark = number + 1;
    for (struct block *block = &c->blocks[c->block_of[time / 2]];; time = block->end) {
        if (block->writer == mark && block->written <= time) {
            add_range(c, web, (struct range){ block->written, time, block->value });
        } else {
            add_range(c, web, (struct range){ block->start, time, number });
            for (struct list *edge = block->predecessors; edge; edge = edge->next) {
                if (c->blocks[edge->item].visitor != mark)
                    c->stack[depth++] = edge->item;
                c->blocks[edge->item].visitor = mark;
            }
        }
        if (!depth)
            return;
        block = &c->blocks[c->stack[--depth]];
    }
}

static int by_start(const void *a, const void *b)
{
    const struct range *first = a, *second = b;
    return (first->start > second->start) - (first->start < second->start);
}

static void tidy(struct web *web)
{
    uint32_t kept = 0;
    qsort(web->ranges, web->count, sizeof *web->ranges, by_start);
    for (uint32_t i = 1; i < web->count; i++) {
        struct range *last = &web->ranges[kept], next = web->ranges[i];
        if (next.start <= last->end + 1 && next.value == last->value)
            last->end = (uint32_t)tg_max(last->end, next.end);
        else
            web->ranges[++kept] = next;
    }
    web->count = kept + 1;
}

static void find_ranges(struct coalescing *c, uint32_t number)
{
    struct web *web = &c->webs[number];
    for (struct list *at = web->references; at; at = at->next) {
        struct gen_instruction *instruction = &c->p->code.at[at->item];
        struct block *block = &c->blocks[c->block_of[at->item]];
        if (instruction->to.file != GEN_VIRTUAL || instruction->to.number != number)
            continue;
        bool is_passed = c->p->registers[number].is_phi && joins(c->p, instruction);
        block->writer = number + 1;
        block->written = 2 * at->item + 1;
        block->value = is_passed ? instruction->from[0].number : number;
        add_range(c, web, (struct range){ block->written, block->written, block->value });
    }
    for (struct list *at = web->references; at; at = at->next) {
        struct gen_instruction *instruction = &c->p->code.at[at->item];
        GEN_EACH_VIRTUAL (operand, instruction)
            if (operand->number == number && !gen_is_written(instruction, operand))
                trace(c, number, 2 * at->item);
    }
    tidy(web);
}

static bool interfere(const struct web *a, const struct web *b)
{
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        struct range x = a->ranges[i], y = b->ranges[j];
        if (x.start <= y.end && y.start <= x.end && x.value != y.value)
            return true;
        i += x.end <= y.end;
        j += x.end > y.end;
    }
    return false;
}

static struct web *web_of(const struct coalescing *c, struct gen_operand operand)
{
    struct web *web = &c->webs[operand.number];
    while (web != &c->webs[web->leader])
        web = &c->webs[web->leader = c->webs[web->leader].leader];
    return web;
}

static void merge(struct coalescing *c, struct web *a, struct web *b)
{
    if (a == b || interfere(a, b))
        return;
    for (uint32_t i = 0; i < b->count; i++)
        add_range(c, a, b->ranges[i]);
    tidy(a);
    b->leader = a->leader;
}

static void find_webs(struct coalescing *c)
{
    struct gen_program *p = c->p;
    c->webs = GEN_NEW(p, struct web, p->register_count);
    GEN_EACH (copy, p->code)
        if (joins(p, copy))
            c->webs[copy->to.number].is_copied = c->webs[copy->from[0].number].is_copied = true;
    GEN_EACH (instruction, p->code)
        GEN_EACH_VIRTUAL (operand, instruction)
            if (c->webs[operand->number].is_copied)
                push(p, &c->webs[operand->number].references, (uint32_t)(instruction - p->code.at));
    for (uint32_t number = 0; number < p->register_count; number++) {
        c->webs[number].leader = number;
        if (c->webs[number].is_copied)
            find_ranges(c, number);
    }
}

void gen_coalesce(struct gen_program *p)
{
    struct coalescing c = { p };
    find_blocks(&c);
    find_webs(&c);
    /* From the end, so that a loop's own copies come before those on the way into it. */
    for (uint32_t i = p->code.count; i--;) {
        struct gen_instruction *copy = &p->code.at[i];
        if (joins(p, copy))
            merge(&c, web_of(&c, copy->to), web_of(&c, copy->from[0]));
    }
    GEN_EACH (instruction, p->code)
        GEN_EACH_VIRTUAL (operand, instruction)
            operand->number = web_of(&c, *operand)->leader;
}
