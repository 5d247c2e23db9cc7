#include "gen/call.h"

#include <assert.h>
#include <string.h>

#include "compiler/descriptor.h"

static size_t round_up(size_t value, size_t step)
{
    return (value + step - 1) / step * step;
}

/*
 * The group that leaves the smallest share of its lanes idle, and then the largest. Of equals, it
 * is the narrowest whose rows fill a thread: like a tile, that keeps neighbouring rows close.
 */
static void choose_group(const size_t global[3], size_t simd_width, uint32_t size[3])
{
    size_t best_items = 0, best_lanes = 1;
    for (size_t x = 1; x <= RT_GEN_MAX_GROUP_SIZE; x++) {
        for (size_t y = 1; global[0] % x == 0 && x * y <= RT_GEN_MAX_GROUP_SIZE; y++) {
            for (size_t z = 1; global[1] % y == 0 && x * y * z <= RT_GEN_MAX_GROUP_SIZE; z++) {
                size_t items = x * y * z, lanes = round_up(items, simd_width);
                if (global[2] % z || items * best_lanes < best_items * lanes)
                    continue;
                if (items * best_lanes == best_items * lanes &&
                    (items < best_items || (items == best_items && size[0] >= simd_width)))
                    continue;
                best_items = items;
                best_lanes = lanes;
                memcpy(size, (uint32_t[]){ x, y, z }, 3 * sizeof *size);
            }
        }
    }
}

static void set_range(struct rt_gen_call *call, const struct rt_gen_range *range)
{
    struct tg_i915_launch *launch = &call->launch;
    struct tg_gen_launch head = { .constants = call->kernel->constants.address,
                                  .dimensions = range->dimensions };
    if (!range->local[0])
        choose_group(range->global, call->kernel->code->simd_width, launch->group_size);
    for (int axis = 0; axis < 3; axis++) {
        if (range->local[0])
            launch->group_size[axis] = range->local[axis];
        size_t groups = range->global[axis] / launch->group_size[axis];
        if (groups > UINT32_MAX)
            call->status = TG_ERROR_OVERFLOW;
        head.global_offset[axis] = range->offset[axis];
        head.group_size[axis] = launch->group_size[axis];
        head.group_count[axis] = launch->groups[axis] = groups;
    }
    memcpy(call->payload, &head, sizeof head);
}

static struct tg_i915_sampler sampler_of(uint32_t mode)
{
    /* In the order of the CLK_ADDRESS_ constants, from CLK_ADDRESS_NONE. */
    static const enum tg_i915_addressing ways[TG_SAMPLER_ADDRESSING / 2 + 1] = {
        TG_I915_CLAMP_TO_EDGE, TG_I915_CLAMP_TO_EDGE, TG_I915_CLAMP_TO_BORDER,
        TG_I915_REPEAT,        TG_I915_MIRROR,
    };
    struct tg_i915_sampler sampler = { .addressing = ways[(mode & TG_SAMPLER_ADDRESSING) / 2],
                                       .linear = mode & TG_SAMPLER_LINEAR,
                                       .unnormalized = !(mode & TG_SAMPLER_NORMALIZED) };
    /* OpenCL leaves this case open, and the hardware forbids it. */
    if (sampler.unnormalized && sampler.addressing != TG_I915_CLAMP_TO_BORDER)
        sampler.addressing = TG_I915_CLAMP_TO_EDGE;
    return sampler;
}

/* Fills the slots that come from an argument, or with TG_GEN_ABSENT those that come from none. */
static void set_slots(struct rt_gen_call *call, uint32_t index, uint32_t mode)
{
    const struct tg_gen_kernel *code = call->kernel->code;
    for (uint32_t i = 0; i < code->sampler_count; i++) {
        const struct tg_gen_sampler *slot = &code->samplers[i];
        if (slot->arg == index)
            call->samplers[i] = sampler_of(index == TG_GEN_ABSENT ? slot->bits : mode & slot->bits);
    }
}

