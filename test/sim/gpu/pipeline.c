/* The commands that set up Gen9's GPGPU pipeline, and the heaps that its state lives in. */
#include "gpu.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *name;
    unsigned base, size; /* dwords of STATE_BASE_ADDRESS; the surface heap has no size */
} heaps[HEAP_COUNT] = {
    [HEAP_GENERAL] = { "general state", 1, 12 }, [HEAP_SURFACE] = { "surface state", 4, 0 },
    [HEAP_DYNAMIC] = { "dynamic state", 6, 13 }, [HEAP_INDIRECT] = { "indirect data", 8, 14 },
    [HEAP_INSTRUCTION] = { "kernel", 10, 15 },
};

uint64_t heap_address(const struct gpu *gpu, enum heap heap, uint64_t offset_B, uint64_t size_B)
{
    const struct heap_state *state = &gpu->state->heaps[heap];
    REQUIRE(state->set, "missing-state", "STATE_BASE_ADDRESS has given the %s no base",
            heaps[heap].name);
    REQUIRE(!heaps[heap].size || fits(offset_B, size_B, state->size_B), "out-of-bounds",
            "the %s at byte %" PRIu64 " leaves its heap of %" PRIu64, heaps[heap].name, offset_B,
            state->size_B);
    return state->address + offset_B;
}

void heap_read(const struct gpu *gpu, enum heap heap, uint64_t offset_B, void *data, size_t size_B)
{
    uint64_t address = heap_address(gpu, heap, offset_B, size_B);
    memcpy(data, gpu_memory(gpu, address, size_B, READ, heaps[heap].name), size_B);
}

static void require_stall(const struct gpu *gpu)
{
    REQUIRE(!gpu->walkers_running, "missing-stall",
            "a walker may still be running: it needs a PIPE_CONTROL with a command streamer stall");
}

void pipe_control(struct gpu *gpu, const uint32_t *packet)
{
    enum {
        NO_WRITE,
        WRITE_IMMEDIATE,
        WRITE_DEPTH_COUNT,
        WRITE_TIMESTAMP
    };
    check_fields(packet, 1, 0x0415ffbf, "packet");
    bool stalls = bit(packet[1], 20), invalidates_textures = bit(packet[1], 10);
    REQUIRE(stalls || !invalidates_textures || !gpu->state->gpgpu_selected, "missing-stall",
            "in the GPGPU pipeline, invalidating the texture cache needs a command streamer stall");
    if (stalls)
        gpu->walkers_running = false;
    unsigned operation = bits(packet[1], 15, 14);
    REQUIRE(operation != WRITE_DEPTH_COUNT, "illegal-field", "there is no depth count");
    if (operation == NO_WRITE)
        return;
    const void *data =
        operation == WRITE_IMMEDIATE ? (const void *)&packet[4] : &counters.instructions;
    gpu_store(gpu, gpu_address(gpu, &packet[2]), data, 8);
}

void pipeline_select(struct gpu *gpu, const uint32_t *packet)
{
    const unsigned gpgpu = 2;
    if (bits(packet[0], 9, 8) != 3)
        return; /* the mask leaves the selection alone */
    bool selected = bits(packet[0], 1, 0) == gpgpu;
    if (selected != gpu->state->gpgpu_selected)
        require_stall(gpu);
    gpu->state->gpgpu_selected = selected;
}

void state_base_address(struct gpu *gpu, const uint32_t *packet)
{
    require_stall(gpu);
    for (enum heap heap = 0; heap < HEAP_COUNT; heap++) {
        struct heap_state *state = &gpu->state->heaps[heap];
        unsigned base = heaps[heap].base, size = heaps[heap].size;
        check_fields(packet, base, 0xfffff7f1, "packet");
        if (bit(packet[base], 0)) {
            state->address = gpu_address(gpu, &packet[base]) / PAGE_B * PAGE_B;
            state->set = true;
        }
        if (size && bit(packet[size], 0))
            state->size_B = (uint64_t)bits(packet[size], 31, 12) * PAGE_B;
    }
}

static void require_gpgpu(const struct gpu *gpu)
{
    REQUIRE(gpu->state->gpgpu_selected, "missing-state", "PIPELINE_SELECT has not chosen GPGPU");
}

void media_vfe_state(struct gpu *gpu, const uint32_t *packet)
{
    static const uint32_t known[] = { ~0U, 0xfffffcff, 0xffff, 0xffffffc0, 3, ~0U, 0, 0, 0 };
    require_gpgpu(gpu);
    require_stall(gpu);
    for (unsigned i = 1; i < LENGTH(known); i++)
        check_fields(packet, i, known[i], "packet");
    REQUIRE(bits(packet[3], 15, 8) > 0 && bits(packet[1], 3, 0) <= 11, "illegal-field",
            "it needs a URB entry, and at most 2 MiB of scratch space for a thread");
    gpu->state->max_threads = bits(packet[3], 31, 16) + 1;
    gpu->state->scratch_code = bits(packet[1], 3, 0);
    gpu->state->scratch_offset_B = gpu_address(gpu, &packet[1]) & ~1023ULL;
    gpu->state->curbe_room_B = 32 * bits(packet[5], 15, 0);
}

static struct state_range read_range(const struct gpu *gpu, const uint32_t *packet)
{
    require_gpgpu(gpu);
    REQUIRE(gpu->state->max_threads, "missing-state", "MEDIA_VFE_STATE must come first");
    check_fields(packet, 2, 0x1ffe0, "packet");
    check_fields(packet, 3, ~63U, "packet");
    return (struct state_range){ packet[3], packet[2] };
}

void media_curbe_load(struct gpu *gpu, const uint32_t *packet)
{
    gpu->state->curbe = read_range(gpu, packet);
    REQUIRE(gpu->state->curbe.size_B <= gpu->state->curbe_room_B, "illegal-field",
            "MEDIA_VFE_STATE leaves room for only %u bytes", gpu->state->curbe_room_B);
}

void media_interface_descriptor_load(struct gpu *gpu, const uint32_t *packet)
{
    gpu->state->descriptors = read_range(gpu, packet);
}
