/* Field positions are those of Mesa's genxml, and the values those that Intel's driver sets. */
#include "blit/i915/heap.h"

#include <string.h>

enum {
    ALIGN_B = 64, /* enough for every kind of state, and the room of a border colour */
    SAMPLER_B = 16,
    MAX_PREFETCHED_BINDINGS = 31,
};

void tg_heap_lay_out(struct tg_dispatch *dispatch)
{
    const struct tg_i915_launch *launch = &dispatch->launch;
    uint32_t registers =
        dispatch->argument_registers + dispatch->threads * dispatch->thread_registers;
    const struct {
        uint32_t *offset_B;
        uint64_t size_B;
    } parts[] = {
        { &dispatch->descriptor_B, TG_DESCRIPTOR_B },
        { &dispatch->borders_B, launch->sampler_count * ALIGN_B },
        { &dispatch->samplers_B, launch->sampler_count * SAMPLER_B },
        { &dispatch->surfaces_B, launch->binding_count * sizeof(struct tg_surface_state) },
        { &dispatch->table_B, launch->binding_count * sizeof(uint32_t) },
        { &dispatch->payload_B, registers * TG_REGISTER_B },
    };
    dispatch->end_B = TG_MARK_B;
    for (size_t i = 0; i < TG_COUNT(parts); i++) {
        *parts[i].offset_B = dispatch->end_B;
        dispatch->end_B += (uint32_t)tg_round_up(parts[i].size_B, ALIGN_B);
    }
}

/* INTERFACE_DESCRIPTOR_DATA. The code is at the start of the instruction heap. */
static void write_descriptor(const struct tg_dispatch *dispatch, uint8_t *heap)
{
    const struct tg_i915_launch *launch = &dispatch->launch;
    const uint32_t kernel_sets_denormals = 1 << 19;
    uint32_t local_code = launch->local_memory_B ? tg_log2_kib(launch->local_memory_B) + 1 : 0;
    const uint32_t dwords[TG_DESCRIPTOR_B / 4] = {
        [2] = kernel_sets_denormals,
        [3] = dispatch->samplers_B | (uint32_t)tg_div_up(launch->sampler_count, 4) << 2,
        [4] = dispatch->table_B | (uint32_t)tg_min(launch->binding_count, MAX_PREFETCHED_BINDINGS),
        [5] = dispatch->thread_registers << 16,
        [6] = (uint32_t)launch->kernel->has_barrier << 21 | local_code << 16 | dispatch->threads,
        [7] = dispatch->argument_registers,
    };
    memcpy(heap + dispatch->descriptor_B, dwords, sizeof dwords);
}

/* SAMPLER_STATE, and its border colour. */
static void write_sampler(const struct tg_dispatch *dispatch, uint8_t *heap, uint32_t index)
{
    const struct tg_i915_sampler *sampler = &dispatch->launch.samplers[index];
    const uint32_t clamps_lod_as_opengl = 2 << 27, nearest_level = 1 << 20, max_lod_14 = 14 << 16;
    const uint32_t linear_filters = 1 << 17 | 1 << 14, rounds_addresses = 0x3f << 13;
    uint32_t border_B = dispatch->borders_B + index * ALIGN_B, mode = sampler->addressing;
    const uint32_t dwords[SAMPLER_B / 4] = {
        clamps_lod_as_opengl | nearest_level | (sampler->linear ? linear_filters : 0),
        max_lod_14,
        border_B,
        (sampler->linear ? rounds_addresses : 0) | (uint32_t)sampler->unnormalized << 10 |
            mode << 6 | mode << 3 | mode,
    };
    memcpy(heap + dispatch->samplers_B + index * SAMPLER_B, dwords, sizeof dwords);
    memcpy(heap + border_B, &sampler->border, sizeof sampler->border);
}

