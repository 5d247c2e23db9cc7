/* Each OpenCL call that the engine makes fails in turn. The linker wraps them. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "blit/opencl/queue.h"

enum {
    INJECTED = CL_OUT_OF_RESOURCES
};

/* Name, parameters, arguments. */
#define AFTER cl_uint count, const cl_event *after, cl_event *event
#define QUERY cl_uint name, size_t size, void *value, size_t *used
#define RECT                                                                                    \
    cl_command_queue q, cl_mem m, cl_bool b, const size_t *o, const size_t *h, const size_t *r, \
        size_t p1, size_t p2, size_t p3, size_t p4
// clang-format off
#define CALLS(X)                                                                                  \
    X(clBuildProgram, (cl_program p, cl_uint n, const cl_device_id *d, const char *o,             \
                       void(CL_CALLBACK *f)(cl_program, void *), void *u), (p, n, d, o, f, u))    \
    X(clFlush, (cl_command_queue q), (q))                                                         \
    X(clGetCommandQueueInfo, (cl_command_queue q, QUERY), (q, name, size, value, used))           \
    X(clGetDeviceInfo, (cl_device_id d, QUERY), (d, name, size, value, used))                     \
    X(clGetEventInfo, (cl_event e, QUERY), (e, name, size, value, used))                          \
    X(clGetKernelWorkGroupInfo, (cl_kernel k, cl_device_id d, QUERY),                             \
      (k, d, name, size, value, used))                                                            \
    X(clGetMemObjectInfo, (cl_mem m, QUERY), (m, name, size, value, used))                        \
    X(clSetEventCallback, (cl_event e, cl_int s, void(CL_CALLBACK *f)(cl_event, cl_int, void *),  \
                           void *u), (e, s, f, u))                                                \
    X(clSetKernelArg, (cl_kernel k, cl_uint i, size_t s, const void *v), (k, i, s, v))            \
    X(clSetUserEventStatus, (cl_event e, cl_int s), (e, s))                                       \
    X(clWaitForEvents, (cl_uint n, const cl_event *e), (n, e))
/* These make an object when they succeed. */
#define MAKERS(X)                                                                                 \
    X(clEnqueueBarrierWithWaitList, (cl_command_queue q, AFTER), (q, count, after, event))        \
    X(clEnqueueMarkerWithWaitList, (cl_command_queue q, AFTER), (q, count, after, event))         \
    X(clEnqueueNDRangeKernel, (cl_command_queue q, cl_kernel k, cl_uint d, const size_t *o,       \
                               const size_t *g, const size_t *l, AFTER),                          \
      (q, k, d, o, g, l, count, after, event))                                                    \
    X(clEnqueueReadBuffer, (cl_command_queue q, cl_mem m, cl_bool b, size_t o, size_t s, void *p, \
                            AFTER), (q, m, b, o, s, p, count, after, event))                      \
    X(clEnqueueWriteBuffer, (cl_command_queue q, cl_mem m, cl_bool b, size_t o, size_t s,         \
                             const void *p, AFTER), (q, m, b, o, s, p, count, after, event))      \
    X(clEnqueueReadBufferRect, (RECT, void *p, AFTER),                                            \
      (q, m, b, o, h, r, p1, p2, p3, p4, p, count, after, event))                                 \
    X(clEnqueueWriteBufferRect, (RECT, const void *p, AFTER),                                     \
      (q, m, b, o, h, r, p1, p2, p3, p4, p, count, after, event))                                 \
    X(clEnqueueUnmapMemObject, (cl_command_queue q, cl_mem m, void *p, AFTER),                    \
      (q, m, p, count, after, event))
#define CREATORS(X)                                                                               \
    X(cl_mem, clCreateBuffer, (cl_context c, cl_mem_flags f, size_t s, void *p, cl_int *error),   \
      (c, note_buffer(f, s), s, p, error))                                                        \
    X(cl_command_queue, clCreateCommandQueue,                                                     \
      (cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int *error),               \
      (c, d, p, error))                                                                           \
    X(cl_kernel, clCreateKernel, (cl_program p, const char *n, cl_int *error), (p, n, error))     \
    X(cl_program, clCreateProgramWithSource,                                                      \
      (cl_context c, cl_uint n, const char **s, const size_t *l, cl_int *error),                  \
      (c, n, s, l, error))                                                                        \
    X(cl_event, clCreateUserEvent, (cl_context c, cl_int *error), (c, error))                     \
    X(void *, clEnqueueMapBuffer, (cl_command_queue q, cl_mem m, cl_bool b, cl_map_flags f,       \
                                   size_t o, size_t s, AFTER, cl_int *error),                     \
      (q, m, b, f, o, s, count, after, event, error))
