/* The command streamer: it fetches packets, checks their headers and runs the general ones. */
#include "gpu.h"

#include <string.h>

enum {
    L3CNTLREG = 0x7034,
    BCS_SWCTRL = 0x22200,
    MAX_PACKET_DWORDS = 257,
    MAX_COMMANDS = 1 << 24,
};

static unsigned packet_dwords(const uint32_t *packet)
{
    return bits(packet[0], 7, 0) + 2;
}

static void nothing(struct gpu *gpu, const uint32_t *packet)
{
    (void)gpu;
    (void)packet;
}

static void jump(struct gpu *gpu, uint64_t address)
{
    const struct binding *binding = gpu_binding(gpu, address, 4, READ, "batch");
    gpu->next = address;
    gpu->end = binding->address + binding->size_B;
}

static void mi_batch_buffer_start(struct gpu *gpu, const uint32_t *packet)
{
    REQUIRE(bit(packet[0], 8), "privileged", "the next batch is in the global address space");
    if (bit(packet[0], 22)) {
        REQUIRE(!gpu->resume, "illegal-field", "batches nest only two deep");
        gpu->resume = gpu->next;
        gpu->resume_end = gpu->end;
    }
    jump(gpu, gpu_address(gpu, &packet[1]) & ~(uint64_t)3);
}

static void mi_batch_buffer_end(struct gpu *gpu, const uint32_t *packet)
{
    (void)packet;
    gpu->done = !gpu->resume;
    gpu->next = gpu->resume;
    gpu->end = gpu->resume_end;
    gpu->resume = 0;
}

static void mi_store_data_imm(struct gpu *gpu, const uint32_t *packet)
{
    gpu_store(gpu, gpu_address(gpu, &packet[gpu->chip->gen >= 80 ? 1 : 2]), &packet[3],
              4 * (size_t)(packet_dwords(packet) - 3));
}

static void mi_flush_dw(struct gpu *gpu, const uint32_t *packet)
{
    gpu->blits_unflushed = false;
    unsigned data = gpu->chip->gen >= 80 ? 3 : 2;
    if (bit(packet[0], 14))
        gpu_store(gpu, gpu_address(gpu, &packet[1]), &packet[data],
                  4 * (size_t)(packet_dwords(packet) - data));
}

/* Those that Intel's driver writes on Gen9. Only the first changes anything here. */
static const uint32_t render_registers[] = {
    L3CNTLREG,
    0x2580, /* CS_CHICKEN1: how to preempt */
    0xe404, /* the order in which threads are picked */
};

static void load_register(struct gpu *gpu, uint32_t offset, uint32_t value)
{
    for (size_t i = 0; gpu->ring == RING_RENDER && i < LENGTH(render_registers); i++)
        if (offset == render_registers[i]) {
            if (offset == L3CNTLREG)
                gpu->state->l3_control = value;
            return;
        }
    REQUIRE(offset == BCS_SWCTRL && gpu->ring == RING_BLITTER, "privileged",
            "a batch on this ring may not write register 0x%x", offset);
    REQUIRE(!gpu->blits_unflushed, "swctrl-unflushed",
            "BCS_SWCTRL is written after a blit with no MI_FLUSH_DW between");
    check_fields(&value, 0, 0x00030003, "value for BCS_SWCTRL");
    uint32_t mask = value >> 16;
    gpu->state->bcs_swctrl = (gpu->state->bcs_swctrl & ~mask) | (value & mask);
}

static void mi_load_register_imm(struct gpu *gpu, const uint32_t *packet)
{
    REQUIRE(packet_dwords(packet) % 2, "command-length", "a register has no value");
    for (unsigned i = 1; i < packet_dwords(packet); i += 2)
        load_register(gpu, packet[i], packet[i + 1]);
}

#define MI(opcode) ((uint32_t)(opcode) << 23)
#define BLT(opcode) (2U << 29 | (uint32_t)(opcode) << 22)
#define GEN9(opcode, flags, dwords) \
    (uint32_t)(opcode) << 16, flags, RING_RENDER, 90, 90, dwords, dwords
#define ANY (RING_RENDER | RING_BLITTER)

/* The header bits that hold the opcode, by command type. */
static const uint32_t opcode_masks[8] = { [0] = 0xff800000, [2] = 0xffc00000, [3] = 0xffff0000 };

