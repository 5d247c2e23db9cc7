/*
 * Eight threads mix transfers, maps, builds and launches on one context and one engine, and check
 * every result. TEST_SOAK_SECONDS makes it a long run, whose memory must also stay flat.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tegula/tegula.h>
#include <unistd.h>

#include "opencl/pictures.h"

enum {
    THREADS = 8,
    SHORT_ROUNDS = 40,
    SIDE_PX = 1024, /* enough for a transfer to share its work */
    SIZE_B = 4 * SIDE_PX * SIDE_PX,
};

/* Check's own assertions log each success to a file. */
#define EXPECT(condition) ((condition) ? (void)0 : ck_abort_msg("not so: %s", #condition))

static const char source[] =
    "kernel void paint(write_only image2d_t image, uint value) {"
    "    write_imageui(image, (int2)(get_global_id(0), get_global_id(1)), (uint4)(value + EXTRA));"
    "}";
static const cl_image_format format = { CL_R, CL_UNSIGNED_INT32 };

static struct tg_engine *engine;
static cl_program shared_program;
static atomic_uint rounds, round_limit;

/* Each step sets a box of its own size to one value, and reads it back into pixels. */
struct worker {
    pthread_t thread;
    uint64_t seed;
    cl_command_queue queue;
    uint32_t *pixels, *tiled;
    uint32_t value, width_px, height_px;
};

static void set_all(uint32_t *pixels, size_t count, uint32_t value)
{
    pixels[0] = value;
    for (size_t done = 1; done < count; done *= 2)
        memcpy(pixels + done, pixels, 4 * (2 * done < count ? done : count - done));
}

static void through_the_library(struct worker *self)
{
    struct tg_surface surface;
    struct tg_surface_desc desc = { TG_FORMAT_R32_UINT, TG_TILING_X + self->value % 2,
                                    .width_px = self->width_px, .height_px = self->height_px };
    EXPECT(tg_surface_init(&surface, &desc) == TG_OK);
    struct tg_image image = { &surface, tg_host_memory(self->tiled, SIZE_B) };
    struct tg_mapping mapping;
    struct tg_fence *written;
    EXPECT(tg_map(engine, &image, nullptr, TG_MAP_DISCARD, &mapping) == TG_OK);
    set_all(mapping.pixels.data, mapping.pixels.size_B / 4, self->value);
    EXPECT(tg_unmap_with(&mapping, &(struct tg_options){ .fence = &written }) == TG_OK);
    EXPECT(tg_read_with(engine, &image, nullptr,
                        &(struct tg_linear){ .data = self->pixels, .size_B = SIZE_B },
                        &(struct tg_options){ &written, 1 }) == TG_OK);
    tg_fence_release(written);
}

static cl_mem new_image(const struct worker *self)
{
    cl_image_desc desc = picture(self->width_px, self->height_px, 0);
    cl_mem image = clCreateImage(rig.context, 0, &format, &desc, nullptr, nullptr);
    EXPECT(image);
    return image;
}

/* On the queue that all threads share. Releases both. */
static void read_back(struct worker *self, cl_mem image, cl_event after)
{
    EXPECT(!clEnqueueReadImage(rig.queue, image, CL_TRUE, AT(0),
                               AT(self->width_px, self->height_px, 1), 0, 0, self->pixels, 1,
                               &after, nullptr));
    EXPECT(!clReleaseEvent(after) && !clReleaseMemObject(image));
}

