#pragma once

#include "blit/i915/device.h"
#include "blit/job.h"

/* Lists the ways to run a checked job, best first: on one route, or on any. */
struct tg_plan tg_route_plan(const struct tg_gpu *gpu, const struct tg_job *job,
                             enum tg_route route);
