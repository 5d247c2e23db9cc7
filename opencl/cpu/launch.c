#include "launch.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "../compiler/printf_format.h"
#include "../compiler/variant.h"
#include "launch_groups.h"
#include "launch_image.h"
#include "util.h"

enum {
    /* Enough that threads finish together, and few enough that they seldom meet at the counter. */
    SHARES_PER_THREAD = 16,
    /* Of local memory and of frames: a variable may ask for more than its type needs. */
    SCRATCH_ALIGN_B = 4096,
};

struct launch {
    const struct tg_cpu_code *code;
    struct tg_cpu_group first; /* what all groups have in common */
    uint64_t local_B, frames_B, sums_B;
    uint64_t groups, share; /* a thread takes a share of consecutive groups at a time */
    atomic_uint_fast64_t next_group;
    atomic_bool printed;
};

static int print(const struct tg_cpu_group *group, const char *format,
                 const struct tg_printf_value *values, uint32_t count)
{
    struct launch *launch = group->launch;
    launch->printed = true;
    return tg_printf(stdout, format, values, count) ? 0 : -1;
}

static void run_share(const struct launch *launch, struct tg_cpu_group *group, uint64_t first)
{
    const uint64_t *size = launch->first.size;
    group->id[0] = first % group->count[0];
    group->id[1] = first / group->count[0] % group->count[1];
    group->id[2] = first / group->count[0] / group->count[1];
    for (uint64_t left = tg_min(launch->share, launch->groups - first); left; left--) {
        for (int d = 0; d < 3; d++) {
            uint64_t start = group->id[d] * size[d];
            group->first[d] = group->global_offset[d] + start;
            group->size[d] = tg_min(size[d], group->global_size[d] - start);
        }
        launch->code->run(group);
        for (int d = 0; d < 3 && ++group->id[d] == group->count[d]; d++)
            group->id[d] = 0;
    }
}

static void add_sums(const struct tg_cpu_sum *sums)
{
    for (size_t i = 0; i < TG_CPU_SUMS; i++)
        if (sums[i].value)
            __atomic_fetch_add(sums[i].address, sums[i].value, __ATOMIC_RELAXED);
}

/* One thread's part. If it finds no memory, it leaves the groups to the others. */
static void run_groups(void *data, uint64_t index)
{
    (void)index;
    struct launch *launch = data;
    uint64_t scratch_B = launch->local_B + launch->frames_B + launch->sums_B;
    uint8_t *scratch = nullptr;
    if (launch->next_group >= launch->groups ||
        (scratch_B && !(scratch = aligned_alloc(SCRATCH_ALIGN_B, scratch_B))))
        return;
    struct tg_cpu_group group = launch->first;
    group.local_memory = scratch;
    group.frames = scratch ? scratch + launch->local_B : nullptr;
    if (scratch && launch->sums_B)
        group.sums = memset(group.frames + launch->frames_B, 0, launch->sums_B);

    /* The program may have chosen a rounding mode or traps, or flush denormals. */
    femode_t mode;
    fegetmode(&mode);
    fesetmode(FE_DFL_MODE);
    uint64_t first;
    while ((first = atomic_fetch_add(&launch->next_group, launch->share)) < launch->groups)
        run_share(launch, &group, first);
    fesetmode(&mode);
    if (group.sums)
        add_sums(group.sums);
    free(scratch);
}

/* Returns the size of local memory, in which arguments follow the kernel's own variables. */
static uint64_t bind_arguments(const struct tg_kernel_info *kernel, const union tg_launch_arg *args,
                               uint64_t *slots, struct tg_image_descriptor *descriptors)
{
    uint64_t local_B = tg_round_up(kernel->local_B, TG_CPU_ALIGN_B);
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        switch (kernel->args[i].kind) {
        case TG_ARG_VALUE:
            slots[i] = (uintptr_t)args[i].value;
            break;
        case TG_ARG_BUFFER:
            slots[i] = (uintptr_t)args[i].buffer;
            break;
        case TG_ARG_LOCAL:
            slots[i] = local_B;
            local_B += tg_round_up(args[i].local_B, TG_CPU_ALIGN_B);
            break;
        case TG_ARG_IMAGE:
            tg_describe_image(&args[i].image, descriptors);
            slots[i] = (uintptr_t)descriptors++;
            break;
        case TG_ARG_SAMPLER:
            slots[i] = tg_sampler_value(&args[i].sampler);
            break;
        }
    }
    return tg_round_up(local_B, SCRATCH_ALIGN_B);
}

static cl_int run(struct tg_engine *engine, struct launch *launch)
{
    const uint64_t *size = launch->first.size;
    const uint64_t *count = launch->first.count;
    launch->groups = count[0] * count[1] * count[2];
    launch->share =
        tg_div_up(launch->groups, (uint64_t)tg_engine_threads(engine) * SHARES_PER_THREAD);
    uint64_t lanes = launch->code->needs.frame_lanes;
    uint64_t frames = lanes ? tg_div_up(size[0], lanes) * size[1] * size[2] : 1;
    if (launch->code->needs.frame_B > INT64_MAX / frames)
        return CL_OUT_OF_RESOURCES;
    launch->frames_B = tg_round_up(frames * launch->code->needs.frame_B, SCRATCH_ALIGN_B);
    launch->sums_B =
        launch->code->needs.collects_sums ? TG_CPU_SUMS * sizeof(struct tg_cpu_sum) : 0;

    tg_engine_for_each(engine, tg_min(tg_engine_threads(engine), launch->groups), run_groups,
                       launch);
    if (launch->printed)
        fflush(stdout);
    return launch->next_group >= launch->groups ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

cl_int tg_launch(struct tg_engine *engine, struct tg_module *executable,
                 const struct tg_kernel_info *kernel, const struct tg_ndrange *range,
                 const union tg_launch_arg *args, char **log)
{
    struct launch launch = { .first.launch = &launch };
    uint32_t threads = tg_engine_threads(engine);
    if (!tg_shape_groups(kernel, range, threads, &launch.first))
        return CL_OUT_OF_RESOURCES;
    if (!launch.first.count[0])
        return CL_SUCCESS;

    uint64_t *slots = calloc(kernel->arg_count + 1, sizeof *slots);
    struct tg_image_descriptor *descriptors = malloc((kernel->arg_count + 1) * sizeof *descriptors);
    union tg_constant_arg *constants = malloc((kernel->arg_count + 1) * sizeof *constants);
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (slots && descriptors && constants) {
        launch.first.args = slots;
        launch.local_B = bind_arguments(kernel, args, slots, descriptors);
        struct tg_bytes key = { constants,
                                tg_fill_key(kernel, args, tg_lanes_for(&launch.first), constants) };
        error = tg_variant_find(executable, kernel, key, print, &launch.code, log);
    }
    if (!error && !kernel->sees_groups)
        tg_cut_boxes(kernel, args, launch.code->needs.crosses_rows, threads, &launch.first);
    if (!error)
        error = run(engine, &launch);
    free(constants);
    free(descriptors);
    free(slots);
    return error;
}