/* These cannot fail on a valid object. Name, type, change in the count of objects. */
#define COUNTERS(X)                                                                               \
    X(clRetainCommandQueue, cl_command_queue, 1) X(clRetainEvent, cl_event, 1)                    \
    X(clReleaseCommandQueue, cl_command_queue, -1) X(clReleaseEvent, cl_event, -1)                \
    X(clReleaseKernel, cl_kernel, -1) X(clReleaseMemObject, cl_mem, -1)                           \
    X(clReleaseProgram, cl_program, -1)
// clang-format on

#define ID(name, ...) ID_##name,
#define CREATOR_ID(type, name, ...) ID_##name,
enum call {
    CALLS(ID) MAKERS(ID) CREATORS(CREATOR_ID) CALL_COUNT
};

static atomic_int failing_call = -1, countdown, injections, live_objects;
static atomic_uint_fast64_t allocated_B[2]; /* on the device, and pinned */

static bool fails(enum call call)
{
    bool now = failing_call == (int)call && countdown-- == 0;
    injections += now;
    return now;
}

static cl_mem_flags note_buffer(cl_mem_flags flags, size_t size_B)
{
    allocated_B[(flags & CL_MEM_ALLOC_HOST_PTR) != 0] += size_B;
    return flags;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
#define DECLARE(type, name, parameters) \
    type __real_##name parameters;      \
    type __wrap_##name parameters;      \
    type __wrap_##name parameters
#define WRAP_CALL(name, parameters, arguments)                        \
    DECLARE(cl_int, name, parameters)                                 \
    {                                                                 \
        return fails(ID_##name) ? INJECTED : __real_##name arguments; \
    }
#define WRAP_MAKER(name, parameters, arguments)                                                    \
    DECLARE(cl_int, name, parameters)                                                              \
    {                                                                                              \
        cl_int error = fails(ID_##name) ? INJECTED : __real_##name arguments;                      \
        live_objects += !error * ((event != nullptr) - (ID_##name == ID_clEnqueueUnmapMemObject)); \
        return error;                                                                              \
    }
#define WRAP_CREATOR(type, name, parameters, arguments) \
    DECLARE(type, name, parameters)                     \
    {                                                   \
        if (fails(ID_##name)) {                         \
            *error = INJECTED;                          \
            return nullptr;                             \
        }                                               \
        live_objects++;                                 \
        return __real_##name arguments;                 \
    }
#define WRAP_COUNTER(name, type, change) \
    DECLARE(cl_int, name, (type object)) \
    {                                    \
        live_objects += change;          \
        return __real_##name(object);    \
    }
CALLS(WRAP_CALL)
MAKERS(WRAP_MAKER)
CREATORS(WRAP_CREATOR)
COUNTERS(WRAP_COUNTER)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static struct test_rig rig;
static struct test_image image;
static uint64_t seed;
static int failures;

/* A step fails with the injected error or not at all, and after a failure it works. */
#define STEP(call)                                                 \
    do {                                                           \
        enum tg_status status_ = (call);                           \
        if (status_ != TG_OK) {                                    \
            ck_assert_int_eq(tg_status_opencl(status_), INJECTED); \
            failures++;                                            \
            ASSERT_OK(call);                                       \
        }                                                          \
    } while (0)

static enum tg_status awaited(enum tg_status status, struct tg_fence **fence)
{
    if (status == TG_OK) {
        status = tg_fence_wait(*fence, TG_FOREVER);
        tg_fence_release(*fence);
    }
    return status;
}

static void transfer(struct tg_engine *engine, struct tg_box box, enum tg_memory_kind kind)
{
    struct tg_fence *fence;
    struct tg_linear rows = { .row_pitch_B = 4 * box.width_px + 4, .kind = kind };
    rows.size_B = rows.slice_pitch_B = rows.row_pitch_B * box.height_px;
    rows.data = test_guarded_alloc(rows.size_B, true);
    test_scramble(&seed, rows.data, rows.size_B);
    STEP(tg_write(engine, &image.image, &box, &rows));
    test_model_write(&image, &box, &rows);
    memset(rows.data, 0, rows.size_B);
    STEP(kind ? tg_read(engine, &image.image, &box, &rows)
              : awaited(tg_read_with(engine, &image.image, &box, &rows,
                                     &(struct tg_options){ .fence = &fence }),
                        &fence));
    test_model_expect(&image, &box, &rows);
    test_guarded_free(rows.data, rows.size_B);
}

static void use_an_engine(bool as_discrete)
{
    struct tg_engine *engine;
    struct tg_opencl_desc desc = { test_queue, { .threads = 1 }, as_discrete };
    STEP(tg_opencl_engine_create(&desc, &engine));
    transfer(engine, (struct tg_box){ 32, 32, 32, 32 }, TG_MEMORY_HOST);
    if (as_discrete) {
        struct tg_fence *fence;
        STEP(awaited(tg_fill_with(engine, &image.image, nullptr, &(union tg_color){},
                                  &(struct tg_options){ .fence = &fence }),
                     &fence));
        memset(image.model, 0, image.surface.size_B);
        transfer(engine, (struct tg_box){ 1, 1, 600, 480 }, TG_MEMORY_HOST);
        transfer(engine, (struct tg_box){ 2, 2, 300, 240 }, TG_MEMORY_PINNED);

        const struct tg_box box = { 3, 3, 9, 9 };
        struct tg_mapping mapping;
        STEP(tg_map(engine, &image.image, &box, TG_MAP_WRITE, &mapping));
        test_model_expect(&image, &box, &mapping.pixels);
        test_scramble(&seed, mapping.pixels.data, mapping.pixels.size_B);
        test_model_write(&image, &box, &mapping.pixels);
        STEP(tg_unmap(&mapping));
    }
    tg_engine_destroy(engine);
}

START_TEST(each_call_fails_in_turn)
{
    struct tg_engine *first = test_open_engine(false, true);
    test_image_init(&image, &rig, first,
                    &(struct tg_surface_desc){ .format = TG_FORMAT_R8G8B8A8_UNORM,
                                               .tiling = TG_TILING_Y,
                                               .width_px = 640,
                                               .height_px = 512 },
                    &seed);
    const int objects = live_objects;
    /* The queries and arguments repeat, so the first of each kind of use is enough. */
    bool repeats = _i == ID_clGetMemObjectInfo || _i == ID_clSetKernelArg;
    for (int nth = 0; nth < (repeats ? 4 : 100); nth++) {
        countdown = nth;
        failing_call = _i;
        use_an_engine(true);
        use_an_engine(false);
        failing_call = -1;
        ASSERT_CL(clFinish(test_queue));
        test_image_check(&image);
        /* A driver may call back a little late. A leak times the test out. */
        while (live_objects != objects)
            usleep(1000);
        if (countdown >= 0)
            break;
    }
    /* The engine does without these two. */
    ck_assert_int_gt(_i == ID_clSetEventCallback || _i == ID_clGetEventInfo ? injections : failures,
                     0);
    test_image_finish(&image);
    test_close_engine(first);
}
END_TEST

START_TEST(staging_is_bounded)
{
    struct tg_engine *first = test_open_engine(false, true), *engine;
    ASSERT_OK(tg_opencl_engine_create(
        &(struct tg_opencl_desc){ test_queue, { .threads = 32 }, true }, &engine));
    struct tg_surface surface;
    ASSERT_OK(tg_surface_init(&surface, &(struct tg_surface_desc){ .format = TG_FORMAT_R32_UINT,
                                                                   .width_px = 8192,
                                                                   .height_px = 8192 }));
    struct tg_image large = { &surface };
    cl_int error;
    ASSERT_OK(tg_opencl_memory(clCreateBuffer(test_context, 0, surface.size_B, nullptr, &error),
                               &large.memory));
    struct tg_linear rows = { .data = test_guarded_alloc(surface.size_B, true),
                              .size_B = surface.size_B };
    allocated_B[0] = allocated_B[1] = 0;
    ASSERT_OK(tg_write(engine, &large, nullptr, &rows));
    ASSERT_OK(tg_read(engine, &large, nullptr, &rows));
    ck_assert(allocated_B[0] > 0 && allocated_B[0] <= 9 << 20);
    ck_assert(allocated_B[1] > 0 && allocated_B[1] <= 49 << 20);

    /* Pinned rows need none, and a second map reuses the first one's buffer. */
    tg_engine_destroy(engine);
    allocated_B[1] = 0;
    rows.kind = TG_MEMORY_PINNED;
    const struct tg_box box = { 0, 0, 1024, 1024 };
    ASSERT_OK(tg_read(first, &large, &box, &rows));
    ck_assert_uint_eq(allocated_B[1], 0);
    for (int i = 0; i < 2; i++) {
        struct tg_mapping mapping;
        ASSERT_OK(tg_map(first, &large, &box, TG_MAP_READ, &mapping));
        ASSERT_OK(tg_unmap(&mapping));
        ck_assert_uint_eq(allocated_B[1], 4 << 20);
    }
    test_guarded_free(rows.data, rows.size_B);
    clReleaseMemObject(large.memory.handle);
    test_close_engine(first);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("opencl failures");
    if (!test_probe_device().found) {
        test_skip("OpenCL failures", "there is no OpenCL device");
        return suite;
    }
    rig = test_opencl_rig("failures", nullptr, TG_ROUTE_AUTO);
    TCase *tcase = test_case(suite, "failures");
    tcase_add_loop_test(tcase, each_call_fails_in_turn, 0, CALL_COUNT);
    tcase_add_test(tcase, staging_is_bounded);
    return suite;
}
