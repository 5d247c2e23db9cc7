/* The common engine suite on the kernel route, with the copy kernel from our compiler. */
#include <unistd.h>

#include "blit/i915/rig.h"
#include "gen/copier.h"

static struct rt_gen_copier copier;

static struct tg_engine *open_copier(void)
{
    gpu = (struct test_gpu){ sim_control(), test_open_node() };
    ASSERT_OK(rt_gen_copier_open(&copier, gpu.fd));
    ASSERT_OK(tg_i915_engine_info(copier.engine, &gpu.info));
    return gpu.engine = copier.engine;
}

static void close_copier(struct tg_engine *engine)
{
    (void)engine;
    rt_gen_copier_close(&copier);
    test_gpu_close(nullptr);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("gen engine");
    static struct test_rig rig;
    rig = test_gem_rig("our copy kernel", open_copier, TG_ROUTE_KERNEL);
    rig.destroy = close_copier;
    rig.percent = sim_control() ? 15 : 100;
    test_add_engine_suite(suite, &rig);
    return suite;
}
