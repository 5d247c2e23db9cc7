/* The steps of the compiler whose results are kept on disk. */
#pragma once

#include "../backend.h"
#include "digest.h"

struct tg_cached_step {
    const char *name;
    /* Adds what the result depends on, other than the name and the driver. */
    void (*digest)(const void *job, struct tg_digest *key);
    cl_int (*run)(const void *job, char **log, struct tg_bytes *result);
};

/*
 * Gives the result and the messages of a step, and runs it only if they are not on disk. Failures
 * are not kept. The caller frees result->data. Any thread may call.
 */
cl_int tg_cached(const struct tg_cached_step *step, const void *job, char **log,
                 struct tg_bytes *result);
