/* An executable's kernels, compiled for Gen9 and loaded onto a GPU. Any thread may call. */
#pragma once

#include <tegula/i915_launch.h>

#include "compiler/gen/kernel.h"
#include "gen/memory.h"

struct rt_gen_kernel {
    const struct tg_kernel_info *info;
    struct tg_gen_kernel *code;
    struct tg_i915_kernel *loaded;
    struct rt_gen_buffer constants; /* all zero if it has none */
};

/* The kernels go with the executable, which nobody else may have yet. The log is as tg_build's. */
cl_int rt_gen_load(struct tg_engine *engine, struct tg_module *executable, char **log);

/* Builds and loads a program of the driver's own. */
cl_int rt_gen_build(struct tg_engine *engine, const char *source, char **log,
                    struct tg_module **executable);

/* One of tg_module_kernels, of an executable that has been loaded. */
const struct rt_gen_kernel *rt_gen_kernel_of(const struct tg_module *executable,
                                             const struct tg_kernel_info *info);

/* Likewise, by a name that it has. */
const struct rt_gen_kernel *rt_gen_kernel_named(const struct tg_module *executable,
                                                const char *name);
