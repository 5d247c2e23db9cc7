#pragma once

#include "blit/i915/device.h"

/* A job that reaches an engine has at most one. */
static inline bool tg_job_has_host_side(const struct tg_job *job)
{
    return tg_memory_is_host(job->to.memory) ||
           (!job->is_fill && tg_memory_is_host(job->from.memory));
}

static inline struct tg_side *tg_job_host_side(struct tg_job *job)
{
    return tg_memory_is_host(job->to.memory) ? &job->to : &job->from;
}

/* Lists the ways to run a checked job, best first: on one route, or on any. */
struct tg_plan tg_route_plan(const struct tg_gpu *gpu, const struct tg_job *job,
                             enum tg_route route);
