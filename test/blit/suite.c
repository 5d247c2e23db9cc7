/* The tests that every engine passes. Each runs once for a rig, whose number is the loop index. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "blit/rig.h"

static const struct test_rig *rigs[32];
static int rig_count;

struct bench {
    const struct test_rig *rig;
    struct tg_engine *engine;
    uint64_t seed;
    struct tg_options options;
    enum tg_route taken;
    unsigned on_route;
};

static struct bench open_bench(int index)
{
    return (struct bench){ rigs[index], rigs[index]->create(), .seed = (uint64_t)index };
}

static unsigned rounds(const struct bench *bench, unsigned full)
{
    return bench->rig->percent ? (full * bench->rig->percent + 99) / 100 : full;
}

/* Runs a call that takes &bench->options on the rig's route or, if that may refuse, on any. */
#define ON_ROUTE(bench, call)                                                                    \
    do {                                                                                         \
        (bench)->options =                                                                       \
            (struct tg_options){ .route = (bench)->rig->route, .route_taken = &(bench)->taken }; \
        enum tg_status status_ = (call);                                                         \
        if (must_reroute(bench, status_))                                                        \
            status_ = (call);                                                                    \
        ck_assert_msg(status_ == TG_OK, "%s: %s (%#x)", #call, tg_status_string(status_),        \
                      status_);                                                                  \
    } while (0)

static bool must_reroute(struct bench *bench, enum tg_status status)
{
    enum tg_route route = bench->options.route;
    bench->options.route = TG_ROUTE_AUTO;
    if (status == TG_OK && bench->taken != TG_ROUTE_AUTO) {
        ck_assert(route == TG_ROUTE_AUTO || route == bench->taken);
        bench->on_route++;
    }
    return status == TG_ERROR_ROUTE && bench->rig->route_is_partial;
}

static void close_bench(struct bench *bench)
{
    bench->rig->destroy(bench->engine);
}

static void random_image(struct bench *bench, struct test_image *image, enum tg_format format,
                         uint32_t side_px)
{
    struct tg_surface_desc desc = test_random_desc(&bench->seed, bench->rig, format, side_px);
    test_image_init(image, bench->rig, bench->engine, &desc, &bench->seed);
}

static void plain_image(struct bench *bench, struct test_image *image, enum tg_tiling tiling,
                        uint32_t width_px, uint32_t height_px)
{
    struct tg_surface_desc desc = { .format = TG_FORMAT_R8G8B8A8_UNORM,
                                    .tiling = tiling,
                                    .gen = TG_GEN_NONE,
                                    .width_px = width_px,
                                    .height_px = height_px };
    test_image_init(image, bench->rig, bench->engine, &desc, &bench->seed);
}

static void write_box(struct bench *bench, struct test_image *image, struct tg_box box)
{
    struct tg_linear from = test_random_linear(&bench->seed, &image->surface, &box);
    ON_ROUTE(bench, tg_write_with(bench->engine, &image->image, &box, &from, &bench->options));
    test_model_write(image, &box, &from);
    test_guarded_free(from.data, from.size_B);
}

static void read_box(struct bench *bench, const struct test_image *image, struct tg_box box)
{
    struct tg_linear to = test_random_linear(&bench->seed, &image->surface, &box), want = to;
    want.data = test_duplicate(to.data, to.size_B);
    test_model_read(image, &box, &want);
    ON_ROUTE(bench, tg_read_with(bench->engine, &image->image, &box, &to, &bench->options));
    test_same_bytes(to.data, want.data, to.size_B, tg_tiling_name(image->surface.tiling));
    free(want.data);
    test_guarded_free(to.data, to.size_B);
}

static void fill_box(struct bench *bench, struct test_image *image, struct tg_box box)
{
    union tg_color color;
    for (int i = 0; i < 4; i++)
        color.f[i] = (float)test_between(&bench->seed, 0, 1000) / 1000;
    if (image->surface.format == TG_FORMAT_R8_UINT)
        color.u[0] %= 256;
    ON_ROUTE(bench, tg_fill_with(bench->engine, &image->image, &box, &color, &bench->options));

    uint32_t element_B = image->surface.element_B;
    struct tg_linear row = { .data = malloc((size_t)box.width_px * element_B) };
    for (size_t x = 0; x < box.width_px; x++)
        ASSERT_OK(
            tg_format_pack(image->surface.format, &color, (uint8_t *)row.data + x * element_B));
    test_model_write(image, &box, &row);
    free(row.data);
}

