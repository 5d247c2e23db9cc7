/* The way from a command to the GPU. */
#include <stdlib.h>
#include <string.h>

#include "compiler/sampler.h"
#include "gen/call.h"
#include "gen/device.h"
#include "gen/printf.h"
#include "gen/stand_in.h"
#include "runtime/program.h"

/* A call, and the memory that only it needs. */
struct run {
    struct rt_gen_call call;
    struct rt_gen_buffer printed;
    struct rt_gen_stand_in *stand_ins[]; /* for each argument, or NULL */
};

static enum tg_status set_image(struct run *run, uint32_t index, cl_mem image)
{
    struct tg_image pixels = { &image->surface, image->storage.memory };
    if (rt_gen_needs_stand_in(image)) {
        struct rt_gen_stand_in *stand_in = run->stand_ins[index] = malloc(sizeof *stand_in);
        enum tg_status status =
            stand_in ? rt_gen_stand_in_init(stand_in, image) : TG_ERROR_OUT_OF_MEMORY;
        if (status != TG_OK)
            return status;
        pixels = (struct tg_image){ &stand_in->surface, stand_in->memory };
    }
    rt_gen_set_image(&run->call, index, pixels, image->format);
    return TG_OK;
}

static enum tg_status set_argument(struct run *run, const struct rt_launch *launch, uint32_t index)
{
    const struct rt_arg *arg = &launch->args[index];
    const struct rt_sampling *sampling = &arg->sampling;
    struct rt_gen_call *call = &run->call;
    switch (launch->kernel->args[index].kind) {
    case TG_ARG_VALUE:
        rt_gen_set_value(call, index, rt_launch_value(launch, index));
        break;
    case TG_ARG_BUFFER:
        rt_gen_set_buffer(call, index,
                          arg->memory ? arg->memory->storage.memory : (struct tg_memory){});
        break;
    case TG_ARG_LOCAL:
        rt_gen_set_local(call, index, arg->local_B);
        break;
    case TG_ARG_IMAGE:
        return set_image(run, index, arg->memory);
    case TG_ARG_SAMPLER:
        rt_gen_set_sampler(
            call, index,
            tg_sampler_mode(sampling->is_normalized, sampling->addressing, sampling->filter));
        break;
    }
    return TG_OK;
}

static enum tg_status prepare(struct run *run, cl_device_id device, const struct rt_launch *launch)
{
    const struct rt_gen_kernel *kernel = rt_gen_kernel_of(launch->executable, launch->kernel);
    struct rt_gen_range range = { .dimensions = launch->dimensions };
    memcpy(range.offset, launch->offset, sizeof range.offset);
    memcpy(range.global, launch->global, sizeof range.global);
    memcpy(range.local, launch->local, sizeof range.local);
    rt_gen_call_init(&run->call, kernel, &range);

    enum tg_status status = TG_OK;
    if (kernel->code->printf_B != TG_GEN_ABSENT) { /* new pages hold zeros */
        status = rt_gen_buffer_init(&run->printed, device->engine, sizeof(struct tg_gen_printf));
        rt_gen_set_printf(&run->call, run->printed.memory);
    }
    for (uint32_t i = 0; i < launch->kernel->arg_count && status == TG_OK; i++)
        status = set_argument(run, launch, i);
    return status;
}

/* Hands on the results, unless something has failed, and frees the run. */
static enum tg_status finish(struct run *run, const struct rt_launch *launch, enum tg_status status)
{
    if (status == TG_OK && run->printed.data)
        rt_gen_print(run->call.kernel, (const struct tg_gen_printf *)run->printed.data);
    tg_i915_release(run->printed.memory);
    for (uint32_t i = 0; i < launch->kernel->arg_count; i++) {
        struct rt_gen_stand_in *stand_in = run->stand_ins[i];
        if (!stand_in)
            continue;
        if (status == TG_OK && launch->kernel->args[i].access != CL_KERNEL_ARG_ACCESS_READ_ONLY)
            status = rt_gen_stand_in_return(stand_in, launch->args[i].memory);
        tg_i915_release(stand_in->memory);
        free(stand_in);
    }
    free(run);
    return status;
}

cl_int rt_gen_launch(cl_device_id device, const struct rt_launch *launch)
{
    if (!launch->global[0] || !launch->global[1] || !launch->global[2])
        return CL_SUCCESS;
    struct run *run =
        calloc(1, sizeof *run + launch->kernel->arg_count * sizeof(struct rt_gen_stand_in *));
    if (!run)
        return CL_OUT_OF_HOST_MEMORY;
    enum tg_status status = prepare(run, device, launch);
    if (status == TG_OK)
        status = rt_gen_call_start(&run->call, nullptr);
    if ((status = finish(run, launch, status)) != TG_OK)
        rt_launch_report(launch, tg_status_string(status));
    return rt_error_of(status);
}
