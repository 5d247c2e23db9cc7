/* The CPU route beside its peers. The last line is the headline: the geomean over large images. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene.h"

static struct tg_engine *threaded, *single;
static int rounds;

static const enum tg_tiling tilings[] = { TG_TILING_X, TG_TILING_Y, TG_TILING_4 };
static const char *const directions[] = { "detile", "tile" };

enum {
    THREADED,
    SINGLE,
    MEMCPY,
    FIRST_PEER,
    ENTRIES = FIRST_PEER + BENCH_PEERS
};

struct field {
    struct scene scene;
    struct scene_run runs[2];
    struct bench_entry entries[ENTRIES];
};

static void field_init(struct field *field, const struct scene_desc *desc)
{
    struct scene *scene = &field->scene;
    scene_init(scene, desc);
    field->runs[THREADED] = (struct scene_run){ scene, threaded };
    field->runs[SINGLE] = (struct scene_run){ scene, single };
    field->entries[THREADED] = (struct bench_entry){ scene_run, &field->runs[THREADED] };
    field->entries[SINGLE] = (struct bench_entry){ scene_run, &field->runs[SINGLE] };
    field->entries[MEMCPY] = (struct bench_entry){ scene_memcpy, scene };
    for (int i = 0; i < BENCH_PEERS; i++)
        field->entries[FIRST_PEER + i] =
            (struct bench_entry){ bench_peers[i].takes(&scene->copy) ? bench_peers[i].run : nullptr,
                                  &scene->copy };
    for (int i = 0; i < ENTRIES; i++)
        if (i != MEMCPY && field->entries[i].run)
            scene_verify(scene, &field->entries[i]);
}

static void print_header(const char *title)
{
    printf("\n%-26s%8s%8s%8s", title, "threads", "one", "memcpy");
    for (int i = 0; i < BENCH_PEERS; i++)
        printf("%8s", bench_peers[i].name);
    printf("%12s%10s%12s\n", "threads/peer", "one/peer", "one/memcpy");
}

/* Prints GB/s, or nanoseconds if size_B is 0. */
static void print_row(const struct scene *scene, const struct bench_entry *entries, double size_B)
{
    char size[32];
    snprintf(size, sizeof size, "%ux%u%s", scene->box.width_px, scene->box.height_px,
             scene->box.x_px % 4 ? " odd" : "");
    printf("%-6s %-7s%-12s", tg_tiling_name(scene->copy.tiling), directions[scene->copy.to_tiled],
           size);
    for (int i = 0; i < ENTRIES; i++) {
        if (entries[i].run)
            printf("%8.1f", size_B ? size_B / entries[i].seconds / 1e9 : entries[i].seconds * 1e9);
        else
            printf("%8s", "-");
    }
    double peer = bench_fastest(entries + FIRST_PEER, BENCH_PEERS);
    printf("%12.2f%10.2f%12.2f\n", peer / entries[THREADED].seconds, peer / entries[SINGLE].seconds,
           entries[MEMCPY].seconds / entries[SINGLE].seconds);
    fflush(stdout);
}

static void large_images(void)
{
    static const uint32_t sizes[][2] = { { 1920, 1080 }, { 3840, 2160 }, { 8192, 8192 } };
    double logs[COUNT(sizes)] = {}, single_log = 0;
    const int cases = 2 * COUNT(tilings);
    print_header("Large images, GB/s");
    for (size_t size = 0; size < COUNT(sizes); size++) {
        for (int i = 0; i < cases; i++) {
            struct field field;
            field_init(&field, &(struct scene_desc){ tilings[i / 2], i % 2, sizes[size][0],
                                                     sizes[size][1] });
            bench_race(field.entries, ENTRIES, rounds);
            print_row(&field.scene, field.entries, field.scene.size_B);
            double peer = bench_fastest(field.entries + FIRST_PEER, BENCH_PEERS);
            logs[size] += log(peer / field.entries[THREADED].seconds) / cases;
            single_log += log(peer / field.entries[SINGLE].seconds) / cases;
            scene_finish(&field.scene);
        }
    }
    printf("\nover the fastest peer: one thread %.2f; threads, from 4K up %.2f\n",
           exp(single_log / 3), exp((logs[1] + logs[2]) / 2));
    printf("geomean %.2f\n", exp((logs[0] + logs[1] + logs[2]) / 3));
}

static void small_boxes(void)
{
    static const uint32_t sides[] = { 1, 4, 8, 16, 32, 64, 256 };
    print_header("Small boxes, ns");
    for (size_t i = 0; i < 2 * COUNT(tilings); i++) {
        for (size_t j = 0; j < 2 * COUNT(sides); j++) {
            struct tg_box box = { j % 2 ? 133 : 128, j % 2 ? 71 : 64, sides[j / 2], sides[j / 2] };
            struct field field;
            field_init(&field, &(struct scene_desc){ tilings[i / 2], i % 2, 640, 480, .box = box });
            bench_race(field.entries, ENTRIES, rounds);
            print_row(&field.scene, field.entries, 0);
            scene_finish(&field.scene);
        }
    }
}

struct consumer {
    struct bench_entry detile;
    const struct tg_linear *pixels;
};

static void detile_and_read(const void *data)
{
    const struct consumer *consumer = data;
    consumer->detile.run(consumer->detile.data);
    const uint64_t *words = consumer->pixels->data;
    uint64_t sum = 0;
    for (uint64_t i = 0, count = consumer->pixels->size_B / 8; i < count; i++)
        sum += words[i];
    volatile uint64_t kept = sum;
    (void)kept;
}

