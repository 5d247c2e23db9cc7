/* The OpenCL engine beside the device's own driver, with RGBA8 images. */
#include <tegula/opencl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static cl_context context;
static cl_command_queue queue;
static struct tg_engine *engine;
static int rounds;

/* One size of image in every form that the jobs need. */
struct stage {
    size_t region[3], size_B;
    uint8_t *rows, *check; /* from malloc */
    struct tg_surface surfaces[2];
    struct tg_image tiled, other;
    struct tg_box box;
    struct tg_point corner;
    cl_mem image, pinned_buffer;
    void *pinned;
};

static const size_t origin[3];

static cl_mem make_buffer(cl_mem_flags flags, size_t size_B)
{
    cl_mem buffer = clCreateBuffer(context, flags, size_B, nullptr, nullptr);
    bench_require(buffer, "a buffer could not be created");
    return buffer;
}

static void lay_out(struct stage *stage, enum tg_format format, enum tg_tiling from,
                    enum tg_tiling to)
{
    for (int i = 0; i < 2; i++)
        BENCH_OK(tg_surface_init(
            &stage->surfaces[i],
            &(struct tg_surface_desc){ .format = format,
                                       .tiling = i ? to : from,
                                       .gen = TG_GEN_NONE,
                                       .width_px =
                                           4 * stage->region[0] / tg_format_info(format)->element_B,
                                       .height_px = stage->region[1] }));
}

static void stage_init(struct stage *stage, uint32_t width_px, uint32_t height_px)
{
    *stage = (struct stage){ { width_px, height_px, 1 }, (size_t)4 * width_px * height_px };
    lay_out(stage, TG_FORMAT_R8G8B8A8_UNORM, TG_TILING_Y, TG_TILING_X);
    size_t room_B = stage->surfaces[0].size_B; /* the larger tilings come only at round sizes */
    stage->tiled.surface = &stage->surfaces[0];
    stage->other.surface = &stage->surfaces[1];
    BENCH_OK(tg_opencl_memory(make_buffer(0, room_B), &stage->tiled.memory));
    BENCH_OK(tg_opencl_memory(make_buffer(0, room_B), &stage->other.memory));
    stage->box = (struct tg_box){ 0, 0, width_px, height_px };

    uint8_t *noise = bench_alloc(stage->size_B);
    stage->rows = malloc(stage->size_B);
    stage->check = noise;
    bench_require(stage->rows, "out of memory");
    memcpy(stage->rows, noise, stage->size_B);

    stage->image = clCreateImage(context, 0, &(cl_image_format){ CL_RGBA, CL_UNORM_INT8 },
                                 &(cl_image_desc){ CL_MEM_OBJECT_IMAGE2D, width_px, height_px },
                                 nullptr, nullptr);
    stage->pinned_buffer = make_buffer(CL_MEM_ALLOC_HOST_PTR, stage->size_B);
    stage->pinned = clEnqueueMapBuffer(queue, stage->pinned_buffer, CL_TRUE, CL_MAP_WRITE, 0,
                                       stage->size_B, 0, nullptr, nullptr, nullptr);
    bench_require(stage->image && stage->pinned, "the device cannot hold the images");
}

static void stage_finish(struct stage *stage)
{
    CL_OK(clEnqueueUnmapMemObject(queue, stage->pinned_buffer, stage->pinned, 0, nullptr, nullptr));
    CL_OK(clFinish(queue));
    clReleaseMemObject(stage->pinned_buffer);
    clReleaseMemObject(stage->image);
    clReleaseMemObject(stage->tiled.memory.handle);
    clReleaseMemObject(stage->other.memory.handle);
    free(stage->rows);
    free(stage->check);
}

/* Each job has ended, on the device too, when its function returns. */
#define JOB(name, ...)                 \
    static void name(const void *data) \
    {                                  \
        const struct stage *s = data;  \
        __VA_ARGS__;                   \
    }
#define VENDOR_JOB(name, ...) JOB(name, CL_OK(__VA_ARGS__); CL_OK(clFinish(queue)))
#define ROWS &(struct tg_linear){ .data = s->rows, .size_B = s->size_B }
#define NO_EVENTS 0, nullptr, nullptr

JOB(our_write, BENCH_OK(tg_write(engine, &s->tiled, &s->box, ROWS)))
JOB(our_read, BENCH_OK(tg_read(engine, &s->tiled, &s->box, ROWS)))
JOB(our_copy, BENCH_OK(tg_copy(engine, &s->tiled, &s->box, &s->other, &s->corner)))
JOB(our_fill, BENCH_OK(tg_fill(engine, &s->other, &s->box, &(union tg_color){ { 1 } })))
VENDOR_JOB(image_write, clEnqueueWriteImage(queue, s->image, CL_FALSE, origin, s->region, 0, 0,
                                            s->rows, NO_EVENTS))
