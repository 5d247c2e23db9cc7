/* The data port's untyped messages: bytes of buffers, shared local memory and scratch space. */
#include "message.h"
#include "surface.h"

#include <inttypes.h>

enum {
    STATELESS_UNCACHED = 253,
    LOCAL_MEMORY = 254,
    STATELESS = 255,
};

/* Local memory and scratch space also keep track of unwritten bits. Elsewhere that is NULL. */
struct place {
    uint8_t *bytes, *unknown;
    bool private; /* unwritten bits may be spilled here */
};

/* How a message reaches memory. */
struct port {
    const struct message *message;
    enum access access;
    bool a64;
    unsigned alignment_B;
};

static struct place in_address_space(const struct port *port, uint64_t address, size_t size_B)
{
    struct thread *thread = port->message->thread;
    struct place place = { gpu_memory(thread->dispatch->gpu, address, size_B, port->access,
                                      "data") };
    uint64_t offset_B = address - thread->scratch_address;
    uint32_t scratch_B = thread->dispatch->scratch_B;
    /* Nothing says whether a kernel has scratch space, except that it reaches it through r0.5. */
    place.private = !port->a64 && port->message->has_header && fits(offset_B, size_B, scratch_B) &&
                    header_dword(port->message, 5) >> 10 == thread->scratch_offset_B >> 10;
    if (place.private && !thread->scratch_unknown)
        thread->scratch_unknown = memset(allocate(scratch_B, 1), 0xff, scratch_B);
    if (thread->scratch_unknown && fits(offset_B, size_B, scratch_B))
        place.unknown = &thread->scratch_unknown[offset_B];
    return place;
}

static struct place locate(const struct port *port, uint64_t address, size_t size_B)
{
    const struct message *message = port->message;
    struct dispatch *dispatch = message->thread->dispatch;
    unsigned index = bits(message->descriptor, 7, 0);
    bool stateless = index == STATELESS || index == STATELESS_UNCACHED;
    REQUIRE(address % port->alignment_B == 0, "data-alignment",
            "address 0x%" PRIx64 " is not a multiple of %u", address, port->alignment_B);
    if (port->a64) {
        REQUIRE(stateless, "illegal-message", "64-bit addresses are stateless");
        return in_address_space(port, address & ~(~0ULL << 48), size_B);
    }
    if (stateless) {
        address += message->has_header ? header_dword(message, 5) & ~1023U : 0;
        return in_address_space(port, heap_address(dispatch->gpu, HEAP_GENERAL, address, size_B),
                                size_B);
    }
    if (index == LOCAL_MEMORY) {
        address &= 0x0fffffff; /* Intel's compiler keeps a tag above */
        REQUIRE(fits(address, size_B, dispatch->local_B), "out-of-bounds",
                "byte %" PRIu64 " is outside the group's %u of local memory", address,
                dispatch->local_B);
        return (struct place){ &dispatch->local[address], &dispatch->local_unknown[address] };
    }
    const struct surface *surface = surface_at(dispatch, index);
    REQUIRE(surface->type == SURFACE_BUFFER, "illegal-surface",
            "an untyped message needs a buffer");
    REQUIRE(fits(address, size_B, surface->size_B), "out-of-bounds",
            "%zu bytes at %" PRIu64 " leave a surface of %" PRIu64, size_B, address,
            surface->size_B);
    return (struct place){ surface_bytes(dispatch, surface, address, size_B, port->access) };
}

/* Moves bytes between memory and a position in the response, or in the payload after its header. */
static void move(const struct port *port, struct place place, size_t position_B, size_t size_B)
{
    const struct message *message = port->message;
    if (port->access == READ) {
        struct thread *thread = message->thread;
        thread_set(thread, message->response_B + (unsigned)position_B, place.bytes, size_B);
        if (place.unknown)
            memcpy(&thread->unknown[message->response_B + position_B], place.unknown, size_B);
        return;
    }
    position_B += message->has_header ? REGISTER_B : 0;
    uint8_t unknown = 0;
    for (size_t i = 0; i < size_B; i++)
        unknown |= message->unknown[position_B + i];
    REQUIRE(!unknown || place.private, "unwritten-store",
            "byte %zu of the payload's register %zu comes from unwritten bits",
            position_B % REGISTER_B, position_B / REGISTER_B);
    memcpy(place.bytes, &message->payload[position_B], size_B);
    if (place.unknown)
        memcpy(place.unknown, &message->unknown[position_B], size_B);
}

static uint64_t lane_address(const struct port *port, unsigned lane)
{
    const struct message *message = port->message;
    if (!port->a64)
        return parameter(message, lane);
    return parameter(message, 2 * lane) | (uint64_t)parameter(message, 2 * lane + 1) << 32;
}

/* Each lane has an address, and some elements from there. */
struct scatter {
    unsigned lanes;
    unsigned elements;          /* a mask */
    unsigned element_B, slot_B; /* its size in memory and in registers */
    uint64_t base, scale;       /* applied to the address, if scale is set */
};

