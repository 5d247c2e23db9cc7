/* An engine's whole life, with each of its allocations and thread creations failing in turn. */
#pragma once

#include "blit/rig.h"

/* Unlike those of a test_rig, these may fail, and assert nothing. */
struct test_scarcity {
    enum tg_status (*create)(struct tg_engine **engine);
    enum tg_status (*alloc)(struct tg_engine *engine, const struct tg_surface *surface,
                            struct tg_memory *memory);
    void (*release)(struct tg_memory memory);
    enum tg_route route;
};

/* A step must name the failure, and work when it is tried again. Returns how many steps failed. */
int test_each_allocation_fails(const struct test_scarcity *subject);
