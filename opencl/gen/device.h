/* The parts of the Gen9 device that its probe puts together. */
#pragma once

#include <tegula/i915.h>

#include "runtime/device.h"

void rt_gen_describe(const struct tg_i915_info *gpu, struct rt_device_info *info);

/* Whether pixels survive the blitter and a kernel. If not, the log says why, as tg_build's does. */
bool rt_gen_self_test(struct tg_engine *engine, char **log);

cl_int rt_gen_launch(cl_device_id device, const struct rt_launch *launch);
