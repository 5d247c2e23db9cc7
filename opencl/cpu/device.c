/* The CPU device: its memory, and the way from a command to the launcher. */
#include <stdlib.h>
#include <sys/mman.h>

#include "cpu/device.h"
#include "cpu/launch.h"
#include "runtime/program.h"

static cl_int start(cl_device_id device)
{
    return rt_error_of(tg_host_engine_create(nullptr, &device->engine));
}

static bool alloc(cl_device_id device, uint64_t size_B, const struct tg_surface *surface,
                  struct rt_storage *storage)
{
    (void)device;
    /* Huge pages spare most page faults and TLB misses, and are worth a third more memory. */
    const uint64_t huge_page_B = 2 << 20;
    if (size_B > PTRDIFF_MAX - huge_page_B)
        return false;
    uint64_t whole_B = (size_B + huge_page_B - 1) / huge_page_B * huge_page_B;
    if (whole_B - size_B <= size_B / 3)
        size_B = whole_B;
    bool is_large = size_B >= huge_page_B;
    size_t align_B = is_large ? huge_page_B : RT_BUFFER_ALIGN_B;
    if (surface && surface->base_align_B > align_B)
        align_B = surface->base_align_B;
    void *data;
    if (posix_memalign(&data, align_B, size_B))
        return false;
    if (is_large)
        madvise(data, size_B, MADV_HUGEPAGE);
    *storage = (struct rt_storage){ tg_host_memory(data, size_B), data };
    return true;
}

static void free_storage(cl_device_id device, const struct rt_storage *storage)
{
    (void)device;
    free(storage->data);
}

static union tg_launch_arg translate(const struct rt_launch *launch, uint32_t index)
{
    const struct rt_arg *arg = &launch->args[index];
    const struct rt_sampling *sampling = &arg->sampling;
    cl_mem memory = arg->memory;
    switch (launch->kernel->args[index].kind) {
    case TG_ARG_BUFFER:
        return (union tg_launch_arg){ .buffer = memory ? memory->storage.data : nullptr };
    case TG_ARG_LOCAL:
        return (union tg_launch_arg){ .local_B = arg->local_B };
    case TG_ARG_IMAGE: {
        struct tg_memory pixels =
            tg_host_memory(memory->storage.data, memory->storage.memory.size_B);
        return (union tg_launch_arg){
            .image = { { &memory->surface, pixels }, memory->type, memory->format }
        };
    }
    case TG_ARG_SAMPLER:
        return (union tg_launch_arg){ .sampler = { sampling->is_normalized, sampling->addressing,
                                                   sampling->filter, sampling->mip_filter,
                                                   sampling->lod_min, sampling->lod_max } };
    default:
        return (union tg_launch_arg){ .value = rt_launch_value(launch, index) };
    }
}

static cl_int run(cl_device_id device, const struct rt_launch *launch)
{
    struct tg_ndrange range = { .dimensions = launch->dimensions };
    for (size_t i = 0; i < TG_COUNT(range.global); i++) {
        range.offset[i] = launch->offset[i];
        range.global[i] = launch->global[i];
        range.local[i] = launch->local[i];
    }
    uint32_t count = launch->kernel->arg_count;
    union tg_launch_arg few[8] = {};
    union tg_launch_arg *args = count <= TG_COUNT(few) ? few : malloc(count * sizeof *args);
    if (!args)
        return CL_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        args[i] = translate(launch, i);
    char *log = nullptr;
    cl_int error =
        tg_launch(device->engine, launch->executable, launch->kernel, &range, args, &log);
    if (error && log)
        rt_launch_report(launch, log);
    free(log);
    if (args != few)
        free(args);
    return error;
}

bool rt_cpu_probe(cl_device_id device)
{
    static const struct rt_device_ops ops = { start, alloc, free_storage, run };
    device->ops = &ops;
    rt_cpu_describe(&device->info);
    return true;
}
