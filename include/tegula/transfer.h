/*
 * Read, write, copy, fill and map.
 *
 * The engine may be NULL: the calling thread then does the work, in host memory. Any number of
 * threads may share an engine; transfers that touch the same bytes are theirs to order. A refused
 * transfer has written nothing.
 */
#pragma once

#include <tegula/fence.h>
#include <tegula/image.h>

TG_BEGIN_DECLS

struct tg_engine;

enum tg_isa {
    TG_ISA_BEST,
    TG_ISA_PORTABLE,
    TG_ISA_SSE2,
    TG_ISA_SSE41,
    TG_ISA_AVX2,
    TG_ISA_AVX512,
    TG_ISA_NEON,
    TG_ISA_COUNT,
};

/* A static name ("avx2"). TG_ISA_BEST gives the name of the one that this processor gets. */
TG_API const char *tg_isa_name(enum tg_isa isa);

struct tg_host_desc {
    uint32_t threads; /* the caller's included; default: the CPUs that the process may use */
    enum tg_isa isa;
};

/* An engine that spreads large transfers over threads. desc may be NULL. */
TG_API enum tg_status tg_host_engine_create(const struct tg_host_desc *desc,
                                            struct tg_engine **engine);

/* Waits for the engine's transfers. Unmap its mappings first. NULL is ignored. */
TG_API void tg_engine_destroy(struct tg_engine *engine);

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
 * otherwise a copy. The image's memory must outlive the mapping; its surface need not.
 */
TG_API enum tg_status tg_map(struct tg_engine *engine, const struct tg_image *image,
                             const struct tg_box *box, enum tg_map_access access,
                             struct tg_mapping *mapping);
/* Clears *mapping. If writing back fails, the mapping stays live, so that no edit is lost. */
TG_API enum tg_status tg_unmap(struct tg_mapping *mapping);

TG_END_DECLS
