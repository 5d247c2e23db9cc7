/* How a launch's work-items are divided among calls of its code. */
#pragma once

#include "launch.h"

/*
 * Sets the sizes, counts and offsets that all groups share. The counts are 0 for an empty range.
 * A kernel that does not see groups gets one, to be cut up. Fails if the items are too many to
 * count.
 */
bool tg_shape_groups(const struct tg_kernel_info *kernel, const struct tg_ndrange *range,
                     uint32_t threads, struct tg_cpu_group *group);

/* TG_CPU_LANES, or 1 where rows are so short that most lanes would be idle. */
uint32_t tg_lanes_for(const struct tg_cpu_group *group);

/* Cuts that one group into boxes, which suit the caches and the threads and need not divide it. */
void tg_cut_boxes(const struct tg_kernel_info *kernel, const union tg_launch_arg *args,
                  bool crosses_rows, uint32_t threads, struct tg_cpu_group *group);
