/*
 * Linear scan. Blocks follow their dominators, so a register is live from its first mention to its
 * last, and through every loop that starts between the two. An instruction's result never shares
 * with a source that dies there, so halving it cannot overwrite what the second half reads.
 */
#include <assert.h>
#include <stdlib.h>

#include "machine.h"

struct interval {
    uint32_t number, start, end; /* an end of 0 means that it is never mentioned */
    uint32_t place_B;
    float weight; /* its mentions, with those in loops counting more */
};

struct scan {
    struct gen_program *p;
    struct interval *intervals;
    uint8_t taken[GEN_LAST_REGISTER]; /* a bit for each dword */
    struct interval *active[8 * GEN_LAST_REGISTER];
    uint32_t active_count;
    bool *spilled;
};

/* For each instruction, the last jump back to it. Times count from 1. */
static uint32_t *find_loops(struct gen_program *p)
{
    uint32_t *labelled = GEN_NEW(p, uint32_t, p->label_count);
    uint32_t *ends = GEN_NEW(p, uint32_t, p->code.count + 2);
    for (uint32_t time = 1; time <= p->code.count; time++) {
        const struct gen_instruction *instruction = &p->code.at[time - 1];
        if (instruction->opcode == GEN_LABEL)
            labelled[instruction->label] = time;
        else if (instruction->opcode == GEN_JMPI && labelled[instruction->label])
            ends[labelled[instruction->label]] = time;
    }
    return ends;
}

static struct interval *find_intervals(struct gen_program *p)
{
    struct interval *intervals = GEN_NEW(p, struct interval, p->register_count);
    uint32_t *ends = find_loops(p), *next_loop = GEN_NEW(p, uint32_t, p->code.count + 2);
    for (uint32_t time = 1, loop_end = 0; time <= p->code.count; time++) {
        loop_end = (uint32_t)tg_max(loop_end, ends[time]);
        GEN_EACH_VIRTUAL (operand, &p->code.at[time - 1]) {
            struct interval *interval = &intervals[operand->number];
            if (!interval->end && !p->registers[operand->number].fixed)
                interval->start = time;
            interval->number = operand->number;
            interval->end = time;
            interval->weight += time <= loop_end ? 8 : 1;
        }
    }
    for (uint32_t time = p->code.count + 1, next = UINT32_MAX; time--;) {
        next_loop[time] = next;
        next = ends[time] ? time : next;
    }
    for (struct interval *it = intervals; it < intervals + p->register_count; it++)
        for (uint32_t loop = next_loop[it->start]; loop <= it->end; loop = next_loop[loop])
            it->end = (uint32_t)tg_max(it->end, ends[loop]);
    return intervals;
}

static uint32_t size_of(const struct scan *scan, const struct interval *interval)
{
    return (uint32_t)tg_round_up(scan->p->registers[interval->number].size_B, 4);
}

static void toggle(struct scan *scan, const struct interval *interval)
{
    for (uint32_t at_B = interval->place_B; at_B < interval->place_B + size_of(scan, interval);
         at_B += 4)
        scan->taken[at_B / GEN_REGISTER_B] ^= 1 << at_B % GEN_REGISTER_B / 4;
}

/* Scalars fill the registers from the top, and vectors from the bottom. 0 if there is no room. */
static uint32_t find_room_B(const struct scan *scan, uint32_t size_B)
{
    if (size_B < GEN_REGISTER_B) {
        uint32_t empty_B = 0, dwords = size_B / 4;
        for (uint32_t number = GEN_LAST_REGISTER; --number;) {
            uint8_t taken = scan->taken[number];
            empty_B = empty_B || taken ? empty_B : number * GEN_REGISTER_B;
            for (uint32_t dword = 0; taken && taken != UINT8_MAX && dword < 8; dword += dwords)
                if (!(taken >> dword & ((1U << dwords) - 1)))
                    return number * GEN_REGISTER_B + 4 * dword;
        }
        return empty_B;
    }
    for (uint32_t number = 1, run = 0; number < GEN_LAST_REGISTER; number++) {
        run = scan->taken[number] ? 0 : run + 1;
        if (run * GEN_REGISTER_B >= size_B)
            return (number + 1 - run) * GEN_REGISTER_B;
    }
    return 0;
}

static void release(struct scan *scan, uint32_t index)
{
    toggle(scan, scan->active[index]);
    scan->active[index] = scan->active[--scan->active_count];
}

/* Spills what frees the most room for the longest, for the fewest messages. */
static void evict(struct scan *scan, uint32_t now)
{
    uint32_t chosen = 0;
    float best = 0;
    for (uint32_t i = 0; i < scan->active_count; i++) {
        const struct interval *interval = scan->active[i];
        struct gen_register info = scan->p->registers[interval->number];
        float gain = (float)(interval->end - now + 1) * (float)info.size_B / interval->weight;
        if (!info.fixed && !info.is_brief && gain > best) {
            best = gain;
            chosen = i;
        }
    }
    if (!best)
        gen_refuse(scan->p, "arguments that leave too few registers");
    assert(scan->active[chosen]);
    scan->spilled[scan->active[chosen]->number] = true;
    release(scan, chosen);
}

static int by_start(const void *a, const void *b)
{
    const struct interval *first = *(struct interval *const *)a;
    const struct interval *second = *(struct interval *const *)b;
    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    return first->number < second->number ? -1 : 1;
}

/* False if something had to be spilled. */
static bool place_all(struct scan *scan)
{
    struct gen_program *p = scan->p;
    struct interval **order = GEN_NEW(p, struct interval *, p->register_count);
    uint32_t count = 0;
    bool fits = true;
    for (uint32_t number = 0; number < p->register_count; number++)
        if (scan->intervals[number].end)
            order[count++] = &scan->intervals[number];
    qsort(order, count, sizeof(struct interval *), by_start);

    for (uint32_t n = 0; n < count; n++) {
        struct interval *interval = order[n];
        for (uint32_t i = scan->active_count; i--;)
            if (scan->active[i]->end < interval->start)
                release(scan, i);
        interval->place_B = p->registers[interval->number].fixed * GEN_REGISTER_B;
        while (!interval->place_B &&
               !(interval->place_B = find_room_B(scan, size_of(scan, interval)))) {
            if (p->lanes > 8)
                return false;
            evict(scan, interval->start);
            fits = false;
        }
        toggle(scan, interval);
        scan->active[scan->active_count++] = interval;
    }
    return fits;
}

bool gen_allocate_registers(struct gen_program *p)
{
    struct scan scan;
    for (;; gen_spill(p, scan.spilled)) {
        scan =
            (struct scan){ p, find_intervals(p), .spilled = GEN_NEW(p, bool, p->register_count) };
        if (place_all(&scan))
            break;
        if (p->lanes > 8)
            return false;
    }
    GEN_EACH (instruction, p->code) {
        GEN_EACH_VIRTUAL (operand, instruction) {
            operand->file = GEN_GENERAL;
            operand->offset_B += scan.intervals[operand->number].place_B;
            operand->number = 0;
        }
    }
    return true;
}
