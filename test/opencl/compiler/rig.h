/* Builds and runs kernels without the runtime. Whatever fails fails the test. */
#pragma once

#include "../../../opencl/cpu/launch.h"
#include "support/test.h"

struct tg_module *rig_build(const char *source, const char *options);

const struct tg_kernel_info *rig_kernel(const struct tg_module *module, const char *name);

/* Runs the kernel named k. */
void rig_launch(struct tg_module *module, struct tg_ndrange range, const union tg_launch_arg *args);

/* Builds a kernel k that takes one buffer, and runs it. A group size of 0 is left to the launcher.
 */
void rig_run(const char *source, const char *options, size_t items, size_t group_size, void *data);

void rig_expect_text(const char *text, const char *part);
