/* The loops take a slice at a time, so they are faster if a job has fewer and higher ones. */
#pragma once

#include <tegula/engine.h>

/* The same job, with as many of its slices as can be seen as rows. */
struct tg_job tg_job_folded(const struct tg_job *job);
