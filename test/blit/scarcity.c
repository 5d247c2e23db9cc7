#include "blit/scarcity.h"

#include <errno.h>
#include <string.h>

#include "support/failing.h"

enum {
    SIDE_PX = 384, /* enough for staging and for a GPU's routes */
    EDIT = 0xed17,
};

static uint32_t written[SIDE_PX][SIDE_PX], read_back[SIDE_PX][SIDE_PX];

struct life {
    const struct test_scarcity *subject;
    struct tg_engine *engine;
    struct tg_surface surface;
    struct tg_image image;
};

static enum tg_status create(struct life *life)
{
    return life->subject->create(&life->engine);
}

static enum tg_status alloc(struct life *life)
{
    return life->subject->alloc(life->engine, &life->surface, &life->image.memory);
}

static void ignore(void *data, enum tg_status status)
{
    (void)data, (void)status;
}

static enum tg_status write_behind_a_gate(struct life *life)
{
    struct tg_fence *gate = nullptr, *done = nullptr;
    struct tg_options options = { &gate, 1, life->subject->route, &done };
    struct tg_linear from = { .data = written, .size_B = sizeof written };
    enum tg_status status = tg_fence_create(&gate);
    if (status == TG_OK)
        status = tg_write_with(life->engine, &life->image, nullptr, &from, &options);
    tg_fence_signal(gate, TG_OK);
    if (status == TG_OK)
        status = tg_fence_wait(done, TG_FOREVER);
    if (status == TG_OK)
        status = tg_fence_notify(done, ignore, nullptr);
    tg_fence_release(done);
    tg_fence_release(gate);
    return status;
}

static enum tg_status edit_through_a_map(struct life *life)
{
    struct tg_mapping mapping;
    struct tg_fence *done = nullptr;
    enum tg_status status = tg_map(life->engine, &life->image, nullptr, TG_MAP_WRITE, &mapping);
    if (status != TG_OK)
        return status;
    *(uint32_t *)mapping.pixels.data = EDIT;
    /* Refused, it leaves the mapping live, and the edit with it. */
    if (tg_unmap_with(&mapping, &(struct tg_options){ .fence = &done }) != TG_OK)
        return tg_unmap(&mapping);
    status = tg_fence_wait(done, TG_FOREVER);
    tg_fence_release(done);
    return status;
}

static enum tg_status read_all(struct life *life)
{
    struct tg_linear to = { .data = read_back, .size_B = sizeof read_back };
    return tg_read_with(life->engine, &life->image, nullptr, &to,
                        &(struct tg_options){ .route = life->subject->route });
}

/* Gives the failure, if there was one. */
static enum tg_status live(struct life *life, int failing_call, int *calls)
{
    static enum tg_status (*const steps[])(struct life *) = { create, alloc, write_behind_a_gate,
                                                              edit_through_a_map, read_all };
    enum tg_status failure = TG_OK, again = TG_OK;
    test_fail_call(failing_call);
    for (size_t i = 0; i < COUNT(steps) && again == TG_OK; i++) {
        enum tg_status status = steps[i](life);
        if (status != TG_OK) {
            failure = status;
            again = steps[i](life);
        }
    }
    if (again == TG_OK) {
        life->subject->release(life->image.memory);
        tg_engine_destroy(life->engine);
    }
    *calls = test_calls();
    ASSERT_OK(again);
    return failure;
}

/* Leaks show under AddressSanitizer. */
int test_each_allocation_fails(const struct test_scarcity *subject)
{
    struct life life = { subject, .image.surface = &life.surface };
    ASSERT_OK(tg_surface_init(
        &life.surface, &(struct tg_surface_desc){ TG_FORMAT_R32_UINT, TG_TILING_Y,
                                                  .width_px = SIDE_PX, .height_px = SIDE_PX }));
    uint64_t seed = 1;
    int failures = 0;
    for (int call = 0, calls = 0; call <= calls; call++) {
        test_scramble(&seed, written, sizeof written);
        enum tg_status status = live(&life, call, &calls);
        ck_assert_msg(status == TG_OK || status == TG_ERROR_OUT_OF_MEMORY ||
                          status == TG_ERROR_THREAD || tg_status_errno(status) == ENOMEM,
                      "call %d: %s", call, tg_status_string(status));
        failures += status != TG_OK;
        written[0][0] = EDIT;
        test_same_bytes(read_back, written, sizeof written, "pixels");
    }
    return failures;
}
