/* The GPU's address space holds the batch's own buffers and nothing else. */
#include "gpu.h"

#include <inttypes.h>
#include <string.h>

void gpu_join_bindings(struct gpu *gpu)
{
    struct binding *end = gpu->bindings + gpu->binding_count;
    for (struct binding *first = gpu->bindings; first < end; first++)
        for (const struct binding *next = gpu->bindings; first->user_memory && next < end; next++)
            if (next->user_memory && next->address == first->address + first->size_B &&
                next->memory == first->memory + first->size_B &&
                next->read_only == first->read_only) {
                first->size_B += next->size_B;
                gpu_join_bindings(gpu);
            }
}

const struct binding *gpu_binding(const struct gpu *gpu, uint64_t address, uint64_t size_B,
                                  enum access access, const char *what)
{
    for (unsigned i = 0; i < gpu->binding_count; i++) {
        const struct binding *binding = &gpu->bindings[i];
        uint64_t offset_B = address - binding->address;
        if (offset_B >= binding->size_B)
            continue;
        REQUIRE(fits(offset_B, size_B, binding->size_B), "out-of-bounds",
                "the %s takes %" PRIu64 " bytes from byte %" PRIu64 " of a buffer of %" PRIu64,
                what, size_B, offset_B, binding->size_B);
        REQUIRE(access == READ || !binding->read_only, "read-only",
                "the %s, at 0x%" PRIx64 ", is in a buffer %s", what, address, binding->read_only);
        return binding;
    }
    violation("unbound-address", "the %s, at 0x%" PRIx64 ", is in none of the batch's buffers",
              what, address);
}

uint8_t *gpu_memory(const struct gpu *gpu, uint64_t address, uint64_t size_B, enum access access,
                    const char *what)
{
    const struct binding *binding = gpu_binding(gpu, address, size_B, access, what);
    return binding->memory + (address - binding->address);
}

void gpu_store(const struct gpu *gpu, uint64_t address, const void *data, size_t size_B)
{
    REQUIRE(address % size_B == 0, "illegal-field", "%zu bytes are stored at 0x%" PRIx64, size_B,
            address);
    memcpy(gpu_memory(gpu, address, size_B, WRITE, "stored value"), data, size_B);
}

uint64_t gpu_address(const struct gpu *gpu, const uint32_t *dwords)
{
    /* Bits 63:48 repeat bit 47 or are zero. */
    return dwords[0] | (gpu->chip->gen >= 80 ? (uint64_t)bits(dwords[1], 15, 0) << 32 : 0);
}

void check_fields(const uint32_t *dwords, unsigned index, uint32_t known, const char *what)
{
    REQUIRE((dwords[index] & ~known) == 0, "illegal-field",
            "dword %u of the %s sets bits 0x%08x, which are reserved or not simulated", index, what,
            dwords[index] & ~known);
}