JOB(image_read, CL_OK(clEnqueueReadImage(queue, s->image, CL_TRUE, origin, s->region, 0, 0, s->rows,
                                         NO_EVENTS)))
VENDOR_JOB(pinned_write, clEnqueueWriteBuffer(queue, s->other.memory.handle, CL_FALSE, 0, s->size_B,
                                              s->pinned, NO_EVENTS))
VENDOR_JOB(pinned_read, clEnqueueReadBuffer(queue, s->other.memory.handle, CL_FALSE, 0, s->size_B,
                                            s->pinned, NO_EVENTS))
VENDOR_JOB(buffer_copy, clEnqueueCopyBuffer(queue, s->tiled.memory.handle, s->other.memory.handle,
                                            0, 0, s->size_B, NO_EVENTS))
VENDOR_JOB(image_to_buffer, clEnqueueCopyImageToBuffer(queue, s->image, s->other.memory.handle,
                                                       origin, s->region, 0, NO_EVENTS))

static void our_map(const struct stage *stage, enum tg_map_access access)
{
    struct tg_mapping mapping;
    BENCH_OK(tg_map(engine, &stage->tiled, nullptr, access, &mapping));
    BENCH_OK(tg_unmap(&mapping));
}

static void image_map(const struct stage *stage, cl_map_flags flags)
{
    size_t pitch_B;
    void *mapped = clEnqueueMapImage(queue, stage->image, CL_TRUE, flags, origin, stage->region,
                                     &pitch_B, nullptr, NO_EVENTS, nullptr);
    CL_OK(clEnqueueUnmapMemObject(queue, stage->image, mapped, NO_EVENTS));
    CL_OK(clFinish(queue));
}

JOB(our_read_map, our_map(s, TG_MAP_READ))
JOB(our_write_map, our_map(s, TG_MAP_WRITE))
JOB(our_discard_map, our_map(s, TG_MAP_DISCARD))
JOB(image_read_map, image_map(s, CL_MAP_READ))
JOB(image_write_map, image_map(s, CL_MAP_WRITE))
JOB(image_discard_map, image_map(s, CL_MAP_WRITE_INVALIDATE_REGION))

/* The buffer's raw bytes, detiled on the CPU, must be the rows that were first written. */
static void verify(const struct stage *stage, const struct tg_image *image, struct tg_point corner)
{
    struct tg_surface surface = *image->surface;
    uint8_t *raw = malloc(surface.size_B), *rows = malloc(stage->size_B);
    bench_require(raw && rows, "out of memory");
    CL_OK(clEnqueueReadBuffer(queue, image->memory.handle, CL_TRUE, 0, surface.size_B, raw,
                              NO_EVENTS));
    struct tg_box box = { corner.x_px, corner.y_px, stage->box.width_px, stage->box.height_px };
    BENCH_OK(tg_read(engine, &(struct tg_image){ &surface, tg_host_memory(raw, surface.size_B) },
                     &box, &(struct tg_linear){ .data = rows, .size_B = stage->size_B }));
    size_t size_B = (size_t)box.width_px * box.height_px * surface.element_B;
    bench_require(memcmp(rows, stage->check, size_B) == 0, "a transfer gave the wrong bytes");
    free(raw);
    free(rows);
}

typedef void job(const void *stage);

/* ceiling is the same bytes moved with no tiling at all, and may be NULL. */
static void race(const char *name, const struct stage *stage, job *ours, job *vendor, job *ceiling)
{
    struct bench_entry entries[] = { { vendor, stage }, { ceiling, stage }, { ours, stage } };
    bench_race(entries, COUNT(entries), rounds);
    double box_B =
        (double)stage->box.width_px * stage->box.height_px * stage->surfaces[0].element_B;
    double speed = box_B / entries[2].seconds / 1e9;
    double vendors = (double)stage->size_B / entries[0].seconds / 1e9;
    double limit = (double)stage->size_B / entries[1].seconds / 1e9;
    printf("%-28s%6zux%-6zu%10.1f%10.1f%10.1f%10.2f", name, stage->region[0], stage->region[1],
           speed, vendors, limit, speed / vendors);
    printf(ceiling ? "%10.2f\n" : "\n", speed / limit);
    fflush(stdout);
}

static void read_and_write(struct stage *stage)
{
    race("write", stage, our_write, image_write, pinned_write);
    verify(stage, &stage->tiled, (struct tg_point){});
    race("read", stage, our_read, image_read, pinned_read);
    bench_require(memcmp(stage->rows, stage->check, stage->size_B) == 0,
                  "a read gave the wrong bytes");
}

