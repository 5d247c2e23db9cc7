/* The common engine suite on each route: on the simulator's chips, or else on a real GPU. */
#include <unistd.h>

#include "blit/i915/rig.h"

static struct tg_engine *ivy_bridge(void)
{
    return test_gpu_open_with(SIM_IVY_BRIDGE, I915_BIT_6_SWIZZLE_9_10, nullptr);
}

#define CHIP(function, chip)                \
    static struct tg_engine *function(void) \
    {                                       \
        return test_gpu_open(chip);         \
    }
CHIP(cherry_trail, SIM_CHERRY_TRAIL)
CHIP(skylake, SIM_SKYLAKE)
CHIP(apollo_lake, SIM_APOLLO_LAKE)
CHIP(ice_lake, SIM_ICE_LAKE)
CHIP(alder_lake, SIM_ALDER_LAKE)

static const struct run {
    const char *name;
    struct tg_engine *(*create)(void);
    enum tg_route route;
    unsigned percent;
} simulated[] = {
    { "Gen7 CPU", ivy_bridge, TG_ROUTE_CPU, 30 },
    { "Gen7 blitter", ivy_bridge, TG_ROUTE_BLITTER, 100 },
    { "Gen8 without LLC", cherry_trail, TG_ROUTE_AUTO, 30 },
    { "Gen9 CPU", skylake, TG_ROUTE_CPU, 30 },
    { "Gen9 blitter", skylake, TG_ROUTE_BLITTER, 100 },
    { "Gen9 CPU without LLC", apollo_lake, TG_ROUTE_CPU, 30 },
    { "Gen9 blitter without LLC", apollo_lake, TG_ROUTE_BLITTER, 30 },
    { "Gen11 blitter", ice_lake, TG_ROUTE_BLITTER, 30 },
    { "Gen12 CPU", alder_lake, TG_ROUTE_CPU, 30 },
    { "Gen12 blitter", alder_lake, TG_ROUTE_BLITTER, 100 },
}, real[] = {
    { "any route", skylake, TG_ROUTE_AUTO },
    { "CPU", skylake, TG_ROUTE_CPU },
    { "blitter", skylake, TG_ROUTE_BLITTER },
};

Suite *test_suite(void)
{
    static struct test_rig rigs[COUNT(simulated)];
    Suite *suite = suite_create("i915");
    int fd = test_open_node();
    if (fd < 0) {
        test_skip("the engine suite on hardware", "there is no render node of Gen7 to Gen12");
        return suite;
    }
    close(fd);
    const struct run *runs = sim_control() ? simulated : real;
    for (size_t i = 0; i < (sim_control() ? COUNT(simulated) : COUNT(real)); i++) {
        rigs[i] = test_gem_rig(runs[i].name, runs[i].create, runs[i].route);
        rigs[i].percent = runs[i].percent;
        test_add_engine_suite(suite, &rigs[i]);
    }
    return suite;
}