static void model_copy(struct bench *bench, const struct test_image *from, struct tg_box box,
                       struct test_image *to, struct tg_point at)
{
    struct tg_linear between = test_random_linear(&bench->seed, &from->surface, &box);
    test_model_read(from, &box, &between);
    box = (struct tg_box){
        at.x_px, at.y_px, box.width_px, box.height_px, at.z, box.slices, at.level
    };
    test_model_write(to, &box, &between);
    test_guarded_free(between.data, between.size_B);
}

static void copy_box(struct bench *bench, const struct test_image *from, struct tg_box box,
                     struct test_image *to, struct tg_point at)
{
    ON_ROUTE(bench,
             tg_copy_with(bench->engine, &from->image, &box, &to->image, &at, &bench->options));
    model_copy(bench, from, box, to, at);
}

/* Shrinks a length to whole blocks that both boxes hold. */
static uint32_t common_length(uint32_t a, uint32_t b, uint32_t block)
{
    return (a < b ? a : b) / block * block;
}

static void copy_random_box(struct bench *bench, const struct test_image *from,
                            struct test_image *to)
{
    struct tg_box box = test_random_box(&bench->seed, &from->surface);
    struct tg_box room = test_random_box(&bench->seed, &to->surface);
    box.width_px = common_length(box.width_px, room.width_px, to->surface.block_width_px);
    box.height_px = common_length(box.height_px, room.height_px, to->surface.block_height_px);
    box.slices = common_length(box.slices, room.slices, 1);
    if (box.width_px && box.height_px)
        copy_box(bench, from, box, to,
                 (struct tg_point){ room.x_px, room.y_px, room.z, room.level });
}

static void map_box(struct bench *bench, struct test_image *image, struct tg_box box,
                    enum tg_map_access access)
{
    struct tg_mapping mapping;
    ON_ROUTE(bench,
             tg_map_with(bench->engine, &image->image, &box, access, &mapping, &bench->options));
    if (access != TG_MAP_DISCARD)
        test_model_expect(image, &box, &mapping.pixels);
    if (access != TG_MAP_READ) {
        struct tg_linear edit = test_random_linear(&bench->seed, &image->surface, &box);
        test_model_write(image, &box, &edit);
        test_model_read(image, &box, &mapping.pixels);
        test_guarded_free(edit.data, edit.size_B);
    }
    ON_ROUTE(bench, tg_unmap_with(&mapping, &bench->options));
    ASSERT_STATUS(tg_unmap(&mapping), TG_ERROR_NOT_MAPPED);
}

static void exercise(struct bench *bench, unsigned count, uint32_t side_px)
{
    for (unsigned round = 0; round < count; round++) {
        enum tg_format format = test_random_format(&bench->seed);
        struct test_image a, b;
        random_image(bench, &a, format, side_px);
        random_image(bench, &b, format, side_px);
        write_box(bench, &a, test_random_box(&bench->seed, &a.surface));
        test_image_check(&a);
        read_box(bench, &a, test_random_box(&bench->seed, &a.surface));
        fill_box(bench, &b, test_random_box(&bench->seed, &b.surface));
        test_image_check(&b);
        copy_random_box(bench, &a, &b);
        map_box(bench, &a, test_random_box(&bench->seed, &a.surface), round % 3);
        test_image_finish(&a);
        test_image_finish(&b);
    }
}

void test_exercise(const struct test_rig *rig, uint64_t seed, unsigned count, uint32_t side_px)
{
    struct bench bench = { rig, rig->create(), .seed = seed };
    exercise(&bench, count, side_px);
    close_bench(&bench);
}

START_TEST(ragged_transfers_match_the_model)
{
    struct bench bench = open_bench(_i);
    exercise(&bench, rounds(&bench, 120), 20);
    exercise(&bench, rounds(&bench, 120), 130);
    ck_assert_uint_gt(bench.on_route, 0);
    close_bench(&bench);
}
END_TEST