static enum tg_status encode_binding(const struct tg_dispatch *dispatch,
                                     const struct tg_i915_binding *binding,
                                     struct tg_surface_state *state)
{
    struct tg_memory memory = binding->memory;
    const struct tg_surface *surface = binding->surface;
    enum tg_status status = tg_gem_check(dispatch->launch.kernel->code->gpu, memory);
    if (status != TG_OK)
        return status;
    uint64_t address = tg_gem_address(memory.handle) + memory.offset_B;
    enum tg_format format = binding->view.format ? binding->view.format : TG_FORMAT_RAW;
    if (!surface)
        return tg_buffer_state_init(state,
                                    &(struct tg_buffer_state_desc){ .format = format,
                                                                    .size_B = memory.size_B,
                                                                    .address = address,
                                                                    .mocs = dispatch->mocs });
    if (surface->gen != TG_GEN_9)
        return TG_ERROR_LAUNCH_GEN;
    if (memory.size_B < surface->min_size_B)
        return TG_ERROR_IMAGE_MEMORY_TOO_SMALL;
    if ((status = tg_gem_check_tiling(memory, surface->level[0].grid.pattern)) != TG_OK)
        return status;
    return tg_image_state_init(
        state, &(struct tg_image_state_desc){ surface, binding->view, address, dispatch->mocs });
}

static void write_binding(const struct tg_dispatch *dispatch, struct tg_batch *batch, uint8_t *heap,
                          uint32_t index)
{
    const struct tg_i915_binding *binding = &dispatch->launch.bindings[index];
    const uint32_t null_type = 7U << 29, b8g8r8a8_unorm = 0xc0 << 18, y_tiled = 3 << 12;
    struct tg_surface_state state = { { null_type | b8g8r8a8_unorm | y_tiled } };
    if (binding->memory.handle) {
        enum tg_status status = encode_binding(dispatch, binding, &state);
        bool is_writable = !binding->surface || binding->view.usage == TG_USAGE_STORAGE;
        if (status == TG_OK)
            tg_batch_use(batch, binding->memory.handle, is_writable && !binding->read_only);
        else
            tg_batch_fail(batch, status);
    } else if (binding->surface) {
        tg_batch_fail(batch, TG_ERROR_NULL);
    }
    uint32_t state_B = dispatch->surfaces_B + index * (uint32_t)sizeof state;
    memcpy(heap + state_B, &state, sizeof state);
    memcpy(heap + dispatch->table_B + index * sizeof state_B, &state_B, sizeof state_B);
}

/* The number, counted along the group's rows, of the work-item that takes the nth of its lanes. */
static uint32_t item_in_lane(const struct tg_i915_launch *launch, uint32_t n)
{
    const uint32_t side = 4, width = launch->group_size[0];
    if (!launch->in_blocks || width % side || launch->group_size[1] % side)
        return n;
    uint32_t in_band = n % (side * width), block = in_band / (side * side);
    return n - in_band + in_band / side % side * width + block * side + n % side;
}

/* In memory the arguments come first, and then each thread's local ids. */
static void write_payload(const struct tg_dispatch *dispatch, uint8_t *heap)
{
    const struct tg_i915_launch *launch = &dispatch->launch;
    const struct tg_i915_kernel *kernel = launch->kernel;
    if (launch->arguments_B)
        memcpy(heap + dispatch->payload_B, launch->arguments, launch->arguments_B);

    uint8_t *ids = heap + dispatch->payload_B + dispatch->argument_registers * TG_REGISTER_B;
    uint32_t thread_B = dispatch->thread_registers * TG_REGISTER_B;
    for (uint32_t n = 0; n < dispatch->items; n++) {
        uint8_t *lane =
            ids + n / kernel->simd_width * thread_B + n % kernel->simd_width * sizeof(uint16_t);
        for (uint32_t axis = 0, rest = item_in_lane(launch, n); axis < kernel->local_id_axes;
             axis++) {
            uint16_t id = (uint16_t)(rest % launch->group_size[axis]);
            memcpy(lane + axis * thread_B / kernel->local_id_axes, &id, sizeof id);
            rest /= launch->group_size[axis];
        }
    }
}

void tg_heap_write(const struct tg_dispatch *dispatch, struct tg_batch *batch)
{
    uint8_t *heap = tg_batch_state(batch)->cached;
    write_descriptor(dispatch, heap);
    for (uint32_t i = 0; i < dispatch->launch.sampler_count; i++)
        write_sampler(dispatch, heap, i);
    for (uint32_t i = 0; i < dispatch->launch.binding_count; i++)
        write_binding(dispatch, batch, heap, i);
    write_payload(dispatch, heap);
}
