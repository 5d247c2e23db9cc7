/*
 * The CPU tiles a picture, the blitter copies it, a kernel mirrors part of that, and the CPU reads
 * the result. It takes in the sampler, typed writes, local memory, a barrier and 64-bit addresses.
 */
#include <stdlib.h>

#include "compiler/log.h"
#include "gen/call.h"
#include "gen/device.h"

enum {
    SIDE_PX = 64,
    GROUP_PX = 32,
    ROWS = 4, /* that the kernel mirrors */
};

static const char source[] =
    "kernel void mirror(read_only image2d_t from, write_only image2d_t to, global uint *count) {\n"
    "    local float4 row[32];\n"
    "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "    const sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
    "    row[at.x % 32] = read_imagef(from, sampler, convert_float2(at) + 0.5f);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    write_imagef(to, at, row[31 - at.x % 32]);\n"
    "    atomic_inc(count);\n"
    "}\n";

struct test {
    struct tg_engine *engine;
    struct tg_module *executable;
    struct tg_surface surface;
    struct tg_image images[2];
    struct rt_gen_buffer count;
    uint32_t pixels[SIDE_PX][SIDE_PX];
};

static uint32_t pixel_at(uint32_t x, uint32_t y)
{
    return (y * SIDE_PX + x + 1) * 0x9e3779b9;
}

static enum tg_status allocate(struct test *test)
{
    const struct tg_surface_desc desc = { TG_FORMAT_R8G8B8A8_UNORM, TG_TILING_Y,
                                          .usage = TG_USAGE_STORAGE, .width_px = SIDE_PX,
                                          .height_px = SIDE_PX };
    enum tg_status status = tg_i915_surface_init(test->engine, &test->surface, &desc);
    for (int i = 0; i < 2 && status == TG_OK; i++) {
        test->images[i].surface = &test->surface;
        status = tg_i915_alloc_surface(test->engine, &test->surface, &test->images[i].memory);
    }
    return status == TG_OK ? rt_gen_buffer_init(&test->count, test->engine, sizeof(uint32_t))
                           : status;
}

static enum tg_status mirror(const struct test *test)
{
    const cl_image_format format = { CL_RGBA, CL_UNORM_INT8 };
    const struct rt_gen_range range = { 2, .global = { SIDE_PX, ROWS, 1 },
                                        .local = { GROUP_PX, 1, 1 } };
    struct rt_gen_call call;
    rt_gen_call_init(&call, rt_gen_kernel_named(test->executable, "mirror"), &range);
    rt_gen_set_image(&call, 0, test->images[1], format);
    rt_gen_set_image(&call, 1, test->images[0], format);
    rt_gen_set_buffer(&call, 2, test->count.memory);
    return rt_gen_call_start(&call, nullptr);
}

static enum tg_status run(struct test *test)
{
    const struct tg_linear rows = { .data = test->pixels, .size_B = sizeof test->pixels };
    const struct tg_options blit = { .route = TG_ROUTE_BLITTER };
    const struct tg_image *images = test->images;
    for (uint32_t i = 0; i < SIDE_PX * SIDE_PX; i++)
        test->pixels[i / SIDE_PX][i % SIDE_PX] = pixel_at(i % SIDE_PX, i / SIDE_PX);
    enum tg_status status = allocate(test);
    if (status == TG_OK)
        status = tg_write(test->engine, &images[0], nullptr, &rows);
    if (status == TG_OK)
        status = tg_copy_with(test->engine, &images[0], nullptr, &images[1], nullptr, &blit);
    if (status == TG_OK)
        status = mirror(test);
    return status == TG_OK ? tg_read(test->engine, &images[0], nullptr, &rows) : status;
}

static bool is_right(const struct test *test)
{
    for (uint32_t y = 0; y < SIDE_PX; y++)
        for (uint32_t x = 0; x < SIDE_PX; x++)
            if (test->pixels[y][x] != pixel_at(y < ROWS ? x ^ (GROUP_PX - 1) : x, y))
                return false;
    return *(const uint32_t *)test->count.data == SIDE_PX * ROWS;
}

bool rt_gen_self_test(struct tg_engine *engine, char **log)
{
    struct test test = { engine };
    if (rt_gen_build(engine, source, log, &test.executable) != CL_SUCCESS)
        return false;
    enum tg_status status = run(&test);
    bool passes = status == TG_OK && is_right(&test);
    if (!passes)
        tg_log(log, "%s\n", status == TG_OK ? "the results are wrong" : tg_status_string(status));
    tg_i915_release(test.count.memory);
    tg_i915_release(test.images[0].memory);
    tg_i915_release(test.images[1].memory);
    tg_module_release(test.executable);
    return passes;
}