void rt_gen_call_init(struct rt_gen_call *call, const struct rt_gen_kernel *kernel,
                      const struct rt_gen_range *range)
{
    const struct tg_gen_kernel *code = kernel->code;
    assert(code->payload.size_B <= RT_GEN_PAYLOAD_B && code->binding_count <= TG_I915_MAX_BINDINGS);
    call->kernel = kernel;
    call->status = TG_OK;
    call->launch = (struct tg_i915_launch){
        .kernel = kernel->loaded,
        .local_memory_B = kernel->info->local_B,
        .arguments = call->payload,
        .arguments_B = code->payload.size_B,
        .bindings = call->bindings,
        .binding_count = code->binding_count,
        .samplers = call->samplers,
        .sampler_count = code->sampler_count,
        .addressed = call->addressed,
        .in_blocks = code->binding_count > 0, /* until it is given a buffer, which likes rows */
    };
    memcpy(call->payload, tg_gen_part(code, code->payload), code->payload.size_B);
    set_range(call, range);
    set_slots(call, TG_GEN_ABSENT, 0);
    if (kernel->constants.data)
        call->addressed[call->launch.addressed_count++] = kernel->constants.memory;
}

static struct tg_gen_arg place_of(const struct rt_gen_call *call, uint32_t index)
{
    const struct tg_gen_kernel *code = call->kernel->code;
    return ((const struct tg_gen_arg *)tg_gen_part(code, code->args))[index];
}

static void put(struct rt_gen_call *call, uint32_t payload_B, const void *value, size_t size_B)
{
    if (payload_B != TG_GEN_ABSENT)
        memcpy(call->payload + payload_B, value, size_B);
}

static void put_address(struct rt_gen_call *call, uint32_t payload_B, struct tg_memory memory)
{
    struct tg_i915_memory_info info = {};
    if (memory.handle && payload_B != TG_GEN_ABSENT && call->status == TG_OK) {
        call->status = tg_i915_memory_info(memory, &info);
        call->addressed[call->launch.addressed_count++] = memory;
    }
    put(call, payload_B, &info.address, sizeof info.address);
}

void rt_gen_set_value(struct rt_gen_call *call, uint32_t index, const void *value)
{
    put(call, place_of(call, index).payload_B, value, call->kernel->info->args[index].size_B);
}

void rt_gen_set_buffer(struct rt_gen_call *call, uint32_t index, struct tg_memory memory)
{
    put_address(call, place_of(call, index).payload_B, memory);
    call->launch.in_blocks = false;
}

void rt_gen_set_local(struct rt_gen_call *call, uint32_t index, uint32_t size_B)
{
    /* No type is aligned to more than its size, so a small argument needs little padding. */
    uint32_t align_B = RT_GEN_LOCAL_ALIGN_B;
    while (align_B > size_B && align_B > sizeof(uint32_t))
        align_B /= 2;
    uint32_t start_B = round_up(call->launch.local_memory_B, align_B);
    uint32_t pointer = TG_GEN_LOCAL_BASE + start_B;
    call->launch.local_memory_B = start_B + size_B;
    put(call, place_of(call, index).payload_B, &pointer, sizeof pointer);
}

void rt_gen_set_image(struct rt_gen_call *call, uint32_t index, struct tg_image image,
                      cl_image_format format)
{
    const struct tg_arg_info *arg = &call->kernel->info->args[index];
    const struct tg_level *level = &image.surface->level[0];
    const struct tg_gen_image facts = { level->width_px, level->height_px, level->slices,
                                        format.image_channel_order,
                                        format.image_channel_data_type };
    struct tg_gen_arg place = place_of(call, index);
    put(call, place.payload_B, &facts, sizeof facts);
    if (place.binding == TG_GEN_ABSENT)
        return;

    bool is_read = arg->access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    struct tg_i915_binding binding = {
        .memory = image.memory,
        .surface = image.surface,
        .view = { image.surface->format, is_read ? TG_USAGE_TEXTURE : TG_USAGE_STORAGE },
        .read_only = is_read,
    };
    if (arg->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        binding.surface = nullptr;
        binding.memory.size_B = image.surface->min_size_B;
    }
    call->bindings[place.binding] = binding;
}

void rt_gen_set_sampler(struct rt_gen_call *call, uint32_t index, uint32_t mode)
{
    put(call, place_of(call, index).payload_B, &mode, sizeof mode);
    set_slots(call, index, mode);
}

void rt_gen_set_printf(struct rt_gen_call *call, struct tg_memory memory)
{
    put_address(call, call->kernel->code->printf_B, memory);
}

enum tg_status rt_gen_call_start(const struct rt_gen_call *call, struct tg_i915_work **work)
{
    return call->status == TG_OK ? tg_i915_launch(&call->launch, work) : call->status;
}