static void fill_and_copy(struct worker *self)
{
    const size_t *region = AT(self->width_px, self->height_px, 1);
    cl_mem from = new_image(self), to = new_image(self);
    cl_event gate = clCreateUserEvent(rig.context, nullptr), filled, copied;
    EXPECT(!clEnqueueFillImage(self->queue, from, (cl_uint[4]){ self->value }, AT(0), region, 1,
                               &gate, &filled));
    EXPECT(!clEnqueueCopyImage(self->queue, from, to, AT(0), AT(0), region, 1, &filled, &copied));
    EXPECT(!clReleaseMemObject(from) && !clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT(!clReleaseEvent(gate) && !clReleaseEvent(filled));
    read_back(self, to, copied);
}

static void map(struct worker *self)
{
    cl_mem image = new_image(self);
    size_t pitch_B;
    cl_event unmapped;
    uint32_t *pixels = clEnqueueMapImage(self->queue, image, CL_TRUE, CL_MAP_WRITE, AT(0),
                                         AT(self->width_px, self->height_px, 1), &pitch_B, nullptr,
                                         0, nullptr, nullptr, nullptr);
    EXPECT(pixels);
    set_all(pixels, pitch_B / 4 * (self->height_px - 1) + self->width_px, self->value);
    EXPECT(!clEnqueueUnmapMemObject(self->queue, image, pixels, 0, nullptr, &unmapped));
    read_back(self, image, unmapped);
}

static void paint(struct worker *self, cl_program program, cl_uint extra)
{
    cl_mem image = new_image(self);
    cl_kernel kernel = clCreateKernel(program, "paint", nullptr);
    cl_event painted;
    EXPECT(!clSetKernelArg(kernel, 0, sizeof(cl_mem), &image));
    EXPECT(!clSetKernelArg(kernel, 1, sizeof extra, &(cl_uint){ self->value - extra }));
    EXPECT(!clEnqueueNDRangeKernel(self->queue, kernel, 2, nullptr,
                                   AT(self->width_px, self->height_px), nullptr, 0, nullptr,
                                   &painted));
    EXPECT(!clReleaseKernel(kernel));
    read_back(self, image, painted);
}

static void launch(struct worker *self)
{
    paint(self, shared_program, 0);
}

/* Most of these programs are in the cache, and some are new to it. */
static void build_and_launch(struct worker *self)
{
    char options[32];
    cl_uint extra = self->value % 8 ? self->value % 8 : self->value;
    snprintf(options, sizeof options, "-DEXTRA=%uu", extra);
    cl_program program =
        clCreateProgramWithSource(rig.context, 1, (const char *[]){ source }, nullptr, nullptr);
    EXPECT(!clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    paint(self, program, extra);
    EXPECT(!clReleaseProgram(program));
}

static void *work(void *data)
{
    static void (*const steps[])(struct worker *) = { through_the_library, fill_and_copy, map,
                                                      launch, build_and_launch };
    struct worker *self = data;
    for (unsigned round; (round = rounds++) < round_limit;) {
        uint32_t side_px = test_between(&self->seed, 0, 3) ? 64 : SIDE_PX;
        self->width_px = test_between(&self->seed, side_px / 2, side_px);
        self->height_px = test_between(&self->seed, side_px / 2, side_px);
        self->value = (uint32_t)test_random(&self->seed);
        steps[round % COUNT(steps)](self);
        size_t count = (size_t)self->width_px * self->height_px;
        EXPECT(self->pixels[0] == self->value &&
               memcmp(self->pixels, self->pixels + 1, 4 * (count - 1)) == 0);
    }
    return nullptr;
}

static double resident_MiB(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "re");
    ck_assert(file && fgets(line, sizeof line, file) && fclose(file) == 0);
    return strtod(strchr(line, ' '), nullptr) * getpagesize() / (1 << 20);
}

/* The first third warms up, and the last must average no more than the second, within noise. */
static void watch_memory(unsigned seconds)
{
    double mean_MiB[3] = {};
    unsigned samples = seconds / 3 * 10;
    for (unsigned i = 0; i < 3 * samples; i++) {
        usleep(100000);
        mean_MiB[i / samples] += resident_MiB() / samples;
    }
    printf("%u rounds; resident in each third: %.0f, %.0f and %.0f MiB\n", (unsigned)rounds,
           mean_MiB[0], mean_MiB[1], mean_MiB[2]);
    fflush(stdout);
    ck_assert(test_is_sanitized() || mean_MiB[2] <= 1.05 * mean_MiB[1]);
    round_limit = 0;
}

static unsigned soak_seconds(void)
{
    const char *text = getenv("TEST_SOAK_SECONDS");
    return text ? (unsigned)strtoul(text, nullptr, 10) : 0;
}

START_TEST(eight_threads_get_their_own_results)
{
    rig_open("y");
    ck_assert_int_eq(tg_host_engine_create(&(struct tg_host_desc){ .threads = 4 }, &engine), TG_OK);
    shared_program = rig_program(source, "-DEXTRA=0");
    round_limit = soak_seconds() ? UINT32_MAX : THREADS * SHORT_ROUNDS;
    struct worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){
            .seed = i << 32,
            .queue = rig_queue(i % 2 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0),
            .pixels = rig_alloc(SIZE_B),
            .tiled = rig_alloc(SIZE_B),
        };
        ck_assert_int_eq(pthread_create(&workers[i].thread, nullptr, work, &workers[i]), 0);
    }
    if (soak_seconds())
        watch_memory(soak_seconds());
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, nullptr);
    tg_engine_destroy(engine);
    rig_close();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("driver soak");
    TCase *tcase = test_case(suite, "soak");
    tcase_set_timeout(tcase, 300 + soak_seconds());
    tcase_add_test(tcase, eight_threads_get_their_own_results);
    return suite;
}
