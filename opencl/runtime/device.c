#include "runtime/device.h"

#include <tegula/cl_drm_modifier.h>

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The GPU appears only when it is asked for, and so comes first. */
static bool (*const probes[])(cl_device_id) = {
#if TG_HAS_GEN
    rt_gen_probe,
#endif
    rt_cpu_probe,
};

static const cl_name_version host_extensions[] = {
    { CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd" },
    { CL_MAKE_VERSION(1, 0, 0), "cl_khr_image2d_from_buffer" },
    { CL_MAKE_VERSION(1, 0, 0), "cl_khr_gl_sharing" },
    { CL_MAKE_VERSION(0, 5, 0), "cl_ext_image_requirements_info" },
    { CL_MAKE_VERSION(1, 0, 0), "cl_ext_image_from_buffer" },
    { CL_MAKE_VERSION(1, 0, 0), CL_TEGULA_DRM_MODIFIER_EXTENSION_NAME },
};

static struct _cl_device_id devices[TG_COUNT(probes)];
static cl_uint device_count;

/* A driver has no other way to complain of its environment than to print. */
static void read_forced_tiling(struct rt_device_info *info)
{
    const char *name = getenv("TEGULA_TILING");
    struct tg_surface_desc desc = { TG_FORMAT_R8_UNORM, .gen = info->gen, .width_px = 1 };
    if (!name || !*name)
        return;
    if (tg_tiling_from_name(name, &desc.tiling) != TG_OK || !rt_kernels_address(desc.tiling))
        fprintf(stderr, "tegula: ignoring TEGULA_TILING=%s: it takes linear, x, y or tile4\n",
                name);
    else if (tg_surface_init(&(struct tg_surface){}, &desc) != TG_OK)
        fprintf(stderr, "tegula: ignoring TEGULA_TILING=%s on %s, which lacks it\n", name,
                info->name);
    else
        info->tiling = desc.tiling;
}

bool rt_device_has(cl_device_id device, const char *extension)
{
    for (size_t i = 0; i < device->extension_count; i++)
        if (strcmp(device->extensions[i].name, extension) == 0)
            return true;
    return false;
}

static void add_extensions(cl_device_id device, const cl_name_version *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (rt_device_has(device, rows[i].name))
            continue;
        assert(device->extension_count < RT_MAX_EXTENSIONS);
        device->extensions[device->extension_count++] = rows[i];
        size_t used = strlen(device->extension_names);
        snprintf(device->extension_names + used, sizeof device->extension_names - used, "%s%s",
                 used ? " " : "", rows[i].name);
    }
}

/* A worker takes its lock just after a command has ended, when the program may already fork. */
static void before_fork(void)
{
    for (cl_uint i = 0; i < device_count; i++)
        pthread_mutex_lock(&devices[i].scheduler.lock);
}

static void after_fork(void)
{
    for (cl_uint i = 0; i < device_count; i++)
        pthread_mutex_unlock(&devices[i].scheduler.lock);
}

static void in_child(void)
{
    for (cl_uint i = 0; i < device_count; i++)
        rt_scheduler_forget_threads(&devices[i].scheduler);
    after_fork();
}

static void probe_all(void)
{
    for (size_t i = 0; i < TG_COUNT(probes); i++) {
        cl_device_id device = &devices[device_count];
        if (!probes[i](device))
            continue;
        rt_object_init(&device->object, RT_DEVICE, nullptr);
        rt_object_init(&device->platform.object, RT_PLATFORM, nullptr);
        device->platform.device = device;
        rt_scheduler_init(&device->scheduler);
        const struct tg_language *language = device->info.language;
        add_extensions(device, host_extensions, TG_COUNT(host_extensions));
        add_extensions(device, language->extensions, language->extension_count);
        read_forced_tiling(&device->info);
        device_count++;
    }
    pthread_atfork(before_fork, after_fork, in_child);
}

cl_device_id rt_device_at(cl_uint index)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, probe_all);
    return index < device_count ? &devices[index] : nullptr;
}

cl_int rt_device_start(cl_device_id device)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    cl_int error = device->engine ? CL_SUCCESS : device->ops->start(device);
    pthread_mutex_unlock(&lock);
    return error;
}

cl_int rt_error_of(enum tg_status status)
{
    if (status == TG_OK)
        return CL_SUCCESS;
    return status == TG_ERROR_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES;
}

cl_int rt_device_transfer(cl_device_id device, const struct tg_job *job)
{
    enum tg_route route = tg_job_is_on_host(job) ? TG_ROUTE_AUTO : device->info.route;
    return rt_error_of(tg_job_run(device->engine, job, &(struct tg_options){ .route = route }));
}
