#pragma once

#include "runtime/device.h"

/* What the machine has, and the limits that the launcher sets. */
void rt_cpu_describe(struct rt_device_info *info);
