/* The loop that runs a thread, and the masks that say which lanes take part. */
#include "thread.h"

#include <stdlib.h>

enum {
    TURN = 1 << 14,
    MAX_INSTRUCTIONS = 1 << 24, /* far more than any test's thread needs */
};

uint32_t enabled_lanes(const struct thread *thread, const struct instruction *instruction)
{
    return instruction->lane_mask &
           (instruction->no_mask ? UINT32_MAX : thread->active >> instruction->first_channel);
}

static struct mask read_flag(const struct thread *thread, unsigned flag)
{
    unsigned at = FLAG_B + flag / 2 * 4, shift = flag % 2 * 16;
    return (struct mask){ load_dword(&thread->bytes[at]) >> shift,
                          load_dword(&thread->unknown[at]) >> shift };
}

/* Whether any bit of each group is set. One that is known to be set settles it. */
static struct mask any_in_groups(struct mask flag, unsigned size)
{
    struct mask any = {};
    for (uint64_t group = (1ULL << size) - 1; (uint32_t)group; group <<= size)
        if (flag.set & ~flag.unknown & group)
            any.set |= (uint32_t)group;
        else if (flag.unknown & group)
            any.unknown |= (uint32_t)group;
    return any;
}

struct mask predicate(const struct thread *thread, const struct instruction *instruction)
{
    /* 1 is plain. Then any and all alternate: across f0 and f1, and in groups of 2 to 32. */
    unsigned control = instruction->predicate;
    if (!control)
        return (struct mask){ UINT32_MAX, 0 };
    struct mask flag = read_flag(thread, instruction->flag);
    if (control > 1) {
        uint32_t all = control % 2 ? UINT32_MAX : 0; /* all is "not any not" */
        flag.set ^= all;
        if (control < 4) {
            struct mask other = read_flag(thread, instruction->flag ^ 2);
            flag = (struct mask){ flag.set | (other.set ^ all), flag.unknown | other.unknown };
        } else {
            flag = any_in_groups(flag, 1U << (control / 2 - 1));
        }
        flag.set ^= all;
    }
    if (instruction->predicate_inverted)
        flag.set = ~flag.set;
    return (struct mask){ flag.set >> instruction->first_channel,
                          flag.unknown >> instruction->first_channel };
}

uint32_t predicated_lanes(const struct thread *thread, const struct instruction *instruction,
                          const char *rule)
{
    uint32_t enabled = enabled_lanes(thread, instruction);
    struct mask mask = predicate(thread, instruction);
    REQUIRE(!(mask.unknown & enabled), rule,
            "the predicate of lanes 0x%x comes from unwritten bits", mask.unknown & enabled);
    return mask.set & enabled;
}

static const struct instruction *fetch(struct dispatch *dispatch, uint32_t ip)
{
    size_t index = ip / 8;
    if (index < dispatch->decoded_count && dispatch->decoded[index] && ip % 8 == 0)
        return dispatch->decoded[index];

    REQUIRE(ip % 8 == 0 && ip < dispatch->code_B, "out-of-bounds",
            "the kernel goes on at its byte %d", (int32_t)ip);
    if (index >= dispatch->decoded_count) {
        size_t count = 2 * index + 256;
        dispatch->decoded =
            enlarge(dispatch->decoded, dispatch->decoded_count, count, sizeof(void *));
        dispatch->decoded_count = count;
    }
    whereabouts.instruction = "the instruction";
    whereabouts.instruction_offset_B = ip;
    dispatch->decoded[index] = allocate(1, sizeof(struct instruction));
    decode(dispatch->decoded[index], dispatch->code + ip, dispatch->code_B - ip);
    return dispatch->decoded[index];
}

void thread_run(struct thread *thread)
{
    thread->blocked = false;
    for (unsigned step = 0; step < TURN && !thread->ended && !thread->blocked; step++) {
        const struct instruction *instruction = fetch(thread->dispatch, thread->ip);
        whereabouts.instruction = instruction->opcode->name;
        whereabouts.instruction_offset_B = thread->ip;
        thread->next_ip = thread->ip + instruction->size_B;
        if (instruction->opcode->control)
            instruction->opcode->control(thread, instruction);
        else
            execute_arithmetic(thread, instruction);
        if (thread->blocked)
            return;

        thread->ip = thread->next_ip;
        if (instruction->opcode->flags & LINGERS)
            validate_pair(instruction, fetch(thread->dispatch, thread->ip));
        if (thread->waiting)
            flow_arrive(thread, thread->ip);
        ++*instruction->tally;
        counters.instructions++;
        thread->executed++;
    }
    REQUIRE(thread->executed < MAX_INSTRUCTIONS, "endless-kernel",
            "a thread has run %d instructions", MAX_INSTRUCTIONS);
}

void dispatch_free(struct dispatch *dispatch)
{
    for (size_t i = 0; i < dispatch->decoded_count; i++)
        free(dispatch->decoded[i]);
    for (size_t i = 0; i < LENGTH(dispatch->surfaces); i++)
        free(dispatch->surfaces[i]);
    free(dispatch->decoded);
    free(dispatch->local);
    free(dispatch->local_unknown);
}
