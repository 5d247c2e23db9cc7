/*
 * Branches. Channels that leave the path wait at an instruction. When none is left on it, the
 * thread skips to JIP, the next place where some may be waiting.
 */
#include "thread.h"

void flow_arrive(struct thread *thread, uint32_t ip)
{
    FOR_EACH_BIT(channel, thread->waiting)
    if (thread->resume_ip[channel] == ip) {
        thread->waiting &= ~(1U << channel);
        thread->active |= 1U << channel;
    }
}

static void park(struct thread *thread, uint32_t channels, uint32_t ip)
{
    FOR_EACH_BIT(channel, channels)
    thread->resume_ip[channel] = ip;
    thread->active &= ~channels;
    thread->waiting |= channels;
}

/* The active channels whose predicate holds. A branch of one lane decides for all of them. */
static uint32_t taking(const struct thread *thread, const struct instruction *instruction)
{
    if (instruction->lanes > 1)
        return predicated_lanes(thread, instruction, "unwritten-branch")
                   << instruction->first_channel &
               thread->active;
    struct mask mask = predicate(thread, instruction);
    REQUIRE(!(mask.unknown & 1), "unwritten-branch", "the predicate comes from unwritten bits");
    return mask.set & 1 ? thread->active : 0;
}

static void branch_forward(struct thread *thread, const struct instruction *instruction,
                           uint32_t channels, int32_t distance_B)
{
    park(thread, channels, thread->ip + distance_B);
    flow_arrive(thread, thread->next_ip);
    if (!thread->active)
        thread->next_ip = thread->ip + instruction->jip;
}

static void branch_back(struct thread *thread, uint32_t channels, int32_t distance_B)
{
    if (!channels)
        return;
    park(thread, thread->active & ~channels, thread->next_ip);
    thread->next_ip = thread->ip + distance_B;
}

void flow_if(struct thread *thread, const struct instruction *instruction)
{
    branch_forward(thread, instruction, thread->active & ~taking(thread, instruction),
                   instruction->jip);
}

void flow_else(struct thread *thread, const struct instruction *instruction)
{
    branch_forward(thread, instruction, thread->active, instruction->uip);
}

void flow_join(struct thread *thread, const struct instruction *instruction)
{
    branch_forward(thread, instruction, 0, 0);
}

void flow_while(struct thread *thread, const struct instruction *instruction)
{
    branch_back(thread, taking(thread, instruction), instruction->jip);
}

/* UIP is the loop's while, and the channels go on after it. */
void flow_break(struct thread *thread, const struct instruction *instruction)
{
    uint32_t loop_end = thread->ip + instruction->uip;
    REQUIRE(fits(loop_end, 8, thread->dispatch->code_B), "out-of-bounds",
            "the loop ends outside the kernel");
    bool compacted = bit(load_dword(thread->dispatch->code + loop_end), 29);
    branch_forward(thread, instruction, taking(thread, instruction),
                   instruction->uip + (compacted ? 8 : 16));
}

void flow_continue(struct thread *thread, const struct instruction *instruction)
{
    branch_forward(thread, instruction, taking(thread, instruction), instruction->uip);
}

/* Without branch control it is like if: the channels whose predicate fails are those that go. */
void flow_goto(struct thread *thread, const struct instruction *instruction)
{
    uint32_t channels = taking(thread, instruction);
    if (!instruction->branch_control)
        channels ^= thread->active;
    if (instruction->uip > 0)
        branch_forward(thread, instruction, channels, instruction->uip);
    else
        branch_back(thread, channels, instruction->uip);
}

static uint32_t scalar_source(struct thread *thread, const struct operand *source)
{
    struct values value;
    REQUIRE(!operand_load(thread, source, 1, 1, &value), "unwritten-branch",
            "the target comes from unwritten bits");
    return (uint32_t)value.integer[0];
}

/* The whole thread jumps, and counts from the next instruction. */
void flow_jmpi(struct thread *thread, const struct instruction *instruction)
{
    REQUIRE(instruction->lanes == 1 && instruction->no_mask, "execution-size",
            "it must have one lane and no mask");
    if (predicated_lanes(thread, instruction, "unwritten-branch"))
        thread->next_ip += scalar_source(thread, &instruction->sources[1]);
}

void flow_call(struct thread *thread, const struct instruction *instruction)
{
    const struct operand *link = &instruction->destination;
    REQUIRE(link->file == GENERAL && !link->indirect && link->start_B % 8 == 0, "illegal-operand",
            "the return address needs two aligned dwords");
    uint32_t channels = taking(thread, instruction);
    if (!channels)
        return;
    thread_set(thread, (unsigned)link->start_B, (uint32_t[]){ thread->next_ip, channels }, 8);
    branch_back(thread, channels, instruction->jip);
}

void flow_return(struct thread *thread, const struct instruction *instruction)
{
    uint32_t ip = scalar_source(thread, &instruction->sources[0]);
    park(thread, taking(thread, instruction), ip);
    flow_arrive(thread, thread->next_ip);
    if (!thread->active)
        thread->next_ip = ip;
}

void flow_wait(struct thread *thread, const struct instruction *instruction)
{
    (void)instruction;
    thread->blocked = thread->barriers_awaited == thread->dispatch->barriers_passed;
    thread->barriers_awaited += !thread->blocked;
}

void flow_nop(struct thread *thread, const struct instruction *instruction)
{
    (void)thread;
    (void)instruction;
}