static void consumed_frames(void)
{
    print_header("Then read it all, GB/s");
    for (size_t i = 0; i < COUNT(tilings); i++) {
        struct field field;
        field_init(&field, &(struct scene_desc){ tilings[i], false, 1920, 1080 });
        struct consumer consumers[ENTRIES];
        for (int j = 0; j < ENTRIES; j++) {
            consumers[j] = (struct consumer){ field.entries[j], &field.scene.linear };
            if (field.entries[j].run)
                field.entries[j] = (struct bench_entry){ detile_and_read, &consumers[j] };
        }
        bench_race(field.entries, ENTRIES, rounds);
        print_row(&field.scene, field.entries, field.scene.size_B);
        scene_finish(&field.scene);
    }
}

/* The speed of a scene as a share of the aligned one's, on all threads and on one. */
static void print_shares(struct scene_desc desc)
{
    struct scene scenes[2];
    scene_init(&scenes[0], &desc);
    scene_init(&scenes[1],
               &(struct scene_desc){ desc.tiling == TG_TILING_X ? TG_TILING_X : TG_TILING_Y,
                                     desc.to_tiled, 3840, 2160 });
    struct scene_run runs[4];
    struct bench_entry entries[4];
    for (int i = 0; i < 4; i++) {
        runs[i] = (struct scene_run){ &scenes[i % 2], i < 2 ? threaded : single };
        entries[i] = (struct bench_entry){ scene_run, &runs[i] };
    }
    scene_verify(&scenes[0], &entries[0]);
    bench_race(entries, 4, rounds);
    for (int i = 0; i < 4; i += 2)
        printf("%10.2f",
               scenes[0].size_B / entries[i].seconds / (scenes[1].size_B / entries[i + 1].seconds));
    scene_finish(&scenes[0]);
    scene_finish(&scenes[1]);
}

static void awkward_cases(void)
{
    static const struct {
        const char *name;
        struct scene_desc desc;
    } cases[] = {
        { "pointer + 16", { TG_TILING_Y, .linear_skew_B = 16 } },
        { "pointer + 1", { TG_TILING_Y, .linear_skew_B = 1 } },
        { "pitch + 3", { TG_TILING_Y, .padding_B = 3 } },
        { "origin 3,5", { TG_TILING_Y, .box = { 3, 5, 3833, 2151 } } },
        { "tiled pointer + 16", { TG_TILING_Y, .tiled_skew_B = 16 } },
        { "x, pointer + 1", { TG_TILING_X, .linear_skew_B = 1 } },
        { "x, origin 3,5", { TG_TILING_X, .box = { 3, 5, 3833, 2151 } } },
        { "x, tiled pointer + 16", { TG_TILING_X, .tiled_skew_B = 16 } },
        { "x, swizzle 9_10", { TG_TILING_X, .swizzle = TG_SWIZZLE_9_10 } },
        { "swizzle 9", { TG_TILING_Y, .swizzle = TG_SWIZZLE_9 } },
        { "1 byte, origin 3,5",
          { TG_TILING_Y, .format = TG_FORMAT_R8_UNORM, .box = { 3, 5, 15351, 2151 } } },
        { "16 bytes", { TG_TILING_Y, .format = TG_FORMAT_R32G32B32A32_FLOAT } },
        { "linear, pitch + 3", { TG_TILING_LINEAR, .padding_B = 3 } },
        { "tile4, origin 3,5", { TG_TILING_4, .box = { 3, 5, 3833, 2151 } } },
        { "yf", { TG_TILING_YF } },
        { "yf, 1 byte", { TG_TILING_YF, .format = TG_FORMAT_R8_UNORM } },
        { "yf, 16 bytes", { TG_TILING_YF, .format = TG_FORMAT_R32G32B32A32_FLOAT } },
        { "ys", { TG_TILING_YS } },
        { "ys, 1 byte", { TG_TILING_YS, .format = TG_FORMAT_R8_UNORM } },
        { "tile64", { TG_TILING_64 } },
        { "tile64, 8 bytes", { TG_TILING_64, .format = TG_FORMAT_R16G16B16A16_FLOAT } },
        { "w", { TG_TILING_W, .format = TG_FORMAT_R8_UINT } },
        { "as if write-combined", { TG_TILING_Y, .write_combined = true } },
    };
    printf("\n%-26s%10s%10s%10s%10s\n", "Share of aligned 4K", "detile", "(one)", "tile", "(one)");
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct scene_desc desc = cases[i].desc;
        desc.width_px = desc.format ? 3840 * 4 / tg_format_info(desc.format)->element_B : 3840;
        desc.height_px = 2160;
        printf("%-26s", cases[i].name);
        print_shares(desc);
        desc.to_tiled = true;
        print_shares(desc);
        printf("\n");
        fflush(stdout);
    }
}

static const struct {
    const char *name;
    void (*run)(void);
} sections[] = {
    { "small", small_boxes },
    { "awkward", awkward_cases },
    { "consumed", consumed_frames },
    { "large", large_images },
};

int main(int argc, char **argv)
{
    struct bench_options options = bench_parse_options(argc, argv, 9);
    struct tg_host_desc host = options.host;
    rounds = options.rounds;
    bench_load_isl(options.isl);
    BENCH_OK(tg_host_engine_create(&host, &threaded));
    host.threads = 1;
    BENCH_OK(tg_host_engine_create(&host, &single));

    printf("RGBA8 unless said; %s; medians of %d rounds\n", tg_isa_name(host.isa), rounds);
    for (size_t i = 0; i < COUNT(sections); i++)
        if (bench_wants(&options, sections[i].name))
            sections[i].run();
    tg_engine_destroy(threaded);
    tg_engine_destroy(single);
    return EXIT_SUCCESS;
}