static void scattered(struct port port, struct scatter shape)
{
    const struct message *message = port.message;
    unsigned lanes = message_lanes(message, shape.lanes);
    unsigned addresses = lanes * (port.a64 ? 8 : 4) / REGISTER_B;
    unsigned data =
        (unsigned)__builtin_popcount(shape.elements) * lanes * shape.slot_B / REGISTER_B;
    REQUIRE(data && shape.element_B <= shape.slot_B && !(port.a64 && message->has_header),
            "illegal-message", "descriptor 0x%08x has a reserved size or header",
            message->descriptor);
    bool writes = port.access == WRITE;
    message_expect(message, addresses + (writes ? data : 0), writes ? 0 : data);

    FOR_EACH_BIT(lane, message->enabled)
    {
        uint64_t address = lane_address(&port, lane);
        if (shape.scale)
            address = (shape.base + address) * shape.scale;
        size_t position_B = (writes ? addresses * REGISTER_B : 0) + lane * shape.slot_B;
        FOR_EACH_BIT(element, shape.elements)
        {
            /* The rest of a byte's or word's slot is undefined. */
            if (!writes && shape.element_B < shape.slot_B)
                memset(&message->thread->unknown[message->response_B + position_B], 0xff,
                       shape.slot_B);
            move(&port, locate(&port, address + element * shape.element_B, shape.element_B),
                 position_B, shape.element_B);
            position_B += lanes * shape.slot_B;
        }
    }
}

static void untyped(struct message *message, enum access access, bool a64)
{
    static const unsigned modes[] = { 0, 16, 8, 0 };
    unsigned channels = ~bits(message->descriptor, 11, 8) & 15;
    REQUIRE(access == READ || (channels & (channels + 1)) == 0, "illegal-message",
            "a write's channels must run on from the first");
    if (message->has_header && !a64)
        message->enabled &= header_dword(message, 7);
    scattered((struct port){ message, access, a64, 4 },
              (struct scatter){ modes[bits(message->descriptor, 13, 12)], channels, 4, 4 });
}

static void bytes(struct message *message, enum access access)
{
    uint32_t descriptor = message->descriptor;
    scattered((struct port){ message, access, false, 1 },
              (struct scatter){ bit(descriptor, 8) ? 16 : 8, 1, 1U << bits(descriptor, 11, 10), 4,
                                message->has_header ? header_dword(message, 2) : 0, 1 });
}

/* Its addresses count dwords. */
static void dwords(struct message *message, enum access access)
{
    scattered((struct port){ message, access, false, 4 },
              (struct scatter){ bit(message->descriptor, 8) ? 16 : 8, 1, 4, 4,
                                message->has_header ? header_dword(message, 2) : 0, 4 });
}

static void a64_scattered(struct message *message, enum access access)
{
    enum {
        BYTES,
        DWORDS,
        QWORDS
    };
    unsigned kind = bits(message->descriptor, 9, 8),
             count = 1U << bits(message->descriptor, 11, 10);
    unsigned lanes = bit(message->descriptor, 12) ? 16 : 8, size_B = kind == QWORDS ? 8 : 4;
    if (kind == BYTES)
        scattered((struct port){ message, access, true, 1 },
                  (struct scatter){ lanes, 1, count, 4 });
    else
        scattered((struct port){ message, access, true, size_B },
                  (struct scatter){ lanes, kind > QWORDS ? 0 : (1U << count) - 1, size_B, size_B });
}

/* A run of 16-byte units that the whole thread shares. The first two sizes are half a register. */
static void block(struct port port, uint64_t address)
{
    const struct message *message = port.message;
    unsigned code = bits(message->descriptor, 10, 8);
    REQUIRE(code <= 4, "illegal-message", "block size %u is reserved", code);
    unsigned size_B = code < 2 ? 16 : 8U << code, length = MAX(size_B / REGISTER_B, 1);
    message_expect(message, port.access == WRITE ? length : 0, port.access == WRITE ? 0 : length);
    move(&port, locate(&port, address, size_B), code == 1 ? 16 : 0, size_B);
}

static void a64_block(struct message *message, enum access access)
{
    bool dword_aligned = access == READ && bits(message->descriptor, 12, 11) == 1;
    block((struct port){ message, access, true, dword_aligned ? 4 : 16 },
          header_dword(message, 0) | (uint64_t)header_dword(message, 1) << 32);
}

#define HANDLER(name, call)            \
    void name(struct message *message) \
    {                                  \
        call;                          \
    }

HANDLER(untyped_read, untyped(message, READ, false))
HANDLER(untyped_write, untyped(message, WRITE, false))
HANDLER(a64_untyped_read, untyped(message, READ, true))
HANDLER(a64_untyped_write, untyped(message, WRITE, true))
HANDLER(byte_gather, bytes(message, READ))
HANDLER(byte_scatter, bytes(message, WRITE))
HANDLER(dword_gather, dwords(message, READ))
HANDLER(dword_scatter, dwords(message, WRITE))
HANDLER(a64_gather, a64_scattered(message, READ))
HANDLER(a64_scatter, a64_scattered(message, WRITE))
HANDLER(a64_block_read, a64_block(message, READ))
HANDLER(a64_block_write, a64_block(message, WRITE))
HANDLER(block_read,
        block((struct port){ message, READ, false, 16 }, 16ULL * header_dword(message, 2)))
