/*
 * For those who write an engine. The library checks a transfer, and reduces it to a job in bytes.
 * It also waits for dependencies, stages host memory, and falls back from route to route. An
 * engine says which routes suit a job, and runs jobs whose memory its device can reach.
 */
#pragma once

#include <tegula/transfer.h>

TG_BEGIN_DECLS

struct tg_side {
    struct tg_memory memory;
    struct tg_grid grid; /* offsets count from memory.offset_B */
};

/*
 * What the CPU does to the side in the caller's rows. An engine meets it only on the CPU route,
 * and there just passes it on to tg_engine_run_on_host. The job's extent is that of the other side.
 */
struct tg_conversion {
    bool active, reads; /* whether the rows are the destination */
    enum tg_format from, to;
    uint32_t row_element_B;
};

/* A box of bytes that lies within both memories, whose two sides do not overlap. */
struct tg_job {
    struct tg_side to, from;
    struct tg_extent extent;
    uint32_t element_B;
    bool is_fill; /* there is no from: every element becomes this one */
    uint8_t element[16];
    struct tg_conversion conversion;
};

/* Host memory that an engine's device can reach. */
struct tg_buffer {
    void *data;              /* aligned to a cache line */
    struct tg_memory memory; /* the same bytes, as a job names them */
    void *owner;             /* the engine's */
};

struct tg_way {
    enum tg_route route;
    bool staged;          /* the job's host side passes through buffers, a part at a time */
    uint32_t max_width_B; /* of a staged part: 0 for any, or a multiple of 1536 */
};

#define TG_MAX_WAYS 4

/* The ways to try, best first. */
struct tg_plan {
    struct tg_way ways[TG_MAX_WAYS];
    uint32_t count;
};

/* Several threads may be in any of these but destroy. Jobs within host memory never reach them. */
struct tg_engine_ops {
    /* Refuses memory that is not the engine's. Given a route, lists only ways that take it. */
    enum tg_status (*plan)(void *device, const struct tg_job *job, enum tg_route route,
                           struct tg_plan *plan);
    /* Starts a job. On failure nothing is left running; on success, wait follows exactly once. */
    enum tg_status (*submit)(void *device, const struct tg_job *job, enum tg_route route,
                             void **ticket);
    enum tg_status (*wait)(void *device, void *ticket);
    enum tg_status (*alloc)(void *device, uint64_t size_B, struct tg_buffer *buffer);
    void (*free)(void *device, struct tg_buffer *buffer);
    void (*destroy)(void *device);
    /* Optional: replaces tg_engine_schedule, for a device with queues of its own to respect. */
    enum tg_status (*schedule)(void *device, const struct tg_job *job, const struct tg_plan *plan,
                               const struct tg_options *options, struct tg_fence *fence);
};

/* On success the engine owns device. ops must outlive it. host sizes its threads, or is NULL. */
TG_API enum tg_status tg_engine_create(const struct tg_engine_ops *ops, void *device,
                                       const struct tg_host_desc *host, struct tg_engine **engine);

/* The engine's device if it was created with these ops, else NULL. */
TG_API void *tg_engine_device(const struct tg_engine *engine, const struct tg_engine_ops *ops);

/*
 * Runs a plan once its dependencies are signalled: on this thread or, given a fence to
 * signal, on the engine's. A plan with no ways moves nothing.
 */
TG_API enum tg_status tg_engine_schedule(struct tg_engine *engine, const struct tg_job *job,
                                         const struct tg_plan *plan,
                                         const struct tg_options *options, struct tg_fence *fence);

/* Runs a job within host memory on the engine's threads, and returns when it is done. */
TG_API void tg_engine_run_on_host(struct tg_engine *engine, const struct tg_job *job);

static inline bool tg_memory_is_host(struct tg_memory memory)
{
    return memory.kind <= TG_MEMORY_PINNED;
}

static inline bool tg_job_is_on_host(const struct tg_job *job)
{
    return tg_memory_is_host(job->to.memory) && tg_memory_is_host(job->from.memory);
}

/* The bytes, from memory.offset_B, that lie between a box's first and last, in whole tiles. */
struct tg_span {
    uint64_t start_B, end_B;
};
TG_API struct tg_span tg_grid_span(const struct tg_grid *grid, struct tg_extent extent);

/* Rows without padding. */
TG_API struct tg_grid tg_grid_packed(struct tg_extent extent);

/* A division of a job into parts that follow its tiles. */
struct tg_cut {
    struct tg_extent step;
    uint32_t lead_rows; /* the first parts are short by this much */
    uint64_t across, down, count;
};

/* No part is larger than max_B, which is at least 64 KiB. */
TG_API struct tg_cut tg_job_cut(const struct tg_job *job, uint64_t max_B);
TG_API struct tg_job tg_cut_part(const struct tg_job *job, const struct tg_cut *cut,
                                 uint64_t index);

/* Lets an engine keep its own object, such as an event, with a fence that no one else has yet. */
TG_API void tg_fence_attach(struct tg_fence *fence, void *object, void (*destroy)(void *object));
/* The object that was attached with this function to destroy it, or NULL. */
TG_API void *tg_fence_attachment(const struct tg_fence *fence, void (*destroy)(void *object));

TG_END_DECLS
