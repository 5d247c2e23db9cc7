/* The send instructions: they gather a payload and hand it to a unit. */
#include "message.h"

enum unit {
    SAMPLER = 2,
    GATEWAY = 3,
    SPAWNER = 7,
    CONSTANT_CACHE = 9,
    DATA_PORT_0 = 10,
    DATA_PORT_1 = 12,
};

enum {
    FIRST_END_REGISTER = 112
};

void message_expect(const struct message *message, unsigned length, unsigned response_length)
{
    length += message->has_header;
    REQUIRE(message->length == length && message->response_length == response_length,
            "message-length", "descriptor 0x%08x sends %u and gets %u registers, not %u and %u",
            message->descriptor, length, response_length, message->length,
            message->response_length);
}

unsigned message_lanes(const struct message *message, unsigned lanes)
{
    REQUIRE(lanes, "illegal-message", "descriptor 0x%08x has a SIMD mode that is not simulated",
            message->descriptor);
    REQUIRE(message->lanes <= lanes, "execution-size", "%u lanes send a message of %u",
            message->lanes, lanes);
    return lanes;
}

static uint32_t payload_dword(const struct message *message, unsigned index, const char *rule)
{
    REQUIRE(!load_dword(&message->unknown[4 * index]), rule,
            "dword %u of the payload's register %u comes from unwritten bits", index % 8,
            index / 8);
    return load_dword(&message->payload[4 * index]);
}

uint32_t header_dword(const struct message *message, unsigned index)
{
    REQUIRE(message->has_header, "illegal-message", "descriptor 0x%08x needs a header",
            message->descriptor);
    return payload_dword(message, index, "unwritten-address");
}

uint32_t parameter(const struct message *message, unsigned index)
{
    return payload_dword(message, 8 * message->has_header + index, "unwritten-address");
}

uint32_t data_dword(const struct message *message, unsigned index)
{
    return payload_dword(message, 8 * message->has_header + index, "unwritten-store");
}

void respond(const struct message *message, unsigned index, uint32_t value)
{
    thread_set(message->thread, message->response_B + 4 * index, &value, sizeof value);
}

static void barrier(struct message *message)
{
    struct thread *thread = message->thread;
    struct dispatch *dispatch = thread->dispatch;
    message_expect(message, 1, 0);
    REQUIRE(dispatch->has_barrier, "barrier", "the interface descriptor enables no barrier");
    REQUIRE(bits(parameter(message, 2), 27, 24) == dispatch->barrier_id, "barrier",
            "the barrier's id is not the one in r0.2");
    REQUIRE(thread->barriers_signalled++ == thread->barriers_awaited, "barrier",
            "a thread signals again before it has waited");
    if (++dispatch->at_barrier == dispatch->thread_count) {
        dispatch->at_barrier = 0;
        dispatch->barriers_passed++;
    }
}

static void end_thread(struct message *message)
{
    struct thread *thread = message->thread;
    message_expect(message, 1, 0);
    /* The spawner frees the thread's resources by the id that it gave in r0.5. */
    REQUIRE(bits(parameter(message, 5), 9, 0) == thread->id, "end-of-thread",
            "the payload is not a copy of r0");
    REQUIRE(!thread->waiting, "lost-channels", "channels 0x%x branched away and never rejoined",
            thread->waiting);
    thread->ended = true;
}

#define SAMPLER_TYPE(type) SAMPLER, 0x6001f000, (type) << 12
#define PORT_TYPE(unit, type) unit, 0x7c000, (type) << 14

static const struct message_kind {
    const char *name;
    enum unit unit;
    uint32_t mask, value; /* of the descriptor */
    message_handler *run;
} kinds[] = {
    { "sample", SAMPLER_TYPE(0), sample_lz }, /* a kernel has no derivatives */
    { "sample_l", SAMPLER_TYPE(2), sample_l },
    { "ld", SAMPLER_TYPE(7), load_texel },
    { "sample_lz", SAMPLER_TYPE(24), sample_lz },
    { "ld_lz", SAMPLER_TYPE(26), load_texel_lz },
    { "barrier", GATEWAY, 0x80007, 4, barrier },
    { "end_of_thread", SPAWNER, 0x80001, 0, end_thread },

    { "constant_block_read", PORT_TYPE(CONSTANT_CACHE, 0), block_read },
    { "constant_unaligned_block_read", PORT_TYPE(CONSTANT_CACHE, 1), unaligned_block_read },
    { "constant_dword_gather", PORT_TYPE(CONSTANT_CACHE, 3), dword_gather },
    { "block_read", PORT_TYPE(DATA_PORT_0, 0), block_read },
    { "unaligned_block_read", PORT_TYPE(DATA_PORT_0, 1), unaligned_block_read },
    { "dword_gather", PORT_TYPE(DATA_PORT_0, 3), dword_gather },
    { "byte_gather", PORT_TYPE(DATA_PORT_0, 4), byte_gather },
    { "fence", PORT_TYPE(DATA_PORT_0, 7), memory_fence },
    { "block_write", PORT_TYPE(DATA_PORT_0, 8), block_write },
    { "dword_scatter", PORT_TYPE(DATA_PORT_0, 11), dword_scatter },
    { "byte_scatter", PORT_TYPE(DATA_PORT_0, 12), byte_scatter },
    { "scratch_read", DATA_PORT_0, 0x60000, 0x40000, scratch_block },
    { "scratch_write", DATA_PORT_0, 0x60000, 0x60000, scratch_block },

    { "untyped_read", PORT_TYPE(DATA_PORT_1, 1), untyped_read },
    { "untyped_atomic", PORT_TYPE(DATA_PORT_1, 2), untyped_atomic },
    { "typed_read", PORT_TYPE(DATA_PORT_1, 5), typed_read },
    { "untyped_write", PORT_TYPE(DATA_PORT_1, 9), untyped_write },
    { "typed_write", PORT_TYPE(DATA_PORT_1, 13), typed_write },
    { "a64_gather", PORT_TYPE(DATA_PORT_1, 16), a64_gather },
    { "a64_untyped_read", PORT_TYPE(DATA_PORT_1, 17), a64_untyped_read },
    { "a64_atomic", PORT_TYPE(DATA_PORT_1, 18), a64_atomic },
    { "a64_block_read", PORT_TYPE(DATA_PORT_1, 20), a64_block_read },
    { "a64_block_write", PORT_TYPE(DATA_PORT_1, 21), a64_block_write },
    { "a64_untyped_write", PORT_TYPE(DATA_PORT_1, 25), a64_untyped_write },
    { "a64_scatter", PORT_TYPE(DATA_PORT_1, 26), a64_scatter },
};

