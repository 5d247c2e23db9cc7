/*
 * The commands of a Gen9 launch, in the order and with the values of Intel's driver. Each batch
 * sets all of its state, so that it means the same on a fresh context.
 */
#include "blit/i915/gpgpu.h"

/* Headers, with their length fields. */
enum {
    MI_LOAD_REGISTER_IMM = 0x11000001,
    STATE_BASE_ADDRESS = 0x61010011,
    PIPELINE_SELECT = 0x69040000,
    MEDIA_VFE_STATE = 0x70000007,
    MEDIA_INTERFACE_DESCRIPTOR_LOAD = 0x70020002,
    MEDIA_STATE_FLUSH = 0x70040000,
    GPGPU_WALKER = 0x7105000d,
    PIPE_CONTROL = 0x7a000004,
};

/* PIPE_CONTROL's flags. */
enum {
    FLUSH_DATA = 1 << 5,
    FLUSH_ALL = FLUSH_DATA | 1 << 0 /* depth */ | 1 << 12 /* render target */,
    INVALIDATE_ALL = 1 << 2 /* state */ | 1 << 3 /* constant */ | 1 << 10 /* texture */ |
                     1 << 11 /* instruction */,
    WRITE_IMMEDIATE = 1 << 14,
    STALL = 1 << 20,
};

enum {
    L3CNTLREG = 0x7034,
    MODIFY = 1, /* in each field of STATE_BASE_ADDRESS */
    /* From the general state's base. A pointer of 0 would mean that there is no scratch. */
    SCRATCH_POINTER_B = TG_PAGE_B,
};

static void emit_pipe_control(struct tg_batch *batch, uint32_t flags)
{
    TG_EMIT(batch, PIPE_CONTROL, flags, 0, 0, 0, 0);
}

/* In the GPGPU pipeline, where an earlier batch leaves the context, this needs the stall. */
static void emit_invalidation(struct tg_batch *batch)
{
    emit_pipe_control(batch, INVALIDATE_ALL | FLUSH_DATA | STALL);
}

static void emit_pipeline(const struct tg_dispatch *dispatch, struct tg_batch *batch)
{
    const uint32_t gpgpu = 2, gates_media_sampler = 1 << 4, mask = 0x13 << 8;
    const uint32_t l3_with_local_memory = 0x60000321, l3_without = 0x80000340;
    emit_pipe_control(batch, FLUSH_ALL | STALL);
    emit_invalidation(batch);
    TG_EMIT(batch, PIPELINE_SELECT | mask | gates_media_sampler | gpgpu);
    TG_EMIT(batch, MI_LOAD_REGISTER_IMM, L3CNTLREG,
            dispatch->launch.local_memory_B ? l3_with_local_memory : l3_without);
}

static void emit_front_end(const struct tg_i915_kernel *kernel, struct tg_batch *batch)
{
    const uint32_t one_urb_entry = 1 << 8, urb_entry_size = 0x782 << 16;
    uint32_t size = tg_log2_kib(kernel->scratch_B); /* of the scratch, and of the stack in it */
    emit_pipe_control(batch, FLUSH_ALL | STALL);
    TG_EMIT(batch, MEDIA_VFE_STATE, kernel->scratch_B ? SCRATCH_POINTER_B | size << 4 | size : 0, 0,
            (kernel->code->gpu->info.threads - 1) << 16 | one_urb_entry, 0, urb_entry_size, 0, 0,
            0);
}

static void emit_base(struct tg_batch *batch, uint64_t address)
{
    TG_EMIT(batch, (uint32_t)address | TG_MOCS_CACHED << 4 | MODIFY, (uint32_t)(address >> 32));
}

static void emit_heaps(const struct tg_dispatch *dispatch, struct tg_batch *batch,
                       const struct tg_gem *scratch)
{
    const struct tg_gem *state = tg_batch_state(batch), *code = dispatch->launch.kernel->code;
    const uint32_t all_pages = 0xfffff000;
    emit_pipe_control(batch, FLUSH_DATA | STALL);
    TG_EMIT(batch, STATE_BASE_ADDRESS);
    emit_base(batch, scratch ? tg_gem_address(scratch) - SCRATCH_POINTER_B : 0);
    TG_EMIT(batch, dispatch->mocs << 16);    /* of access by address */
    emit_base(batch, tg_gem_address(state)); /* surface state */
    emit_base(batch, tg_gem_address(state)); /* dynamic state */
    emit_base(batch, tg_gem_address(state)); /* indirect objects */
    emit_base(batch, tg_gem_address(code));
    TG_EMIT(batch, all_pages | MODIFY, (uint32_t)state->size_B | MODIFY,
            (uint32_t)state->size_B | MODIFY, (uint32_t)code->size_B | MODIFY);
    TG_EMIT(batch, 0, 0, 0); /* no bindless surfaces */
    emit_invalidation(batch);
}

static void emit_walker(const struct tg_dispatch *dispatch, struct tg_batch *batch)
{
    const uint32_t *groups = dispatch->launch.groups;
    uint32_t simd_width = dispatch->launch.kernel->simd_width;
    uint32_t ragged_lanes = dispatch->items % simd_width;
    TG_EMIT(batch, MEDIA_STATE_FLUSH, 0);
    TG_EMIT(batch, MEDIA_INTERFACE_DESCRIPTOR_LOAD, 0, TG_DESCRIPTOR_B, dispatch->descriptor_B);
    TG_EMIT(batch, GPGPU_WALKER, 0, dispatch->end_B - dispatch->payload_B, dispatch->payload_B,
            simd_width / 16 << 30 | (dispatch->threads - 1));
    TG_EMIT(batch, 0, 0, groups[0], 0, 0, groups[1], 0, groups[2]);
    TG_EMIT(batch, ragged_lanes ? (1U << ragged_lanes) - 1 : UINT32_MAX, UINT32_MAX);
    TG_EMIT(batch, MEDIA_STATE_FLUSH, 0);
}

/* In the GPGPU pipeline, a PIPE_CONTROL that writes must follow one that stalls. */
static void emit_mark(struct tg_batch *batch)
{
    emit_pipe_control(batch, FLUSH_DATA | STALL);
    TG_EMIT(batch, PIPE_CONTROL, FLUSH_DATA | STALL | WRITE_IMMEDIATE);
    tg_batch_emit_address(batch, tg_batch_state(batch), 0, true);
    TG_EMIT(batch, TG_MARK_DONE, 0);
}

void tg_gpgpu_emit(const struct tg_dispatch *dispatch, struct tg_batch *batch,
                   struct tg_gem *scratch)
{
    tg_batch_use(batch, dispatch->launch.kernel->code, false);
    if (scratch)
        tg_batch_use(batch, scratch, true);
    emit_pipeline(dispatch, batch);
    emit_front_end(dispatch->launch.kernel, batch);
    emit_heaps(dispatch, batch, scratch);
    emit_walker(dispatch, batch);
    emit_mark(batch);
}