/* Large enough to be cut among threads, and among staging buffers. */
START_TEST(large_transfers_match_the_model)
{
    static const struct {
        enum tg_tiling tiling;
        uint32_t width_px, height_px;
    } shapes[] = {
        { TG_TILING_Y, 1030, 700 },
        { TG_TILING_X, 20000, 19 },
        { TG_TILING_LINEAR, 300001, 2 },
    };
    struct bench bench = open_bench(_i);
    for (size_t i = 0; i < COUNT(shapes); i++) {
        struct test_image a, b;
        plain_image(&bench, &a, shapes[i].tiling, shapes[i].width_px, shapes[i].height_px);
        plain_image(&bench, &b, shapes[i].tiling == TG_TILING_Y ? TG_TILING_X : TG_TILING_LINEAR,
                    shapes[i].width_px, shapes[i].height_px);
        struct tg_box box = { 3, 1, shapes[i].width_px - 5, shapes[i].height_px - 1 };
        write_box(&bench, &a, box);
        fill_box(&bench, &b, box);
        test_image_check(&b);
        copy_box(&bench, &a, box, &b, (struct tg_point){ 1, 0 });
        read_box(&bench, &a, box);
        test_image_finish(&a);
        test_image_finish(&b);
    }
    exercise(&bench, rounds(&bench, 6), 500);
    close_bench(&bench);
}
END_TEST

START_TEST(transfers_convert_and_flip)
{
    static const enum tg_format formats[] = { TG_FORMAT_R8G8B8A8_UNORM, TG_FORMAT_B8G8R8X8_UNORM,
                                              TG_FORMAT_B5G6R5_UNORM, TG_FORMAT_R32G32B32_FLOAT };
    struct bench bench = open_bench(_i);
    for (unsigned round = 0; round < 18; round++) {
        struct test_image image;
        struct tg_box box = { 1, 1, 40001, 8 }; /* cut into columns when it is staged */
        if (round < 16) {
            random_image(&bench, &image, TG_FORMAT_R8G8B8A8_UNORM, 100);
            box = test_random_box(&bench.seed, &image.surface);
        } else {
            plain_image(&bench, &image, TG_TILING_X, 40010, 9);
        }
        test_converting_transfer(&image, box, formats[(round / 2 + 2) % COUNT(formats)], round % 2,
                                 &bench.seed);
        test_image_finish(&image);
    }
    close_bench(&bench);
}
END_TEST

START_TEST(copies_within_an_image_must_not_overlap)
{
    struct bench bench = open_bench(_i);
    struct test_image image;
    plain_image(&bench, &image, TG_TILING_Y, 100, 100);
    struct tg_box box = { 10, 10, 20, 20 };
    ASSERT_STATUS(
        tg_copy(bench.engine, &image.image, &box, &image.image, &(struct tg_point){ 29, 29 }),
        TG_ERROR_OVERLAP);
    test_image_check(&image);
    copy_box(&bench, &image, box, &image, (struct tg_point){ 30, 29 });
    copy_box(&bench, &image, box, &image, (struct tg_point){ 11, 30 });
    test_image_finish(&image);
    close_bench(&bench);
}
END_TEST

START_TEST(maps_are_independent_and_move_only_what_they_must)
{
    struct bench bench = open_bench(_i);
    struct test_image image;
    plain_image(&bench, &image, TG_TILING_Y, 100, 100);
    const struct tg_box boxes[] = { { 1, 1, 9, 9 }, { 10, 3, 9, 9 }, { 19, 2, 30, 50 } };
    struct tg_mapping mappings[COUNT(boxes)];
    for (enum tg_map_access access = 0; access < COUNT(boxes); access++) {
        enum tg_route taken;
        ASSERT_OK(tg_map_with(bench.engine, &image.image, &boxes[access], access, &mappings[access],
                              &(struct tg_options){ .route_taken = &taken }));
        ck_assert_int_eq(taken == TG_ROUTE_AUTO, access == TG_MAP_DISCARD);
    }
    for (enum tg_map_access access = 0; access < COUNT(boxes); access++) {
        struct tg_linear *pixels = &mappings[access].pixels;
        test_scramble(&bench.seed, pixels->data, pixels->size_B);
        if (access != TG_MAP_READ)
            test_model_write(&image, &boxes[access], pixels);
    }
    for (size_t i = 0; i < COUNT(boxes); i++)
        ASSERT_OK(tg_unmap(&mappings[i]));
    test_image_finish(&image);
    close_bench(&bench);
}
END_TEST

