/*
 * Read, write, copy, fill and map.
 *
 * The engine may be NULL: the calling thread then does the work, in host memory. Any number of
 * threads may share an engine; transfers that touch the same bytes are theirs to order. A refused
 * transfer has written nothing. A call may use 96 KiB of stack.
 *
 * A source and destination that overlap are refused. So are those that merely interleave, unless
 * they are two boxes of one image.
 */
#pragma once

#include <tegula/fence.h>
#include <tegula/image.h>

TG_BEGIN_DECLS

struct tg_engine;

struct tg_host_desc {
    uint32_t threads; /* the caller's included; default: the CPUs that the process may use */
    enum tg_isa isa;
};

/* An engine that spreads large transfers over threads. desc may be NULL. */
TG_API enum tg_status tg_host_engine_create(const struct tg_host_desc *desc,
                                            struct tg_engine **engine);

/* Waits until no transfer needs the engine. Unmap its mappings first. NULL is ignored. */
TG_API void tg_engine_destroy(struct tg_engine *engine);

/* The threads that an engine has by default: one for each CPU that the process may use. */
TG_API uint32_t tg_host_threads(void);

/* The memory that the process may use: the machine's, or its resource limits' or cgroup's. */
TG_API uint64_t tg_host_capacity_B(void);

/* Its threads, the caller's included: 1 for NULL. */
TG_API uint32_t tg_engine_threads(const struct tg_engine *engine);

/*
 * Lends you the engine's threads: calls task(data, i) once for each i below count, and returns
 * when all have returned. The calling thread takes part, and may be the only one, so tasks must
 * not wait for each other. They may use the engine.
 */
TG_API void tg_engine_for_each(struct tg_engine *engine, uint64_t count,
                               void (*task)(void *data, uint64_t index), void *data);

/* These return when the transfer is done, and on the host they allocate nothing. */
TG_API enum tg_status tg_read(struct tg_engine *engine, const struct tg_image *image,
                              const struct tg_box *box, const struct tg_linear *to);
TG_API enum tg_status tg_write(struct tg_engine *engine, const struct tg_image *image,
                               const struct tg_box *box, const struct tg_linear *from);
TG_API enum tg_status tg_fill(struct tg_engine *engine, const struct tg_image *image,
                              const struct tg_box *box, const union tg_color *color);
/* The box is in from, and lands with its corner at the point in to (NULL: the origin). */
TG_API enum tg_status tg_copy(struct tg_engine *engine, const struct tg_image *from,
                              const struct tg_box *box, const struct tg_image *to,
                              const struct tg_point *corner);

enum tg_map_access {
    TG_MAP_READ,    /* nothing is written back */
    TG_MAP_WRITE,   /* the pixels are read, and written back by tg_unmap */
    TG_MAP_DISCARD, /* nothing is read: set every pixel of the box */
};

struct tg_mapping {
    struct tg_linear pixels;    /* with both pitches filled in */
    struct tg_map_state *state; /* the library's */
};

/*
 * Gives a linear view of a box until tg_unmap: the memory itself if it is linear host memory,
 * otherwise a copy. The image's memory must outlive the mapping; its surface need not. The engine
 * keeps the last two copies' buffers for later maps.
 */
TG_API enum tg_status tg_map(struct tg_engine *engine, const struct tg_image *image,
                             const struct tg_box *box, enum tg_map_access access,
                             struct tg_mapping *mapping);
/* Clears *mapping. If writing back fails, the mapping stays live, so that no edit is lost. */
TG_API enum tg_status tg_unmap(struct tg_mapping *mapping);
/* Clears *mapping and writes nothing back. Edits to a view of the memory itself have landed. */
TG_API void tg_mapping_abandon(struct tg_mapping *mapping);

enum tg_route {
    TG_ROUTE_AUTO,
    TG_ROUTE_CPU,
    TG_ROUTE_BLITTER,
    TG_ROUTE_KERNEL,
    TG_ROUTE_COUNT,
};

/* When and how a transfer runs. All zero is what the calls above do. */
struct tg_options {
    /* The transfer starts once these are signalled, and takes the status of one that failed. */
    struct tg_fence *const *after;
    uint32_t after_count;
    /* A route changes the speed, never the bytes. One that cannot run gives TG_ERROR_ROUTE. */
    enum tg_route route;
    /*
     * If set, the call checks its arguments and returns at once, with a fence for you to release.
     * The images' and the linear memory must live until it is signalled; nothing else need.
     */
    struct tg_fence **fence;
    /* If set, receives the route that ran or, with a fence, the one that will be tried first. */
    enum tg_route *route_taken;
};

TG_API enum tg_status tg_read_with(struct tg_engine *engine, const struct tg_image *image,
                                   const struct tg_box *box, const struct tg_linear *to,
                                   const struct tg_options *options);
TG_API enum tg_status tg_write_with(struct tg_engine *engine, const struct tg_image *image,
                                    const struct tg_box *box, const struct tg_linear *from,
                                    const struct tg_options *options);
TG_API enum tg_status tg_fill_with(struct tg_engine *engine, const struct tg_image *image,
                                   const struct tg_box *box, const union tg_color *color,
                                   const struct tg_options *options);
TG_API enum tg_status tg_copy_with(struct tg_engine *engine, const struct tg_image *from,
                                   const struct tg_box *box, const struct tg_image *to,
                                   const struct tg_point *corner, const struct tg_options *options);
/*
 * With a fence, the pointer comes at once and the pixels when it is signalled. Unmapping waits for
 * that, and writes nothing back if the map failed.
 */
TG_API enum tg_status tg_map_with(struct tg_engine *engine, const struct tg_image *image,
                                  const struct tg_box *box, enum tg_map_access access,
                                  struct tg_mapping *mapping, const struct tg_options *options);
/* With a fence, the mapping ends when the call succeeds, however the transfer then goes. */
TG_API enum tg_status tg_unmap_with(struct tg_mapping *mapping, const struct tg_options *options);

TG_END_DECLS
