/* The Gen9 device: finding a GPU, and its memory. */
#include "gen/device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "gen/call.h"
#include "gen/copier.h"

enum {
    FIRST_RENDER_NODE = 128,
    RENDER_NODES = 64,
};

static struct rt_gen_copier copier;

/* Only linear memory is mapped, since no other can be a mapping's view. */
static bool alloc(cl_device_id device, uint64_t size_B, const struct tg_surface *surface,
                  struct rt_storage *storage)
{
    if (surface && surface->tiling != TG_TILING_LINEAR)
        return tg_i915_alloc_surface(device->engine, surface, &storage->memory) == TG_OK;
    struct rt_gen_buffer buffer;
    if (rt_gen_buffer_init(&buffer, device->engine, size_B) != TG_OK)
        return false;
    *storage = (struct rt_storage){ buffer.memory, buffer.data };
    return true;
}

static void free_storage(cl_device_id device, const struct rt_storage *storage)
{
    (void)device;
    tg_i915_release(storage->memory);
}

static cl_int load(cl_device_id device, struct tg_module *executable, char **log)
{
    return rt_gen_load(device->engine, executable, log);
}

/* NULL if the compiler's code can run on this GPU. */
static const char *unfitness(const struct tg_i915_info *gpu)
{
    if (gpu->chip.gen != TG_GEN_9)
        return "it is not a Gen9";
    if (!gpu->has_llc)
        return "Atom parts lack the 64-bit arithmetic that kernels need";
    if (gpu->group_threads * 8 < RT_GEN_MAX_GROUP_SIZE)
        return "it has too few threads for a work-group";
    if (gpu->x_swizzle != TG_SWIZZLE_NONE || gpu->y_swizzle != TG_SWIZZLE_NONE)
        return "it swizzles addresses";
    return nullptr;
}

/* Whoever set TEGULA_GEN expects a device, and a driver can only print why there is none. */
static void decline(const char *node, const char *reason)
{
    fprintf(stderr, "tegula: no device for %s: %s\n", node, reason);
}

static bool passes_self_test(const char *node)
{
    char *log = nullptr;
    bool passes = rt_gen_self_test(copier.engine, &log);
    if (!passes)
        fprintf(stderr, "tegula: no device for %s: its self-test failed: %s", node,
                log ? log : "out of memory\n");
    free(log);
    return passes;
}

/* On success the descriptor stays open for the life of the process. */
static bool take_node(const char *node, int fd, struct tg_i915_info *gpu)
{
    enum tg_status status = rt_gen_copier_open(&copier, fd);
    if (status == TG_OK)
        status = tg_i915_engine_info(copier.engine, gpu);
    const char *reason = status == TG_OK ? unfitness(gpu) : tg_status_string(status);
    if (reason)
        decline(node, reason);
    else if (passes_self_test(node))
        return true;
    rt_gen_copier_close(&copier);
    close(fd);
    return false;
}

static bool find_gpu(struct tg_i915_info *gpu)
{
    bool has_nodes = false;
    for (int minor = FIRST_RENDER_NODE; minor < FIRST_RENDER_NODE + RENDER_NODES; minor++) {
        char node[32];
        snprintf(node, sizeof node, "/dev/dri/renderD%d", minor);
        int fd = open(node, O_RDWR | O_CLOEXEC);
        if (fd < 0 && errno == ENOENT)
            continue;
        has_nodes = true;
        if (fd < 0)
            decline(node, strerror(errno));
        else if (take_node(node, fd, gpu))
            return true;
    }
    if (!has_nodes)
        decline("TEGULA_GEN", "/dev/dri has no render node");
    return false;
}

/* The blitter is no choice, since it cannot take every transfer. */
static enum tg_route forced_route(void)
{
    const char *name = getenv("TEGULA_ROUTE");
    if (!name || !*name)
        return TG_ROUTE_AUTO;
    if (strcasecmp(name, "cpu") == 0)
        return TG_ROUTE_CPU;
    if (strcasecmp(name, "kernel") == 0)
        return TG_ROUTE_KERNEL;
    fprintf(stderr, "tegula: ignoring TEGULA_ROUTE=%s: it takes cpu or kernel\n", name);
    return TG_ROUTE_AUTO;
}

static bool is_wanted(void)
{
    const char *value = getenv("TEGULA_GEN");
    if (!value || !*value || strcmp(value, "0") == 0)
        return false;
    if (strcmp(value, "1") == 0)
        return true;
    fprintf(stderr, "tegula: ignoring TEGULA_GEN=%s: it takes 0 or 1\n", value);
    return false;
}

bool rt_gen_probe(cl_device_id device)
{
    static const struct rt_device_ops ops = {
        .alloc = alloc, .free = free_storage, .load = load, .launch = rt_gen_launch
    };
    struct tg_i915_info gpu;
    if (!is_wanted() || !find_gpu(&gpu))
        return false;
    device->ops = &ops;
    device->engine = copier.engine;
    rt_gen_describe(&gpu, &device->info);
    device->info.route = forced_route();
    return true;
}