/* Each step waits for the one before, and the first for a fence that comes last. */
START_TEST(asynchronous_transfers_follow_their_dependencies)
{
    struct bench bench = open_bench(_i);
    struct test_image a, b;
    plain_image(&bench, &a, TG_TILING_Y, 400, 400);
    plain_image(&bench, &b, TG_TILING_X, 400, 400);
    const struct tg_box box = { 4, 4, 380, 390 };
    struct tg_linear in = test_random_linear(&bench.seed, &a.surface, &box);
    struct tg_linear out = test_random_linear(&bench.seed, &a.surface, &box);

    struct tg_fence *steps[6];
    struct tg_options then[COUNT(steps) - 1];
    for (size_t i = 0; i < COUNT(then); i++)
        then[i] = (struct tg_options){ &steps[i], 1, .fence = &steps[i + 1] };
    ASSERT_OK(tg_fence_create(&steps[0]));
    struct tg_mapping mapping;
    const struct tg_point corner = { 4, 4 };
    ASSERT_OK(tg_write_with(bench.engine, &a.image, &box, &in, &then[0]));
    ASSERT_OK(tg_copy_with(bench.engine, &a.image, &box, &b.image, &corner, &then[1]));
    ASSERT_OK(tg_read_with(bench.engine, &b.image, &box, &out, &then[2]));
    ASSERT_OK(tg_map_with(bench.engine, &b.image, &box, TG_MAP_WRITE, &mapping, &then[3]));
    for (size_t i = 1; i < 5; i++)
        ASSERT_STATUS(tg_fence_wait(steps[i], 100000), TG_ERROR_TIMEOUT);

    test_scramble(&bench.seed, in.data, in.size_B); /* the write has not read it yet */
    test_model_write(&a, &box, &in);
    test_model_write(&b, &box, &in);
    tg_fence_signal(steps[0], TG_OK);
    ASSERT_OK(tg_fence_wait(steps[4], TG_FOREVER));
    test_model_expect(&b, &box, &out);
    test_model_expect(&b, &box, &mapping.pixels);

    test_scramble(&bench.seed, mapping.pixels.data, mapping.pixels.size_B);
    test_model_write(&b, &box, &mapping.pixels);
    ASSERT_OK(tg_unmap_with(&mapping, &then[4]));
    ASSERT_OK(tg_fence_wait(steps[5], TG_FOREVER));
    for (size_t i = 0; i < COUNT(steps); i++)
        tg_fence_release(steps[i]);
    test_guarded_free(in.data, in.size_B);
    test_guarded_free(out.data, out.size_B);
    test_image_finish(&a);
    test_image_finish(&b);
    close_bench(&bench);
}
END_TEST

START_TEST(a_failed_dependency_fails_its_dependants)
{
    struct bench bench = open_bench(_i);
    struct test_image image;
    plain_image(&bench, &image, TG_TILING_Y, 50, 50);
    const union tg_color color = { { 1, 1, 1, 1 } };
    for (int abandoned = 0; abandoned < 2; abandoned++) {
        enum tg_status failure = abandoned ? TG_ERROR_ABANDONED : TG_ERROR_OUT_OF_MEMORY;
        struct tg_fence *gate, *first, *second;
        ASSERT_OK(tg_fence_create(&gate));
        ASSERT_OK(tg_fill_with(bench.engine, &image.image, nullptr, &color,
                               &(struct tg_options){ &gate, 1, .fence = &first }));
        ASSERT_OK(tg_fill_with(bench.engine, &image.image, nullptr, &color,
                               &(struct tg_options){ &first, 1, .fence = &second }));
        if (!abandoned)
            tg_fence_signal(gate, failure);
        tg_fence_release(gate);
        ASSERT_STATUS(tg_fence_wait(second, TG_FOREVER), failure);
        ASSERT_STATUS(tg_fill_with(bench.engine, &image.image, nullptr, &color,
                                   &(struct tg_options){ &second, 1 }),
                      failure);
        tg_fence_release(first);
        tg_fence_release(second);
        test_image_check(&image);
    }
    fill_box(&bench, &image, (struct tg_box){ 1, 2, 3, 4 });
    test_image_finish(&image);
    close_bench(&bench);
}
END_TEST