static void host_transfers(void)
{
    static const uint32_t sizes[][2] = { { 64, 64 },     { 100, 100 },    { 128, 128 },
                                         { 256, 256 },   { 333, 333 },    { 512, 512 },
                                         { 1024, 1024 }, { 1920, 1080 },  { 3840, 2160 },
                                         { 8192, 8192 }, { 16384, 16384 } };
    for (size_t i = 0; i < COUNT(sizes); i++) {
        struct stage stage;
        stage_init(&stage, sizes[i][0], sizes[i][1]);
        read_and_write(&stage);
        if (sizes[i][0] >= 8192) {
            race("map to read", &stage, our_read_map, image_read_map, pinned_read);
            race("map to write", &stage, our_write_map, image_write_map, nullptr);
            verify(&stage, &stage.tiled, (struct tg_point){});
            race("map to discard", &stage, our_discard_map, image_discard_map, pinned_write);
        }
        stage_finish(&stage);
    }
}

static void device_copy(struct stage *stage, enum tg_tiling from, enum tg_tiling to, bool ragged)
{
    lay_out(stage, ragged ? TG_FORMAT_R8_UNORM : TG_FORMAT_R8G8B8A8_UNORM, from, to);
    const struct tg_level *all = &stage->surfaces[0].level[0];
    stage->box = ragged ? (struct tg_box){ 3, 5, all->width_px - 13, all->height_px - 7 }
                        : (struct tg_box){ 0, 0, all->width_px, all->height_px };
    stage->corner = ragged ? (struct tg_point){ 9, 2 } : (struct tg_point){};
    our_write(stage);
    our_copy(stage);
    verify(stage, &stage->other, stage->corner);
    char name[64];
    snprintf(name, sizeof name, "%s to %s%s", tg_tiling_name(from), tg_tiling_name(to),
             ragged ? ", R8 ragged" : "");
    race(name, stage, our_copy, image_to_buffer, buffer_copy);
}

static void device_copies(void)
{
    static const enum tg_tiling tilings[] = { TG_TILING_X, TG_TILING_Y, TG_TILING_4 };
    for (uint32_t side_px = 8192; side_px <= 16384; side_px *= 2) {
        struct stage stage;
        stage_init(&stage, side_px, side_px);
        image_write(&stage);
        race("fill", &stage, our_fill, image_to_buffer, buffer_copy);
        for (size_t i = 0; i < 2 * COUNT(tilings); i++) {
            enum tg_tiling tiling = tilings[i % 3];
            device_copy(&stage, TG_TILING_LINEAR, tiling, i >= 3);
            device_copy(&stage, tiling, TG_TILING_LINEAR, i >= 3);
            device_copy(&stage, tiling, tilings[(i + 1) % 3], i >= 3);
        }
        device_copy(&stage, TG_TILING_W, TG_TILING_LINEAR, true);
        stage_finish(&stage);
    }
}

static double resident_MiB(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    bench_require(file && fgets(line, sizeof line, file), "cannot read /proc/self/statm");
    fclose(file);
    return strtod(strchr(line, ' '), nullptr) / 256;
}

/* Before any other large transfer, and after a small one has built the kernel. */
static void host_staging(void)
{
    struct stage stage;
    stage_init(&stage, 16384, 16384);
    stage.box = (struct tg_box){ 1, 1, 3, 3 };
    our_write(&stage);
    stage.box = (struct tg_box){ 0, 0, 16384, 16384 };
    double before_MiB = resident_MiB();
    our_write(&stage);
    our_read(&stage);
    printf("A 1 GiB write and read grew the process by %.0f MiB\n", resident_MiB() - before_MiB);
    stage_finish(&stage);
}

static cl_device_id find_gpu(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(COUNT(platforms), platforms, &count);
    cl_device_id device = nullptr;
    for (cl_uint i = 0; i < count && i < COUNT(platforms); i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, nullptr) == CL_SUCCESS)
            return device;
    bench_require(false, "there is no OpenCL GPU");
    return nullptr;
}

int main(int argc, char **argv)
{
    struct bench_options options = bench_parse_options(argc, argv, 9);
    rounds = options.rounds;
    cl_device_id device = find_gpu();
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    BENCH_OK(tg_opencl_engine_create(&(struct tg_opencl_desc){ queue, options.host }, &engine));

    char name[256];
    CL_OK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, nullptr));
    printf("%s; GB/s of image; medians of %d rounds\n", name, rounds);
    if (bench_wants(&options, "staging"))
        host_staging();
    printf("%-41s%10s%10s%10s%10s%10s\n", "", "tegula", "vendor", "untiled", "/vendor", "/untiled");
    if (bench_wants(&options, "host"))
        host_transfers();
    if (bench_wants(&options, "device"))
        device_copies();
    tg_engine_destroy(engine);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