HANDLER(block_write,
        block((struct port){ message, WRITE, false, 16 }, 16ULL * header_dword(message, 2)))
HANDLER(unaligned_block_read,
        block((struct port){ message, READ, false, 4 }, header_dword(message, 2)))

/* Whole registers. In dword mode the execution mask picks their dwords, 16 lanes at a time. */
void scratch_block(struct message *message)
{
    const struct dispatch *dispatch = message->thread->dispatch;
    uint32_t descriptor = message->descriptor;
    struct port port = { message, bit(descriptor, 17) ? WRITE : READ };
    unsigned length = 1U << bits(descriptor, 13, 12),
             offset_B = bits(descriptor, 11, 0) * REGISTER_B;
    message_expect(message, port.access == WRITE ? length : 0, port.access == WRITE ? 0 : length);
    REQUIRE(fits(offset_B, length * REGISTER_B, dispatch->scratch_B), "out-of-bounds",
            "byte %u is outside the thread's %u of scratch space", offset_B, dispatch->scratch_B);
    uint64_t address =
        heap_address(dispatch->gpu, HEAP_GENERAL, (header_dword(message, 5) & ~1023U) + offset_B,
                     length * REGISTER_B);
    for (unsigned dword = 0; dword < 8 * length; dword++)
        if (!bit(descriptor, 16) || bit(message->enabled, dword % MIN(message->lanes, 16)))
            move(&port, in_address_space(&port, address + 4 * dword, 4), 4 * dword, 4);
}

/* Every access completes at once, so there is only the acknowledgement to give. */
void memory_fence(struct message *message)
{
    bool commit = bit(message->descriptor, 13);
    message_expect(message, !message->has_header, commit);
    for (unsigned i = 0; commit && i < 8; i++)
        respond(message, i, 0);
}

enum atomic_operation {
    AND = 1,
    OR,
    XOR,
    EXCHANGE,
    INCREMENT,
    DECREMENT,
    ADD,
    SUBTRACT,
    REVERSE_SUBTRACT,
    SIGNED_MAX,
    SIGNED_MIN,
    UNSIGNED_MAX,
    UNSIGNED_MIN,
    COMPARE_EXCHANGE,
    PREDECREMENT,
};

static uint32_t combine(enum atomic_operation operation, uint32_t old, uint32_t a, uint32_t b)
{
    const uint32_t results[] = {
        [AND] = old & a,
        [OR] = old | a,
        [XOR] = old ^ a,
        [EXCHANGE] = a,
        [INCREMENT] = old + 1,
        [DECREMENT] = old - 1,
        [ADD] = old + a,
        [SUBTRACT] = old - a,
        [REVERSE_SUBTRACT] = a - old,
        [SIGNED_MAX] = (int32_t)old > (int32_t)a ? old : a,
        [SIGNED_MIN] = (int32_t)old < (int32_t)a ? old : a,
        [UNSIGNED_MAX] = MAX(old, a),
        [UNSIGNED_MIN] = MIN(old, a),
        [COMPARE_EXCHANGE] = old == a ? b : old,
        [PREDECREMENT] = old - 1,
    };
    return results[operation];
}

static void atomic(struct message *message, bool a64)
{
    enum atomic_operation operation = bits(message->descriptor, 11, 8);
    bool narrow = bit(message->descriptor, 12), returns = bit(message->descriptor, 13);
    REQUIRE(operation && !(a64 && narrow), "illegal-message", "64-bit atomics are not simulated");
    struct port port = { message, WRITE, a64, 4 };
    unsigned lanes = message_lanes(message, a64 || narrow ? 8 : 16),
             first = a64 ? 2 * lanes : lanes;
    bool unary = operation == INCREMENT || operation == DECREMENT || operation == PREDECREMENT;
    unsigned operands = operation == COMPARE_EXCHANGE ? 2 : !unary;
    message_expect(message, (first + operands * lanes) / 8, returns ? lanes / 8 : 0);
    if (message->has_header)
        message->enabled &= header_dword(message, 7);

    FOR_EACH_BIT(lane, message->enabled)
    {
        struct place place = locate(&port, lane_address(&port, lane), 4);
        uint32_t old = load_dword(place.bytes);
        uint32_t new = combine(operation, old, operands > 0 ? data_dword(message, first + lane) : 0,
                               operands > 1 ? data_dword(message, first + lanes + lane) : 0);
        if (returns) {
            move(&(struct port){ message, READ }, place, 4 * lane, 4);
            if (operation == PREDECREMENT)
                memcpy(&message->thread->bytes[message->response_B + 4 * lane], &new, sizeof new);
        }
        memcpy(place.bytes, &new, sizeof new);
        if (place.unknown && operation == EXCHANGE)
            memset(place.unknown, 0, sizeof new);
    }
}

HANDLER(untyped_atomic, atomic(message, false))
HANDLER(a64_atomic, atomic(message, true))