/* Its buffer holds an earlier map's pixels. The unmap comes before the failure, or after. */
START_TEST(a_failed_map_writes_nothing_back)
{
    struct bench bench = open_bench(_i);
    struct test_image earlier, image;
    plain_image(&bench, &earlier, TG_TILING_Y, 50, 50);
    plain_image(&bench, &image, TG_TILING_Y, 50, 50);
    map_box(&bench, &earlier, (struct tg_box){ 0, 0, 50, 50 }, TG_MAP_READ);
    struct tg_mapping mapping;
    for (int early = 0; early < 2; early++) {
        struct tg_fence *gate, *mapped, *unmapped = nullptr;
        ASSERT_OK(tg_fence_create(&gate));
        ASSERT_OK(tg_map_with(bench.engine, &image.image, nullptr, TG_MAP_WRITE, &mapping,
                              &(struct tg_options){ &gate, 1, .fence = &mapped }));
        if (early)
            ASSERT_OK(tg_unmap_with(&mapping, &(struct tg_options){ .fence = &unmapped }));
        tg_fence_release(gate);
        if (early)
            ASSERT_STATUS(tg_fence_wait(unmapped, TG_FOREVER), TG_ERROR_ABANDONED);
        else
            ASSERT_OK(tg_unmap(&mapping));
        tg_fence_release(mapped);
        tg_fence_release(unmapped);
        test_image_check(&image);
    }
    ASSERT_OK(tg_map(bench.engine, &image.image, nullptr, TG_MAP_DISCARD, &mapping));
    tg_mapping_abandon(&mapping);
    ASSERT_STATUS(tg_unmap(&mapping), TG_ERROR_NOT_MAPPED);
    test_image_finish(&earlier);
    test_image_finish(&image);
    close_bench(&bench);
}
END_TEST

struct worker {
    struct bench bench;
    struct test_image *shared;
    struct tg_box box;
    pthread_t thread;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    for (int round = 0; round < 2; round++) {
        write_box(&worker->bench, worker->shared, worker->box);
        read_box(&worker->bench, worker->shared, worker->box);
        exercise(&worker->bench, 3, 60);
    }
    return nullptr;
}

/* The threads' boxes share tiles and cache lines. */
START_TEST(threads_share_an_engine_and_an_image)
{
    struct bench bench = open_bench(_i);
    struct test_image image;
    struct worker workers[4];
    plain_image(&bench, &image, TG_TILING_Y, 301 * COUNT(workers), 500);
    for (uint32_t i = 0; i < COUNT(workers); i++) {
        workers[i] = (struct worker){ bench, &image, { 301 * i, i, 301, 490 } };
        workers[i].bench.seed += 1000 * i;
        ck_assert_int_eq(pthread_create(&workers[i].thread, nullptr, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < COUNT(workers); i++)
        pthread_join(workers[i].thread, nullptr);
    test_image_finish(&image);
    close_bench(&bench);
}
END_TEST

void test_add_engine_suite(Suite *suite, const struct test_rig *rig)
{
    if (rig_count == COUNT(rigs))
        abort();
    int i = rig_count++;
    rigs[i] = rig;
    TCase *tcase = test_case(suite, rig->name);
    tcase_add_loop_test(tcase, ragged_transfers_match_the_model, i, i + 1);
    tcase_add_loop_test(tcase, large_transfers_match_the_model, i, i + 1);
    tcase_add_loop_test(tcase, transfers_convert_and_flip, i, i + 1);
    tcase_add_loop_test(tcase, copies_within_an_image_must_not_overlap, i, i + 1);
    tcase_add_loop_test(tcase, maps_are_independent_and_move_only_what_they_must, i, i + 1);
    tcase_add_loop_test(tcase, asynchronous_transfers_follow_their_dependencies, i, i + 1);
    tcase_add_loop_test(tcase, a_failed_dependency_fails_its_dependants, i, i + 1);
    tcase_add_loop_test(tcase, a_failed_map_writes_nothing_back, i, i + 1);
    tcase_add_loop_test(tcase, threads_share_an_engine_and_an_image, i, i + 1);
}
