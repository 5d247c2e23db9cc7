/* What the core and the engines ask of a job. */
#pragma once

#include <tegula/engine.h>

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

/* The other side of a job that has one. */
static inline const struct tg_side *tg_job_device_side(const struct tg_job *job)
{
    return tg_memory_is_host(job->to.memory) ? &job->from : &job->to;
}

/* The same job, cut down to a box within it. Only the core has it. */
struct tg_job tg_job_part(const struct tg_job *job, uint64_t x_B, uint32_t y, uint32_t z,
                          struct tg_extent extent);