static const struct message_kind *find_kind(unsigned unit, uint32_t descriptor)
{
    for (const struct message_kind *kind = kinds; kind < kinds + LENGTH(kinds); kind++)
        if (kind->unit == unit && (descriptor & kind->mask) == kind->value)
            return kind;
    violation("unknown-message", "descriptor 0x%08x of unit %u is not simulated", descriptor, unit);
}

static void count(const struct message_kind *kind)
{
    static uint64_t *counts[LENGTH(kinds)];
    if (!counts[kind - kinds])
        counts[kind - kinds] = tally(kind->name, true);
    ++*counts[kind - kinds];
    counters.sampler_messages += kind->unit == SAMPLER;
    counters.memory_messages += kind->unit >= CONSTANT_CACHE;
}

static void check_registers(const struct operand *operand, unsigned length, const char *what)
{
    REQUIRE(!length || operand->file == GENERAL, "message-length",
            "the %s has %u registers, and names none", what, length);
    REQUIRE(!length || operand->start_B + length * REGISTER_B <= GENERAL_B, "register-range",
            "the %s runs past r127", what);
}

static void add_payload(struct message *message, const struct instruction *instruction, unsigned n,
                        unsigned length)
{
    const struct operand *source = &instruction->sources[n];
    check_registers(source, length, "payload");
    if (!length)
        return;
    REQUIRE(!instruction->send.ends_thread || source->start_B >= FIRST_END_REGISTER * REGISTER_B,
            "end-of-thread", "the last message must come from r112 to r127");
    size_t at_B = message->length * REGISTER_B;
    memcpy(&message->payload[at_B], &message->thread->bytes[source->start_B], length * REGISTER_B);
    memcpy(&message->unknown[at_B], &message->thread->unknown[source->start_B],
           length * REGISTER_B);
    message->length += length;
}

static bool overlap(const struct operand *a, unsigned a_length, const struct operand *b,
                    unsigned b_length)
{
    int apart = (b->start_B - a->start_B) / REGISTER_B;
    return a_length && b_length && apart < (int)a_length && -apart < (int)b_length;
}

void execute_send(struct thread *thread, const struct instruction *instruction)
{
    struct message message; /* its payload is too large to clear */
    message.thread = thread;
    message.lanes = instruction->lanes;
    message.enabled = predicated_lanes(thread, instruction, "unwritten-predicate");
    message.descriptor = instruction->send.descriptor;
    if (instruction->send.descriptor_in_a0) {
        REQUIRE(!load_dword(&thread->unknown[ADDRESS_B]), "unwritten-address",
                "the descriptor comes from unwritten bits");
        message.descriptor = load_dword(&thread->bytes[ADDRESS_B]);
    }
    message.has_header = bit(message.descriptor, 19);
    message.response_length = bits(message.descriptor, 24, 20);
    message.response_B = (unsigned)instruction->destination.start_B;
    message.length = 0;

    const struct message_kind *kind = find_kind(instruction->send.unit, message.descriptor);
    whereabouts.instruction = kind->name;
    unsigned length = bits(message.descriptor, 28, 25), second = instruction->send.second_length;
    const struct operand *sources = instruction->sources;
    REQUIRE(length, "message-length", "the payload is empty");
    add_payload(&message, instruction, 0, length);
    add_payload(&message, instruction, 1, second);
    check_registers(&instruction->destination, message.response_length, "response");
    REQUIRE(!overlap(&sources[0], length, &sources[1], second), "payload-overlap",
            "the two payloads share a register");
    REQUIRE(message.response_B + message.response_length * REGISTER_B < GENERAL_B ||
                !overlap(&sources[0], length, &instruction->destination, message.response_length),
            "payload-overlap", "a response that reaches r127 may not overlap its payload");
    REQUIRE(instruction->send.ends_thread == (kind->unit == SPAWNER), "end-of-thread",
            "a kernel ends with a message to the spawner, marked EOT");

    /* With no lane enabled it is not sent, but the hardware always ends the thread. */
    if (message.enabled || instruction->send.ends_thread) {
        kind->run(&message);
        count(kind);
    }
}