static const struct command {
    const char *name;
    uint32_t opcode, flags; /* the other header bits that may be set, besides the length */
    unsigned rings, first_gen, last_gen;
    unsigned min_dwords, max_dwords;
    command_handler *run;
} commands[] = {
    { "MI_NOOP", MI(0x00), 0, ANY, 60, 127, 1, 1, nothing },
    { "MI_ARB_CHECK", MI(0x05), 0, ANY, 60, 127, 1, 1, nothing },
    { "MI_BATCH_BUFFER_END", MI(0x0a), 0, ANY, 60, 127, 1, 1, mi_batch_buffer_end },
    { "MI_STORE_DATA_IMM", MI(0x20), 1 << 21, ANY, 60, 127, 4, 5, mi_store_data_imm },
    { "MI_LOAD_REGISTER_IMM", MI(0x22), 0, ANY, 60, 127, 3, 257, mi_load_register_imm },
    { "MI_FLUSH_DW", MI(0x26), 0x44200, RING_BLITTER, 60, 75, 3, 4, mi_flush_dw },
    { "MI_FLUSH_DW", MI(0x26), 0x44200, RING_BLITTER, 80, 127, 4, 5, mi_flush_dw },
    { "MI_BATCH_BUFFER_START", MI(0x31), 0x400100, ANY, 80, 127, 3, 3, mi_batch_buffer_start },

    { "XY_FAST_COPY_BLT", BLT(0x42), 0x306000, RING_BLITTER, 90, 127, 10, 10, xy_fast_copy_blt },
    { "XY_COLOR_BLT", BLT(0x50), 0x300800, RING_BLITTER, 60, 75, 6, 6, xy_color_blt },
    { "XY_COLOR_BLT", BLT(0x50), 0x300800, RING_BLITTER, 80, 125, 7, 7, xy_color_blt },
    { "XY_SRC_COPY_BLT", BLT(0x53), 0x308800, RING_BLITTER, 60, 75, 8, 8, xy_src_copy_blt },
    { "XY_SRC_COPY_BLT", BLT(0x53), 0x308800, RING_BLITTER, 80, 125, 10, 10, xy_src_copy_blt },

    { "STATE_BASE_ADDRESS", GEN9(0x6101, 0, 19), state_base_address },
    { "STATE_SIP", GEN9(0x6102, 0, 3), nothing },
    { "GPGPU_CSR_BASE_ADDRESS", GEN9(0x6104, 0, 3), nothing },
    { "PIPELINE_SELECT", GEN9(0x6904, 0xff33, 1), pipeline_select },
    { "MEDIA_VFE_STATE", GEN9(0x7000, 0, 9), media_vfe_state },
    { "MEDIA_CURBE_LOAD", GEN9(0x7001, 0, 4), media_curbe_load },
    { "MEDIA_INTERFACE_DESCRIPTOR_LOAD", GEN9(0x7002, 0, 4), media_interface_descriptor_load },
    { "MEDIA_STATE_FLUSH", GEN9(0x7004, 0, 2), nothing },
    { "GPGPU_WALKER", GEN9(0x7105, 0, 15), gpgpu_walker },
    { "PIPE_CONTROL", GEN9(0x7a00, 0, 6), pipe_control },
};

static const struct command *find_command(const struct gpu *gpu, uint32_t header)
{
    uint32_t mask = opcode_masks[header >> 29];
    for (const struct command *command = commands; mask && command < commands + LENGTH(commands);
         command++)
        if ((header & mask) == command->opcode && gpu->chip->gen >= command->first_gen &&
            gpu->chip->gen <= command->last_gen)
            return command;
    violation("unknown-command", "0x%08x starts no command that is simulated for %s", header,
              gpu->chip->name);
}

static void fetch(struct gpu *gpu, uint32_t *dwords, unsigned count)
{
    size_t size_B = count * sizeof *dwords;
    REQUIRE(fits(gpu->next, size_B, gpu->end), "batch-end",
            "the batch runs out before MI_BATCH_BUFFER_END");
    memcpy(dwords, gpu_memory(gpu, gpu->next, size_B, READ, "batch"), size_B);
    gpu->next += size_B;
}

static void run_command(struct gpu *gpu)
{
    uint32_t packet[MAX_PACKET_DWORDS];
    whereabouts = (struct whereabouts){ .command = "the command", .command_address = gpu->next };
    fetch(gpu, packet, 1);
    const struct command *command = find_command(gpu, packet[0]);
    whereabouts.command = command->name;
    REQUIRE(command->rings & gpu->ring, "wrong-ring", "the %s ring has no such command",
            gpu->ring == RING_RENDER ? "render" : "blitter");

    bool has_length = command->max_dwords > 1;
    check_fields(packet, 0,
                 opcode_masks[packet[0] >> 29] | command->flags | (has_length ? 0xff : 0),
                 "packet");
    if (has_length) {
        unsigned dwords = packet_dwords(packet);
        REQUIRE(dwords >= command->min_dwords && dwords <= command->max_dwords, "command-length",
                "it has %u dwords, and takes %u to %u on %s", dwords, command->min_dwords,
                command->max_dwords, gpu->chip->name);
        fetch(gpu, &packet[1], dwords - 1);
    }
    command->run(gpu, packet);
}

void gpu_run(struct gpu *gpu)
{
    gpu_join_bindings(gpu);
    gpu->next = gpu->start;
    gpu->end = gpu->start + gpu->length_B;
    for (unsigned count = 0; !gpu->done; count++) {
        REQUIRE(count < MAX_COMMANDS, "batch-end", "the batch loops");
        run_command(gpu);
    }
    /* The kernel's own blits, and older kernels' other clients, expect it clear. */
    REQUIRE(gpu->state->bcs_swctrl == 0, "swctrl-left-set", "the batch ends with BCS_SWCTRL = %u",
            gpu->state->bcs_swctrl);
    whereabouts = (struct whereabouts){};
}
