#include "rig.h"

#include <stdlib.h>
#include <string.h>

struct tg_module *rig_build(const char *source, const char *options)
{
    char *log = nullptr;
    struct tg_module *module;
    cl_int error = tg_build(&tg_cpu_language, source, options, &log, &module);
    ck_assert_msg(error == CL_SUCCESS, "error %d: %.2000s", error, log ? log : "");
    free(log);
    return module;
}

const struct tg_kernel_info *rig_kernel(const struct tg_module *module, const char *name)
{
    size_t count;
    const struct tg_kernel_info *kernels = tg_module_kernels(module, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(kernels[i].name, name) == 0)
            return &kernels[i];
    ck_abort_msg("no kernel is named %s", name);
}

void rig_launch(struct tg_module *module, struct tg_ndrange range, const union tg_launch_arg *args)
{
    struct tg_engine *engine;
    ck_assert_int_eq(tg_host_engine_create(nullptr, &engine), TG_OK);
    char *log = nullptr;
    cl_int error = tg_launch(engine, module, rig_kernel(module, "k"), &range, args, &log);
    ck_assert_msg(error == CL_SUCCESS, "error %d: %.2000s", error, log ? log : "");
    free(log);
    tg_engine_destroy(engine);
}

void rig_run(const char *source, const char *options, size_t items, size_t group_size, void *data)
{
    struct tg_module *module = rig_build(source, options);
    rig_launch(module, (struct tg_ndrange){ 1, .global = { items }, .local = { group_size } },
               &(union tg_launch_arg){ .buffer = data });
    tg_module_release(module);
}

void rig_expect_text(const char *text, const char *part)
{
    ck_assert_msg(text && strstr(text, part), "'%s' is not in: %.2000s", part, text ? text : "");
}
