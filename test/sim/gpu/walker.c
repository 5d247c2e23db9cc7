/* GPGPU_WALKER: starts each group's threads with their payloads, and runs them to the end. */
#include "eu/thread.h"

#include <fenv.h>
#include <stdlib.h>

enum {
    MAX_GROUP_THREADS = 56, /* a group stays on one subslice: 8 units of 7 threads */
    GPU_THREADS = 3 * MAX_GROUP_THREADS,
};

struct walk {
    struct dispatch dispatch;
    struct thread *threads;
    uint32_t descriptor[8];
    const uint32_t *packet;
    unsigned simd, threads_across, threads_down;
    /* In memory the group's data comes first, and in registers the thread's own. */
    uint8_t *data;
    size_t shared_B, own_B;
    unsigned next_id;
};

static void read_descriptor(struct walk *walk)
{
    static const uint32_t known[] = {
        ~63U, 0xffff, 0xe2880, ~3U, 0xffff, 0xffff0000, 0xff03ff, 0xff
    };
    struct dispatch *dispatch = &walk->dispatch;
    const struct gpu *gpu = dispatch->gpu;
    const uint32_t *descriptor = walk->descriptor;
    uint32_t offset_B = bits(walk->packet[1], 5, 0) * sizeof walk->descriptor;
    REQUIRE(gpu->state->gpgpu_selected && offset_B < gpu->state->descriptors.size_B,
            "missing-state", "interface descriptor %u is not loaded", bits(walk->packet[1], 5, 0));
    heap_read(gpu, HEAP_DYNAMIC, gpu->state->descriptors.offset_B + offset_B, walk->descriptor,
              sizeof walk->descriptor);
    for (unsigned i = 0; i < LENGTH(known); i++)
        check_fields(descriptor, i, known[i], "interface descriptor");

    uint64_t start_B = gpu_address(gpu, descriptor);
    uint64_t address = heap_address(gpu, HEAP_INSTRUCTION, start_B, 8);
    const struct binding *binding = gpu_binding(gpu, address, 8, READ, "kernel");
    dispatch->code = binding->memory + (address - binding->address);
    dispatch->code_B = MIN(binding->address + binding->size_B - address,
                           gpu->state->heaps[HEAP_INSTRUCTION].size_B - start_B);
    dispatch->samplers = descriptor[3] & ~31U;
    dispatch->binding_table = descriptor[4] & ~31U;
    dispatch->has_barrier = bit(descriptor[6], 21);

    unsigned local_code = bits(descriptor[6], 20, 16);
    REQUIRE(local_code <= 7, "illegal-field", "local memory size %u is reserved", local_code);
    REQUIRE(!local_code || bit(gpu->state->l3_control, 0), "missing-state",
            "L3CNTLREG has not set local memory aside");
    dispatch->local_B = local_code ? 512U << local_code : 0;
    dispatch->local = allocate(dispatch->local_B, 1);
    dispatch->local_unknown = allocate(dispatch->local_B, 1);
    dispatch->scratch_B = 1024U << gpu->state->scratch_code;
}

static void read_shape(struct walk *walk)
{
    const uint32_t *packet = walk->packet;
    check_fields(packet, 4, 0xc03f3f3f, "packet");
    REQUIRE(bits(packet[4], 31, 30) < 3, "illegal-field", "the SIMD size is reserved");
    walk->simd = 8U << bits(packet[4], 31, 30);
    walk->threads_across = bits(packet[4], 5, 0) + 1;
    walk->threads_down = bits(packet[4], 13, 8) + 1;
    unsigned count = walk->threads_across * walk->threads_down * (bits(packet[4], 21, 16) + 1);
    unsigned limit = MIN(MAX_GROUP_THREADS, walk->dispatch.gpu->state->max_threads);
    REQUIRE(count == bits(walk->descriptor[6], 9, 0) && count <= limit, "group-size",
            "the walker starts %u threads and the descriptor has %u, of at most %u", count,
            bits(walk->descriptor[6], 9, 0), limit);
    walk->dispatch.thread_count = count;
    walk->threads = allocate(count, sizeof *walk->threads);
}

/* From the walker's indirect data, or without that from the CURBE. */
static void read_payload(struct walk *walk)
{
    const struct gpu *gpu = walk->dispatch.gpu;
    check_fields(walk->packet, 2, 0x1ffe0, "packet");
    check_fields(walk->packet, 3, ~63U, "packet");
    bool indirect = walk->packet[2];
    struct state_range range =
        indirect ? (struct state_range){ walk->packet[3], walk->packet[2] } : gpu->state->curbe;
    walk->own_B = bits(walk->descriptor[5], 31, 16) * REGISTER_B;
    walk->shared_B = walk->descriptor[7] * REGISTER_B;
    size_t size_B = walk->shared_B + walk->dispatch.thread_count * walk->own_B;
    REQUIRE(size_B <= range.size_B && walk->own_B + walk->shared_B < GENERAL_B, "payload-size",
            "the threads read %zu bytes of a payload of %u", size_B, range.size_B);
    walk->data = allocate(size_B, 1);
    if (size_B)
        heap_read(gpu, indirect ? HEAP_INDIRECT : HEAP_DYNAMIC, range.offset_B, walk->data, size_B);
}

