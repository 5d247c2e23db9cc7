/* One engine's hold on a GPU. The engine and each buffer keep it alive. */
#pragma once

#include <tegula/engine.h>
#include <tegula/i915.h>

#include <errno.h>
#include <i915_drm.h>
#include <intel_bufmgr.h>
#include <pthread.h>
#include <stdatomic.h>

#include "blit/i915/address.h"
#include "util.h"

enum {
    TG_PAGE_B = 4096
};

struct tg_gpu {
    int fd;
    struct tg_i915_info info;
    uint32_t scratch_slots; /* the thread numbers that the hardware may use to find scratch */
    uint64_t timeout_ns;
    struct tg_i915_launcher launcher;
    bool pins; /* buffers stay at addresses of our choice; otherwise the kernel relocates */
    struct tg_engine *engine; /* NULL once it is destroyed */
    atomic_uint references;
    atomic_bool lost; /* a batch that never ended may still write staging that is in use */

    pthread_mutex_t lock; /* for the next three, and for the buffers' counts and mappings */
    struct tg_addresses addresses;
    void *shared; /* a search tree of the buffers that callers hold, by GEM handle */
    struct tg_batch *idle_batches;

    pthread_mutex_t scratch_lock;
    struct tg_gem *scratch;

    pthread_mutex_t context_lock;
    uint32_t context; /* 0 until a batch needs one */
    uint64_t contexts_made;
};

/* For a call that has just failed. */
static inline enum tg_status tg_errno_status(void)
{
    int error = errno;
    return error == ENOMEM || error <= 0 ? TG_ERROR_OUT_OF_MEMORY
                                         : (enum tg_status)(TG_ERROR_SYSTEM | error);
}

/* Leaves errno set on failure. */
enum tg_status tg_ioctl(int fd, unsigned long request, void *argument);
enum tg_status tg_getparam(int fd, int parameter, int *value);

enum tg_status tg_gpu_open(int fd, const struct tg_i915_desc *desc, struct tg_gpu **gpu);
void tg_gpu_release(struct tg_gpu *gpu);

/* The GPU behind an engine that a caller gave. */
enum tg_status tg_gpu_of(const struct tg_engine *engine, struct tg_gpu **gpu);

/* The swizzle that the GPU applies to a tiling. */
enum tg_swizzle tg_gpu_swizzle(const struct tg_gpu *gpu, enum tg_tiling tiling);
