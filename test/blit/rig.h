/* The suite that every engine passes, and what it needs from each. */
#pragma once

#include <tegula/tegula.h>

#include "support/test.h"

struct test_rig {
    const char *name;
    /* Each test has an engine of its own. */
    struct tg_engine *(*create)(void);
    void (*destroy)(struct tg_engine *engine);
    /* Memory for a surface, with these raw bytes. Neither direction may use the engine's copies. */
    struct tg_memory (*upload)(struct tg_engine *engine, const struct tg_surface *surface,
                               const uint8_t *bytes);
    void (*download)(struct tg_engine *engine, struct tg_memory memory, uint8_t *bytes);
    void (*release)(struct tg_engine *engine, struct tg_memory memory);
    /* Optional: changes a random request into one that the memory can hold. */
    void (*adjust)(struct tg_surface_desc *desc);
    /* Forced on every transfer. */
    enum tg_route route;
    /* The route may refuse a transfer, which then takes any; but some must take this one. */
    bool route_is_partial;
    /* Scales the number of random trials; 0 means 100. */
    unsigned percent;
};

/* Adds the common tests as a case. The rig must outlive the run. */
void test_add_engine_suite(Suite *suite, const struct test_rig *rig);

/* The core of those tests alone: random transfers on images of up to this many pixels across. */
void test_exercise(const struct test_rig *rig, uint64_t seed, unsigned count, uint32_t side_px);

/* An image, and what its memory should hold. */
struct test_image {
    const struct test_rig *rig;
    struct tg_engine *engine;
    struct tg_surface surface;
    struct tg_image image;
    uint8_t *model;
};

/* Fills it with random bytes. */
void test_image_init(struct test_image *image, const struct test_rig *rig, struct tg_engine *engine,
                     const struct tg_surface_desc *desc, uint64_t *seed);
/* Compares all of its memory with the model. */
void test_image_check(const struct test_image *image);
/* Checks it and frees it. */
void test_image_finish(struct test_image *image);

/* Of any tiling, generation and kind, up to about this many pixels across. */
struct tg_surface_desc test_random_desc(uint64_t *seed, const struct test_rig *rig,
                                        enum tg_format format, uint32_t side_px);
enum tg_format test_random_format(uint64_t *seed);
struct tg_box test_random_box(uint64_t *seed, const struct tg_surface *surface);

/* The smallest guarded memory for a box at random pitches, both given, holding random bytes. */
struct tg_linear test_random_linear(uint64_t *seed, const struct tg_surface *surface,
                                    const struct tg_box *box);

/* The reference: one byte at a time, between the model and linear memory with both pitches. */
void test_model_read(const struct test_image *image, const struct tg_box *box,
                     const struct tg_linear *to);
void test_model_write(struct test_image *image, const struct tg_box *box,
                      const struct tg_linear *from);
/* Compares linear memory with the model's box. */
void test_model_expect(const struct test_image *image, const struct tg_box *box,
                       const struct tg_linear *got);

/* Reads or writes a box as rows of another format, perhaps flipped. A read is checked at once. */
void test_converting_transfer(struct test_image *image, struct tg_box box, enum tg_format format,
                              bool writes, uint64_t *seed);

/* Round-trips a Y-tiled surface of over 4 GiB, through a small linear window. */
void test_huge_round_trip(struct tg_engine *engine, const struct tg_surface *surface,
                          struct tg_memory memory);

/* The rig for ordinary memory between guard pages. */
struct test_rig test_host_rig(const char *name, struct tg_engine *(*create)(void));

#define ASSERT_STATUS(call, wanted)                                                           \
    do {                                                                                      \
        enum tg_status got_ = (call);                                                         \
        ck_assert_msg(got_ == (wanted), "%s: %s (%#x)", #call, tg_status_string(got_), got_); \
    } while (0)
#define ASSERT_OK(call) ASSERT_STATUS(call, TG_OK)