static uint32_t dispatch_mask(const struct walk *walk, unsigned index)
{
    uint32_t mask = UINT32_MAX >> (MAX_LANES - walk->simd);
    if (index % walk->threads_across == walk->threads_across - 1)
        mask &= walk->packet[13];
    if (index / walk->threads_across % walk->threads_down == walk->threads_down - 1)
        mask &= walk->packet[14];
    return mask;
}

static void start_thread(struct walk *walk, unsigned index, const uint32_t group[3])
{
    struct dispatch *dispatch = &walk->dispatch;
    const struct gpu_state *state = dispatch->gpu->state;
    struct thread *thread = &walk->threads[index];
    /* Ids go round all that MEDIA_VFE_STATE allows, so that too little scratch space shows. */
    unsigned id = walk->next_id++ % MIN(state->max_threads, GPU_THREADS);
    uint64_t scratch_offset_B = state->scratch_offset_B + (uint64_t)id * dispatch->scratch_B;
    thread->dispatch = dispatch;
    thread->id = id;
    thread->ip = thread->waiting = 0;
    thread->active = dispatch_mask(walk, index);
    thread->executed = thread->barriers_signalled = thread->barriers_awaited = 0;
    thread->ended = false;
    thread->scratch_offset_B = scratch_offset_B;
    thread->scratch_address = state->heaps[HEAP_GENERAL].address + scratch_offset_B;
    free(thread->scratch_unknown);
    thread->scratch_unknown = nullptr;

    const uint32_t header[8] = { 0,
                                 group[0],
                                 dispatch->barrier_id << 24,
                                 dispatch->samplers | state->scratch_code,
                                 dispatch->binding_table,
                                 (uint32_t)scratch_offset_B | id,
                                 group[1],
                                 group[2] };
    const uint32_t place = id % 7 | id / 7 % 8 << 8 | id / MAX_GROUP_THREADS << 12;
    memset(thread->unknown, 0xff, sizeof thread->unknown);
    thread_set(thread, 0, header, sizeof header);
    thread_set(thread, REGISTER_B, walk->data + walk->shared_B + index * walk->own_B, walk->own_B);
    thread_set(thread, REGISTER_B + (unsigned)walk->own_B, walk->data, walk->shared_B);
    thread_set(thread, STATE_B, (uint32_t[]){ place, 0, thread->active, thread->active }, 16);
    thread_set(thread, CONTROL_B, (uint32_t[4]){ bits(walk->descriptor[6], 23, 22) << 4 }, 16);
    counters.threads++;
    counters.work_items += (unsigned)__builtin_popcount(thread->active);
}

/* Each thread runs ahead as far as it can, so that a missing barrier shows. */
static void run_group(struct walk *walk, const uint32_t group[3])
{
    struct dispatch *dispatch = &walk->dispatch;
    dispatch->barrier_id = dispatch->barrier_id % 15 + 1;
    dispatch->at_barrier = 0;
    dispatch->barriers_passed = 0;
    memset(dispatch->local_unknown, 0xff, dispatch->local_B);
    for (unsigned i = 0; i < dispatch->thread_count; i++)
        start_thread(walk, i, group);

    for (bool running = true; running;) {
        uint64_t before = counters.instructions;
        running = false;
        for (struct thread *thread = walk->threads; thread < walk->threads + dispatch->thread_count;
             thread++) {
            thread_run(thread);
            running |= !thread->ended;
        }
        REQUIRE(counters.instructions != before, "deadlock",
                "threads wait at a barrier that the others never reach");
    }
}

void gpgpu_walker(struct gpu *gpu, const uint32_t *packet)
{
    struct walk walk = { .dispatch.gpu = gpu, .packet = packet };
    read_descriptor(&walk);
    read_shape(&walk);
    read_payload(&walk);
    dispatch_record(&walk.dispatch);

    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    /* Each range is a first id and an end. */
    for (uint32_t z = packet[11]; z < packet[12]; z++)
        for (uint32_t y = packet[8]; y < packet[10]; y++)
            for (uint32_t x = packet[5]; x < packet[7]; x++)
                run_group(&walk, (uint32_t[]){ x, y, z });
    fesetenv(&callers);

    for (unsigned i = 0; i < walk.dispatch.thread_count; i++)
        free(walk.threads[i].scratch_unknown);
    free(walk.threads);
    free(walk.data);
    dispatch_free(&walk.dispatch);
    gpu->walkers_running = true;
    counters.walkers++;
}
